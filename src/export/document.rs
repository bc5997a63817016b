//! What PDF, PPTX and HTML exports share: their options, and the pages of a story, painted and outlined.

use indicatif::ProgressBar;

use super::ExportError;
use crate::display::DisplayList;
use crate::document::{DocumentPage, PageOutline, Paging, notes};
use crate::render::vector::{Redactor, SeenClip, Showing};
use crate::scene::{MorphCache, Viewport};
use crate::timeline::Timeline;

pub struct DocumentJob<'a> {
    pub timeline: &'a Timeline,
    pub viewport: Viewport,
    pub paging: Paging,
    /// Whether the speaker's notes go into the file.
    pub has_notes: bool,
    pub progress: ProgressBar,
}

/// A page with no more than it shows.
pub(super) struct PaintedPage<'a> {
    pub page: &'a DocumentPage,
    pub list: DisplayList,
    pub outline: PageOutline,
    /// Those on this page and on the pages before it.
    pub clips: Vec<SeenClip>,
    /// In Markdown. Empty unless they were asked for.
    pub notes: String,
}

impl DocumentJob<'_> {
    pub(super) fn each_page(
        &self,
        pages: &[DocumentPage],
        mut write: impl FnMut(PaintedPage) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        let Self { timeline, viewport, .. } = *self;
        let mut cache = MorphCache::default();
        let mut redactor = Redactor::default();
        self.progress.set_length(pages.len() as u64);
        for page in pages {
            redactor.observe(&page.paint(timeline, viewport, &mut cache), Showing::Still);
        }
        for page in pages {
            let list = redactor.redact(page.paint(timeline, viewport, &mut cache), Showing::Still)?;
            let outline = PageOutline::new(&list.items, timeline, &timeline.at_stop(page.stop), viewport, &cache);
            let notes = if self.has_notes { notes(timeline, page.first_stop..=page.stop) } else { String::new() };
            write(PaintedPage { page, list, outline, clips: redactor.clips(), notes })?;
            self.progress.inc(1);
        }
        Ok(())
    }
}

/// The index of a slide's first page.
pub(super) fn first_page_of(slide: usize, pages: &[DocumentPage]) -> usize {
    pages.partition_point(|page| page.slide < Some(slide)).min(pages.len() - 1)
}
