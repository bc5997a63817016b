//! `segue export`.

use std::io::{self, IsTerminal};

use super::Failure;
use super::arguments::{Input, Output, rate, time};
use crate::export::{Frames, Reel, write_raw};
use crate::motion::Ticks;

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    input: Input,
    /// `-` for raw RGBA on standard output
    #[arg(short, long, value_name = "OUT", value_parser = ["-"], allow_hyphen_values = true)]
    output: String,
    /// Frames per second
    #[arg(long, default_value = "60", value_parser = rate)]
    fps: f64,
    /// How long each stop but the last is held
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = time)]
    hold: Ticks,
    #[command(flatten)]
    drawing: Output,
}

impl Export {
    pub(super) fn run(self) -> Result<(), Failure> {
        let timeline = self.input.load_valid()?;
        if io::stdout().is_terminal() {
            return Err(Failure::Other(
                "raw frames are not for a terminal; pipe them to a program or a file".to_owned(),
            ));
        }
        let frames = Frames::new(&timeline, self.fps, self.hold.min(Ticks::LIMIT));
        let (viewport, backend) = (self.drawing.viewport(&timeline)?, self.drawing.renderer);
        let reel =
            Reel { range: 0..frames.len(), frames, viewport, backend, progress: indicatif::ProgressBar::hidden() };
        Ok(write_raw(reel, &mut unbuffered_stdout()?)?)
    }
}

/// The standard library's `stdout` would search every frame for line ends.
fn unbuffered_stdout() -> io::Result<std::fs::File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(Into::into)
}
