//! Places as the protocol names them: files by URI, and positions by line and UTF-16 code unit.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, Range, Uri};
use url::Url;

use crate::source::{Sources, Span};

/// A document that is no file here, such as one that has never been saved, is taken to be in the working folder.
pub fn path(uri: &Uri) -> PathBuf {
    let file = Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
    file.unwrap_or_else(|| uri.0.replace(['/', ':'], "-").into())
}

/// `path` is absolute.
pub fn uri(path: &Path) -> Uri {
    Uri(Url::from_file_path(path).map(String::from).unwrap_or_default())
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

    #[test]
    #[cfg(unix)]
    fn every_spelling_of_a_local_file_leads_to_it() {
        for spelling in
            ["file:///a%20b/c.yaml", "file://localhost/a%20b/c.yaml", "file:/a%20b/c.yaml", "FILE:///a b/c.yaml"]
        {
            assert_eq!(path(&Uri(spelling.into())), Path::new("/a b/c.yaml"), "{spelling}");
        }
        // Another machine's file must not be mistaken for one of this one.
        assert_eq!(path(&Uri("file://server/share/c.yaml".into())), Path::new("file---server-share-c.yaml"));
        assert_eq!(path(&Uri("untitled:Untitled-1".into())), Path::new("untitled-Untitled-1"));
    }

    #[test]
    #[cfg(windows)]
    fn drives_and_shares_survive_their_uris() {
        for (spelling, file) in
            [("file:///c%3A/a/b.yaml", r"c:\a\b.yaml"), ("file://server/share/b.yaml", r"\\server\share\b.yaml")]
        {
            assert_eq!(path(&Uri(spelling.into())), Path::new(file));
        }
        assert_eq!(uri(Path::new(r"\\?\UNC\server\share\b.yaml")).0, "file://server/share/b.yaml");
        assert_eq!(uri(Path::new(r"\\?\C:\a\b.yaml")).0, "file:///C:/a/b.yaml");
    }
}
