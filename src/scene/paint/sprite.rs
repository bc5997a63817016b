//! From sprites to the display list.

use kurbo::{Affine, Rect, Shape, Size};
use peniko::Color;

use crate::display::{Brush, Clip, Command, DisplayList, Effects, Fill, Item, Shadow, transform_all};
use crate::scene::morph::mixing::{Mixer, mix};
use crate::scene::morph::playing::Blending;
use crate::scene::{SpriteView, View, Viewport};
use crate::sprite::Body;
use crate::sprite::common::{BLEND, BLUR, OPACITY, REVEAL, SHADOW};
use crate::timeline::{Content, Side, Timeline};

/// Where a sprite is painted.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// To the output.
    pub transform: Affine,
    /// What the layers around it have let through of its `reveal`.
    pub reveal: f64,
    /// How many layers around it are being painted twice.
    pub doubled: u8,
}

/// Transitions between layers, which are drawn above everything because neither layer may clip them.
pub(crate) type Bridges = Vec<Item>;

pub(crate) fn frame(view: View, viewport: Viewport) -> DisplayList {
    let canvas = view.sampler.timeline.canvas;
    let transform = viewport.fit(canvas);
    let (mut items, mut bridges) = (Vec::new(), Vec::new());
    view.sprite(Timeline::ROOT).paint(Place { transform, reveal: 1.0, doubled: 0 }, &mut items, &mut bridges);
    items.append(&mut bridges);
    let (shown, whole) = (transform.transform_rect_bbox(canvas.to_rect()), viewport.rect());
    let background = take_background(&mut items, shown);
    // The bars end on whole pixels, so that the canvas has a sharp edge.
    let Rect { x0, y0, x1, y1 } = shown.round();
    for bar in [Rect { x1: x0, ..whole }, Rect { x0: x1, ..whole }, Rect { y1: y0, ..whole }, Rect { y0: y1, ..whole }]
    {
        if bar.area() > 0.0 {
            items.push(Item::solid(bar.to_path(1.0), Color::BLACK));
        }
    }
    DisplayList { width: viewport.width, height: viewport.height, background, items }
}

/// Clearing is cheaper than filling, so a first item that is one colour all over the canvas becomes the background.
fn take_background(items: &mut Vec<Item>, canvas: Rect) -> Color {
    let Some(Item { command: Command::Fill(Fill { path, transform, brush: Brush::Solid(color), .. }), .. }) =
        items.first()
    else {
        return Color::TRANSPARENT;
    };
    let (color, placed) = (*color, *transform * &**path);
    let bounds = placed.control_box();
    if (placed.area().abs() - bounds.area()).abs() > 1e-3 || !bounds.inflate(1e-6, 1e-6).contains_rect(canvas) {
        return Color::TRANSPARENT;
    }
    items.remove(0);
    color
}

impl Place {
    pub fn then(self, inner: Affine) -> Self {
        Self { transform: self.transform * inner, ..self }
    }
}

impl SpriteView<'_> {
    /// Paints it as a whole. `parent` starts from its parent's pixels.
    pub(crate) fn paint(self, parent: Place, out: &mut Vec<Item>, bridges: &mut Bridges) {
        let blending = self.blending();
        let blending = blending.as_ref();
        let opacity = self.get(&OPACITY).min(1.0) * self.visibility(blending);
        if opacity <= 0.0 || parent.reveal <= 0.0 || !self.instance.kind.is_visual() {
            return;
        }
        let (size, first) = (self.size(), out.len());
        let place = parent.then(self.transform(size));
        match blending.map(|_| self.sides(blending, size, place.reveal)).as_deref() {
            None => self.paint_body(size, place, out, bridges),
            Some([only]) => self.paint_side(only, place, out, bridges),
            Some(sides) => {
                let picture = |side: &Side| {
                    let mut items = Vec::new();
                    self.paint_side(side, place, &mut items, bridges);
                    (side.weight, items)
                };
                mix(sides.iter().filter(|side| side.weight > 0.0).map(picture), out);
            }
        }
        let scale = place.transform.determinant().abs().sqrt();
        let shadow = self.get(&SHADOW).map(|shadow| Shadow {
            offset: shadow.offset * scale,
            blur: shadow.blur * scale / 2.0,
            color: shadow.color,
        });
        let mut effects = Effects {
            blur: self.get(&BLUR) * scale,
            shadow,
            opacity: opacity as f32,
            blend: self.get(&BLEND).into(),
            ..Effects::default()
        };
        // A blend mode has no values in between, so the picture is drawn in both.
        if let Some(Blending { playing, departure }) = blending
            && departure.blend_mode != effects.blend
        {
            let (mut old, weight) = (out[first..].to_vec(), playing.weight() as f32);
            Effects { opacity: effects.opacity * (1.0 - weight), blend: departure.blend_mode, ..effects.clone() }
                .apply(&mut old, 0);
            effects.opacity *= weight;
            effects.apply(out, first);
            out.splice(first..first, old);
        } else {
            effects.apply(out, first);
        }
        if blending.is_some_and(|blending| blending.playing.morph.crosses_over) {
            mix([(self.bridged_opacity(), out.split_off(first))], bridges);
        }
    }

    fn paint_side(self, side: &Side, whole: Place, out: &mut Vec<Item>, bridges: &mut Bridges) {
        let (first, place) = (out.len(), whole.then(side.transform));
        match &side.content {
            Content::Drawing(drawing) => drawing.paint(place.transform, out),
            Content::Instance(id, moment) => {
                let view = if *moment == self.view.moment { self.view } else { self.view.sampler.view(*moment) };
                view.resizing(&view.resize(*id, side.size)).sprite(*id).paint_body(side.size, place, out, bridges);
            }
            Content::Pieces(pieces) => {
                let mut mixer = Mixer::default();
                for faded in pieces.iter().filter(|faded| faded.weight > 0.0) {
                    mixer.target(faded.weight, faded.generation, out).extend(faded.piece.items.iter().cloned());
                }
                mixer.finish(out);
                transform_all(&mut out[first..], place.transform);
            }
        }
        if let Some(clip) = side.clip {
            Clip::to_rect(clip, whole.transform).apply(out, first);
        }
    }

    /// Paints what is in its box. `place` starts from there.
    fn paint_body(self, size: Size, place: Place, out: &mut Vec<Item>, bridges: &mut Bridges) {
        match &self.instance.kind.body {
            Body::Nothing => {}
            Body::Shape(_) => self.own_drawing(size, place.reveal).paint(place.transform, out),
            Body::Layer => self.paint_layer(size, place, out, bridges),
            Body::Picture(picture) => {
                let first = out.len();
                out.extend(self.pieces(size, place.reveal, false).into_iter().flat_map(|piece| piece.items));
                transform_all(&mut out[first..], place.transform);
                let reveal = self.get(&REVEAL).clamp(0.0, 1.0) * place.reveal;
                if reveal < 1.0 && !picture.reveals {
                    let wiped = Rect::new(0.0, -size.height, size.width * reveal, 2.0 * size.height);
                    Clip::to_rect(wiped, place.transform).apply(out, first);
                }
            }
        }
    }
}
