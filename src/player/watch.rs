//! Noticing that a file was saved, however that was done.
//!
//! A watch on a file dies when the file is replaced, so folders are watched, and their events filtered by name.

use std::path::{Component, Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::{FxHashMap, FxHashSet};

/// Only Linux says when a writer closes its file. Elsewhere a pause is the only sign that a save is over.
const REPORTS_CLOSING: bool = cfg!(target_os = "linux");
/// The pause that ends a save that looks whole.
const QUIET: Duration = Duration::from_millis(if REPORTS_CLOSING { 2 } else { 10 });
/// The pause after which a file that is still open, gone or empty is taken as it is.
const PATIENCE: Duration = Duration::from_millis(600);
/// Files that are written without a pause are read this often.
const LONGEST_SAVE: Duration = Duration::from_secs(2);
const MAX_LINKS: usize = 40;

pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// The story's folder. Any folder inside it may be replaced as a whole.
    home: Option<PathBuf>,
    /// The paths whose change matters. The folder of each is real, and has no links in it.
    entries: FxHashSet<PathBuf>,
    folders: FxHashSet<PathBuf>,
    save: Option<Save>,
}

/// Changes that belong together.
pub struct Save {
    began: Instant,
    pub ended: Instant,
    /// Each path, and whether its writer still has it open.
    touched: FxHashMap<PathBuf, bool>,
}

impl Save {
    pub fn has_only_emptied(&self) -> bool {
        !self.touched.is_empty() && self.touched.keys().all(|path| is_empty(path))
    }

    fn looks_whole(&self) -> bool {
        self.touched.iter().all(|(path, is_open)| !is_open && path.exists() && !is_empty(path))
    }
}

fn is_empty(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.is_file() && found.len() == 0)
}

impl Watch {
    /// Begins with the story's own file.
    pub fn new(story: &Path) -> notify::Result<Self> {
        let (sender, events) = mpsc::channel();
        // Reading a file is an event too by default, and then each compile would cause the next.
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let watcher = RecommendedWatcher::new(sender, config)?;
        let home = story.canonicalize().ok().and_then(|story| Some(story.parent()?.to_owned()));
        let (entries, folders) = Default::default();
        let mut watch = Self { watcher, events, home, entries, folders, save: None };
        watch.follow([story]);
        Ok(watch)
    }

    /// Watches for these paths and no others. Says whether any is new, so that its change may have been missed.
    pub fn follow<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) -> bool {
        let before = std::mem::take(&mut self.entries);
        for path in paths.into_iter().filter_map(|path| std::path::absolute(path).ok()) {
            add_entries(&path, MAX_LINKS, &mut self.entries);
        }
        let is_inside =
            |path: &&Path| path.parent().zip(self.home.as_ref()).is_some_and(|(it, home)| it.starts_with(home));
        let between: Vec<_> = self
            .entries
            .iter()
            .flat_map(|entry| entry.ancestors().skip(1).take_while(is_inside))
            .map(Path::to_owned)
            .collect();
        self.entries.extend(between);
        let folders: FxHashSet<_> =
            self.entries.iter().filter_map(|entry| entry.parent()).map(Path::to_owned).collect();
        for stale in self.folders.difference(&folders) {
            // The watch of a deleted folder has gone already.
            _ = self.watcher.unwatch(stale);
        }
        let mut has_grown = !self.entries.is_subset(&before);
        for new in folders.difference(&self.folders) {
            has_grown = true;
            match self.watcher.watch(new, RecursiveMode::NonRecursive) {
                Err(error) if new.is_dir() => super::tell(format!("warning: saves will not be noticed: {error}")),
                _ => {}
            }
        }
        self.folders = folders;
        has_grown
    }

    /// Waits for the next save to be over. `None` if watching has broken down.
    pub fn next_save(&mut self) -> Option<Save> {
        loop {
            let event = match &self.save {
                None => self.events.recv().ok()?,
                Some(save) => {
                    let pause = if save.looks_whole() { QUIET } else { PATIENCE };
                    let over = (save.ended + pause).min(save.began + LONGEST_SAVE);
                    let left = over.checked_duration_since(Instant::now());
                    match left.and_then(|left| self.events.recv_timeout(left).ok()) {
                        Some(event) => event,
                        None => return self.save.take(),
                    }
                }
            };
            self.note(event);
        }
    }

    /// Whether another save has begun since the last was over.
    pub fn is_saving(&mut self) -> bool {
        while let Ok(event) = self.events.try_recv() {
            self.note(event);
        }
        self.save.is_some()
    }

    fn note(&mut self, event: notify::Result<Event>) {
        let Ok(event) = event else { return };
        let replaces = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        // A folder matters when it comes or goes, and not for whatever else changes in it.
        let matters = |path: &&PathBuf| match self.folders.contains(*path) {
            true => replaces || event.kind.is_create() && self.entries.contains(*path),
            false => self.entries.contains(*path),
        };
        let paths: Vec<_> = event.paths.iter().filter(matters).collect();
        if paths.is_empty() && !event.need_rescan() {
            return;
        }
        let now = Instant::now();
        let save = self.save.get_or_insert_with(|| Save { began: now, ended: now, touched: FxHashMap::default() });
        save.ended = now;
        for path in paths {
            // What takes a folder's place has to be watched anew.
            for gone in self.folders.extract_if(|folder| replaces && folder.starts_with(path)) {
                _ = self.watcher.unwatch(&gone);
            }
            let is_open = save.touched.entry(path.clone()).or_default();
            match event.kind {
                EventKind::Modify(ModifyKind::Data(_)) => *is_open = REPORTS_CLOSING,
                EventKind::Access(AccessKind::Close(_)) => *is_open = false,
                _ => *is_open &= !replaces,
            }
        }
    }
}

/// Adds what decides where a path leads: each link on the way, and its last part or the first that is missing.
fn add_entries(path: &Path, links_left: usize, entries: &mut FxHashSet<PathBuf>) {
    let (mut reached, mut parts) = (PathBuf::new(), path.components());
    while let Some(part) = parts.next() {
        // No part before this one was a link, so `..` means what it seems to.
        if part == Component::ParentDir {
            reached.pop();
            continue;
        }
        reached.push(part);
        let target = reached.read_link().ok();
        let is_passed = target.is_none() && (reached.is_dir() || !reached.has_root());
        if is_passed && parts.clone().next().is_some() {
            continue;
        }
        match target.zip(links_left.checked_sub(1)) {
            Some((target, left)) => {
                let onward: PathBuf = reached.with_file_name("").join(target).components().chain(parts).collect();
                add_entries(&onward, left, entries);
            }
            // Where case is ignored, events have the name as it is stored.
            None => entries.extend(reached.canonicalize()),
        }
        entries.insert(reached);
        return;
    }
}
