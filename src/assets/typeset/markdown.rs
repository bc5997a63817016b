//! Markdown to paragraphs.

use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream};

use super::dollars::{restored, with_dollars_settled};
use super::named_spans::{Segment, segments, with_edges};
use super::paragraph::{Paragraph, Role, Style, share_direction};
use super::{Formula, LatexError, Tone, formula, syntax};
use crate::display::{ListMarker, ListPlace};
use crate::resources::Resources;

// Lengths are in font sizes.
pub const HEADING_SIZES: [f64; 3] = [1.6, 1.3, 1.1];
const BLOCK_GAP: f64 = 0.6;
const ITEM_GAP: f64 = 0.35;
const BULLET_INDENT: f64 = 1.05;
const NUMBER_INDENT: f64 = 1.4;
const QUOTE_INDENT: f64 = 0.7;

fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH)
}

/// The LaTeX of an event, if it is a formula.
fn latex(event: &Event) -> Option<Arc<str>> {
    match event {
        Event::InlineMath(source) => Some(format!("\\textstyle {}", restored(source)).into()),
        Event::DisplayMath(source) => Some(restored(source).into()),
        _ => None,
    }
}

/// The source of each formula, and what it comes to.
pub fn formulas_in(
    text: &str,
    macros: &Arc<str>,
    resources: &Resources,
) -> Vec<(String, Result<Arc<Formula>, LatexError>)> {
    let set = |event: Event| {
        let (Event::InlineMath(source) | Event::DisplayMath(source)) = &event else { return None };
        Some((restored(source), formula(&latex(&event)?, macros, resources)))
    };
    parser(&with_dollars_settled(text)).filter_map(set).collect()
}

pub fn paragraphs(text: &str, macros: &Arc<str>, resources: &Resources) -> Vec<Paragraph> {
    let mut writer = ParagraphWriter { macros: macros.clone(), ..ParagraphWriter::default() };
    let source = with_edges(&with_dollars_settled(text));
    TextMergeStream::new(parser(&source)).for_each(|event| writer.write(event, resources));
    writer.done
}

enum Container {
    /// With its next number, if it has numbers.
    List(Option<u64>),
    Quote,
}

#[derive(Default)]
struct ParagraphWriter {
    macros: Arc<str>,
    done: Vec<Paragraph>,
    /// The index of the first paragraph in the outermost container.
    contained_from: usize,
    /// Whether text goes on in the last paragraph.
    is_open: bool,
    /// Each with the indent of what is in it.
    containers: Vec<(Container, f64)>,
    /// The styles of the open tags, innermost last.
    styles: Vec<Style>,
    /// The language and the text of the open block of code.
    excerpt: Option<(Arc<str>, String)>,
    /// The address of the open link, and how many links there have been.
    link: Option<Arc<str>>,
    links: u16,
    /// Where each open named span starts: a paragraph, and a byte of it.
    open_spans: Vec<(usize, usize)>,
    /// What the next paragraph will be like.
    next: Paragraph,
}

impl ParagraphWriter {
    fn write(&mut self, event: Event, resources: &Resources) {
        let style = self.styles.last().copied().unwrap_or_default();
        match &event {
            Event::Start(tag) => self.start(tag, style),
            Event::End(tag) => self.end(*tag, resources),
            Event::Text(text) if let Some((_, code)) = &mut self.excerpt => code.push_str(&restored(text)),
            Event::InlineHtml(tag) if matches!(&**tag, "<br>" | "<br/>" | "<br />") => self.is_open = false,
            Event::Text(text) => segments(text).into_iter().for_each(|segment| self.segment(segment, style)),
            Event::InlineHtml(text) => self.text(text, style),
            Event::Html(line) => {
                self.text(line, style);
                self.is_open = false;
            }
            Event::Code(text) => self.text(text, Style { code: true, ..style }),
            Event::InlineMath(source) => self.formula(&event, source, style, resources),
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
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }

    fn start(&mut self, tag: &Tag, mut style: Style) {
        match tag {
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
            Tag::Emphasis => style.italic = !style.italic,
            Tag::Strong => style.bold = true,
            Tag::Strikethrough => style.struck = true,
            Tag::Link { link_type, dest_url, .. } => {
                let scheme = if *link_type == LinkType::Email { "mailto:" } else { "" };
                self.link = Some(format!("{scheme}{}", restored(dest_url)).into());
                self.links = self.links.wrapping_add(1);
                (style.underlined, style.link) = (true, self.links);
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
        let faint = Style { tone: Tone::Faint(0.6), ..Style::default() };
        (self.next.marker, self.next.starts_item) = (Some(Box::new(Paragraph::new(&marker, faint, Role::Prose))), true);
    }

    fn list_place(&self, marker: Option<ListMarker>) -> Option<ListPlace> {
        let lists = self.containers.iter().filter(|container| matches!(container.0, Container::List(_))).count();
        Some(ListPlace { depth: lists.checked_sub(1)?.min(u8::MAX.into()) as u8, marker })
    }

    fn open(&mut self) -> &mut Paragraph {
        if !std::mem::replace(&mut self.is_open, true) {
            let following = Paragraph { role: self.next.role, ..Paragraph::default() };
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
        &mut self.done[last]
    }

    fn segment(&mut self, segment: Segment, style: Style) {
        match segment {
            Segment::Text(text) => self.text(text, style),
            Segment::Open => {
                let open = self.done.last().filter(|_| self.is_open);
                let count = self.done.len();
                self.open_spans.push(open.map_or((count, 0), |paragraph| (count - 1, paragraph.text.len())));
            }
            Segment::Close(name) => {
                let Some((first, mut start)) = self.open_spans.pop() else { return };
                for paragraph in &mut self.done[first..] {
                    paragraph.parts.push((std::mem::take(&mut start)..paragraph.text.len(), name.into()));
                }
            }
        }
    }

    fn text(&mut self, text: &str, style: Style) {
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
    fn formula(&mut self, event: &Event, source: &str, style: Style, resources: &Resources) {
        match latex(event).and_then(|latex| formula(&latex, &self.macros, resources).ok()) {
            Some(formula) => self.open().push_formula(formula),
            None => self.text(source, style),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        paragraphs(text, &Arc::default(), &Resources::default())
            .iter()
            .map(|paragraph| paragraph.text.replace('\u{fffc}', "ƒ"))
            .collect::<Vec<_>>()
            .join("|")
    }

    #[test]
    fn prices_are_not_formulas() {
        for text in ["$5 and $10", "$5-$10", "from $5 to 20 US$", "US$ 5", "$5/$6 or $7"] {
            assert_eq!(shown(text), text);
        }
        assert_eq!(shown("**$5**-**$10** `$1`"), "$5-$10 $1");
        assert_eq!(shown("$5 buys $2x + 1$ or $y$"), "$5 buys ƒ or ƒ");
    }

    #[test]
    fn a_display_formula_has_its_own_line() {
        for text in ["so $$2x$$ holds", "so $x^2$$ holds", "so\n$$\nx\n$$\nholds"] {
            assert_eq!(shown(text), "so |ƒ|holds");
        }
    }

    #[test]
    fn a_heading_is_one_item_with_what_follows() {
        let starts: Vec<_> = paragraphs("# a\n- b\n  - c\n- d\n\n  e\n\nf", &Arc::default(), &Resources::default())
            .iter()
            .map(|p| p.starts_item)
            .collect();
        assert_eq!(starts, [true, false, true, true, false, true]);
    }
}
