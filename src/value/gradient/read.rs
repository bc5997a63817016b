//! Gradients as CSS writes them, and the mapping form with exact points.

use peniko::Color;

use super::{Gradient, GradientShape, Length, RadialSize};
use crate::source::{Node, Result};
use crate::value::{Unit, color, css, read};

const CENTRE: Length = Length::fraction(0.5);

impl Gradient {
    pub(in crate::value) fn read_css(node: &Node, text: &str) -> Result<Self> {
        const EXPECTED: &str =
            "a gradient such as `linear-gradient(90deg, red, blue)` or `radial-gradient(white, navy 80%)`";
        let (name, arguments) = css::call(text).ok_or_else(|| node.expected(EXPECTED))?;
        let has_geometry = arguments.first().is_some_and(|first| stop(first).is_none());
        let first = if has_geometry { arguments[0].to_ascii_lowercase() } else { String::new() };
        let geometry = match name.as_str() {
            "linear-gradient" => direction(&css::words(&first)),
            "radial-gradient" => radial(&css::words(&first)),
            _ => return Err(node.expected(EXPECTED)),
        };
        let geometry = geometry.ok_or_else(|| {
            node.invalid(format!("`{first}` is neither a colour nor this gradient's direction or shape"))
                .hint(format!("write {EXPECTED}"))
        })?;
        Ok(Self {
            geometry,
            stops: stops(node, arguments.into_iter().skip(has_geometry.into()))?,
            css: Some(text.into()),
        })
    }

    pub(in crate::value) fn read_exact(node: &Node) -> Result<Self> {
        const EXPECTED: &str =
            "`{from: [x, y], to: [x, y], stops: [red, blue]}` or `{center: [x, y], radius: 50, stops: [red, blue]}`";
        let point = |node| read::point(node).map(|point| point.to_point());
        let (geometry, list) = match node.fields("a gradient", ["from", "to", "center", "radius", "focus", "stops"])? {
            [Some(from), Some(to), None, None, None, Some(stops)] => {
                (GradientShape::Between(point(from)?, point(to)?), stops)
            }
            [None, None, Some(centre), Some(radius), focus, Some(stops)] => {
                let radius = read::number(radius, Unit::Length)?;
                (GradientShape::Focal { centre: point(centre)?, radius, focus: point(focus.unwrap_or(centre))? }, stops)
            }
            _ => return Err(node.expected(EXPECTED)),
        };
        let texts = list.one_or_many().iter().map(read::text).collect::<Result<Vec<_>>>()?;
        Ok(Self { geometry, stops: stops(list, texts.iter().map(AsRef::as_ref))?, css: None })
    }
}

fn direction(words: &[&str]) -> Option<GradientShape> {
    let (degrees, stretch) = match words {
        [] => (180.0, 0.0),
        ["to", sides @ ..] if (1..=2).contains(&sides.len()) => {
            let [x, y] = position(sides)?.map(|length| length.fraction - 0.5);
            (x.atan2(-y).to_degrees().rem_euclid(360.0), (sides.len() - 1) as f64)
        }
        [angle] => (measure(angle, Unit::Degrees)?, 0.0),
        _ => return None,
    };
    Some(GradientShape::Angle { degrees, stretch })
}

fn radial(words: &[&str]) -> Option<GradientShape> {
    let (shape, centre) = match words.iter().position(|word| *word == "at") {
        Some(at) => (&words[..at], position(&words[at + 1..])?),
        None => (words, [CENTRE; 2]),
    };
    let (mut circle, mut farthest, mut corner, mut radii) = (false, true, true, Vec::new());
    for word in shape {
        match word.split_once('-') {
            Some((how @ ("closest" | "farthest"), what @ ("side" | "corner"))) => {
                (farthest, corner) = (how == "farthest", what == "corner")
            }
            _ if ["circle", "ellipse"].contains(word) => circle = *word == "circle",
            _ => radii.push(length(word)?),
        }
    }
    let reach = match radii[..] {
        [] => RadialSize::Extent { circle, farthest, corner },
        [radius] => RadialSize::Radii([radius; 2]),
        [x, y] => RadialSize::Radii([x, y]),
        _ => return None,
    };
    Some(GradientShape::Radial { centre, reach })
}

fn position(words: &[&str]) -> Option<[Length; 2]> {
    let (x, y) = match *words {
        [y @ ("top" | "bottom")] => ("center", y),
        [x] => (x, "center"),
        [y @ ("top" | "bottom"), x] | [y, x @ ("left" | "right")] | [x, y] => (x, y),
        _ => return None,
    };
    let along = |word: &str, sides: [&str; 3]| match sides.iter().position(|side| *side == word) {
        Some(index) => Some(Length::fraction(index as f64 / 2.0)),
        None => length(word),
    };
    Some([along(x, ["left", "center", "right"])?, along(y, ["top", "center", "bottom"])?])
}

fn measure(word: &str, unit: Unit) -> Option<f64> {
    let (number, suffix) = read::split_unit(word)?;
    Some(number * read::worth(suffix, unit)?).filter(|number| number.abs() <= read::LARGEST)
}

/// A percentage, a bare fraction, or pixels.
fn length(word: &str) -> Option<Length> {
    let pixels = || Some(Length { fraction: 0.0, pixels: measure(word, Unit::Pixels)? });
    measure(word, Unit::Fraction).map(Length::fraction).or_else(pixels)
}

/// A colour and up to two positions.
fn stop(text: &str) -> Option<(Color, Vec<Length>)> {
    let words = css::words(text);
    let (color, positions) = words.split_first().filter(|(_, positions)| positions.len() <= 2)?;
    Some((color::parse(color)?, positions.iter().map(|word| length(word)).collect::<Option<_>>()?))
}

fn stops<'a>(node: &Node, texts: impl Iterator<Item = &'a str>) -> Result<Vec<(Length, Color)>> {
    let mut written = Vec::new();
    for text in texts {
        let (color, positions) = stop(text).ok_or_else(|| {
            node.invalid(format!("`{text}` is not a gradient stop"))
                .hint("write a colour, perhaps with a position: `red 30%`")
        })?;
        written.push((positions.first().copied(), color));
        written.extend(positions.get(1).map(|second| (Some(*second), color)));
    }
    css::spread(written, [0.0, 1.0].map(Length::fraction), Length::lerp)
        .ok_or_else(|| node.invalid("a gradient needs two colours or more").hint("add a stop"))
}
