//! `motion`.

use super::{Action, Subject, Verb};
use crate::compile::Compiler;
use crate::compile::read::assignment::Assignment;
use crate::compile::scheduler::Task;
use crate::source::{Diagnostic, Result};
use crate::sprite::common::{ALONG, AT, ORIENT};
use crate::value::{Target, Value};

pub static MOTION: Verb = Verb {
    name: "motion",
    doc: "Moves a sprite along a shape or path data, from the fraction `from` (0) to `to` (1).",
    example: "motion@dot: {along: route, orient: true, with: 2s}",
    subject: Subject::Required,
    fields: &["along", "from", "to", "orient", "with"],
    run,
};

fn run(compiler: &mut Compiler, action: &Action) -> Result<Vec<Task>> {
    let subject = action.subject.as_ref().ok_or_else(Diagnostic::consequence)?;
    let mut fields = action.own_fields(compiler)?;
    let (with, sprite) = (compiler.with(fields.take("with")), compiler.sprite(subject, &action.scope)?);
    if !compiler.timeline[compiler.ordinary(sprite, action, subject.span)?].kind.is_visual() {
        return Err(subject.invalid("this sprite is not drawn, so it cannot move").hint("name one that is"));
    }
    if fields.get("along").is_none() && !compiler.is_following(sprite) {
        let follows_failure = compiler.is_unsure(sprite, &ALONG);
        return Err(if follows_failure { Diagnostic::consequence() } else { action.missing("`along`") });
    }
    let at =
        |fraction| Assignment { sprite, prop: &AT, target: Target::Const(Value::Number(fraction)), span: action.span };
    // On the route that it is on already, it goes on from where it is.
    let start = fields.get("along").map(|_| at(0.0));
    let [along, orient, from, to] =
        [("along", &ALONG.prop), ("orient", &ORIENT.prop), ("from", &AT.prop), ("to", &AT.prop)].map(|(name, prop)| {
            let field = fields.take(name)?;
            let assignment = compiler.assignment(sprite, prop, &field.entry.value, &field.scope);
            compiler.attempt(assignment, &field.scope)
        });
    compiler.assign([along, orient, from.or(start)].into_iter().flatten().collect(), None)?;
    compiler.assign(vec![to.unwrap_or(at(1.0))], with.as_ref())?;
    Ok(Vec::new())
}
