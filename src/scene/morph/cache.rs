//! The alignments of the outline morphs that are playing.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::geometry::{Alignment, BoxedFigure, PointOrder};
use crate::scene::paint::still::StillCache;
use crate::sprite::artwork::{Artwork, ArtworkBlend};
use crate::timeline::{Aligned, CacheEntry};
use crate::value::Outline;

/// Equal pairs share one entry, and an entry lasts only while each frame uses it.
pub struct MorphCache {
    /// Tells its entries from those of other caches.
    id: usize,
    entries: Mutex<FxHashMap<Pair, Arc<CacheEntry>>>,
    computed: AtomicUsize,
    /// Where another thread puts the alignments that it works out ahead of their frames.
    reserve: Option<Arc<MorphCache>>,
    /// The other thing that one frame hands to the next.
    pub(crate) still: StillCache,
}

impl Default for MorphCache {
    fn default() -> Self {
        static CACHES: AtomicUsize = AtomicUsize::new(0);
        Self {
            id: CACHES.fetch_add(1, Ordering::Relaxed),
            entries: Mutex::default(),
            computed: AtomicUsize::new(0),
            reserve: None,
            still: StillCache::default(),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Pair {
    Shapes { outlines: [Arc<Outline>; 2], even_odd: [bool; 2], order: PointOrder },
    Artworks([Arc<Artwork>; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct CacheCounts {
    pub entries: usize,
    /// How many alignments this cache has ever computed.
    pub alignments: usize,
}

impl Pair {
    fn align(&self) -> Aligned {
        match self {
            Self::Shapes { outlines, even_odd, order } => {
                let end = |side: usize| BoxedFigure {
                    figure: &outlines[side].figure,
                    size: outlines[side].size,
                    even_odd: even_odd[side],
                };
                Aligned::Shapes(Alignment::new(end(0), end(1), *order))
            }
            Self::Artworks([old, new]) => Aligned::Artworks(ArtworkBlend::new([old, new])),
        }
    }
}

impl MorphCache {
    /// A cache that looks in `reserve` before it aligns a pair itself.
    pub fn backed_by(reserve: Arc<Self>) -> Self {
        Self { reserve: Some(reserve), ..Self::default() }
    }

    /// The entry for a pair, with its alignment made. Only a frame's own use of it is `kept` for the next.
    ///
    /// `latest` is the entry that this morph had last, which saves comparing outlines in every frame.
    pub(crate) fn entry(
        &self,
        latest: &Mutex<Weak<CacheEntry>>,
        even_odd: [bool; 2],
        pair: impl Fn() -> Pair,
        kept: bool,
    ) -> Arc<CacheEntry> {
        let mut latest = latest.lock();
        let entry = latest
            .upgrade()
            .filter(|entry| (entry.cache, entry.even_odd) == (self.id, even_odd))
            .unwrap_or_else(|| {
                let entry = self.look_up(pair(), even_odd, kept);
                *latest = if kept { Arc::downgrade(&entry) } else { Weak::new() };
                entry
            });
        drop(latest);
        // Reading first keeps the cores from fighting over an entry that many sprites share.
        if kept && !entry.is_used.load(Ordering::Relaxed) {
            entry.is_used.store(true, Ordering::Relaxed);
        }
        // Outside the locks, so that several threads can align at once.
        entry.alignment.get_or_init(|| {
            self.computed.fetch_add(kept.into(), Ordering::Relaxed);
            pair().align()
        });
        entry
    }

    fn look_up(&self, pair: Pair, even_odd: [bool; 2], kept: bool) -> Arc<CacheEntry> {
        let mut entries = self.entries.lock();
        if let Some(entry) = entries.get(&pair) {
            return entry.clone();
        }
        let reserved =
            self.reserve.as_ref().and_then(|reserve| Some(reserve.entries.lock().get(&pair)?.alignment.clone()));
        let entry = Arc::new(CacheEntry {
            cache: self.id,
            even_odd,
            alignment: reserved.unwrap_or_default(),
            is_used: AtomicBool::new(kept),
        });
        entries.extend(kept.then(|| (pair, entry.clone())));
        entry
    }

    /// Drops the alignments that have not been used since the last sweep.
    pub fn sweep(&self) {
        self.entries.lock().retain(|_, entry| entry.is_used.swap(false, Ordering::Relaxed));
    }

    pub fn counts(&self) -> CacheCounts {
        CacheCounts { entries: self.entries.lock().len(), alignments: self.computed.load(Ordering::Relaxed) }
    }
}
