//! Which sprite is at a point.

use kurbo::{Affine, ParamCurveNearest, Point, Rect, Shape, Size};

use super::{MorphCache, Sampler, SpriteView};
use crate::source::Span;
use crate::sprite::common::{DETACHED, OPACITY, REVEAL, VISIBLE};
use crate::sprite::layer::{BACKGROUND, CLIP};
use crate::timeline::{Position, Timeline};
use crate::value::Value;

/// How far from a thin line, in canvas pixels, a point still counts as on it.
const SLACK: f64 = 5.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Picked {
    /// With the names of the layers around it.
    pub name: String,
    pub type_name: String,
    /// Where it was written.
    pub span: Span,
    pub size: Size,
    /// From its box to the canvas, through the camera.
    pub transform: Affine,
}

/// The frontmost sprite that shows at a point of the canvas.
pub fn pick(timeline: &Timeline, position: &Position, point: Point, cache: &MorphCache) -> Option<Picked> {
    let sampler = Sampler::new(timeline, &position.holds, cache);
    let root = sampler.view(timeline.moment(position)).sprite(Timeline::ROOT);
    root.stack().find_map(|child| child.pick(point))
}

impl SpriteView<'_> {
    fn pick(self, point: Point) -> Option<Picked> {
        if self.get(&OPACITY) <= 0.0 || self.get(&REVEAL) <= 0.0 || !self.get(&VISIBLE) || self.get(&DETACHED) {
            return None;
        }
        let (instance, size) = (self.instance, self.size());
        let transform = self.parent_to_canvas(true) * self.transform(size);
        let is_in_box = size.to_rect().contains(transform.inverse() * point);
        let is_hit = if instance.kind.is_layer() {
            let shows_children = is_in_box || self.get(&CLIP) != Value::Switch(true);
            if shows_children && let Some(child) = self.stack().find_map(|child| child.pick(point)) {
                return Some(Picked { name: format!("{}.{}", instance.name, child.name), ..child });
            }
            is_in_box && !self.get(&BACKGROUND).is_none()
        } else if instance.kind.shape().is_some() {
            self.shape_covers(size, transform, point)
        } else {
            is_in_box
        };
        let (name, type_name) = (&instance.name, &instance.type_name);
        is_hit.then(|| Picked {
            name: name.to_string(),
            type_name: type_name.to_string(),
            span: instance.span,
            size,
            transform,
        })
    }

    fn shape_covers(self, size: Size, transform: Affine, point: Point) -> bool {
        let drawing = self.drawing(size);
        let (look, body) = (&drawing.look, &drawing.outline.figure.body);
        let winding = body.winding(transform.inverse() * point);
        let is_inside = if look.rule == peniko::Fill::EvenOdd { winding % 2 != 0 } else { winding != 0 };
        let is_on_stroke = || {
            let reach = SLACK.max(look.pen.style.width / 2.0 * transform.determinant().abs().sqrt());
            let near = Rect::from_center_size(point, (2.0 * reach, 2.0 * reach));
            let stroke = transform * &*drawing.stroked();
            (stroke.segments().filter(|segment| segment.bounding_box().overlaps(near)))
                .any(|segment| segment.nearest(point, 0.1).distance_sq <= reach * reach)
        };
        let is_on_label = drawing.label_bounds().is_some_and(|label| label.contains(transform.inverse() * point));
        is_on_label || is_inside && !look.fill.is_none() || !look.stroke.is_none() && is_on_stroke()
    }
}
