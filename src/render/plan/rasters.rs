//! Keeps a window from waiting for the pictures that draw themselves, such as the parts of an SVG that have filters.
//!
//! While such a picture moves, its latest pixels are stretched to fit. Another thread draws better ones when those are
//! too coarse or too fine, and the exact ones once it is at rest.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, OnceLock, Weak};

use kurbo::Rect;
use parking_lot::Mutex;
use peniko::ImageData;
use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::yield_to_frames;
use crate::display::{Grid, Procedural, Raster};

/// Better pixels are asked for when the scale is off by this factor.
const MAX_SCALE_ERROR: f64 = 1.4;
/// A picture that is new is drawn at once, unless it has more pixels than this.
const MAX_AWAITED_AREA: u32 = 1 << 20;
/// The longer side of what stands in when no earlier pixels cover what is seen.
const COARSE_SIDE: f64 = 512.0;
/// resvg follows nested groups by recursion.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone)]
pub struct RasterPixels {
    pub grid: Grid,
    /// `None` if the picture could not be drawn.
    pub image: Option<ImageData>,
}

#[derive(Default)]
pub struct RasterStandIns {
    /// By the picture's address, and its place among the frame's uses of that picture.
    slots: Cache<(usize, usize), RasterSlot>,
    counts: FxHashMap<usize, usize>,
    /// For pictures in motion, and for those at rest.
    workers: [Option<Sender<Weak<RasterJob>>>; 2],
    has_stood_in: bool,
}

struct RasterSlot {
    /// Holding it keeps its address from being used again.
    raster: Arc<dyn Raster>,
    /// The grid that the latest frame asked for.
    wanted: Option<Grid>,
    newest: Option<RasterPixels>,
    /// The newest that are of the whole picture.
    whole: Option<RasterPixels>,
    job: Option<Arc<RasterJob>>,
}

/// It is skipped if it has been dropped by the time that its turn comes.
struct RasterJob {
    raster: Arc<dyn Raster>,
    /// It follows the frames until the work begins.
    grid: Mutex<Grid>,
    is_for_rest: bool,
    result: OnceLock<RasterPixels>,
}

impl RasterStandIns {
    /// The best pixels that there are for the part of `picture` in `region`. They are exact if they have `wanted` as their grid.
    pub fn pixels(
        &mut self,
        picture: &Procedural,
        raster: &Arc<dyn Raster>,
        region: Rect,
        wanted: Grid,
    ) -> RasterPixels {
        let address = Arc::as_ptr(raster).addr();
        let count = self.counts.entry(address).or_default();
        *count += 1;
        let new = |_: &_| RasterSlot { raster: raster.clone(), wanted: None, newest: None, whole: None, job: None };
        let slot = self.slots.get_or_make((address, *count), new);
        if let Some(done) = slot.job.take_if(|job| job.result.get().is_some()).and_then(|job| job.result.get().cloned())
        {
            slot.keep(done, picture.rect);
        }
        let before = slot.wanted.replace(wanted);
        let seen = picture.transform.inverse().transform_rect_bbox(region).intersect(picture.rect);
        let is_usable = |pixels: &&RasterPixels| pixels.grid == wanted || covers(pixels.grid, seen);
        let best = slot.newest.iter().chain(&slot.whole).find(is_usable).cloned().unwrap_or_else(|| {
            let is_awaited = before.is_none() && wanted.width * wanted.height <= MAX_AWAITED_AREA;
            let grid = if is_awaited { wanted } else { coarse_grid(picture).unwrap_or(wanted) };
            slot.keep(RasterPixels { grid, image: raster.pixels(grid) }, picture.rect)
        });
        let error = (best.grid.transform.determinant() / wanted.transform.determinant()).sqrt();
        let is_at_rest = before == Some(wanted);
        self.has_stood_in |= best.grid != wanted;
        if best.grid == wanted {
            slot.job = None;
        } else if let Some(job) = slot.job.as_ref().filter(|job| job.is_for_rest || !is_at_rest) {
            *job.grid.lock() = wanted;
        } else if is_at_rest || error.max(error.recip()) > MAX_SCALE_ERROR {
            let job = Arc::new(RasterJob {
                raster: slot.raster.clone(),
                grid: Mutex::new(wanted),
                is_for_rest: is_at_rest,
                result: OnceLock::new(),
            });
            let worker = self.workers[usize::from(is_at_rest)].get_or_insert_with(|| spawn_worker(!is_at_rest));
            if worker.send(Arc::downgrade(&job)).is_err() {
                job.run();
            }
            slot.job = Some(job);
        }
        best
    }

    /// Says whether other pixels stood in for any that were wanted.
    pub fn end_frame(&mut self) -> bool {
        self.slots.end_frame();
        self.counts.clear();
        std::mem::take(&mut self.has_stood_in)
    }
}

impl RasterSlot {
    fn keep(&mut self, pixels: RasterPixels, whole: Rect) -> RasterPixels {
        if covers(pixels.grid, whole) {
            self.whole = Some(pixels.clone());
        }
        self.newest.insert(pixels).clone()
    }
}

impl RasterJob {
    fn run(&self) {
        let grid = *self.grid.lock();
        _ = self.result.set(RasterPixels { grid, image: self.raster.pixels(grid) });
    }
}

/// Whether the grid has pixels for all of a part of its picture.
fn covers(grid: Grid, part: Rect) -> bool {
    let own = Rect::new(0.0, 0.0, grid.width.into(), grid.height.into());
    own.inflate(0.01, 0.01).contains_rect(grid.transform.transform_rect_bbox(part))
}

fn coarse_grid(picture: &Procedural) -> Option<Grid> {
    let bounds = picture.transform.transform_rect_bbox(picture.rect);
    picture.grid(bounds, (bounds.size().max_side() / COARSE_SIDE).max(1.0))
}

/// The thread ends with the sender. If it cannot start, sending fails.
fn spawn_worker(yields_to_frames: bool) -> Sender<Weak<RasterJob>> {
    let (sender, jobs) = mpsc::channel::<Weak<RasterJob>>();
    _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        if yields_to_frames {
            yield_to_frames();
        }
        jobs.iter().filter_map(|job| job.upgrade()).for_each(|job| job.run());
    });
    sender
}
