//! CSS text as statements, and values as terms.
//!
//! raffia gives up at the first fault, where a browser skips one statement. So the text is cut into statements here,
//! and raffia reads each by itself.

use std::borrow::Cow;
use std::fmt;

use raffia::ast::{
    CalcOperatorKind, ComponentValue, ComponentValues, DelimiterKind, FunctionName, InterpolableIdent, InterpolableStr,
    UrlValue,
};
use raffia::{Parse, Parser, Syntax};

/// raffia backtracks, so its time doubles with each level of brackets in faulty text.
const MAX_BRACKETS: usize = 12;
/// Of one value or selector, not counting strings and URLs.
const MAX_BYTES: usize = 1 << 16;

/// A declaration, or a rule with its block.
pub struct CssStatement<'a> {
    pub head: &'a str,
    pub block: Option<&'a str>,
}

#[derive(Clone, Debug)]
pub struct CssDeclaration<'a> {
    /// In lower case, unless it is a custom property.
    pub name: Cow<'a, str>,
    pub value: &'a str,
    pub is_important: bool,
    /// The byte of the file at which the element or attribute that holds it starts.
    pub holder: usize,
}

/// A part of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum CssTerm {
    /// A name, or a colour with its `#`.
    Word(String),
    Quoted(String),
    /// With its unit in lower case, which may be `%` or nothing.
    Number(f64, String),
    Url(String),
    /// With its name in lower case.
    Function(String, Vec<Self>),
    /// An operator of `calc()`, with its two operands.
    Operation(char, Vec<Self>),
    Comma,
    Slash,
}

/// The bytes that are outside comments, strings and URLs, each with its index. A string counts as its first quote.
fn structure(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        while bytes.get(at..)?.starts_with(b"/*") {
            at = text[at + 2..].find("*/").map_or(text.len(), |end| at + end + 4);
        }
        let (start, byte) = (at, *bytes.get(at)?);
        at += 1;
        match byte {
            b'\\' => at += 1,
            b'"' | b'\'' => {
                while bytes.get(at).is_some_and(|next| *next != byte && *next != b'\n') {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
            }
            b'(' if start >= 3
                && bytes[start - 3..start].eq_ignore_ascii_case(b"url")
                && !text[at..].trim_start().starts_with(['"', '\'']) =>
            {
                at = text[at..].find(')').map_or(text.len(), |end| at + end);
            }
            _ => {}
        }
        Some((start, byte))
    })
}

/// The statements of a style sheet, a block or a `style` attribute.
pub fn statements(text: &str) -> Vec<CssStatement<'_>> {
    let mut found = Vec::new();
    let (mut start, mut block_start) = (None, None);
    // What would close each open bracket. Any other closing bracket is part of a faulty value.
    let mut closers = Vec::new();
    let mut finish = |start: Option<usize>, block_start: Option<usize>, end: usize| {
        if let Some(start) = start {
            let head = text[start..block_start.unwrap_or(end)].trim_end();
            found.push(CssStatement { head, block: block_start.map(|brace| &text[brace + 1..end]) });
        }
    };
    for (at, byte) in structure(text).filter(|(_, byte)| !byte.is_ascii_whitespace()) {
        match (byte, &closers[..]) {
            (b';' | b'}', []) => finish(start.take(), None, at),
            (b'}', [b'}']) => finish(start.take(), block_start.take(), at),
            (b'{', []) => block_start = Some(at),
            (_, []) => start = start.or(Some(at)),
            _ => {}
        }
        match byte {
            b'{' => closers.push(b'}'),
            b'(' => closers.push(b')'),
            b'[' => closers.push(b']'),
            _ => _ = closers.pop_if(|closer| *closer == byte),
        }
    }
    finish(start, block_start, text.len());
    found
}

impl<'a> CssStatement<'a> {
    pub fn declaration(&self, holder: usize) -> Option<CssDeclaration<'a>> {
        let (name, value) = self.head.split_once(':').filter(|_| self.block.is_none())?;
        let name = name.trim_end();
        let is_folded = name.starts_with("--") || !name.bytes().any(|byte| byte.is_ascii_uppercase());
        let name = if is_folded { name.into() } else { name.to_ascii_lowercase().into() };
        let mark = structure(value).find(|(_, byte)| *byte == b'!').map(|(at, _)| at);
        let value = value[..mark.unwrap_or(value.len())].trim();
        Some(CssDeclaration { name, value, is_important: mark.is_some(), holder })
    }
}

/// The declarations of a block or a `style` attribute.
pub fn declarations(text: &str, holder: usize) -> Vec<CssDeclaration<'_>> {
    statements(text).iter().filter_map(|statement| statement.declaration(holder)).collect()
}

/// Has raffia read the start of `text`.
pub fn parse<'s, T: Parse<'s, 's>>(text: &'s str) -> Option<T> {
    let mut depth = 0_usize;
    for (count, (_, byte)) in structure(text).enumerate() {
        depth = (depth + usize::from(b"([".contains(&byte))).saturating_sub(b")]".contains(&byte).into());
        if depth > MAX_BRACKETS || count > MAX_BYTES {
            return None;
        }
    }
    Parser::new(text, Syntax::Css).parse().ok()
}

pub fn name<'a>(ident: &'a InterpolableIdent) -> &'a str {
    if let InterpolableIdent::Literal(ident) = ident { &ident.name } else { "" }
}

pub fn string<'a>(string: &'a InterpolableStr) -> &'a str {
    if let InterpolableStr::Literal(string) = string { &string.value } else { "" }
}

pub fn terms(value: &str) -> Option<Vec<CssTerm>> {
    parse::<ComponentValues>(value)?.values.iter().map(CssTerm::new).collect()
}

/// The terms as CSS again.
pub fn written(terms: &[CssTerm]) -> String {
    terms.iter().map(CssTerm::to_string).collect::<Vec<_>>().join(" ")
}

/// The stretches between commas.
pub fn arguments(terms: &[CssTerm]) -> impl Iterator<Item = &[CssTerm]> {
    terms.split(|term| *term == CssTerm::Comma)
}

impl CssTerm {
    pub fn new(value: &ComponentValue) -> Option<Self> {
        let number = |raw: &str, unit: &str| Some(Self::Number(raw.parse().ok()?, unit.to_ascii_lowercase()));
        Some(match value {
            ComponentValue::InterpolableIdent(ident) => Self::Word(name(ident).to_owned()),
            ComponentValue::HexColor(color) => Self::Word(format!("#{}", color.value)),
            ComponentValue::InterpolableStr(text) => Self::Quoted(string(text).to_owned()),
            ComponentValue::Number(it) => number(it.raw, "")?,
            ComponentValue::Percentage(it) => number(it.value.raw, "%")?,
            ComponentValue::Dimension(it) => number(it.value.raw, &it.unit.name)?,
            ComponentValue::Url(url) => Self::Url(match url.value.as_ref()? {
                UrlValue::Raw(raw) => raw.value.trim().to_owned(),
                UrlValue::Str(text) => string(text).to_owned(),
                _ => return None,
            }),
            ComponentValue::Function(function) => {
                let FunctionName::Ident(ident) = &function.name else { return None };
                let arguments = function.args.iter().map(Self::new).collect::<Option<_>>()?;
                Self::Function(name(ident).to_ascii_lowercase(), arguments)
            }
            ComponentValue::Calc(calc) => {
                let operator = match calc.op.kind {
                    CalcOperatorKind::Plus => '+',
                    CalcOperatorKind::Minus => '-',
                    CalcOperatorKind::Multiply => '*',
                    CalcOperatorKind::Division => '/',
                };
                Self::Operation(operator, vec![Self::new(&calc.left)?, Self::new(&calc.right)?])
            }
            ComponentValue::Delimiter(delimiter) => match delimiter.kind {
                DelimiterKind::Comma => Self::Comma,
                DelimiterKind::Solidus => Self::Slash,
                DelimiterKind::Semicolon => return None,
            },
            _ => return None,
        })
    }

    pub fn is(&self, keyword: &str) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case(keyword))
    }
}

impl fmt::Display for CssTerm {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Word(word) => out.write_str(word),
            Self::Quoted(text) => write!(out, "\"{}\"", text.replace(['"', '\\', '\n'], " ")),
            Self::Number(number, unit) => write!(out, "{number}{unit}"),
            Self::Url(url) if url.contains([' ', '(', ')']) => write!(out, "url('{url}')"),
            Self::Url(url) => write!(out, "url({url})"),
            Self::Function(name, terms) => write!(out, "{name}({})", written(terms)),
            Self::Operation(operator, operands) => {
                let operands: Vec<_> = operands.iter().map(Self::to_string).collect();
                write!(out, "({})", operands.join(&format!(" {operator} ")))
            }
            Self::Comma => out.write_str(","),
            Self::Slash => out.write_str("/"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_order_of_brackets_is_cut_into_statements() {
        const SIGNS: [char; 8] = ['a', ';', '{', '}', '(', ')', '\\', 'é'];
        for number in 0..8_usize.pow(6) {
            let text: String = (0..6).map(|digit| SIGNS[number >> (3 * digit) & 7]).collect();
            assert!(statements(&text).iter().all(|statement| !statement.head.is_empty()), "{text}");
        }
    }
}
