//! `create`.

use std::sync::Arc;

use crate::compile::Compiler;
use crate::compile::build::inherit::Inherit;
use crate::compile::read::document::check_name;
use crate::compile::read::payload::Field;
use crate::compile::read::scope::Scope;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Declared, ENTER, Effect, Form, Operand, STEPS, Subject, WITH, verb};
use crate::motion::Animation;
use crate::source::{Code, Diagnostic, Node, Result, Span};
use crate::timeline::{Aim, InstanceId, Timeline, Timing};
use crate::value::{Change, read};

verb! {
    pub struct Create {
        name: "create",
        doc: "Makes a sprite. With `with`, it comes in from the values in `enter`, by default `{opacity: 0}`.",
        example: "create@dot: {circle: 40, fill: red}",
        subject name: Node = Subject::Required(Form::SpriteNames),
        operand sprite: Node = Operand::Payload,
        fields {
            with: WITH,
            enter: ENTER,
            steps: STEPS,
        }
    }
}

impl Act for Create {
    fn effect(&self) -> Effect<'_> {
        Effect::Create { name: &self.name, payload: &self.sprite }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let (layer, name) = compiler.place_for(&self.name, &call.scope)?;
        let is_free = compiler.claim(layer, &name, self.name.span);
        compiler.attempt(is_free, &call.scope);
        let scope = call.scope.in_layer(layer);
        let mut payload = compiler.payload(&self.sprite, self.args().map(|arg| &arg.entry), &scope)?;
        let with = compiler.with(payload.fields.take(WITH.name));
        let enter = payload.fields.take(ENTER.name);
        compiler.transaction.steps = Some(Vec::new());
        let namesake = compiler.predecessor(scope.root, layer, &name, payload.kind);
        let sprite =
            compiler.build(layer, &name, payload, namesake.map_or(Inherit::Nothing, Inherit::Namesake), &scope)?;
        compiler.settle()?;
        let steps = compiler.steps(&|_| with.clone())?;
        compiler.enter(sprite, enter.as_ref(), with.as_ref())?;
        Ok(compiler.latecomers().into_iter().chain(steps).collect())
    }
}

/// Makes one of a file's `children`.
pub fn create_child(compiler: &mut Compiler, name: &Arc<str>, child: &[Field], scope: &Scope) -> Result<()> {
    let span = child.last().map_or(compiler.transaction.span, |field| field.entry.key_span);
    compiler.count_action(span)?;
    compiler.claim(scope.root, name, span)?;
    let payload = compiler.child_payload(child, scope.root)?;
    compiler.build(scope.root, name, payload, Inherit::Nothing, scope).map(drop)
}

impl Compiler {
    /// The layer and the name that `card.badge` means for a new sprite.
    pub(in crate::compile) fn place_for(&mut self, subject: &Node, scope: &Scope) -> Result<(InstanceId, Arc<str>)> {
        let path = read::text(&self.once(subject, scope)?)?;
        let Some((layer, name)) = path.rsplit_once('.') else {
            return check_name(&path, subject.span).map(|()| (scope.root, path));
        };
        check_name(name, subject.span)?;
        let found = self.sprite(&Node::computed(subject.span, layer), scope)?;
        match self.timeline[found].kind.is_layer() {
            true => Ok((found, name.into())),
            false if self.is_doubtful(found) => Err(Diagnostic::consequence()),
            false => Err(subject
                .invalid(format!("`{layer}` is not a layer, so it cannot have children"))
                .hint("make it a `layer`, or leave the dot out of the name")),
        }
    }

    /// Checks that a name is free.
    pub(super) fn claim(&mut self, layer: InstanceId, name: &Arc<str>, span: Span) -> Result<()> {
        self.names.concern(layer, name);
        let duplicate =
            |message: String, hint: String| Err(Diagnostic::error(Code::DuplicateName, span, message).hint(hint));
        match self.names.get(layer, name) {
            _ if &**name == "self" || &**name == "camera" && layer == Timeline::ROOT => duplicate(
                format!("`{name}` always exists"),
                format!("choose another name, or change it with `set@{name}`"),
            ),
            Some(sprite) if self.names.is_undestroyed(sprite) => Err(Diagnostic::consequence()),
            Some(sprite) => {
                let path: Vec<_> = self.timeline.lineage(sprite).filter(|id| *id != Timeline::ROOT).collect();
                let name = path.iter().rev().map(|id| &*self.timeline[*id].name).collect::<Vec<_>>().join(".");
                duplicate(
                    format!("the name `{name}` is in use"),
                    format!("replace that sprite with `morph@{name}`, or choose another name"),
                )
            }
            None => Ok(()),
        }
    }

    /// Brings a new sprite in from the values in `enter`. Without an animation, they are only checked.
    pub(super) fn enter(
        &mut self,
        sprite: InstanceId,
        enter: Option<&Field>,
        with: Option<&Arc<Animation>>,
    ) -> Result<()> {
        if enter.is_none() && with.is_none() {
            return Ok(());
        }
        let starts = self.extremes(sprite, enter.map(Field::as_source))?;
        let Some(animation) = with else { return Ok(()) };
        self.touch(sprite, with);
        for start in starts {
            if start.prop.change != Change::Interpolate {
                let message =
                    format!("`{}` has no values in between, so a sprite cannot enter from one", start.prop.name);
                return Err(Diagnostic::error(Code::BadValue, start.span, message)
                    .hint("create it with that value, and then `set` the other"));
            }
            self.transaction.written.push((start.sprite, start.prop, start.span));
            let from = Aim::Own(self.completed(start.sprite, start.prop, start.target));
            self.seed(start.sprite, start.prop, from, animation, false);
        }
        // Something that draws nothing still takes its time.
        if !self.timeline[sprite].kind.is_visual() && enter.is_none() {
            self.await_also(sprite, Timing::new(self.now, animation).end());
        }
        Ok(())
    }
}
