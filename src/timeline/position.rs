//! Places in a story.

use std::ops::Range;

use super::{ActionIndex, StopIndex, Timeline};
use crate::motion::Ticks;

/// A time, and how many actions have happened. With an earlier action, it shows what would have been without the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moment {
    pub ticks: Ticks,
    pub action: ActionIndex,
}

impl Moment {
    /// The same time, without the latest action.
    #[must_use]
    pub fn before(self) -> Self {
        Self { action: self.action.previous(), ..self }
    }
}

/// The last action at each time at which something happens.
#[derive(Debug, Default)]
pub struct ActionTimes(Vec<Moment>);

impl ActionTimes {
    pub fn record(&mut self, moment: Moment) {
        self.0.pop_if(|last| last.ticks == moment.ticks);
        self.0.push(moment);
    }

    /// Those after one moment, up to and including another.
    pub fn between(&self, from: Moment, to: Moment) -> &[Moment] {
        let up_to = |end: Moment| self.0.partition_point(|it| (it.ticks, it.action) <= (end.ticks, end.action));
        self.0.get(up_to(from)..up_to(to)).unwrap_or_default()
    }

    pub fn at(&self, ticks: Ticks) -> ActionIndex {
        self.0[..self.0.partition_point(|moment| moment.ticks <= ticks)]
            .last()
            .map_or(ActionIndex::START, |moment| moment.action)
    }
}

/// The time spent holding at stops, during which only endless animations and `time` run on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Holds {
    /// The index of each stop that was held, and the total up to and including it.
    totals: Vec<(StopIndex, Ticks)>,
}

impl Holds {
    pub fn is_empty(&self) -> bool {
        self.totals.is_empty()
    }

    /// Adds to the time held at a stop, and forgets any later stop.
    pub fn add(&mut self, stop: StopIndex, ticks: Ticks) {
        self.forget_from(stop + 1);
        let total = self.totals.last().map_or(ticks, |last| last.1 + ticks);
        self.totals.pop_if(|last| last.0 == stop);
        self.totals.push((stop, total));
    }

    /// The time held at one stop, if it was held.
    pub fn at(&self, stop: StopIndex) -> Option<Ticks> {
        let index = self.totals.binary_search_by_key(&stop, |(held, _)| *held).ok()?;
        Some(self.totals[index].1 - self.totals[..index].last().map_or(Ticks::ZERO, |before| before.1))
    }

    /// Follows a stop to its index in an edited story. The stops before it move with it.
    pub fn renumber(&mut self, from: StopIndex, to: StopIndex) {
        for (stop, _) in &mut self.totals {
            *stop = *stop + to.0 - from.0;
        }
        // Of those that meet at the first stop, the last has the whole total.
        let first = self.totals.partition_point(|(stop, _)| *stop == StopIndex::FIRST);
        self.totals.drain(..first.saturating_sub(1));
    }

    pub fn forget_from(&mut self, stop: StopIndex) {
        self.totals.truncate(self.totals.partition_point(|(index, _)| *index < stop));
    }

    /// The time held at all stops up to an action.
    pub fn until(&self, action: ActionIndex, timeline: &Timeline) -> Ticks {
        let reached = |(stop, _): &(StopIndex, Ticks)| {
            timeline.stops.get(stop.0).is_some_and(|stop| stop.moment.action <= action)
        };
        self.totals[..self.totals.partition_point(reached)].last().map_or(Ticks::ZERO, |last| last.1)
    }
}

/// Everything that a picture depends on besides the story.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Position {
    pub ticks: Ticks,
    /// The first stop that has not been left behind. At its time, the position is at that stop.
    pub stop: StopIndex,
    pub holds: Holds,
}

impl Timeline {
    /// The position at a time, after every action up to and including it. A time past the end is the end.
    pub fn at(&self, ticks: Ticks) -> Position {
        let ticks = ticks.clamp(Ticks::ZERO, self.duration);
        let stop = StopIndex(self.stops.partition_point(|stop| stop.moment.ticks <= ticks)).min(self.last_stop());
        Position { ticks, stop, holds: Holds::default() }
    }

    /// The position at a stop. One past the last is the last.
    pub fn at_stop(&self, stop: StopIndex) -> Position {
        let stop = stop.min(self.last_stop());
        Position { ticks: self[stop].moment.ticks, stop, holds: Holds::default() }
    }

    pub fn end(&self) -> Position {
        self.at_stop(self.last_stop())
    }

    /// The times at which the step that leads to a stop begins and ends.
    pub fn step_span(&self, step: StopIndex) -> Range<Ticks> {
        let time = |stop: StopIndex| self[stop].moment.ticks;
        step.previous().map_or(Ticks::ZERO, time)..time(step)
    }

    /// The step in which the action that follows a moment happens.
    pub fn step_after(&self, moment: Moment) -> StopIndex {
        StopIndex(self.stops.partition_point(|stop| stop.moment.action <= moment.action)).min(self.last_stop())
    }

    pub fn moment(&self, position: &Position) -> Moment {
        let next_stop = self[position.stop.min(self.last_stop())].moment;
        if position.ticks >= next_stop.ticks {
            next_stop
        } else {
            Moment { ticks: position.ticks, action: self.action_times.at(position.ticks) }
        }
    }
}
