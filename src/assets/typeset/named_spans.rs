//! `[the cost]{#cost}` in markdown, which the parser does not know.

use crate::value::expr::is_name;

/// Stands before the `[` and after the `]` of a named span while the text is parsed. It is a noncharacter.
pub const EDGE: char = '\u{fdd1}';

pub enum Segment<'a> {
    Text(&'a str),
    Open,
    /// With the span's name.
    Close(&'a str),
}

/// The name that a text starts with, as in `{#cost} is high`, and what follows it.
fn leading_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("{#")?;
    let (name, rest) = text.split_at(text.find(|c: char| !is_name(c.encode_utf8(&mut [0; 4])))?);
    Some((name, rest.strip_prefix('}')?)).filter(|_| !name.is_empty())
}

/// Marks the edges of each named span. Its brackets stay, so that emphasis next to them is read as ever.
pub fn with_edges(text: &str) -> String {
    let (mut open, mut edges, mut is_escaped) = (Vec::new(), Vec::new(), false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'[' if !is_escaped => open.push(at),
            b']' if !is_escaped => {
                if let Some(start) = open.pop().filter(|_| leading_name(&text[at + 1..]).is_some()) {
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
pub fn segments(text: &str) -> Vec<Segment<'_>> {
    let mut found = Vec::new();
    for (index, piece) in text.split(EDGE).enumerate() {
        let rest = match (piece.strip_prefix('['), leading_name(piece)) {
            (Some(rest), _) if index > 0 => {
                found.push(Segment::Open);
                rest
            }
            (_, Some((name, rest))) if index > 0 => {
                if let Some(Segment::Text(before)) = found.last_mut() {
                    *before = before.strip_suffix(']').unwrap_or(before);
                }
                found.push(Segment::Close(name));
                rest
            }
            _ => piece,
        };
        found.push(Segment::Text(rest));
    }
    found
}
