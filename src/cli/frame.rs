//! `segue frame`.

use std::path::PathBuf;

use super::Failure;
use super::arguments::{Input, Output, Place};
use crate::export::write_picture;
use crate::render::Renderer;
use crate::scene::{self, MorphCache};

#[derive(clap::Args)]
pub struct Frame {
    #[command(flatten)]
    input: Input,
    /// The picture to write: a .png file
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true, value_parser = picture_path)]
    output: PathBuf,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    drawing: Output,
}

fn picture_path(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text))
        .filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("png")))
        .ok_or("name a .png file")
}

impl Frame {
    pub(super) fn run(self) -> Result<(), Failure> {
        let timeline = self.input.load_valid()?;
        let position = self.place.position(&timeline)?.unwrap_or_else(|| timeline.end());
        let list = scene::paint(&timeline, &position, self.drawing.viewport(&timeline)?, &mut MorphCache::default());
        Ok(write_picture(&list, &mut Renderer::new(self.drawing.renderer)?, &self.output)?)
    }
}
