//! Presets with curves.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::{Affine, BezPath, Point, Rect, Size, Vec2};

use super::{ContourBuilder, sides, up_to};
use crate::geometry::Figure;
use crate::geometry::arc::EllipticalArc;
use crate::geometry::contour::bounded;

/// A rectangle from its top left corner, with corners rounded by `radius` pixels.
pub fn rect(size: Size, radius: f64) -> Figure {
    let (w, h) = sides(size);
    rounded_box(w, h, up_to(radius, w.min(h) / 2.0), |pen| pen).into()
}

/// A speech bubble with corners rounded by `radius` pixels. Its tail takes the fraction `tail` of the height, and
/// points at the fraction `tail_at` of the width.
pub fn callout(size: Size, radius: f64, tail: f64, tail_at: f64) -> Figure {
    let (w, h) = sides(size);
    let tip = Point::new(up_to(tail_at, 1.0) * w, h);
    let height = up_to(tail, 1.0) * h;
    let floor = h - height;
    let base = (1.2 * height).min(w / 3.0);
    let radius = up_to(radius, floor.min(w - base) / 2.0);
    // The tail leans outward: its base slides from one side of the tip to the other as the tip crosses the box.
    let left = (tip.x - base * up_to(2.0 * tail_at - 0.5, 1.0)).min(w - radius - base).max(radius);
    let tail = |pen: ContourBuilder| {
        if height > 0.0 { pen.line((left + base, floor)).line(tip).line((left, floor)) } else { pen }
    };
    rounded_box(w, floor, radius, tail).into()
}

/// `along_bottom` may draw on the way from the bottom right corner to the bottom left.
fn rounded_box(w: f64, h: f64, r: f64, along_bottom: impl Fn(ContourBuilder) -> ContourBuilder) -> BezPath {
    let pen = ContourBuilder::at((r, 0.0))
        .line((w - r, 0.0))
        .round((w, 0.0), (w, r))
        .line((w, h - r))
        .round((w, h), (w - r, h));
    let pen = along_bottom(pen).line((r, h)).round((0.0, h), (0.0, h - r));
    if r > 0.0 { pen.line((0.0, r)).round((0.0, 0.0), (r, 0.0)) } else { pen }.closed()
}

/// An ellipse from its top.
pub fn ellipse(size: Size) -> Figure {
    oval(Size::from(sides(size)).to_rect()).into()
}

/// A ring. `inner` is the size of its hole, as a fraction of the box.
pub fn donut(size: Size, inner: f64) -> Figure {
    let bounds = Size::from(sides(size)).to_rect();
    let mut path = oval(bounds);
    if inner > 0.0 {
        let hole = Rect::from_center_size(bounds.center(), bounds.size() * inner.min(1.0));
        path.extend(oval(Rect { x0: hole.x1, x1: hole.x0, ..hole }));
    }
    path.into()
}

/// The ellipse in `bounds`, from `y0` by way of `x1`.
pub(super) fn oval(bounds: Rect) -> BezPath {
    let (Rect { x0, y0, x1, y1 }, Point { x, y }) = (bounds, bounds.center());
    let right_half = ContourBuilder::at((x, y0)).round((x1, y0), (x1, y)).round((x1, y1), (x, y1));
    right_half.round((x0, y1), (x0, y)).round((x0, y0), (x, y0)).closed()
}

/// An open part of the box's ellipse, in degrees clockwise from the top. A full sweep closes it.
pub fn arc(size: Size, start: f64, sweep: f64) -> Figure {
    rim(size, start, sweep).into()
}

/// A slice of the box's ellipse, in degrees clockwise from the top. A full sweep has no cut.
pub fn pie(size: Size, start: f64, sweep: f64) -> Figure {
    let mut path = rim(size, start, sweep);
    if bounded(sweep).abs() < 360.0 {
        path.line_to(Size::from(sides(size)).to_rect().center());
        path.close_path();
    }
    path.into()
}

/// A negative sweep covers the angles before `start`, and is still drawn clockwise.
fn rim(size: Size, start: f64, sweep: f64) -> BezPath {
    let radii = Vec2::from(sides(size)) / 2.0;
    let sweep = bounded(sweep).clamp(-360.0, 360.0);
    let heading = (bounded(start) % 360.0 + sweep.min(0.0)).to_radians();
    let sweep = sweep.abs().to_radians();
    let point = |angle: f64| Point::new(radii.x * (1.0 + angle.sin()), radii.y * (1.0 - angle.cos()));
    let (from, to) = (point(heading), point(heading + sweep % TAU));
    let mut path = ContourBuilder::at(from).path;
    let axes = Affine::scale_non_uniform(radii.x, radii.y);
    EllipticalArc { from, to, axes, heading, sweep }.append_to(&mut path, FRAC_PI_2);
    if sweep >= TAU {
        path.close_path();
    }
    path
}

/// A heart, from the dip between its lobes.
pub fn heart(size: Size) -> Figure {
    let (w, h) = sides(size);
    let mut path = ContourBuilder::at((0.5, 0.17)).path;
    path.curve_to((0.55, 0.06), (0.635, 0.0), (0.735, 0.0));
    path.curve_to((0.885, 0.0), (1.0, 0.13), (1.0, 0.305));
    path.curve_to((1.0, 0.57), (0.76, 0.77), (0.5, 1.0));
    path.curve_to((0.24, 0.77), (0.0, 0.57), (0.0, 0.305));
    path.curve_to((0.0, 0.13), (0.115, 0.0), (0.265, 0.0));
    path.curve_to((0.365, 0.0), (0.45, 0.06), (0.5, 0.17));
    path.close_path();
    (Affine::scale_non_uniform(w, h) * path).into()
}
