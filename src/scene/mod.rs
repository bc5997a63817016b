//! A story at one position: sampling its sprites, blending its morphs, and painting it.

mod arrange;
mod blend;
mod cache;
mod clock;
mod departure;
mod glide;
mod inspect;
mod layout;
mod mixing;
mod outline;
mod paint;
mod paint_layer;
mod pick;
mod placement;
mod playing;
mod reflow;
mod sampler;
mod shown;
mod stacking;
mod track;
mod world;

use kurbo::{Affine, Rect, Size};

pub use cache::{CacheCounts, MorphCache};
pub use inspect::inspect;
pub(crate) use mixing::weave;
pub use pick::{Picked, pick};
pub(crate) use sampler::{Sampler, View};
pub(crate) use shown::Shown;

use crate::display::DisplayList;
use crate::timeline::{Position, Timeline};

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

/// A painted position.
pub struct Painted {
    pub list: DisplayList,
    /// Whether the picture goes on changing while the story holds here.
    pub runs_on: bool,
}

/// Paints one frame, then drops the alignments that it did not use.
pub fn paint(timeline: &Timeline, position: &Position, viewport: Viewport, cache: &mut MorphCache) -> DisplayList {
    let list = paint_keeping(timeline, position, viewport, cache).list;
    cache.sweep();
    list
}

/// Paints one frame, and leaves it to the caller to sweep the cache.
pub fn paint_keeping(timeline: &Timeline, position: &Position, viewport: Viewport, cache: &MorphCache) -> Painted {
    let sampler = Sampler::new(timeline, &position.holds, cache);
    let list = paint::frame(sampler.view(timeline.moment(position)), viewport);
    Painted { list, runs_on: sampler.has_read_clock() }
}
