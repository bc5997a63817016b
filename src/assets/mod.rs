//! What sprites are made from: set text, photos, SVG pictures, shaders and data.

pub mod data;
pub mod label;
pub mod photo;
mod recent;
pub mod shader;
pub mod svg;
pub mod typeset;
