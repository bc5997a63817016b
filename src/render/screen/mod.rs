//! Shows frames in a window.

mod software;

use std::sync::Arc;

use winit::window::Window;

use super::{Backend, RenderError, check_size};
use crate::display::DisplayList;

/// Draws frames into a window. It does nothing between calls.
pub struct Screen(software::Output);

impl Screen {
    pub fn new(window: Arc<Window>, _backend: Backend) -> Result<Self, RenderError> {
        Ok(Self(software::Output::new(window)?))
    }

    /// Shows the whole of `list`, which has the window's size in physical pixels, over black.
    pub fn present(&mut self, list: &DisplayList) -> Result<(), RenderError> {
        check_size(list)?;
        Ok(self.0.present(list)?)
    }

    /// Whether [`present`](Self::present) waits for the display. If not, the caller must pace the frames.
    pub fn is_paced(&self) -> bool {
        false
    }
}
