//! Where two contours are cut so that their pieces correspond.

use std::collections::BinaryHeap;

use kurbo::PathSeg;

use super::outline::Outline;

/// Two places that correspond. Each is a segment's index plus its curve parameter, and counts on past the end of a
/// closed contour.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub from: f64,
    pub to: f64,
}

/// Pairs segments in the order written, cutting up the longest ones of the contour that has fewer.
pub(super) fn in_order(from: &Outline, to: &Outline) -> Vec<Cut> {
    let [from, to] = [from, to].map(|outline| &outline.contour.segments);
    let count = from.len().max(to.len());
    divide(from, count).zip(divide(to, count)).map(|(from, to)| Cut { from, to }).collect()
}

/// The places that divide `segments` into `count` pieces, from the very start to the very end.
fn divide(segments: &[PathSeg], count: usize) -> impl Iterator<Item = f64> {
    let length = |index: usize| {
        let cubic = segments[index].to_cubic();
        cubic.p0.distance(cubic.p1) + cubic.p1.distance(cubic.p2) + cubic.p2.distance(cubic.p3)
    };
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
