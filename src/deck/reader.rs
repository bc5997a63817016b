//! What is known of the whole deck while its slides are read.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::continuity::find_sparse_slides;
use super::dialect::{Dialect, FrontMatter};
use super::layout::choose_layouts;
use super::model::{DeckSlide, MarkdownDeck};
use super::scan::{Lexeme, LexemeKind, scan};
use crate::source::{Code, Content, Diagnostic, Entry, FileId, Node, Sources, Span};

pub struct DeckReader<'a> {
    pub sources: &'a mut Sources,
    pub main_file: FileId,
    /// The one that is being read, which may be one that the deck imports.
    pub file: FileId,
    pub text: Arc<str>,
    pub dialect: Dialect,
    pub header: Vec<Entry>,
    pub other_theme: Option<Node>,
    pub is_light: bool,
    pub slides: Vec<DeckSlide>,
    pub diagnostics: Vec<Diagnostic>,
    /// What each `[label]:` line gives, by the label in lower case. A footnote's starts with `^`.
    pub definitions: FxHashMap<String, Range<usize>>,
    /// The declarations by which the deck's style sheets make columns, by class.
    pub class_rules: FxHashMap<String, Vec<(String, String)>>,
    /// Whether every list comes in item by item.
    pub builds_lists: bool,
    pub numbers_lines: bool,
    /// The kinds of things that have been warned of.
    omitted: FxHashSet<&'static str>,
}

/// Text that is copied from a web page may have a no-break space after `##` or `-`, which then marks nothing. Two
/// plain spaces take as many bytes, so every span stays true.
fn with_plain_markers(text: &str) -> Arc<str> {
    let is_marker = |word: &str| {
        matches!(word, "-" | "*" | "+" | ">")
            || !word.is_empty() && word.bytes().all(|byte| byte == b'#')
            || word.strip_suffix('.').is_some_and(|number| number.parse::<u8>().is_ok())
    };
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match line.split_once('\u{a0}').filter(|(start, _)| is_marker(start.trim_start())) {
            Some((marker, rest)) => plain.extend([marker, "  ", rest]),
            None => plain.push_str(line),
        }
    }
    plain.into()
}

/// Reads all that it can.
pub fn read(sources: &mut Sources, file: FileId) -> MarkdownDeck {
    let text = with_plain_markers(sources.text(file));
    let front = FrontMatter::find(sources, file);
    let lexemes = scan(&text, front.body.clone());
    let mut diagnostics = Vec::new();
    let dialect = Dialect::of(sources, &front, &lexemes, &mut diagnostics);
    let mut reader = DeckReader {
        sources,
        main_file: file,
        file,
        text,
        dialect,
        header: Vec::new(),
        other_theme: None,
        is_light: false,
        slides: Vec::new(),
        diagnostics,
        definitions: FxHashMap::default(),
        class_rules: FxHashMap::default(),
        builds_lists: false,
        numbers_lines: false,
        omitted: FxHashSet::default(),
    };
    reader.take_shared(&lexemes);
    dialect.read_slides(&mut reader, &front, &lexemes);
    choose_layouts(&mut reader.slides);
    find_sparse_slides(&mut reader.slides);
    let header = Node { span: reader.span(0..0), content: Content::Map(reader.header.clone().into()) };
    let DeckReader { slides, other_theme, is_light, diagnostics, .. } = reader;
    MarkdownDeck { header, slides, other_theme, is_light, is_native: dialect == Dialect::Segue, diagnostics }
}

impl DeckReader<'_> {
    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(self.file, bytes)
    }

    /// Takes in what holds for all slides, wherever it stands.
    pub fn take_shared(&mut self, lexemes: &[Lexeme]) {
        let text = self.text.clone();
        for lexeme in lexemes {
            match &lexeme.kind {
                LexemeKind::Definition { label, value } => {
                    self.definitions.entry(text[label.clone()].to_lowercase()).or_insert(value.clone());
                }
                LexemeKind::Raw { name: "style", content } => {
                    self.add_style_sheet(&text[content.clone()], self.span(lexeme.bytes.clone()));
                }
                LexemeKind::Raw { name: "script", .. } => self.leave_out(
                    "scripts are",
                    self.span(lexeme.bytes.clone()),
                    "a deck runs no program; animate the slide with a `segue` fence",
                ),
                _ => {}
            }
        }
    }

    /// Warns of the first thing of a kind. `what` ends in its verb.
    pub fn leave_out(&mut self, what: &'static str, at: Span, hint: &str) {
        if self.omitted.insert(what) {
            let at = self.sources.first_line(at);
            self.diagnostics.push(Diagnostic::warning(Code::LeftOut, at, format!("{what} left out")).hint(hint));
        }
    }

    /// Gives the story's header a field, unless it has that.
    pub fn set_header(&mut self, key: &str, value: Node) {
        if !self.header.iter().any(|entry| *entry.key == *key) {
            self.header.push(Entry::implied(key, value));
        }
    }
}
