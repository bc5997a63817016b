//! A photo as levels of detail, each half the size of the one before.
//!
//! Only the thumbnail belongs to the pyramid. Levels and cuts are made when something asks for them, and live in the
//! resources' cache, where every renderer and thread finds them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::ReentrantMutex;
use peniko::ImageData;

use super::cut::{Cut, Halvings, halve};
use crate::resources::Resources;

/// The longest side of a thumbnail.
const THUMBNAIL_SIDE: u32 = 640;
/// A photo of up to this many pixels, such as a screenshot, is decoded in about the time of two frames.
const SMALL_AREA: usize = 2_500_000;
/// Levels of up to this many pixels are kept even if they were only a step on the way, so that a zoom finds them.
const KEPT_AREA: usize = 1 << 23;

/// Where a pyramid gets its pixels, which are premultiplied.
pub trait Decode: Send + Sync {
    /// An error is a whole message, which names the file.
    fn whole(&self) -> Result<ImageData, String>;

    /// At an eighth of the width and height, if the format has a quicker way to that.
    fn eighth(&self) -> Option<ImageData>;

    /// Whether its format is always opaque.
    fn lacks_alpha(&self) -> bool;
}

pub struct Pyramid {
    /// It follows from the photo's content.
    pub id: u64,
    pub size: [u32; 2],
    source: Box<dyn Decode>,
    resources: Weak<Resources>,
    thumbnail: OnceLock<ImageData>,
    fault: OnceLock<String>,
}

#[derive(PartialEq, Eq, Hash)]
enum PixelsKey {
    Level(u64, Halvings),
    Cut(u64, Cut),
}

/// Held while a large photo is decoded. That bounds the memory, and threads that want the same level make it once.
/// It is reentrant because a thread that waits in rayon may take up other work.
#[derive(Default)]
struct DecodingLock(ReentrantMutex<()>);

impl Pyramid {
    pub fn new(id: u64, size: [u32; 2], source: impl Decode + 'static, resources: &Arc<Resources>) -> Self {
        let resources = Arc::downgrade(resources);
        Self { id, size, source: Box::new(source), resources, thumbnail: OnceLock::new(), fault: OnceLock::new() }
    }

    /// A display list may outlive its story, and then nothing is cached.
    pub fn resources(&self) -> Arc<Resources> {
        self.resources.upgrade().unwrap_or_default()
    }

    pub fn area(&self, halvings: Halvings) -> usize {
        self.size[0].div_ceil(1 << halvings[0]) as usize * self.size[1].div_ceil(1 << halvings[1]) as usize
    }

    pub fn is_small(&self) -> bool {
        self.area([0, 0]) <= SMALL_AREA
    }

    /// Whether it is known to be opaque without being decoded.
    pub fn lacks_alpha(&self) -> bool {
        self.source.lacks_alpha()
    }

    /// Why it could not be decoded, once that has been tried.
    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }

    pub fn cached_level(&self, halvings: Halvings) -> Option<ImageData> {
        self.resources().cache.get(&PixelsKey::Level(self.id, halvings))
    }

    pub fn cached_cut(&self, cut: &Cut) -> Option<ImageData> {
        let whole_level = || self.cached_level(cut.halvings()).filter(|level| cut.is_all_of(level));
        self.resources().cache.get(&PixelsKey::Cut(self.id, cut.clone())).or_else(whole_level)
    }

    /// The exact pixels of a level, however long they take.
    pub fn level(&self, halvings: Halvings) -> Result<ImageData, String> {
        self.make_level(halvings, |made, level| {
            if made == halvings || self.area(made) <= KEPT_AREA {
                self.keep(PixelsKey::Level(self.id, made), level.clone());
            }
        })
    }

    /// The exact pixels of a cut, however long they take.
    pub fn cut(&self, cut: &Cut) -> Result<ImageData, String> {
        if let Some(known) = self.cached_cut(cut) {
            return Ok(known);
        }
        let level = self.level(cut.halvings())?;
        if cut.is_all_of(&level) {
            return Ok(level);
        }
        Ok(self.keep(PixelsKey::Cut(self.id, cut.clone()), cut.image(&level)))
    }

    /// The level that the thumbnail stands for.
    pub fn thumbnail_halvings(&self) -> u32 {
        self.size[0].max(self.size[1]).div_ceil(THUMBNAIL_SIDE).next_power_of_two().ilog2()
    }

    /// It is very near its level but not exactly that, so only a window may show it.
    pub fn thumbnail(&self) -> Option<&ImageData> {
        self.thumbnail.get()
    }

    pub fn make_thumbnail(&self) -> Result<(), String> {
        if self.thumbnail().is_none() {
            let halvings = self.thumbnail_halvings();
            let eighth = || catch_unwind(AssertUnwindSafe(|| self.source.eighth())).ok().flatten();
            _ = self.thumbnail.set(match (halvings >= 3).then(eighth).flatten() {
                Some(eighth) => halve(eighth, 3, [halvings; 2], |_, _| ()),
                None => self.make_level([halvings; 2], |_, _| ())?,
            });
        }
        Ok(())
    }

    /// Starts from the nearest level that is cached, and gives each new one to `made`.
    fn make_level(&self, halvings: Halvings, mut made: impl FnMut(Halvings, &ImageData)) -> Result<ImageData, String> {
        if let Some(known) = self.cached_level(halvings) {
            return Ok(known);
        }
        let lock = self.resources().table::<DecodingLock>();
        let _decoding = (!self.is_small()).then(|| lock.0.lock());
        let cached = |step: u32| Some((step, self.cached_level(halvings.map(|count| count.min(step)))?));
        let (step, start) = match (0..=halvings[0].max(halvings[1])).rev().find_map(cached) {
            Some(found) => found,
            None => (0, self.decode().inspect(|whole| made([0, 0], whole))?),
        };
        Ok(halve(start, step, halvings, made))
    }

    fn decode(&self) -> Result<ImageData, String> {
        if let Some(fault) = self.fault() {
            return Err(fault.to_owned());
        }
        self.resources().cache.make_room(4 * self.area([0, 0]));
        // A decoder's bug must not end a talk.
        let decoded = catch_unwind(AssertUnwindSafe(|| self.source.whole())).ok();
        let decoded = decoded.filter(|it| !it.as_ref().is_ok_and(|whole| [whole.width, whole.height] != self.size));
        let decoded = decoded.unwrap_or_else(|| Err("a photo could not be decoded".to_owned()));
        decoded.map_err(|fault| self.fault.get_or_init(|| fault).clone())
    }

    fn keep(&self, key: PixelsKey, pixels: ImageData) -> ImageData {
        let cache = &self.resources().cache;
        // A level that is larger than the cache counts as most of it. Its own cuts would push it out otherwise.
        let bytes = pixels.data.len().min(cache.budget() / 8 * 5);
        cache.keep(key, pixels, bytes)
    }
}

impl std::fmt::Debug for Pyramid {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Pyramid({:016x}, {}x{})", self.id, self.size[0], self.size[1])
    }
}
