//! Pairing prose, code and tables in their order: lines first, then the tokens in them.

use std::cmp::Ordering;
use std::hash::Hash;
use std::ops::Range;

use super::pairing::{PHRASE, PlacedToken, SharedRun, Texts};
use crate::sprite::key_of;

/// Longer stretches are compared half by half, since both ways of comparing can take quadratic time.
const MAX_DIFFED: usize = 3000;
const MAX_LINES_COMPARED: usize = 400;
/// Two lines are alike if they share so much of both, or of the shorter.
const ALIKE: [f64; 2] = [0.3, 0.7];
/// A run this many font sizes long is never taken for chance.
const SENTENCE: f64 = 6.0;

/// A stretch of the old side, and one of the new.
type RangePair = [Range<usize>; 2];

struct TokenLine {
    tokens: Range<usize>,
    /// Of all its tokens.
    hash: u64,
    /// Their keys and lengths, by key.
    words: Vec<(u64, f64)>,
    length: f64,
    /// Where its first token is, across the text.
    indent: f64,
}

pub fn runs(texts: &Texts) -> Vec<SharedRun> {
    let lines = texts.0.each_ref().map(|tokens| lines_of(tokens));
    let keys = texts.0.each_ref().map(|tokens| tokens.iter().map(|token| token.key).collect::<Vec<_>>());
    let within = |stretch: RangePair| without_strays(texts, common_runs(&keys, stretch.clone()), &stretch);
    let mut runs = Vec::new();
    for [old, new] in line_pairs(&lines) {
        let (old, new) = (&lines[0][old], &lines[1][new]);
        let starts = [old.tokens.start, new.tokens.start];
        if keys[0][old.tokens.clone()] == keys[1][new.tokens.clone()] {
            runs.push(SharedRun { starts, count: new.tokens.len(), is_line: true, is_placed: old.is_indented_as(new) });
        } else {
            let found = within([old.tokens.clone(), new.tokens.clone()]);
            runs.extend(found.into_iter().map(|run| SharedRun { is_placed: run.starts == starts, ..run }));
        }
    }
    // Lines may have been split or joined.
    let phrases = gaps(&runs, &keys.each_ref().map(|keys| 0..keys.len())).into_iter().flat_map(within);
    runs.extend(phrases.filter(|run| texts.length_of(*run) >= PHRASE && !texts.is_punctuation(*run)));
    runs.sort_unstable();
    runs
}

fn lines_of(tokens: &[PlacedToken]) -> Vec<TokenLine> {
    let (mut start, left) = (0, tokens.first().map_or(0.0, left_of));
    let line = |tokens: &[PlacedToken]| {
        let words = tokens.iter().filter(|token| !token.kind.is_punctuation());
        let mut words: Vec<_> = words.map(|token| (token.key, token.length)).collect();
        words.sort_unstable_by_key(|word| word.0);
        start += tokens.len();
        TokenLine {
            tokens: start - tokens.len()..start,
            hash: key_of(tokens.iter().map(|token| token.key).collect::<Vec<_>>()),
            length: words.iter().map(|word| word.1).sum(),
            words,
            indent: left_of(&tokens[0]) - left,
        }
    };
    tokens.chunk_by(|a, b| a.line == b.line).map(line).collect()
}

fn left_of(token: &PlacedToken) -> f64 {
    token.center.x - token.length / 2.0
}

impl TokenLine {
    fn is_indented_as(&self, other: &Self) -> bool {
        (self.indent - other.indent).abs() < 0.4
    }

    /// What pairing the two is worth: about the length that they share, or 0 if they are not alike.
    fn likeness(&self, other: &Self) -> f64 {
        if self.words.is_empty() && self.hash == other.hash {
            return if self.is_indented_as(other) { 0.5 } else { 0.2 };
        }
        let (mut own, mut others, mut shared) = (&self.words[..], &other.words[..], 0.0);
        while let ([a, rest @ ..], [b, other_rest @ ..]) = (own, others) {
            match a.0.cmp(&b.0) {
                Ordering::Less => own = rest,
                Ordering::Greater => others = other_rest,
                Ordering::Equal => (own, others, shared) = (rest, other_rest, shared + a.1.min(b.1)),
            }
        }
        let share = 2.0 * shared / (self.length + other.length);
        let is_alike = share >= ALIKE[0] || shared >= ALIKE[1] * self.length.min(other.length);
        if shared > 0.0 && is_alike { shared * share } else { 0.0 }
    }
}

/// Equal lines that have words pair first, and then the most alike of those between them.
fn line_pairs(lines: &[Vec<TokenLine>; 2]) -> Vec<[usize; 2]> {
    if lines.iter().all(|side| side.len() == 1) {
        return vec![[0, 0]];
    }
    let hashes = [0, 1].map(|side| {
        let hash = |line: &TokenLine| (line.hash, line.words.is_empty().then_some(side));
        lines[side].iter().map(hash).collect::<Vec<_>>()
    });
    let all = lines.each_ref().map(|side| 0..side.len());
    let equal = common_runs(&hashes, all.clone());
    let mut pairs: Vec<_> = equal.iter().flat_map(|run| run.range(0).zip(run.range(1))).map(<[_; 2]>::from).collect();
    for [old, new] in gaps(&equal, &all).into_iter().flat_map(|gap| halves(gap, MAX_LINES_COMPARED)) {
        let found = most_alike(&lines[0][old.clone()], &lines[1][new.clone()]);
        pairs.extend(found.into_iter().map(|pair| [old.start + pair[0], new.start + pair[1]]));
    }
    pairs.sort_unstable();
    pairs
}

/// The pairs in order whose likeness adds up to the most.
fn most_alike(old: &[TokenLine], new: &[TokenLine]) -> Vec<[usize; 2]> {
    // `best[i][j]` is what the lines from `i` and from `j` on are worth.
    let mut best = vec![vec![0.0_f64; new.len() + 1]; old.len() + 1];
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            best[i][j] = (best[i + 1][j + 1] + old[i].likeness(&new[j])).max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let (mut pairs, mut i, mut j) = (Vec::new(), 0, 0);
    while best[i][j] > 0.0 {
        let likeness = old[i].likeness(&new[j]);
        if likeness > 0.0 && best[i][j] == best[i + 1][j + 1] + likeness {
            pairs.push([i, j]);
            (i, j) = (i + 1, j + 1);
        } else if best[i][j] == best[i + 1][j] {
            i += 1;
        } else {
            j += 1;
        }
    }
    pairs
}

/// Cuts a stretch until no side is longer than `most`. Parts that lack a side are left out.
fn halves(stretch: RangePair, most: usize) -> Vec<RangePair> {
    if stretch.iter().any(Range::is_empty) {
        return Vec::new();
    }
    if stretch.iter().all(|side| side.len() <= most) {
        return vec![stretch];
    }
    let middle = |side: &Range<usize>| side.start + side.len().div_ceil(2);
    let [first, second] = [
        stretch.each_ref().map(|side| side.start..middle(side)),
        stretch.each_ref().map(|side| middle(side)..side.end),
    ];
    [halves(first, most), halves(second, most)].concat()
}

/// What a stretch of two sequences has in common, in order.
pub fn common_runs<K: Hash + Ord>(keys: &[Vec<K>; 2], [old, new]: RangePair) -> Vec<SharedRun> {
    let sides = [&keys[0][old.clone()], &keys[1][new.clone()]];
    let prefix = sides[0].iter().zip(sides[1]).take_while(|(a, b)| a == b).count();
    let ends = sides[0][prefix..].iter().rev().zip(sides[1][prefix..].iter().rev());
    let suffix = ends.take_while(|(a, b)| a == b).count();
    let mut runs = vec![SharedRun::new([old.start, new.start], prefix)];
    for [old, new] in halves([&old, &new].map(|side| side.start + prefix..side.end - suffix), MAX_DIFFED) {
        let (from, to) = (&keys[0][old.clone()], &keys[1][new.clone()]);
        for operation in similar::capture_diff_slices(similar::Algorithm::Patience, from, to) {
            if let similar::DiffOp::Equal { old_index, new_index, len } = operation {
                runs.push(SharedRun::new([old.start + old_index, new.start + new_index], len));
            }
        }
    }
    runs.push(SharedRun::new([old.end - suffix, new.end - suffix], suffix));
    runs.retain(|run| run.count > 0);
    runs
}

/// What is before each run, and after the last.
fn gaps(runs: &[SharedRun], [old, new]: &RangePair) -> Vec<RangePair> {
    let starts = [[old.start, new.start]].into_iter().chain(runs.iter().map(|run| run.ends()));
    let ends = runs.iter().map(|run| run.starts).chain([[old.end, new.end]]);
    starts.zip(ends).map(|(start, end)| [start[0]..end[0], start[1]..end[1]]).collect()
}

/// Drops the short runs that have much more changed text on either side, such as a "the" in a rewritten sentence.
fn without_strays(texts: &Texts, runs: Vec<SharedRun>, stretch: &RangePair) -> Vec<SharedRun> {
    let changed = |[old, new]: RangePair| texts.length(0, old).max(texts.length(1, new));
    let gaps: Vec<f64> = gaps(&runs, stretch).into_iter().map(changed).collect();
    let is_kept = |(run, around): &(SharedRun, &[f64])| {
        let length = texts.length_of(*run);
        length >= SENTENCE || around[0].min(around[1]) <= 2.0 * length
    };
    runs.into_iter().zip(gaps.windows(2)).filter(is_kept).map(|(run, _)| run).collect()
}
