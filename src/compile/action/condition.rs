//! `if`.

use crate::compile::Compiler;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Effect, Form, Operand, branch_statements, field, verb};
use crate::source::{Content, Node, Result};
use crate::value::expr::{is_one_value, is_true};
use crate::value::read;

verb! {
    pub struct If {
        name: "if",
        doc: "Runs the actions in `then` if the condition holds, and otherwise those in `else`. It is read once, from model values.",
        example: "{if: $(dot.x > 300), then: [{wait: 1s}], else: [pause]}",
        operand condition: Node = Operand::Value(Form::Any),
        fields {
            then: field("then", Form::Actions, "The actions for a condition that holds."),
            otherwise: field("else", Form::Actions, "The actions for one that does not."),
        }
    }
}

impl Act for If {
    fn effect(&self) -> Effect<'_> {
        Effect::Choose { condition: &self.condition, branches: [self.then.as_ref(), self.otherwise.as_ref()] }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        check_condition(&self.condition)?;
        let then = call.required(&self.then, "`then`")?;
        let holds = is_true(&compiler.once(&self.condition, &call.scope)?);
        let Some(branch) = (if holds { Some(then) } else { call.field(&self.otherwise) }) else {
            return Ok(Vec::new());
        };
        let (actions, scope) = compiler.follow(&branch.entry.value, &branch.scope.nested(call.span())?)?;
        Ok(vec![Task::actions(branch_statements(&actions), scope)])
    }
}

/// Refuses plain text such as `n > 3`, which would always hold.
fn check_condition(condition: &Node) -> Result<()> {
    match &condition.content {
        Content::Text(..) if is_one_value(condition) || read::switch(condition).is_ok() => Ok(()),
        Content::Bool(_) => Ok(()),
        _ => Err(condition.expected("`true`, `false`, a var, or one expression around all of it, such as `$(n > 3)`")),
    }
}
