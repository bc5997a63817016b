//! `parallel`.

use super::{Action, Subject, Verb};
use crate::compile::Compiler;
use crate::compile::read::document::action_list;
use crate::compile::scheduler::Task;
use crate::motion::Ticks;
use crate::source::Result;

pub static PARALLEL: Verb = Verb {
    name: "parallel",
    doc: "Runs lists of actions side by side, and leaves the cursor at the latest of them.",
    example: "parallel: [[{wait: 1s}], [{wait: 2s}]]",
    subject: Subject::Never,
    fields: &[],
    run,
};

fn run(compiler: &mut Compiler, action: &Action) -> Result<Vec<Task>> {
    let (body, scope) = compiler.follow(&action.body, &action.scope.nested(action.span)?)?;
    let mut branches = Vec::new();
    for branch in body.as_list().ok_or_else(|| action.malformed(&body))? {
        let (branch, scope) = compiler.follow(branch, &scope)?;
        // A branch of one action needs no list around it.
        branches.push((Ticks::ZERO, Task::actions(action_list(&branch).unwrap_or_else(|_| [branch].into()), scope)));
    }
    Ok(vec![Task::Fork(branches)])
}
