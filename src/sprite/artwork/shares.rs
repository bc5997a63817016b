//! Pairing two sets of patches that lie side by side, so that every one has a partner and no paths cross.
//!
//! Both sets are split in two along one direction, again and again. A side that is down to one patch is cut, in the
//! proportion of the two halves on the other side: a star gives the H of "Hi" its left two thirds.

use kurbo::Rect;

use super::patch::Patch;
use crate::display::Brush;
use crate::geometry::Direction;

/// What it costs that the two halves of a set overlap along its whole length, against one being all of its area.
const OVERLAP_COST: f64 = 3.0;

/// How much of its neighbour a share takes too, where they overlap.
const MARGIN: f64 = 0.22;

/// A patch or a share of one, and the index of that patch on its side.
pub(super) type Share = (usize, Patch);

/// Adds a pair for each patch, or for each share of one. Neither side may be empty.
///
/// With `overlaps`, opaque shares reach into one another, so that no crack opens between them as they move.
pub(super) fn pair(mut sides: [Vec<Share>; 2], overlaps: bool, out: &mut Vec<[Share; 2]>) {
    let many = usize::from(sides[1].len() >= sides[0].len());
    let Some(Split { direction, count, share, .. }) = best_split(&mut sides[many]) else {
        return out.push(sides.map(|mut only| only.swap_remove(0)));
    };
    let few = 1 - many;
    let mut rest = [Vec::new(), Vec::new()];
    if let [(index, patch)] = &sides[few][..] {
        let parts = match patch.brush {
            Brush::Solid(color) if overlaps && color.components[3] >= 1.0 => {
                patch.region.cut_with_overlap(direction, share, MARGIN)
            }
            _ => patch.region.cut(direction, share),
        };
        // What is too small to be cut is given to both halves.
        let parts = parts.unwrap_or_else(|| [(); 2].map(|()| patch.region.clone()));
        [sides[few], rest[few]] =
            parts.map(|region| vec![(*index, Patch { region, centre_line: None, ..patch.clone() })]);
    } else {
        sort(&mut sides[few], direction);
        let count_like = like_count(&sides[few], progress(&sides[many], count));
        rest[few] = sides[few].split_off(count_like);
    }
    rest[many] = sides[many].split_off(count);
    for half in [sides, rest] {
        stacker::maybe_grow(64 << 10, 1 << 20, || pair(half, overlaps, out));
    }
}

fn area(shares: &[Share]) -> f64 {
    shares.iter().map(|(_, patch)| patch.region.area).sum()
}

/// How much of a set its first `count` patches are: the mean of their shares of its number and of its area.
fn progress(shares: &[Share], count: usize) -> f64 {
    (count as f64 / shares.len() as f64).midpoint(area(&shares[..count]) / area(shares))
}

/// Where to split two patches or more, so that the first half is about `wanted` of them.
fn like_count(shares: &[Share], wanted: f64) -> usize {
    let miss = |count: &usize| (progress(shares, *count) - wanted).abs();
    (1..shares.len()).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(1)
}

fn sort(shares: &mut [Share], direction: Direction) {
    shares
        .sort_by(|a, b| direction.of(a.1.region.bounds.center()).total_cmp(&direction.of(b.1.region.bounds.center())));
}

#[derive(Clone, Copy)]
struct Split {
    cost: f64,
    direction: Direction,
    /// How many patches the first half has.
    count: usize,
    /// Its share of the area.
    share: f64,
}

/// Sorts patches along the direction in which they part most cleanly.
fn best_split(shares: &mut [Share]) -> Option<Split> {
    let (whole, mut best) = (area(shares), None::<Split>);
    for direction in [Direction::Across, Direction::Down] {
        sort(shares, direction);
        let grow = |all: &mut Option<Rect>, (_, patch): &Share| {
            *all = Some(all.map_or(patch.region.bounds, |all| all.union(patch.region.bounds)));
            all.map(|all| direction.span(all))
        };
        let firsts: Vec<[f64; 2]> = shares.iter().scan(None, grow).collect();
        let lasts: Vec<[f64; 2]> = shares.iter().rev().scan(None, grow).collect();
        let mut before = 0.0;
        for count in 1..shares.len() {
            let ([start, first_end], [second_start, end]) = (firsts[count - 1], lasts[shares.len() - 1 - count]);
            before += shares[count - 1].1.region.area;
            let cost = OVERLAP_COST * (first_end - second_start) / (end - start) + (before / whole - 0.5).abs();
            if best.is_none_or(|best| cost < best.cost) {
                best = Some(Split { cost, direction, count, share: before / whole });
            }
        }
    }
    sort(shares, best?.direction);
    best
}
