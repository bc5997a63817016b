//! What can be wrong with an SVG file, and where.

use usvg::roxmltree;

use super::MAX_DEPTH;
use crate::geometry::{MAX_SEGMENTS, PathError, parse_path};
use crate::source::{Code, Diagnostic, FileId, MAX_FILE_BYTES, Result, Span};

/// Why a file cannot be drawn at all.
#[derive(Debug, thiserror::Error)]
pub enum SvgFault {
    #[error(transparent)]
    Usvg(#[from] usvg::Error),
    #[error("matching the style rules of this SVG to its elements takes more than 50 million steps")]
    TooManyRules,
}

/// Where `needle` first stands in a file, or else the file's start.
pub fn place_of(needle: &str, text: &str, file: FileId) -> Span {
    Span::new(file, text.find(needle).map_or(0..0, |at| at..at + needle.len()))
}

/// The XML parser bounds how deep entities nest, but not how often a long one is used.
pub fn refuse_entity_flood(text: &str, file: FileId) -> Result<()> {
    const TAG: &str = "<!ENTITY";
    /// The most references that the parser follows inside one.
    const MAX_NESTED: usize = 256;
    let expanded = |declaration: &str| {
        let quoted = &declaration[declaration.find(['"', '\''])?..];
        let value = quoted[1..].split(&quoted[..1]).next()?;
        Some((value.len(), value.contains('&')))
    };
    let entities = text.split(TAG).skip(1).filter_map(expanded);
    let Some((longest, nests)) = entities.reduce(|a, b| (a.0.max(b.0), a.1 || b.1)) else { return Ok(()) };
    let is_own =
        |name: &&str| !["#", "lt;", "gt;", "amp;", "quot;", "apos;"].iter().any(|known| name.starts_with(known));
    let uses = text.split('&').skip(1).filter(is_own).count();
    if longest.saturating_mul(uses * if nests { MAX_NESTED } else { 1 }) <= MAX_FILE_BYTES {
        return Ok(());
    }
    Err(Diagnostic::error(Code::Limit, place_of(TAG, text, file), "these entities could expand to more than 64 MiB")
        .hint("export the picture without entities"))
}

/// usvg reads all of a path, however long, so each attribute with room for too many segments is tried first.
pub fn refuse_long_paths(text: &str, file: FileId) -> Result<()> {
    let is_too_long =
        |value: &&str| value.len() > MAX_SEGMENTS && matches!(parse_path(value), Err(PathError::TooManySegments));
    let Some(data) = text.split(['"', '\'']).find(is_too_long) else { return Ok(()) };
    let at = place_of(&data[..data.floor_char_boundary(40)], text, file);
    Err(Diagnostic::error(Code::Limit, at, PathError::TooManySegments.to_string()).hint("simplify it, or export a PNG"))
}

pub fn explain(fault: &SvgFault, text: &str, file: FileId) -> Diagnostic {
    let root = place_of("<svg", text, file);
    let SvgFault::Usvg(error) = fault else {
        return Diagnostic::error(Code::Limit, root, fault.to_string()).hint("export it with its styles as attributes");
    };
    match error {
        usvg::Error::ElementsLimitReached | usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => {
            let message =
                format!("this SVG has more than a million elements, or nests them more than {MAX_DEPTH} deep");
            Diagnostic::error(Code::Limit, root, message).hint("simplify it, or export it as a PNG")
        }
        usvg::Error::InvalidSize => Diagnostic::error(Code::BadValue, root, "this SVG has no size")
            .hint("give it a `viewBox`, or a `width` and `height` above zero"),
        usvg::Error::ParsingFailed(roxmltree::Error::NoRootNode) => {
            Diagnostic::error(Code::BadValue, root, "this file holds no SVG picture")
                .hint("it should start with `<svg xmlns=\"http://www.w3.org/2000/svg\" …>`")
        }
        usvg::Error::ParsingFailed(error) => {
            let at = offset(error, text);
            Diagnostic::error(Code::BadValue, Span::new(file, at..at), format!("this SVG is damaged: {error}"))
                .hint("repair it here, or export it again")
        }
        other => {
            Diagnostic::error(Code::BadValue, root, format!("cannot read this SVG: {other}")).hint("export it again")
        }
    }
}

fn offset(error: &roxmltree::Error, text: &str) -> usize {
    if matches!(error, roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode) {
        return text.trim_end().len();
    }
    let roxmltree::TextPos { row, col } = error.pos();
    let line: usize = text.split_inclusive('\n').take(row as usize - 1).map(str::len).sum();
    line + text[line..].chars().take(col as usize - 1).map(char::len_utf8).sum::<usize>()
}
