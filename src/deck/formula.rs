//! Formulas, within a line and by themselves.

use std::ops::Range;
use std::sync::Arc;

use super::dialect::Dialect;
use super::flow::{FlowReader, Inherited};
use super::inline::{LATE, code_span};
use super::model::{Block, BlockKind, ListingBlock};
use crate::assets::typeset::formula;
use crate::source::{Code, Content, Diagnostic, Node, Style};

impl FlowReader<'_, '_> {
    /// A formula of another tool's deck that cannot be set is shown as code, with a warning.
    fn can_set(&mut self, latex: &Range<usize>) -> bool {
        if self.deck.dialect == Dialect::Segue {
            return true;
        }
        let source: Arc<str> = self.deck.text[latex.clone()].into();
        let Err(error) = formula(&source, &Arc::default(), &self.deck.sources.resources) else { return true };
        let warning =
            Diagnostic::warning(Code::BadValue, self.deck.span(latex.clone()), format!("bad LaTeX: {}", error.message));
        self.deck.diagnostics.push(warning.hint("correct it; until then it is shown as it is written"));
        false
    }

    pub fn write_formula(&mut self, out: &mut String, latex: Range<usize>, is_display: bool) {
        let text = self.deck.text.clone();
        // On one line, a comment would run to the end of the formula.
        let code = |line: &'_ str| {
            let comment = line.match_indices('%').find(|(at, _)| !line[..*at].ends_with('\\'));
            line[..comment.map_or(line.len(), |(at, _)| at)].trim_start_matches(['>', ' ']).to_owned()
        };
        let source = match text[latex.clone()].split_once('\n') {
            Some(_) => text[latex.clone()].lines().map(code).collect::<Vec<_>>().join(" "),
            None => text[latex.clone()].to_owned(),
        };
        let (source, mark) = (source.trim().replace(LATE, ""), if is_display { "$$" } else { "$" });
        match self.can_set(&latex) {
            _ if source.is_empty() => {}
            // The braces keep `$2x$` from being taken for a price.
            true if source.starts_with(|c: char| c.is_ascii_digit()) => out.extend([mark, "{}", &source, mark]),
            true => out.extend([mark, &source, mark]),
            false => out.push_str(&code_span(&source)),
        }
    }

    /// A formula that stands by itself.
    pub fn formula(&mut self, latex: Range<usize>, inherited: &Inherited) -> Block {
        let source = self.deck.text[latex.clone()].to_owned();
        let kind = match self.can_set(&latex) {
            true => BlockKind::Math(self.verbatim(latex.clone(), &source)),
            false => BlockKind::Code(ListingBlock {
                code: source.trim().to_owned(),
                language: "tex".into(),
                has_numbers: false,
            }),
        };
        self.block(latex, kind, inherited)
    }

    /// Text that stands at `bytes` as it is, so that an error can point into it.
    pub fn verbatim(&self, bytes: Range<usize>, text: &str) -> Node {
        let style = if text.contains('$') { Style::Computed } else { Style::Quoted };
        Node { span: self.deck.span(bytes), content: Content::Text(text.into(), style) }
    }
}
