//! Files, and what the names and values in them mean at a place.

pub mod animations;
mod assignment;
pub mod builtin_themes;
mod camera;
mod data;
pub mod document;
pub mod documents;
pub mod fields;
mod includes;
pub mod keys;
mod lookup;
mod missing_sprite;
pub mod payload;
mod reader;
pub mod scope;
pub mod theme;
mod version1;
