//! Everything that is ever done to one property of one instance.

use std::sync::Arc;

use kurbo::Vec2;
use smallvec::SmallVec;

use super::{ActionIndex, InstanceId, Memo, Moment, Timing};
use crate::motion::{Animation, Ticks};
use crate::value::{Prop, Target, Value};

#[derive(Debug)]
pub struct Track {
    pub prop: &'static Prop,
    /// In the order of their actions.
    pub segments: SmallVec<[Segment; 1]>,
    /// How many of them belong to a looping story, and so are never over and never cancelled.
    pub(super) replayed: usize,
}

/// From its start on, a segment overrides all that come before it.
#[derive(Debug)]
pub struct Segment {
    pub action: ActionIndex,
    pub start: Ticks,
    /// The first of the segments up to this one whose starts are in order.
    sorted_from: u32,
    pub aim: Aim,
    pub motion: Option<Box<Motion>>,
}

#[derive(Clone, Debug)]
pub enum Aim {
    Own(Target),
    /// What another instance showed, without this action. A morph's replacement starts from there.
    Follow(InstanceId),
    /// What this track would show if it ended with its first so many segments.
    Resume(usize),
    Members(Box<Members>),
}

/// A change to some members of a value, such as one uniform of a shader, while the others go on moving.
#[derive(Clone, Debug)]
pub struct Members {
    pub given: Value,
    /// The others are as the first so many segments have them.
    pub others: usize,
    /// Where all of them are heading.
    whole: Target,
    /// How many such changes lie over one another here.
    depth: usize,
}

#[derive(Debug)]
pub struct Motion {
    pub timing: Timing,
    /// Whether a morph added it.
    pub is_seed: bool,
    /// How many of the track's segments it takes over from. It cancels the others before it.
    pub previous: usize,
    pub start: Memo<MotionStart>,
}

/// The state of a property when a motion begins.
#[derive(Clone, Debug, Default)]
pub struct MotionStart {
    pub value: Value,
    /// Per second, and only for a spring.
    pub velocity: Vec2,
    /// Where a numeric target that can move was.
    pub target: Option<Vec2>,
}

impl Track {
    pub(super) fn new(prop: &'static Prop) -> Self {
        Self { prop, segments: SmallVec::new(), replayed: 0 }
    }

    /// Adds a segment that jumps to its aim at `start`.
    pub fn jump(&mut self, action: ActionIndex, start: Ticks, aim: Aim) -> &mut Segment {
        let in_order = self.segments.last().filter(|last| last.start <= start);
        let sorted_from = in_order.map_or(self.segments.len() as u32, |last| last.sorted_from);
        self.segments.push(Segment { action, start, sorted_from, aim, motion: None });
        let last = self.segments.len() - 1;
        &mut self.segments[last]
    }

    pub fn animate(&mut self, now: Moment, aim: Aim, animation: &Arc<Animation>, is_seed: bool) {
        let timing = Timing::new(now, animation);
        let mut previous = self.segments.len();
        while let Some(motion) =
            self.segments[..previous].last().filter(|_| previous > self.replayed).and_then(|last| last.motion.as_ref())
            && motion.timing.begins >= timing.begins
            && motion.timing.end() > now.ticks
            && !motion.timing.animation.is_endless()
        {
            previous = motion.previous;
        }
        // An endless animation's delay can run out during a hold, so its segment is there from the action on.
        let start = if animation.is_endless() { now.ticks } else { timing.begins };
        self.jump(now.action, start, aim).motion =
            Some(Box::new(Motion { timing, is_seed, previous, start: Memo::default() }));
    }

    /// How many segments there are at an action.
    pub fn known(&self, action: ActionIndex) -> usize {
        let is_known = |segment: &Segment| segment.action <= action;
        if self.segments.last().is_some_and(is_known) {
            self.segments.len()
        } else {
            self.segments.partition_point(is_known)
        }
    }

    /// The index of the segment in force among the first `count`.
    pub fn in_force(&self, mut count: usize, ticks: Ticks) -> Option<usize> {
        while let Some(last) = self.segments[..count].last() {
            if last.start <= ticks {
                return Some(count - 1);
            }
            let first = last.sorted_from as usize;
            count = first + self.segments[first..count].partition_point(|segment| segment.start <= ticks);
        }
        None
    }

    /// Where the first `count` segments leave the property heading.
    pub fn target_among(&self, count: usize) -> &Target {
        match self.segments[..count].last().map(|segment| &segment.aim) {
            Some(Aim::Own(target)) => target,
            Some(Aim::Members(members)) => &members.whole,
            Some(Aim::Resume(earlier)) => self.target_among(*earlier),
            Some(Aim::Follow(_)) => self.target_among(count - 1),
            None => &Target::Derived,
        }
    }

    /// An aim that carries on with what the track is doing at `now`.
    pub fn resumed(&self, now: Ticks) -> Aim {
        match self.segments.last() {
            None => Aim::Own(Target::Derived),
            Some(last) if self.is_settled(now) => last.aim.clone(),
            Some(Segment { motion: Some(motion), aim, .. })
                if motion.is_seed && self.segments.len() > self.replayed =>
            {
                aim.clone()
            }
            Some(_) => Aim::Resume(self.segments.len()),
        }
    }

    /// An aim at `whole` that leaves alone the motion and the bindings of all members but those `given`.
    pub fn members_aim(&self, mut given: Value, whole: Target, now: Ticks) -> Aim {
        /// Past this many changes under way at once, the latest takes over from the rest.
        const MAX_DEPTH: usize = 16;
        let mut others = self.segments.len();
        // A change that is over becomes part of this one, so that they do not pile up.
        while let Some(earlier) = self.members_of(others).filter(|_| self.has_arrived(others, now)) {
            (given, others) = (earlier.given.overlaid(&given), earlier.others);
        }
        let depth = self.members_of(others).map_or(0, |earlier| earlier.depth + 1);
        let are_still = self.has_arrived(others, now) && !matches!(self.target_among(others), Target::Live(_));
        if others == 0 || depth > MAX_DEPTH || are_still {
            return Aim::Own(whole);
        }
        Aim::Members(Box::new(Members { given, others, whole, depth }))
    }

    /// The last of the first `count` segments, if that changes only some members.
    fn members_of(&self, count: usize) -> Option<&Members> {
        if let Aim::Members(members) = &self.segments[..count].last()?.aim { Some(members) } else { None }
    }

    /// Whether it shows exactly its last aim from `now` on.
    pub fn is_settled(&self, now: Ticks) -> bool {
        let mut counts =
            std::iter::successors(Some(self.segments.len()), |count| Some(self.members_of(*count)?.others));
        counts.all(|count| self.has_arrived(count, now))
    }

    /// Whether the last of the first `count` segments has got to its aim.
    fn has_arrived(&self, count: usize, now: Ticks) -> bool {
        let is_over = |motion: &Motion| motion.timing.end() <= now && !motion.timing.animation.returns();
        let last = self.segments[..count].last().filter(|_| count > self.replayed);
        last.is_some_and(|last| last.start <= now && last.motion.as_deref().is_none_or(is_over))
    }

    /// When its last finite animation ends.
    pub fn busy_until(&self) -> Ticks {
        let (mut count, mut cut_off, mut until) = (self.segments.len(), Ticks::NEVER, Ticks::ZERO);
        while let Some(last) = self.segments[..count].last().filter(|_| count > self.replayed) {
            match (&last.motion, &last.aim) {
                (motion, Aim::Members(members)) => {
                    let finite = motion.as_ref().map(|motion| motion.timing.end()).filter(|end| *end < Ticks::NEVER);
                    (until, count) = (until.max(finite.unwrap_or(last.start).min(cut_off)), members.others)
                }
                (Some(motion), _) if motion.timing.animation.is_endless() => {
                    (cut_off, count) = (cut_off.min(motion.timing.begins), motion.previous)
                }
                (Some(motion), Aim::Resume(earlier)) => {
                    (until, count) = (until.max(motion.timing.end().min(cut_off)), *earlier)
                }
                (motion, _) => {
                    return until.max(motion.as_ref().map_or(last.start, |motion| motion.timing.end()).min(cut_off));
                }
            }
        }
        until
    }
}
