//! Fewer segments for the same outline.

use kurbo::{BezPath, CubicBez, Line, ParamCurve, ParamCurveDeriv, PathSeg, Point, Shape, Vec2};

use super::contour::{Contour, end_direction, hugs, start_direction};

/// The most segments that one replaces, which keeps the work linear.
const MAX_RUN: usize = 16;
const SAMPLES_PER_SEGMENT: usize = 6;
const FITTING_ROUNDS: usize = 8;

/// Replaces runs of segments with single ones that stay within `accuracy`, and drops contours smaller than that.
/// A contour that is exactly a point stays, since it is drawn as a dot.
pub(super) fn simplify(path: &BezPath, accuracy: f64) -> BezPath {
    let mut simple = BezPath::new();
    for Contour { segments, closed } in Contour::all(path) {
        let bounds = segments.iter().map(Shape::bounding_box).reduce(|a, b| a.union(b)).unwrap_or_default();
        let extent = bounds.size().max_side();
        if extent == 0.0 || extent >= accuracy {
            Contour { segments: merge_runs(&segments, accuracy), closed }.append_to(&mut simple);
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
        for (t, point) in &mut samples {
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

/// Points along the run, each with its share of the way.
fn samples(run: &[PathSeg]) -> Vec<(f64, Point)> {
    let (mut distance, mut previous) = (0.0, run[0].start());
    let mut samples = Vec::with_capacity(run.len() * SAMPLES_PER_SEGMENT);
    for segment in run {
        for step in 1..=SAMPLES_PER_SEGMENT {
            let point = segment.eval(step as f64 / SAMPLES_PER_SEGMENT as f64);
            distance += previous.distance(point);
            samples.push((distance, point));
            previous = point;
        }
    }
    samples.iter_mut().for_each(|(share, _)| *share /= distance);
    samples
}

/// The cubic across `chord`, with handles along `directions`, that passes nearest to each point at its parameter.
fn least_squares(samples: &[(f64, Point)], chord: Line, directions: [Vec2; 2]) -> Option<CubicBez> {
    let handleless = CubicBez::new(chord.p0, chord.p0, chord.p1, chord.p1);
    // The normal equations, in the two handle lengths.
    let (mut uu, mut uv, mut vv, mut ur, mut vr) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for &(t, point) in samples {
        let weight = 3.0 * t * (1.0 - t);
        let (u, v) = (directions[0] * weight * (1.0 - t), directions[1] * weight * t);
        let residual = point - handleless.eval(t);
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
