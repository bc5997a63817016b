//! Elliptical arcs as cubics.

use std::f64::consts::{FRAC_PI_4, TAU};

use kurbo::{Affine, BezPath, Point, SvgArc, Vec2};

use super::contour::{FAR, bounded_point};

/// The length of the handles of a cubic that draws a quarter of the unit circle: 4/3 tan(π/8).
pub const QUARTER_HANDLE: f64 = 0.552_284_749_830_793_4;

/// Part of the ellipse that the linear map `axes` makes of the unit circle.
///
/// It is given by its ends and not by its centre, which would cost a shallow arc of a huge radius all its precision.
pub(super) struct EllipticalArc {
    pub from: Point,
    pub to: Point,
    pub axes: Affine,
    /// The direction of travel at `from`, as an angle on the unit circle's plane.
    pub heading: f64,
    /// How far the heading turns, at most once round.
    pub sweep: f64,
}

impl EllipticalArc {
    /// Appends one cubic for each `step` radians, or part of it. The error is 3e-4 radii at a quarter turn and falls
    /// with the sixth power of the step.
    pub fn append_to(&self, path: &mut BezPath, step: f64) {
        let count = (self.sweep.abs() / step - 1e-9).ceil().max(1.0) as usize;
        let step = self.sweep / count as f64;
        let chord = 2.0 * (step.abs() / 2.0).sin();
        let handle = 4.0 / 3.0 * (step.abs() / 4.0).tan();
        let tangent = |steps: f64| (self.axes * Vec2::from_angle(self.heading + steps * step).to_point()).to_vec2();
        let mut pen = self.from;
        for index in 0..count {
            let steps = index as f64;
            let end = if index + 1 == count { self.to } else { pen + chord * tangent(steps + 0.5) };
            let controls = [pen + handle * tangent(steps), end - handle * tangent(steps + 1.0), end];
            let [p1, p2, p3] = controls.map(bounded_point);
            path.curve_to(p1, p2, p3);
            pen = p3;
        }
    }
}

/// Appends an SVG `A` command, correcting its radii as SVG says. The two ends must differ.
pub(super) fn append_svg_arc(path: &mut BezPath, arc: &SvgArc) {
    let radii = Vec2::new(arc.radii.x.abs().min(FAR), arc.radii.y.abs().min(FAR));
    let half_chord = Affine::rotate(-arc.x_rotation) * ((arc.to - arc.from) / 2.0).to_point();
    // On the unit circle, half the chord is the sine of half the smaller arc.
    let half_chord = Vec2::new(half_chord.x / radii.x, half_chord.y / radii.y);
    let sine = half_chord.hypot();
    if !sine.is_normal() {
        return path.line_to(arc.to);
    }
    let radii = radii * sine.max(1.0);
    let smaller = 2.0 * sine.min(1.0).asin();
    let angle = if arc.large_arc { TAU - smaller } else { smaller };
    let sweep = if arc.sweep { angle } else { -angle };
    let axes = Affine::rotate(arc.x_rotation) * Affine::scale_non_uniform(radii.x, radii.y);
    let heading = half_chord.atan2() - sweep / 2.0;
    EllipticalArc { from: arc.from, to: arc.to, axes, heading, sweep }.append_to(path, FRAC_PI_4);
}
