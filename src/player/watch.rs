//! Noticing that a file was saved, however that was done.
//!
//! A watch on a file dies when the file is replaced, so folders are watched, and their events filtered by name.
//! Watching is only the quick way: what it misses, or cannot watch at all, [`FileStamps`] finds within a second.

use std::path::{Component, Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::{FxHashMap, FxHashSet};

use super::stamps::FileStamps;

/// Only Linux says when a writer closes its file. Elsewhere a pause is the only sign that a save is over.
const REPORTS_CLOSING: bool = cfg!(target_os = "linux");
/// The pause that ends a save that looks whole.
const WHOLE_PAUSE: Duration = Duration::from_millis(if REPORTS_CLOSING { 2 } else { 10 });
/// The same for a save that only a scan has found.
const SCANNED_PAUSE: Duration = Duration::from_millis(100);
/// The pause after which a file that is still open, gone or empty is taken as it is.
const UNFINISHED_PAUSE: Duration = Duration::from_millis(600);
/// Files that are written without a pause are read this often.
const MAX_SAVE_TIME: Duration = Duration::from_secs(2);
const MAX_LINKS: usize = 40;

pub struct FileWatcher {
    /// `None` if the system has none to give.
    watcher: Option<RecommendedWatcher>,
    events: Receiver<notify::Result<Event>>,
    /// Keeps `events` open without a watcher.
    _sender: Sender<notify::Result<Event>>,
    stamps: FileStamps,
    has_warned: bool,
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
    /// Whether a scan found it, so that only another can tell when it is over.
    is_scanned: bool,
}

impl Save {
    pub fn has_only_emptied(&self) -> bool {
        !self.touched.is_empty() && self.touched.keys().all(|path| is_empty(path))
    }

    /// When it is over, unless more happens.
    fn deadline(&self) -> Instant {
        let pause = match self.looks_whole() {
            true if self.is_scanned => SCANNED_PAUSE,
            true => WHOLE_PAUSE,
            false => UNFINISHED_PAUSE,
        };
        (self.ended + pause).min(self.began + MAX_SAVE_TIME)
    }

    fn looks_whole(&self) -> bool {
        self.touched.iter().all(|(path, is_open)| !is_open && path.exists() && !is_empty(path))
    }
}

fn is_empty(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.is_file() && found.len() == 0)
}

impl FileWatcher {
    /// Begins with the story's own file.
    pub fn new(story: &Path) -> Self {
        let (sender, events) = mpsc::channel();
        // Reading a file is an event too by default, and then each compile would cause the next.
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let watcher = RecommendedWatcher::new(sender.clone(), config).inspect_err(warn_of_slowness).ok();
        let mut this = Self {
            has_warned: watcher.is_none(),
            watcher,
            events,
            _sender: sender,
            stamps: FileStamps::new(),
            home: story.canonicalize().ok().and_then(|story| Some(story.parent()?.to_owned())),
            entries: FxHashSet::default(),
            folders: FxHashSet::default(),
            save: None,
        };
        this.follow([story.to_owned()]);
        this
    }

    /// Watches for these absolute paths and no others. Says whether any is new, so that its change may have been missed.
    pub fn follow(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> bool {
        let before = std::mem::take(&mut self.entries);
        for path in paths {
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
        let has_grown = !self.entries.is_subset(&before) || !folders.is_subset(&self.folders);
        if let Some(watcher) = &mut self.watcher {
            for stale in self.folders.difference(&folders) {
                // The watch of a deleted folder has gone already.
                _ = watcher.unwatch(stale);
            }
            for new in folders.difference(&self.folders) {
                // Linux may have no watch left, and macOS gives a program about twenty.
                if let Err(error) = watcher.watch(new, RecursiveMode::NonRecursive)
                    && new.is_dir()
                    && !std::mem::replace(&mut self.has_warned, true)
                {
                    warn_of_slowness(&error);
                }
            }
        }
        self.stamps.follow(self.entries.iter().chain(&folders));
        self.folders = folders;
        has_grown
    }

    /// Waits for the next save to be over.
    pub fn next_save(&mut self) -> Save {
        loop {
            let deadline = self.save.as_ref().map_or(self.stamps.next_scan, Save::deadline);
            let left = deadline.checked_duration_since(Instant::now());
            if let Some(event) = left.and_then(|left| self.events.recv_timeout(left).ok()) {
                self.note(event);
                continue;
            }
            if self.save.as_ref().is_none_or(|save| save.is_scanned) {
                self.scan();
            }
            if let Some(save) = self.save.take_if(|save| save.deadline() <= deadline) {
                self.stamps.accept(|path| path.ancestors().any(|path| save.touched.contains_key(path)));
                return save;
            }
        }
    }

    fn scan(&mut self) {
        for path in self.stamps.scan() {
            self.touch(&path, true);
            self.continue_save().is_scanned = true;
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
        self.continue_save();
        for path in paths {
            let is_open = self.touch(path, replaces);
            match event.kind {
                EventKind::Modify(ModifyKind::Data(_)) => *is_open = REPORTS_CLOSING,
                EventKind::Access(AccessKind::Close(_)) => *is_open = false,
                _ => *is_open &= !replaces,
            }
        }
    }

    fn continue_save(&mut self) -> &mut Save {
        let now = Instant::now();
        let save = self.save.get_or_insert_with(|| Save {
            began: now,
            ended: now,
            touched: FxHashMap::default(),
            is_scanned: false,
        });
        save.ended = now;
        save
    }

    /// Adds a path to the save. Returns whether its writer has it open.
    fn touch(&mut self, path: &Path, may_be_replaced: bool) -> &mut bool {
        // What takes a folder's place has to be watched anew.
        for gone in self.folders.extract_if(|folder| may_be_replaced && folder.starts_with(path)) {
            _ = self.watcher.as_mut().map(|watcher| watcher.unwatch(&gone));
        }
        self.continue_save().touched.entry(path.to_owned()).or_default()
    }
}

fn warn_of_slowness(error: &notify::Error) {
    super::tell(format!("warning: a save may take a second to show, because files cannot be watched: {error}"));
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
