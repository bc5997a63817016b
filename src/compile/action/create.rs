//! `create`.

use std::sync::Arc;

use crate::compile::Compiler;
use crate::compile::build::Inherit;
use crate::compile::read::fields::Field;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Declared, ENTER, Effect, Form, Operand, STEPS, Subject, WITH, verb};
use crate::motion::Animation;
use crate::source::{Code, Diagnostic, Node, Result};
use crate::timeline::{InstanceId, Timing};
use crate::value::Change;

verb! {
    pub struct Create {
        name: "create",
        doc: "Makes a sprite. With `with`, it comes in from the values in `enter`, by default `{opacity: 0}`.",
        example: "create@dot: {circle: 40, fill: red}",
        subject name: Node = Subject::Required(Form::SpriteNames),
        operand sprite: Node = Operand::Payload,
        fields {
            with: WITH,
            enter: ENTER,
            steps: STEPS,
        }
    }
}

impl Act for Create {
    fn effect(&self) -> Effect<'_> {
        Effect::Create { name: &self.name, payload: &self.sprite }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let (layer, name) = compiler.place_for(&self.name, &call.scope)?;
        let is_free = compiler.claim(layer, &name, self.name.span);
        compiler.attempt(is_free, &call.scope);
        let scope = call.scope.in_layer(layer);
        let mut payload = compiler.payload(&self.sprite, self.args().map(|arg| &arg.entry), &scope)?;
        let with = compiler.with(payload.fields.take(WITH.name));
        let enter = payload.fields.take(ENTER.name);
        compiler.pending.steps = Some(Vec::new());
        let namesake = compiler.builder.predecessor(scope.root, layer, &name, payload.kind);
        let sprite =
            compiler.build(layer, &name, payload, namesake.map_or(Inherit::Nothing, Inherit::Namesake), &scope)?;
        compiler.settle()?;
        let steps = compiler.steps(&|_| with.clone())?;
        compiler.enter(sprite, enter.as_ref(), with.as_ref())?;
        Ok(compiler.late_children_task().into_iter().chain(steps).collect())
    }
}

impl Compiler {
    /// Brings a new sprite in from the values in `enter`. Without an animation, they are only checked.
    pub(super) fn enter(
        &mut self,
        sprite: InstanceId,
        enter: Option<&Field>,
        with: Option<&Arc<Animation>>,
    ) -> Result<()> {
        if enter.is_none() && with.is_none() {
            return Ok(());
        }
        let starts = self.offstage_values(sprite, enter.map(Field::as_source))?;
        let Some(animation) = with else { return Ok(()) };
        self.builder.touch(sprite, with);
        for start in starts {
            if start.prop.change != Change::Interpolate {
                let message =
                    format!("`{}` has no values in between, so a sprite cannot enter from one", start.prop.name);
                return Err(Diagnostic::error(Code::BadValue, start.span, message)
                    .hint("create it with that value, and then `set` the other"));
            }
            self.builder.start_from(start, animation);
        }
        // Something that draws nothing still takes its time.
        if !self.builder[sprite].kind.is_visual() && enter.is_none() {
            self.builder.await_also(sprite, Timing::new(self.builder.now(), animation).end());
        }
        Ok(())
    }
}
