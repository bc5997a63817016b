//! The alignments of the outline morphs that are playing.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::geometry::{Alignment, MorphEnd, Pairing};
use crate::value::Outline;

/// Equal pairs share one entry, and an entry lasts only while each frame uses it.
#[derive(Default)]
pub struct MorphCache {
    entries: Mutex<FxHashMap<Pair, Entry>>,
    computed: AtomicUsize,
    /// Where another thread puts the alignments that it works out ahead of their frames.
    reserve: Option<Arc<MorphCache>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pair {
    pub outlines: [Arc<Outline>; 2],
    pub even_odd: [bool; 2],
    pub pairing: Pairing,
}

#[derive(Default)]
struct Entry {
    /// Filled outside the lock, so that several threads can align at once.
    alignment: Arc<OnceLock<Alignment>>,
    is_used: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct CacheCounts {
    pub entries: usize,
    /// How many alignments this cache has ever computed.
    pub alignments: usize,
}

impl Pair {
    fn align(&self) -> Alignment {
        let end = |side: usize| MorphEnd {
            figure: &self.outlines[side].figure,
            size: self.outlines[side].size,
            even_odd: self.even_odd[side],
        };
        Alignment::new(end(0), end(1), self.pairing)
    }
}

impl MorphCache {
    /// A cache that looks in `reserve` before it aligns a pair itself.
    pub fn backed_by(reserve: Arc<Self>) -> Self {
        Self { reserve: Some(reserve), ..Self::default() }
    }

    /// Calls `read` with the pair's alignment. Only a frame's own use of it is `kept` for the next.
    pub(super) fn with<T>(&self, pair: Pair, kept: bool, read: impl FnOnce(&Alignment) -> T) -> T {
        let slot = {
            let mut entries = self.entries();
            match entries.get_mut(&pair) {
                Some(entry) => {
                    entry.is_used |= kept;
                    entry.alignment.clone()
                }
                None => {
                    let alignment = self.reserved(&pair).unwrap_or_default();
                    if kept {
                        entries.insert(pair.clone(), Entry { alignment: alignment.clone(), is_used: true });
                    }
                    alignment
                }
            }
        };
        read(slot.get_or_init(|| {
            self.computed.fetch_add(kept.into(), Ordering::Relaxed);
            pair.align()
        }))
    }

    fn reserved(&self, pair: &Pair) -> Option<Arc<OnceLock<Alignment>>> {
        Some(self.reserve.as_ref()?.entries().get(pair)?.alignment.clone())
    }

    fn entries(&self) -> MutexGuard<'_, FxHashMap<Pair, Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Drops the alignments that have not been used since the last sweep.
    pub fn sweep(&self) {
        self.entries().retain(|_, entry| std::mem::take(&mut entry.is_used));
    }

    pub fn counts(&self) -> CacheCounts {
        CacheCounts { entries: self.entries().len(), alignments: self.computed.load(Ordering::Relaxed) }
    }
}
