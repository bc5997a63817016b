//! What sprites are made from: set text, photos, SVG pictures, clips and sounds, diagrams, shaders and data.

pub mod data;
pub mod label;
pub mod media;
pub mod mermaid;
pub mod photo;
pub mod shader;
pub mod svg;
pub mod typeset;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// Strong enough to stand for a file.
fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
