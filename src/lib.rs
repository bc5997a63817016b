//! Segue plays animated stories: load, compile, sample, paint, render.

pub mod assets;
pub mod cli;
pub mod compile;
pub mod display;
pub mod editor;
pub mod export;
pub mod geometry;
pub mod lottie;
pub mod motion;
pub mod player;
pub mod render;
pub mod scene;
pub mod source;
pub mod sprite;
pub mod timeline;
pub mod value;
