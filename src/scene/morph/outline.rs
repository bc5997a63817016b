//! What a shape fills and strokes: its own outline, or the blend of an outline morph.

use std::sync::Arc;

use kurbo::{Affine, Rect, Size};
use peniko::Fill;

use super::cache::Pair;
use super::playing::Playing;
use crate::geometry::{Alignment, Contours, presets};
use crate::scene::SpriteView;
use crate::scene::sample::sprite_view::SpriteProps;
use crate::sprite::common::RADIUS;
use crate::sprite::shape::{Drawing, Earlier, Extras, LABEL, Look};
use crate::timeline::{Aligned, Blend, Morph, MorphEnds};
use crate::value::{Outline, Props, lerp};

/// A blended outline, and what each side strokes of it if that differs.
type Blended = (Arc<Outline>, Option<[Arc<Outline>; 2]>);

impl SpriteView<'_> {
    /// What it fills and strokes. During an outline morph, that is the blend.
    pub fn drawing(self, size: Size) -> Drawing {
        match self.playing().filter(|playing| matches!(playing.morph.blend, Blend::Outline(_))) {
            Some(playing) if playing.is_waiting => self.old_side(playing.morph).drawing(size),
            Some(playing) => self.blended_drawing(playing, &self.morph_ends(playing.morph), size, 1.0),
            None => self.own_drawing(size, 1.0),
        }
    }

    /// A shape's outline, or anything else's box.
    pub(crate) fn outline(self, size: Size) -> Arc<Outline> {
        match self.instance.kind.shape() {
            Some(_) if self.instance.morphs.is_empty() => self.own_outline(size),
            Some(_) => self.drawing(size).outline,
            None => Outline::new(presets::rect(size, self.get(&RADIUS)), size),
        }
    }

    pub fn own_drawing(self, size: Size, reveal: f64) -> Drawing {
        let outline = self.own_outline(size);
        Drawing { extras: self.extras(&outline), outline, look: self.look(reveal), earlier: None }
    }

    fn extras(self, outline: &Outline) -> Option<Arc<Extras>> {
        let shape = self.instance.kind.shape()?;
        (shape.area.is_some() || self.instance.track(&LABEL).is_some()).then(|| shape.extras(&self.props(), outline))?
    }

    /// The box of its label, if it is a shape that has one. That may lie outside its own box.
    pub(crate) fn label_bounds(self, size: Size) -> Option<Rect> {
        self.instance.track(&LABEL)?;
        self.drawing(size).label_bounds()
    }

    fn look(self, reveal: f64) -> Look {
        Look::read(&SpriteProps { sprite: self, reveal })
    }

    /// The latest outline is kept, so that one which stands still is built and measured once.
    pub(crate) fn own_outline(self, size: Size) -> Arc<Outline> {
        let (kind, props) = (self.instance.kind, self.props());
        let Some(shape) = kind.shape() else { return self.outline(size) };
        if props.units() != Affine::IDENTITY {
            return shape.outline(&props, size);
        }
        let values = kind.own.iter().map(|prop| self.own(prop)).collect();
        let latest = || self.instance.latest_outline.lock();
        if let Some(latest) = latest().as_ref().filter(|latest| latest.0 == values && latest.1.size == size) {
            return latest.1.clone();
        }
        let outline = shape.outline(&props, size);
        *latest() = Some(Box::new((values, outline.clone())));
        outline
    }

    pub(crate) fn blended_drawing(self, playing: Playing, ends: &MorphEnds, size: Size, reveal: f64) -> Drawing {
        let Some([old, new]) = &ends.drawings else {
            return self.own_drawing(size, reveal);
        };
        let mut look = self.look(reveal);
        let rules = fill_rules([old, new], look.rule);

        (look.rule, look.shading) = (rules[1], lerp(old.look.shading, new.look.shading, playing.weight()));
        let (outline, outlines) =
            self.aligned(playing, ends, size, &look).unwrap_or_else(|| (self.own_outline(size), None));
        let pen = if old.look.stroke.is_none() { look.pen.clone() } else { old.look.pen.following(&look.pen) };
        if new.look.stroke.is_none() {
            look.pen = pen.clone();
        }
        let differs = rules[0] != rules[1] || outlines.is_some() || pen != look.pen && !look.stroke.is_none();
        let earlier =
            differs.then(|| Box::new(Earlier { weight: 1.0 - playing.weight(), rule: rules[0], pen, outlines }));
        let own = new.extras.as_ref().and_then(|_| self.extras(&self.own_outline(size)));
        let are_filled = [old, new].map(|side| !side.look.fill.is_none());
        let extras = Extras::blend([old.extras.as_deref(), own.as_deref()], are_filled, playing.weight());
        Drawing { outline, look, earlier, extras }
    }

    fn aligned(self, playing: Playing, ends: &MorphEnds, size: Size, look: &Look) -> Option<Blended> {
        let had_direction = ends.drawings.as_ref()?[0].look.has_direction();
        self.with_alignment(playing.morph, ends, |alignment| {
            let blend = |contours| Outline::new(alignment.blend(playing.progress, size, contours), size);
            // Dashes, heads and cuts depend on where each side's contours start and which way they run.
            let differ =
                !look.stroke.is_none() && (had_direction || look.has_direction() || alignment.strokes_differ());
            (blend(Contours::All), differ.then(|| [Contours::From, Contours::To].map(blend)))
        })
    }

    /// `None` unless the morph pairs the points of two outlines.
    pub(crate) fn with_alignment<T>(
        self,
        morph: &Morph,
        ends: &MorphEnds,
        read: impl FnOnce(&Alignment) -> T,
    ) -> Option<T> {
        let (Blend::Outline(Some(order)), Some(drawings)) = (&morph.blend, &ends.drawings) else {
            return None;
        };
        // With no fill to keep, contours are as free to be reversed as under the even-odd rule.
        let is_unfilled = drawings.iter().all(|end| end.look.fill.is_none());
        let even_odd =
            fill_rules(drawings.each_ref(), drawings[1].look.rule).map(|rule| is_unfilled || rule == Fill::EvenOdd);
        let pair =
            || Pair::Shapes { outlines: drawings.each_ref().map(|end| end.outline.clone()), even_odd, order: *order };
        let sampler = self.view.sampler;
        let entry = sampler.cache.entry(&ends.aligned, even_odd, pair, !sampler.in_memo());
        if let Some(Aligned::Shapes(alignment)) = entry.alignment.get() { Some(read(alignment)) } else { None }
    }
}

/// The rule of each side of an outline morph, whose new side has `rule` now. A side with no fill takes the other's.
fn fill_rules([old, new]: [&Drawing; 2], rule: Fill) -> [Fill; 2] {
    match (old.look.fill.is_none(), new.look.fill.is_none()) {
        (true, _) => [rule; 2],
        (false, true) => [old.look.rule; 2],
        (false, false) => [old.look.rule, rule],
    }
}
