//! `morph`.

use std::sync::Arc;

use super::{Action, Subject, Verb};
use crate::compile::Compiler;
use crate::compile::build::inherit::Inherit;
use crate::compile::build::morph::MorphOptions;
use crate::compile::read::payload::{Field, Fields};
use crate::compile::scheduler::Task;
use crate::geometry::Pairing;
use crate::motion::Animation;
use crate::source::{Code, Diagnostic, Result};
use crate::sprite::Sizing;
use crate::value::{Choice, read};

pub static MORPH: Verb = Verb {
    name: "morph",
    doc: "Replaces a sprite under the same name. The replacement inherits the properties that it leaves out.",
    example: "morph@dot: {star: 80, with: $smooth}",
    subject: Subject::Required,
    fields: &["with", "sizing", "pairing"],
    run,
};

fn run(compiler: &mut Compiler, action: &Action) -> Result<Vec<Task>> {
    let subject = action.subject.as_ref().ok_or_else(Diagnostic::consequence)?;
    let old = compiler.sprite(subject, &action.scope)?;
    let old = compiler.ordinary(old, action, subject.span)?;
    let (name, layer) =
        (compiler.timeline[old].name.clone(), compiler.timeline[old].parent.unwrap_or(action.scope.root));
    compiler.names.concern(layer, &name);
    let scope = action.scope.in_layer(layer);
    let mut payload = compiler.payload(&action.body, &action.beside, &scope)?;
    let with = compiler.with(payload.fields.take("with"));
    let bridge = compiler.read_bridge(&mut payload.fields, with.as_ref());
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

impl Compiler {
    /// Takes `sizing` and `pairing` out of `fields`. There is a bridge only with an animation.
    pub(super) fn read_bridge(
        &mut self,
        fields: &mut Fields,
        with: Option<&Arc<Animation>>,
    ) -> Result<Option<MorphOptions>> {
        let (sizing, pairing) = (fields.take("sizing"), fields.take("pairing"));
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
