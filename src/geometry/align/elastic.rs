//! Matching the points of two contours by dynamic programming, as dynamic time warping does for signals.
//!
//! A match walks once round both lists of samples. Each step advances on one or on both, and its cost estimates the
//! harm that this stretch does to the shapes in between.

use kurbo::Vec2;

use super::polyline::Polyline;
use super::sample_points::{SamplePoint, SamplePoints};
use super::warp::{Knot, Warp};

/// No one mix suits every pair of shapes. The first is the best all round; the others lean toward keeping directions,
/// staying in place, and keeping area.
pub(super) const WEIGHTINGS: [Weights; 4] = [
    Weights { travel: 2.0, sweep: 1.0, area: 0.5, direction: 1.0, pace: 0.3, corners: 0.04 },
    Weights { travel: 0.5, sweep: 0.3, area: 1.0, direction: 1.0, pace: 0.1, corners: 0.03 },
    Weights { travel: 4.0, sweep: 3.0, area: 1.0, direction: 0.5, pace: 0.3, corners: 0.03 },
    Weights { travel: 1.0, sweep: 1.0, area: 3.0, direction: 0.4, pace: 0.1, corners: 0.03 },
];

/// What a match cares about.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    /// Against points that travel far.
    travel: f64,
    /// Against edges that move sideways, over ground that need not change.
    sweep: f64,
    /// Against area that is lost on the way.
    area: f64,
    /// For edges that keep their direction.
    direction: f64,
    /// For a pace that is even.
    pace: f64,
    /// For corners that stay corners.
    corners: f64,
}

/// A sample, and the edge that leads to it. Each contour is centred and scaled to a unit size.
#[derive(Clone, Copy)]
struct WalkPoint {
    sample: SamplePoint,
    position: Vec2,
    edge: Vec2,
    length: f64,
    root_length: f64,
    /// The edge, scaled to the root of its length. Dot products of these do not depend on how finely curves are cut.
    root_edge: Vec2,
    turn: f64,
}

/// The two contours of a match.
pub(super) struct Elastic {
    points: [Vec<WalkPoint>; 2],
    is_loop: bool,
}

impl Elastic {
    pub fn new(polylines: [&Polyline; 2], sampled: [&SamplePoints; 2]) -> Self {
        let is_loop = polylines.iter().all(|polyline| polyline.is_loop());
        Self { points: [0, 1].map(|side| points(polylines[side], sampled[side])), is_loop }
    }

    /// The cheapest warp that passes near `start`, or from it if a contour has ends.
    pub fn warp(&self, start: Knot, weights: Weights) -> Warp {
        let lap_from = |start: [usize; 2]| {
            let start = [0, 1].map(|side| start[side] % self.edges(side));
            self.cheapest_walk(start, [0, 1].map(|side| start[side] + self.edges(side)), weights)
        };
        let mut walk = lap_from(self.nearest(start));
        if self.is_loop {
            // The start was only a guess. Halfway round, the walk has forgotten it.
            walk = lap_from(walk[walk.len() / 2]);
        }
        Warp::through(self.knots(&walk))
    }

    /// The cheapest warp that is its own mirror image, for loops that cross a shared axis at `axis`.
    pub fn symmetric_warp(&self, axis: Knot, weights: Weights) -> Warp {
        let opposite = axis.map(|along| along + 0.5);
        let mut half = self.knots(&self.cheapest_walk(self.nearest(axis), self.nearest(opposite), weights));
        // Its own ends are only the samples nearest to the axis.
        half.pop();
        let inner =
            half.into_iter().skip(1).map(|knot| [0, 1].map(|side| knot[side].clamp(axis[side], opposite[side])));
        Warp::through([axis].into_iter().chain(inner).chain([opposite]).collect()).and_mirrored()
    }

    fn edges(&self, side: usize) -> usize {
        self.points[side].len() / 2
    }

    fn nearest(&self, knot: Knot) -> [usize; 2] {
        [0, 1].map(|side| {
            let points = &self.points[side];
            let next = points.partition_point(|point| point.sample.along < knot[side]).clamp(1, points.len() - 1);
            next - usize::from(knot[side] < points[next - 1].sample.along.midpoint(points[next].sample.along))
        })
    }

    /// The ends of `walk`, and its steps onto a vertex. An even pace between those smooths its staircase away.
    fn knots(&self, walk: &[[usize; 2]]) -> Vec<Knot> {
        let samples = walk.iter().map(|step| [0, 1].map(|side| self.points[side][step[side]].sample));
        let is_needed = |(index, samples): &(usize, [SamplePoint; 2])| {
            *index == 0 || index + 1 == walk.len() || samples.iter().any(|sample| sample.turn.is_some())
        };
        samples.enumerate().filter(is_needed).map(|(_, samples)| samples.map(|sample| sample.along)).collect()
    }

    /// The indices of the points that are paired on the way from `start` to `end`.
    fn cheapest_walk(&self, start: [usize; 2], end: [usize; 2], weights: Weights) -> Vec<[usize; 2]> {
        let [old, new] = [0, 1].map(|side| &self.points[side][start[side]..=end[side]]);
        let mut steps = Vec::with_capacity(old.len() * new.len());
        let mut row = vec![f64::INFINITY; new.len()];
        for (i, a) in old.iter().enumerate() {
            let (mut left, mut diagonal) = (f64::INFINITY, if i == 0 { 0.0 } else { f64::INFINITY });
            for (b, above) in new.iter().zip(&mut row) {
                let [both, old_only, new_only] = weights.costs(a, b);
                let mut best = (diagonal + both, [1, 1]);
                for other in [(*above + old_only, [1, 0]), (left + new_only, [0, 1])] {
                    best = if other.0 < best.0 { other } else { best };
                }
                (diagonal, *above, left) = (*above, best.0, best.0);
                steps.push(best.1);
            }
        }
        let back = |&[i, j]: &[usize; 2]| {
            let [di, dj]: [u8; 2] = steps[i * new.len() + j];
            Some([i.checked_sub(di.into())?, j.checked_sub(dj.into())?])
        };
        let walk = std::iter::successors(Some([old.len() - 1, new.len() - 1]), back);
        let mut walk: Vec<_> = walk.map(|[i, j]| [start[0] + i, start[1] + j]).collect();
        walk.reverse();
        walk
    }
}

impl Weights {
    /// The costs of arriving at `a` and `b` along both their edges, along only that of `a`, and only that of `b`.
    fn costs(&self, a: &WalkPoint, b: &WalkPoint) -> [f64; 3] {
        let way = b.position - a.position;
        let travel = self.travel * way.hypot2();
        // The area lost at time t is t(1 - t) times the area that `way` encloses as the walk goes round.
        let (across_a, across_b) = (way.cross(a.edge), way.cross(b.edge));
        let (cost_a, cost_b) = (travel * a.length - self.area * across_a, travel * b.length + self.area * across_b);
        let likeness = self.direction * a.root_edge.dot(b.root_edge)
            + self.pace * a.root_length * b.root_length
            + self.corners * a.turn * b.turn;
        [
            cost_a + cost_b + self.sweep * (across_a + across_b).abs() - likeness,
            cost_a + self.sweep * across_a.abs(),
            cost_b + self.sweep * across_b.abs(),
        ]
    }
}

/// Two laps of points and one more, so that a lap from anywhere is a slice.
fn points(polyline: &Polyline, sampled: &SamplePoints) -> Vec<WalkPoint> {
    let scale = polyline.bounds.size().max_side().max(1e-9).recip();
    let point = |previous: &SamplePoint, sample: SamplePoint| {
        let edge = (sample.point - previous.point) * scale;
        let length = edge.hypot();
        let root_length = length.sqrt();
        let position = (sample.point - polyline.bounds.center()) * scale;
        let turn = sample.turn.unwrap_or(0.0).clamp(-1.0, 1.0);
        WalkPoint { sample, position, edge, length, root_length, root_edge: edge / root_length.max(1e-9), turn }
    };
    let lap = sampled.samples.windows(2).map(|ends| point(&ends[0], ends[1]));
    let mut points: Vec<WalkPoint> = [point(&sampled.samples[0], sampled.samples[0])].into_iter().chain(lap).collect();
    let edges = points.len() - 1;
    points.extend_from_within(1..);
    points[edges + 1..].iter_mut().for_each(|point| point.sample.along += 1.0);
    points
}
