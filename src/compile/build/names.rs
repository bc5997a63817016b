//! Which instance each name means.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::timeline::InstanceId;

#[derive(Default)]
pub struct Names {
    layers: FxHashMap<InstanceId, Table>,
    /// What each name meant before the running action changed it.
    journal: Vec<(InstanceId, Arc<str>, Option<InstanceId>)>,
    doomed: FxHashSet<InstanceId>,
    /// Set when a whole file or loop has failed, after which any name may be one that it would have made.
    pub doubts_everything: bool,
}

#[derive(Default)]
struct Table {
    children: FxHashMap<Arc<str>, InstanceId>,
    /// Names that a failed action was about. Errors that this could explain are not reported.
    doubtful: FxHashSet<Arc<str>>,
    /// The starts of such names, where the rest was an expression.
    doubtful_starts: FxHashSet<Box<str>>,
}

impl Names {
    pub fn get(&self, layer: InstanceId, name: &str) -> Option<InstanceId> {
        self.layers.get(&layer)?.children.get(name).copied()
    }

    /// A layer's named children, in the order of their births.
    pub fn children(&self, layer: InstanceId) -> Vec<InstanceId> {
        let mut children: Vec<_> =
            self.layers.get(&layer).into_iter().flat_map(|table| table.children.values().copied()).collect();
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
        self.layers.get(&layer).into_iter().flat_map(|table| table.children.keys().map(AsRef::as_ref))
    }

    pub fn set(&mut self, layer: InstanceId, name: &Arc<str>, sprite: Option<InstanceId>) {
        let before = self.replace(layer, name, sprite);
        self.journal.push((layer, name.clone(), before));
    }

    fn replace(&mut self, layer: InstanceId, name: &Arc<str>, sprite: Option<InstanceId>) -> Option<InstanceId> {
        let children = &mut self.layers.entry(layer).or_default().children;
        match sprite {
            Some(sprite) => children.insert(name.clone(), sprite),
            None => children.remove(name),
        }
    }

    pub fn is_doubtful(&self, layer: InstanceId, name: &str) -> bool {
        let mut starts = (0..=name.len().min(64)).filter_map(|end| name.get(..end));
        self.layers.get(&layer).is_some_and(|table| {
            table.doubtful.contains(name) || starts.any(|start| table.doubtful_starts.contains(start))
        })
    }

    pub fn doubt_start(&mut self, layer: InstanceId, start: &str) {
        self.layers.entry(layer).or_default().doubtful_starts.insert(start.into());
    }

    pub fn doubt(&mut self, layer: InstanceId, name: &Arc<str>) {
        self.layers.entry(layer).or_default().doubtful.insert(name.clone());
    }

    pub fn mean_to_destroy(&mut self, sprite: InstanceId) {
        self.doomed.insert(sprite);
    }

    /// Whether a sprite is still there only because an action failed to destroy it.
    pub fn is_undestroyed(&self, sprite: InstanceId) -> bool {
        self.doomed.contains(&sprite)
    }

    /// Notes that the running action is about a name, which is in doubt unless the action succeeds.
    pub fn concern(&mut self, layer: InstanceId, name: &Arc<str>) {
        self.journal.push((layer, name.clone(), self.get(layer, name)));
    }

    pub fn commit(&mut self) {
        for (layer, name, _) in self.journal.drain(..) {
            if let Some(table) = self.layers.get_mut(&layer).filter(|table| !table.doubtful.is_empty()) {
                table.doubtful.remove(&name);
            }
        }
    }

    /// Layers from `first_new` on no longer exist.
    pub fn roll_back(&mut self, first_new: InstanceId) {
        while let Some((layer, name, before)) = self.journal.pop() {
            if layer >= first_new {
                self.layers.remove(&layer);
            } else {
                self.replace(layer, &name, before);
                self.layers.entry(layer).or_default().doubtful.insert(name);
            }
        }
    }
}
