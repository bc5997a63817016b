//! From sampled sprites to the display list.

pub mod layer;
pub mod sprite;
pub mod stacking;
