//! `morph`.

use std::sync::Arc;

use crate::compile::Compiler;
use crate::compile::build::inherit::Inherit;
use crate::compile::build::morph::MorphOptions;
use crate::compile::read::payload::Field;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Declared, Effect, Form, Operand, PAIRING, SIZING, Subject, WITH, verb};
use crate::geometry::Pairing;
use crate::motion::Animation;
use crate::source::{Code, Diagnostic, Node, Result};
use crate::sprite::Sizing;
use crate::value::{Choice, read};

verb! {
    pub struct Morph {
        name: "morph",
        doc: "Replaces a sprite under the same name. The replacement inherits the properties that it leaves out.",
        example: "morph@dot: {star: 80, with: $smooth}",
        subject name: Node = Subject::Required(Form::SpriteNames),
        operand sprite: Node = Operand::Payload,
        fields {
            with: WITH,
            sizing: SIZING,
            pairing: PAIRING,
        }
    }
}

impl Act for Morph {
    fn effect(&self) -> Effect<'_> {
        Effect::Replace { name: &self.name, payload: &self.sprite }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let old = compiler.sprite(&self.name, &call.scope)?;
        let old = compiler.ordinary(old, call, self.name.span)?;
        let (name, layer) =
            (compiler.timeline[old].name.clone(), compiler.timeline[old].parent.unwrap_or(call.scope.root));
        compiler.names.concern(layer, &name);
        let scope = call.scope.in_layer(layer);
        let mut payload = compiler.payload(&self.sprite, self.args().map(|arg| &arg.entry), &scope)?;
        let with = compiler.with(payload.fields.take(WITH.name));
        let bridge =
            compiler.read_bridge(payload.fields.take(SIZING.name), payload.fields.take(PAIRING.name), with.as_ref());
        let bridge = compiler.attempt(bridge, &scope).flatten();
        if payload.kind.is_visual() != compiler.timeline[old].kind.is_visual() {
            let message = format!(
                "`{}` cannot morph into `{}`, because only one of them is drawn",
                compiler.timeline[old].type_name, payload.type_entry.key
            );
            return Err(Diagnostic::error(Code::IncompatibleMorph, payload.type_entry.key_span, message)
                .hint("destroy it, and create the other"));
        }
        let new = compiler.build(layer, &name, payload, Inherit::Everything(old), &scope)?;
        compiler.settle()?;
        if let Some(bridge) = bridge {
            compiler.bridge(old, new, &bridge);
        }
        compiler.end(old, compiler.now.ticks);
        Ok(Vec::from_iter(compiler.latecomers()))
    }
}

impl Compiler {
    /// Reads `sizing` and `pairing`. There is a bridge only with an animation.
    pub(super) fn read_bridge(
        &mut self,
        sizing: Option<Field>,
        pairing: Option<Field>,
        with: Option<&Arc<Animation>>,
    ) -> Result<Option<MorphOptions>> {
        let sizing = sizing.map_or(Ok(Sizing::Auto), |field| Sizing::read(&field.read(self)?))?;
        let pairing = self.pairing(pairing)?;
        with.map(|animation| {
            Ok(MorphOptions { sizing, pairing, ..MorphOptions::new(animation, self.transaction.span)? })
        })
        .transpose()
    }

    pub(super) fn pairing(&mut self, field: Option<Field>) -> Result<Pairing> {
        let index = field.map_or(Ok(0), |field| read::choice(&field.read(self)?, Pairing::NAMES))?;
        Ok([Pairing::Auto, Pairing::Points][index])
    }
}
