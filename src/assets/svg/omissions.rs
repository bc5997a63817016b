//! What an SVG file asks for that is not drawn, or not as it asks.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use crate::source::{Code, Diagnostic, FileId, Span};

/// Finding each one's place takes a search of the file.
const MAX_OMISSIONS: usize = 20;
/// How many bytes of the file a message quotes.
const MAX_QUOTED: usize = 60;

#[derive(Clone, Debug)]
pub struct Omission {
    /// It is at the first `needle` from this byte on.
    from: usize,
    needle: String,
    pub message: String,
    pub hint: &'static str,
}

/// Each kind of omission in a file, once.
#[derive(Default)]
pub struct Omissions {
    list: RefCell<Vec<Omission>>,
    /// Set for content that is never drawn.
    pub is_muted: Cell<bool>,
}

fn shortened(text: &str) -> &str {
    let line = text.lines().next().unwrap_or_default();
    &line[..line.floor_char_boundary(MAX_QUOTED)]
}

impl Omission {
    pub fn warning(&self, text: &str, file: FileId) -> Diagnostic {
        let found = text.get(self.from..).and_then(|rest| rest.find(&self.needle)).map(|at| self.from + at);
        let bytes: Range<usize> = found.map_or(self.from..self.from, |at| at..at + self.needle.len());
        Diagnostic::warning(Code::LeftOut, Span::new(file, bytes), &self.message).hint(self.hint)
    }
}

impl Omissions {
    pub fn into_list(self) -> Vec<Omission> {
        self.list.into_inner()
    }

    fn add(&self, from: usize, needle: &str, message: String, hint: &'static str) {
        let mut list = self.list.borrow_mut();
        if !self.is_muted.get() && list.len() < MAX_OMISSIONS && list.iter().all(|known| known.message != message) {
            list.push(Omission { from, needle: shortened(needle).to_owned(), message, hint });
        }
    }

    pub fn css_value(&self, from: usize, name: &str, value: &str) {
        let message = format!("`{name}: {}` cannot be drawn, and is ignored", shortened(value));
        self.add(from, value, message, "correct it, or export the picture as a PNG");
    }

    pub fn css_variable(&self, from: usize, name: &str) {
        let hint = "define it on the `svg` element, or give it a fallback, as in `var(--accent, teal)`";
        self.add(from, name, format!("the CSS variable `{}` is not defined in this file", shortened(name)), hint);
    }

    pub fn css_rule(&self, from: usize, head: &str) {
        let message = format!("the CSS rule `{}` cannot be read, and is ignored", shortened(head));
        self.add(from, head, message, "select the elements by a class or an id");
    }

    pub fn linked_style_sheet(&self, from: usize, needle: &str) {
        let hint = "put its rules in a `style` element, and embed or install its fonts";
        self.add(from, needle, "a linked style sheet is not read".to_owned(), hint);
    }

    pub fn animation(&self, from: usize, needle: &str) {
        let hint = "save the picture as it should look, and animate it in the story";
        self.add(from, needle, "this SVG is drawn without its animation".to_owned(), hint);
    }

    pub fn element(&self, from: usize, tag: &str, hint: &'static str) {
        self.add(from, tag, format!("`{}` in an SVG is not drawn", shortened(tag)), hint);
    }

    pub fn html(&self, from: usize, tag: &str) {
        let message = format!("HTML with `{}` inside an SVG is not drawn", shortened(tag));
        self.add(from, tag, message, "export the picture with its labels as SVG text, or as a PNG");
    }

    pub fn link(&self, from: usize, link: &str) {
        let message = format!("`{}` is not in this file, and is left out", shortened(link));
        self.add(from, link, message, "copy the element that it names into this file");
    }

    pub fn font(&self, from: usize, family: &str) {
        let message = format!("the font `{}` is neither embedded nor installed, so another is used", shortened(family));
        self.add(
            from,
            "",
            message,
            "install it, or export the picture with its fonts embedded or its text as outlines",
        );
    }

    pub fn face(&self, from: usize, face: &str) {
        let message = format!("the font of this text is embedded without its {face} face, so it is drawn regular");
        self.add(from, "", message, "embed that face too, or export the text as outlines");
    }

    pub fn mixed_fonts(&self, from: usize) {
        let message = "this text is set in one font, because it is on a path, upright, or has `rotate` or `textLength`";
        self.add(from, "<text", message.to_owned(), "export the text as outlines");
    }

    /// `texts` are those of the glyphs that are missing, if there are any.
    pub fn glyphs(&self, texts: &str) {
        let Some(first) = texts.chars().next() else { return };
        let hint = "they are drawn as boxes; install a font that has them, or export the text as outlines";
        self.add(0, &first.to_string(), format!("no font was found for the characters `{}`", shortened(texts)), hint);
    }
}
