//! The clips and sounds that have been probed, so that a reload runs no program.
//!
//! `ffprobe` takes one file, and most of its time goes to starting. The compiler meets files one by one, so when it meets
//! a new one, the others of that extension which the same text mentions are probed along with it, on all cores.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use indexmap::IndexSet;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Media;
use super::probe::{MediaProbe, ProbeFault};
use crate::assets::hash;
use crate::source::{Sources, Span, real_path};

/// What may stand before a file's name in YAML, Markdown or HTML.
const NAME_OPENERS: [char; 10] = [' ', '"', '\'', '(', '[', '{', ',', '=', '<', '\t'];
/// In bytes.
const LONGEST_NAME: usize = 256;
/// How many possible names are looked for on the disk, for one new file.
const MAX_LOOKUPS: usize = 10_000;

/// A file that can be read, as it is now.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct MediaFile {
    real_path: PathBuf,
    /// It changes when the file does.
    id: u64,
    /// How a message speaks of it.
    pub subject: String,
}

/// By the real path.
#[derive(Default)]
struct ProbedFiles(Mutex<FxHashMap<PathBuf, ProbedFile>>);

#[derive(Clone)]
struct ProbedFile {
    /// The file's when it was probed.
    id: u64,
    /// `None` if that failed.
    media: Option<Arc<Media>>,
}

impl MediaFile {
    pub fn at(path: &Path) -> Option<Self> {
        let found = path.metadata().ok().filter(|found| found.is_file() && std::fs::File::open(path).is_ok())?;
        let real_path = real_path(path);
        let id = hash((&real_path, found.len(), found.modified().ok()));
        Some(Self { real_path, id, subject: format!("`{}`", path.display()) })
    }

    /// What it holds. A file that has failed is tried again, since the cause may have been ffmpeg's.
    pub fn media(&self, named_at: Span, sources: &Sources) -> Result<Arc<Media>, ProbeFault> {
        let probed = sources.resources.table::<ProbedFiles>();
        if let Some(known) = probed.get(self) {
            return known.media.map_or_else(|| probed.probe(self), Ok);
        }
        let mut others = self.mentioned_alike(named_at, sources);
        others.retain(|other| other.id != self.id && probed.get(other).is_none());
        let helpers = thread::available_parallelism().map_or(1, NonZero::get).min(others.len());
        let queue = Mutex::new(others.iter());
        let next = || queue.lock().next();
        // Not rayon's threads, which a window needs for its frames meanwhile.
        thread::scope(|scope| {
            for _ in 0..helpers {
                // A file that is left out, or that fails, is probed when the story comes to it.
                _ = thread::Builder::new().spawn_scoped(scope, || {
                    while let Some(other) = next() {
                        _ = probed.probe(other);
                    }
                });
            }
            probed.probe(self)
        })
    }

    /// The files of its extension that the text around `named_at` mentions, and has the right to read.
    fn mentioned_alike(&self, named_at: Span, sources: &Sources) -> IndexSet<Self> {
        let Some(extension) = self.real_path.extension().and_then(|extension| extension.to_str()) else {
            return IndexSet::new();
        };
        let text = sources.text(named_at.file);
        let mut lookups = 0..MAX_LOOKUPS;
        let mut file_ending_at = |end: usize| {
            possible_names(&text[..end]).zip(&mut lookups).find_map(|(name, _)| {
                let path = sources.beside(named_at, name);
                sources.check_root(&path, named_at).ok().and_then(|()| Self::at(&path))
            })
        };
        let ending = format!(".{extension}");
        text.match_indices(&ending).take(MAX_LOOKUPS).filter_map(|(at, _)| file_ending_at(at + ending.len())).collect()
    }
}

/// The ends of a text that may be a file's name, shortest first. A name may have spaces and brackets of its own.
fn possible_names(text: &str) -> impl Iterator<Item = &str> {
    let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_NAME))..];
    let line = tail.rsplit('\n').next().unwrap_or_default();
    line.rmatch_indices(NAME_OPENERS).map(move |(at, _)| &line[at + 1..])
}

impl ProbedFiles {
    /// `None` unless the file has been probed as it is now.
    fn get(&self, file: &MediaFile) -> Option<ProbedFile> {
        self.0.lock().get(&file.real_path).filter(|known| known.id == file.id).cloned()
    }

    fn probe(&self, file: &MediaFile) -> Result<Arc<Media>, ProbeFault> {
        let probe = MediaProbe::of(&file.real_path, &file.subject);
        let media = probe.and_then(|probe| Media::new(file.id, &probe)).map(Arc::new);
        self.0.lock().insert(file.real_path.clone(), ProbedFile { id: file.id, media: media.as_ref().ok().cloned() });
        media
    }
}
