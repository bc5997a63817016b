//! Round numbers along an axis, and their text.

use crate::source::{Node, Span};
use crate::value::expr::NumberFormat;

/// However large an axis is drawn, it has no more ticks than this.
const MAX_TICKS: f64 = 200.0;

/// The distance between ticks: 1, 2 or 5 times a power of ten.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TickStep {
    digit: f64,
    exponent: i32,
}

impl TickStep {
    /// The smallest step that cuts `from` to `to` into no more than `parts`.
    pub fn cutting([from, to]: [f64; 2], parts: f64) -> Self {
        // Below a part in 10^13, neighbouring ticks would be one number.
        let finest = (from.abs().max(to.abs()) * 1e-13).max(1e-30);
        Self::at_least(((to - from).abs() / parts.clamp(1.0, MAX_TICKS)).max(finest))
    }

    pub fn at_least(least: f64) -> Self {
        let mut step = Self { digit: 1.0, exponent: least.log10().floor().clamp(-300.0, 300.0) as i32 };
        for _ in 0..3 {
            step = if step.size() < least * (1.0 - 1e-9) { step.next() } else { step };
        }
        step
    }

    #[must_use]
    pub fn next(self) -> Self {
        match self.digit as u8 {
            1 => Self { digit: 2.0, ..self },
            2 => Self { digit: 5.0, ..self },
            _ => Self { digit: 1.0, exponent: self.exponent + 1 },
        }
    }

    /// Its place among all steps, counting from the step 1.
    pub fn rank(self) -> i32 {
        3 * self.exponent + self.digit as i32 / 2
    }

    pub fn of_rank(rank: i32) -> Self {
        Self { digit: [1.0, 2.0, 5.0][rank.rem_euclid(3) as usize], exponent: rank.div_euclid(3) }
    }

    /// Whether a value is one of its ticks.
    pub fn has(self, value: f64) -> bool {
        self.times((value / self.size()).round()) == value
    }

    pub fn size(self) -> f64 {
        self.times(1.0)
    }

    /// Rounded once, so that one value is the same number whatever step it is a multiple of.
    fn times(self, count: f64) -> f64 {
        let power = 10_f64.powi(self.exponent.abs());
        0.0 + if self.exponent < 0 { count * self.digit / power } else { count * self.digit * power }
    }

    /// The narrowest range between two ticks that holds `low` to `high`.
    pub fn around(self, [low, high]: [f64; 2]) -> [f64; 2] {
        [self.times((low / self.size() + 1e-9).floor()), self.times((high / self.size() - 1e-9).ceil())]
    }

    /// The ticks from the lower end of a range to its higher.
    pub fn ticks(self, [from, to]: [f64; 2]) -> impl Iterator<Item = f64> + Clone {
        let (first, last) = ((from.min(to) / self.size() - 1e-9).ceil(), (from.max(to) / self.size() + 1e-9).floor());
        (0..(last - first + 1.0).clamp(0.0, 2.0 * MAX_TICKS) as u32).map(move |n| self.times(first + f64::from(n)))
    }
}

/// A number to the nearest `precision`. One of a set whose `largest` is long gets a letter or an exponent.
pub fn short_text(value: f64, precision: f64, largest: f64, is_grouped: bool) -> String {
    let digits_down_to = |precision: f64, size: f64| (size.log10().floor() - precision.log10().floor()).max(0.0);
    let (unit, letter) = match largest {
        _ if value == 0.0 => return "0".to_owned(),
        1e15.. | ..1e-4 => {
            let format = format!(".{}~e", digits_down_to(precision, value.abs()).min(14.0));
            return formatted(value, &format);
        }
        _ => [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")]
            .into_iter()
            .find(|(unit, _)| largest >= f64::max(*unit, 1e4) && precision >= unit / 100.0 && precision >= 1e3)
            .unwrap_or((1.0, "")),
    };
    let grouping = if is_grouped || largest >= 1e4 { "," } else { "" };
    formatted(value / unit, &format!("{grouping}.{}~f", digits_down_to(precision / unit * 1.001, 1.0))) + letter
}

fn formatted(value: f64, format: &str) -> String {
    NumberFormat::read(&Node::computed(Span::default(), format)).unwrap_or_default().apply(value).replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(range: [f64; 2], parts: f64) -> String {
        let step = TickStep::cutting(range, parts);
        let [low, high] = step.around(range);
        let text = |tick| short_text(tick, step.size(), high.max(-low), false);
        step.ticks([low, high]).map(text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_short() {
        assert_eq!(labels([0.0, 87.0], 5.0), "0 20 40 60 80 100");
        assert_eq!(labels([-0.13, 0.3], 5.0), "−0.2 −0.1 0 0.1 0.2 0.3");
        assert_eq!(labels([0.0, 1.4e6], 3.0), "0 0.5M 1M 1.5M");
        assert_eq!(labels([0.0, 3e4], 3.0), "0 10k 20k 30k");
        assert_eq!(labels([1990.0, 2020.0], 3.0), "1990 2000 2010 2020");
        assert_eq!(labels([1e6, 1e6 + 2.0], 2.0), "1,000,000 1,000,001 1,000,002");
        assert_eq!(labels([0.0, 2e-7], 2.0), "0 1e−7 2e−7");
    }

    #[test]
    fn a_tick_is_one_number_at_every_step() {
        let ticks = |parts| TickStep::cutting([0.0, 1.0], parts).ticks([0.0, 1.0]).collect::<Vec<_>>();
        assert!(ticks(5.0).iter().all(|tick| ticks(20.0).contains(tick) && ticks(10.0).contains(tick)));
    }
}
