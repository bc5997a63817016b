//! Has the pixels of procedural pictures made, and keeps them while they stay the same.

use std::sync::Arc;

use kurbo::Rect;

use super::cache::Cache;
use super::footage::Footages;
use super::photos::Photos;
use super::rasters::{RasterPixels, RasterStandIns};
use super::{OpPaint, PlanBackend};
use crate::display::{Footprint, GridKey, Procedural, Recipe};
use crate::render::{Graphics, Purpose, RenderError};

#[derive(PartialEq, Eq, Hash)]
enum PictureKey {
    /// The id of the pixels.
    Raster(u64),
    /// The module, its uniforms, the bits of its size and time, and the grid.
    Shader(Arc<str>, Vec<u8>, [u64; 3], GridKey),
}

pub struct Procedurals<P> {
    pictures: Cache<PictureKey, Arc<P>>,
    photos: Photos<P>,
    footages: Footages<P>,
    rasters: RasterStandIns,
}

impl<P> Default for Procedurals<P> {
    fn default() -> Self {
        Self {
            pictures: Cache::default(),
            photos: Photos::default(),
            footages: Footages::default(),
            rasters: RasterStandIns::default(),
        }
    }
}

impl<P> Procedurals<P> {
    /// A paint for the part of `picture` in `region`, for pixels that are `pixel` output pixels wide.
    pub fn paint(
        &mut self,
        picture: &Procedural,
        region: Rect,
        pixel: f64,
        graphics: &Graphics,
        backend: &mut impl PlanBackend<Picture = P>,
    ) -> Result<Option<OpPaint<P>>, RenderError> {
        let Some(mut grid) = picture.grid(region, pixel) else { return Ok(None) };
        let made = match &picture.recipe {
            Recipe::Raster(raster) => {
                let best = match graphics.purpose {
                    Purpose::Export => RasterPixels { grid, image: raster.pixels(grid) },
                    Purpose::Window => self.rasters.pixels(picture, raster, region, grid),
                };
                grid = best.grid;
                let Some(pixels) = best.image else { return Ok(None) };
                let upload = |_: &PictureKey| Arc::new(backend.share(pixels.clone()));
                self.pictures.get_or_make(PictureKey::Raster(pixels.data.id()), upload).clone()
            }
            Recipe::Photo { pyramid, is_smooth } => {
                let footprint = Footprint::new(pyramid.size, picture.transform, region, pixel);
                return self.photos.paint(pyramid, footprint, *is_smooth, graphics, backend);
            }
            Recipe::Footage(frame) => {
                return self.footages.paint(frame, picture.transform, region, pixel, graphics, backend);
            }
            Recipe::Shader(shading) => {
                let numbers = [shading.size.width, shading.size.height, shading.time.into()].map(f64::to_bits);
                let key = PictureKey::Shader(shading.module.clone(), shading.uniforms.clone(), numbers, grid.key());
                let run = || self.pictures.get_or_try(key, || backend.shade(shading, grid).map(Arc::new)).cloned();
                let Some(made) = graphics.try_shader(shading, run)? else { return Ok(None) };
                made
            }
        };
        Ok(Some(OpPaint::Picture(made, grid.transform.inverse())))
    }

    /// Says whether a coarser picture stood in for any.
    pub fn end_frame(&mut self) -> bool {
        self.pictures.end_frame();
        self.photos.end_frame() | self.footages.end_frame() | self.rasters.end_frame()
    }
}
