//! The time as an instance sees it. One in a looping story has a clock of its own.
//!
//! A looping file's story is compiled once, and its actions are replayed by wrapping the time. Say that action 5
//! creates a spinner at 2 s, whose story has a period of 1 s, with action 6 at 2 s and action 7 at 2.5 s. At 4 s,
//! action 8 of the outer story recolours a child of the spinner. At 4.3 s that child has three clocks:
//!
//! | for actions | time | latest action | |
//! |---|---|---|---|
//! | after 7 | 4.3 s | 8 | the outer story goes on |
//! | after 5 | 2.3 s | 6 | the third time round, in which action 7 is still to come |
//! | up to 5 | 4.3 s | 5 | what began before the loop, such as an entrance, is not repeated |
//!
//! A search of a track tries the clocks in that order, and takes a result only from the clock that it belongs to.

use smallvec::{SmallVec, smallvec};

use crate::motion::Ticks;
use crate::scene::SpriteView;
use crate::timeline::{ActionIndex, Moment, Timing};

impl SpriteView<'_> {
    pub(crate) fn has_happened(self, action: ActionIndex) -> bool {
        action <= self.moment_for(action).action
    }

    /// The moment on each of its clocks, with the action after which that clock applies. Later actions come first.
    fn clocks(self) -> SmallVec<[(ActionIndex, Moment); 3]> {
        let (sampler, cycles) = (self.view.sampler, &self.view.sampler.timeline.cycles);
        let chain: SmallVec<[usize; 2]> =
            std::iter::successors(self.instance.cycle, |cycle| cycles[*cycle].outer).collect();
        let mut clocks: SmallVec<[_; 3]> = smallvec![(ActionIndex::START, self.view.moment)];
        let mut innermost = 0;
        // A loop splits the clock around it in three: the actions after it, its own, and those before it.
        for cycle in chain.into_iter().rev().map(|cycle| &cycles[cycle]) {
            let (after, outer) = clocks[innermost];
            if outer.action > cycle.last_action {
                let elapsed =
                    outer.ticks - cycle.start.ticks + sampler.held(outer.action) - sampler.held(cycle.start.action);
                let ticks = cycle.start.ticks + Ticks(elapsed.0.rem_euclid(cycle.period.0));
                let own = Moment { ticks, action: cycle.action_times.at(ticks).max(cycle.start.action) };
                clocks[innermost].0 = cycle.last_action;
                innermost += 1;
                clocks.insert_many(
                    innermost,
                    [(cycle.start.action, own), (after, Moment { action: cycle.start.action, ..outer })],
                );
            }
        }
        clocks
    }

    /// Searches on each clock in turn. `find` gives a result with its action, which has to be one of that clock's.
    pub(crate) fn on_its_clock<T>(self, find: impl Fn(Moment) -> Option<(ActionIndex, T)>) -> Option<T> {
        if self.instance.cycle.is_none() {
            return find(self.view.moment).map(|(_, found)| found);
        }
        let on = |(after, moment)| find(moment).filter(|(action, _)| *action > after);
        self.clocks().into_iter().find_map(on).map(|(_, found)| found)
    }

    /// The moment by which to judge what was done at an action.
    pub(crate) fn moment_for(self, action: ActionIndex) -> Moment {
        self.on_its_clock(|moment| Some((action, moment))).unwrap_or(self.view.moment)
    }

    /// How many of these items, which are in the order of their actions, there are by now.
    pub(crate) fn known<T>(self, items: &[T], action: impl Fn(&T) -> ActionIndex) -> usize {
        let find = |moment: Moment| {
            let count = items.partition_point(|item| action(item) <= moment.action);
            items[..count].last().map(|last| (action(last), count))
        };
        self.on_its_clock(find).unwrap_or(0)
    }

    /// The time since an animation's delay ended.
    pub(crate) fn elapsed(self, timing: &Timing) -> Ticks {
        let (moment, sampler) = (self.moment_for(timing.action), self.view.sampler);
        sampler.changes_until(timing.end());
        let held = if timing.animation.is_endless() {
            sampler.held(moment.action) - sampler.held(timing.action)
        } else {
            Ticks::ZERO
        };
        moment.ticks - timing.begins + held
    }
}
