//! `for`.

use std::sync::Arc;

use crate::compile::Compiler;
use crate::compile::check::budget::within_limit;
use crate::compile::read::keys::check_name;
use crate::compile::read::scope::Scope;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Effect, Form, Statement, Statements, Subject, field, statements, verb};
use crate::source::{Content, Node, Result, Span};
use crate::value::read;

verb! {
    pub struct For {
        name: "for",
        doc: "Repeats actions for a count, from 0, or for each item of a list. With `stagger`, the rounds run side by side.",
        example: "for@i: {in: 3, do: [{wait: 1s}]}",
        subject item: Option<Node> = Subject::Optional(Form::Any),
        fields {
            over: field("in", Form::Any, "A count, or a list."),
            body: field("do", Form::Actions, "The actions of each round."),
            index: field("index", Form::Any, "A name for the position in the list, from 0."),
            stagger: field("stagger", Form::Any, "Runs the rounds side by side, each starting this much later."),
        }
    }
}

/// The rounds of a loop that are still to come.
struct Rounds {
    /// `None` when they are only counted.
    items: Option<Arc<[Node]>>,
    indices: std::ops::Range<usize>,
    /// Those of the item and of its position.
    names: [Option<Arc<str>>; 2],
    span: Span,
    body: Statements,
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

impl Act for For {
    fn effect(&self) -> Effect<'_> {
        Effect::Repeat {
            item: self.item.as_ref(),
            index: self.index.as_ref(),
            over: self.over.as_ref(),
            body: self.body.as_ref(),
        }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let over = call.required(&self.over, "`in`")?;
        let body = call.required(&self.body, "`do`")?;
        let name = |node: &Node| read::text(node).and_then(|name| check_name(&name, node.span).map(|()| name));
        let names = [
            self.item.as_ref().map(name).transpose()?,
            self.index.as_ref().map(|index| name(index.value())).transpose()?,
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
            .or_else(|| read::whole(&over))
            .ok_or_else(|| over.expected("a count such as `5`, or a list"))?;
        let mut body = statements(&compiler.follow(&body.entry.value, &body.scope)?.0)?;
        compiler.expect_actions(count.saturating_mul(body.len().max(1)), over.span)?;
        compiler.budget.begin_loop(count * body.len(), over.span)?;
        if count > 1 {
            body = body.iter().map(Statement::read_ahead).collect();
        }
        let indices = 0..if body.is_empty() { 0 } else { count };
        let rounds = Rounds { items, indices, names, span: over.span, body, scope: call.scope.nested(call.span())? };
        let Some(stagger) = call.field(&self.stagger) else { return Ok(vec![Task::Rounds(Box::new(rounds))]) };
        let apart = read::duration(&stagger.read(compiler)?)?;
        within_limit(compiler.builder.now().ticks + apart.times(count.saturating_sub(1)), stagger.entry.value.span)?;
        Ok(vec![Task::Fork(rounds.enumerate().map(|(index, round)| (apart.times(index), round)).collect())])
    }
}
