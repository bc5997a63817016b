//! The record of one action, from which it is checked and then committed or undone.

use std::sync::Arc;

use crate::compile::read::payload::Field;
use crate::compile::read::scope::Scope;
use crate::compile::scheduler::SpriteStory;
use crate::motion::{Animation, Ticks};
use crate::source::Span;
use crate::timeline::InstanceId;
use crate::value::Prop;

/// What the running action has done.
#[derive(Default)]
pub struct Transaction {
    pub first_new: InstanceId,
    pub span: Span,
    pub has_failed: bool,
    pub touched: Vec<InstanceId>,
    /// The properties that the story wrote, and where.
    pub written: Vec<(InstanceId, &'static Prop, Span)>,
    /// The properties that it set out to change, whether or not their values could be read.
    pub meant: Vec<(InstanceId, &'static Prop)>,
    /// The scope in which each new instance was written, where that is not the action's.
    pub scopes: Vec<(InstanceId, Scope)>,
    /// Layers whose children may have moved, each with the layer that it was before.
    pub reflows: Vec<(InstanceId, InstanceId, Arc<Animation>)>,
    pub awaited: Vec<(InstanceId, Ticks)>,
    pub stories: Vec<SpriteStory>,
    /// The `steps` of payloads, if the action takes them.
    pub steps: Option<Vec<(InstanceId, Field)>>,
    /// Fields that read other sprites, to be read again when all the new ones exist.
    pub unsettled: Vec<(InstanceId, &'static Prop, Field)>,
    pub unfinished: Vec<InstanceId>,
}

impl Transaction {
    pub fn begin(&mut self, first_new: InstanceId, span: Span) {
        // These keep their room from one action to the next.
        let (mut touched, mut written) = (std::mem::take(&mut self.touched), std::mem::take(&mut self.written));
        touched.clear();
        written.clear();
        let mut meant = std::mem::take(&mut self.meant);
        meant.clear();
        *self = Self { first_new, span, touched, written, meant, ..Self::default() };
    }
}
