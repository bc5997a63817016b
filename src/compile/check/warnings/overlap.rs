//! Text that, at a stop, is printed over other text.

use kurbo::{Affine, Rect, Shape, Size};
use rustc_hash::FxHashSet;

use super::measure::{FAINTEST, MAX_MEASURED, box_size, is_too_long, is_unsuited, items, text_picture};
use super::{instances, warning};
use crate::display::{Command, Item};
use crate::scene::{Sampler, SpriteView};
use crate::source::{Code, Diagnostic, Span};
use crate::sprite::Picture;
use crate::sprite::common::{BLUR, DETACHED, OPACITY, REVEAL, SPACE, Space, VISIBLE};
use crate::sprite::layer::{BACKGROUND, CLIP};
use crate::sprite::shape::FILL;
use crate::timeline::{InstanceId, Timeline};
use crate::value::Value;

/// How many sprites are looked at, over all stops.
const MAX_VISITS: usize = 10_000;
/// How many pairs of texts whose boxes meet are compared letter by letter.
const MAX_COMPARED: usize = 200;
/// How many letters of each are.
const MAX_LETTERS: usize = 300;
/// The share of the smaller of two letters' boxes that the other has to cover. Close neighbours touch by less.
const LEAST_COVERED: f64 = 0.3;

/// A text where it stands at one stop.
struct PlacedText<'a> {
    sprite: SpriteView<'a>,
    picture: &'static Picture,
    size: Size,
    to_canvas: Affine,
    /// Its box on the canvas, as far as it is in view.
    bounds: Rect,
    /// How many of the stop's `covers` are in front of it.
    covers_in_front: usize,
}

/// What shows at one stop, front to back.
struct StopContent<'a> {
    texts: Vec<PlacedText<'a>>,
    /// The sprites that can hide a text behind them, each with its parent's transform.
    covers: Vec<(SpriteView<'a>, Affine)>,
    visits_left: usize,
    /// Later texts are not measured.
    last_text: InstanceId,
}

pub(super) fn find(sampler: &Sampler) -> Vec<Diagnostic> {
    let timeline = sampler.timeline;
    let texts = instances(timeline).filter(|(_, instance)| text_picture(instance).is_some());
    let Some((last_text, _)) = texts.take(MAX_MEASURED).skip(1).last() else { return Vec::new() };
    let mut content = StopContent { texts: Vec::new(), covers: Vec::new(), visits_left: MAX_VISITS, last_text };
    let mut reported: FxHashSet<[Span; 2]> = FxHashSet::default();
    let (mut found, mut compared) = (Vec::new(), 0);
    for stop in timeline.stop_indices() {
        if content.visits_left == 0 {
            break;
        }
        content.texts.clear();
        content.covers.clear();
        let root = sampler.view(timeline[stop].moment).sprite(Timeline::ROOT);
        content.add_children(root, Affine::IDENTITY, timeline.canvas.to_rect(), 1.0);
        for (index, front) in content.texts.iter().enumerate() {
            for back in
                content.texts[index + 1..].iter().filter(|back| !front.bounds.intersect(back.bounds).is_zero_area())
            {
                let pair = [front, back].map(|text| text.sprite.instance.span);
                if reported.contains(&pair) {
                    continue;
                }
                compared += 1;
                if compared > MAX_COMPARED {
                    return found;
                }
                if content.is_overprinted(front, back) {
                    let fault =
                        format!("is printed over `{}` at stop {}", timeline.dotted_name(back.sprite.id), stop.number());
                    let hint =
                        "move one of them, destroy the old one first, or put both in a layer with `layout: column`";
                    found.push(warning(timeline, front.sprite.id, Code::TextOverlap, &fault, hint));
                    reported.insert(pair);
                }
            }
        }
    }
    found
}

impl<'a> StopContent<'a> {
    /// `inner` leads from the layer's children to the canvas, of which they can reach `in_view`.
    fn add_children(&mut self, layer: SpriteView<'a>, inner: Affine, in_view: Rect, opacity: f64) {
        for child in layer.stack() {
            let Some(left) = self.visits_left.checked_sub(1) else { return };
            self.visits_left = left;
            let is_in_world = layer.id == Timeline::ROOT && child.get(&SPACE) == Space::World;
            self.add(child, if is_in_world { layer.camera() } else { inner }, in_view, opacity * child.get(&OPACITY));
        }
    }

    fn add(&mut self, sprite: SpriteView<'a>, outer: Affine, in_view: Rect, opacity: f64) {
        if opacity < FAINTEST || !sprite.get(&VISIBLE) || sprite.get(&DETACHED) {
            return;
        }
        let instance = sprite.instance;
        let is_plain = !is_unsuited(instance) && sprite.get(&BLUR) == 0.0;
        if let Some(picture) = text_picture(instance) {
            if is_plain && sprite.id <= self.last_text && !is_too_long(instance) && sprite.get(&REVEAL) > 0.0 {
                let size = box_size(sprite, picture);
                let to_canvas = outer * sprite.transform(size);
                let bounds = to_canvas.transform_rect_bbox(size.to_rect()).intersect(in_view);
                self.texts.push(PlacedText {
                    sprite,
                    picture,
                    size,
                    to_canvas,
                    bounds,
                    covers_in_front: self.covers.len(),
                });
            }
        } else if !instance.kind.is_layer() {
            if instance.kind.shape().is_none() || !sprite.get(&FILL).is_none() {
                self.covers.push((sprite, outer));
            }
        } else {
            let clip = sprite.get(&CLIP);
            let is_open = is_plain && sprite.get(&REVEAL) >= 1.0 && matches!(clip, Value::Switch(_));
            if is_open {
                let in_view =
                    if clip == Value::Switch(true) { in_view.intersect(sprite.box_bounds(outer)) } else { in_view };
                self.add_children(sprite, outer * sprite.transform(sprite.size()) * sprite.inner(), in_view, opacity);
            }
            if !is_open || !sprite.get(&BACKGROUND).is_none() {
                self.covers.push((sprite, outer));
            }
        }
    }

    /// Whether letters of the two collide where nothing lies between them.
    fn is_overprinted(&self, front: &PlacedText, back: &PlacedText) -> bool {
        let shared = front.bounds.intersect(back.bounds);
        let between = &self.covers[front.covers_in_front..back.covers_in_front];
        let between: Vec<Rect> = between
            .iter()
            .map(|(cover, outer)| cover.box_bounds(*outer))
            .filter(|cover| cover.overlaps(shared))
            .collect();
        let mut behind = back.letters(shared);
        behind.retain(|letter| !between.iter().any(|cover| cover.contains(letter.ink.center())));
        // A copy of a letter in nearly its place is a shadow, a glow or a highlight.
        let is_copy =
            |letter: &LetterInk| behind.iter().any(|other| other.glyph == letter.glyph && letter.collides_with(other));
        let letters = front.letters(shared);
        let copies = letters.iter().filter(|letter| is_copy(letter)).count();
        let collisions = letters.iter().filter(|letter| behind.iter().any(|other| letter.collides_with(other))).count();
        collisions > copies
    }
}

struct LetterInk {
    glyph: u32,
    /// On the canvas.
    ink: Rect,
}

impl LetterInk {
    fn collides_with(&self, other: &Self) -> bool {
        self.ink.intersect(other.ink).area() > LEAST_COVERED * self.ink.area().min(other.ink.area())
    }
}

impl PlacedText<'_> {
    fn letters(&self, within: Rect) -> Vec<LetterInk> {
        let mut letters = Vec::new();
        self.add_letters(&items(self.sprite, self.picture, self.size), within, &mut letters);
        letters.truncate(MAX_LETTERS);
        letters
    }

    fn add_letters(&self, items: &[Item], within: Rect, letters: &mut Vec<LetterInk>) {
        for item in items {
            match &item.command {
                Command::Glyphs(glyphs) if letters.len() < MAX_LETTERS => {
                    let (run, transform) = (&glyphs.run, self.to_canvas * glyphs.transform);
                    if !transform.transform_rect_bbox(run.bounds).overlaps(within) {
                        continue;
                    }
                    let outlines = run.glyphs.iter().zip(run.glyph_outlines(|origin| origin));
                    let inked = outlines.map(|(glyph, outline)| LetterInk {
                        glyph: glyph.id,
                        ink: transform.transform_rect_bbox(outline.bounding_box()),
                    });
                    letters.extend(inked.filter(|letter| !letter.ink.intersect(within).is_zero_area()));
                }
                Command::Group(group) if group.effects.clip.is_none() => {
                    self.add_letters(&group.items, within, letters)
                }
                _ => {}
            }
        }
    }
}
