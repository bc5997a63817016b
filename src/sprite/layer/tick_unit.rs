//! The step that `ticks` chooses for an axis, and how its multiples are written.

use std::f64::consts::PI;

use crate::source::{Node, Result};
use crate::sprite::ticks::short_text;
use crate::value::{Unit, read};

/// Fractions with larger denominators are written as decimals.
const MAX_DENOMINATOR: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TickUnit {
    pub size: f64,
    notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Notation {
    /// Down to this power of ten.
    Decimal(f64),
    /// The size is so many parts of so many, times this symbol.
    Fraction(i64, i64, &'static str),
}

impl TickUnit {
    /// Reads `ticks`: one step for both axes, or a pair. A lone multiple of pi is for x, since y is seldom an angle.
    pub fn read_pair(node: &Node) -> Result<[Option<Self>; 2]> {
        match node.one_or_many() {
            [x, y] => Ok([Self::read(x)?, Self::read(y)?]),
            [both] => {
                let unit = Self::read(both)?;
                Ok([unit, unit.filter(|unit| !matches!(unit.notation, Notation::Fraction(_, _, "π")))])
            }
            _ => Err(node.expected("a step, or a pair of them for x and y, such as `[pi/2, 1]`")),
        }
    }

    fn read(node: &Node) -> Result<Option<Self>> {
        if node.text().as_deref() == Some("auto") {
            return Ok(None);
        }
        let size = read::number(node, Unit::Plain).ok().or_else(|| parse(&node.text()?));
        let size = size.filter(|size| (1e-12..=read::LARGEST).contains(size));
        size.map(|size| Some(Self::of(size)))
            .ok_or_else(|| node.expected("a step above 0, such as `0.5`, `1/3` or `pi/2`, or `auto`"))
    }

    fn of(size: f64) -> Self {
        let is_whole = |number: f64| (number - number.round()).abs() < 1e-9 * number && number < 1e6;
        let decimals = (0..=15).map(|digits| 10_f64.powi(-digits)).find(|last| is_whole(size / last) || size >= 1e6);
        let fraction = |one: f64, symbol| {
            let parts = (1..=MAX_DENOMINATOR).find(|parts| is_whole(size / one * f64::from(*parts)))?;
            Some(Notation::Fraction((size / one * f64::from(parts)).round() as i64, parts.into(), symbol))
        };
        let notation = decimals.map(Notation::Decimal).or_else(|| fraction(PI, "π")).or_else(|| fraction(1.0, ""));
        Self { size, notation: notation.unwrap_or(Notation::Decimal(size / 100.0)) }
    }

    /// The label of a whole number of steps, on an axis that reaches to `largest` of them.
    pub fn text(self, steps: f64, largest: f64) -> String {
        let (above, below, symbol) = match self.notation {
            Notation::Fraction(parts, of, symbol) if steps != 0.0 && steps.abs() < 1e9 => {
                (steps as i64 * parts, of, symbol)
            }
            Notation::Fraction(..) => return short_text(steps * self.size, self.size, largest * self.size, false),
            Notation::Decimal(last) => {
                // A whole step is as precise as its own trailing zeros, so that 5000 is written 5k.
                let round =
                    (0..15).map(|zeros| last * 10_f64.powi(zeros)).take_while(|it| (self.size / it).fract() == 0.0);
                return short_text(steps * self.size, round.last().unwrap_or(last), largest * self.size, false);
            }
        };
        let common = (1..=below).rev().find(|by| above % by == 0 && below % by == 0).unwrap_or(1);
        let (sign, above, below) = (if above < 0 { "−" } else { "" }, above.abs() / common, below / common);
        let count = if above == 1 && !symbol.is_empty() { String::new() } else { above.to_string() };
        if below == 1 { format!("{sign}{count}{symbol}") } else { format!("{sign}{count}{symbol}/{below}") }
    }
}

/// A step such as `pi`, `2pi`, `2 * pi / 3` or `1/3`.
fn parse(text: &str) -> Option<f64> {
    let text = text.replace(' ', "").replace('π', "pi");
    let (above, below) = text.split_once('/').unwrap_or((&text, "1"));
    let above = match above.strip_suffix("pi").map(|factor| factor.trim_end_matches('*')) {
        Some("") => PI,
        Some(factor) => factor.parse::<f64>().ok()? * PI,
        None => above.parse().ok()?,
    };
    Some(above / below.parse::<f64>().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multiples_are_written_as_the_step_is() {
        let labels = |step: &str| {
            let unit = TickUnit::of(parse(step).unwrap());
            [-1.0, 0.0, 1.0, 2.0, 3.0].map(|steps| unit.text(steps, 3.0)).join(" ")
        };
        assert_eq!(labels("pi/2"), "−π/2 0 π/2 π 3π/2");
        assert_eq!(labels("2 * π / 3"), "−2π/3 0 2π/3 4π/3 2π");
        assert_eq!(labels("1/3"), "−1/3 0 1/3 2/3 1");
        assert_eq!(labels("0.25"), "−0.25 0 0.25 0.5 0.75");
        assert_eq!(labels("5000"), "−5k 0 5k 10k 15k");
    }
}
