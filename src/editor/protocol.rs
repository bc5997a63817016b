//! Places as the protocol names them: files by URI, and positions by line and UTF-16 code unit.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::source::{Sources, Span};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A document that has never been saved has another scheme, and is taken to be in the working folder.
pub fn path(uri: &Uri) -> PathBuf {
    let Some(path) = uri.0.strip_prefix("file://") else { return uri.0.replace(['/', ':'], "-").into() };
    let path = percent_decode_str(path).decode_utf8_lossy();
    // On Windows the drive follows the slash.
    if cfg!(windows) { path.trim_start_matches('/').into() } else { path.into_owned().into() }
}

pub fn uri(path: &Path) -> Uri {
    let path = path.to_string_lossy();
    let path =
        if cfg!(windows) { format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/")).into() } else { path };
    Uri(format!("file://{}", utf8_percent_encode(&path, ESCAPED)))
}

/// The byte at a position. Past the end of its line, that is the end.
pub fn offset(text: &str, position: Position) -> usize {
    let mut start = 0;
    for _ in 0..position.line {
        let Some(end) = text[start..].find(['\n', '\r']) else { return text.len() };
        start += end + if text[start + end..].starts_with("\r\n") { 2 } else { 1 };
    }
    let mut units = 0;
    let is_there = |c: char| {
        units += c.len_utf16();
        units > position.character as usize || c == '\n' || c == '\r'
    };
    text[start..].find(is_there).map_or(text.len(), |at| start + at)
}

pub fn range(sources: &Sources, span: Span) -> Range {
    let position = |at: u32| {
        let (number, line) = sources.line(Span { start: at, ..span });
        let before = sources.text(span.file).get(line.start..at as usize).unwrap_or_default();
        Position { line: number as u32 - 1, character: before.encode_utf16().count() as u32 }
    };
    Range { start: position(span.start), end: position(span.end) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_and_lines_end_in_any_way() {
        let text = "a\r\n😀é: x\rb";
        let at = |line, character| offset(text, Position { line, character });
        assert_eq!([at(0, 9), at(1, 0), at(1, 1), at(1, 2), at(1, 5), at(2, 1), at(7, 0)], [1, 3, 3, 7, 11, 14, 14]);
        let mut sources = Sources::default();
        let file = sources.add("a".as_ref(), text);
        assert_eq!(range(&sources, Span::new(file, 10..11)).start, Position { line: 1, character: 5 });
    }

    #[test]
    #[cfg(unix)]
    fn a_path_survives_its_uri() {
        let file = Path::new("/my talks/100% #1/é.yaml");
        assert_eq!(uri(file).0, "file:///my%20talks/100%25%20%231/%C3%A9.yaml");
        assert_eq!(path(&uri(file)), file);
    }
}
