//! A story at one position: sampling its sprites, blending its morphs, and painting it.

mod inspect;
mod layout;
mod morph;
mod paint;
mod pick;
mod sample;
mod viewport;

pub use inspect::inspect;
pub use morph::cache::{CacheCounts, MorphCache};
pub(crate) use morph::mixing::weave;
pub use paint::frame::{Painted, paint, paint_keeping, paint_posters, paint_unhighlighted};
pub use pick::{Picked, pick};
pub use sample::media::{ActiveRun, active_runs, time_left_to_play};
pub(crate) use sample::sampler::Sampler;
pub(crate) use sample::sprite_view::SpriteView;
pub(crate) use sample::view::View;
pub use viewport::Viewport;
