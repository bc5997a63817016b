//! Finds the rounded rectangle, pill or circle that some ops cover, whose shadow has a closed form.

use std::f64::consts::PI;

use kurbo::{Affine, Join, ParamCurve, PathEl, Point, Rect, Shape, Vec2};
use peniko::{Compose, GradientKind, Style};

use super::lower::outermost;
use super::similarity::uniform_scale;
use super::{DrawOp, OpKind, OpPaint, StyledPath};
use crate::display::hull;

/// A rounded box has no more, even if each corner is two curves.
const MAX_ELEMENTS: usize = 16;
/// How far the cubics that stand for a circle may stray from it, as a share of its radius.
const ARC_ERROR: f64 = 2e-3;

#[derive(Clone, Copy)]
pub struct RoundedBox {
    pub rect: Rect,
    pub radius: f64,
    /// To output pixels. It keeps angles.
    pub transform: Affine,
}

impl RoundedBox {
    /// The box that the ops cover evenly, and the alpha that they have there. That is one filled box, with nothing else
    /// unless it is opaque: then it may have a border, and anything inside it.
    pub fn covered_by<P>(ops: &[DrawOp<P>]) -> Option<(Self, f32)> {
        let [DrawOp { kind: OpKind::Draw(fill, paint), .. }, rest @ ..] = ops else { return None };
        let (mut found, alpha) = (Self::filled_by(fill)?, even_alpha(paint)?);
        if alpha < 1.0 {
            return rest.is_empty().then_some((found, alpha));
        }
        let to_local = found.transform.inverse();
        let is_same_path = |other: &StyledPath| other.transform == fill.transform && other.path == fill.path;
        let inner = found;
        for op in outermost(rest) {
            match &op.kind {
                OpKind::Push(layer) if layer.blend.compose != Compose::SrcOver => return None,
                OpKind::Push(layer) if layer.clip.as_ref().is_some_and(is_same_path) => {}
                OpKind::Draw(border, paint)
                    if let (Style::Stroke(stroke), true) = (&border.style, is_same_path(border)) =>
                {
                    let is_solid = even_alpha(paint) == Some(1.0) && stroke.dash_pattern.is_empty();
                    let has_points = inner.radius == 0.0 && stroke.join == Join::Miter && stroke.miter_limit >= 1.5;
                    let is_round = inner.radius > 0.0 || stroke.join == Join::Round;
                    if !is_solid || !(has_points || is_round) || found.rect != inner.rect {
                        return None;
                    }
                    found.rect = inner.rect.inflate(stroke.width / 2.0, stroke.width / 2.0);
                    found.radius += if is_round { stroke.width / 2.0 } else { 0.0 };
                }
                _ => {
                    let Rect { x0, y0, x1, y1 } = op.bounds;
                    let corners = [(x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(Point::from);
                    if corners.into_iter().any(|corner| found.distance(to_local * corner) > 0.0) {
                        return None;
                    }
                }
            }
        }
        Some((found, alpha))
    }

    fn filled_by(shape: &StyledPath) -> Option<Self> {
        let (path, elements) = (&*shape.path, shape.path.elements());
        if !matches!(shape.style, Style::Fill(_))
            || elements.len() > MAX_ELEMENTS
            || elements.iter().skip(1).any(|element| matches!(element, PathEl::MoveTo(_)))
        {
            return None;
        }
        uniform_scale(shape.transform)?;
        // The outline meets its top edge where a corner ends.
        let rect = hull(path);
        let slack = rect.size().max_side() * 1e-9;
        let on_top = elements.iter().filter_map(PathEl::end_point).filter(|point| point.y - rect.y0 <= slack);
        let radius = on_top.map(|point| point.x - rect.x0).reduce(f64::min)?;
        let found = Self { rect, radius, transform: shape.transform };
        // A path that stays on the outline and has its area goes round it once.
        let tolerance = radius * ARC_ERROR + slack;
        let area = rect.area() - (4.0 - PI) * radius * radius;
        let mut samples = path.segments().flat_map(|segment| [0.0, 0.25, 0.5, 0.75].map(|t| segment.eval(t)));
        (rect.area() > 0.0
            && 2.0 * radius <= rect.size().min_side() + slack
            && samples.all(|point| found.distance(point).abs() <= tolerance)
            && (path.area().abs() - area).abs() <= tolerance * rect.perimeter(0.0))
        .then_some(found)
    }

    /// From the outline, in the box's own units. It is negative inside.
    fn distance(&self, point: Point) -> f64 {
        let (offset, half) = (point - self.rect.center(), self.rect.size() / 2.0);
        let past = Vec2::new(offset.x.abs() - half.width + self.radius, offset.y.abs() - half.height + self.radius);
        Vec2::new(past.x.max(0.0), past.y.max(0.0)).length() + past.x.max(past.y).min(0.0) - self.radius
    }
}

/// The paint's alpha, if that is the same everywhere.
fn even_alpha<P>(paint: &OpPaint<P>) -> Option<f32> {
    match paint {
        OpPaint::Solid(color) => Some(color.components[3]),
        OpPaint::Gradient(gradient, _) => {
            // A radial gradient paints nothing outside the cone of its circles.
            let is_everywhere = match gradient.kind {
                GradientKind::Radial(at) => at.start_center == at.end_center && at.start_radius == 0.0,
                GradientKind::Linear(_) | GradientKind::Sweep(_) => true,
            };
            (is_everywhere && gradient.stops.iter().all(|stop| stop.color.components[3] == 1.0)).then_some(1.0)
        }
        OpPaint::Picture(..) => None,
    }
}
