//! A word that fits at a place, and what is known of it.

use std::path::PathBuf;

use super::describe;
use crate::compile::syntax::{FieldDef, Form};
use crate::source::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermKind {
    Action { needs_name: bool },
    Type,
    Field,
    Word,
    Sprite,
    Part,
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

impl Term {
    pub fn builtin(name: impl Into<String>, class: TermKind, doc: impl Into<String>) -> Self {
        Self { name: name.into(), class, source: TermSource::Builtin(doc.into()), form: Form::Any }
    }

    pub fn declared(entry: &Entry, class: TermKind) -> Self {
        Self { name: entry.key.to_string(), class, source: TermSource::Declared(entry.clone()), form: Form::Any }
    }

    #[must_use]
    pub fn before(self, form: Form) -> Self {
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

pub fn fields(fields: impl IntoIterator<Item = impl Into<FieldDef>>) -> Vec<Term> {
    fields.into_iter().map(|field| field.into().into()).collect()
}

pub fn words(words: impl IntoIterator<Item = impl Into<String>>) -> Vec<Term> {
    words.into_iter().map(|word| Term::builtin(word, TermKind::Word, "")).collect()
}

/// The later of two declarations comes first, because it wins.
pub fn declared(entries: &[Entry], class: TermKind) -> impl Iterator<Item = Term> {
    entries.iter().rev().map(move |entry| Term::declared(entry, class))
}
