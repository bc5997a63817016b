//! `set`.

use crate::compile::Compiler;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Arg, Call, Effect, Form, Operand, PAIRING, Subject, WITH, verb};
use crate::source::{Node, Result};

verb! {
    pub struct Set {
        name: "set",
        doc: "Changes properties: at once, or with `with` from wherever they are. `+=40` and `-=40` count from the model.",
        example: "set: {dot.x: 300, with: 1s}",
        subject sprite: Option<Node> = Subject::Optional(Form::SpriteNames),
        operand changes: Vec<Arg> = Operand::Changes,
        fields {
            with: WITH,
            pairing: PAIRING,
        }
    }
}

impl Act for Set {
    fn effect(&self) -> Effect<'_> {
        Effect::Set { changes: &self.changes }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let with = compiler.with(call.field(&self.with));
        let pairing = compiler.pairing(call.field(&self.pairing))?;
        let subject = self.sprite.as_ref().map(|subject| compiler.sprite(subject, &call.scope)).transpose()?;
        let scope = self.changes.first().ok_or_else(|| call.missing("a property"))?.scope(&call.scope);
        let assignments = compiler.assignments(subject, self.changes.iter().map(|change| &change.entry), scope);
        compiler.checkpoint()?;
        compiler.builder.assign(assignments, with.as_ref(), pairing)?;
        Ok(Vec::new())
    }
}
