//! The CPU backend: vello_cpu, on bands of rows.
//!
//! A band's pixels depend only on the ops that reach it. So bands are drawn in parallel, only those whose ops have
//! changed are drawn again, and the bytes are the same for any history and any number of cores.

mod band;
mod blit;
mod blur;
mod composite;
mod crowd;
mod crowd_edges;
mod damage;
mod outlines;
mod picture;
mod stack;

use std::sync::Arc;

use parking_lot::Mutex;
use peniko::{Color, ImageData};
use rayon::prelude::*;

use super::gpu::shader_pixels;
use super::plan::{self, Blur, PixelView, PlanBackend, Planner, meet};
use super::{Graphics, RenderError, ShaderFault};
use crate::display::{DisplayList, Grid, Shading};
use band::{BandPainter, RowBand};
use damage::Damage;
use outlines::OpOutlines;
use picture::CpuPicture;

const BAND_HEIGHT: u32 = 64;

type CpuOp = plan::DrawOp<CpuPicture>;

pub struct CpuRenderer {
    planner: Planner<CpuPicture>,
    rasteriser: Rasteriser,
    ops: Vec<CpuOp>,
    /// What `pixels` show: their view and background, and the ops on it.
    ground: Option<(PixelView, Color)>,
    shown: Vec<CpuOp>,
    pixels: Vec<u8>,
}

impl Default for CpuRenderer {
    fn default() -> Self {
        Self::new(&Graphics::default())
    }
}

impl CpuRenderer {
    /// `graphics` runs the shaders.
    pub fn new(graphics: &Graphics) -> Self {
        let rasteriser =
            Rasteriser { graphics: graphics.clone(), outlines: OpOutlines::default(), idle: Mutex::default() };
        Self {
            planner: Planner::new(graphics),
            rasteriser,
            ops: Vec::new(),
            ground: None,
            shown: Vec::new(),
            pixels: Vec::new(),
        }
    }

    /// Whether the latest frame has a coarser picture in place of one that a later frame will have.
    pub fn is_provisional(&self) -> bool {
        self.planner.is_provisional
    }

    /// Returns rows of RGBA8 with straight alpha.
    pub fn render(&mut self, list: &DisplayList) -> Result<&[u8], RenderError> {
        Ok(self.update(list)?.0)
    }

    /// The latest frame.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// Also tells which rows may differ from the frame before.
    pub fn update(&mut self, list: &DisplayList) -> Result<(&[u8], Damage), RenderError> {
        let view = PixelView::whole(list.width, list.height);
        self.pixels.resize(list.width as usize * list.height as usize * 4, 0);
        self.planner.plan(list, &mut self.rasteriser, &mut self.ops)?;
        let ground = Some((view, list.background));
        let damage = if std::mem::replace(&mut self.ground, ground) == ground {
            Damage::between(&self.shown, &self.ops, view)
        } else {
            Damage::everything(view)
        };
        self.rasteriser.draw(&self.ops, view, Some(list.background), &damage, &mut self.pixels);
        std::mem::swap(&mut self.shown, &mut self.ops);
        Ok((&self.pixels, damage))
    }
}

/// Holds nothing that shows in a later frame.
struct Rasteriser {
    outlines: OpOutlines,
    idle: Mutex<Vec<BandPainter>>,
    graphics: Graphics,
}

impl Rasteriser {
    /// Draws the damaged bands: with straight alpha over a background, or premultiplied if there is none.
    fn draw(&mut self, ops: &[CpuOp], view: PixelView, background: Option<Color>, damage: &Damage, pixels: &mut [u8]) {
        if pixels.is_empty() {
            return;
        }
        self.outlines.trace(ops, view, damage);
        let rows = pixels.chunks_mut((view.width * BAND_HEIGHT * 4) as usize).zip((0..).step_by(BAND_HEIGHT as usize));
        let damaged: Vec<_> = rows.filter(|&(_, top)| damage.has_row(top)).collect();
        let pictures: Vec<_> = ops.iter().filter(|op| stack::is_large_picture(op, view)).collect();
        let idle = || self.idle.lock();
        damaged.into_par_iter().with_max_len(1).for_each(|(pixels, top)| {
            let part = view.part(0, top, view.width, BAND_HEIGHT.min(view.height - top));
            let mut painter = idle().pop().unwrap_or_default();
            let has_large_picture = pictures.iter().any(|op| meet(op.bounds, part.region()));
            let band = RowBand { view: part, top: top.into(), background, has_large_picture, pixels };
            painter.paint(band, ops, &self.outlines);
            idle().push(painter);
        });
    }
}

impl PlanBackend for Rasteriser {
    type Picture = CpuPicture;

    fn share(&mut self, image: ImageData) -> CpuPicture {
        CpuPicture::new(image)
    }

    fn shade(&mut self, shading: &Arc<Shading>, grid: Grid) -> Result<CpuPicture, ShaderFault> {
        let pixels = shader_pixels(&self.graphics, shading, grid)?;
        Ok(self.upload(pixels, grid.width, grid.height))
    }

    fn blur(&mut self, ops: &[CpuOp], view: PixelView, blur: &Blur) -> CpuPicture {
        let mut pixels = vec![0; view.width as usize * view.height as usize * 4];
        self.draw(ops, view, None, &Damage::everything(view), &mut pixels);
        blur::apply(blur, &mut pixels, view.width as usize);
        self.upload(pixels, view.width, view.height)
    }
}
