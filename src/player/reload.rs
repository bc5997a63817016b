//! The thread that compiles the story again after every save.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::watch::Watch;
use super::{PlayerError, Revision, tell};
use crate::compile::{Options, compile};

pub struct Reloader {
    file: PathBuf,
    options: Options,
    watch: Watch,
}

#[derive(Debug)]
pub struct Reload {
    pub revision: Arc<Revision>,
    /// When the save was over, if a save caused this.
    pub saved: Option<Instant>,
}

impl Reloader {
    /// Begins to watch the story's own file.
    pub fn new(file: &Path, options: Options) -> Result<Self, PlayerError> {
        Ok(Self { file: file.to_owned(), options, watch: Watch::new(file)? })
    }

    /// Delivers the revisions after `first`, until `deliver` says that nobody wants any more.
    pub fn spawn(self, first: Arc<Revision>, deliver: impl FnMut(Reload) -> bool + Send + 'static) {
        std::thread::spawn(move || self.run(first, deliver));
    }

    fn run(mut self, mut latest: Arc<Revision>, mut deliver: impl FnMut(Reload) -> bool) -> Option<()> {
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
            let revision = Revision::new(compile(&self.file, &self.options));
            // It may have read half of the next save. But files that never rest must be shown some time.
            is_overdue = self.watch.is_saving() && !is_overdue;
            if is_overdue || revision.is_blank() {
                continue;
            }
            deliver(Reload { revision: revision.clone(), saved: save.map(|save| save.ended) }).then_some(())?;
            self.report(&revision, &latest);
            latest = revision;
        }
    }

    /// Tells the terminal what is new.
    fn report(&self, revision: &Revision, before: &Revision) {
        if !revision.report.json().eq(before.report.json()) {
            revision.report.print();
        }
        if before.report.has_errors() && !revision.report.has_errors() {
            tell(format!("{} has no errors now", self.file.display()));
        }
    }
}
