//! The edge of what some contours fill, without the stretches that run through its inside.
//!
//! The contours are flattened, and each vertex is nudged a little, so that edges can only cross and never touch or
//! coincide. The crossings cut the contours into stretches. One is kept if just one of its sides is filled, and the
//! kept ones are joined at their crossings, as real curves again.

use std::ops::Range;

use kurbo::{Line, ParamCurve, PathSeg, Point, Vec2};

use super::{closed, stretch};
use crate::geometry::contour::{Contour, flattening_steps};

/// These are shares of the size of the whole.
const FLATNESS: f64 = 1e-4;
const NUDGE: f64 = 1e-7;
const SPECK: f64 = 1e-3;
/// Past this many comparisons of edges, the contours are left as they are.
const MAX_WORK: usize = 20_000_000;

struct FlatEdge {
    line: Line,
    /// On its contour.
    places: Range<f64>,
}

/// One of the two passes through a crossing.
#[derive(Clone, Copy)]
struct CrossingPass {
    crossing: usize,
    edge: usize,
    /// How far along that edge.
    t: f64,
}

/// A stretch that is part of the result, with the filled side on its right.
struct KeptStretch {
    segments: Vec<PathSeg>,
    /// The crossing at which it ends.
    to: usize,
    /// The directions in which it sets out and arrives.
    directions: [Vec2; 2],
}

/// Solids run clockwise and come first, and holes run the other way. `None` if there is too much to untangle.
pub(super) fn edges(contours: &[Contour], even_odd: bool) -> Option<Vec<Contour>> {
    let Some(bounds) = contours.iter().map(Contour::bounds).reduce(|a, b| a.union(b)) else { return Some(Vec::new()) };
    let extent = bounds.size().max_side();
    let (edges, ranges) = flatten(contours, extent);
    let passes = passes(&edges)?;
    ((passes.len() + contours.len()) * edges.len() <= MAX_WORK).then_some(())?;
    let is_filled = |winding: i32| if even_odd { winding % 2 != 0 } else { winding != 0 };
    let place = |pass: CrossingPass| {
        let Range { start, end } = edges[pass.edge].places;
        start + (end - start) * pass.t
    };
    let mut result = Vec::new();
    let mut leaving: Vec<Vec<KeptStretch>> = (0..passes.len() / 2).map(|_| Vec::new()).collect();
    for (contour, own) in contours.iter().zip(ranges) {
        let [first, last] = [own.start, own.end].map(|edge| passes.partition_point(|pass| pass.edge < edge));
        let start = [CrossingPass { crossing: usize::MAX, edge: own.start, t: 0.0 }];
        let passes = if first == last { &start } else { &passes[first..last] };
        for (index, &from) in passes.iter().enumerate() {
            let (to, wraps) = (passes[(index + 1) % passes.len()], index + 1 == passes.len());
            let right = winding_beside(&edges, own.clone(), [from, to], wraps);
            if is_filled(right) == is_filled(right - 1) {
                continue;
            }
            let end = if wraps { place(to) } else { place(to).max(place(from).next_up()) };
            let mut kept = Contour { segments: stretch(contour, place(from)..end).collect(), closed: true };
            let (from, to) = if is_filled(right) { (from, to) } else { (to, from) };
            if !is_filled(right) {
                kept.reverse();
            }
            let sign = if is_filled(right) { 1.0 } else { -1.0 };
            let directions = [from, to].map(|pass| (edges[pass.edge].line.p1 - edges[pass.edge].line.p0) * sign);
            match leaving.get_mut(from.crossing) {
                Some(leaving) => leaving.push(KeptStretch { segments: kept.segments, to: to.crossing, directions }),
                None => result.push(kept),
            }
        }
    }
    join(leaving, &mut result)?;
    result.retain(|contour| contour.area().abs() > (SPECK * extent).powi(2));
    result.sort_by(|a, b| b.area().total_cmp(&a.area()));
    Some(result)
}

/// Joins the stretches that leave each crossing into closed contours.
fn join(mut leaving: Vec<Vec<KeptStretch>>, out: &mut Vec<Contour>) -> Option<()> {
    for first in 0..leaving.len() {
        while let Some(KeptStretch { mut segments, mut to, directions: [_, mut arriving] }) = leaving[first].pop() {
            while to != first {
                // Where two filled corners touch, as in a figure of eight, turning right stays with the same one.
                let turns_right = leaving[to].iter().position(|next| arriving.cross(next.directions[0]) > 0.0);
                let next = turns_right.map(|index| leaving[to].swap_remove(index)).or_else(|| leaving[to].pop())?;
                segments.extend(next.segments);
                (to, arriving) = (next.to, next.directions[1]);
            }
            out.push(closed(segments));
        }
    }
    Some(())
}

/// All the edges, and which of them each contour has.
fn flatten(contours: &[Contour], extent: f64) -> (Vec<FlatEdge>, Vec<Range<usize>>) {
    let (mut edges, mut ranges) = (Vec::new(), Vec::new());
    for contour in contours {
        let mut vertices: Vec<(f64, Point)> = Vec::new();
        for (index, &segment) in contour.segments.iter().enumerate() {
            let steps = flattening_steps(segment, FLATNESS * extent, 64);
            for t in (0..steps).map(|step| f64::from(step) / f64::from(steps)) {
                // The square keeps the nudges of evenly spaced vertices from being alike.
                let nudge = Vec2::from_angle(((edges.len() + vertices.len()) as f64).powi(2)) * NUDGE * extent;
                vertices.push((index as f64 + t, segment.eval(t) + nudge));
            }
        }
        vertices.push((contour.segments.len() as f64, vertices[0].1));
        let first = edges.len();
        edges.extend(vertices.array_windows().map(|[a, b]| FlatEdge { line: Line::new(a.1, b.1), places: a.0..b.0 }));
        ranges.push(first..edges.len());
    }
    (edges, ranges)
}

/// Both passes through every crossing, in the order of the edges.
fn passes(edges: &[FlatEdge]) -> Option<Vec<CrossingPass>> {
    let left = |index: usize| edges[index].line.p0.x.min(edges[index].line.p1.x);
    let mut sorted: Vec<usize> = (0..edges.len()).collect();
    sorted.sort_by(|&a, &b| left(a).total_cmp(&left(b)));
    let (mut passes, mut work) = (Vec::new(), 0);
    for (rank, &edge) in sorted.iter().enumerate() {
        let line = edges[edge].line;
        for &other in sorted[rank + 1..].iter().take_while(|&&other| left(other) <= line.p0.x.max(line.p1.x)) {
            work += 1;
            if let Some(t) = crossing(line, edges[other].line)
                && let Some(other_t) = crossing(edges[other].line, line)
            {
                let crossing = passes.len() / 2;
                passes.extend([CrossingPass { crossing, edge, t }, CrossingPass { crossing, edge: other, t: other_t }]);
            }
        }
        (work <= MAX_WORK && passes.len() * edges.len() <= MAX_WORK).then_some(())?;
    }
    passes.sort_by(|a, b| a.edge.cmp(&b.edge).then(a.t.total_cmp(&b.t)));
    Some(passes)
}

/// How far along `edge` it crosses the line through `other`. A vertex that the two share is no crossing.
fn crossing(edge: Line, other: Line) -> Option<f64> {
    let [start, end] = [edge.p0, edge.p1].map(|point| (other.p1 - other.p0).cross(point - other.p0));
    (start * end < 0.0 && edge.p0 != other.p1 && edge.p1 != other.p0).then(|| start / (start - end))
}

/// The winding number just to the right of the stretch between two passes of a contour that has the edges `own`.
fn winding_beside(edges: &[FlatEdge], own: Range<usize>, [from, to]: [CrossingPass; 2], wraps: bool) -> i32 {
    let last = if wraps { to.edge + own.len() } else { to.edge };
    let part = |counted: usize| {
        let index = own.start + (counted - own.start) % own.len();
        let t = if counted == from.edge { from.t } else { 0.0 }..if counted == last { to.t } else { 1.0 };
        (index, edges[index].line.subsegment(t))
    };
    let longest = (from.edge..=last).map(part).max_by(|a, b| a.1.length().total_cmp(&b.1.length()));
    let Some((index, part)) = longest else { return 0 };
    // A ray from its middle, at right angles.
    let (middle, along) = (part.midpoint(), edges[index].line.p1 - edges[index].line.p0);
    let crossed = |line: Line| {
        let [start, end] = [line.p0, line.p1].map(|point| along.dot(point - middle));
        let is_hit = (start < 0.0) != (end < 0.0) && along.cross(line.eval(start / (start - end)) - middle) > 0.0;
        i32::from(is_hit) * if end < 0.0 { 1 } else { -1 }
    };
    edges[..index].iter().chain(&edges[index + 1..]).map(|edge| crossed(edge.line)).sum()
}
