//! Fills and strokes, and the sprites that they make of shapes.

use std::rc::Rc;

use kurbo::{Affine, BezPath, Rect, Shape as _, Vec2};

use super::job::{ITEM, Job, LayerReader, too_large};
use super::json::Json;
use super::outline::Preset;
use super::shapes::ShapeItem;
use super::signal::Signal;
use super::sprite::{Sprite, SpriteFrame};
use super::trim::{AppliedTrim, indices};
use super::value::{FRACTION, GradientFill, NO_PATH, OPACITY, PIXELS, PropValue, number};
use crate::geometry::{MAX_SEGMENTS, Trim, TrimMode};
use crate::source::Result;

pub struct ShapeStyle<'a> {
    item: &'a Json,
    /// A colour, or a gradient in the coordinates of the style's group.
    paint: Signal<PropValue>,
    opacity: Signal<f64>,
    /// Only a stroke has one.
    width: Option<Signal<f64>>,
    is_dashed: bool,
}

impl ShapeStyle<'_> {
    /// Whether this and the style `below` it can be the stroke and the fill of one sprite.
    pub fn can_join(&self, below: &Self, shapes: &[ShapeItem]) -> bool {
        let is_plain = |style: &&Self| style.opacity.constant().is_some() && !style.item.flag("bm");
        self.width.is_some()
            && below.width.is_none()
            && [self, below].iter().all(is_plain)
            && shapes.iter().all(|shape| shape.cut.is_none())
    }

    fn is_visible(&self) -> bool {
        !self.opacity.is_always(0.0) && !self.width.as_ref().is_some_and(|width| width.is_always(0.0))
    }
}

impl LayerReader<'_> {
    pub fn style<'a>(&self, item: &'a Json) -> Result<ShapeStyle<'a>> {
        let kind = item.text("ty").unwrap_or_default();
        let paint = if kind.starts_with('g') { self.gradient(item)? } else { self.color(item)? };
        let width = kind.contains('s').then(|| self.number(item, "w", 1.0)).transpose()?;
        let is_dashed = width.is_some() && !item.list("d")?.is_empty();
        let width = width.map(|width| width.map(|width| width.max(0.0)));
        Ok(ShapeStyle { item, paint, opacity: self.fraction(item, "o", 1.0)?, width, is_dashed })
    }

    /// The sprite for one style, or for a fill and the stroke over it. They are in `depth` groups.
    pub fn paint(
        &self,
        styles: &[ShapeStyle],
        shapes: &[ShapeItem],
        depth: usize,
        offset: Vec2,
    ) -> Result<Option<Sprite>> {
        let styles: Vec<&ShapeStyle> = styles.iter().filter(|style| style.is_visible()).collect();
        let Some(&lowest) = styles.first().filter(|_| !shapes.is_empty()) else { return Ok(None) };
        let name = lowest.item.text("nm").unwrap_or(if lowest.width.is_some() { "stroke" } else { "fill" });
        // A story trims only strokes, and a dashed one only from its start, by `reveal`.
        let is_drawn_on = |shape: &ShapeItem| shape.cut.as_ref().is_none_or(|cut| cut.is_drawn_on);
        let may_trim = lowest.width.is_some() && (!lowest.is_dashed || shapes.iter().all(is_drawn_on));
        let share_a_trim = |a: &ShapeItem, b: &ShapeItem| match (&a.cut, &b.cut) {
            (Some(a), Some(b)) => Rc::ptr_eq(a, b) && (!lowest.is_dashed || a.mode() == TrimMode::Sequential),
            (a, b) => a.is_none() && b.is_none(),
        };
        let mut parts = Vec::new();
        for shapes in shapes.chunk_by(|a, b| !may_trim || share_a_trim(a, b)) {
            let cut = shapes[0].cut.as_deref().filter(|_| may_trim);
            let subject = PaintedShapes { shapes, depth, offset, cut };
            parts.extend(self.part(name, &styles, &subject)?);
        }
        let opacity = if styles.len() > 1 { 1.into() } else { self.job.numbers(&lowest.opacity, OPACITY) };
        Ok(Sprite::group(name, parts).map(|sprite| sprite.with("opacity", opacity).blended(lowest.item)))
    }

    fn part(&self, name: &str, styles: &[&ShapeStyle], subject: &PaintedShapes) -> Result<Option<Sprite>> {
        let (job, item, offset) = (self.job, styles[0].item, subject.offset);
        let is_dashed = styles.iter().any(|style| style.is_dashed);
        for shape in subject.shapes {
            job.spend(
                shape.path.cost.saturating_add(10 + 5 * shape.matrices(subject.depth).len()).saturating_mul(4),
                item,
            )?;
        }
        job.spend(ITEM, item)?;
        let preset = subject.preset(is_dashed);
        let (mut sprite, corner) = match preset {
            Some(preset) => job.preset_sprite(name, preset, offset),
            None => {
                let path = subject.path();
                if path.is_always(BezPath::new()) {
                    return Ok(None);
                }
                let has_gradient = styles.iter().any(|style| matches!(style.paint.at(0.0), PropValue::Gradient(_)));
                job.path_sprite(name, &path, has_gradient, item).map(|(sprite, corner)| (sprite, corner.into()))?
            }
        };
        for style in styles {
            let alpha = if styles.len() > 1 { style.opacity.at(0.0) as f32 } else { 1.0 };
            let paint = style.paint.with(&corner, move |paint, corner| laid(paint, offset - corner, alpha));
            sprite = self.styled(sprite, style, &paint)?;
        }
        let Some(cut) = subject.cut else { return Ok(Some(sprite)) };
        let trim = cut.share(indices(subject.shapes));
        let track = |part: fn(Trim) -> f64| job.numbers(&trim.map(part), FRACTION);
        if is_dashed {
            return Ok(Some(sprite.with("reveal", track(|trim| trim.end))));
        }
        let sprite = sprite
            .with("trimStart", track(|trim| trim.start))
            .with("trimEnd", track(|trim| trim.end))
            .with("trimOffset", track(|trim| trim.offset));
        let mode = if cut.mode() == TrimMode::Parallel { "parallel" } else { "sequential" };
        Ok(Some(if preset.is_some() { sprite } else { sprite.with("trimMode", mode) }))
    }

    fn styled(&self, sprite: Sprite, style: &ShapeStyle, paint: &Signal<PropValue>) -> Result<Sprite> {
        let (item, job) = (style.item, self.job);
        let pick = |key, names: [&'static str; 3]| {
            names[item.code(key).filter(|code| (1..=3).contains(code)).unwrap_or(2) as usize - 1]
        };
        let Some(width) = &style.width else {
            let rule = if item.code("r") == Some(2) { "evenodd" } else { "nonzero" };
            return Ok(sprite.with("fill", job.track(paint)).with("fillRule", rule));
        };
        let join = pick("lj", ["miter", "round", "bevel"]);
        let limit = if join == "miter" { self.number(item, "ml2", item.number_or("ml", 4.0)?)? } else { 4.0.into() };
        let (mut lengths, mut dash_offset) = (Vec::new(), 0.0.into());
        for part in item.list("d")? {
            let value = self.number(part, "v", 0.0)?;
            if part.text("n") == Some("o") { dash_offset = value } else { lengths.push(value) }
        }
        let dash = Signal::all(&lengths).map(|lengths| {
            let lengths: Vec<String> = lengths.iter().map(|length| number(length.max(0.0), 2)).collect();
            PropValue::Verbatim(format!("[{}]", lengths.join(", ")))
        });
        Ok(sprite
            .with("stroke", job.track(paint))
            .with("strokeWidth", job.numbers(width, PIXELS))
            .with("cap", pick("lc", ["butt", "round", "square"]))
            .with("join", join)
            .with("miterLimit", job.numbers(&limit.map(|limit| limit.max(1.0)), PIXELS))
            .with("dash", job.track(&dash))
            .with("dashOffset", job.numbers(&dash_offset, PIXELS)))
    }
}

/// The shapes that one sprite shows.
struct PaintedShapes<'a> {
    shapes: &'a [ShapeItem],
    /// How many groups their style is in.
    depth: usize,
    offset: Vec2,
    /// Their trim, if the sprite has it. Otherwise it is part of the path.
    cut: Option<&'a AppliedTrim>,
}

impl PaintedShapes<'_> {
    /// A story's presets run clockwise, and its rectangle starts at another corner.
    fn preset(&self, is_dashed: bool) -> Option<&Preset> {
        let [shape] = self.shapes else { return None };
        let preset = shape.preset.as_ref()?;
        let starts_alike = preset.radius.is_none() && !preset.is_reversed;
        let is_as_written = shape.matrices(self.depth).is_empty() && shape.cut.is_some() == self.cut.is_some();
        (is_as_written && (starts_alike || !is_dashed && shape.cut.is_none())).then_some(preset)
    }

    fn path(&self) -> Signal<BezPath> {
        let offset = self.offset;
        let placed = |shape: &ShapeItem| {
            let path = if self.cut.is_some() { shape.path.clone() } else { shape.trimmed() };
            path.with(&Signal::all(shape.matrices(self.depth)), move |path, matrices| {
                let matrix = matrices.into_iter().try_fold(Affine::IDENTITY, |inner, outer| Some(outer? * inner));
                matrix.map(|matrix| matrix.then_translate(offset) * path).unwrap_or_default()
            })
        };
        Signal::all(&self.shapes.iter().map(placed).collect::<Vec<_>>())
            .map(|paths| paths.into_iter().flatten().collect())
    }
}

/// A paint, moved into a sprite's box and faded.
fn laid(paint: PropValue, by: Vec2, alpha: f32) -> PropValue {
    match paint {
        PropValue::Color(color) => PropValue::Color(color.multiply_alpha(alpha)),
        PropValue::Gradient(GradientFill { from, to, focus, stops }) => PropValue::Gradient(GradientFill {
            from: from + by,
            to: to + by,
            focus: focus.map(|focus| focus + by),
            stops: stops.into_iter().map(|(at, color)| (at, color.multiply_alpha(alpha))).collect(),
        }),
        other => other,
    }
}

impl Job<'_> {
    /// Also gives the top left corner of its box.
    fn preset_sprite(&self, name: &str, preset: &Preset, offset: Vec2) -> (Sprite, Signal<Vec2>) {
        let (centre, size) = (preset.centre.moved(offset), &preset.size);
        let kind = if preset.radius.is_some() { "rect" } else { "ellipse" };
        let sprite = match size.constant() {
            Some(size) => Sprite { frame: SpriteFrame::Placed, ..Sprite::boxed(name, kind, size.to_size()) },
            None => Sprite::new(name, kind, "", SpriteFrame::Placed)
                .with("w", self.numbers(&size.map(|size| size.x), PIXELS))
                .with("h", self.numbers(&size.map(|size| size.y), PIXELS)),
        };
        let radius = preset.radius.as_ref().map_or(0.into(), |radius| self.numbers(radius, PIXELS));
        (self.positioned(sprite, &centre).with("radius", radius), centre.point.with(size, |at, size| at - size / 2.0))
    }

    /// Also gives the top left corner of its box, if that is fixed: when it `needs_box`, or its path changes.
    pub fn path_sprite(
        &self,
        name: &str,
        path: &Signal<BezPath>,
        needs_box: bool,
        at: &Json,
    ) -> Result<(Sprite, Vec2)> {
        let first = path.at(0.0);
        if first.elements().len() > MAX_SEGMENTS + 2 {
            return Err(too_large(at));
        }
        let track = self.track(&path.map(PropValue::Path));
        let is_still = track.changes.is_empty();
        let is_ever_empty =
            track.changes.iter().map(|change| &change.value).chain([&track.first]).any(|data| data == NO_PATH);
        let mut sprite = Sprite::new(name, "path", track, SpriteFrame::Placed);
        if is_ever_empty {
            sprite = sprite.with("visible", self.switches(&path.map(|path| !path.is_empty())));
        }
        if is_still && !needs_box {
            return Ok((sprite, Vec2::ZERO));
        }
        // Points travel in straight lines only in a box that stands still.
        let bounds = Some(first.bounding_box()).filter(|bounds| bounds.is_finite() && bounds.abs().area() < 1e12);
        let area: Rect = bounds.unwrap_or_default().inflate(0.5, 0.5).expand();
        let [x, y, width, height] = [area.x0, area.y0, area.width(), area.height()].map(|side| number(side, 0));
        let sprite = sprite
            .with("viewBox", format!("[{x}, {y}, {width}, {height}]"))
            .with("x", number(area.center().x, 1))
            .with("y", number(area.center().y, 1));
        Ok((sprite, area.origin().to_vec2()))
    }
}
