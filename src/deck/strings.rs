//! Lines, indentation and lists of words.

use std::ops::Range;

/// Each line without its end, and the byte at which it starts.
pub fn lines(text: &str, bytes: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let mut next = bytes.start;
    text[bytes].split_inclusive('\n').map(move |line| {
        next += line.len();
        (next - line.len(), line.strip_suffix('\n').unwrap_or(line))
    })
}

/// In bytes.
pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// The lines without the indentation that they share.
pub fn dedent(lines: &[&str]) -> String {
    let margin = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min().unwrap_or_default();
    lines.iter().map(|line| &line[indent(line).min(margin)..]).collect::<Vec<_>>().join("\n")
}

/// Whether a word is among those of `list`, which has spaces between them.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The length of the longest run of backticks, which a mark around the code must exceed.
pub fn longest_backticks(code: &str) -> usize {
    code.split(|c| c != '`').map(str::len).max().unwrap_or_default()
}
