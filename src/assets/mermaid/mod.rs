//! Mermaid source as a flowchart, a state diagram or a sequence diagram. merman's parsers read it.
//!
//! They are called one by one, because merman-core's front door needs cssparser, whose licence is not permissive.

mod flowchart;
mod graph;
mod label;
mod model;
mod sequence;
mod state;
mod style;

use std::ops::Range;

use merman_core_preprocess::{MappedSource, directives, frontmatter, text};
use merman_model::{MermaidConfig, OperationCancelled, OperationControl};
pub use model::*;

use crate::source::Code;

pub const MAX_BYTES: usize = 256 << 10;
pub const MAX_NODES: usize = 1000;
/// Of edges, and of a sequence diagram's events.
pub const MAX_EDGES: usize = 2000;

/// A mistake at a byte of the source.
#[derive(Clone, Debug, PartialEq)]
pub struct MermaidError {
    pub code: Code,
    pub at: usize,
    pub message: String,
    pub hint: &'static str,
}

impl MermaidError {
    fn new(at: usize, message: impl Into<String>) -> Self {
        let hint =
            "check this line against Mermaid's syntax; a label with brackets or other signs goes in double quotes";
        Self { code: Code::BadValue, at, message: message.into(), hint }
    }

    fn unexpected(source: &str, at: usize) -> Self {
        match source.get(at..).and_then(|rest| rest.lines().next()).map(str::trim) {
            None | Some("") => Self::new(at, "this line of the diagram ends too soon"),
            Some(rest) => {
                Self::new(at, format!("the diagram cannot go on with `{}`", &rest[..rest.floor_char_boundary(24)]))
            }
        }
    }

    fn unfinished(source: &str) -> Self {
        let hint = "look for a block without its `end` or `}`, or an arrow that leads nowhere";
        Self { hint, ..Self::new(source.trim_end().len(), "the diagram ends too soon") }
    }

    fn too_large(what: &str) -> Self {
        let message = format!("this diagram has more than {what}");
        Self { code: Code::Limit, at: 0, message, hint: "split it into several" }
    }
}

/// Nothing cancels our parses, but their results allow for it.
impl From<OperationCancelled> for MermaidError {
    fn from(cancelled: OperationCancelled) -> Self {
        Self::new(0, cancelled.to_string())
    }
}

pub fn read(source: &str) -> Result<Diagram, MermaidError> {
    if source.len() > MAX_BYTES {
        return Err(MermaidError::too_large("256 KiB of source"));
    }
    let control = OperationControl::new();
    let bare = without_comments(source, &control)?;
    let mut encoded = MappedSource::new_controlled(&bare, false, &control)?;
    text::normalize_html_tag_attributes_like_upstream_controlled(&mut encoded, &control)?;
    text::encode_mermaid_entities_like_upstream_controlled(&mut encoded, &control)?;
    let code = encoded.text();
    let header = code.trim_start().split(|c: char| c.is_whitespace() || c == ';').next().unwrap_or_default();
    let diagram = match header {
        "flowchart" | "graph" | "flowchart-elk" => flowchart::read(code, &control).map(Diagram::Graph),
        "stateDiagram" | "stateDiagram-v2" => state::read(code, &control).map(Diagram::Graph),
        "sequenceDiagram" => sequence::read(code, &control).map(Diagram::Sequence),
        _ => Err(other_kind(header, code.len() - code.trim_start().len())),
    };
    diagram.map_err(|fault| MermaidError { at: same_place(fault.at, code, source), ..fault })
}

/// The parsers leave a label's HTML as it is, for [`label`] to read. None of it reaches an output as markup.
fn config() -> MermaidConfig {
    MermaidConfig::from_value(serde_json::json!({"securityLevel": "loose"}))
}

fn other_kind(header: &str, at: usize) -> MermaidError {
    let message = match header {
        "" => "this diagram is empty".to_owned(),
        _ => format!("Segue does not draw a `{}` diagram", &header[..header.floor_char_boundary(30)]),
    };
    let hint = "start with `flowchart`, `stateDiagram` or `sequenceDiagram`. \
                For another kind, export it as SVG (`mmdc -i a.mmd -o a.svg`) and show that with `svg: a.svg`";
    MermaidError { hint, ..MermaidError::new(at, message) }
}

/// Front matter, directives and comments become spaces, so that every line keeps its number.
fn without_comments(source: &str, control: &OperationControl) -> Result<String, MermaidError> {
    let mut bare = source.to_owned();
    let indent = source.len() - source.trim_start_matches('\n').len();
    if let Some(block) = frontmatter::split_frontmatter_block(&source[indent..]) {
        blank(&mut bare, indent + block.full.start..indent + block.full.end);
    }
    for directive in directives::directive_removal_ranges_controlled(&bare, control)? {
        blank(&mut bare, directive);
    }
    let lines = bare.split('\n').map(|line| if line.trim_start().starts_with("%%") { "" } else { line });
    Ok(lines.collect::<Vec<_>>().join("\n") + "\n")
}

fn blank(text: &mut String, range: Range<usize>) {
    if let Some(part) = text.get(range.clone()) {
        let spaces: String = part.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        text.replace_range(range, &spaces);
    }
}

/// The offset in `source` that has the line and the column of `offset` in `code`.
fn same_place(offset: usize, code: &str, source: &str) -> usize {
    let before = &code[..code.floor_char_boundary(offset)];
    let column = before.len() - before.rfind('\n').map_or(0, |end| end + 1);
    let start: usize = source.split_inclusive('\n').take(before.matches('\n').count()).map(str::len).sum();
    let line = source[start..].lines().next().unwrap_or_default();
    start + line.floor_char_boundary(column.min(line.trim_end().len().saturating_sub(1)))
}
