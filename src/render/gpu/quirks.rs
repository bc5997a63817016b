//! Where vello on the GPU draws otherwise than vello_cpu, and than SVG says.

use kurbo::{Affine, BezPath, Cap, CubicBez, Vec2};
use peniko::{GradientKind, LinearGradientPosition, Style};

use crate::display::{hull, placed_bounds, stroke_reach};
use crate::geometry::{as_dot, written_contours};
use crate::render::outline::{curves, tame_area};
use crate::render::plan::{PixelView, StyledPath};

/// In a thinner stroke, what vello gets wrong at a tight bend is less than a pixel.
const THICK_STROKE: f64 = 3.0;

/// The transform that makes vello draw a gradient as `wanted` should.
pub fn gradient_to_pixels(kind: GradientKind, mut wanted: Affine) -> Affine {
    // vello transforms only the ends of a line, and keeps its bands at right angles to it. So a stretch or a skew is
    // replaced by the turn and scale that give the same bands.
    if let GradientKind::Linear(LinearGradientPosition { start, end }) = kind {
        let (line, [a, b, c, d, ..]) = (end - start, wanted.inverse().as_coeffs());
        let slope = Vec2::new(a * line.x + b * line.y, c * line.x + d * line.y) / line.hypot2();
        let turn = Affine::rotate(slope.angle() - line.angle()) * Affine::scale((slope.hypot() * line.hypot()).recip());
        wanted = turn.pre_translate(-start.to_vec2()).then_translate((wanted * start).to_vec2());
    }
    // It also reads a gradient at each pixel's corner, and not at its centre.
    wanted.then_translate(Vec2::new(-0.5, -0.5))
}

/// Whether vello can take the shape as it is. It works in single precision, dashes a path's whole length, draws no
/// dots, and leaves a hole where a stroke is wider than the shape that it goes round.
pub fn vello_draws_correctly(shape: &StyledPath, view: PixelView) -> bool {
    let transform = view.transform * shape.transform;
    let (scale, hull) = (transform.spectral_norm(), hull(&shape.path));
    let (mut reach, mut thick_radius) = (0.0, None);
    if let Style::Stroke(stroke) = &shape.style {
        let capped = stroke.start_cap != Cap::Butt || stroke.end_cap != Cap::Butt;
        let swallowed = stroke.width > hull.size().min_side() && hull.area() > 0.0;
        if swallowed
            || !stroke.dash_pattern.is_empty()
            || capped && written_contours(&shape.path).any(|contour| as_dot(contour).is_some())
        {
            return false;
        }
        reach = stroke_reach(stroke);
        thick_radius = (stroke.width * scale > THICK_STROKE).then_some(stroke.width / 2.0);
    }
    let pixel = scale.recip();
    let is_awkward =
        |curve| nearly_closes(curve, pixel) || thick_radius.is_some_and(|radius| may_bend_within(curve, radius));
    (1e-3..1e3).contains(&scale)
        && transform.translation().hypot2() < 1e10
        && tame_area(view).contains_rect(placed_bounds(hull.inflate(reach, reach), transform))
        && is_finite_without(&shape.path, is_awkward)
}

/// Whether a path is finite and has no such curve. Every shape of a frame is asked, and this is several times quicker
/// than `is_finite` and `segments`.
fn is_finite_without(path: &BezPath, is_awkward: impl Fn(CubicBez) -> bool) -> bool {
    let mut sum = Vec2::ZERO;
    for (curve, end) in curves(path) {
        if curve.is_some_and(&is_awkward) {
            return false;
        }
        sum += curve.map_or(end.to_vec2(), |curve| end.to_vec2() + (curve.p2 - curve.p1));
    }
    sum.is_finite()
}

/// vello may take a whole curve for a point if its ends are within a small part of a pixel of each other.
fn nearly_closes(CubicBez { p0, p1, p2, p3 }: CubicBez, pixel: f64) -> bool {
    let is_near = |point| p0.distance_squared(point) < pixel * pixel;
    is_near(p3) && !(is_near(p1) && is_near(p2))
}

/// Whether a curve may bend more tightly than a circle of this radius. vello leaves out the fan that a pen's inner end
/// sweeps there.
///
/// The radius of curvature is |v|³ / |v × a|. With the control polygon's legs d, |v| is at least 3 min(d · u) for the
/// chord's direction u, and |v × a| at most 18 times the largest of the cross products below. For an arc of a circle
/// that bound is a third of the truth, so it is doubled.
fn may_bend_within(CubicBez { p0, p1, p2, p3 }: CubicBez, radius: f64) -> bool {
    let ([a, b, c], chord) = ([p1 - p0, p2 - p1, p3 - p2], p3 - p0);
    let slowest = a.dot(chord).min(b.dot(chord)).min(c.dot(chord)) / chord.length().max(f64::MIN_POSITIVE);
    let turning = a.cross(b).abs().max(a.cross(c).abs() / 2.0).max(b.cross(c).abs());
    3.0 * slowest.powi(3) < turning * radius
}
