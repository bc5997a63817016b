//! `[the cost]{#cost color=gold}`, which the parser does not know.

use peniko::color::{Rgba8, Srgb};

use crate::assets::typeset::Tone;
use crate::assets::typeset::paragraph::{Script, TextStyle};
use crate::value::css_color;
use crate::value::expr::is_name;

/// Stands before the `[` and after the `]` of a span while the text is parsed. It is a noncharacter.
pub const EDGE: char = '\u{fdd1}';
/// In bytes, so that a text full of `]{` is not searched to its end each time.
const LONGEST_ATTRIBUTES: usize = 400;

pub enum SpanToken<'a> {
    Text(&'a str),
    Open,
    Close(SpanAttributes<'a>),
}

/// What stands between a span's braces. Those that mean nothing here are dropped.
#[derive(Default)]
pub struct SpanAttributes<'a> {
    pub name: Option<&'a str>,
    style: TextStyle,
}

impl<'a> SpanAttributes<'a> {
    /// Those that a text starts with, as in `{#cost} is high`, and what follows them.
    fn leading(text: &'a str) -> Option<(Self, &'a str)> {
        let text = text.strip_prefix('{')?;
        let end = text[..text.floor_char_boundary(LONGEST_ATTRIBUTES)].find(['}', '\n'])?;
        let (mut list, after) = (text[..end].trim(), text[end..].strip_prefix('}')?);
        let mut attributes = Some(Self::default()).filter(|_| !list.is_empty())?;
        while !list.is_empty() {
            list = attributes.take(list)?.trim_start();
        }
        Some((attributes, after))
    }

    /// Takes in the first of a list, and gives the rest.
    fn take(&mut self, list: &'a str) -> Option<&'a str> {
        let (word, rest) = list.split_at(list.find([' ', '=']).unwrap_or(list.len()));
        let Some(value) = rest.strip_prefix('=') else {
            let (sign, name) = word.split_at_checked(1).filter(|(_, name)| is_name(name))?;
            match (sign, name) {
                ("#", _) => self.name = Some(name),
                (".", "sup") => self.style.script = Some(Script::Super),
                (".", "sub") => self.style.script = Some(Script::Sub),
                (".", "mark") => self.style.marked = true,
                (".", "underline") => self.style.underlined = true,
                (".", _) => {}
                _ => return None,
            }
            return Some(rest);
        };
        let (value, rest) = match value.chars().next()? {
            quote @ ('"' | '\'') => value[1..].split_once(quote)?,
            _ if value.split(' ').next()?.contains('(') => value.split_at(value.find(')')? + 1),
            _ => value.split_once(' ').unwrap_or((value, "")),
        };
        match word {
            "color" => self.style.tone = tone(value).unwrap_or_default(),
            "size" => self.style.size = factor(value),
            _ => {}
        }
        is_name(word).then_some(rest)
    }

    pub fn has_style(&self) -> bool {
        self.style != TextStyle::default()
    }

    /// The style of words in the span. A span inside it has been applied already, and keeps its colour.
    pub fn around(&self, inner: TextStyle) -> TextStyle {
        let own = self.style;
        let keeps_tone = inner.has_own_color || own.tone == Tone::Plain;
        TextStyle {
            tone: if keeps_tone { inner.tone } else { own.tone },
            has_own_color: inner.has_own_color || !keeps_tone,
            size: own.size.map(|size| (size * inner.size.unwrap_or(1.0)).clamp(0.1, 10.0)).or(inner.size),
            script: inner.script.or(own.script),
            marked: inner.marked || own.marked,
            underlined: inner.underlined || own.underlined,
            ..inner
        }
    }
}

fn tone(color: &str) -> Option<Tone> {
    match color {
        "accent" => Some(Tone::Accent(1.0)),
        "muted" => Some(Tone::MUTED),
        _ => css_color(color)
            .map(|color| color.to_alpha_color::<Srgb>().to_rgba8())
            .map(|it: Rgba8| Tone::Colored([it; 2])),
    }
}

/// `0.7`, `0.7em` or `70%`.
fn factor(size: &str) -> Option<f32> {
    let number = match size.strip_suffix('%') {
        Some(percent) => percent.parse::<f32>().ok()? / 100.0,
        None => size.trim_end_matches("em").parse().ok()?,
    };
    (number > 0.0).then_some(number)
}

/// Marks the edges of each span. Its brackets stay, so that emphasis next to them is read as ever.
pub fn with_edges(text: &str) -> String {
    let (mut open, mut edges, mut is_escaped) = (Vec::new(), Vec::new(), false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'[' if !is_escaped => open.push(at),
            b']' if !is_escaped => {
                if let Some(start) = open.pop().filter(|_| SpanAttributes::leading(&text[at + 1..]).is_some()) {
                    edges.extend([start, at + 1]);
                }
            }
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    edges.sort_unstable();
    let (mut marked, mut copied) = (String::new(), 0);
    for edge in edges {
        marked.push_str(&text[copied..edge]);
        marked.push(EDGE);
        copied = edge;
    }
    marked + &text[copied..]
}

/// Cuts a run of parsed text at the edges of spans, and drops their syntax.
pub fn span_tokens(text: &str) -> Vec<SpanToken<'_>> {
    let mut found = Vec::new();
    for (index, piece) in text.split(EDGE).enumerate() {
        let rest = match (piece.strip_prefix('['), SpanAttributes::leading(piece)) {
            (Some(rest), _) if index > 0 => {
                found.push(SpanToken::Open);
                rest
            }
            (_, Some((attributes, rest))) if index > 0 => {
                if let Some(SpanToken::Text(before)) = found.last_mut() {
                    *before = before.strip_suffix(']').unwrap_or(before);
                }
                found.push(SpanToken::Close(attributes));
                rest
            }
            _ => piece,
        };
        found.push(SpanToken::Text(rest));
    }
    found
}
