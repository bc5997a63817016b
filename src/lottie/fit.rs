//! Finding the tweens that follow a signal.
//!
//! From each keyframe, the easings of the file's own keyframes are tried first, and compared with the signal at some
//! times in between. Most properties pass, and so keep their keyframes. One that is worked out from several, such as
//! the lesser of a trim's two ends, is followed in as few shorter tweens as stay within the error allowed.

use kurbo::{CubicBez, ParamCurve};
use rustc_hash::FxHashMap;

use super::job::Job;
use super::keyframes::{LINEAR, eased};
use super::signal::{Ease, Signal};
use super::value::{DecimalPlaces, PropValue, curved, number, path_data};

/// A story's times are written in these parts of a second.
pub const TICKS_PER_SECOND: f64 = 1e5;
/// About how many of the shortest steps there are in a second.
const FINEST_RATE: f64 = 60.0;
/// How often a tween is compared with its signal between two keyframes.
const SAMPLES: usize = 7;

/// The values of one property, as YAML.
#[derive(Clone)]
pub struct FittedTrack {
    pub first: String,
    pub changes: Vec<FittedChange>,
}

#[derive(Clone)]
pub struct FittedChange {
    pub tick: u64,
    pub value: String,
    /// The fields that make it a tween, or nothing for a jump.
    pub with: String,
}

impl FittedTrack {
    pub fn is_always(&self, value: &str) -> bool {
        self.changes.is_empty() && self.first == value
    }
}

impl<T: ToString> From<T> for FittedTrack {
    fn from(constant: T) -> Self {
        Self { first: constant.to_string(), changes: Vec::new() }
    }
}

impl Job<'_> {
    /// Rounded down, so that what happens on a frame has happened when that frame is shown.
    pub fn tick(&self, frame: f64) -> u64 {
        (frame / self.fps * TICKS_PER_SECOND + 1e-4) as u64
    }

    pub fn numbers(&self, signal: &Signal<f64>, decimals: DecimalPlaces) -> FittedTrack {
        self.track(&signal.map(move |number| PropValue::Number(number, decimals)))
    }

    pub fn switches(&self, signal: &Signal<bool>) -> FittedTrack {
        self.track(&signal.map(|is_on| PropValue::Verbatim(is_on.to_string())))
    }

    /// It is cut short if the budget runs out.
    pub fn track(&self, signal: &Signal<PropValue>) -> FittedTrack {
        let (first, steps) = (signal.at(0.0), TweenFitter::new(self, signal).steps());
        // A segment is written in one way throughout, so that its handles travel as they do in the file.
        let mut curves: FxHashMap<usize, Vec<bool>> = FxHashMap::default();
        for value in steps.iter().map(|step| &step.value).chain([&first]) {
            if let PropValue::Path(path) = value {
                let own = curved(path);
                let all = curves.entry(path.elements().len()).or_insert_with(|| own.clone());
                all.iter_mut().zip(own).for_each(|(is_curved, is_own_curved)| *is_curved |= is_own_curved);
            }
        }
        let yaml = |value: &PropValue| {
            let text = if let PropValue::Path(path) = value {
                path_data(path, &curves[&path.elements().len()])
            } else {
                value.yaml()
            };
            self.afford(2 * text.len());
            text
        };
        let change = |FittedTween { from, to, value, ease }: &FittedTween| {
            let (tick, end) = (self.tick(*from), self.tick(*to));
            let with = ease.filter(|_| end > tick).map(|ease| tween(end - tick, ease, value)).unwrap_or_default();
            FittedChange { tick, value: yaml(value), with }
        };
        FittedTrack { first: yaml(&first), changes: steps.iter().map(change).collect() }
    }
}

pub fn seconds(ticks: u64) -> String {
    format!("{}s", ticks as f64 / TICKS_PER_SECOND)
}

fn tween(ticks: u64, ease: Ease, to: &PropValue) -> String {
    let handles = || format!("[{}]", ease.map(|handle| number(handle, 4)).join(", "));
    let easing = if ease == LINEAR { "linear".to_owned() } else { handles() };
    let pairing = if matches!(to, PropValue::Path(_)) { "pairing: points, " } else { "" };
    let space = if to.is_paint() { ", colorSpace: srgb" } else { "" };
    format!("{pairing}with: {{tween: {}, easing: {easing}{space}}}", seconds(ticks))
}

/// A tween, or a jump if it has no easing.
struct FittedTween {
    from: f64,
    to: f64,
    value: PropValue,
    ease: Option<Ease>,
}

struct SignalSample {
    time: f64,
    value: PropValue,
    coordinates: Vec<f64>,
}

impl SignalSample {
    /// How far it is from where a tween between two others is at `progress`, in units of the error allowed.
    fn error(&self, from: &Self, to: &Self, progress: f64) -> f64 {
        if !self.value.is_like(&from.value) || !self.value.is_like(&to.value) {
            return f64::INFINITY;
        }
        let progress = if self.value.is_paint() { progress.clamp(0.0, 1.0) } else { progress };
        let ends = from.coordinates.iter().zip(&to.coordinates);
        ends.zip(&self.coordinates)
            .map(|((from, to), own)| (from + (to - from) * progress - own).abs())
            .fold(0.0, f64::max)
    }

    fn distance(&self, other: &Self) -> f64 {
        self.error(other, other, 0.0)
    }

    /// How far along the line between two others it is.
    fn progress(&self, from: &Self, to: &Self) -> f64 {
        let along = |end: &Self| -> f64 {
            let all = from.coordinates.iter().zip(&to.coordinates).zip(&end.coordinates);
            all.map(|((from, to), end)| (end - from) * (to - from)).sum()
        };
        along(self) / along(to)
    }
}

/// Where a tween ends, and its easing. One that stays where it is has none.
type Leg = (SignalSample, Option<Ease>);

struct TweenFitter<'a> {
    job: &'a Job<'a>,
    signal: &'a Signal<PropValue>,
    /// The times of all keyframes within the story, and its end.
    breaks: Vec<f64>,
    /// The shortest step, which is a whole part of a frame.
    grain: f64,
}

impl<'a> TweenFitter<'a> {
    fn new(job: &'a Job<'a>, signal: &'a Signal<PropValue>) -> Self {
        let mut breaks = Vec::new();
        if !signal.tracks.is_empty() && job.afford(signal.tracks.iter().map(|timings| timings.len()).sum()) {
            let times = signal.tracks.iter().flat_map(|timings| timings.iter()).map(|timing| timing.time);
            breaks.extend(times.filter(|time| 0.0 < *time && *time < job.frames).chain([job.frames]));
        }
        breaks.sort_by(f64::total_cmp);
        breaks.dedup();
        Self { job, signal, breaks, grain: (FINEST_RATE / job.fps).round().max(1.0).recip() }
    }

    fn steps(&self) -> Vec<FittedTween> {
        let (mut steps, mut time, mut shown) = (Vec::new(), 0.0, self.sample(0.0));
        while let Some(&next) = self.breaks_after(time).first().filter(|_| self.job.afford(0)) {
            let start = self.sample(time);
            let (end, ease) = self.across_keyframes(&start, next).unwrap_or_else(|| self.longest(&start, next));
            let (from, to) = (std::mem::replace(&mut time, end.time), end.time);
            if start.distance(&shown) > 1.0 {
                steps.push(FittedTween { from, to, value: start.value.clone(), ease: None });
                shown = start;
            }
            if ease.is_some() {
                steps.push(FittedTween { from, to, value: end.value.clone(), ease });
                shown = end;
            }
        }
        steps
    }

    fn breaks_after(&self, time: f64) -> &[f64] {
        &self.breaks[self.breaks.partition_point(|other| *other <= time)..]
    }

    fn sample(&self, time: f64) -> SignalSample {
        let value = self.signal.at(time);
        let coordinates = value.coordinates();
        self.job.afford(self.signal.cost.saturating_add(coordinates.len()));
        SignalSample { time, value, coordinates }
    }

    /// The value that it arrives at, whatever it jumps to then.
    fn arrival(&self, time: f64) -> SignalSample {
        let (before, after) = (self.sample(time - time.max(1.0) * 1e-13), self.sample(time));
        if before.distance(&after) <= 1.0 { after } else { SignalSample { time, ..before } }
    }

    /// The keyframes that are under way at a time: when each began and ends, and one of its easings.
    fn under_way(&self, time: f64) -> impl Iterator<Item = (f64, f64, Ease)> {
        self.job.afford(self.signal.tracks.len());
        let spans = self.signal.tracks.iter().filter_map(move |timings| {
            let next = timings.partition_point(|timing| timing.time <= time);
            Some((timings[..next].last()?, timings.get(next)?.time))
        });
        spans.flat_map(|(timing, end)| timing.eases.iter().map(move |ease| (timing.time, end, *ease)))
    }

    /// The rest of a keyframe, if the signal follows it past the `next` keyframe of something else.
    fn across_keyframes(&self, start: &SignalSample, next: f64) -> Option<Leg> {
        let mut longer = self.under_way(start.time).filter(|(_, end, _)| end.min(self.job.frames) > next).take(8);
        longer.find_map(|keyframe| {
            let end = self.arrival(keyframe.1.min(self.job.frames));
            let ease = part(keyframe, start.time, end.time);
            (start.distance(&end) > 1.0 && self.follows(start, &end, ease, 1.0)).then_some((end, Some(ease)))
        })
    }

    /// The longest tween that ends by `limit`.
    fn longest(&self, start: &SignalSample, limit: f64) -> Leg {
        if let Some(whole) = self.leg(start, limit) {
            return whole;
        }
        let after = |grains: f64| (((start.time / self.grain + 1e-6).floor() + grains) * self.grain).min(limit);
        // The number of grains doubles until it fails, and then the gap is halved.
        let (mut best, mut good, mut bad) = (None, 0.0, f64::INFINITY);
        while bad - good > 1.0 && self.job.afford(0) {
            let grains = if bad.is_finite() { f64::midpoint(good, bad).floor() } else { 2.0 * good + 1.0 };
            match Some(after(grains)).filter(|end| *end < limit).and_then(|end| self.leg(start, end)) {
                Some(leg) => (best, good) = (Some(leg), grains),
                None => bad = grains,
            }
        }
        best.unwrap_or_else(|| {
            // Within one grain a corner is cut, but a jump stays a jump.
            let end = self.arrival(after(1.0));
            let travel = start.distance(&end);
            let is_smooth = travel.is_finite() && self.follows(start, &end, LINEAR, travel / 3.0);
            (end, is_smooth.then_some(LINEAR))
        })
    }

    fn leg(&self, start: &SignalSample, time: f64) -> Option<Leg> {
        let end = self.arrival(time);
        let travel = start.distance(&end);
        if travel <= 1.0 && self.follows(start, &end, LINEAR, 1.0) {
            return Some((end, (travel > 0.1).then_some(LINEAR)));
        }
        let own = self.under_way(start.time).take(8).map(|keyframe| part(keyframe, start.time, time));
        let mut eases = own.chain([LINEAR]).chain(std::iter::once_with(|| self.through_thirds(start, &end)));
        let ease = eases.find(|ease| travel > 1.0 && self.follows(start, &end, *ease, 1.0))?;
        Some((end, Some(ease)))
    }

    /// The cubic in time that is right after one third of the way, and after two.
    fn through_thirds(&self, start: &SignalSample, end: &SignalSample) -> Ease {
        let progress =
            |thirds: f64| self.sample(start.time + (end.time - start.time) * thirds / 3.0).progress(start, end);
        let (first, second) = (progress(1.0), progress(2.0));
        [1.0 / 3.0, 3.0 * first - 1.5 * second + 1.0 / 3.0, 2.0 / 3.0, 3.0 * second - 1.5 * first - 5.0 / 6.0]
    }

    /// Whether a tween stays within `allowed` of the signal.
    fn follows(&self, start: &SignalSample, end: &SignalSample, ease: Ease, allowed: f64) -> bool {
        let inner = self.breaks_after(start.time).iter().copied().take_while(|time| *time < end.time);
        let mut from = start.time;
        ease.iter().all(|handle| handle.abs() < 1e6)
            && inner.chain([end.time]).all(|to| {
                let from = std::mem::replace(&mut from, to);
                let count = SAMPLES.max(if self.signal.is_irregular { ((to - from) / self.grain) as usize } else { 0 });
                (0..count).all(|index| {
                    // Uneven, so that nothing periodic can pass between them.
                    let share = (index as f64 + (0.3 + 0.618 * index as f64).fract()) / count as f64;
                    let time = from + (to - from) * share;
                    let progress = eased(ease, (time - start.time) / (end.time - start.time));
                    self.job.afford(0) && self.sample(time).error(start, end, progress) <= allowed
                })
            })
    }
}

/// The easing of the part of a keyframe between two times.
fn part((start, end, ease): (f64, f64, Ease), from: f64, to: f64) -> Ease {
    if ease == LINEAR || (start, end) == (from, to) {
        return ease;
    }
    // With these y handles, the curve's height is its own parameter.
    let parameter =
        |time: f64| eased([ease[0], 1.0 / 3.0, ease[2], 2.0 / 3.0], ((time - start) / (end - start)).min(1.0));
    let whole = CubicBez::new((0.0, 0.0), (ease[0], ease[1]), (ease[2], ease[3]), (1.0, 1.0));
    let CubicBez { p0, p1, p2, p3 } = whole.subsegment(parameter(from)..parameter(to));
    let [[x1, y1], [x2, y2]] =
        [p1, p2].map(|handle| [(handle.x - p0.x) / (p3.x - p0.x), (handle.y - p0.y) / (p3.y - p0.y)]);
    [x1.clamp(0.0, 1.0), y1, x2.clamp(0.0, 1.0), y2]
}
