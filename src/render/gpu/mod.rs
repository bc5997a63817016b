//! The GPU backend: vello on wgpu. A frame that does not fit vello even in parts is drawn by the CPU backend.

pub mod device;
mod encode;
mod engine;
mod filter;
mod parts;
mod shade;
pub mod yuv;

use peniko::ImageData;
use wgpu::{Adapter, Texture};

use super::plan::{self, PixelView, Planner};
use super::{RenderError, cpu};
use crate::display::DisplayList;
use device::{Device, FORMAT};
use engine::{Engine, Failure};
use parts::{MAX_SIDE, Part};

pub use filter::Filter;
pub use shade::Shader;

type DrawOp = plan::DrawOp<Picture>;

pub struct Picture {
    image: ImageData,
    /// Holds the pixels in place of `image`, if they were made on the GPU.
    texture: Option<Texture>,
}

impl Picture {
    fn area(&self) -> u64 {
        u64::from(self.image.width) * u64::from(self.image.height)
    }
}

pub struct Renderer {
    engine: Engine,
    planner: Planner<Picture>,
    ops: Vec<DrawOp>,
    target: Option<Texture>,
    pixels: Vec<u8>,
    fallback: cpu::CpuRenderer,
}

impl Renderer {
    pub fn new(adapter: &Adapter) -> Result<Self, RenderError> {
        let engine = Engine::new(adapter)?;
        let (planner, fallback) = Default::default();
        Ok(Self { engine, planner, ops: Vec::new(), target: None, pixels: Vec::new(), fallback })
    }

    pub fn device(&self) -> &Device {
        &self.engine.device
    }

    /// Returns rows of RGBA8 with straight alpha.
    pub fn render(&mut self, list: &DisplayList) -> Result<&[u8], RenderError> {
        match self.plan(list).and_then(|()| self.download(list)) {
            Ok(()) => Ok(&self.pixels),
            Err(Failure::Overflow) => self.fallback.render(list),
            Err(Failure::Device(error)) => Err(error),
        }
    }

    /// Returns a texture with straight alpha. `list` must have some area.
    pub fn render_to_texture(&mut self, list: &DisplayList) -> Result<Texture, RenderError> {
        let whole = Part::whole(list.width, list.height);
        let target = self.target(whole);
        match self.plan(list).and_then(|()| self.draw(list, whole, &target)) {
            Ok(()) => {}
            Err(Failure::Overflow) => self.engine.device.write(&target, whole, self.fallback.render(list)?),
            Err(Failure::Device(error)) => return Err(error),
        }
        Ok(target)
    }

    pub fn encode(&mut self, list: &DisplayList) -> Option<usize> {
        self.plan(list).and_then(|()| self.engine.encode(&self.ops, PixelView::whole(list.width, list.height))).ok()
    }

    fn plan(&mut self, list: &DisplayList) -> Result<(), Failure> {
        self.planner.plan(list, &mut self.engine, &mut self.ops)?;
        let Some(failure) = self.engine.spoiled.take() else { return Ok(()) };
        // The next frame must not find the spoiled pictures.
        self.planner = Planner::default();
        Err(failure)
    }

    fn draw(&mut self, list: &DisplayList, part: Part, target: &Texture) -> Result<(), Failure> {
        self.engine.draw(&self.ops, part.of(PixelView::whole(list.width, list.height)), list.background, target)
    }

    /// Draws and reads a piece at a time, since the largest frame is more than a texture or a buffer need hold.
    fn download(&mut self, list: &DisplayList) -> Result<(), Failure> {
        let stride = list.width as usize * 4;
        self.pixels.resize(stride * list.height as usize, 0);
        let spans = |length: u32| (0..length).step_by(MAX_SIDE as usize).map(move |at| (at, MAX_SIDE.min(length - at)));
        for (y, height) in spans(list.height) {
            for (x, width) in spans(list.width) {
                let part = Part { x, y, width, height };
                let target = self.target(part);
                self.draw(list, part, &target)?;
                let mut at = y as usize * stride + x as usize * 4;
                self.engine.device.read(&target, Part::whole(width, height), |row| {
                    self.pixels[at..][..row.len()].copy_from_slice(row);
                    at += stride;
                })?;
            }
        }
        Ok(())
    }

    fn target(&mut self, Part { width, height, .. }: Part) -> Texture {
        self.target.take_if(|target| (target.width(), target.height()) != (width, height));
        self.target.get_or_insert_with(|| self.engine.device.texture(width, height, FORMAT)).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::Backend;

    #[test]
    fn a_lost_device_is_an_error_and_not_the_last_frame() {
        let open = |instance: &_| Renderer::new(&device::adapter(instance, Backend::Gpu, None)?);
        let mut renderer = Backend::Gpu.open_gpu(open).unwrap().unwrap();
        let list = DisplayList { width: 1, height: 1, background: peniko::Color::WHITE, items: Vec::new() };
        assert_eq!(renderer.render(&list).unwrap(), [255; 4]);
        renderer.device().raw.destroy();
        assert!(renderer.render(&list).unwrap_err().to_string().contains("--renderer cpu"));
        assert!(renderer.render_to_texture(&list).is_err());
    }
}
