//! The names that a file can use, and where each is declared. They are parsed leniently, so faults do not hide them.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::deck::story_of_deck;
use super::lenient_yaml::{entries, parse_leniently};
use crate::compile::syntax::{Action, Arg, Effect, Form, verb_of};
use crate::compile::{add_builtin_theme, is_file_name, is_type};
use crate::deck::is_deck;
use crate::source::{Content, Entry, FileId, MAX_NESTING, Node, Overlays, Sources, Span, real_path};
use crate::sprite::layer::LAYER;
use crate::sprite::{Kind, kind_named};

/// What one file declares, with the files that it includes. A sprite's value is its payload.
#[derive(Default)]
pub struct Declarations {
    pub params: Vec<Entry>,
    pub vars: Vec<Entry>,
    pub styles: Vec<Entry>,
    pub sprites: Vec<Entry>,
    pub snapshots: Vec<Entry>,
    pub has_theme: bool,
}

/// The files around the cursor, each read once.
pub struct Workspace {
    pub sources: Sources,
    parsed: FxHashMap<PathBuf, Option<Node>>,
    declared: FxHashMap<FileId, Rc<Declarations>>,
}

/// The key of a payload that names its type.
pub fn type_entry<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Option<&'a Entry> {
    entries.into_iter().find(|entry| is_type(&entry.key))
}

/// The names of the files that a file uses, as types or by including them.
pub fn files_named(node: &Node, found: &mut Vec<Entry>) {
    match &node.content {
        Content::List(items) => items.iter().for_each(|item| files_named(item, found)),
        Content::Map(entries) => {
            for entry in entries.iter() {
                match entry.value.text().filter(|name| takes_a_file(&entry.key) || is_file_name(name)) {
                    Some(name) => found.push(Entry { key: name.into(), ..entry.clone() }),
                    None => files_named(&entry.value, found),
                }
                found.extend(is_file_name(&entry.key).then(|| entry.clone()));
            }
        }
        _ => {}
    }
}

fn takes_a_file(key: &str) -> bool {
    verb_of(key).is_some_and(|verb| matches!(verb.operand_form(), Some(Form::FileName)))
}

/// The entry that gives a name its value.
pub fn declaration(name: &Node, value: &Node) -> Option<Entry> {
    Some(Entry { key: name.text()?.into(), key_span: name.span, value: value.clone() })
}

impl Workspace {
    pub fn new(overlays: &Overlays) -> Self {
        Self {
            sources: Sources::over(overlays, Default::default()),
            parsed: FxHashMap::default(),
            declared: FxHashMap::default(),
        }
    }

    pub fn open(&mut self, path: &Path) -> Option<Node> {
        let sources = &mut self.sources;
        let read = |path: &PathBuf| {
            let file = sources.read_story(path, Span::default()).ok()?;
            Some(if is_deck(path) { story_of_deck(sources, file) } else { parse_leniently(sources.text(file), file) })
        };
        self.parsed.entry(real_path(path)).or_insert_with_key(read).clone()
    }

    fn open_named(&mut self, name: &str, written_at: Span) -> Option<Node> {
        let path = self.sources.find_yaml(written_at, name);
        self.open(&path)
    }

    fn open_theme(&mut self, named: &Node) -> Option<Node> {
        let name = named.text()?;
        match add_builtin_theme(&name, &mut self.sources) {
            Some(file) => Some(parse_leniently(self.sources.text(file), file)),
            None => self.open_named(&name, named.span),
        }
    }

    pub fn declared(&mut self, root: &Node) -> Rc<Declarations> {
        if let Some(known) = self.declared.get(&root.span.file) {
            return known.clone();
        }
        let mut scan =
            DeclarationScan { workspace: self, found: Declarations::default(), seen: FxHashSet::default(), depth: 0 };
        scan.file(root);
        let declared = Rc::new(Declarations { params: entries(root.get("params")).to_vec(), ..scan.found });
        self.declared.insert(root.span.file, declared.clone());
        declared
    }

    /// A payload's type, and for a file what that declares.
    pub fn type_of(&mut self, payload: &Node) -> Option<(&'static Kind, Option<Rc<Declarations>>)> {
        let named = match payload.as_map() {
            Some(entries) => type_entry(entries)?.key_node(),
            None => payload.clone(),
        };
        let name = named.text()?;
        match kind_named(&name) {
            Some(kind) => Some((kind, None)),
            None if is_file_name(&name) => {
                Some((&LAYER, self.open_named(&name, named.span).map(|root| self.declared(&root))))
            }
            None => None,
        }
    }

    /// The children of a payload: those of its file, and then its own.
    pub fn children(&mut self, payload: &Node) -> Vec<Entry> {
        let file = self.type_of(payload).and_then(|(_, file)| file);
        let inside = type_entry(entries(Some(payload))).and_then(|named| named.value.get("children"));
        let own = entries(payload.get("children").or(inside));
        file.iter().flat_map(|file| &file.sprites).chain(own).cloned().collect()
    }
}

struct DeclarationScan<'a> {
    workspace: &'a mut Workspace,
    found: Declarations,
    seen: FxHashSet<FileId>,
    depth: usize,
}

impl DeclarationScan<'_> {
    /// What is declared later in each list wins, so a file's own theme comes after those that it includes.
    fn file(&mut self, root: &Node) {
        if !self.seen.insert(root.span.file) || self.depth > MAX_NESTING {
            return;
        }
        let styles = entries(root.get("styles"));
        let masters = styles.iter().flat_map(|style| entries(style.value.get("children")));
        self.found.sprites.extend(masters.chain(entries(root.get("children"))).cloned());
        self.depth += 1;
        if let Some(theme) = root.get("theme").and_then(|named| self.workspace.open_theme(named)) {
            self.found.has_theme = true;
            self.file(&theme);
        }
        stacker::maybe_grow(256 << 10, 2 << 20, || {
            self.actions(root.get("story").or(root.as_list().map(|_| root)).unwrap_or(&Node::default()))
        });
        self.depth -= 1;
        self.found
            .vars
            .extend(["params", "vars", "data"].into_iter().flat_map(|section| entries(root.get(section))).cloned());
        self.found.styles.extend_from_slice(styles);
    }

    fn actions(&mut self, list: &Node) {
        for action in list.one_or_many() {
            if action.as_list().is_some() {
                self.actions(action);
            }
            let Some(action) = Action::peek(action) else { continue };
            match action.act.effect() {
                Effect::Create { name, payload } | Effect::Replace { name, payload } => {
                    self.found.sprites.extend(declaration(name, payload));
                }
                Effect::Slide { children } => self.found.sprites.extend_from_slice(entries(children.map(Arg::value))),
                Effect::Snapshot { name, sprites } => self.found.snapshots.extend(declaration(name, sprites)),
                Effect::Repeat { body: Some(body), .. } => self.actions(body.value()),
                Effect::Choose { branches, .. } => {
                    branches.into_iter().flatten().for_each(|branch| self.actions(branch.value()))
                }
                Effect::Fork { branches } => self.actions(branches),
                Effect::Include { file } => {
                    if let Some(root) = file.text().and_then(|name| self.workspace.open_named(&name, file.span)) {
                        self.file(&root);
                    }
                }
                Effect::Repeat { body: None, .. }
                | Effect::Destroy { .. }
                | Effect::Set { .. }
                | Effect::Alter
                | Effect::None => {}
            }
        }
    }
}
