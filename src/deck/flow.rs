//! From a slide's tree to its blocks: what stands below and beside what, and at which step it appears.

use std::ops::Range;

use super::html::{BLOCK_NAME, is_block, is_inline, plain_text};
use super::markup::{MarkupElement, MarkupKind, MarkupNode};
use super::merge::take_title;
use super::model::{
    Block, BlockKind, BlockLook, DeckSlide, Flow, ListingBlock, Prose, ProseRole, SlideLayout, SlideLength,
};
use super::reader::DeckReader;
use super::scan::Directive;

/// How many children of a row stand side by side, if nothing says.
const LONGEST_ROW: usize = 4;

/// What the elements around a block pass down to it.
#[derive(Clone, Default)]
pub struct Inherited {
    pub look: BlockLook,
    pub step: usize,
    pub until: Option<usize>,
    /// To which depth the items of a list come in one by one.
    pub build_depth: usize,
}

pub struct FlowReader<'a, 'b> {
    pub deck: &'a mut DeckReader<'b>,
    pub slide: &'a mut DeckSlide,
    /// The last step so far.
    pub clicks: usize,
    /// The step of the last pause, before which nothing that follows it shows.
    pub paused_at: usize,
    /// Whether the next list or table comes in item by item.
    pub builds_next: bool,
    pub builds_lists: bool,
    /// The labels of the footnotes that the slide refers to.
    pub footnotes: Vec<String>,
    /// Blocks that were met within text, and stand after it.
    pub displaced: Vec<Block>,
}

impl DeckReader<'_> {
    pub fn new_slide(&self, bytes: Range<usize>) -> DeckSlide {
        let text = &self.text[bytes.clone()];
        let start = bytes.end - text.trim_start().len();
        DeckSlide { span: self.span(start..start + text.trim().len()), ..DeckSlide::default() }
    }

    /// Gives a slide its content, and adds it to the deck.
    pub fn add_slide(&mut self, mut slide: DeckSlide, nodes: &[MarkupNode], look: BlockLook) {
        let mut reader = FlowReader::new(self, &mut slide);
        let inherited = Inherited { look, ..Inherited::default() };
        let mut body = reader.columns_by_directives(nodes, &inherited);
        body.extend(reader.footnote_block(&inherited).map(Flow::Block));
        slide.title = take_title(&mut body).or(slide.title.take());
        // A background that is shown whole is a figure, which text must not cover.
        let is_figure = |block: &Block| matches!(&block.kind, BlockKind::Picture(picture) if !picture.covers);
        let is_beside = matches!(slide.layout, Some(SlideLayout::ImageLeft | SlideLayout::ImageRight));
        if !is_beside && (slide.title.is_some() || !body.is_empty()) {
            let figures = slide.backdrop.pictures.extract_if(.., |block| is_figure(block));
            let figures = row(figures.map(|block| (1.0, vec![Flow::Block(block)])).collect());
            let at = if slide.title.is_some() { body.len() } else { 0 };
            body.splice(at..at, figures);
        }
        slide.body = body;
        self.slides.push(slide);
    }
}

impl<'a, 'b> FlowReader<'a, 'b> {
    pub fn new(deck: &'a mut DeckReader<'b>, slide: &'a mut DeckSlide) -> Self {
        let builds_lists = deck.builds_lists;
        let (footnotes, displaced) = (Vec::new(), Vec::new());
        Self { deck, slide, clicks: 0, paused_at: 0, builds_next: false, builds_lists, footnotes, displaced }
    }

    pub fn click(&mut self) -> usize {
        self.clicks += 1;
        self.clicks
    }

    pub fn step(&self, inherited: &Inherited) -> usize {
        inherited.step.max(self.paused_at)
    }

    pub fn block(&self, bytes: Range<usize>, kind: BlockKind, inherited: &Inherited) -> Block {
        let (look, until) = (inherited.look.clone(), inherited.until);
        Block { look, until, step: self.step(inherited), ..Block::new(self.deck.span(bytes), kind) }
    }

    pub fn direct(&mut self, directive: &Directive) {
        match directive {
            Directive::Pause => self.paused_at = self.click(),
            Directive::Steps => self.builds_next = true,
            Directive::BuildLists(builds) => self.builds_lists = *builds,
            Directive::Columns(_) | Directive::Column(_) | Directive::EndColumns | Directive::Break => {}
        }
    }

    /// What holds inside an element. One that waits for a click takes it here.
    pub fn enter(&mut self, element: &MarkupElement, outer: &Inherited) -> Inherited {
        let mut inner = Inherited { look: self.deck.look(element, &outer.look), ..outer.clone() };
        let name = element.name.replace('-', "");
        let click = element.attributes.iter().find(|(key, _)| key.split('.').next() == Some("v-click"));
        if name == "vafter" || element.attribute("v-after").is_some() {
            inner.step = self.clicks;
        } else if name == "vclick" || click.is_some() || element.has_class("fragment") {
            let at = click.map(|(_, at)| &**at).or(element.attribute("at")).unwrap_or_default().trim_matches('\'');
            let step = match at.parse::<u8>().map(usize::from) {
                Ok(more) if at.starts_with('+') => self.clicks + more,
                Ok(step) => step,
                Err(_) => self.clicks + 1,
            };
            self.clicks = self.clicks.max(step);
            let hides = element.attribute("hide").is_some() || click.is_some_and(|(key, _)| key.contains(".hide"));
            if hides || element.has_class("fade-out") { inner.until = Some(step) } else { inner.step = step }
        }
        if name == "vclicks" || element.attribute("v-clicks").is_some() {
            let depth = element.attribute("depth").or(element.attribute(":depth"));
            inner.build_depth = depth.and_then(|depth| depth.parse().ok()).unwrap_or(1);
        } else if element.has_class("incremental") {
            inner.build_depth = usize::MAX;
        } else if element.has_class("nonincremental") {
            inner.build_depth = 0;
        }
        inner
    }

    /// The slide's top level, where directives such as `::right::` make columns.
    fn columns_by_directives(&mut self, nodes: &[MarkupNode], outer: &Inherited) -> Vec<Flow<Block>> {
        let is_cut = |node: &MarkupNode| {
            use Directive::{Column, Columns, EndColumns};
            matches!(node.kind, MarkupKind::Directive(Columns(_) | Column(_) | EndColumns))
        };
        let (mut flow, mut columns, mut current) = (Vec::new(), Vec::<(f64, Vec<_>)>::new(), None::<usize>);
        let mut has_implied_column = false;
        for part in nodes.split_inclusive(is_cut) {
            let inherited = Inherited { build_depth: 0, ..outer.clone() };
            let mut content = self.flow(part, &inherited);
            if std::mem::take(&mut has_implied_column) {
                // What stood before was the first column, but for a heading that has no like in the second.
                let role = |flow: &[Flow<Block>]| Flow::blocks(flow).first().and_then(|block| block.role());
                let is_title = matches!(role(&flow), Some(ProseRole::Heading(_))) && role(&flow) != role(&content);
                columns[0].1 = flow.split_off(usize::from(is_title));
            }
            current.map_or(&mut flow, |index| &mut columns[index].1).append(&mut content);
            match part.last().map(|node| &node.kind) {
                Some(MarkupKind::Directive(Directive::Column(index))) => {
                    has_implied_column = columns.is_empty() && *index > 0;
                    // A further `::right::` starts a further column.
                    let index = if current.is_some_and(|now| now >= *index && now + 1 == columns.len()) && *index == 1 {
                        columns.len()
                    } else {
                        *index
                    };
                    let index = index.min(2 * LONGEST_ROW);
                    columns.resize_with(columns.len().max(index + 1), || (1.0, Vec::new()));
                    current = Some(index);
                }
                Some(MarkupKind::Directive(Directive::Columns(weights))) => {
                    flow.extend(row(std::mem::take(&mut columns)));
                    (columns, current) = (weights.iter().map(|weight| (*weight, Vec::new())).collect(), None);
                }
                _ => {
                    flow.extend(row(std::mem::take(&mut columns)));
                    current = None;
                }
            }
        }
        flow.extend(row(columns));
        flow
    }

    pub fn flow(&mut self, nodes: &[MarkupNode], inherited: &Inherited) -> Vec<Flow<Block>> {
        let mut flow = Vec::new();
        for run in nodes.chunk_by(|a, b| !stands_alone(a) && !stands_alone(b)) {
            match run {
                [node] if stands_alone(node) => flow.extend(self.standing(node, inherited)),
                _ => flow.extend(self.paragraph(run, inherited)),
            }
            flow.extend(self.displaced.drain(..).map(Flow::Block));
        }
        flow
    }

    fn standing(&mut self, node: &MarkupNode, inherited: &Inherited) -> Vec<Flow<Block>> {
        let bytes = node.bytes.clone();
        let block = match &node.kind {
            MarkupKind::Element(element) => {
                let mut flow = self.element(node, element, inherited);
                if let Some((name, Flow::Block(first))) = element.attribute(BLOCK_NAME).zip(flow.first_mut()) {
                    first.name = Some(name.to_owned());
                }
                return flow;
            }
            MarkupKind::Fence { info, code } => self.fence(bytes, info, code, inherited),
            MarkupKind::Snippet(source) => Some(self.snippet(source.clone(), inherited)),
            MarkupKind::Math { latex, .. } => Some(self.formula(latex.clone(), inherited)),
            MarkupKind::Raw { name: "pre", content } => {
                let code = plain_text(&self.deck.text[content.clone()]).trim_matches('\n').to_owned();
                Some(self.block(bytes, BlockKind::Code(ListingBlock { code, ..ListingBlock::default() }), inherited))
            }
            MarkupKind::Directive(directive) => {
                self.direct(directive);
                None
            }
            _ => None,
        };
        block.map(Flow::Block).into_iter().collect()
    }

    fn element(&mut self, node: &MarkupNode, element: &MarkupElement, outer: &Inherited) -> Vec<Flow<Block>> {
        let bytes = node.bytes.clone();
        if element.has_class("notes") {
            let source = &self.deck.text[bytes];
            let lines = source.lines().filter(|line| !line.trim_start().starts_with(":::"));
            self.slide.notes.push(plain_text(&lines.collect::<Vec<_>>().join("\n")));
            return Vec::new();
        }
        let mut inner = self.enter(element, outer);
        let step = self.step(&inner);
        let prose = match (&*element.name, element.heading_level()) {
            (_, Some(level)) => Prose::new(self.line(&element.children, &inner), ProseRole::Heading(level)),
            ("ul" | "ol", _) => self.list(element, &inner),
            ("table", _) => match self.table(element, &inner) {
                Ok(table) => table,
                Err(rows) => return rows,
            },
            ("blockquote", _) => self.quote(element, &inner),
            ("hr", _) => return Vec::new(),
            _ => {
                let builds_children =
                    inner.build_depth > 0 && outer.build_depth == 0 && !element.has_class("incremental");
                if element.name == "p" {
                    inner.build_depth = 0;
                }
                return self.container(element, &inner, builds_children);
            }
        };
        let is_empty = prose.markdown.is_empty();
        let block = Block { step, ..self.block(bytes, BlockKind::Text(prose), &inner) };
        (!is_empty).then_some(Flow::Block(block)).into_iter().collect()
    }

    /// Each child's blocks, and its share of the width if it gives one. `builds` is whether they come in one by one.
    fn cells(
        &mut self,
        element: &MarkupElement,
        outer: &Inherited,
        builds: bool,
    ) -> Vec<(Option<f64>, Vec<Flow<Block>>)> {
        let every = element.attribute("every").or(element.attribute(":every")).and_then(|every| every.parse().ok());
        let mut cells = Vec::new();
        for child in cells_of(element) {
            // Such a component makes no box of its own.
            if let Some(clicks) = child.element().filter(|child| ["v-click", "v-clicks"].contains(&&*child.name)) {
                let inner = self.enter(clicks, outer);
                cells.extend(self.cells(clicks, &inner, clicks.name == "v-clicks"));
                continue;
            }
            let is_unseen = matches!(child.kind, MarkupKind::Comment(_) | MarkupKind::Directive(_));
            let mut inherited = outer.clone();
            if builds && !child.is_list() && !is_unseen {
                let starts_group = cells.len() % every.unwrap_or(1_usize).max(1) == 0;
                (inherited.step, inherited.build_depth) = (if starts_group { self.click() } else { self.clicks }, 0);
            }
            let share = match child.element().and_then(|child| self.deck.side(child, "width")) {
                Some(SlideLength::Share(share)) if share < 1.0 && !child.is_named("img") => Some(share.max(0.1)),
                _ => None,
            };
            let content = self.flow(std::slice::from_ref(child), &inherited);
            cells.extend((!is_unseen).then_some((share, content)));
        }
        cells
    }

    fn container(&mut self, element: &MarkupElement, inherited: &Inherited, builds: bool) -> Vec<Flow<Block>> {
        let plan = self.deck.column_plan(element).filter(|_| element.name != "p");
        if plan.is_none() && !builds {
            return self.flow(&element.children, inherited);
        }
        let mut cells = self.cells(element, inherited, builds);
        let Some(plan) = plan else { return cells.into_iter().flat_map(|(_, content)| content).collect() };
        if plan.weights.is_empty() {
            cells.retain(|(_, content)| !content.is_empty());
        }
        let across = if plan.weights.is_empty() { row_length(cells.len()) } else { plan.weights.len() };
        let (mut flow, mut cells) = (Vec::new(), cells.into_iter().peekable());
        while cells.peek().is_some() {
            let weighed = cells.by_ref().take(across).enumerate().map(|(index, (share, content))| {
                (plan.weights.get(index).copied().or(share).unwrap_or(1.0 / across as f64), content)
            });
            flow.extend(row(weighed.collect()));
        }
        flow
    }
}

/// How many of `count` things stand side by side, in rows that are about equally long.
pub fn row_length(count: usize) -> usize {
    count.div_ceil(count.div_ceil(LONGEST_ROW).max(1)).max(1)
}

/// Columns, without the empty ones. A single one is no column.
pub fn row(mut columns: Vec<(f64, Vec<Flow<Block>>)>) -> Vec<Flow<Block>> {
    columns.retain(|(_, content)| !content.is_empty());
    match columns.len() {
        0 | 1 => columns.pop().map(|(_, content)| content).unwrap_or_default(),
        _ => vec![Flow::Columns(columns)],
    }
}

/// An element's children. Markdown puts a paragraph around those that are not blocks, which does not count.
fn cells_of(element: &MarkupElement) -> Vec<&MarkupNode> {
    let is_space = |node: &&MarkupNode| match &node.kind {
        MarkupKind::Text(text) => text.trim().is_empty(),
        kind => matches!(kind, MarkupKind::Newline) || node.is_named("br"),
    };
    let is_box = |node: &&MarkupNode| node.element().is_some_and(|it| it.name == "img" || !is_inline(&it.name));
    let mut cells = Vec::new();
    for child in &element.children {
        let paragraph = child.element().filter(|child| child.name == "p" && child.attributes.is_empty());
        let inside = paragraph.map(|paragraph| paragraph.children.iter().filter(|node| !is_space(node)));
        match inside.filter(|inside| inside.clone().all(|node| is_box(&node))) {
            Some(inside) => cells.extend(inside),
            None => cells.push(child),
        }
    }
    cells
}

/// Whether it is a block, rather than a part of a paragraph.
pub fn stands_alone(node: &MarkupNode) -> bool {
    match &node.kind {
        MarkupKind::Element(element) if super::picture::is_picture(element) => false,
        MarkupKind::Element(element) => is_block(&element.name) || element.children.iter().any(stands_alone),
        MarkupKind::Fence { .. }
        | MarkupKind::Snippet(_)
        | MarkupKind::Directive(_)
        | MarkupKind::Raw { name: "pre", .. } => true,
        MarkupKind::Math { is_display, .. } => *is_display,
        _ => false,
    }
}
