//! A PowerPoint file that can be edited: real text, tables and shapes, and Morph between its slides.

mod clips;
mod editable;
mod geometry;
mod leaves;
mod package;
mod paint;
mod shapes;
mod slide;
mod table;
mod text;
mod transition;

use std::path::Path;

use kurbo::Size;

use super::clips::VideoFiles;
use super::output::write_whole;
use super::{DocumentJob, ExportError, warn};
use crate::document::{pages, without_marks};
use package::Package;
use slide::SlideWriter;

/// The longer side of a slide, in the English Metric Units that all lengths are given in: that of PowerPoint's own.
const LONGER_SIDE: f64 = 12_192_000.0;
/// No side of a slide may be shorter than an inch.
const MIN_SIDE: f64 = 914_400.0;
const EMU_PER_POINT: f64 = 12_700.0;

pub fn write_pptx(job: &DocumentJob, path: &Path) -> Result<(), ExportError> {
    let failed = ExportError::writing(path);
    if job.timeline.runs.iter().any(|run| job.timeline.is_only_heard(run)) {
        warn("a PPTX leaves out the story's sounds and voices; a video or a web page has them");
    }
    let pages = pages(job.timeline, job.paging);
    let pixels = job.viewport.rect().size();
    let emu = LONGER_SIDE / pixels.max_side();
    let size = Size::new((pixels.width * emu).max(MIN_SIDE), (pixels.height * emu).max(MIN_SIDE));
    write_whole(path, |out| {
        let mut package = Package::new(out);
        let mut slides = SlideWriter::new(job.timeline, &pages, emu);
        let mut videos = VideoFiles::default();
        job.each_page(&pages, |mut page| {
            for seen in std::mem::take(&mut page.clips) {
                if !slides.clips.knows(seen.poster) {
                    let poster = seen.poster;
                    let clip = videos.embed(seen, job.timeline, |_| None, path)?;
                    if let Some((name, bytes)) = slides.clips.add(poster, clip, &mut videos.0) {
                        package.add_media(&name, &bytes).map_err(failed)?;
                    }
                }
            }
            package.add_slide(slides.next(&page)?, &without_marks(&page.notes)).map_err(failed)
        })?;
        package.finish(job.timeline, size).map_err(failed)
    })
}
