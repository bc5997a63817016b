//! One order from back to front that suits both ends of a morph.

use super::patch::Patches;

/// Which patches must stay above which. Those of the old side are numbered first, and those of the new after them.
pub(super) struct Stacking {
    /// For each patch, a bit for each patch that is above it, directly or through others.
    above: Vec<Vec<u64>>,
    old_count: usize,
}

impl Stacking {
    pub fn new(sides: &[Patches; 2]) -> Self {
        let (old_count, count) = (sides[0].all.len(), sides[0].all.len() + sides[1].all.len());
        let mut stacking = Self { above: vec![vec![0; count.div_ceil(64)]; count], old_count };
        for (first, side) in [0, old_count].into_iter().zip(sides) {
            for lower in (0..side.all.len()).rev() {
                for upper in (lower + 1..side.all.len()).filter(|&upper| side.covers(upper, lower)) {
                    stacking.put_above(first + lower, first + upper);
                }
            }
        }
        stacking
    }

    fn has(&self, lower: usize, upper: usize) -> bool {
        self.above[lower][upper / 64] >> (upper % 64) & 1 == 1
    }

    fn put_above(&mut self, lower: usize, upper: usize) {
        for word in 0..self.above[lower].len() {
            self.above[lower][word] |= self.above[upper][word];
        }
        self.above[lower][upper / 64] |= 1 << (upper % 64);
    }

    /// Whether an old and a new patch can be one, which they cannot if one must be above the other.
    pub fn allows(&self, [old, new]: [usize; 2]) -> bool {
        !self.has(old, self.old_count + new) && !self.has(self.old_count + new, old)
    }

    /// Makes an old and a new patch one, so that what is above either is above both.
    pub fn join(&mut self, [old, new]: [usize; 2]) {
        let both = [old, self.old_count + new];
        for lower in 0..self.above.len() {
            if both.iter().any(|&patch| patch == lower || self.has(lower, patch)) {
                both.into_iter().for_each(|patch| self.put_above(lower, patch));
            }
        }
    }
}

/// Orders things so that each comes after all that it `is_above`, and otherwise as they are. Also says whether that
/// was possible.
pub(super) fn stack<T>(things: Vec<T>, is_above: impl Fn(&T, &T) -> bool) -> (Vec<T>, bool) {
    let count = things.len();
    let lower_ones =
        |upper| (0..count).filter(|&lower| lower != upper && is_above(&things[upper], &things[lower])).count();
    let mut waits_for: Vec<usize> = (0..count).map(lower_ones).collect();
    let mut left: Vec<usize> = (0..count).collect();
    let (mut ranks, mut is_kept) = (vec![0; count], true);
    while let Some(next) = (0..left.len()).min_by_key(|&at| waits_for[left[at]]) {
        let next = left.remove(next);
        is_kept &= waits_for[next] == 0;
        ranks[next] = count - left.len();
        for &upper in left.iter().filter(|&&upper| is_above(&things[upper], &things[next])) {
            waits_for[upper] -= 1;
        }
    }
    let mut ranked: Vec<_> = ranks.into_iter().zip(things).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    (ranked.into_iter().map(|(_, thing)| thing).collect(), is_kept)
}
