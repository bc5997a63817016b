//! What live values read: sprites by their identity.

use std::sync::Arc;

use kurbo::{Affine, Rect};

use super::{Shown, View};
use crate::sprite::common::SPACE;
use crate::timeline::InstanceId;
use crate::value::{Outline, Prop, SpriteId, Value, World};

impl<'a> View<'a> {
    /// The instances that an identity has had, from the present one back. Each that has ended is as it last was.
    fn history(self, sprite: SpriteId) -> impl Iterator<Item = Shown<'a>> {
        let timeline = self.sampler.timeline;
        let all = timeline.instances_of(sprite);
        let known =
            all.first().map_or(0, |first| self.sprite(*first).known(all, |id: &InstanceId| timeline[*id].born).max(1));
        all[..known].iter().rev().map(move |id| match (self.sprite(*id), timeline[*id].end) {
            (shown, Some(end)) if shown.has_happened(end.step) && !shown.is_present() => self.at(end.last).sprite(*id),
            (shown, _) => shown,
        })
    }
}

impl World for View<'_> {
    fn property(&self, sprite: SpriteId, prop: &'static Prop) -> Value {
        // After a morph to a type that lacks the property, it keeps its last value.
        let read = |shown: Shown| {
            let kind = shown.instance.kind;
            Some(shown.value(if kind.has(prop) { prop } else { kind.prop(prop.name)? }))
        };
        self.history(sprite).find_map(read).unwrap_or_else(|| prop.default.clone())
    }

    fn outline(&self, sprite: SpriteId, seen_from: SpriteId) -> Option<(Arc<Outline>, Affine)> {
        let (sprite, viewer) = (self.history(sprite).next()?, self.history(seen_from).next()?);
        let size = sprite.size();
        let placed = sprite.transform(size);
        let space = |sprite: Shown| {
            std::iter::successors(Some(sprite), |inner| inner.parent()).map(|outer| outer.get(&SPACE) as u8).max()
        };
        let through_camera = space(sprite) != space(viewer);
        let transform = if sprite.instance.parent == viewer.instance.parent && !through_camera {
            placed
        } else {
            viewer.parent_to_canvas(through_camera).inverse() * sprite.parent_to_canvas(through_camera) * placed
        };
        transform.is_finite().then(|| (sprite.outline(size), transform))
    }

    fn units(&self, sprite: SpriteId) -> Affine {
        self.history(sprite).next().map_or(Affine::IDENTITY, Shown::units)
    }

    fn ranged_box(&self, sprite: SpriteId) -> Option<Rect> {
        self.history(sprite).next()?.ranged_box()
    }

    fn time(&self) -> f64 {
        (self.moment.ticks + self.sampler.held(self.moment.step)).seconds()
    }

    fn slide(&self) -> usize {
        self.sampler.timeline.slide_at(self.moment).map_or(0, |index| index + 1)
    }
}
