//! Ready-made figures.
//!
//! Each fills the box from the origin to `size` and runs clockwise, with y down. Adjust values are clamped to what
//! makes sense, so any numbers give a figure.

mod angular;
mod round;
mod solid;

use kurbo::{BezPath, Point, Size};

pub use angular::{arrow, chevron, cross, diamond, polygon, star, triangle};
pub use round::{arc, callout, donut, ellipse, heart, pie, rect};
pub use solid::{cube, cylinder};

use super::QUARTER_HANDLE;
use super::contour::{FAR, bounded};

/// `value`, held between zero and `max`.
fn up_to(value: f64, max: f64) -> f64 {
    bounded(value).clamp(0.0, max)
}

/// The width and height of a box.
fn sides(size: Size) -> (f64, f64) {
    (up_to(size.width, FAR), up_to(size.height, FAR))
}

/// Draws one contour, leaving out the segments that have shrunk to nothing.
struct ContourBuilder {
    path: BezPath,
    position: Point,
}

impl ContourBuilder {
    fn at(start: impl Into<Point>) -> Self {
        let position = start.into();
        let mut path = BezPath::with_capacity(12);
        path.move_to(position);
        Self { path, position }
    }

    fn line(mut self, to: impl Into<Point>) -> Self {
        let to = to.into();
        if to != self.position {
            self.path.line_to(to);
        }
        Self { position: to, ..self }
    }

    /// A quarter of an ellipse, which sets out toward `corner` and arrives from it.
    fn round(mut self, corner: impl Into<Point>, to: impl Into<Point>) -> Self {
        let (corner, to) = (corner.into(), to.into());
        if to != self.position {
            self.path.curve_to(self.position.lerp(corner, QUARTER_HANDLE), to.lerp(corner, QUARTER_HANDLE), to);
        }
        Self { position: to, ..self }
    }

    fn closed(mut self) -> BezPath {
        self.path.close_path();
        self.path
    }
}

/// A closed contour of straight sides. There must be a corner.
fn through<P: Into<Point> + Copy>(corners: &[P]) -> BezPath {
    corners[1..].iter().fold(ContourBuilder::at(corners[0]), |pen, &corner| pen.line(corner)).closed()
}

#[cfg(test)]
mod tests {
    use kurbo::{Rect, Shape};
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::testing::{extreme, seeded};
    use crate::geometry::{Figure, to_path_data};

    const SIZE: Size = Size::new(200.0, 100.0);

    fn every_preset(size: Size, a: f64, b: f64, count: u32) -> [Figure; 16] {
        [
            rect(size, a * 100.0),
            ellipse(size),
            triangle(size),
            diamond(size),
            polygon(size, count),
            star(size, count, a),
            donut(size, a),
            pie(size, 0.0, 270.0 + b),
            arc(size, 0.0, 270.0 + b),
            cube(size, a),
            cylinder(size, a),
            arrow(size, a, b),
            chevron(size, a),
            cross(size, a),
            heart(size),
            callout(size, 12.0, a, b),
        ]
    }

    #[test]
    fn a_rect_starts_at_its_top_left_and_an_ellipse_at_its_top() {
        assert_eq!(to_path_data(&rect(SIZE, 0.0).body), "M0,0 L200,0 L200,100 L0,100 Z");
        assert!(to_path_data(&ellipse(SIZE).body).starts_with("M100,0 C155.2"));
    }

    #[test]
    fn a_hole_winds_the_other_way() {
        let ring = donut(SIZE, 0.5).body;
        assert!(ring.contains((20.0, 50.0).into()) && !ring.contains((100.0, 50.0).into()));
    }

    #[test]
    fn a_sweep_counts_from_the_top_and_a_full_one_has_no_cut() {
        let near = |a: Rect, b: Rect| (a.union(b).area() - a.intersect(b).area()) < 1e-6;
        assert!(near(pie(SIZE, 90.0, 90.0).body.bounding_box(), Rect::new(100.0, 50.0, 200.0, 100.0)));
        assert!(near(arc(SIZE, 0.0, -90.0).body.bounding_box(), Rect::new(0.0, 0.0, 100.0, 50.0)));
        assert_eq!(to_path_data(&pie(SIZE, 0.0, 400.0).body), to_path_data(&ellipse(SIZE).body));
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn presets_fill_their_box_clockwise(a in 0.05..0.95, b in 0.0..1.0, count in 3..12_u32) {
            for figure in every_preset(SIZE, a, b, count) {
                let insets = figure.outline().bounding_box() - SIZE.to_rect();
                prop_assert!([insets.x0, insets.y0, insets.x1, insets.y1].iter().all(|inset| inset.abs() < 0.05));
                prop_assert!(figure.body.area() > 0.0);
            }
        }

        #[test]
        fn extreme_numbers_give_finite_figures([w, h, a, b] in prop::array::uniform4(extreme()), count in 0..4_u32) {
            for figure in every_preset(Size::new(w, h), a, b, count) {
                prop_assert!(figure.outline().is_finite() && figure.stroked().is_finite());
            }
        }
    }
}
