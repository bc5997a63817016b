//! The size of an output, and how the canvas lies in it.

use kurbo::{Affine, Rect, Size};

use crate::timeline::Timeline;

/// The size of an output in pixels. The canvas is fitted and centred in it, with black bars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

impl Viewport {
    /// One pixel for each of the canvas.
    pub fn of(timeline: &Timeline) -> Self {
        Self { width: timeline.canvas.width.ceil() as u32, height: timeline.canvas.height.ceil() as u32 }
    }

    pub fn rect(self) -> Rect {
        Rect::new(0.0, 0.0, self.width.into(), self.height.into())
    }

    /// From the canvas to the output.
    pub fn fit(self, canvas: Size) -> Affine {
        let output = self.rect().size();
        let scale = (output.width / canvas.width).min(output.height / canvas.height);
        Affine::translate((output - canvas * scale).to_vec2() / 2.0) * Affine::scale(scale)
    }
}
