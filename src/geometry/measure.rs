//! Arc length, measured once so that finding a place along a path is cheap.

use std::ops::Range;

use kurbo::common::GAUSS_LEGENDRE_COEFFS_5;
use kurbo::{BezPath, ParamCurve, ParamCurveDeriv, PathSeg, Point, QuadBez, Vec2};

use super::contour::{Contour, end_direction, start_direction};

/// The error allowed in a length, as a fraction of the curve's size, so that no scale takes longer than another.
const ACCURACY: f64 = 2e-7;
/// A curve is halved at most this often, which only a cusp needs.
const MAX_DEPTH: u32 = 12;
/// Distances that differ by less than this fraction of the whole length are the same place.
const SLACK: f64 = 1e-12;

/// A path and its arc lengths. Its contours count end to end.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub(super) contours: Vec<MeasuredContour>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct MeasuredContour {
    pub contour: Contour,
    /// The distances along the whole path between which this contour lies.
    pub distances: Range<f64>,
    spans: Vec<Span>,
}

/// A stretch of a segment that has some length, and is smooth enough for one quadrature to measure any part of it.
#[derive(Clone, Debug, PartialEq)]
struct Span {
    segment: usize,
    t: Range<f64>,
    distances: Range<f64>,
}

/// A point of a contour, as a segment's index and its curve parameter.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub segment: usize,
    pub t: f64,
}

impl Measure {
    pub fn new(path: &BezPath) -> Self {
        let mut distance = 0.0;
        let measure = |contour| {
            let measured = MeasuredContour::new(contour, distance);
            distance = measured.distances.end;
            measured
        };
        Self { contours: Contour::all(path).into_iter().map(measure).collect() }
    }

    pub fn length(&self) -> f64 {
        self.contours.last().map_or(0.0, |last| last.distances.end)
    }

    /// The point and unit tangent at a fraction of the length: the leading edge of a trim that ends there.
    ///
    /// At a corner the tangent is the arriving one. A path of no length points along x; an empty one gives `None`.
    pub fn at(&self, fraction: f64) -> Option<(Point, Vec2)> {
        let along_x = Vec2::new(1.0, 0.0);
        let distance = unit_fraction(fraction) * self.length();
        let index = self.contours.partition_point(|contour| self.is_behind(contour.distances.end, distance));
        let Some(measured) = self.contours.get(index) else {
            return self.contours.first().map(|first| (first.contour.start(), along_x));
        };
        let Place { segment, t } = measured.place(distance, |end| self.is_behind(end, distance));
        let segment = measured.contour.segments[segment];
        // The longer part gives the better conditioned direction.
        let tangent = if t < 0.5 {
            start_direction(segment.subsegment(t..1.0))
        } else {
            end_direction(segment.subsegment(0.0..t))
        };
        Some((segment.eval(t), if tangent == Vec2::ZERO { along_x } else { tangent }))
    }

    pub(super) fn slack(&self) -> f64 {
        self.length() * SLACK
    }

    /// Whether a stroke that reaches `distance` has gone past `end`. The very start is always passed.
    pub(super) fn is_behind(&self, end: f64, distance: f64) -> bool {
        end < distance - self.slack() || end == 0.0
    }
}

/// Clamps to 0..=1, and takes a number that is not finite for zero.
pub(super) fn unit_fraction(value: f64) -> f64 {
    if value.is_finite() { value.clamp(0.0, 1.0) } else { 0.0 }
}

impl MeasuredContour {
    fn new(contour: Contour, start: f64) -> Self {
        let mut spans = Vec::with_capacity(contour.segments.len());
        let mut distance = start;
        for (index, segment) in contour.segments.iter().enumerate() {
            let mut add_span = |t, length: f64| {
                let distances = distance..distance + length;
                distance = distances.end;
                if !distances.is_empty() {
                    spans.push(Span { segment: index, t, distances });
                }
            };
            match segment {
                PathSeg::Line(line) => add_span(0.0..1.0, line.length()),
                curve => {
                    let speed = Speed::of(curve);
                    speed.divide(0.0..1.0, speed.length(0.0..1.0), 0, &mut add_span);
                }
            }
        }
        Self { contour, distances: start..distance, spans }
    }

    /// The place at `distance`, looked for in the first span whose end is not `passed`. The contour must have length.
    pub fn place(&self, distance: f64, passed: impl Fn(f64) -> bool) -> Place {
        let index = self.spans.partition_point(|span| passed(span.distances.end));
        let Span { segment, t, distances } = &self.spans[index.min(self.spans.len() - 1)];
        let into = distance - distances.start;
        let share = into / (distances.end - distances.start);
        let t = match &self.contour.segments[*segment] {
            _ if share <= 0.0 => t.start,
            _ if share >= 1.0 => t.end,
            PathSeg::Line(_) => share,
            curve => Speed::of(curve).solve(t.clone(), into, t.start + share * (t.end - t.start)),
        };
        Place { segment: *segment, t }
    }
}

/// How fast a curve's point moves with its parameter. Arc length is the integral of that.
struct Speed {
    velocity: QuadBez,
    tolerance: f64,
}

impl Speed {
    fn of(curve: &PathSeg) -> Self {
        let velocity = curve.to_cubic().deriv();
        let fastest = [velocity.p0, velocity.p1, velocity.p2].iter().fold(0.0, |max, p| p.to_vec2().hypot2().max(max));
        Self { velocity, tolerance: fastest.sqrt() * ACCURACY }
    }

    fn at(&self, t: f64) -> f64 {
        self.velocity.eval(t).to_vec2().hypot()
    }

    fn length(&self, t: Range<f64>) -> f64 {
        let (middle, radius) = (t.start.midpoint(t.end), (t.end - t.start) / 2.0);
        radius * GAUSS_LEGENDRE_COEFFS_5.iter().map(|(weight, x)| weight * self.at(middle + radius * x)).sum::<f64>()
    }

    /// Halves `t` until the halves add up to the `whole`, and reports each final part with its length.
    fn divide(&self, t: Range<f64>, whole: f64, depth: u32, add_span: &mut impl FnMut(Range<f64>, f64)) {
        let middle = t.start.midpoint(t.end);
        let halves = [t.start..middle, middle..t.end].map(|half| (self.length(half.clone()), half));
        let agree = (halves[0].0 + halves[1].0 - whole).abs() <= self.tolerance;
        // The samples can all miss a cusp, where the curve doubles back.
        let QuadBez { p0, p1, p2 } = self.velocity.subsegment(t);
        let turns_back = [(p0, p1), (p1, p2), (p0, p2)].iter().any(|(a, b)| a.to_vec2().dot(b.to_vec2()) < 0.0);
        for (length, half) in halves {
            if agree && !turns_back || depth == MAX_DEPTH {
                add_span(half, length);
            } else {
                self.divide(half, length, depth + 1, add_span);
            }
        }
    }

    /// The parameter that lies `length` into `span`, by Newton's method, with bisection where that strays.
    fn solve(&self, span: Range<f64>, length: f64, guess: f64) -> f64 {
        let (mut bracket, mut t) = (span.clone(), guess);
        for _ in 0..32 {
            let excess = self.length(span.start..t) - length;
            if excess.abs() <= self.tolerance {
                break;
            }
            bracket = if excess > 0.0 { bracket.start..t } else { t..bracket.end };
            let next = t - excess / self.at(t);
            t = if bracket.contains(&next) { next } else { bracket.start.midpoint(bracket.end) };
        }
        t
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::testing::{any_path, arc_length, ordinary, path, seeded};

    #[test]
    fn points_and_tangents_along_a_path() {
        let (right, down) = (Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0));
        for (data, fraction, point, tangent) in [
            ("M0,0 C0,0 0,100 0,100", 0.0, (0.0, 0.0), down),
            ("M0,0 C0,0 0,100 0,100", 1.0, (0.0, 100.0), down),
            ("M0,0 C0,0 0,0 0,100", 0.25, (0.0, 25.0), down),
            ("M0,0 L0,0 V10 H10", -1.0, (0.0, 0.0), down),
            ("M0,0 V10 H10", 0.5, (0.0, 10.0), down),
            ("M0,0 V10 M50,50 H80 M9,9 Z", 0.5, (60.0, 50.0), right),
            ("M0,0 V10 M50,50 H80 M9,9 Z", 1.0, (80.0, 50.0), right),
            ("M5,5 C5,5 5,5 5,5", 0.5, (5.0, 5.0), right),
        ] {
            let found = Measure::new(&path(data)).at(fraction).unwrap();
            assert!(found.0.distance(point.into()) < 1e-3 && (found.1 - tangent).hypot() < 1e-6, "{data}: {found:?}");
        }
        assert_eq!(Measure::new(&path("M5,5")).at(0.5), None);
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_length_agrees_with_kurbo(path in any_path(ordinary())) {
            prop_assert!((Measure::new(&path).length() - arc_length(&path)).abs() < 1e-3);
        }
    }
}
