//! How far each clip and sound has got at a position, and how loud it is.
//!
//! The *age* of a run is the story time since its start, and the time held at the stops since then.

use crate::motion::Ticks;
use crate::scene::{MorphCache, Sampler, SpriteView, View};
use crate::sprite::media::{RUN, VOLUME};
use crate::timeline::{ActionIndex, MediaRun, Moment, Position, Timeline};
use crate::value::{FromValue, World};

/// A run that has begun and has not been taken away. It may have played to its end.
pub struct ActiveRun<'a> {
    /// Among the timeline's runs.
    pub index: usize,
    pub run: &'a MediaRun,
    pub age: Ticks,
    pub volume: f64,
    /// Whether it is story time, and the story is at a stop.
    pub is_held: bool,
}

impl ActiveRun<'_> {
    /// Whether it goes on as time passes.
    pub fn is_playing(&self) -> bool {
        !self.is_held && !self.run.excerpt.is_over(self.age)
    }
}

pub fn active_runs<'a>(timeline: &'a Timeline, position: &Position) -> Vec<ActiveRun<'a>> {
    if timeline.runs.is_empty() {
        return Vec::new();
    }
    let cache = MorphCache::default();
    let sampler = Sampler::new(timeline, &position.holds, &cache);
    let view = sampler.view(timeline.moment(position));
    let is_at_stop = view.moment == timeline[position.stop.min(timeline.last_stop())].moment;
    let active = |(index, run): (usize, &'a MediaRun)| {
        let fade = view.run_fade(run)?;
        let own = run.instance.filter(|_| run.has_sound(false)).map(|id| view.property(timeline[id].identity, &VOLUME));
        let volume = own.map_or(1.0, f64::from_value).max(0.0) * fade;
        let is_held = is_at_stop && run.is_story_time && !view.is_replayed(run, run.start.action);
        Some(ActiveRun { index, run, age: view.run_age(run), volume, is_held })
    };
    timeline.runs.iter().enumerate().filter_map(active).collect()
}

/// How much longer the voice and the clips that end by themselves play, if the story holds at this position.
pub fn time_left_to_play(timeline: &Timeline, position: &Position) -> Ticks {
    let left = |ActiveRun { run, age, is_held, .. }: ActiveRun| {
        let is_replayed = run.instance.is_some_and(|id| timeline.is_replayed(run.start.action, id));
        let counts = (run.is_voice() || timeline.is_seen(run)) && !is_held && !is_replayed;
        Some(run.excerpt.length().filter(|_| counts)? - age)
    };
    active_runs(timeline, position).into_iter().filter_map(left).fold(Ticks::ZERO, Ticks::max)
}

impl View<'_> {
    fn is_replayed(self, run: &MediaRun, action: ActionIndex) -> bool {
        run.instance.is_some_and(|id| self.sampler.timeline.is_replayed(action, id))
    }

    /// The moment by which to judge an action that began or ended a run.
    fn run_moment(self, run: &MediaRun, action: ActionIndex) -> Moment {
        run.instance
            .filter(|_| self.is_replayed(run, action))
            .map_or(self.moment, |id| self.sprite(id).moment_for(action))
    }

    fn run_age(self, run: &MediaRun) -> Ticks {
        let moment = self.run_moment(run, run.start.action);
        let held = |action| self.sampler.holds.until(action, self.sampler.timeline);
        let since_start = if run.is_story_time { Ticks::ZERO } else { held(moment.action) - held(run.start.action) };
        moment.ticks - run.start.ticks + since_start
    }

    /// 1 until a run is taken away, and then less while it leaves. `None` before its start and after that.
    fn run_fade(self, run: &MediaRun) -> Option<f64> {
        if self.run_moment(run, run.start.action).action < run.start.action {
            return None;
        }
        // A looping story is replayed for as long as its layer is there.
        if let Some(id) = run.instance.filter(|_| self.is_replayed(run, run.start.action))
            && !self.sampler.timeline.lineage(id).all(|outer| outer == id || self.sprite(outer).is_present())
        {
            return None;
        }
        let Some(end) = run.end else { return Some(1.0) };
        let now = self.run_moment(run, end.moment.action);
        if now.action < end.moment.action {
            return Some(1.0);
        }
        (now.ticks < end.gone).then(|| (end.gone - now.ticks).seconds() / (end.gone - end.moment.ticks).seconds())
    }
}

impl SpriteView<'_> {
    /// For how long it has played its file.
    pub(super) fn age(self) -> Option<Ticks> {
        let sampler = self.view.sampler;
        let run = sampler.timeline.runs.get(self.get(&RUN)? as usize)?;
        // Even at its first frame, since what is kept would be shown to samplers that play it.
        sampler.changes_until(Ticks::NEVER);
        if (sampler.shows_first_frames)(self.instance.kind) {
            return None;
        }
        let age = self.view.run_age(run);
        // A clip that has ended asks for no more frames. A memo must still know that it depends on the time held.
        if !run.is_story_time && (!run.excerpt.is_over(age) || sampler.in_memo()) {
            sampler.held(self.view.moment.action);
        }
        Some(age)
    }
}
