//! What a replacement takes from the sprite whose place it takes.

use super::Compiler;
use crate::source::Result;
use crate::sprite::Body;
use crate::sprite::common::{ALONG, DETACHED, H, POSITION, SIZE, SPACE, W, X, Y};
use crate::sprite::layer::{CLIP, LAYOUT, RANGE};
use crate::sprite::shape::{FILL, STROKE, path};
use crate::timeline::InstanceId;
use crate::value::{Paint, Prop, Target, Value};

use super::build::space_change;

/// What a new sprite takes from the one whose place it takes.
#[derive(Clone, Copy)]
pub enum Inherit {
    Nothing,
    /// Only its identity, as a child of its layer's replacement does.
    Namesake(InstanceId),
    /// Its identity, with its space and its place in the drawing order.
    Identity(InstanceId),
    /// Its identity, and every property that the payload leaves out.
    Everything(InstanceId),
}

impl Inherit {
    pub fn old(self) -> Option<InstanceId> {
        if let Self::Namesake(old) | Self::Identity(old) | Self::Everything(old) = self { Some(old) } else { None }
    }
}

impl Compiler {
    pub fn inherit(&mut self, id: InstanceId, old: InstanceId, given: &mut Vec<&'static Prop>) {
        let (new, was) = (&self.timeline[id], &self.timeline[old]);
        let (kind, is_file) = (new.kind, new.origin.is_some());
        let lays_out = new.is_given(&LAYOUT) || !is_file && was.is_given(&LAYOUT);
        // A file says for itself how large it is, and so do the children of a group, or of a layout that hugged them.
        let is_canvas = if lays_out {
            was.is_given(&LAYOUT)
        } else {
            given.contains(&&*W) || !is_file && (given.contains(&&*H) || new.is_given(&RANGE) || was.is_given(&RANGE))
        };
        let (places_itself, sizes_itself) = match &kind.body {
            Body::Shape(shape) => (shape.is_traced() && !given.contains(&&*path::VIEW_BOX), false),
            Body::Layer => (!lays_out && !is_canvas, is_file || !is_canvas),
            Body::Picture(picture) => (false, picture.sizes_itself),
            Body::Nothing => (false, false),
        };
        let is_moved = places_itself || given.contains(&&*X) || given.contains(&&*Y);
        let follows = self.is_following(old);
        let is_line = kind.shape().is_some_and(|shape| shape.is_line);
        let was_placed_by_content = self.with_model(old, |old| old.is_placed_by_content());
        let mut inherited = Vec::new();
        for prop in kind.props().filter(|prop| prop.inherited && !given.contains(prop) && was.kind.has(prop)) {
            let (is_position, is_size) = (POSITION.contains(&prop), SIZE.contains(&prop));
            let target = match was.target(prop) {
                _ if is_position && places_itself || is_size && (places_itself || sizes_itself) => continue,
                _ if *prop == *ALONG && is_moved || *prop == *FILL && is_line => continue,
                // A file says for itself what its layer looks like.
                _ if is_file && kind.own.contains(&prop) => continue,
                Target::Const(Value::Text(_)) if *prop == *CLIP => continue,
                Target::Const(Value::Paint(Paint::None)) if *prop == *STROKE && is_line => continue,
                _ if is_position && follows => Target::Const(self.model(old, prop)),
                Target::Derived if is_size && lays_out && kind.is_layer() => continue,
                Target::Derived if is_size || is_position && was_placed_by_content => {
                    Target::Const(self.model(old, prop))
                }
                Target::Derived => continue,
                target => target.clone(),
            };
            inherited.push((prop, target));
        }
        for (prop, target) in inherited {
            given.push(prop);
            self.write(id, prop, target, None, self.timeline[id].span);
        }
        if self.timeline[old].is_given(&DETACHED) {
            self.jump(id, &DETACHED, self.model(old, &DETACHED));
        }
    }

    /// What goes with an identity: its space, and its place in the drawing order.
    pub fn carry_over(&mut self, id: InstanceId, old: InstanceId, given: &mut Vec<&'static Prop>) -> Result<()> {
        let space = self.model(old, &SPACE);
        if given.contains(&&*SPACE) && self.model(id, &SPACE) != space {
            return Err(space_change(self.written_at(id, &SPACE)));
        }
        given.push(&SPACE);
        self.timeline[id].rank = self.with_model(old, |old| old.rank());
        if self.timeline[old].is_given(&SPACE) {
            self.jump(id, &SPACE, space);
        }
        Ok(())
    }
}
