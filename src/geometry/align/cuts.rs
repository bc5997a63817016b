//! Where two contours are cut so that their segments correspond.

use std::collections::BinaryHeap;

use kurbo::PathSeg;

use super::polyline::Polyline;
use super::warp::{Knot, Landmark, Warp};
use crate::geometry::control_length;

/// Two vertices share a cut if their distances apart, as fractions of each contour, add up to less than this.
const SNAP: f64 = 0.025;

/// Two places that correspond. Each is a segment's index plus its curve parameter, and counts on past the end of a
/// closed contour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CutPair {
    pub from: f64,
    pub to: f64,
}

/// Cuts both contours wherever either has a vertex, once round `warp`.
pub(super) fn along(warp: &Warp, polylines: [&Polyline; 2]) -> Vec<CutPair> {
    let mut landmarks = warp.landmarks(polylines.map(|polyline| polyline.vertices().map(|vertex| vertex.along)));
    let lap = |knot: Knot| knot.map(|along| along + 1.0);
    let mut knots = Vec::with_capacity(landmarks.len() + 2);
    if polylines.iter().all(|polyline| polyline.is_loop()) {
        // Break the ring at its widest gap, so that no two landmarks that would snap are parted.
        let gap = |index: usize| {
            landmarks[index].progress() - landmarks[(index + landmarks.len() - 1) % landmarks.len()].progress()
        };
        let widest = (0..landmarks.len()).max_by(|&a, &b| gap(a).rem_euclid(2.0).total_cmp(&gap(b).rem_euclid(2.0)));
        let widest = widest.unwrap_or(0);
        landmarks[..widest].iter_mut().for_each(|landmark| landmark.knot = lap(landmark.knot));
        landmarks.rotate_left(widest);
    } else {
        knots.push(warp.start());
        landmarks.retain(|landmark| landmark.knot[landmark.side] != warp.start()[landmark.side]);
    }
    snap(&landmarks, &mut knots);
    knots.push(lap(knots[0]));
    let place = |side: usize, knot: Knot| {
        let place = polylines[side].at(knot[side]).place;
        if (place - place.round()).abs() < 1e-6 { place.round() } else { place }
    };
    let mut cuts: Vec<CutPair> =
        knots.into_iter().map(|knot| CutPair { from: place(0, knot), to: place(1, knot) }).collect();
    cuts.dedup();
    cuts
}

/// Adds a knot for each landmark, but only one for two landmarks of different sides that are close and each other's nearest.
fn snap(landmarks: &[Landmark], knots: &mut Vec<Knot>) {
    let gap_after = |index: usize| match landmarks[index..] {
        [a, b, ..] if a.side != b.side => b.progress() - a.progress(),
        _ => f64::INFINITY,
    };
    let mut index = 0;
    while let Some(&Landmark { mut knot, .. }) = landmarks.get(index) {
        if gap_after(index) < SNAP && gap_after(index) <= gap_after(index + 1) {
            index += 1;
            knot[landmarks[index].side] = landmarks[index].knot[landmarks[index].side];
        }
        knots.push(knot);
        index += 1;
    }
}

/// Pairs segments in the order written, cutting up the longest ones of the contour that has fewer.
pub(super) fn in_order(from: &Polyline, to: &Polyline) -> Vec<CutPair> {
    let [from, to] = [from, to].map(|polyline| &polyline.contour.segments);
    let count = from.len().max(to.len());
    divide(from, count).zip(divide(to, count)).map(|(from, to)| CutPair { from, to }).collect()
}

/// The places that divide `segments` into `count` segments, from the very start to the very end.
pub(super) fn divide(segments: &[PathSeg], count: usize) -> impl Iterator<Item = f64> {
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
