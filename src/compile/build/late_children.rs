//! The children that a sprite file's story makes before it first waits. They count as part of the action that used it.

use super::morph::MorphOptions;
use crate::compile::Compiler;
use crate::compile::scheduler::Task;
use crate::geometry::Pairing;
use crate::sprite::common::SIZE;
use crate::sprite::layer::LAYOUT;
use crate::sprite::{Kind, Sizing};
use crate::timeline::{ActionIndex, Aim, Blend, InstanceId, Memo, Morph, Timeline};

impl Compiler {
    /// The namesake of a child that the story of the sprite file `owner` makes just as `layer` replaces another.
    pub fn predecessor(&self, owner: InstanceId, layer: InstanceId, name: &str, kind: &Kind) -> Option<InstanceId> {
        let instances = |id: InstanceId| self.timeline.instances_of(self.timeline[id].identity);
        let [.., old, _] = *instances(layer) else { return None };
        let is_fresh = owner != Timeline::ROOT && self.timeline[old].end?.last.ticks == self.now.ticks;
        self.namesake(old, name, kind).filter(|child| is_fresh && instances(*child).last() == Some(child))
    }

    /// The task that has them join the running action's morphs and glides, once the stories have had their first turn.
    pub fn latecomers(&self) -> Option<Task> {
        let (scope, span, action) =
            (self.transaction.stories.first()?.scope.clone(), self.transaction.span, self.now.action);
        let made = self.transaction.first_new.0..self.timeline.instances.len() as u32;
        let gliding: Vec<InstanceId> = self.transaction.reflows.iter().map(|reflow| reflow.0).collect();
        if gliding.is_empty() && made.clone().all(|id| self.timeline[InstanceId(id)].morphs.is_empty()) {
            return None;
        }
        let join = move |this: &mut Self| {
            this.transact(&scope, span, |this| {
                gliding.into_iter().for_each(|layer| this.prolong_reflow(layer, action));
                made.map(InstanceId).for_each(|layer| this.bridge_latecomers(layer, action));
                Ok(())
            });
            Vec::new()
        };
        Some(Task::Later(Box::new(join)))
    }

    fn prolong_reflow(&mut self, layer: InstanceId, action: ActionIndex) {
        let now = self.now.action;
        self.timeline[layer]
            .reflows
            .last_mut()
            .filter(|last| last.last_action == action)
            .into_iter()
            .for_each(|last| last.prolong(now));
    }

    fn bridge_latecomers(&mut self, layer: InstanceId, action: ActionIndex) {
        let instance = &self.timeline[layer];
        let ([Morph { from: old, timing, blend, .. }], None) = (&instance.morphs[..], instance.end) else { return };
        if timing.action != action {
            return;
        }
        let bridge = MorphOptions { animation: timing.animation.clone(), sizing: Sizing::Auto, pairing: Pairing::Auto };
        let (old, pairs_children) = (*old, matches!(blend, Blend::Children(_)));
        if instance.is_given(&LAYOUT) {
            // They have changed the size that it heads for.
            SIZE.iter().for_each(|side| self.seed(layer, side, Aim::Follow(old), &bridge.animation, true));
        }
        let mut late = if pairs_children { self.names.children(layer) } else { return };
        self.with_view(|view| {
            late.retain(|child| self.timeline[*child].born > action && view.sprite(*child).is_named())
        });
        let more = self.bridge_children(old, late, &bridge);
        if let [Morph { blend: Blend::Children(pairs), ends, .. }] = &mut self.timeline[layer].morphs[..] {
            pairs.extend(more);
            *ends = Memo::default();
        }
    }
}
