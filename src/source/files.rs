//! The files that a story is read from.

use std::any::{Any, TypeId};
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Code, Diagnostic, MAX_FILE_BYTES, Result, nearest};
use crate::resources::Resources;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Where a span starts, counting from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: PathBuf,
    pub line: usize,
    pub column: usize,
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}:{}", self.file.display(), self.line, self.column)
    }
}

#[derive(Debug)]
struct Source {
    path: PathBuf,
    text: Arc<str>,
    line_starts: OnceLock<Vec<usize>>,
}

/// Texts that stand in for files, which then need not exist: an editor's unsaved changes.
#[derive(Clone, Debug, Default)]
pub struct Overlays(FxHashMap<PathBuf, Arc<str>>);

impl Overlays {
    pub fn of(path: &Path, text: &str) -> Self {
        let mut overlays = Self::default();
        overlays.insert(path, text);
        overlays
    }

    pub fn insert(&mut self, path: &Path, text: &str) {
        self.0.insert(real_path(path), text.into());
    }

    pub fn remove(&mut self, path: &Path) {
        self.0.remove(&real_path(path));
    }

    pub fn get(&self, path: &Path) -> Option<&Arc<str>> {
        if self.0.is_empty() { None } else { self.0.get(&real_path(path)) }
    }
}

/// The one spelling of a path, without links or `..`, also for a file that does not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through = |known: &Path| {
        let rest = absolute.strip_prefix(known).ok()?;
        Some(known.canonicalize().ok()?.components().chain(rest.components()).collect())
    };
    absolute.ancestors().find_map(through).unwrap_or_else(|| absolute.clone())
}

/// The text of every file read for one story.
#[derive(Debug, Default)]
pub struct Sources {
    pub resources: Arc<Resources>,
    texts: Vec<Source>,
    wanted: IndexSet<PathBuf>,
    /// What has been made from files, and where each was first named.
    made: FxHashMap<(TypeId, PathBuf), (Span, Result<Made>)>,
    overlays: Overlays,
    /// The content of `data:` URLs, under the paths that stand for them.
    embedded: FxHashMap<PathBuf, Vec<u8>>,
}

/// Something that has been made from a file.
pub type Made = Arc<dyn Any + Send + Sync>;

impl Sources {
    pub fn over(overlays: &Overlays, resources: Arc<Resources>) -> Self {
        Self { resources, overlays: overlays.clone(), ..Self::default() }
    }

    /// Adds text that stands for the file at `path`. Its line ends become `\n`.
    pub fn add(&mut self, path: &Path, text: &str) -> FileId {
        let text =
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() };
        self.texts.push(Source { path: path.to_owned(), text, line_starts: OnceLock::new() });
        FileId(self.texts.len() as u32 - 1)
    }

    /// Reads a text file. `named_at` is where the story names it.
    pub fn read_text(&mut self, path: &Path, named_at: Span) -> Result<FileId> {
        let bytes = self.read_bytes(path, named_at)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let file = self.add(path, &text);
        // UTF-16 without its byte-order mark can pass for UTF-8 that is full of NULs.
        let unreadable = |c| c == '\0' || malformed && c == char::REPLACEMENT_CHARACTER;
        match self.text(file).find(unreadable) {
            None => Ok(file),
            Some(at) => Err(Diagnostic::error(Code::Syntax, Span::new(file, at..at), "this file is not UTF-8 text")
                .hint("save it again with the encoding UTF-8")),
        }
    }

    pub fn read_bytes(&mut self, path: &Path, named_at: Span) -> Result<Vec<u8>> {
        if let Some(bytes) = self.embedded.get(path) {
            return Ok(bytes.clone());
        }
        self.want(path);
        let read = || -> io::Result<Vec<u8>> {
            if let Some(text) = self.overlays.get(path) {
                return Ok(text.as_bytes().to_vec());
            }
            // Opening a pipe or a device could block for ever.
            if !path.metadata()?.is_file() {
                return Err(io::Error::other("it is not a file"));
            }
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        let bytes = read().map_err(|error| unreadable(path, named_at, &error))?;
        if bytes.len() > MAX_FILE_BYTES {
            let message = format!("`{}` is larger than 64 MiB", path.display());
            return Err(Diagnostic::error(Code::Limit, named_at, message).hint("make it smaller, or split it"));
        }
        Ok(bytes)
    }

    /// Takes in the file that a `data:` URL holds, and gives a path by which to read it.
    pub fn embed(&mut self, url: &str, named_at: Span) -> Result<PathBuf> {
        let decoded = url.split_once(";base64,").and_then(|(_, data)| BASE64_STANDARD.decode(data).ok());
        let bytes = decoded.ok_or_else(|| {
            Diagnostic::error(Code::BadValue, named_at, "this `data:` URL does not hold base64")
                .hint("write `data:image/png;base64,` and then the encoded file")
        })?;
        let path = PathBuf::from(format!("data:{:016x}", FxBuildHasher.hash_one(&bytes)));
        self.embedded.insert(path.clone(), bytes);
        Ok(path)
    }

    /// What `make` makes from the file at `path`, only once however often the story names it.
    pub fn once<T: Any + Send + Sync>(
        &mut self,
        path: &Path,
        named_at: Span,
        make: impl FnOnce(&mut Self) -> Result<Arc<T>>,
    ) -> Result<Arc<T>> {
        let key = (TypeId::of::<T>(), path.to_owned());
        // An error may point at the name, so it answers only for that place.
        let made = match self.made.get(&key).filter(|(at, made)| made.is_ok() || *at == named_at) {
            Some((_, made)) => made.clone(),
            None => {
                let made = make(self).map(|made| made as Made);
                self.made.insert(key, (named_at, made.clone()));
                made
            }
        };
        Ok(made?.downcast().expect("the key holds the type"))
    }

    pub fn made(&self) -> impl Iterator<Item = Made> {
        self.made.values().filter_map(|(_, made)| made.as_ref().ok().cloned())
    }

    /// The YAML file that `name` means where it is written. The extension may be left off.
    pub fn find_yaml(&mut self, written_at: Span, name: &str) -> PathBuf {
        let candidates = ["", ".yaml", ".yml"].map(|extension| self.beside(written_at, &format!("{name}{extension}")));
        for candidate in &candidates {
            self.want(candidate);
            if self.exists(candidate) {
                return candidate.clone();
            }
        }
        let [as_written, with_extension, _] = candidates;
        if as_written.extension().is_some() { as_written } else { with_extension }
    }

    pub fn exists(&self, path: &Path) -> bool {
        path.is_file() || self.overlays.get(path).is_some()
    }

    /// Notes that the story depends on `path`, whether or not it exists.
    pub fn want(&mut self, path: &Path) {
        self.wanted.insert(path.to_owned());
    }

    /// Every path whose change could change the story, missing ones too.
    pub fn wanted(&self) -> impl Iterator<Item = &Path> {
        self.wanted.iter().map(PathBuf::as_path)
    }

    /// The file that `name` means where it is written: relative to the file that holds it.
    pub fn beside(&self, written_at: Span, name: &str) -> PathBuf {
        let file = self.path(written_at.file);
        // A story that is opened through a link finds its files beside the real one.
        let real = if file.is_symlink() { file.canonicalize().ok() } else { None };
        let folder = real.as_deref().unwrap_or(file).parent().unwrap_or(Path::new(""));
        folder.join(name.replace('\\', "/").trim_start_matches("./"))
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.texts[file.0 as usize].path
    }

    pub fn text(&self, file: FileId) -> &Arc<str> {
        &self.texts[file.0 as usize].text
    }

    pub fn place(&self, span: Span) -> Place {
        let (number, line) = self.line(span);
        let before = self.text(span.file).get(line.start..span.start as usize).unwrap_or_default();
        Place { file: self.path(span.file).to_owned(), line: number, column: before.chars().count() + 1 }
    }

    /// The number and the bytes of the line on which `span` starts.
    pub fn line(&self, span: Span) -> (usize, Range<usize>) {
        let Source { text, line_starts, .. } = &self.texts[span.file.0 as usize];
        let starts = line_starts
            .get_or_init(|| std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let number = starts.partition_point(|&start| start <= span.start as usize);
        (number, starts[number - 1]..starts.get(number).map_or(text.len(), |next| next - 1))
    }
}

fn unreadable(path: &Path, named_at: Span, error: &io::Error) -> Diagnostic {
    if error.kind() != io::ErrorKind::NotFound {
        return Diagnostic::error(Code::MissingFile, named_at, format!("cannot read `{}`: {error}", path.display()))
            .hint("check the name and the permissions");
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let neighbours =
        folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
    // An extension that they share would make any two short names look alike.
    let stem = |name: &Path| name.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let neighbours: Vec<String> = neighbours.collect();
    let near = nearest(&stem(path), neighbours.iter().map(|name| stem(name.as_ref())));
    let hint = match neighbours.iter().find(|name| Some(stem(name.as_ref())) == near) {
        Some(name) => format!("did you mean `{name}`?"),
        None => "check the name; a path in a story is relative to the file that names it".to_owned(),
    };
    Diagnostic::error(Code::MissingFile, named_at, format!("there is no file `{}`", path.display())).hint(hint)
}
