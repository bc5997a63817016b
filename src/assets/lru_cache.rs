//! A cache of bounded size that outlives a story, so that a reload finds what has not changed.

use std::borrow::Borrow;
use std::hash::Hash;

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// What an entry costs beyond its value.
const OVERHEAD: usize = 256;

/// Past its budget it drops what has been unused for longest, but never the newest entry.
pub struct LruCache<K, V> {
    budget: usize,
    state: Mutex<State<K, V>>,
}

struct State<K, V> {
    entries: FxHashMap<K, Entry<V>>,
    bytes: usize,
    clock: u64,
}

struct Entry<V> {
    value: V,
    bytes: usize,
    used: u64,
}

impl<K: Eq + Hash, V: Clone> LruCache<K, V> {
    pub const fn new(budget: usize) -> Self {
        Self { budget, state: Mutex::new(State { entries: FxHashMap::with_hasher(FxBuildHasher), bytes: 0, clock: 0 }) }
    }

    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let state = &mut *self.tick();
        let entry = state.entries.get_mut(key)?;
        entry.used = state.clock;
        Some(entry.value.clone())
    }

    /// Keeps a value that takes about `bytes` of memory, and returns it.
    pub fn keep(&self, key: K, value: V, bytes: usize) -> V {
        let (state, bytes) = (&mut *self.tick(), bytes + OVERHEAD);
        let replaced = state.entries.insert(key, Entry { value: value.clone(), bytes, used: state.clock });
        state.bytes = state.bytes + bytes - replaced.map_or(0, |old| old.bytes);
        if state.bytes > self.budget {
            // Going well below the budget makes this rare.
            state.shrink(self.budget / 4 * 3);
        }
        value
    }

    fn tick(&self) -> MutexGuard<'_, State<K, V>> {
        let mut state = self.state.lock();
        state.clock += 1;
        state
    }
}

impl<K, V> State<K, V> {
    fn shrink(&mut self, to: usize) {
        let mut uses: Vec<_> = self.entries.values().map(|entry| (entry.used, entry.bytes)).collect();
        uses.sort_unstable();
        for (used, bytes) in uses {
            if self.bytes <= to || used == self.clock {
                return self.entries.retain(|_, entry| entry.used >= used);
            }
            self.bytes -= bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_unused_goes_first() {
        let cache = LruCache::new(3500);
        let kept = || [1, 2, 3, 4].map(|key| cache.get(&key).is_some());
        for key in [1, 2, 3] {
            cache.keep(key, (), 1000 - OVERHEAD);
        }
        cache.get(&1);
        cache.keep(4, (), 1000 - OVERHEAD);
        assert_eq!(kept(), [true, false, false, true]);
        cache.keep(2, (), 1_000_000);
        assert_eq!(kept(), [false, true, false, false]);
    }
}
