//! `segue frame`.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::Failure;
use super::arguments::{Input, Output, Place};
use super::export::watch_for_interrupts;
use crate::compile::Story;
use crate::export::{check_targets, write_png, write_svg};
use crate::scene::{self, MorphCache};

#[derive(clap::Args)]
pub struct Frame {
    #[command(flatten)]
    input: Input,
    /// The picture to write: a .png or .svg file
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true)]
    #[arg(value_parser = PathBufValueParser::new().try_map(picture))]
    output: Picture,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    drawing: Output,
}

#[derive(Clone)]
enum Picture {
    Png(PathBuf),
    Svg(PathBuf),
}

fn picture(path: PathBuf) -> Result<Picture, &'static str> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => Ok(Picture::Png(path)),
        Some("svg") => Ok(Picture::Svg(path)),
        _ => Err("name a .png or .svg file"),
    }
}

impl Frame {
    pub(super) fn run(self) -> Result<(), Failure> {
        let Story { timeline, report } = self.input.load_valid()?;
        let (Picture::Png(path) | Picture::Svg(path)) = &self.output;
        check_targets([path.clone()], &report.sources)?;
        let position = self.place.position(&timeline)?.unwrap_or_else(|| timeline.end());
        let viewport = self.drawing.viewport(&timeline)?;
        watch_for_interrupts()?;
        Ok(match &self.output {
            Picture::Png(path) => {
                let list = scene::paint(&timeline, &position, viewport, &mut MorphCache::default());
                write_png(&list, self.drawing.renderer, path)
            }
            Picture::Svg(path) => write_svg(&timeline, &position, viewport, path),
        }?)
    }
}
