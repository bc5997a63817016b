//! The compiled story: every sprite that ever exists, how its properties move, and where the story stops.

mod children;
mod glide;
mod index;
mod instance;
mod media;
mod morph;
mod position;
mod preload;
mod slide;
mod track;
mod trail;

use std::sync::{Arc, OnceLock};

use kurbo::Size;
use smallvec::SmallVec;

pub use children::LayerSerial;
pub use glide::{Faded, Glide, PieceMotion, Travel, TravelTiming, Zoom};
pub use index::{ActionIndex, StopIndex};
pub use instance::{End, FileOrigin, Instance, InstanceId, Reflow, Restack, Shifts};
pub use media::{MediaRun, RunEnd};
pub use morph::{
    Aligned, Blend, BlendModes, CacheEntry, Leftover, Morph, MorphEnds, OldParent, Side, SideContent, Timing,
};
pub use position::{ActionTimes, Holds, Moment, Position};
pub use slide::{Slide, SlideTransition};
pub use track::{Aim, Motion, MotionStart, Segment, Track};
pub use trail::{Period, TrailLeg};

use crate::motion::Ticks;
use crate::resources::Resources;
use crate::source::{Made, Span};
use crate::value::SpriteId;

#[derive(Debug, Default)]
pub struct Timeline {
    pub canvas: Size,
    pub title: Option<Arc<str>>,
    /// As a BCP 47 tag.
    pub language: Option<Arc<str>>,
    pub duration: Ticks,
    /// Whether the story starts again when it ends.
    pub loops: bool,
    /// Never empty: the end is the last stop.
    pub stops: Vec<Stop>,
    pub slides: Vec<Slide>,
    /// If slides have been left out for being hidden: the same story with them. It is only for the player.
    pub with_hidden: Option<Box<Timeline>>,
    /// The top-level actions, in the order in which they ran.
    pub actions: Vec<ListedAction>,
    pub runs: Vec<MediaRun>,
    pub resources: Arc<Resources>,
    /// What was made from the story's files. The resources know a font file only for as long as a story holds it.
    pub(crate) files: Vec<Made>,
    pub(crate) action_times: ActionTimes,
    pub(crate) instances: Vec<Instance>,
    /// The instances that each identity has had, in order.
    pub(crate) identities: Vec<SmallVec<[InstanceId; 2]>>,
    pub(crate) cycles: Vec<Cycle>,
    /// Absent while actions may still be undone.
    pub(crate) trails: Option<trail::Trails>,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub moment: Moment,
    pub notes: Option<Arc<str>>,
    /// Among the timeline's runs.
    pub voice: Option<usize>,
    /// How long an export stays here, if the story says.
    pub hold: Option<Ticks>,
}

#[derive(Clone, Copy, Debug)]
pub struct ListedAction {
    pub moment: Moment,
    pub span: Span,
}

/// The story of a sprite file that loops. It was run once, in one run of actions, and is replayed on its own clock.
#[derive(Debug)]
pub struct Cycle {
    pub start: Moment,
    pub last_action: ActionIndex,
    pub period: Ticks,
    pub action_times: ActionTimes,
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

    /// The name by which the story reaches a sprite, such as `card.title`.
    pub fn dotted_name(&self, sprite: InstanceId) -> String {
        self.name_within(sprite, Self::ROOT)
    }

    /// The same from inside one of the layers around it.
    pub fn name_within(&self, sprite: InstanceId, layer: InstanceId) -> String {
        let outer = self.lineage(sprite).skip(1).take_while(|id| *id != layer);
        let mut names: Vec<&str> = std::iter::once(sprite).chain(outer).map(|id| &*self[id].name).collect();
        names.reverse();
        names.join(".")
    }

    pub fn last_stop(&self) -> StopIndex {
        StopIndex(self.stops.len() - 1)
    }

    pub fn stop_indices(&self) -> impl DoubleEndedIterator<Item = StopIndex> + ExactSizeIterator + use<> {
        (0..self.stops.len()).map(StopIndex)
    }

    /// The slide that a moment belongs to, counting from 0.
    pub fn slide_at(&self, moment: Moment) -> Option<usize> {
        self.slides.partition_point(|slide| slide.start.action <= moment.action).checked_sub(1)
    }

    /// The last action that comes before a later time, on the clock of `action`.
    pub(crate) fn last_action_before(&self, ticks: Ticks, action: ActionIndex, cycle: Option<usize>) -> ActionIndex {
        let action_times = self.cycle_of(action, cycle).map_or(&self.action_times, |cycle| &cycle.action_times);
        action_times.at(ticks - Ticks(1)).max(action)
    }

    /// Whether an action on an instance belongs to a looping story, and so happens again in each round.
    pub(crate) fn is_replayed(&self, action: ActionIndex, instance: InstanceId) -> bool {
        self.cycle_of(action, self[instance].cycle).is_some()
    }

    /// The looping story that an action belongs to, among `innermost` and those around it.
    fn cycle_of(&self, action: ActionIndex, innermost: Option<usize>) -> Option<&Cycle> {
        let cycles = std::iter::successors(innermost, |cycle| self.cycles[*cycle].outer);
        cycles.map(|cycle| &self.cycles[cycle]).find(|cycle| cycle.start.action < action && action <= cycle.last_action)
    }

    /// Indexes the children of every layer by their lifetimes. No instance changes after this.
    pub(crate) fn seal(&mut self) {
        self.trails = Some(trail::Trails::default());
        let last_actions: Vec<ActionIndex> =
            self.instances.iter().map(|instance| self.last_action_showing(instance)).collect();
        for instance in &mut self.instances {
            if let Some(children) = &mut instance.children {
                children.index(|child| last_actions[child.0 as usize]);
            }
        }
    }

    fn last_action_showing(&self, instance: &Instance) -> ActionIndex {
        match instance.end {
            Some(end) if instance.cycle.is_none() && end.last.action < end.action => end.last.action,
            Some(end) if instance.cycle.is_none() => self.action_times.at(end.last.ticks).max(end.action),
            _ => ActionIndex::END,
        }
    }
}

impl std::ops::Index<StopIndex> for Timeline {
    type Output = Stop;

    fn index(&self, stop: StopIndex) -> &Stop {
        &self.stops[stop.0]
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
