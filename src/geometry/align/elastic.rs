//! Matching the points of two outlines by dynamic programming, as dynamic time warping does for signals.
//!
//! A match walks once round both sketches. Each step advances on one or on both, and its cost estimates the harm that
//! this piece does to the shapes in between.

use kurbo::Vec2;

use super::outline::Outline;
use super::sample_points::{Node, SamplePoints};
use super::warp::{Knot, Warp};

/// No one mix suits every pair of shapes. The first is the best all round; the others lean toward keeping directions,
/// staying in place, and keeping area.
pub(super) const RECIPES: [Weights; 4] = [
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

/// A node, and the edge that leads to it. Each outline is centred and scaled to a unit size.
#[derive(Clone, Copy)]
struct Stop {
    node: Node,
    position: Vec2,
    edge: Vec2,
    length: f64,
    root_length: f64,
    /// The edge, scaled to the root of its length. Dot products of these do not depend on how finely curves are cut.
    root_edge: Vec2,
    turn: f64,
}

/// The two outlines of a match.
pub(super) struct Elastic {
    stops: [Vec<Stop>; 2],
    is_loop: bool,
}

impl Elastic {
    pub fn new(outlines: [&Outline; 2], sketches: [&SamplePoints; 2]) -> Self {
        let is_loop = outlines.iter().all(|outline| outline.is_loop());
        Self { stops: [0, 1].map(|side| stops(outlines[side], sketches[side])), is_loop }
    }

    /// The cheapest warp that passes near `start`, or from it if an outline has ends.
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
        // Its own ends are only the nodes nearest to the axis.
        half.pop();
        let inner =
            half.into_iter().skip(1).map(|knot| [0, 1].map(|side| knot[side].clamp(axis[side], opposite[side])));
        Warp::through([axis].into_iter().chain(inner).chain([opposite]).collect()).and_mirrored()
    }

    fn edges(&self, side: usize) -> usize {
        self.stops[side].len() / 2
    }

    fn nearest(&self, knot: Knot) -> [usize; 2] {
        [0, 1].map(|side| {
            let stops = &self.stops[side];
            let next = stops.partition_point(|stop| stop.node.along < knot[side]).clamp(1, stops.len() - 1);
            next - usize::from(knot[side] < stops[next - 1].node.along.midpoint(stops[next].node.along))
        })
    }

    /// The ends of `walk`, and its steps onto a vertex. An even pace between those smooths its staircase away.
    fn knots(&self, walk: &[[usize; 2]]) -> Vec<Knot> {
        let nodes = walk.iter().map(|step| [0, 1].map(|side| self.stops[side][step[side]].node));
        let is_needed = |(index, nodes): &(usize, [Node; 2])| {
            *index == 0 || index + 1 == walk.len() || nodes.iter().any(|node| node.turn.is_some())
        };
        nodes.enumerate().filter(is_needed).map(|(_, nodes)| nodes.map(|node| node.along)).collect()
    }

    /// The indices of the stops that are paired on the way from `start` to `end`.
    fn cheapest_walk(&self, start: [usize; 2], end: [usize; 2], weights: Weights) -> Vec<[usize; 2]> {
        let [old, new] = [0, 1].map(|side| &self.stops[side][start[side]..=end[side]]);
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
    fn costs(&self, a: &Stop, b: &Stop) -> [f64; 3] {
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

/// Two laps of stops and one more, so that a lap from anywhere is a slice.
fn stops(outline: &Outline, sketch: &SamplePoints) -> Vec<Stop> {
    let scale = outline.bounds.size().max_side().max(1e-9).recip();
    let stop = |previous: &Node, node: Node| {
        let edge = (node.point - previous.point) * scale;
        let length = edge.hypot();
        let root_length = length.sqrt();
        let position = (node.point - outline.bounds.center()) * scale;
        let turn = node.turn.unwrap_or(0.0).clamp(-1.0, 1.0);
        Stop { node, position, edge, length, root_length, root_edge: edge / root_length.max(1e-9), turn }
    };
    let lap = sketch.nodes.windows(2).map(|ends| stop(&ends[0], ends[1]));
    let mut stops: Vec<Stop> = [stop(&sketch.nodes[0], sketch.nodes[0])].into_iter().chain(lap).collect();
    let edges = stops.len() - 1;
    stops.extend_from_within(1..);
    stops[edges + 1..].iter_mut().for_each(|stop| stop.node.along += 1.0);
    stops
}
