//! Which instance each name means.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::timeline::InstanceId;

#[derive(Default)]
pub struct SpriteNames {
    layers: FxHashMap<InstanceId, FxHashMap<Arc<str>, InstanceId>>,
    /// What each name meant before the running action changed it.
    journal: Vec<(InstanceId, Arc<str>, Option<InstanceId>)>,
}

impl SpriteNames {
    pub fn get(&self, layer: InstanceId, name: &str) -> Option<InstanceId> {
        self.layers.get(&layer)?.get(name).copied()
    }

    /// A layer's named children, in the order of their births.
    pub fn children(&self, layer: InstanceId) -> Vec<InstanceId> {
        let mut children: Vec<_> =
            self.layers.get(&layer).into_iter().flat_map(|table| table.values().copied()).collect();
        children.sort_unstable();
        children
    }

    /// A sprite and all that is named in it, outermost first.
    pub fn family(&self, sprite: InstanceId) -> Vec<InstanceId> {
        let mut family = vec![sprite];
        let mut next = 0;
        while let Some(layer) = family.get(next) {
            family.extend(self.children(*layer));
            next += 1;
        }
        family
    }

    pub fn in_layer(&self, layer: InstanceId) -> impl Iterator<Item = &str> {
        self.layers.get(&layer).into_iter().flat_map(|table| table.keys().map(AsRef::as_ref))
    }

    pub(super) fn set(&mut self, layer: InstanceId, name: &Arc<str>, sprite: Option<InstanceId>) {
        let before = self.replace(layer, name, sprite);
        self.journal.push((layer, name.clone(), before));
    }

    fn replace(&mut self, layer: InstanceId, name: &Arc<str>, sprite: Option<InstanceId>) -> Option<InstanceId> {
        let children = self.layers.entry(layer).or_default();
        match sprite {
            Some(sprite) => children.insert(name.clone(), sprite),
            None => children.remove(name),
        }
    }

    /// The names that the running action has given or freed, each with its layer.
    pub fn changed(&self) -> impl Iterator<Item = (InstanceId, &Arc<str>)> {
        self.journal.iter().map(|(layer, name, _)| (*layer, name))
    }

    pub(super) fn commit(&mut self) {
        self.journal.clear();
    }

    /// Layers from `first_new` on no longer exist.
    pub(super) fn roll_back(&mut self, first_new: InstanceId) {
        while let Some((layer, name, before)) = self.journal.pop() {
            if layer >= first_new {
                self.layers.remove(&layer);
            } else {
                self.replace(layer, &name, before);
            }
        }
    }
}
