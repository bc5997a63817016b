//! A live `range` has no animation of its own to fade its ticks by, so it goes by those of what it reads.

use std::sync::Arc;

use crate::motion::Ticks;
use crate::scene::{SpriteView, View};
use crate::sprite::layer::{RANGE, Range};
use crate::timeline::{Moment, Track};
use crate::value::Input;

/// For this long after a rest and before one, the ticks are partly those of the rest.
const SETTLING: Ticks = Ticks(Ticks::PER_SECOND * 3 / 10);
/// How many changes of an input are looked at, on either side of the present one.
const NEAR_SEGMENTS: usize = 8;
/// How many inputs are followed, through those that are live themselves.
const MAX_INPUTS: usize = 32;

/// The times at which something begins to move and comes to rest.
type MovingTime = [Ticks; 2];

/// What began long ago, and never rests.
const ALWAYS: MovingTime = [Ticks(-SETTLING.0), Ticks::NEVER];

impl SpriteView<'_> {
    /// Its `range`, with what is needed to fade the ticks of a live one.
    pub(crate) fn ticked_range(self) -> Option<Arc<Range>> {
        let range = self.get(&RANGE)?;
        let (timeline, now) = (self.view.sampler.timeline, self.view.moment);
        let times = self.view.moving_times(self.target(&RANGE).inputs());
        self.view.sampler.changes_until(times.iter().map(|[_, end]| *end).max().unwrap_or(Ticks::ZERO));
        let Some([start, end]) = joined_around(now.ticks, times) else { return Some(range) };
        let settling = SETTLING.seconds().min((end.seconds() - start.seconds()) / 2.0);
        let share = |rest: Ticks| (1.0 - (rest.seconds() - now.ticks.seconds()).abs() / settling).max(0.0);
        let before = (start >= Ticks::ZERO)
            .then(|| (share(start), Moment { ticks: start, action: timeline.action_times.at(start).min(now.action) }));
        let after = (end < Ticks::NEVER)
            .then(|| (share(end), Moment { ticks: end, action: timeline.last_action_before(end, now.action, None) }));
        // This one only shows which ends move, where the rests are alike or there are none.
        let soon = (0.0, Moment { ticks: now.ticks + SETTLING, ..now });
        let read = |(share, moment)| Some((share, self.view.at(moment).sprite(self.id).get(&RANGE)?));
        let others: Vec<_> = [before, after, Some(soon)].into_iter().flatten().filter_map(read).collect();
        Some(Arc::new(range.moving(&others)))
    }

    /// When a track moves, around the present.
    fn add_moving_times(self, track: &Track, times: &mut Vec<MovingTime>) {
        let known = track.known(self.view.moment.action);
        let near =
            &track.segments[known.saturating_sub(NEAR_SEGMENTS)..track.segments.len().min(known + NEAR_SEGMENTS)];
        // A later change takes over, so an earlier one is over when that is.
        let mut cut_off = Ticks::NEVER;
        for segment in near.iter().rev() {
            let timing = segment.motion.as_ref().map(|motion| &motion.timing);
            cut_off = cut_off.min(timing.map_or(segment.start, |timing| timing.end()));
            // An endless animation runs on at a stop, so it is not at rest even where it begins.
            let lead = |is_endless| if is_endless { SETTLING } else { Ticks::ZERO };
            times.extend(timing.map(|timing| [timing.begins - lead(timing.animation.is_endless()), cut_off]));
        }
    }
}

impl View<'_> {
    fn moving_times(self, mut inputs: Vec<Input>) -> Vec<MovingTime> {
        let mut times = Vec::new();
        for _ in 0..MAX_INPUTS {
            let Some(input) = inputs.pop() else { break };
            let Input::Property(sprite, prop) = input else { return vec![ALWAYS] };
            let Some(sprite) = self.history(sprite).next() else { continue };
            if sprite.instance.cycle.is_some() {
                return vec![ALWAYS];
            }
            if let Some(track) = sprite.instance.track(prop) {
                sprite.add_moving_times(track, &mut times);
                inputs.extend(sprite.target(prop).inputs());
            }
        }
        times
    }
}

/// The unbroken time of movement that `now` is in.
fn joined_around(now: Ticks, mut times: Vec<MovingTime>) -> Option<MovingTime> {
    times.sort_unstable();
    times.dedup_by(|[start, end], [_, joined_end]| {
        let overlaps = start < joined_end;
        if overlaps {
            *joined_end = (*end).max(*joined_end);
        }
        overlaps
    });
    times.into_iter().find(|[start, end]| (*start..*end).contains(&now))
}
