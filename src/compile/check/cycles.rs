//! Refusing live values that follow themselves.

use rustc_hash::FxHashMap;

use crate::compile::build::{TimelineBuilder, Write};
use crate::source::{Code, Diagnostic, Span};
use crate::sprite::common::{ANCHOR, BOX, H, HEADING, POSITION, ROTATION, SCALE, SIZE, SKEW, SPACE, Space, W, X};
use crate::sprite::layer::{LAYOUT, RANGE, UNION};
use crate::timeline::{InstanceId, Timeline};
use crate::value::{Input, Prop, SpriteId, Target, Value};

type PropOf = (InstanceId, &'static Prop);

/// A cycle through any of the live values that an action has written.
pub fn find_cycle(builder: &TimelineBuilder, written: &[Write]) -> Option<(InstanceId, Diagnostic)> {
    let mut live =
        written.iter().filter(|(id, prop, _)| matches!(builder[*id].target(prop), Target::Live(_))).peekable();
    live.peek()?;
    // Nothing old can read a sprite that is wholly new, unless a layout does.
    let is_new =
        |id: InstanceId| builder.is_new(id) && builder.timeline().instances_of(builder[id].identity).len() == 1;
    let is_unread = |id: InstanceId| {
        is_new(id) && builder[id].parent.is_none_or(|parent| is_new(parent) || !builder[parent].is_given(&LAYOUT))
    };
    let stays_new = written.iter().all(|written| is_unread(written.0));
    // Whether each vertex that has been seen is on the present path.
    let mut is_open: FxHashMap<PropOf, bool> = FxHashMap::default();
    for (id, prop, span) in live {
        let mut path = vec![((*id, *prop), inputs_of(builder, (*id, *prop)))];
        is_open.entry((*id, *prop)).or_insert(true);
        while let Some((vertex, reads)) = path.last_mut() {
            let Some(next) = reads.pop() else {
                is_open.insert(*vertex, false);
                path.pop();
                continue;
            };
            match is_open.get(&next) {
                Some(true) => {
                    let ring = path.iter().map(|step| step.0).skip_while(|vertex| *vertex != next);
                    return Some((*id, cycle_error(builder, ring.take(8).chain([next]), *span)));
                }
                None if !stays_new || is_new(next.0) => {
                    is_open.insert(next, true);
                    path.push((next, inputs_of(builder, next)));
                }
                _ => {}
            }
        }
    }
    None
}

fn cycle_error(builder: &TimelineBuilder, ring: impl Iterator<Item = PropOf>, span: Span) -> Diagnostic {
    let names: Vec<_> = ring.map(|(id, prop)| format!("{}.{}", builder[id].name, prop.name)).collect();
    Diagnostic::error(Code::Cycle, span, format!("this value follows itself: {}", names.join(" → ")))
        .hint("give one of these a constant; in a `set`, an expression is read only once")
}

/// What decides where a target is for a reader: its own box, and those of the layers that the two do not share.
fn placement_seen_from(builder: &TimelineBuilder, target: InstanceId, reader: InstanceId) -> Vec<PropOf> {
    let timeline = builder.timeline();
    let is_shared =
        |layer: &InstanceId| *layer == Timeline::ROOT || timeline.lineage(reader).skip(1).any(|own| own == *layer);
    let layers = timeline.lineage(target).skip(1).take_while(|layer| !is_shared(layer));
    let is_on_screen =
        |id| timeline.lineage(id).any(|id| builder[id].target(&SPACE).is_const(&Value::Choice(Space::Screen as u8)));
    let camera = (is_on_screen(target) != is_on_screen(reader)).then_some(Timeline::CAMERA);
    let placing = BOX.into_iter().chain([&ANCHOR.prop, &ROTATION.prop, &SCALE.prop, &SKEW.prop, &HEADING.prop]);
    let sprites = std::iter::once(target).chain(layers).chain(camera);
    sprites.flat_map(|id| placing.clone().map(move |prop| (id, prop))).collect()
}

/// What a property's value is worked out from.
fn inputs_of(builder: &TimelineBuilder, (id, prop): PropOf) -> Vec<PropOf> {
    let instance = &builder[id];
    let content = |id: InstanceId| builder[id].kind.own.iter().map(move |prop| (id, *prop));
    let mut reads = Vec::new();
    match instance.target(prop) {
        live @ Target::Live(_) => {
            let present = |sprite: SpriteId| {
                builder.timeline().instances_of(sprite).last().copied().filter(|id| builder[*id].end.is_none())
            };
            for input in live.inputs() {
                match input {
                    Input::Property(sprite, prop) => {
                        reads.extend(present(sprite).and_then(|id| Some((id, builder[id].kind.prop(prop.name)?))))
                    }
                    Input::Outline(sprite) => {
                        let Some(target) = present(sprite) else { continue };
                        reads.extend(content(target).chain(placement_seen_from(builder, target, id)));
                    }
                    Input::Time => {}
                }
            }
        }
        Target::Derived if SIZE.contains(&prop) && instance.is_given(&LAYOUT) => {
            let flows = |child: &InstanceId| !POSITION.iter().all(|prop| builder[*child].is_given(prop));
            reads.extend(builder.names().children(id).into_iter().filter(flows).map(|child| (child, prop)));
        }
        Target::Derived if SIZE.contains(&prop) && instance.kind.picture().is_some() => {
            let shapes_it = |(_, prop): &PropOf| !matches!(prop.ty, crate::value::Type::Paint);
            reads.extend(
                content(id)
                    .filter(shapes_it)
                    .chain(SIZE.into_iter().filter(|side| instance.is_given(side)).map(|side| (id, side))),
            );
        }
        Target::Derived if BOX.contains(&prop) && instance.kind.shape().is_some_and(|shape| !shape.is_preset()) => {
            reads.extend(content(id))
        }
        Target::Derived if POSITION.contains(&prop) && !instance.is_given(&UNION) => {
            // It stands at the centre of its parent, unless that has another way to place it.
            let centres = |parent: &InstanceId| {
                [&LAYOUT.prop, &UNION.prop, &RANGE.prop].iter().all(|way| !builder[*parent].is_given(way))
            };
            let side = if *prop == *X { &W.prop } else { &H.prop };
            reads.extend(instance.parent.filter(centres).map(|parent| (parent, side)));
        }
        Target::Derived | Target::Const(_) => {}
    }
    reads
}
