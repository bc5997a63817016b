//! `transition`.

use super::{Action, Subject, Verb};
use crate::compile::Compiler;
use crate::compile::scheduler::Task;
use crate::source::{Code, Diagnostic, Result};
use crate::sprite::common::VISIBLE;
use crate::timeline::{Restack, Timing};
use crate::value::Value;

pub static TRANSITION: Verb = Verb {
    name: "transition",
    doc: "Hides one sprite and shows another, with the pictures of a morph between them. Both keep their names.",
    example: "transition: {from: thumb, to: detail, with: $smooth}",
    subject: Subject::Never,
    fields: &["from", "to", "with", "sizing", "pairing"],
    run,
};

fn run(compiler: &mut Compiler, action: &Action) -> Result<Vec<Task>> {
    let mut fields = action.own_fields(compiler)?;
    let with = compiler.with(fields.take("with"));
    let ends = ["from", "to"].map(|name| {
        let end = fields.take(name).ok_or_else(|| action.missing(&format!("`{name}`"))).and_then(|field| {
            let (span, sprite) = (field.entry.value.span, compiler.sprite(&field.entry.value, &field.scope)?);
            if !compiler.timeline[compiler.ordinary(sprite, action, span)?].kind.is_visual() {
                return Err(Diagnostic::error(Code::IncompatibleMorph, span, "this sprite is not drawn")
                    .hint("a transition is between two pictures"));
            }
            Ok(sprite)
        });
        compiler.attempt(end, &action.scope)
    });
    let bridge = compiler.read_bridge(&mut fields, with.as_ref())?;
    let [Some(from), Some(to)] = ends else { return Err(Diagnostic::consequence()) };
    let holds = |outer, inner| compiler.timeline.lineage(inner).any(|id| id == outer);
    if holds(from, to) || holds(to, from) {
        return Err(Diagnostic::error(
            Code::BadValue,
            action.span,
            "one end of this transition is the other, or holds it",
        )
        .hint("name two separate sprites"));
    }
    compiler.jump(from, &VISIBLE, Value::Switch(false));
    compiler.jump(to, &VISIBLE, Value::Switch(true));
    if let Some(bridge) = bridge {
        compiler.bridge(from, to, &bridge);
        let timing = Timing::new(compiler.now, &bridge.animation);
        compiler.await_also(from, timing.end());
        let [from, to] = [from, to].map(|end| &compiler.timeline[end]);
        if let Some(layer) = from.parent.filter(|layer| to.parent == Some(*layer)) {
            let swap = Some([from.identity, to.identity]);
            compiler.restack(layer, Restack { timing, swap });
        }
    }
    Ok(Vec::new())
}
