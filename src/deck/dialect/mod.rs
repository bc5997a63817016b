//! The dialects: telling them apart, and what their readers share.

mod marp;
mod pandoc;
mod presenterm;
mod reveal;
mod segue;
mod slidev;

use std::ops::Range;

use super::inline::escaped;
use super::model::{Block, BlockKind, BlockLook, DeckSlide, Flow, Prose, ProseRole, SlideLayout};
use super::reader::DeckReader;
use super::scan::{Lexeme, LexemeKind, free_lines};
use super::settings::DeckSettings;
use super::strings::{is_listed, lines};
use crate::source::{Diagnostic, Entry, FileId, Node, Sources, Span};
use crate::value::{Choice, choice, css_color, is_light};

choice! {
    pub enum Dialect {
        Segue = "segue", Marp = "marp", Slidev = "slidev", Presenterm = "presenterm", Reveal = "reveal-md", Pandoc = "pandoc",
    }
}

pub struct FrontMatter {
    pub file: FileId,
    /// Between its two lines of `---`.
    pub bytes: Range<usize>,
    pub settings: DeckSettings,
    /// The rest of the file.
    pub body: Range<usize>,
}

impl FrontMatter {
    pub fn find(sources: &Sources, file: FileId) -> Self {
        let text = sources.text(file);
        let mut lines = lines(text, 0..text.len()).skip_while(|(_, line)| line.trim().is_empty());
        let found = lines.next().filter(|(_, line)| line.trim_end() == "---").and_then(|(at, first)| {
            let (end, last) = lines.find(|(_, line)| is_dashes(line) || line.trim_end() == "...")?;
            let bytes = at + first.len() + 1..end;
            let settings = DeckSettings::read_loosely(sources, file, bytes.clone())?;
            // A heading alone is a slide, and no comment in YAML.
            let is_meant = !settings.0.is_empty() || text[bytes.clone()].trim().is_empty();
            is_meant.then(|| Self { file, bytes, settings, body: (end + last.len() + 1).min(text.len())..text.len() })
        });
        found.unwrap_or(Self { file, bytes: 0..0, settings: DeckSettings::default(), body: 0..text.len() })
    }
}

/// What shows which tool a deck is written for.
pub struct Evidence<'a> {
    text: &'a str,
    settings: &'a DeckSettings,
    lexemes: &'a [Lexeme],
    lines: Vec<&'a str>,
}

type Sign<'a> = &'a dyn Fn(&Evidence) -> bool;

impl Evidence<'_> {
    fn has_comment(&self, starts: &[&str]) -> bool {
        self.lexemes.iter().any(|lexeme| {
            let LexemeKind::Comment(text) = &lexeme.kind else { return false };
            starts.iter().any(|start| self.text[text.clone()].trim_start().starts_with(start))
        })
    }

    fn has_theme(&self, names: &str) -> bool {
        self.settings.text("theme").is_some_and(|name| is_listed(names, &name))
    }
}

impl Dialect {
    pub fn of(sources: &Sources, front: &FrontMatter, lexemes: &[Lexeme], diagnostics: &mut Vec<Diagnostic>) -> Self {
        let (text, settings) = (sources.text(front.file), &front.settings);
        match settings.get("dialect").map(Self::read) {
            Some(Ok(dialect)) => return dialect,
            Some(Err(error)) => diagnostics.push(error),
            None => {}
        }
        let lines = free_lines(text, front.body.clone(), lexemes).map(|(_, line)| line.trim_end()).collect();
        let evidence = Evidence { text, settings, lexemes, lines };
        let is_quarto = sources.path(front.file).extension().is_some_and(|end| end.eq_ignore_ascii_case("qmd"));
        // From the surest sign to the least sure.
        let signs: [(Self, Sign); 9] = [
            (Self::Pandoc, &|_| is_quarto),
            (Self::Marp, &|it| it.settings.has_any(&["marp"])),
            (Self::Presenterm, &|it| it.has_comment(&["end_slide"])),
            (Self::Segue, &segue::recognises),
            (Self::Marp, &marp::recognises),
            (Self::Slidev, &slidev::recognises),
            (Self::Presenterm, &presenterm::recognises),
            (Self::Pandoc, &pandoc::recognises),
            (Self::Reveal, &reveal::recognises),
        ];
        signs.iter().find(|(_, sign)| sign(&evidence)).map_or(Self::Segue, |(dialect, _)| *dialect)
    }

    pub fn read_slides(self, reader: &mut DeckReader, front: &FrontMatter, lexemes: &[Lexeme]) {
        let read = match self {
            Self::Segue => return segue::read(reader, front, lexemes),
            Self::Marp => marp::read,
            Self::Slidev => slidev::read,
            Self::Presenterm => presenterm::read,
            Self::Reveal => reveal::read,
            Self::Pandoc => pandoc::read,
        };
        if let Some(title) = front.settings.literal("title") {
            reader.set_header("title", title);
        }
        read(reader, front, lexemes);
    }
}

/// Whether a line is three dashes or more.
fn is_dashes(line: &str) -> bool {
    line.starts_with("---") && line.trim_end().bytes().all(|byte| byte == b'-')
}

/// The stretches between separators.
fn between(bytes: Range<usize>, separators: impl IntoIterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), bytes.start);
    for separator in separators {
        parts.push(start..separator.start.max(start));
        start = separator.end.max(start);
    }
    parts.push(start..bytes.end.max(start));
    parts
}

/// The stretches between the lines that `separates` picks.
fn between_lines(
    text: &str,
    front: &FrontMatter,
    lexemes: &[Lexeme],
    separates: impl Fn(&str) -> bool,
) -> Vec<Range<usize>> {
    let separators = free_lines(text, front.body.clone(), lexemes).filter(|(_, line)| separates(line));
    between(front.body.clone(), separators.map(|(at, line)| at..(at + line.len() + 1).min(text.len())))
}

/// Whether the name of another tool's theme says that it is dark.
fn is_dark_theme(name: &str) -> bool {
    let words = "dark black night dracula moon league blood mocha macchiato frappe nord";
    words.split(' ').any(|word| name.contains(word))
}

fn is_dark_color(color: &str) -> Option<bool> {
    css_color(color).map(|color| !is_light(color.to_alpha_color()))
}

impl DeckReader<'_> {
    fn choose_theme(&mut self, named: Option<&Node>, is_dark: bool) {
        (self.other_theme, self.is_light) = (named.cloned(), !is_dark);
    }

    /// A setting's value as a line of text. Its Markdown counts.
    fn text_block(&mut self, value: &Node, role: ProseRole) -> Option<Block> {
        let text = value.text().filter(|text| !text.trim().is_empty())?;
        let source = &self.text[value.span.bytes()];
        let markdown = match source.find(&*text) {
            Some(offset) => {
                let start = value.span.start as usize + offset;
                let (nodes, mut scratch) = (self.markup(start..start + text.len()), DeckSlide::default());
                let line = super::flow::FlowReader::new(self, &mut scratch).line(&nodes, &Default::default());
                super::merge::text_at(&line, usize::MAX)
            }
            None => escaped(text.trim()),
        };
        (!markdown.is_empty()).then(|| Block::new(value.span, BlockKind::Text(Prose::new(markdown, role))))
    }

    /// Makes a cover of the front matter, with the values of `keys` under its title.
    fn add_title_slide(&mut self, front: &FrontMatter, keys: &[&str]) {
        let title = front.settings.get("title").and_then(|title| self.text_block(title, ProseRole::Heading(1)));
        let Some(title) = title else { return };
        let values = keys.iter().filter_map(|key| front.settings.get(key)).flat_map(Node::one_or_many);
        let blocks =
            values.filter_map(|value| self.text_block(value.get("name").unwrap_or(value), ProseRole::Paragraph));
        let body = blocks.map(Flow::Block).collect();
        let slide = self.new_slide(front.bytes.clone());
        self.slides.push(DeckSlide { title: Some(title), body, layout: Some(SlideLayout::Cover), ..slide });
    }

    /// Adds a slide whose text looks as the theme has it.
    fn add_plain_slide(&mut self, slide: DeckSlide, nodes: &[super::markup::MarkupNode]) {
        self.add_slide(slide, nodes, BlockLook::default());
    }
}

/// The `transition` that is nearest to another tool's. The rest morph.
fn transition(name: &str, at: Span) -> Option<Entry> {
    let own = match name.split([' ', '|']).next()? {
        "none" => "none",
        "slide-right" => "push-right",
        "slide-up" => "push-up",
        "slide-down" => "push-down",
        "slide" | "slide-left" | "push" => "push",
        _ => return None,
    };
    Some(Entry::implied("transition", Node::plain(at, own)))
}
