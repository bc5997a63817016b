//! Adding instances to the timeline.

use std::sync::Arc;

use super::TimelineBuilder;
use crate::source::{Entry, Span};
use crate::sprite::Kind;
use crate::sprite::camera::CAMERA;
use crate::sprite::common::POSITION;
use crate::sprite::layer::{LAYER, UNION};
use crate::timeline::{FileOrigin, Instance, InstanceId};
use crate::value::SpriteId;

impl TimelineBuilder {
    /// Adds the two instances that every story has: its canvas and its camera.
    pub fn add_canvas(&mut self, span: Span) {
        for (kind, name) in [(&LAYER, "self"), (&CAMERA, "camera")] {
            self.add_instance(kind, kind.name().into(), span, &name.into(), None, None);
        }
    }

    /// Adds a sprite with no properties yet, under the identity of `old` if there is one. `named` gives its type.
    pub fn add_sprite(
        &mut self,
        kind: &'static Kind,
        named: &Entry,
        name: &Arc<str>,
        parent: InstanceId,
        old: Option<InstanceId>,
    ) -> InstanceId {
        let id = self.add_instance(kind, named.key.clone(), named.key_span, name, Some(parent), old);
        if let Some(children) = &mut self.timeline[parent].children {
            children.all.push(id);
        }
        self.transaction.touched.push(parent);
        self.transaction.unfinished.push(id);
        self.names.set(parent, name, Some(id));
        id
    }

    fn add_instance(
        &mut self,
        kind: &'static Kind,
        type_name: Arc<str>,
        span: Span,
        name: &Arc<str>,
        parent: Option<InstanceId>,
        old: Option<InstanceId>,
    ) -> InstanceId {
        let timeline = &mut self.timeline;
        let id = InstanceId(timeline.instances.len() as u32);
        let identity = old.map_or(SpriteId(timeline.identities.len() as u32), |old| timeline[old].identity);
        timeline.identities.resize_with(timeline.identities.len().max(identity.0 as usize + 1), Default::default);
        timeline.identities[identity.0 as usize].push(id);
        timeline.instances.push(Instance::new(kind, type_name, name.clone(), span, identity, parent, self.now.action));
        timeline[id].rank = id.0;
        self.transaction.touched.push(id);
        id
    }

    /// Records that a new layer is a use of a sprite file.
    pub fn set_origin(&mut self, id: InstanceId, origin: FileOrigin) {
        self.timeline[id].origin = Some(Box::new(origin));
    }

    /// Gives a new sprite its place in the drawing order.
    pub fn set_rank(&mut self, id: InstanceId, rank: u32) {
        self.timeline[id].rank = rank;
    }

    pub fn free_name(&mut self, layer: InstanceId, name: &Arc<str>) {
        self.names.set(layer, name, None);
    }

    /// How many sprites await [`Self::finish_new_sprites`].
    pub fn unfinished_count(&self) -> usize {
        self.transaction.unfinished.len()
    }

    /// Gives the new sprites what follows from all of their properties and children.
    pub fn finish_new_sprites(&mut self) {
        let new = std::mem::take(&mut self.transaction.unfinished);
        for &id in &new {
            if self.is_attached(id) {
                let instance = &self.timeline[id];
                let given = POSITION.map(|prop| instance.is_given(prop).then_some(prop));
                self.attach(id, |prop| given.contains(&Some(prop)), None, instance.span);
            }
        }
        // A group is measured after its children, and after the earlier sprites that those may be attached to.
        let mut open: Vec<InstanceId> = Vec::new();
        for next in new.into_iter().map(Some).chain([None]) {
            let parent = next.and_then(|id| self.timeline[id].parent);
            while let Some(done) = open.pop_if(|last| Some(*last) != parent) {
                if self.timeline[done].is_given(&UNION) {
                    self.measure_group(done);
                }
                self.grow_groups(done);
            }
            open.extend(next);
        }
    }
}
