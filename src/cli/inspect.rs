//! `segue inspect`.

use std::io::{self, BufWriter, Write};

use super::Failure;
use super::arguments::{StoryArgs, at_slide, at_stop, rate, time};
use crate::export::Frames;
use crate::motion::Ticks;
use crate::scene::{MorphCache, inspect};
use crate::timeline::Position;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("positions").args(["at", "stop", "slide", "fps"]))]
pub struct InspectArgs {
    #[command(flatten)]
    input: StoryArgs,
    /// Times, separated by commas [default: the end]
    #[arg(long, value_name = "TIME", value_parser = time, value_delimiter = ',')]
    at: Vec<Ticks>,
    /// Stops, counting from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), value_delimiter = ',')]
    stop: Vec<u32>,
    /// Slides, by their numbers or names
    #[arg(long, value_name = "SLIDE", value_delimiter = ',')]
    slide: Vec<String>,
    /// Every frame at this rate, from the start to the end
    #[arg(long, value_parser = rate)]
    fps: Option<f64>,
}

impl InspectArgs {
    pub(super) fn run(self) -> Result<(), Failure> {
        let story = self.input.load();
        let timeline = &story.timeline;
        let stops = self.stop.iter().map(|stop| at_stop(timeline, *stop));
        let slides = self.slide.iter().map(|slide| at_slide(timeline, slide));
        let mut listed: Vec<Position> = stops.chain(slides).collect::<Result<_, _>>()?;
        listed.extend(self.at.iter().map(|at| timeline.at(*at)));
        listed.extend((listed.is_empty() && self.fps.is_none()).then(|| timeline.end()));
        let frames = self.fps.map(|fps| Frames::unheld(timeline, fps));
        let frames =
            frames.into_iter().flat_map(|mut frames| (0..frames.count()).map(move |frame| frames.seek(frame).clone()));
        let (mut cache, mut out) = (MorphCache::default(), BufWriter::new(io::stdout().lock()));
        for position in listed.into_iter().chain(frames) {
            writeln!(out, "{}", inspect(timeline, &position, &mut cache))?;
        }
        out.flush()?;
        if story.report.has_errors() { Err(Failure::Story) } else { Ok(()) }
    }
}
