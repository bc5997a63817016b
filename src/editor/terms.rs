//! The words that fit at a place. Completion lists them; hover and go to definition pick the one that is there.

use std::path::PathBuf;
use std::rc::Rc;

use super::describe;
use super::grammar::{self, BUILTINS, ExtraFields};
use super::symbols::{Declarations, Workspace, entries, files_named, type_entry};
use crate::compile::builtin_theme_names;
use crate::compile::syntax::{Declared, FieldDef, Form, STEP_NOTES, Subject, WITH, verb_of};
use crate::compile::{SlideAction, VERBS};
use crate::motion::Easing;
use crate::source::{Entry, Node, Span};
use crate::sprite::layer::LAYER;
use crate::sprite::{KINDS, Kind, Primary, common};
use crate::value::expr::FUNCTIONS;
use crate::value::{Type, builtin_animation_names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermKind {
    Action { needs_name: bool },
    Type,
    Field,
    Word,
    Sprite,
    Var,
    Function,
    File,
    Folder,
}

#[derive(Clone)]
pub enum TermSource {
    Builtin(String),
    Declared(Entry),
    File(PathBuf),
}

#[derive(Clone)]
pub struct Term {
    pub name: String,
    pub class: TermKind,
    pub source: TermSource,
    /// What follows it as a key.
    pub form: Form,
}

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
}

impl Term {
    fn builtin(name: impl Into<String>, class: TermKind, doc: impl Into<String>) -> Self {
        Self { name: name.into(), class, source: TermSource::Builtin(doc.into()), form: Form::Any }
    }

    fn declared(entry: &Entry, class: TermKind) -> Self {
        Self { name: entry.key.to_string(), class, source: TermSource::Declared(entry.clone()), form: Form::Any }
    }

    fn before(self, form: Form) -> Self {
        Self { form, ..self }
    }
}

impl From<FieldDef> for Term {
    fn from(field: FieldDef) -> Self {
        let doc = match field.form {
            Form::Value(prop) if prop.doc == field.doc => describe::prop(prop),
            _ => field.doc.to_owned(),
        };
        Self::builtin(field.name, TermKind::Field, doc).before(field.form)
    }
}

fn fields(fields: impl IntoIterator<Item = impl Into<FieldDef>>) -> Vec<Term> {
    fields.into_iter().map(|field| field.into().into()).collect()
}

fn words(words: impl IntoIterator<Item = impl Into<String>>) -> Vec<Term> {
    words.into_iter().map(|word| Term::builtin(word, TermKind::Word, "")).collect()
}

/// The later of two declarations comes first, because it wins.
fn declared(entries: &[Entry], class: TermKind) -> impl Iterator<Item = Term> {
    entries.iter().rev().map(move |entry| Term::declared(entry, class))
}

impl Surroundings {
    /// The keys of a mapping that has `others` already.
    pub fn keys(&mut self, form: Form, owner: &KeyOwner, others: &[&Entry]) -> Vec<Term> {
        match form {
            Form::File => fields(grammar::file_fields()),
            Form::Actions => match others.iter().find_map(|entry| verb_of(&entry.key)) {
                Some(verb) => fields(grammar::verb_fields(verb)),
                None => VERBS
                    .iter()
                    .map(|verb| {
                        let class = TermKind::Action { needs_name: matches!(verb.subject, Subject::Required(_)) };
                        Term::builtin(verb.name, class, describe::verb(verb)).before(Form::Body(verb))
                    })
                    .collect(),
            },
            Form::Body(verb) => match verb.operand_form() {
                Some(form @ (Form::Payload(_) | Form::Changes | Form::Actions)) => self.keys(form, owner, others),
                _ => fields(grammar::verb_fields(verb)),
            },
            Form::Payload(extras) if type_entry(others.iter().copied()).is_none() => {
                let mut terms = self.types(Form::Primary(extras));
                // A child over a master's has that one's type.
                terms.extend(
                    self.payload_fields(owner, extras)
                        .into_iter()
                        .filter(|_| !others.is_empty() || self.overrides(owner)),
                );
                terms
            }
            Form::Payload(extras) | Form::Primary(extras) => self.payload_fields(owner, extras),
            Form::Offstage if matches!(owner, KeyOwner::Unknown) => fields(common::ALL.iter().copied()),
            Form::Offstage => self.members(owner),
            Form::Changes => [self.members(owner), fields([WITH])].concat(),
            Form::Steps => [self.members(owner), fields([WITH, STEP_NOTES])].concat(),
            Form::Camera => self.members(&KeyOwner::Camera),
            Form::Defaults => {
                let slide =
                    Term::builtin(SlideAction::VERB.name, TermKind::Type, "The fields that every slide takes in.");
                [self.types(Form::Offstage), vec![slide.before(Form::Body(SlideAction::VERB))]].concat()
            }
            Form::Style => fields(grammar::style_fields()),
            Form::Animation => fields(grammar::ANIMATION),
            _ => Vec::new(),
        }
    }

    pub fn values(&mut self, form: Form, owner: &KeyOwner) -> Vec<Term> {
        match form {
            Form::Body(verb) => verb.operand_form().map_or_else(Vec::new, |form| self.values(form, owner)),
            Form::Primary(_) => {
                // As in `chart: pie`.
                let kinds = self.kind(owner).and_then(|(kind, _)| kind.variant()).map(grammar::words);
                let form = self.primary(owner);
                [words(kinds.unwrap_or_default()), self.values(form, owner)].concat()
            }
            Form::Value(prop) => {
                let more = match (&prop.ty, prop.name) {
                    (Type::Paint, _) => self.vars("$"),
                    _ if prop.names_targets => self.sprites(),
                    (_, "clip" | "mask") => self.children(owner),
                    _ => Vec::new(),
                };
                [words(grammar::words(prop)), more].concat()
            }
            Form::Payload(extras) => self.types(Form::Primary(extras)),
            Form::Theme => words(builtin_theme_names()),
            Form::Words(all) => words(all.iter().copied()),
            Form::Easing => words(Easing::named().map(|(name, _)| name)),
            Form::Animation => self.vars("$"),
            Form::Steps => words(["item"]),
            Form::SpriteNames => self.sprites(),
            Form::SpriteNamesOrAll => {
                [self.sprites(), vec![Term::builtin("all", TermKind::Word, "Every sprite.")]].concat()
            }
            Form::StyleNames => self.declared.iter().flat_map(|file| declared(&file.styles, TermKind::Word)).collect(),
            Form::SnapshotName => declared(&self.declared[0].snapshots, TermKind::Word).collect(),
            _ => Vec::new(),
        }
    }

    fn types(&mut self, form: Form) -> Vec<Term> {
        let builtin = KINDS.iter().flat_map(|kind| {
            kind.names.iter().map(move |name| Term::builtin(*name, TermKind::Type, describe::kind(kind)).before(form))
        });
        let mut used = Vec::new();
        files_named(&self.root, &mut used);
        let used = used.iter().filter(|entry| entry.key_span.bytes().len() == entry.key.len());
        builtin
            .chain(used.map(|entry| Term::builtin(&*entry.key, TermKind::Type, "A sprite file.").before(form)))
            .collect()
    }

    fn kind(&mut self, owner: &KeyOwner) -> Option<(&'static Kind, Option<Rc<Declarations>>)> {
        match owner {
            KeyOwner::Sprite(name, payload) => self.workspace.type_of(payload).or_else(|| {
                let namesakes = self.in_reach().into_iter().filter(|entry| *entry.key == **name);
                namesakes.into_iter().find_map(|entry| self.workspace.type_of(&entry.value))
            }),
            KeyOwner::This => Some((&LAYER, None)),
            KeyOwner::Camera | KeyOwner::Unknown => None,
        }
    }

    /// The form of what follows a payload's type, unless that is a mapping.
    pub fn primary(&mut self, owner: &KeyOwner) -> Form {
        match self.kind(owner) {
            Some((Kind { primary: Primary::Prop(prop), .. }, _)) => Form::Value(prop),
            _ => Form::Any,
        }
    }

    fn overrides(&self, owner: &KeyOwner) -> bool {
        let KeyOwner::Sprite(name, _) = owner else { return false };
        let styles = self.declared.iter().flat_map(|file| &file.styles);
        styles.flat_map(|style| entries(style.value.get("children"))).any(|child| *child.key == **name)
    }

    fn payload_fields(&mut self, owner: &KeyOwner, extras: ExtraFields) -> Vec<Term> {
        let Some((kind, file)) = self.kind(owner) else { return fields(grammar::extra_fields(extras)) };
        let params = file.iter().flat_map(|file| &file.params).map(|param| Term::declared(param, TermKind::Field));
        params.chain(fields(grammar::payload_fields(kind, extras))).collect()
    }

    /// What may follow a sprite's dot. Without a sprite, that is the sprites in reach.
    pub fn members(&mut self, owner: &KeyOwner) -> Vec<Term> {
        let props = match (owner, self.kind(owner)) {
            (KeyOwner::Unknown, _) => return self.sprites(),
            (KeyOwner::Camera, _) => fields(grammar::camera_fields()),
            (_, Some((kind, file))) => {
                let params =
                    file.iter().flat_map(|file| &file.params).map(|param| Term::declared(param, TermKind::Field));
                params.chain(fields(kind.props())).collect()
            }
            (_, None) => fields(grammar::all_props()),
        };
        [self.children(owner), props].concat()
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
            KeyOwner::Camera => Vec::new(),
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

    /// The sprite that a dotted name means, starting from `owner`.
    pub fn resolve(&mut self, mut owner: KeyOwner, path: &str) -> KeyOwner {
        for name in path.trim_start_matches('$').split('.').take(crate::source::MAX_NESTING) {
            let full =
                if let KeyOwner::Sprite(outer, _) = &owner { format!("{outer}.{name}") } else { name.to_owned() };
            owner = match self.children(&owner).into_iter().find(|child| child.name == name).map(|child| child.source) {
                Some(TermSource::Declared(entry)) => KeyOwner::Sprite(full, entry.value),
                Some(_) if name == "camera" => KeyOwner::Camera,
                Some(_) => KeyOwner::This,
                None => KeyOwner::Sprite(full, Node::default()),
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

    /// The names in an expression, after the dotted `path` if there is one.
    pub fn in_expression(&mut self, path: Option<&str>) -> Vec<Term> {
        let prefix = path.map(|path| format!("{path}.")).unwrap_or_default();
        let builtin = BUILTINS
            .iter()
            .filter_map(|(name, doc)| Some(Term::builtin(name.strip_prefix(&prefix)?, TermKind::Var, *doc)));
        let mut terms: Vec<_> = builtin.collect();
        let Some(path) = path else {
            let functions = FUNCTIONS.iter().map(|function| {
                Term::builtin(function.name(), TermKind::Function, format!("`{}`\n\n{}", function.usage, function.doc))
            });
            return [self.vars(""), self.sprites(), terms, functions.collect()].concat();
        };
        let mut names = path.split('.');
        let first = names.next();
        match self.vars("").into_iter().find(|var| Some(&*var.name) == first).map(|var| var.source) {
            Some(TermSource::Declared(var)) => {
                terms.extend(declared(entries(names.try_fold(&var.value, Node::get)), TermKind::Var));
            }
            _ if terms.is_empty() => {
                let owner = self.resolve(KeyOwner::Unknown, path);
                terms = self.members(&owner);
            }
            _ => {}
        }
        terms
    }

    /// What is in a folder, which is named as the file under the cursor would name it.
    pub fn files(&self, folder: &str) -> Vec<Term> {
        const MAX_LISTED: usize = 2000;
        let listed = self.workspace.sources.beside(self.cursor, folder).read_dir().into_iter().flatten().flatten();
        let term = |path: PathBuf| {
            let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?.to_owned();
            let class = if path.is_dir() { TermKind::Folder } else { TermKind::File };
            Some(Term { name, class, source: TermSource::File(path), form: Form::Any })
        };
        let mut terms: Vec<_> = listed.take(MAX_LISTED).filter_map(|entry| term(entry.path())).collect();
        terms.sort_by(|a, b| a.name.cmp(&b.name));
        terms
    }
}
