//! A PDF with a page for each stop.

use std::path::Path;

use super::output::write_bytes;
use super::{ExportError, ExportJob};
use crate::render::vector::pdf::Pdf;
use crate::render::vector::{Redactor, Showing};
use crate::scene::{self, MorphCache};
use crate::timeline::StopIndex;

/// A named slide gets a bookmark at its first page.
pub fn write_pages(job: ExportJob, path: &Path) -> Result<(), ExportError> {
    let timeline = job.frames.timeline;
    let mut pdf = Pdf::new(timeline.title.as_deref());
    let (mut cache, mut last_slide) = (MorphCache::default(), None);
    job.progress.set_length(timeline.stops.len() as u64);
    let mut paint = |stop| scene::paint(timeline, &timeline.at_stop(StopIndex(stop)), job.viewport, &mut cache);
    let mut redactor = Redactor::default();
    (0..timeline.stops.len()).for_each(|stop| redactor.observe(&paint(stop), Showing::Still));
    for (index, stop) in timeline.stops.iter().enumerate() {
        let slide = timeline.slide_at(stop.moment);
        let opened = slide.filter(|_| std::mem::replace(&mut last_slide, slide) != slide);
        let bookmark = opened.and_then(|slide| timeline.slides[slide].name.as_deref());
        pdf.add_page(redactor.redact(paint(index), Showing::Still)?, bookmark)?;
        job.progress.inc(1);
    }
    write_bytes(path, &pdf.finish()?)
}
