//! Pairing two formulas term by term, in any order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::pairing::{PlacedToken, SharedRun, Texts};
use crate::assets::typeset::TokenKind;

/// Formulas with more symbols pair in order, as prose does.
const MAX_SYMBOLS: usize = 500;
/// What is smaller than this fraction of the symbol before it is a script of that.
const SCRIPT: f64 = 0.85;

/// The longest stretches that both have pair first, and of equal ones the nearest. They are in the new side's order.
pub fn runs(texts: &Texts) -> Option<Vec<SharedRun>> {
    if texts.0.iter().any(|side| side.len() > MAX_SYMBOLS) {
        return None;
    }
    let [old, new] = texts.0.each_ref().map(|tokens| keys_with_bases(tokens));
    let ranked = |run: SharedRun| (run.count, Reverse(texts.shift(run.starts).hypot().to_bits()), run);
    let mut candidates = BinaryHeap::new();
    for (i, j) in (0..old.len()).flat_map(|i| (0..new.len()).map(move |j| (i, j))) {
        if old[i] == new[j] && (i == 0 || j == 0 || old[i - 1] != new[j - 1]) {
            let count = old[i..].iter().zip(&new[j..]).take_while(|(a, b)| a == b).count();
            let terms = balanced_parts(&texts.0[0][i..i + count]).into_iter();
            candidates.extend(terms.map(|part| ranked(SharedRun::new([i + part.start, j + part.start], part.len()))));
        }
    }
    let (mut runs, mut is_taken) = (Vec::new(), [vec![false; old.len()], vec![false; new.len()]]);
    while let Some((.., run)) = candidates.pop() {
        let is_free = |offset: &usize| !is_taken[0][run.starts[0] + offset] && !is_taken[1][run.starts[1] + offset];
        let free: Vec<usize> = (0..run.count).filter(is_free).collect();
        if free.len() == run.count {
            (0..2).for_each(|side| is_taken[side][run.range(side)].fill(true));
            runs.push(run);
        } else {
            let parts = free.chunk_by(|a, b| a + 1 == *b);
            candidates
                .extend(parts.map(|part| ranked(SharedRun::new(run.starts.map(|start| start + part[0]), part.len()))));
        }
    }
    runs.extend(sole_leftovers(texts, &is_taken));
    runs.sort_unstable_by_key(|run| run.starts[1]);
    Some(runs)
}

/// Cuts symbols at each bracket whose match is not among them, so that no term takes half of its neighbour along.
fn balanced_parts(tokens: &[PlacedToken]) -> Vec<Range<usize>> {
    let (mut unmatched, mut open) = (Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Bracket { opens: true } => open.push(at),
            TokenKind::Bracket { opens: false } if open.pop().is_none() => unmatched.push(at),
            _ => {}
        }
    }
    let around = unmatched.into_iter().chain(open).flat_map(|at| [at, at + 1]);
    let cuts: Vec<usize> = [0].into_iter().chain(around).chain([tokens.len()]).collect();
    cuts.windows(2).map(|cuts| cuts[0]..cuts[1]).filter(|part| !part.is_empty()).collect()
}

/// Each symbol's key, with that of its base if it is a script. So the 2 of `a^2` is not the 2 of `b^2`.
fn keys_with_bases(tokens: &[PlacedToken]) -> Vec<(u64, Option<u64>)> {
    let mut base: Option<&PlacedToken> = None;
    let mut keys = Vec::with_capacity(tokens.len());
    for token in tokens {
        // A rule's frame is not a font size.
        let is_rule = token.size < 0.2;
        let own_base = base.filter(|base| !is_rule && token.size < SCRIPT * base.size);
        keys.push((token.key, own_base.map(|base| base.key)));
        if own_base.is_none() {
            base = Some(token).filter(|_| !is_rule && token.size < 1.0 / SCRIPT);
        }
    }
    keys
}

/// The letters and digits of which each side has just one left, such as the 2 from `x^2` to `2x`.
fn sole_leftovers(texts: &Texts, is_taken: &[Vec<bool>; 2]) -> Vec<SharedRun> {
    let sole = |side: usize, key: u64| {
        let mut left = (0..texts.0[side].len()).filter(|at| !is_taken[side][*at] && texts.0[side][*at].key == key);
        left.next().filter(|_| left.next().is_none())
    };
    let symbols =
        texts.0[1].iter().zip(&is_taken[1]).filter(|(token, taken)| token.kind == TokenKind::Symbol && !**taken);
    symbols.filter_map(|(token, _)| Some(SharedRun::new([sole(0, token.key)?, sole(1, token.key)?], 1))).collect()
}
