//! `set`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::compile::Compiler;
use crate::compile::build::morph::MorphOptions;
use crate::compile::build::sprite::{no_space, space_change};
use crate::compile::build::write::With;
use crate::compile::read::assignment::Assignment;
use crate::compile::read::lookup::Member;
use crate::compile::read::scope::Scope;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Arg, Call, Effect, Form, Operand, PAIRING, Subject, WITH, verb};
use crate::geometry::Pairing;
use crate::motion::Animation;
use crate::source::{Code, Content, Diagnostic, Entry, Node, Result};
use crate::sprite::common::{ALONG, POSITION, SIZE, SPACE, W};
use crate::sprite::layer::{LAYOUT, Layout};
use crate::timeline::{Aim, InstanceId, Timeline};
use crate::value::{Change, FromValue, Prop, Target, Value, read};

verb! {
    pub struct Set {
        name: "set",
        doc: "Changes properties: at once, or with `with` from wherever they are. `+=40` and `-=40` count from the model.",
        example: "set: {dot.x: 300, with: 1s}",
        subject sprite: Option<Node> = Subject::Optional(Form::SpriteNames),
        operand changes: Vec<Arg> = Operand::Changes,
        fields {
            with: WITH,
            pairing: PAIRING,
        }
    }
}

impl Act for Set {
    fn effect(&self) -> Effect<'_> {
        Effect::Set { changes: &self.changes }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let with = compiler.with(call.field(&self.with));
        let pairing = compiler.pairing(call.field(&self.pairing))?;
        let subject = self.sprite.as_ref().map(|subject| compiler.sprite(subject, &call.scope)).transpose()?;
        let scope = self.changes.first().ok_or_else(|| call.missing("a property"))?.scope(&call.scope);
        let assignments = compiler.assignments(subject, self.changes.iter().map(|change| &change.entry), scope);
        compiler.assign_paired(assignments, with.as_ref(), pairing)?;
        Ok(Vec::new())
    }
}

impl Compiler {
    /// Reads all the entries before any is written. Their keys are relative to `subject`. Each error is reported.
    pub fn assignments<'a>(
        &mut self,
        subject: Option<InstanceId>,
        entries: impl IntoIterator<Item = &'a Entry>,
        scope: &Scope,
    ) -> Vec<Assignment> {
        let framing = |entry: &Entry| {
            let name = if subject == Some(Timeline::CAMERA) {
                Some(&*entry.key)
            } else {
                entry.key.strip_prefix("camera.").filter(|_| subject.is_none())
            };
            name.and_then(|name| ["fit", "padding"].iter().position(|known| *known == name))
        };
        let (mut assignments, mut frame) = (Vec::new(), [None; 2]);
        for entry in entries {
            match framing(entry) {
                Some(index) => frame[index] = Some(&entry.value),
                None => {
                    let assignment = self.entry(subject, entry, scope);
                    if let Some(assignment) = self.attempt(assignment, scope) {
                        assignment.join(&mut assignments);
                    }
                }
            }
        }
        if frame.iter().any(Option::is_some) {
            let fitted = self.fit(frame, &assignments, scope);
            assignments.extend(self.attempt(fitted, scope).into_iter().flatten());
        }
        assignments
    }

    fn entry(&mut self, subject: Option<InstanceId>, entry: &Entry, scope: &Scope) -> Result<Assignment> {
        let key = if entry.key.contains('$') {
            read::text(&self.sprite_path(&entry.key_node(), scope)?)?
        } else {
            entry.key.clone()
        };
        let path: Vec<&str> = subject.map(|_| "self").into_iter().chain(key.split('.')).collect();
        if let [name] = path[..]
            && self.find(name, scope).is_none()
            && crate::compile::read::payload::is_field(name)
        {
            let hint = format!("write `NAME.{name}`, or name the sprite after the action, as in `set@NAME`");
            return Err(
                Diagnostic::error(Code::UnknownSprite, entry.key_span, format!("whose `{name}` is this?")).hint(hint)
            );
        }
        let names = subject.map_or_else(|| scope.clone(), |subject| scope.rooted_at(subject));
        let (sprite, member, members) = self.property(&path, entry.key_span, &names)?;
        let Member::Prop(prop) = member else {
            let hint = "a param is constant: change it with `morph`";
            return Err(Diagnostic::error(
                Code::UnknownField,
                entry.key_span,
                format!("`{key}` is a param, which `set` cannot change"),
            )
            .hint(hint));
        };
        if sprite == Timeline::CAMERA {
            scope.check_may_move_camera(entry.key_span)?;
        }
        // `a.uniforms.speed: 2` is `a.uniforms: {speed: 2}`.
        let nest = |value: Node, key: &&str| Node {
            span: value.span,
            content: Content::Map([Entry { key: (*key).into(), key_span: entry.key_span, value }].into()),
        };
        let assignment = self.assignment(sprite, prop, &members.iter().rev().fold(entry.value.clone(), nest), scope)?;
        match &assignment.target {
            _ if *prop == *SPACE && self.timeline[sprite].parent != Some(Timeline::ROOT) => {
                Err(no_space(entry.key_span))
            }
            Target::Const(space) if *prop == *SPACE && *space != self.model(sprite, prop) => {
                Err(space_change(assignment.span))
            }
            _ => Ok(assignment),
        }
    }

    /// A key such as `dot$(i).x` or `$name.x`, with its first part replaced.
    fn sprite_path(&mut self, key: &Node, scope: &Scope) -> Result<Node> {
        let text = read::text(key)?;
        let Some((first, rest)) =
            text.split_once('.').filter(|(first, _)| first.starts_with('$') && !first.contains('('))
        else {
            return self.once(key, scope);
        };
        let first = self.sprite_name(&Node::plain(key.span, first), scope)?;
        Ok(Node::computed(key.span, format!("{}.{rest}", read::text(&first)?)))
    }

    /// Whether a change would make wrapped words jump, and has an end that they can glide to instead.
    fn rewraps(&self, sprite: InstanceId, prop: &Prop, with: With) -> bool {
        let instance = &self.timeline[sprite];
        instance.kind.picture().is_some_and(|picture| picture.rewrapped_by.contains(&prop))
            && instance.is_given(&W)
            && with.is_some_and(|animation| !animation.returns() && !animation.is_endless())
    }

    fn has_layout(&self, layer: InstanceId) -> bool {
        Layout::from_value(self.model(layer, &LAYOUT)) != Layout::None
    }

    /// A layer that gains or loses its layout has no two arrangements to glide between, so each child travels by itself.
    fn glide_from_places(&mut self, layer: InstanceId, animation: &Arc<Animation>) {
        let mut children = self.names.children(layer);
        children.retain(|child| self.timeline[*child].kind.is_visual());
        for (id, props) in children.into_iter().map(|child| (child, POSITION)).chain([(layer, SIZE)]) {
            for prop in props {
                if !self.timeline[id].is_given(prop) {
                    self.seed(id, prop, Aim::Follow(id), animation, true);
                }
            }
        }
    }

    pub fn assign(&mut self, assignments: Vec<Assignment>, with: With) -> Result<()> {
        self.assign_paired(assignments, with, Pairing::Auto)
    }

    /// `pairing` is for the outlines that change.
    fn assign_paired(&mut self, assignments: Vec<Assignment>, with: With, pairing: Pairing) -> Result<()> {
        self.checkpoint()?;
        for Assignment { sprite, prop, target, .. } in &assignments {
            if POSITION.contains(prop) || **prop == *ALONG && matches!(target, Target::Const(Value::None)) {
                self.leave_route(*sprite, with);
            }
        }
        let (mut routed, mut changed, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for assignment @ Assignment { sprite, prop, .. } in assignments {
            let morphs = prop.change == Change::Morph || self.rewraps(sprite, prop, with);
            let stays =
                matches!(&assignment.target, Target::Const(value) if morphs && *value == self.model(sprite, prop));
            if morphs && !stays && seen.insert(sprite) {
                changed.push(sprite);
            }
            routed.extend((*prop == *ALONG).then_some(sprite));
            let had_layout = (*prop == *LAYOUT).then(|| self.has_layout(sprite));
            self.write_assigned(assignment, with);
            if let Some(animation) = with.filter(|_| had_layout.is_some_and(|had| had != self.has_layout(sprite))) {
                self.glide_from_places(sprite, animation);
            }
        }
        routed.into_iter().for_each(|sprite| self.follow_route(sprite, with));
        if let Some(animation) = with.filter(|_| !changed.is_empty()) {
            let bridge = MorphOptions { pairing, ..MorphOptions::new(animation, self.transaction.span)? };
            changed.into_iter().for_each(|sprite| self.bridge(sprite, sprite, &bridge));
        }
        Ok(())
    }
}
