//! The time as an instance sees it. One in a looping story has a clock of its own.

use smallvec::{SmallVec, smallvec};

use crate::motion::Ticks;
use crate::scene::SpriteView;
use crate::timeline::{ActionIndex, Moment, Timing};

impl SpriteView<'_> {
    pub(crate) fn has_happened(self, action: ActionIndex) -> bool {
        action <= self.moment_for(action).action
    }

    /// The moment on each clock that drives it, with the action after which that clock applies. Later actions come first.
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

    /// The first result of `find` that was made in the actions of the clock that it was found on.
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
        let held = if timing.animation.is_endless() {
            sampler.held(moment.action) - sampler.held(timing.action)
        } else {
            Ticks::ZERO
        };
        moment.ticks - timing.begins + held
    }
}
