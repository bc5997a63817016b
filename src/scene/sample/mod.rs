//! Reading a timeline at one moment: tracks, clocks and live values.

pub mod bindings;
mod camera;
pub mod clock;
mod leaving;
mod live_range;
pub mod media;
pub mod sampler;
pub mod sprite_view;
pub mod track;
mod trail;
pub mod view;
