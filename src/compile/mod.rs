//! Runs a story's actions against model values, which gives its timeline and finds all of its errors.

mod action;
mod action_estimate;
mod assignment;
mod bridge;
mod build;
mod compiler;
mod cycles;
mod document;
mod inherit;
mod late_children;
mod lookup;
mod names;
mod payload;
mod reader;
mod recovery;
mod root;
mod scheduler;
mod scope;
mod sprite_file;
mod theme;
mod transaction;
mod validate;
mod warnings;
mod write;

use std::path::Path;

pub use action::{Subject, VERBS, Verb};
pub(crate) use action::{Written, verb_of};
pub use document::HEADER_FIELDS;
pub(crate) use document::is_file_name;
pub(crate) use payload::is_type;

use crate::source::{Overlays, Report};
use crate::timeline::Timeline;
use compiler::Compiler;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Names of params or vars, and the text that overrides each.
    pub vars: Vec<(String, String)>,
    pub overlays: Overlays,
}

/// A compiled story. If the report has errors, the timeline leaves out the actions that failed.
#[derive(Debug)]
pub struct Story {
    pub timeline: Timeline,
    pub report: Report,
}

pub fn compile(path: &Path, options: &Options) -> Story {
    // Files, layers and vars each nest only so deep, but together that can exceed a small thread's stack.
    stacker::maybe_grow(6 << 20, 32 << 20, || {
        let (story, assumed_slides) = Compiler::new(None).run(path, options);
        let slides = story.timeline.slides.len();
        // `slide.count` is a constant that is known only at the end, so a wrong guess takes a second run.
        if assumed_slides.is_some_and(|assumed| assumed != slides) {
            Compiler::new(Some(slides)).run(path, options).0
        } else {
            story
        }
    })
}
