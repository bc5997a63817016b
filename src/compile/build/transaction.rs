//! Actions as transactions: what one has done is recorded, and then committed or undone.

use std::sync::Arc;

use super::TimelineBuilder;
use crate::motion::{Animation, Ticks};
use crate::source::Span;
use crate::timeline::InstanceId;
use crate::value::Prop;

/// A property that the story wrote, and where.
pub type Write = (InstanceId, &'static Prop, Span);

/// What the running action has done.
#[derive(Default)]
pub(super) struct Transaction {
    pub span: Span,
    pub first_new: InstanceId,
    first_new_identity: usize,
    first_new_slide: usize,
    pub touched: Vec<InstanceId>,
    pub written: Vec<Write>,
    /// Layers whose children may have moved, each with the layer that it was before.
    pub reflows: Vec<(InstanceId, InstanceId, Arc<Animation>)>,
    pub awaited: Vec<(InstanceId, Ticks)>,
    pub unfinished: Vec<InstanceId>,
}

impl TimelineBuilder {
    /// Starts an action under the next index.
    pub fn begin(&mut self, span: Span) {
        self.now.action = self.now.action.next();
        // These keep their room from one action to the next.
        let Transaction { mut touched, mut written, .. } = std::mem::take(&mut self.transaction);
        touched.clear();
        written.clear();
        self.transaction = Transaction {
            span,
            first_new: InstanceId(self.timeline.instances.len() as u32),
            first_new_identity: self.timeline.identities.len(),
            first_new_slide: self.timeline.slides.len(),
            touched,
            written,
            ..Transaction::default()
        };
    }

    /// Where the running action is written.
    pub fn action_span(&self) -> Span {
        self.transaction.span
    }

    pub fn set_action_span(&mut self, span: Span) {
        self.transaction.span = span;
    }

    /// Whether the running action made it.
    pub fn is_new(&self, id: InstanceId) -> bool {
        id >= self.transaction.first_new
    }

    /// Groups [`Self::writes`] by instance.
    pub fn sort_writes(&mut self) {
        self.transaction.written.sort_by_key(|write| write.0);
    }

    pub fn writes(&self) -> &[Write] {
        &self.transaction.written
    }

    /// The instances that the latest action has changed. After a commit, each is there once.
    pub fn touched(&self) -> &[InstanceId] {
        &self.transaction.touched
    }

    pub fn commit(&mut self) {
        self.names.commit();
        self.needs_stop |= !self.transaction.touched.is_empty();
        self.morph_rewrapped();
        self.record_reflows();
        self.timeline.action_times.record(self.now);
        for (id, until) in self.transaction.awaited.drain(..) {
            self.timeline[id].awaited_until = self.timeline[id].awaited_until.max(until);
        }
        self.transaction.touched.sort_unstable();
        self.transaction.touched.dedup();
        self.update_runs();
    }

    pub fn roll_back(&mut self) {
        let Transaction { first_new, first_new_identity, first_new_slide, .. } = self.transaction;
        let timeline = &mut self.timeline;
        for instance in timeline.instances.drain(first_new.0 as usize..) {
            timeline.identities[instance.identity.0 as usize].pop();
        }
        timeline.identities.truncate(first_new_identity);
        timeline.slides.truncate(first_new_slide);
        for id in self.transaction.touched.iter().filter(|id| **id < first_new) {
            timeline[*id].forget(self.now.action, first_new);
        }
        self.names.roll_back(first_new);
    }
}
