//! A story as files and streams.

mod frames;
mod output;
mod picture;

use std::io::Write;
use std::path::PathBuf;

pub use frames::Frames;
pub use picture::write_picture;

use crate::render::{RenderError, Renderer};
use crate::scene::{self, MorphCache, Viewport};
use crate::timeline::Timeline;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error("cannot write `{}`: {source}", path.display())]
    Write { path: PathBuf, source: std::io::Error },
}

/// Writes every frame as rows of RGBA with straight alpha.
pub fn write_raw(
    timeline: &Timeline,
    frames: &Frames,
    viewport: Viewport,
    renderer: &mut Renderer,
    out: &mut dyn Write,
) -> Result<(), ExportError> {
    let mut cache = MorphCache::default();
    for index in 0..frames.len() {
        let list = scene::paint(timeline, &frames.position(index), viewport, &mut cache);
        out.write_all(renderer.render(&list)?).map_err(|source| ExportError::Write { path: "-".into(), source })?;
    }
    Ok(())
}
