//! From sampled sprites to the display list.

mod canvas;
mod children;
pub mod frame;
pub mod layer;
pub mod placement;
pub mod sprite;
pub mod stacking;
pub mod still;
