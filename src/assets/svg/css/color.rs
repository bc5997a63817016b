//! Colours. The `color` crate parses them, once the functions that it does not know are worked out.

use peniko::color::{ColorSpaceTag, DynamicColor, HueDirection, Srgb};

use super::length::LengthUnits;
use super::syntax::{CssTerm, arguments};
use crate::value::css_color;

/// What a colour can depend on.
pub struct ColorContext<'a> {
    pub is_dark: bool,
    /// The `color` property, if the file sets it.
    pub current: Option<&'a str>,
    pub units: LengthUnits,
}

/// A colour as `#rrggbb` or `#rrggbbaa`. One that sRGB does not reach is clipped, as browsers do.
pub fn hex(color: DynamicColor) -> String {
    format!("{:x}", color.to_alpha_color::<Srgb>().to_rgba8())
}

impl ColorContext<'_> {
    /// A colour as usvg reads it.
    pub fn lowered(&self, term: &CssTerm) -> Option<String> {
        match term {
            _ if term.is("currentcolor") => Some("currentColor".to_owned()),
            CssTerm::Function(name, terms) if name == "light-dark" => self.lowered(self.for_scheme(terms)?),
            _ => self.evaluate(term).map(hex),
        }
    }

    fn for_scheme<'t>(&self, terms: &'t [CssTerm]) -> Option<&'t CssTerm> {
        let [light, CssTerm::Comma, dark] = terms else { return None };
        Some(if self.is_dark { dark } else { light })
    }

    fn evaluate(&self, term: &CssTerm) -> Option<DynamicColor> {
        let CssTerm::Function(name, terms) = term else {
            let CssTerm::Word(word) = term else { return None };
            return css_color(if term.is("currentcolor") { self.current? } else { word });
        };
        let terms = match (name.as_str(), &terms[..]) {
            ("light-dark", _) => return self.evaluate(self.for_scheme(terms)?),
            ("color-mix", _) => return self.mix(terms),
            (_, [from, origin, rest @ ..]) if from.is("from") => relative(name, self.evaluate(origin)?, rest)?,
            _ => terms.clone(),
        };
        let plain = |term: CssTerm| match term {
            CssTerm::Function(..) if term.to_string().contains('%') => {
                Some(CssTerm::Number(self.units.evaluate(&term, 100.0)?, "%".to_owned()))
            }
            CssTerm::Function(..) => Some(CssTerm::Number(self.units.evaluate(&term, 0.0)?, String::new())),
            _ => Some(term),
        };
        let terms = terms.into_iter().map(plain).collect::<Option<_>>()?;
        css_color(&CssTerm::Function(name.clone(), terms).to_string())
    }

    /// The arguments of `color-mix(in oklab, red 30%, blue)`.
    fn mix(&self, terms: &[CssTerm]) -> Option<DynamicColor> {
        let (method, first, second) = match arguments(terms).collect::<Vec<_>>()[..] {
            [method, first, second] => (method, first, second),
            [first, second] => (&[][..], first, second),
            _ => return None,
        };
        let space = match method {
            [] => ColorSpaceTag::Oklab,
            [_, CssTerm::Word(space), ..] => color_space(space)?,
            _ => return None,
        };
        let direction = match method.get(2) {
            Some(word) if word.is("longer") => HueDirection::Longer,
            Some(word) if word.is("increasing") => HueDirection::Increasing,
            Some(word) if word.is("decreasing") => HueDirection::Decreasing,
            _ => HueDirection::Shorter,
        };
        let ingredient = |terms: &[CssTerm]| match terms {
            [color] => Some((self.evaluate(color)?, None)),
            [share @ CssTerm::Number(..), color] | [color, share] => {
                Some((self.evaluate(color)?, Some(self.units.evaluate(share, 1.0)? as f32)))
            }
            _ => None,
        };
        let ((first, first_share), (second, second_share)) = (ingredient(first)?, ingredient(second)?);
        let first_share = first_share.unwrap_or(1.0 - second_share.unwrap_or(0.5));
        let total = first_share + second_share.unwrap_or(1.0 - first_share);
        let mut mixed = first.interpolate(second, space, direction).eval(1.0 - first_share / total);
        // Shares that add up to less than the whole leave the rest transparent.
        mixed.components[3] *= total.min(1.0);
        (total > 0.0).then_some(mixed)
    }
}

fn color_space(name: &str) -> Option<ColorSpaceTag> {
    match name {
        "rgb" | "rgba" => Some(ColorSpaceTag::Srgb),
        "hsl" | "hsla" => Some(ColorSpaceTag::Hsl),
        "hwb" => Some(ColorSpaceTag::Hwb),
        _ => name.parse().ok(),
    }
}

/// The arguments after `rgb(from red`, with the channels of `origin` in place of their names.
fn relative(function: &str, origin: DynamicColor, terms: &[CssTerm]) -> Option<Vec<CssTerm>> {
    let (space, names, scale) = match (function, terms.first()?) {
        ("color", CssTerm::Word(space)) => {
            (color_space(space)?, if space.starts_with('x') { "xyz" } else { "rgb" }, 1.0)
        }
        ("rgb" | "rgba", _) => (ColorSpaceTag::Srgb, "rgb", 255.0),
        // The other functions are named after their channels.
        _ => (color_space(function)?, function.trim_start_matches("ok").get(..3)?, 1.0),
    };
    let [a, b, c, alpha] = origin.convert(space).components.map(f64::from);
    let channels = [(&names[..1], a * scale), (&names[1..2], b * scale), (&names[2..], c * scale), ("alpha", alpha)];
    let mut terms = with_channels(terms, &channels);
    if !terms.contains(&CssTerm::Slash) {
        terms.extend([CssTerm::Slash, CssTerm::Number(alpha, String::new())]);
    }
    Some(terms)
}

fn with_channels(terms: &[CssTerm], channels: &[(&str, f64)]) -> Vec<CssTerm> {
    let replaced = |term: &CssTerm| match term {
        CssTerm::Function(name, inner) => CssTerm::Function(name.clone(), with_channels(inner, channels)),
        CssTerm::Operation(operator, inner) => CssTerm::Operation(*operator, with_channels(inner, channels)),
        _ => match channels.iter().find(|(name, _)| term.is(name)) {
            Some((_, value)) => CssTerm::Number(*value, String::new()),
            None => term.clone(),
        },
    };
    terms.iter().map(replaced).collect()
}
