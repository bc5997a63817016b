//! The weighted sum of several plots' functions, at each `u`.

use kurbo::{Point, Rect, Vec2};

use super::plot::PlotFunction;
use crate::geometry::bisect;
use crate::value::{WeightedSum, World, lerp};

/// Gaps are looked for at this many even steps.
const GAP_STEPS: u32 = 128;
const EDGE_HALVINGS: u32 = 24;
/// Values count only up to this many times the size of the box, so that a pole or a steep rise has left the picture
/// before its weight reaches zero.
const FAR: f64 = 20.0;

pub(super) struct FunctionSum<'a> {
    terms: Vec<WeightedFunction<'a>>,
    world: &'a dyn World,
    far: Rect,
}

struct WeightedFunction<'a> {
    weight: f64,
    function: &'a PlotFunction,
    gaps: Vec<Gap>,
}

/// A stretch of `u` in which a function is not finite.
struct Gap {
    /// The lower end first.
    ends: [f64; 2],
    /// The function's point at each end, unless the gap runs on to the end of the plot there.
    edges: [Option<Point>; 2],
}

impl<'a> FunctionSum<'a> {
    /// `visible` is the area that the plot is cut to, in the units of the functions.
    pub fn new(functions: &'a WeightedSum<PlotFunction>, over: Vec2, visible: Rect, world: &'a dyn World) -> Self {
        let term = |(weight, function): (f64, &'a PlotFunction)| WeightedFunction {
            weight,
            function,
            gaps: gaps(&|u| function.at(u, world), over.x.min(over.y), over.x.max(over.y)),
        };
        let far = visible.inflate(FAR * visible.width(), FAR * visible.height());
        Self { terms: functions.terms().map(term).collect(), world, far }
    }

    pub fn at(&self, u: f64) -> Option<Point> {
        let mut sum = Vec2::ZERO;
        for term in &self.terms {
            let Point { x, y } = term.function.at(u, self.world).or_else(|| term.in_gap(u))?;
            let Rect { x0, y0, x1, y1 } = self.far;
            sum += Vec2::new(x.max(x0).min(x1), y.max(y0).min(y1)) * term.weight;
        }
        Some(sum.to_point())
    }
}

impl WeightedFunction<'_> {
    /// A gap closes from its edges as the function loses weight, so that the other function's curve grows across it.
    fn in_gap(&self, u: f64) -> Option<Point> {
        let Gap { ends: [low, high], edges } = self.gaps.iter().find(|gap| (gap.ends[0]..=gap.ends[1]).contains(&u))?;
        let along = (u - low) / (high - low);
        let (point, depth) = match *edges {
            [Some(first), Some(last)] => (first.lerp(last, along), 2.0 * along.min(1.0 - along)),
            [Some(first), None] => (first, along),
            [None, Some(last)] => (last, 1.0 - along),
            [None, None] => (Point::ZERO, along),
        };
        (depth < 1.0 - self.weight).then(|| if self.function.is_graph() { Point::new(u, point.y) } else { point })
    }
}

fn gaps(at: &dyn Fn(f64) -> Option<Point>, low: f64, high: f64) -> Vec<Gap> {
    let u = |step: u32| lerp(low, high, f64::from(step) / f64::from(GAP_STEPS));
    let samples: Vec<(u32, bool)> = (0..=GAP_STEPS).map(|step| (step, at(u(step)).is_none())).collect();
    let edge = |inside: u32, outside: u32| bisect(u(inside), u(outside), EDGE_HALVINGS, |u| at(u).is_none());
    let gap = |run: &[(u32, bool)]| {
        let (first, last) = (run[0].0, run[run.len() - 1].0);
        let start = if first > 0 { edge(first, first - 1) } else { low };
        let end = if last < GAP_STEPS { edge(last, last + 1) } else { high };
        Gap { ends: [start, end], edges: [start, end].map(at) }
    };
    samples.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1).map(gap).collect()
}
