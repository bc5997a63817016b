//! The sprites and vars that are in reach of the cursor.

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::grammar::BUILTINS;
use super::symbols::{Declarations, Workspace};
use super::term::{Term, TermKind, TermSource, declared};
use crate::compile::{Options, SpriteParts};
use crate::deck::is_deck;
use crate::source::{Entry, MAX_NESTING, Node, Span};
use crate::sprite::Kind;
use crate::sprite::layer::LAYER;
use crate::value::builtin_animation_names;

/// Whose properties the keys at a place are.
#[derive(Clone, Default)]
pub enum KeyOwner {
    #[default]
    Unknown,
    Camera,
    /// The layer of the file.
    This,
    /// Its dotted name and its payload.
    Sprite(String, Node),
    /// One of these parts, by its dotted name.
    Part(SpriteParts, String),
}

/// The names in reach of the cursor.
pub struct Surroundings {
    pub workspace: Workspace,
    pub root: Node,
    pub cursor: Span,
    /// The file's own declarations, and then those of the stories that use it.
    pub declared: Vec<Rc<Declarations>>,
    /// The children of the layers around the cursor, from the outermost.
    pub siblings: Vec<Entry>,
    pub locals: Vec<Entry>,
    /// The story to run for a sprite's parts, and how.
    pub story: PathBuf,
    pub options: Options,
    /// The parts that have been looked for, by the names of their sprites.
    pub known_parts: FxHashMap<String, Option<SpriteParts>>,
}

impl Surroundings {
    pub fn is_in_deck(&self) -> bool {
        is_deck(self.workspace.sources.path(self.cursor.file))
    }

    /// A sprite's type, and for a file what that declares.
    pub fn kind(&mut self, owner: &KeyOwner) -> Option<(&'static Kind, Option<Rc<Declarations>>)> {
        match owner {
            KeyOwner::Sprite(name, payload) => self.workspace.type_of(payload).or_else(|| {
                let namesakes = self.in_reach().into_iter().filter(|entry| *entry.key == **name);
                namesakes.into_iter().find_map(|entry| self.workspace.type_of(&entry.value))
            }),
            KeyOwner::This => Some((&LAYER, None)),
            KeyOwner::Camera | KeyOwner::Part(..) | KeyOwner::Unknown => None,
        }
    }

    pub fn children(&mut self, owner: &KeyOwner) -> Vec<Term> {
        match owner {
            KeyOwner::Sprite(name, payload) => {
                let added = self.declared[0].sprites.iter().filter_map(|entry| {
                    let child = entry.key.strip_prefix(name.as_str())?.strip_prefix('.')?;
                    Some(Entry { key: child.into(), ..entry.clone() })
                });
                let children: Vec<_> = self.workspace.children(payload).into_iter().chain(added).collect();
                declared(&children, TermKind::Sprite).filter(|child| !child.name.contains('.')).collect()
            }
            KeyOwner::This | KeyOwner::Unknown => self.sprites(),
            KeyOwner::Camera | KeyOwner::Part(..) => Vec::new(),
        }
    }

    /// The sprites that a name may mean, the likeliest first: siblings, then the latest before the cursor.
    fn in_reach(&self) -> Vec<Entry> {
        let is_later =
            |entry: &&Entry| entry.key_span.file == self.cursor.file && entry.key_span.start > self.cursor.start;
        // A sprite file has only its own children, but an included one shares those of its story.
        let shared = if self.root.get("params").is_some() { &self.declared[..1] } else { &self.declared[..] };
        let (later, earlier): (Vec<_>, Vec<_>) = shared.iter().rev().flat_map(|file| &file.sprites).partition(is_later);
        self.siblings.iter().rev().chain(earlier.into_iter().rev()).chain(later).cloned().collect()
    }

    pub fn sprites(&self) -> Vec<Term> {
        let named = self.in_reach().into_iter().filter(|entry| !entry.key.contains(['.', '$']));
        let always = BUILTINS.iter().filter(|(name, _)| ["self", "camera"].contains(name));
        let always = always.map(|(name, doc)| Term::builtin(*name, TermKind::Sprite, *doc));
        named.map(|entry| Term::declared(&entry, TermKind::Sprite)).chain(always).collect()
    }

    /// The sprite or the part that a dotted name means, starting from `owner`.
    pub fn resolve(&mut self, mut owner: KeyOwner, path: &str) -> KeyOwner {
        for name in path.trim_start_matches('$').split('.').take(MAX_NESTING) {
            let full =
                if let KeyOwner::Sprite(outer, _) = &owner { format!("{outer}.{name}") } else { name.to_owned() };
            owner = match self.children(&owner).into_iter().find(|child| child.name == name).map(|child| child.source) {
                Some(TermSource::Declared(entry)) => KeyOwner::Sprite(full, entry.value),
                Some(_) if name == "camera" => KeyOwner::Camera,
                Some(_) => KeyOwner::This,
                None => self.part_named(&owner, name).unwrap_or(KeyOwner::Sprite(full, Node::default())),
            };
        }
        owner
    }

    pub fn vars(&self, sign: &str) -> Vec<Term> {
        let files = self.declared.iter().flat_map(|file| declared(&file.vars, TermKind::Var));
        let builtin = builtin_animation_names().map(|name| Term::builtin(name, TermKind::Var, "A built-in animation."));
        let all = declared(&self.locals, TermKind::Var).chain(files).chain(builtin);
        all.map(|term| Term { name: format!("{sign}{}", term.name), ..term }).collect()
    }
}
