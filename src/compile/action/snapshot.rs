//! `snapshot` and `restore`.

use std::rc::Rc;

use crate::compile::Compiler;
use crate::compile::read::assignment::Assignment;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Effect, Form, Operand, Subject, WITH, verb};
use crate::source::{Diagnostic, Node, Result, suggest};
use crate::sprite::camera::ZOOM;
use crate::sprite::common::{BOX, OPACITY, ROTATION, SCALE, SIZE};
use crate::timeline::{Aim, InstanceId};
use crate::value::{Prop, Target, Value, read};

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

pub type Snapshot = Vec<Stored>;

pub struct Stored {
    sprite: InstanceId,
    prop: &'static Prop,
    value: Value,
    was_given: bool,
}

impl Act for TakeSnapshot {
    fn effect(&self) -> Effect<'_> {
        Effect::Snapshot { name: &self.name, sprites: &self.sprites }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let key = (call.scope.root, read::text(&compiler.once(&self.name, &call.scope)?)?);
        // Until it is filled, this entry tells `restore` that its error would only follow from one here.
        compiler.snapshots.entry(key.clone()).or_default();
        let is_all = self.sprites.is_null()
            || self.sprites.as_list().is_some_and(<[_]>::is_empty)
            || self.sprites.text().as_deref() == Some("all");
        let sprites = if is_all {
            compiler.names.family(call.scope.root).split_off(1)
        } else {
            compiler.sprites(&self.sprites, &call.scope)?
        };
        compiler.checkpoint()?;
        let props = || BOX.into_iter().chain([&ROTATION.prop, &SCALE.prop, &OPACITY.prop, &ZOOM.prop]);
        let stored = compiler.with_view(|view| {
            let of = |sprite| {
                let model = view.model().sprite(sprite);
                let stored = move |prop| Stored {
                    sprite,
                    prop,
                    value: model.own(prop),
                    was_given: model.instance.is_given(prop),
                };
                props().filter(move |prop| model.instance.kind.has(prop)).map(stored)
            };
            sprites.into_iter().flat_map(of).collect()
        });
        compiler.snapshots.insert(key, Some(Rc::new(stored)));
        Ok(Vec::new())
    }
}

impl Act for Restore {
    fn effect(&self) -> Effect<'_> {
        Effect::Alter
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let with = compiler.with(call.field(&self.with));
        let root = call.scope.root;
        let name = read::text(&compiler.sprite_name(&self.name, &call.scope)?)?;
        let Some(snapshot) = compiler.snapshots.get(&(root, name.clone())) else {
            let mut known: Vec<_> = compiler.snapshots.keys().filter(|key| key.0 == root).map(|key| &key.1).collect();
            known.sort();
            return Err(self.name.invalid(format!("there is no snapshot `{name}` at this point")).hint(suggest(
                &name,
                known,
                "the snapshots are",
            )));
        };
        let (snapshot, mut assignments, mut unchanged) =
            (snapshot.clone().ok_or_else(Diagnostic::consequence)?, Vec::new(), Vec::new());
        compiler.with_view(|view| {
            for Stored { sprite: then, prop, value, was_given } in snapshot.iter() {
                let timeline = &compiler.timeline;
                let Some(sprite) = timeline
                    .instances_of(timeline[*then].identity)
                    .last()
                    .copied()
                    .filter(|now| timeline[*now].end.is_none())
                else {
                    continue;
                };
                // What was left to the content or to a layout is left to it again, so that text does not start to wrap.
                if view.model().sprite(sprite).own(prop) == *value {
                    let is_moving =
                        timeline[sprite].track(prop).is_some_and(|track| !track.is_settled(compiler.now.ticks));
                    unchanged.extend(is_moving.then(|| (sprite, *prop, timeline[sprite].target(prop).clone())));
                } else {
                    let is_text = timeline[sprite].kind.picture().is_some_and(|picture| picture.rigid);
                    let is_free = !was_given && (sprite == *then || is_text && SIZE.contains(prop));
                    let target = if is_free { Target::Derived } else { Target::Const(value.clone()) };
                    assignments.push(Assignment { sprite, prop, target, span: self.name.span });
                }
            }
        });
        unchanged
            .into_iter()
            .for_each(|(sprite, prop, target)| compiler.aim(sprite, prop, Aim::Own(target), with.as_ref()));
        compiler.assign(assignments, with.as_ref())?;
        Ok(Vec::new())
    }
}
