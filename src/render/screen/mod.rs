//! Shows frames in a window.

mod hardware;
mod software;

use std::sync::Arc;
use std::time::Duration;

use winit::window::Window;

use super::{Backend, RenderError, check_size};
use crate::display::DisplayList;

/// Draws frames into a window. It does nothing between calls.
pub struct Screen {
    window: Arc<Window>,
    backend: Backend,
    /// `None` after a failure that opening it again did not cure.
    output: Option<Output>,
}

enum Output {
    Gpu(Box<hardware::Output>),
    Cpu(Box<software::Output>),
}

impl Screen {
    pub fn new(window: Arc<Window>, backend: Backend) -> Result<Self, RenderError> {
        let output = Some(Output::open(&window, backend)?);
        Ok(Self { window, backend, output })
    }

    /// Shows the whole of `list`, which has the window's size in physical pixels, over black.
    pub fn present(&mut self, list: &DisplayList) -> Result<(), RenderError> {
        check_size(list)?;
        if list.width == 0 || list.height == 0 {
            return Ok(());
        }
        // A lost surface or device is cured by a new one. If that fails too, `Auto` gives up on the GPU.
        let last_resort = if self.backend == Backend::Auto { Backend::Cpu } else { self.backend };
        self.try_present(list, self.backend)
            .or_else(|_| self.try_present(list, self.backend))
            .or_else(|_| self.try_present(list, last_resort))
    }

    /// Whether [`present`](Self::present) waits for the display. If not, the caller must pace the frames.
    ///
    /// The answer can change with any frame: a hidden window does not wait, and a failed GPU gives way to the CPU.
    pub fn is_paced(&self) -> bool {
        matches!(&self.output, Some(Output::Gpu(output)) if output.shown)
    }

    /// How much of the latest [`present`](Self::present) was spent waiting for the display.
    pub fn waited(&self) -> Duration {
        if let Some(Output::Gpu(output)) = &self.output { output.waited } else { Duration::ZERO }
    }

    /// Drops the output if it fails, since a window can have only one surface at a time.
    fn try_present(&mut self, list: &DisplayList, backend: Backend) -> Result<(), RenderError> {
        let mut output = self.output.take().map_or_else(|| Output::open(&self.window, backend), Ok)?;
        match &mut output {
            Output::Gpu(output) => output.present(list)?,
            Output::Cpu(output) => output.present(list)?,
        }
        self.output = Some(output);
        Ok(())
    }
}

impl Output {
    fn open(window: &Arc<Window>, backend: Backend) -> Result<Self, RenderError> {
        Ok(match backend.open_gpu(|instance| hardware::Output::new(instance, window.clone(), backend))? {
            Some(output) => Self::Gpu(Box::new(output)),
            None => Self::Cpu(Box::new(software::Output::new(window.clone())?)),
        })
    }
}
