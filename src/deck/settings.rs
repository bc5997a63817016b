//! Lines of `key: value`, read as leniently as the other tools read them.

use std::ops::Range;

use super::strings::{indent, lines};
use crate::source::{Entry, FileId, Node, Sources, Span, parse_yaml_at};

#[derive(Clone, Default)]
pub struct DeckSettings(pub Vec<Entry>);

impl DeckSettings {
    /// `None` unless the text is such lines. A value that is no YAML, such as `#fff` or `a: b`, is taken as typed.
    pub fn read(sources: &Sources, file: FileId, bytes: Range<usize>) -> Option<Self> {
        Self::entries(sources, file, bytes).collect::<Option<_>>().map(Self)
    }

    /// The same, but if the text starts so, other lines are passed over.
    pub fn read_loosely(sources: &Sources, file: FileId, bytes: Range<usize>) -> Option<Self> {
        let mut entries = Self::entries(sources, file, bytes).peekable();
        entries.peek().is_none_or(Option::is_some).then(|| Self(entries.flatten().collect()))
    }

    fn entries(sources: &Sources, file: FileId, bytes: Range<usize>) -> impl Iterator<Item = Option<Entry>> {
        let text = sources.text(file);
        let filled = lines(text, bytes.clone()).filter(|(_, line)| !line.trim().is_empty());
        let filled: Vec<_> = filled.filter(|(_, line)| !line.trim_start().starts_with('#')).collect();
        // A comment's first line follows its `<!--`, so that only the others show the margin.
        let starts_inline = filled.first().is_some_and(|(at, _)| !text[..*at].ends_with('\n') && *at > 0);
        let opens_block = filled.first().is_some_and(|(_, line)| line.trim_end().ends_with([':', '|', '>']));
        let margin = match starts_inline {
            true if opens_block => 0,
            true => filled.get(1).map_or(0, |(_, line)| indent(line)),
            false => filled.first().map_or(0, |(_, line)| indent(line)),
        };
        let starts_entry = |(index, (_, line)): &(usize, &(usize, &str))| {
            *index == 0 || indent(line) <= margin && !line.trim_start().starts_with(['-', ']', '}'])
        };
        let starts: Vec<_> = filled.iter().enumerate().filter(starts_entry).map(|(_, line)| *line).collect();
        let ends: Vec<_> = starts.iter().skip(1).map(|(at, _)| *at).chain([bytes.end]).collect();
        starts.into_iter().zip(ends).map(move |((at, line), end)| entry(sources, file, at, line, end))
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.0.iter().rfind(|entry| *entry.key == *key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// A scalar that is not empty.
    pub fn text(&self, key: &str) -> Option<String> {
        Some(self.get(key)?.text()?.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// A scalar in which a dollar sign means nothing.
    pub fn literal(&self, key: &str) -> Option<Node> {
        Some(Node::computed(self.get(key)?.span, self.text(key)?))
    }

    pub fn is(&self, key: &str, value: &str) -> bool {
        self.text(key).is_some_and(|text| text == value)
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        self.0.iter().any(|entry| keys.contains(&&*entry.key))
    }

    /// The words of a scalar, or of a list of them.
    pub fn words(&self, key: &str) -> Vec<String> {
        let texts = self.get(key).into_iter().flat_map(Node::one_or_many).filter_map(Node::text);
        texts.flat_map(|text| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>()).collect()
    }
}

/// The entry whose first line is `line`, at the byte `at`.
fn entry(sources: &Sources, file: FileId, at: usize, line: &str, end: usize) -> Option<Entry> {
    let (key, rest) = line.trim_start().split_once(':')?;
    if key.is_empty() || !key.trim_end().chars().all(|c| c.is_ascii_alphanumeric() || "_-.$".contains(c)) {
        return None;
    }
    let (key_start, rest_start) = (at + line.len() - line.trim_start().len(), at + line.len() - rest.len());
    let parsed = parse_yaml_at(sources, Span::new(file, at..end)).ok().filter(|_| !rest.trim_start().starts_with('#'));
    if let Some([entry]) = parsed.as_ref().and_then(Node::as_map) {
        return Some(entry.clone());
    }
    let start = rest_start + rest.len() - rest.trim_start().len();
    let value = Node::computed(Span::new(file, start..start + rest.trim().len()), rest.trim());
    Some(Entry { key: key.trim_end().into(), key_span: Span::new(file, key_start..key_start + key.len()), value })
}
