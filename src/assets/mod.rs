//! Fonts and shaping.

pub mod label;
pub mod shaping;
