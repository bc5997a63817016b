//! Animated GIFs, written as they are drawn.
//!
//! Each frame holds only the pixels that changed, with a palette of its own. So what stands still cannot flicker, and
//! what moves has all the colours to itself.

mod palette;

use std::io;
use std::ops::Range;
use std::path::Path;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::output::write_whole;
use super::pipeline::Rgba;
use super::transparency::may_be_transparent;
use super::{ExportError, ExportJob};
use crate::render::over_black;
use palette::{Palette, Rgb};

/// Delays are hundredths of a second, and browsers stretch a delay of one to ten.
pub const MAX_GIF_FPS: f64 = 50.0;

type Pixel = [u8; 4];

pub fn write_gif(job: ExportJob, path: &Path) -> Result<(), ExportError> {
    let failed = |error| match error {
        EncodingError::Io(error) => ExportError::writing(path)(error),
        other => ExportError::writing(path)(io::Error::other(other)),
    };
    let (width, height, fps) = (job.viewport.width, job.viewport.height, job.frames.fps);
    let has_alpha = may_be_transparent(job.frames.timeline);
    let mut screen = GifScreen { width: width as usize, has_alpha, shown: Vec::new() };
    write_whole(path, |out| {
        let mut encoder = Encoder::new(out, width as u16, height as u16, &[]).map_err(failed)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        job.run(&Rgba, |frame, pixels| {
            // Rounding times, and not delays, keeps the whole length right.
            let start = |frame: usize| (frame as f64 * 100.0 / fps).round();
            let delay = (start(frame + 1) - start(frame)) as u16;
            encoder.write_frame(&Frame { delay, ..screen.update(pixels.as_chunks().0) }).map_err(failed)
        })?;
        encoder.into_inner().map(drop).map_err(failed)
    })
}

/// What a viewer shows between frames.
struct GifScreen {
    width: usize,
    /// A frame cannot erase pixels, so with alpha each frame is cleared away before the next.
    has_alpha: bool,
    /// The last frame, before its colours were reduced. Empty if the screen is clear.
    shown: Vec<Pixel>,
}

impl GifScreen {
    /// The frame that makes it show `pixels`.
    fn update(&mut self, pixels: &[Pixel]) -> Frame<'static> {
        let (columns, rows) = self.changed_area(pixels).unwrap_or((0..1, 0..1));
        let spans = rows.clone().map(|y| y * self.width + columns.start..y * self.width + columns.end);
        let changes: Vec<_> = spans.clone().flatten().map(|at| self.change(pixels, at)).collect();
        let palette = Palette::new(changes.iter().flatten().copied());
        if self.shown.is_empty() && !self.has_alpha {
            self.shown = pixels.to_vec();
        } else if !self.has_alpha {
            spans.for_each(|span| self.shown[span.clone()].copy_from_slice(&pixels[span]));
        }
        Frame {
            dispose: if self.has_alpha { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: Some(palette.clear_index()),
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            buffer: palette.indices(&changes, columns, rows.start).into(),
            palette: Some(palette.table()),
            ..Frame::default()
        }
    }

    /// The colour that a pixel has to be painted in, if any.
    fn change(&self, pixels: &[Pixel], at: usize) -> Option<Rgb> {
        let pixel = pixels[at];
        let changed = if self.has_alpha { pixel[3] >= 128 } else { self.shown.get(at) != Some(&pixel) };
        let [r, g, b, _] = if self.has_alpha { pixel } else { over_black(pixel) };
        changed.then_some([r, g, b])
    }

    fn changed_area(&self, pixels: &[Pixel]) -> Option<(Range<usize>, Range<usize>)> {
        let in_row = |y: usize| {
            let row = y * self.width..(y + 1) * self.width;
            if self.shown.get(row.clone()) == Some(&pixels[row.clone()]) {
                return None;
            }
            let is_changed = |at| self.change(pixels, at).is_some();
            Some((row.clone().position(is_changed)?..row.clone().rposition(is_changed)? + 1, y..y + 1))
        };
        let cover = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        (0..pixels.len() / self.width).filter_map(in_row).reduce(|a, b| (cover(a.0, b.0), cover(a.1, b.1)))
    }
}
