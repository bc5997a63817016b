//! The colours, opacities and scales that a story gives to named parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use kurbo::Affine;
use peniko::Color;
use serde_json::{Value as Json, json};
use smallvec::SmallVec;

use crate::motion::ColorSpace;
use crate::source::{Node, Result, Span};
use crate::value::{Choice, Data, Paint, PartMap, Unit, Value, choice, lerp, merge_members, read, read_color};

choice! {
    /// What can be set on a part.
    #[derive(PartialOrd, Ord)]
    pub enum Aspect { Color = "color", Opacity = "opacity", Scale = "scale", Fill = "fill", Stroke = "stroke" }
}

/// Each aspect of each part is a member, which a `set` animates by itself.
#[derive(Debug, Default)]
pub struct PartStyles {
    members: BTreeMap<(Arc<str>, Aspect), PartStyle>,
    /// Whether it was written as `{lhs: gold}`, and has nothing but colours.
    is_colors: bool,
}

#[derive(Clone, Debug)]
struct PartStyle {
    paint: Paint,
    /// The opacity or the scale, or else how far `paint` has replaced the part's own.
    amount: f64,
    /// Where its part is named, and where its value is.
    spans: [Span; 2],
}

/// What the styles make of a mark.
#[derive(Clone)]
pub struct PartLook {
    tints: SmallVec<[(Aspect, Paint, f64); 1]>,
    pub opacity: f64,
    /// In the coordinates of the parts.
    pub transform: Affine,
}

impl Aspect {
    fn is_paint(self) -> bool {
        !matches!(self, Self::Opacity | Self::Scale)
    }

    /// The amount that changes nothing.
    fn neutral(self) -> f64 {
        f64::from(!self.is_paint())
    }
}

impl PartStyle {
    fn read(aspect: Aspect, node: &Node, named_at: Span) -> Result<Self> {
        let (paint, amount) = if aspect.is_paint() {
            let paint = Paint::read(node)?;
            let amount = f64::from(!paint.is_none());
            (paint, amount)
        } else {
            (Paint::None, read::number(node, Unit::Fraction)?)
        };
        Ok(Self { paint, amount, spans: [named_at, node.span] })
    }
}

impl PartStyles {
    pub(super) fn read(node: &Node) -> Result<Value> {
        let parts = node.as_map().ok_or_else(|| node.expected("parts and their styles: `{lhs: {color: gold}}`"))?;
        let mut members = BTreeMap::new();
        for part in parts {
            let fields = part.value.fields("a part", ["color", "opacity", "scale", "fill", "stroke"])?;
            for (aspect, field) in Aspect::ALL.iter().zip(fields) {
                if let Some(field) = field {
                    members.insert((part.key.clone(), *aspect), PartStyle::read(*aspect, field, part.key_span)?);
                }
            }
        }
        Ok(Value::data(Self { members, is_colors: false }))
    }

    /// Reads a mapping from parts to their colours.
    pub fn read_colors(node: &Node) -> Result<Value> {
        let parts = node.as_map().ok_or_else(|| node.expected("parts and their colours, such as `{lhs: gold}`"))?;
        let mut members = BTreeMap::new();
        for part in parts {
            if part.value.text().as_deref() != Some("none") {
                read_color(&part.value)?;
            }
            let setting = PartStyle::read(Aspect::Color, &part.value, part.value.span)?;
            members.insert((part.key.clone(), Aspect::Color), setting);
        }
        Ok(Value::data(Self { members, is_colors: true }))
    }

    /// The settings whose values lie in any of these spans, each with the place where its part is named.
    pub fn written_in(&self, spans: &[Span]) -> impl Iterator<Item = (&str, Aspect, Span)> {
        let is_written = |value: Span| {
            spans.iter().any(|span| span.file == value.file && span.bytes().contains(&value.bytes().start))
        };
        let written = self.members.iter().filter(move |(_, setting)| is_written(setting.spans[1]));
        written.map(|((name, aspect), setting)| (&**name, *aspect, setting.spans[0]))
    }

    fn settings_of(&self, name: &str) -> impl Iterator<Item = (Aspect, &PartStyle)> {
        let name: Arc<str> = name.into();
        let range = self.members.range((name.clone(), Aspect::Color)..=(name, Aspect::Stroke));
        range.map(|((_, aspect), setting)| (*aspect, setting))
    }

    /// The `opacity` or the `scale` of a part, by that word.
    pub fn number(&self, name: &str, word: &str) -> Option<f64> {
        let aspect = *Aspect::ALL.iter().find(|aspect| aspect.name() == word && !aspect.is_paint())?;
        Some(self.members.get(&(name.into(), aspect)).map_or(aspect.neutral(), |setting| setting.amount))
    }

    pub fn has(&self, name: &str) -> bool {
        self.settings_of(name).next().is_some()
    }

    /// The look of a mark that belongs to these parts, of which the outermost comes first.
    pub fn look<'a>(&self, names: impl IntoIterator<Item = &'a str>, parts: &PartMap) -> PartLook {
        let mut look = PartLook::default();
        for name in names {
            for (aspect, PartStyle { paint, amount, .. }) in self.settings_of(name) {
                match (aspect, parts.get(name)) {
                    (Aspect::Opacity, _) => look.opacity *= amount.clamp(0.0, 1.0),
                    (Aspect::Scale, Some(part)) => look.transform *= Affine::scale_about(*amount, part.pivot()),
                    (Aspect::Scale, None) => {}
                    _ => look.tints.push((aspect, paint.clone(), *amount)),
                }
            }
        }
        look
    }
}

impl Default for PartLook {
    fn default() -> Self {
        Self { tints: SmallVec::new(), opacity: 1.0, transform: Affine::IDENTITY }
    }
}

impl PartLook {
    /// What becomes of a mark's own paint. The opacity is not in it.
    pub fn paint(&self, aspect: Aspect, own: &Paint) -> Paint {
        let tints = self.tints.iter().filter(|tint| tint.0 == aspect);
        tints.fold(own.clone(), |below, (_, paint, amount)| below.lerp(paint, *amount, ColorSpace::Oklab))
    }

    /// As [`Self::paint`], for a mark that takes no gradient.
    pub fn color(&self, aspect: Aspect, own: Color) -> Color {
        self.paint(aspect, &Paint::Solid(own)).plain_color()
    }
}

impl Data for PartStyles {
    fn json(&self) -> Json {
        let mut parts = json!({});
        for ((name, aspect), PartStyle { paint, amount, .. }) in &self.members {
            let value = match aspect.is_paint() {
                true if *amount > 0.0 => paint.json(),
                true => Paint::None.json(),
                false => json!(amount),
            };
            let part = &mut parts[&**name];
            *if self.is_colors { part } else { &mut part[aspect.name()] } = value;
        }
        parts
    }

    fn equals(&self, other: &Value) -> bool {
        let is_same = |((a, one), (b, other)): ((_, &PartStyle), (_, &PartStyle))| {
            a == b && one.paint == other.paint && one.amount == other.amount
        };
        other.as_data::<Self>().is_some_and(|other| {
            self.members.len() == other.members.len() && self.members.iter().zip(&other.members).all(is_same)
        })
    }

    fn lerp(&self, to: &Value, t: f64, space: ColorSpace) -> Option<Value> {
        let none = Self::default();
        let to = to.as_data().unwrap_or(&none);
        let between = |key @ (_, aspect): &(Arc<str>, Aspect)| {
            let ends = [self, to].map(|end| end.members.get(key).filter(|it| it.amount != aspect.neutral()));
            let unset = PartStyle { amount: aspect.neutral(), ..ends[0].or(ends[1])?.clone() };
            let [from, to] = ends.map(|end| end.unwrap_or(&unset));
            // Only a scale overshoots with a spring.
            let t = if *aspect == Aspect::Scale { t } else { t.clamp(0.0, 1.0) };
            let (paint, amount) = (from.paint.lerp(&to.paint, t, space), lerp(from.amount, to.amount, t));
            Some((key.clone(), PartStyle { paint, amount, spans: to.spans }))
        };
        let members = self.members.keys().chain(to.members.keys()).filter_map(between).collect();
        Some(Value::data(Self { members, is_colors: self.is_colors }))
    }

    fn merged(&self, over: &Value, named: &Value) -> Option<Value> {
        let members = merge_members([self, over.as_data()?, named.as_data()?].map(|side| &side.members));
        Some(Value::data(Self { members, is_colors: self.is_colors }))
    }
}
