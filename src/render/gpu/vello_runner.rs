//! Runs vello, with room in its atlas for the pictures of each pass.

use peniko::Color;
use vello::{AaConfig, AaSupport, RenderParams, RendererOptions, Scene};
use wgpu::{Adapter, Texture};

use super::GpuPicture;
use super::device::{Device, DeviceFailed, FORMAT};
use super::parts::MAX_PICTURE_AREA;
use super::pipeline_cache::PipelineCacheFile;

/// vello keeps a picture in its atlas for this many passes after the last that used it.
const ATLAS_MEMORY: usize = 3;

/// Holds about twenty pipelines and 200 MiB of buffers, so a device has only one.
pub struct VelloRunner {
    vello: vello::Renderer,
    /// The area of the pictures in each of the latest passes.
    atlas_use: [u64; ATLAS_MEMORY],
}

impl VelloRunner {
    pub fn new(adapter: &Adapter, device: &Device) -> Result<Self, DeviceFailed> {
        let file = PipelineCacheFile::load(adapter, device);
        let options = RendererOptions {
            antialiasing_support: AaSupport::area_only(),
            pipeline_cache: file.as_ref().map(|file| file.cache.clone()),
            ..RendererOptions::default()
        };
        let vello = vello::Renderer::new(&device.raw, options).map_err(|error| device.fail(error))?;
        device.check()?;
        if let Some(file) = file {
            _ = file.save();
        }
        Ok(Self { vello, atlas_use: [0; _] })
    }

    /// Submits one pass. `pictures` are those that the scene shows, each once.
    pub fn run(
        &mut self,
        device: &Device,
        scene: &Scene,
        pictures: &[&GpuPicture],
        background: Color,
        target: &Texture,
    ) -> Result<(), DeviceFailed> {
        self.make_room_in_atlas(device, pictures.iter().map(|picture| picture.area()).sum())?;
        let made_here = || pictures.iter().filter_map(|picture| Some((&picture.image, picture.texture.clone()?)));
        for (image, texture) in made_here() {
            let (origin, aspect) = (wgpu::Origin3d::ZERO, wgpu::TextureAspect::All);
            self.vello
                .override_image(image, Some(wgpu::TexelCopyTextureInfoBase { texture, mip_level: 0, origin, aspect }));
        }
        let outcome = self.submit(device, scene, background, target);
        for (image, _) in made_here() {
            self.vello.override_image(image, None);
        }
        outcome
    }

    /// A picture that finds no room is left out in silence. Empty passes make vello let go of earlier ones.
    fn make_room_in_atlas(&mut self, device: &Device, area: u64) -> Result<(), DeviceFailed> {
        if area > 0 && area + self.atlas_use.iter().sum::<u64>() > MAX_PICTURE_AREA {
            let target = device.texture(1, 1, FORMAT);
            for _ in std::mem::take(&mut self.atlas_use) {
                self.submit(device, &Scene::new(), Color::TRANSPARENT, &target)?;
            }
        }
        self.atlas_use.rotate_right(1);
        self.atlas_use[0] = area;
        Ok(())
    }

    fn submit(
        &mut self,
        device: &Device,
        scene: &Scene,
        base_color: Color,
        target: &Texture,
    ) -> Result<(), DeviceFailed> {
        let (width, height) = (target.width(), target.height());
        let params = RenderParams { base_color, width, height, antialiasing_method: AaConfig::Area };
        let target = target.create_view(&wgpu::TextureViewDescriptor::default());
        device.check()?;
        self.vello
            .render_to_texture(&device.raw, &device.queue, scene, &target, &params)
            .map_err(|error| device.fail(error))
    }
}
