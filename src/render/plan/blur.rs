//! Plans blurs and shadows as pictures.
//!
//! A wide blur has no fine detail, so it is drawn on coarser pixels, blurred there with a short kernel and scaled up.
//! Its cost therefore falls as it widens.
//!
//! In a window, a blur that is in motion need not be exact. If its contents have only moved, turned and grown with it,
//! its earlier picture is moved in the same way; otherwise it may be drawn more coarsely. It is made exact in the first
//! frame in which it has not changed.

use std::hash::BuildHasher;
use std::sync::Arc;

use kurbo::{Affine, Rect, Vec2};
use peniko::Color;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::box_blur::{BoxBlur, BoxBlurs};
use super::cache::Cache;
use super::lower::{Visibility, bounds_of, rectangle};
use super::rounded_box::RoundedBox;
use super::similarity::{motion_between, uniform_scale};
use super::{DrawOp, OpKind, OpPaint, PixelView, PlanBackend, meet};
use crate::display::{BLUR_REACH, hull};
use crate::render::Purpose;

/// The widest standard deviation that a kernel has, in the pixels that it works on.
const MAX_SIGMA: f64 = 4.0;
/// With this standard deviation in its own pixels, a picture can be enlarged any amount without showing them.
const SMOOTH_SIGMA: f64 = 1.0;
/// How much a picture with finer detail is enlarged, and any picture shrunk, before it is drawn again.
const MAX_ENLARGEMENT: f64 = 1.5;
const MAX_REDUCTION: f64 = 2.0;
/// A blur with fewer pixels is always quick enough.
const MIN_DRAFT_AREA: f64 = 256.0 * 256.0;
/// The variance that drawing on coarse pixels (1/12) and scaling them up (1/6) add by themselves.
const RESAMPLING_VARIANCE: f64 = 0.25;
const MAX_SIDE: f64 = 4096.0;

/// A Gaussian blur, to be applied across and then down.
#[derive(Clone, Copy, PartialEq)]
pub struct Blur {
    sigma: f64,
    /// If given, the result is this colour with the blurred alpha.
    pub tint: Option<Color>,
}

impl Blur {
    /// An odd number of weights that add up to 1.
    pub fn kernel(&self) -> Vec<f32> {
        let radius = (self.sigma * BLUR_REACH).ceil() as i32;
        let bell = |x: i32| if x == 0 { 1.0 } else { (-0.5 * (f64::from(x) / self.sigma).powi(2)).exp() };
        let total: f64 = (-radius..=radius).map(bell).sum();
        (-radius..=radius).map(|x| (bell(x) / total) as f32).collect()
    }
}

/// How many output pixels wide the pixels of a blur are. A power of two, so that its grid stands still.
pub fn pixel_for(sigma: f64) -> f64 {
    (sigma / MAX_SIGMA).max(1.0).log2().ceil().exp2()
}

/// The area to blur, and some for the pictures drawn on it: each of many nested shadows draws all those inside it.
fn work<P>(ops: &[DrawOp<P>], region: Rect, offset: Vec2) -> f64 {
    let pictures = ops.iter().filter(|op| matches!(op.kind, OpKind::Draw(_, OpPaint::Picture(..))));
    region.area() + pictures.map(|op| region.intersect(op.bounds + offset).area()).sum::<f64>() / 2.0
}

/// What is to be done to some ops, in output pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct BlurEffect {
    pub offset: Vec2,
    pub sigma: f64,
    /// Given for a shadow.
    pub tint: Option<Color>,
}

/// The pixels that a blur is drawn on.
#[derive(Clone, Copy, PartialEq)]
struct BlurGrid {
    view: PixelView,
    blur: Blur,
    to_output: Affine,
}

/// A blur's picture, and what it was made from.
struct BlurPicture<P> {
    picture: Arc<P>,
    grid: BlurGrid,
    ops: Vec<DrawOp<P>>,
    effect: BlurEffect,
    /// The part of the output in which it is right, if the rest was not needed.
    crop: Option<Rect>,
}

struct BlurSlot<P> {
    made: BlurPicture<P>,
    /// The effect and the place of the ops in the latest frame, which tell whether the blur is at rest.
    latest: (BlurEffect, Rect, Option<Affine>),
}

pub struct Blurs<P> {
    is_provisional: bool,
    purpose: Purpose,
    boxes: BoxBlurs<P>,
    /// By the [`digest`] of the ops, and their place among those with that digest.
    slots: Cache<(u64, usize), Option<BlurSlot<P>>>,
    counts: FxHashMap<u64, usize>,
    /// The [`work`] of this frame's blurs so far, in their own pixels.
    spent: f64,
}

impl<P> Blurs<P> {
    pub fn new(purpose: Purpose) -> Self {
        let (boxes, slots) = (BoxBlurs::default(), Cache::default());
        Self { is_provisional: false, purpose, boxes, slots, counts: FxHashMap::default(), spent: 0.0 }
    }

    /// One op that shows `ops` with the effect.
    pub fn blurred<B: PlanBackend<Picture = P>>(
        &mut self,
        ops: &[DrawOp<P>],
        effect: BlurEffect,
        visibility: Visibility,
        backend: &mut B,
    ) -> Option<DrawOp<P>> {
        let (blurred, bounds) = (visibility.blurred(effect.sigma), bounds_of(ops)?);
        let reach = effect.sigma * BLUR_REACH + blurred.pixel;
        let (inked, needed) = ((bounds + effect.offset).inflate(reach, reach), blurred.region());
        let region = inked.intersect(needed);
        if !meet(inked, needed) || !region.area().is_finite() {
            return None;
        }
        // The closed form is scaled freely, and an export must give the same bytes from whichever frame it starts.
        if (self.purpose == Purpose::Window || !B::HAS_ATLAS)
            && let Some(op) = as_box_blur(ops, effect).and_then(|blur| self.boxes.op(&blur, visibility.pixel, backend))
        {
            return Some(op);
        }
        let pixel = self.affordable_pixel(region, blurred.pixel);
        self.spent += work(ops, region, effect.offset) / (pixel * pixel);
        let mut grid = BlurGrid::new(region, pixel, effect);

        let digest = digest(ops, effect);
        let count = self.counts.entry(digest).or_default();
        *count += 1;
        let slot = self.slots.get_or_make((digest, *count), |_| None);
        let latest = (effect, bounds, ops.iter().find_map(DrawOp::transform));
        if let Some(slot) = slot {
            let is_moving = std::mem::replace(&mut slot.latest, latest) != latest;
            if slot.made.grid == grid && slot.made.ops == ops {
                return Some(slot.made.op(Affine::IDENTITY));
            }
            if is_moving && self.purpose == Purpose::Window {
                let seen = inked.intersect(visibility.region());
                if let Some(motion) = slot.made.motion_to(ops, effect, seen, visibility.pixel) {
                    self.is_provisional = true;
                    return Some(slot.made.op(motion));
                }
                let draft = BlurGrid::new(region, 2.0 * pixel, effect);
                if grid.view.rect().area() > MIN_DRAFT_AREA && draft.blur.sigma >= SMOOTH_SIGMA {
                    self.is_provisional = true;
                    grid = draft;
                }
            }
        }
        let picture = Arc::new(backend.blur(ops, grid.view, &grid.blur));
        let crop = (region != inked).then(|| visibility.region());
        let made = BlurPicture { picture, grid, ops: ops.to_vec(), effect, crop };
        Some(slot.insert(BlurSlot { made, latest }).made.op(Affine::IDENTITY))
    }

    /// Coarsens `pixel` until the picture fits. The room shrinks as a frame piles up blurs, which bounds their cost.
    fn affordable_pixel(&self, region: Rect, mut pixel: f64) -> f64 {
        let full = MAX_SIDE * MAX_SIDE;
        let room = (full / (self.spent / full).powi(3).max(1.0)).max(64.0 * 64.0);
        while region.size().max_side() / pixel > MAX_SIDE - 2.0 || region.area() / (pixel * pixel) > room {
            pixel *= 2.0;
        }
        pixel
    }

    /// Says whether any of the frame's blurs was not exact.
    pub fn end_frame(&mut self) -> bool {
        self.boxes.end_frame();
        self.slots.end_frame();
        self.counts.clear();
        self.spent = 0.0;
        std::mem::take(&mut self.is_provisional)
    }
}

impl BlurGrid {
    /// Covers `region` of the output with pixels that are `pixel` output pixels wide.
    fn new(region: Rect, pixel: f64, effect: BlurEffect) -> Self {
        let cells = region.scale_from_origin(pixel.recip()).expand();
        let to_output = Affine::scale(pixel).pre_translate(cells.origin().to_vec2());
        let transform = to_output.inverse().pre_translate(effect.offset);
        let view =
            PixelView { transform, width: (cells.width() as u32).max(1), height: (cells.height() as u32).max(1) };
        let resampling = if pixel > 1.0 { RESAMPLING_VARIANCE } else { 0.0 };
        let sigma = ((effect.sigma / pixel).powi(2) - resampling).max(0.0).sqrt();
        Self { view, blur: Blur { sigma, tint: effect.tint }, to_output }
    }
}

impl<P> BlurPicture<P> {
    fn op(&self, motion: Affine) -> DrawOp<P> {
        let (rect, transform) = (self.grid.view.rect(), motion * self.grid.to_output);
        let paint = OpPaint::Picture(self.picture.clone(), Affine::IDENTITY);
        DrawOp { bounds: transform.transform_rect_bbox(rect), kind: OpKind::Draw(rectangle(rect, transform), paint) }
    }

    /// How to move the picture so that it stands in for `ops` within `seen`, on pixels that are `pixel` wide.
    fn motion_to(&self, ops: &[DrawOp<P>], effect: BlurEffect, seen: Rect, pixel: f64) -> Option<Affine> {
        let motion = motion_between(&self.ops, ops)?.pre_translate(-self.effect.offset).then_translate(effect.offset);
        let scale = uniform_scale(motion)?;
        let enlargement = scale * self.grid.to_output.as_coeffs()[0] / pixel;
        (effect.tint == self.effect.tint
            && (scale * self.effect.sigma - effect.sigma).abs() <= effect.sigma * 1e-3
            && enlargement * MAX_REDUCTION >= 1.0
            && (enlargement <= MAX_ENLARGEMENT || self.grid.blur.sigma >= SMOOTH_SIGMA)
            && self
                .crop
                .is_none_or(|crop| crop.inflate(0.5, 0.5).contains_rect(motion.inverse().transform_rect_bbox(seen))))
        .then_some(motion)
    }
}

/// The effect as that of a rounded box in one colour, if it comes to that.
fn as_box_blur<P>(ops: &[DrawOp<P>], BlurEffect { offset, sigma, tint }: BlurEffect) -> Option<BoxBlur> {
    let (shape, alpha) = RoundedBox::covered_by(ops)?;
    let color = match (tint, ops) {
        (Some(tint), _) => tint.multiply_alpha(alpha),
        (None, [DrawOp { kind: OpKind::Draw(_, OpPaint::Solid(color)), .. }]) => *color,
        (None, _) => return None,
    };
    Some(BoxBlur { shape, color, offset, sigma, is_under_box: tint.is_some() && alpha == 1.0 })
}

/// Finds a blur again in the next frame: it is the same wherever the ops are, and seldom the same for other ops.
fn digest<P>(ops: &[DrawOp<P>], effect: BlurEffect) -> u64 {
    let first = ops.iter().find_map(|op| match &op.kind {
        OpKind::Draw(shape, _) => Some(hull(&shape.path)),
        OpKind::Glyphs(text, _) => Some(text.run.bounds),
        OpKind::Push(_) | OpKind::Pop => None,
    });
    let size = first.unwrap_or_default().size();
    FxBuildHasher.hash_one((ops.len(), effect.tint.is_some(), size.width.to_bits(), size.height.to_bits()))
}
