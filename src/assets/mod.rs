//! Fonts and shaping.

pub mod data;
pub mod label;
pub mod photo;
mod recent;
pub mod shader;
pub mod svg;
pub mod typeset;
