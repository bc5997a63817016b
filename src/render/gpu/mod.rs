//! The GPU backend: vello on wgpu.
//!
//! A frame is recorded and submitted without waiting. It ends in one small read-back, its receipt, which tells whether
//! every pass drew. An export waits for that together with the pixels; a window looks at it a frame later.

pub mod adapter;
mod blur;
pub mod device;
mod encode;
mod filter;
mod loops;
mod parts;
mod passes;
mod pipeline_cache;
mod quirks;
mod recorder;
mod renderer;
mod shaders;
mod vello_runner;

use parking_lot::Mutex;
use peniko::ImageData;
use wgpu::{Adapter, Texture};

use super::{RenderError, plan};
use device::{Device, DeviceFailed};
use filter::FilterPipelines;
use shaders::Shaders;
use vello_runner::VelloRunner;

pub use renderer::GpuRenderer;
pub use shaders::shader_pixels;

type GpuOp = plan::DrawOp<GpuPicture>;

/// A device, and the pipelines and buffers that all renderers on it share.
pub struct Gpu {
    pub adapter: Adapter,
    pub device: Device,
    pub shaders: Mutex<Shaders>,
    filters: FilterPipelines,
    /// Made for the first renderer. Shaders alone do not need it.
    vello: Mutex<Option<VelloRunner>>,
}

pub struct GpuPicture {
    image: ImageData,
    /// Holds the pixels in place of `image`, if they are made on the GPU.
    texture: Option<Texture>,
    /// How many blurs must be made, one after the other, to make this picture.
    blur_depth: usize,
}

pub enum DrawFailure {
    /// The ops do not fit vello's buffers.
    Overflow,
    /// The device is of no more use. It knows why.
    Device,
    Render(RenderError),
}

impl Gpu {
    pub fn open(adapter: Adapter) -> Result<Self, String> {
        let device = Device::open(&adapter)?;
        let shaders = Mutex::new(Shaders::new(&device, adapter::is_emulated(&adapter)));
        Ok(Self { adapter, device, shaders, filters: FilterPipelines::default(), vello: Mutex::default() })
    }

    pub fn describe(&self) -> String {
        adapter::describe(&self.adapter)
    }
}

impl GpuPicture {
    fn area(&self) -> u64 {
        u64::from(self.image.width) * u64::from(self.image.height)
    }
}

impl From<RenderError> for DrawFailure {
    fn from(error: RenderError) -> Self {
        Self::Render(error)
    }
}

impl From<DeviceFailed> for DrawFailure {
    fn from(_: DeviceFailed) -> Self {
        Self::Device
    }
}
