//! Mirror symmetry. A morph between two symmetric shapes looks wrong unless it is symmetric too.

use std::f64::consts::FRAC_1_SQRT_2;

use kurbo::{Point, Vec2};

use super::polyline::Polyline;
use super::warp::Knot;

/// The normals of the axes tried: upright, level, and the two diagonals.
const NORMALS: [Vec2; 4] = [
    Vec2::new(1.0, 0.0),
    Vec2::new(0.0, 1.0),
    Vec2::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    Vec2::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
];
const PROBES: u32 = 12;
/// How far a point may lie from the mirror image of its twin, as a fraction of the contour's length.
const TOLERANCE: f64 = 2e-3;

/// Where two loops cross an axis of symmetry that they share, both in the same direction.
pub(super) fn shared_axis(polylines: [&Polyline; 2]) -> Option<Knot> {
    NORMALS.into_iter().find_map(|normal| Some([axis(polylines[0], normal)?, axis(polylines[1], normal)?]))
}

/// The fraction at which `contour` crosses its axis along `normal`, if it is symmetric about it.
fn axis(polyline: &Polyline, normal: Vec2) -> Option<f64> {
    let offset = |point: Point| (point - polyline.bounds.center()).dot(normal);
    let crossing = polyline.waypoints.windows(2).find_map(|edge| {
        let (before, after) = (offset(edge[0].point), offset(edge[1].point));
        let along = || edge[0].along + (edge[1].along - edge[0].along) * before / (before - after);
        (before <= 0.0 && after > 0.0).then(along)
    })?;
    let is_mirrored = |probe| {
        let way = 0.5 * (f64::from(probe) + 0.5) / f64::from(PROBES);
        let (ahead, behind) = (polyline.at(crossing + way).point, polyline.at(crossing + 1.0 - way).point);
        (ahead - 2.0 * offset(ahead) * normal).distance(behind) <= TOLERANCE * polyline.length
    };
    (polyline.is_loop() && (0..PROBES).all(is_mirrored)).then_some(crossing % 1.0)
}
