//! The model values that `snapshot` stores and `restore` sets again.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::TimelineBuilder;
use super::assign::Assignment;
use super::write::With;
use crate::source::{Code, Diagnostic, Result, Span, suggest};
use crate::sprite::camera::ZOOM;
use crate::sprite::common::{BOX, OPACITY, ROTATION, SCALE, SIZE};
use crate::timeline::{Aim, InstanceId};
use crate::value::{Prop, Target, Value};

/// By the layer of the file that took each, and its name. `None` stands for one whose action failed.
#[derive(Default)]
pub struct Snapshots(FxHashMap<(InstanceId, Arc<str>), Option<Vec<StoredValue>>>);

struct StoredValue {
    sprite: InstanceId,
    prop: &'static Prop,
    value: Value,
    was_given: bool,
    was_driven: bool,
}

impl Snapshots {
    /// Notes that a snapshot is meant to exist, so that a `restore` is not blamed if taking it fails.
    pub fn announce(&mut self, root: InstanceId, name: Arc<str>) {
        self.0.entry((root, name)).or_default();
    }

    pub fn take(&mut self, builder: &TimelineBuilder, root: InstanceId, name: Arc<str>, sprites: Vec<InstanceId>) {
        let props = || BOX.into_iter().chain([&ROTATION.prop, &SCALE.prop, &OPACITY.prop, &ZOOM.prop]);
        let stored = builder.with_view(|view| {
            let of = |sprite| {
                let model = view.model().sprite(sprite);
                let stored = move |prop| StoredValue {
                    sprite,
                    prop,
                    value: model.own(prop),
                    was_given: model.instance.is_given(prop),
                    was_driven: builder.is_driven(sprite, prop),
                };
                props().filter(move |prop| model.instance.kind.has(prop)).map(stored)
            };
            sprites.into_iter().flat_map(of).collect()
        });
        self.0.insert((root, name), Some(stored));
    }

    /// The assignments that bring back what has changed. What is still on its way to the stored value is sent there
    /// anew, so that it arrives with the rest.
    pub fn restore(
        &self,
        builder: &mut TimelineBuilder,
        root: InstanceId,
        name: Arc<str>,
        span: Span,
        with: With,
    ) -> Result<Vec<Assignment>> {
        let snapshot = self.get(root, name, span)?;
        let (mut assignments, mut unchanged) = (Vec::new(), Vec::new());
        builder.with_view(|view| {
            let timeline = builder.timeline();
            for StoredValue { sprite: then, prop, value, was_given, was_driven } in snapshot {
                let present = timeline.instances_of(timeline[*then].identity).last().copied();
                let Some(sprite) = present.filter(|now| timeline[*now].end.is_none()) else { continue };
                // What is still attached goes back with its target.
                if *was_driven && builder.is_driven(sprite, prop) {
                    continue;
                }
                if view.model().sprite(sprite).own(prop) == *value {
                    let is_moving =
                        timeline[sprite].track(prop).is_some_and(|track| !track.is_settled(builder.now().ticks));
                    unchanged.extend(is_moving.then(|| (sprite, *prop, timeline[sprite].target(prop).clone())));
                } else {
                    // What was left to the content or to a layout is left to it again, so that text does not start to wrap.
                    let is_text = timeline[sprite].kind.picture().is_some_and(|picture| picture.rigid);
                    let is_free = !was_given && (sprite == *then || is_text && SIZE.contains(prop));
                    let target = if is_free { Target::Derived } else { Target::Const(value.clone()) };
                    assignments.push(Assignment { sprite, prop, target, span });
                }
            }
        });
        for (sprite, prop, target) in unchanged {
            builder.aim(sprite, prop, Aim::Own(target), with);
        }
        Ok(assignments)
    }

    fn get(&self, root: InstanceId, name: Arc<str>, span: Span) -> Result<&[StoredValue]> {
        if let Some(snapshot) = self.0.get(&(root, name.clone())) {
            return snapshot.as_deref().ok_or_else(Diagnostic::consequence);
        }
        let mut known: Vec<_> = self.0.keys().filter(|key| key.0 == root).map(|key| &key.1).collect();
        known.sort();
        Err(Diagnostic::error(Code::BadValue, span, format!("there is no snapshot `{name}` at this point"))
            .hint(suggest(&name, known, "the snapshots are")))
    }
}
