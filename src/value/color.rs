//! Colours.

use peniko::Color;
use peniko::color::{DynamicColor, Oklab, Srgb, palette, parse_color};

use crate::motion::ColorSpace;
use crate::source::{Node, Result, nearest};

/// A CSS colour, in the space in which it is written.
pub fn css_color(text: &str) -> Option<DynamicColor> {
    // The parser has only the spellings with `gray`.
    parse_color(text).or_else(|_| parse_color(&text.to_ascii_lowercase().replace("grey", "gray"))).ok()
}

pub(super) fn parse(text: &str) -> Option<Color> {
    let color = css_color(text.trim())?.to_alpha_color::<Srgb>();
    color.components.iter().all(|part| part.is_finite()).then(|| in_gamut(color))
}

pub fn read_color(node: &Node) -> Result<Color> {
    let text = node.text().unwrap_or_default();
    parse(&text).ok_or_else(|| {
        let error = node.expected("a CSS colour, such as `tomato`, `\"#38bdf8\"` or `\"rgb(56 189 248 / 50%)\"`");
        let with_hash = format!("#{text}");
        let common = ["red", "green", "blue", "yellow", "orange", "purple", "white", "black", "gray", "transparent"];
        match nearest(&text, common) {
            _ if parse(&with_hash).is_some() => error.hint(format!("did you mean \"{with_hash}\"?")),
            Some(name) => error.hint(format!("did you mean `{name}`?")),
            None => error,
        }
    })
}

fn in_gamut(color: Color) -> Color {
    Color::new(color.components.map(|part| part.clamp(0.0, 1.0)))
}

/// Premultiplied, so that the hue of a transparent end does not show. Colours do not overshoot.
pub fn lerp_color(from: Color, to: Color, t: f64, space: ColorSpace) -> Color {
    match space {
        _ if t <= 0.0 || from == to => from,
        _ if t >= 1.0 => to,
        ColorSpace::Srgb => from.lerp_rect(to, t as f32),
        ColorSpace::Oklab => in_gamut(from.convert::<Oklab>().lerp_rect(to.convert(), t as f32).convert()),
    }
}

/// White text and near-black text have about the same contrast with a colour this light.
pub const MIDDLE_LUMINANCE: f32 = 0.22;

/// Whether dark text reads better on it than white text does.
pub fn is_light(color: Color) -> bool {
    color.discard_alpha().relative_luminance() > MIDDLE_LUMINANCE
}

/// The near-black of text on a light fill.
pub const DARK_INK: Color = Color::from_rgb8(15, 23, 42);

/// The colour of text that reads best on an opaque fill.
pub fn ink_on(fill: Color) -> Color {
    if is_light(fill) { DARK_INK } else { Color::WHITE }
}

/// `#rrggbb`, or `#rrggbbaa` if it is translucent.
pub fn color_text(color: Color) -> String {
    format!("{:x}", color.to_rgba8())
}

pub(super) const CLEAR: Color = palette::css::TRANSPARENT;
