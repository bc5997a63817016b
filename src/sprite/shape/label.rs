//! The `label` of a shape: its size, its colour, and where it stands.

use std::sync::Arc;

use kurbo::{Affine, Point, Rect, Size, Vec2};
use peniko::Color;

use super::{FILL, Pen, Shape};
use crate::assets::label::{Label, Lettering};
use crate::assets::typeset::Align;
use crate::display::{Effects, Item, transform_all};
use crate::motion::ColorSpace;
use crate::source::{Code, Diagnostic};
use crate::sprite::Edited;
use crate::sprite::common::{FOREGROUND, H, W};
use crate::sprite::text::{check_markdown, read_font};
use crate::value::{
    Change, DARK_INK, FromValue, MIDDLE_LUMINANCE, Outline, Paint, Property, Props, Type, Unit, Value, is_light, lerp,
    lerp_color,
};

pub static LABEL: Property<Arc<str>> = Property::text(
    "label",
    "Words in Markdown, inside a closed shape or at the middle of an open one. A shape with no size hugs them.",
);
pub static LABEL_COLOR: Property<Paint> = Property::new(
    "color",
    Type::Paint,
    Value::None,
    Change::Interpolate,
    "The paint of the label. By default the foreground, or on a fill a colour that reads on it.",
);
pub static LABEL_SIZE: Property<f64> = Property::number("fontSize", Unit::Length, 28.0, "Of the label, in pixels.");
pub static LABEL_FONT: Property<Arc<str>> = Property::new(
    "font",
    Type::Linked(read_font),
    Value::None,
    Change::Morph,
    "Of the label. By default, the one that `defaults` gives to `text`.",
);
/// Whether it was written as `circle`, and so stays round when it hugs. A story cannot name it.
pub static STAYS_ROUND: Property<bool> = Property::switch("staysRound", false, "Whether it hugs as a circle.");

// Lengths are in font sizes.
/// Between a label and the sides of a rectangle that hugs it.
const PADDING: Vec2 = Vec2::new(0.75, 0.45);
/// The least that a wrapped label leaves on either side.
const LEAST_PADDING: f64 = 0.25;
/// Between a label and the line that it interrupts or stands beside.
const CLEARANCE: Vec2 = Vec2::new(0.3, 0.06);
/// A label steps aside where it would leave less of its line than this.
const LEAST_LINE: f64 = 1.2;

/// Where a type of shape has its label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabelSpot {
    Inside(LabelArea),
    /// At the middle of the stroke, which makes way for it.
    Middle,
    /// Beyond the middle of the stroke, on the side that it bulges to.
    Tip,
}

/// The part of a closed shape that has room for words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LabelArea {
    /// In fractions of the box.
    pub area: Rect,
    /// The share of a rectangle's padding that it needs. Slanted and round sides give room by themselves.
    pub padding: f64,
    /// Whether the shape stays as high as it is wide when it hugs.
    pub is_square: bool,
    /// Whether the label has the fill behind it, rather than a hole.
    pub is_filled: bool,
}

/// A label as it is drawn.
#[derive(Clone, Debug)]
pub struct ShapeLabel {
    text: Arc<str>,
    label: Label,
    em: f64,
    color: Paint,
    spot: LabelSpot,
    opacity: f64,
    /// How much of the gap in the stroke is its own. The gap stays open while one label gives way to the next.
    share: f64,
}

impl LabelArea {
    pub const BOX: Self = Self { area: Rect::new(0.0, 0.0, 1.0, 1.0), padding: 1.0, is_square: false, is_filled: true };

    /// For a shape with slanted or round sides.
    pub const fn inset(x0: f64, y0: f64, x1: f64, y1: f64) -> Self {
        Self { area: Rect::new(x0, y0, x1, y1), padding: 0.35, ..Self::BOX }
    }

    #[must_use]
    pub const fn square(self) -> Self {
        Self { is_square: true, ..self }
    }
}

/// The label, unless it is blank. `get` would clone one empty text, whose count all painting threads would fight over.
fn text(props: &dyn Props) -> Option<Arc<str>> {
    if let Value::Text(text) = props.value(&LABEL) { Some(text).filter(|text| !text.trim().is_empty()) } else { None }
}

/// The label, wrapped to the `w` that the story gives. No word is broken, however narrow that is.
fn typeset(text: &str, spot: LabelSpot, props: &dyn Props) -> Label {
    let em = props.get(&LABEL_SIZE).max(1e-3);
    let lettering =
        Lettering { font: props.get(&LABEL_FONT), align: Align::Center, ..Lettering::new(props.resources(), em) };
    let whole = lettering.markdown(text);
    let (LabelSpot::Inside(inside), Some(width)) = (spot, props.get(&W)) else { return whole };
    let room = width * inside.area.width() - 2.0 * LEAST_PADDING * em;
    if whole.size().width <= room {
        return whole;
    }
    // From Thai on, the scripts have no spaces between their words.
    let words = text.split_whitespace().filter(|word| word.len() <= 40 && word.chars().all(|c| c < '\u{e00}'));
    let widest = words.take(200).map(|word| lettering.markdown(word).size().width).fold(em, f64::max);
    lettering.wrapped(room.max(widest + 0.05 * em)).markdown(text)
}

impl Shape {
    /// The size of a closed shape that just holds its label.
    pub(super) fn hugging_size(&self, props: &dyn Props) -> Option<Size> {
        let (LabelSpot::Inside(inside), text) = (self.label_spot, text(props)?) else { return None };
        let padding = PADDING * (2.0 * inside.padding * props.get(&LABEL_SIZE));
        let words = typeset(&text, self.label_spot, props).size() + padding.to_size();
        let size = Size::new(words.width / inside.area.width(), words.height / inside.area.height());
        if !inside.is_square && !props.get(&STAYS_ROUND) {
            return Some(size);
        }
        // These shapes are roundish, so a flat label needs only its diagonal to fit.
        let needed = size.to_vec2().hypot() / std::f64::consts::SQRT_2;
        let side = props.get(&W).or(props.get(&H)).unwrap_or(needed);
        Some(Size::new(side, side))
    }

    /// A path may be a line, which its type does not tell.
    fn spot_on(&self, outline: &Outline, fill: &Paint) -> LabelSpot {
        if !self.is_open && !outline.is_closed() && fill.is_none() { LabelSpot::Middle } else { self.label_spot }
    }

    pub(super) fn label(&self, props: &dyn Props, outline: &Outline) -> Option<ShapeLabel> {
        let text = text(props).filter(|_| props.get(&LABEL_SIZE) > 0.0)?;
        let spot = self.spot_on(outline, &props.get(&FILL));
        let (label, em) = (typeset(&text, spot, props), props.get(&LABEL_SIZE));
        Some(ShapeLabel { text, label, em, color: props.get(&LABEL_COLOR), spot, opacity: 1.0, share: 1.0 })
    }

    /// The colour of a label that is given none.
    pub(in crate::sprite) fn readable_color(&self, props: &dyn Props) -> Paint {
        /// While a fill passes from dark to light, the label turns over this much of its luminance.
        const BAND: f32 = 0.1;
        let foreground = props.get(&FOREGROUND);
        if !matches!(self.label_spot, LabelSpot::Inside(LabelArea { is_filled: true, .. })) {
            return foreground;
        }
        let ink = foreground.plain_color();
        let (backdrop, [on_dark, on_light]) =
            if is_light(ink) { (DARK_INK, [ink, DARK_INK]) } else { (Color::WHITE, [Color::WHITE, ink]) };
        // How far above the middle of the scale a fill is, with the likely background showing through it.
        let lightness = |fill: &Paint| {
            let color = fill.mean_color();
            let seen = lerp_color(backdrop, color.with_alpha(1.0), color.components[3].into(), ColorSpace::Srgb);
            seen.discard_alpha().relative_luminance() - MIDDLE_LUMINANCE
        };
        let fill = props.get(&FILL);
        // The band narrows for a fill that comes to rest in it, so that no label stays grey on grey.
        let band = lightness(&Paint::from_value(props.model(&FILL))).abs().clamp(1e-6, BAND);
        let turned = f64::from((lightness(&fill) / band).clamp(-1.0, 1.0)) / 2.0 + 0.5;
        // A dim foreground does for the background, but a fill needs all the contrast that there is.
        let cover = f64::from(fill.mean_color().components[3]);
        let [on_dark, on_light] = [(on_dark, Color::WHITE), (on_light, DARK_INK)]
            .map(|(own, strongest)| lerp_color(own, strongest, cover, ColorSpace::Srgb));
        if fill.is_none() { foreground } else { Paint::Solid(lerp_color(on_dark, on_light, turned, ColorSpace::Oklab)) }
    }
}

pub(super) fn check(shape: &dyn Edited) -> Vec<Diagnostic> {
    if let Some(span) = shape.place(|prop| *prop == *LABEL) {
        return shape.with_model(&|props| {
            check_markdown(&props.get(&LABEL), &Arc::default(), props.get(&LABEL_FONT), span, props)
        });
    }
    let is_unlabelled = |_: &_| !shape.has_track(&LABEL) && !shape.is_unsure(&LABEL);
    let stray = shape.place(|prop| *prop == *LABEL_COLOR).filter(|span| shape.is_stated(*span)).filter(is_unlabelled);
    let error = |span| {
        Diagnostic::error(Code::UnknownField, span, "`color` is that of a `label`, and this shape has none")
            .hint("did you mean `fill`?")
    };
    Vec::from_iter(stray.map(error))
}

impl ShapeLabel {
    /// Its box, on an outline that is stroked with `pen`.
    pub(super) fn frame(&self, outline: &Outline, pen: &Pen) -> Rect {
        let size = self.label.size();
        let cleared = (size.to_vec2() / 2.0) + CLEARANCE * self.em;
        // How far from a line that runs across `direction` the label's centre has to be.
        let reach = |direction: Vec2| cleared.x * direction.x.abs() + cleared.y * direction.y.abs();
        let unit = |vector: Vec2, otherwise| Some(vector.normalize()).filter(|it| it.is_finite()).unwrap_or(otherwise);
        let on_stroke = |share| outline.measure().at(share).unwrap_or((outline.size.to_rect().center(), Vec2::ZERO));
        let center = match self.spot {
            LabelSpot::Inside(LabelArea { area, .. }) => {
                Point::new(area.center().x * outline.size.width, area.center().y * outline.size.height)
            }
            LabelSpot::Tip => {
                let (tip, base) = (on_stroke(0.5).0, on_stroke(0.0).0.midpoint(on_stroke(1.0).0));
                let outward = unit(tip - base, Vec2::new(0.0, 1.0));
                tip + outward * (reach(outward) + 0.12 * self.em)
            }
            LabelSpot::Middle => {
                let (middle, tangent) = on_stroke(0.5);
                let along = unit(tangent, Vec2::new(1.0, 0.0));
                let (length, heads) = (outline.measure().length(), pen.head_lengths());
                let covered = 2.0 * (cleared.x / along.x.abs()).min(cleared.y / along.y.abs());
                let spare = (length - covered - heads[0] - heads[1]) / self.em;
                // It would hide the whole bend of a loop, whose two ends leave it in opposite directions.
                let [enters, leaves] =
                    [-0.5, 0.5].map(|way| on_stroke((0.5 + way * covered / length).clamp(0.0, 1.0)).1);
                let reversal = -unit(enters, along).dot(unit(leaves, along));
                let stepped = ((LEAST_LINE - spare) / 0.1).max((reversal - 0.3) / 0.05).clamp(0.0, 1.0);
                // Outside a bend. Otherwise above the line, or on the right of a steep one.
                let (normal, bulge) = (along.turn_90(), unit(enters, along) - unit(leaves, along));
                let is_outside = if reversal > 0.0 { normal.dot(bulge) > 0.0 } else { normal.y - 0.3 * normal.x < 0.0 };
                let aside = if is_outside { normal } else { -normal };
                let breadth = pen.style.width.max(heads[0]).max(heads[1]);
                middle + aside * (reach(aside) + 0.5 * breadth) * stepped
            }
        };
        Rect::from_center_size(center, size)
    }

    /// The box that these labels take up. While one gives way to another, it passes from the one's to the other's.
    pub(super) fn bounds(labels: &[Self], outline: &Outline, pen: &Pen) -> Option<Rect> {
        weighted(labels.iter().map(|label| (label.share, label.frame(outline, pen))))
    }

    /// The box in which the stroke is left out, if any of these labels stands on it.
    pub(super) fn gap(labels: &[Self], outline: &Outline, pen: &Pen) -> Option<Rect> {
        let cleared = |label: &Self| label.frame(outline, pen).inflate(CLEARANCE.x * label.em, CLEARANCE.y * label.em);
        weighted(labels.iter().filter(|label| label.spot == LabelSpot::Middle).map(|it| (it.share, cleared(it))))
    }

    /// It fades in over the second half of `reveal`.
    pub(super) fn paint(&self, frame: Rect, reveal: f64, transform: Affine, out: &mut Vec<Item>) {
        let (first, opacity) = (out.len(), self.opacity * (2.0 * reveal - 1.0).clamp(0.0, 1.0));
        if opacity > 0.0 {
            self.label.paint_with(frame.origin(), &self.color, out);
            transform_all(&mut out[first..], transform);
            Effects::fading(opacity as f32).apply(out, first);
        }
    }

    /// The labels a fraction `t` of the way through a morph. Equal words stay, and others give way to the new.
    pub(super) fn blend(old: &[Self], mut new: Option<Self>, t: f64) -> Vec<Self> {
        let is_same = |old: &Self, new: &Self| {
            let [old_lines, new_lines] = [old, new].map(|it| it.label.size().to_vec2() / it.em);
            let is_placed_alike = std::mem::discriminant(&old.spot) == std::mem::discriminant(&new.spot);
            old.text == new.text && is_placed_alike && (old_lines - new_lines).hypot() < 0.01
        };
        let kept = new.as_ref().and_then(|new| old.iter().position(|old| is_same(old, new)));
        let leaving = old.iter().enumerate().filter(|(index, old)| Some(*index) != kept && old.share > 1e-3);
        let fade = |(_, old): (_, &Self)| Self {
            opacity: old.opacity * (1.0 - 2.0 * t).max(0.0),
            share: old.share * (1.0 - t),
            ..old.clone()
        };
        let mut labels: Vec<Self> = leaving.map(fade).collect();
        if let Some(new) = &mut new {
            let from = kept.map(|index| &old[index]);
            new.share = lerp(from.map_or(0.0, |from| from.share), 1.0, t);
            new.opacity = from.map_or((2.0 * t - 1.0).max(0.0), |from| lerp(from.opacity, 1.0, t));
            if let (Some(LabelSpot::Inside(from)), LabelSpot::Inside(to)) = (from.map(|from| from.spot), &mut new.spot)
            {
                to.area = to.area + (from.area.center() - to.area.center()) * (1.0 - t);
            }
        }
        labels.extend(new);
        labels
    }
}

/// A box at the weighted mean of these boxes' centres, whose size is the weighted sum of theirs.
fn weighted(boxes: impl Iterator<Item = (f64, Rect)>) -> Option<Rect> {
    let (mut center, mut size, mut total) = (Vec2::ZERO, Size::ZERO, 0.0);
    for (weight, frame) in boxes {
        center += frame.center().to_vec2() * weight;
        size += frame.size() * weight;
        total += weight;
    }
    (total > 0.0).then(|| Rect::from_center_size((center / total).to_point(), size))
}
