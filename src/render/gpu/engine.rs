//! Runs vello, and makes sure that it drew.
//!
//! When one of vello's buffers overflows it reports success and leaves its target as it was. So a pixel of the target
//! is marked before each pass and read back after it. If the mark is still there, the pass is halved and tried again.

use peniko::Color;
use vello::{AaConfig, AaSupport, RenderParams, RendererOptions, Scene};
use wgpu::{Adapter, Texture};

use super::device::{Device, FORMAT};
use super::encode::Encoder;
use super::filter::Blurrer;
use super::parts::{self, MAX_ELEMENTS, MAX_PICTURE_AREA, Part};
use super::shade::Shaders;
use super::{DrawOp, Picture};
use crate::display::{Grid, Shading, premultiplied};
use crate::render::RenderError;
use crate::render::plan::{Blur, OpKind, Paint, PixelView, PlanBackend};

/// A colour with no alpha. vello writes zeros for an empty pixel, and a false alarm would only cost time.
const MARK: [u8; 4] = [201, 17, 93, 0];
const MARKED: Part = Part::whole(1, 1);
/// Past this many parts, or failed passes, the CPU is quicker.
const MAX_PARTS: usize = 64;
const MAX_FAILED_PASSES: usize = 8;
/// vello keeps a picture in its atlas for this many passes after the last that used it.
const ATLAS_MEMORY: usize = 3;

pub enum Failure {
    /// The ops do not fit vello's buffers, even in parts.
    Overflow,
    Device(RenderError),
}

impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Self {
        Self::Device(error)
    }
}

pub struct Engine {
    pub device: Device,
    /// Set when a blur could not be made. The plan that asked for it must not be drawn.
    pub spoiled: Option<Failure>,
    vello: vello::Renderer,
    encoder: Encoder,
    blurrer: Option<Blurrer>,
    shaders: Option<Shaders>,
    /// The area of the pictures in each of the latest passes.
    atlas_use: [u64; ATLAS_MEMORY],
}

impl Engine {
    pub fn new(adapter: &Adapter) -> Result<Self, RenderError> {
        let device = Device::new(adapter)?;
        let options = RendererOptions { antialiasing_support: AaSupport::area_only(), ..RendererOptions::default() };
        let vello = vello::Renderer::new(&device.raw, options).map_err(RenderError::gpu)?;
        device.check()?;
        Ok(Self {
            device,
            spoiled: None,
            vello,
            encoder: Encoder::default(),
            blurrer: None,
            shaders: None,
            atlas_use: [0; _],
        })
    }

    /// Fills `target`, which has the size of `view`.
    pub fn draw(
        &mut self,
        ops: &[DrawOp],
        view: PixelView,
        background: Color,
        target: &Texture,
    ) -> Result<(), Failure> {
        let whole = Part::whole(view.width, view.height);
        let split = |parts| parts::split(ops, view, parts, MAX_PARTS).ok_or(Failure::Overflow);
        let (mut pending, mut failed) = (split(vec![whole])?, 0);
        while let Some(part) = pending.pop() {
            let own = (part != whole).then(|| self.device.texture(part.width, part.height, FORMAT));
            if self.pass(ops, part.of(view), background, own.as_ref().unwrap_or(target))? {
                own.inspect(|own| self.device.paste(own, target, part));
                continue;
            }
            failed += 1;
            // The other parts are likely to be as crowded, so they are halved too.
            let halves = pending.iter().chain([&part]).map(|part| part.halves()).collect::<Option<Vec<_>>>();
            pending = split(halves.filter(|_| failed < MAX_FAILED_PASSES).ok_or(Failure::Overflow)?.concat())?;
        }
        Ok(())
    }

    /// Splits and encodes as `draw` does, but sends nothing. Returns how many segments that gave.
    pub fn encode(&mut self, ops: &[DrawOp], view: PixelView) -> Result<usize, Failure> {
        let parts =
            parts::split(ops, view, vec![Part::whole(view.width, view.height)], MAX_PARTS).ok_or(Failure::Overflow)?;
        let segments = |part: Part| {
            let seen: Vec<_> = part.of(view).cull(ops).map(|(_, op)| op).collect();
            self.encoder.encode(&seen, part.of(view)).encoding().n_path_segments as usize
        };
        Ok(parts.into_iter().map(segments).sum())
    }

    /// Returns whether vello drew.
    fn pass(&mut self, ops: &[DrawOp], view: PixelView, background: Color, target: &Texture) -> Result<bool, Failure> {
        let ops: Vec<_> = view.cull(ops).map(|(_, op)| op).collect();
        let pictures = pictures(&ops);
        self.make_room_in_atlas(pictures.iter().map(|picture| picture.area()).sum())?;
        let scene = self.encoder.encode(&ops, view);
        // Dashes and round joins can multiply a path far beyond the estimate, and such a pass is slow even to fail.
        if scene.encoding().n_path_segments as usize > 2 * MAX_ELEMENTS {
            return Err(Failure::Overflow);
        }
        for picture in &pictures {
            if let Some(texture) = &picture.texture {
                let origin = wgpu::Origin3d::ZERO;
                let (texture, aspect) = (texture.clone(), wgpu::TextureAspect::All);
                let whole = wgpu::TexelCopyTextureInfoBase { texture, mip_level: 0, origin, aspect };
                self.vello.override_image(&picture.image, Some(whole));
            }
        }
        self.device.write(target, MARKED, &MARK);
        let outcome = run(&mut self.vello, &self.device, scene, background, target);
        for picture in pictures.iter().filter(|picture| picture.texture.is_some()) {
            self.vello.override_image(&picture.image, None);
        }
        outcome?;
        let mut drew = false;
        self.device.read(target, MARKED, |pixel| drew = pixel != MARK)?;
        Ok(drew)
    }

    /// A picture that finds no room is left out in silence. Empty passes make vello let go of earlier ones.
    fn make_room_in_atlas(&mut self, area: u64) -> Result<(), RenderError> {
        if area > 0 && area + self.atlas_use.iter().sum::<u64>() > MAX_PICTURE_AREA {
            let target = self.device.texture(1, 1, FORMAT);
            for _ in std::mem::take(&mut self.atlas_use) {
                run(&mut self.vello, &self.device, &Scene::new(), Color::TRANSPARENT, &target)?;
            }
        }
        self.atlas_use.rotate_right(1);
        self.atlas_use[0] = area;
        Ok(())
    }
}

impl PlanBackend for Engine {
    type Picture = Picture;

    fn upload(&mut self, pixels: Vec<u8>, width: u32, height: u32) -> Picture {
        Picture { image: premultiplied(pixels, width, height), texture: None }
    }

    fn shade(&mut self, shading: &Shading, grid: Grid) -> Result<Picture, RenderError> {
        let texture = self.shaders.get_or_insert_with(|| Shaders::new(&self.device)).run(&self.device, shading, grid);
        self.device.check()?;
        Ok(Picture { texture: Some(texture), ..self.upload(Vec::new(), grid.width, grid.height) })
    }

    fn blur(&mut self, ops: &[DrawOp], view: PixelView, blur: &Blur) -> Picture {
        let unfilled = self.upload(Vec::new(), view.width, view.height);
        if self.spoiled.is_some() {
            return unfilled;
        }
        let texture = self.device.texture(view.width, view.height, FORMAT);
        self.spoiled = self.draw(ops, view, Color::TRANSPARENT, &texture).err();
        self.blurrer.get_or_insert_with(|| Blurrer::new(&self.device)).apply(&self.device, blur, &texture);
        Picture { texture: Some(texture), ..unfilled }
    }
}

/// Each picture that the ops show, once.
fn pictures<'a>(ops: &[&'a DrawOp]) -> Vec<&'a Picture> {
    let mut pictures = Vec::new();
    for op in ops {
        if let OpKind::Draw(_, Paint::Picture(picture, _)) = &op.kind {
            pictures.push(&**picture);
        }
    }
    pictures.sort_unstable_by_key(|picture| picture.image.data.id());
    pictures.dedup_by_key(|picture| picture.image.data.id());
    pictures
}

fn run(
    vello: &mut vello::Renderer,
    device: &Device,
    scene: &Scene,
    base_color: Color,
    target: &Texture,
) -> Result<(), RenderError> {
    let (width, height) = (target.width(), target.height());
    let params = RenderParams { base_color, width, height, antialiasing_method: AaConfig::Area };
    let target = target.create_view(&wgpu::TextureViewDescriptor::default());
    device.check()?;
    vello.render_to_texture(&device.raw, &device.queue, scene, &target, &params).map_err(RenderError::gpu)
}
