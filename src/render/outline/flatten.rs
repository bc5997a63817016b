//! Curves as equal steps of their parameter.

use kurbo::{BezPath, CubicBez, PathEl, Point, QuadBez, Vec2};

use super::Polygons;

const MAX_STEPS: f64 = 1024.0;
/// One rounds up. The quarter is for the gain, which would take a lone corner past the tolerance.
const SPARE_STEPS: f64 = 1.25;
/// A curve within this share of the tolerance of its chord is a line. Any other needs a corner, to keep its area.
const STRAIGHT: f64 = 1.0 / 16.0;

/// A cubic in the power basis, which is the cheapest to evaluate.
pub struct SampledCurve {
    start: Point,
    terms: [Vec2; 3],
    /// How many chords keep within the tolerance.
    pub steps: u32,
    /// The share of the parameter that each takes.
    pub step: f64,
    /// How much further out its corners stand because its two ends cannot move.
    gain: f64,
}

impl SampledCurve {
    #[inline(always)]
    pub fn new(CubicBez { p0, p1, p2, p3 }: CubicBez, tolerance: f64) -> Self {
        let (first_bend, last_bend) = ((p2 - p1) - (p1 - p0), (p3 - p2) - (p2 - p1));
        // Wang's bound: a chord over 1/n of the parameter strays by at most |c''| / (8 n²), and |c''| ≤ 6 |bend|.
        let stray_squared = first_bend.hypot2().max(last_bend.hypot2()) * (0.75 / tolerance).powi(2);
        let terms = [(p1 - p0) * 3.0, first_bend * 3.0, last_bend - first_bend];
        let with_steps = |steps: u32| {
            let count = f64::from(steps);
            Self { start: p0, terms, steps, step: count.recip(), gain: count / f64::from((steps - 1).max(1)) }
        };
        // Most curves are short, and a guessed branch spares them the wait for two roots and two divisions.
        if stray_squared >= (3.0 - SPARE_STEPS).powi(4) {
            with_steps((stray_squared.sqrt().sqrt() + SPARE_STEPS).min(MAX_STEPS) as u32)
        } else if stray_squared > STRAIGHT * STRAIGHT {
            with_steps(2)
        } else {
            with_steps(1)
        }
    }

    /// The corner at `t` of a polygon with chords of `step`.
    ///
    /// A chord lies inside its bend by c'' step² / 12 on average. Moving the corners out by as much keeps the area.
    #[inline]
    pub fn corner(&self, t: f64, step: f64) -> Point {
        let [a, b, c] = self.terms;
        self.start + (a + (b + c * t) * t) * t - (b + c * (3.0 * t)) * (step * step * self.gain * (1.0 / 6.0))
    }

    #[inline]
    pub fn velocity(&self, t: f64) -> Vec2 {
        let [a, b, c] = self.terms;
        a + (b * 2.0 + c * (3.0 * t)) * t
    }
}

/// For each element of a path, its cubic if it is a curve, and the point at which it ends.
#[inline]
pub fn curves(path: &BezPath) -> impl Iterator<Item = (Option<CubicBez>, Point)> {
    let (mut start, mut at) = (Point::ZERO, Point::ZERO);
    path.elements().iter().map(move |element| {
        let (curve, end) = match *element {
            PathEl::CurveTo(first, second, to) => (Some(CubicBez::new(at, first, second, to)), to),
            PathEl::QuadTo(control, to) => (Some(QuadBez::new(at, control, to).raise()), to),
            PathEl::LineTo(to) => (None, to),
            PathEl::MoveTo(to) => {
                start = to;
                (None, to)
            }
            PathEl::ClosePath => (None, start),
        };
        at = end;
        (curve, end)
    })
}

pub(super) fn fill(path: &BezPath, tolerance: f64, outline: &mut Polygons) {
    for (element, (cubic, end)) in path.elements().iter().zip(curves(path)) {
        if let Some(cubic) = cubic {
            let curve = SampledCurve::new(cubic, tolerance);
            for i in 1..curve.steps {
                outline.points.push(curve.corner(f64::from(i) * curve.step, curve.step));
            }
        } else if matches!(element, PathEl::MoveTo(_)) {
            outline.close();
        }
        outline.points.push(end);
    }
    outline.close();
}
