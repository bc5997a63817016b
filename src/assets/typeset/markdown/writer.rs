//! From the parser's events to paragraphs.

use std::sync::Arc;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::dollars::restored;
use super::latex;
use super::spans::{SpanToken, span_tokens};
use crate::assets::typeset::paragraph::{Cell, Paragraph, Role, Script, TextStyle, share_direction};
use crate::assets::typeset::{Align, Setting, TextImages, Tone, formula, syntax};
use crate::display::{ListMarker, ListPlace};
use crate::resources::Resources;

// Lengths are in font sizes.
pub const HEADING_SIZES: [f64; 3] = [1.6, 1.3, 1.1];
const BLOCK_GAP: f64 = 0.6;
const ITEM_GAP: f64 = 0.35;
const BULLET_INDENT: f64 = 1.05;
const NUMBER_INDENT: f64 = 1.4;
const QUOTE_INDENT: f64 = 0.7;
const MARKER: Tone = Tone::Accent(0.6);
const FOOTNOTE_SIZE: f32 = 0.66;
/// Spans that lie deeper in others are not styled.
const MAX_SPAN_DEPTH: usize = 16;

enum Container {
    /// With its next number, if it has numbers.
    List(Option<u64>),
    Quote,
}

#[derive(Default)]
pub struct ParagraphWriter {
    macros: Arc<str>,
    images: Option<TextImages>,
    pub done: Vec<Paragraph>,
    /// The index of the first paragraph in the outermost container.
    contained_from: usize,
    /// Whether text goes on in the last paragraph.
    is_open: bool,
    /// Each with the indent of what is in it.
    containers: Vec<(Container, f64)>,
    /// The styles of the open tags, innermost last.
    styles: Vec<TextStyle>,
    /// The language and the text of the open block of code.
    excerpt: Option<(Arc<str>, String)>,
    /// The address of the open link, and how many links there have been.
    link: Option<Arc<str>>,
    links: u16,
    /// The open table's columns, and its open or next cell.
    alignments: Vec<Alignment>,
    cell: Cell,
    /// How many tags are open from that of an image which is shown, and whose description is therefore not.
    image_depth: usize,
    /// Whether the text itself has ended, so that only its footnotes are left.
    is_in_footnotes: bool,
    /// The number that the next words of a footnote start with.
    footnote_number: Option<String>,
    /// Where each open span starts: a paragraph, and a byte of it.
    open_spans: Vec<(usize, usize)>,
    /// What the next paragraph will be like.
    next: Paragraph,
}

impl ParagraphWriter {
    pub fn new(setting: &Setting) -> Self {
        Self { macros: setting.macros.clone(), images: setting.images.clone(), ..Self::default() }
    }

    pub fn write(&mut self, event: Event, resources: &Resources) {
        let style = self.styles.last().copied().unwrap_or_default();
        match &event {
            Event::Start(_) if self.image_depth > 0 => self.image_depth += 1,
            Event::End(_) if self.image_depth > 0 => self.image_depth -= 1,
            _ if self.image_depth > 0 => {}
            Event::Start(Tag::Image { dest_url, .. })
                if let Some(image) = self.images.as_ref().and_then(|all| all.0.get(&restored(dest_url))).cloned() =>
            {
                self.open().push_image(image);
                self.image_depth = 1;
            }
            Event::Start(tag) => self.start(tag, style),
            Event::End(tag) => self.end(*tag, resources),
            Event::Text(text) if let Some((_, code)) = &mut self.excerpt => code.push_str(&restored(text)),
            Event::InlineHtml(tag) if matches!(&**tag, "<br>" | "<br/>" | "<br />") => self.is_open = false,
            Event::Text(text) => {
                span_tokens(text).into_iter().for_each(|span_token| self.span_token(span_token, style))
            }
            Event::InlineHtml(text) => self.text(text, style),
            Event::Html(line) => {
                self.text(line, style);
                self.is_open = false;
            }
            Event::Code(text) => self.text(text, TextStyle { code: true, ..style }),
            Event::InlineMath(source) => self.formula(&event, source, style, resources),
            Event::DisplayMath(source) if self.next.cell.is_some() => self.formula(&event, source, style, resources),
            Event::DisplayMath(source) => {
                self.set_apart(Role::Display, ITEM_GAP);
                self.formula(&event, source, style, resources);
                self.set_apart(Role::Prose, ITEM_GAP);
            }
            Event::SoftBreak => self.text(" ", style),
            Event::HardBreak => self.is_open = false,
            Event::Rule => {
                self.set_apart(Role::Rule, 0.0);
                self.open();
                self.set_apart(Role::Prose, 0.0);
            }
            Event::FootnoteReference(number) => {
                // Two in a row would read as one number.
                let last = self
                    .done
                    .last()
                    .filter(|_| self.is_open)
                    .and_then(|open| open.spans.last().filter(|(span, _)| span.end == open.text.len()));
                let comma = if last.is_some_and(|(_, last)| last.script == Some(Script::Super)) { "," } else { "" };
                self.text(&format!("{comma}{number}"), TextStyle { script: Some(Script::Super), ..style });
            }
            Event::TaskListMarker(is_done) => {
                let style = TextStyle { tone: if *is_done { MARKER } else { Tone::MUTED }, ..TextStyle::default() };
                self.next.marker = Some(Box::new(Paragraph::new(if *is_done { "☑" } else { "☐" }, style, Role::Prose)));
            }
        }
    }

    fn start(&mut self, tag: &Tag, mut style: TextStyle) {
        match tag {
            Tag::Paragraph if self.is_in_footnotes => self.set_apart(Role::Prose, ITEM_GAP / 4.0),
            Tag::Paragraph | Tag::HtmlBlock => self.start_block(Role::Prose, BLOCK_GAP),
            Tag::Heading { level, .. } => {
                let size = HEADING_SIZES.get(*level as usize - 1).copied().unwrap_or(1.0);
                self.start_block(Role::Heading(size), BLOCK_GAP * size);
            }
            Tag::CodeBlock(kind) => {
                let info = if let CodeBlockKind::Fenced(info) = kind { &**info } else { "" };
                self.excerpt =
                    Some((info.split([' ', ',', '{', ':']).next().unwrap_or_default().into(), String::new()));
                self.start_block(Role::Excerpt, BLOCK_GAP);
            }
            Tag::List(first) => self.nest(Container::List(*first), first.map_or(BULLET_INDENT, |_| NUMBER_INDENT)),
            Tag::BlockQuote(_) => {
                style.tone = Tone::Faint(0.75);
                self.nest(Container::Quote, QUOTE_INDENT);
            }
            Tag::Item => self.start_item(),
            Tag::Table(alignments) => {
                self.start_block(Role::Prose, BLOCK_GAP);
                self.alignments.clone_from(alignments);
                self.cell = Cell { table: self.cell.table + 1, ..Cell::default() };
            }
            Tag::TableHead => style.bold = true,
            // The header comes with the first row.
            Tag::TableRow => self.next.starts_item = self.cell.row > 1 && self.list_place(None).is_none(),
            Tag::TableCell => self.start_cell(),
            Tag::FootnoteDefinition(number) => {
                let is_first = !std::mem::replace(&mut self.is_in_footnotes, true);
                self.set_apart(Role::Prose, if is_first { 1.5 * BLOCK_GAP } else { 0.0 });
                self.footnote_number = Some(format!("{number} "));
                (style.size, style.tone) = (Some(FOOTNOTE_SIZE), Tone::MUTED);
            }
            Tag::Emphasis => style.italic = !style.italic,
            Tag::Strong => style.bold = true,
            Tag::Strikethrough => style.struck = true,
            Tag::Link { link_type, dest_url, .. } => {
                let scheme = if *link_type == LinkType::Email { "mailto:" } else { "" };
                self.link = Some(format!("{scheme}{}", restored(dest_url)).into());
                self.links = self.links.wrapping_add(1);
                (style.underlined, style.link) = (true, self.links);
                style.tone = if style.tone == Tone::Plain { Tone::Accent(1.0) } else { style.tone };
            }
            _ => {}
        }
        self.styles.push(style);
    }

    fn end(&mut self, tag: TagEnd, resources: &Resources) {
        self.styles.pop();
        match tag {
            TagEnd::List(_) | TagEnd::BlockQuote(_) => {
                self.containers.pop();
                if self.containers.is_empty() {
                    share_direction(&mut self.done[self.contained_from..]);
                }
            }
            TagEnd::Item if self.next.marker.is_some() => _ = self.open(),
            TagEnd::Link => self.link = None,
            TagEnd::TableCell => {
                // An empty cell keeps its column.
                if self.done.last().is_none_or(|last| last.cell != self.next.cell) {
                    self.open();
                }
                self.cell.column += 1;
            }
            TagEnd::TableHead | TagEnd::TableRow => (self.cell.row, self.cell.column) = (self.cell.row + 1, 0),
            TagEnd::Table => (self.is_open, self.next.cell) = (false, None),
            TagEnd::Heading(_) => self.next.role = Role::Prose,
            TagEnd::CodeBlock => {
                let (language, code) = self.excerpt.take().unwrap_or_default();
                for line in syntax::highlighted(&code.into(), &language, &Arc::default(), resources).iter() {
                    let paragraph = self.open();
                    (paragraph.text, paragraph.spans) = (line.text.clone(), line.spans.clone());
                    self.is_open = false;
                }
                self.next.role = Role::Prose;
            }
            _ => {}
        }
    }

    fn indent(&self) -> f64 {
        self.containers.last().map_or(0.0, |container| container.1)
    }

    fn nest(&mut self, container: Container, indent: f64) {
        if self.containers.is_empty() {
            self.contained_from = self.done.len();
        }
        self.containers.push((container, self.indent() + indent));
    }

    fn set_apart(&mut self, role: Role, gap: f64) {
        (self.is_open, self.next.role, self.next.space_before) = (false, role, gap.max(self.next.space_before));
    }

    fn start_block(&mut self, role: Role, gap: f64) {
        self.set_apart(role, gap);
        self.next.starts_item |= !matches!(self.containers.first(), Some((Container::List(_), _)));
    }

    fn start_item(&mut self) {
        let is_nested = self.containers.iter().rev().nth(1).is_some_and(|outer| matches!(outer.0, Container::List(_)));
        let (kind, marker) = match self.containers.last_mut() {
            Some((Container::List(Some(number)), _)) => {
                (ListMarker::Number(*number), format!("{}.", std::mem::replace(number, *number + 1)))
            }
            _ => (ListMarker::Bullet, if is_nested { "–" } else { "•" }.to_owned()),
        };
        self.next.list = self.list_place(Some(kind));
        self.set_apart(Role::Prose, if is_nested { ITEM_GAP / 2.0 } else { ITEM_GAP });
        let style = TextStyle { tone: MARKER, ..TextStyle::default() };
        (self.next.marker, self.next.starts_item) = (Some(Box::new(Paragraph::new(&marker, style, Role::Prose))), true);
    }

    fn start_cell(&mut self) {
        let align = match self.alignments.get(self.cell.column) {
            Some(Alignment::Left) => Some(Align::Left),
            Some(Alignment::Center) => Some(Align::Center),
            Some(Alignment::Right) => Some(Align::Right),
            Some(Alignment::None) | None => None,
        };
        (self.is_open, self.next.cell) = (false, Some(Cell { align, ..self.cell }));
    }

    fn list_place(&self, marker: Option<ListMarker>) -> Option<ListPlace> {
        let lists = self.containers.iter().filter(|container| matches!(container.0, Container::List(_))).count();
        Some(ListPlace { depth: lists.checked_sub(1)?.min(u8::MAX.into()) as u8, marker })
    }

    fn open(&mut self) -> &mut Paragraph {
        if !std::mem::replace(&mut self.is_open, true) {
            let following = Paragraph { role: self.next.role, cell: self.next.cell, ..Paragraph::default() };
            let mut paragraph = std::mem::replace(&mut self.next, following);
            // A heading belongs to what follows it.
            if self.done.last().is_some_and(|last| matches!(last.role, Role::Heading(_))) {
                (paragraph.starts_item, paragraph.space_before) = (false, paragraph.space_before.min(ITEM_GAP));
            }
            let quote = self.containers.iter().rfind(|container| matches!(container.0, Container::Quote));
            self.done.push(Paragraph {
                indent: self.indent(),
                list: paragraph.list.or_else(|| self.list_place(None)),
                bar: quote.map(|quote| quote.1 - QUOTE_INDENT),
                ..paragraph
            });
        }
        let last = self.done.len() - 1;
        if let Some(number) = self.footnote_number.take() {
            let (size, script) = (Some(FOOTNOTE_SIZE), Some(Script::Super));
            self.done[last].push(&number, TextStyle { size, script, tone: Tone::MUTED, ..TextStyle::default() });
        }
        &mut self.done[last]
    }

    fn span_token(&mut self, span_token: SpanToken, style: TextStyle) {
        match span_token {
            SpanToken::Text(text) => self.text(text, style),
            SpanToken::Open => {
                let open = self.done.last().filter(|_| self.is_open);
                let count = self.done.len();
                self.open_spans.push(open.map_or((count, 0), |paragraph| (count - 1, paragraph.text.len())));
            }
            SpanToken::Close(attributes) => {
                let Some((first, mut start)) = self.open_spans.pop() else { return };
                let is_styled = attributes.has_style() && self.open_spans.len() < MAX_SPAN_DEPTH;
                for paragraph in &mut self.done[first..] {
                    let start = std::mem::take(&mut start);
                    paragraph.parts.extend(attributes.name.map(|name| (start..paragraph.text.len(), name.into())));
                    if is_styled {
                        paragraph.restyle_from(start, |inner| attributes.around(inner));
                    }
                }
            }
        }
    }

    fn text(&mut self, text: &str, style: TextStyle) {
        let text = if self.is_open || style.code { text } else { text.trim_start_matches(' ') };
        if !text.is_empty() {
            let link = self.link.clone();
            let paragraph = self.open();
            let start = paragraph.text.len();
            paragraph.push(&restored(text), style);
            paragraph.links.extend(link.map(|link| (start..paragraph.text.len(), link)));
        }
    }

    /// A bad formula shows its source. Only one that an expression makes while the story plays gets this far.
    fn formula(&mut self, event: &Event, source: &str, style: TextStyle, resources: &Resources) {
        match latex(event).and_then(|latex| formula(&latex, &self.macros, resources).ok()) {
            Some(formula) => self.open().push_formula(formula, style),
            None => self.text(source, style),
        }
    }
}
