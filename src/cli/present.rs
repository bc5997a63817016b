//! `segue present`.

use super::Failure;
use super::arguments::PositionArgs;
use super::play::WindowArgs;
use crate::player::{MonitorOptions, Talk};

#[derive(clap::Args)]
pub struct PresentArgs {
    #[command(flatten)]
    playback: WindowArgs,
    #[command(flatten)]
    place: PositionArgs,
    /// Stay out of full screen
    #[arg(long)]
    windowed: bool,
    /// Open the presenter view even without a second monitor
    #[arg(long)]
    presenter: bool,
    /// The audience's monitor: its name, or its number from 1 [default: one that is not the primary]
    #[arg(long, value_name = "MONITOR")]
    monitor: Option<String>,
}

impl PresentArgs {
    pub(super) fn run(self) -> Result<(), Failure> {
        let presenter = self.presenter.then_some(true);
        let talk = MonitorOptions { monitor: self.monitor, presenter, is_windowed: self.windowed, is_swapped: false };
        self.playback.show(&self.place, Some(talk), Talk::new)
    }
}
