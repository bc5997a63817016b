//! `snapshot` and `restore`.

use crate::compile::Compiler;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Effect, Form, Operand, Subject, WITH, verb};
use crate::source::{Node, Result};
use crate::value::read;

verb! {
    pub struct TakeSnapshot {
        name: "snapshot",
        doc: "Stores the box, rotation, scale and opacity of the listed sprites, or of all of them.",
        example: "snapshot@home: [dot]",
        subject name: Node = Subject::Required(Form::SnapshotName),
        operand sprites: Node = Operand::Value(Form::SpriteNames),
        fields {}
    }
}

verb! {
    pub struct Restore {
        name: "restore",
        doc: "Sets what a snapshot stored again, also on sprites that have morphed since.",
        example: "restore: home",
        operand name: Node = Operand::Names(Form::SnapshotName),
        fields {
            with: WITH,
        }
    }
}

impl Act for TakeSnapshot {
    fn effect(&self) -> Effect<'_> {
        Effect::Snapshot { name: &self.name, sprites: &self.sprites }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let name = read::text(&compiler.once(&self.name, &call.scope)?)?;
        compiler.snapshots.announce(call.scope.root, name.clone());
        let is_all = self.sprites.is_null()
            || self.sprites.as_list().is_some_and(<[_]>::is_empty)
            || self.sprites.text().as_deref() == Some("all");
        let sprites = if is_all {
            compiler.builder.names().family(call.scope.root).split_off(1)
        } else {
            compiler.sprites(&self.sprites, &call.scope)?
        };
        compiler.checkpoint()?;
        compiler.snapshots.take(&compiler.builder, call.scope.root, name, sprites);
        Ok(Vec::new())
    }
}

impl Act for Restore {
    fn effect(&self) -> Effect<'_> {
        Effect::Alter
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let with = compiler.with(call.field(&self.with));
        let name = read::text(&compiler.sprite_name(&self.name, &call.scope)?)?;
        let assignments =
            compiler.snapshots.restore(&mut compiler.builder, call.scope.root, name, self.name.span, with.as_ref())?;
        compiler.assign(assignments, with.as_ref())?;
        Ok(Vec::new())
    }
}
