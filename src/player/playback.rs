//! The story that is being played, and where in it: what the preview and a talk have in common.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::bookmark::{as_far_into, find_again};
use super::prepare::Preparer;
use super::stats::Stats;
use super::{PlayState, Reload, Revision, Transport, WindowFrame, WindowView};
use crate::motion::Ticks;
use crate::scene::{self, ActiveRun, CacheCounts, MorphCache, Picked, Viewport};
use crate::source::Report;
use crate::timeline::{Moment, Position, StopIndex, Timeline};

/// How much is played before a change, so that the eye is ready for it.
const LEAD_IN: Ticks = Ticks(Ticks::PER_SECOND / 4);
const WARNING_TIME: Duration = Duration::from_secs(10);

/// Where a story opens. Anywhere but at the beginning, it is paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartAt {
    Beginning,
    Time(Ticks),
    /// Counting from 0.
    Stop(StopIndex),
    /// A stop of the story with its hidden slides.
    HiddenStop(StopIndex),
}

pub struct Playback {
    /// The last revision without errors, or the latest while there has been none.
    good: Arc<Revision>,
    /// That one, or the same with its hidden slides.
    shown: Arc<Revision>,
    latest: Arc<Revision>,
    transport: Transport,
    /// Where it opened, until it is moved from there by hand.
    start: Option<StartAt>,
    /// The instant that the transport stands for. Time begins to pass with the first frame.
    clock: Option<Instant>,
    cache: MorphCache,
    preparer: Preparer,
    /// The step of the shown revision that was last prepared for, and at what size.
    prepared: Option<(StopIndex, Viewport)>,
    /// The first action that was changed by the last save to change any.
    change: Option<Moment>,
    /// The end of a save whose picture is yet to be shown.
    saved: Option<Instant>,
    /// What has gone wrong with drawing, and until when that is shown.
    warning: Option<(String, Instant)>,
    pub stats: Option<Stats>,
    pub is_muted: bool,
}

impl Playback {
    pub fn new(revision: Arc<Revision>, start: StartAt, keeps_stats: bool) -> Self {
        let preparer = Preparer::new();
        let mut playback = Self {
            transport: Transport::default(),
            good: revision.clone(),
            shown: revision.clone(),
            latest: revision,
            start: Some(start),
            clock: None,
            cache: MorphCache::backed_by(preparer.reserve.clone()),
            preparer,
            prepared: None,
            change: None,
            saved: None,
            warning: None,
            stats: keeps_stats.then(Stats::default),
            is_muted: false,
        };
        playback.open_at(start);
        playback.preparer.make_thumbnails(&playback.all_slides().timeline);
        playback
    }

    fn open_at(&mut self, start: StartAt) {
        self.shown = self.version(matches!(start, StartAt::HiddenStop(_))).clone();
        self.transport = match start {
            StartAt::Beginning => Transport::default(),
            StartAt::Time(ticks) => Transport::paused_at(self.timeline().at(ticks)),
            StartAt::Stop(index) | StartAt::HiddenStop(index) => Transport::paused_at(self.timeline().at_stop(index)),
        };
    }

    fn version(&self, with_hidden: bool) -> &Arc<Revision> {
        self.good.with_hidden.as_ref().filter(|_| with_hidden).unwrap_or(&self.good)
    }

    pub fn without_hidden(&self) -> &Arc<Revision> {
        &self.good
    }

    /// The story with its hidden slides, whether or not they are being played.
    pub fn all_slides(&self) -> &Arc<Revision> {
        self.version(true)
    }

    /// The current step, as one of [`Self::all_slides`].
    pub fn step_among_all(&self) -> StopIndex {
        self.step_in(self.all_slides())
    }

    /// The current position, likewise.
    pub(super) fn position_among_all(&self) -> Position {
        as_far_into(self.step_among_all(), &self.transport, &self.shown, self.all_slides())
    }

    fn step_in(&self, version: &Arc<Revision>) -> StopIndex {
        let step = self.transport.step();
        if Arc::ptr_eq(version, &self.shown) { step } else { version.counterpart(&self.shown, step) }
    }

    pub fn plays_hidden(&self) -> bool {
        !Arc::ptr_eq(&self.shown, &self.good)
    }

    /// Plays the story with its hidden slides or without them, from the same place.
    pub fn play_hidden(&mut self, with_hidden: bool) {
        let version = self.version(with_hidden).clone();
        if !Arc::ptr_eq(&version, &self.shown) {
            let position = as_far_into(self.step_in(&version), &self.transport, &self.shown, &version);
            self.transport.seek(&version.timeline, position);
            (self.shown, self.prepared, self.change) = (version, None, None);
        }
    }

    pub fn revision(&self) -> &Arc<Revision> {
        &self.shown
    }

    pub fn timeline(&self) -> &Timeline {
        &self.shown.timeline
    }

    pub fn transport(&self) -> &Transport {
        &self.transport
    }

    /// What is wrong with the latest save, which may not be the one that is shown.
    pub fn report(&self) -> &Report {
        &self.latest.report
    }

    /// Has a message shown for a while to the author or the speaker, and never to an audience.
    pub fn warn(&mut self, message: String, now: Instant) {
        self.warning = Some((message, now + WARNING_TIME));
    }

    /// The message to show now, and when it goes.
    pub fn warning(&self, now: Instant) -> Option<&(String, Instant)> {
        self.warning.as_ref().filter(|(_, until)| *until > now)
    }

    /// The counts of the morph cache, and of the alignments that are prepared.
    pub fn cache_counts(&self) -> [CacheCounts; 2] {
        [self.cache.counts(), self.preparer.reserve.counts()]
    }

    /// The clips and animated images that are there now.
    pub(super) fn clips(&self) -> impl Iterator<Item = ActiveRun<'_>> {
        let runs = scene::active_runs(self.timeline(), self.transport.position());
        runs.into_iter().filter(|active| self.timeline().is_seen(active.run))
    }

    /// The instant that the transport stands for, from the first frame on.
    pub(super) fn clock(&self) -> Option<Instant> {
        self.clock
    }

    /// Lets the time up to `now` pass.
    pub fn catch_up(&mut self, now: Instant) {
        let Some(clock) = &mut self.clock else { return };
        self.transport.advance(&self.shown.timeline, now.saturating_duration_since(*clock).into());
        *clock = now.max(*clock);
    }

    /// Gives the transport a command.
    pub fn drive(&mut self, now: Instant, command: impl FnOnce(&mut Transport, &Timeline)) {
        self.catch_up(now);
        // The clock may be a frame ahead. What starts now is to have moved by the next frame.
        if !self.transport.is_moving() {
            self.clock = self.clock.and(Some(now));
        }
        command(&mut self.transport, &self.shown.timeline);
        self.start = None;
    }

    /// Plays from just before the first action that the last save changed. Says whether there was one.
    pub fn replay_change(&mut self, now: Instant) -> bool {
        let Some(change) = self.change else { return false };
        self.drive(now, |transport, timeline| {
            let stop = timeline.step_after(change);
            let span = timeline.step_span(stop);
            let ticks = (change.ticks - LEAD_IN).clamp(span.start, span.end);
            transport.play_from(timeline, Position { ticks, stop, ..Position::default() });
        });
        true
    }

    pub fn reload(&mut self, Reload { revision, saved }: Reload, now: Instant) {
        self.catch_up(now);
        self.latest = revision.clone();
        self.saved = saved;
        self.warning.take_if(|_| saved.is_some());
        let was_broken = self.shown.report.has_errors();
        if revision.report.has_errors() && !was_broken {
            return;
        }
        // What has been shown so far may have been too little to hold the place that was asked for.
        let is_empty = self.shown.is_blank() || was_broken && self.timeline().actions.is_empty();
        let (before, plays_hidden) = (self.shown.clone(), self.plays_hidden());
        (self.good, self.prepared) = (revision, None);
        self.shown = self.version(plays_hidden).clone();
        match self.start.filter(|start| is_empty || was_broken && *start != StartAt::Beginning) {
            Some(start) => self.open_at(start),
            None => self.transport.seek(&self.shown.timeline, find_again(&self.transport, &before, &self.shown)),
        }
        self.change = self.shown.first_change(&before).or(self.change);
        self.preparer.make_thumbnails(&self.all_slides().timeline);
    }

    /// The story alone, as it will be when this frame reaches the display.
    pub fn paint(&mut self, view: WindowView, now: Instant) -> WindowFrame {
        self.clock.get_or_insert(now + view.latency);
        self.catch_up(now + view.latency);
        let painted = scene::paint_keeping(self.timeline(), self.transport.position(), view.viewport, &self.cache);
        self.cache.sweep();
        self.prepare(view.viewport);
        let moves = self.transport.is_moving() || painted.runs_on && self.transport.motion() == PlayState::Holding;
        WindowFrame { list: painted.list, again: moves.then_some(now), cursor: Some(Default::default()) }
    }

    /// Prepares once at each stop, and at once for a revision that is new.
    fn prepare(&mut self, viewport: Viewport) {
        let (step, is_due) = (self.transport.step(), !self.transport.is_moving() || self.prepared.is_none());
        if is_due && self.prepared.replace((step, viewport)) != Some((step, viewport)) {
            let steps = if self.transport.is_at_stop(self.timeline()) { [step + 1, step] } else { [step, step + 1] };
            self.preparer.prepare(self.shown.clone(), steps, viewport);
        }
    }

    /// The sprite at a point of the canvas.
    pub fn pick(&self, point: kurbo::Point) -> Option<Picked> {
        scene::pick(self.timeline(), self.transport.position(), point, &self.cache)
    }

    /// Notes that a frame has been handed to the display, and how long it took.
    pub(super) fn count_frame(&mut self, took: Duration) {
        let (Some(stats), saved) = (&mut self.stats, self.saved.take()) else { return };
        let counts = self.cache.counts();
        stats.frames.add_time(took);
        stats.entries.add(counts.entries as f32);
        stats.alignments = counts.alignments;
        if let Some(saved) = saved {
            stats.reloads.add_time(saved.elapsed());
        }
    }
}
