//! Files, and what the names and values in them mean at a place.

pub mod assignment;
pub mod document;
pub mod lookup;
pub mod payload;
pub mod reader;
pub mod scope;
pub mod theme;
