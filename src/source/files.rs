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
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::root::{Root, real_path};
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
struct SourceFile {
    path: PathBuf,
    text: Arc<str>,
    line_starts: OnceLock<Vec<usize>>,
    /// `None` for what the user typed in the command, which may name any file.
    root: OnceLock<Option<Root>>,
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

/// The text of every file read for one story.
#[derive(Debug, Default)]
pub struct Sources {
    pub resources: Arc<Resources>,
    /// Whether a photo is left to be decoded when it is drawn, so that damage inside it shows only then.
    pub defers_decoding: bool,
    /// The real paths of the folders that every file may read from.
    allowed: Vec<PathBuf>,
    /// The paths that each file has been found to have the right to read.
    admitted: FxHashSet<(FileId, PathBuf)>,
    /// The first stands for the file that was opened.
    texts: Vec<SourceFile>,
    wanted: IndexSet<PathBuf>,
    /// What has been made from files, and where each was first named.
    made: IndexMap<(TypeId, PathBuf), (Span, Result<Made>), FxBuildHasher>,
    overlays: Overlays,
    /// The content of `data:` URLs, and the files that hold them, under the paths that stand for them.
    embedded: FxHashMap<PathBuf, (Vec<u8>, FileId)>,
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
        self.texts.push(SourceFile {
            path: path.to_owned(),
            text,
            line_starts: OnceLock::new(),
            root: OnceLock::new(),
        });
        FileId(self.texts.len() as u32 - 1)
    }

    /// Adds the value of a command's argument, under a label.
    pub fn add_argument(&mut self, label: &str, text: &str) -> FileId {
        let file = self.add(label.as_ref(), text);
        self.texts[file.0 as usize].root = None.into();
        file
    }

    /// Lets every file read from these folders too.
    pub fn allow(&mut self, folders: &[PathBuf]) {
        self.allowed.extend(folders.iter().map(|folder| real_path(folder)));
    }

    /// Refuses a path that is outside the root of the file that names it.
    pub fn check_root(&self, path: &Path, named_at: Span) -> Result<()> {
        let source = &self.texts[self.holder(named_at.file).0 as usize];
        let root = source.root.get_or_init(|| Some(Root::of(&source.path)));
        root.as_ref().map_or(Ok(()), |root| root.check(path, &self.allowed, &self.texts[0].path, named_at))
    }

    /// Checks the root and watches the path. Reading does this itself; so must whatever opens a file in another way.
    pub fn admit(&mut self, path: &Path, named_at: Span) -> Result<()> {
        let key = (named_at.file, path.to_owned());
        if !self.admitted.contains(&key) && !self.embedded.contains_key(path) {
            self.want(path);
            self.check_root(path, named_at)?;
            self.admitted.insert(key);
        }
        Ok(())
    }

    /// Reads a text file. `named_at` is where the story names it.
    pub fn read_text(&mut self, path: &Path, named_at: Span) -> Result<FileId> {
        let bytes = self.read_bytes(path, named_at)?;
        self.add_bytes(path, &bytes)
    }

    /// Reads a story, a sprite file or a theme. These may be anywhere, since no other file passes for one.
    pub fn read_story(&mut self, path: &Path, named_at: Span) -> Result<FileId> {
        let bytes = self.read_story_bytes(path, named_at)?;
        self.add_bytes(path, &bytes)
    }

    fn add_bytes(&mut self, path: &Path, bytes: &[u8]) -> Result<FileId> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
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
        self.admit(path, named_at)?;
        match self.embedded.get(path) {
            Some((bytes, _)) => Ok(bytes.clone()),
            None => self.read_story_bytes(path, named_at),
        }
    }

    /// Reads a file wherever it is, so only for one that is then parsed as a story.
    pub fn read_story_bytes(&mut self, path: &Path, named_at: Span) -> Result<Vec<u8>> {
        self.want(path);
        let bytes = match self.overlays.get(path) {
            Some(text) => text.as_bytes().to_vec(),
            None => read_file(path).map_err(|error| unreadable(path, named_at, &error))?,
        };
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
        let path = PathBuf::from(format!("data:{:016x}", FxBuildHasher.hash_one((&bytes, named_at.file))));
        self.embedded.insert(path.clone(), (bytes, named_at.file));
        Ok(path)
    }

    /// What `make` makes from the file at `path`, only once however often the story names it.
    pub fn once<T: Any + Send + Sync>(
        &mut self,
        path: &Path,
        named_at: Span,
        make: impl FnOnce(&mut Self) -> Result<Arc<T>>,
    ) -> Result<Arc<T>> {
        self.admit(path, named_at)?;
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

    /// In the order in which the story first named the files.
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
        let file = self.path(self.holder(written_at.file));
        // A story that is opened through a link finds its files beside the real one.
        let real = if file.is_symlink() { file.canonicalize().ok() } else { None };
        let folder = real.as_deref().unwrap_or(file).parent().unwrap_or(Path::new(""));
        folder.join(name.replace('\\', "/").trim_start_matches("./"))
    }

    /// The file itself, or for the content of a `data:` URL the file that has the URL.
    fn holder(&self, file: FileId) -> FileId {
        self.embedded.get(self.path(file)).map_or(file, |(_, holder)| self.holder(*holder))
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

    /// The part of `span` that is on the line where it starts.
    pub fn first_line(&self, span: Span) -> Span {
        Span { end: span.end.min(self.line(span).1.end as u32), ..span }
    }

    /// The number and the bytes of the line on which `span` starts.
    pub fn line(&self, span: Span) -> (usize, Range<usize>) {
        let SourceFile { text, line_starts, .. } = &self.texts[span.file.0 as usize];
        let starts = line_starts
            .get_or_init(|| std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let number = starts.partition_point(|&start| start <= span.start as usize);
        (number, starts[number - 1]..starts.get(number).map_or(text.len(), |next| next - 1))
    }
}

/// At most one byte more than a file may have.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe or a device could block for ever.
    let found =
        Some(path.metadata()?).filter(|found| found.is_file()).ok_or_else(|| io::Error::other("it is not a file"))?;
    let most = MAX_FILE_BYTES as u64 + 1;
    let mut bytes = Vec::with_capacity(found.len().min(most) as usize);
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn unreadable(path: &Path, named_at: Span, error: &io::Error) -> Diagnostic {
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
