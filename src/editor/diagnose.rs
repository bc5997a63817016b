//! A story's diagnostics, as an editor shows them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gen_lsp_types::{Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Message};

use super::protocol::{range, uri};
use crate::compile::{Options, compile};
use crate::source::{self, Overlays, Severity, Sources, Span, real_path};

/// More than anyone reads, and few enough for an editor to draw.
const MAX_SHOWN: usize = 500;

pub struct Diagnosis {
    pub found: Vec<(PathBuf, Diagnostic)>,
    /// The files whose change could change it.
    pub inputs: BTreeSet<PathBuf>,
}

pub fn diagnose(story: &Path, overlays: &Overlays, options: &Options) -> Diagnosis {
    let report = compile(story, &Options { overlays: overlays.clone(), ..options.clone() }).report;
    let sources = &report.sources;
    let mut found = Vec::new();
    for diagnostic in report.diagnostics.iter().take(MAX_SHOWN) {
        // A built-in var has a stand-in for a file, which no editor can show.
        let places = std::iter::once(&diagnostic.span).chain(&diagnostic.trace).copied();
        let places: Vec<Span> = places.filter(|span| sources.path(span.file).is_absolute()).collect();
        let (first, last) = (places.first().copied().unwrap_or_default(), places.last().copied().unwrap_or_default());
        found.push(placed(diagnostic, first, places.get(1..).unwrap_or_default(), "used here", sources));
        // A fault in another file shows in the story too, where that file is used.
        if last.file != first.file {
            found.push(placed(diagnostic, last, &[first], "the fault is here", sources));
        }
    }
    Diagnosis { found, inputs: sources.wanted().map(real_path).collect() }
}

fn placed(
    diagnostic: &source::Diagnostic,
    span: Span,
    related: &[Span],
    relation: &str,
    sources: &Sources,
) -> (PathBuf, Diagnostic) {
    let file = |span: Span| real_path(sources.path(span.file));
    let relate = |span: &Span| DiagnosticRelatedInformation {
        location: Location { uri: uri(&file(*span)), range: range(sources, *span) },
        message: relation.to_owned(),
    };
    let place = sources.place(diagnostic.span);
    let elsewhere = match place.file.file_name().filter(|_| span != diagnostic.span) {
        Some(name) => format!("in {}:{}: ", name.display(), place.line),
        None => String::new(),
    };
    let shown = Diagnostic {
        range: range(sources, span),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
        }),
        code: Some(Code::String(diagnostic.code.to_string())),
        code_description: None,
        source: Some("segue".to_owned()),
        message: Message::String(format!("{elsewhere}{}\nhint: {}", diagnostic.message, diagnostic.hint)),
        tags: None,
        related_information: Some(related.iter().map(relate).collect()),
        data: None,
    };
    (file(span), shown)
}
