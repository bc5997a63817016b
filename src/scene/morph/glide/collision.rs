//! When moving blocks of text touch.

use kurbo::{Rect, Vec2};

use super::measure::Comparison;
use super::travel::{TravelProgress, mapping};
use crate::sprite::PieceKind;
use crate::timeline::{PieceMotion, Travel};

// In font sizes.
/// Ink that is closer than this touches.
const CLEARANCE: f64 = 0.09;
/// Neighbours that touch at rest may come this much closer.
const TOLERANCE: f64 = 0.015;
/// Neighbours whose shifts differ by more are not one block.
const TORN: f64 = 0.3;
/// Curved ways are taken as this many straight ones.
const SEGMENTS: u32 = 24;

/// Text that stands together and travels together: a stretch of one row, a term or a label.
pub struct TextBlock {
    pub motions: Vec<usize>,
    /// Whether it shows at the start, and at the end.
    pub shows: [bool; 2],
    /// The way of its ink. What is on one baseline is one rectangle.
    parts: Vec<Travel>,
}

/// A stretch of the travel, cut into parts along which everything moves straight.
pub struct SampledTravel {
    samples: Vec<(f64, TravelProgress)>,
    em: f64,
}

/// The text among `motions` that shows at these ends, in blocks.
pub fn blocks(both: &Comparison, motions: &[PieceMotion], shows: [bool; 2]) -> Vec<TextBlock> {
    let side = usize::from(shows[1]);
    let mut blocks: Vec<TextBlock> = Vec::new();
    for (index, motion) in
        motions.iter().enumerate().filter(|(_, motion)| motion.pieces.map(|at| at.is_some()) == shows)
    {
        let Some(measured) = motion.pieces[side].map(|at| &both.sides[side][at]) else { continue };
        let Some(own_ink) = measured.ink.filter(|_| measured.piece.kind.is_text()) else { continue };
        let ink = |end: usize| {
            let carried = || mapping(motion.travel.ends[side], motion.travel.ends[end]).transform_rect_bbox(own_ink);
            motion.pieces[end].and_then(|at| both.sides[end][at].ink).unwrap_or_else(carried)
        };
        let part = Travel { ends: [ink(0), ink(1)], ..motion.travel };
        let previous = blocks.last().map(|block| &motions[block.motions[block.motions.len() - 1]]);
        match blocks.last_mut().zip(previous.filter(|previous| goes_on(both, previous, motion))) {
            Some((block, previous)) => {
                let is_level = |end: usize| {
                    let [a, b] = [previous, motion].map(|motion| motion.travel.ends[end]);
                    (a.y0 - b.y0).abs() + (a.y1 - b.y1).abs() < TOLERANCE * both.em
                };
                block.motions.push(index);
                match block.parts.last_mut().filter(|_| is_level(0) && is_level(1)) {
                    Some(last) => last.ends = [0, 1].map(|end| last.ends[end].union(part.ends[end])),
                    None => block.parts.push(part),
                }
            }
            None => blocks.push(TextBlock { motions: vec![index], shows, parts: vec![part] }),
        }
    }
    blocks
}

/// The bars that pass others, as blocks that text has to keep clear of.
pub fn passing_bars(motions: &[PieceMotion]) -> impl Iterator<Item = TextBlock> {
    let block = |motion: &PieceMotion| TextBlock { motions: Vec::new(), shows: [true; 2], parts: vec![motion.travel] };
    motions.iter().filter(|motion| motion.is_passing).map(block)
}

fn goes_on(both: &Comparison, previous: &PieceMotion, next: &PieceMotion) -> bool {
    let follows = |side: usize| {
        let (Some(a), Some(b)) = (previous.pieces[side], next.pieces[side]) else { return true };
        let [first, second] = [a, b].map(|at| both.sides[side][at].piece);
        a + 1 == b && matches!(first.kind, PieceKind::Token(_)) && first.is_in_row_with(second)
    };
    follows(0) && follows(1) && (previous.travel.shift() - next.travel.shift()).hypot() < TORN * both.em
}

impl SampledTravel {
    pub fn new([start, end]: [f64; 2], is_curved: bool, has_arcs: bool, em: f64) -> Self {
        let count = if is_curved || has_arcs { SEGMENTS } else { 1 };
        let at = |index| start + (end - start) * f64::from(index) / f64::from(count);
        Self { samples: (0..=count).map(|index| (at(index), TravelProgress::new(at(index), has_arcs))).collect(), em }
    }

    /// The first and the last progress at which two blocks touch more than they do at rest.
    pub fn contact(&self, a: &TextBlock, b: &TextBlock) -> Option<[f64; 2]> {
        let mut contact: Option<[f64; 2]> = None;
        for (first, second) in a.parts.iter().flat_map(|first| b.parts.iter().map(move |second| (first, second))) {
            let at_rest = (0..2).filter(|end| a.shows[*end] && b.shows[*end]);
            let at_rest =
                at_rest.map(|end| depths(first.ends[end], second.ends[end]).into_iter().fold(f64::MAX, f64::min));
            let allowed = at_rest
                .fold(-CLEARANCE * self.em, |most, depth| most.max(depth.max(1.25 * depth) + TOLERANCE * self.em));
            let sample =
                |(at, travelled): &(f64, TravelProgress)| (*at, depths(first.at(*travelled), second.at(*travelled)));
            let mut previous = sample(&self.samples[0]);
            for next in self.samples[1..].iter().map(sample) {
                if let Some(span) = deeper_than(allowed, previous.1, next.1) {
                    let [start, end] = span.map(|share| previous.0 + (next.0 - previous.0) * share);
                    contact = Some(contact.map_or([start, end], |all| [all[0].min(start), all[1].max(end)]));
                }
                previous = next;
            }
        }
        contact
    }

    /// All that a block passes over.
    pub fn reach(&self, block: &TextBlock) -> Rect {
        let places = self.samples.iter().map(|(_, travelled)| block.ink_at(*travelled));
        places.reduce(|a, b| a.union(b)).unwrap_or_default().inflate(CLEARANCE * self.em, CLEARANCE * self.em)
    }
}

/// How far each side of one rectangle is inside the other. They overlap if all four are positive.
fn depths(a: Rect, b: Rect) -> [f64; 4] {
    [a.x1 - b.x0, b.x1 - a.x0, a.y1 - b.y0, b.y1 - a.y0]
}

/// The part of a straight way, in fractions, along which all four depths exceed `least`.
fn deeper_than(least: f64, from: [f64; 4], to: [f64; 4]) -> Option<[f64; 2]> {
    let (mut start, mut end) = (0.0_f64, 1.0_f64);
    for (from, to) in from.into_iter().zip(to) {
        let crossing = (least - from) / (to - from);
        match (from > least, to > least) {
            (true, true) => {}
            (true, false) => end = end.min(crossing),
            (false, true) => start = start.max(crossing),
            (false, false) => return None,
        }
    }
    (start < end).then_some([start, end])
}

impl TextBlock {
    pub fn shift(&self) -> Vec2 {
        self.parts[0].shift()
    }

    pub fn width(&self) -> f64 {
        self.parts.iter().map(|part| part.ends[1].width()).sum()
    }

    pub fn ink_at(&self, travelled: TravelProgress) -> Rect {
        self.parts.iter().map(|part| part.at(travelled)).reduce(|a, b| a.union(b)).unwrap_or_default()
    }

    pub fn set_lift(&mut self, lift: Vec2) {
        self.parts.iter_mut().for_each(|part| part.lift = lift);
    }
}

/// Finds the blocks that may meet one, without going through all the lines of a long text.
pub struct Neighbours {
    /// Each block's reach and index, from the top.
    reaches: Vec<(Rect, usize)>,
    tallest: f64,
}

impl Neighbours {
    pub fn new(reaches: impl Iterator<Item = Rect>) -> Self {
        let mut reaches: Vec<_> = reaches.zip(0..).collect();
        reaches.sort_by(|a, b| a.0.y0.total_cmp(&b.0.y0));
        Self { tallest: reaches.iter().map(|(reach, _)| reach.height()).fold(0.0, f64::max), reaches }
    }

    pub fn within(&self, reach: Rect) -> impl Iterator<Item = usize> {
        let first = self.reaches.partition_point(|(other, _)| other.y0 < reach.y0 - self.tallest);
        let near = self.reaches[first..].iter().take_while(move |(other, _)| other.y0 <= reach.y1);
        near.filter(move |(other, _)| other.overlaps(reach)).map(|(_, index)| *index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(x: [f64; 2], shows: [bool; 2]) -> TextBlock {
        let ends = x.map(|x| Rect::new(x, 0.0, x + 10.0, 10.0));
        TextBlock { motions: Vec::new(), shows, parts: vec![Travel::straight(ends)] }
    }

    #[test]
    fn a_fast_block_cannot_skip_a_small_one() {
        let sampled = SampledTravel::new([0.0, 1.0], false, false, 0.0);
        let contact = sampled.contact(&block([0.0, 1000.0], [true; 2]), &block([500.0; 2], [true; 2]));
        assert_eq!(contact, Some([0.49, 0.51]));
    }

    #[test]
    fn neighbours_that_overlap_at_rest_touch_only_if_they_come_closer() {
        let (sampled, still) = (SampledTravel::new([0.0, 1.0], false, false, 1.0), block([0.0; 2], [true, false]));
        assert_eq!(sampled.contact(&still, &block([9.0, 30.0], [true; 2])), None);
        assert!(sampled.contact(&still, &block([9.0, 0.0], [true; 2])).is_some_and(|[start, _]| start < 0.05));
    }
}
