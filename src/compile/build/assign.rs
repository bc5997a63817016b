//! Writing the values of a `set`, with the morphs and glides that they cause.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::TimelineBuilder;
use super::morph::MorphOptions;
use super::write::With;
use crate::motion::Animation;
use crate::source::{Result, Span};
use crate::sprite::Pairing;
use crate::sprite::attachment::ATTACHMENTS;
use crate::sprite::common::{POSITION, SIZE, W};
use crate::sprite::layer::{LAYOUT, Layout};
use crate::timeline::{Aim, InstanceId};
use crate::value::{Change, FromValue, Prop, Target};

/// A property's next target, read but not yet written.
pub struct Assignment {
    pub sprite: InstanceId,
    pub prop: &'static Prop,
    pub target: Target,
    pub span: Span,
}

impl Assignment {
    /// Adds it to those of its action. Two that give members of one value become one.
    pub fn join(mut self, assignments: &mut Vec<Self>) {
        if let Target::Const(given) = &mut self.target
            && given.has_members()
            && let Some(index) = assignments.iter().rposition(|it| (it.sprite, it.prop) == (self.sprite, self.prop))
            && let Target::Const(earlier) = assignments.remove(index).target
        {
            *given = earlier.overlaid(given);
        }
        assignments.push(self);
    }
}

impl TimelineBuilder {
    /// A target with the members that it does not give kept as the model has them.
    fn completed(&self, sprite: InstanceId, prop: &'static Prop, target: Target) -> Target {
        match target {
            Target::Const(given) if given.has_members() => Target::Const(self.model(sprite, prop).overlaid(&given)),
            whole => whole,
        }
    }

    /// Writes an assignment. Members that it does not give go on as they were.
    fn write_assigned(&mut self, Assignment { sprite, prop, target, span }: Assignment, with: With) {
        let aim = match (&target, self.timeline[sprite].track(prop)) {
            (Target::Const(given), Some(track)) if given.has_members() => {
                track.members_aim(given.clone(), self.completed(sprite, prop, target), self.now.ticks)
            }
            _ => Aim::Own(target),
        };
        self.transaction.written.push((sprite, prop, span));
        self.aim(sprite, prop, aim, with);
    }

    /// Brings a property of a new sprite from `start` to its own value.
    pub fn start_from(&mut self, start: Assignment, animation: &Arc<Animation>) {
        self.transaction.written.push((start.sprite, start.prop, start.span));
        let from = Aim::Own(self.completed(start.sprite, start.prop, start.target));
        self.seed(start.sprite, start.prop, from, animation, false);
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

    /// Writes the assignments of one action. `pairing` is for the outlines that change.
    pub fn assign(&mut self, assignments: Vec<Assignment>, with: With, pairing: Pairing) -> Result<()> {
        let (mut placed, mut attached) = (FxHashSet::default(), IndexMap::new());
        for &Assignment { sprite, prop, span, .. } in &assignments {
            if POSITION.contains(&prop) {
                placed.insert((sprite, prop));
            } else if ATTACHMENTS.contains(&prop) {
                attached.insert(sprite, span);
            } else {
                continue;
            }
            self.release(sprite, with);
        }
        let (mut changed, mut seen) = (Vec::new(), FxHashSet::default());
        for assignment @ Assignment { sprite, prop, .. } in assignments {
            let morphs = prop.change == Change::Morph || self.rewraps(sprite, prop, with);
            let stays =
                matches!(&assignment.target, Target::Const(value) if morphs && *value == self.model(sprite, prop));
            if morphs && !stays && seen.insert(sprite) {
                changed.push(sprite);
            }
            let had_layout = (*prop == *LAYOUT).then(|| self.has_layout(sprite));
            self.write_assigned(assignment, with);
            if let Some(animation) = with.filter(|_| had_layout.is_some_and(|had| had != self.has_layout(sprite))) {
                self.glide_from_places(sprite, animation);
            }
        }
        for (sprite, span) in attached {
            self.attach(sprite, |prop| placed.contains(&(sprite, prop)), with, span);
        }
        if let Some(animation) = with.filter(|_| !changed.is_empty()) {
            let options = MorphOptions { pairing, ..MorphOptions::new(animation, self.transaction.span)? };
            changed.into_iter().for_each(|sprite| self.morph(sprite, sprite, &options));
        }
        Ok(())
    }
}
