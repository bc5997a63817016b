//! Runs a story's actions against model values, which gives its timeline and finds all of its errors.

mod action;
mod build;
mod check;
mod compiler;
mod create;
mod deck;
mod part_search;
mod pending;
mod read;
mod root;
mod scheduler;
mod slides;
pub mod syntax;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use action::VERBS;
pub(crate) use action::slide::{CHILD_FIELDS as SLIDE_CHILD_FIELDS, SlideAction};
pub(crate) use part_search::{PartSearch, SpriteParts};
pub use read::builtin_themes::{add_builtin_theme, builtin_theme_names, is_builtin_theme};
pub(crate) use read::document::HEADER_FIELDS;
pub(crate) use read::keys::{is_file_name, is_type};

use crate::resources::Resources;
use crate::source::{Overlays, Report, Sources};
use crate::timeline::Timeline;
use compiler::Compiler;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Names of params or vars, and the text that overrides each.
    pub vars: Vec<(String, String)>,
    pub overlays: Overlays,
    /// Compile again with the same ones, and what has not changed is not made again.
    pub resources: Arc<Resources>,
    /// Folders that the story may read from, beside the root of each of its files.
    pub allowed: Vec<PathBuf>,
    /// Whether only the headers of photos are read. That is far quicker, but damage inside one shows only when it is drawn.
    pub defers_decoding: bool,
}

impl Options {
    pub(crate) fn sources(&self) -> Sources {
        let mut sources = Sources::over(&self.overlays, self.resources.clone());
        sources.allow(&self.allowed);
        sources.defers_decoding = self.defers_decoding;
        sources
    }
}

/// A compiled story. If the report has errors, the timeline leaves out the actions that failed.
#[derive(Debug)]
pub struct Story {
    pub timeline: Timeline,
    pub report: Report,
}

pub fn compile(path: &Path, options: &Options) -> Story {
    on_large_stack(|| {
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

/// Runs a story only for the parts of one sprite. `None` if it makes no such sprite.
pub(crate) fn find_parts(path: &Path, options: &Options, search: &PartSearch) -> Option<SpriteParts> {
    on_large_stack(|| Compiler::new(None).searching(search).run(path, options));
    search.found()
}

/// Files, layers and vars each nest only so deep, but together that can exceed a small thread's stack.
fn on_large_stack<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(6 << 20, 32 << 20, run)
}
