//! The thread that compiles the story again after every save.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::watch::Watch;
use super::{Edition, PlayerError, tell};
use crate::compile::{Options, compile};

pub struct Reloader {
    file: PathBuf,
    options: Options,
    watch: Watch,
}

#[derive(Debug)]
pub struct Reload {
    pub edition: Arc<Edition>,
    /// When the save was over, if a save caused this.
    pub saved: Option<Instant>,
}

impl Reloader {
    /// Begins to watch the story's own file.
    pub fn new(file: &Path, options: Options) -> Result<Self, PlayerError> {
        Ok(Self { file: file.to_owned(), options, watch: Watch::new(file)? })
    }

    /// Delivers the editions after `first`, until `deliver` says that nobody wants any more.
    pub fn spawn(self, first: Arc<Edition>, deliver: impl FnMut(Reload) -> bool + Send + 'static) {
        std::thread::spawn(move || self.run(first, deliver));
    }

    fn run(mut self, mut latest: Arc<Edition>, mut deliver: impl FnMut(Reload) -> bool) -> Option<()> {
        let mut is_overdue = false;
        loop {
            // A file may have changed between being read and being watched.
            let save = if self.watch.follow(latest.report.sources.wanted()) && !self.watch.is_saving() {
                None
            } else {
                Some(self.watch.next_save()?)
            };
            if save.as_ref().is_some_and(|save| save.has_only_emptied()) && !latest.report.has_errors() {
                continue;
            }
            let edition = Edition::new(compile(&self.file, &self.options));
            // It may have read half of the next save. But files that never rest must be shown some time.
            is_overdue = self.watch.is_saving() && !is_overdue;
            if is_overdue || edition.is_blank() {
                continue;
            }
            deliver(Reload { edition: edition.clone(), saved: save.map(|save| save.ended) }).then_some(())?;
            self.report(&edition, &latest);
            latest = edition;
        }
    }

    /// Tells the terminal what is new.
    fn report(&self, edition: &Edition, before: &Edition) {
        if !edition.report.json().eq(before.report.json()) {
            edition.report.print();
        }
        if before.report.has_errors() && !edition.report.has_errors() {
            tell(format!("{} has no errors now", self.file.display()));
        }
    }
}
