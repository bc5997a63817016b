//! A window drawn by the CPU and handed to the window system through softbuffer.

use std::num::NonZeroU32;
use std::sync::Arc;

use rayon::prelude::*;
use softbuffer::{Context, SoftBufferError, Surface};
use winit::window::Window;

use crate::display::{DisplayList, vectorized};
use crate::render::pixels::{are_opaque, over_black};
use crate::render::{Graphics, RenderError, cpu};

/// How many pixels one thread converts at a time.
const BATCH: usize = 1 << 16;

pub struct CpuOutput {
    window: Arc<Window>,
    surface: Surface<Arc<Window>, Arc<Window>>,
    renderer: cpu::CpuRenderer,
}

impl CpuOutput {
    pub fn new(window: Arc<Window>, graphics: &Graphics) -> Result<Self, SoftBufferError> {
        let surface = Surface::new(&Context::new(window.clone())?, window.clone())?;
        Ok(Self { window, surface, renderer: cpu::CpuRenderer::new(graphics) })
    }

    /// Returns whether the frame is final.
    pub fn present(&mut self, list: &DisplayList) -> Result<bool, RenderError> {
        let (Some(width), Some(height)) = (NonZeroU32::new(list.width), NonZeroU32::new(list.height)) else {
            return Ok(true);
        };
        // While a better picture is being made, showing the same one again would only slow that down.
        if self.renderer.update(list)?.1.is_empty() && self.renderer.is_provisional() {
            return Ok(false);
        }
        let (pixels, _) = self.renderer.pixels().as_chunks();
        self.surface.resize(width, height)?;
        let mut buffer = self.surface.buffer_mut()?;
        buffer.par_chunks_mut(BATCH).zip(pixels.par_chunks(BATCH)).for_each(|(shown, drawn)| {
            let pairs = shown.iter_mut().zip(drawn);
            if are_opaque(drawn) {
                vectorized!(for (shown, &drawn) in pairs {
                    *shown = packed(drawn);
                });
            } else {
                pairs.for_each(|(shown, &drawn)| *shown = packed(over_black(drawn)));
            }
        });
        self.window.pre_present_notify();
        buffer.present()?;
        Ok(!self.renderer.is_provisional())
    }
}

/// As softbuffer's `0x00RRGGBB`.
#[inline(always)]
fn packed(pixel: [u8; 4]) -> u32 {
    u32::from_be_bytes(pixel) >> 8
}

impl From<SoftBufferError> for RenderError {
    fn from(error: SoftBufferError) -> Self {
        Self::Window(error.to_string())
    }
}
