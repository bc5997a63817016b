//! The picture of a sprite while it turns into another.

mod artwork;
pub mod blend;
pub mod cache;
pub mod ends;
pub mod fade_through;
pub mod glide;
pub mod mixing;
pub mod outline;
pub mod playing;
