//! Finding changes by looking at files, for where the system reports none.
//!
//! A network folder, WSL's `/mnt/c` and a container's shared folder accept a watch and then stay silent, and nothing
//! tells them from other folders. So every file is looked at now and then, whether or not it is watched.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxHashMap;

const MIN_INTERVAL: Duration = Duration::from_millis(500);
const MAX_INTERVAL: Duration = Duration::from_secs(5);
/// Where looking is slow, it is done so much less often that it takes only one part in this many of the time.
const REST_PER_SCAN: u32 = 100;

/// What is known of some paths from their metadata.
pub struct FileStamps {
    /// `None` for a path that is not there.
    known: FxHashMap<PathBuf, Option<FileStamp>>,
    pub next_scan: Instant,
}

#[derive(PartialEq)]
struct FileStamp {
    /// Tells a file or folder from another that was put in its place.
    identity: (u64, Option<SystemTime>),
    /// A folder has none, since what else it holds does not matter.
    contents: Option<(u64, Option<SystemTime>)>,
}

impl FileStamp {
    fn of(path: &Path) -> Option<Self> {
        let found = path.symlink_metadata().ok()?;
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&found);
        #[cfg(not(unix))]
        let inode = 0;
        let contents = (!found.is_dir()).then(|| (found.len(), found.modified().ok()));
        Some(Self { identity: (inode, found.created().ok()), contents })
    }
}

impl FileStamps {
    pub fn new() -> Self {
        Self { known: FxHashMap::default(), next_scan: Instant::now() + MIN_INTERVAL }
    }

    /// Keeps track of these paths and no others. New ones are taken as they are now.
    pub fn follow<'a>(&mut self, paths: impl IntoIterator<Item = &'a PathBuf>) {
        let mut before = std::mem::take(&mut self.known);
        for path in paths {
            self.known
                .entry(path.clone())
                .or_insert_with(|| before.remove(path).unwrap_or_else(|| FileStamp::of(path)));
        }
    }

    /// Takes the chosen paths as they are now, because their change is known already.
    pub fn accept(&mut self, is_chosen: impl Fn(&Path) -> bool) {
        for (path, stamp) in self.known.iter_mut().filter(|(path, _)| is_chosen(path)) {
            *stamp = FileStamp::of(path);
        }
    }

    /// The paths that have changed since they were last looked at.
    pub fn scan(&mut self) -> Vec<PathBuf> {
        let began = Instant::now();
        let mut changed = Vec::new();
        for (path, stamp) in &mut self.known {
            if std::mem::replace(stamp, FileStamp::of(path)) != *stamp {
                changed.push(path.clone());
            }
        }
        self.next_scan = Instant::now() + (began.elapsed() * REST_PER_SCAN).clamp(MIN_INTERVAL, MAX_INTERVAL);
        changed
    }
}
