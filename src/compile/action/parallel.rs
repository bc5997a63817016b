//! `parallel`.

use crate::compile::Compiler;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Effect, Form, Operand, branch_statements, verb};
use crate::motion::Ticks;
use crate::source::{Node, Result};

verb! {
    pub struct Parallel {
        name: "parallel",
        doc: "Runs lists of actions side by side, and leaves the cursor at the latest of them.",
        example: "parallel: [[{wait: 1s}], [{wait: 2s}]]",
        operand branches: Node = Operand::Value(Form::Actions),
        fields {}
    }
}

impl Act for Parallel {
    fn effect(&self) -> Effect<'_> {
        Effect::Fork { branches: &self.branches }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let (body, scope) = compiler.follow(&self.branches, &call.scope.nested(call.span())?)?;
        let mut branches = Vec::new();
        for branch in body.as_list().ok_or_else(|| call.action.verb.malformed(&body))? {
            let (branch, scope) = compiler.follow(branch, &scope)?;
            branches.push((Ticks::ZERO, Task::actions(branch_statements(&branch), scope)));
        }
        Ok(vec![Task::Fork(branches)])
    }
}
