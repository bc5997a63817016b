//! Which old piece goes with which new one.

use std::collections::VecDeque;
use std::ops::Range;

use kurbo::{Point, Vec2};
use rustc_hash::FxHashMap;

use super::measure::{Comparison, Measured, Partners};
use super::{lines, terms};
use crate::assets::typeset::TokenKind;
use crate::sprite::PieceKind;

// Lengths are in font sizes.
/// Two texts are related if so much of the shorter one pairs: in any case, if that is a phrase, and if it stays near.
const SHARES: [f64; 3] = [0.5, 0.3, 0.2];
/// A stretch of text that is shorter than this may be the same by chance.
pub const PHRASE: f64 = 3.2;
const NEAR: f64 = 1.0;
/// Two shifts that differ by less are one.
const TOGETHER: f64 = 0.15;

/// A visible token. Its lengths are in font sizes.
pub struct PlacedToken {
    /// Among its side's pieces.
    index: usize,
    pub key: u64,
    pub kind: TokenKind,
    pub line: u32,
    pub center: Point,
    pub size: f64,
    pub length: f64,
}

/// The old tokens and the new, in reading order.
pub struct Texts(pub [Vec<PlacedToken>; 2]);

/// Tokens that follow one another on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SharedRun {
    pub starts: [usize; 2],
    pub count: usize,
    /// Whether it is all of a line on both sides.
    pub is_line: bool,
    /// Whether it belongs where it is even if it is only punctuation, as a bullet does.
    pub is_placed: bool,
}

impl SharedRun {
    pub fn new(starts: [usize; 2], count: usize) -> Self {
        Self { starts, count, is_line: false, is_placed: false }
    }

    pub fn range(self, side: usize) -> Range<usize> {
        self.starts[side]..self.starts[side] + self.count
    }

    pub fn ends(self) -> [usize; 2] {
        self.starts.map(|start| start + self.count)
    }
}

impl Texts {
    fn of(both: &Comparison) -> Self {
        let token = |(index, measured): (usize, &Measured)| {
            let (PieceKind::Token(kind), Some(_)) = (measured.piece.kind, measured.ink) else { return None };
            let frame = measured.piece.frame.scale_from_origin(both.em.recip());
            let (line, length) = (measured.piece.line, measured.length);
            Some(PlacedToken {
                index,
                key: measured.key()?,
                kind,
                line,
                center: frame.center(),
                size: frame.height(),
                length,
            })
        };
        Self(both.sides.each_ref().map(|side| side.iter().enumerate().filter_map(token).collect()))
    }

    pub fn length(&self, side: usize, range: Range<usize>) -> f64 {
        self.0[side][range].iter().map(|token| token.length).sum()
    }

    pub fn length_of(&self, run: SharedRun) -> f64 {
        self.length(0, run.range(0)).min(self.length(1, run.range(1)))
    }

    /// How far a pair of tokens travels.
    pub fn shift(&self, [old, new]: [usize; 2]) -> Vec2 {
        self.0[1][new].center - self.0[0][old].center
    }

    pub fn is_punctuation(&self, run: SharedRun) -> bool {
        self.0[1][run.range(1)].iter().all(|token| token.kind.is_punctuation())
    }

    /// Drops the runs of punctuation that do not travel with a neighbour. `runs` are in the new side's order.
    fn without_lone_punctuation(&self, runs: Vec<SharedRun>) -> Vec<SharedRun> {
        let mut is_kept: Vec<bool> = runs.iter().map(|run| run.is_placed || !self.is_punctuation(*run)).collect();
        let are_together = |first: usize| {
            let (last_of_first, second) = (runs[first].ends().map(|end| end - 1), runs[first + 1].starts);
            (self.shift(last_of_first) - self.shift(second)).hypot() < TOGETHER
        };
        for index in 1..runs.len() {
            is_kept[index] |= is_kept[index - 1] && are_together(index - 1);
        }
        for index in (1..runs.len()).rev() {
            is_kept[index - 1] |= is_kept[index] && are_together(index - 1);
        }
        runs.into_iter().zip(is_kept).filter_map(|(run, is_kept)| is_kept.then_some(run)).collect()
    }

    fn are_related(&self, runs: &[SharedRun]) -> bool {
        let shorter = self.length(0, 0..self.0[0].len()).min(self.length(1, 0..self.0[1].len()));
        let shared: f64 = runs.iter().map(|run| self.length_of(*run)).sum();
        let is_near = runs.iter().all(|run| self.shift(run.starts).hypot() <= NEAR);
        SHARES
            .into_iter()
            .zip([true, shared >= PHRASE, is_near])
            .any(|(share, holds)| holds && shared >= share * shorter)
    }

    fn runs(&self) -> Vec<SharedRun> {
        let is_formula = self.0.iter().flatten().any(|token| token.kind.is_in_formula());
        let found = if is_formula { terms::runs(self) } else { None };
        let mut runs = self.without_lone_punctuation(found.unwrap_or_else(|| lines::runs(self)));
        if !self.are_related(&runs) {
            // A heading that both have is no chance.
            let stays = |run: &SharedRun| self.length_of(*run) >= PHRASE && self.shift(run.starts).hypot() <= PHRASE;
            runs.retain(|run| run.is_line && stays(run));
        }
        runs
    }
}

/// The pairs, in the order of the new pieces.
pub fn pair(both: &Comparison) -> Vec<Partners> {
    let texts = Texts::of(both);
    let tokens = texts.runs().into_iter().flat_map(|run| run.range(0).zip(run.range(1)));
    let mut pairs: Vec<Partners> = tokens.map(|(old, new)| [texts.0[0][old].index, texts.0[1][new].index]).collect();
    pairs.extend(by_key(both, &pairs));
    pairs.sort_unstable_by_key(|pair| pair[1]);
    let is_mark = |measured: &Measured| measured.piece.kind == PieceKind::Mark;
    let have_marks = both.sides.iter().all(|side| side.iter().any(is_mark));
    if have_marks && !pairs.iter().any(|pair| both.ends(*pair).into_iter().all(is_mark)) {
        pairs.clear();
    }
    pairs
}

/// Pairs equal keys in their order: all that is not running text, and what is left of the named parts.
fn by_key(both: &Comparison, taken: &[Partners]) -> Vec<Partners> {
    let [old, new] = [0, 1].map(|side| {
        let key = |measured: &Measured| match measured.piece.kind {
            PieceKind::Token(_) => measured.group.and(measured.key()),
            _ => measured.key(),
        };
        let mut keys: Vec<_> = both.sides[side].iter().map(key).collect();
        taken.iter().for_each(|pair| keys[pair[side]] = None);
        keys.into_iter().enumerate().filter_map(|(index, key)| Some((index, key?)))
    });
    let mut spare: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
    old.for_each(|(index, key)| spare.entry(key).or_default().push_back(index));
    new.filter_map(|(index, key)| Some([spare.get_mut(&key)?.pop_front()?, index])).collect()
}
