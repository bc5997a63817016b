//! A stretch of Markdown that is parsed by itself. Lexemes stand in it as numbered marks, which the parser takes for text.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::scan::Lexeme;
use super::strings::{indent, lines};

/// Stands before and after the number of a lexeme. It is a noncharacter, so no text has it.
pub const MARK: char = '\u{fdd1}';

#[derive(Default)]
pub struct MarkdownChunk<'a> {
    pub text: String,
    /// Pairs of a byte of `text` and the byte of the file that it came from.
    origins: Vec<(usize, usize)>,
    /// The indentation that its lines lose: that of the first, inside HTML.
    pub margin: Option<usize>,
    /// Where the last line of `text` starts.
    line_start: usize,
    /// How many elements of each name its marks have left open.
    unclosed: FxHashMap<&'a str, usize>,
}

impl<'a> MarkdownChunk<'a> {
    pub fn add_source(&mut self, source: &str, bytes: Range<usize>) {
        for (at, line) in lines(source, bytes.clone()) {
            let indent = indent(line);
            let starts_line = at == 0 || source.as_bytes()[at - 1] == b'\n';
            let has_end = at + line.len() < bytes.end;
            let dropped = match starts_line {
                true if indent == line.len() && has_end => 0,
                true => indent.min(*self.margin.get_or_insert(indent)),
                false if self.text.is_empty() => indent,
                false => 0,
            };
            self.origins.push((self.text.len(), at + dropped));
            self.text.extend(line[dropped..].chars().map(|c| if c == MARK { '\u{fffd}' } else { c }));
            if has_end {
                self.text.push('\n');
                self.line_start = self.text.len();
            }
        }
    }

    pub fn add_mark(&mut self, index: usize, lexeme: &'a Lexeme) {
        if let Some(tag) = lexeme.tag().filter(|tag| !tag.is_void) {
            let count = self.unclosed.entry(&tag.name).or_default();
            *count = if tag.is_end { count.saturating_sub(1) } else { *count + 1 };
        }
        self.origins.push((self.text.len(), lexeme.bytes.start));
        self.text.push_str(&format!("{MARK}{index}{MARK}"));
        self.origins.push((self.text.len(), lexeme.bytes.end));
    }

    /// What its last line holds so far.
    pub fn last_line(&self) -> &str {
        &self.text[self.line_start..]
    }

    pub fn has_open(&self, name: &str) -> bool {
        self.unclosed.get(name).is_some_and(|count| *count > 0)
    }

    /// The bytes of the file that a part of the chunk came from.
    pub fn origin(&self, source: &str, bytes: Range<usize>) -> Range<usize> {
        let [start, end] = [bytes.start, bytes.end].map(|at| {
            let before = self.origins[..self.origins.partition_point(|(own, _)| *own <= at)].last();
            source.floor_char_boundary(before.map_or(0, |(own, origin)| origin + at - own))
        });
        start..end.max(start)
    }
}
