//! A slide's Markdown and HTML as one tree, in HTML's names.

use std::ops::Range;

use super::html::HtmlAttributes;
use super::scan::Directive;

pub struct MarkupNode {
    pub bytes: Range<usize>,
    pub kind: MarkupKind,
}

pub enum MarkupKind {
    Element(MarkupElement),
    Text(String),
    /// The end of a line within a paragraph.
    Newline,
    Code(String),
    Math {
        latex: Range<usize>,
        is_display: bool,
    },
    Fence {
        info: String,
        code: String,
    },
    /// With the place of what follows its `<<<`.
    Snippet(Range<usize>),
    Comment(Range<usize>),
    Directive(Directive),
    Footnote(Range<usize>),
    Raw {
        name: &'static str,
        content: Range<usize>,
    },
}

#[derive(Default)]
pub struct MarkupElement {
    pub name: String,
    pub attributes: HtmlAttributes,
    pub children: Vec<MarkupNode>,
}

impl MarkupNode {
    pub fn element(&self) -> Option<&MarkupElement> {
        if let MarkupKind::Element(element) = &self.kind { Some(element) } else { None }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.element().is_some_and(|element| element.name == name)
    }

    pub fn is_list(&self) -> bool {
        self.is_named("ul") || self.is_named("ol")
    }
}

impl MarkupElement {
    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().rfind(|(name, _)| name == key).map(|(_, value)| &**value)
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        let lists = self.attributes.iter().filter(|(name, _)| name == "class");
        lists.flat_map(|(_, list)| list.split_whitespace()).map(|class| class.trim_start_matches('!'))
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.classes().any(|own| own == class)
    }

    /// Its words, without their styles.
    pub fn text(&self) -> String {
        let of = |node: &MarkupNode| match &node.kind {
            MarkupKind::Text(text) | MarkupKind::Code(text) => text.clone(),
            MarkupKind::Element(element) => element.text(),
            MarkupKind::Newline => " ".to_owned(),
            _ => String::new(),
        };
        self.children.iter().map(of).collect()
    }

    pub fn heading_level(&self) -> Option<usize> {
        self.name.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
    }
}

/// Has `read` say what each comment directs, if anything.
pub fn read_comments(nodes: &mut [MarkupNode], read: &mut dyn FnMut(Range<usize>) -> Option<Directive>) {
    for node in nodes {
        match &mut node.kind {
            MarkupKind::Element(element) => read_comments(&mut element.children, read),
            MarkupKind::Comment(text) => {
                if let Some(directive) = read(text.clone()) {
                    node.kind = MarkupKind::Directive(directive);
                }
            }
            _ => {}
        }
    }
}
