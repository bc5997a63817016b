//! `steps`: changes to a sprite that each wait for a click.

use std::sync::Arc;

use super::wait::stop;
use crate::compile::Compiler;
use crate::compile::read::fields::{Field, Fields};
use crate::compile::read::scope::Scope;
use crate::compile::scheduler::Task;
use crate::compile::syntax::STEP_NOTES;
use crate::motion::Animation;
use crate::source::{Content, Entry, Node, Result};
use crate::sprite::common::REVEAL;
use crate::timeline::InstanceId;
use crate::value::Value;

type Animated = Option<Arc<Animation>>;

impl Compiler {
    /// The tasks for the `steps` of the sprites that the action has built. `with` gives each sprite's animation.
    pub(super) fn steps(&mut self, with: &dyn Fn(InstanceId) -> Animated) -> Result<Vec<Task>> {
        let mut tasks = Vec::new();
        for (sprite, field) in self.pending.steps.take().unwrap_or_default() {
            tasks.extend(self.steps_of(Some(sprite), &field, with(sprite))?);
        }
        Ok(tasks)
    }

    /// Without a sprite, the entries name their own, as those of a `set` do.
    pub(super) fn steps_of(&mut self, sprite: Option<InstanceId>, field: &Field, with: Animated) -> Result<Vec<Task>> {
        self.check_may_stop(field.entry.key_span)?;
        let (node, scope) = self.follow(&field.entry.value, &field.scope)?;
        let entries = match (node.as_list(), sprite) {
            (Some(entries), _) => entries.to_vec(),
            (None, Some(sprite)) if node.text().as_deref() == Some("item") => self.item_by_item(sprite, &node)?,
            _ => return Err(node.expected("`item`, or a list of changes such as `[{highlight: 2}, {highlight: 3}]`")),
        };
        let mut tasks = Vec::new();
        for entry in entries {
            let (scope, with) = (scope.clone(), with.clone());
            let apply = move |compiler: &mut Self| {
                compiler.transact(&scope, entry.span, |compiler| compiler.apply_step(sprite, &entry, &scope, with));
                Vec::new()
            };
            tasks.extend(stop(None).into_iter().chain([Task::Later(Box::new(apply))]));
        }
        Ok(tasks)
    }

    fn apply_step(&mut self, sprite: Option<InstanceId>, step: &Node, scope: &Scope, with: Animated) -> Result<()> {
        self.count_action(step.span)?;
        let mut fields = Fields::default();
        fields.extend(
            step.as_map().ok_or_else(|| step.expected("properties and their values, such as `{highlight: 2}`"))?,
            scope,
            false,
        );
        let with = fields.take("with").map_or(with, |own| self.with(Some(own)));
        if let Some(notes) = fields.take(STEP_NOTES.name) {
            let notes = self.notes(&notes.entry.value, scope)?;
            self.builder.set_step_notes(notes);
        }
        let entries: Vec<Entry> = fields.0.into_iter().map(|field| field.entry).collect();
        let assignments = self.assignments(sprite, &entries, scope);
        self.assign(assignments, with.as_ref())
    }

    /// Hides a sprite's items, and gives the steps that reveal them.
    fn item_by_item(&mut self, sprite: InstanceId, node: &Node) -> Result<Vec<Node>> {
        let kind = self.builder[sprite].kind;
        if let Some((prop, by_item)) = kind.reveal_by_item() {
            self.builder.jump(sprite, prop, by_item);
        }
        let count = self.builder.with_model(sprite, |sprite| match kind.picture().and_then(|picture| picture.items) {
            Some(items) => Some(items(&sprite.props())),
            None => kind.is_layer().then(|| sprite.drawn_children()),
        });
        let count = count.ok_or_else(|| {
            node.invalid(format!("`{}` has no items", kind.name())).hint("use it on text, a table or a layer")
        })?;
        self.builder.jump(sprite, &REVEAL, Value::Number(if count == 0 { 1.0 } else { 0.0 }));
        let step = |shown: usize| {
            let reveal = Entry::implied(REVEAL.name, Node::number(node.span, shown as f64 / count as f64));
            Node { span: node.span, content: Content::Map([reveal].into()) }
        };
        Ok((1..=count).map(step).collect())
    }
}
