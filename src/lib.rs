//! Segue plays animated stories: load, compile, sample, paint, render.

pub mod display;
pub mod geometry;
pub mod render;
