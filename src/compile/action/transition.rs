//! `transition`.

use crate::compile::Compiler;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Effect, Form, PAIRING, SIZING, WITH, field, verb};
use crate::source::{Code, Diagnostic, Result};
use crate::sprite::common::VISIBLE;
use crate::timeline::{Restack, Timing};
use crate::value::Value;

verb! {
    pub struct Transition {
        name: "transition",
        doc: "Hides one sprite and shows another, with the pictures of a morph between them. Both keep their names.",
        example: "transition: {from: thumb, to: detail, with: $smooth}",
        fields {
            from: field("from", Form::SpriteNames, "The sprite that is hidden."),
            to: field("to", Form::SpriteNames, "The sprite that is shown."),
            with: WITH,
            sizing: SIZING,
            pairing: PAIRING,
        }
    }
}

impl Act for Transition {
    fn effect(&self) -> Effect<'_> {
        Effect::Alter
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let with = compiler.with(call.field(&self.with));
        let ends = [(&self.from, "`from`"), (&self.to, "`to`")].map(|(arg, name)| {
            let end = call.required(arg, name).and_then(|field| {
                let (span, sprite) = (field.entry.value.span, compiler.sprite(&field.entry.value, &field.scope)?);
                if !compiler.builder[compiler.ordinary(sprite, call, span)?].kind.is_visual() {
                    return Err(Diagnostic::error(Code::IncompatibleMorph, span, "this sprite is not drawn")
                        .hint("a transition is between two pictures"));
                }
                Ok(sprite)
            });
            compiler.attempt(end, &call.scope)
        });
        let options = compiler.morph_options(call.field(&self.sizing), call.field(&self.pairing), with.as_ref())?;
        let [Some(from), Some(to)] = ends else { return Err(Diagnostic::consequence()) };
        let holds = |outer, inner| compiler.builder.timeline().lineage(inner).any(|id| id == outer);
        if holds(from, to) || holds(to, from) {
            return Err(Diagnostic::error(
                Code::BadValue,
                call.span(),
                "one end of this transition is the other, or holds it",
            )
            .hint("name two separate sprites"));
        }
        compiler.builder.jump(from, &VISIBLE, Value::Switch(false));
        compiler.builder.jump(to, &VISIBLE, Value::Switch(true));
        if let Some(options) = options {
            compiler.builder.morph(from, to, &options);
            let timing = Timing::new(compiler.builder.now(), &options.animation);
            compiler.builder.await_also(from, timing.end());
            let [from, to] = [from, to].map(|end| &compiler.builder[end]);
            if let Some(layer) = from.parent.filter(|layer| to.parent == Some(*layer)) {
                let swap = Some([from.identity, to.identity]);
                compiler.builder.restack(layer, Restack { timing, swap });
            }
        }
        Ok(Vec::new())
    }
}
