//! What follows a slide's arrival: its stops, and the stories of its `segue` fences.

use std::collections::BTreeMap;

use crate::compile::action::set::Set;
use crate::compile::action::wait::{Pause, Wait};
use crate::compile::syntax::{Arg, Statement, Statements};
use crate::source::{Entry, Node, Span};

/// The entries of a `set` for each step that has any.
pub type StepChanges = BTreeMap<usize, Vec<Entry>>;

/// Each story runs after the step that it is given with.
pub fn statements(span: Span, changes: StepChanges, stories: Vec<(usize, Statements)>) -> Statements {
    let (mut all, mut stories) = (Vec::new(), stories.into_iter().peekable());
    let mut add_stories = |all: &mut Vec<Statement>, before: usize| {
        while let Some((_, story)) = stories.next_if(|(step, _)| *step < before) {
            all.push(Statement::new(span, Wait { until: Node::plain(span, "all") }));
            all.extend(story.iter().cloned());
        }
    };
    for (step, entries) in changes {
        add_stories(&mut all, step);
        let with = Some(Entry::implied("with", Node::plain(span, "$smooth")).into());
        all.push(Statement::new(span, Pause::default()));
        all.push(Statement::new(
            span,
            Set { changes: entries.into_iter().map(Arg::from).collect(), with, ..Set::default() },
        ));
    }
    add_stories(&mut all, usize::MAX);
    all.into()
}
