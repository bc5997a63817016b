//! The compiled story: every sprite that ever exists, how its properties move, and where the story stops.

mod children;
mod instance;
mod morph;
mod position;
mod preload;
mod track;

use std::sync::{Arc, OnceLock};

use kurbo::Size;
use smallvec::SmallVec;

pub use instance::{End, Instance, InstanceId, Origin, Reflow, Restack, Shifts};
pub use morph::{Abroad, Blend, CacheEntry, Content, Faded, Glide, Leftover, Morph, MorphEnds, Side, Timing};
pub use position::{ActionIndex, ActionTimes, Holds, Moment, Position};
pub use track::{Aim, Motion, Segment, Start, Track};

use crate::motion::Ticks;
use crate::source::Span;
use crate::value::SpriteId;

#[derive(Debug, Default)]
pub struct Timeline {
    pub canvas: Size,
    pub title: Option<Arc<str>>,
    pub duration: Ticks,
    /// Whether the story starts again when it ends.
    pub loops: bool,
    /// Never empty: the end is the last stop.
    pub stops: Vec<Stop>,
    pub slides: Vec<Slide>,
    /// The top-level actions, in the order in which they ran.
    pub actions: Vec<Action>,
    pub(crate) steps: ActionTimes,
    pub(crate) instances: Vec<Instance>,
    /// The instances that each identity has had, in order.
    pub(crate) identities: Vec<SmallVec<[InstanceId; 2]>>,
    pub(crate) cycles: Vec<Cycle>,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub moment: Moment,
    pub notes: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub struct Slide {
    pub name: Option<Arc<str>>,
    pub start: Moment,
    pub notes: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Action {
    pub moment: Moment,
    pub span: Span,
}

/// The story of a sprite file that loops. It was run once, in one run of steps, and is replayed on its own clock.
#[derive(Debug)]
pub struct Cycle {
    pub start: Moment,
    pub last_step: ActionIndex,
    pub period: Ticks,
    pub steps: ActionTimes,
    /// The loop that this one was created in.
    pub outer: Option<usize>,
}

/// Something that follows from the timeline, and is worked out when it is first needed.
#[derive(Debug)]
pub struct Memo<T>(pub(crate) OnceLock<Remembered<T>>);

#[derive(Clone, Debug)]
pub struct Remembered<T> {
    pub value: T,
    /// Whether it would have been different after holding at a stop.
    pub reads_clock: bool,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl Timeline {
    pub const ROOT: InstanceId = InstanceId(0);
    pub const CAMERA: InstanceId = InstanceId(1);

    pub fn instances_of(&self, sprite: SpriteId) -> &[InstanceId] {
        &self.identities[sprite.0 as usize]
    }

    /// An instance, then the layers around it out to the root.
    pub fn lineage(&self, instance: InstanceId) -> impl Iterator<Item = InstanceId> {
        std::iter::successors(Some(instance), |id| self[*id].parent)
    }

    /// The slide that a moment belongs to, counting from 0.
    pub fn slide_at(&self, moment: Moment) -> Option<usize> {
        self.slides.partition_point(|slide| slide.start.step <= moment.step).checked_sub(1)
    }

    /// The last action that comes before a later time, on the clock of the action at `step`.
    pub(crate) fn last_step_before(&self, ticks: Ticks, step: ActionIndex, cycle: Option<usize>) -> ActionIndex {
        let mut cycles =
            std::iter::successors(cycle, |cycle| self.cycles[*cycle].outer).map(|cycle| &self.cycles[cycle]);
        let steps = cycles
            .find(|cycle| cycle.start.step < step && step <= cycle.last_step)
            .map_or(&self.steps, |cycle| &cycle.steps);
        steps.at(ticks - Ticks(1)).max(step)
    }

    /// Indexes the children of every layer by their lifetimes. No instance changes after this.
    pub(crate) fn seal(&mut self) {
        let last_steps: Vec<ActionIndex> =
            self.instances.iter().map(|instance| self.last_step_showing(instance)).collect();
        for instance in &mut self.instances {
            if let Some(children) = &mut instance.children {
                children.index(|child| last_steps[child.0 as usize]);
            }
        }
    }

    fn last_step_showing(&self, instance: &Instance) -> ActionIndex {
        match instance.end {
            Some(end) if instance.cycle.is_none() && end.last.step < end.step => end.last.step,
            Some(end) if instance.cycle.is_none() => self.steps.at(end.last.ticks).max(end.step),
            _ => ActionIndex::MAX,
        }
    }
}

impl std::ops::Index<InstanceId> for Timeline {
    type Output = Instance;

    fn index(&self, id: InstanceId) -> &Instance {
        &self.instances[id.0 as usize]
    }
}

impl std::ops::IndexMut<InstanceId> for Timeline {
    fn index_mut(&mut self, id: InstanceId) -> &mut Instance {
        &mut self.instances[id.0 as usize]
    }
}
