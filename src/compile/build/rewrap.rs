//! Text to which an animated change of a layout gives another width. It morphs, so that its words glide to their lines.

use super::{MorphOptions, TimelineBuilder};
use crate::sprite::common::W;
use crate::sprite::layer::LAYOUT;
use crate::timeline::{ActionIndex, InstanceId, Timing};

/// A layout with more children is not searched, or filling it one by one would take quadratic time.
const MAX_CHILDREN: usize = 64;

impl TimelineBuilder {
    pub(super) fn morph_rewrapped(&mut self) {
        let mut reflows = self.transaction.reflows.clone();
        reflows.dedup_by_key(|(layer, ..)| *layer);
        for (layer, _, animation) in reflows {
            // Actions in a row glide as one, so a text that any of them made has never shown at another width.
            let timing = Timing::new(self.now, &animation);
            let prolonged = self.timeline[layer].reflows.last().filter(|last| last.goes_on_with(&timing));
            let mut texts = Vec::new();
            self.add_wrapping_texts(layer, prolonged.map_or(timing.action, |last| last.timing.action), &mut texts);
            if texts.is_empty() {
                continue;
            }
            let Ok(options) = MorphOptions::new(&animation, self.transaction.span) else { continue };
            self.with_view(|after| {
                let before = after.at(self.now.before());
                texts.retain(|id| before.sprite(*id).offered_width() != after.sprite(*id).offered_width());
            });
            for id in texts {
                self.morph(id, id, &options);
            }
        }
    }

    /// Adds the texts and tables that were made before an action and take their width from a layout, unless the running
    /// action morphs them already.
    fn add_wrapping_texts(&self, layer: InstanceId, before: ActionIndex, texts: &mut Vec<InstanceId>) {
        let is_small = self.timeline[layer].children.as_ref().is_some_and(|it| it.all.len() <= MAX_CHILDREN);
        if self.is_new(layer) || !is_small || !self.timeline[layer].is_given(&LAYOUT) {
            return;
        }
        for id in self.names.children(layer) {
            let child = &self.timeline[id];
            let is_morphing = child.morphs.last().is_some_and(|morph| morph.timing.action == self.now.action);
            if child.born >= before || is_morphing || child.is_given(&W) {
                continue;
            }
            match child.kind.picture() {
                Some(picture) if picture.rigid => texts.push(id),
                Some(_) => {}
                None => self.add_wrapping_texts(id, before, texts),
            }
        }
    }
}
