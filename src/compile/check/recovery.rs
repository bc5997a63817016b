//! Going on after an error. What a failed action was about is *tainted*: an error that this could explain is not shown.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compile::build::TimelineBuilder;
use crate::timeline::InstanceId;
use crate::value::Prop;

/// Only this many bytes of a name are compared with the tainted prefixes.
const MAX_PREFIX: usize = 64;

#[derive(Default)]
pub struct Recovery {
    layers: FxHashMap<InstanceId, TaintedNames>,
    props: FxHashSet<(InstanceId, &'static Prop)>,
    undestroyed: FxHashSet<InstanceId>,
    is_everything_tainted: bool,
    /// The names that the running action is about.
    concerned: Vec<(InstanceId, Arc<str>)>,
    /// The properties that the running action set out to change, whether or not their values could be read.
    intended: Vec<(InstanceId, &'static Prop)>,
}

#[derive(Default)]
struct TaintedNames {
    whole: FxHashSet<Arc<str>>,
    /// Where the rest of the name was an expression.
    prefixes: FxHashSet<Box<str>>,
}

impl Recovery {
    pub fn begin(&mut self) {
        self.intended.clear();
    }

    /// Notes that the running action is about a name, which is tainted unless the action succeeds.
    pub fn concern(&mut self, layer: InstanceId, name: &Arc<str>) {
        self.concerned.push((layer, name.clone()));
    }

    /// As [`Self::concern`], for a property.
    pub fn intend(&mut self, sprite: InstanceId, prop: &'static Prop) {
        self.intended.push((sprite, prop));
    }

    /// Clears what the running action was about. Call it before the builder commits.
    pub fn commit(&mut self, builder: &TimelineBuilder) {
        let concerned = self.concerned.iter().map(|(layer, name)| (*layer, name));
        for (layer, name) in concerned.chain(builder.names().changed()) {
            if let Some(names) = self.layers.get_mut(&layer) {
                names.whole.remove(name);
            }
        }
        self.concerned.clear();
        if !self.props.is_empty() {
            self.intended.iter().for_each(|intended| _ = self.props.remove(intended));
        }
    }

    /// Taints what the running action was about. Call it before the builder rolls back.
    pub fn roll_back(&mut self, builder: &TimelineBuilder) {
        let concerned = std::mem::take(&mut self.concerned);
        for (layer, name) in concerned.iter().map(|(layer, name)| (*layer, name)).chain(builder.names().changed()) {
            if builder.is_new(layer) {
                // Its id will be another instance's.
                self.layers.remove(&layer);
            } else {
                self.taint(layer, name);
            }
        }
        self.props.extend(self.intended.iter().filter(|(sprite, _)| !builder.is_new(*sprite)));
    }

    pub fn taint(&mut self, layer: InstanceId, name: &Arc<str>) {
        self.layers.entry(layer).or_default().whole.insert(name.clone());
    }

    pub fn taint_prefix(&mut self, layer: InstanceId, prefix: &str) {
        self.layers.entry(layer).or_default().prefixes.insert(prefix.into());
    }

    /// For a whole file or loop that has failed, after which any name may be one that it would have made.
    pub fn taint_everything(&mut self) {
        self.is_everything_tainted = true;
    }

    pub fn is_everything_tainted(&self) -> bool {
        self.is_everything_tainted
    }

    pub fn is_name_tainted(&self, layer: InstanceId, name: &str) -> bool {
        let mut prefixes = (0..=name.len().min(MAX_PREFIX)).filter_map(|end| name.get(..end));
        self.layers
            .get(&layer)
            .is_some_and(|names| names.whole.contains(name) || prefixes.any(|prefix| names.prefixes.contains(prefix)))
    }

    /// Whether the name of this sprite, or of a layer around it, is tainted.
    pub fn is_sprite_tainted(&self, builder: &TimelineBuilder, sprite: InstanceId) -> bool {
        let mut lineage = builder.timeline().lineage(sprite).map(|id| &builder[id]);
        lineage.any(|instance| instance.parent.is_some_and(|parent| self.is_name_tainted(parent, &instance.name)))
    }

    /// Whether a failed action set out to change this very property.
    pub fn has_missed(&self, sprite: InstanceId, prop: &'static Prop) -> bool {
        self.props.contains(&(sprite, prop))
    }

    /// Whether a failed action may have left a property other than the story means it to be.
    pub fn is_prop_tainted(&self, builder: &TimelineBuilder, sprite: InstanceId, prop: &'static Prop) -> bool {
        let is_earlier = !builder.is_new(sprite) && !self.intended.contains(&(sprite, prop));
        is_earlier && (self.has_missed(sprite, prop) || self.is_sprite_tainted(builder, sprite))
    }

    pub fn intend_to_destroy(&mut self, sprite: InstanceId) {
        self.undestroyed.insert(sprite);
    }

    /// Whether a sprite is still there only because an action failed to destroy it.
    pub fn is_undestroyed(&self, sprite: InstanceId) -> bool {
        self.undestroyed.contains(&sprite)
    }
}
