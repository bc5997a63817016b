//! From sampled sprites to the display list.

pub mod frame;
pub mod layer;
pub mod placement;
pub mod sprite;
pub mod stacking;
