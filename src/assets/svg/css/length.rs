//! Lengths, angles and `calc()`.

use kurbo::Size;

use super::syntax::{CssTerm, arguments};

/// What a percentage is of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PercentBasis {
    Horizontal,
    Vertical,
    Diagonal,
}

/// What relative units are relative to, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct LengthUnits {
    pub font_size: f64,
    pub root_font_size: f64,
    pub viewport: Size,
}

impl PercentBasis {
    pub fn of(self, size: Size) -> f64 {
        match self {
            Self::Horizontal => size.width,
            Self::Vertical => size.height,
            Self::Diagonal => size.width.hypot(size.height) / std::f64::consts::SQRT_2,
        }
    }
}

impl LengthUnits {
    /// A length in pixels, an angle in degrees, or a plain number. `whole` is what 100% comes to.
    pub fn evaluate(&self, term: &CssTerm, whole: f64) -> Option<f64> {
        let value = match term {
            CssTerm::Number(number, unit) => number * self.unit(unit, whole)?,
            CssTerm::Word(_) if term.is("pi") => std::f64::consts::PI,
            CssTerm::Operation(operator, operands) => {
                let [left, right] = &operands[..] else { return None };
                let (left, right) = (self.evaluate(left, whole)?, self.evaluate(right, whole)?);
                match operator {
                    '+' => left + right,
                    '-' => left - right,
                    '*' => left * right,
                    _ => left / right,
                }
            }
            CssTerm::Function(name, terms) => {
                let value = |terms: &[CssTerm]| if let [term] = terms { self.evaluate(term, whole) } else { None };
                let values: Vec<f64> = arguments(terms).map(value).collect::<Option<_>>()?;
                match (name.as_str(), &values[..]) {
                    ("calc", [value]) => *value,
                    ("min", _) => values.into_iter().reduce(f64::min)?,
                    ("max", _) => values.into_iter().reduce(f64::max)?,
                    ("clamp", [least, value, most]) => value.min(*most).max(*least),
                    _ => return None,
                }
            }
            _ => return None,
        };
        value.is_finite().then_some(value)
    }

    fn unit(&self, unit: &str, whole: f64) -> Option<f64> {
        Some(match unit {
            "" | "px" | "deg" => 1.0,
            "%" => whole / 100.0,
            "em" => self.font_size,
            "ex" | "ch" => self.font_size / 2.0,
            "rem" => self.root_font_size,
            "vw" => self.viewport.width / 100.0,
            "vh" => self.viewport.height / 100.0,
            "vmin" => self.viewport.min_side() / 100.0,
            "vmax" => self.viewport.max_side() / 100.0,
            "in" => 96.0,
            "cm" => 96.0 / 2.54,
            "mm" => 96.0 / 25.4,
            "q" => 96.0 / 101.6,
            "pt" => 96.0 / 72.0,
            "pc" => 16.0,
            "rad" => 1.0_f64.to_degrees(),
            "grad" => 0.9,
            "turn" => 360.0,
            _ => return None,
        })
    }

    /// A length in a unit that usvg knows. Those that it knows stay, since a `use` may change what they are of.
    pub fn lowered(&self, term: &CssTerm, axis: PercentBasis) -> Option<CssTerm> {
        match term {
            CssTerm::Number(_, unit) if ["", "px", "%", "em", "ex"].contains(&unit.as_str()) => Some(term.clone()),
            CssTerm::Word(_) | CssTerm::Comma => Some(term.clone()),
            _ => Some(CssTerm::Number(self.evaluate(term, axis.of(self.viewport))?, String::new())),
        }
    }

    /// A `<position>` of one or two terms, such as `left 20%`, in a box of `size`.
    pub fn position(&self, terms: &[CssTerm], size: Size) -> Option<kurbo::Vec2> {
        let center = CssTerm::Word("center".to_owned());
        let (mut x, mut y) = (terms.first().unwrap_or(&center), terms.get(1).unwrap_or(&center));
        if x.is("top") || x.is("bottom") || y.is("left") || y.is("right") {
            std::mem::swap(&mut x, &mut y);
        }
        let along = |term: &CssTerm, whole: f64| {
            let keywords = [("left", 0.0), ("top", 0.0), ("center", 0.5), ("right", 1.0), ("bottom", 1.0)];
            let share = keywords.iter().find(|(keyword, _)| term.is(keyword));
            share.map(|(_, share)| share * whole).or_else(|| self.evaluate(term, whole))
        };
        Some((along(x, size.width)?, along(y, size.height)?).into())
    }
}
