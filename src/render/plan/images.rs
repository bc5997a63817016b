//! Gives a backend the cuts of plain images, and keeps them while they are shown.

use std::sync::Arc;

use kurbo::Rect;
use peniko::{ImageAlphaType, ImageData};
use rayon::prelude::*;

use super::cache::Cache;
use super::{OpPaint, PlanBackend};
use crate::display::{Cut, Footprint, Image, halve, premultiplied};
use crate::render::pixels::{is_opaque, premultiply};

pub struct Images<P>(Cache<(u64, Cut), Option<Arc<P>>>);

impl<P> Default for Images<P> {
    fn default() -> Self {
        Self(Cache::default())
    }
}

impl<P> Images<P> {
    /// A paint for the part of an image in `region`, for pixels that are `pixel` output pixels wide.
    pub fn paint(
        &mut self,
        image: &Image,
        region: Rect,
        pixel: f64,
        backend: &mut impl PlanBackend<Picture = P>,
    ) -> Option<OpPaint<P>> {
        self.paint_pixels(image, true, region, pixel, backend)
    }

    /// Unless it `is_smooth`, its pixels stay square when it is enlarged.
    pub fn paint_pixels(
        &mut self,
        Image { pixels, transform }: &Image,
        is_smooth: bool,
        region: Rect,
        pixel: f64,
        backend: &mut impl PlanBackend<Picture = P>,
    ) -> Option<OpPaint<P>> {
        let cut = Footprint::new([pixels.width, pixels.height], *transform, region, pixel).cut(is_smooth)?;
        let placement = cut.placement();
        let picture = self.0.get_or_make((pixels.data.id(), cut), |(_, cut)| {
            let level = halve(normalized(pixels)?, 0, cut.halvings(), |_, _| ());
            let [width, height] = cut.size();
            Some(Arc::new(backend.upload(cut.apply(&level), width, height)))
        });
        Some(OpPaint::Picture(picture.clone()?, placement))
    }

    pub fn end_frame(&mut self) {
        self.0.end_frame();
    }
}

/// The image as premultiplied RGBA, or `None` if it has too few or too many bytes.
fn normalized(image: &ImageData) -> Option<ImageData> {
    if image.format.size_in_bytes(image.width, image.height) != Some(image.data.len()) {
        return None;
    }
    if image.alpha_type == ImageAlphaType::AlphaPremultiplied || is_opaque(image) {
        return Some(image.clone());
    }
    let (pixels, _) = image.data.data().as_chunks();
    Some(premultiplied(
        pixels.par_iter().copied().map(premultiply).collect::<Vec<_>>().into_flattened(),
        image.width,
        image.height,
    ))
}
