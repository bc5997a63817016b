//! SVG: one picture as a document, or many as a film of pieces of markup that frames share.
//!
//! Text is drawn as outlines, so that it needs no font, with an unseen copy to search and select.

mod markup;
mod notation;

use std::slice;

use kurbo::Rect;

use super::Redactor;
use super::flatten::{self, Abilities, Flattener};
use crate::display::{DisplayList, Item};
use crate::render::RenderError;
use markup::Markup;

pub use notation::escaped;

/// Inkscape 1.2 and other programs of SVG 1.1 know `href` only in the second.
const NAMESPACES: &str = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
/// Adding colours is left to browsers: other programs lack `plus-lighter`.
const ANY_VIEWER: Abilities = Abilities { blurs: true, adds: false };
const BROWSER: Abilities = Abilities { blurs: true, adds: true };

pub fn document(list: DisplayList, title: Option<&str>) -> Result<String, RenderError> {
    let (items, page) = flatten::page(Redactor::single(list)?);
    let mut markup = Markup::default();
    let body = markup.nodes(&Flattener::new(ANY_VIEWER).nodes(&items, page)?)?.join("\n");
    let Rect { x1: width, y1: height, .. } = page;
    let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    let title = title.map(|title| format!("<title>{}</title>\n", escaped(title))).unwrap_or_default();
    let definitions = markup.take_pieces().join("\n");
    Ok(format!("<svg {NAMESPACES} {size}>\n{title}<defs>\n{definitions}\n</defs>\n{body}\n</svg>\n"))
}

/// Frames as lists of numbered pieces. A piece is an element, one end of a `g`, or a definition, which other pieces
/// refer to as `#d` and its number.
pub struct Film {
    flattener: Flattener,
    markup: Markup,
    /// The items of the last frame, and the pieces of each.
    last: Vec<(Item, Vec<usize>)>,
}

impl Default for Film {
    fn default() -> Self {
        Self { flattener: Flattener::new(BROWSER), markup: Markup::default(), last: Vec::new() }
    }
}

impl Film {
    /// Returns the pieces that are new, in the order of their numbers, and the numbers of those that the frame shows.
    pub fn shoot(&mut self, list: DisplayList) -> Result<(Vec<String>, Vec<usize>), RenderError> {
        let (items, page) = flatten::page(list);
        let mut last = std::mem::take(&mut self.last).into_iter();
        let mut changed = Vec::new();
        for item in items {
            let kept = last.next().filter(|(old, _)| *old == item);
            if kept.is_none() {
                let nodes = self.flattener.nodes(slice::from_ref(&item), page)?;
                changed.push((self.last.len(), self.markup.nodes(&nodes)?));
            }
            self.last.push(kept.unwrap_or((item, Vec::new())));
        }
        // Numbered after all the definitions, so that what is shown together has numbers in a row.
        for (index, pieces) in changed {
            self.last[index].1 = pieces.into_iter().map(|piece| self.markup.number(piece)).collect();
        }
        Ok((self.markup.take_pieces(), self.last.iter().flat_map(|(_, pieces)| pieces).copied().collect()))
    }
}
