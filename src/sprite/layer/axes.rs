//! The axes of a layer that has a `range`.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Size, Vec2};
use peniko::Color;
use serde_json::json;

use super::Range;
use super::axis_ticks::{Tick, TickRoom, TickedRange, holds};
use super::tick_unit::TickUnit;
use crate::assets::label::{Label, Lettering};
use crate::display::{Brush, Item, Stroke};
use crate::motion::ColorSpace;
use crate::resources::Resources;
use crate::source::{Node, Result};
use crate::value::{Data, Paint, Unit, Value, color_text, lerp, lerp_color, read, read_color};

/// It shows on any background, for a layer that got its range too late to know its foreground.
const NEUTRAL: Color = Color::from_rgb8(140, 150, 165);

#[derive(Clone, Debug, PartialEq)]
pub struct Axes {
    color: Option<Color>,
    font_size: f64,
    has_grid: bool,
    /// The names of x and y.
    titles: [Option<Arc<str>>; 2],
    /// The steps that the story chooses for x and y.
    ticks: [Option<TickUnit>; 2],
    /// How far they have faded in.
    weight: f64,
}

/// One axis of a range, in the coordinates of the box.
struct Axis {
    /// 0 for x and 1 for y.
    index: usize,
    range: [f64; 2],
    along: Vec2,
    /// The side on which its labels stand.
    outward: Vec2,
    /// Where it is at the low end of the box.
    start: Point,
    length: f64,
    /// Where the other axis crosses it: at the origin, or at the edge that is nearest to that.
    crossing: Point,
    area: Rect,
    /// Whether its range is a live one that is moving, so that nothing may switch at once.
    is_drifting: bool,
}

impl Axes {
    pub fn read(node: &Node) -> Result<Value> {
        let [color, font_size, grid, ticks, x, y] = match read::switch(node) {
            Ok(false) => return Ok(Value::None),
            Ok(true) => [None; 6],
            Err(error) if node.as_map().is_none() => return Err(error),
            Err(_) => node.fields("`axes`", ["color", "fontSize", "grid", "ticks", "x", "y"])?,
        };
        Ok(Value::data(Self {
            color: color.map(read_color).transpose()?,
            font_size: font_size.map_or(Ok(18.0), |size| read::number(size, Unit::Length))?,
            has_grid: grid.map_or(Ok(true), read::switch)?,
            titles: [x.map(read::text).transpose()?, y.map(read::text).transpose()?],
            ticks: ticks.map_or(Ok([None; 2]), TickUnit::read_pair)?,
            weight: 1.0,
        }))
    }

    /// Paints them in the coordinates of a box.
    pub fn paint(
        &self,
        range: &Range,
        size: Size,
        foreground: &Paint,
        resources: &Arc<Resources>,
        out: &mut Vec<Item>,
    ) {
        let em = self.font_size;
        let foreground = if foreground.is_none() { NEUTRAL } else { foreground.plain_color() };
        let ink = self.color.unwrap_or(foreground).multiply_alpha(self.weight as f32);
        let lettering = Lettering::new(resources, em);
        let axes = [0, 1].map(|index| Axis::new(index, [range.x, range.y], size));
        let at_rest = [0, 1].map(|index| -> Vec<_> {
            range.ticked.terms().map(|(weight, range)| (weight, Axis::ticked(index, range, size))).collect()
        });
        let ticks = axes.each_ref().map(|axis| {
            let ranges: Vec<_> = range.ticked.terms().map(|(weight, range)| (weight, range[axis.index])).collect();
            TickRoom { length: axis.length, em, is_across: axis.index == 0, unit: self.ticks[axis.index] }
                .ticks(axis.range, &ranges)
        });
        let (mut grid, mut lines) = (Rules::default(), Rules::default());
        for (axis, other) in [(&axes[0], &axes[1]), (&axes[1], &axes[0])] {
            lines.add(axis.start, axis.along * axis.length, 1.0);
            for tick in &ticks[axis.index] {
                let along = axis.offset(tick.value);
                lines.add(axis.start + along, axis.outward * 0.3 * em, tick.opacity);
                grid.add(Point::new(0.0, size.height) + along, other.along * other.length, tick.opacity);
            }
        }
        if self.has_grid {
            grid.paint(1.0, ink.multiply_alpha(0.09), out);
        }
        lines.paint(1.5, ink.multiply_alpha(0.6), out);
        for axis in &axes {
            for tick in &ticks[axis.index] {
                axis.paint_label(tick, &at_rest[axis.index], &lettering, ink.multiply_alpha(0.72), out);
            }
            if let Some(title) = &self.titles[axis.index] {
                let label = if title.matches('$').count() >= 2 {
                    lettering.inline_markdown(title)
                } else {
                    lettering.label(title)
                };
                let end = axis.start + axis.along * (axis.length + em * [0.6, 0.8][axis.index]);
                label.paint(beside(&label, end, axis.along).origin(), ink, out);
            }
        }
    }
}

/// Straight lines of one pen. Those of one opacity are one path, so that they do not darken where they cross.
#[derive(Default)]
struct Rules(Vec<(f32, BezPath)>);

impl Rules {
    fn add(&mut self, from: Point, by: Vec2, opacity: f64) {
        let opacity = (opacity as f32 * 256.0).round() / 256.0;
        let path = match self.0.iter().position(|known| known.0 == opacity) {
            Some(index) => &mut self.0[index].1,
            None => &mut self.0.push_mut((opacity, BezPath::new())).1,
        };
        path.move_to(from);
        path.line_to(from + by);
    }

    fn paint(self, width: f64, color: Color, out: &mut Vec<Item>) {
        for (opacity, path) in self.0 {
            let style = kurbo::Stroke::new(width).with_caps(kurbo::Cap::Square);
            let brush = Brush::Solid(color.multiply_alpha(opacity));
            out.push(Stroke { path: Arc::new(path), transform: Affine::IDENTITY, style, brush }.into());
        }
    }
}

/// The box of a label that touches a point from this direction.
fn beside(label: &Label, point: Point, direction: Vec2) -> Rect {
    let size = label.size();
    Rect::from_center_size(point + Vec2::new(direction.x * size.width, direction.y * size.height) / 2.0, size)
}

impl Axis {
    fn new(index: usize, ranges: [[f64; 2]; 2], size: Size) -> Self {
        let [x, y] = ranges.map(|range| share(range, 0.0).clamp(0.0, 1.0));
        let crossing = Point::new(x * size.width, (1.0 - y) * size.height);
        let (along, outward, start, length) = match index {
            0 => (Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0), Point::new(0.0, crossing.y), size.width),
            _ => (Vec2::new(0.0, -1.0), Vec2::new(-1.0, 0.0), Point::new(crossing.x, size.height), size.height),
        };
        Self {
            index,
            range: ranges[index],
            along,
            outward,
            start,
            length,
            crossing,
            area: size.to_rect(),
            is_drifting: false,
        }
    }

    fn ticked(index: usize, ranges: &[TickedRange; 2], size: Size) -> Self {
        let is_drifting = !ranges.iter().all(TickedRange::is_at_rest);
        Self { is_drifting, ..Self::new(index, ranges.map(|it| it.ends), size) }
    }

    /// The way from its start to a value.
    fn offset(&self, value: f64) -> Vec2 {
        self.along * self.length * share(self.range, value)
    }

    fn label_frame(&self, value: f64, label: &Label, em: f64) -> Rect {
        beside(label, self.start + self.offset(value) + self.outward * 0.45 * em, self.outward)
    }

    /// 0, unless the other axis runs on through a value's label. Then it is the side that has room: -1 or 1.
    fn dodge(&self, value: f64, label: &Label, em: f64) -> f64 {
        let (Point { x, y }, area) = (self.label_frame(value, label, em).center(), self.area);
        // Measured along the other axis, which ends where the box does.
        let depth = if self.index == 0 { area.y1 - y } else { x - area.x0 };
        let strength = if self.is_drifting { (depth / em.max(1.0)).clamp(0.0, 1.0) } else { f64::from(depth >= -1e-6) };
        match (self.start + self.offset(value)).distance(self.crossing) < 1e-6 {
            false => 0.0,
            true if self.crossing.x > 0.0 => -strength,
            true => strength,
        }
    }

    /// A label of x steps aside for the other axis, and one of y yields. Both do so by degrees while the range moves.
    fn paint_label(
        &self,
        tick: &Tick,
        at_rest: &[(f64, Self)],
        lettering: &Lettering,
        ink: Color,
        out: &mut Vec<Item>,
    ) {
        let em = lettering.size;
        let holding = at_rest.iter().filter(|(_, axis)| holds(axis.range, tick.value));
        let presence: f64 = holding.clone().map(|(weight, _)| weight).sum();
        for (opacity, text) in &tick.texts {
            let label = lettering.label(text);
            let dodge = match holding.clone().map(|(weight, axis)| weight * axis.dodge(tick.value, &label, em)) {
                dodges if presence > 0.0 => dodges.sum::<f64>() / presence,
                _ => self.dodge(tick.value, &label, em),
            };
            let frame = self.label_frame(tick.value, &label, em);
            let (aside, opacity) = match self.index {
                0 => (dodge * (frame.width() / 2.0 + 0.4 * em), *opacity),
                _ => (0.0, opacity * (1.0 - dodge.abs())),
            };
            if opacity > 1e-6 {
                label.paint(frame.origin() + Vec2::new(aside, 0.0), ink.multiply_alpha(opacity as f32), out);
            }
        }
    }
}

/// How far along a range a value is. A range that is turning round is empty for an instant.
fn share([from, to]: [f64; 2], value: f64) -> f64 {
    if from == to { 0.5 } else { (value - from) / (to - from) }
}

impl Data for Axes {
    fn json(&self) -> serde_json::Value {
        let [x, y] = self.titles.each_ref().map(|title| title.as_deref());
        let ticks = self.ticks.map(|unit| unit.map(|unit| unit.size));
        json!({"color": self.color.map(color_text), "fontSize": self.font_size, "grid": self.has_grid, "ticks": ticks, "x": x, "y": y})
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }

    fn lerp(&self, to: &Value, t: f64, space: ColorSpace) -> Option<Value> {
        let absent = Self { weight: 0.0, ..self.clone() };
        let to = to.as_data::<Self>().unwrap_or(&absent);
        Some(Value::data(Self {
            color: self.color.zip(to.color).map(|(from, to)| lerp_color(from, to, t, space)).or(to.color),
            font_size: lerp(self.font_size, to.font_size, t).max(0.0),
            weight: lerp(self.weight, to.weight, t).clamp(0.0, 1.0),
            ..to.clone()
        }))
    }
}
