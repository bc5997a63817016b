//! What one slide leaves for the next, and how many there are.

use rustc_hash::FxHashMap;

use super::read::fields::Field;
use super::syntax::{Effect, Statement, Statements};
use crate::timeline::InstanceId;
use crate::value::Value;

#[derive(Default)]
pub struct Slides {
    /// The `exit` of each child of the present slide.
    exits: FxHashMap<InstanceId, Field>,
    home_background: Value,
    /// The story's own actions, from which the count is guessed.
    story: Statements,
    assumed_count: Option<usize>,
    /// Whether the latest slide is hidden.
    is_hiding: bool,
}

impl Slides {
    /// `count` is known only from an earlier run.
    pub fn new(count: Option<usize>) -> Self {
        Self { assumed_count: count, ..Self::default() }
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

    pub fn is_hiding(&self) -> bool {
        self.is_hiding
    }

    pub fn set_hiding(&mut self, is_hiding: bool) {
        self.is_hiding = is_hiding;
    }

    /// Whether a top-level action belongs to a hidden slide, and cannot hold the next one.
    pub fn hides(&self, effect: Effect) -> bool {
        self.is_hiding
            && !matches!(
                effect,
                Effect::Slide { .. } | Effect::Include { .. } | Effect::Repeat { .. } | Effect::Choose { .. }
            )
    }

    pub fn exit_of(&self, child: InstanceId) -> Option<Field> {
        self.exits.get(&child).cloned()
    }

    pub fn set_exits(&mut self, exits: Vec<(InstanceId, Field)>) {
        self.exits = exits.into_iter().collect();
    }

    /// The paint of the canvas under a slide that gives none.
    pub fn home_background(&self) -> &Value {
        &self.home_background
    }

    pub fn set_home_background(&mut self, paint: Value) {
        self.home_background = paint;
    }
}
