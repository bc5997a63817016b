//! Readers of the simple values.

use std::ops::RangeInclusive;
use std::sync::Arc;

use kurbo::{Size, Vec2};

use super::Unit;
use crate::motion::Ticks;
use crate::source::{Code, Content, Diagnostic, Node, Result, suggest};

/// Past this, a number no longer resolves a pixel.
pub const LARGEST: f64 = 1e15;

/// A number and what follows it, such as `1.5` and `s`.
pub(super) fn quantity(node: &Node) -> Option<(f64, &str)> {
    match &node.content {
        Content::Number(number) => Some((*number, "")),
        Content::Text(text, _) => split_unit(text),
        _ => None,
    }
}

pub(super) fn split_unit(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let digits = text.trim_end_matches(|c: char| c.is_alphabetic() || "%°".contains(c));
    if let Ok(number) = digits.trim_end().parse() {
        return Some((number, &text[digits.len()..]));
    }
    // YAML spells infinity and NaN with a dot, and has hexadecimal integers.
    let special = text.replacen('.', "", 1).parse().ok().filter(|number: &f64| !number.is_finite());
    let hexadecimal = || u32::from_str_radix(text.strip_prefix("0x")?, 16).ok().map(f64::from);
    Some((special.or_else(hexadecimal)?, ""))
}

/// What one of `suffix` is worth in `unit`.
pub(super) fn worth(suffix: &str, unit: Unit) -> Option<f64> {
    match (suffix, unit) {
        ("", _) | ("px", Unit::Pixels | Unit::Length) | ("deg" | "°", Unit::Degrees) => Some(1.0),
        ("rad", Unit::Degrees) => Some(1_f64.to_degrees()),
        ("turn", Unit::Degrees) => Some(360.0),
        ("%", Unit::Fraction | Unit::Trim) => Some(0.01),
        _ => None,
    }
}

pub fn number(node: &Node, unit: Unit) -> Result<f64> {
    let expected = match unit {
        Unit::Plain => "a number",
        Unit::Pixels | Unit::Length => "a number of pixels, such as `100` or `100px`",
        Unit::Degrees => "an angle in degrees, such as `45` or `45deg`",
        Unit::Fraction | Unit::Trim => "a number such as `0.5`, or `50%`",
    };
    let number = quantity(node).and_then(|(number, suffix)| Some(number * worth(suffix, unit)?));
    match number.ok_or_else(|| node.expected(expected))? {
        number if unit == Unit::Trim => Ok(if number.is_finite() { number } else { 0.0 }),
        number if !number.is_finite() => Err(node.invalid("a number must be finite").hint(format!("write {expected}"))),
        number if number.abs() > LARGEST => Err(node.invalid("this number is too large").hint("keep it below 1e15")),
        number if number < 0.0 && unit == Unit::Length => Err(node
            .invalid("a length cannot be negative")
            .hint("write 0 or more; a negative `scale` mirrors a sprite")),
        number => Ok(number),
    }
}

pub fn count(node: &Node, range: RangeInclusive<u32>) -> Result<u32> {
    let (number, (least, most)) = (number(node, Unit::Plain)?, range.into_inner());
    if number.fract() != 0.0 || number < least.into() {
        return Err(node.expected(&format!("a whole number, {least} or more")));
    }
    if number > most.into() {
        return Err(Diagnostic::error(Code::Limit, node.span, format!("this is more than {most}")).hint("use fewer"));
    }
    Ok(number as u32)
}

pub(super) fn seconds(number: f64, suffix: &str) -> Option<f64> {
    match suffix {
        "" | "s" => Some(number),
        "ms" => Some(number / 1000.0),
        _ => None,
    }
}

pub fn duration(node: &Node) -> Result<Ticks> {
    const EXPECTED: &str = "a duration, such as `2s` or `300ms`";
    let seconds =
        quantity(node).and_then(|(number, suffix)| seconds(number, suffix)).ok_or_else(|| node.expected(EXPECTED))?;
    if !seconds.is_finite() || seconds < 0.0 {
        let message = if seconds.is_finite() { "a duration cannot be negative" } else { "a duration must be finite" };
        return Err(node.invalid(message).hint(format!("write {EXPECTED}")));
    }
    Ok(Ticks::from_seconds(seconds))
}

pub fn is_duration(node: &Node) -> bool {
    quantity(node).is_some_and(|(number, suffix)| seconds(number, suffix).is_some())
}

pub fn switch(node: &Node) -> Result<bool> {
    match node.text().as_deref() {
        Some("true" | "True" | "TRUE") => Ok(true),
        Some("false" | "False" | "FALSE") => Ok(false),
        _ => Err(node.expected("`true` or `false`")),
    }
}

pub fn choice(node: &Node, names: &[&str]) -> Result<usize> {
    let word = node.text().unwrap_or_default();
    names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(word.trim()))
        .ok_or_else(|| node.expected("").hint(suggest(&word, names, "write one of")))
}

pub fn text(node: &Node) -> Result<Arc<str>> {
    match &node.content {
        Content::Text(text, _) => Ok(text.clone()),
        _ => node.text().map(Arc::from).ok_or_else(|| node.expected("text, in quotes if it has YAML's punctuation")),
    }
}

/// The items of a list, or the parts of a text between commas or spaces.
pub fn parts(node: &Node) -> Vec<Node> {
    match &node.content {
        Content::Text(text, _) => {
            text.split([',', ' ']).filter(|part| !part.is_empty()).map(|part| Node::computed(node.span, part)).collect()
        }
        _ => node.one_or_many().to_vec(),
    }
}

/// Exactly `N` numbers.
pub fn numbers<const N: usize>(node: &Node, unit: Unit, expected: &str) -> Result<[f64; N]> {
    let parts = parts(node);
    if parts.len() != N {
        return Err(node.expected(expected));
    }
    let mut numbers = [0.0; N];
    for (slot, part) in numbers.iter_mut().zip(&parts) {
        *slot = number(part, unit)?;
    }
    Ok(numbers)
}

pub fn point(node: &Node) -> Result<Vec2> {
    numbers(node, Unit::Pixels, "a point, such as `[100, 200]`").map(|[x, y]| Vec2::new(x, y))
}

/// The width and the height in `120`, `200x100` or `[200, 100]`, not yet read.
pub fn sides(node: &Node) -> Result<[Node; 2]> {
    const EXPECTED: &str = "a size, such as `120`, `200x100` or `[200, 100]`";
    if let Some([width, height]) = node.as_list() {
        return Ok([width.clone(), height.clone()]);
    }
    let text = node.text().ok_or_else(|| node.expected(EXPECTED))?;
    let halves = text.match_indices(['x', 'X', '×']).map(|(at, by)| [&text[..at], &text[at + by.len()..]]);
    match halves.take(3).find(|halves| halves.iter().all(|half| split_unit(half).is_some())) {
        Some(halves) => Ok(halves.map(|half| Node::computed(node.span, half))),
        None if quantity(node).is_some() => Ok([node.clone(), node.clone()]),
        None => Err(node.expected(EXPECTED)),
    }
}

pub fn size(node: &Node) -> Result<Size> {
    let [width, height] = sides(node)?;
    Ok(Size::new(number(&width, Unit::Length)?, number(&height, Unit::Length)?))
}

/// A whole number from 0, however large.
pub fn whole(node: &Node) -> Option<usize> {
    number(node, Unit::Plain).ok().filter(|count| count.fract() == 0.0 && *count >= 0.0).map(|count| count as usize)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Span;

    fn node(text: &str) -> Node {
        Node::computed(Span::default(), text)
    }

    #[test]
    fn numbers_take_their_natural_unit_only() {
        assert_eq!(number(&node(" 100 px"), Unit::Pixels).unwrap(), 100.0);
        assert_eq!(number(&node("-1e2"), Unit::Pixels).unwrap(), -100.0);
        assert_eq!(number(&node("0.25turn"), Unit::Degrees).unwrap(), 90.0);
        assert_eq!(number(&node("50%"), Unit::Fraction).unwrap(), 0.5);
        assert_eq!(number(&node("-.inf"), Unit::Trim).unwrap(), 0.0);
        for wrong in ["45deg", "1,5", "", "left", "50%"] {
            assert!(number(&node(wrong), Unit::Pixels).is_err(), "{wrong}");
        }
        assert!(number(&node(".NaN"), Unit::Plain).unwrap_err().message.contains("finite"));
    }

    #[test]
    fn spellings_of_a_size() {
        for text in ["200x100", "200 x 100", "200px x 100px", "200×100", "200X100"] {
            assert_eq!(size(&node(text)).unwrap(), Size::new(200.0, 100.0), "{text}");
        }
        assert_eq!(size(&node("0x100")).unwrap(), Size::new(0.0, 100.0));
        assert_eq!(size(&node("120px")).unwrap(), Size::new(120.0, 120.0));
    }

    #[test]
    fn spellings_of_a_duration() {
        for text in ["1.5", "1.5s", "1.5 s", "1500ms"] {
            assert_eq!(duration(&node(text)).unwrap(), Ticks::from_seconds(1.5), "{text}");
        }
        assert!(duration(&node("-1s")).unwrap_err().message.contains("negative"));
    }
}
