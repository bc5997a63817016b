//! Where sprites are, and how large.

pub mod arrange;
pub mod parts;
pub mod placement;
pub mod reflow;
pub mod room;
