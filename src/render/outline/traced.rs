//! Traced shapes, stored end to end in single precision, so that drawing them reads memory in order.

use std::ops::Range;

use kurbo::{Affine, BezPath, PathEl, Point, Rect};
use peniko::Fill;

use super::Polygons;

/// So many coordinates can be read at once from any point of a shape, even its last.
pub const READ_AHEAD: usize = 17;

/// Each polygon repeats its first point and is followed by a NaN, so any two neighbours that are numbers form an edge.
#[derive(Default)]
pub struct TracedShapes {
    xs: Vec<f32>,
    ys: Vec<f32>,
    shapes: Vec<(Range<usize>, Fill)>,
}

/// Closed polygons in a view's pixels.
#[derive(Clone, Copy)]
pub struct TracedShape<'a> {
    /// These two go on for [`READ_AHEAD`] coordinates after its own `count`.
    pub xs: &'a [f32],
    pub ys: &'a [f32],
    pub count: usize,
    pub rule: Fill,
}

impl TracedShapes {
    pub fn clear(&mut self) {
        self.shapes.clear();
    }

    pub fn get(&self, index: usize) -> TracedShape<'_> {
        let (points, rule) = &self.shapes[index];
        let readable = points.start..points.end + READ_AHEAD;
        TracedShape { xs: &self.xs[readable.clone()], ys: &self.ys[readable], count: points.len(), rule: *rule }
    }

    /// Adds a shape that covers nothing.
    pub fn skip(&mut self) {
        self.try_push(&Polygons::default(), Affine::IDENTITY, Fill::NonZero, Rect::ZERO);
    }

    /// Adds the transformed polygons as one shape, unless a point of theirs is outside `limits`. Says whether it did.
    pub(super) fn try_push(&mut self, polygons: &Polygons, transform: Affine, rule: Fill, limits: Rect) -> bool {
        let start = self.shapes.last().map_or(0, |(points, _)| points.end);
        let end = start + polygons.points.len() + 2 * polygons.ends.len();
        if self.xs.len() < end + READ_AHEAD {
            self.xs.resize(end + READ_AHEAD, 0.0);
            self.ys.resize(end + READ_AHEAD, 0.0);
        }
        let [left, top, right, bottom] = [limits.x0, limits.y0, limits.x1, limits.y1].map(|side| side as f32);
        let (mut first, mut is_inside) = (start, true);
        for polygon in polygons.polygons() {
            let count = polygon.len();
            let (xs, ys) = (&mut self.xs[first..first + count + 2], &mut self.ys[first..first + count + 2]);
            for ((x, y), point) in xs.iter_mut().zip(ys.iter_mut()).zip(polygon) {
                let point = transform * *point;
                (*x, *y) = (point.x as f32, point.y as f32);
                is_inside &= (left <= *x) & (*x <= right) & (top <= *y) & (*y <= bottom);
            }
            (xs[count], ys[count]) = (xs[0], ys[0]);
            (xs[count + 1], ys[count + 1]) = (f32::NAN, f32::NAN);
            first += count + 2;
        }
        self.shapes.extend(is_inside.then_some((start..end, rule)));
        is_inside
    }
}

impl TracedShape<'_> {
    /// Replaces `path` with one that covers the same between the heights `top` and `bottom`.
    pub fn write_rows(self, top: f32, bottom: f32, path: &mut BezPath) {
        let mut elements = std::mem::take(path).into_elements();
        elements.clear();
        let side = |y: f32| i8::from(y >= bottom) - i8::from(y <= top);
        let mut first = 0;
        for ys in self.ys[..self.count].split(|y| y.is_nan()) {
            let xs = &self.xs[first..][..ys.len()];
            first += ys.len() + 1;
            let [ys @ .., _] = ys else { continue };
            let point = |index: usize| Point::new(snapped(xs[index]), ys[index].into());
            // Of a run of points all above or all below, only the two ends matter.
            let is_kept = |(_, [a, b, c]): &(usize, &[f32; 3])| (side(*a) + side(*b) + side(*c)).abs() < 3;
            let kept = ys.array_windows().enumerate().filter(is_kept);
            elements.push(PathEl::MoveTo(point(0)));
            elements.extend(kept.map(|(before, _)| PathEl::LineTo(point(before + 1))));
            elements.extend([PathEl::LineTo(point(ys.len() - 1)), PathEl::ClosePath]);
        }
        *path = BezPath::from_vec(elements);
    }
}

/// Rounds to 1/1024 of a pixel. vello_cpu fills a whole tile too many beside an edge that crosses from one column of
/// tiles to the next while it is upright but for rounding.
fn snapped(x: f32) -> f64 {
    /// A sum of this size has no finer bits. `f64::round` is a call on many targets.
    const ROUNDER: f64 = (3_u64 << 41) as f64;
    f64::from(x) + ROUNDER - ROUNDER
}
