//! Turns a filled or stroked shape into polygons near the view, however large or far away the shape is.

mod crop;
pub mod dash;
mod flatten;
mod pen;

use kurbo::{Affine, BezPath, PathEl, Point, Rect};
use peniko::{Fill, Style};

use super::plan::{PixelView, StyledPath};
use crate::display::stroke_reach;
use pen::Stroker;

/// How far a polygon may stray from its curve, in pixels.
const TOLERANCE: f64 = 0.25;
/// Up to this many pixels around a view, single precision is plenty and a curve is few lines.
const TAME_MARGIN: f64 = 4096.0;

/// Closed polygons in a view's pixels.
#[derive(Default)]
pub struct Polygons {
    points: Vec<Point>,
    /// Where each polygon ends in `points`.
    ends: Vec<usize>,
    pub rule: Fill,
}

/// Where a view's coordinates are small enough to need no care.
pub fn tame_area(view: PixelView) -> Rect {
    view.rect().inflate(TAME_MARGIN, TAME_MARGIN)
}

impl Polygons {
    /// Becomes the outline of `shape`, keeping its memory. `scratch` is memory too.
    pub fn trace(&mut self, shape: &StyledPath, view: PixelView, scratch: &mut Vec<Point>) {
        self.points.clear();
        self.ends.clear();
        let transform = view.transform * shape.transform;
        let Some(hull) = measurable_hull(&shape.path, transform) else { return };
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

        self.rule = match &shape.style {
            Style::Fill(rule) => {
                flatten::fill(path, TOLERANCE / scale, self);
                *rule
            }
            Style::Stroke(stroke) => {
                Stroker::new(stroke, TOLERANCE / scale, self, scratch).draw(path);
                Fill::NonZero
            }
        };
        let mut all_tame = true;
        for point in &mut self.points {
            *point = transform * *point;
            all_tame &= tame.contains(*point);
        }
        if !all_tame {
            *self = crop::confine(self, view.rect());
        }
    }

    /// Replaces `path` with one that covers the same between the heights `top` and `bottom`.
    pub fn write_rows(&self, top: f64, bottom: f64, path: &mut BezPath) {
        let mut elements = std::mem::take(path).into_elements();
        elements.clear();
        let side = |point: &Point| i8::from(point.y >= bottom) - i8::from(point.y <= top);
        for polygon in self.polygons() {
            let [first, .., last] = polygon else { continue };
            // Of a run of points all above or all below, only the two ends matter.
            let kept = polygon.array_windows().filter(|[a, b, c]| (side(a) + side(b) + side(c)).abs() < 3);
            elements.push(PathEl::MoveTo(snapped(first)));
            elements.extend(kept.map(|[_, point, _]| PathEl::LineTo(snapped(point))));
            elements.extend([PathEl::LineTo(snapped(last)), PathEl::ClosePath]);
        }
        *path = BezPath::from_vec(elements);
    }

    pub fn polygons(&self) -> impl Iterator<Item = &[Point]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.points[std::mem::replace(start, end)..end]))
    }

    /// Ends the polygon that the latest points began, if they began one.
    fn close(&mut self) {
        if self.points.len() > self.ends.last().copied().unwrap_or(0) {
            self.ends.push(self.points.len());
        }
    }
}

/// Rounds `x` to 1/1024 of a pixel. vello_cpu fills a whole tile too many beside an edge that crosses from one column
/// of tiles to the next while it is upright but for rounding.
fn snapped(point: &Point) -> Point {
    /// A sum of this size has no finer bits. `f64::round` is a call on many targets.
    const ROUNDER: f64 = (3_u64 << 41) as f64;
    Point::new(point.x + ROUNDER - ROUNDER, point.y)
}

/// The bounds of the transformed path, unless it is not finite or so vast that squares of its lengths might not be.
fn measurable_hull(path: &BezPath, transform: Affine) -> Option<Rect> {
    let limits = Rect::ZERO.inflate(1e100, 1e100);
    let own = crate::display::hull(path);
    let hull = transform.transform_rect_bbox(own);
    (path.is_finite() && limits.contains_rect(own) && limits.contains_rect(hull)).then_some(hull)
}
