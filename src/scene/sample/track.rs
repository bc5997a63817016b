//! The value that a track's segments give.
//!
//! The last segment that has begun is *in force*. If it has a motion, the value is on its way from the motion's start
//! to the segment's aim. The start is not stored: it is what the earlier segments give when the motion begins, worked
//! out on first use. Take this track of `x`, with linear animations:
//!
//! | segment | at | action | start | aim |
//! |---|---|---|---|---|
//! | 0 | 0 s | `create@a: {rect: , x: 0}` | | 0 |
//! | 1 | 1 s | `set: {a.x: 100, with: 2s}` | 0 | 100 |
//! | 2 | 2 s | `set: {a.x: 20, with: 1s}` | 50 | 20 |
//!
//! At 2.5 s, segment 2 is in force. Its start is `track_value(track, 2)` at 2 s, where segment 1 is half way, so 50.
//! It is half way itself, so the shown value is 35. The model value is its aim, 20.

use std::sync::Arc;

use kurbo::Vec2;

use super::sampler::MemoKey;
use crate::motion::{Curve, Ticks};
use crate::scene::SpriteView;
use crate::sprite::camera::ZOOM;
use crate::sprite::common::{OPACITY, PRESENCE};
use crate::timeline::{ActionIndex, Aim, Moment, Motion, MotionStart, Timeline, Timing, Track};
use crate::value::{Change, Target, Type, Unit, Value};

/// Velocity is measured over this long.
const INSTANT: Ticks = Ticks(Ticks::PER_SECOND / 1_000_000);

impl<'a> SpriteView<'a> {
    /// The index of the segment in force among a track's first `count`. In the model, a delay holds none back.
    pub(crate) fn in_force(self, track: &Track, count: usize) -> Option<usize> {
        self.on_its_clock(|moment| {
            let known = track.known(moment.action).min(count);
            self.view.sampler.changes_until(track.segments[..known].last()?.start);
            let index = if self.view.is_model { known.checked_sub(1) } else { track.in_force(known, moment.ticks) }?;
            Some((track.segments[index].action, index))
        })
    }

    /// The value that the first `count` segments of a track give.
    pub(crate) fn track_value(self, track: &'a Track, count: usize) -> Value {
        let Some(index) = self.in_force(track, count) else { return self.derived(track.prop) };
        let Some(motion) = &track.segments[index].motion else { return self.aim(track, index) };
        let (animation, elapsed) = (&motion.timing.animation, self.elapsed(&motion.timing));
        let is_over = elapsed >= animation.length();
        if self.view.is_model {
            let has_returned = is_over && animation.returns();
            return if has_returned {
                stacker::maybe_grow(64 << 10, 1 << 20, || self.track_value(track, motion.previous))
            } else {
                self.aim(track, index)
            };
        }
        if elapsed < Ticks::ZERO {
            return stacker::maybe_grow(64 << 10, 1 << 20, || self.track_value(track, motion.previous));
        }
        let target = self.aim(track, index);
        if is_over && !animation.returns() {
            return target;
        }
        let (start, progress) = (self.start(track, index, motion), self.view.sampler.progress(animation, elapsed));
        if track.prop.change == Change::Morph
            && let Target::Live(live) = track.target_among(index + 1)
        {
            let blend = || live.blend_from(&start.value, progress.eased, &self.view);
            let key = MemoKey::Live(std::ptr::from_ref::<Motion>(motion).addr());
            return self.view.once(key, blend).flatten().unwrap_or(target);
        }
        let is_camera = self.id == Timeline::CAMERA;
        let progress = if is_camera { self.camera_progress(track.prop, &motion.timing, progress) } else { progress };
        let is_opacity = *track.prop == *OPACITY || *track.prop == *PRESENCE;
        let (eased, carried) = if is_opacity && motion.is_seed {
            (progress.eased.clamp(0.0, 1.0), 0.0)
        } else {
            (progress.eased, progress.carried)
        };
        // The gap to a moving target closes, so that a value which was keeping up with it does not fall behind.
        let value = match (start.value.vector().zip(start.target), &track.segments[index].aim) {
            (Some((from, to)), _) => target.shifted((from - to) * (1.0 - eased)),
            (None, Aim::Members(members)) => {
                target.merged(&start.value.lerp(&target, eased, animation.color_space), &members.given)
            }
            (None, _) => start.value.lerp(&target, eased, animation.color_space),
        };
        match value.shifted(start.velocity * carried) {
            Value::Number(number) if is_opacity => Value::Number(number.clamp(0.0, 1.0)),
            Value::Number(number) if matches!(track.prop.ty, Type::Number(Unit::Length)) => {
                Value::Number(number.max(0.0))
            }
            value => value,
        }
    }

    /// The value that a segment is heading for, as it is now.
    pub(crate) fn aim(self, track: &'a Track, index: usize) -> Value {
        let segment = &track.segments[index];
        match &segment.aim {
            Aim::Own(Target::Const(value)) => value.clone(),
            Aim::Own(Target::Derived) => self.derived(track.prop),
            Aim::Own(Target::Live(live)) => {
                let key = MemoKey::Live(Arc::as_ptr(live).addr());
                let view = self.view_for(&**live, segment.action);
                view.once(key, || live.value(&view)).flatten().unwrap_or_else(|| self.derived(track.prop))
            }
            Aim::Resume(count) => self.track_value(track, *count),
            Aim::Members(members) => self.track_value(track, members.others).overlaid(&members.given),
            Aim::Follow(old) => {
                let before = self.view.sampler.timeline[*old]
                    .left_at(Moment { action: segment.action, ..self.moment_for(segment.action) });
                let old = self.view.sampler.view(before).sprite(*old);
                stacker::maybe_grow(128 << 10, 2 << 20, || old.own(track.prop))
            }
        }
    }

    /// The state of a property when the motion of one of its segments begins.
    pub(super) fn start(self, track: &'a Track, index: usize, motion: &Motion) -> MotionStart {
        let sampler = self.view.sampler;
        sampler.remember(&motion.start, || {
            let Timing { action, begins, animation } = &motion.timing;
            let at = |action: ActionIndex, later: Ticks| {
                sampler.view(Moment { ticks: *begins + later, action }).sprite(self.id)
            };
            // An earlier action's segment is read as things were before this action.
            let is_earlier = track.segments[..motion.previous].last().is_none_or(|previous| previous.action < *action);
            let known_action = sampler.timeline.last_action_before(*begins, *action, self.instance.cycle);
            let action_before = if is_earlier && known_action == *action { action.previous() } else { known_action };
            // What content decides is read just before a delay ends, while this motion has no say in it yet.
            let is_derived = matches!(track.target_among(motion.previous), Target::Derived);
            let early = if is_derived && action_before >= *action && animation.delay > INSTANT + INSTANT {
                INSTANT + Ticks(1)
            } else {
                Ticks::ZERO
            };
            let before = |later| at(action_before, later - early).track_value(track, motion.previous);
            // A zoom goes by factors, so it has no gap to close: that to a part which grows from nothing is endless.
            let moves = !matches!(track.segments[index].aim, Aim::Own(Target::Const(_))) && *track.prop != *ZOOM;
            let target = |later| moves.then(|| at(known_action, later).aim(track, index).vector()).flatten();
            let mut start =
                MotionStart { value: before(Ticks::ZERO), velocity: Vec2::ZERO, target: target(Ticks::ZERO) };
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
}
