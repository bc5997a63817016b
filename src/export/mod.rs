//! A story as files and streams.

mod captions;
mod clips;
mod document;
mod ffmpeg;
mod frames;
mod gif;
mod html;
mod interrupt;
mod output;
mod pdf;
mod picture;
mod pipeline;
mod pptx;
mod sound;
mod transparency;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use self::gif::{MAX_GIF_FPS, write_gif};
pub use captions::{CaptionFormat, write_captions};
pub use document::DocumentJob;
pub use ffmpeg::{Video, write_video};
pub use frames::Frames;
pub use html::write_html;
pub use interrupt::clean_up_on_interrupt;
pub use output::{check_targets, write_bytes};
pub use pdf::write_pdf;
pub use picture::{MAX_WHOLE_AREA, Numbering, write_numbered, write_png, write_svg};
pub use pipeline::ExportJob;
pub use pptx::write_pptx;
pub use sound::write_wav;

use crate::assets::media::program::HOW_TO_INSTALL;
use crate::render::RenderError;
use pipeline::Rgba;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error("cannot write `{}`: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("the story reads `{}`, so no output may take its place; name another", .0.display())]
    IsInput(PathBuf),
    #[error("`{}` is read-only, so no output may take its place; name another, or remove it", .0.display())]
    ReadOnly(PathBuf),
    #[error("cannot write to standard output: {0}")]
    Stream(io::Error),
    #[error("{0}")]
    Sound(String),
    #[error("there is nothing to caption; captions are the `notes` of the slides and pauses that have a `voice`")]
    NoCaptions,
    #[error(
        "video needs `ffmpeg`, which is not on the PATH; {HOW_TO_INSTALL}, or export a .gif, .html or numbered .png files"
    )]
    NoFfmpeg,
    #[error("cannot write `{}`: ffmpeg {failure}", path.display())]
    Ffmpeg { path: PathBuf, failure: String },
}

impl ExportError {
    /// For `map_err`.
    fn writing(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |source| Self::Write { path: path.to_owned(), source }
    }
}

/// Tells the terminal, if that is still there.
fn warn(message: &str) {
    _ = writeln!(io::stderr(), "warning: {message}");
}

/// Writes every frame as rows of RGBA with straight alpha.
pub fn write_raw(job: ExportJob, out: &mut (impl Write + Send)) -> Result<(), ExportError> {
    job.run(&Rgba, |_, pixels| out.write_all(pixels).map_err(ExportError::Stream))
}
