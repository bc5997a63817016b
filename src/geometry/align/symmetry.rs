//! Mirror symmetry. A morph between two symmetric shapes looks wrong unless it is symmetric too.

use std::f64::consts::FRAC_1_SQRT_2;

use kurbo::{Point, Vec2};

use super::outline::Outline;
use super::warp::Knot;

/// The normals of the axes tried: upright, level, and the two diagonals.
const NORMALS: [Vec2; 4] = [
    Vec2::new(1.0, 0.0),
    Vec2::new(0.0, 1.0),
    Vec2::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    Vec2::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
];
const PROBES: u32 = 12;
/// How far a point may lie from the mirror image of its twin, as a fraction of the outline's length.
const TOLERANCE: f64 = 2e-3;

/// Where two loops cross an axis of symmetry that they share, both in the same direction.
pub(super) fn shared_axis(outlines: [&Outline; 2]) -> Option<Knot> {
    NORMALS.into_iter().find_map(|normal| Some([axis(outlines[0], normal)?, axis(outlines[1], normal)?]))
}

/// The fraction at which `outline` crosses its axis along `normal`, if it is symmetric about it.
fn axis(outline: &Outline, normal: Vec2) -> Option<f64> {
    let offset = |point: Point| (point - outline.bounds.center()).dot(normal);
    let crossing = outline.stations.windows(2).find_map(|edge| {
        let (before, after) = (offset(edge[0].point), offset(edge[1].point));
        let along = || edge[0].along + (edge[1].along - edge[0].along) * before / (before - after);
        (before <= 0.0 && after > 0.0).then(along)
    })?;
    let is_mirrored = |probe| {
        let way = 0.5 * (f64::from(probe) + 0.5) / f64::from(PROBES);
        let (ahead, behind) = (outline.at(crossing + way).point, outline.at(crossing + 1.0 - way).point);
        (ahead - 2.0 * offset(ahead) * normal).distance(behind) <= TOLERANCE * outline.length
    };
    (outline.is_loop() && (0..PROBES).all(is_mirrored)).then_some(crossing % 1.0)
}
