//! `destroy`, `detach` and `attach`.

use std::sync::Arc;

use crate::compile::Compiler;
use crate::compile::read::fields::Field;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Arg, Call, EXIT, Effect, Form, Operand, WITH, verb};
use crate::motion::Animation;
use crate::source::{Node, Result};
use crate::sprite::common::DETACHED;
use crate::timeline::{InstanceId, Timing};
use crate::value::Value;

verb! {
    pub struct Destroy {
        name: "destroy",
        doc: "Ends sprites and frees their names. With `with`, their pictures leave toward `exit`, by default `{opacity: 0}`.",
        example: "destroy: dot",
        operand names: Node = Operand::Names(Form::SpriteNames),
        fields {
            with: WITH,
            exit: EXIT,
        }
    }
}

verb! {
    pub struct Detach {
        name: "detach",
        doc: "Takes sprites out of the picture and of layout, while their names and animations go on. With `with`, neighbours glide.",
        example: "detach: dot",
        operand names: Node = Operand::Names(Form::SpriteNames),
        fields {
            with: WITH,
        }
    }
}

verb! {
    pub struct Attach {
        name: "attach",
        doc: "Puts detached sprites back.",
        example: "attach: dot",
        operand names: Node = Operand::Names(Form::SpriteNames),
        fields {
            with: WITH,
        }
    }
}

impl Act for Destroy {
    fn effect(&self) -> Effect<'_> {
        Effect::Destroy { names: &self.names }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let sprites = sprites(compiler, call, &self.names)?;
        let with = compiler.with(call.field(&self.with));
        let exit = call.field(&self.exit);
        for sprite in sprites {
            compiler.recovery.intend_to_destroy(sprite);
            let left = compiler.leave(sprite, exit.as_ref(), with.as_ref());
            compiler.attempt(left, &call.scope);
        }
        Ok(Vec::new())
    }
}

impl Act for Detach {
    fn effect(&self) -> Effect<'_> {
        Effect::Alter
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        set_detached(compiler, call, &self.names, &self.with, true)
    }
}

impl Act for Attach {
    fn effect(&self) -> Effect<'_> {
        Effect::Alter
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        set_detached(compiler, call, &self.names, &self.with, false)
    }
}

fn sprites(compiler: &mut Compiler, call: &Call, names: &Node) -> Result<Vec<InstanceId>> {
    let sprites = compiler.sprites(names, &call.scope)?;
    sprites.into_iter().map(|sprite| compiler.ordinary(sprite, call, names.span)).collect()
}

fn set_detached(
    compiler: &mut Compiler,
    call: &Call,
    names: &Node,
    with: &Option<Arg>,
    is_detached: bool,
) -> Result<Vec<Task>> {
    let sprites = sprites(compiler, call, names)?;
    let with = compiler.with(call.field(with));
    for sprite in sprites {
        compiler.builder.jump(sprite, &DETACHED, Value::Switch(is_detached));
        compiler.builder.touch(sprite, with.as_ref());
    }
    Ok(Vec::new())
}

impl Compiler {
    /// Ends a sprite, whose picture leaves toward `exit`. Without an animation, that is only checked.
    pub(super) fn leave(
        &mut self,
        sprite: InstanceId,
        exit: Option<&Field>,
        with: Option<&Arc<Animation>>,
    ) -> Result<()> {
        let (instance, mut gone) = (&self.builder[sprite], self.builder.now().ticks);
        let (Some(layer), None) = (instance.parent, instance.end) else { return Ok(()) };
        let name = instance.name.clone();
        self.recovery.concern(layer, &name);
        let ends = self.offstage_values(sprite, exit.map(Field::as_source))?;
        if let Some(animation) = with {
            self.assign(ends, with)?;
            self.builder.touch(sprite, with);
            gone = Timing::new(self.builder.now(), animation).end();
            self.builder.await_also(layer, gone);
        }
        self.builder.end(sprite, gone);
        // A slide may have given the name to a new sprite already.
        if self.builder.names().get(layer, &name) == Some(sprite) {
            self.builder.free_name(layer, &name);
        }
        Ok(())
    }
}
