//! Pixels that stand in for what a format cannot say.

use kurbo::{Affine, Rect, Size};
use peniko::{Blob, Color, ImageAlphaType, ImageData, ImageFormat};

use super::redact::appearance;
use crate::display::{DisplayList, Image, Item, transform_all};
use crate::render::plan::Cache;
use crate::render::{RenderError, cpu};

/// Pixels to a unit of the page.
pub const DENSITY: f64 = 2.0;
/// The longest side of a picture in a document, and its most pixels, which are held several times while it is encoded.
const MAX_SIDE: f64 = 8192.0;
const MAX_AREA: f64 = 4096.0 * 4096.0;

/// The most pixels that a picture of this size may have to each of its units.
pub fn finest_density(size: Size) -> f64 {
    (MAX_SIDE / size.max_side()).min((MAX_AREA / size.area()).sqrt())
}

#[derive(Default)]
pub struct StandIns {
    renderer: cpu::CpuRenderer,
    /// By their size and what they show, so that a recording stores them once while they stay the same.
    recent: Cache<(u32, u32, u64), ImageData>,
}

impl StandIns {
    /// What the items show within `region`, with `density` pixels to each of its units.
    pub fn draw(&mut self, items: &[Item], region: Rect, density: f64) -> Result<Option<Image>, RenderError> {
        if region.is_zero_area() || !region.is_finite() {
            return Ok(None);
        }
        let region = region.expand();
        let density = density.min(finest_density(region.size()));
        let to_pixels = Affine::scale(density).pre_translate(-region.origin().to_vec2());
        let [width, height] = [region.width(), region.height()].map(|side| (side * density).ceil() as u32);
        let pixels = self.recent.get_or_try((width, height, appearance(items, to_pixels)), || {
            let mut items = items.to_vec();
            transform_all(&mut items, to_pixels);
            let bytes = self.renderer.render(&DisplayList { width, height, background: Color::TRANSPARENT, items })?;
            let data = Blob::from(bytes.to_vec());
            Ok::<_, RenderError>(ImageData {
                data,
                format: ImageFormat::Rgba8,
                alpha_type: ImageAlphaType::Alpha,
                width,
                height,
            })
        })?;
        Ok(Some(Image { pixels: pixels.clone(), transform: to_pixels.inverse() }))
    }

    pub fn end_frame(&mut self) {
        self.recent.end_frame();
    }
}
