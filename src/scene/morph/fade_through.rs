//! Text in pictures that cross-fade. It fades through, out and then in, so that two texts never show at once.
//!
//! This goes by the weights alone. A text shows only while its picture outweighs all the others that have text, which
//! holds for one picture at most, however many interruptions have left some fading.

use kurbo::Point;
use rustc_hash::FxHashMap;

use crate::display::{Command, Effects, Glyphs, Item};
use crate::sprite::key_of;

/// Two equal runs count as one text if they are within the first of these font sizes, and not at all past the second.
const TWINS: [f64; 2] = [0.03, 0.08];

/// From 1 to 0 as `t` goes from 0 to 1. It lingers, so that the dark moment between two texts is short.
pub(crate) fn fade_out(t: f64) -> f64 {
    1.0 - t.clamp(0.0, 1.0).powi(2)
}

pub(crate) fn fade_in(t: f64) -> f64 {
    fade_out(1.0 - t)
}

/// The opacity of the text in a picture of this weight, beside others with text that have the weight `rival`.
fn text_opacity(weight: f64, rival: f64) -> f64 {
    if rival <= 0.0 { 1.0 } else { fade_in((weight - rival) / weight) }
}

/// Fades the text of a child that has no namesake in the other layer. Its weight is yet to be applied.
pub(crate) fn fade_lone_text(items: &mut [Item], weight: f64) {
    if weight < 1.0 {
        fade_glyphs(items, &mut |_| text_opacity(weight, 1.0 - weight));
    }
}

/// Fades the text in weighted pictures, but for what they have in the same place. In a picture that `is_all_text`,
/// rules and tints go with their words.
pub(crate) fn fade_rival_texts(pictures: &mut [(f64, Vec<Item>)], is_all_text: impl Fn(usize) -> bool) {
    let texts: Vec<_> = pictures.iter().map(|(weight, items)| PictureText::of(items, *weight)).collect();
    if texts.iter().filter(|text| text.strength > 0.0).count() < 2 {
        return;
    }
    for (index, (weight, items)) in pictures.iter_mut().enumerate() {
        let (mut names, mut opacities) = (RunNames::default(), Vec::new());
        fade_glyphs(items, &mut |glyphs| {
            let (name, place) = (names.next(glyphs), RunPlace::of(glyphs));
            let others = texts.iter().enumerate().filter(|(other, _)| *other != index);
            let apart = |other: &PictureText| other.runs.get(&name).map_or(1.0, |twin| place.apart_from(twin));
            *opacities.push_mut(text_opacity(*weight, others.map(|(_, other)| other.strength * apart(other)).sum()))
        });
        if is_all_text(index) && !opacities.is_empty() {
            let mean = opacities.iter().sum::<f64>() / opacities.len() as f64;
            let fills = items.iter_mut().filter(|item| matches!(item.command, Command::Fill(_)));
            fills.for_each(|item| fade_item(item, mean));
        }
    }
}

/// The runs of one picture.
#[derive(Default)]
struct PictureText {
    /// The opacity of its most opaque run, times its weight.
    strength: f64,
    runs: FxHashMap<(u64, usize), RunPlace>,
    names: RunNames,
}

impl PictureText {
    fn of(items: &[Item], weight: f64) -> Self {
        let mut text = Self::default();
        text.add(items, weight);
        text
    }

    fn add(&mut self, items: &[Item], opacity: f64) {
        for item in items {
            match &item.command {
                Command::Glyphs(glyphs) => {
                    self.strength = self.strength.max(opacity);
                    self.runs.insert(self.names.next(glyphs), RunPlace::of(glyphs));
                }
                Command::Group(group) => self.add(&group.items, opacity * f64::from(group.effects.opacity)),
                Command::Mix(pictures) => {
                    pictures.iter().for_each(|(weight, items)| self.add(items, opacity * f64::from(*weight)));
                }
                _ => {}
            }
        }
    }
}

/// Names each run by what it says, and by how many before it say the same.
#[derive(Default)]
struct RunNames(FxHashMap<u64, usize>);

impl RunNames {
    fn next(&mut self, glyphs: &Glyphs) -> (u64, usize) {
        let key = key_of((&glyphs.run.text, glyphs.run.font.data.id()));
        (key, *self.0.entry(key).and_modify(|count| *count += 1).or_default())
    }
}

struct RunPlace {
    /// The origin of its first glyph, and a point one font size above that of its last.
    corners: [Point; 2],
    em: f64,
}

impl RunPlace {
    fn of(Glyphs { run, transform, .. }: &Glyphs) -> Self {
        let corners = [(run.glyphs.first(), 0.0), (run.glyphs.last(), run.size)].map(|(glyph, above)| {
            *transform * glyph.map_or(Point::ZERO, |glyph| Point::new(glyph.x.into(), (glyph.y - above).into()))
        });
        Self { corners, em: f64::from(run.size) * transform.determinant().abs().sqrt() }
    }

    /// 0 if the two coincide, and 1 if they would print over each other.
    fn apart_from(&self, other: &Self) -> f64 {
        let distance = self.corners[0].distance(other.corners[0]).max(self.corners[1].distance(other.corners[1]));
        ((distance / self.em.max(1e-9) - TWINS[0]) / (TWINS[1] - TWINS[0])).clamp(0.0, 1.0)
    }
}

fn fade_glyphs(items: &mut [Item], opacity_of: &mut dyn FnMut(&Glyphs) -> f64) {
    for item in items {
        match &mut item.command {
            Command::Glyphs(glyphs) => {
                let opacity = opacity_of(glyphs);
                fade_item(item, opacity);
            }
            Command::Group(group) => fade_glyphs(&mut group.items, opacity_of),
            Command::Mix(pictures) => pictures.iter_mut().for_each(|(_, items)| fade_glyphs(items, opacity_of)),
            _ => {}
        }
    }
}

/// Fades an item by its brush if it can, since a group for each word would be slow.
pub(crate) fn fade_item(item: &mut Item, opacity: f64) {
    let brush = match &mut item.command {
        _ if opacity >= 1.0 => return,
        Command::Glyphs(glyphs) if !glyphs.run.is_colored() => &mut glyphs.brush,
        Command::Fill(fill) => &mut fill.brush,
        _ => return *item = Item::group(vec![item.clone()], Effects::fading(opacity as f32)),
    };
    *brush = brush.clone().with_opacity(opacity as f32);
}
