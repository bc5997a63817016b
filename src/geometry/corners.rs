//! Lines of straight legs whose corners are rounded.

use kurbo::{BezPath, Point};

use super::QUARTER_HANDLE;

/// Each turn starts `radius` before its corner, or half way along a leg that is too short for that.
pub fn with_round_corners(points: &[Point], radius: f64) -> BezPath {
    let mut points = points.to_vec();
    points.dedup_by(|next, point| next.distance(*point) < 1e-6);
    let mut path = BezPath::new();
    let [first, .., last] = points[..] else { return path };
    path.move_to(first);
    for &[before, corner, after] in points.array_windows() {
        let reach = radius.min(corner.distance(before) / 2.0).min(corner.distance(after) / 2.0);
        let [start, end] = [before, after].map(|point| corner + (point - corner).normalize() * reach);
        path.line_to(start);
        path.curve_to(start.lerp(corner, QUARTER_HANDLE), end.lerp(corner, QUARTER_HANDLE), end);
    }
    path.line_to(last);
    path
}
