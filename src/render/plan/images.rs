//! Cuts images down to the detail and the part that a frame shows.
//!
//! Both backends sample bilinearly, which shimmers on any detail finer than the output's pixels. So an image is halved
//! until it is at most twice its shown size, and then softened to that size. The GPU's atlas is smaller than the largest
//! image, so a large one is also cropped.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Rect, Vec2};
use peniko::ImageData;
use rustc_hash::FxHashMap;

use super::ahead;
use super::cache::Cache;
use super::resample::{Filter, normalized, resample};
use super::{Paint, PlanBackend};
use crate::display::{Image, premultiplied};

/// A reduced image with a longer side than this is cropped to what is seen.
const WHOLE_SIDE: u32 = 4096;
/// Crops are rounded out to this many pixels, so that a pan seldom needs a new one.
const CROP_GRID: u32 = 512;
/// How many degrees of softening there are between one halving and the next.
const SOFTENINGS: f32 = 4.0;
/// Halved images of up to this many pixels are kept while the image is shown, so that a zoom finds them ready.
const KEPT_AREA: u32 = 1 << 21;

/// Which pixels to keep along one axis of an image.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Span {
    halvings: u32,
    softening: u8,
    /// Of the halved image.
    pixels: Range<u32>,
}

/// The versions of one image, by how often each axis has been halved.
#[derive(Clone, Default)]
pub(super) struct Pyramid(FxHashMap<[u32; 2], ImageData>);

pub struct Images<P> {
    pyramids: Cache<u64, Pyramid>,
    pictures: Cache<(u64, [Span; 2]), Option<Arc<P>>>,
}

impl<P> Default for Images<P> {
    fn default() -> Self {
        Self { pyramids: Cache::default(), pictures: Cache::default() }
    }
}

impl<P> Images<P> {
    /// A paint for the part of `image` in `region`, for pixels that are `pixel` output pixels wide.
    pub fn paint(
        &mut self,
        image: &Image,
        region: Rect,
        pixel: f64,
        backend: &mut impl PlanBackend<Picture = P>,
    ) -> Option<Paint<P>> {
        let (id, [across, down]) = (image.pixels.data.id(), Span::both(image, region, pixel)?);
        let placement = Affine::scale_non_uniform(f64::from(across.halvings).exp2(), f64::from(down.halvings).exp2())
            .pre_translate(Vec2::new(across.pixels.start.into(), down.pixels.start.into()));
        let pyramid = self.pyramids.get_or_make(id, |_| ahead::pyramid(id));
        let picture = self.pictures.get_or_make((id, [across, down]), |(_, spans)| {
            let made = ahead::pixels(id, spans).or_else(|| pyramid.cut(&image.pixels, spans))?;
            Some(Arc::new(backend.upload(made, spans[0].pixels.len() as u32, spans[1].pixels.len() as u32)))
        });
        Some(Paint::Picture(picture.clone()?, placement))
    }

    pub fn end_frame(&mut self) {
        self.pyramids.end_frame();
        self.pictures.end_frame();
    }
}

impl Span {
    /// Across and down.
    pub(super) fn both(Image { pixels, transform }: &Image, region: Rect, pixel: f64) -> Option<[Self; 2]> {
        let seen = transform.inverse().transform_rect_bbox(region);
        let [a, b, c, d, ..] = transform.as_coeffs();
        let across = Self::new(pixels.width, a.hypot(b) / pixel, seen.x0..seen.x1)?;
        Some([across, Self::new(pixels.height, c.hypot(d) / pixel, seen.y0..seen.y1)?])
    }

    /// `scale` is the size at which one of the image's `length` pixels is shown.
    fn new(length: u32, scale: f64, seen: Range<f64>) -> Option<Self> {
        // Single precision, so that half size is half size however it was worked out.
        let octaves = (scale.recip() as f32).min(length as f32).max(1.0).log2();
        let (halvings, softening) = (octaves as u32, (octaves.fract() * SOFTENINGS).round() as u8);
        let count = length.div_ceil(1 << halvings);
        // One pixel more on either side, for sampling to reach into.
        let at = |pixel: f64, margin: f64| ((pixel / f64::from(halvings).exp2() + margin) as u32).min(count);
        let pixels = if count <= WHOLE_SIDE {
            0..count
        } else {
            at(seen.start, -1.0) / CROP_GRID * CROP_GRID..at(seen.end, 2.0).next_multiple_of(CROP_GRID).min(count)
        };
        (!pixels.is_empty()).then_some(Self { halvings, softening, pixels })
    }

    fn filter(&self) -> Filter {
        Filter::new(1, (f32::from(self.softening) / SOFTENINGS).exp2(), self.pixels.clone())
    }
}

impl Pyramid {
    pub(super) fn cut(&mut self, image: &ImageData, [across, down]: &[Span; 2]) -> Option<Vec<u8>> {
        let halvings = [across.halvings, down.halvings];
        let made = resample(&self.level(image, halvings)?, &across.filter(), &down.filter());
        self.0.retain(|level, image| *level == halvings || image.width * image.height <= KEPT_AREA);
        Some(made)
    }

    /// Each level is always made from the same one, so that its pixels do not depend on earlier frames.
    fn level(&mut self, image: &ImageData, halvings: [u32; 2]) -> Option<ImageData> {
        if let Some(known) = self.0.get(&halvings) {
            return Some(known.clone());
        }
        let most = halvings[0].max(halvings[1]);
        let level = if most == 0 {
            normalized(image)?
        } else {
            let larger = self.level(image, halvings.map(|count| count.min(most - 1)))?;
            let [across, down] = halvings.map(|count| if count == most { 2 } else { 1 });
            let (width, height) = (larger.width.div_ceil(across), larger.height.div_ceil(down));
            let filter = |stride, length| Filter::new(stride, stride as f32, 0..length);
            premultiplied(resample(&larger, &filter(across, width), &filter(down, height)), width, height)
        };
        self.0.insert(halvings, level.clone());
        Some(level)
    }
}
