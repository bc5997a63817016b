//! One end of a morph, and the coordinates of the moving box.

use kurbo::{BezPath, Point, Shape, Size};

use crate::geometry::Figure;
use crate::geometry::contour::{Contour, bounded};

/// Where the body does not cover the middle of the details, their seed is sought on a grid of so many points a side.
const SEED_GRID: u32 = 15;

/// One end of a morph.
#[derive(Clone, Copy, Debug)]
pub struct BoxedFigure<'a> {
    /// In the coordinates of its box, which it may stick out of.
    pub figure: &'a Figure,
    pub size: Size,
    /// Whether it fills by the even-odd rule. That leaves every contour free to be reversed, so it also suits an end
    /// that is not filled at all.
    pub even_odd: bool,
}

impl BoxedFigure<'_> {
    pub(super) fn box_size(&self) -> Size {
        Size::new(bounded(self.size.width).abs(), bounded(self.size.height).abs())
    }

    /// The contours of `path`, in the unit box.
    pub(super) fn contours(&self, path: &BezPath) -> Vec<Contour> {
        Contour::all_mapped(path, |point| self.in_unit_box(point))
    }

    /// Maps this end's box onto the unit square. A side of no length, give or take rounding, is all middle.
    fn in_unit_box(&self, point: Point) -> Point {
        let size = self.box_size();
        let share = |value: f64, side: f64| if side > 1e-12 * size.max_side() { bounded(value / side) } else { 0.5 };
        Point::new(share(point.x, size.width), share(point.y, size.height))
    }

    /// The point of the unit box from which this end's details grow: the nearest to their middle that the body of
    /// the `other` end covers. They share it so that faces and creases keep together.
    pub(super) fn seed_in(&self, other: &BoxedFigure) -> Point {
        let Some(details) = &self.figure.details else { return Point::ZERO };
        let corners = details.parts().into_iter().flatten().filter_map(|element| element.end_point());
        let add = |mean: Point, (corner, count)| mean.lerp(self.in_unit_box(corner), 1.0 / f64::from(count));
        let middle = corners.zip(1_u32..).fold(Point::ZERO, add);
        let share = |index: u32| (f64::from(index) + 0.5) / f64::from(SEED_GRID);
        let grid = (0..SEED_GRID.pow(2)).map(|cell| Point::new(share(cell % SEED_GRID), share(cell / SEED_GRID)));
        let mut points: Vec<Point> = grid.chain([middle]).collect();
        points.sort_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
        let Size { width, height } = other.box_size();
        let is_covered = |point: &Point| other.figure.body.contains(Point::new(point.x * width, point.y * height));
        points.into_iter().find(is_covered).unwrap_or(middle)
    }
}
