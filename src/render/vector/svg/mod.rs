//! SVG: one picture as a document, or many as a [`Recording`].
//!
//! Text is drawn as outlines, so that it needs no font.

mod curve;
mod element;
mod markup;
mod motion;
mod notation;
mod recording;

use std::fmt::Write;

use kurbo::Rect;

use super::flatten::{self, Abilities, Flattener};
use super::glyphs;
use crate::display::DisplayList;
use crate::render::RenderError;
use crate::render::codec::encode_compactly;
use element::{Attribute, SHARED_NAME, SvgElement};
use markup::ElementBuilder;

pub use notation::{Decimals, escaped, hex};
pub use recording::Recording;

/// Inkscape 1.2 and other programs of SVG 1.1 know `href` only in the second.
const NAMESPACES: &str = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
/// Adding colours is left to browsers: other programs lack `plus-lighter`.
const ANY_VIEWER: Abilities = Abilities { blurs: true, adds: false };

/// Takes a [redacted](super::Redactor) list, and the areas that lead to web addresses. The text has an unseen copy to
/// search and select.
pub fn document(list: DisplayList, title: Option<&str>, links: &[(Rect, &str)]) -> Result<String, RenderError> {
    let (items, page) = flatten::page(list);
    let Rect { x1: width, y1: height, .. } = page;
    let mut writer = Writer::default();
    _ = writeln!(writer.out, r#"<svg {NAMESPACES} width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#);
    if let Some(title) = title {
        _ = writeln!(writer.out, "<title>{}</title>", escaped(title));
    }
    writer
        .siblings(&ElementBuilder { copies_text: true }.elements(&Flattener::new(ANY_VIEWER).nodes(&items, page)?))?;
    for (area, address) in links {
        _ = write!(writer.out, r#"<a xlink:href="{}">"#, escaped(address));
        writer.siblings(&[SvgElement::new("rect").area(*area).word("fill-opacity", "0")])?;
        writer.out += "</a>\n";
    }
    Ok(writer.out + "</svg>\n")
}

#[derive(Default)]
struct Writer {
    out: String,
    /// How many sets of siblings there have been.
    families: usize,
    /// The pictures that have been written, by the ids of their pixels, and in the order of their names.
    pictures: indexmap::IndexSet<u64>,
}

impl Writer {
    fn siblings(&mut self, elements: &[SvgElement]) -> Result<(), RenderError> {
        self.families += 1;
        let name = format!("d{}", self.families);
        elements.iter().try_for_each(|element| self.element(element, &name))
    }

    fn element(&mut self, element: &SvgElement, shared_name: &str) -> Result<(), RenderError> {
        let mut attributes = String::new();
        for (name, attribute) in &element.attributes {
            if let Attribute::Picture(pixels) = attribute {
                let (number, is_new) = self.pictures.insert_full(pixels.data.id());
                if !is_new {
                    _ = writeln!(self.out, r##"<use xlink:href="#p{number}"/>"##);
                    return Ok(());
                }
                _ = write!(attributes, r#" id="p{number}" xlink:href="{}""#, encode_compactly(pixels)?.data_url());
                continue;
            }
            let value = spelled(attribute).replace(SHARED_NAME, shared_name);
            if !(name.ends_with("opacity") && value == "1" || value == "translate(0 0)") {
                _ = write!(attributes, r#" {name}="{value}""#);
            }
        }
        let tag = element.tag;
        match &element.text {
            Some(text) => _ = writeln!(self.out, "<{tag}{attributes}>{}</{tag}>", escaped(text)),
            None if element.children.is_empty() => _ = writeln!(self.out, "<{tag}{attributes}/>"),
            None => {
                _ = writeln!(self.out, "<{tag}{attributes}>");
                self.siblings(&element.children)?;
                _ = writeln!(self.out, "</{tag}>");
            }
        }
        Ok(())
    }
}

/// Nothing for a picture, which each writer stores in its own way.
fn spelled(attribute: &Attribute) -> String {
    match attribute {
        Attribute::Word(word) => (*word).to_owned(),
        Attribute::Numbers(numbers, decimals) => decimals.list(numbers),
        Attribute::Color(color) => format!("#{}", hex(*color)),
        Attribute::Transform(transform, decimals) => decimals.transform(*transform),
        Attribute::Path(path, decimals) => decimals.path(path),
        Attribute::Glyphs(run) => Decimals::WHOLE.path(&(glyphs::outline_space(run).inverse() * glyphs::outline(run))),
        Attribute::Picture(_) => String::new(),
    }
}
