//! The parts of an action, found without running it.

use super::{VERBS, Verb};
use crate::source::{Entry, Node, Span};

#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub verb: &'static Verb,
    /// The one whose key names the verb.
    pub entry: &'a Entry,
    whole: &'a Node,
}

/// The verb of a key such as `create@dot`.
pub fn verb_of(key: &str) -> Option<&'static Verb> {
    let name = key.split('@').next().unwrap_or(key).trim();
    VERBS.iter().copied().find(|verb| verb.name == name)
}

impl<'a> Written<'a> {
    pub fn of(whole: &'a Node) -> Option<Self> {
        whole.as_map()?.iter().find_map(|entry| Some(Self { verb: verb_of(&entry.key)?, entry, whole }))
    }

    /// The name after the `@`, as the key of the action's body.
    pub fn subject(self) -> Option<Entry> {
        let Entry { key, key_span, value } = self.entry;
        let (verb, name) = key.split_once('@')?;
        let start = (key_span.start + verb.len() as u32 + 1).min(key_span.end);
        Some(Entry { key: name.trim().into(), key_span: Span { start, ..*key_span }, value: value.clone() })
    }

    /// A field inside the body, or beside it.
    pub fn field(self, name: &str) -> Option<&'a Node> {
        self.entry.value.get(name).or_else(|| self.whole.get(name))
    }
}
