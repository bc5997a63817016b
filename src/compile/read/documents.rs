//! The files of a story, each read once.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builtin_themes::add_builtin_theme;
use super::document::{Document, is_header_field};
use super::scope::Scope;
use crate::compile::deck::read_deck;
use crate::compile::syntax::Action;
use crate::deck::is_deck;
use crate::lottie;
use crate::source::{Code, Diagnostic, Diagnostics, FileId, Node, Result, Sources, Span, parse_yaml};

#[derive(Default)]
pub struct Documents {
    /// By canonical path. `None` stands for a file that has been found to be broken.
    by_path: FxHashMap<PathBuf, Option<Rc<Document>>>,
    /// By the file that names each and the name there, so that a use in a loop does not go to the disk again.
    by_name: FxHashMap<(FileId, Arc<str>), Rc<Document>>,
    builtin_themes: FxHashMap<Arc<str>, Rc<Document>>,
}

impl Documents {
    /// The story's own file, as far as it can be read, and whether that has left out nothing that declares a name.
    /// Errors about the file as a whole point at `nowhere`.
    pub fn open_story(
        &mut self,
        path: &Path,
        nowhere: FileId,
        sources: &mut Sources,
        diagnostics: &mut Diagnostics,
    ) -> (Rc<Document>, bool) {
        let file = lottie::read_text(sources, path, Span::new(nowhere, 0..0));
        let mut errors = Vec::new();
        if let (Ok(file), true) = (&file, is_deck(path)) {
            let (document, is_whole) = read_deck(*file, &[], sources, diagnostics);
            let document = Rc::new(document);
            self.by_path.insert(canonical(path), Some(document.clone()));
            return (document, is_whole);
        }
        let root =
            file.and_then(|file| parse(file, &[], sources, diagnostics)).map_err(|error| errors.push(error)).ok();
        let document = Rc::new(root.as_ref().map_or_else(Document::default, |root| Document::read(root, &mut errors)));
        // An unknown field hides nothing, unless it is a misspelt section.
        let entries = root.as_ref().and_then(Node::as_map).unwrap_or_default();
        let sections: Vec<Span> =
            entries.iter().filter(|entry| entry.value.as_map().is_some()).map(|entry| entry.key_span).collect();
        let is_whole = errors.iter().all(|error| error.code == Code::UnknownField && !sections.contains(&error.span));
        for error in errors {
            diagnostics.push(error, sources);
        }
        self.by_path.insert(canonical(path), Some(document.clone()));
        (document, is_whole)
    }

    /// The file that `name`, written at `span`, means. A file's errors are reported when it is first read.
    pub fn open(
        &mut self,
        name: &Arc<str>,
        span: Span,
        scope: &Scope,
        sources: &mut Sources,
        diagnostics: &mut Diagnostics,
    ) -> Result<Rc<Document>> {
        if let Some(known) = self.by_name.get(&(span.file, name.clone())) {
            return Ok(known.clone());
        }
        let path = sources.find_yaml(span, name);
        let key = canonical(&path);
        if !self.by_path.contains_key(&key) {
            let file = lottie::read_text(sources, &path, span)
                .map_err(|error| if error.span == span { error } else { error.traced([span]) })?;
            let mut errors = Vec::new();
            let trace: Vec<Span> = std::iter::once(span).chain(scope.trace()).collect();
            let document = match is_deck(&path) {
                true => Ok(read_deck(file, &trace, sources, diagnostics).0),
                false => parse(file, &trace, sources, diagnostics).map(|root| Document::read(&root, &mut errors)),
            };
            let document = document.map_err(|error| errors.push(error));
            self.by_path.insert(key.clone(), document.ok().filter(|_| errors.is_empty()).map(Rc::new));
            for error in errors {
                diagnostics.push(error.traced(trace.iter().copied()), sources);
            }
        }
        sources.want(&path);
        let document = self.by_path[&key].clone().ok_or_else(Diagnostic::consequence)?;
        self.by_name.insert((span.file, name.clone()), document.clone());
        Ok(document)
    }

    /// The built-in theme of this name, if there is one.
    pub fn builtin_theme(&mut self, name: &Arc<str>, sources: &mut Sources) -> Option<Rc<Document>> {
        if !self.builtin_themes.contains_key(name) {
            let file = add_builtin_theme(name, sources)?;
            let document = Document::read(&parse_yaml(sources, file).ok()?, &mut Vec::new());
            self.builtin_themes.insert(name.clone(), Rc::new(document));
        }
        self.builtin_themes.get(name).cloned()
    }

    pub fn all(&self) -> impl Iterator<Item = &Rc<Document>> {
        self.by_path.values().flatten().chain(self.builtin_themes.values())
    }
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// What a file says, or the story that it becomes if it is a Lottie animation. `trace` is where it was used.
fn parse(file: FileId, trace: &[Span], sources: &mut Sources, diagnostics: &mut Diagnostics) -> Result<Node> {
    let mut path = sources.path(file).to_owned();
    let is_json = lottie::is_package(&path) || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
    if !is_json {
        return parse_yaml(sources, file);
    }
    // JSON is YAML too, so a program may well write a story in it. Only a Lottie animation has `layers`.
    let may_be_lottie = sources.text(file).contains("\"layers\"");
    if !may_be_lottie || trace.is_empty() {
        match parse_yaml(sources, file) {
            Ok(root) if root.get("layers").is_none() => return refuse_data(root),
            Err(error) if !may_be_lottie => return Err(error),
            _ => {}
        }
    }
    // The story has the root of the animation, also where that was named through a link.
    if path.is_symlink() {
        path = canonical(&path);
    }
    path.as_mut_os_string().push(" (imported)");
    let imported = lottie::import(sources, file, &path)?;
    for warning in imported.warnings {
        diagnostics.push(warning.traced(trace.iter().copied()), sources);
    }
    let story = sources.add(&path, &imported.story);
    parse_yaml(sources, story)
}

/// Says in one error that JSON which has nothing of a story is probably data.
fn refuse_data(root: Node) -> Result<Node> {
    let is_data = match (root.as_map(), root.as_list()) {
        (Some(entries), _) => !entries.is_empty() && !entries.iter().any(|entry| is_header_field(&entry.key)),
        (_, Some(items)) => !items.is_empty() && items.iter().all(|item| Action::peek(item).is_none()),
        _ => false,
    };
    if !is_data {
        return Ok(root);
    }
    let start = Span { end: root.span.start, ..root.span };
    Err(Diagnostic::error(Code::BadValue, start, "this JSON is neither a story nor a Lottie animation")
        .hint("to read it as data, name it in a story's header: `data: {name: FILE}`"))
}
