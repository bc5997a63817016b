//! Cuts images down to the detail and the part that a frame shows.
//!
//! Both backends sample bilinearly, which skips pixels, and so shimmers, below half size. And the GPU's atlas is
//! smaller than the largest image.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Rect, Vec2};
use peniko::{ImageAlphaType, ImageData, ImageFormat};
use rayon::prelude::*;

use super::cache::Cache;
use super::{Paint, Studio};
use crate::display::Image;

/// A reduced image with a longer side than this is cropped to what is seen.
const WHOLE_SIDE: u32 = 4096;
/// Crops are rounded out to this many pixels, so that a pan seldom needs a new one.
const CROP_GRID: u32 = 512;

/// Which pixels to keep along one axis of an image.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Span {
    /// How many of the image's pixels are averaged into one. A power of two.
    block: u32,
    blocks: Range<u32>,
}

pub struct Images<P>(Cache<(u64, Span, Span), Option<Arc<P>>>);

impl<P> Default for Images<P> {
    fn default() -> Self {
        Self(Cache::default())
    }
}

impl<P> Images<P> {
    /// A paint for the part of `image` in `region`, for pixels that are `pixel` output pixels wide.
    pub fn paint(
        &mut self,
        Image { pixels, transform }: &Image,
        region: Rect,
        pixel: f64,
        studio: &mut impl Studio<Picture = P>,
    ) -> Option<Paint<P>> {
        let seen = transform.inverse().transform_rect_bbox(region);
        let [a, b, c, d, ..] = transform.as_coeffs();
        let across = Span::new(pixels.width, a.hypot(b) / pixel, seen.x0..seen.x1);
        let down = Span::new(pixels.height, c.hypot(d) / pixel, seen.y0..seen.y1);
        if across.blocks.is_empty() || down.blocks.is_empty() {
            return None;
        }
        let placement = Affine::scale_non_uniform(across.block.into(), down.block.into())
            .pre_translate(Vec2::new(across.blocks.start.into(), down.blocks.start.into()));
        let picture = self.0.get_or_make((pixels.data.id(), across, down), |(_, across, down)| {
            let complete = pixels.format.size_in_bytes(pixels.width, pixels.height) == Some(pixels.data.len());
            complete.then(|| Arc::new(studio.upload(reduce(pixels, across, down), across.len(), down.len())))
        });
        Some(Paint::Picture(picture.clone()?, placement))
    }

    pub fn end_frame(&mut self) {
        self.0.end_frame();
    }
}

impl Span {
    /// `scale` is the size at which one of the image's `length` pixels is shown.
    fn new(length: u32, scale: f64, seen: Range<f64>) -> Self {
        let block = 1 << (scale.recip() as u32).min(length).max(1).ilog2();
        let count = length.div_ceil(block);
        if count <= WHOLE_SIDE {
            return Self { block, blocks: 0..count };
        }
        // One block more on either side, for sampling to reach into.
        let at = |pixel: f64, margin: f64| ((pixel / f64::from(block) + margin) as u32).min(count);
        let start = at(seen.start, -1.0) / CROP_GRID * CROP_GRID;
        Self { block, blocks: start..at(seen.end, 2.0).next_multiple_of(CROP_GRID).min(count) }
    }

    fn len(&self) -> u32 {
        self.blocks.end - self.blocks.start
    }

    /// The image's pixels in the span's `index`th block. The image's last block may be short.
    fn pixels(&self, index: usize, length: u32) -> Range<usize> {
        let start = (self.blocks.start as usize + index) * self.block as usize;
        start..(start + self.block as usize).min(length as usize)
    }
}

/// Averages each block, in premultiplied RGBA.
fn reduce(image: &ImageData, across: &Span, down: &Span) -> Vec<u8> {
    let (source, _) = image.data.data().as_chunks::<4>();
    let mut reduced = vec![[0; 4]; across.len() as usize * down.len() as usize];
    reduced.par_chunks_mut(across.len() as usize).enumerate().for_each(|(y, row)| {
        let rows = down.pixels(y, image.height);
        for (x, average) in row.iter_mut().enumerate() {
            let columns = across.pixels(x, image.width);
            let mut sum = [0_u64; 4];
            for &[r, g, b, a] in rows.clone().flat_map(|y| &source[y * image.width as usize..][columns.clone()]) {
                let alpha = if image.alpha_type == ImageAlphaType::Alpha { a } else { 255 };
                let weighted = [(r, alpha), (g, alpha), (b, alpha), (a, 255)];
                sum.iter_mut().zip(weighted).for_each(|(sum, (v, by))| *sum += u64::from(v) * u64::from(by));
            }
            let share = ((rows.len() * columns.len() * 255) as f32).recip();
            *average = sum.map(|sum| (sum as f32 * share + 0.5) as u8);
            if image.format == ImageFormat::Bgra8 {
                average.swap(0, 2);
            }
        }
    });
    reduced.into_flattened()
}
