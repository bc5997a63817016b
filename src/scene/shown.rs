//! The one evaluator of properties, for model and shown values alike.

use kurbo::{Affine, Vec2};
use smallvec::{SmallVec, smallvec};

use super::View;
use crate::motion::{Curve, Ticks};
use crate::sprite::common::{H, HEADING, OPACITY, PRESENCE, REVEAL, ROTATION, W, X, Y};
use crate::timeline::{Aim, Instance, InstanceId, Moment, Motion, Start, Step, Timing, Track};
use crate::value::{FromValue, Prop, Property, Props, Target, Type, Unit, Value, World};

/// Velocity is measured over this long.
const INSTANT: Ticks = Ticks(Ticks::PER_SECOND / 1_000_000);

/// An instance in a view.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub view: View<'a>,
    pub id: InstanceId,
    pub instance: &'a Instance,
}

/// A sprite as its type sees it. `reveal` is what the layers around it have let through.
pub struct Content<'a> {
    pub sprite: Shown<'a>,
    pub reveal: f64,
}

impl<'a> Shown<'a> {
    pub fn get<T: FromValue>(self, property: &'static Property<T>) -> T {
        T::from_value(self.own(property))
    }

    /// A property as a story reads it, with what layout and `orient` add.
    pub fn value(self, prop: &'static Prop) -> Value {
        match () {
            () if *prop == *W => Value::Number(self.size().width),
            () if *prop == *H => Value::Number(self.size().height),
            () if *prop == *ROTATION && !self.view.is_model => Value::Number(self.get(&ROTATION) + self.get(&HEADING)),
            () => self.own(prop),
        }
    }

    /// A property as its track has it.
    pub fn own(self, prop: &'static Prop) -> Value {
        match self.instance.track(prop) {
            Some(track) => self.among(track, track.segments.len()),
            None => self.derived(prop),
        }
    }

    pub fn props(self) -> Content<'a> {
        Content { sprite: self, reveal: 1.0 }
    }

    pub fn parent(self) -> Option<Self> {
        self.instance.parent.map(|parent| self.view.sprite(parent))
    }

    /// Whether a property has been given a value by now.
    pub(super) fn is_given(self, prop: &Prop) -> bool {
        self.instance.track(prop).is_some_and(|track| {
            !matches!(track.target_among(self.known(&track.segments, |segment| segment.step)), Target::Derived)
        })
    }

    /// Whether it has its name.
    pub fn is_named(self) -> bool {
        self.has_happened(self.instance.born) && !self.instance.end.is_some_and(|end| self.has_happened(end.step))
    }

    /// Whether it has its name, or its picture is still leaving.
    pub(super) fn is_present(self) -> bool {
        let is_gone = |step: Step, at: Ticks| self.has_happened(step) && self.moment_for(step).ticks >= at;
        self.has_happened(self.instance.born) && !self.instance.end.is_some_and(|end| is_gone(end.step, end.last.ticks))
    }

    pub(super) fn has_happened(self, step: Step) -> bool {
        step <= self.moment_for(step).step
    }

    /// The present children, in the order of their births.
    pub fn children(self) -> Vec<Self> {
        let (mut found, timeline) = (Vec::new(), self.view.sampler.timeline);
        if let Some(children) = &self.instance.children {
            let step = self.view.moment.step;
            let born = children.all.partition_point(|child| timeline[*child].born <= step);
            children.visit(born, step, &mut |child| {
                found.extend(Some(self.view.sprite(child)).filter(|child| child.is_present()))
            });
        }
        found
    }

    /// The moment on each clock that drives it, with the step after which that clock applies. Later steps come first.
    fn clocks(self) -> SmallVec<[(Step, Moment); 3]> {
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
    fn on_its_clock<T>(self, find: impl Fn(Moment) -> Option<(Step, T)>) -> Option<T> {
        if self.instance.cycle.is_none() {
            return find(self.view.moment).map(|(_, found)| found);
        }
        let on = |(after, moment)| find(moment).filter(|(step, _)| *step > after);
        self.clocks().into_iter().find_map(on).map(|(_, found)| found)
    }

    /// The moment by which to judge what was done at a step.
    fn moment_for(self, step: Step) -> Moment {
        self.on_its_clock(|moment| Some((step, moment))).unwrap_or(self.view.moment)
    }

    /// How many of these items, which are in the order of their steps, there are by now.
    pub(super) fn known<T>(self, items: &[T], step: impl Fn(&T) -> Step) -> usize {
        let find = |moment: Moment| {
            let count = items.partition_point(|item| step(item) <= moment.step);
            items[..count].last().map(|last| (step(last), count))
        };
        self.on_its_clock(find).unwrap_or(0)
    }

    /// The time since an animation's delay ended.
    pub(super) fn elapsed(self, timing: &Timing) -> Ticks {
        let (moment, sampler) = (self.moment_for(timing.step), self.view.sampler);
        let held = if timing.animation.is_endless() {
            sampler.held(moment.step) - sampler.held(timing.step)
        } else {
            Ticks::ZERO
        };
        moment.ticks - timing.begins + held
    }

    fn in_force(self, track: &Track, count: usize) -> Option<usize> {
        self.on_its_clock(|moment| {
            let known = track.known(moment.step).min(count);
            let index = if self.view.is_model { known.checked_sub(1) } else { track.in_force(known, moment.ticks) }?;
            Some((track.segments[index].step, index))
        })
    }

    /// The value that the first `count` segments of a track give.
    fn among(self, track: &'a Track, count: usize) -> Value {
        let Some(index) = self.in_force(track, count) else { return self.derived(track.prop) };
        let Some(motion) = &track.segments[index].motion else { return self.aim(track, index) };
        let (animation, elapsed) = (&motion.timing.animation, self.elapsed(&motion.timing));
        let is_over = elapsed >= animation.length();
        if self.view.is_model {
            let has_returned = is_over && animation.returns();
            return if has_returned {
                stacker::maybe_grow(64 << 10, 1 << 20, || self.among(track, motion.previous))
            } else {
                self.aim(track, index)
            };
        }
        if elapsed < Ticks::ZERO {
            return stacker::maybe_grow(64 << 10, 1 << 20, || self.among(track, motion.previous));
        }
        let target = self.aim(track, index);
        if is_over && !animation.returns() {
            return target;
        }
        let (start, progress) = (self.start(track, index, motion), self.view.sampler.progress(animation, elapsed));
        let is_opacity = *track.prop == *OPACITY || *track.prop == *PRESENCE;
        let (eased, carried) = if is_opacity && motion.is_seed {
            (progress.eased.clamp(0.0, 1.0), 0.0)
        } else {
            (progress.eased, progress.carried)
        };
        // The gap to a moving target closes, so that a value which was keeping up with it does not fall behind.
        let value = match start.value.vector().zip(start.target) {
            Some((from, to)) => target.shifted((from - to) * (1.0 - eased)),
            None => start.value.lerp(&target, eased, animation.color_space),
        };
        match value.shifted(start.velocity * carried) {
            Value::Number(number) if is_opacity => Value::Number(number.clamp(0.0, 1.0)),
            Value::Number(number) if matches!(track.prop.ty, Type::Number(Unit::Length)) => {
                Value::Number(number.max(0.0))
            }
            value => value,
        }
    }

    fn aim(self, track: &'a Track, index: usize) -> Value {
        let segment = &track.segments[index];
        match &segment.aim {
            Aim::Own(Target::Const(value)) => value.clone(),
            Aim::Own(Target::Derived) => self.derived(track.prop),
            Aim::Own(Target::Live(live)) => {
                self.view.once(&**live, || live.value(&self.view)).flatten().unwrap_or_else(|| self.derived(track.prop))
            }
            Aim::Resume(count) => self.among(track, *count),
            Aim::Follow(old) => {
                let before = self.view.sampler.timeline[*old]
                    .left_at(Moment { step: segment.step, ..self.moment_for(segment.step) });
                let old = self.view.sampler.view(before).sprite(*old);
                stacker::maybe_grow(128 << 10, 2 << 20, || old.own(track.prop))
            }
        }
    }

    /// The state of a property when the motion of one of its segments begins.
    fn start(self, track: &'a Track, index: usize, motion: &Motion) -> Start {
        let sampler = self.view.sampler;
        sampler.remember(&motion.start, || {
            let Timing { step, begins, animation } = &motion.timing;
            let at = |step: Step, later: Ticks| sampler.view(Moment { ticks: *begins + later, step }).sprite(self.id);
            // An earlier action's segment is read as things were before this action.
            let is_earlier = track.segments[..motion.previous].last().is_none_or(|previous| previous.step < *step);
            let known_step = sampler.timeline.last_step_before(*begins, *step, self.instance.cycle);
            let step_before = if is_earlier && known_step == *step { step - 1 } else { known_step };
            // What content decides is read just before a delay ends, while this motion has no say in it yet.
            let is_derived = matches!(track.target_among(motion.previous), Target::Derived);
            let early = if is_derived && step_before >= *step && animation.delay > INSTANT + INSTANT {
                INSTANT + Ticks(1)
            } else {
                Ticks::ZERO
            };
            let before = |later| at(step_before, later - early).among(track, motion.previous);
            let moves = !matches!(track.segments[index].aim, Aim::Own(Target::Const(_)));
            let target = |later| moves.then(|| at(known_step, later).aim(track, index).vector()).flatten();
            let mut start = Start { value: before(Ticks::ZERO), velocity: Vec2::ZERO, target: target(Ticks::ZERO) };
            if matches!(animation.curve, Curve::Spring(_)) {
                let change =
                    |from: Option<Vec2>, to: Option<Vec2>| from.zip(to).map_or(Vec2::ZERO, |(from, to)| to - from);
                start.velocity = (change(start.value.vector(), before(INSTANT).vector())
                    - change(start.target, target(INSTANT)))
                    / INSTANT.seconds();
            }
            start
        })
    }

    fn derived(self, prop: &'static Prop) -> Value {
        if !matches!(prop.default, Value::None) {
            return prop.default.clone();
        }
        match () {
            () if *prop == *X => Value::Number(self.natural_position().x),
            () if *prop == *Y => Value::Number(self.natural_position().y),
            () if *prop == *W => Value::Number(self.natural_size().width),
            () if *prop == *H => Value::Number(self.natural_size().height),
            () => Value::None,
        }
    }

    /// A side of the box only if the story gives it, and without a morph's way there, so that text does not reflow.
    pub(super) fn given(self, prop: &'static Prop) -> Value {
        let Some(track) = self.instance.track(prop).filter(|_| self.is_given(prop)) else { return Value::None };
        let Some(index) = self.in_force(track, track.segments.len()) else { return Value::None };
        let segment = &track.segments[index];
        let side = || match &segment.motion {
            _ if matches!(track.target_among(index + 1), Target::Derived) => Value::None,
            Some(motion) if motion.is_seed => self.aim(track, index),
            _ => self.own(prop),
        };
        match (&segment.aim, &segment.motion) {
            (Aim::Own(Target::Const(side)), None) => side.clone(),
            // Any other side can fall back on the content's size, which asks for it again.
            _ => self.view.once(track, side).unwrap_or(Value::None),
        }
    }
}

impl Props for Content<'_> {
    fn value(&self, prop: &'static Prop) -> Value {
        match () {
            () if *prop == *W || *prop == *H => match self.sprite.given(prop) {
                Value::None if *prop == *W => self.sprite.offered_width().map_or(Value::None, Value::Number),
                given => given,
            },
            () if *prop == *REVEAL => Value::Number(self.sprite.get(&REVEAL).clamp(0.0, 1.0) * self.reveal),
            () => self.sprite.own(prop),
        }
    }

    fn units(&self) -> Affine {
        self.sprite.units()
    }

    fn time(&self) -> f64 {
        self.sprite.view.time()
    }
}
