//! `morph`.

use std::sync::Arc;

use crate::compile::Compiler;
use crate::compile::build::Inherit;
use crate::compile::build::MorphOptions;
use crate::compile::read::fields::Field;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Declared, Effect, Form, Operand, PAIRING, SIZING, Subject, WITH, verb};
use crate::motion::Animation;
use crate::source::{Code, Diagnostic, Node, Result};
use crate::sprite::Pairing;
use crate::sprite::Sizing;
use crate::value::Choice;

verb! {
    pub struct MorphAction {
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

impl Act for MorphAction {
    fn effect(&self) -> Effect<'_> {
        Effect::Replace { name: &self.name, payload: &self.sprite }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let old = compiler.sprite(&self.name, &call.scope)?;
        let old = compiler.ordinary(old, call, self.name.span)?;
        let (name, layer) =
            (compiler.builder[old].name.clone(), compiler.builder[old].parent.unwrap_or(call.scope.root));
        compiler.recovery.concern(layer, &name);
        let scope = call.scope.in_layer(layer);
        let mut payload = compiler.payload(&self.sprite, self.args().map(|arg| &arg.entry), &scope)?;
        let with = compiler.with(payload.fields.take(WITH.name));
        let options =
            compiler.morph_options(payload.fields.take(SIZING.name), payload.fields.take(PAIRING.name), with.as_ref());
        let options = compiler.attempt(options, &scope).flatten();
        if payload.kind.is_visual() != compiler.builder[old].kind.is_visual() {
            let message = format!(
                "`{}` cannot morph into `{}`, because only one of them is drawn",
                compiler.builder[old].type_name, payload.type_entry.key
            );
            return Err(Diagnostic::error(Code::IncompatibleMorph, payload.type_entry.key_span, message)
                .hint("destroy it, and create the other"));
        }
        let new = compiler.build(layer, &name, payload, Inherit::Everything(old), &scope)?;
        compiler.settle()?;
        if let Some(options) = options {
            compiler.builder.morph(old, new, &options);
        }
        compiler.builder.end(old, compiler.builder.now().ticks);
        Ok(Vec::from_iter(compiler.late_children_task()))
    }
}

impl Compiler {
    /// Reads `sizing` and `pairing`. There is a morph only with an animation.
    pub(super) fn morph_options(
        &mut self,
        sizing: Option<Field>,
        pairing: Option<Field>,
        with: Option<&Arc<Animation>>,
    ) -> Result<Option<MorphOptions>> {
        let sizing = sizing.map_or(Ok(Sizing::Auto), |field| Sizing::read(&field.read(self)?))?;
        let pairing = self.pairing(pairing)?;
        with.map(|animation| {
            Ok(MorphOptions { sizing, pairing, ..MorphOptions::new(animation, self.builder.action_span())? })
        })
        .transpose()
    }

    pub(super) fn pairing(&mut self, field: Option<Field>) -> Result<Pairing> {
        field.map_or(Ok(Pairing::Auto), |field| Pairing::read(&field.read(self)?))
    }
}
