//! Runs the frames of an export through sampling, drawing and writing, all at once.
//!
//! Each worker is a thread with a renderer of its own. It samples the next frame, draws it, waits for its turn, and writes
//! it straight from the renderer's memory. So no frame is copied, and no more are held than there are workers.

use std::num::NonZero;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use indicatif::ProgressBar;

use super::{ExportError, Frames};
use crate::display::DisplayList;
use crate::render::{Backend, Renderer};
use crate::scene::{self, MorphCache, Viewport};

/// Sampling and writing take one worker at a time, so more would only wait.
const MAX_CPU_WORKERS: usize = 8;
/// They share one device: while it draws one's frame, the next is encoded and the one before is read back and written.
const GPU_WORKERS: usize = 3;
/// Very large frames get fewer workers.
const MAX_PIXELS_IN_FLIGHT: usize = 1 << 26;

/// The frames to export, and how to draw them.
pub struct ExportJob<'a> {
    pub frames: Frames<'a>,
    pub range: Range<usize>,
    pub viewport: Viewport,
    pub backend: Backend,
    pub progress: ProgressBar,
}

/// The bytes that a frame becomes. Each worker has its own clone, and always brings the same renderer.
pub(super) trait Encoding: Clone + Sync {
    fn encode<'a>(&'a mut self, list: &DisplayList, renderer: &'a mut Renderer) -> Result<&'a [u8], ExportError>;
}

/// Rows of RGBA with straight alpha.
#[derive(Clone)]
pub(super) struct Rgba;

impl Encoding for Rgba {
    fn encode<'a>(&'a mut self, list: &DisplayList, renderer: &'a mut Renderer) -> Result<&'a [u8], ExportError> {
        Ok(renderer.render(list)?)
    }
}

/// Hands out the frames in order.
struct FrameSource<'a, W> {
    job: ExportJob<'a>,
    cache: MorphCache,
    /// Where the writer arrives once every frame handed out so far is written.
    writer: Receiver<W>,
}

/// Each frame's task sends the writer on to the next one's. A worker that fails drops it, which stops all the others.
struct FrameTask<W> {
    frame: usize,
    list: DisplayList,
    writer: Receiver<W>,
    successor: Sender<W>,
}

impl<W> FrameSource<'_, W> {
    fn next_task(&mut self) -> Option<FrameTask<W>> {
        let ExportJob { frames, range, viewport, .. } = &mut self.job;
        let frame = range.next()?;
        let list = scene::paint(frames.timeline, frames.seek(frame), *viewport, &mut self.cache);
        let (successor, later) = channel();
        Some(FrameTask { frame, list, writer: std::mem::replace(&mut self.writer, later), successor })
    }
}

impl ExportJob<'_> {
    /// Calls `write` with the number and the bytes of each frame, in order.
    pub(super) fn run<W>(self, encoding: &impl Encoding, write: W) -> Result<(), ExportError>
    where
        W: FnMut(usize, &[u8]) -> Result<(), ExportError> + Send,
    {
        let first = Renderer::new(self.backend)?;
        let (backend, progress) = (first.backend(), self.progress.clone());
        let workers = self.workers(backend);
        progress.set_length(self.range.len() as u64);
        progress.set_message(format!("drawing on {}", first.description()));
        let (start, writer) = channel();
        _ = start.send(write);
        let source = Mutex::new(FrameSource { job: self, cache: MorphCache::default(), writer });
        let next_task = || source.lock().ok()?.next_task();
        let work = |mut renderer: Renderer| {
            let mut encoding = encoding.clone();
            while let Some(FrameTask { frame, list, writer, successor }) = next_task() {
                let bytes = encoding.encode(&list, &mut renderer)?;
                let Ok(mut write) = writer.recv() else { break };
                write(frame, bytes)?;
                _ = successor.send(write);
                progress.inc(1);
            }
            Ok(())
        };
        thread::scope(|scope| {
            let others: Vec<_> =
                (1..workers).map(|_| first.sibling()).map(|other| scope.spawn(move || work(other))).collect();
            let own = work(first);
            let joined =
                others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            [own].into_iter().chain(joined).collect()
        })
    }

    fn workers(&self, backend: Backend) -> usize {
        let worthwhile = match backend {
            Backend::Cpu => thread::available_parallelism().map_or(1, NonZero::get).clamp(2, MAX_CPU_WORKERS),
            Backend::Gpu | Backend::Auto => GPU_WORKERS,
        };
        let pixels = self.viewport.width as usize * self.viewport.height as usize;
        worthwhile.min(self.range.len()).min(MAX_PIXELS_IN_FLIGHT / pixels.max(1))
    }
}
