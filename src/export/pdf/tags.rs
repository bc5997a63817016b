//! A page's outline as PDF's structure tree.

use std::num::NonZeroU16;

use krilla::action::{Action, LinkAction};
use krilla::annotation::{Annotation, LinkAnnotation, Target};
use krilla::destination::XyzDestination;
use krilla::page::Page;
use krilla::tagging::{ListNumbering, Node, TableHeaderScope, Tag, TagGroup, TagKind};
use kurbo::Rect;

use crate::display::{ListMarker, PassageRole};
use crate::document::{
    DocumentPage, Link, Nested, PageBlock, PageBlockKind, PageOutline, PageTable, PageText, TableCell, TextParagraph,
    TextRun, nest,
};
use crate::export::document::first_page_of;
use crate::render::vector::pdf::ContentMarks;

struct Tagger<'a, 'p> {
    pages: &'a [DocumentPage],
    marks: ContentMarks,
    page: &'a mut Page<'p>,
}

/// Also adds the page's links. What the outline does not know, such as notes, comes last.
pub fn section(outline: &PageOutline, pages: &[DocumentPage], marks: ContentMarks, page: &mut Page) -> Node {
    let mut tagger = Tagger { pages, marks, page };
    let mut children: Vec<_> = outline.blocks.iter().flat_map(|block| tagger.block(block)).collect();
    let rest: Vec<Node> = tagger.marks.into_rest().map(Node::from).collect();
    children.extend((!rest.is_empty()).then(|| group(Tag::P, rest)));
    group(Tag::Section, children)
}

fn group(tag: impl Into<TagKind>, children: Vec<Node>) -> Node {
    TagGroup::with_children(tag, children).into()
}

impl Tagger<'_, '_> {
    fn block(&mut self, block: &PageBlock) -> Vec<Node> {
        let drawings =
            |marks: &mut ContentMarks| marks.take_drawings(block.owner).into_iter().map(Node::from).collect();
        let mut nodes = Vec::new();
        match &block.kind {
            PageBlockKind::Formula(symbols) => {
                nodes.push(group(Tag::Formula(Some(symbols.clone())), drawings(&mut self.marks)))
            }
            PageBlockKind::Figure => {
                nodes.push(group(Tag::Figure(Some(block.description())), drawings(&mut self.marks)))
            }
            _ => {}
        }
        if let PageBlockKind::Table(_) = block.kind {
            nodes.extend(block.tables().iter().map(|table| self.table(table)));
        } else {
            nodes.extend(block.texts.iter().flat_map(|text| self.text(text, block.is_title)));
        }
        let link = block.link.as_ref().and_then(|link| self.annotation(block.link_area(), link, block.description()));
        nodes.extend(link.map(|link| group(Tag::Link, vec![link])));
        nodes
    }

    fn text(&mut self, text: &PageText, is_title: bool) -> Vec<Node> {
        self.nested(&nest(&text.paragraphs), text, is_title)
    }

    fn table(&mut self, table: &PageTable) -> Node {
        let mut rows = Vec::new();
        for row in &table.rows {
            let is_header = rows.is_empty() && table.has_header;
            let cell = |cell: &Option<TableCell>| {
                let paragraphs = cell.iter().flat_map(|cell| cell.paragraphs.iter().map(|it| (it, cell.text)));
                let children = paragraphs.map(|(paragraph, text)| self.paragraph(paragraph, text, false)).collect();
                if is_header { group(Tag::TH(TableHeaderScope::Column), children) } else { group(Tag::TD, children) }
            };
            rows.push(group(Tag::TR, row.cells.iter().map(cell).collect()));
        }
        group(Tag::Table, rows)
    }

    fn paragraph(&mut self, paragraph: &TextParagraph, text: &PageText, is_title: bool) -> Node {
        let heading = |level: u8| Tag::Hn(NonZeroU16::MIN.saturating_add(level.into()), None);
        let runs = self.runs(&paragraph.runs, text);
        match paragraph.passage.role {
            _ if is_title => group(heading(0), runs),
            PassageRole::Heading(level) => group(heading(level), runs),
            PassageRole::Quote => group(Tag::BlockQuote, vec![group(Tag::P, runs)]),
            PassageRole::Prose | PassageRole::Code => group(Tag::P, runs),
        }
    }

    fn nested(&mut self, parts: &[Nested], text: &PageText, is_title: bool) -> Vec<Node> {
        let mut nodes = Vec::new();
        for part in parts {
            nodes.push(match part {
                Nested::Paragraph(paragraph) => self.paragraph(paragraph, text, is_title),
                Nested::Table(paragraphs) => match PageTable::of_markdown(text, paragraphs) {
                    Some(table) => self.table(&table),
                    None => continue,
                },
                Nested::Code(lines) => {
                    let runs = lines.iter().flat_map(|line| line.marker.iter().chain(&line.runs));
                    group(Tag::P, vec![group(Tag::Code, self.runs(runs, text))])
                }
                Nested::List(marker, items) => {
                    let mut item = |(marker, body): &(Option<&TextRun>, Vec<Nested>)| {
                        let label = group(Tag::Lbl, self.runs(*marker, text));
                        group(Tag::LI, vec![label, group(Tag::LBody, self.nested(body, text, false))])
                    };
                    let numbering =
                        if *marker == ListMarker::Bullet { ListNumbering::Disc } else { ListNumbering::Decimal };
                    group(Tag::L(numbering), items.iter().map(&mut item).collect())
                }
            });
        }
        nodes
    }

    fn runs<'r>(&mut self, runs: impl IntoIterator<Item = &'r TextRun>, text: &PageText) -> Vec<Node> {
        let mut nodes = Vec::new();
        for run in runs {
            let marks = run.keys.iter().flat_map(|key| self.marks.take_text(*key));
            let mut marks: Vec<Node> = marks.map(Node::from).collect();
            let area = text.transform.transform_rect_bbox(run.frame);
            if let Some(link) = run.link.as_ref().and_then(|link| self.annotation(area, link, run.text.clone())) {
                marks.push(link);
                nodes.push(group(Tag::Link, marks));
            } else if run.is_formula() {
                nodes.push(group(Tag::Formula(Some(run.text.clone())), marks));
            } else {
                nodes.extend(marks);
            }
        }
        nodes
    }

    fn annotation(&mut self, area: Rect, link: &Link, description: String) -> Option<Node> {
        let area = krilla::geom::Rect::from_ltrb(area.x0 as f32, area.y0 as f32, area.x1 as f32, area.y1 as f32)?;
        let target = match link {
            Link::Web(address) => Target::Action(Action::Link(LinkAction::new(address.clone()))),
            Link::Slide(slide) => {
                let top = krilla::geom::Point::from_xy(0.0, 0.0);
                Target::Destination(XyzDestination::new(first_page_of(*slide, self.pages), top).into())
            }
        };
        let annotation = Annotation::new_link(LinkAnnotation::new(area, target), Some(description));
        Some(self.page.add_tagged_annotation(annotation).into())
    }
}
