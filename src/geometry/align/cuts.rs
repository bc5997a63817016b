//! Where two contours are cut so that their pieces correspond.

use std::collections::BinaryHeap;

use kurbo::PathSeg;

use super::outline::Outline;
use super::warp::{Knot, Mark, Warp};
use crate::geometry::control_length;

/// Two vertices share a cut if their distances apart, as fractions of each outline, add up to less than this.
const SNAP: f64 = 0.025;

/// Two places that correspond. Each is a segment's index plus its curve parameter, and counts on past the end of a
/// closed contour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cut {
    pub from: f64,
    pub to: f64,
}

/// Cuts both outlines wherever either has a vertex, once round `warp`.
pub(super) fn along(warp: &Warp, outlines: [&Outline; 2]) -> Vec<Cut> {
    let mut marks = warp.marks(outlines.map(|outline| outline.vertices().map(|vertex| vertex.along)));
    let lap = |knot: Knot| knot.map(|along| along + 1.0);
    let mut knots = Vec::with_capacity(marks.len() + 2);
    if outlines.iter().all(|outline| outline.is_loop()) {
        // Break the ring at its widest gap, so that no two marks that would snap are parted.
        let gap = |index: usize| marks[index].progress() - marks[(index + marks.len() - 1) % marks.len()].progress();
        let widest = (0..marks.len()).max_by(|&a, &b| gap(a).rem_euclid(2.0).total_cmp(&gap(b).rem_euclid(2.0)));
        let widest = widest.unwrap_or(0);
        marks[..widest].iter_mut().for_each(|mark| mark.knot = lap(mark.knot));
        marks.rotate_left(widest);
    } else {
        knots.push(warp.start());
        marks.retain(|mark| mark.knot[mark.side] != warp.start()[mark.side]);
    }
    snap(&marks, &mut knots);
    knots.push(lap(knots[0]));
    let place = |side: usize, knot: Knot| {
        let place = outlines[side].at(knot[side]).place;
        if (place - place.round()).abs() < 1e-6 { place.round() } else { place }
    };
    let mut cuts: Vec<Cut> = knots.into_iter().map(|knot| Cut { from: place(0, knot), to: place(1, knot) }).collect();
    cuts.dedup();
    cuts
}

/// Adds a knot for each mark, but only one for two marks of different sides that are close and each other's nearest.
fn snap(marks: &[Mark], knots: &mut Vec<Knot>) {
    let gap_after = |index: usize| match marks[index..] {
        [a, b, ..] if a.side != b.side => b.progress() - a.progress(),
        _ => f64::INFINITY,
    };
    let mut index = 0;
    while let Some(&Mark { mut knot, .. }) = marks.get(index) {
        if gap_after(index) < SNAP && gap_after(index) <= gap_after(index + 1) {
            index += 1;
            knot[marks[index].side] = marks[index].knot[marks[index].side];
        }
        knots.push(knot);
        index += 1;
    }
}

/// Pairs segments in the order written, cutting up the longest ones of the contour that has fewer.
pub(super) fn in_order(from: &Outline, to: &Outline) -> Vec<Cut> {
    let [from, to] = [from, to].map(|outline| &outline.contour.segments);
    let count = from.len().max(to.len());
    divide(from, count).zip(divide(to, count)).map(|(from, to)| Cut { from, to }).collect()
}

/// The places that divide `segments` into `count` pieces, from the very start to the very end.
fn divide(segments: &[PathSeg], count: usize) -> impl Iterator<Item = f64> {
    let length = |index: usize| control_length(segments[index]);
    let mut pieces = vec![1_u32; segments.len()];
    // The bits of a positive float sort as its value does.
    let mut longest: BinaryHeap<_> = (0..segments.len()).map(|index| (length(index).to_bits(), index)).collect();
    for _ in segments.len()..count {
        if let Some(mut top) = longest.peek_mut() {
            pieces[top.1] += 1;
            top.0 = (length(top.1) / f64::from(pieces[top.1])).to_bits();
        }
    }
    let starts = |(index, pieces)| (0..pieces).map(move |piece| index as f64 + f64::from(piece) / f64::from(pieces));
    pieces.into_iter().enumerate().flat_map(starts).chain([segments.len() as f64])
}
