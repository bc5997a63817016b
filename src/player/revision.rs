//! A story as one save left it, with what is needed to compare it to another save.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::compile::Story;
use crate::source::{Report, Span};
use crate::timeline::{Moment, StopIndex, Timeline};

#[derive(Debug)]
pub struct Revision {
    pub timeline: Timeline,
    pub report: Arc<Report>,
    /// The same save with its hidden slides, if it has any.
    pub(super) with_hidden: Option<Arc<Self>>,
    /// For each of the timeline's actions, a digest of its text and of the sprite files that it uses.
    actions: Vec<u64>,
    /// For each step, a digest of its actions' digests.
    pub(super) steps: Vec<u64>,
}

impl Revision {
    pub fn new(Story { timeline, report }: Story) -> Arc<Self> {
        Self::of(timeline, Arc::new(report))
    }

    fn of(mut timeline: Timeline, report: Arc<Report>) -> Arc<Self> {
        let with_hidden = timeline.with_hidden.take().map(|timeline| Self::of(*timeline, report.clone()));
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
            mix(&mut steps[timeline.step_after(action.moment).0], *digest);
        }
        Arc::new(Self { timeline, report, with_hidden, actions, steps })
    }

    /// When the first action that differs from `earlier`'s is about to happen.
    pub(super) fn first_change(&self, earlier: &Self) -> Option<Moment> {
        let same = self.actions.iter().zip(&earlier.actions).take_while(|(new, old)| new == old).count();
        let changed = self.timeline.actions.get(same).or(self.timeline.actions.last());
        changed.filter(|_| self.actions != earlier.actions).map(|action| action.moment)
    }

    /// The stop here that stands for one of `other`, which is the same save with or without its hidden slides.
    /// Where those are missing, the end of the slide before stands for them.
    pub(super) fn counterpart(&self, other: &Self, stop: StopIndex) -> StopIndex {
        let (here, there) = (&self.timeline, &other.timeline);
        let Some(slide) = there.slide_of(stop) else { return stop.min(here.last_stop()) };
        let Some(namesake) = here.slide_numbered(there.slides[slide].number) else { return StopIndex::FIRST };
        let stops = here.stops_of_slide(namesake);
        if there.slides[slide].is_hidden {
            return stops.end - 1;
        }
        (stops.start + stop.0.saturating_sub(there.stops_of_slide(slide).start.0)).min(stops.end - 1)
    }

    pub(super) fn is_hidden(&self, stop: StopIndex) -> bool {
        self.timeline.slide_of(stop).is_some_and(|slide| self.timeline.slides[slide].is_hidden)
    }

    /// A slide's number, or that it is hidden, and its name if it has one.
    pub(super) fn caption(&self, slide: usize) -> String {
        let slide = &self.timeline.slides[slide];
        let number = if slide.is_hidden { "Hidden".to_owned() } else { slide.number.to_string() };
        slide.name.as_ref().map(|name| format!("{number}  {name}")).unwrap_or(number)
    }

    /// Whether the story's file held nothing but spaces, as it does for a moment during some saves.
    pub(super) fn is_blank(&self) -> bool {
        !self.report.has_errors() && self.report.sources.text(self.timeline[Timeline::ROOT].span.file).trim().is_empty()
    }
}
