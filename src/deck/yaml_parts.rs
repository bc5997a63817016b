//! Where a deck holds YAML, for editors.

use std::ops::Range;

use super::dialect::FrontMatter;
use super::fence::{fence_content, language};
use super::scan::{LexemeKind, scan};
use crate::source::{FileId, Sources};

pub enum YamlPart {
    Header,
    /// A comment that may hold them.
    SlideFields,
    /// A `segue` fence.
    Script,
    Chart,
}

pub fn yaml_parts(sources: &Sources, file: FileId) -> Vec<(YamlPart, Range<usize>)> {
    let (text, front) = (sources.text(file), FrontMatter::find(sources, file));
    let parts = scan(text, front.body).into_iter().filter_map(|lexeme| match lexeme.kind {
        LexemeKind::Comment(bytes) => Some((YamlPart::SlideFields, bytes)),
        LexemeKind::Fence => match language(&text[lexeme.bytes.clone()]) {
            "segue" => Some((YamlPart::Script, fence_content(text, lexeme.bytes))),
            "chart" => Some((YamlPart::Chart, fence_content(text, lexeme.bytes))),
            _ => None,
        },
        _ => None,
    });
    [(YamlPart::Header, front.bytes)].into_iter().chain(parts).collect()
}
