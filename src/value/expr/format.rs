//! Number formats such as `$,.0f`: a sign, a currency, zero padding, grouping, a precision and a type.

use crate::source::{Node, Result, number_text};

const MAX_DIGITS: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NumberFormat {
    plus: bool,
    currency: Option<char>,
    zeros: bool,
    width: usize,
    grouped: bool,
    precision: Option<usize>,
    /// Whether zeros at the end of the decimals are dropped.
    trimmed: bool,
    kind: Option<char>,
}

impl NumberFormat {
    pub fn read(node: &Node) -> Result<Self> {
        node.text()
            .and_then(|text| Self::parse(&text))
            .ok_or_else(|| node.expected("a format such as \"$,.0f\", \".1%\", \"+d\", \"03d\", \".2e\" or \".3~s\""))
    }

    fn parse(text: &str) -> Option<Self> {
        let mut chars = text.chars().peekable();
        let mut take = |options: &str| chars.next_if(|c| options.contains(*c));
        let (plus, currency, zeros) = (take("+").is_some(), take("$€£¥₹"), take("0").is_some());
        let number = |take: &mut dyn FnMut(&str) -> Option<char>| {
            std::iter::from_fn(|| take("0123456789")).collect::<String>().parse().ok().map(|n: usize| n.min(MAX_DIGITS))
        };
        let width = number(&mut take).unwrap_or(0);
        let grouped = take(",").is_some();
        let precision = if take(".").is_some() { Some(number(&mut take)?) } else { None };
        let (trimmed, kind) = (take("~").is_some(), take("fd%es"));
        chars.next().is_none().then_some(Self { plus, currency, zeros, width, grouped, precision, trimmed, kind })
    }

    pub fn apply(&self, number: f64) -> String {
        let (digits, suffix) = self.digits(number.abs());
        let digits = if self.trimmed && digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            &digits
        };
        let negative = number < 0.0 && digits.contains(|c| !"0.".contains(c));
        let mut prefix = String::from(if negative {
            "-"
        } else if self.plus {
            "+"
        } else {
            ""
        });
        prefix.extend(self.currency);
        let (whole, decimals) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
        let mut body = String::new();
        for (index, digit) in whole.char_indices() {
            body.extend((self.grouped && index > 0 && (whole.len() - index) % 3 == 0).then_some(','));
            body.push(digit);
        }
        body.extend([decimals, &suffix]);
        let width = self.width.saturating_sub(prefix.chars().count());
        if self.zeros { format!("{prefix}{body:0>width$}") } else { format!("{:>1$}", prefix + &body, self.width) }
    }

    fn digits(&self, size: f64) -> (String, String) {
        // Halves round away from zero, as people expect, where Rust's formatting would round them to even.
        let fixed =
            |size: f64, decimals: usize| format!("{:.decimals$}", if size == 0.0 { size } else { size.next_up() });
        let plain = |size: f64| self.precision.map_or_else(|| number_text(size), |decimals| fixed(size, decimals));
        match self.kind {
            Some('d') => (fixed(size, 0), String::new()),
            Some('%') => (plain(size * 100.0), "%".to_owned()),
            Some('e') => {
                let text = format!("{size:.0$e}", self.precision.unwrap_or(2));
                let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
                (digits.to_owned(), exponent.to_owned())
            }
            Some('s') => {
                let significant = self.precision.unwrap_or(3).max(1);
                let rounded: f64 = format!("{size:.0$e}", significant - 1).parse().unwrap_or(size);
                let magnitude = if rounded > 0.0 && rounded.is_finite() { rounded.log10().floor() as i32 } else { 0 };
                let step = magnitude.div_euclid(3).clamp(-3, 4);
                let decimals = (significant as i32 - 1 - (magnitude - 3 * step)).max(0) as usize;
                let prefix = ["n", "µ", "m", "", "k", "M", "G", "T"][(step + 3) as usize];
                (fixed(rounded / 1000_f64.powi(step), decimals), prefix.to_owned())
            }
            _ => (plain(size), String::new()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats() {
        for (number, format, expected) in [
            (1_234_567.89, "$,.0f", "$1,234,568"),
            (-1234.5, "€,.2f", "-€1,234.50"),
            (0.256, ".1%", "25.6%"),
            (2.5, "+d", "+3"),
            (7.0, "03d", "007"),
            (-0.01, ".0f", "0"),
            (1500.0, ".3~s", "1.5k"),
            (999_999.0, "$.2s", "$1.0M"),
            (12345.678, ".2e", "1.23e4"),
            (1234.5, ",", "1,234.5"),
        ] {
            assert_eq!(NumberFormat::parse(format).unwrap().apply(number), expected);
        }
        assert_eq!(NumberFormat::parse("%d items"), None);
    }
}
