//! The outlines of bars, dots and wedges. Bars and dots are built alike, so that one can turn into the other.

use std::f64::consts::{FRAC_PI_2, PI};

use kurbo::{BezPath, CubicBez, PathEl, Point, Vec2};

use crate::geometry::QUARTER_HANDLE;
use crate::value::lerp;

/// Two edges, with straight sides between their ends.
fn outline<const CUBICS: usize>([far, near]: [[CubicBez; CUBICS]; 2]) -> BezPath {
    let curves = |edge: [CubicBez; CUBICS]| edge.map(|cubic| PathEl::CurveTo(cubic.p1, cubic.p2, cubic.p3));
    let mut path = BezPath::from_vec(vec![PathEl::MoveTo(far[0].p0)]);
    path.extend(curves(far));
    path.line_to(near[0].p0);
    path.extend(curves(near));
    path.close_path();
    path
}

/// The direction at an angle clockwise from straight up.
pub fn heading(angle: f64) -> Vec2 {
    Vec2::from_angle(angle - FRAC_PI_2)
}

fn arc<const CUBICS: usize>(center: Point, radius: f64, from: f64, to: f64) -> [CubicBez; CUBICS] {
    let step = (to - from) / CUBICS as f64;
    let handle = 4.0 / 3.0 * (step / 4.0).tan();
    std::array::from_fn(|index| {
        let [start, end] = [index, index + 1].map(|at| heading(from + step * at as f64) * radius);
        let [first, second] = [start + start.turn_90() * handle, end - end.turn_90() * handle];
        CubicBez::new(center + start, center + first, center + second, center + end)
    })
}

fn straight(from: Point, to: Point) -> CubicBez {
    CubicBez::new(from, from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0), to)
}

/// An upright bar whose corners at the `tip` are rounded.
pub fn bar([left, right]: [f64; 2], base: f64, tip: f64, radius: f64) -> BezPath {
    const HANDLE: f64 = 1.0 - QUARTER_HANDLE;
    let radius = radius.min((right - left) / 2.0).min((tip - base).abs());
    let down = radius.copysign(base - tip);
    let corner = |x: f64, inward: f64| {
        CubicBez::new((x, tip + down), (x, tip + down * HANDLE), (x + inward * HANDLE, tip), (x + inward, tip))
    };
    let (first, last) = (corner(left, radius), corner(right, -radius));
    let far = [first, straight(first.p3, last.p3), CubicBez::new(last.p3, last.p2, last.p1, last.p0)];
    let along_base = |thirds: usize| Point::new(lerp(right, left, thirds as f64 / 3.0), base);
    outline([far, std::array::from_fn(|index| straight(along_base(index), along_base(index + 1)))])
}

pub fn dot(center: Point, radius: f64) -> BezPath {
    outline::<3>([-FRAC_PI_2, FRAC_PI_2].map(|from| arc(center, radius, from, from + PI)))
}

/// A part of a ring whose straight sides are set back by `gap`, so that neighbours are an even distance apart.
/// Its cubics are short, so that the rim stays round while they stretch in a morph, and a bar's can be cut into as many.
pub fn wedge(center: Point, [inner, outer]: [f64; 2], [from, to]: [f64; 2], gap: f64) -> BezPath {
    let half = (to - from) / 2.0;
    // A sliver keeps most of its width, and no point lies on the centre or straight above it, where it has no one angle.
    let gap = gap.min(outer * half / 3.0).max(1e-6);
    let inner = inner.max(gap / half.clamp(1e-9, FRAC_PI_2).sin()).min(outer);
    let [near, far] = [inner, outer].map(|radius| (gap / radius).min(1.0).asin().min(half));
    outline::<33>([arc(center, outer, from + far, to - far), arc(center, inner, to - near, from + near)])
}
