//! A layer's children, indexed so that finding the present ones does not cost the story's length.

use super::{ActionIndex, InstanceId};

#[derive(Debug, Default)]
pub struct Children {
    /// In the order of their births.
    pub all: Vec<InstanceId>,
    /// A binary tree over `all`, in which each node has the last step at which a child below it shows.
    last_steps: Vec<ActionIndex>,
}

impl Children {
    pub(super) fn index(&mut self, last_step: impl Fn(InstanceId) -> ActionIndex) {
        let leaves = self.all.len().next_power_of_two();
        self.last_steps = vec![0; 2 * leaves];
        for (index, child) in self.all.iter().enumerate() {
            self.last_steps[leaves + index] = last_step(*child);
        }
        for node in (1..leaves).rev() {
            self.last_steps[node] = self.last_steps[2 * node].max(self.last_steps[2 * node + 1]);
        }
    }

    /// Visits those of the first `born` children that may still show at `step`, in order.
    pub fn visit(&self, born: usize, step: ActionIndex, visit: &mut impl FnMut(InstanceId)) {
        if self.last_steps.is_empty() {
            self.all[..born].iter().copied().for_each(visit);
        } else {
            self.descend(1, 0..self.last_steps.len() / 2, born, step, visit);
        }
    }

    fn descend(
        &self,
        node: usize,
        below: std::ops::Range<usize>,
        born: usize,
        step: ActionIndex,
        visit: &mut impl FnMut(InstanceId),
    ) {
        if below.start >= born || self.last_steps[node] < step {
            return;
        }
        if below.len() <= 8 {
            return self.all[below.start..below.end.min(born)].iter().copied().for_each(visit);
        }
        let middle = below.start.midpoint(below.end);
        self.descend(2 * node, below.start..middle, born, step, visit);
        self.descend(2 * node + 1, middle..below.end, born, step, visit);
    }
}
