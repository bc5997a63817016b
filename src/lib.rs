//! Segue plays animated stories. This library is the `segue` program, and the four calls that draw a story.
//!
//! ```no_run
//! use segue::{Backend, MorphCache, Options, Renderer, Ticks, Viewport};
//!
//! let story = segue::compile("story.yaml".as_ref(), &Options::default());
//! story.report.print();
//! let timeline = &story.timeline;
//! let position = timeline.at(Ticks::from_seconds(1.5));
//! let list = segue::paint(timeline, &position, Viewport::of(timeline), &mut MorphCache::default());
//! let rgba = Renderer::new(Backend::Auto)?.render(&list)?.to_vec();
//! # Ok::<(), segue::RenderError>(())
//! ```

#![allow(rustdoc::private_intra_doc_links, reason = "the hidden modules' pages are for maintainers")]

pub use compile::{Options, Story, compile};
pub use display::DisplayList;
pub use motion::Ticks;
pub use render::{Backend, RenderError, Renderer};
pub use resources::Resources;
pub use scene::{MorphCache, Viewport, inspect, paint};
pub use source::Report;
pub use timeline::{Position, StopIndex, Timeline};

// The modules are reachable for this crate's own program, tests, benchmarks and fuzzers. They may change freely.
#[doc(hidden)]
pub mod assets;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod compile;
#[doc(hidden)]
pub mod deck;
#[doc(hidden)]
pub mod display;
#[doc(hidden)]
pub mod document;
#[doc(hidden)]
pub mod editor;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod lottie;
#[doc(hidden)]
pub mod mixer;
#[doc(hidden)]
pub mod motion;
#[doc(hidden)]
pub mod player;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod resources;
#[doc(hidden)]
pub mod scene;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod sprite;
#[doc(hidden)]
pub mod timeline;
#[doc(hidden)]
pub mod value;
