//! Pictures, clips and embedded pages: their files, their sizes, and Marp's keywords.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;

use super::dialect::Dialect;
use super::flow::{FlowReader, Inherited};
use super::html::BLOCK_NAME;
use super::markup::{MarkupElement, MarkupKind, MarkupNode};
use super::model::{Block, BlockKind, DeckSlide, PictureBlock, SlideLayout, SlideLength};
use super::reader::DeckReader;
use crate::source::{Code, Diagnostic, Entry, Node, Span, unreadable};

/// A picture that is given no more than this many pixels is an icon, and stays in its line.
const LARGEST_ICON: f64 = 80.0;

pub fn is_picture(element: &MarkupElement) -> bool {
    ["img", "video", "object", "embed", "iframe", "youtube", "tweet", "slidevvideo"].contains(&&*element.name)
}

/// Whether there are pictures among the nodes, and no words.
pub fn only_pictures(nodes: &[MarkupNode]) -> bool {
    fn count(nodes: &[MarkupNode]) -> Option<usize> {
        let of = |node: &MarkupNode| match &node.kind {
            MarkupKind::Element(element) if is_picture(element) => Some(1),
            MarkupKind::Element(element) => count(&element.children),
            MarkupKind::Raw { name, .. } => Some(usize::from(*name == "svg")),
            MarkupKind::Text(text) => text.trim().is_empty().then_some(0),
            MarkupKind::Newline | MarkupKind::Comment(_) => Some(0),
            _ => None,
        };
        nodes.iter().map(of).sum()
    }
    count(nodes).is_some_and(|count| count > 0)
}

fn is_icon(sides: [Option<SlideLength>; 2]) -> bool {
    sides.iter().any(|side| matches!(side, Some(SlideLength::Pixels(pixels)) if *pixels <= LARGEST_ICON))
}

impl DeckReader<'_> {
    /// The name by which a picture's file is read. For one that cannot be, there is a warning instead.
    fn picture_file(&mut self, address: &str, at: Span) -> Option<String> {
        if address.starts_with("data:") {
            return Some(address.to_owned());
        }
        if address.contains("://") || address.starts_with("//") {
            let warning =
                Diagnostic::warning(Code::MissingFile, at, "this is on the network, which a story never uses");
            self.diagnostics.push(warning.hint("save the file beside the deck, and give its name"));
            return None;
        }
        let decoded = percent_decode_str(address.split(['?', '#']).next().unwrap_or_default()).decode_utf8_lossy();
        let relative = decoded.trim_start_matches('/');
        let mut names = vec![relative.to_owned(), address.to_owned()];
        if self.dialect == Dialect::Slidev {
            names.insert(usize::from(!address.starts_with('/')), format!("public/{relative}"));
        }
        let mut fault = None;
        for name in names.iter().filter(|name| !name.is_empty()) {
            let path = self.sources.beside(at, name);
            match self.sources.admit(&path, at) {
                Ok(()) if self.sources.exists(&path) => return Some(name.clone()),
                Ok(()) => {}
                Err(error) => fault = fault.or(Some(error).filter(|_| *name == names[0])),
            }
        }
        let missing = || unreadable(&self.sources.beside(at, &names[0]), at, &std::io::ErrorKind::NotFound.into());
        self.diagnostics.push(fault.unwrap_or_else(missing).into_warning());
        None
    }

    pub fn picture(&mut self, address: &str, description: &str, at: Span) -> PictureBlock {
        let place = address.split_once("://").map_or(address, |(_, rest)| rest);
        let name = if place.len() < address.len() { place.split('/').next() } else { place.rsplit('/').next() };
        let description = if description.is_empty() { name.unwrap_or_default() } else { description };
        let description = description.chars().take(80).collect();
        PictureBlock { file: self.picture_file(address, at), description, ..PictureBlock::default() }
    }

    /// Gives a slide a background: a colour, a gradient, or a picture with or without CSS's `url()`.
    pub fn set_background(&mut self, slide: &mut DeckSlide, value: &Node, covers: bool) {
        let text = value.text().unwrap_or_default();
        let text = text.trim();
        let address = text.strip_prefix("url(").map(|rest| rest.trim_end_matches(')').trim_matches(['"', '\'']));
        let paint = Node::computed(value.span, text);
        if crate::value::Paint::read(&paint).is_ok() {
            slide.fields.extend((text != "none").then(|| Entry::implied("background", paint)));
        } else if !text.is_empty() && !text.contains("gradient(") {
            let picture = PictureBlock { covers, ..self.picture(address.unwrap_or(text), "", value.span) };
            slide.backdrop.pictures = vec![Block::new(value.span, BlockKind::Picture(picture))];
            slide.backdrop.is_default = true;
        }
    }
}

impl FlowReader<'_, '_> {
    /// The pictures in a node, but for those that go behind the slide.
    pub fn pictures(&mut self, node: &MarkupNode, outer: &Inherited) -> Vec<Block> {
        let (element, bytes) = match &node.kind {
            MarkupKind::Element(element) => (element, node.bytes.clone()),
            MarkupKind::Raw { name: "svg", .. } => {
                let data = BASE64_STANDARD.encode(&self.deck.text[node.bytes.clone()]);
                let picture =
                    PictureBlock { file: Some(format!("data:image/svg+xml;base64,{data}")), ..PictureBlock::default() };
                return vec![self.block(node.bytes.clone(), BlockKind::Picture(picture), outer)];
            }
            _ => return Vec::new(),
        };
        let inner = self.enter(element, outer);
        if !is_picture(element) {
            return element.children.iter().flat_map(|child| self.pictures(child, &inner)).collect();
        }
        let (span, words) = (self.deck.span(bytes.clone()), alternative_text(element));
        let keywords = Keywords::read(self.deck, &words);
        let sides = self.sides(element);
        if sides.contains(&Some(SlideLength::Pixels(0.0))) {
            return Vec::new();
        }
        let address = address(element);
        if keywords.is_background && super::look::color(address).is_some() {
            self.deck.set_background(self.slide, &Node::computed(span, address), true);
            return Vec::new();
        }
        let mut picture = if ["iframe", "youtube", "tweet"].contains(&&*element.name) {
            self.deck.leave_out("embedded pages are", span, "save a picture or a clip of each beside the deck");
            let description =
                element.attribute("title").unwrap_or(address.split_once("://").map_or(address, |it| it.1));
            let site = if element.name == "youtube" { "youtu.be/" } else { "" };
            PictureBlock {
                description: site.chars().chain(description.chars()).take(80).collect(),
                ..PictureBlock::default()
            }
        } else {
            self.deck.picture(address, &keywords.description.join(" "), span)
        };
        picture.sides = sides;
        let is_whole = |side: &Option<SlideLength>| matches!(side, None | Some(SlideLength::Share(1.0)));
        let is_unsized = sides == [None; 2] || sides[1].is_some() && sides.iter().all(is_whole);
        picture.covers = keywords.is_background && !keywords.is_contained && is_unsized;
        picture.background =
            element.style("background").or(element.style("background-color")).and_then(super::look::color);
        if keywords.loops || element.attribute("loop").is_some() {
            picture.fields.push(Entry::implied("loop", Node::plain(span, "true")));
        }
        if keywords.is_muted || element.attribute("muted").is_some() {
            picture.fields.push(Entry::implied("volume", Node::number(span, 0.0)));
        }
        let name = element.attribute(BLOCK_NAME).map(str::to_owned);
        let block = Block { name, ..self.block(bytes, BlockKind::Picture(picture), &inner) };
        if !keywords.is_background {
            return vec![block];
        }
        let slide = &mut *self.slide;
        if std::mem::take(&mut slide.backdrop.is_default) {
            slide.backdrop.pictures.clear();
        }
        slide.backdrop.pictures.push(Block { step: 0, ..block });
        slide.backdrop.is_stacked |= keywords.is_stacked;
        if let Some((layout, share)) = keywords.side {
            (slide.layout, slide.backdrop.share) = (Some(layout), share);
        }
        Vec::new()
    }

    fn sides(&self, element: &MarkupElement) -> [Option<SlideLength>; 2] {
        let [width, height] = Keywords::read(self.deck, &alternative_text(element)).sides;
        [width.or_else(|| self.deck.side(element, "width")), height.or_else(|| self.deck.side(element, "height"))]
    }

    pub fn are_icons(&self, nodes: &[MarkupNode]) -> bool {
        let mut elements = nodes.iter().filter_map(MarkupNode::element);
        elements.all(|it| if is_picture(it) { is_icon(self.sides(it)) } else { self.are_icons(&it.children) })
    }

    /// An icon stays in its line. A larger picture stands after the text.
    pub fn write_picture(&mut self, out: &mut String, block: Block) {
        match &block.kind {
            BlockKind::Picture(PictureBlock { file: None, .. }) => {}
            BlockKind::Picture(PictureBlock { file: Some(file), sides, .. }) if is_icon(*sides) => {
                out.push_str(&format!("![](<{}>)", file.replace(['<', '>', '\n'], "")));
            }
            _ => self.displaced.push(block),
        }
    }
}

fn alternative_text(element: &MarkupElement) -> String {
    let text = || if element.name == "img" { element.text() } else { String::new() };
    element.attribute("alt").map_or_else(text, str::to_owned)
}

fn address(element: &MarkupElement) -> &str {
    let own = ["src", "data", "id"].into_iter().find_map(|key| element.attribute(key));
    let source = || element.children.iter().filter_map(MarkupNode::element).map(address).find(|it| !it.is_empty());
    own.filter(|_| is_picture(element) || element.name == "source").or_else(source).unwrap_or_default().trim()
}

/// What the words of a picture's alternative text say, as in `![bg left:40% contain](…)`.
#[derive(Default)]
struct Keywords<'a> {
    is_background: bool,
    is_contained: bool,
    is_stacked: bool,
    loops: bool,
    is_muted: bool,
    /// The layout, and the picture's share of the width.
    side: Option<(SlideLayout, Option<f64>)>,
    sides: [Option<SlideLength>; 2],
    /// The other words.
    description: Vec<&'a str>,
}

impl<'a> Keywords<'a> {
    fn read(deck: &DeckReader, text: &'a str) -> Self {
        let mut keywords = Self { is_background: text.split_whitespace().any(|word| word == "bg"), ..Self::default() };
        for word in text.split_whitespace() {
            // presenterm writes `image:width:50%`.
            let word = word.strip_prefix("image:").unwrap_or(word);
            let (key, value) = word.split_once(':').unwrap_or((word, ""));
            let share = |text| {
                deck.length(text).and_then(|it| if let SlideLength::Share(share) = it { Some(share) } else { None })
            };
            match key {
                "w" | "width" if !value.is_empty() => keywords.sides[0] = deck.length(value),
                "h" | "height" if !value.is_empty() => keywords.sides[1] = deck.length(value),
                "left" if keywords.is_background => keywords.side = Some((SlideLayout::ImageLeft, share(value))),
                "right" if keywords.is_background => keywords.side = Some((SlideLayout::ImageRight, share(value))),
                "contain" | "fit" | "auto" if keywords.is_background => keywords.is_contained = true,
                "vertical" if keywords.is_background => keywords.is_stacked = true,
                "loop" => keywords.loops = true,
                "muted" => keywords.is_muted = true,
                "bg" | "cover" | "center" => {}
                _ if key.ends_with('%') && share(key).is_some() => keywords.sides[0] = deck.length(key),
                _ if !value.is_empty() => {}
                _ => keywords.description.push(word),
            }
        }
        keywords
    }
}
