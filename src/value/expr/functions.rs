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
    pub arguments: RangeInclusive<usize>,
    body: Body,
}

#[derive(Debug)]
enum Body {
    Unary(fn(f64) -> f64),
    Numbers(fn(&[f64]) -> f64),
    /// Takes numbers, or one list of them.
    Fold(fn(f64, f64) -> f64),
    Nodes(fn(&[Node], Span) -> Result<Content>),
}

const fn unary(usage: &'static str, body: fn(f64) -> f64) -> Function {
    Function { usage, arguments: 1..=1, body: Body::Unary(body) }
}

const fn numbers(usage: &'static str, arguments: RangeInclusive<usize>, body: fn(&[f64]) -> f64) -> Function {
    Function { usage, arguments, body: Body::Numbers(body) }
}

const fn fold(usage: &'static str, body: fn(f64, f64) -> f64) -> Function {
    Function { usage, arguments: 1..=usize::MAX, body: Body::Fold(body) }
}

pub(super) static ALL: &[Function] = &[
    unary("abs(x)", f64::abs),
    unary("sign(x)", |x| if x == 0.0 { 0.0 } else { x.signum() }),
    unary("floor(x)", f64::floor),
    unary("ceil(x)", f64::ceil),
    unary("trunc(x)", f64::trunc),
    numbers("round(x, decimals)", 1..=2, |n| {
        let scale = 10_f64.powf(n.get(1).copied().unwrap_or(0.0));
        (n[0] * scale).round() / scale
    }),
    unary("sqrt(x)", f64::sqrt),
    unary("cbrt(x)", f64::cbrt),
    numbers("pow(x, y)", 2..=2, |n| n[0].powf(n[1])),
    unary("exp(x)", f64::exp),
    unary("ln(x)", f64::ln),
    numbers("log(x, base)", 1..=2, |n| n.get(1).map_or(n[0].ln(), |base| n[0].log(*base))),
    unary("log2(x)", f64::log2),
    unary("log10(x)", f64::log10),
    unary("sin(radians)", f64::sin),
    unary("cos(radians)", f64::cos),
    unary("tan(radians)", f64::tan),
    unary("asin(x)", f64::asin),
    unary("acos(x)", f64::acos),
    unary("atan(x)", f64::atan),
    numbers("atan2(y, x)", 2..=2, |n| n[0].atan2(n[1])),
    unary("sinh(x)", f64::sinh),
    unary("cosh(x)", f64::cosh),
    unary("tanh(x)", f64::tanh),
    unary("deg(radians)", f64::to_degrees),
    unary("rad(degrees)", f64::to_radians),
    numbers("hypot(x, y)", 2..=2, |n| n[0].hypot(n[1])),
    fold("min(a, b)", f64::min),
    fold("max(a, b)", f64::max),
    fold("sum(list)", |a, b| a + b),
    numbers("clamp(x, low, high)", 3..=3, |n| n[0].max(n[1]).min(n[2])),
    numbers("lerp(from, to, t)", 3..=3, |n| lerp(n[0], n[1], n[2])),
    numbers("random(seed, low, high)", 1..=3, |n| match n {
        [seed, low, high] => lerp(*low, *high, random(*seed)),
        _ => random(n[0]),
    }),
    Function { usage: "len(list)", arguments: 1..=1, body: Body::Nodes(length) },
    Function { usage: "format(n, \"$,.0f\")", arguments: 2..=2, body: Body::Nodes(format) },
];

impl Function {
    pub(super) fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }

    pub(super) fn call(&self, arguments: &[Node], span: Span) -> Result<Content> {
        let numbers =
            |nodes: &[Node]| nodes.iter().map(|node| number(node, span)).collect::<Result<SmallVec<[f64; 3]>>>();
        Ok(Content::Number(match self.body {
            Body::Unary(body) => body(number(&arguments[0], span)?),
            Body::Numbers(body) => body(&numbers(arguments)?),
            Body::Fold(body) => {
                let nodes = if let [only] = arguments { only.one_or_many() } else { arguments };
                numbers(nodes)?.into_iter().reduce(body).unwrap_or(0.0)
            }
            Body::Nodes(body) => return body(arguments, span),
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
