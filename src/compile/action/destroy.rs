//! `destroy`, `detach` and `attach`.

use std::sync::Arc;

use super::{Action, Subject, Verb};
use crate::compile::Compiler;
use crate::compile::read::payload::{Field, Fields};
use crate::compile::scheduler::Task;
use crate::motion::Animation;
use crate::source::Result;
use crate::sprite::common::DETACHED;
use crate::timeline::{InstanceId, Timing};
use crate::value::Value;

pub static DESTROY: Verb = Verb {
    name: "destroy",
    doc: "Ends sprites and frees their names. With `with`, their pictures leave toward `exit`, by default `{opacity: 0}`.",
    example: "destroy: dot",
    subject: Subject::Optional,
    fields: &["with", "exit"],
    run: destroy,
};

pub static DETACH: Verb = Verb {
    name: "detach",
    doc: "Takes sprites out of the picture and of layout, while their names and animations go on. With `with`, neighbours glide.",
    example: "detach: dot",
    subject: Subject::Optional,
    fields: &["with"],
    run: |compiler, action| set_detached(compiler, action, true),
};

pub static ATTACH: Verb = Verb {
    name: "attach",
    doc: "Puts detached sprites back.",
    example: "attach: dot",
    subject: Subject::Optional,
    fields: &["with"],
    run: |compiler, action| set_detached(compiler, action, false),
};

fn sprites(compiler: &mut Compiler, action: &Action) -> Result<(Vec<InstanceId>, Fields)> {
    let (names, fields) = action.operands(compiler)?;
    let sprites = compiler.sprites(&names, &action.scope)?;
    Ok((
        sprites.into_iter().map(|sprite| compiler.ordinary(sprite, action, names.span)).collect::<Result<_>>()?,
        fields,
    ))
}

fn destroy(compiler: &mut Compiler, action: &Action) -> Result<Vec<Task>> {
    let (sprites, mut fields) = sprites(compiler, action)?;
    let (with, exit) = (compiler.with(fields.take("with")), fields.take("exit"));
    for sprite in sprites {
        compiler.names.mean_to_destroy(sprite);
        let left = compiler.leave(sprite, exit.as_ref(), with.as_ref());
        compiler.attempt(left, &action.scope);
    }
    Ok(Vec::new())
}

fn set_detached(compiler: &mut Compiler, action: &Action, is_detached: bool) -> Result<Vec<Task>> {
    let (sprites, mut fields) = sprites(compiler, action)?;
    let with = compiler.with(fields.take("with"));
    for sprite in sprites {
        compiler.jump(sprite, &DETACHED, Value::Switch(is_detached));
        compiler.touch(sprite, with.as_ref());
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
        let (instance, mut gone) = (&self.timeline[sprite], self.now.ticks);
        let (Some(layer), None) = (instance.parent, instance.end) else { return Ok(()) };
        let name = instance.name.clone();
        self.names.concern(layer, &name);
        let ends = self.extremes(sprite, exit.map(Field::as_source))?;
        if let Some(animation) = with {
            self.assign(ends, with)?;
            self.touch(sprite, with);
            gone = Timing::new(self.now, animation).end();
            self.await_also(layer, gone);
        }
        self.end(sprite, gone);
        self.names.set(layer, &name, None);
        Ok(())
    }
}
