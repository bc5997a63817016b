//! What a replacement takes from the sprite whose place it takes.

use super::TimelineBuilder;
use crate::source::{Code, Diagnostic, Result, Span};
use crate::sprite::Replacement;
use crate::sprite::attachment::ATTACHMENTS;
use crate::sprite::common::{DETACHED, POSITION, SIZE, SPACE};
use crate::timeline::InstanceId;
use crate::value::{Paint, Prop, Target, Value};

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

impl TimelineBuilder {
    pub fn inherit(&mut self, id: InstanceId, old: InstanceId, given: &mut Vec<&'static Prop>) {
        let (kind, was) = (self.timeline[id].kind, &self.timeline[old]);
        let new = Replacement { given, had: &|prop| was.is_given(prop), is_file: self.timeline[id].origin.is_some() };
        let own_box = kind.own_box(&new);
        let is_moved = own_box.is_placed || POSITION.iter().any(|prop| new.is_given(prop));
        let is_attached_anew = ATTACHMENTS.iter().any(|prop| new.is_given(prop));
        let stays_attached = !is_moved && !is_attached_anew;
        let was_placed_by_content = self.with_model(old, |old| old.is_placed_by_content());
        let as_it_is = |prop| Some(Target::Const(self.model(old, prop)));
        let position = |prop, target: &Target| match target {
            _ if own_box.is_placed || is_attached_anew => None,
            _ if self.is_driven(old, prop) && stays_attached => None,
            _ if self.is_driven(old, prop) => as_it_is(prop),
            Target::Derived if was_placed_by_content => as_it_is(prop),
            Target::Derived => None,
            target => Some(target.clone()),
        };
        let side = |prop, target: &Target| match target {
            _ if own_box.is_placed || own_box.is_sized => None,
            _ if self.is_driven(old, prop) => as_it_is(prop),
            Target::Derived if own_box.hugs => None,
            Target::Derived => as_it_is(prop),
            target => Some(target.clone()),
        };
        let mut inherited = Vec::new();
        for prop in kind.props().filter(|prop| prop.inherited && !new.is_given(prop) && was.kind.has(prop)) {
            let target = match was.target(prop) {
                target if POSITION.contains(&prop) => position(prop, target),
                target if SIZE.contains(&prop) => side(prop, target),
                Target::Derived => None,
                _ if ATTACHMENTS.contains(&prop) && !stays_attached => None,
                target => kind.inherits(prop, target, &new).then(|| target.clone()),
            };
            inherited.extend(target.map(|target| (prop, target)));
        }
        if let Some((from, to)) = kind.paint_from(was.kind, &new)
            && let paint @ (Target::Const(_) | Target::Live(_)) = was.target(from)
            && !paint.is_const(&Value::Paint(Paint::None))
        {
            inherited.push((to, paint.clone()));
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

pub fn no_space(span: Span) -> Diagnostic {
    Diagnostic::error(Code::UnknownField, span, "only a top-level sprite has `space`")
        .hint("give it to the outermost layer")
}

pub fn space_change(span: Span) -> Diagnostic {
    Diagnostic::error(Code::SpaceChange, span, "a sprite's `space` is fixed for life")
        .hint("destroy it, and create it again in the other space")
}
