//! Slides, and how one gives way to the next.

use std::ops::Range;
use std::sync::Arc;

use super::{Moment, StopIndex, Timeline, Timing};
use crate::value::choice;

#[derive(Clone, Debug)]
pub struct Slide {
    pub name: Option<Arc<str>>,
    /// As people count, from 1. A hidden slide is not counted, and has the number of the one before it.
    pub number: usize,
    /// Never true outside [`Timeline::with_hidden`].
    pub is_hidden: bool,
    pub start: Moment,
    pub notes: Option<Arc<str>>,
    pub transition: SlideTransition,
    /// Of its transition.
    pub timing: Timing,
}

choice! {
    /// Under any but `morph` the sprites change at once, and what the transition moves is the two whole pictures.
    pub enum SlideTransition {
        Morph = "morph",
        Fade = "fade",
        Push = "push",
        PushRight = "push-right",
        PushUp = "push-up",
        PushDown = "push-down",
        None = "none",
    }
}

impl Timeline {
    /// How many slides there are, without the hidden ones.
    pub fn slide_count(&self) -> usize {
        self.slides.last().map_or(0, |slide| slide.number)
    }

    /// The index of the slide that shows a number.
    pub fn slide_numbered(&self, number: usize) -> Option<usize> {
        (1..=self.slide_count()).contains(&number).then(|| self.slides.partition_point(|slide| slide.number < number))
    }

    /// The index of the first slide of this name, or else of the one with this number.
    pub fn slide_named(&self, name: &str) -> Option<usize> {
        let numbered = || self.slide_numbered(name.parse().ok()?);
        self.slides.iter().position(|slide| slide.name.as_deref() == Some(name)).or_else(numbered)
    }

    /// The index of the slide that a stop belongs to.
    pub fn slide_of(&self, stop: StopIndex) -> Option<usize> {
        self.slide_at(self[stop].moment)
    }

    /// The stops of a slide. There is at least one.
    pub fn stops_of_slide(&self, slide: usize) -> Range<StopIndex> {
        let first = |slide: usize| self.slides.get(slide).map(|slide| self.step_after(slide.start.before()));
        let start = first(slide).unwrap_or_default();
        start..first(slide + 1).unwrap_or(StopIndex(self.stops.len())).max(start + 1)
    }

    /// The stops that people mean by a number: those of that slide, or in a story without slides, that stop.
    pub fn stops_numbered(&self, number: usize) -> Option<Range<StopIndex>> {
        if self.slides.is_empty() {
            (1..=self.stops.len()).contains(&number).then(|| StopIndex(number - 1)..StopIndex(number))
        } else {
            self.slide_numbered(number).map(|slide| self.stops_of_slide(slide))
        }
    }

    /// The same for a slide's name, or a number as text.
    pub fn stops_named(&self, name: &str) -> Option<Range<StopIndex>> {
        let numbered = || self.stops_numbered(name.parse().ok()?);
        self.slide_named(name).map(|slide| self.stops_of_slide(slide)).or_else(numbered)
    }
}
