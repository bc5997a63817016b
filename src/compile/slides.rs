//! What one slide leaves for the next, how many there are, and which actions a hidden one takes with it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::read::fields::Field;
use super::syntax::{Arg, Effect, Statement, Statements, statements};
use crate::timeline::InstanceId;
use crate::value::Value;

#[derive(Default)]
pub struct SlideState {
    /// The `exit` of each child of the present slide.
    exits: FxHashMap<InstanceId, Field>,
    /// The children of the coming slide that enter while their namesakes leave, instead of morphing from them.
    replaced: FxHashSet<Arc<str>>,
    home_background: Value,
    /// The story's own actions, from which the count is guessed.
    story: Statements,
    assumed_count: Option<usize>,
    /// Whether this run takes hidden slides in.
    keeps_hidden: bool,
    /// Whether the latest slide was left out, and whether any was.
    is_skipping: bool,
    has_skipped: bool,
}

impl SlideState {
    /// `count` is known only from an earlier run.
    pub fn new(count: Option<usize>) -> Self {
        Self { assumed_count: count, ..Self::default() }
    }

    /// For a run that takes hidden slides in. `count` is that of the others.
    pub fn with_hidden(count: usize) -> Self {
        Self { keeps_hidden: true, ..Self::new(Some(count)) }
    }

    pub fn open(&mut self, story: &Statements) {
        self.story = story.clone();
    }

    /// The value of `slide.count`. In a first run it is a guess: the slides that are written at the top level.
    pub fn count(&mut self) -> usize {
        let actions = self.story.iter().filter_map(Statement::peek);
        let slides = actions.filter(|action| matches!(action.act.effect(), Effect::Slide { .. }));
        *self.assumed_count.get_or_insert_with(|| slides.count())
    }

    /// What `slide.count` has been taken to be, if it has been read.
    pub fn assumed_count(&self) -> Option<usize> {
        self.assumed_count
    }

    /// Notes that a slide has been reached.
    pub fn reach(&mut self, is_hidden: bool) {
        self.is_skipping = is_hidden && !self.keeps_hidden;
        self.has_skipped |= self.is_skipping;
    }

    pub fn is_skipping(&self) -> bool {
        self.is_skipping
    }

    pub fn has_skipped(&self) -> bool {
        self.has_skipped
    }

    /// Whether an action of the story itself is left out with the slide that it follows.
    pub fn skips(&self, effect: Effect) -> bool {
        self.is_skipping && !may_lead_to_slide(effect)
    }

    pub fn exit_of(&self, child: InstanceId) -> Option<Field> {
        self.exits.get(&child).cloned()
    }

    pub fn set_exits(&mut self, exits: Vec<(InstanceId, Field)>) {
        self.exits = exits.into_iter().collect();
    }

    pub fn set_replaced(&mut self, names: FxHashSet<Arc<str>>) {
        self.replaced = names;
    }

    pub fn take_replaced(&mut self) -> FxHashSet<Arc<str>> {
        std::mem::take(&mut self.replaced)
    }

    /// The paint of the canvas under a slide that gives none.
    pub fn home_background(&self) -> &Value {
        &self.home_background
    }

    pub fn set_home_background(&mut self, paint: Value) {
        self.home_background = paint;
    }
}

/// What cannot be read without running it may hold a slide.
fn may_lead_to_slide(effect: Effect) -> bool {
    let is_or_holds =
        |statement: &Statement| statement.peek().is_none_or(|action| may_lead_to_slide(action.act.effect()));
    let holds = |list: &Arg| statements(list.value()).ok().is_none_or(|list| list.iter().any(is_or_holds));
    match effect {
        Effect::Slide { .. } | Effect::Include { .. } => true,
        Effect::Repeat { body, .. } => body.is_some_and(holds),
        Effect::Choose { branches, .. } => branches.into_iter().flatten().any(holds),
        Effect::None
        | Effect::Create { .. }
        | Effect::Replace { .. }
        | Effect::Destroy { .. }
        | Effect::Set { .. }
        | Effect::Alter
        | Effect::Snapshot { .. }
        | Effect::Fork { .. } => false,
    }
}
