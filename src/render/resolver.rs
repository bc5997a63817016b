//! Procedural pictures as plain images, for outputs that hold vectors.

use kurbo::{Affine, Rect};

use super::gpu::shader_pixels;
use super::{Graphics, RenderError};
use crate::display::{Clip, Effects, FootageFrame, Footprint, Image, Item, Procedural, Pyramid, Recipe, premultiplied};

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
            Recipe::Photo { pyramid, is_smooth } => photo(pyramid, *is_smooth, picture.transform, page, density)?,
            Recipe::Footage(FootageFrame { footage, index, stretch, .. }) => {
                let level = &footage.levels[footage.level(picture.transform, page, density.recip())];
                let (pixels, _) = level.wait_for(*index, stretch).map_err(RenderError::Damaged)?;
                Some(Image { transform: picture.transform * footage.placement(&pixels), pixels }.into())
            }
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

/// The coarsest level of a photo that has `density`, or the part of it in `page` if it is large.
fn photo(
    pyramid: &Pyramid,
    is_smooth: bool,
    transform: Affine,
    page: Rect,
    density: f64,
) -> Result<Option<Item>, RenderError> {
    let footprint = Footprint::new(pyramid.size, transform, page, density.recip());
    let Some(best) = footprint.cut(is_smooth) else { return Ok(None) };
    let [across, down] = best.halvings();
    let cut = footprint.plain_cut(across.min(down)).filter(|_| is_smooth).unwrap_or(best);
    let pixels = pyramid.cut(&cut).map_err(RenderError::Damaged)?;
    let mut items = vec![Image { pixels, transform: transform * cut.placement() }.into()];
    // The last pixels of a level may reach beyond the photo.
    let [width, height] = pyramid.size.map(f64::from);
    Clip::to_rect(Rect::new(0.0, 0.0, width, height), transform).apply(&mut items, 0);
    Ok(items.pop())
}
