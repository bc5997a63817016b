//! Time, easings and springs.

mod animation;
mod easing;
mod pace;
mod spring;
mod time;

pub use animation::{Animation, ColorSpace, Curve, Progress, Repeat, Tween};
pub use easing::{Easing, Jump, smoothstep};
pub use pace::logarithmic_share;
pub use spring::Spring;
pub use time::Ticks;
