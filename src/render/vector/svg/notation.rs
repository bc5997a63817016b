//! How SVG spells text, numbers, colours and paths.

use std::fmt::Write;

use kurbo::{Affine, BezPath, Point, Rect};
use peniko::Color;

use crate::geometry::command;

/// Text that is safe between tags, in XML and in HTML. Characters that XML forbids are left out.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            // `#` too, so that no text looks like a reference to a definition.
            '<' | '>' | '&' | '#' | '\t' | '\n' | '\r' => _ = write!(escaped, "&#{};", u32::from(character)),
            ..' ' | '\u{fffe}' | '\u{ffff}' => {}
            _ => escaped.push(character),
        }
    }
    escaped
}

/// An attribute with a space before it, or nothing for the identity.
pub fn transform(attribute: &str, transform: Affine) -> String {
    match transform.as_coeffs().map(|coefficient| coefficient as f32) {
        [1.0, 0.0, 0.0, 1.0, 0.0, 0.0] => String::new(),
        [1.0, 0.0, 0.0, 1.0, x, y] => format!(r#" {attribute}="translate({x} {y})""#),
        [a, b, c, d, x, y] => format!(r#" {attribute}="matrix({a} {b} {c} {d} {x} {y})""#),
    }
}

/// The attribute for a colour, and that for its opacity unless it is opaque.
pub fn color(attribute: &str, opacity: &str, color: Color) -> String {
    let [r, g, b, alpha] = color.to_rgba8().to_u8_array();
    let opacity = if alpha < 255 { format!(r#" {opacity}="{:.3}""#, color.components[3]) } else { String::new() };
    format!(r##" {attribute}="#{r:02x}{g:02x}{b:02x}"{opacity}"##)
}

pub fn area(rect: Rect) -> String {
    format!(r#" x="{}" y="{}" width="{}" height="{}""#, rect.x0, rect.y0, rect.width(), rect.height())
}

/// How many decimals a path's coordinates get.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Decimals(i32);

impl Decimals {
    /// Enough for a thirtieth of a pixel.
    pub fn under(transform: Affine) -> Self {
        Self(((transform.spectral_norm().log10() + 1.5).ceil() as i32).clamp(0, 12))
    }

    fn steps(self) -> f64 {
        10_f64.powi(self.0)
    }

    pub fn round(self, point: Point) -> Point {
        ((point.to_vec2() * self.steps()).round() / self.steps()).to_point()
    }

    /// Within a contour the coordinates are relative, so that equal glyphs are equal text, which compresses.
    pub fn path(self, path: &BezPath) -> String {
        let (mut data, steps) = (String::new(), self.steps());
        let (mut start, mut current) = (Point::ZERO, Point::ZERO);
        for element in path.iter().map(|element| Affine::scale(steps) * element) {
            let (letter, points) = command(element);
            let (letter, origin) =
                if letter == 'M' { (letter, Point::ZERO) } else { (letter.to_ascii_lowercase(), current) };
            data.push(letter);
            let offsets = points.clone().map(|point| (point.round() - origin) / steps);
            for (index, number) in offsets.flat_map(|offset| [offset.x, offset.y]).enumerate() {
                let gap = if index == 0 || number < 0.0 { "" } else { " " };
                // Adding zero turns -0 into 0.
                _ = write!(data, "{gap}{}", (number + 0.0) as f32);
            }
            current = points.last().map_or(start, |end| end.round());
            start = if letter == 'M' { current } else { start };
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
        assert_eq!(Decimals::under(Affine::IDENTITY).path(&path), "M1 2l0-1l0.01 1l1.99 0z");
        assert_eq!(Decimals::under(Affine::scale(10.0)).path(&path), "M1 2l0.004-1l0.004 1l1.992 0z");
    }

    #[test]
    fn text_cannot_become_markup() {
        assert_eq!(escaped("</a>&\u{0}#d1"), "&#60;/a&#62;&#38;&#35;d1");
    }
}
