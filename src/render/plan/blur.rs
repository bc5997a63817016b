//! Plans blurs and shadows as pictures.
//!
//! A wide blur has no fine detail, so it is drawn on coarser pixels, blurred there with a short kernel and scaled up.
//! Its cost therefore falls as it widens.

use std::sync::Arc;

use kurbo::{Affine, Rect, Vec2};
use peniko::Color;
use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::lower::{Visibility, bounds_of, rectangle};
use super::{DrawOp, OpKind, Paint, PixelView, PlanBackend, meet};
use crate::display::BLUR_REACH;

/// The widest standard deviation that a kernel has, in the pixels that it works on.
const MAX_SIGMA: f64 = 4.0;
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
    let pictures = ops.iter().filter(|op| matches!(op.kind, OpKind::Draw(_, Paint::Picture(..))));
    region.area() + pictures.map(|op| region.intersect(op.bounds + offset).area()).sum::<f64>() / 2.0
}

struct Blurred<P> {
    ops: Vec<DrawOp<P>>,
    view: PixelView,
    blur: Blur,
    picture: Arc<P>,
}

pub struct Blurs<P> {
    /// By the size of the picture and its place among those of that size.
    made: Cache<(u32, u32, usize), Option<Blurred<P>>>,
    counts: FxHashMap<(u32, u32), usize>,
    /// The [`work`] of this frame's blurs so far, in their own pixels.
    spent: f64,
}

impl<P> Default for Blurs<P> {
    fn default() -> Self {
        Self { made: Cache::default(), counts: FxHashMap::default(), spent: 0.0 }
    }
}

impl<P> Blurs<P> {
    /// One op that shows `ops` moved by `offset` and blurred by `sigma` output pixels.
    pub fn blurred(
        &mut self,
        ops: &[DrawOp<P>],
        (offset, sigma, tint): (Vec2, f64, Option<Color>),
        visibility: Visibility,
        backend: &mut impl PlanBackend<Picture = P>,
    ) -> Option<DrawOp<P>> {
        let blurred = visibility.blurred(sigma);
        let reach = sigma * BLUR_REACH + blurred.pixel;
        let (inked, needed) = ((bounds_of(ops)? + offset).inflate(reach, reach), blurred.region());
        let region = inked.intersect(needed);
        if !meet(inked, needed) || !region.area().is_finite() {
            return None;
        }
        let pixel = self.affordable_pixel(region, blurred.pixel);
        self.spent += work(ops, region, offset) / (pixel * pixel);
        let grid = region.scale_from_origin(pixel.recip()).expand();
        let to_output = Affine::scale(pixel).pre_translate(grid.origin().to_vec2());
        let transform = to_output.inverse().pre_translate(offset);
        let view = PixelView { transform, width: (grid.width() as u32).max(1), height: (grid.height() as u32).max(1) };
        let resampling = if pixel > 1.0 { RESAMPLING_VARIANCE } else { 0.0 };
        let blur = Blur { sigma: ((sigma / pixel).powi(2) - resampling).max(0.0).sqrt(), tint };

        let paint = Paint::Picture(self.picture(ops, view, blur, backend), Affine::IDENTITY);
        let bounds = to_output.transform_rect_bbox(view.rect());
        Some(DrawOp { bounds, kind: OpKind::Draw(rectangle(view.rect(), to_output), paint) })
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

    fn picture(
        &mut self,
        ops: &[DrawOp<P>],
        view: PixelView,
        blur: Blur,
        backend: &mut impl PlanBackend<Picture = P>,
    ) -> Arc<P> {
        let count = self.counts.entry((view.width, view.height)).or_default();
        *count += 1;
        let slot = self.made.get_or_make((view.width, view.height, *count), |_| None);
        slot.take_if(|made| made.view != view || made.blur != blur || made.ops != ops);
        let made = slot.get_or_insert_with(|| {
            let picture = Arc::new(backend.blur(ops, view, &blur));
            Blurred { ops: ops.to_vec(), view, blur, picture }
        });
        made.picture.clone()
    }

    pub fn end_frame(&mut self) {
        self.made.end_frame();
        self.counts.clear();
        self.spent = 0.0;
    }
}
