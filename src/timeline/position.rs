//! Places in a story.

use super::Timeline;
use crate::motion::Ticks;

/// Counts the actions in the order in which they take effect, so that one instant has a before and an after.
pub type ActionIndex = u32;

/// A time, and how many actions have happened. With an earlier step, it shows what would have been without the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moment {
    pub ticks: Ticks,
    pub step: ActionIndex,
}

impl Moment {
    /// The same time, without the latest action.
    #[must_use]
    pub fn before(self) -> Self {
        Self { step: self.step.saturating_sub(1), ..self }
    }
}

/// The last step at each time at which something happens.
#[derive(Debug, Default)]
pub struct ActionTimes(Vec<Moment>);

impl ActionTimes {
    pub fn record(&mut self, moment: Moment) {
        self.0.pop_if(|last| last.ticks == moment.ticks);
        self.0.push(moment);
    }

    pub fn at(&self, ticks: Ticks) -> ActionIndex {
        self.0[..self.0.partition_point(|moment| moment.ticks <= ticks)].last().map_or(0, |moment| moment.step)
    }
}

/// The time spent holding at stops, during which only endless animations and `time` run on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Holds {
    /// The index of each stop that was held, and the total up to and including it.
    totals: Vec<(usize, Ticks)>,
}

impl Holds {
    pub fn is_empty(&self) -> bool {
        self.totals.is_empty()
    }

    /// Adds to the time held at a stop, and forgets any later stop.
    pub fn add(&mut self, stop: usize, ticks: Ticks) {
        self.forget_from(stop + 1);
        let total = self.totals.last().map_or(ticks, |last| last.1 + ticks);
        self.totals.pop_if(|last| last.0 == stop);
        self.totals.push((stop, total));
    }

    pub fn forget_from(&mut self, stop: usize) {
        self.totals.truncate(self.totals.partition_point(|(index, _)| *index < stop));
    }

    /// The time held at all stops up to a step.
    pub fn until(&self, step: ActionIndex, timeline: &Timeline) -> Ticks {
        let reached =
            |(stop, _): &(usize, Ticks)| timeline.stops.get(*stop).is_some_and(|stop| stop.moment.step <= step);
        self.totals[..self.totals.partition_point(reached)].last().map_or(Ticks::ZERO, |last| last.1)
    }
}

/// Everything that a picture depends on besides the story.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Position {
    pub ticks: Ticks,
    /// How many stops have been left behind. At the time of the next one, the position is at that stop.
    pub passed: usize,
    pub holds: Holds,
}

impl Timeline {
    /// The position at a time, after every action up to and including it. A time past the end is the end.
    pub fn at(&self, ticks: Ticks) -> Position {
        let ticks = ticks.clamp(Ticks::ZERO, self.duration);
        let passed = self.stops.partition_point(|stop| stop.moment.ticks <= ticks).min(self.stops.len() - 1);
        Position { ticks, passed, holds: Holds::default() }
    }

    /// The position at a stop, counting from 0. One past the last is the last.
    pub fn at_stop(&self, index: usize) -> Position {
        let passed = index.min(self.stops.len() - 1);
        Position { ticks: self.stops[passed].moment.ticks, passed, holds: Holds::default() }
    }

    pub fn end(&self) -> Position {
        self.at_stop(usize::MAX)
    }

    pub fn moment(&self, position: &Position) -> Moment {
        let next_stop = self.stops[position.passed.min(self.stops.len() - 1)].moment;
        if position.ticks >= next_stop.ticks {
            next_stop
        } else {
            Moment { ticks: position.ticks, step: self.steps.at(position.ticks) }
        }
    }
}
