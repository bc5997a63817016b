//! `segue play`.

use std::io::{self, Write};

use super::Failure;
use super::arguments::{DrawingArgs, PositionArgs, StoryArgs};
use crate::player::{self, Mode, MonitorOptions, Playback, PlayerSettings, Preview, Reloader, Revision, StartAt};
use crate::timeline::{StopIndex, Timeline};

#[derive(clap::Args)]
pub struct PlayArgs {
    #[command(flatten)]
    playback: WindowArgs,
    #[command(flatten)]
    place: PositionArgs,
}

/// What `play` and `present` have in common.
#[derive(clap::Args)]
pub(super) struct WindowArgs {
    #[command(flatten)]
    input: StoryArgs,
    #[command(flatten)]
    drawing: DrawingArgs,
    /// Show frame time, reload time and cache counts, and print their percentiles on exit
    #[arg(long)]
    stats: bool,
}

impl PlayArgs {
    pub(super) fn run(self) -> Result<(), Failure> {
        self.playback.show(&self.place, None, Preview::new)
    }
}

impl WindowArgs {
    pub fn show<M: Mode>(
        &self,
        place: &PositionArgs,
        talk: Option<MonitorOptions>,
        mode: impl FnOnce(Playback) -> M,
    ) -> Result<(), Failure> {
        let Self { input, drawing, stats } = self;
        let settings =
            PlayerSettings { file: input.file.clone(), size: drawing.size()?, backend: drawing.renderer, talk };
        // Watching comes first, so that a save during the first compile is not missed.
        let reloader = Reloader::new(&input.file, input.vars.options());
        let story = input.load();
        if !input.file.is_file() {
            return Err(Failure::Story);
        }
        let start = start(place, &story.timeline);
        // Errors may have cost the story some stops, which a save will bring back.
        if !story.report.has_errors() && !matches!(start, StartAt::HiddenStop(_)) {
            place.position(&story.timeline)?;
        }
        let mut mode = mode(Playback::new(Revision::new(story), start, *stats));
        player::run(&mut mode, reloader, settings)?;
        Ok(mode.playback().stats.iter().try_for_each(|stats| write!(io::stdout(), "{stats}"))?)
    }
}

/// A window opens a slide at its first stop.
fn start(place: &PositionArgs, timeline: &Timeline) -> StartAt {
    let slide = |name: &str| {
        let hidden = || Some(StartAt::HiddenStop(timeline.with_hidden.as_ref()?.stops_named(name)?.start));
        timeline.stops_named(name).map(|stops| StartAt::Stop(stops.start)).or_else(hidden)
    };
    let stop = place.stop.map(|number| StartAt::Stop(StopIndex(number as usize - 1)));
    place.slide.as_deref().and_then(slide).or(stop).or(place.at.map(StartAt::Time)).unwrap_or(StartAt::Beginning)
}
