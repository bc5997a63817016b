//! Making sprites, and writing their changes to the timeline.

pub mod inherit;
pub mod late_children;
pub mod morph;
pub mod names;
pub mod sprite;
pub mod sprite_file;
pub mod transaction;
pub mod write;
