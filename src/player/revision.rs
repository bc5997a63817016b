//! A story as one save left it, with what is needed to compare it to another save.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::compile::Story;
use crate::source::{Report, Span};
use crate::timeline::{Moment, StopIndex, Timeline};

#[derive(Debug)]
pub struct Revision {
    pub timeline: Timeline,
    pub report: Report,
    /// For each of the timeline's actions, a digest of its text and of the sprite files that it uses.
    actions: Vec<u64>,
    /// For each step, a digest of its actions' digests.
    pub(super) steps: Vec<u64>,
}

impl Revision {
    pub fn new(Story { timeline, report }: Story) -> Arc<Self> {
        // A loop runs the same text many times.
        let mut known = FxHashMap::default();
        let mut digest = |span: Span| {
            let text = || report.sources.text(span.file).get(span.bytes()).unwrap_or_default().trim();
            *known.entry(span).or_insert_with(|| FxBuildHasher.hash_one(text()))
        };
        let mix = |into: &mut u64, more: u64| *into = FxBuildHasher.hash_one((*into, more));
        let mut actions: Vec<u64> = timeline.actions.iter().map(|action| digest(action.span)).collect();
        for instance in &timeline.instances {
            let earlier = timeline.actions.partition_point(|action| action.moment.action < instance.born);
            if let Some((origin, action)) = instance.origin.as_ref().zip(actions[..earlier].last_mut()) {
                mix(action, digest(Span::new(origin.file, 0..report.sources.text(origin.file).len())));
            }
        }
        let mut steps = vec![0; timeline.stops.len()];
        for (action, digest) in timeline.actions.iter().zip(&actions) {
            mix(&mut steps[step_after(&timeline, action.moment).0], *digest);
        }
        Arc::new(Self { timeline, report, actions, steps })
    }

    /// When the first action that differs from `earlier`'s is about to happen.
    pub(super) fn first_change(&self, earlier: &Self) -> Option<Moment> {
        let same = self.actions.iter().zip(&earlier.actions).take_while(|(new, old)| new == old).count();
        let changed = self.timeline.actions.get(same).or(self.timeline.actions.last());
        changed.filter(|_| self.actions != earlier.actions).map(|action| action.moment)
    }

    /// The slide that a stop belongs to.
    pub(super) fn slide_of(&self, stop: StopIndex) -> Option<usize> {
        self.timeline.slide_at(self.timeline[stop].moment)
    }

    /// The stops of a slide. There is at least one.
    pub(super) fn stops_of(&self, slide: usize) -> Range<StopIndex> {
        let Timeline { slides, stops, .. } = &self.timeline;
        let first = |slide: usize| slides.get(slide).map(|slide| step_after(&self.timeline, slide.start.before()));
        let start = first(slide).unwrap_or_default();
        start..first(slide + 1).unwrap_or(StopIndex(stops.len())).max(start + 1)
    }

    /// A slide's number, and its name if it has one.
    pub(super) fn caption(&self, slide: usize) -> String {
        let name = self.timeline.slides[slide].name.as_ref();
        name.map_or_else(|| format!("{}", slide + 1), |name| format!("{}  {name}", slide + 1))
    }

    /// Whether the story's file held nothing but spaces, as it does for a moment during some saves.
    pub(super) fn is_blank(&self) -> bool {
        !self.report.has_errors() && self.report.sources.text(self.timeline[Timeline::ROOT].span.file).trim().is_empty()
    }
}

/// The step in which the action that follows a moment happens.
pub(super) fn step_after(timeline: &Timeline, moment: Moment) -> StopIndex {
    StopIndex(timeline.stops.partition_point(|stop| stop.moment.action <= moment.action)).min(timeline.last_stop())
}
