//! `motion`.

use crate::compile::Compiler;
use crate::compile::build::Assignment;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Effect, Form, SWITCH, Subject, WITH, field, verb};
use crate::source::{Diagnostic, Node, Result};
use crate::sprite::route::{ALONG, AT, ORIENT};
use crate::value::{Target, Value};

verb! {
    pub struct MotionAction {
        name: "motion",
        doc: "Moves a sprite along a shape or path data, from the fraction `from` (0) to `to` (1).",
        example: "motion@dot: {along: route, orient: true, with: 2s}",
        subject sprite: Node = Subject::Required(Form::SpriteNames),
        fields {
            along: field("along", Form::Value(&ALONG.prop), "The route: a shape, a part, or path data."),
            from: field("from", Form::Any, "The fraction of the route at which it starts, by default 0."),
            to: field("to", Form::Any, "The fraction of the route at which it ends, by default 1."),
            orient: field("orient", Form::Words(SWITCH), "Whether the sprite turns with the route."),
            with: WITH,
        }
    }
}

impl Act for MotionAction {
    fn effect(&self) -> Effect<'_> {
        Effect::Alter
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let with = compiler.with(call.field(&self.with));
        let sprite = compiler.sprite(&self.sprite, &call.scope)?;
        if !compiler.builder[compiler.ordinary(sprite, call, self.sprite.span)?].kind.is_visual() {
            return Err(self.sprite.invalid("this sprite is not drawn, so it cannot move").hint("name one that is"));
        }
        if self.along.is_none() && !compiler.builder.is_attached_by(sprite, &ALONG) {
            let follows_failure = compiler.recovery.is_prop_tainted(&compiler.builder, sprite, &ALONG);
            return Err(if follows_failure { Diagnostic::consequence() } else { call.missing("`along`") });
        }
        let at = |fraction| Assignment {
            sprite,
            prop: &AT,
            target: Target::Const(Value::Number(fraction)),
            span: call.span(),
        };
        // On the route that it is on already, it goes on from where it is.
        let start = self.along.as_ref().map(|_| at(0.0));
        let [along, orient, from, to] =
            [(&self.along, &ALONG.prop), (&self.orient, &ORIENT.prop), (&self.from, &AT.prop), (&self.to, &AT.prop)]
                .map(|(arg, prop)| {
                    let field = call.field(arg)?;
                    let assignment = compiler.assignment(sprite, prop, &field.entry.value, &field.scope);
                    compiler.attempt(assignment, &field.scope)
                });
        compiler.assign([along, orient, from.or(start)].into_iter().flatten().collect(), None)?;
        compiler.assign(vec![to.unwrap_or(at(1.0))], with.as_ref())?;
        Ok(Vec::new())
    }
}
