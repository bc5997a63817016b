//! Diagnostics as people and tools read them.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use serde_json::json;

use super::{Diagnostic, Sources, Span};

/// A story's diagnostics, with the files that they point into.
#[derive(Debug, Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
}

impl Report {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Prints the diagnostics on standard error.
    pub fn print(&self) {
        const MAX_PRINTED: usize = 100;
        let mut out = anstream::stderr().lock();
        let described =
            self.diagnostics.iter().take(MAX_PRINTED).map(|diagnostic| self.describe(diagnostic, 140, true) + "\n");
        let rest = self
            .diagnostics
            .len()
            .checked_sub(MAX_PRINTED + 1)
            .map(|more| format!("and {} more; `--format json` lists them all", more + 1));
        // With standard error closed there is nobody left to tell.
        _ = described.chain(rest).try_for_each(|text| writeln!(out, "{text}"));
    }

    /// One diagnostic with its source excerpts, at most `columns` wide.
    pub fn describe(&self, diagnostic: &Diagnostic, columns: usize, colored: bool) -> String {
        let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(&diagnostic.message).id(diagnostic.code.to_string());
        let uses = diagnostic.trace.iter().filter_map(|span| self.excerpt(*span, Some("used here")));
        let hint = Level::HELP.with_name("hint").message(&diagnostic.hint);
        let group = title.elements(self.excerpt(diagnostic.span, None)).elements(uses).element(hint);
        if colored { Renderer::styled() } else { Renderer::plain() }.term_width(columns).render(&[group])
    }

    fn excerpt<'a>(&'a self, span: Span, label: Option<&'a str>) -> Option<Element<'a>> {
        /// Laying a line out takes many times its size, however little of it is shown.
        const LONGEST_LINE: usize = 1 << 20;
        let text = Some(self.sources.text(span.file)).filter(|text| !text.is_empty())?;
        let (number, line) = self.sources.line(span);
        let source = text.get(line.clone())?;
        let path = self.sources.path(span.file).to_string_lossy();
        if source.len() > LONGEST_LINE {
            return Some(Origin::path(path).line(number).char_column(self.sources.place(span).column).into());
        }
        let within = |offset: u32| source.floor_char_boundary((offset as usize).saturating_sub(line.start));
        let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
        let mark = kind.span(within(span.start)..within(span.end)).label(label);
        Some(Snippet::source(source).path(path).line_start(number).annotation(mark).into())
    }

    /// One object for each diagnostic.
    pub fn json(&self) -> impl Iterator<Item = serde_json::Value> {
        self.diagnostics.iter().map(|diagnostic| {
            let place = self.sources.place(diagnostic.span);
            let uses: String =
                diagnostic.trace.iter().map(|span| format!(" (used at {})", self.sources.place(*span))).collect();
            json!({
                "severity": diagnostic.severity,
                "code": diagnostic.code,
                "message": format!("{}{uses}", diagnostic.message),
                "hint": diagnostic.hint,
                "file": place.file.to_string_lossy(),
                "line": place.line,
                "column": place.column,
            })
        })
    }
}
