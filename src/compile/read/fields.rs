//! Fields, with the scopes in which to read them.

use super::keys::refuse_repeats;
use super::scope::Scope;
use super::theme::DefaultsKey;
use crate::source::{Entry, Node, Result};

/// A value, and where to read it.
#[derive(Clone)]
pub struct Field {
    pub entry: Entry,
    pub scope: Scope,
    /// Whether it came from a style, which may hold fields for other types too.
    pub is_styled: bool,
}

/// Fields from the strongest to the weakest. Only the first of each name counts.
#[derive(Default)]
pub struct Fields(pub Vec<Field>);

impl Field {
    /// One that is written where it applies, rather than in a style.
    pub fn own(entry: Entry, scope: &Scope) -> Self {
        Self { entry, scope: scope.clone(), is_styled: false }
    }

    pub fn children(list: &Node, scope: &Scope) -> Self {
        Self::own(Entry::implied("children", list.clone()), scope)
    }
}

impl Fields {
    /// Those of a scope's defaults for a type that apply, strongest first.
    pub fn defaults(scope: &Scope, of: DefaultsKey, applies: impl Fn(&Entry) -> bool) -> Self {
        let mut fields = Self::default();
        for theme in scope.themes() {
            for defaults in theme.defaults.borrow().iter().rev().filter(|defaults| defaults.of == of) {
                fields.extend(defaults.fields.iter().filter(|entry| applies(entry)), &scope.themed(theme), true);
            }
        }
        fields
    }

    pub fn extend<'a>(&mut self, entries: impl IntoIterator<Item = &'a Entry>, scope: &Scope, is_styled: bool) {
        self.0.extend(entries.into_iter().map(|entry| Field { entry: entry.clone(), scope: scope.clone(), is_styled }));
    }

    pub fn get(&self, name: &str) -> Option<&Field> {
        self.0.iter().find(|field| *field.entry.key == *name)
    }

    /// Removes all the fields of a name, strongest first.
    pub fn take_all(&mut self, name: &str) -> Vec<Field> {
        self.0.extract_if(.., |field| *field.entry.key == *name).collect()
    }

    pub fn take(&mut self, name: &str) -> Option<Field> {
        self.take_all(name).into_iter().next()
    }

    /// Refuses a field that is written both inside a mapping and beside it.
    pub fn refuse_repeats(&self) -> Result<()> {
        refuse_repeats(self.0.iter().map(|field| &field.entry))
    }
}
