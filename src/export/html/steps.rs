//! Which positions a web page records: each step up to its stop, and then one round of whatever runs on there.

use std::ops::Range;

use crate::display::{Command, Item, Recipe};
use crate::motion::{Animation, Curve, Repeat, Ticks};
use crate::scene::{self, ActiveRun, MorphCache, Sampler, Viewport};
use crate::timeline::{Holds, InstanceId, Position, StopIndex, Timeline, Track};

/// Loops whose common period is longer are recorded for the longest of them, and the others jump.
const MAX_PERIOD: Ticks = Ticks(30 * Ticks::PER_SECOND);
/// How long, and at how many frames a second, to record what follows `time` and has no period.
const APERIODIC: (Ticks, f64) = (Ticks(10 * Ticks::PER_SECOND), 30.0);
/// Likewise for a shader, which costs a picture a frame. It is played forwards and backwards in turn.
const SHADED: (Ticks, f64) = (Ticks(3 * Ticks::PER_SECOND), 15.0);
/// A picture that is the same after holding for each of these seconds is taken to stand still.
const PROBES: [f64; 4] = [0.137, 0.71, 2.33, 7.19];

pub struct RecordedStep {
    pub stop: StopIndex,
    start: Ticks,
    pub length: Ticks,
    /// How many frames come before that of the stop.
    pub frames: usize,
    pub idle: Option<Idle>,
}

/// The frames that repeat while a stop is held. The stop's own is the first.
#[derive(Clone, Copy)]
pub struct Idle {
    pub period: Ticks,
    pub frames: usize,
    pub is_yoyo: bool,
}

pub fn steps(timeline: &Timeline, viewport: Viewport, fps: f64) -> Vec<RecordedStep> {
    let loops = Loops::new(timeline);
    let cache = MorphCache::default();
    let step = |stop: StopIndex| {
        let Range { start, end } = timeline.step_span(stop);
        let length = end - start;
        let idle = idle(&loops, stop, viewport, fps, &cache);
        cache.sweep();
        RecordedStep { stop, start, length, frames: (length.seconds() * fps).ceil() as usize, idle }
    };
    timeline.stop_indices().map(step).collect()
}

/// Every recorded frame, as its step and its number within that.
pub fn frames(steps: &[RecordedStep]) -> impl Iterator<Item = (&RecordedStep, usize)> {
    steps.iter().flat_map(|step| (0..step.count()).map(move |frame| (step, frame)))
}

/// The recorded frame that is nearest to a story time.
pub fn frame_at(steps: &[RecordedStep], ticks: Ticks) -> Option<usize> {
    let index = steps.partition_point(|step| step.start + step.length <= ticks);
    let step = steps.get(index)?;
    let within = (step.frames as f64 * (ticks - step.start).seconds() / step.length.seconds()).round() as usize;
    Some(steps[..index].iter().map(RecordedStep::count).sum::<usize>() + within)
}

impl RecordedStep {
    pub fn count(&self) -> usize {
        self.frames + self.idle.map_or(1, |idle| idle.frames)
    }

    pub fn position(&self, frame: usize, timeline: &Timeline) -> Position {
        let part = |whole: Ticks, frame: usize, frames: usize| {
            Ticks::from_seconds(whole.seconds() * frame as f64 / frames as f64)
        };
        match (frame.checked_sub(self.frames), self.idle) {
            (None, _) => {
                Position { ticks: self.start + part(self.length, frame, self.frames), ..timeline.at_stop(self.stop) }
            }
            (Some(held @ 1..), Some(idle)) => held_at(timeline, self.stop, part(idle.period, held, idle.frames)),
            _ => timeline.at_stop(self.stop),
        }
    }
}

fn held_at(timeline: &Timeline, stop: StopIndex, held: Ticks) -> Position {
    let mut position = timeline.at_stop(stop);
    position.holds.add(stop, held);
    position
}

fn idle(loops: &Loops, stop: StopIndex, viewport: Viewport, fps: f64, cache: &MorphCache) -> Option<Idle> {
    let timeline = loops.timeline;
    let first = scene::paint_posters(timeline, &timeline.at_stop(stop), viewport, cache);
    let after = |held| scene::paint_posters(timeline, &held_at(timeline, stop, held), viewport, cache).list;
    if !first.runs_on || PROBES.iter().all(|seconds| after(Ticks::from_seconds(*seconds)) == first.list) {
        return None;
    }
    let own = loops.period(stop, cache);
    let is_periodic = own.is_some_and(|period| after(period) == first.list);
    let is_shaded = has_shader(&first.list.items);
    let (least, most_fps) = if is_periodic {
        (Ticks(1), fps)
    } else if is_shaded {
        SHADED
    } else {
        APERIODIC
    };
    // Whole rounds, so that the loops at least do not jump.
    let period = own.map_or(least, |period| period.times((least.0 as u64).div_ceil(period.0 as u64) as usize));
    let frames = (period.seconds() * fps.min(most_fps)).ceil() as usize;
    Some(Idle { period, frames: frames.max(2), is_yoyo: is_shaded && own.is_none() })
}

fn has_shader(items: &[Item]) -> bool {
    items.iter().any(|item| match &item.command {
        Command::Procedural(picture) => matches!(picture.recipe, Recipe::Shader(_)),
        Command::Group(group) => has_shader(&group.items),
        _ => false,
    })
}

/// The sprites that ever repeat something without end.
struct Loops<'a> {
    timeline: &'a Timeline,
    instances: Vec<InstanceId>,
}

impl<'a> Loops<'a> {
    fn new(timeline: &'a Timeline) -> Self {
        let ever_repeats = |id: &InstanceId| {
            let instance = &timeline[*id];
            let motions =
                instance.tracks().iter().flat_map(|track| &track.segments).filter_map(|it| it.motion.as_ref());
            let mut timings = motions.map(|motion| &motion.timing).chain(instance.morphs.iter().map(|it| &it.timing));
            instance.cycle.is_some() || timings.any(|timing| timing.animation.is_endless())
        };
        Self {
            timeline,
            instances: (0..timeline.instances.len() as u32).map(InstanceId).filter(ever_repeats).collect(),
        }
    }

    /// After how long all that repeats at a stop is as it was.
    fn period(&self, stop: StopIndex, cache: &MorphCache) -> Option<Ticks> {
        let moment = self.timeline[stop].moment;
        let holds = Holds::default();
        let sampler = Sampler::new(self.timeline, &holds, cache);
        let mut periods = Vec::new();
        for id in self.instances.iter().filter(|id| sampler.view(moment).sprite(**id).is_present()) {
            let instance = &self.timeline[*id];
            let latest =
                |track: &'a Track| Some(&track.segments[..track.known(moment.action)].last()?.motion.as_ref()?.timing);
            let morph =
                instance.morphs.iter().map(|morph| &morph.timing).rfind(|timing| timing.action <= moment.action);
            periods
                .extend(instance.tracks().iter().filter_map(latest).chain(morph).filter_map(|it| round(&it.animation)));
            periods.extend(instance.cycle.map(|cycle| self.timeline.cycles[cycle].period));
        }
        for ActiveRun { run, .. } in scene::active_runs(self.timeline, &self.timeline.at_stop(stop)) {
            let is_recorded =
                self.timeline.is_seen(run) && run.instance.is_some_and(|id| !self.timeline[id].kind.is_embedded());
            periods.extend((is_recorded && run.excerpt.rounds.is_none()).then_some(run.excerpt.media.duration));
        }
        periods.retain(|period| *period > Ticks::ZERO);
        let common = periods.iter().try_fold(Ticks(1), |all, period| common_multiple(all, *period));
        let longest = periods.into_iter().max()?;
        Some(common.unwrap_or(longest.min(MAX_PERIOD.times(4))))
    }
}

fn round(animation: &Animation) -> Option<Ticks> {
    let Curve::Tween(tween) = &animation.curve else { return None };
    (tween.repeat == Repeat::Forever).then(|| tween.duration.times(1 + usize::from(tween.yoyo)))
}

/// The least, unless it is past [`MAX_PERIOD`].
fn common_multiple(a: Ticks, b: Ticks) -> Option<Ticks> {
    let (mut divisor, mut rest) = (a.0, b.0);
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a.0 / divisor).checked_mul(b.0).map(Ticks).filter(|multiple| *multiple <= MAX_PERIOD)
}
