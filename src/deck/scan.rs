//! Finds what is not plain Markdown: tags, comments, formulas, attributes and marker lines, outside code.
//!
//! A Markdown parser alone will not do. It takes all that follows a tag for HTML, knows no Vue attribute, and finds
//! lists in formulas.

use std::ops::Range;

use super::html::{HtmlAttributes, HtmlTag, braced_attributes, may_be_tag};
use super::strings::{indent, lines};

/// Elements whose content is not Markdown.
const RAW: [&str; 4] = ["style", "script", "svg", "pre"];
/// In bytes.
const LONGEST_ATTRIBUTES: usize = 400;

pub struct Lexeme {
    pub bytes: Range<usize>,
    pub kind: LexemeKind,
}

impl Lexeme {
    pub fn tag(&self) -> Option<&HtmlTag> {
        if let LexemeKind::Tag(tag) = &self.kind { Some(tag) } else { None }
    }
}

pub enum LexemeKind {
    /// Fenced code, which the Markdown parser reads.
    Fence,
    /// A line of `<<<`, with the place of what follows that.
    Snippet(Range<usize>),
    /// With the place of its text.
    Comment(Range<usize>),
    Tag(HtmlTag),
    Raw {
        name: &'static str,
        content: Range<usize>,
    },
    Math {
        latex: Range<usize>,
        is_display: bool,
    },
    Attributes(HtmlAttributes),
    Directive(Directive),
    /// `[label]: value`, of a link or a footnote.
    Definition {
        label: Range<usize>,
        value: Range<usize>,
    },
    /// With the place of its label.
    Footnote(Range<usize>),
}

/// What a comment or a marker line tells the flow to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Directive {
    Pause,
    /// The next list or table comes in item by item.
    Steps,
    /// Whether all further lists of the slide do.
    BuildLists(bool),
    /// Starts columns of these weights.
    Columns(Vec<f64>),
    /// Goes on in this column, counting from 0.
    Column(usize),
    EndColumns,
    /// Only ends the paragraph.
    Break,
}

/// The lines that do not start in code, a comment, a tag or a formula.
pub fn free_lines<'a>(
    text: &'a str,
    bytes: Range<usize>,
    lexemes: &'a [Lexeme],
) -> impl Iterator<Item = (usize, &'a str)> {
    lines(text, bytes).filter(|(at, _)| {
        let next = lexemes.get(lexemes.partition_point(|lexeme| lexeme.bytes.end <= *at));
        next.is_none_or(|lexeme| lexeme.bytes.start >= *at)
    })
}

/// In the order of the text. They do not overlap.
pub fn scan(text: &str, bytes: Range<usize>) -> Vec<Lexeme> {
    let mut scanner = LexemeScanner { text: &text[..bytes.end], ..LexemeScanner::default() };
    let mut at = bytes.start;
    while at < bytes.end {
        let starts_line = at == bytes.start || text.as_bytes()[at - 1] == b'\n';
        at = starts_line.then(|| scanner.line(at)).flatten().unwrap_or_else(|| scanner.inline(at));
    }
    scanner.found.sort_by_key(|lexeme| lexeme.bytes.start);
    scanner.found
}

#[derive(Default)]
struct LexemeScanner<'a> {
    text: &'a str,
    found: Vec<Lexeme>,
    /// Where the paragraph ends that was last asked about.
    paragraph_end: usize,
    /// The `[`s of this paragraph that are open.
    brackets: Vec<usize>,
    /// No tag that starts before this byte has an end. This and `missing` keep the scan linear.
    tagless_until: usize,
    /// Closing marks that the rest of the text lacks.
    missing: Vec<String>,
}

/// The mark of a fence that the line opens or closes, and what follows it.
fn fence_mark(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches([' ', '\t', '>']);
    let line = line.strip_prefix("- ").or(line.strip_prefix("* ")).unwrap_or(line);
    let rest = line.trim_start_matches(line.chars().next().filter(|c| matches!(c, '`' | '~'))?);
    let mark = &line[..line.len() - rest.len()];
    (mark.len() >= 3 && !(mark.starts_with('`') && rest.contains('`'))).then_some((mark, rest))
}

/// What a line means that holds only a marker of Slidev or pandoc.
fn marker(line: &str) -> Option<LexemeKind> {
    if let Some(rest) = line.strip_prefix(":::") {
        let rest = rest.trim_matches([':', ' ']);
        let braced = rest.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        return Some(LexemeKind::Tag(match braced {
            _ if rest.is_empty() => HtmlTag::end("div"),
            Some(braced) => HtmlTag::start("div", braced_attributes(braced).unwrap_or_default()),
            None => HtmlTag::start("div", vec![("class".to_owned(), rest.to_owned())]),
        }));
    }
    let slot = line.strip_prefix("::").and_then(|rest| rest.strip_suffix("::")).map(str::trim);
    Some(LexemeKind::Directive(match slot {
        Some("left") => Directive::Column(0),
        Some("right") => Directive::Column(1),
        Some("bottom") => Directive::EndColumns,
        Some(name) if name.chars().all(|c| c.is_alphanumeric() || c == '-') => Directive::Break,
        _ if line == ". . ." => Directive::Pause,
        _ => return None,
    }))
}

impl LexemeScanner<'_> {
    fn add(&mut self, bytes: Range<usize>, kind: LexemeKind) -> usize {
        let end = bytes.end;
        self.found.push(Lexeme { bytes, kind });
        end
    }

    fn lines_from(&self, at: usize) -> impl Iterator<Item = (usize, &str)> {
        lines(self.text, at..self.text.len())
    }

    /// Takes what is made of whole lines, and says where to go on.
    fn line(&mut self, at: usize) -> Option<usize> {
        let text = self.text;
        let line = lines(text, at..text.len()).next()?.1;
        let end = at + line.len();
        if let Some((mark, info)) = fence_mark(line) {
            let column = line.len() - info.len() - mark.len();
            let closes = |line: &str| {
                fence_mark(line).is_some_and(|(other, rest)| {
                    other.starts_with(mark)
                        && rest.trim().is_empty()
                        && line.trim_end().len() - other.len() < column + 4
                })
            };
            let last = self.lines_from(at).skip(1).find(|(_, line)| closes(line));
            let end = last.map_or(text.len(), |(at, line)| at + line.len());
            return Some(self.add(at..end, LexemeKind::Fence));
        }
        if let Some(kind) = marker(line.trim()) {
            return Some(self.add(at..end, kind));
        }
        if let Some(rest) = line.trim_start_matches(' ').strip_prefix("<<< ").map(str::trim_start)
            && !rest.is_empty()
            && indent(line) < 4
        {
            let start = end - rest.len();
            return Some(self.add(at..end, LexemeKind::Snippet(start..start + rest.trim_end().len())));
        }
        let (label, value) = line.strip_prefix('[')?.split_once("]:")?;
        let is_link = value.split_whitespace().nth(1).is_none_or(|title| title.starts_with(['"', '\'', '(']));
        let is_definition = !label.contains(['[', ']']) && !value.trim().is_empty();
        (is_definition && (is_link || label.starts_with('^'))).then(|| {
            let goes_on = |(_, line): &(usize, &str)| label.starts_with('^') && line.starts_with("  ");
            let last = self.lines_from(at).skip(1).take_while(goes_on).last().map_or(end, |(at, line)| at + line.len());
            let (label, value) = (at + 1..at + 1 + label.len(), end - value.trim_start().len()..last);
            self.add(at..last, LexemeKind::Definition { label, value })
        })
    }

    /// The text from `at` to the end of its paragraph.
    fn paragraph(&mut self, at: usize) -> Range<usize> {
        if at >= self.paragraph_end {
            let ends = |line: &str| line.trim().is_empty() || line.starts_with("---") || fence_mark(line).is_some();
            let end = self.lines_from(at).skip(1).find(|(_, line)| ends(line)).map_or(self.text.len(), |(at, _)| at);
            self.paragraph_end = end;
            self.brackets.clear();
        }
        at..self.paragraph_end
    }

    fn inline(&mut self, at: usize) -> usize {
        let bytes = self.text.as_bytes();
        let next = match bytes[at] {
            b'\\' if bytes.get(at + 1).is_some_and(u8::is_ascii_punctuation) => Some(at + 2),
            b'`' => Some(self.code(at)),
            b'<' => self.comment(at).or_else(|| self.tag(at)),
            b'$' => self.math(at),
            b'[' => self.open_bracket(at),
            b']' => self.close_bracket(at),
            b'{' => self.attributes(at),
            _ => None,
        };
        next.unwrap_or(at + 1)
    }

    fn code(&mut self, at: usize) -> usize {
        let (text, paragraph) = (self.text, self.paragraph(at));
        let run = |at: usize| text[at..].len() - text[at..].trim_start_matches('`').len();
        let after = at + run(at);
        let mut from = after;
        while let Some(next) = text.get(from..paragraph.end).and_then(|rest| rest.find('`')) {
            let length = run(from + next);
            from += next + length;
            if length == after - at {
                return from;
            }
        }
        after
    }

    fn find(&mut self, from: usize, mark: &str) -> Option<usize> {
        if self.missing.iter().any(|missing| missing == mark) {
            return None;
        }
        let found = self.text[from..].find(mark);
        self.missing.extend(found.is_none().then(|| mark.to_owned()));
        Some(from + found?)
    }

    fn comment(&mut self, at: usize) -> Option<usize> {
        let start = self.text[at..].starts_with("<!--").then_some(at + 4)?;
        // One that is still being typed is no more for the audience than a finished one.
        let (end, after) = match self.find(start, "-->") {
            Some(end) => (end, end + 3),
            None => (self.paragraph(at).end, self.paragraph(at).end),
        };
        Some(self.add(at..after, LexemeKind::Comment(start..end)))
    }

    fn tag(&mut self, at: usize) -> Option<usize> {
        let text = self.text;
        if at < self.tagless_until || !may_be_tag(&text[at..]) {
            return None;
        }
        let paragraph = self.paragraph(at);
        let Some((tag, length)) = HtmlTag::read(&text[paragraph.clone()]) else {
            self.tagless_until = paragraph.end;
            return None;
        };
        let raw = RAW.into_iter().find(|name| *name == tag.name && !tag.is_end && !tag.is_void);
        if let Some(name) = raw
            && let Some(end) = self.find(at + length, &format!("</{name}>"))
        {
            return Some(self.add(at..end + name.len() + 3, LexemeKind::Raw { name, content: at + length..end }));
        }
        Some(self.add(at..at + length, LexemeKind::Tag(tag)))
    }

    /// As in pandoc, an inline formula has no space inside its dollar signs and no digit after them.
    fn math(&mut self, at: usize) -> Option<usize> {
        let text = self.text;
        if text[at..].starts_with("$$") {
            let is_whole = |end: &usize| !text[at..*end].contains("\n---") && !text[at..*end].contains('`');
            let end = self.find(at + 2, "$$").filter(is_whole);
            let math = |end| LexemeKind::Math { latex: at + 2..end, is_display: true };
            return Some(end.map_or(at + 2, |end| self.add(at..end + 2, math(end))));
        }
        let rest = &text[self.paragraph(at)][1..];
        let length = rest.find('$')?;
        let (latex, after) = (&rest[..length], &rest[length + 1..]);
        let is_formula = !latex.starts_with(char::is_whitespace)
            && !latex.ends_with([' ', '\t', '\n', '\\'])
            && !latex.contains('`')
            && !after.starts_with(|c: char| c.is_ascii_digit());
        let latex = at + 1..at + 1 + length;
        is_formula.then(|| self.add(at..at + length + 2, LexemeKind::Math { latex, is_display: false }))
    }

    fn open_bracket(&mut self, at: usize) -> Option<usize> {
        self.paragraph(at);
        let rest = self.text[at + 1..].strip_prefix('^').unwrap_or_default();
        let after = rest.trim_start_matches(|c: char| c.is_alphanumeric() || "_-".contains(c));
        if after.len() < rest.len() && after.starts_with(']') {
            let end = self.text.len() - after.len();
            return Some(self.add(at..end + 1, LexemeKind::Footnote(at + 1..end)));
        }
        self.brackets.push(at);
        None
    }

    /// `[words]{color=gold}` is a `span`.
    fn close_bracket(&mut self, at: usize) -> Option<usize> {
        self.paragraph(at);
        let open = self.brackets.pop()?;
        let (attributes, end) = self.braces(at + 1)?;
        self.add(open..open + 1, LexemeKind::Tag(HtmlTag::start("span", attributes)));
        Some(self.add(at..end, LexemeKind::Tag(HtmlTag::end("span"))))
    }

    /// They follow a link or a picture, or name the block whose line they end.
    fn attributes(&mut self, at: usize) -> Option<usize> {
        let (attributes, end) = self.braces(at)?;
        let ends_line = self.text[end..].trim_start_matches(' ').chars().next().is_none_or(|next| next == '\n');
        let is_meant = self.text[..at].ends_with(')')
            || ends_line && (self.text[at + 1..].starts_with(['#', '.']) || self.text[at..end].contains("=\""));
        is_meant.then(|| self.add(at..end, LexemeKind::Attributes(attributes)))
    }

    fn braces(&self, at: usize) -> Option<(HtmlAttributes, usize)> {
        let rest = self.text[at..].strip_prefix('{')?;
        let length = rest[..rest.floor_char_boundary(LONGEST_ATTRIBUTES)].find(['}', '\n'])?;
        let attributes = braced_attributes(&rest[..length]).filter(|_| rest[length..].starts_with('}'))?;
        Some((attributes, at + length + 2))
    }
}
