//! Places where YAML does not read what the author meant, found by looking at the source again.

use std::ops::Range;

use super::{Code, Content, Diagnostic, Node, Sources, Span, Style};

/// Longer lines are generated, not typed.
const LONGEST_LINE: usize = 4096;

pub(super) struct Trap {
    /// The value as the author meant it.
    pub bytes: Range<usize>,
    pub message: String,
    pub hint: String,
}

/// The trap that is the real cause of an error.
pub(super) fn behind(error: &Diagnostic, sources: &Sources) -> Option<Trap> {
    let comment = || comment_after(error.span, sources);
    match error.code {
        _ if !error.is_error() => None,
        Code::BadValue | Code::BadPath => comment().or_else(|| pasted(error.span, 0, sources)),
        // The parser may notice only on the next line.
        Code::Syntax => pasted(error.span, 0, sources).or_else(|| pasted(error.span, 1, sources)),
        Code::UnknownAction | Code::UnknownType | Code::UnknownField => pasted(error.span, 0, sources),
        _ => None,
    }
}

/// What text that is pasted from a page or a chat brings along, on the line that is `above` the one of `span`.
fn pasted(span: Span, above: usize, sources: &Sources) -> Option<Trap> {
    const NO_BREAK_SPACE: char = '\u{a0}';
    let mut bytes = sources.line(span).1;
    for _ in 0..above {
        bytes = sources.line(Span { start: (bytes.start as u32).checked_sub(1)?, ..span }).1;
    }
    let line = &sources.text(span.file)[bytes.clone()];
    let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
    let after_key = line.split_once(':').map_or("", |(_, value)| value);
    let (message, hint) = if line.starts_with("```") {
        ("this line is a Markdown code fence, not YAML", "remove it, and the one that matches it")
    } else if [line.trim_start_matches([' ', '-']), after_key].iter().any(|rest| rest.starts_with(NO_BREAK_SPACE)) {
        ("this line has a non-breaking space where YAML needs a plain one", "type its spaces again")
    } else {
        return None;
    };
    Some(Trap { bytes, message: message.to_owned(), hint: hint.to_owned() })
}

/// A value at `start` whose first character means something to YAML.
pub(super) fn punctuated(text: &str, start: usize, in_braces: bool) -> Trap {
    let bytes = value_from(text, start, in_braces);
    let first = text[start..].chars().next().unwrap_or_default();
    Trap { message: format!("unquoted text cannot start with `{first}`"), hint: quote_it(&text[bytes.clone()]), bytes }
}

/// A warning if the text of `node` is probably not what was typed.
pub fn text_trap(node: &Node, is_latex: bool, sources: &Sources) -> Option<Diagnostic> {
    let trap = match &node.content {
        Content::Text(_, Style::Plain) | Content::Null => comment_after(node.span, sources)?,
        Content::Text(_, Style::Quoted) => swallowed_backslash(node.span, is_latex, sources)?,
        _ => return None,
    };
    Some(Diagnostic::warning(Code::BadValue, Span::new(node.span.file, trap.bytes), trap.message).hint(trap.hint))
}

/// A `#` right after the value at `span`, with no space behind it as a real comment would have.
fn comment_after(span: Span, sources: &Sources) -> Option<Trap> {
    let text = sources.text(span.file);
    let value = text.get(span.bytes())?;
    let rest = text[span.end as usize..].trim_start_matches([' ', '\t']);
    if !is_hashtag(rest) || value.ends_with(['"', '\'', ']', '}']) {
        return None;
    }
    let start = if value.is_empty() { text.len() - rest.len() } else { span.start as usize };
    Some(comment_trap(text, start, false))
}

fn is_hashtag(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

fn comment_trap(text: &str, start: usize, in_braces: bool) -> Trap {
    let bytes = value_from(text, start, in_braces);
    let value = &text[bytes.clone()];
    let message = match value.find(" #").filter(|_| !value.starts_with('#')) {
        Some(cut) => format!("` #` starts a YAML comment, so this is cut short to `{}`", &value[..cut]),
        None => format!("an unquoted `#` starts a YAML comment, so `{value}` is no value"),
    };
    Trap { hint: quote_it(value), bytes, message }
}

/// An escape such as the `\f` of `"\frac"`.
fn swallowed_backslash(span: Span, is_latex: bool, sources: &Sources) -> Option<Trap> {
    let source = sources.text(span.file).get(span.bytes())?.strip_prefix('"')?;
    let escapes = if is_latex { "abefvrtnNLP" } else { "abefv" };
    let mut rest = source;
    while let Some((_, after)) = rest.split_once('\\') {
        let word = &after[..after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len())];
        if word.len() > 1 && word.starts_with(|c| escapes.contains(c)) {
            let start = span.end as usize - after.len() - 1;
            let message = format!("double quotes turn the `\\{}` of `\\{word}` into a control character", &word[..1]);
            return Some(Trap { bytes: start..start + 1 + word.len(), message, hint: single_quote_it(source) });
        }
        rest = after.strip_prefix('\\').unwrap_or(after);
    }
    None
}

/// The first trap in `text[bytes]`, where the YAML parser gave up.
pub(super) fn in_unparsable(text: &str, bytes: Range<usize>, failed_at: usize) -> Option<Trap> {
    let (mut at, mut depth) = (bytes.start, 0);
    // Where the present plain scalar starts, and whether it follows a key.
    let (mut scalar, mut is_value) = (None, false);
    while let Some(c) = text.get(at..bytes.end)?.chars().next() {
        let rest = &text[at..];
        let spaced = rest[c.len_utf8()..].chars().next().is_none_or(char::is_whitespace);
        match c {
            '\n' => (scalar, is_value) = (None, false),
            '"' | '\'' if scalar.is_none() => at += rest[1..].find(c)? + 1,
            '#' if text[..at].ends_with(char::is_whitespace) => {
                if depth > 0 && is_hashtag(rest) && (is_value || text[..at].trim_end_matches(' ').ends_with(['[', ',']))
                {
                    return Some(comment_trap(text, scalar.unwrap_or(at), true));
                }
                at += rest.find('\n')? - 1;
            }
            '*' | '@' | '`' | '%' if scalar.is_none() && is_value && at == failed_at => {
                return Some(punctuated(text, at, depth > 0));
            }
            '[' if scalar.is_none() && is_value && depth == 0 && is_bracketed_text(rest) => {
                return Some(punctuated(text, at, false));
            }
            '{' | '[' if scalar.is_none() || depth > 0 => (depth, scalar, is_value) = (depth + 1, None, false),
            '}' | ']' if depth > 0 => (depth, scalar, is_value) = (depth - 1, None, false),
            ',' if depth > 0 => (scalar, is_value) = (None, false),
            ':' if spaced => match scalar.take().filter(|_| is_value) {
                Some(start) => {
                    let bytes = value_from(text, start, depth > 0);
                    let message = "a `: ` inside unquoted text starts another YAML mapping".to_owned();
                    return Some(Trap { hint: quote_it(&text[bytes.clone()]), bytes, message });
                }
                None => is_value = true,
            },
            '-' if spaced && scalar.is_none() => {}
            _ if c.is_whitespace() => {}
            _ => scalar = scalar.or(Some(at)),
        }
        at += c.len_utf8();
    }
    None
}

/// Whether a line such as `[draft] v2` goes on after its only brackets.
fn is_bracketed_text(text: &str) -> bool {
    let after = text.lines().next().and_then(|line| line.split_once(']')).map_or("", |(_, after)| after.trim_start());
    after.starts_with(char::is_alphanumeric)
}

/// The value that starts at `start`: up to the end of the line, or in braces up to the next field.
fn value_from(text: &str, start: usize, in_braces: bool) -> Range<usize> {
    let line = text[start..].lines().next().unwrap_or_default();
    let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
    let mut parentheses = 0;
    let ends = |(at, c): &(usize, char)| {
        parentheses += i32::from(*c == '(') - i32::from(*c == ')');
        in_braces && parentheses <= 0 && ",}]".contains(*c) || line[*at..].starts_with(" # ")
    };
    let end = line.char_indices().find(ends).map_or(line.len(), |(at, _)| at);
    start..start + line[..end].trim_end().len()
}

pub(super) fn quote_it(value: &str) -> String {
    if value.contains(['"', '\\']) {
        format!("quote it: '{}'", value.replace('\'', "''"))
    } else {
        format!("quote it: \"{value}\"")
    }
}

/// `source` follows an opening double quote.
pub(super) fn single_quote_it(source: &str) -> String {
    let value = source.split(['"', '\n']).next().unwrap_or_default();
    format!("use single quotes, which keep backslashes: '{}'", value.replace('\'', "''"))
}

impl Node {
    /// Refuses text that YAML split at a comma.
    pub fn refuse_split(&self) -> super::Result<()> {
        match &self.content {
            Content::Text(text, Style::Split) => {
                Err(self.invalid("inside `{…}` or `[…]`, a comma ends an unquoted value").hint(quote_it(text)))
            }
            _ => Ok(()),
        }
    }
}
