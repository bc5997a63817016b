//! What live values read: sprites by their identity.

use std::sync::Arc;

use kurbo::{Affine, Point, Rect, Shape, Size};

use crate::geometry::{Alignment, Contours};
use crate::scene::morph::glide::mapping;
use crate::scene::{SpriteView, View};
use crate::sprite::common::SPACE;
use crate::timeline::{Blend, InstanceId};
use crate::value::{Outline, Part, Prop, Route, SpriteId, SpriteRef, Value, World};

/// How far back a follower looks through morphs that interrupted one another.
const MAX_INTERRUPTIONS: usize = 8;

impl<'a> View<'a> {
    /// The instances that an identity has had, from the present one back. Each that has ended is as it last was.
    pub(super) fn history(self, sprite: SpriteId) -> impl Iterator<Item = SpriteView<'a>> {
        let timeline = self.sampler.timeline;
        let all = timeline.instances_of(sprite);
        let known =
            all.first().map_or(0, |first| self.sprite(*first).known(all, |id: &InstanceId| timeline[*id].born).max(1));
        all[..known].iter().rev().map(move |id| match (self.sprite(*id), timeline[*id].end) {
            (shown, Some(end)) if shown.has_happened(end.action) && !shown.is_present() => {
                self.at(end.last).sprite(*id)
            }
            (shown, _) => shown,
        })
    }

    /// A sprite, its size, and the transform from its box to the pixels of the parent of `seen_from`.
    fn seen(self, sprite: SpriteId, seen_from: SpriteId) -> Option<(SpriteView<'a>, Size, Affine)> {
        let (sprite, viewer) = (self.history(sprite).next()?, self.history(seen_from).next()?);
        let size = sprite.size();
        let placed = sprite.transform(size);
        let space = |sprite: SpriteView| {
            std::iter::successors(Some(sprite), |inner| inner.parent()).map(|outer| outer.get(&SPACE) as u8).max()
        };
        let through_camera = space(sprite) != space(viewer);
        let transform = if sprite.instance.parent == viewer.instance.parent && !through_camera {
            placed
        } else {
            viewer.parent_to_canvas(through_camera).inverse() * sprite.parent_to_canvas(through_camera) * placed
        };
        transform.is_finite().then_some((sprite, size, transform))
    }
}

impl SpriteView<'_> {
    /// The part of it that a target names. Where there is none, the whole sprite stands in.
    fn targeted_part(self, target: &SpriteRef, size: Size) -> Option<Part> {
        self.part(target.part.as_ref()?, size)
    }

    /// The upright box that holds its outline and its label, or else its box, after a transform.
    fn drawn_bounds(self, size: Size, transform: Affine) -> Rect {
        if self.instance.kind.shape().is_none() {
            return transform.transform_rect_bbox(size.to_rect());
        }
        let outline = transform * &*self.outline(size).figure.body;
        let drawn =
            if outline.is_empty() { transform.transform_rect_bbox(size.to_rect()) } else { outline.bounding_box() };
        self.label_bounds(size).map_or(drawn, |label| drawn.union(transform.transform_rect_bbox(label)))
    }

    /// In a morph, the two sides' outlines may start at other points and run other ways. A follower goes by the new one,
    /// and the gap to where the old one had it closes.
    fn routes(self, size: Size, depth: usize) -> Vec<Route> {
        let route = |weight, outline| Route { weight, outline, transform: Affine::IDENTITY };
        let Some(playing) = self.playing().filter(|_| depth > 0) else { return vec![route(1.0, self.outline(size))] };
        let as_new = |alignment: &Alignment| {
            [playing.progress, 0.0].map(|progress| Outline::new(alignment.blend(progress, size, Contours::To), size))
        };
        let [now, at_first] = match self.with_alignment(playing.morph, &self.morph_ends(playing.morph), as_new) {
            Some(blended) => blended,
            None if matches!(playing.morph.blend, Blend::Outline(_))
                && self.old_side(playing.morph).playing().is_none() =>
            {
                return vec![route(1.0, self.outline(size))];
            }
            None => [(); 2].map(|()| self.own_outline(size)),
        };
        let (old, left) = (self.old_side(playing.morph), 1.0 - playing.progress);
        let stretch = mapping(old.size().to_rect(), size.to_rect());
        let earlier = old.routes(old.size(), depth - 1).into_iter();
        let earlier = earlier.map(|it| Route { weight: it.weight * left, transform: stretch * it.transform, ..it });
        earlier.chain([route(1.0, now), route(-left, at_first)]).collect()
    }
}

impl World for View<'_> {
    fn property(&self, sprite: SpriteId, prop: &'static Prop) -> Value {
        // After a morph to a type that lacks the property, it keeps its last value.
        let read = |shown: SpriteView| {
            let kind = shown.instance.kind;
            Some(shown.value(if kind.has(prop) { prop } else { kind.prop(prop.name)? }))
        };
        self.history(sprite).find_map(read).unwrap_or_else(|| prop.default.clone())
    }

    fn outline(&self, target: &SpriteRef, seen_from: SpriteId) -> Option<(Arc<Outline>, Affine)> {
        let (sprite, size, outer) = self.seen(target.sprite, seen_from)?;
        let (outline, inner) = match sprite.targeted_part(target, size) {
            Some(part) => part.outline(),
            None => (sprite.outline(size), Affine::IDENTITY),
        };
        Some((outline, outer * inner))
    }

    fn bounds(&self, target: &SpriteRef, seen_from: SpriteId) -> Option<Rect> {
        let (sprite, size, outer) = self.seen(target.sprite, seen_from)?;
        Some(match sprite.targeted_part(target, size) {
            Some(part) => outer.transform_rect_bbox(part.bounds),
            None => sprite.drawn_bounds(size, outer),
        })
    }

    fn canvas_bounds(&self, target: &SpriteRef, turn: Affine) -> Option<Rect> {
        let sprite = self.history(target.sprite).next()?;
        Some(sprite.target_bounds(target.part.as_deref(), turn * sprite.parent_to_canvas(false)))
    }

    fn center(&self, target: &SpriteRef, seen_from: SpriteId) -> Option<Point> {
        let (sprite, size, outer) = self.seen(target.sprite, seen_from)?;
        Some(outer * sprite.targeted_part(target, size).map_or(size.to_rect(), |part| part.bounds).center())
    }

    fn trail(&self, target: &SpriteRef, trace: SpriteId) -> Vec<Point> {
        self.trail_of(target, trace).unwrap_or_default()
    }

    fn bounds_from_anchor(&self, sprite: SpriteId) -> Rect {
        let Some(sprite) = self.history(sprite).next() else { return Rect::ZERO };
        let size = sprite.size();
        sprite.about_anchor(Affine::IDENTITY, size).transform_rect_bbox(size.to_rect())
    }

    fn routes(&self, target: &SpriteRef, seen_from: SpriteId) -> Vec<Route> {
        let Some((sprite, size, outer)) = self.seen(target.sprite, seen_from) else { return Vec::new() };
        let mut routes = match sprite.targeted_part(target, size).map(|part| part.outline()) {
            Some((outline, transform)) => vec![Route { weight: 1.0, outline, transform }],
            None => sprite.routes(size, MAX_INTERRUPTIONS),
        };
        routes.iter_mut().for_each(|route| route.transform = outer * route.transform);
        routes
    }

    fn units(&self, sprite: SpriteId) -> Affine {
        self.history(sprite).next().map_or(Affine::IDENTITY, SpriteView::units)
    }

    fn ranged_box(&self, sprite: SpriteId) -> Option<Rect> {
        self.history(sprite).next()?.ranged_box()
    }

    fn time(&self) -> f64 {
        (self.moment.ticks + self.sampler.held(self.moment.action)).seconds()
    }

    fn slide(&self) -> usize {
        let timeline = self.sampler.timeline;
        timeline.slide_at(self.moment).map_or(0, |index| timeline.slides[index].number)
    }
}
