//! Turns display lists into pixels, with vello on a GPU or with vello_cpu.
//!
//! A list is first lowered to a flat [`plan`], which settles everything that the two backends must agree on. A backend
//! only translates the plan's steps for its library.

mod cpu;
mod outline;
mod plan;
mod screen;

use crate::display::DisplayList;

pub use screen::Screen;

/// The longest side of an output, in pixels.
const MAX_SIDE: u32 = 16_384;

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
    #[error("cannot draw in the window ({0}); `segue frame` and `segue export` need no window")]
    Window(String),
}

/// Draws frames into memory.
pub struct Renderer(cpu::Renderer);

impl Renderer {
    pub fn new(_backend: Backend) -> Result<Self, RenderError> {
        Ok(Self(cpu::Renderer::default()))
    }

    /// Returns rows of RGBA8 with straight alpha. They depend on `list` alone, never on earlier frames.
    pub fn render(&mut self, list: &DisplayList) -> Result<&[u8], RenderError> {
        check_size(list)?;
        Ok(self.0.render(list))
    }
}

fn check_size(&DisplayList { width, height, .. }: &DisplayList) -> Result<(), RenderError> {
    if width.max(height) > MAX_SIDE { Err(RenderError::TooLarge { width, height }) } else { Ok(()) }
}
