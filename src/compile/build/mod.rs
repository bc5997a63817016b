//! Writing the timeline. Nothing here reads YAML: it is given instances, properties and values.

mod assign;
mod attach;
mod group;
mod inherit;
mod instance;
mod late_children;
mod media;
mod morph;
mod morph_method;
mod names;
mod rewrap;
mod slide_phases;
mod snapshots;
mod time;
mod transaction;
mod write;

use std::sync::Arc;

use kurbo::Size;

pub use assign::Assignment;
pub use inherit::{Inherit, no_space, space_change};
pub use morph::MorphOptions;
pub use snapshots::Snapshots;
pub use transaction::Write;
pub use write::With;

use crate::resources::Resources;
use crate::scene::{MorphCache, Sampler, SpriteView, View};
use crate::sprite::common::{H, W};
use crate::timeline::{Holds, Instance, InstanceId, Moment, Timeline};
use crate::value::{Prop, Value};
use media::Narration;
use names::SpriteNames;
use transaction::Transaction;

/// The timeline while it is written, and the only way to change it.
#[derive(Default)]
pub struct TimelineBuilder {
    timeline: Timeline,
    /// The moment of the action that is running.
    now: Moment,
    names: SpriteNames,
    transaction: Transaction,
    needs_stop: bool,
    /// The notes of an entry of `steps`, which wait for the stop that shows it.
    step_notes: Option<Arc<str>>,
    /// How many segments have been written.
    changes: usize,
    holds: Holds,
    cache: MorphCache,
    narration: Narration,
}

impl TimelineBuilder {
    pub fn new(resources: Arc<Resources>) -> Self {
        Self { timeline: Timeline { resources, ..Timeline::default() }, ..Self::default() }
    }

    /// About how many bytes it takes to hold the timeline so far, and to draw all of its sprites at once.
    pub fn memory_estimate(&self) -> usize {
        const DRAWN_SPRITE: usize = 3500;
        const INSTANCE: usize = 800;
        const CHANGE: usize = 250;
        DRAWN_SPRITE * self.timeline.identities.len() + INSTANCE * self.timeline.instances.len() + CHANGE * self.changes
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn into_timeline(self) -> Timeline {
        self.timeline
    }

    pub fn now(&self) -> Moment {
        self.now
    }

    pub fn names(&self) -> &SpriteNames {
        &self.names
    }

    pub fn set_language(&mut self, tag: String) {
        self.timeline.language = Some(tag.into());
    }

    pub fn set_title(&mut self, title: Arc<str>) {
        self.timeline.title = Some(title);
    }

    pub fn resize_canvas(&mut self, size: Size) {
        self.timeline.canvas = size;
        self.jump(Timeline::ROOT, &W, Value::Number(size.width));
        self.jump(Timeline::ROOT, &H, Value::Number(size.height));
    }

    /// Looks at the shown values, as they are with what the action has done so far.
    pub fn with_view<T>(&self, look: impl FnOnce(View) -> T) -> T {
        look(Sampler::new(&self.timeline, &self.holds, &self.cache).view(self.now))
    }

    pub fn with_model<T>(&self, id: InstanceId, look: impl FnOnce(SpriteView) -> T) -> T {
        self.with_view(|view| look(view.model().sprite(id)))
    }

    pub fn model(&self, id: InstanceId, prop: &'static Prop) -> Value {
        self.with_model(id, |sprite| sprite.own(prop))
    }
}

impl std::ops::Index<InstanceId> for TimelineBuilder {
    type Output = Instance;

    fn index(&self, id: InstanceId) -> &Instance {
        &self.timeline[id]
    }
}
