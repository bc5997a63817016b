//! Turns display lists into pixels, with vello on a GPU or with vello_cpu.
//!
//! A list is first lowered to a flat [`plan`], which settles everything that the two backends must agree on. A backend
//! only translates the plan's ops for its library.

mod codec;
mod cpu;
mod gpu;
mod outline;
mod pixels;
mod plan;
mod resolver;
mod screen;
#[cfg(test)]
mod tests;
pub mod vector;
mod video;

use crate::display::{DisplayList, MAX_SIDE};

pub use codec::{encode_png, png_encoder};
pub use pixels::over_black;
pub use plan::ImagesAhead;
pub use resolver::Resolver;
pub use screen::Screen;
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

impl Backend {
    /// What `open` makes, or `None` if the CPU is to draw.
    fn open_gpu<T>(
        self,
        open: impl FnOnce(&wgpu::Instance) -> Result<T, RenderError>,
    ) -> Result<Option<T>, RenderError> {
        let open = || open(&gpu::device::instance());
        match self {
            Self::Auto if gpu::device::may_have_hardware() => Ok(open().ok()),
            Self::Auto | Self::Cpu => Ok(None),
            Self::Gpu => open().map(Some),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("cannot draw {width}x{height} pixels; choose a size of at most {MAX_SIDE} a side")]
    TooLarge { width: u32, height: u32 },
    #[error("no GPU was found; install a Vulkan driver, or use `--renderer cpu`")]
    NoGpu,
    #[error("the GPU failed ({0}); try `--renderer cpu`")]
    Gpu(String),
    #[error(
        "a `shader` sprite needs a GPU, and none was found; a software Vulkan driver will do, such as Mesa's lavapipe"
    )]
    NoShaderDevice,
    #[error("a `shader` sprite failed to run ({0})")]
    Shader(String),
    #[error("cannot draw in the window ({0}); `segue frame` and `segue export` need no window")]
    Window(String),
    #[error("cannot encode the picture ({0})")]
    Encoding(String),
}

impl RenderError {
    fn gpu(cause: impl ToString) -> Self {
        Self::Gpu(cause.to_string())
    }

    fn encoding(cause: impl ToString) -> Self {
        Self::Encoding(cause.to_string())
    }
}

/// Draws frames into memory.
pub struct Renderer(Chosen);

enum Chosen {
    Gpu(Box<gpu::Renderer>),
    Cpu(Box<cpu::CpuRenderer>),
}

impl Renderer {
    pub fn new(backend: Backend) -> Result<Self, RenderError> {
        let gpu = backend.open_gpu(|instance| gpu::Renderer::new(&gpu::device::adapter(instance, backend, None)?))?;
        Ok(Self(gpu.map_or_else(|| Chosen::Cpu(Box::default()), |gpu| Chosen::Gpu(Box::new(gpu)))))
    }

    /// What was chosen: never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        match self.0 {
            Chosen::Gpu(_) => Backend::Gpu,
            Chosen::Cpu(_) => Backend::Cpu,
        }
    }

    /// Does only the CPU's share of a GPU frame, so that this can be timed where the GPU is emulated. Returns how many
    /// path segments it came to, or `None` if the CPU would draw it.
    #[doc(hidden)]
    pub fn encode(&mut self, list: &DisplayList) -> Option<usize> {
        if let Chosen::Gpu(renderer) = &mut self.0 { renderer.encode(list) } else { None }
    }

    /// Returns rows of RGBA8 with straight alpha. They depend on `list` alone, never on earlier frames.
    pub fn render(&mut self, list: &DisplayList) -> Result<&[u8], RenderError> {
        check_size(list)?;
        match &mut self.0 {
            Chosen::Gpu(renderer) => renderer.render(list),
            Chosen::Cpu(renderer) => renderer.render(list),
        }
    }
}

fn check_size(&DisplayList { width, height, .. }: &DisplayList) -> Result<(), RenderError> {
    if width.max(height) > MAX_SIDE { Err(RenderError::TooLarge { width, height }) } else { Ok(()) }
}
