//! How SVG spells text, numbers, colours and paths.

use std::fmt::Write;

use kurbo::{Affine, BezPath, Point, Rect};
use peniko::Color;

use crate::geometry::command;

/// Text that is safe between tags and between double quotes, in XML and in HTML. Characters that XML forbids are left out.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '<' | '>' | '&' | '"' | '\t' | '\n' | '\r' => _ = write!(escaped, "&#{};", u32::from(character)),
            ..' ' | '\u{fffe}' | '\u{ffff}' => {}
            _ => escaped.push(character),
        }
    }
    escaped
}

/// `rrggbb`, without its alpha.
pub fn hex(color: Color) -> String {
    let [r, g, b, _] = color.to_rgba8().to_u8_array();
    format!("{r:02x}{g:02x}{b:02x}")
}

/// How many decimals a number gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimals(pub i32);

impl Decimals {
    pub const WHOLE: Self = Self(0);
    pub const FRACTION: Self = Self(3);

    /// For coordinates that a transform places: enough for a thirtieth of a pixel.
    pub fn under(transform: Affine) -> Self {
        Self::for_factor(transform.spectral_norm())
    }

    /// For the factors of coordinates within `extent`, likewise.
    pub fn reaching(extent: Rect) -> Self {
        Self::for_factor([extent.x0, extent.y0, extent.x1, extent.y1].into_iter().map(f64::abs).fold(1.0, f64::max))
    }

    fn for_factor(factor: f64) -> Self {
        Self(((factor.log10() + 1.5).ceil() as i32).clamp(0, 12))
    }

    pub fn steps(self) -> f64 {
        10_f64.powi(self.0)
    }

    pub fn round(self, number: f64) -> f64 {
        // Adding zero turns -0 into 0.
        (number * self.steps()).round() / self.steps() + 0.0
    }

    pub fn list(self, numbers: &[f64]) -> String {
        numbers.iter().map(|number| self.round(*number).to_string()).collect::<Vec<_>>().join(" ")
    }

    /// It has these decimals for its first four coefficients.
    pub fn transform(self, transform: Affine) -> String {
        let coefficients = transform.as_coeffs();
        let shift = Self::under(Affine::IDENTITY).list(&coefficients[4..]);
        match self.list(&coefficients[..4]).as_str() {
            "1 0 0 1" => format!("translate({shift})"),
            linear => format!("matrix({linear} {shift})"),
        }
    }

    /// Every coordinate is relative to the one before, so that equal contours are equal text, which compresses.
    pub fn path(self, path: &BezPath) -> String {
        let mut data = String::new();
        let mut start = Point::ZERO;
        let mut current = Point::ZERO;
        for element in path.iter().map(|element| Affine::scale(self.steps()) * element) {
            let (letter, points) = command(element);
            data.push(letter.to_ascii_lowercase());
            let offsets = points.clone().map(|point| (point.round() - current) / self.steps());
            for (index, number) in offsets.flat_map(|offset| [offset.x, offset.y]).enumerate() {
                let gap = if index == 0 || number < 0.0 { "" } else { " " };
                _ = write!(data, "{gap}{}", number + 0.0);
            }
            current = points.last().map_or(start, |end| end.round());
            if letter == 'M' {
                start = current;
            }
        }
        data
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_errors_do_not_add_up_along_a_path() {
        let path = BezPath::from_svg("M1 2 L1.004 1 L1.008 2 L3 2 Z").unwrap();
        assert_eq!(Decimals::under(Affine::IDENTITY).path(&path), "m1 2l0-1l0.01 1l1.99 0z");
        assert_eq!(Decimals::under(Affine::scale(10.0)).path(&path), "m1 2l0.004-1l0.004 1l1.992 0z");
    }

    #[test]
    fn text_cannot_become_markup() {
        assert_eq!(escaped("</a>&\u{0}\""), "&#60;/a&#62;&#38;&#34;");
    }
}
