//! Gives a backend the cuts of photos, and keeps them while they are shown.
//!
//! An export waits for each exact cut. A window does not: it shows the best that is at hand, and asks the loader for
//! the exact cut, which a later frame finds. A photo in quick motion would be past a cut before that was made, so it gets
//! by with its levels.

use std::sync::Arc;

use peniko::ImageData;
use rustc_hash::{FxHashMap, FxHashSet};

use super::loader::{PhotoJob, PhotoQueue, PhotoWork, Urgency};
use super::{OpPaint, PlanBackend};
use crate::display::{Cut, Footprint, Pyramid, halve};
use crate::render::graphics::Purpose;
use crate::render::{Graphics, RenderError};

/// How many pixels of small photos a window's frame decodes itself, so that those never show blurred or late.
const AREA_PER_FRAME: usize = 5_000_000;
/// The frame before stands in, at no cost, while its detail is within this many octaves.
const NEAR: f32 = 0.5;
/// A photo that has wanted one cut for this many frames moves slowly enough to be given it.
const SLOW_FRAMES: u32 = 30;
/// A backend with no atlas takes a level of up to this many pixels whole, which saves cropping it.
const MAX_WHOLE_AREA: usize = 1 << 25;

pub struct Photos<P> {
    /// By the id of the photo.
    this_frame: FxHashMap<u64, Vec<Upload<P>>>,
    last_frame: FxHashMap<u64, Vec<Upload<P>>>,
    queue: PhotoQueue,
    wanted: Vec<PhotoJob>,
    /// By the id of the photo.
    lacking: FxHashMap<u64, Vec<LackingCut>>,
    lacked: FxHashMap<u64, Vec<LackingCut>>,
    decoded_area: usize,
    /// The photos whose faults have been told of.
    reported: FxHashSet<u64>,
}

struct Upload<P> {
    cut: Cut,
    picture: Arc<P>,
}

/// A cut that something else stood in for.
struct LackingCut {
    cut: Cut,
    footprint: Footprint,
    /// How many frames before this one lacked it too.
    frames: u32,
}

// Deriving these would ask the same of `P`.
impl<P> Clone for Upload<P> {
    fn clone(&self) -> Self {
        Self { cut: self.cut.clone(), picture: self.picture.clone() }
    }
}

impl<P> Default for Photos<P> {
    fn default() -> Self {
        Self {
            this_frame: FxHashMap::default(),
            last_frame: FxHashMap::default(),
            queue: PhotoQueue::new(Urgency::Shown),
            wanted: Vec::new(),
            lacking: FxHashMap::default(),
            lacked: FxHashMap::default(),
            decoded_area: 0,
            reported: FxHashSet::default(),
        }
    }
}

impl<P> Photos<P> {
    pub fn paint(
        &mut self,
        pyramid: &Arc<Pyramid>,
        footprint: Footprint,
        is_smooth: bool,
        graphics: &Graphics,
        backend: &mut impl PlanBackend<Picture = P>,
    ) -> Result<Option<OpPaint<P>>, RenderError> {
        let Some(cut) = footprint.cut(is_smooth) else { return Ok(None) };
        let known = self.uploads(pyramid).find(|upload| upload.cut == cut).cloned();
        let upload = match known {
            Some(known) => Some(known),
            None if graphics.purpose == Purpose::Window => self.without_waiting(pyramid, footprint, cut, backend),
            None => Some(upload(pyramid.cut(&cut).map_err(RenderError::Damaged)?, cut, backend)),
        };
        if let Some(fault) = pyramid.fault().filter(|_| self.reported.insert(pyramid.id)) {
            graphics.warn(fault.to_owned());
        }
        let Some(upload) = upload else { return Ok(None) };
        let shown = self.this_frame.entry(pyramid.id).or_default();
        if !shown.iter().any(|shown| shown.cut == upload.cut) {
            shown.push(upload.clone());
        }
        Ok(Some(OpPaint::Picture(upload.picture, upload.cut.placement())))
    }

    fn uploads(&self, pyramid: &Pyramid) -> impl Iterator<Item = &Upload<P>> {
        self.this_frame.get(&pyramid.id).into_iter().chain(self.last_frame.get(&pyramid.id)).flatten()
    }

    fn without_waiting(
        &mut self,
        pyramid: &Arc<Pyramid>,
        footprint: Footprint,
        cut: Cut,
        backend: &mut impl PlanBackend<Picture = P>,
    ) -> Option<Upload<P>> {
        let covering = self.uploads(pyramid).filter(|upload| footprint.is_covered_by(&upload.cut));
        let earlier = covering.min_by(|a, b| a.cut.distance(&cut).total_cmp(&b.cut.distance(&cut))).cloned();
        // A larger crop has the same pixels.
        if earlier.as_ref().is_some_and(|earlier| earlier.cut.distance(&cut) == 0.0) {
            return earlier;
        }
        if let Some(exact) = at_hand(pyramid, &cut, backend) {
            return Some(exact);
        }
        if earlier.is_none() && pyramid.is_small() && self.decoded_area + pyramid.area([0, 0]) <= AREA_PER_FRAME {
            self.decoded_area += pyramid.area([0, 0]);
            let job = PhotoJob { pyramid: pyramid.clone(), work: PhotoWork::Cut(cut.clone()) };
            job.run();
            return Some(upload(pyramid.cached_cut(&cut)?, cut, backend));
        }
        let stand_in = stand_in(pyramid, footprint, &cut, earlier, backend);
        if pyramid.fault().is_none() {
            self.ask_for(pyramid, footprint, cut, stand_in.is_some());
        }
        stand_in
    }

    fn ask_for(&mut self, pyramid: &Arc<Pyramid>, footprint: Footprint, cut: Cut, has_stand_in: bool) {
        let before = self.lacked.get(&pyramid.id).map_or(&[][..], Vec::as_slice);
        let same = || before.iter().filter(|before| before.cut == cut);
        let frames = same().next().map_or(0, |before| before.frames.saturating_add(1));
        let is_steady = !has_stand_in || frames >= SLOW_FRAMES || same().any(|before| before.footprint == footprint);
        // A thumbnail is ready sooner, and may be all that is needed.
        let is_thumbnail_enough = is_within_thumbnail(pyramid, &cut);
        let thumbnail = (is_thumbnail_enough || !has_stand_in && !pyramid.is_small()).then_some(PhotoWork::Thumbnail);
        let finer = if is_steady { PhotoWork::Cut(cut.clone()) } else { PhotoWork::Level(cut.halvings()) };
        for work in thumbnail.into_iter().chain((!is_thumbnail_enough).then_some(finer)) {
            let job = PhotoJob { pyramid: pyramid.clone(), work };
            if job.is_due() && !self.wanted.contains(&job) {
                self.wanted.push(job);
            }
        }
        self.lacking.entry(pyramid.id).or_default().push(LackingCut { cut, footprint, frames });
    }

    /// Drops whatever this frame did not show, and asks for what it lacked. Says whether it lacked anything.
    pub fn end_frame(&mut self) -> bool {
        self.last_frame = std::mem::take(&mut self.this_frame);
        self.decoded_area = 0;
        self.lacked = std::mem::take(&mut self.lacking);
        self.queue.replace(std::mem::take(&mut self.wanted));
        !self.lacked.is_empty()
    }
}

fn upload<P>(pixels: ImageData, cut: Cut, backend: &mut impl PlanBackend<Picture = P>) -> Upload<P> {
    Upload { picture: Arc::new(backend.share(pixels)), cut }
}

/// Uploads a cut that takes its level's pixels as they are, or more of the level.
fn upload_plain<B: PlanBackend>(level: ImageData, cut: Cut, backend: &mut B) -> Upload<B::Picture> {
    let is_whole = !B::HAS_ATLAS && level.data.len() / 4 <= MAX_WHOLE_AREA;
    let cut = if is_whole { Cut::whole(cut.halvings(), &level) } else { cut };
    upload(cut.image(&level), cut, backend)
}

/// Whether a window makes this cut from the thumbnail. A photo that is no larger than a thumbnail needs none.
pub(super) fn is_within_thumbnail(pyramid: &Pyramid, cut: &Cut) -> bool {
    let [across, down] = cut.halvings();
    (1..=across.min(down)).contains(&pyramid.thumbnail_halvings())
}

/// A cut, if it takes no time to speak of.
fn at_hand<P>(pyramid: &Pyramid, cut: &Cut, backend: &mut impl PlanBackend<Picture = P>) -> Option<Upload<P>> {
    if let Some(made) = pyramid.cached_cut(cut) {
        return Some(upload(made, cut.clone(), backend));
    }
    if let Some(level) = pyramid.cached_level(cut.halvings()).filter(|_| cut.is_plain()) {
        return Some(upload_plain(level, cut.clone(), backend));
    }
    let thumbnail = pyramid.thumbnail().filter(|_| is_within_thumbnail(pyramid, cut))?;
    let level = halve(thumbnail.clone(), pyramid.thumbnail_halvings(), cut.halvings(), |_, _| ());
    Some(upload(cut.image(&level), cut.clone(), backend))
}

/// An `earlier` picture if it is near the `wanted` cut, or else the finest level at hand that does not shimmer much.
fn stand_in<P>(
    pyramid: &Pyramid,
    footprint: Footprint,
    wanted: &Cut,
    earlier: Option<Upload<P>>,
    backend: &mut impl PlanBackend<Picture = P>,
) -> Option<Upload<P>> {
    let [across, down] = wanted.halvings();
    let coarsest = pyramid.thumbnail_halvings();
    let plain = |halvings| {
        let cut = footprint.plain_cut(halvings)?;
        let level = pyramid.cached_level([halvings; 2]);
        Some((level.or_else(|| pyramid.thumbnail().filter(|_| halvings == coarsest).cloned())?, cut))
    };
    let Some((level, cut)) = (across.max(down).min(coarsest)..=coarsest).find_map(plain) else { return earlier };
    let earlier = earlier.filter(|earlier| earlier.cut.distance(wanted) <= cut.distance(wanted).max(NEAR));
    earlier.or_else(|| Some(upload_plain(level, cut, backend)))
}
