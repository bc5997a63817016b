//! `for`.

use std::sync::Arc;

use super::{Action, Subject, Verb};
use crate::compile::Compiler;
use crate::compile::read::document::{action_list, check_name};
use crate::compile::read::scope::Scope;
use crate::compile::scheduler::Task;
use crate::source::{Content, Node, Result, Span};
use crate::value::{Unit, read};

pub static FOR: Verb = Verb {
    name: "for",
    doc: "Repeats actions for a count, from 0, or for each item of a list. With `stagger`, the rounds run side by side.",
    example: "for@i: {in: 3, do: [{wait: 1s}]}",
    subject: Subject::Optional,
    fields: &["in", "do", "index", "stagger"],
    run,
};

/// The rounds of a loop that are still to come.
pub struct Rounds {
    /// `None` when they are only counted.
    items: Option<Arc<[Node]>>,
    indices: std::ops::Range<usize>,
    /// Those of the item and of its position.
    names: [Option<Arc<str>>; 2],
    span: Span,
    body: Arc<[Node]>,
    scope: Scope,
}

impl Iterator for Rounds {
    type Item = Task;

    fn next(&mut self) -> Option<Task> {
        let index = self.indices.next()?;
        Some(Task::actions(
            self.body.clone(),
            self.scope.in_round(&self.names, self.items.as_deref(), index, self.span),
        ))
    }
}

fn run(compiler: &mut Compiler, action: &Action) -> Result<Vec<Task>> {
    let mut fields = action.own_fields(compiler)?;
    let (over, body) = (
        fields.take("in").ok_or_else(|| action.missing("`in`"))?,
        fields.take("do").ok_or_else(|| action.missing("`do`"))?,
    );
    let name = |node: &Node| read::text(node).and_then(|name| check_name(&name, node.span).map(|()| name));
    let names = [
        action.subject.as_ref().map(name).transpose()?,
        fields.take("index").map(|index| name(&index.entry.value)).transpose()?,
    ];
    let over = match over.entry.value.as_list() {
        Some(items) => {
            let mut item =
                |item: &Node| match crate::value::expr::var_name(item).filter(|name| !over.scope.has_var(name)) {
                    Some(name) if compiler.find(name, &over.scope).is_some() => Ok(Node::computed(item.span, name)),
                    _ => compiler.once(item, &over.scope),
                };
            Node {
                span: over.entry.value.span,
                content: Content::List(items.iter().map(&mut item).collect::<Result<_>>()?),
            }
        }
        None => over.read(compiler)?,
    };
    let items = if let Content::List(items) = &over.content { Some(items.clone()) } else { None };
    let count = items
        .as_ref()
        .map(|items| items.len())
        .or_else(|| whole(&over))
        .ok_or_else(|| over.expected("a count such as `5`, or a list"))?;
    let body = action_list(&compiler.follow(&body.entry.value, &body.scope)?.0)?;
    compiler.expect_actions(count.saturating_mul(body.len().max(1)), over.span)?;
    let indices = 0..if body.is_empty() { 0 } else { count };
    let rounds = Rounds { items, indices, names, span: over.span, body, scope: action.scope.nested(action.span)? };
    let Some(stagger) = fields.take("stagger") else { return Ok(vec![Task::Rounds(Box::new(rounds))]) };
    let apart = read::duration(&stagger.read(compiler)?)?;
    Compiler::within_limit(compiler.now.ticks + apart.times(count.saturating_sub(1)), stagger.entry.value.span)?;
    Ok(vec![Task::Fork(rounds.enumerate().map(|(index, round)| (apart.times(index), round)).collect())])
}

pub fn whole(node: &Node) -> Option<usize> {
    read::number(node, Unit::Plain)
        .ok()
        .filter(|count| count.fract() == 0.0 && *count >= 0.0)
        .map(|count| count as usize)
}
