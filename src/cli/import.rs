//! `segue import`.

use std::path::PathBuf;

use super::Failure;
use super::arguments::AllowArgs;
use super::export::watch_for_interrupts;
use crate::export::{check_targets, write_bytes};
use crate::lottie;
use crate::source::{Report, Span};

#[derive(clap::Args)]
pub struct ImportArgs {
    /// The Lottie animation: `.json`, `.lottie` or `.tgs`
    #[arg(value_name = "IN.json")]
    input: PathBuf,
    /// The story to write
    #[arg(short, long, value_name = "OUT.yaml")]
    output: PathBuf,
    /// Overwrite the story if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    allow: AllowArgs,
}

impl ImportArgs {
    pub(super) fn run(self) -> Result<(), Failure> {
        if !self.force && self.output.symlink_metadata().is_ok() {
            return Err(Failure::Other(format!("`{}` exists; add `--force` to overwrite it", self.output.display())));
        }
        let mut sources = self.allow.options().sources();
        let nowhere = Span::new(sources.add(&self.input, ""), 0..0);
        let file = lottie::read_text(&mut sources, &self.input, nowhere);
        let (story, diagnostics) = match file.and_then(|file| lottie::import(&mut sources, file, &self.output)) {
            Ok(imported) => (Some(imported.story), imported.warnings),
            Err(error) => (None, vec![error]),
        };
        let report = Report { diagnostics, sources };
        report.print();
        let story = story.ok_or(Failure::Story)?;
        check_targets([self.output.clone()], &report.sources)?;
        watch_for_interrupts()?;
        Ok(write_bytes(&self.output, story.as_bytes())?)
    }
}
