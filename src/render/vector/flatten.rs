//! Keeps as vectors all that a format can draw, and turns the rest into pixels.

use std::slice;
use std::sync::Arc;

use kurbo::{Affine, Cap, PathEl, Rect, Shape, Vec2};
use peniko::{BlendMode, Color, Compose, GradientKind, Mix};

use super::stand_ins::{DENSITY, StandIns};
use super::{Group, Node};
use crate::display::{self, BLUR_REACH, Brush, Command, DisplayList, Effects, Glyphs, Item, MaskMode, Shadow, Stroke};
use crate::geometry::{as_dot, written_contours};
use crate::render::RenderError;
use crate::render::outline::dash;
use crate::render::pixels::is_opaque;
use crate::render::plan::meet;

/// Most viewers give no square cap to a contour without length, so a dot becomes a line of this many pixels.
const DOT_LENGTH: f64 = 0.05;

type Result<T = ()> = std::result::Result<T, RenderError>;

/// What a format can do besides paths, gradients, images, clips, masks and the blend modes of PDF.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub blurs: bool,
    /// Whether it can add colours up.
    pub adds: bool,
}

pub struct Flattener {
    abilities: Abilities,
    stand_ins: StandIns,
}

/// A list's items on their background, and its page.
pub fn page(list: DisplayList) -> (Vec<Item>, Rect) {
    let page = list.rect();
    let background = (list.background.components[3] > 0.0).then(|| Item::solid(page.to_path(0.0), list.background));
    (background.into_iter().chain(list.items).collect(), page)
}

impl Flattener {
    pub fn new(abilities: Abilities) -> Self {
        Self { abilities, stand_ins: StandIns::default() }
    }

    /// The nodes that show what the items do within `seen`.
    pub fn nodes(&mut self, items: &[Item], seen: Rect) -> Result<Vec<Node>> {
        let abilities = self.abilities;
        let is_foreign = |item: &Item| meet(item.bounds, seen) && !abilities.can_blend(item);
        let (under, over) = items.split_at(items.iter().rposition(is_foreign).map_or(0, |last| last + 1));
        let mut nodes = Vec::new();
        // A blend that the format lacks is drawn together with all that is under it. If that patch is opaque, the
        // items can stay vectors around it.
        if let Some(bounds) = under.iter().filter(|item| is_foreign(item)).map(|item| item.bounds).reduce(union) {
            match self.stand_ins.draw(under, bounds.intersect(seen), DENSITY)? {
                Some(patch) if is_opaque(&patch.pixels) => {
                    under
                        .iter()
                        .filter(|item| !is_foreign(item))
                        .try_for_each(|item| self.add(item, seen, &mut nodes))?;
                    nodes.push(Node::Image(patch));
                    under
                        .iter()
                        .filter(|item| is_foreign(item))
                        .for_each(|item| add_unseen_text(item, seen, &mut nodes));
                }
                _ => self.add_as_pixels(under, seen, DENSITY, &mut nodes)?,
            }
        }
        for items in over.chunk_by(|a, b| a.owner == b.owner) {
            nodes.push(Node::Owner(items[0].owner));
            items.iter().try_for_each(|item| self.add(item, seen, &mut nodes))?;
        }
        Ok(nodes)
    }

    fn add(&mut self, item: &Item, seen: Rect, nodes: &mut Vec<Node>) -> Result {
        if !meet(item.bounds, seen) {
            return Ok(());
        }
        match &item.command {
            Command::Fill(fill) if is_plain(fill.transform, &fill.brush) => nodes.push(Node::Fill(fill.clone())),
            Command::Stroke(stroke) if is_plain(stroke.transform, &stroke.brush) => {
                nodes.extend(portable_stroke(stroke, seen).map(Node::Stroke))
            }
            Command::Glyphs(text) if is_plain(text.transform, &text.brush) && text.run.has_only_outlines() => {
                nodes.push(Node::Text(text.clone()));
            }
            Command::Image(image) if is_tame(image.transform) => nodes.push(Node::Image(image.clone())),
            Command::Group(group) if are_plain(&group.effects) => {
                nodes.push(self.group(group, item.bounds, seen)?.into());
            }
            Command::Mix(pictures) if self.abilities.adds || pictures.len() < 2 => {
                let blend = if pictures.len() < 2 { BlendMode::default() } else { Compose::Plus.into() };
                let share = |(weight, items): &(f32, Vec<Item>)| {
                    let nodes = self.nodes(items, seen)?;
                    Ok(Group { nodes, opacity: Some(*weight), blend, ..Group::default() }.into())
                };
                let shares = pictures.iter().map(share).collect::<Result<_>>()?;
                nodes.push(Group { nodes: shares, ..Group::default() }.into());
            }
            _ => self.add_as_pixels(slice::from_ref(item), seen, DENSITY, nodes)?,
        }
        Ok(())
    }

    fn group(&mut self, group: &display::Group, bounds: Rect, seen: Rect) -> Result<Group> {
        let Effects { ref clip, ref mask, blur, shadow, opacity, blend, .. } = group.effects;
        let outer = Group { opacity: (opacity < 1.0).then_some(opacity), blend, ..Group::default() };
        if !self.abilities.blurs && (blur > 0.0 || shadow.is_some()) {
            return Ok(Group { nodes: self.without_filters(group, seen)?, ..outer });
        }
        let reach = (blur.max(0.0) + shadow.map_or(0.0, |shadow| shadow.blur.max(0.0))) * BLUR_REACH;
        let felt = shadow.map_or(seen, |shadow| seen.union(seen - shadow.offset)).inflate(reach, reach);
        let inside = clip.as_ref().map_or(felt, |clip| felt.intersect(clip.bounds().expand()));
        let nodes = self.nodes(&group.items, inside)?;
        let region = bounds.intersect(felt).inflate(1.0, 1.0);
        let mask = mask.as_ref().map(|mask| self.nodes(mask, inside)).transpose()?;
        Ok(Group { nodes, region, clip: clip.clone(), mask, blur, shadow, ..outer })
    }

    /// A group with its shadow, before opacity and blending. Only what is blurred becomes pixels.
    fn without_filters(&mut self, group: &display::Group, seen: Rect) -> Result<Vec<Node>> {
        let effects = Effects { shadow: None, opacity: 1.0, blend: BlendMode::default(), ..group.effects.clone() };
        let mut nodes = Vec::new();
        let blur = effects.blur;
        let body = Item::group(group.items.clone(), effects);
        if let Some(Shadow { offset, blur, color }) = group.effects.shadow {
            let mut cast = Item::group(vec![body.clone()], Effects { blur, ..Effects::default() });
            cast.transform(Affine::translate(offset));
            let region = cast.bounds.intersect(seen).expand();
            let tinted = Item::group(
                vec![Item::solid(region.to_path(0.0), color)],
                Effects { mask: Some(vec![cast]), ..Effects::default() },
            );
            nodes.extend(self.stand_ins.draw(&[tinted], region, density_for(blur))?.map(Node::Image));
        }
        if blur > 0.0 {
            self.add_as_pixels(&[body], seen, density_for(blur), &mut nodes)?;
        } else {
            self.add(&body, seen, &mut nodes)?;
        }
        Ok(nodes)
    }

    fn add_as_pixels(&mut self, items: &[Item], seen: Rect, density: f64, nodes: &mut Vec<Node>) -> Result {
        let bounds = items.iter().map(|item| item.bounds).reduce(union).unwrap_or_default();
        nodes.extend(self.stand_ins.draw(items, bounds.intersect(seen), density)?.map(Node::Image));
        items.iter().for_each(|item| add_unseen_text(item, seen, nodes));
        Ok(())
    }

    /// Forgets the pixels that the frame since the last call did not use.
    pub fn end_frame(&mut self) {
        self.stand_ins.end_frame();
    }
}

impl Abilities {
    fn can_blend(self, item: &Item) -> bool {
        let Command::Group(group) = &item.command else { return true };
        let BlendMode { mix, compose } = group.effects.blend;
        compose == Compose::SrcOver || self.adds && (mix, compose) == (Mix::Normal, Compose::Plus)
    }
}

/// What is blurred by more than a pixel has no finer detail to keep.
fn density_for(blur: f64) -> f64 {
    if blur > 1.0 { 1.0 } else { DENSITY }
}

/// Lets the text that became pixels still be found and selected.
fn add_unseen_text(item: &Item, seen: Rect, nodes: &mut Vec<Node>) {
    let inner: &[Item] = match &item.command {
        _ if !meet(item.bounds, seen) => return,
        Command::Glyphs(text) if is_tame(text.transform) => {
            return nodes.push(Node::Text(Glyphs { brush: Brush::Solid(Color::TRANSPARENT), ..text.clone() }));
        }
        Command::Group(group) => &group.items,
        Command::Mix(pictures) => pictures.iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(&[], |most| &most.1),
        _ => return,
    };
    inner.iter().for_each(|inner| add_unseen_text(inner, seen.intersect(item.bounds), nodes));
}

/// A stroke that every viewer draws alike. One without width would be a hairline in PDF, and endless dashes would stall a viewer.
pub fn portable_stroke(stroke: &Stroke, seen: Rect) -> Option<Stroke> {
    let mut stroke = Some(stroke).filter(|stroke| stroke.style.width > 0.0 && stroke.style.is_finite())?.clone();
    if let Some(tone) = dash::as_tone(&stroke.path, &stroke.style, stroke.transform, seen) {
        stroke.style.dash_pattern.clear();
        stroke.brush = stroke.brush.with_opacity(tone);
    }
    if stroke.style.end_cap != Cap::Butt && written_contours(&stroke.path).any(|contour| as_dot(contour).is_some()) {
        let length = Vec2::new(DOT_LENGTH / stroke.transform.spectral_norm(), 0.0);
        let line = |at| vec![PathEl::MoveTo(at), PathEl::LineTo(at + length)];
        let path =
            written_contours(&stroke.path).flat_map(|contour| as_dot(contour).map_or_else(|| contour.to_vec(), line));
        stroke.path = Arc::new(path.collect());
    }
    Some(stroke)
}

fn is_plain(transform: Affine, brush: &Brush) -> bool {
    is_tame(transform)
        && match brush {
            Brush::Solid(_) => true,
            Brush::Gradient(gradient, placement) => {
                is_tame(*placement) && gradient.stops.len() > 1 && !matches!(gradient.kind, GradientKind::Sweep(_))
            }
        }
}

/// Only an alpha mask means the same to every viewer.
fn are_plain(effects: &Effects) -> bool {
    effects.clip.as_ref().is_none_or(|clip| is_tame(clip.transform)) && effects.mask_mode == MaskMode::default()
}

/// Whether a viewer can invert it, in single precision.
pub fn is_tame(transform: Affine) -> bool {
    transform.is_finite() && (1e-10..1e10).contains(&transform.determinant().abs())
}

fn union(a: Rect, b: Rect) -> Rect {
    a.union(b)
}
