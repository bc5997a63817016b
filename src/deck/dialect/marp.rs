//! Marp: rules split, comments are directives or notes, and a directive lasts unless it starts with `_`.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{Evidence, FrontMatter, between, is_dark_color, is_dark_theme, transition};
use crate::deck::look::color;
use crate::deck::markup::read_comments;
use crate::deck::model::{BlockKind, BlockLook, DeckSlide, ProseRole, SlideLayout};
use crate::deck::reader::DeckReader;
use crate::deck::scan::{Lexeme, LexemeKind};
use crate::deck::settings::DeckSettings;
use crate::deck::strings::is_listed;
use crate::source::{Entry, Node};

const GLOBAL: &str = "marp theme style headingDivider size math title author description keywords url image lang";
const LOCAL: &str = "paginate header footer class color transition backgroundColor backgroundImage backgroundPosition \
                     backgroundRepeat backgroundSize";
/// Comments that Marp takes for neither a directive nor a note.
const IGNORED: [&str; 4] = ["prettier-ignore", "markdownlint-", "lint disable", "lint enable"];

pub fn recognises(evidence: &Evidence) -> bool {
    let keys = ["paginate", "headingDivider", "_class", "_paginate", "backgroundColor", "backgroundImage", "style"];
    evidence.settings.has_any(&keys)
        || evidence.has_theme("gaia uncover")
        || ["16:9", "4:3"].iter().any(|size| evidence.settings.is("size", size))
        || evidence.has_comment(&[
            "_class:",
            "class:",
            "paginate:",
            "_paginate:",
            "headingDivider:",
            "_background",
            "theme:",
        ])
}

fn directives(reader: &DeckReader, comment: Range<usize>) -> Option<DeckSettings> {
    let is_known = |entry: &Entry| is_listed(GLOBAL, &entry.key) || is_listed(LOCAL, entry.key.trim_start_matches('_'));
    DeckSettings::read(reader.sources, reader.file, comment).filter(|settings| settings.0.iter().any(is_known))
}

pub fn read(reader: &mut DeckReader, front: &FrontMatter, lexemes: &[Lexeme]) {
    let mut global = front.settings.clone();
    for lexeme in lexemes {
        if let LexemeKind::Comment(comment) = &lexeme.kind {
            let entries = directives(reader, comment.clone()).unwrap_or_default().0;
            global.0.extend(entries.into_iter().filter(|entry| is_listed(GLOBAL, &entry.key)));
        }
    }
    read_global(reader, &global);
    let text = reader.text.clone();
    // The deck's own colours have chosen its theme.
    let is_local = |entry: &Entry| !["backgroundColor", "color"].contains(&&*entry.key);
    let mut written: Vec<Entry> = front.settings.0.iter().filter(|entry| is_local(entry)).cloned().collect();
    let mut lasting = DeckSettings::default();
    for bytes in split(&text, front.body.clone(), &global) {
        let (mut slide, mut nodes) = (reader.new_slide(bytes.clone()), reader.markup(bytes));
        read_comments(&mut nodes, &mut |comment| {
            let note = text[comment.clone()].trim();
            match directives(reader, comment) {
                Some(settings) => written.extend(settings.0),
                None if note == "fit" || IGNORED.iter().any(|start| note.starts_with(start)) => {}
                None => slide.notes.push(note.to_owned()),
            }
            None
        });
        let mut own = Vec::new();
        for entry in written.drain(..) {
            match entry.key.strip_prefix('_') {
                Some(key) => own.push(Entry { key: key.into(), ..entry }),
                None if is_listed(LOCAL, &entry.key) => {
                    lasting.0.retain(|known| known.key != entry.key);
                    lasting.0.push(entry);
                }
                None => {}
            }
        }
        let settings = DeckSettings(lasting.0.iter().cloned().chain(own).collect());
        let look = apply(reader, &mut slide, &settings, &global);
        reader.add_slide(slide, &nodes, look);
    }
}

fn is_inverted(settings: &DeckSettings) -> bool {
    settings.words("class").iter().any(|class| class == "invert")
}

fn read_global(reader: &mut DeckReader, global: &DeckSettings) {
    if let Some((css, node)) = global.text("style").zip(global.get("style")) {
        reader.add_style_sheet(&css, node.span);
    }
    if let Some(size) = global.get("size").filter(|_| global.is("size", "4:3")) {
        reader.set_header("size", Node::plain(size.span, "960x720"));
    }
    let by_name = is_inverted(global) || global.text("theme").is_some_and(|name| is_dark_theme(&name));
    let by_color = global.text("backgroundColor").and_then(|color| is_dark_color(&color));
    reader.choose_theme(global.get("theme"), by_color.unwrap_or(by_name));
}

fn apply(reader: &mut DeckReader, slide: &mut DeckSlide, settings: &DeckSettings, global: &DeckSettings) -> BlockLook {
    let is_first = reader.slides.is_empty();
    for class in settings.words("class") {
        match &*class {
            "title" | "cover" | "top" if is_first => slide.layout = Some(SlideLayout::Cover),
            "lead" | "title" | "center" | "centered" | "divider" | "section" => {
                slide.layout = Some(SlideLayout::Center)
            }
            _ => {}
        }
    }
    slide.is_inverted = is_inverted(settings) != is_inverted(global);
    slide.hides_number = !settings.is("paginate", "true") && !settings.is("paginate", "hold");
    let lines = ["header", "footer"]
        .map(|key| settings.get(key).and_then(|text| reader.text_block(text, ProseRole::Paragraph)));
    slide.footer = lines.into_iter().flatten().reduce(|mut header, footer| {
        if let (BlockKind::Text(text), Some(more)) = (&mut header.kind, footer.prose()) {
            text.markdown.extend([" · ", &more.markdown]);
        }
        header
    });
    for key in ["backgroundColor", "backgroundImage"] {
        if let Some(value) = settings.get(key).filter(|_| slide.fields.is_empty() || key == "backgroundColor") {
            reader.set_background(slide, value, !settings.is("backgroundSize", "contain"));
        }
    }
    let named = settings.text("transition").zip(settings.get("transition"));
    slide.fields.extend(named.and_then(|(name, node)| transition(&name, node.span)));
    let has_background = slide.fields.iter().any(|field| &*field.key == "background");
    BlockLook {
        color: settings.text("color").and_then(|text| color(&text)).filter(|_| has_background),
        ..BlockLook::default()
    }
}

/// A rule splits where Markdown sees one: not under a line of text, in a list, or in HTML.
fn split(text: &str, body: Range<usize>, global: &DeckSettings) -> Vec<Range<usize>> {
    let levels: Vec<usize> = global.words("headingDivider").iter().filter_map(|level| level.parse().ok()).collect();
    let is_list = global.get("headingDivider").is_some_and(|levels| levels.as_list().is_some());
    let divides = |level: usize| levels.iter().any(|divider| level == *divider || !is_list && level < *divider);
    let (mut separators, mut depth, mut has_content) = (Vec::new(), 0, false);
    for (event, bytes) in Parser::new_ext(&text[body.clone()], Options::ENABLE_TABLES).into_offset_iter() {
        let (source, bytes) = (&text[body.clone()][bytes.clone()], body.start + bytes.start..body.start + bytes.end);
        match event {
            Event::Rule if depth == 0 => {
                separators.push(bytes);
                has_content = false;
            }
            Event::Start(tag) => {
                match tag {
                    // To Marp, the end of a formula is no line of text.
                    Tag::Heading { .. } if depth == 0 && source.contains("$$\n---") => {
                        separators.push(bytes.start + source.rfind("\n---").unwrap_or_default()..bytes.end);
                    }
                    Tag::Heading { level, .. } if depth == 0 && has_content && divides(level as usize) => {
                        separators.push(bytes.start..bytes.start);
                    }
                    _ => {}
                }
                has_content |= !source.starts_with("<!--") && !source.starts_with("<style");
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    between(body, separators)
}
