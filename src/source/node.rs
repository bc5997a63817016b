//! YAML nodes that know their place.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Code, Diagnostic, Result, Span, suggest};

/// Cheap to clone: aliases and vars share their content.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Debug, Default)]
pub enum Content {
    #[default]
    Null,
    /// Scalars stay text, as typed, until a property says what they are.
    Text(Arc<str>, Style),
    /// The result of an expression, as is `Bool`.
    Number(f64),
    Bool(bool),
    List(Arc<[Node]>),
    Map(Arc<[Entry]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    /// Plain text inside `{…}` that YAML split at its commas, joined again so that the error can show it.
    Split,
    /// The result of an expression, in which a `$` means nothing.
    Computed,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Arc<str>,
    pub key_span: Span,
    pub value: Node,
}

impl Entry {
    /// An entry that is not written anywhere, and so stands at its value.
    pub fn implied(key: &str, value: Node) -> Self {
        Self { key: key.into(), key_span: value.span, value }
    }

    /// The key as a node of its own.
    pub fn key_node(&self) -> Node {
        Node::plain(self.key_span, self.key.clone())
    }

    /// The error for a key that `owner` does not have.
    pub fn unknown<'a>(&self, owner: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        Diagnostic::error(Code::UnknownField, self.key_span, format!("{owner} has no field `{}`", self.key))
            .hint(suggest(&self.key, known, "its fields are"))
    }
}

impl Node {
    pub fn null(span: Span) -> Self {
        Self { span, content: Content::Null }
    }

    /// Text as if it were typed without quotes, so that its `$` counts.
    pub fn plain(span: Span, text: impl Into<Arc<str>>) -> Self {
        Self { span, content: Content::Text(text.into(), Style::Plain) }
    }

    pub fn computed(span: Span, text: impl Into<Arc<str>>) -> Self {
        Self { span, content: Content::Text(text.into(), Style::Computed) }
    }

    pub fn number(span: Span, number: f64) -> Self {
        Self { span, content: Content::Number(number) }
    }

    /// Whether two nodes say the same, wherever they stand.
    pub fn is_like(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::List(a), Content::List(b)) => a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| a.is_like(b)),
            (Content::Map(a), Content::Map(b)) => {
                a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| a.key == b.key && a.value.is_like(&b.value))
            }
            (Content::Number(a), Content::Number(b)) => a == b,
            (Content::Text(a, _), Content::Text(b, _)) => a == b,
            _ => false,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    /// Any scalar, as text.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        match &self.content {
            Content::Text(text, _) => Some(Cow::Borrowed(text)),
            Content::Number(number) => Some(number_text(*number).into()),
            Content::Bool(truth) => Some(if *truth { "true" } else { "false" }.into()),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        if let Content::List(items) = &self.content { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&[Entry]> {
        if let Content::Map(entries) = &self.content { Some(entries) } else { None }
    }

    /// The items of a list, or else the node itself.
    pub fn one_or_many(&self) -> &[Self] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_map()?.iter().find(|entry| *entry.key == *key).map(|entry| &entry.value)
    }

    /// The values of a mapping that may have only these keys.
    pub fn fields<const N: usize>(&self, owner: &str, keys: [&str; N]) -> Result<[Option<&Self>; N]> {
        let mut values = [None; N];
        for entry in self.as_map().ok_or_else(|| self.expected(&format!("a mapping of {}", keys.join(", "))))? {
            let index = keys.iter().position(|key| **key == *entry.key).ok_or_else(|| entry.unknown(owner, keys))?;
            values[index] = Some(&entry.value);
        }
        Ok(values)
    }

    /// The error for a node that is not `what` it should be.
    pub fn expected(&self, what: &str) -> Diagnostic {
        let message = match &self.content {
            Content::Null => "this has no value".to_owned(),
            Content::List(_) => "a list does not fit here".to_owned(),
            Content::Map(_) => "a mapping does not fit here".to_owned(),
            _ => {
                let text = self.text().unwrap_or_default();
                let shown: String = text.chars().take(60).collect();
                format!("`{shown}{}` does not fit here", if shown.len() < text.len() { "…" } else { "" })
            }
        };
        self.invalid(message).hint(format!("write {what}"))
    }

    pub fn invalid(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Code::BadValue, self.span, message)
    }
}

/// A number as people write it: `3`, not `3.0`, and `0.3`, not `0.30000000000000004`.
pub fn number_text(number: f64) -> String {
    let rounded: f64 = format!("{number:.13e}").parse().unwrap_or(number);
    (rounded + 0.0).to_string()
}
