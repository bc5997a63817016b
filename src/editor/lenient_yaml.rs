//! The shape of YAML that is still being typed.
//!
//! The real parser stops at the first fault, and a line under the cursor nearly always has one. This one never fails:
//! a key may lack its colon, and an open bracket or quote ends where the indentation does. Scalars stay as they are
//! written, without their quotes, so that an offset in one is an offset in the file.

use std::ops::Range;

use crate::source::{Content, Entry, FileId, MAX_NESTING, Node, Span, Style};

pub fn parse_leniently(text: &str, file: FileId) -> Node {
    parse_part_leniently(text, file, 0..text.len())
}

pub fn parse_part_leniently(text: &str, file: FileId, bytes: Range<usize>) -> Node {
    let (text, at) = (&text[..bytes.end], bytes.start);
    let mut parser = LenientParser { text, file, at, line_start: at, depth: 0 };
    parser.block(0)
}

/// The entries of what should be a mapping. Anything else has none.
pub fn entries(node: Option<&Node>) -> &[Entry] {
    node.and_then(Node::as_map).unwrap_or_default()
}

struct LenientParser<'a> {
    text: &'a str,
    file: FileId,
    at: usize,
    line_start: usize,
    depth: usize,
}

/// Whether `text` starts with `mark` as a word of its own.
fn opens(text: &str, mark: &str) -> bool {
    text.strip_prefix(mark).is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}

impl<'a> LenientParser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn advance(&mut self, bytes: usize) {
        if let Some(end) = self.rest()[..bytes].rfind('\n') {
            self.line_start = self.at + end + 1;
        }
        self.at += bytes;
    }

    fn skip_line(&mut self) {
        self.advance(self.rest().find('\n').unwrap_or(self.rest().len()));
    }

    /// Moves past spaces, comments, anchors and tags, and gives the column of what follows.
    fn next_column(&mut self) -> Option<usize> {
        loop {
            self.advance(self.rest().len() - self.rest().trim_start().len());
            match self.rest().chars().next()? {
                '#' => self.skip_line(),
                '&' | '!' => self.advance(self.rest().find(char::is_whitespace).unwrap_or(self.rest().len())),
                _ if self.at == self.line_start && opens(self.rest(), "---") => self.advance(3),
                _ => return Some(self.at - self.line_start),
            }
        }
    }

    fn node(&self, bytes: Range<usize>, content: Content) -> Node {
        Node { span: Span::new(self.file, bytes), content }
    }

    fn text_node(&self, bytes: Range<usize>) -> Node {
        self.node(bytes.clone(), Content::Text(self.text[bytes].into(), Style::Plain))
    }

    fn nothing(&self, at: usize) -> Node {
        self.node(at..at, Content::Null)
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Node) -> Node {
        if self.depth >= MAX_NESTING {
            self.skip_line();
            return self.nothing(self.at);
        }
        self.depth += 1;
        let node = parse(self);
        self.depth -= 1;
        node
    }

    /// The node that comes next, if it is indented at least this far.
    fn block(&mut self, least: usize) -> Node {
        let before = self.at;
        match self.next_column().filter(|column| *column >= least) {
            None => self.nothing(before),
            Some(column) if opens(self.rest(), "-") => self.nested(|this| this.list(column)),
            Some(_) if self.rest().starts_with(['{', '[', '|', '>']) => self.inline(least),
            Some(column) => self.nested(|this| this.mapping(column, least)),
        }
    }

    fn list(&mut self, column: usize) -> Node {
        let (start, mut items) = (self.at, Vec::new());
        while let Some(next) = self.next_column().filter(|next| *next >= column) {
            if opens(self.rest(), "-") {
                self.advance(1);
                items.push(self.block(next + 1));
            } else if next == column {
                break;
            } else {
                self.skip_line();
            }
        }
        let end = items.last().map_or(start, |last: &Node| last.span.end as usize);
        self.node(start..end, Content::List(items.into()))
    }

    /// A word that stands alone is a scalar, and among keys it is one of them.
    fn mapping(&mut self, column: usize, least: usize) -> Node {
        let (start, mut entries, mut has_colon) = (self.at, Vec::new(), false);
        while let Some(next) = self.next_column().filter(|next| *next >= least) {
            if opens(self.rest(), "-") {
                if next < column && !entries.is_empty() {
                    break;
                }
                self.skip_line();
                continue;
            }
            let key = self.scalar(next + 1, false);
            let is_keyed = self.eat_colon();
            let value = if is_keyed { self.value(next) } else { self.stray(key.span.end as usize, next) };
            has_colon |= is_keyed;
            entries.push(entry(&key, value));
        }
        match &entries[..] {
            [only] if !has_colon => only.key_node(),
            _ => self.map(start, entries),
        }
    }

    fn map(&self, start: usize, entries: Vec<Entry>) -> Node {
        let end = entries.last().map_or(start, |last| last.value.span.end as usize);
        self.node(start..end, Content::Map(entries.into()))
    }

    /// What is indented under a key that has no colon yet.
    fn stray(&mut self, key_end: usize, column: usize) -> Node {
        self.skip_line();
        Some(self.block(column + 1)).filter(|node| !node.is_null()).unwrap_or(self.nothing(key_end))
    }

    fn eat_colon(&mut self) -> bool {
        let after = self.rest().trim_start_matches(' ').strip_prefix(':');
        after.map(|after| self.advance(self.rest().len() - after.len())).is_some()
    }

    /// What follows the colon of a key in this column.
    fn value(&mut self, column: usize) -> Node {
        let (line, before) = (self.line_start, self.at);
        match self.next_column() {
            Some(_) if self.line_start == line => self.inline(column + 1),
            // A list may stand in its key's own column.
            Some(next) if next == column && opens(self.rest(), "-") => self.block(column),
            Some(next) if next > column => self.block(column + 1),
            _ => self.nothing(before),
        }
    }

    /// A value that starts on this line, and goes on as far as lines are indented to `least`.
    fn inline(&mut self, least: usize) -> Node {
        let start = self.at;
        let node = if self.rest().starts_with(['{', '[']) { self.flow(least) } else { self.scalar(least, false) };
        let is_plain = node.text().is_some() && node.span.start as usize == start;
        if self.at > self.line_start && !self.text[self.line_start..self.at].trim().is_empty() {
            let tail = if is_plain { self.indented(least) } else { 0 };
            if self.rest()[..tail].contains('\n') || tail > 0 && self.rest().starts_with(':') {
                self.advance(tail);
                return self.text_node(start..self.at);
            }
            self.skip_line();
        }
        node
    }

    /// The length of the rest of this line, and of those after it that are indented to `least`.
    fn indented(&self, least: usize) -> usize {
        let (mut length, mut end) = (0, 0);
        for (index, line) in self.rest().split_inclusive('\n').enumerate() {
            let content = line.trim();
            if index > 0 && !content.is_empty() && line.len() - line.trim_start().len() < least {
                break;
            }
            if !content.is_empty() {
                end = length + line.trim_end().len();
            }
            length += line.len();
        }
        end
    }

    fn flow(&mut self, least: usize) -> Node {
        self.nested(|this| {
            let (start, is_map) = (this.at, this.rest().starts_with('{'));
            let (mut items, mut entries) = (Vec::new(), Vec::new());
            this.advance(1);
            while this.is_in_flow(least) {
                if this.rest().starts_with([',', '}', ']']) {
                    let is_end = !this.rest().starts_with(',');
                    this.advance(1);
                    if is_end {
                        break;
                    }
                    continue;
                }
                let first = this.flow_item(least);
                let value = this.eat_colon().then(|| this.flow_value(least));
                match (is_map, value) {
                    (true, value) => {
                        entries.push(entry(&first, value.unwrap_or(this.nothing(first.span.end as usize))))
                    }
                    (false, Some(value)) => items.push(this.map(first.span.start as usize, vec![entry(&first, value)])),
                    (false, None) => items.push(first),
                }
            }
            let content = if is_map { Content::Map(entries.into()) } else { Content::List(items.into()) };
            let end = this.text[..this.at].trim_end().len();
            this.node(start..end, content)
        })
    }

    fn is_in_flow(&mut self, least: usize) -> bool {
        self.next_column().is_some_and(|column| column >= least || self.rest().starts_with(['}', ']']))
    }

    fn flow_item(&mut self, least: usize) -> Node {
        if self.rest().starts_with(['{', '[']) { self.flow(least) } else { self.scalar(least, true) }
    }

    fn flow_value(&mut self, least: usize) -> Node {
        let before = self.at;
        let is_there = self.is_in_flow(least) && !self.rest().starts_with([',', '}', ']']);
        if is_there { self.flow_item(least) } else { self.nothing(before) }
    }

    fn scalar(&mut self, least: usize, in_flow: bool) -> Node {
        let (start, rest) = (self.at, self.rest());
        if let Some(quote) = rest.chars().next().filter(|first| "\"'".contains(*first)) {
            let (length, is_closed) = quoted_length(&rest[1..], quote, least);
            self.advance(1 + length + usize::from(is_closed));
            return self.text_node(start + 1..start + 1 + length);
        }
        let is_mark = |c: char| in_flow && ",[]{}".contains(c);
        let ends = |(at, c): &(usize, char)| match c {
            '\n' => true,
            ':' => rest[at + 1..].chars().next().is_none_or(|next| next.is_whitespace() || is_mark(next)),
            '#' => rest[..*at].ends_with(' '),
            c => is_mark(*c),
        };
        let length = rest[..rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)].trim_end().len();
        self.advance(length);
        self.text_node(start..self.at)
    }
}

fn entry(key: &Node, value: Node) -> Entry {
    Entry { key: key.text().unwrap_or_default().into(), key_span: key.span, value }
}

/// The length of what follows an opening quote, and whether it is closed before the indentation ends.
fn quoted_length(text: &str, quote: char, least: usize) -> (usize, bool) {
    let mut characters = text.char_indices().peekable();
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' if quote == '"' => _ = characters.next_if(|(_, next)| *next != '\n'),
            '\'' if quote == c && characters.next_if(|(_, next)| *next == c).is_some() => {}
            '\n' => {
                let next = text[at + 1..].trim_start_matches(' ');
                if text.len() - at - 1 - next.len() < least && !next.starts_with('\n') {
                    return (at, false);
                }
            }
            _ if c == quote => return (at, true),
            _ => {}
        }
    }
    (text.len(), false)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn shape(node: &Node) -> String {
        let join = |parts: Vec<String>| parts.join(",");
        match &node.content {
            Content::List(items) => format!("[{}]", join(items.iter().map(shape).collect())),
            Content::Map(entries) => {
                format!(
                    "{{{}}}",
                    join(entries.iter().map(|entry| format!("{}={}", entry.key, shape(&entry.value))).collect())
                )
            }
            _ => node.text().unwrap_or("~".into()).into_owned(),
        }
    }

    #[track_caller]
    fn reads(text: &str, expected: &str) {
        assert_eq!(shape(&parse_leniently(text, FileId::default())), expected);
    }

    #[test]
    fn reads_whole_yaml() {
        reads(
            "---\na: &k 1 # c\nb:\n- x: {p: [1, 'it''s'], q: }\n  y:\n- z\nc: \"d: e\"",
            "{a=1,b=[{x={p=[1,it''s],q=~},y=~},z],c=d: e}",
        );
        reads("- - a\n  - b\n- [c: 1]", "[[a,b],[{c=1}]]");
        reads("a: |\n  # b: {\n\n  c\nd: {\n  e: 1\n}\nf: 2", "{a=|\n  # b: {\n\n  c,d={e=1},f=2}");
    }

    /// The same keys at the same places, and the same text wherever that is written as it is meant.
    #[track_caller]
    fn assert_agrees(lenient: &Node, real: &Node, text: &str) {
        let place = || format!("at `{}`", text[real.span.start as usize..].lines().next().unwrap_or_default());
        match (&lenient.content, &real.content) {
            (Content::List(ours), Content::List(theirs)) => {
                assert_eq!(ours.len(), theirs.len(), "{}", place());
                for (ours, theirs) in ours.iter().zip(theirs.iter()) {
                    assert_agrees(ours, theirs, text);
                }
            }
            (Content::Map(ours), Content::Map(theirs)) => {
                assert_eq!(ours.len(), theirs.len(), "{}", place());
                for (ours, theirs) in ours.iter().zip(theirs.iter()) {
                    assert_eq!(ours.key, theirs.key, "{}", place());
                    assert!(theirs.key_span.bytes().contains(&ours.key_span.bytes().start), "{}", place());
                    assert_agrees(&ours.value, &theirs.value, text);
                }
            }
            (Content::Text(ours, _), Content::Text(theirs, _)) => {
                assert!(ours == theirs || ours.contains(['\n', '\\', '\'']), "{ours} {}", place());
            }
            (Content::Null, Content::Null) => {}
            // A word stays text, since it may be the start of a longer one that is being typed.
            (Content::Text(word, _), Content::Null) if &**word == "null" => {}
            _ => panic!("{} is not {} {}", shape(lenient), shape(real), place()),
        }
    }

    #[test]
    fn agrees_with_the_real_parser_on_every_story() {
        let mut paths = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("stories")];
        let mut compared = 0;
        while let Some(path) = paths.pop() {
            paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
            if path.extension().is_some_and(|end| end == "yaml") {
                let (text, mut sources) = (std::fs::read_to_string(&path).unwrap(), crate::source::Sources::default());
                let file = sources.add(&path, &text);
                let text = sources.text(file);
                assert_agrees(&parse_leniently(text, file), &crate::source::parse_yaml(&sources, file).unwrap(), text);
                compared += 1;
            }
        }
        assert!(compared > 10);
    }

    #[test]
    fn a_fault_stays_on_its_line() {
        reads("- a: {b: [1, c\n- d: 2", "[{a={b=[1,c]}},{d=2}]");
        reads("a: \"open\nb: 2", "{a=open,b=2}");
        reads("a:\n  b: 1\n  hal\n  c: 2", "{a={b=1,hal=~,c=2}}");
        reads("a: b: c\nd: 1", "{a=b: c,d=1}");
    }

    proptest! {
        #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_is_read(text in "(- |: |\n|\n  |[-:{}\\[\\],\"'#&|\\\\ \t\u{a0}aé😀]){0,40}") {
            let node = parse_leniently(&text, FileId::default());
            prop_assert!(text.get(node.span.bytes()).is_some());
        }
    }
}
