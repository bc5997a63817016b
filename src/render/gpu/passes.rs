//! Turns a plan into passes of vello: first its blurs, and then the frame itself, each in as many parts as it needs.

use std::sync::Arc;

use peniko::{Color, ImageData};
use wgpu::Texture;

use super::blur::{BlurAtlas, BlurJob};
use super::device::FORMAT;
use super::encode::SceneEncoder;
use super::parts::{self, PixelRect};
use super::recorder::Recorder;
use super::vello_runner::VelloRunner;
use super::{DrawFailure, Gpu, GpuOp, GpuPicture, adapter, shaders};
use crate::display::{Grid, Shading};
use crate::render::plan::{Blur, OpPaint, PixelView, PlanBackend};
use crate::render::{Graphics, Purpose, ShaderFault};

pub struct Passes {
    pub recorder: Recorder,
    /// How often each pass is halved beyond what the estimate asks for, because one has overflowed.
    pub extra_halvings: u32,
    graphics: Graphics,
    encoder: SceneEncoder,
    /// The blurs that plans have asked for and that are not drawn yet.
    blurs: Vec<BlurJob>,
}

impl Passes {
    /// If vello cannot start, the device has failed, which the first pass reports.
    pub fn new(gpu: Arc<Gpu>, graphics: &Graphics) -> Self {
        let mut vello = gpu.vello.lock();
        if vello.is_none() {
            *vello = VelloRunner::new(&gpu.adapter, &gpu.device).ok();
        }
        drop(vello);
        let (graphics, encoder) = (graphics.clone(), SceneEncoder::default());
        Self { recorder: Recorder::new(gpu), extra_halvings: 0, graphics, encoder, blurs: Vec::new() }
    }

    /// Fills `target`, which has the size of `view`. After a failure, no blur of the plan can be trusted.
    pub fn draw(
        &mut self,
        ops: &[GpuOp],
        view: PixelView,
        background: Color,
        target: &Texture,
    ) -> Result<(), DrawFailure> {
        let outcome = self.draw_blurs().and_then(|()| self.draw_in_parts(ops, view, background, target));
        self.encoder.end_frame();
        if outcome.is_err() {
            self.recorder.discard_marks();
        }
        outcome
    }

    /// Splits and encodes as `draw` does, but sends nothing. Returns how many segments that gave.
    pub fn encode(&mut self, ops: &[GpuOp], view: PixelView) -> Option<usize> {
        self.discard_blurs();
        let segments = |part: PixelRect| {
            let seen: Vec<_> = part.of(view).cull(ops).map(|(_, op)| op).collect();
            self.encoder.encode(&seen, part.of(view)).encoding().n_path_segments as usize
        };
        let total = parts::split(ops, view, 0)?.into_iter().map(segments).sum();
        self.encoder.end_frame();
        Some(total)
    }

    /// For a plan that will not be drawn.
    pub fn discard_blurs(&mut self) {
        self.blurs.clear();
    }

    /// Leaves nothing unsubmitted, so that the next pass can show the results.
    fn draw_blurs(&mut self) -> Result<(), DrawFailure> {
        let mut jobs = std::mem::take(&mut self.blurs);
        jobs.sort_by_key(|job| job.depth);
        self.recorder.flush();
        for jobs in jobs.chunk_by(|a, b| a.depth == b.depth) {
            let atlases = match self.graphics.purpose {
                Purpose::Window => BlurAtlas::pack(jobs),
                // A blur's place in an atlas changes how it is rounded, and depends on which blurs were kept.
                Purpose::Export => jobs.iter().map(BlurAtlas::of_one).collect(),
            };
            for atlas in atlases {
                let drawn = self.recorder.gpu.device.texture(atlas.view.width, atlas.view.height, FORMAT);
                self.draw_in_parts(&atlas.ops(), atlas.view, Color::TRANSPARENT, &drawn)?;
                atlas.record_blurs(&mut self.recorder, &drawn);
            }
            self.recorder.flush();
        }
        Ok(())
    }

    fn draw_in_parts(
        &mut self,
        ops: &[GpuOp],
        view: PixelView,
        background: Color,
        target: &Texture,
    ) -> Result<(), DrawFailure> {
        let parts = parts::split(ops, view, self.extra_halvings).ok_or(DrawFailure::Overflow)?;
        if parts.len() == 1 {
            return self.pass(ops, view, background, target);
        }
        let texture = |part: &PixelRect| self.recorder.gpu.device.texture(part.width, part.height, FORMAT);
        let textures: Vec<_> = parts.iter().map(texture).collect();
        // A window shows a frame before it is checked. A part that fails then keeps the frame before, and is no hole.
        if self.graphics.purpose == Purpose::Window {
            for (part, own) in parts.iter().zip(&textures) {
                self.recorder.encoder().copy_texture_to_texture(
                    part.corner_in(target),
                    own.as_image_copy(),
                    part.extent(),
                );
            }
            self.recorder.flush();
        }
        for (part, own) in parts.iter().zip(&textures) {
            self.pass(ops, part.of(view), background, own)?;
            self.recorder.encoder().copy_texture_to_texture(own.as_image_copy(), part.corner_in(target), part.extent());
        }
        Ok(())
    }

    fn pass(&mut self, ops: &[GpuOp], view: PixelView, background: Color, target: &Texture) -> Result<(), DrawFailure> {
        let ops: Vec<_> = view.cull(ops).map(|(_, op)| op).collect();
        let scene = self.encoder.encode(&ops, view);
        if !parts::is_safe_to_run(scene) {
            return Err(DrawFailure::Overflow);
        }
        self.recorder.mark(target);
        let (gpu, pictures) = (&self.recorder.gpu, pictures(ops));
        Ok(gpu.vello.lock().as_mut().ok_or(DrawFailure::Device)?.run(
            &gpu.device,
            scene,
            &pictures,
            background,
            target,
        )?)
    }
}

impl PlanBackend for Passes {
    type Picture = GpuPicture;

    const HAS_ATLAS: bool = true;

    fn share(&mut self, image: ImageData) -> GpuPicture {
        GpuPicture { image, texture: None, blur_depth: 0 }
    }

    fn shade(&mut self, shading: &Arc<Shading>, grid: Grid) -> Result<GpuPicture, ShaderFault> {
        // A software driver presents by waiting, without a limit, for all earlier work. This wait has a limit.
        if self.graphics.purpose == Purpose::Window && adapter::is_emulated(&self.recorder.gpu.adapter) {
            let pixels = shaders::shader_pixels(&self.graphics, shading, grid)?;
            return Ok(self.upload(pixels, grid.width, grid.height));
        }
        let texture = Some(shaders::record(&mut self.recorder, shading, grid)?);
        Ok(GpuPicture { texture, ..self.upload(Vec::new(), grid.width, grid.height) })
    }

    fn blur(&mut self, ops: &[GpuOp], view: PixelView, blur: &Blur) -> GpuPicture {
        let depth = 1 + pictures(ops).iter().map(|picture| picture.blur_depth).max().unwrap_or(0);
        let target = self.recorder.gpu.device.texture(view.width, view.height, FORMAT);
        self.blurs.push(BlurJob { ops: ops.to_vec(), view, blur: *blur, target: target.clone(), depth });
        GpuPicture { texture: Some(target), blur_depth: depth, ..self.upload(Vec::new(), view.width, view.height) }
    }
}

/// Each picture that the ops show, once.
fn pictures<'a>(ops: impl IntoIterator<Item = &'a GpuOp>) -> Vec<&'a GpuPicture> {
    let mut pictures = Vec::new();
    for op in ops {
        if let Some(OpPaint::Picture(picture, _)) = op.paint() {
            pictures.push(&**picture);
        }
    }
    pictures.sort_unstable_by_key(|picture| picture.image.data.id());
    pictures.dedup_by_key(|picture| picture.image.data.id());
    pictures
}
