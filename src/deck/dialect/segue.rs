//! Segue's own dialect.

use std::ops::Range;

use super::{Evidence, FrontMatter, between_lines, is_dashes};
use crate::deck::fence::language;
use crate::deck::markup::read_comments;
use crate::deck::model::{DeckSlide, ProseRole, SlideLayout};
use crate::deck::reader::DeckReader;
use crate::deck::scan::{Directive, Lexeme, LexemeKind};
use crate::deck::settings::DeckSettings;
use crate::source::{Entry, Node, parse_yaml_at};
use crate::value::{Choice, Paint, read as read_value};

/// What front matter may say about a talk, and a story has no use for.
const METADATA: [&str; 6] = ["dialect", "author", "date", "description", "subtitle", "keywords"];

pub fn recognises(evidence: &Evidence) -> bool {
    let is_own_fence = |lexeme: &Lexeme| {
        matches!(lexeme.kind, LexemeKind::Fence) && language(&evidence.text[lexeme.bytes.clone()]) == "segue"
    };
    evidence.settings.has_any(&["vars", "styles", "foreground", "params", "children"])
        || evidence.has_comment(&["steps ", "steps-"])
        || evidence.lexemes.iter().any(is_own_fence)
}

pub fn read(reader: &mut DeckReader, front: &FrontMatter, lexemes: &[Lexeme]) {
    match parse_yaml_at(reader.sources, reader.span(front.bytes.clone())) {
        Ok(header) => reader.header = header.as_map().unwrap_or_default().to_vec(),
        Err(error) => reader.diagnostics.push(error),
    }
    reader.header.retain(|entry| !METADATA.contains(&&*entry.key));
    let footer = reader.header.extract_if(.., |entry| &*entry.key == "footer").last();
    let footer = footer.and_then(|entry| reader.text_block(&entry.value, ProseRole::Paragraph));
    let text = reader.text.clone();
    let mut parts = between_lines(&text, front, lexemes, is_dashes);
    // A separator at either end of the file starts no slide.
    let is_blank = |bytes: &Range<usize>| text[bytes.clone()].trim().is_empty();
    parts.pop_if(|last| is_blank(last));
    for bytes in parts.iter().skip(usize::from(parts.first().is_some_and(is_blank))) {
        let mut slide = DeckSlide { footer: footer.clone(), ..reader.new_slide(bytes.clone()) };
        let mut nodes = reader.markup(bytes.clone());
        read_comments(&mut nodes, &mut |comment| match text[comment.clone()].trim() {
            "pause" => Some(Directive::Pause),
            "steps" => Some(Directive::Steps),
            note => {
                match DeckSettings::read(reader.sources, reader.file, comment).filter(are_fields) {
                    Some(fields) => {
                        for entry in fields.0 {
                            set_field(reader, &mut slide, entry);
                        }
                    }
                    None => slide.notes.push(note.to_owned()),
                }
                None
            }
        });
        reader.add_plain_slide(slide, &nodes);
    }
}

/// Fields start in lower case, so that `TODO: shorten` is a note, and so is an address.
fn are_fields(settings: &DeckSettings) -> bool {
    let is_field = |entry: &Entry| {
        entry.key.starts_with(|c: char| c.is_ascii_lowercase())
            && !entry.value.text().is_some_and(|text| text.starts_with("//"))
    };
    !settings.0.is_empty() && settings.0.iter().all(is_field)
}

fn set_field(reader: &mut DeckReader, slide: &mut DeckSlide, entry: Entry) {
    let value = &entry.value;
    let text = value.text().unwrap_or_default();
    match &*entry.key {
        "name" => slide.name = Some(value.clone()),
        "layout" => (slide.layout, slide.master) = (SlideLayout::read(value).ok(), Some(value.clone())),
        "notes" | "note" => slide.notes.push(text.into_owned()),
        "footer" => slide.footer = reader.text_block(value, ProseRole::Paragraph),
        "number" => match read_value::switch(value) {
            Ok(is_shown) => slide.hides_number = !is_shown,
            Err(error) => reader.diagnostics.push(error),
        },
        "background" if text.contains('.') && !text.contains(['$', '(']) && Paint::read(value).is_err() => {
            reader.set_background(slide, &Node::computed(value.span, &*text), true);
        }
        _ => slide.fields.push(entry),
    }
}
