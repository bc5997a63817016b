//! A story as files and streams.

mod frames;
mod output;
mod picture;
mod pipeline;

use std::io::Write;
use std::path::PathBuf;

pub use frames::Frames;
pub use output::write_whole;
pub use picture::write_picture;
pub use pipeline::Reel;

use crate::render::RenderError;
use pipeline::Rgba;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error("cannot write `{}`: {source}", path.display())]
    Write { path: PathBuf, source: std::io::Error },
}

/// Writes every frame as rows of RGBA with straight alpha.
pub fn write_raw(reel: Reel, out: &mut (impl Write + Send)) -> Result<(), ExportError> {
    reel.run(&Rgba, |_, pixels| out.write_all(pixels).map_err(|source| ExportError::Write { path: "-".into(), source }))
}
