//! The functions that expressions can call.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::NumberFormat;
use super::evaluate::number;
use crate::source::{Content, Node, Result, Span, Style};
use crate::value::lerp;

#[derive(Debug)]
pub struct Function {
    pub usage: &'static str,
    pub doc: &'static str,
    pub arguments: RangeInclusive<usize>,
    body: Implementation,
}

#[derive(Debug)]
enum Implementation {
    Unary(fn(f64) -> f64),
    Numbers(fn(&[f64]) -> f64),
    /// Takes numbers, or one list of them.
    Fold(fn(f64, f64) -> f64),
    Nodes(fn(&[Node], Span) -> Result<Content>),
}

const fn unary(usage: &'static str, doc: &'static str, body: fn(f64) -> f64) -> Function {
    Function { usage, doc, arguments: 1..=1, body: Implementation::Unary(body) }
}

const fn numbers(
    usage: &'static str,
    doc: &'static str,
    arguments: RangeInclusive<usize>,
    body: fn(&[f64]) -> f64,
) -> Function {
    Function { usage, doc, arguments, body: Implementation::Numbers(body) }
}

const fn fold(usage: &'static str, doc: &'static str, body: fn(f64, f64) -> f64) -> Function {
    Function { usage, doc, arguments: 1..=usize::MAX, body: Implementation::Fold(body) }
}

pub static ALL: &[Function] = &[
    unary("abs(x)", "The distance from zero.", f64::abs),
    unary("sign(x)", "-1, 0 or 1.", |x| if x == 0.0 { 0.0 } else { x.signum() }),
    unary("floor(x)", "Rounds down.", f64::floor),
    unary("ceil(x)", "Rounds up.", f64::ceil),
    unary("trunc(x)", "Rounds toward zero.", f64::trunc),
    numbers("round(x, decimals)", "Rounds to so many decimals, by default none.", 1..=2, |n| {
        let scale = 10_f64.powf(n.get(1).copied().unwrap_or(0.0));
        (n[0] * scale).round() / scale
    }),
    unary("sqrt(x)", "The square root.", f64::sqrt),
    unary("cbrt(x)", "The cube root.", f64::cbrt),
    numbers("pow(x, y)", "`x` to the power `y`.", 2..=2, |n| n[0].powf(n[1])),
    unary("exp(x)", "`e` to the power `x`.", f64::exp),
    unary("ln(x)", "The natural logarithm.", f64::ln),
    numbers("log(x, base)", "The logarithm, by default the natural one.", 1..=2, |n| {
        n.get(1).map_or(n[0].ln(), |base| n[0].log(*base))
    }),
    unary("log2(x)", "The logarithm to base 2.", f64::log2),
    unary("log10(x)", "The logarithm to base 10.", f64::log10),
    unary("sin(radians)", "The sine.", f64::sin),
    unary("cos(radians)", "The cosine.", f64::cos),
    unary("tan(radians)", "The tangent.", f64::tan),
    unary("asin(x)", "The inverse sine, in radians.", f64::asin),
    unary("acos(x)", "The inverse cosine, in radians.", f64::acos),
    unary("atan(x)", "The inverse tangent, in radians.", f64::atan),
    numbers("atan2(y, x)", "The direction of a point, in radians.", 2..=2, |n| n[0].atan2(n[1])),
    unary("sinh(x)", "The hyperbolic sine.", f64::sinh),
    unary("cosh(x)", "The hyperbolic cosine.", f64::cosh),
    unary("tanh(x)", "The hyperbolic tangent.", f64::tanh),
    unary("deg(radians)", "Radians as degrees.", f64::to_degrees),
    unary("rad(degrees)", "Degrees as radians.", f64::to_radians),
    numbers("hypot(x, y)", "The distance of a point from the origin.", 2..=2, |n| n[0].hypot(n[1])),
    fold("min(a, b)", "The least of several numbers, or of a list.", f64::min),
    fold("max(a, b)", "The greatest of several numbers, or of a list.", f64::max),
    fold("sum(list)", "The total of a list, or of several numbers.", |a, b| a + b),
    numbers("clamp(x, low, high)", "`x`, kept from `low` to `high`.", 3..=3, |n| n[0].max(n[1]).min(n[2])),
    numbers("lerp(from, to, t)", "The number that is the fraction `t` of the way.", 3..=3, |n| lerp(n[0], n[1], n[2])),
    numbers(
        "random(seed, low, high)",
        "The same in every run. The seed and the range, 0 to 1, are optional.",
        1..=3,
        |n| match n {
            [seed, low, high] => lerp(*low, *high, random(*seed)),
            _ => random(n[0]),
        },
    ),
    Function {
        usage: "len(list)",
        doc: "How many items, entries or characters there are.",
        arguments: 1..=1,
        body: Implementation::Nodes(length),
    },
    Function {
        usage: "format(n, \"$,.0f\")",
        doc: "A number as text, here with a currency sign, thousands and no decimals.",
        arguments: 2..=2,
        body: Implementation::Nodes(format),
    },
];

impl Function {
    pub fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }

    pub(super) fn call(&self, arguments: &[Node], span: Span) -> Result<Content> {
        let numbers =
            |nodes: &[Node]| nodes.iter().map(|node| number(node, span)).collect::<Result<SmallVec<[f64; 3]>>>();
        Ok(Content::Number(match self.body {
            Implementation::Unary(body) => body(number(&arguments[0], span)?),
            Implementation::Numbers(body) => body(&numbers(arguments)?),
            Implementation::Fold(body) => {
                let nodes = if let [only] = arguments { only.one_or_many() } else { arguments };
                numbers(nodes)?.into_iter().reduce(body).unwrap_or(0.0)
            }
            Implementation::Nodes(body) => return body(arguments, span),
        }))
    }
}

/// From 0 to just below 1, and the same on every machine and in every version: SplitMix64's mixing of the seed.
fn random(seed: f64) -> f64 {
    let stir = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
    let bits = (seed + 0.0).to_bits().wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = stir(stir(stir(bits, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1);
    (bits >> 11) as f64 / (1_u64 << 53) as f64
}

fn length(arguments: &[Node], _: Span) -> Result<Content> {
    Ok(Content::Number(match &arguments[0].content {
        Content::List(items) => items.len(),
        Content::Map(entries) => entries.len(),
        _ => arguments[0].text().unwrap_or_default().chars().count(),
    } as f64))
}

fn format(arguments: &[Node], span: Span) -> Result<Content> {
    let text = NumberFormat::read(&arguments[1])?.apply(number(&arguments[0], span)?);
    Ok(Content::Text(text.into(), Style::Computed))
}
