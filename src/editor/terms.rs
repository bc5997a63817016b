//! The words that fit at a place. Completion lists them; hover and go to definition pick the one that is there.

use std::path::PathBuf;

use super::deck::FRONT_MATTER_FIELDS;
use super::describe;
use super::grammar::{self, BUILTINS, CANVAS, ExtraFields};
use super::lenient_yaml::entries;
use super::surroundings::{KeyOwner, Surroundings};
use super::symbols::{files_named, type_entry};
use super::term::{Term, TermKind, TermSource, declared, fields, words};
use crate::compile::syntax::{Declared, EXIT, Form, STEP_NOTES, Subject, WITH, verb_of};
use crate::compile::{SlideAction, VERBS, builtin_theme_names};
use crate::motion::Easing;
use crate::source::{Entry, Node};
use crate::sprite::parts::PARTS;
use crate::sprite::{KINDS, Kind, Primary, common};
use crate::value::Type;
use crate::value::expr::FUNCTIONS;

impl Surroundings {
    /// The keys of a mapping that has `others` already.
    pub fn keys(&mut self, form: Form, owner: &KeyOwner, others: &[&Entry]) -> Vec<Term> {
        match form {
            Form::File if self.is_in_deck() => fields(grammar::file_fields().chain(FRONT_MATTER_FIELDS)),
            Form::File => fields(grammar::file_fields()),
            Form::Fields(own) => fields(own.iter().copied()),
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
                Some(Form::Changes) => [self.settable(owner), fields(grammar::verb_fields(verb))].concat(),
                Some(form @ (Form::Payload(_) | Form::Actions)) => self.keys(form, owner, others),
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
            // Only a slide's own children take `exit`, and only those fill in a master's.
            Form::Children(extras) if extras.iter().any(|extra| extra.name == EXIT.name) => {
                self.master_children().map(|child| Term::declared(child, TermKind::Field)).collect()
            }
            Form::Value(prop) if *prop == *PARTS => self.styled_parts(owner),
            Form::Value(prop) => fields(grammar::value_fields(prop).iter().copied()),
            Form::Steps => [self.settable(owner), fields([WITH, STEP_NOTES])].concat(),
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
                    _ => self.highlighted_parts(owner, prop),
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

    /// The form of what follows a payload's type, unless that is a mapping.
    fn primary(&mut self, owner: &KeyOwner) -> Form {
        match self.kind(owner) {
            Some((Kind { primary: Primary::Prop(prop), .. }, _)) => Form::Value(prop),
            _ => Form::Any,
        }
    }

    /// The form of a value that is no mapping, where a mapping would hold a verb's or a type's fields.
    pub fn bare_form(&mut self, form: Form, owner: &KeyOwner) -> Form {
        match form {
            Form::File => Form::Actions,
            Form::Body(verb) => verb.operand_form().unwrap_or(form),
            Form::Primary(_) => self.primary(owner),
            form => form,
        }
    }

    fn master_children(&self) -> impl Iterator<Item = &Entry> {
        let styles = self.declared.iter().flat_map(|file| &file.styles);
        styles.flat_map(|style| entries(style.value.get("children")))
    }

    fn overrides(&self, owner: &KeyOwner) -> bool {
        matches!(owner, KeyOwner::Sprite(name, _) if self.master_children().any(|child| *child.key == **name))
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
            (KeyOwner::Part(parts, _), _) => fields(grammar::part_fields(parts.kind).iter().copied()),
            (_, Some((kind, file))) => {
                let params =
                    file.iter().flat_map(|file| &file.params).map(|param| Term::declared(param, TermKind::Field));
                params.chain(fields(kind.props())).collect()
            }
            (_, None) => fields(grammar::all_props()),
        };
        [self.children(owner), props].concat()
    }

    /// The same in a key of a `set`, which can name a part too.
    pub fn settable(&mut self, owner: &KeyOwner) -> Vec<Term> {
        [self.parts(owner), self.members(owner)].concat()
    }

    /// The names in an expression, after the dotted `path` if there is one.
    pub fn in_expression(&mut self, path: Option<&str>) -> Vec<Term> {
        let prefix = path.map(|path| format!("{path}.")).unwrap_or_default();
        let has_theme = self.declared.iter().any(|file| file.has_theme);
        let builtin = BUILTINS
            .iter()
            .chain(CANVAS.iter().filter(|_| has_theme))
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
                if !matches!(owner, KeyOwner::Part(..)) {
                    terms = self.members(&owner);
                }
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
