//! The story's course in time: its stops, slides, loops and end.

use std::sync::Arc;

use super::TimelineBuilder;
use crate::motion::Ticks;
use crate::source::Span;
use crate::timeline::{ActionIndex, ActionTimes, Cycle, InstanceId, ListedAction, Moment, Slide, Stop, Timeline};

/// One period of a looping story, while it is being run.
pub struct OpenCycle {
    start: Moment,
    outer_times: ActionTimes,
}

impl TimelineBuilder {
    pub fn advance_to(&mut self, ticks: Ticks) {
        self.needs_stop |= ticks > self.now.ticks;
        self.now.ticks = ticks;
    }

    /// Whether anything has happened since the last stop.
    pub fn needs_stop(&self) -> bool {
        self.needs_stop
    }

    pub fn set_needs_stop(&mut self, needs_stop: bool) {
        self.needs_stop = needs_stop;
    }

    /// Gives the next stop notes, which come before those of its `pause`.
    pub fn set_step_notes(&mut self, notes: Arc<str>) {
        self.step_notes = Some(notes);
        self.needs_stop = true;
    }

    pub fn stop(&mut self, notes: Option<Arc<str>>) {
        let notes = match (self.step_notes.take(), notes) {
            (Some(of_step), Some(of_pause)) => Some(format!("{}\n\n{of_pause}", of_step.trim_end()).into()),
            (of_step, of_pause) => of_step.or(of_pause),
        };
        self.now.action = self.now.action.next();
        self.timeline.action_times.record(self.now);
        let (voice, hold) = self.take_narration(self.now);
        self.timeline.stops.push(Stop { moment: self.now, notes, voice, hold });
        self.needs_stop = false;
    }

    pub fn add_slide(&mut self, slide: Slide) {
        self.timeline.slides.push(slide);
    }

    /// Adds a top-level action to the timeline's list. `before` is the index of the one before it.
    pub fn list_action(&mut self, before: ActionIndex, span: Span) {
        self.timeline.actions.push(ListedAction { moment: Moment { action: before, ..self.now }, span });
    }

    /// Moves the last listed action to now, for one that takes effect only after a stop.
    pub fn postpone_listed_action(&mut self) {
        if let Some(listed) = self.timeline.actions.last_mut() {
            listed.moment = self.now;
        }
    }

    pub fn begin_cycle(&mut self) -> OpenCycle {
        OpenCycle { start: self.now, outer_times: std::mem::take(&mut self.timeline.action_times) }
    }

    /// Makes what has happened in `owner` since [`Self::begin_cycle`] repeat, and goes back to that time.
    pub fn end_cycle(&mut self, OpenCycle { start, outer_times }: OpenCycle, owner: InstanceId, period: Ticks) {
        let action_times = std::mem::replace(&mut self.timeline.action_times, outer_times);
        let (cycle, last_action) = (self.timeline.cycles.len(), self.now.action);
        self.timeline.cycles.push(Cycle { start, last_action, period, action_times, outer: None });
        let mut members = vec![owner];
        while let Some(member) = members.pop() {
            let Timeline { instances, cycles, .. } = &mut self.timeline;
            let instance = &mut instances[member.0 as usize];
            members.extend(instance.children.iter().flat_map(|children| &children.all));
            instance.replay(start.action.next()..last_action.next());
            let outermost =
                std::iter::successors(Some(*instance.cycle.get_or_insert(cycle)), |inner| cycles[*inner].outer).last();
            if let Some(inner) = outermost.filter(|inner| *inner != cycle) {
                cycles[inner].outer = Some(cycle);
            }
        }
        self.now = Moment { ticks: start.ticks, action: last_action.next() };
        self.timeline.action_times.record(self.now);
    }

    /// Ends the story with its last stop. `busy_until` is the end of its last finite animation.
    pub fn close(&mut self, busy_until: Ticks, period: Option<Ticks>) {
        let end = busy_until.max(self.now.ticks);
        if period.is_none() && (self.needs_stop || end > self.now.ticks || self.timeline.stops.is_empty()) {
            self.now.ticks = end;
            self.stop(None);
        }
        (self.timeline.duration, self.timeline.loops) = (period.unwrap_or(end), period.is_some());
        if let Some(ticks) = period {
            self.timeline.stops.retain(|stop| stop.moment.ticks < ticks);
            let moment = Moment { ticks, action: self.timeline.action_times.at(ticks) };
            let (voice, hold) = self.take_narration(moment);
            self.timeline.stops.push(Stop { moment, notes: self.step_notes.take(), voice, hold });
        }
        self.timeline.seal();
    }
}
