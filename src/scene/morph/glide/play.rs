//! One frame of a planned morph.

use std::sync::Arc;

use kurbo::{Affine, Line, Size};

use super::between::{Between, are_alike};
use super::curl::{Curl, CurledBar, fitted};
use super::lines::common_runs;
use super::passing;
use super::travel::{TravelProgress, mapping};
use crate::motion::smoothstep;
use crate::scene::morph::fade_through::{fade_in, fade_out};
use crate::scene::morph::mixing::{INVISIBLE, mix};
use crate::sprite::{Piece, PieceKind};
use crate::timeline::{Faded, Glide, PieceMotion, Timing};
use crate::value::{lerp, lerp_rect};

struct GlideFrame<'a> {
    timing: &'a Timing,
    /// A fraction of the animation's length.
    time: f64,
    travelled: TravelProgress,
    /// Of the new side, in what changes over the whole time.
    weight: f64,
    pieces: Vec<Faded>,
}

/// The pieces at `time`, which is a fraction of the animation's length. `new` is what the new side paints now.
pub fn play(glide: &Glide, new: Vec<Piece>, timing: &Timing, time: f64, weight: f64, size: Size) -> Arc<[Faded]> {
    let travelled = glide.timing.progress(&timing.animation, time);
    let mut frame = GlideFrame { timing, time, travelled, weight, pieces: Vec::with_capacity(glide.motions.len()) };
    let (mut planned, unplanned) = as_planned(&glide.keys, new);
    let curled = |motion: &PieceMotion| {
        CurledBar::between(&glide.old[motion.pieces[0]?].piece, planned[motion.pieces[1]?].as_ref()?)
    };
    let bars: Vec<CurledBar> = glide.motions.iter().filter_map(curled).collect();
    let mut fan = Vec::new();
    for motion in &glide.motions {
        let (first, mut is_in_fan) = (frame.pieces.len(), false);
        let mut riding = |piece: &Piece, side: usize| {
            let shift = bars.iter().find_map(|bar| bar.shift_of(piece, side, travelled.along));
            is_in_fan = shift.is_some();
            shift.map(Affine::translate)
        };
        let fade = if motion.pieces.contains(&None) { motion.fade } else { glide.timing.turn };
        match (motion.pieces[0].map(|at| &glide.old[at]), motion.pieces[1].and_then(|at| planned[at].take())) {
            (Some(old), Some(new)) => {
                is_in_fan = Curl::between(&old.piece, &new).is_some();
                frame.add_pair(motion, old, new, fade);
            }
            (Some(old), None) => {
                let transform = riding(&old.piece, 0).unwrap_or_else(|| frame.carrying(motion, 0));
                frame.add_leaving(old, transform, fade);
            }
            (None, Some(new)) => {
                let transform = riding(&new, 1).unwrap_or_else(|| frame.carrying(motion, 1));
                frame.add_arriving(new, transform, fade);
            }
            (None, None) => {}
        }
        if is_in_fan {
            fan.extend(first..frame.pieces.len());
        }
    }
    frame.fit_fan(&fan, size);
    unplanned.into_iter().for_each(|new| frame.add_arriving(new, Affine::IDENTITY, glide.timing.turn));
    frame.pieces.into()
}

/// The piece that there is for each planned one, and the others. They differ while a text is live.
fn as_planned(keys: &[Option<u64>], new: Vec<Piece>) -> (Vec<Option<Piece>>, Vec<Piece>) {
    let mut new: Vec<Option<Piece>> = new.into_iter().map(Some).collect();
    if new.len() == keys.len() {
        return (new, Vec::new());
    }
    let sides = [keys.to_vec(), new.iter().flatten().map(|piece| piece.key).collect()];
    let mut planned = vec![None; keys.len()];
    for run in common_runs(&sides, [0..keys.len(), 0..new.len()]) {
        planned[run.range(0)].swap_with_slice(&mut new[run.range(1)]);
    }
    (planned, new.into_iter().flatten().collect())
}

impl GlideFrame<'_> {
    /// From where a motion's piece is on one side to where it is now.
    fn carrying(&self, motion: &PieceMotion, side: usize) -> Affine {
        mapping(motion.travel.ends[side], motion.travel.at(self.travelled))
    }

    /// Keeps the pieces of bars that turn into wedges, with their values, in a box of this size.
    fn fit_fan(&mut self, fan: &[usize], size: Size) {
        let ink = |faded: &Faded| faded.piece.items.iter().map(|item| item.bounds).reduce(|a, b| a.union(b));
        let pieces = fan.iter().map(|at| &self.pieces[*at]);
        let Some(marks) =
            pieces.clone().filter(|it| !it.piece.kind.is_text()).filter_map(ink).reduce(|a, b| a.union(b))
        else {
            return;
        };
        // A value takes less room once it is faint, so that nothing jumps when it is gone.
        let with_value = |it: &Faded| Some(lerp_rect(marks, marks.union(ink(it)?), smoothstep(2.5 * it.weight)));
        let bounds = pieces.filter_map(with_value).fold(marks, |a, b| a.union(b));
        let transform = fitted(bounds, size.to_rect(), self.travelled.along);
        for &at in fan {
            self.pieces[at].piece.transform(transform);
        }
    }

    fn add_leaving(&mut self, old: &Faded, transform: Affine, gone_at: f64) {
        let weight = old.weight * fade_out(self.time / gone_at);
        if weight > INVISIBLE {
            let mut piece = old.piece.clone();
            piece.transform(transform);
            // The lines of a later morph are those of the new text, in which this has no place.
            piece.key = piece.key.filter(|_| !matches!(piece.kind, PieceKind::Token(_)));
            self.pieces.push(Faded { weight, piece, ..*old });
        }
    }

    fn add_arriving(&mut self, mut piece: Piece, transform: Affine, shows_at: f64) {
        let weight = fade_in((self.time - shows_at) / (1.0 - shows_at));
        if weight > INVISIBLE {
            piece.transform(transform);
            self.pieces.push(Faded { weight, generation: self.timing.action, piece });
        }
    }

    fn add_pair(&mut self, motion: &PieceMotion, old: &Faded, mut new: Piece, turn: f64) {
        let (along, weight) = (self.travelled.along, lerp(old.weight, 1.0, self.weight));
        let generation = if old.weight < 1.0 { self.timing.action } else { old.generation };
        let between = Between {
            motion,
            travelled: self.travelled,
            weight: self.weight,
            space: self.timing.animation.color_space,
            curl: Curl::between(&old.piece, &new),
        };
        if let Some(mut items) = between.items(&old.piece, &new) {
            let (frame, em) = (motion.travel.at(self.travelled), lerp(old.piece.em, new.em, along));
            let pivot = motion.travel.pivots.map(|[from, to]| from.lerp(to, along));
            let between = |(from, to): (Line, Line)| Line::new(from.p0.lerp(to.p0, along), from.p1.lerp(to.p1, along));
            let baseline = old.piece.baseline.zip(new.baseline).map(between);
            let piece = Piece { frame, em, pivot, baseline, ..new };
            if motion.is_passing {
                passing::slim(&piece, motion, along, &mut items);
            }
            return self.pieces.push(Faded { weight, generation, piece: Piece { items, ..piece } });
        }
        let carrying = [0, 1].map(|side| self.carrying(motion, side));
        if new.kind.is_text() && !are_alike(&old.piece, &new) {
            self.add_leaving(old, carrying[0], turn);
            return self.add_arriving(new, carrying[1], turn);
        }
        // Its paints have nothing in between, so it is mixed.
        let mut piece = old.piece.clone();
        piece.transform(carrying[0]);
        new.transform(carrying[1]);
        let left = old.weight * (1.0 - self.weight);
        if new.kind.is_text() {
            let pictures = [(left, piece.items), (self.weight, std::mem::take(&mut new.items))];
            mix(pictures, &mut new.items);
            self.pieces.push(Faded { weight: 1.0, generation, piece: new });
        } else {
            self.pieces.push(Faded { weight: left, piece, ..*old });
            self.pieces.push(Faded { weight: self.weight, generation: self.timing.action, piece: new });
        }
    }
}
