//! A window drawn by the CPU and handed to the window system through softbuffer.

use std::num::NonZeroU32;
use std::sync::Arc;

use rayon::prelude::*;
use softbuffer::{Context, SoftBufferError, Surface};
use winit::window::Window;

use crate::display::DisplayList;
use crate::render::{RenderError, cpu};

/// How many pixels one thread converts at a time.
const BATCH: usize = 1 << 16;

pub struct Output {
    window: Arc<Window>,
    surface: Surface<Arc<Window>, Arc<Window>>,
    renderer: cpu::Renderer,
}

impl Output {
    pub fn new(window: Arc<Window>) -> Result<Self, SoftBufferError> {
        let surface = Surface::new(&Context::new(window.clone())?, window.clone())?;
        Ok(Self { window, surface, renderer: cpu::Renderer::default() })
    }

    pub fn present(&mut self, list: &DisplayList) -> Result<(), RenderError> {
        let (Some(width), Some(height)) = (NonZeroU32::new(list.width), NonZeroU32::new(list.height)) else {
            return Ok(());
        };
        let (pixels, _) = self.renderer.render(list)?.as_chunks();
        self.surface.resize(width, height)?;
        let mut buffer = self.surface.buffer_mut()?;
        buffer.par_chunks_mut(BATCH).zip(pixels.par_chunks(BATCH)).for_each(|(shown, drawn)| {
            shown.iter_mut().zip(drawn).for_each(|(shown, &drawn)| *shown = over_black(drawn));
        });
        self.window.pre_present_notify();
        Ok(buffer.present()?)
    }
}

/// Straight RGBA as softbuffer's `0x00RRGGBB`.
fn over_black(pixel: [u8; 4]) -> u32 {
    let pixel = u32::from_le_bytes(pixel);
    let dimmed = |shift: u32| ((pixel >> shift & 255) * (pixel >> 24) + 255) >> 8;
    dimmed(0) << 16 | dimmed(8) << 8 | dimmed(16)
}

impl From<SoftBufferError> for RenderError {
    fn from(error: SoftBufferError) -> Self {
        Self::Window(error.to_string())
    }
}
