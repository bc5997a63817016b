//! A layer's children, indexed so that finding the present ones does not cost the story's length.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{ActionIndex, InstanceId};

/// Tells a layer from all others, those of other timelines too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerSerial(u64);

#[derive(Debug, Default)]
pub struct Children {
    /// In the order of their births.
    pub all: Vec<InstanceId>,
    /// Absent while the timeline may still change.
    pub serial: Option<LayerSerial>,
    /// A binary tree over `all`, in which each node has the last action at which a child below it shows.
    last_actions: Vec<ActionIndex>,
}

impl Children {
    pub(super) fn index(&mut self, last_action: impl Fn(InstanceId) -> ActionIndex) {
        static LAYERS: AtomicU64 = AtomicU64::new(0);
        self.serial = Some(LayerSerial(LAYERS.fetch_add(1, Ordering::Relaxed)));
        let leaves = self.all.len().next_power_of_two();
        self.last_actions = vec![ActionIndex::START; 2 * leaves];
        for (index, child) in self.all.iter().enumerate() {
            self.last_actions[leaves + index] = last_action(*child);
        }
        for node in (1..leaves).rev() {
            self.last_actions[node] = self.last_actions[2 * node].max(self.last_actions[2 * node + 1]);
        }
    }

    /// Visits those of the first `born` children that may still show at `action`, in order.
    pub fn visit(&self, born: usize, action: ActionIndex, visit: &mut impl FnMut(InstanceId)) {
        if self.last_actions.is_empty() {
            self.all[..born].iter().copied().for_each(visit);
        } else {
            self.descend(1, 0..self.last_actions.len() / 2, born, action, visit);
        }
    }

    fn descend(
        &self,
        node: usize,
        below: std::ops::Range<usize>,
        born: usize,
        action: ActionIndex,
        visit: &mut impl FnMut(InstanceId),
    ) {
        if below.start >= born || self.last_actions[node] < action {
            return;
        }
        if below.len() <= 8 {
            return self.all[below.start..below.end.min(born)].iter().copied().for_each(visit);
        }
        let middle = below.start.midpoint(below.end);
        self.descend(2 * node, below.start..middle, born, action, visit);
        self.descend(2 * node + 1, middle..below.end, born, action, visit);
    }
}
