//! A tagged PDF, with links and perhaps notes.

mod tags;

use std::path::Path;

use kurbo::{Point, Rect, Shape};
use peniko::Color;

use super::document::PaintedPage;
use super::output::write_bytes;
use super::{DocumentJob, ExportError};
use crate::assets::label::Lettering;
use crate::display::{DisplayList, Item};
use crate::document::{PageBlockKind, pages};
use crate::render::vector::pdf::Pdf;
use crate::timeline::Timeline;

// As parts of the page's width.
const NOTES_SIZE: f64 = 0.018;
const NOTES_MARGIN: f64 = 0.04;
/// The room for notes is at least this high, so that pages with short ones are all alike.
const MIN_NOTES_HEIGHT: f64 = 0.2;

/// A slide with a title or a name gets a bookmark at its first page.
pub fn write_pdf(job: &DocumentJob, path: &Path) -> Result<(), ExportError> {
    let timeline = job.timeline;
    let pages = pages(timeline, job.paging);
    let mut pdf = Pdf::new(timeline.title.as_deref(), timeline.language.as_deref());
    let mut last_slide = None;
    job.each_page(&pages, |PaintedPage { page, mut list, outline, notes, .. }| {
        if let Some(slide) = page.slide.filter(|slide| last_slide.replace(*slide) != Some(*slide))
            && let Some(name) = outline.title().or_else(|| timeline.slides[slide].name.as_deref().map(str::to_owned))
        {
            pdf.add_bookmark(name);
        }
        if job.has_notes {
            add_notes(&mut list, &notes, timeline);
        }
        let figures = outline
            .blocks
            .iter()
            .filter(|block| matches!(block.kind, PageBlockKind::Figure | PageBlockKind::Formula(_)));
        let figures = figures.map(|block| block.owner).collect();
        Ok(pdf.add_page(list, &figures, |marks, page| tags::section(&outline, &pages, marks, page))?)
    })?;
    write_bytes(path, &pdf.finish()?)
}

/// Lengthens the page by the notes, in black on white.
fn add_notes(list: &mut DisplayList, notes: &str, timeline: &Timeline) {
    let Rect { x1: width, y1: top, .. } = list.rect();
    let margin = NOTES_MARGIN * width;
    let label = Lettering::new(&timeline.resources, NOTES_SIZE * width).wrapped(width - 2.0 * margin).markdown(notes);
    list.height += (label.size().height + 2.0 * margin).max(MIN_NOTES_HEIGHT * width).ceil() as u32;
    let paper = Rect { y0: top, ..list.rect() };
    list.items.push(Item::solid(paper.to_path(0.0), Color::WHITE));
    list.items.push(Item::solid(Rect { y1: top + 1.0, ..paper }.to_path(0.0), Color::from_rgb8(200, 200, 200)));
    label.paint(Point::new(margin, top + margin), Color::BLACK, &mut list.items);
}
