//! Presets that look solid, with faces and creases.

use kurbo::{BezPath, Rect, Size};

use super::round::oval;
use super::{ContourBuilder, rect, sides, through, up_to};
use crate::geometry::Figure;

/// A box that shows a light top and a dark right side. `depth` is a fraction of the shorter side.
pub fn cube(size: Size, depth: f64) -> Figure {
    let (w, h) = sides(size);
    let d = up_to(depth, 1.0) * w.min(h);
    if d == 0.0 {
        return rect(size, 0.0);
    }
    let (front_left, front_right, front_foot) = ((0.0, d), (w - d, d), (w - d, h));
    let (back_left, back_right, back_foot) = ((d, 0.0), (w, 0.0), (w, h - d));
    let body = through(&[front_left, back_left, back_right, back_foot, front_foot, (0.0, h)]);
    let top = through(&[front_left, back_left, back_right, front_right]);
    let side = through(&[front_right, back_right, back_foot, front_foot]);
    let mut creases = ContourBuilder::at(front_left).line(front_right).line(front_foot).path;
    creases.extend(ContourBuilder::at(front_right).line(back_right).path);
    Figure::detailed(body, Some([top, side, creases]))
}

/// An upright can with a light lid. `depth` is the height of the lid, as a fraction of the shorter side.
pub fn cylinder(size: Size, depth: f64) -> Figure {
    let (w, h) = sides(size);
    let d = up_to(depth, 1.0) * w.min(h);
    if d == 0.0 {
        return rect(size, 0.0);
    }
    let (middle, top, bottom) = (w / 2.0, d / 2.0, h - d / 2.0);
    // Half an ellipse, from the pen's side of the can to the other by way of the height `peak`.
    let across = |pen: ContourBuilder, peak: f64| {
        let (x, y) = pen.position.into();
        pen.round((x, peak), (middle, peak)).round((w - x, peak), (w - x, y))
    };
    let body = across(across(ContourBuilder::at((0.0, top)), 0.0).line((w, bottom)), h).closed();
    let rim = across(ContourBuilder::at((0.0, top)), d).path;
    Figure::detailed(body, Some([oval(Rect::new(0.0, 0.0, w, d)), BezPath::new(), rim]))
}
