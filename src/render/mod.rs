//! Turns display lists into pixels, with vello on a GPU or with vello_cpu.
//!
//! A list is first lowered to a flat [`plan`], which settles everything that the two backends must agree on. A backend
//! only translates the plan's ops for its library.

mod codec;
mod cpu;
mod gpu;
mod graphics;
mod outline;
mod pixels;
mod plan;
mod resolver;
mod screen;
#[cfg(test)]
mod tests;
pub mod vector;
mod video;

use std::sync::Arc;

use crate::display::{DisplayList, MAX_SIDE};
use cpu::CpuRenderer;
use gpu::{DrawFailure, GpuRenderer};
use graphics::{MAX_FAILURES, NoGpu};

pub use codec::{encode_png, png_encoder};
pub use graphics::{Graphics, Purpose};
pub use pixels::{are_opaque, over_black, premultiply, premultiply_all};
pub use plan::{PhotosAhead, Thumbnails};
pub use resolver::Resolver;
pub use screen::{Screen, ScreenStatus};
pub use video::Yuv;

/// What draws the frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Backend {
    /// A hardware GPU where there is one, otherwise the CPU
    #[default]
    Auto,
    /// Any GPU, even one emulated in software
    Gpu,
    /// The CPU, on all of its cores
    Cpu,
}

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("cannot draw {width}x{height} pixels; choose a size of at most {MAX_SIDE} a side")]
    TooLarge { width: u32, height: u32 },
    #[error("no GPU was found; install a Vulkan driver, or use `--renderer cpu`")]
    NoGpu,
    #[error("the GPU failed ({0}); try `--renderer cpu`")]
    Gpu(String),
    #[error("the shader `{file}` {fault}")]
    Shader { file: Arc<str>, fault: ShaderFault },
    /// A photo or a clip could not be decoded.
    #[error("{0}")]
    Damaged(String),
    #[error("cannot draw in the window ({0}); `segue frame` and `segue export` need no window")]
    Window(String),
    #[error("cannot encode the picture ({0})")]
    Encoding(String),
}

/// Why a `shader` sprite has no picture. Each message follows the shader's name.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ShaderFault {
    #[error("needs a GPU, and none was found; a software Vulkan driver will do, such as Mesa's lavapipe")]
    NoAdapter,
    #[error("loops more than {0} times for one pixel; look for a loop that never ends")]
    Endless(u32),
    #[error("takes seconds for one frame; it runs again once its file has changed")]
    TooSlow,
    #[error("has made the GPU reset twice; make it do less for each pixel")]
    Resets,
    #[error("failed to run ({0})")]
    Failed(String),
}

impl RenderError {
    fn encoding(cause: impl ToString) -> Self {
        Self::Encoding(cause.to_string())
    }
}

/// Draws frames into memory.
pub struct Renderer {
    graphics: Graphics,
    gpu: Option<Box<GpuRenderer>>,
    /// What draws, and why.
    description: String,
    /// The latest frame that the GPU drew.
    pixels: Vec<u8>,
    /// Draws where there is no GPU, and the frames that do not fit it.
    cpu: Box<CpuRenderer>,
}

impl Renderer {
    pub fn new(backend: Backend) -> Result<Self, RenderError> {
        Self::with(Graphics::for_export(backend))
    }

    pub fn with(graphics: Graphics) -> Result<Self, RenderError> {
        let mut renderer = Self {
            cpu: Box::new(CpuRenderer::new(&graphics)),
            graphics,
            gpu: None,
            description: String::new(),
            pixels: Vec::new(),
        };
        renderer.open_gpu()?;
        Ok(renderer)
    }

    /// A renderer for another thread, on the same device. One can draw while the other's frame is read back.
    pub fn sibling(&self) -> Self {
        let gpu = self.gpu.as_ref().map(|renderer| Box::new(GpuRenderer::new(renderer.gpu().clone(), &self.graphics)));
        let cpu = Box::new(CpuRenderer::new(&self.graphics));
        Self { graphics: self.graphics.clone(), gpu, description: self.description.clone(), pixels: Vec::new(), cpu }
    }

    /// What was chosen: never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        if self.gpu.is_some() { Backend::Gpu } else { Backend::Cpu }
    }

    /// The adapter's name, or `the CPU` and why the GPU was passed over.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Does only the CPU's share of a GPU frame, so that this can be timed where the GPU is emulated. Returns how many
    /// path segments it came to, or `None` if the CPU would draw it.
    #[doc(hidden)]
    pub fn encode(&mut self, list: &DisplayList) -> Option<usize> {
        self.gpu.as_mut()?.encode(list)
    }

    /// Returns rows of RGBA8 with straight alpha. For an export they depend on `list` alone, never on earlier frames.
    pub fn render(&mut self, list: &DisplayList) -> Result<&[u8], RenderError> {
        check_size(list)?;
        let mut pixels = std::mem::take(&mut self.pixels);
        let is_drawn = self.try_gpu(|gpu| gpu.read_rgba(list, &mut pixels))?;
        self.pixels = pixels;
        if is_drawn { Ok(&self.pixels) } else { self.cpu.render(list) }
    }

    /// Draws a frame on the GPU, and again on a new device if that one fails. `false` if the CPU must draw it.
    fn try_gpu(
        &mut self,
        mut draw: impl FnMut(&mut GpuRenderer) -> Result<(), DrawFailure>,
    ) -> Result<bool, RenderError> {
        let mut failures = 0;
        while let Some(renderer) = &mut self.gpu {
            match draw(renderer) {
                Ok(()) => return Ok(true),
                Err(DrawFailure::Overflow) => break,
                Err(DrawFailure::Render(error)) => return Err(error),
                Err(DrawFailure::Device) => failures += 1,
            }
            let cause = renderer.gpu().device.fault().unwrap_or_default().to_owned();
            // DirectX opens no new device while anything holds the lost one.
            self.gpu = None;
            if failures < MAX_FAILURES {
                self.open_gpu()?;
            } else {
                self.description = self.graphics.accept_cpu(&NoGpu::Failed(cause))?;
            }
        }
        Ok(false)
    }

    fn open_gpu(&mut self) -> Result<(), RenderError> {
        match self.graphics.gpu_for_drawing() {
            Ok(gpu) => {
                self.description = gpu.describe();
                self.gpu = Some(Box::new(GpuRenderer::new(gpu, &self.graphics)));
            }
            Err(reason) => self.description = self.graphics.accept_cpu(&reason)?,
        }
        Ok(())
    }
}

fn check_size(&DisplayList { width, height, .. }: &DisplayList) -> Result<(), RenderError> {
    if width.max(height) > MAX_SIDE { Err(RenderError::TooLarge { width, height }) } else { Ok(()) }
}
