//! Painting one sprite: its body, or the sides of its morph, under its effects.

use kurbo::{Affine, Rect, Size};

use super::placement::{Placement, Topmost};
use crate::display::{Clip, Effects, Item, Owner, Shadow, transform_all};
use crate::scene::SpriteView;
use crate::scene::morph::mixing::{cross_fade, mix, mix_pieces};
use crate::sprite::Body;
use crate::sprite::artwork::Stylus;
use crate::sprite::common::{BLUR, OPACITY, REVEAL, SHADOW};
use crate::timeline::{Side, SideContent};
use crate::value::Props;

impl SpriteView<'_> {
    /// Paints it as a whole. `parent` starts from its parent's pixels.
    pub(crate) fn paint(self, parent: Placement, out: &mut Vec<Item>, topmost: &mut Topmost) {
        let blending = self.blending();
        let blending = blending.as_ref();
        let opacity = self.get(&OPACITY).min(1.0) * self.visibility(blending);
        if opacity <= 0.0 || parent.reveal <= 0.0 || !self.instance.kind.is_visual() {
            return;
        }
        let (size, first) = (self.size(), out.len());
        let place = parent.then(self.transform(size));
        match blending.map(|_| self.sides(blending, size, place.reveal)).as_deref() {
            None => self.paint_body(size, place, out, topmost),
            Some([only]) => self.paint_side(only, place, out, topmost),
            Some(sides) => {
                let picture = |side: &Side| {
                    let mut items = Vec::new();
                    self.paint_side(side, place, &mut items, topmost);
                    items
                };
                cross_fade(sides, picture, out);
            }
        }
        let scale = place.transform.determinant().abs().sqrt();
        let shadow = self.get(&SHADOW).map(|shadow| Shadow {
            offset: shadow.offset * scale,
            blur: shadow.blur * scale / 2.0,
            color: shadow.color,
        });
        let effects = Effects { blur: self.get(&BLUR) * scale, shadow, opacity: opacity as f32, ..Effects::default() };
        match *self.blend_modes(blending) {
            [(blend, _)] => Effects { blend, ..effects }.apply(out, first),
            ref modes => {
                let picture = out.split_off(first);
                for &(blend, weight) in modes {
                    let start = out.len();
                    out.extend_from_slice(&picture);
                    Effects { blend, opacity: effects.opacity * weight, ..effects.clone() }.apply(out, start);
                }
            }
        }
        for item in &mut out[first..] {
            item.owner.get_or_insert(Owner(self.id.0));
        }
        if blending.is_some_and(|blending| blending.playing.morph.crosses_over) {
            mix([(self.crossing_opacity(), out.split_off(first))], topmost);
        }
    }

    /// One side of its picture, in the coordinates of its box.
    pub(crate) fn side_items(self, side: &Side) -> Vec<Item> {
        let mut items = Vec::new();
        self.paint_side(
            side,
            Placement { transform: Affine::IDENTITY, reveal: 1.0, doubled: 0 },
            &mut items,
            &mut Topmost::default(),
        );
        items
    }

    fn paint_side(self, side: &Side, whole: Placement, out: &mut Vec<Item>, topmost: &mut Topmost) {
        let (first, place) = (out.len(), whole.then(side.transform));
        match &side.content {
            SideContent::Drawing(drawing) => drawing.paint(place.transform, out),
            SideContent::Artwork(items) => {
                out.extend_from_slice(items);
                transform_all(&mut out[first..], place.transform);
            }
            SideContent::Instance(id, moment) => {
                let view = if *moment == self.view.moment { self.view } else { self.view.sampler.view(*moment) };
                view.resizing(&view.resize(*id, side.size)).sprite(*id).paint_body(side.size, place, out, topmost);
            }
            SideContent::Pieces(pieces) => {
                mix_pieces(pieces, out);
                transform_all(&mut out[first..], place.transform);
            }
        }
        if let Some(clip) = side.clip {
            Clip::to_rect(clip, whole.transform).apply(out, first);
        }
    }

    /// Paints what is in its box. `place` starts from there.
    fn paint_body(self, size: Size, place: Placement, out: &mut Vec<Item>, topmost: &mut Topmost) {
        match &self.instance.kind.body {
            Body::Nothing => {}
            Body::Shape(_) => self.own_drawing(size, place.reveal).paint(place.transform, out),
            Body::Layer => self.paint_layer(size, place, out, topmost),
            Body::Picture(picture) => {
                let first = out.len();
                out.extend(self.pieces(size, place.reveal, false).into_iter().flat_map(|piece| piece.items));
                let reveal = self.get(&REVEAL).clamp(0.0, 1.0) * place.reveal;
                if reveal < 1.0 && !picture.reveals {
                    self.reveal_items(reveal, size, out, first);
                }
                transform_all(&mut out[first..], place.transform);
            }
        }
    }

    /// Draws `items[first..]` on if they are outlines, and else wipes them in.
    fn reveal_items(self, reveal: f64, size: Size, items: &mut Vec<Item>, first: usize) {
        let props = self.props();
        if self.instance.kind.outlines(&props).is_some() {
            let whole = items.split_off(first);
            items.extend(Stylus::for_picture(size, props.resources()).draw_on(&whole, reveal));
        } else {
            let wiped = Rect::new(0.0, -size.height, size.width * reveal, 2.0 * size.height);
            Clip::to_rect(wiped, Affine::IDENTITY).apply(items, first);
        }
    }
}
