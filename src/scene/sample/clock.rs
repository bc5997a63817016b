//! The time as an instance sees it. One in a looping story has a clock of its own.

use smallvec::{SmallVec, smallvec};

use crate::motion::Ticks;
use crate::scene::SpriteView;
use crate::timeline::{ActionIndex, Moment, Timing};

impl SpriteView<'_> {
    pub(crate) fn has_happened(self, step: ActionIndex) -> bool {
        step <= self.moment_for(step).step
    }

    /// The moment on each clock that drives it, with the step after which that clock applies. Later steps come first.
    fn clocks(self) -> SmallVec<[(ActionIndex, Moment); 3]> {
        let (sampler, cycles) = (self.view.sampler, &self.view.sampler.timeline.cycles);
        let chain: SmallVec<[usize; 2]> =
            std::iter::successors(self.instance.cycle, |cycle| cycles[*cycle].outer).collect();
        let mut clocks: SmallVec<[_; 3]> = smallvec![(0, self.view.moment)];
        let mut innermost = 0;
        // A loop splits the clock around it in three: the steps after it, its own, and those before it.
        for cycle in chain.into_iter().rev().map(|cycle| &cycles[cycle]) {
            let (after, outer) = clocks[innermost];
            if outer.step > cycle.last_step {
                let elapsed =
                    outer.ticks - cycle.start.ticks + sampler.held(outer.step) - sampler.held(cycle.start.step);
                let ticks = cycle.start.ticks + Ticks(elapsed.0.rem_euclid(cycle.period.0));
                let own = Moment { ticks, step: cycle.steps.at(ticks).max(cycle.start.step) };
                clocks[innermost].0 = cycle.last_step;
                innermost += 1;
                clocks.insert_many(
                    innermost,
                    [(cycle.start.step, own), (after, Moment { step: cycle.start.step, ..outer })],
                );
            }
        }
        clocks
    }

    /// The first result of `find` that was made in the steps of the clock that it was found on.
    pub(crate) fn on_its_clock<T>(self, find: impl Fn(Moment) -> Option<(ActionIndex, T)>) -> Option<T> {
        if self.instance.cycle.is_none() {
            return find(self.view.moment).map(|(_, found)| found);
        }
        let on = |(after, moment)| find(moment).filter(|(step, _)| *step > after);
        self.clocks().into_iter().find_map(on).map(|(_, found)| found)
    }

    /// The moment by which to judge what was done at a step.
    pub(crate) fn moment_for(self, step: ActionIndex) -> Moment {
        self.on_its_clock(|moment| Some((step, moment))).unwrap_or(self.view.moment)
    }

    /// How many of these items, which are in the order of their steps, there are by now.
    pub(crate) fn known<T>(self, items: &[T], step: impl Fn(&T) -> ActionIndex) -> usize {
        let find = |moment: Moment| {
            let count = items.partition_point(|item| step(item) <= moment.step);
            items[..count].last().map(|last| (step(last), count))
        };
        self.on_its_clock(find).unwrap_or(0)
    }

    /// The time since an animation's delay ended.
    pub(crate) fn elapsed(self, timing: &Timing) -> Ticks {
        let (moment, sampler) = (self.moment_for(timing.step), self.view.sampler);
        let held = if timing.animation.is_endless() {
            sampler.held(moment.step) - sampler.held(timing.step)
        } else {
            Ticks::ZERO
        };
        moment.ticks - timing.begins + held
    }
}
