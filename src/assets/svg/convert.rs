//! Walks usvg's tree, and hands resvg the smallest parts that the display list cannot express.

use std::sync::Arc;

use kurbo::{Affine, Rect, Shape, Size};
use peniko::{BlendMode, Color, Compose, Mix};
use usvg::{ImageKind, ImageRendering, Node};

use super::{fallback, paint};
use crate::assets::photo::Photo;
use crate::display::{Brush, Clip, Command, Effects, Fill, Item, transform_all};
use crate::resources::Resources;

pub fn size(tree: &usvg::Tree) -> Size {
    Size::new(tree.size().width().into(), tree.size().height().into())
}

pub fn items(tree: &usvg::Tree, resources: &Arc<Resources>) -> Vec<Item> {
    let mut items = Vec::new();
    add_group(tree.root(), Affine::IDENTITY, resources, &mut items);
    // The picture ends at its edge, and its blend modes do not reach what is behind it.
    let frame = size(tree).to_rect();
    if items.iter().any(|item| blends(item) || !frame.contains_rect(item.bounds)) {
        Clip::to_rect(frame, Affine::IDENTITY).apply(&mut items, 0);
    }
    items
}

pub fn affine(usvg::Transform { sx, ky, kx, sy, tx, ty }: usvg::Transform) -> Affine {
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

pub fn rect(rect: usvg::Rect) -> Rect {
    Rect::new(rect.left().into(), rect.top().into(), rect.right().into(), rect.bottom().into())
}

fn blends(item: &Item) -> bool {
    matches!(&item.command, Command::Group(group) if group.effects.blend != BlendMode::default())
}

fn add_node(node: &Node, transform: Affine, resources: &Arc<Resources>, out: &mut Vec<Item>) {
    let items = match node {
        Node::Group(group) => return add_group(group, transform, resources, out),
        Node::Text(text) => return add_group(text.flattened(), transform, resources, out),
        Node::Path(path) if path.is_visible() => {
            paint::items(path, transform).or_else(|| one_tile(path, transform, resources))
        }
        Node::Image(image) if image.is_visible() => picture(image, transform, resources),
        Node::Path(_) | Node::Image(_) => return,
    };
    match items {
        Some(items) => out.extend(items),
        None => out.extend(fallback::item(node.clone(), transform, resources)),
    }
}

fn add_group(group: &usvg::Group, parent: Affine, resources: &Arc<Resources>, out: &mut Vec<Item>) {
    let (first, transform) = (out.len(), parent * affine(group.transform()));
    let mut effects = Effects { blend: blend(group.blend_mode()), ..Effects::default() };
    if needs_resvg(group) {
        out.extend(fallback::item(Node::Group(Box::new(group.clone())), parent, resources));
        return effects.apply(out, first);
    }
    group.children().iter().for_each(|child| add_node(child, transform, resources, out));
    if group.should_isolate() && out[first..].iter().any(blends) {
        let isolated = Item::group(out.split_off(first), Effects::default());
        out.push(isolated);
    }
    if let Some(clip) = group.clip_path() {
        apply_clip(clip, transform, out, first);
    }
    for mask in masks(group) {
        let mut picture = Vec::new();
        add_group(mask.root(), transform, resources, &mut picture);
        let clip = Some(Clip::to_rect(rect(mask.rect().to_rect()), transform));
        Effects { clip, mask: Some(picture), ..Effects::default() }.apply(out, first);
    }
    effects.opacity = group.opacity().get();
    effects.apply(out, first);
}

pub fn masks(group: &usvg::Group) -> impl Iterator<Item = &usvg::Mask> {
    std::iter::successors(group.mask(), |mask| mask.mask())
}

fn needs_resvg(group: &usvg::Group) -> bool {
    // Tiles that ask for crisp edges would show seams if they were antialiased.
    let is_tile = |node: &&Node| matches!(node, Node::Path(path) if path.fill().is_some() && !path.rendering_mode().use_shape_antialiasing());
    // resvg draws a level or upright line only as part of its group.
    let is_stranded = |node: &Node| matches!(node, Node::Path(path) if node.abs_layer_bounding_box().is_none() && paint::items(path, Affine::IDENTITY).is_none());
    !group.filters().is_empty()
        || masks(group).any(|mask| mask.kind() == usvg::MaskType::Luminance && !is_white(mask.root()))
        || group.children().iter().filter(is_tile).count() > 1
        || group.children().iter().any(is_stranded)
}

/// Whether its luminance is its alpha, as in the masks that design tools export.
fn is_white(group: &usvg::Group) -> bool {
    let white = usvg::Paint::Color(usvg::Color::white());
    group.filters().is_empty()
        && group.blend_mode() == usvg::BlendMode::Normal
        && group.children().iter().all(|node| match node {
            Node::Group(group) => is_white(group),
            Node::Text(text) => is_white(text.flattened()),
            Node::Path(path) => {
                path.fill().is_none_or(|fill| *fill.paint() == white)
                    && path.stroke().is_none_or(|stroke| *stroke.paint() == white)
            }
            Node::Image(_) => false,
        })
}

/// Clips `out[first..]`. The union of several shapes is a mask.
fn apply_clip(clip: &usvg::ClipPath, transform: Affine, out: &mut Vec<Item>, first: usize) {
    let mut shapes = Vec::new();
    add_silhouette(clip.root(), transform * affine(clip.transform()), &mut shapes);
    let effects = match &shapes[..] {
        [Item { command: Command::Fill(Fill { path, transform, rule, .. }), .. }] => Effects {
            clip: Some(Clip { path: path.clone(), transform: *transform, rule: *rule }),
            ..Effects::default()
        },
        _ => Effects { mask: Some(shapes), ..Effects::default() },
    };
    effects.apply(out, first);
    if let Some(outer) = clip.clip_path() {
        apply_clip(outer, transform, out, first);
    }
}

fn add_silhouette(group: &usvg::Group, parent: Affine, out: &mut Vec<Item>) {
    let (first, transform) = (out.len(), parent * affine(group.transform()));
    for node in group.children() {
        match node {
            Node::Group(group) => add_silhouette(group, transform, out),
            Node::Text(text) => add_silhouette(text.flattened(), transform, out),
            Node::Path(path) => out.extend(path.fill().filter(|_| path.is_visible()).map(|fill| {
                let (path, brush) = (paint::outline(path.data()), Brush::Solid(Color::WHITE));
                Fill { path, transform, rule: paint::rule(fill), brush }.into()
            })),
            Node::Image(_) => {}
        }
    }
    if let Some(clip) = group.clip_path() {
        apply_clip(clip, transform, out, first);
    }
}

/// A fill that lies within one tile of its pattern, which is how design tools put a photo in a shape.
fn one_tile(path: &usvg::Path, transform: Affine, resources: &Arc<Resources>) -> Option<Vec<Item>> {
    let fill = path.fill().filter(|_| path.stroke().is_none())?;
    let usvg::Paint::Pattern(pattern) = fill.paint() else { return None };
    let (outline, placement, tile) =
        (paint::outline(path.data()), affine(pattern.transform()), rect(pattern.rect().to_rect()));
    let covered = placement.inverse().transform_rect_bbox(outline.bounding_box());
    // usvg works the tile out in single precision.
    let slack = tile.size().min_side() * 1e-4;
    tile.inflate(slack, slack).contains_rect(covered).then(|| {
        let mut items = Vec::new();
        add_group(
            pattern.root(),
            transform * placement * Affine::translate(tile.origin().to_vec2()),
            resources,
            &mut items,
        );
        let clip = Some(Clip { path: outline, transform, rule: paint::rule(fill) });
        Effects { clip, opacity: fill.opacity().get(), ..Effects::default() }.apply(&mut items, 0);
        items
    })
}

fn picture(image: &usvg::Image, transform: Affine, resources: &Arc<Resources>) -> Option<Vec<Item>> {
    match image.kind() {
        ImageKind::SVG(tree) => {
            let mut items = items(tree, resources);
            transform_all(&mut items, transform);
            Some(items)
        }
        ImageKind::PNG(file) | ImageKind::JPEG(file) | ImageKind::WEBP(file) => {
            use ImageRendering::{HighQuality, OptimizeQuality, Smooth};
            let is_smooth = matches!(image.rendering_mode(), OptimizeQuality | Smooth | HighQuality);
            // usvg lays a photo out as it is stored, not as its EXIF tag turns it.
            let stored = Size::new(image.size().width().into(), image.size().height().into());
            let photo = Photo::in_memory(file.to_vec(), "a picture in an SVG", resources, false).ok()?;
            (photo.size() == stored).then(|| vec![photo.item(transform, is_smooth)])
        }
        ImageKind::GIF(_) => None,
    }
}

fn blend(mode: usvg::BlendMode) -> BlendMode {
    use usvg::BlendMode as Svg;
    BlendMode::from(match mode {
        Svg::PlusLighter => return Compose::Plus.into(),
        Svg::Normal => return BlendMode::default(),
        Svg::Multiply => Mix::Multiply,
        Svg::Screen => Mix::Screen,
        Svg::Overlay => Mix::Overlay,
        Svg::Darken => Mix::Darken,
        Svg::Lighten => Mix::Lighten,
        Svg::ColorDodge => Mix::ColorDodge,
        Svg::ColorBurn => Mix::ColorBurn,
        Svg::HardLight => Mix::HardLight,
        Svg::SoftLight => Mix::SoftLight,
        Svg::Difference => Mix::Difference,
        Svg::Exclusion => Mix::Exclusion,
        Svg::Hue => Mix::Hue,
        Svg::Saturation => Mix::Saturation,
        Svg::Color => Mix::Color,
        Svg::Luminosity => Mix::Luminosity,
    })
}
