//! Fonts and shaping.

pub mod label;
pub mod photo;
mod recent;
pub mod shaping;
pub mod svg;
