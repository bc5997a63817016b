//! Helpers and strategies that the geometry tests share.

use kurbo::{BezPath, Line, ParamCurve, ParamCurveArclen, PathEl, PathSeg, Point, Shape};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::contour::{Contour, distance_squared};
use super::parse_path;

pub fn path(data: &str) -> BezPath {
    parse_path(data).unwrap()
}

/// The same `cases` on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// The furthest that a vertex, or one of a few other points, of either path lies from the other.
pub fn separation(a: &BezPath, b: &BezPath) -> f64 {
    let segments = |path| Contour::all(path).into_iter().flat_map(|contour| contour.segments);
    let reach = |from, to| {
        let chords = |segment: PathSeg| {
            let point = move |step| segment.eval(f64::from(step) / 100.0);
            (0..100).map(move |step| Line::new(point(step), point(step + 1)))
        };
        let lines: Vec<Line> = segments(to).flat_map(chords).collect();
        let distance = |point| lines.iter().map(|&line| distance_squared(point, line)).fold(f64::MAX, f64::min);
        let points = segments(from).flat_map(|segment| [0.0, 0.3, 0.7].map(|t| segment.eval(t)));
        points.map(distance).fold(0.0, f64::max).sqrt()
    };
    reach(a, b).max(reach(b, a))
}

/// Which points of a grid over a box of 100 a side are filled.
pub fn coverage(path: &BezPath, even_odd: bool) -> Vec<bool> {
    let mut closed = BezPath::new();
    for contour in Contour::all(path) {
        closed.move_to(contour.start());
        closed.extend(contour.segments.iter().map(PathSeg::as_path_el));
        closed.close_path();
    }
    let mut flat = BezPath::new();
    kurbo::flatten(closed, 1e-3, |element| flat.push(element));
    let point = |cell: u32| Point::new(f64::from(cell % 14) * 7.1 + 3.13, f64::from(cell / 14) * 7.1 + 3.57);
    let winding = (0..14 * 14).map(|cell| flat.winding(point(cell)));
    winding.map(|winding| if even_odd { winding % 2 != 0 } else { winding != 0 }).collect()
}

/// The length by kurbo, on cubics because it has none for a quadratic that is a point.
pub fn arc_length(path: &BezPath) -> f64 {
    path.segments().map(|segment| segment.to_cubic().arclen(1e-7)).sum()
}

/// Coordinates on a coarse grid, so that points often coincide or line up.
pub fn ordinary() -> impl Strategy<Value = f64> + Clone {
    (0..=10).prop_map(|step| f64::from(step) * 10.0)
}

pub fn extreme() -> impl Strategy<Value = f64> + Clone {
    prop::sample::select(&[0.0, 5e-324, 1e-200, 1e-12, 0.5, 1.0, -1.0, 360.0, 1e30, -1e30, 1e200, f64::MAX, f64::MIN])
}

/// Up to three contours, open or closed, of any kinds of segment.
pub fn any_path(coordinate: impl Strategy<Value = f64> + Clone) -> impl Strategy<Value = BezPath> {
    let point = (coordinate.clone(), coordinate).prop_map(Point::from);
    let segment = (0..4, [point.clone(), point.clone(), point.clone()]).prop_map(|(kind, [a, b, c])| match kind {
        0 => PathEl::CurveTo(a, b, c),
        1 => PathEl::QuadTo(a, b),
        _ => PathEl::LineTo(a),
    });
    let contour = (point, prop::collection::vec(segment, 1..6), any::<bool>()).prop_map(|(start, segments, closed)| {
        [PathEl::MoveTo(start)].into_iter().chain(segments).chain(closed.then_some(PathEl::ClosePath))
    });
    prop::collection::vec(contour, 1..4).prop_map(|contours| contours.into_iter().flatten().collect())
}
