//! The children that a sprite file's story makes before it first waits. They count as part of the action that used it.

use super::TimelineBuilder;
use super::morph::MorphOptions;
use crate::sprite::Pairing;
use crate::sprite::common::SIZE;
use crate::sprite::layer::LAYOUT;
use crate::sprite::{Kind, Sizing};
use crate::timeline::{ActionIndex, Aim, Blend, InstanceId, Memo, Morph, Timeline};

/// The morphs and glides of one action, which children that come late may yet join.
pub struct OpenMorphs {
    action: ActionIndex,
    /// The instances that the action made.
    made: std::ops::Range<u32>,
    /// The layers whose children glide.
    gliding: Vec<InstanceId>,
}

impl TimelineBuilder {
    /// The namesake of a child that the story of the sprite file `owner` makes just as `layer` replaces another.
    pub fn predecessor(&self, owner: InstanceId, layer: InstanceId, name: &str, kind: &Kind) -> Option<InstanceId> {
        let instances = |id: InstanceId| self.timeline.instances_of(self.timeline[id].identity);
        let [.., old, _] = *instances(layer) else { return None };
        let is_fresh = owner != Timeline::ROOT && self.timeline[old].end?.last.ticks == self.now.ticks;
        self.namesake(old, name, kind).filter(|child| is_fresh && instances(*child).last() == Some(child))
    }

    /// The running action's morphs and glides, if it has any.
    pub fn open_morphs(&self) -> Option<OpenMorphs> {
        let made = self.transaction.first_new.0..self.timeline.instances.len() as u32;
        let gliding: Vec<InstanceId> = self.transaction.reflows.iter().map(|reflow| reflow.0).collect();
        let has_morph = made.clone().any(|id| !self.timeline[InstanceId(id)].morphs.is_empty());
        (has_morph || !gliding.is_empty()).then_some(OpenMorphs { action: self.now.action, made, gliding })
    }

    /// Makes the children that have been created since an action part of its morphs and glides.
    pub fn join_late_children(&mut self, open: OpenMorphs) {
        for layer in open.gliding {
            self.prolong_reflow(layer, open.action);
        }
        for layer in open.made {
            self.morph_late_children(InstanceId(layer), open.action);
        }
    }

    fn prolong_reflow(&mut self, layer: InstanceId, action: ActionIndex) {
        if let Some(last) = self.timeline[layer].reflows.last_mut().filter(|last| last.last_action == action) {
            last.prolong(self.now.action);
        }
    }

    fn morph_late_children(&mut self, layer: InstanceId, action: ActionIndex) {
        let instance = &self.timeline[layer];
        let ([Morph { from: old, timing, blend, .. }], None) = (&instance.morphs[..], instance.end) else { return };
        if timing.action != action {
            return;
        }
        let options =
            MorphOptions { animation: timing.animation.clone(), sizing: Sizing::Auto, pairing: Pairing::Auto };
        let (old, pairs_children) = (*old, matches!(blend, Blend::Children(_)));
        if instance.is_given(&LAYOUT) {
            // The late children have changed the size that it heads for.
            SIZE.iter().for_each(|side| self.seed(layer, side, Aim::Follow(old), &options.animation, true));
        }
        let mut late = if pairs_children { self.names.children(layer) } else { return };
        self.with_view(|view| {
            late.retain(|child| self.timeline[*child].born > action && view.sprite(*child).is_named())
        });
        let more = self.morph_children(old, late, &options);
        if let [Morph { blend: Blend::Children(pairs), ends, .. }] = &mut self.timeline[layer].morphs[..] {
            pairs.extend(more);
            *ends = Memo::default();
        }
    }
}
