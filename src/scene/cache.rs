//! The alignments of the outline morphs that are playing.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::geometry::{Alignment, MorphEnd, Pairing};
use crate::value::Outline;

/// Equal pairs share one entry, and an entry lasts only while each frame uses it.
#[derive(Default)]
pub struct MorphCache {
    entries: Mutex<FxHashMap<Pair, Entry>>,
    computed: AtomicUsize,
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
    /// Calls `read` with the pair's alignment. Only a frame's own use of it is `kept` for the next.
    pub(super) fn with<T>(&self, pair: Pair, kept: bool, read: impl FnOnce(&Alignment) -> T) -> T {
        let slot = {
            let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
            match entries.get_mut(&pair) {
                Some(entry) => {
                    entry.is_used |= kept;
                    entry.alignment.clone()
                }
                None if kept => {
                    entries.entry(pair.clone()).or_insert(Entry { is_used: true, ..Entry::default() }).alignment.clone()
                }
                None => Arc::default(),
            }
        };
        read(slot.get_or_init(|| {
            self.computed.fetch_add(kept.into(), Ordering::Relaxed);
            pair.align()
        }))
    }

    pub(super) fn sweep(&mut self) {
        self.entries
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(|_, entry| std::mem::take(&mut entry.is_used));
    }

    pub fn counts(&self) -> CacheCounts {
        let entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner).len();
        CacheCounts { entries, alignments: self.computed.load(Ordering::Relaxed) }
    }
}
