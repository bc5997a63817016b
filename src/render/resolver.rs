//! Procedural pictures as plain images, for outputs that hold vectors.

use kurbo::Rect;

use super::gpu::shader_pixels;
use super::{Graphics, RenderError};
use crate::display::{Clip, Effects, Image, Item, Procedural, Recipe, premultiplied};

/// Costs nothing until it meets a shader.
#[derive(Default)]
pub struct Resolver(pub(super) Graphics);

impl Resolver {
    /// An item without procedural pictures that shows the same in `page`, with `density` pixels to each unit of the page.
    pub fn resolve(&mut self, picture: &Procedural, page: Rect, density: f64) -> Result<Option<Item>, RenderError> {
        let Some(grid) = picture.grid(page, density.recip()) else { return Ok(None) };
        let transform = picture.transform * grid.transform.inverse();
        Ok(match &picture.recipe {
            Recipe::Raster(raster) => raster.pixels(grid).map(|pixels| Image { pixels, transform }.into()),
            Recipe::Shader(shading) => {
                self.0.try_shader(shading, || shader_pixels(&self.0, shading, grid))?.map(|pixels| {
                    let pixels = premultiplied(pixels, grid.width, grid.height);
                    // The pixels at the edge reach beyond the box.
                    let clip = Some(Clip::to_rect(picture.rect, picture.transform));
                    Item::group(vec![Image { pixels, transform }.into()], Effects { clip, ..Effects::default() })
                })
            }
        })
    }
}
