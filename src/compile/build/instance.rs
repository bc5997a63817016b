//! Adding instances to the timeline.

use std::sync::Arc;

use kurbo::{Affine, Rect};

use super::TimelineBuilder;
use crate::source::{Entry, Span};
use crate::sprite::Kind;
use crate::sprite::camera::CAMERA;
use crate::sprite::common::ALONG;
use crate::sprite::layer::{LAYER, ORIGIN, UNION};
use crate::timeline::{FileOrigin, Instance, InstanceId};
use crate::value::{SpriteId, Value};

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
        // Children come first, because a group's box is their union.
        while let Some(id) = self.transaction.unfinished.pop() {
            if self.timeline[id].is_given(&ALONG) {
                self.follow_route(id, None);
            }
            if self.timeline[id].is_given(&UNION) {
                let union = self.with_model(id, |group| {
                    let boxes = group
                        .children()
                        .into_iter()
                        .filter(|child| child.instance.kind.is_visual())
                        .map(|child| child.box_bounds(Affine::IDENTITY));
                    boxes
                        .reduce(|a, b| a.union(b))
                        .unwrap_or_else(|| Rect::from_origin_size(group.centre_for_children(), (0.0, 0.0)))
                });
                self.jump(id, &ORIGIN, Value::Pair(union.origin().to_vec2()));
                self.jump(id, &UNION, Value::Pair(union.size().to_vec2()));
            }
        }
    }
}
