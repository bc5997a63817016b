//! One sprite between two morphs. A name leads to an identity, which has one instance at a time.

use std::ops::Range;
use std::sync::Arc;

use kurbo::Vec2;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::children::Children;
use super::{ActionIndex, Memo, Moment, Morph, Timing, Track};
use crate::motion::Ticks;
use crate::source::{FileId, Node, Span};
use crate::sprite::{Kind, Primary, Sizing};
use crate::value::{Outline, Prop, SpriteId, Target, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstanceId(pub u32);

#[derive(Debug)]
pub struct Instance {
    pub kind: &'static Kind,
    /// The type as it was written.
    pub type_name: Arc<str>,
    pub name: Arc<str>,
    /// Where it was written.
    pub span: Span,
    pub identity: SpriteId,
    pub parent: Option<InstanceId>,
    /// Its place in the drawing order, among siblings of equal `z`.
    pub rank: u32,
    pub born: ActionIndex,
    pub end: Option<End>,
    /// The innermost looping story that drives it, as an index of the timeline's cycles.
    pub cycle: Option<usize>,
    pub origin: Option<Box<FileOrigin>>,
    pub morphs: Vec<Morph>,
    pub reflows: Vec<Reflow>,
    pub restacks: Vec<Restack>,
    /// Waiting for it takes at least until then: for children that leave, or a transition away from it.
    pub awaited_until: Ticks,
    pub(crate) children: Option<Box<Children>>,
    pub(crate) latest_outline: Mutex<Option<Box<LatestOutline>>>,
    tracks: Vec<Track>,
    /// The union of the bits of the properties that have tracks.
    track_bits: u64,
    replayed: Range<ActionIndex>,
}

/// The outline that a shape had last, and the values that it was made from.
type LatestOutline = (SmallVec<[Value; 3]>, Arc<Outline>);

#[derive(Clone, Copy, Debug)]
pub struct End {
    /// The action that took its name away.
    pub action: ActionIndex,
    /// Until this time its picture is still leaving. Bindings to it keep the values that it has here.
    pub last: Moment,
}

/// The sprite file that a layer came from.
#[derive(Debug)]
pub struct FileOrigin {
    pub file: FileId,
    pub params: Vec<(Arc<str>, Node)>,
    pub sizing: Sizing,
}

/// An animated change to a layout, over which the children glide from their old places.
#[derive(Debug)]
pub struct Reflow {
    pub timing: Timing,
    /// The layer as it was before: this one, or the one that it replaced.
    pub from: InstanceId,
    /// The last of the actions that it covers. The first is its timing's.
    pub last_action: ActionIndex,
    /// The latest end of this reflow and of all before it.
    pub all_end: Ticks,
    /// How much larger the layer was before than after. Outer layouts read it, and the shifts depend on those.
    pub shrinkage: Memo<Vec2>,
    pub shifts: Memo<Arc<Shifts>>,
}

impl Reflow {
    /// Whether an animation is that of the next action, and runs together with this one.
    pub fn goes_on_with(&self, next: &Timing) -> bool {
        self.last_action.next() == next.action && (self.timing.begins, self.timing.end()) == (next.begins, next.end())
    }

    /// Takes in the actions up to a later one.
    pub fn prolong(&mut self, last_action: ActionIndex) {
        (self.last_action, self.shrinkage, self.shifts) = (last_action, Memo::default(), Memo::default());
    }
}

/// An animated change to the order in which a layer's children are drawn.
#[derive(Debug)]
pub struct Restack {
    pub timing: Timing,
    /// The two ends of a transition, of which the second takes over the picture of the first.
    pub swap: Option<[SpriteId; 2]>,
}

/// How much further on each child's corner was before a reflow than after it, and how much larger the child.
pub type Shifts = FxHashMap<SpriteId, (Vec2, Vec2)>;

impl Instance {
    pub fn new(
        kind: &'static Kind,
        type_name: Arc<str>,
        name: Arc<str>,
        span: Span,
        identity: SpriteId,
        parent: Option<InstanceId>,
        born: ActionIndex,
    ) -> Self {
        Self {
            kind,
            type_name,
            name,
            span,
            identity,
            parent,
            rank: 0,
            born,
            end: None,
            cycle: None,
            origin: None,
            morphs: Vec::new(),
            reflows: Vec::new(),
            restacks: Vec::new(),
            awaited_until: Ticks::ZERO,
            children: kind.is_layer().then(Box::default),
            latest_outline: Mutex::default(),
            tracks: Vec::new(),
            track_bits: 0,
            replayed: Range::default(),
        }
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    #[inline]
    pub fn may_have_track(&self, prop: &Prop) -> bool {
        self.track_bits & prop.bit != 0
    }

    #[inline]
    pub fn track(&self, prop: &Prop) -> Option<&Track> {
        if !self.may_have_track(prop) {
            return None;
        }
        self.tracks.iter().find(|track| track.prop == prop)
    }

    pub fn track_mut(&mut self, prop: &'static Prop) -> &mut Track {
        self.track_bits |= prop.bit;
        match self.tracks.iter().position(|track| track.prop == prop) {
            Some(index) => &mut self.tracks[index],
            None => self.tracks.push_mut(Track::new(prop)),
        }
    }

    /// Where a property is heading after the latest action.
    pub fn target(&self, prop: &Prop) -> &Target {
        self.track(prop).map_or(&Target::Derived, |track| track.target_among(track.segments.len()))
    }

    pub fn is_given(&self, prop: &Prop) -> bool {
        !matches!(self.target(prop), Target::Derived)
    }

    /// Whether it is a text without words, after the latest action.
    pub fn is_blank(&self) -> bool {
        let Primary::Prop(primary) = self.kind.primary else { return false };
        matches!(self.target(primary), Target::Const(Value::Text(text)) if text.is_empty())
            && self.kind.file_prop().is_some_and(|file| !self.is_given(file))
    }

    /// Hands what was done to it in these actions, which are the latest, to a looping story.
    pub(crate) fn replay(&mut self, actions: Range<ActionIndex>) {
        for track in self
            .tracks
            .iter_mut()
            .filter(|track| track.segments.last().is_some_and(|last| actions.contains(&last.action)))
        {
            track.replayed = track.segments.len();
        }
        (self.replayed, self.awaited_until) = (actions, Ticks::ZERO);
    }

    /// The moment at which to see it as the old side of a morph that an action begins. It may have ended just earlier.
    pub fn left_at(&self, replaced: Moment) -> Moment {
        Moment { action: self.end.map_or(replaced.action, |end| end.action.min(replaced.action)), ..replaced }.before()
    }

    /// When its last finite animation ends.
    pub fn busy_until(&self) -> Ticks {
        if let Some(end) = self.end {
            return if !self.replayed.contains(&end.action) && end.last.ticks < Ticks::NEVER {
                end.last.ticks
            } else {
                Ticks::ZERO
            };
        }
        let tracks = self.tracks.iter().map(Track::busy_until);
        let timings = self
            .morphs
            .last()
            .map(|morph| &morph.timing)
            .into_iter()
            .chain(self.reflows.last().map(|reflow| &reflow.timing));
        let finite = timings
            .filter(|timing| !self.replayed.contains(&timing.action) && !timing.animation.is_endless())
            .map(Timing::end);
        tracks.chain(finite).fold(self.awaited_until, Ticks::max)
    }

    /// Undoes what `action` added.
    pub(crate) fn forget(&mut self, action: ActionIndex, first_new: InstanceId) {
        for track in &mut self.tracks {
            track.segments.truncate(track.known(action.previous()));
        }
        self.tracks.retain(|track| !track.segments.is_empty());
        while self.morphs.pop_if(|morph| morph.timing.action == action).is_some() {}
        while self.restacks.pop_if(|restack| restack.timing.action == action).is_some() {}
        self.end.take_if(|end| end.action == action);
        if let Some(children) = &mut self.children {
            children.all.truncate(children.all.partition_point(|child| *child < first_new));
        }
    }
}
