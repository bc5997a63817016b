//! Making the nodes of a payload.

use kurbo::Rect;

use crate::source::{Content, Entry, Node, Span};

pub fn mapping(span: Span, entries: Vec<Entry>) -> Node {
    Node { span, content: Content::Map(entries.into()) }
}

/// A sprite's type and fields, while they are put together.
#[derive(Clone)]
pub struct PayloadNodes {
    pub span: Span,
    pub entries: Vec<Entry>,
}

impl PayloadNodes {
    pub fn new(span: Span, kind: &str, primary: Node) -> Self {
        Self { span, entries: vec![Entry { key: kind.into(), key_span: span, value: primary }] }
    }

    pub fn kind(&self) -> &str {
        &self.entries[0].key
    }

    /// Gives a field, in the place of any of that name.
    pub fn set(&mut self, entry: Entry) -> &mut Self {
        match self.entries.iter_mut().find(|known| known.key == entry.key) {
            Some(known) => known.value = entry.value,
            None => self.entries.push(entry),
        }
        self
    }

    /// A word, or text in which a dollar sign means nothing.
    pub fn text(&mut self, key: &str, text: &str) -> &mut Self {
        self.set(Entry::implied(key, Node::computed(self.span, text)))
    }

    pub fn number(&mut self, key: &str, number: f64) -> &mut Self {
        self.set(Entry::implied(key, Node::number(self.span, number)))
    }

    pub fn corner(&mut self, area: Rect) -> &mut Self {
        self.text("anchor", "top-left").number("x", area.x0).number("y", area.y0)
    }

    pub fn fill_box(&mut self, area: Rect) -> &mut Self {
        self.corner(area).number("w", area.width()).number("h", area.height())
    }

    pub fn child(&self, name: &str) -> Entry {
        Entry::implied(name, mapping(self.span, self.entries.clone()))
    }
}
