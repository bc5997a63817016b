//! Presets with straight sides.

use std::f64::consts::TAU;

use kurbo::{Point, Rect, Size};

use super::{sides, through, up_to};
use crate::geometry::{Figure, MAX_SEGMENTS, fit_box};

/// An isosceles triangle that points up.
pub fn triangle(size: Size) -> Figure {
    let (w, h) = sides(size);
    through(&[(w / 2.0, 0.0), (w, h), (0.0, h)]).into()
}

pub fn diamond(size: Size) -> Figure {
    let (w, h) = sides(size);
    through(&[(w / 2.0, 0.0), (w, h / 2.0), (w / 2.0, h), (0.0, h / 2.0)]).into()
}

/// A regular polygon with a corner at the top, stretched to the box.
pub fn polygon(size: Size, sides: u32) -> Figure {
    radial(size, (sides as usize).clamp(3, MAX_SEGMENTS), |_| 1.0)
}

/// A star with a point at the top, stretched to the box. `inner` is the radius between points, as a fraction of theirs.
pub fn star(size: Size, points: u32, inner: f64) -> Figure {
    let radii = [1.0, up_to(inner, 1.0)];
    radial(size, 2 * (points as usize).clamp(2, MAX_SEGMENTS / 2), |index| radii[index % 2])
}

/// Corners at even angles round a centre, from the top.
fn radial(size: Size, count: usize, radius: impl Fn(usize) -> f64) -> Figure {
    let corner = |index| {
        let (sin, cos) = (TAU * index as f64 / count as f64).sin_cos();
        Point::new(radius(index) * sin, -radius(index) * cos)
    };
    let corners: Vec<Point> = (0..count).map(corner).collect();
    let bounds = corners.iter().fold(Rect::ZERO, |bounds, &corner| bounds.union_pt(corner));
    (fit_box(bounds, sides(size).into()) * through(&corners)).into()
}

/// An arrow that points right. `head` is its length, as a fraction of the shorter side, and `shaft` its thickness, as
/// a fraction of the height.
pub fn arrow(size: Size, head: f64, shaft: f64) -> Figure {
    let (w, h) = sides(size);
    let neck = w - up_to(head * w.min(h), w);
    let top = h * (1.0 - up_to(shaft, 1.0)) / 2.0;
    let bottom = h - top;
    through(&[(0.0, top), (neck, top), (neck, 0.0), (w, h / 2.0), (neck, h), (neck, bottom), (0.0, bottom)]).into()
}

/// A band that points right. `depth` is the length of its point, as a fraction of the shorter side.
pub fn chevron(size: Size, depth: f64) -> Figure {
    let (w, h) = sides(size);
    let depth = up_to(depth * w.min(h), w);
    through(&[(0.0, 0.0), (w - depth, 0.0), (w, h / 2.0), (w - depth, h), (0.0, h), (depth, h / 2.0)]).into()
}

/// A plus sign. `thickness` is that of its arms, as a fraction of the shorter side.
pub fn cross(size: Size, thickness: f64) -> Figure {
    let (w, h) = sides(size);
    let thickness = up_to(thickness, 1.0) * w.min(h);
    let (left, top) = ((w - thickness) / 2.0, (h - thickness) / 2.0);
    let (right, bottom) = (w - left, h - top);
    let arms = [
        [(left, 0.0), (right, 0.0), (right, top)],
        [(w, top), (w, bottom), (right, bottom)],
        [(right, h), (left, h), (left, bottom)],
        [(0.0, bottom), (0.0, top), (left, top)],
    ];
    through(arms.as_flattened()).into()
}
