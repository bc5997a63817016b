//! Completion, hover and go to definition: the word under the cursor, and the terms that fit there.

use std::ops::Range;
use std::path::{Path, PathBuf};

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, Contents, Documentation, Hover, Location,
    MarkupContent, MarkupKind, Position, TextEdit,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::protocol::{offset, range, uri};
use super::site::Site;
use super::surroundings::{KeyOwner, Surroundings};
use super::symbols::Workspace;
use super::term::{Term, TermKind, TermSource};
use crate::compile::syntax::{Form, Subject, verb_of};
use crate::compile::{Options, is_file_name};
use crate::source::{Entry, Overlays, Sources, Span, real_path};

/// Typed at the cursor before completing, so that there is a scalar even where nothing has been typed yet.
const PLACEHOLDER: char = '_';
const LONGEST_EXCERPT: usize = 12;

/// A position in a file, and the stories that the file is a part of.
pub struct EditorCursor<'a> {
    pub path: &'a Path,
    pub position: Position,
    pub stories: &'a [PathBuf],
    pub overlays: &'a Overlays,
    pub options: &'a Options,
}

/// The part of a scalar that one term takes up.
struct TypedWord {
    bytes: Range<usize>,
    terms: Vec<Term>,
    /// Whether it ends a key.
    is_key: bool,
}

impl EditorCursor<'_> {
    fn surroundings(&self, overlays: &Overlays) -> Option<Surroundings> {
        let mut workspace = Workspace::new(overlays);
        let root = workspace.open(self.path)?;
        let at = offset(workspace.sources.text(root.span.file), self.position);
        let mut declared = vec![workspace.declared(&root)];
        for story in self.stories.iter().filter(|story| *story != self.path) {
            declared.extend(workspace.open(story).map(|story| workspace.declared(&story)));
        }
        let cursor = Span::new(root.span.file, at..at);
        Some(Surroundings {
            workspace,
            root,
            cursor,
            declared,
            siblings: Vec::new(),
            locals: Vec::new(),
            story: self.stories.first()?.clone(),
            options: Options { overlays: overlays.clone(), ..self.options.clone() },
            known_parts: FxHashMap::default(),
        })
    }

    pub fn completions(&self) -> Option<Vec<CompletionItem>> {
        let mut text = self.overlays.get(self.path)?.to_string();
        text.insert(offset(&text, self.position), PLACEHOLDER);
        let mut overlays = self.overlays.clone();
        overlays.insert(self.path, &text);
        let mut around = self.surroundings(&overlays)?;
        let site = around.site()?;
        let word = around.word(&site);
        let (sources, cursor) = (&around.workspace.sources, around.cursor);
        let has_colon = sources.text(cursor.file)[site.span.end as usize..].starts_with(':');
        let typed = range(sources, Span { start: word.bytes.start as u32, ..cursor });
        // A key that the mapping has already is not offered again, nor is the name that is being declared.
        let mut seen: FxHashSet<&str> = site.others.iter().flatten().map(|entry| &*entry.key).collect();
        seen.retain(|_| word.bytes.start == site.span.start as usize);
        let is_being_typed = |term: &&Term| match &term.source {
            TermSource::Declared(entry) => {
                entry.key_span.file == cursor.file && entry.key_span.bytes().contains(&(cursor.start as usize))
            }
            _ => false,
        };
        let terms = word.terms.iter().filter(|term| !is_being_typed(term) && seen.insert(&term.name));
        let item = |(index, term): (usize, &Term)| {
            let ending = match term.class {
                TermKind::Folder => "/",
                TermKind::Function => "(",
                _ if !word.is_key || has_colon => "",
                TermKind::Action { needs_name: true } => "@",
                TermKind::Sprite | TermKind::Part => ".",
                _ => ": ",
            };
            let edit = TextEdit { range: typed, new_text: format!("{}{ending}", term.name) };
            CompletionItem {
                label: term.name.clone(),
                kind: Some(item_kind(term.class)),
                documentation: explain(term, sources).map(Documentation::MarkupContent),
                sort_text: Some(format!("{index:06}")),
                text_edit: Some(CompletionItemTextEdit::TextEdit(edit)),
                ..CompletionItem::default()
            }
        };
        Some(terms.enumerate().map(item).collect())
    }

    pub fn hover(&self) -> Option<Hover> {
        let (mut around, span, term) = self.term()?;
        let contents = match &term.source {
            // The top of a sprite file has its comment and its params.
            TermSource::File(path) => {
                let file = around.workspace.open(path)?.span.file;
                markdown(excerpt(around.workspace.sources.text(file)))
            }
            _ => explain(&term, &around.workspace.sources)?,
        };
        Some(Hover { contents: Contents::MarkupContent(contents), range: Some(range(&around.workspace.sources, span)) })
    }

    pub fn definition(&self) -> Option<Location> {
        let (around, _, term) = self.term()?;
        let sources = &around.workspace.sources;
        match term.source {
            TermSource::Builtin(_) => None,
            TermSource::Declared(Entry { key_span, .. }) => {
                Some(Location { uri: uri(sources.path(key_span.file)), range: range(sources, key_span) })
            }
            TermSource::File(path) => Some(Location { uri: uri(&real_path(&path)), range: Default::default() }),
        }
    }

    /// The term that stands at the cursor.
    fn term(&self) -> Option<(Surroundings, Span, Term)> {
        let mut around = self.surroundings(self.overlays)?;
        let site = around.site()?;
        let (word, text) = (around.word(&site), around.workspace.sources.text(site.span.file).clone());
        let (name, whole) = (&text[word.bytes.clone()], &text[site.span.bytes()]);
        let is_named = |term: &Term| term.name == name && !is_file_name(whole) && term.class != TermKind::Folder;
        if let Some(term) = word.terms.into_iter().find(is_named) {
            return Some((around, Span::new(site.span.file, word.bytes), term));
        }
        let path = around.workspace.sources.find_yaml(site.span, whole);
        let is_file = (site.others.is_none() || is_file_name(whole)) && around.workspace.sources.exists(&path);
        let term =
            Term { name: whole.to_owned(), class: TermKind::File, source: TermSource::File(path), form: Form::Any };
        is_file.then_some((around, site.span, term))
    }
}

impl Surroundings {
    fn word(&mut self, site: &Site) -> TypedWord {
        let text = self.workspace.sources.text(site.span.file).clone();
        let (at, scalar) = (self.cursor.start as usize, site.span.bytes());
        let (before, after) = (&text[scalar.start..at], &text[at..scalar.end]);
        let is_in_expression = before.rsplit_once("$(").is_some_and(|(_, inside)| is_unclosed(inside));
        let is_in_name = |c: char| unicode_ident::is_xid_continue(c) || c == '-' && !is_in_expression;
        let stem = before.trim_end_matches(is_in_name);
        let mut bytes = scalar.start + stem.len()..scalar.end - after.trim_start_matches(is_in_name).len();
        let mut is_key = site.others.is_some() && !is_in_expression;
        let (verb, names) = match stem.split_once('@').filter(|_| matches!(site.form, Form::Actions)) {
            Some((verb, names)) => (verb_of(verb), names),
            None => (None, stem),
        };
        let form = self.bare_form(site.form, &site.owner);
        let terms = if is_in_expression {
            let dotted = &stem[stem.trim_end_matches(|c| is_in_name(c) || c == '.').len()..];
            self.in_expression(dotted.strip_suffix('.'))
        } else if names == "$" {
            bytes.start -= 1;
            is_key = false;
            let mut sprites = self.values(site.form, &site.owner);
            sprites.retain(|term| term.class == TermKind::Sprite);
            sprites.iter_mut().for_each(|term| term.name.insert(0, '$'));
            [sprites, self.vars("$")].concat()
        } else if let Some(verb) = verb {
            is_key = false;
            match verb.subject {
                Subject::Optional(Form::SpriteNames) | Subject::Required(Form::SpriteNames) => {
                    self.names_after(names, form)
                }
                Subject::Optional(form) | Subject::Required(form) => self.values(form, &site.owner),
                Subject::Never => Vec::new(),
            }
        } else if before.starts_with("./")
            || before.starts_with("../")
            || !is_key && takes_a_file(form) && !before.contains('\n')
        {
            let folder = before.rfind('/').map_or(0, |slash| slash + 1);
            bytes.start = scalar.start + folder;
            let words = if folder == 0 { self.values(site.form, &site.owner) } else { Vec::new() };
            [words, self.files(&format!("{}.", &before[..folder]))].concat()
        } else if is_key {
            match stem.strip_suffix('.') {
                Some(path) => {
                    let owner = self.resolve(site.owner.clone(), path);
                    self.settable(&owner)
                }
                None if stem.is_empty() => {
                    self.keys(site.form, &site.owner, &Vec::from_iter(site.others.iter().flatten()))
                }
                None => Vec::new(),
            }
        } else {
            match self.values(site.form, &site.owner) {
                values if stem.is_empty() => values,
                values if values.iter().any(|term| term.class == TermKind::Sprite) => self.names_after(stem, form),
                _ => Vec::new(),
            }
        };
        TypedWord { bytes, terms, is_key }
    }

    /// The sprites, and where `form` is a target the parts, that can follow the start of a dotted name.
    fn names_after(&mut self, start: &str, form: Form) -> Vec<Term> {
        let owner = match start.strip_suffix('.') {
            Some(path) => self.resolve(KeyOwner::Unknown, path),
            None if start.is_empty() => KeyOwner::Unknown,
            None => return Vec::new(),
        };
        let is_target = matches!(form, Form::Value(prop) if prop.names_targets);
        [self.children(&owner), if is_target { self.parts(&owner) } else { Vec::new() }].concat()
    }
}

fn takes_a_file(form: Form) -> bool {
    matches!(form, Form::FileName | Form::Theme) || matches!(form, Form::Value(prop) if prop.names_file)
}

/// Whether the bracket that was opened just before `text` is still open after it.
fn is_unclosed(text: &str) -> bool {
    let step = |depth: usize, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    text.chars().try_fold(0, step).is_some()
}

/// What is built in has its documentation, and what a story declares is shown as it is written.
fn explain(term: &Term, sources: &Sources) -> Option<MarkupContent> {
    let value = match &term.source {
        TermSource::Builtin(doc) => Some(doc.clone()).filter(|doc| !doc.is_empty())?,
        TermSource::Declared(Entry { key_span, value, .. }) => {
            let text = sources.text(key_span.file);
            let end = key_span.end.max(value.span.end) as usize;
            excerpt(&text[key_span.start as usize..text.floor_char_boundary(end + quote_at(text, end))])
        }
        TermSource::File(_) => return None,
    };
    Some(markdown(value))
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// A leniently parsed scalar ends inside its quotes.
fn quote_at(text: &str, at: usize) -> usize {
    usize::from(text[at..].starts_with(['"', '\'']))
}

fn excerpt(yaml: &str) -> String {
    let cut = |line: &str| line.chars().take(200).collect::<String>();
    let lines: Vec<_> = yaml.lines().take(LONGEST_EXCERPT).map(cut).collect();
    // The fence is longer than any run of backticks in the text, which so stays text.
    let longest = lines.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}yaml\n{}\n{fence}", lines.join("\n"))
}

fn item_kind(class: TermKind) -> CompletionItemKind {
    match class {
        TermKind::Action { .. } => CompletionItemKind::Keyword,
        TermKind::Type => CompletionItemKind::Class,
        TermKind::Field => CompletionItemKind::Property,
        TermKind::Word => CompletionItemKind::EnumMember,
        TermKind::Sprite | TermKind::Part => CompletionItemKind::Reference,
        TermKind::Var => CompletionItemKind::Variable,
        TermKind::Function => CompletionItemKind::Function,
        TermKind::File => CompletionItemKind::File,
        TermKind::Folder => CompletionItemKind::Folder,
    }
}
