//! Building a slide's markup tree. Block tags and markers cut its text into chunks, each of which is parsed as Markdown.

use std::ops::Range;

use pulldown_cmark::{Alignment, BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag};
use rustc_hash::FxHashSet;

use super::chunk::{MARK, MarkdownChunk};
use super::dialect::Dialect;
use super::html::{HtmlAttributes, HtmlTag, comment_attributes, is_block, is_inline};
use super::markup::{MarkupElement, MarkupKind, MarkupNode};
use super::reader::DeckReader;
use super::scan::{Directive, Lexeme, LexemeKind, scan};
use crate::source::MAX_NESTING;

impl DeckReader<'_> {
    pub fn markup(&self, bytes: Range<usize>) -> Vec<MarkupNode> {
        let lexemes = scan(&self.text, bytes.clone());
        let closed: FxHashSet<&str> =
            lexemes.iter().filter_map(Lexeme::tag).filter(|it| it.is_end).map(|it| &*it.name).collect();
        let mut builder = TreeBuilder::new(self, &lexemes, bytes.start);
        let mut at = bytes.start;
        for (index, lexeme) in lexemes.iter().enumerate() {
            builder.chunk.add_source(&self.text, at..lexeme.bytes.start);
            at = lexeme.bytes.end;
            match &lexeme.kind {
                LexemeKind::Fence => builder.chunk.add_source(&self.text, lexeme.bytes.clone()),
                LexemeKind::Snippet(_) if !matches!(self.dialect, Dialect::Segue | Dialect::Slidev) => {
                    builder.chunk.add_source(&self.text, lexeme.bytes.clone());
                }
                // The `<T>` of `List<T>` is no tag.
                LexemeKind::Tag(tag) if !is_meant(tag, &closed) => {
                    builder.chunk.text.push('\\');
                    builder.chunk.add_source(&self.text, lexeme.bytes.clone());
                }
                _ if builder.cuts(lexeme, &self.text[at..bytes.end]) => {
                    builder.parse_chunk();
                    builder.take(lexeme);
                }
                _ => builder.chunk.add_mark(index, lexeme),
            }
        }
        builder.chunk.add_source(&self.text, at..bytes.end);
        builder.parse_chunk();
        builder.close_to(1, bytes.end);
        builder.open.pop().map(|root| root.element.children).unwrap_or_default()
    }
}

/// Whether what looks like a tag is meant as one. `closed` are the names that have an end tag on the slide.
fn is_meant(tag: &HtmlTag, closed: &FxHashSet<&str>) -> bool {
    let name = &*tag.name;
    let has_values = tag.attributes.iter().any(|(_, value)| !value.is_empty());
    tag.is_void || has_values || closed.contains(name) || is_block(name) || is_inline(name) || name.starts_with("v-")
}

struct OpenElement {
    element: MarkupElement,
    start: usize,
    is_html: bool,
}

struct TreeBuilder<'a> {
    reader: &'a DeckReader<'a>,
    lexemes: &'a [Lexeme],
    chunk: MarkdownChunk<'a>,
    /// The outermost is the slide.
    open: Vec<OpenElement>,
    /// How many of Markdown's open elements are nested too deeply to be kept.
    too_deep: usize,
    /// Of the columns of the open table.
    alignments: Vec<Alignment>,
}

impl<'a> TreeBuilder<'a> {
    fn new(reader: &'a DeckReader<'a>, lexemes: &'a [Lexeme], start: usize) -> Self {
        let open = vec![OpenElement { element: MarkupElement::default(), start, is_html: false }];
        let mut builder =
            Self { reader, lexemes, chunk: MarkdownChunk::default(), open, too_deep: 0, alignments: Vec::new() };
        builder.start_chunk();
        builder
    }

    fn start_chunk(&mut self) {
        let has_indented_code = self.open.len() == 1 && self.reader.dialect != Dialect::Slidev;
        self.chunk.margin = has_indented_code.then_some(0);
    }

    /// Whether a lexeme ends the chunk. `rest` is the text after it.
    fn cuts(&self, lexeme: &Lexeme, rest: &str) -> bool {
        let before = self.chunk.last_line().trim_start();
        let after = rest.trim_start_matches([' ', '\t']);
        match &lexeme.kind {
            LexemeKind::Directive(_) | LexemeKind::Definition { .. } | LexemeKind::Snippet(_) => true,
            // Before an indented line, it stands within a list.
            LexemeKind::Comment(text) => {
                let is_in_list = after.starts_with('\n') && after.trim_start_matches('\n').starts_with("  ");
                let is_attached = self.reader.text[text.clone()].trim_start().starts_with(".element");
                before.is_empty() && (!is_in_list && !is_attached || self.chunk.text.trim_end().is_empty())
            }
            LexemeKind::Raw { .. } => before.is_empty(),
            LexemeKind::Tag(tag) if tag.is_end => {
                !self.chunk.has_open(&tag.name) && self.open.iter().any(|open| open.element.name == tag.name)
            }
            LexemeKind::Tag(tag) if is_block(&tag.name) => {
                let marker = before.trim_start_matches(|c: char| c.is_ascii_digit());
                !["- ", "* ", "+ ", ". ", "#", "|", ">"].iter().any(|start| marker.starts_with(start))
            }
            LexemeKind::Tag(tag) => {
                let is_alone = after.starts_with('\n') || after.starts_with('<') && !is_inline(&tag.name);
                !tag.is_void && before.is_empty() && is_alone
            }
            _ => false,
        }
    }

    fn top(&mut self) -> &mut MarkupElement {
        let last = self.open.len() - 1;
        &mut self.open[last].element
    }

    fn add(&mut self, bytes: Range<usize>, kind: MarkupKind) {
        let children = &mut self.top().children;
        match (children.last_mut(), kind) {
            (Some(MarkupNode { kind: MarkupKind::Text(text), bytes: whole }), MarkupKind::Text(more)) => {
                text.push_str(&more);
                whole.end = bytes.end.max(whole.end);
            }
            (_, kind) => children.push(MarkupNode { bytes, kind }),
        }
    }

    fn add_void(&mut self, bytes: Range<usize>, name: &str, attributes: HtmlAttributes) {
        self.add(bytes, MarkupKind::Element(MarkupElement { name: name.to_owned(), attributes, children: Vec::new() }));
    }

    fn push(&mut self, name: &str, attributes: HtmlAttributes, start: usize, is_html: bool) {
        if self.open.len() < MAX_NESTING {
            let element = MarkupElement { name: name.to_owned(), attributes, children: Vec::new() };
            self.open.push(OpenElement { element, start, is_html });
        } else if !is_html {
            self.too_deep += 1;
        }
    }

    /// Closes elements until so many are left.
    fn close_to(&mut self, depth: usize, end: usize) {
        while self.open.len() > depth.max(1)
            && let Some(OpenElement { element, start, .. }) = self.open.pop()
        {
            self.add(start..end.max(start), MarkupKind::Element(element));
        }
    }

    fn take(&mut self, lexeme: &Lexeme) {
        let bytes = lexeme.bytes.clone();
        match &lexeme.kind {
            LexemeKind::Tag(tag) => self.take_tag(tag, bytes),
            LexemeKind::Comment(text) => match comment_attributes(&self.reader.text[text.clone()], ".element") {
                Some(attributes) => self.attach(attributes),
                None => self.add(bytes, MarkupKind::Comment(text.clone())),
            },
            LexemeKind::Attributes(attributes) => self.attach(attributes.clone()),
            LexemeKind::Raw { name, content } => self.add(bytes, MarkupKind::Raw { name, content: content.clone() }),
            LexemeKind::Math { latex, is_display } => {
                self.add(bytes, MarkupKind::Math { latex: latex.clone(), is_display: *is_display });
            }
            LexemeKind::Directive(directive) => {
                if matches!(directive, Directive::Column(_) | Directive::EndColumns) {
                    self.close_to(1, bytes.start);
                }
                self.add(bytes, MarkupKind::Directive(directive.clone()));
            }
            LexemeKind::Snippet(source) => self.add(bytes, MarkupKind::Snippet(source.clone())),
            LexemeKind::Footnote(label) => self.add(bytes, MarkupKind::Footnote(label.clone())),
            LexemeKind::Fence | LexemeKind::Definition { .. } => {}
        }
        self.start_chunk();
    }

    fn take_tag(&mut self, tag: &HtmlTag, bytes: Range<usize>) {
        let name = &*tag.name;
        if tag.is_void || name == "br" {
            return self.add_void(bytes, name, tag.attributes.clone());
        }
        if tag.is_end {
            // HTML cannot close what Markdown has opened.
            let found = self.open.iter().rposition(|open| !open.is_html || open.element.name == name);
            if let Some(at) = found.filter(|at| self.open[*at].is_html) {
                self.close_to(at, bytes.end);
            }
            return;
        }
        let is_open = self.open.last().is_some_and(|open| open.is_html && open.element.name == name);
        if is_open && ["li", "p", "td", "th", "tr"].contains(&name) {
            self.close_to(self.open.len() - 1, bytes.start);
        }
        self.push(name, tag.attributes.clone(), bytes.start, true);
    }

    /// Gives attributes to the element that they follow, or else to the one that they are in.
    fn attach(&mut self, attributes: HtmlAttributes) {
        let is_alone = self.top().name == "p" && self.top().children.is_empty();
        let index = self.open.len().saturating_sub(1 + usize::from(is_alone));
        let parent = &mut self.open[index].element;
        let is_blank = |node: &&mut MarkupNode| matches!(&node.kind, MarkupKind::Text(text) if text.trim().is_empty());
        match parent.children.iter_mut().rev().take(2).find(|node| !is_blank(node)).map(|node| &mut node.kind) {
            Some(MarkupKind::Element(before)) if is_block(&before.name) || ["img", "a"].contains(&&*before.name) => {
                before.attributes.extend(attributes);
            }
            _ => parent.attributes.extend(attributes),
        }
    }

    fn parse_chunk(&mut self) {
        let (chunk, reader) = (std::mem::take(&mut self.chunk), self.reader);
        let top = self.top();
        let is_a_line = top.heading_level().is_some() || ["td", "th", "li"].contains(&&*top.name);
        // An empty mark keeps the `1.` of `<h2>1. Start</h2>` from starting a list.
        let guard = if is_a_line && !chunk.text.contains('\n') { format!("{MARK}{MARK}") } else { String::new() };
        let text = format!("{guard}{}", chunk.text);
        let mut options =
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS | Options::ENABLE_GFM;
        options.set(Options::ENABLE_SMART_PUNCTUATION, reader.dialect == Dialect::Pandoc);
        let link = |link: BrokenLink| {
            let value = &reader.text[reader.definitions.get(&link.reference.to_lowercase())?.clone()];
            Some((CowStr::from(value.split_whitespace().next()?.trim_matches(['<', '>'])), CowStr::from("")))
        };
        if !chunk.text.trim().is_empty() {
            for (event, bytes) in Parser::new_with_broken_link_callback(&text, options, Some(link)).into_offset_iter() {
                let own = bytes.start.saturating_sub(guard.len())..bytes.end.saturating_sub(guard.len());
                self.event(event, chunk.origin(&reader.text, own));
            }
        }
        self.start_chunk();
    }

    fn event(&mut self, event: Event, bytes: Range<usize>) {
        match event {
            Event::Start(tag) => {
                let (name, attributes) = self.element_of(tag, &bytes);
                self.push(&name, attributes, bytes.start, false);
            }
            Event::End(_) if self.too_deep > 0 => self.too_deep -= 1,
            Event::End(_) => {
                self.close_to(self.open.iter().rposition(|open| !open.is_html).unwrap_or(1), bytes.end);
                if let Some(node) = self.top().children.last_mut()
                    && let MarkupKind::Element(element) = &mut node.kind
                    && let Some(info) = element.attribute("info").filter(|_| element.name == "pre").map(str::to_owned)
                {
                    let code = match element.children.pop().map(|child| child.kind) {
                        Some(MarkupKind::Text(code)) => code,
                        _ => String::new(),
                    };
                    node.kind = MarkupKind::Fence { info, code };
                }
            }
            Event::Text(text) if self.top().name == "pre" => self.add(bytes, MarkupKind::Text(self.unmarked(&text))),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                for (index, part) in text.split(MARK).enumerate().filter(|(_, part)| !part.is_empty()) {
                    match self.lexeme(index, part) {
                        Some(lexeme) => self.take(lexeme),
                        None => self.add(bytes.clone(), MarkupKind::Text(part.to_owned())),
                    }
                }
            }
            Event::Code(code) => self.add(bytes, MarkupKind::Code(self.unmarked(&code))),
            Event::SoftBreak => self.add(bytes, MarkupKind::Newline),
            Event::HardBreak => self.add_void(bytes, "br", Vec::new()),
            Event::Rule => self.add_void(bytes, "hr", Vec::new()),
            Event::TaskListMarker(is_done) => {
                let item = self.open.iter_mut().rfind(|open| open.element.name == "li");
                if let Some(item) = item {
                    item.element.attributes.push(("task".to_owned(), if is_done { "x" } else { " " }.to_owned()));
                }
            }
            Event::FootnoteReference(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {}
        }
    }

    /// The lexeme that a part of a text stands for. Every second part between marks does.
    fn lexeme(&self, index: usize, part: &str) -> Option<&'a Lexeme> {
        self.lexemes.get(part.parse::<usize>().ok().filter(|_| index % 2 == 1)?)
    }

    /// The text with the source of each lexeme in the place of its mark.
    fn unmarked(&self, text: &str) -> String {
        let parts = text.split(MARK).enumerate();
        parts
            .map(|(index, part)| self.lexeme(index, part).map_or(part, |it| &self.reader.text[it.bytes.clone()]))
            .collect()
    }

    fn element_of(&mut self, tag: Tag, bytes: &Range<usize>) -> (String, HtmlAttributes) {
        let with = |name: &str, key: &str, value: &str| (name.to_owned(), vec![(key.to_owned(), value.to_owned())]);
        let name = match tag {
            Tag::Heading { level, .. } => return (level.to_string(), Vec::new()),
            Tag::BlockQuote(Some(kind)) => return with("blockquote", "title", &format!("{kind:?}")),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => return with("pre", "info", &self.unmarked(&info)),
            Tag::CodeBlock(CodeBlockKind::Indented) => return with("pre", "info", ""),
            Tag::List(Some(first)) => return with("ol", "start", &first.to_string()),
            Tag::Item => {
                let marker =
                    self.reader.text[bytes.clone()].trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
                if self.reader.dialect == Dialect::Marp && marker.starts_with(['*', ')']) {
                    return with("li", "class", "fragment");
                }
                "li"
            }
            Tag::Table(alignments) => {
                self.alignments = alignments;
                "table"
            }
            Tag::TableHead => return with("tr", "class", "header"),
            Tag::TableCell => {
                let column = self.top().children.len();
                match self.alignments.get(column) {
                    Some(Alignment::Center) => return with("td", "align", "center"),
                    Some(Alignment::Right) => return with("td", "align", "right"),
                    _ => "td",
                }
            }
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                return with("a", "href", &format!("mailto:{dest_url}"));
            }
            Tag::Link { dest_url, .. } => return with("a", "href", &self.unmarked(&dest_url)),
            Tag::Image { dest_url, .. } => return with("img", "src", &self.unmarked(&dest_url)),
            Tag::BlockQuote(None) => "blockquote",
            Tag::List(None) => "ul",
            Tag::TableRow => "tr",
            Tag::Emphasis => "em",
            Tag::Strong => "strong",
            Tag::Strikethrough => "del",
            _ => "p",
        };
        (name.to_owned(), Vec::new())
    }
}
