//! Lottie animations as stories.
//!
//! 1. [`json`] reads the file, and [`keyframes`] turns each of its properties into a [`signal`], a function of time.
//! 2. [`layers`], [`shapes`] and their kin work out from those signals what each property of a sprite has to be.
//! 3. [`fit`] finds tweens that follow such a signal: the file's own keyframes where they do, and shorter ones where
//!    the two formats differ.
//! 4. [`yaml`] writes the tree of sprites, and their tweens in time order.

mod fit;
mod image;
mod job;
mod json;
mod keyframes;
mod layers;
mod masks;
mod outline;
mod package;
mod paint;
mod shapes;
mod signal;
mod sprite;
mod style;
mod transform;
mod trim;
mod value;
mod yaml;

use std::path::Path;

use crate::source::{Code, Diagnostic, FileId, Result, Sources};
use job::{Job, LayerReader};
use package::DotLottie;
pub use package::{is_package, read_text};

pub struct Imported {
    /// As YAML.
    pub story: String,
    /// What is left out of it.
    pub warnings: Vec<Diagnostic>,
}

/// Translates the animation in `file`. The story names its images as seen from `story_path`.
pub fn import(sources: &mut Sources, file: FileId, story_path: &Path) -> Result<Imported> {
    let root = json::parse(sources.text(file), file)?;
    let mut archive = DotLottie::of(file, sources);
    let extras = archive.as_mut().and_then(DotLottie::extras).map(|extras| {
        Diagnostic::warning(
            Code::LeftOut,
            root.span,
            format!("only one animation of this archive is read, without {extras}"),
        )
        .hint("export the animation that you want as Lottie JSON")
    });
    let job = Job::new(&root, archive, sources, story_path)?;
    let sprites = stacker::maybe_grow(4 << 20, 16 << 20, || LayerReader::new(&job).composition(&root))?;
    let story = yaml::write(&job, &sprites)?;
    let (warnings, wanted) = (extras.into_iter().chain(job.take_warnings()).collect(), job.wanted.take());
    wanted.iter().for_each(|path| sources.want(path));
    Ok(Imported { story, warnings })
}
