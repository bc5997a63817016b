//! `segue frame`.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::Failure;
use super::arguments::{DrawingArgs, PositionArgs, StoryArgs};
use super::export::watch_for_interrupts;
use crate::compile::Story;
use crate::export::{check_targets, write_png, write_svg};
use crate::scene::{self, MorphCache};

#[derive(clap::Args)]
pub struct FrameArgs {
    #[command(flatten)]
    input: StoryArgs,
    /// The picture to write: a .png or .svg file
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true)]
    #[arg(value_parser = PathBufValueParser::new().try_map(picture))]
    output: PictureFile,
    #[command(flatten)]
    place: PositionArgs,
    #[command(flatten)]
    drawing: DrawingArgs,
}

#[derive(Clone)]
enum PictureFile {
    Png(PathBuf),
    Svg(PathBuf),
}

fn picture(path: PathBuf) -> Result<PictureFile, &'static str> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => Ok(PictureFile::Png(path)),
        Some("svg") => Ok(PictureFile::Svg(path)),
        _ => Err("name a .png or .svg file"),
    }
}

impl FrameArgs {
    pub(super) fn run(self) -> Result<(), Failure> {
        let Story { timeline, report } = self.input.load_valid()?;
        let (PictureFile::Png(path) | PictureFile::Svg(path)) = &self.output;
        check_targets([path.clone()], &report.sources)?;
        let position = self.place.position(&timeline)?.unwrap_or_else(|| timeline.end());
        let viewport = self.drawing.viewport(&timeline)?;
        watch_for_interrupts()?;
        Ok(match &self.output {
            PictureFile::Png(path) => {
                let list = scene::paint(&timeline, &position, viewport, &mut MorphCache::default());
                write_png(&list, self.drawing.renderer, path)
            }
            PictureFile::Svg(path) => write_svg(&timeline, &position, viewport, path),
        }?)
    }
}
