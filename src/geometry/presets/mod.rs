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

use super::contour::{FAR, bounded};

/// The length of the handles of a cubic that draws a quarter of the unit circle: 4/3 tan(π/8).
const QUARTER_HANDLE: f64 = 0.552_284_749_830_793_4;

/// `value`, held between zero and `max`.
fn up_to(value: f64, max: f64) -> f64 {
    bounded(value).clamp(0.0, max)
}

/// The width and height of a box.
fn sides(size: Size) -> (f64, f64) {
    (up_to(size.width, FAR), up_to(size.height, FAR))
}

/// Draws one contour, leaving out the segments that have shrunk to nothing.
struct Pen {
    path: BezPath,
    position: Point,
}

impl Pen {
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
    corners[1..].iter().fold(Pen::at(corners[0]), |pen, &corner| pen.line(corner)).closed()
}
