//! The way that each piece takes.

use kurbo::{Rect, Vec2};
use rustc_hash::FxHashMap;

use super::between::{alignments, are_alike};
use super::collision::{Neighbours, SampledTravel, TextBlock, blocks, passing_bars};
use super::measure::{Comparison, Measured, Partners};
use super::passing;
use super::travel::mapping;
use crate::assets::typeset::TokenKind;
use crate::scene::weave;
use crate::sprite::PieceKind;
use crate::timeline::{PieceMotion, Travel};

// In font sizes.
/// The heights of arc that are tried.
const LIFTS: [f64; 8] = [0.35, 0.6, 0.85, 1.1, 1.4, 1.8, 2.3, 2.9];
/// An arc would be clear at this fraction of its height too, so that it has room to spare.
const SNUG: f64 = 0.78;
/// How far what fades at the end of a row, or of a text, goes along with its one neighbour. It leaves the box by that.
const MAX_DRIFT: Vec2 = Vec2::new(2.0, 1.3);
/// Aligning outlines is slow, so any more pairs of unlike marks cross-fade.
const MAX_ALIGNED: usize = 64;

/// The motions of all pieces, back to front. `stretch` has the two boxes of a picture that is redrawn at any size.
pub fn motions(both: &Comparison, pairs: Vec<Partners>, stretch: Option<[Rect; 2]>) -> Vec<PieceMotion> {
    let mut paired: Vec<PieceMotion> = pairs.into_iter().flat_map(|pair| motions_of_pair(both, pair)).collect();
    passing::find(both, &mut paired);
    let parted = clear_ways(both, &mut paired);
    let mut motions = Vec::with_capacity(paired.len());
    for (motion, is_parted) in paired.into_iter().zip(parted) {
        if !is_parted {
            motions.push(motion);
        } else if ends(both, &motion).any(|end| end.piece.kind == PieceKind::Label || end.group.is_some()) {
            // A label stays with its mark, and shows only while its way is clear. A word just fades where it is.
            motions.extend(apart(&motion));
        }
    }
    let mut aligned = 0;
    for motion in &mut motions {
        if let ([Some(old), Some(new)], 0..MAX_ALIGNED) = (motion.pieces, aligned) {
            motion.alignments = alignments(both.ends([old, new]).map(|end| end.piece));
            aligned += usize::from(!motion.alignments.is_empty());
        }
    }
    let single = [0, 1].map(|side| single_motions(both, &motions, side, stretch));
    motions.extend(single.into_iter().flatten());
    in_drawing_order(motions)
}

fn ends<'a>(both: &'a Comparison, motion: &PieceMotion) -> impl Iterator<Item = &'a Measured<'a>> + use<'a> {
    both.sides.iter().zip(motion.pieces).filter_map(|(side, index)| Some(&side[index?]))
}

fn motion(pieces: [Option<usize>; 2], travel: Travel) -> PieceMotion {
    PieceMotion { pieces, travel, fade: 0.0, is_passing: false, alignments: Vec::new() }
}

/// A pair as one piece that fades out and one that fades in, on the same way.
fn apart(pair: &PieceMotion) -> [PieceMotion; 2] {
    [[pair.pieces[0], None], [None, pair.pieces[1]]].map(|pieces| motion(pieces, pair.travel))
}

fn motions_of_pair(both: &Comparison, pair: Partners) -> Vec<PieceMotion> {
    let [old, new] = both.ends(pair);
    let pivots = old.piece.pivot.zip(new.piece.pivot).map(<[_; 2]>::from);
    let together = motion(pair.map(Some), Travel { pivots, ..Travel::straight([old.piece.frame, new.piece.frame]) });
    let is_one =
        old.ink.is_some() == new.ink.is_some() && (!new.piece.kind.is_text() || are_alike(old.piece, new.piece));
    if is_one { vec![together] } else { apart(&together).into() }
}

/// Lifts terms over what is in their way. Says of each motion whether it has no clear way, and so cannot show throughout.
///
/// Blocks take their ways in turn, first those that go least far for their size.
fn clear_ways(both: &Comparison, motions: &mut [PieceMotion]) -> Vec<bool> {
    let mut blocks = blocks(both, motions, [true; 2]);
    blocks.sort_by_cached_key(|block| (block.shift().hypot() / block.width().max(both.em)).to_bits());
    let is_term = |end: &Measured| match end.piece.kind {
        PieceKind::Token(kind) => kind == TokenKind::Symbol || end.group.is_some(),
        _ => false,
    };
    let may_arc: Vec<bool> =
        blocks.iter().map(|block| block.motions.iter().any(|at| ends(both, &motions[*at]).any(is_term))).collect();
    let has_arcs = may_arc.contains(&true);
    let mut has_way = vec![false; blocks.len()];
    blocks.extend(passing_bars(motions));
    has_way.resize(blocks.len(), true);
    let sampled =
        SampledTravel::new([0.0, 1.0], motions.iter().any(|motion| !motion.travel.is_straight()), has_arcs, both.em);
    let highest = if has_arcs { LIFTS[LIFTS.len() - 1] * both.em } else { 0.0 };
    let neighbours = Neighbours::new(blocks.iter().map(|block| sampled.reach(block).inflate(highest, highest)));
    let mut is_parted = vec![false; motions.len()];
    for (index, may_arc) in may_arc.into_iter().enumerate() {
        let arcs = if may_arc { lifts(&blocks[index], both.em) } else { Vec::new() };
        let mut is_clear = |lift: Vec2| {
            blocks[index].set_lift(lift);
            let mut others = neighbours.within(sampled.reach(&blocks[index])).filter(|other| has_way[*other]);
            others.all(|other| sampled.contact(&blocks[index], &blocks[other]).is_none())
        };
        let lift = if is_clear(Vec2::ZERO) {
            Some(Vec2::ZERO)
        } else {
            arcs.into_iter().find(|lift| is_clear(*lift * SNUG) && is_clear(*lift))
        };
        has_way[index] = lift.is_some();
        for &at in &blocks[index].motions {
            (motions[at].travel.lift, is_parted[at]) = (lift.unwrap_or_default(), lift.is_none());
        }
    }
    is_parted
}

/// The arcs that a block could take, the lowest first. Clockwise is preferred, so two that swap pass on opposite sides.
fn lifts(block: &TextBlock, em: f64) -> Vec<Vec2> {
    let Vec2 { x, y } = block.shift();
    let aside = if x.abs() >= 0.5 * y.abs() { Vec2::new(0.0, -x.signum()) } else { Vec2::new(y.signum(), 0.0) };
    LIFTS.into_iter().flat_map(|height| [aside, -aside].map(|side| side * height * em)).collect()
}

/// The motions of one side's pieces that have none yet.
fn single_motions(
    both: &Comparison,
    motions: &[PieceMotion],
    side: usize,
    stretch: Option<[Rect; 2]>,
) -> Vec<PieceMotion> {
    let pieces = &both.sides[side];
    let mut travels: Vec<Option<&Travel>> = vec![None; pieces.len()];
    for motion in motions {
        if let Some(index) = motion.pieces[side] {
            travels[index] = Some(&motion.travel);
        }
    }
    let (drifts, groups) = (drifts(pieces, &travels, both.em), shifts_of_renewed_groups(both, motions));
    let single = |index: usize| {
        let Measured { piece, ink, group, .. } = pieces[index];
        let frame = piece.key.map_or(ink.unwrap_or_default(), |_| piece.frame);
        let other = match stretch.map(|boxes| mapping(boxes[side], boxes[1 - side])) {
            Some(stretch) if piece.kind.is_text() => {
                // A label keeps its proportions, and shrinks with the room between it and the next.
                let [across, _, _, down, ..] = stretch.as_coeffs();
                Rect::from_center_size(stretch * frame.center(), frame.size() * across.min(down).min(1.0))
            }
            Some(stretch) => stretch.transform_rect_bbox(frame),
            None => {
                let shift = group.and_then(|group| groups.get(&group).copied()).unwrap_or(drifts[index]);
                frame + if side == 0 { shift } else { -shift }
            }
        };
        match side {
            0 => motion([Some(index), None], Travel::straight([frame, other])),
            _ => motion([None, Some(index)], Travel::straight([other, frame])),
        }
    };
    (0..pieces.len()).filter(|index| travels[*index].is_none()).map(single).collect()
}

/// How far the named parts move that both sides have, but with nothing in common.
fn shifts_of_renewed_groups(both: &Comparison, motions: &[PieceMotion]) -> FxHashMap<u64, Vec2> {
    let [mut from, to] = both.sides.each_ref().map(|side| {
        let mut frames: FxHashMap<u64, Rect> = FxHashMap::default();
        for (group, frame) in side.iter().filter_map(|measured| Some((measured.group?, measured.piece.frame))) {
            frames.entry(group).and_modify(|all| *all = all.union(frame)).or_insert(frame);
        }
        frames
    });
    for group in motions.iter().flat_map(|motion| ends(both, motion)).filter_map(|end| end.group) {
        from.remove(&group);
    }
    from.into_iter().filter_map(|(group, from)| Some((group, to.get(&group)?.center() - from.center()))).collect()
}

/// How each token would move to keep its place between the nearest ones that travel straight.
fn drifts(pieces: &[Measured], travels: &[Option<&Travel>], em: f64) -> Vec<Vec2> {
    let is_token = |index: usize| matches!(pieces[index].piece.kind, PieceKind::Token(_));
    let leaders: Vec<(usize, Vec2)> = (0..pieces.len())
        .filter_map(|index| Some((index, travels[index].filter(|it| it.is_straight() && is_token(index))?.shift())))
        .collect();
    let least = |a: f64, b: f64| 0.0_f64.max(a.min(b)).min(a.max(b));
    let limited = |shift: f64, most: f64| shift.min(most * em).max(-most * em);
    // A text that is flush left has its margin wherever its first word goes.
    let left = |index: usize| pieces[index].ink.map_or(f64::NAN, |ink| ink.x0);
    let first = leaders.first().filter(|(index, _)| !(0..*index).any(is_token));
    let mut row_starts: Vec<usize> = (0..pieces.len()).collect();
    for index in (1..pieces.len()).filter(|index| pieces[index - 1].piece.is_in_row_with(pieces[*index].piece)) {
        row_starts[index] = row_starts[index - 1];
    }
    let margin_shift = |index: usize| {
        first.filter(|(first, _)| (left(*first) - left(row_starts[index])).abs() < 0.3 * em).map_or(0.0, |it| it.1.x)
    };
    let drift = |index: usize| {
        let next = leaders.partition_point(|leader| leader.0 < index);
        let around = [leaders[..next].last(), leaders.get(next)].map(|leader| leader.filter(|_| is_token(index)));
        let is_in_row = |leader: &&(usize, Vec2)| pieces[leader.0].piece.is_in_row_with(pieces[index].piece);
        match (around.map(|leader| leader.filter(is_in_row)), around) {
            ([Some((_, a)), None], _) => Vec2::new(limited(a.x, MAX_DRIFT.x), a.y),
            // The start of a row keeps to its margin.
            ([None, Some((_, b))], _) => Vec2::new(margin_shift(index), b.y),
            (_, [Some((_, a)), Some((_, b))]) => Vec2::new(least(a.x, b.x), least(a.y, b.y)),
            (_, [Some((_, a)), None] | [None, Some((_, a))]) => Vec2::new(0.0, limited(a.y, MAX_DRIFT.y)),
            (_, [None, None]) => Vec2::ZERO,
        }
    };
    (0..pieces.len()).map(drift).collect()
}

/// In the new side's order, with each old piece that fades after the one that it followed.
fn in_drawing_order(motions: Vec<PieceMotion>) -> Vec<PieceMotion> {
    let [old, new] = [0, 1].map(|side| {
        let mut order: Vec<usize> = (0..motions.len()).filter(|at| motions[*at].pieces[side].is_some()).collect();
        order.sort_unstable_by_key(|at| motions[*at].pieces[side]);
        order
    });
    let mut motions: Vec<Option<PieceMotion>> = motions.into_iter().map(Some).collect();
    weave(new, old, |at| *at).into_iter().filter_map(|at| motions[at].take()).collect()
}
