//! Curves as equal steps of their parameter.

use kurbo::{BezPath, CubicBez, PathEl, Point, QuadBez, Vec2};

use super::Polygons;

const MAX_STEPS: f64 = 1024.0;
/// A curve within this share of the tolerance of its chord is a line. Any other needs a corner, to keep its area.
const STRAIGHT: f64 = 1.0 / 16.0;

/// A cubic in the power basis, which is the cheapest to evaluate.
pub struct SampledCurve {
    start: Point,
    terms: [Vec2; 3],
    /// How many chords keep within the tolerance.
    pub steps: u32,
    /// How much further out its corners stand because its two ends cannot move.
    gain: f64,
}

impl SampledCurve {
    pub fn new(CubicBez { p0, p1, p2, p3 }: CubicBez, tolerance: f64) -> Self {
        let (first_bend, last_bend) = ((p2 - p1) - (p1 - p0), (p3 - p2) - (p2 - p1));
        // Wang's bound: a chord over 1/n of the parameter strays by at most |c''| / (8 n²), and |c''| ≤ 6 |bend|.
        let bend = first_bend.hypot2().max(last_bend.hypot2()).sqrt();
        let stray = 0.75 * bend / tolerance;
        // The quarter step is for the gain, which would take a lone corner past the tolerance.
        let steps = if stray > STRAIGHT { (stray.sqrt() + 1.25).clamp(2.0, MAX_STEPS) as u32 } else { 1 };
        let gain = f64::from(steps) / f64::from((steps - 1).max(1));
        Self { start: p0, terms: [(p1 - p0) * 3.0, first_bend * 3.0, last_bend - first_bend], steps, gain }
    }

    /// The corner at `t` of a polygon with chords of `step`.
    ///
    /// A chord lies inside its bend by c'' step² / 12 on average. Moving the corners out by as much keeps the area.
    pub fn corner(&self, t: f64, step: f64) -> Point {
        let [a, b, c] = self.terms;
        self.start + (a + (b + c * t) * t) * t - (b + c * (3.0 * t)) * (step * step * self.gain * (1.0 / 6.0))
    }

    pub fn velocity(&self, t: f64) -> Vec2 {
        let [a, b, c] = self.terms;
        a + (b * 2.0 + c * (3.0 * t)) * t
    }
}

pub fn fill(path: &BezPath, tolerance: f64, outline: &mut Polygons) {
    let (mut start, mut at) = (Point::ZERO, Point::ZERO);
    for &element in path.elements() {
        let cubic = match element {
            PathEl::MoveTo(to) => {
                outline.close();
                start = to;
                None
            }
            PathEl::LineTo(_) | PathEl::ClosePath => None,
            PathEl::QuadTo(control, to) => Some(QuadBez::new(at, control, to).raise()),
            PathEl::CurveTo(first, second, to) => Some(CubicBez::new(at, first, second, to)),
        };
        if let Some(cubic) = cubic {
            let curve = SampledCurve::new(cubic, tolerance);
            let step = f64::from(curve.steps).recip();
            outline.points.extend((1..curve.steps).map(|i| curve.corner(f64::from(i) * step, step)));
        }
        at = element.end_point().unwrap_or(start);
        outline.points.push(at);
    }
    outline.close();
}
