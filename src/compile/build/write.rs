//! Changing properties, and ending sprites.

use std::sync::Arc;

use super::TimelineBuilder;
use crate::motion::{Animation, Ticks};
use crate::source::Span;
use crate::sprite::common::{BOX, GROW};
use crate::sprite::layer::{ALIGN, COLUMNS, JUSTIFY, LAYOUT};
use crate::timeline::{Aim, End, InstanceId, Memo, Moment, Reflow, Restack, Timing};
use crate::value::{Change, Prop, Target, Value};

pub type With<'a> = Option<&'a Arc<Animation>>;

impl TimelineBuilder {
    /// Changes a property at once, on the compiler's own behalf.
    pub fn jump(&mut self, id: InstanceId, prop: &'static Prop, value: Value) {
        self.aim(id, prop, Aim::Own(Target::Const(value)), None);
    }

    pub fn aim(&mut self, id: InstanceId, prop: &'static Prop, aim: Aim, with: With) {
        let now = self.now;
        // A layout follows a value that moves smoothly by itself. It has to glide only where its rules change.
        let is_given = !matches!(aim, Aim::Own(Target::Derived));
        let changes_rules = prop.change != Change::Interpolate
            || *prop == *GROW
            || BOX.contains(&prop) && is_given != self.timeline[id].is_given(prop);
        self.touch(id, with.filter(|_| changes_rules));
        // The glide itself holds the children back through a delay.
        let is_rule = [&LAYOUT.prop, &ALIGN.prop, &JUSTIFY.prop, &COLUMNS.prop].contains(&prop);
        let with = with.filter(|_| !is_rule || prop.change == Change::Interpolate);
        self.changes += 1;
        let track = self.timeline[id].track_mut(prop);
        match with {
            Some(animation) if prop.change == Change::Interpolate => track.animate(now, aim, animation, false),
            _ => _ = track.jump(now.action, now.ticks + with.map_or(Ticks::ZERO, |animation| animation.delay), aim),
        }
    }

    /// Changes a property that the story names at `span`.
    pub fn write(&mut self, id: InstanceId, prop: &'static Prop, target: Target, with: With, span: Span) {
        self.transaction.written.push((id, prop, span));
        let target = self.adapted(id, prop, &target).map_or(target, Target::Const);
        self.aim(id, prop, Aim::Own(target), with);
    }

    /// A value as it takes the place of the one that its sprite, or the sprite that this replaces, had.
    fn adapted(&self, id: InstanceId, prop: &Prop, target: &Target) -> Option<Value> {
        let Target::Const(Value::Data(data)) = target else { return None };
        let latest = self.timeline.instances_of(self.timeline[id].identity).iter().rev().take(2);
        let earlier = latest.map(|id| &self.timeline[*id]).find(|instance| instance.is_given(prop))?;
        if let Target::Const(earlier) = earlier.target(prop) { data.replacing(earlier) } else { None }
    }

    /// Where the running action wrote a property, or else the action itself.
    pub fn written_at(&self, id: InstanceId, prop: &Prop) -> Span {
        self.transaction
            .written
            .iter()
            .rev()
            .find(|written| (written.0, written.1) == (id, prop))
            .map_or(self.transaction.span, |written| written.2)
    }

    /// Notes that a sprite has changed. If that is animated, the layouts that it is part of glide.
    pub fn touch(&mut self, id: InstanceId, with: With) {
        if self.transaction.touched.last() != Some(&id) {
            self.transaction.touched.push(id);
        }
        let Some(animation) = with.filter(|animation| !animation.is_endless() && !animation.returns()) else { return };
        for layer in [Some(id), self.timeline[id].parent].into_iter().flatten() {
            if layer < self.transaction.first_new && self.timeline[layer].track(&LAYOUT).is_some() {
                self.transaction.reflows.push((layer, layer, animation.clone()));
            }
        }
    }

    pub fn restack(&mut self, layer: InstanceId, restack: Restack) {
        self.touch(layer, None);
        self.timeline[layer].restacks.push(restack);
    }

    pub(super) fn record_reflows(&mut self) {
        for (layer, from, animation) in std::mem::take(&mut self.transaction.reflows) {
            let timing = Timing::new(self.now, &animation);
            // After a `detach`, the glide is the only animation that there is to wait for.
            self.await_also(layer, timing.end());
            let reflows = &mut self.timeline[layer].reflows;
            match reflows.last_mut() {
                // Actions in a row that run together glide as one, so that many of them cost no more than one.
                Some(last) if last.last_action == timing.action => {}
                Some(last) if last.goes_on_with(&timing) => last.prolong(timing.action),
                last => {
                    let all_end = last.map_or(Ticks::ZERO, |last| last.all_end).max(timing.end());
                    let (shrinkage, shifts) = (Memo::default(), Memo::default());
                    reflows.push(Reflow { last_action: timing.action, timing, from, all_end, shrinkage, shifts });
                }
            }
        }
    }

    /// Makes waiting for a sprite last until a time, unless that never comes.
    pub fn await_also(&mut self, id: InstanceId, until: Ticks) {
        self.touch(id, None);
        self.transaction.awaited.extend((until < Ticks::NEVER).then_some((id, until)));
    }

    /// Ends a sprite and all that is in it. Its picture stays until `gone`.
    pub fn end(&mut self, id: InstanceId, gone: Ticks) {
        let last = if gone > self.now.ticks { Moment { ticks: gone, ..self.now } } else { self.now.before() };
        for member in self.names.family(id) {
            self.timeline[member].end.get_or_insert(End { action: self.now.action, last });
            self.transaction.touched.push(member);
        }
    }
}
