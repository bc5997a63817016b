//! Turns a filled or stroked shape into polygons near the view, however large or far away the shape is.

mod crop;
pub mod dash;
mod flatten;
mod pen;
mod traced;

use kurbo::{Affine, BezPath, Point, Rect};
use peniko::{Fill, Style};

use super::plan::{PixelView, StyledPath};
use crate::display::{placed_bounds, stroke_reach};
use pen::Stroker;

pub use flatten::curves;
pub use traced::{READ_AHEAD, TracedShape, TracedShapes};

/// How far a polygon may stray from its curve, in pixels.
const TOLERANCE: f64 = 0.25;
/// Up to this many pixels around a view, single precision is plenty and a curve is few lines.
const TAME_MARGIN: f64 = 4096.0;

/// Closed polygons.
#[derive(Default)]
struct Polygons {
    points: Vec<Point>,
    /// Where each polygon ends in `points`.
    ends: Vec<usize>,
}

/// Memory for tracing one shape after another.
#[derive(Default)]
pub struct ShapeTracer {
    polygons: Polygons,
    right_edge: Vec<Point>,
}

/// Where a view's coordinates are small enough to need no care.
pub fn tame_area(view: PixelView) -> Rect {
    view.rect().inflate(TAME_MARGIN, TAME_MARGIN)
}

impl ShapeTracer {
    /// Adds the outline of `shape` to `out`.
    pub fn trace(&mut self, shape: &StyledPath, view: PixelView, out: &mut TracedShapes) {
        let Self { polygons, right_edge } = self;
        polygons.points.clear();
        polygons.ends.clear();
        let transform = view.transform * shape.transform;
        let Some(hull) = measurable_hull(&shape.path, transform) else { return out.skip() };
        let scale = transform.spectral_norm();
        let reach = if let Style::Stroke(stroke) = &shape.style { stroke_reach(stroke) * scale } else { 0.0 };
        let window = crop::Window { transform, rect: view.rect().inflate(reach, reach) };
        let tame = tame_area(view);

        let mut reworked = None;
        if let Style::Stroke(stroke) = &shape.style
            && !stroke.dash_pattern.is_empty()
        {
            reworked = Some(dash::apply(&shape.path, stroke, window));
        } else if !tame.contains_rect(hull) {
            reworked = Some(window.straighten_unseen(&shape.path));
        }
        let path = reworked.as_ref().unwrap_or(&shape.path);

        let rule = match &shape.style {
            Style::Fill(rule) => {
                flatten::fill(path, TOLERANCE / scale, polygons);
                *rule
            }
            Style::Stroke(stroke) => {
                Stroker::new(stroke, TOLERANCE / scale, polygons, right_edge).draw(path);
                Fill::NonZero
            }
        };
        if !out.try_push(polygons, transform, rule, tame) {
            polygons.points.iter_mut().for_each(|point| *point = transform * *point);
            let anywhere = Rect::ZERO.inflate(f64::INFINITY, f64::INFINITY);
            out.try_push(&crop::confine(polygons, view.rect()), Affine::IDENTITY, rule, anywhere);
        }
    }
}

impl Polygons {
    fn polygons(&self) -> impl Iterator<Item = &[Point]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.points[std::mem::replace(start, end)..end]))
    }

    /// Ends the polygon that the latest points began, if they began one.
    fn close(&mut self) {
        if self.points.len() > self.ends.last().copied().unwrap_or(0) {
            self.ends.push(self.points.len());
        }
    }
}

/// The bounds of the transformed path, unless it is not finite or so vast that squares of its lengths might not be.
fn measurable_hull(path: &BezPath, transform: Affine) -> Option<Rect> {
    let limits = Rect::ZERO.inflate(1e100, 1e100);
    let own = crate::display::hull(path);
    let hull = placed_bounds(own, transform);
    (path.is_finite() && limits.contains_rect(own) && limits.contains_rect(hull)).then_some(hull)
}
