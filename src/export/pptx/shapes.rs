//! Fills, strokes and images as the shapes and pictures of a slide.

use kurbo::{Affine, BezPath, Rect, Shape};
use peniko::ImageData;

use super::geometry::{RECTANGLE, ShapeFrame, geometry, is_upright, percentage, unturned};
use super::leaves::Leaf;
use super::paint::{self, NO_FILL, NO_LINE};
use crate::display::{Brush, Command, Image};
use crate::render::vector::glyphs;

/// Something on a slide, before it has a name and an id.
pub struct Object {
    pub frame: ShapeFrame,
    pub body: ObjectBody,
}

/// `look` is the geometry, the fill, the line and the effects.
pub enum ObjectBody {
    Shape {
        look: String,
    },
    /// `crop` is its `srcRect` element.
    Picture {
        pixels: ImageData,
        opacity: f32,
        crop: String,
        look: String,
    },
    /// With the content of its `txBody`.
    TextBox {
        look: String,
        text: String,
    },
    /// With its `tbl` element.
    Table(String),
}

/// Whether the second only strokes what the first fills, so that they are one shape.
pub fn is_one_shape(first: &Leaf, second: &Leaf) -> bool {
    let (Command::Fill(fill), Command::Stroke(stroke)) = (&first.item.command, &second.item.command) else {
        return false;
    };
    fill.transform == stroke.transform && fill.path == stroke.path
}

/// Takes one leaf, or a fill and its stroke. `None` if they have to become pixels.
pub fn native(leaves: &[Leaf], emu: f64) -> Option<Object> {
    let first = &leaves[0];
    let outline;
    let (path, transform): (&BezPath, _) = match &first.item.command {
        Command::Image(image) => return picture(image, first, emu),
        _ if leaves.iter().any(|leaf| !leaf.clips.is_empty()) => return None,
        Command::Fill(fill) => (&fill.path, fill.transform),
        Command::Stroke(stroke) => (&stroke.path, stroke.transform),
        Command::Glyphs(text) if text.run.has_only_outlines() => {
            outline = glyphs::outline(&text.run);
            (&outline, text.transform)
        }
        _ => return None,
    };
    let (angle, to_frame) = unturned(Affine::scale(emu) * transform);
    let path = to_frame * path;
    let rect = path.bounding_box();
    let paint = |brush: &Brush| paint::fill(&brush.clone().with_opacity(first.opacity), to_frame, rect);
    let (mut fill, mut line) = (None, None);
    for leaf in leaves {
        match &leaf.item.command {
            Command::Fill(it) => fill = Some(paint(&it.brush)?),
            Command::Glyphs(it) => fill = Some(paint(&it.brush)?),
            Command::Stroke(it) => {
                line = Some(paint::line(&it.style, &paint(&it.brush)?, to_frame.determinant().abs().sqrt()))
            }
            _ => {}
        }
    }
    let geometry = geometry(&path, rect, fill.is_some());
    let look = [
        &geometry,
        fill.as_deref().unwrap_or(NO_FILL),
        line.as_deref().unwrap_or(NO_LINE),
        &paint::shadow(first.shadow, emu),
    ];
    Some(Object { frame: ShapeFrame { rect, angle }, body: ObjectBody::Shape { look: look.concat() } })
}

/// An image in one clip is a picture that is cropped to a shape.
pub fn picture(image: &Image, leaf: &Leaf, emu: f64) -> Option<Object> {
    let (angle, to_frame) = unturned(Affine::scale(emu) * image.transform);
    let whole = to_frame.transform_rect_bbox(image.rect());
    let (rect, geometry) = match &leaf.clips[..] {
        _ if !is_upright(to_frame) => return None,
        [] => (whole, RECTANGLE.to_owned()),
        [clip] => {
            let path = Affine::rotate(-angle) * Affine::scale(emu) * clip.transform * &*clip.path;
            let (bounds, geometry) = (path.bounding_box(), geometry(&path, path.bounding_box(), true));
            if geometry == RECTANGLE {
                (bounds.intersect(whole), geometry)
            } else if whole.inflate(emu, emu).contains_rect(bounds) {
                (bounds, geometry)
            } else {
                return None;
            }
        }
        _ => return None,
    };
    let cut = Rect::new(rect.x0 - whole.x0, rect.y0 - whole.y0, whole.x1 - rect.x1, whole.y1 - rect.y1);
    let [left, right] = [cut.x0, cut.x1].map(|side| percentage(side.max(0.0) / whole.width()));
    let [top, bottom] = [cut.y0, cut.y1].map(|side| percentage(side.max(0.0) / whole.height()));
    let crop = format!(r#"<a:srcRect l="{left}" t="{top}" r="{right}" b="{bottom}"/>"#);
    let look = geometry + &paint::shadow(leaf.shadow, emu);
    let body = ObjectBody::Picture { pixels: image.pixels.clone(), opacity: leaf.opacity, crop, look };
    Some(Object { frame: ShapeFrame { rect, angle }, body })
}
