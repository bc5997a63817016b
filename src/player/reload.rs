//! The thread that compiles the story again after every save.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::watch::FileWatcher;
use super::{Revision, tell};
use crate::compile::{Options, compile};

pub struct Reloader {
    file: PathBuf,
    options: Options,
    /// The path of the working folder, which may come to name another folder than the one that the program is in.
    working_folder: PathBuf,
    watch: FileWatcher,
}

#[derive(Debug)]
pub struct Reload {
    pub revision: Arc<Revision>,
    /// When the save was over, if a save caused this.
    pub saved: Option<Instant>,
}

impl Reloader {
    /// Begins to watch the story's own file.
    pub fn new(file: &Path, options: Options) -> Self {
        let working_folder = std::env::current_dir().unwrap_or_default();
        Self { file: file.to_owned(), options, watch: FileWatcher::new(&working_folder.join(file)), working_folder }
    }

    /// Delivers the revisions after `first`, until `deliver` says that nobody wants any more.
    pub fn spawn(self, first: Arc<Revision>, deliver: impl FnMut(Reload) -> bool + Send + 'static) {
        std::thread::spawn(move || self.run(first, deliver));
    }

    fn run(mut self, mut latest: Arc<Revision>, mut deliver: impl FnMut(Reload) -> bool) -> Option<()> {
        let mut is_overdue = false;
        loop {
            // A file may have changed between being read and being watched.
            let is_unsure =
                self.watch.follow(latest.report.sources.wanted().map(|path| self.working_folder.join(path)));
            let save = (!is_unsure || self.watch.is_saving()).then(|| self.watch.next_save());
            if save.as_ref().is_some_and(|save| save.has_only_emptied()) && !latest.report.has_errors() {
                continue;
            }
            if self.file.is_relative() {
                // While the folder is gone, its path is watched for.
                _ = std::env::set_current_dir(&self.working_folder);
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
