//! The axes of a layer that has a `range`.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Size, Vec2};
use peniko::Color;
use serde_json::json;

use super::Range;
use crate::assets::label::{Label, Lettering};
use crate::display::{Brush, Item, Stroke};
use crate::motion::ColorSpace;
use crate::resources::Resources;
use crate::source::{Node, Result};
use crate::sprite::ticks::{Step, short_text};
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
    /// How far they have faded in.
    weight: f64,
}

/// One axis, with x as 0 and y as 1.
struct Axis {
    along: Vec2,
    /// The side on which its labels stand.
    outward: Vec2,
    /// Where it is at the low end of the box.
    start: Point,
    length: f64,
    /// Each with its distance from `start`.
    ticks: Vec<(f64, Label)>,
}

impl Axes {
    pub fn read(node: &Node) -> Result<Value> {
        let [color, font_size, grid, x, y] = match read::switch(node) {
            Ok(false) => return Ok(Value::None),
            Ok(true) => [None; 5],
            Err(error) if node.as_map().is_none() => return Err(error),
            Err(_) => node.fields("`axes`", ["color", "fontSize", "grid", "x", "y"])?,
        };
        Ok(Value::data(Self {
            color: color.map(read_color).transpose()?,
            font_size: font_size.map_or(Ok(18.0), |size| read::number(size, Unit::Length))?,
            has_grid: grid.map_or(Ok(true), read::switch)?,
            titles: [x.map(read::text).transpose()?, y.map(read::text).transpose()?],
            weight: 1.0,
        }))
    }

    /// Paints them in the coordinates of a box. They cross at the origin, or at the edge that is nearest to it.
    pub fn paint(
        &self,
        range: &Range,
        size: Size,
        foreground: &Paint,
        resources: &Arc<Resources>,
        out: &mut Vec<Item>,
    ) {
        let (to_pixels, em) = (range.to_pixels(size), self.font_size);
        let lettering = Lettering::new(resources, em);
        let foreground = if foreground.is_none() { NEUTRAL } else { foreground.plain_color() };
        let ink = self.color.unwrap_or(foreground).multiply_alpha(self.weight as f32);
        let origin = to_pixels * Point::ZERO;
        let crossing = Point::new(origin.x.clamp(0.0, size.width), origin.y.clamp(0.0, size.height));
        let axes = [
            Axis {
                along: Vec2::new(1.0, 0.0),
                outward: Vec2::new(0.0, 1.0),
                start: Point::new(0.0, crossing.y),
                length: size.width,
                ticks: ticks(range.x, size.width, &lettering, true, |x| (to_pixels * Point::new(x, 0.0)).x),
            },
            Axis {
                along: Vec2::new(0.0, -1.0),
                outward: Vec2::new(-1.0, 0.0),
                start: Point::new(crossing.x, size.height),
                length: size.height,
                ticks: ticks(range.y, size.height, &lettering, false, |y| {
                    size.height - (to_pixels * Point::new(0.0, y)).y
                }),
            },
        ];
        let (mut grid, mut lines) = (BezPath::new(), BezPath::new());
        let add = |path: &mut BezPath, from: Point, by: Vec2| {
            path.move_to(from);
            path.line_to(from + by);
        };
        for (axis, other) in [(&axes[0], &axes[1]), (&axes[1], &axes[0])] {
            add(&mut lines, axis.start, axis.along * axis.length);
            for (distance, _) in &axis.ticks {
                let along = axis.along * *distance;
                add(&mut lines, axis.start + along, axis.outward * 0.3 * em);
                add(&mut grid, Point::new(0.0, size.height) + along, other.along * other.length);
            }
        }
        let stroke = |path, width, alpha| {
            let (style, brush) = (kurbo::Stroke::new(width).with_caps(kurbo::Cap::Square), ink.multiply_alpha(alpha));
            Item::from(Stroke { path: Arc::new(path), transform: Affine::IDENTITY, style, brush: Brush::Solid(brush) })
        };
        out.extend(self.has_grid.then(|| stroke(grid, 1.0, 0.09)));
        out.push(stroke(lines, 1.5, 0.6));
        for (index, axis) in axes.iter().enumerate() {
            axis.paint_labels(crossing, size.to_rect(), em, ink.multiply_alpha(0.72), out);
            if let Some(title) = &self.titles[index] {
                let label = lettering.label(title);
                let end = axis.start + axis.along * (axis.length + em * [0.6, 0.8][index]);
                label.paint(beside(&label, end, axis.along).origin(), ink, out);
            }
        }
    }
}

/// As many as have room: labels need more of it side by side than above one another.
fn ticks(
    range: [f64; 2],
    length: f64,
    lettering: &Lettering,
    is_across: bool,
    place: impl Fn(f64) -> f64,
) -> Vec<(f64, Label)> {
    let em = lettering.size;
    let largest = range[0].abs().max(range[1].abs());
    let cut = |pitch: f64| Step::cutting(range, length / pitch.max(8.0));
    let text = |value: f64, step: Step| short_text(value, step.size(), largest, false);
    let mut step = cut(2.8 * em);
    if is_across {
        let longest = step.ticks(range).map(|value| text(value, step).chars().count()).max().unwrap_or_default();
        step = cut((0.62 * longest as f64 + 1.0).max(2.8) * em);
    }
    step.ticks(range).map(|value| (place(value), lettering.label(&text(value, step)))).collect()
}

/// The box of a label that touches a point from this direction.
fn beside(label: &Label, point: Point, direction: Vec2) -> Rect {
    let size = label.size();
    Rect::from_center_size(point + Vec2::new(direction.x * size.width, direction.y * size.height) / 2.0, size)
}

impl Axis {
    fn paint_labels(&self, crossing: Point, area: Rect, em: f64, color: Color, out: &mut Vec<Item>) {
        for (distance, label) in &self.ticks {
            let at = self.start + self.along * *distance;
            let mut frame = beside(label, at + self.outward * 0.45 * em, self.outward);
            // Where the other axis runs on through a label, that of x steps aside and that of y yields.
            if (at - crossing).hypot() < 1e-6 && area.inflate(1e-6, 1e-6).contains(frame.center()) {
                if self.along.x == 0.0 {
                    continue;
                }
                let aside = if crossing.x > 0.0 { -1.0 } else { 1.0 };
                frame = frame + Vec2::new(aside * (frame.width() / 2.0 + 0.4 * em), 0.0);
            }
            label.paint(frame.origin(), color, out);
        }
    }
}

impl Data for Axes {
    fn json(&self) -> serde_json::Value {
        let [x, y] = self.titles.each_ref().map(|title| title.as_deref());
        json!({"color": self.color.map(color_text), "fontSize": self.font_size, "grid": self.has_grid, "x": x, "y": y})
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
