//! Fewer segments for the same outline.

use kurbo::{BezPath, CubicBez, Line, ParamCurve, ParamCurveDeriv, PathSeg, Point, Vec2};

use super::contour::{Contour, end_direction, hugs, start_direction};

/// The most segments that one replaces, which keeps the work linear.
const MAX_RUN: usize = 16;
const SAMPLES_PER_SEGMENT: usize = 6;
const FITTING_ROUNDS: usize = 5;

/// A point of the outline, its direction there, and the parameter at which a fitted cubic should pass it.
struct FitSample {
    t: f64,
    point: Point,
    direction: Vec2,
}

/// Replaces runs of segments with single ones that stay within `accuracy`, and drops contours smaller than that.
/// A contour that is exactly a point stays, since it is drawn as a dot.
pub fn simplify(path: &BezPath, accuracy: f64) -> BezPath {
    let mut simple = BezPath::new();
    for contour in Contour::all(path) {
        let extent = contour.bounds().size().max_side();
        if extent == 0.0 || extent >= accuracy {
            Contour { segments: merge_runs(&contour.segments, accuracy), ..contour }.append_to(&mut simple);
        }
    }
    simple
}

fn merge_runs(mut segments: &[PathSeg], accuracy: f64) -> Vec<PathSeg> {
    let mut merged = Vec::new();
    while let Some(&first) = segments.first() {
        let longer = (2..=segments.len().min(MAX_RUN)).map_while(|n| Some((n, merge(&segments[..n], accuracy)?)));
        let (count, segment) = longer.last().unwrap_or((1, first));
        merged.push(segment);
        segments = &segments[count..];
    }
    merged
}

fn merge(run: &[PathSeg], accuracy: f64) -> Option<PathSeg> {
    let chord = Line::new(run[0].start(), run[run.len() - 1].end());
    if run.iter().all(|&segment| hugs(segment, chord, accuracy)) {
        return Some(chord.into());
    }
    fit_cubic(run, chord, accuracy).map(PathSeg::Cubic)
}

/// Fits a cubic with the run's own ends and end directions, by turns solving for the lengths of its handles and
/// sliding each sample's parameter toward the nearest point.
fn fit_cubic(run: &[PathSeg], chord: Line, accuracy: f64) -> Option<CubicBez> {
    let directions = [start_direction(run[0]), -end_direction(run[run.len() - 1])];
    let mut samples = samples(run);
    for _ in 0..FITTING_ROUNDS {
        let cubic = least_squares(&samples, chord, directions)?;
        let velocity = cubic.deriv();
        let mut error: f64 = 0.0;
        for FitSample { t, point, .. } in &mut samples {
            let tangent = velocity.eval(*t).to_vec2();
            let step = (*point - cubic.eval(*t)).dot(tangent) / tangent.hypot2().max(f64::MIN_POSITIVE);
            *t = (*t + step).clamp(0.0, 1.0);
            error = error.max(cubic.eval(*t).distance(*point));
        }
        if error <= accuracy {
            return Some(cubic);
        }
    }
    None
}

/// Samples along the run, with their share of the way for a parameter.
fn samples(run: &[PathSeg]) -> Vec<FitSample> {
    let (mut distance, mut previous) = (0.0, run[0].start());
    let mut samples = Vec::with_capacity(run.len() * SAMPLES_PER_SEGMENT);
    for segment in run {
        for step in 1..=SAMPLES_PER_SEGMENT {
            let part = segment.subsegment(0.0..step as f64 / SAMPLES_PER_SEGMENT as f64);
            let point = part.end();
            distance += previous.distance(point);
            samples.push(FitSample { t: distance, point, direction: end_direction(part) });
            previous = point;
        }
    }
    samples.iter_mut().for_each(|sample| sample.t /= distance);
    samples
}

/// The cubic across `chord`, with handles along `directions`, that passes nearest to each point at its parameter.
fn least_squares(samples: &[FitSample], chord: Line, directions: [Vec2; 2]) -> Option<CubicBez> {
    let handleless = CubicBez::new(chord.p0, chord.p0, chord.p1, chord.p1);
    // The normal equations, in the two handle lengths.
    let (mut uu, mut uv, mut vv, mut ur, mut vr) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for &FitSample { t, point, direction } in samples {
        // A miss along the outline hardly counts, since sliding the parameter makes up for it.
        let across = |miss: Vec2| Vec2::new(direction.cross(miss), 0.02 * direction.dot(miss));
        let weight = 3.0 * t * (1.0 - t);
        let (u, v) = (across(directions[0] * weight * (1.0 - t)), across(directions[1] * weight * t));
        let residual = across(point - handleless.eval(t));
        (uu, uv, vv) = (uu + u.dot(u), uv + u.dot(v), vv + v.dot(v));
        (ur, vr) = (ur + u.dot(residual), vr + v.dot(residual));
    }
    let determinant = uu * vv - uv * uv;
    let handles = [(ur * vv - vr * uv) / determinant, (vr * uu - ur * uv) / determinant];
    // Longer handles could loop between the samples.
    handles.iter().all(|handle| (0.0..=chord.length()).contains(handle)).then(|| {
        CubicBez::new(chord.p0, chord.p0 + directions[0] * handles[0], chord.p1 + directions[1] * handles[1], chord.p1)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::testing::{any_path, extreme, ordinary, path, seeded, separation};
    use crate::geometry::to_path_data;

    #[test]
    fn needless_cuts_and_specks_go() {
        let simple = simplify(&path("M0,0 H5 H9 V4 V9 Z M3,3 h0.001 M7,7 Z"), 0.01);
        assert_eq!(to_path_data(&simple), "M0,0 L9,0 L9,9 Z M7,7 Z");
    }

    #[test]
    fn a_cut_curve_is_mended() {
        let curve = CubicBez::new((0.0, 0.0), (50.0, 0.0), (100.0, 40.0), (100.0, 100.0));
        let pieces = [0.0..0.2, 0.2..0.3, 0.3..0.7, 0.7..1.0].map(|t| PathSeg::Cubic(curve.subsegment(t)));
        assert_eq!(simplify(&BezPath::from_path_segments(pieces.into_iter()), 0.02).segments().count(), 1);
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_outline_stays_put(path in any_path(ordinary())) {
            prop_assert!(separation(&simplify(&path, 0.1), &path) < 0.15);
        }

        #[test]
        fn extreme_numbers_give_a_finite_path(path in any_path(extreme()), accuracy in extreme()) {
            prop_assert!(simplify(&path, accuracy).is_finite());
        }
    }
}
