//! Where a graph's nodes, groups and edges are, and the search for the placement with the fewest crossings.

use std::hash::BuildHasher;

use kurbo::{Line, Point, Rect};
use merman_layout_shoal as shoal;
use rustc_hash::FxBuildHasher;

use super::ungrouped;

/// The search lays out about this many nodes and edges in all, so a small graph gets more tries.
const EFFORT: usize = 700;
const MAX_TRIES: usize = 24;
/// A sidestep in a route that is shorter than this looks like a mistake.
const LEAST_JOG: f64 = 7.0;

pub struct GraphPlacement {
    pub nodes: Vec<Rect>,
    pub ranks: Vec<u32>,
    /// Each frame, with the middle of its title.
    pub groups: Vec<(Rect, Option<Point>)>,
    pub routes: Vec<EdgeRoute>,
}

pub struct EdgeRoute {
    pub corners: Vec<Point>,
    /// The middle of its label.
    pub label: Option<Point>,
    /// Whether it runs against the flow, to close a cycle.
    pub is_reversed: bool,
}

impl GraphPlacement {
    /// Shoal's result depends on the order of its input, so other orders are tried while edges cross or nodes swap.
    /// Every other try puts the groups around the nodes afterwards. The author's order comes first, and wins a tie.
    pub fn search(input: &shoal::Graph, options: &shoal::Options) -> Result<Self, shoal::LayoutError> {
        let cost = |placement: &Self| 2 * placement.crossings() + placement.swaps(input);
        let mut best = Self::of(input, options)?;
        let tries = (EFFORT / (input.nodes.len() + input.edges.len()).max(1)).min(MAX_TRIES);
        let mut least = if tries > 0 { cost(&best) } else { 0 };
        let reversed: Vec<bool> = best.reversals().collect();
        for attempt in 0..tries {
            if least == 0 {
                break;
            }
            let is_ungrouped = !input.groups.is_empty() && attempt % 2 == 0;
            let reordered = if is_ungrouped && attempt == 0 { input.clone() } else { shuffled(input, attempt) };
            let other = match is_ungrouped {
                true => ungrouped::place(&reordered, options),
                false => Self::with_reversed(reordered, &reversed, options),
            };
            // Another edge against the flow would tell another story.
            let flows_alike = |other: &Self| other.reversals().zip(&reversed).all(|(now, first)| *first || !now);
            let Some(other) = other.filter(flows_alike) else { continue };
            let cost = cost(&other);
            if cost < least {
                (best, least) = (other, cost);
            }
        }
        Ok(best)
    }

    pub fn of(input: &shoal::Graph, options: &shoal::Options) -> Result<Self, shoal::LayoutError> {
        let geometry = shoal::layout(input, options)?.geometry;
        let point = |point: shoal::Point| Point::new(point.x, point.y);
        let rect = |rect: shoal::Rect| Rect::from_origin_size((rect.x, rect.y), (rect.width, rect.height));
        let route = |edge: shoal::EdgeGeometry| EdgeRoute {
            corners: straightened(edge.points.iter().map(|knot| Point::new(knot.x, knot.y)).collect()),
            label: edge.label_center.map(point),
            is_reversed: edge.reversed_for_ranking,
        };
        Ok(Self {
            nodes: geometry.nodes.into_iter().map(rect).collect(),
            ranks: geometry.node_ranks,
            groups: geometry.groups.iter().map(|group| (rect(group.rect), group.title_center.map(point))).collect(),
            routes: geometry.edges.into_iter().map(route).collect(),
        })
    }

    /// The edges that are marked close the cycles, whatever the order of the nodes would choose.
    fn with_reversed(mut input: shoal::Graph, reversed: &[bool], options: &shoal::Options) -> Option<Self> {
        for (edge, _) in input.edges.iter_mut().zip(reversed).filter(|(_, is_reversed)| **is_reversed) {
            std::mem::swap(&mut edge.source, &mut edge.target);
            std::mem::swap(&mut edge.start_marker, &mut edge.end_marker);
        }
        // Shoal orders labelled edges as they are listed, so the list follows the order of the nodes.
        let mut order: Vec<usize> = (0..input.edges.len()).collect();
        order.sort_by_key(|index| match input.edges[*index].target {
            shoal::Endpoint::Node(node) => input.nodes[node.0 as usize].seq,
            _ => 0,
        });
        input.edges = order.iter().map(|index| input.edges[*index]).collect();
        let mut placement = Self::of(&input, options).ok()?;
        let mut routes: Vec<_> = order.into_iter().zip(placement.routes).collect();
        routes.sort_by_key(|(index, _)| *index);
        placement.routes = routes.into_iter().map(|(_, route)| route).collect();
        for (route, _) in placement.routes.iter_mut().zip(reversed).filter(|(_, is_reversed)| **is_reversed) {
            route.corners.reverse();
            route.is_reversed = !route.is_reversed;
        }
        Some(placement)
    }

    fn reversals(&self) -> impl Iterator<Item = bool> {
        self.routes.iter().map(|route| route.is_reversed)
    }

    /// The pairs of nodes that stood side by side, by their hints, and are now the other way round.
    fn swaps(&self, input: &shoal::Graph) -> usize {
        let is_horizontal = matches!(input.direction, shoal::Direction::Right | shoal::Direction::Left);
        let hinted = |(node, rect): (&shoal::NodeSpec, &Rect)| {
            Some((node.order_hint?, if is_horizontal { rect.center().y } else { rect.center().x }))
        };
        let nodes: Vec<_> = input.nodes.iter().zip(&self.nodes).filter_map(hinted).collect();
        let pairs = nodes.iter().flat_map(|a| nodes.iter().map(move |b| (a, b)));
        pairs.filter(|((a, here), (b, there))| a.rank == b.rank && a.cross_key < b.cross_key && here > there).count()
    }

    pub fn crossings(&self) -> usize {
        let legs =
            self.routes.iter().flat_map(|route| route.corners.array_windows().map(|[from, to]| Line::new(*from, *to)));
        let (level, upright): (Vec<Line>, Vec<Line>) = legs.partition(|leg| (leg.p0.y - leg.p1.y).abs() < 1e-6);
        let is_within = |at: f64, a: f64, b: f64| a.min(b) + 1e-6 < at && at < a.max(b) - 1e-6;
        let cross = |a: &Line, b: &Line| is_within(b.p0.x, a.p0.x, a.p1.x) && is_within(a.p0.y, b.p0.y, b.p1.y);
        level.iter().map(|a| upright.iter().filter(|b| cross(a, b)).count()).sum()
    }
}

/// The same graph, with its ties settled in another way for each `seed`.
fn shuffled(input: &shoal::Graph, seed: usize) -> shoal::Graph {
    let place = |index: u32| (FxBuildHasher.hash_one(FxBuildHasher.hash_one((index, seed))) >> 40) as u32;
    let mut other = input.clone();
    for node in &mut other.nodes {
        node.seq = place(node.seq);
    }
    for group in &mut other.groups {
        group.seq = place(group.seq);
    }
    other
}

/// Drops the points that are no corners, and takes out each tiny jog by moving the shorter of the legs beside it.
fn straightened(mut points: Vec<Point>) -> Vec<Point> {
    points.dedup();
    let mut index = 0;
    while let Some(&[a, b, c]) = points[index..].first_chunk() {
        let (leg, jog) = (b - a, c - b);
        match points.get(index + 3).map(|d| *d - c) {
            _ if leg.cross(jog).abs() < 1e-6 && leg.dot(jog) >= 0.0 => _ = points.remove(index + 1),
            Some(next) if jog.hypot() < LEAST_JOG && next.dot(leg) > 0.0 => {
                if leg.hypot() < next.hypot() {
                    points[index] += jog;
                } else {
                    points[index + 3] -= jog;
                }
                points.drain(index + 1..index + 3);
            }
            _ => index += 1,
        }
    }
    points
}
