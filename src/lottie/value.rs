//! The values that a story is given: how near two of them are, and how they are written.

use std::fmt::Write;
use std::mem::discriminant;

use kurbo::{BezPath, PathEl, Vec2};
use peniko::Color;

use crate::geometry::command;
use crate::value::color_text;

/// A number is written with this many decimals, and may be off by [`SLACK`] units of the last.
pub type DecimalPlaces = i32;
pub const PIXELS: DecimalPlaces = 3;
pub const DEGREES: DecimalPlaces = 3;
pub const OPACITY: DecimalPlaces = 4;
/// Of something that may be thousands of pixels long.
pub const FRACTION: DecimalPlaces = 6;
const SLACK: f64 = 50.0;
/// Well within what a story takes.
const LARGEST: f64 = 1e12;
/// Stands for an empty path, because a trimmed one needs a segment.
pub const NO_PATH: &str = "\"M0,0 H0\"";

#[derive(Clone, Debug)]
pub enum PropValue {
    Number(f64, DecimalPlaces),
    /// One number stands for two that are equal.
    Scale(Vec2),
    Anchor(Vec2, DecimalPlaces),
    Color(Color),
    Gradient(GradientFill),
    Path(BezPath),
    /// YAML for something that has no values in between.
    Verbatim(String),
}

#[derive(Clone, Debug)]
pub struct GradientFill {
    /// The centre, if it is radial.
    pub from: Vec2,
    pub to: Vec2,
    /// Only a radial gradient has one.
    pub focus: Option<Vec2>,
    pub stops: Vec<(f64, Color)>,
}

impl PropValue {
    /// Numbers that a tween interpolates linearly, in units of the error that is allowed.
    pub fn coordinates(&self) -> Vec<f64> {
        let unit = |number: f64, decimals| tame(number) * 10_f64.powi(decimals) / SLACK;
        let point = |point: Vec2, decimals| [unit(point.x, decimals), unit(point.y, decimals)];
        let color = |color: &Color| color.premultiply().components.map(|part| f64::from(part) * 255.0);
        match self {
            Self::Number(number, decimals) => vec![unit(*number, *decimals)],
            Self::Scale(factors) => point(*factors, FRACTION - 1).into(),
            Self::Anchor(anchor, decimals) => point(*anchor, *decimals).into(),
            Self::Color(own) => color(own).into(),
            Self::Gradient(GradientFill { from, to, focus, stops }) => {
                let reach = focus.map_or([*to, *to], |focus| [focus, Vec2::splat((*to - *from).hypot())]);
                let points = [*from, reach[0], reach[1]].into_iter().flat_map(|at| point(at, PIXELS));
                points.chain(stops.iter().flat_map(|(at, own)| color(own).into_iter().chain([at * 1000.0]))).collect()
            }
            Self::Path(path) => {
                path.iter().flat_map(|element| command(element).1).flat_map(|at| point(at.to_vec2(), PIXELS)).collect()
            }
            Self::Verbatim(_) => Vec::new(),
        }
    }

    /// Whether their coordinates correspond, and are all that they differ in.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Verbatim(own), Self::Verbatim(other)) => own == other,
            (Self::Gradient(own), Self::Gradient(other)) => own.stops.len() == other.stops.len(),
            (Self::Path(own), Self::Path(other)) => {
                own.elements().iter().map(discriminant).eq(other.elements().iter().map(discriminant))
            }
            _ => true,
        }
    }

    pub fn is_paint(&self) -> bool {
        matches!(self, Self::Color(_) | Self::Gradient(_))
    }

    pub fn yaml(&self) -> String {
        let pair = |pair: Vec2, decimals| format!("[{}, {}]", number(pair.x, decimals), number(pair.y, decimals));
        match self {
            Self::Number(own, decimals) => number(*own, *decimals),
            Self::Scale(factors) if factors.x == factors.y => number(factors.x, FRACTION),
            Self::Scale(factors) => pair(*factors, FRACTION),
            Self::Anchor(Vec2 { x: 0.0, y: 0.0 }, _) => "top-left".to_owned(),
            Self::Anchor(anchor, decimals) => pair(*anchor, *decimals),
            Self::Color(color) => format!("\"{}\"", color_text(*color)),
            Self::Gradient(GradientFill { from, to, focus, stops }) => {
                let (start, radius) = (pair(*from, PIXELS), number((*to - *from).hypot(), PIXELS));
                let place = match focus {
                    None => format!("from: {start}, to: {}", pair(*to, PIXELS)),
                    Some(focus) if focus == from => format!("center: {start}, radius: {radius}"),
                    Some(focus) => format!("center: {start}, radius: {radius}, focus: {}", pair(*focus, PIXELS)),
                };
                let stop =
                    |(at, color): &(f64, Color)| format!("\"{} {}%\"", color_text(*color), number(at * 100.0, 2));
                format!("{{{place}, stops: [{}]}}", stops.iter().map(stop).collect::<Vec<_>>().join(", "))
            }
            Self::Path(path) => path_data(path, &curved(path)),
            Self::Verbatim(text) => text.clone(),
        }
    }
}

fn tame(number: f64) -> f64 {
    if number.is_nan() { 0.0 } else { number.clamp(-LARGEST, LARGEST) }
}

pub fn number(number: f64, decimals: DecimalPlaces) -> String {
    let scale = 10_f64.powi(decimals);
    ((tame(number) * scale).round() / scale + 0.0).to_string()
}

/// Text that a story takes as it is.
pub fn quoted(text: &str) -> String {
    let text: String = text.chars().filter(|c| !c.is_control() && !('\u{fffe}'..='\u{ffff}').contains(c)).collect();
    let mut escaped = String::with_capacity(text.len());
    for (index, part) in text.split('$').enumerate() {
        let would_expand = part.starts_with(|c: char| c.is_alphabetic() || "_(".contains(c));
        escaped += [if would_expand { "$$" } else { "$" }, ""][usize::from(index == 0)];
        escaped += part;
    }
    serde_json::Value::from(escaped).to_string()
}

/// For each element, whether it is a cubic with a handle.
pub fn curved(path: &BezPath) -> Vec<bool> {
    let has_handle = |[before, element]: &[PathEl; 2]| match *element {
        PathEl::CurveTo(first, second, end) => Some(first) != before.end_point() || second != end,
        _ => false,
    };
    std::iter::once(false).chain(path.elements().array_windows().map(has_handle)).collect()
}

/// Writes the cubics that are not `curved` as lines.
pub fn path_data(path: &BezPath, curved: &[bool]) -> String {
    if path.is_empty() {
        return NO_PATH.to_owned();
    }
    let mut data = String::new();
    for (element, is_curved) in path.iter().zip(curved) {
        let element = match element {
            PathEl::CurveTo(.., end) if !is_curved => PathEl::LineTo(end),
            other => other,
        };
        let (letter, points) = command(element);
        data.extend([' ', letter]);
        for (index, point) in points.enumerate() {
            _ = write!(data, "{}{},{}", &" "[..index.min(1)], number(point.x, PIXELS), number(point.y, PIXELS));
        }
    }
    format!("\"{}\"", data.trim_start())
}
