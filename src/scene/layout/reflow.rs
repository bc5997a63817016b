//! The glide of a layout's children after an animated change.

use std::sync::Arc;

use kurbo::Vec2;

use super::arrange::LayoutSlot;
use crate::scene::SpriteView;
use crate::scene::sample::sampler::MemoKey;
use crate::timeline::{Moment, Reflow, Shifts};
use crate::value::SpriteId;

impl<'a> SpriteView<'a> {
    /// Actions in a row glide as one, so between two of them the layer has no state of its own. These are the layer
    /// before the first and after the last.
    pub(crate) fn amid_reflow(self) -> Option<[Self; 2]> {
        let reflows = &self.instance.reflows;
        let reflow = reflows[..self.known(reflows, |reflow| reflow.timing.action)].last()?;
        let at = |action| self.view.at(Moment { action, ..self.view.moment });
        let is_amid = !self.view.is_model && !self.has_happened(reflow.last_action);
        is_amid
            .then(|| [at(reflow.timing.action.previous()).sprite(reflow.from), at(reflow.last_action).sprite(self.id)])
    }

    /// What is left of all the reflows under way, for each child.
    pub(crate) fn shifts_left(self) -> Option<Arc<Shifts>> {
        let sum = || {
            let mut sum = Shifts::default();
            for (reflow, left) in self.reflows_under_way() {
                for (sprite, (corner, size)) in self.shifts(reflow).iter() {
                    let total = sum.entry(*sprite).or_default();
                    *total = (total.0 + *corner * left, total.1 + *size * left);
                }
            }
            Arc::new(sum)
        };
        if self.instance.reflows.is_empty() { None } else { self.view.once(MemoKey::ShiftsLeft(self.id), sum) }
    }

    /// Each with the share of it that is left.
    pub(crate) fn reflows_under_way(self) -> impl Iterator<Item = (&'a Reflow, f64)> {
        let reflows = &self.instance.reflows;
        let known = if self.view.is_model { 0 } else { self.known(reflows, |reflow| reflow.timing.action) };
        if let Some(latest) = reflows[..known].last() {
            self.view.sampler.changes_until(latest.all_end);
        }
        let timed = reflows[..known].iter().rev().map(move |reflow| (reflow, self.elapsed(&reflow.timing)));
        let recent = timed.take_while(|(reflow, elapsed)| reflow.timing.begins + *elapsed < reflow.all_end);
        recent
            .map(|(reflow, elapsed)| (reflow, 1.0 - reflow.timing.animation.at(elapsed).eased))
            .filter(|(_, left)| *left != 0.0)
    }

    /// The layer just before a reflow and just after it, if it had a layout before.
    fn around(self, reflow: &Reflow) -> Option<[Self; 2]> {
        let (sampler, ticks) = (self.view.sampler, reflow.timing.begins - reflow.timing.animation.delay);
        let left_at = sampler.timeline[reflow.from].left_at(Moment { ticks, action: reflow.timing.action });
        let before = sampler.view(left_at).sprite(reflow.from);
        before
            .has_layout()
            .then(|| [before, sampler.view(Moment { ticks, action: reflow.last_action }).sprite(self.id)])
    }

    pub(crate) fn shrinkage(self, reflow: &Reflow) -> Vec2 {
        self.view.sampler.remember(&reflow.shrinkage, || {
            let Some([before, after]) = self.around(reflow) else { return Vec2::ZERO };
            // A layer that this one has replaced may have been gliding itself.
            let old = if before.id == self.id { None } else { before.hugged_size() };
            (old.unwrap_or_else(|| before.hugged().size) - after.hugged().size).to_vec2()
        })
    }

    fn shifts(self, reflow: &Reflow) -> Arc<Shifts> {
        self.view.sampler.remember(&reflow.shifts, || {
            let Some([before, after]) = self.around(reflow) else { return Arc::default() };
            let (old, new) = (before.arranged(), after.arranged());
            let left_over = (before.id != self.id).then(|| before.shifts_left()).flatten().unwrap_or_default();
            let shift = |(sprite, new): (&SpriteId, &LayoutSlot)| {
                let (old, (corner, size)) =
                    (old.children.get(sprite)?, left_over.get(sprite).copied().unwrap_or_default());
                Some((*sprite, (corner + old.corner - new.corner, size + (old.size - new.size).to_vec2())))
            };
            Arc::new(new.children.iter().filter_map(shift).filter(|(_, shift)| *shift != Default::default()).collect())
        })
    }
}
