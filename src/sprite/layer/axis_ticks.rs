//! The ticks of one axis, which fade in and out while its range moves.
//!
//! A moving range knows the ranges at rest that it is between. Those decide the steps and the texts, so that nothing
//! switches on the way, and each end looks as it does at rest. A live range can go anywhere between its rests, so
//! there its ticks fade by where it is: before they reach a moving end, and before they become too crowded.

use indexmap::IndexMap;

use super::tick_unit::TickUnit;
use crate::geometry::bisect;
use crate::sprite::ticks::{TickStep, short_text};

/// In font sizes: a tick fades over this distance as it crosses an end of the axis.
const END_FADE: f64 = 2.5;
/// When one step gives way to the next, the ticks of each fade between these shares of it. They hardly overlap, since
/// a 4 and a 5 would collide.
const STEP_FADE: [f64; 2] = [0.42, 0.68];
/// While a live range is scaled, its step gives way to the next over this factor of its length.
const STEP_LEAD: f64 = 1.6;
const INVISIBLE: f64 = 1e-3;

pub(super) struct Tick {
    pub value: f64,
    pub opacity: f64,
    /// Its texts with their opacities. It has several only while one notation gives way to another.
    pub texts: Vec<(f64, String)>,
}

/// The range of one axis, as far as it decides the ticks.
#[derive(Clone, Copy, Debug)]
pub(super) struct TickedRange {
    pub ends: [f64; 2],
    /// Both are false for a range at rest.
    is_moving: [bool; 2],
    is_scaling: bool,
}

impl TickedRange {
    pub fn still(ends: [f64; 2]) -> Self {
        Self { ends, is_moving: [false; 2], is_scaling: false }
    }

    /// A live range, which has the `others` for its ends at other times.
    pub fn moving(ends: [f64; 2], mut others: impl Iterator<Item = [f64; 2]> + Clone) -> Self {
        let length = ends[1] - ends[0];
        let differ = |a: f64, b: f64| (a - b).abs() > 1e-9 * length.abs();
        let is_moving = [0, 1].map(|end| others.clone().any(|other| differ(other[end], ends[end])));
        Self { ends, is_moving, is_scaling: others.any(|other| differ(other[1] - other[0], length)) }
    }

    pub fn is_at_rest(&self) -> bool {
        self.is_moving == [false; 2]
    }

    /// How far it has a tick at a value, from 0 to 1. That fades over a distance of `fade` within a moving end.
    fn presence(&self, value: f64, fade: f64) -> f64 {
        let depths = (0..2).filter(|end| self.is_moving[*end]).map(|end| (value - self.ends[end]).abs() / fade);
        if holds(self.ends, value) { depths.fold(1.0, f64::min) } else { 0.0 }
    }
}

/// The room that an axis has for its ticks.
#[derive(Clone, Copy)]
pub(super) struct TickRoom {
    pub length: f64,
    pub em: f64,
    /// Whether labels stand side by side, which takes more room than above one another.
    pub is_across: bool,
    /// The step that the story chooses. Only where that leaves no room are multiples of it taken.
    pub unit: Option<TickUnit>,
}

impl TickRoom {
    /// The ticks of a `range` that is the weighted mean of the ranges `at_rest`.
    pub fn ticks(self, range: [f64; 2], at_rest: &[(f64, TickedRange)]) -> Vec<Tick> {
        // From here on, values count in the chosen step.
        let unit = self.unit.map_or(1.0, |unit| unit.size);
        let counted = |range: [f64; 2]| range.map(|end| end / unit);
        let range = counted(range);
        let with_step = |&(weight, it): &(f64, TickedRange)| {
            let ends = counted(it.ends);
            (weight, TickedRange { ends, ..it }, self.step(ends))
        };
        let at_rest: Vec<_> = at_rest.iter().map(with_step).collect();
        let rank = at_rest.iter().map(|(weight, it, step)| weight * self.rank(it, *step)).sum::<f64>() + 1e-9;
        let steps = [0, 1].map(|more| TickStep::of_rank(rank.floor() as i32 + more));
        let shares = [1.0 - (rank - rank.floor()), rank - rank.floor()];
        let [low, high] = [range[0].min(range[1]), range[0].max(range[1])];
        let fade = END_FADE * self.em.max(1.0) * (high - low) / self.length.max(1.0);
        let mut ticks: IndexMap<u64, Tick> = IndexMap::new();
        for side in (0..2).filter(|side| shares[*side] > 1e-6) {
            let (step, share) = (steps[side], shares[side]);
            for value in step.ticks([low - fade, high + fade]) {
                let of_step = if steps[1 - side].has(value) {
                    share
                } else {
                    (share - STEP_FADE[0]) / (STEP_FADE[1] - STEP_FADE[0])
                };
                // A tick fades within the ends of the axis, but close to a rest it has to be whole on the very end.
                let presence: f64 = at_rest.iter().map(|(weight, it, _)| weight * it.presence(value, fade)).sum();
                let depth = (value - low).min(high - value) / fade;
                let opacity = of_step.clamp(0.0, 1.0) * (presence.powi(3) + depth).clamp(0.0, 1.0);
                if opacity.is_nan() || opacity < INVISIBLE {
                    continue;
                }
                let tick = ticks.entry(value.to_bits()).or_insert(Tick {
                    value: value * unit,
                    opacity: 0.0,
                    texts: Vec::new(),
                });
                for &(weight, range, own_step) in &at_rest {
                    let largest = largest(range.ends) * (step.size() / own_step.size());
                    tick.add(opacity * weight, self.text(value, step, largest));
                }
            }
        }
        ticks.into_values().collect()
    }

    /// The rank of a range's `step`. While it is scaled, that rises to the next by degrees.
    fn rank(self, range: &TickedRange, step: TickStep) -> f64 {
        const HALVINGS: u32 = 10;
        if !range.is_scaling {
            return step.rank().into();
        }
        let [from, to] = range.ends;
        let is_crowded = |lead: f64| self.step([from, from + (to - from) * STEP_LEAD.powf(lead)]).rank() > step.rank();
        f64::from(step.rank()) + 1.0 - bisect(0.0, 1.0, HALVINGS, |lead| !is_crowded(lead))
    }

    fn text(self, value: f64, step: TickStep, largest: f64) -> String {
        self.unit.map_or_else(|| short_text(value, step.size(), largest, false), |unit| unit.text(value, largest))
    }

    /// The smallest step whose labels have room. A step that the story chooses may crowd them more.
    fn step(self, range: [f64; 2]) -> TickStep {
        let (least_pitch, between) = if self.unit.is_some() { (1.2, 0.2) } else { (2.8, 1.0) };
        let cut = |pitch: f64| match TickStep::cutting(range, self.length / (pitch * self.em).max(8.0)) {
            step if self.unit.is_some() && step.rank() < 0 => TickStep::of_rank(0),
            step => step,
        };
        let step = cut(least_pitch);
        if !self.is_across {
            return step;
        }
        let length = |value| self.text(value, step, largest(range)).chars().count();
        let longest = step.ticks(range).map(length).max().unwrap_or_default();
        cut((0.62 * longest as f64 + between).max(least_pitch))
    }
}

impl Tick {
    fn add(&mut self, opacity: f64, text: String) {
        self.opacity += opacity;
        match self.texts.iter_mut().find(|known| known.1 == text) {
            Some(known) => known.0 += opacity,
            None => self.texts.push((opacity, text)),
        }
    }
}

pub(super) fn holds([from, to]: [f64; 2], value: f64) -> bool {
    let slack = 1e-9 * (to - from).abs();
    (from.min(to) - slack..=from.max(to) + slack).contains(&value)
}

fn largest(range: [f64; 2]) -> f64 {
    range[0].abs().max(range[1].abs())
}
