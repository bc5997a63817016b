//! The outlines of bars, dots and wedges. All are built alike, so that any can glide into any other.

use std::f64::consts::{FRAC_PI_2, PI};

use kurbo::{BezPath, CubicBez, Line, PathEl, PathSeg, Point, Vec2};

/// An outline is two edges of this many cubics, with a straight side between their ends.
const CUBICS: usize = 6;

type Edge = [CubicBez; CUBICS];

fn outline([far, near]: [Edge; 2]) -> BezPath {
    let curves = |edge: Edge| edge.map(|cubic| PathEl::CurveTo(cubic.p1, cubic.p2, cubic.p3));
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

fn arc(center: Point, radius: f64, from: f64, to: f64) -> Edge {
    let step = (to - from) / CUBICS as f64;
    let handle = 4.0 / 3.0 * (step / 4.0).tan();
    std::array::from_fn(|index| {
        let [start, end] = [index, index + 1].map(|at| heading(from + step * at as f64) * radius);
        let [first, second] = [start + start.turn_90() * handle, end - end.turn_90() * handle];
        CubicBez::new(center + start, center + first, center + second, center + end)
    })
}

/// One of `count` equal parts of a straight line.
fn straight(from: Point, to: Point, index: usize, count: usize) -> CubicBez {
    let [start, end] = [index, index + 1].map(|at| from.lerp(to, at as f64 / count as f64));
    PathSeg::Line(Line::new(start, end)).to_cubic()
}

/// An upright bar whose corners at the `tip` are rounded.
pub fn bar([left, right]: [f64; 2], base: f64, tip: f64, radius: f64) -> BezPath {
    const HANDLE: f64 = 0.4477;
    let radius = radius.min((right - left) / 2.0).min((tip - base).abs());
    let down = radius.copysign(base - tip);
    let corner = |x: f64, inward: f64| {
        CubicBez::new((x, tip + down), (x, tip + down * HANDLE), (x + inward * HANDLE, tip), (x + inward, tip))
    };
    let (first, last) = (corner(left, radius), corner(right, -radius));
    let far = std::array::from_fn(|index| match index {
        0 => first,
        _ if index + 1 == CUBICS => CubicBez::new(last.p3, last.p2, last.p1, last.p0),
        _ => straight(first.p3, last.p3, index - 1, CUBICS - 2),
    });
    outline([far, std::array::from_fn(|index| straight((right, base).into(), (left, base).into(), index, CUBICS))])
}

pub fn dot(center: Point, radius: f64) -> BezPath {
    outline([-FRAC_PI_2, FRAC_PI_2].map(|from| arc(center, radius, from, from + PI)))
}

/// A part of a ring whose straight sides are set back by `gap`, so that neighbours are an even distance apart.
pub fn wedge(center: Point, [inner, outer]: [f64; 2], [from, to]: [f64; 2], gap: f64) -> BezPath {
    let half = (to - from) / 2.0;
    // A sliver keeps most of its width, and no point lies on the centre or straight above it, where it has no one angle.
    let gap = gap.min(outer * half / 3.0).max(1e-6);
    let inner = inner.max(gap / half.clamp(1e-9, FRAC_PI_2).sin()).min(outer);
    let [near, far] = [inner, outer].map(|radius| (gap / radius).min(1.0).asin().min(half));
    outline([arc(center, outer, from + far, to - far), arc(center, inner, to - near, from + near)])
}
