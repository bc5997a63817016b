//! PNG, JPEG, WebP and GIF files, decoded upright and in sRGB.
//!
//! Compiling reads only a large file's two ends. The rest is read when a [`Pyramid`] needs pixels.

mod color;
mod decode;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use image::{ImageError, ImageFormat};
use kurbo::{Affine, Size};
use parking_lot::Mutex;
use peniko::ImageData;
use rustc_hash::FxHashMap;

use super::hash;
use super::media::Excerpt;
use super::media::animation::{FrameDelays, ImageBytes, may_be_animated};
use crate::display::{Decode, Item, MAX_SIDE, Procedural, Pyramid, Recipe};
use crate::resources::Resources;
use crate::source::{Code, Diagnostic, MAX_FILE_BYTES, Sources, Span, real_path};

/// The most pixels in a picture of 8 bits a channel. Decoding and turning it takes 8 bytes for each.
const MAX_AREA: u64 = 110_000_000;
/// A file of up to this many bytes is held in memory. Of a longer one, this many hold the headers as a rule.
const HEAD_BYTES: usize = 256 << 10;
/// So many bytes at either end of a file on disk, and its length, tell it from another.
const END_BYTES: usize = 8 << 10;

pub struct Photo {
    /// Of an animation, its first frame.
    pub pyramid: Arc<Pyramid>,
    pub animation: Option<Excerpt>,
    /// The same for copies of one file.
    digest: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("is not a PNG, JPEG, WebP or GIF image")]
    Format,
    #[error("is more than {MAX_SIDE} pixels a side, or 110 megapixels (55 with 16 bits a channel)")]
    TooLarge,
    #[error("is damaged: {0}")]
    Damaged(String),
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
}

struct PhotoFile {
    /// How a message speaks of it.
    subject: String,
    format: ImageFormat,
    stored: PhotoBytes,
}

#[derive(Clone)]
enum PhotoBytes {
    InMemory(Arc<[u8]>),
    OnDisk { path: PathBuf, digest: u64 },
}

/// By the id of the pyramid.
#[derive(PartialEq, Eq, Hash)]
struct AnimationKey(u64);

/// The pyramids that stories hold, by id, so that a reload finds their thumbnails.
#[derive(Default)]
struct LivePyramids(Mutex<FxHashMap<u64, Weak<Pyramid>>>);

/// `head` and `tail` may be longer than the ends that count.
fn digest_of_ends(length: u64, head: &[u8], tail: &[u8]) -> u64 {
    hash((length, &head[..head.len().min(END_BYTES)], &tail[tail.len().saturating_sub(END_BYTES)..]))
}

impl Photo {
    pub fn open(path: &Path, named_at: Span, sources: &mut Sources) -> Result<Self, Diagnostic> {
        sources.admit(path, named_at)?;
        let subject = format!("`{}`", path.display());
        let is_large = |length| (HEAD_BYTES as u64 + 1..=MAX_FILE_BYTES as u64).contains(&length);
        let opened = if path.metadata().is_ok_and(|found| found.is_file() && is_large(found.len())) {
            Self::on_disk(real_path(path), &subject, &sources.resources, !sources.defers_decoding)
        } else {
            let bytes = sources.read_bytes(path, named_at)?;
            Self::in_memory(bytes, &subject, &sources.resources, !sources.defers_decoding)
        };
        opened.map_err(|fault| fault.at(named_at, &subject))
    }

    /// If it `is_verified`, it is decoded now, so that any damage shows.
    pub fn in_memory(
        bytes: Vec<u8>,
        subject: &str,
        resources: &Arc<Resources>,
        is_verified: bool,
    ) -> Result<Self, Fault> {
        let digest = hash(&bytes);
        let bytes: Arc<[u8]> = bytes.into();
        let stored = PhotoBytes::InMemory(bytes.clone());
        let pyramid = find_or_make(digest, resources, is_verified, || {
            let format = decode::format(&bytes)?;
            Ok((checked_size(&bytes)?, PhotoFile { subject: subject.to_owned(), format, stored: stored.clone() }))
        })?;
        Ok(Self { animation: animation(&pyramid, &bytes, stored, subject)?, pyramid, digest })
    }

    fn on_disk(path: PathBuf, subject: &str, resources: &Arc<Resources>, is_verified: bool) -> Result<Self, Fault> {
        let mut file = File::open(&path)?;
        let found = file.metadata()?;
        let (mut head, mut tail) = (vec![0; END_BYTES], vec![0; END_BYTES]);
        file.read_exact(&mut head)?;
        file.seek(SeekFrom::End(-(END_BYTES as i64)))?;
        file.read_exact(&mut tail)?;
        let digest = digest_of_ends(found.len(), &head, &tail);
        let id = hash((digest, &path, found.modified().ok()));
        let stored = PhotoBytes::OnDisk { path, digest };
        let pyramid = find_or_make(id, resources, is_verified, || {
            let format = decode::format(&head)?;
            let quick = decode::ends_well(format, &head, &tail, found.len()).then(|| size_from_head(file, format));
            // Long headers, or more after the end as in a phone's motion photo, take the whole file.
            let size = quick.flatten().map_or_else(|| checked_size(&stored.read()?), Ok)?;
            Ok((size, PhotoFile { subject: subject.to_owned(), format, stored: stored.clone() }))
        })?;
        Ok(Self { animation: animation(&pyramid, &head, stored, subject)?, pyramid, digest })
    }

    pub fn size(&self) -> Size {
        let [width, height] = self.pyramid.size;
        Size::new(width.into(), height.into())
    }

    /// It covers [`size`](Self::size) before the transform.
    pub fn item(&self, transform: Affine, is_smooth: bool) -> Item {
        let recipe = Recipe::Photo { pyramid: self.pyramid.clone(), is_smooth };
        Procedural { recipe, rect: self.size().to_rect(), transform }.into()
    }
}

impl PartialEq for Photo {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

/// `head` is the start of the file.
fn animation(pyramid: &Pyramid, head: &[u8], stored: PhotoBytes, subject: &str) -> Result<Option<Excerpt>, Fault> {
    /// What an entry is taken to cost: the times of a few thousand frames, and a file that is held in memory.
    const BYTES: usize = HEAD_BYTES;
    if !may_be_animated(head) {
        return Ok(None);
    }
    let cache = &pyramid.resources().cache;
    if let Some(known) = cache.get(&AnimationKey(pyramid.id)) {
        return Ok(known);
    }
    let delays = FrameDelays::of(&stored.read()?).map_err(Fault::Damaged)?;
    let found =
        delays.map(|delays| delays.into_excerpt(pyramid.id, pyramid.size, subject.to_owned(), move || stored.open()));
    Ok(cache.keep(AnimationKey(pyramid.id), found, BYTES))
}

fn size_from_head(mut file: File, format: ImageFormat) -> Option<[u32; 2]> {
    file.rewind().ok()?;
    if format != ImageFormat::Jpeg {
        return decode::size(BufReader::new(file), format).ok();
    }
    // The JPEG decoder would read all that it is given.
    let mut head = vec![0; HEAD_BYTES];
    file.read_exact(&mut head).ok()?;
    decode::size(Cursor::new(head), format).ok()
}

/// The size of a whole file, unless it is cut short.
fn checked_size(file: &[u8]) -> Result<[u32; 2], Fault> {
    let format = decode::format(file)?;
    let size = decode::size(Cursor::new(file), format)?;
    if format == ImageFormat::Jpeg {
        decode::refuse_short_jpeg(file)?;
    } else if !decode::ends_well(format, file, &file[file.len().saturating_sub(END_BYTES)..], file.len() as u64) {
        decode::whole(file)?;
    }
    Ok(size)
}

fn find_or_make(
    id: u64,
    resources: &Arc<Resources>,
    is_verified: bool,
    open: impl FnOnce() -> Result<([u32; 2], PhotoFile), Fault>,
) -> Result<Arc<Pyramid>, Fault> {
    let live = resources.table::<LivePyramids>();
    let known = live.0.lock().get(&id).and_then(Weak::upgrade);
    if let Some(known) = known.as_ref().filter(|known| known.fault().is_none()) {
        return Ok(known.clone());
    }
    let (size, file) = open()?;
    // One that has failed in a window is tried again now, so that its fault gets a place.
    if is_verified || known.is_some() {
        decode::whole(&file.stored.read()?)?;
    }
    let pyramid = Arc::new(Pyramid::new(id, size, file, resources));
    let mut live = live.0.lock();
    if live.len() == live.capacity() {
        live.retain(|_, pyramid| pyramid.strong_count() > 0);
    }
    live.insert(id, Arc::downgrade(&pyramid));
    Ok(pyramid)
}

impl PhotoBytes {
    fn open(&self) -> io::Result<Box<dyn ImageBytes>> {
        Ok(match self {
            Self::InMemory(bytes) => Box::new(Cursor::new(bytes.clone())),
            Self::OnDisk { path, .. } => Box::new(BufReader::new(File::open(path)?)),
        })
    }

    fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        let (path, digest) = match self {
            Self::InMemory(bytes) => return Ok(Cow::Borrowed(bytes)),
            Self::OnDisk { path, digest } => (path, digest),
        };
        let bytes = crate::source::read_file(path)?;
        if digest_of_ends(bytes.len() as u64, &bytes, &bytes) != *digest {
            return Err(io::Error::other("it has changed since the story was read"));
        }
        Ok(bytes.into())
    }
}

impl Decode for PhotoFile {
    fn whole(&self) -> Result<ImageData, String> {
        let decoded = self.stored.read().map_err(Fault::from).and_then(|bytes| decode::whole(&bytes));
        decoded.map_err(|fault| format!("{} {fault}", self.subject))
    }

    fn eighth(&self) -> Option<ImageData> {
        decode::eighth(&self.stored.read().ok()?)
    }

    fn lacks_alpha(&self) -> bool {
        self.format == ImageFormat::Jpeg
    }
}

impl From<ImageError> for Fault {
    fn from(error: ImageError) -> Self {
        if matches!(error, ImageError::Limits(_)) { Self::TooLarge } else { Self::Damaged(error.to_string()) }
    }
}

impl Fault {
    /// The error for the picture that `subject` describes.
    pub fn at(&self, span: Span, subject: &str) -> Diagnostic {
        let (code, hint) = match self {
            Self::Format => (
                Code::BadValue,
                "convert it to one of those; SVG files and clips have types of their own, `svg` and `video`",
            ),
            Self::TooLarge => (Code::Limit, "scale it down"),
            Self::Damaged(_) => (Code::BadValue, "copy or export it again"),
            Self::Unreadable(_) => (Code::MissingFile, "check the name and the permissions"),
        };
        Diagnostic::error(code, span, format!("{subject} {self}")).hint(hint)
    }
}
