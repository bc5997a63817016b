//! A story at one position: sampling its sprites, blending its morphs, and painting it.

mod inspect;
mod layout;
mod morph;
mod paint;
mod pick;
mod sample;

use kurbo::{Affine, Rect, Size};

pub use inspect::inspect;
pub use morph::cache::{CacheCounts, MorphCache};
pub(crate) use morph::mixing::weave;
pub use pick::{Picked, pick};
pub(crate) use sample::sampler::{Sampler, View};
pub(crate) use sample::sprite_view::SpriteView;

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
    let list = paint::sprite::frame(sampler.view(timeline.moment(position)), viewport);
    Painted { list, runs_on: sampler.has_read_clock() }
}
