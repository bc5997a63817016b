//! Bars that change their order. They pass one another slim and translucent, so that they never merge into one shape.

use kurbo::{Affine, Line};

use super::measure::Comparison;
use crate::display::{Item, transform_all};
use crate::motion::smoothstep;
use crate::scene::morph::fade_through::fade_item;
use crate::sprite::Piece;
use crate::timeline::PieceMotion;
use crate::value::lerp;

/// The share of its width and of its opacity that a bar keeps while it passes.
const WIDTH: f64 = 0.45;
const OPACITY: f64 = 0.65;
/// A bar has slimmed down once it has travelled half its width, but within these shares of the way.
const SLIMMING: [f64; 2] = [0.06, 0.2];

/// Whether a chart's rows follow one another from left to right, rather than downward.
fn is_level(baseline: Line) -> bool {
    (baseline.p1.x - baseline.p0.x).abs() > (baseline.p1.y - baseline.p0.y).abs()
}

/// A bar's direction, and its place along the baseline. That is rounded, so that the bars of a stack have the same.
fn place(piece: &Piece) -> Option<(bool, i64)> {
    let (is_level, center) = (is_level(piece.baseline.filter(|_| piece.is_bar)?), piece.frame.center());
    Some((is_level, (if is_level { center.x } else { center.y } * 16.0).round() as i64))
}

/// Sets `is_passing` for the bars that change their order with any other.
pub fn find(both: &Comparison, motions: &mut [PieceMotion]) {
    let places = |motion: &PieceMotion| {
        let [old, new] = both.ends([motion.pieces[0]?, motion.pieces[1]?]);
        let (old, new) = (place(old.piece)?, place(new.piece)?);
        (old.0 == new.0).then_some([old.1, new.1])
    };
    let mut bars: Vec<_> = motions.iter_mut().filter_map(|motion| Some((places(motion)?, motion))).collect();
    bars.sort_unstable_by_key(|(places, _)| *places);
    let (mut last_before, mut first_after) = (i64::MIN, i64::MAX);
    for ([_, end], motion) in &mut bars {
        motion.is_passing = *end < last_before;
        last_before = last_before.max(*end);
    }
    for ([_, end], motion) in bars.iter_mut().rev() {
        motion.is_passing |= *end > first_after;
        first_after = first_after.min(*end);
    }
}

/// Slims and fades the items of a passing bar, which has come `along` this much of its way.
pub fn slim(bar: &Piece, motion: &PieceMotion, along: f64, items: &mut [Item]) {
    let (is_level, shift) = (bar.baseline.is_some_and(is_level), motion.travel.shift());
    let (width, distance) = if is_level { (bar.frame.width(), shift.x) } else { (bar.frame.height(), shift.y) };
    let slimming = (0.5 * width / distance.abs().max(1e-9)).clamp(SLIMMING[0], SLIMMING[1]);
    let strength = smoothstep(along.min(1.0 - along) / slimming);
    let (share, center) = (lerp(1.0, WIDTH, strength), bar.frame.center().to_vec2());
    let scale = if is_level { Affine::scale_non_uniform(share, 1.0) } else { Affine::scale_non_uniform(1.0, share) };
    transform_all(items, scale.pre_translate(-center).then_translate(center));
    for item in items {
        fade_item(item, lerp(1.0, OPACITY, strength));
    }
}
