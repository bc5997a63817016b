//! When pieces travel and fade: out, move, in, overlapping as far as nothing touches.
//!
//! Times are fractions of the animation's length. The travel has the animation's easing within its own span.

use kurbo::Rect;

use super::collision::{Neighbours, SampledTravel, TextBlock, blocks, passing_bars};
use super::measure::Comparison;
use super::travel::TravelProgress;
use crate::motion::{Animation, smoothstep};
use crate::timeline::{PieceMotion, TravelTiming};
use crate::value::{lerp, lerp_rect};

/// The travel waits until what is in its way has had this long to fade out, and ends in time for a fade in this long.
const FADES: [f64; 2] = [0.24, 0.3];
/// Where the travel cannot wait, a fade is cut down as far as this.
const SHORTEST_FADE: f64 = 0.1;
/// A curve is searched at this many points.
const SAMPLES: u32 = 100;

impl TravelTiming {
    fn curve(self, animation: &Animation, fraction: f64) -> f64 {
        // An arc eases by itself, and would be a flick if the animation's curve hurried its middle too.
        if self.has_arcs { smoothstep(fraction) } else { animation.eased_at(fraction) }
    }

    pub(super) fn progress(self, animation: &Animation, time: f64) -> TravelProgress {
        let progress = match (time - self.span[0]) / (self.span[1] - self.span[0]) {
            ..=0.0 => 0.0,
            1.0.. => 1.0,
            fraction => self.curve(animation, fraction),
        };
        let within = progress.clamp(0.0, 1.0);
        TravelProgress::new(lerp(within, progress, self.overshoot), self.has_arcs)
    }
}

/// Sets the time of each motion's fade. Unless `may_wait`, the travel takes the whole time.
pub fn schedule(both: &Comparison, motions: &mut [PieceMotion], animation: &Animation, may_wait: bool) -> TravelTiming {
    let has_arcs = motions.iter().any(|motion| motion.travel.lift.hypot() > 0.0);
    let mut timing = TravelTiming { span: [0.0, 1.0], has_arcs, overshoot: 1.0, turn: animation.turning_point() };
    let curve: Vec<f64> = (0..=SAMPLES).map(|at| timing.curve(animation, f64::from(at) / f64::from(SAMPLES))).collect();
    let kinds = [[true, true], [true, false], [false, true]];
    let texts = kinds.into_iter().flat_map(|shows| blocks(both, motions, shows));
    let blocks: Vec<TextBlock> = texts.chain(passing_bars(motions)).collect();
    let is_curved = motions.iter().any(|motion| !motion.travel.is_straight());

    // For what leaves, the fraction of the travel's time at which it is first touched; for what arrives, last.
    let contacts = contacts(&blocks, &SampledTravel::new([0.0, 1.0], is_curved, has_arcs, both.em), |block| {
        block.shows != [true; 2]
    });
    let deadlines: Vec<(&TextBlock, usize, f64)> = (blocks.iter().zip(contacts))
        .filter_map(|(block, contact)| {
            let side = usize::from(block.shows[1]);
            Some((block, side, reached(&curve, contact?[side])))
        })
        .collect();
    if may_wait {
        let of = |side: usize| deadlines.iter().filter(move |it| it.1 == side).map(|it| it.2);
        timing.span = span(of(0).fold(1.0, f64::min), of(1).fold(0.0, f64::max));
        timing.overshoot = room_to_overshoot(both, motions, curve.iter().copied().fold(1.0, f64::max));
    }

    // A fade has the whole time if nothing else happens.
    let moves = motions.iter().any(|motion| motion.travel.shift().hypot() > 0.01 * both.em);
    let usual = [0, 1].map(|side| {
        let other_side_fades = motions.iter().any(|motion| motion.pieces[side].is_none());
        if moves || other_side_fades { timing.turn } else { 1.0 - side as f64 }
    });
    motions.iter_mut().for_each(|motion| motion.fade = usual[usize::from(motion.pieces[0].is_none())]);
    for (block, side, fraction) in deadlines {
        let time = lerp(timing.span[0], timing.span[1], fraction).clamp(SHORTEST_FADE, 1.0 - SHORTEST_FADE);
        let fade = if side == 0 { time.min(usual[0]) } else { time.max(usual[1]) };
        block.motions.iter().for_each(|at| motions[*at].fade = fade);
    }
    timing
}

/// Lets a line that is added show only once the box has grown to it, and one that is removed go before the box shrinks
/// past it, since a panel may follow the box. Texts that share nothing fade through as wholes, and are left alone.
pub fn keep_in_box(
    both: &Comparison,
    motions: &mut [PieceMotion],
    animation: &Animation,
    timing: TravelTiming,
    [old, new]: [Rect; 2],
) {
    const STEPS: u32 = 25;
    /// In font sizes.
    const SLACK: f64 = 0.1;
    let slack = SLACK * both.em;
    if (old.height() - new.height()).abs() < slack || motions.iter().all(|motion| motion.pieces.contains(&None)) {
        return;
    }
    let sample = |time: f64| (time, lerp_rect(old, new, animation.eased_at(time)), timing.progress(animation, time));
    let samples: Vec<_> = (0..=STEPS).map(|step| sample(f64::from(step) / f64::from(STEPS))).collect();
    for (side, at_rest) in [sample(0.0), sample(1.0)].iter().enumerate() {
        for block in blocks(both, motions, [side == 0, side == 1]) {
            let overflow = |(_, room, travelled): &(f64, Rect, TravelProgress)| {
                let ink = block.ink_at(*travelled);
                (room.y0 - ink.y0).max(ink.y1 - room.y1).max(0.0)
            };
            let allowed = overflow(at_rest) + slack;
            let mut outside = samples.iter().filter(|sample| overflow(sample) > allowed).map(|sample| sample.0);
            let Some(time) = (if side == 0 { outside.next() } else { outside.next_back() }) else { continue };
            for &at in &block.motions {
                let fade = &mut motions[at].fade;
                *fade = if side == 0 { fade.min(time.max(FADES[0])) } else { fade.max(time.min(1.0 - FADES[1])) };
            }
        }
    }
}

/// For each block that is `wanted`, the first and the last progress at which it touches one that shows along with it.
fn contacts(
    blocks: &[TextBlock],
    sampled: &SampledTravel,
    wanted: impl Fn(&TextBlock) -> bool,
) -> Vec<Option<[f64; 2]>> {
    let neighbours = Neighbours::new(blocks.iter().map(|block| sampled.reach(block)));
    let contact = |(index, block): (usize, &TextBlock)| {
        let reach = wanted(block).then(|| sampled.reach(block))?;
        let others = neighbours.within(reach).filter(|other| *other != index).map(|other| &blocks[other]);
        let shown_together = others.filter(|other| (0..2).any(|end| other.shows[end] && block.shows[end]));
        shown_together.filter_map(|other| sampled.contact(block, other)).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    };
    blocks.iter().enumerate().map(contact).collect()
}

/// The fraction of the time at which a sampled curve first reaches a progress.
fn reached(curve: &[f64], progress: f64) -> f64 {
    let Some(after) = curve.iter().position(|at| *at >= progress) else { return 1.0 };
    let Some(before) = after.checked_sub(1) else { return 0.0 };
    (before as f64 + (progress - curve[before]) / (curve[after] - curve[before])) / f64::from(SAMPLES)
}

/// The longest span for a travel that first touches what leaves, and last touches what arrives, at these fractions.
fn span(first_touch: f64, last_touch: f64) -> [f64; 2] {
    let (mut start, mut end) = (0.0_f64, 1.0_f64);
    // Each end depends on the other, a little less every time.
    for _ in 0..4 {
        start = ((FADES[0] - first_touch * end) / (1.0 - first_touch).max(1e-9)).max(0.0);
        end = (start + (1.0 - FADES[1] - start) / last_touch.max(1e-9)).min(1.0);
    }
    [start, end]
}

/// How much of an overshoot to `peak` there is room for before words run into each other.
fn room_to_overshoot(both: &Comparison, motions: &[PieceMotion], peak: f64) -> f64 {
    if peak < 1.0 + 1e-6 {
        return 1.0;
    }
    let blocks: Vec<TextBlock> =
        [[true, true], [false, true]].into_iter().flat_map(|shows| blocks(both, motions, shows)).collect();
    let contacts = contacts(&blocks, &SampledTravel::new([1.0, peak], false, false, both.em), |_| true);
    (contacts.into_iter().flatten().map(|contact| contact[0]).fold(peak, f64::min) - 1.0) / (peak - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_travel_gives_way_only_as_far_as_it_must() {
        assert_eq!(span(1.0, 0.0), [0.0, 1.0]);
        assert_eq!(span(0.5, 0.5), [0.0, 1.0]);
        assert_eq!(span(0.0, 1.0), [FADES[0], 1.0 - FADES[1]]);
    }
}
