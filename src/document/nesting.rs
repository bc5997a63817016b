//! A text's paragraphs as a tree of lists, listings and tables.

use std::mem::discriminant;

use super::{TextParagraph, TextRun};
use crate::display::{ListMarker, PassageRole};

pub enum Nested<'a> {
    Paragraph(&'a TextParagraph),
    /// The lines of a listing, without its blank ones.
    Code(&'a [TextParagraph]),
    /// The paragraphs in the cells of a table.
    Table(&'a [TextParagraph]),
    /// With the kind of its first marker. Each item has its painted marker and its content.
    List(ListMarker, Vec<(Option<&'a TextRun>, Vec<Nested<'a>>)>),
}

pub fn nest(paragraphs: &[TextParagraph]) -> Vec<Nested<'_>> {
    within_lists(paragraphs, 0)
}

/// Takes paragraphs that are all in `lists` lists, or more.
fn within_lists(mut paragraphs: &[TextParagraph], lists: usize) -> Vec<Nested<'_>> {
    let is_deeper =
        |paragraph: &TextParagraph| paragraph.passage.list.is_some_and(|list| usize::from(list.depth) >= lists);
    let marker =
        |paragraph: &TextParagraph| paragraph.passage.list.filter(|list| usize::from(list.depth) == lists)?.marker;
    let is_code = |paragraph: &TextParagraph| paragraph.passage.role == PassageRole::Code && !is_deeper(paragraph);
    let mut parts = Vec::new();
    while let [first, ..] = paragraphs {
        let kind = marker(first).unwrap_or(ListMarker::Bullet);
        let is_in_list =
            |it: &TextParagraph| is_deeper(it) && marker(it).is_none_or(|it| discriminant(&it) == discriminant(&kind));
        let belongs = |it: &&TextParagraph| match first.table() {
            _ if is_deeper(first) => is_in_list(it),
            Some(table) => it.table() == Some(table),
            None => is_code(first) && is_code(it),
        };
        let (own, rest) = paragraphs.split_at(paragraphs.iter().take_while(belongs).count().max(1));
        parts.push(if is_deeper(first) {
            let items = own.chunk_by(|_, next| marker(next).is_none());
            let items = items.map(|item| {
                (item[0].marker.as_ref().filter(|_| marker(&item[0]).is_some()), within_lists(item, lists + 1))
            });
            Nested::List(kind, items.collect())
        } else if first.table().is_some() {
            Nested::Table(own)
        } else if is_code(first) {
            Nested::Code(own)
        } else {
            Nested::Paragraph(first)
        });
        paragraphs = rest;
    }
    parts
}
