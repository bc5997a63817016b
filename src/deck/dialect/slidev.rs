//! Slidev: each slide may have front matter, and a comment that ends it is its notes.

use std::ops::Range;

use super::{Evidence, FrontMatter, is_dark_theme, is_dashes, transition};
use crate::deck::html::HtmlTag;
use crate::deck::model::{Block, BlockKind, Flow, ProseRole, SlideLayout};
use crate::deck::reader::DeckReader;
use crate::deck::scan::{Lexeme, LexemeKind, free_lines, scan};
use crate::deck::settings::DeckSettings;
use crate::deck::strings::{is_listed, lines};
use crate::source::{Code, Diagnostic, FileId, MAX_NESTING, Node};

pub fn recognises(evidence: &Evidence) -> bool {
    let keys = "layout highlighter colorSchema drawings mdc lineNumbers info fonts class titleTemplate download \
                routerMode canvasWidth aspectRatio themeConfig addons exportFilename monaco src";
    let has_slide_matter = evidence.lines.windows(2).any(|pair| {
        is_dashes(pair[0]) && ["layout:", "src:", "class:", "transition:"].iter().any(|key| pair[1].starts_with(key))
    });
    let is_click = |tag: &HtmlTag| {
        tag.name.starts_with("v-click") || tag.attributes.iter().any(|(key, _)| key.starts_with("v-click"))
    };
    evidence.settings.0.iter().any(|entry| is_listed(keys, &entry.key))
        || evidence.has_theme("default seriph apple-basic bricks shibainu penguin geist academic")
        || evidence.settings.text("theme").is_some_and(|name| name.contains("slidev"))
        || has_slide_matter
        || evidence.lexemes.iter().filter_map(Lexeme::tag).any(is_click)
}

pub fn read(reader: &mut DeckReader, front: &FrontMatter, lexemes: &[Lexeme]) {
    let deck = &front.settings;
    reader.numbers_lines = deck.is("lineNumbers", "true");
    if let Some(ratio) = deck.get("aspectRatio").filter(|_| deck.is("aspectRatio", "4/3")) {
        reader.set_header("size", Node::plain(ratio.span, "960x720"));
    }
    let is_dark = deck.text("colorSchema").or(deck.text("theme")).is_some_and(|name| is_dark_theme(&name));
    reader.choose_theme(deck.get("theme"), is_dark);
    read_file(reader, front, lexemes, deck, &mut vec![front.file]);
}

/// `files` are those that have been read, the deck's own first.
fn read_file(
    reader: &mut DeckReader,
    front: &FrontMatter,
    lexemes: &[Lexeme],
    deck: &DeckSettings,
    files: &mut Vec<FileId>,
) {
    for (settings, bytes) in split(reader, front, lexemes) {
        if settings.is("hide", "true") || settings.is("disabled", "true") {
            continue;
        }
        match settings.literal("src") {
            Some(source) => import(reader, &source, deck, files),
            None => read_slide(reader, &settings, deck, bytes, lexemes),
        }
    }
}

/// Reads the slides of another file in the place of this one.
fn import(reader: &mut DeckReader, source: &Node, deck: &DeckSettings, files: &mut Vec<FileId>) {
    let name = source.text().unwrap_or_default();
    let path = reader.sources.beside(source.span, name.split('#').next().unwrap_or_default().trim_start_matches('/'));
    let is_read =
        |file: &FileId| crate::source::real_path(reader.sources.path(*file)) == crate::source::real_path(&path);
    if files.len() > 4 * MAX_NESTING || files.iter().any(is_read) {
        let warning = Diagnostic::warning(Code::LeftOut, source.span, "this file's slides are in the deck already");
        return reader.diagnostics.push(warning.hint("name each file once"));
    }
    let file = match reader.sources.read_text(&path, source.span) {
        Ok(file) => file,
        Err(error) => return reader.diagnostics.push(error.into_warning()),
    };
    files.push(file);
    let (text, front) = (reader.sources.text(file).clone(), FrontMatter::find(reader.sources, file));
    let lexemes = scan(&text, front.body.clone());
    let outer_file = std::mem::replace(&mut reader.file, file);
    let outer_text = std::mem::replace(&mut reader.text, text);
    let outer_definitions = std::mem::take(&mut reader.definitions);
    reader.take_shared(&lexemes);
    read_file(reader, &front, &lexemes, deck, files);
    (reader.file, reader.text, reader.definitions) = (outer_file, outer_text, outer_definitions);
}

/// Each slide's front matter and content.
fn split(reader: &DeckReader, front: &FrontMatter, lexemes: &[Lexeme]) -> Vec<(DeckSettings, Range<usize>)> {
    let text = &*reader.text;
    let after = |(at, line): (usize, &str)| (at + line.len() + 1).min(text.len());
    let (mut slides, mut settings, mut start) = (Vec::new(), front.settings.clone(), front.body.start);
    for (at, line) in free_lines(text, front.body.clone(), lexemes).filter(|(_, line)| is_dashes(line)) {
        if at < start {
            continue;
        }
        slides.push((std::mem::take(&mut settings), start..at));
        start = after((at, line));
        // Text straight under the line is front matter.
        let mut following = lines(text, start..text.len()).peekable();
        if following.peek().is_some_and(|(_, next)| !next.trim().is_empty())
            && let Some(last) = following.find(|(_, line)| line.trim_end() == "---")
            && let Some(read) = DeckSettings::read(reader.sources, reader.file, start..last.0)
            && (!read.0.is_empty() || last.0 == start)
        {
            (settings, start) = (read, after(last));
        }
    }
    slides.extend((start < text.len() || !settings.0.is_empty()).then_some((settings, start..text.len())));
    slides
}

fn read_slide(
    reader: &mut DeckReader,
    settings: &DeckSettings,
    deck: &DeckSettings,
    bytes: Range<usize>,
    lexemes: &[Lexeme],
) {
    let mut slide = reader.new_slide(bytes.clone());
    let last = lexemes[..lexemes.partition_point(|lexeme| lexeme.bytes.start < bytes.end)].last();
    if let Some(Lexeme { bytes: whole, kind: LexemeKind::Comment(note) }) = last
        && whole.end == slide.span.end as usize
    {
        slide.notes.push(reader.text[note.clone()].replace("[click]", ""));
    }
    slide.name = settings.literal("routeAlias").or(settings.literal("name"));
    let layout = settings.text("layout").unwrap_or_default();
    slide.layout = match &*layout {
        "cover" | "intro" => Some(SlideLayout::Cover),
        "section" | "new-section" | "end" => Some(SlideLayout::Section),
        "center" | "statement" | "fact" => Some(SlideLayout::Center),
        "quote" | "quotes" => Some(SlideLayout::Quote),
        "image-left" => Some(SlideLayout::ImageLeft),
        "image-right" | "intro-image-right" => Some(SlideLayout::ImageRight),
        _ => None,
    };
    let image = settings.get("image").filter(|_| layout.contains("image"));
    let is_behind = slide.layout.is_some() || ["image", "intro-image"].contains(&&*layout);
    let mut pictured = None;
    match image.or(settings.get("background")) {
        Some(image) if !is_behind && layout.contains("image") => {
            let picture = reader.picture(&image.text().unwrap_or_default(), "", image.span);
            pictured = Some(Block::new(image.span, BlockKind::Picture(picture)));
        }
        Some(background) => reader.set_background(
            &mut slide,
            background,
            settings.text("backgroundSize").is_none_or(|size| size == "cover"),
        ),
        None => {}
    }
    let named = [settings, deck].into_iter().find_map(|it| it.text("transition").zip(it.get("transition")));
    slide.fields.extend(named.and_then(|(name, node)| transition(&name, node.span)));
    let is_centered = settings.words("class").iter().any(|class| class == "text-center");
    if is_centered && slide.layout.is_none() {
        slide.layout = Some(SlideLayout::Center);
    }
    // A theme's own layout shows the title that the front matter gives.
    if !layout.is_empty() && slide.layout.is_none() && !["default", "image", "full", "none"].contains(&&*layout) {
        slide.title = settings.get("title").and_then(|title| reader.text_block(title, ProseRole::Heading(1)));
    }
    let nodes = reader.markup(bytes);
    reader.add_plain_slide(slide, &nodes);
    if let Some(slide) = reader.slides.last_mut() {
        slide.body.extend(pictured.map(Flow::Block));
    }
}
