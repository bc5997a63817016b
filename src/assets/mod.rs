//! What sprites are made from: set text, photos, SVG pictures, shaders and data.

pub mod data;
pub mod label;
pub mod media;
pub mod mermaid;
pub mod photo;
pub mod shader;
pub mod svg;
pub mod typeset;
