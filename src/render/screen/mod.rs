//! Shows frames in a window.

mod hardware;
mod software;

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::window::Window;

use super::gpu::DrawFailure;
use super::graphics::RESET_TIME;
use super::{Graphics, NoGpu, RenderError, check_size};
use crate::display::DisplayList;
use hardware::GpuOutput;
use software::CpuOutput;

/// Draws frames into a window. It does nothing between calls, and never waits for the GPU.
pub struct Screen {
    window: Arc<Window>,
    graphics: Graphics,
    output: ScreenOutput,
    /// What draws, and why.
    description: String,
    /// Whether the latest frame did not arrive, or can be improved on.
    is_outdated: bool,
}

/// What a screen needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScreenStatus {
    Idle,
    /// The GPU is still drawing a frame, which may turn out wrong. Ask again soon.
    Unchecked,
    /// As `Unchecked`, and it has no room for another frame.
    Busy,
    /// It needs another frame, even if nothing has changed. This is said once.
    Outdated,
    /// Nothing can be shown in this window any more. A new window will work.
    Unusable,
}

enum ScreenOutput {
    Gpu(Box<GpuOutput>),
    Cpu(Box<CpuOutput>),
    /// The device has failed. Another is opened for the first frame from this time on.
    Closed(Instant),
    Unusable,
}

impl Screen {
    pub fn new(window: Arc<Window>, graphics: &Graphics) -> Result<Self, RenderError> {
        let output = ScreenOutput::Closed(Instant::now());
        let mut screen =
            Self { window, graphics: graphics.clone(), output, description: String::new(), is_outdated: true };
        screen.open(false)?;
        Ok(screen)
    }

    /// The adapter's name, or `the CPU` and why the GPU was passed over.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Shows the whole of `list`, which has the window's size in physical pixels, over black.
    pub fn present(&mut self, list: &DisplayList) -> Result<(), RenderError> {
        check_size(list)?;
        if list.width == 0 || list.height == 0 {
            return Ok(());
        }
        if matches!(self.output, ScreenOutput::Closed(_)) {
            self.open(true)?;
        }
        match &mut self.output {
            ScreenOutput::Gpu(output) => match output.present(list) {
                Ok(is_final) => self.is_outdated = !is_final,
                Err(DrawFailure::Render(error)) => return Err(error),
                Err(DrawFailure::Device | DrawFailure::Overflow) => self.close(),
            },
            ScreenOutput::Cpu(output) => self.is_outdated = !output.present(list)?,
            ScreenOutput::Closed(_) | ScreenOutput::Unusable => self.is_outdated = true,
        }
        Ok(())
    }

    /// Looks, without waiting, at how the latest frames went.
    pub fn status(&mut self) -> ScreenStatus {
        let status = match &mut self.output {
            ScreenOutput::Gpu(output) => match output.renderer.check_frames() {
                Ok(status) => status,
                Err(_) => {
                    self.close();
                    return self.status();
                }
            },
            ScreenOutput::Closed(until) if *until > Instant::now() => ScreenStatus::Busy,
            ScreenOutput::Cpu(_) | ScreenOutput::Closed(_) => ScreenStatus::Idle,
            ScreenOutput::Unusable => ScreenStatus::Unusable,
        };
        match status {
            ScreenStatus::Busy | ScreenStatus::Unusable => status,
            _ if std::mem::take(&mut self.is_outdated) => ScreenStatus::Outdated,
            _ => status,
        }
    }

    /// Whether [`present`](Self::present) waits for the display. If not, the caller must pace the frames.
    ///
    /// The answer can change with any frame: a hidden window does not wait, and a failed GPU gives way to the CPU.
    pub fn is_paced(&self) -> bool {
        matches!(&self.output, ScreenOutput::Gpu(output) if output.was_shown)
    }

    /// How much of the latest [`present`](Self::present) was spent waiting for the display.
    pub fn waited(&self) -> Duration {
        if let ScreenOutput::Gpu(output) = &self.output { output.waited } else { Duration::ZERO }
    }

    fn open(&mut self, has_had_gpu: bool) -> Result<(), RenderError> {
        self.output = match GpuOutput::new(self.window.clone(), &self.graphics) {
            Ok(output) => {
                self.description = output.renderer.gpu().describe();
                ScreenOutput::Gpu(Box::new(output))
            }
            Err(NoGpu::Resetting) => ScreenOutput::Closed(Instant::now() + RESET_TIME),
            // Once a flip-model swap chain has presented to a window, Windows shows nothing that GDI draws in it.
            Err(_) if cfg!(windows) && has_had_gpu => ScreenOutput::Unusable,
            Err(reason) => {
                self.description = self.graphics.accept_cpu(&reason)?;
                ScreenOutput::Cpu(Box::new(CpuOutput::new(self.window.clone(), &self.graphics)?))
            }
        };
        Ok(())
    }

    /// Lets go of a failed device. A window can have only one surface, so it is lost with one that cannot be released.
    fn close(&mut self) {
        let ScreenOutput::Gpu(output) = &mut self.output else { return };
        self.output =
            if output.release_surface() { ScreenOutput::Closed(Instant::now()) } else { ScreenOutput::Unusable };
        self.is_outdated = true;
    }
}
