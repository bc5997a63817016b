//! A cache of bounded size for keys and values of any types.

use std::any::{Any, TypeId};
use std::hash::{BuildHasher, Hash};

use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// What an entry costs beyond its value.
const OVERHEAD: usize = 256;

pub trait CacheKey: Eq + Hash + Send + 'static {}
impl<T: Eq + Hash + Send + 'static> CacheKey for T {}

pub trait CacheValue: Clone + Send + 'static {}
impl<T: Clone + Send + 'static> CacheValue for T {}

/// Past its budget it drops what has been unused for longest, but never the newest entry.
///
/// An entry is known by its key and by the type of its value, so one text can be the key of a formula and of a shader.
/// No lock is held while a value is made.
pub struct LruCache {
    budget: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By the hash of the key and the types. Of two entries with one hash, the newer replaces the older.
    entries: FxHashMap<u64, CacheEntry>,
    bytes: usize,
    clock: u64,
}

struct CacheEntry {
    /// A key and its value.
    pair: Box<dyn Any + Send>,
    bytes: usize,
    used: u64,
}

fn hash<K: CacheKey, V: CacheValue>(key: &K) -> u64 {
    FxBuildHasher.hash_one((TypeId::of::<(K, V)>(), key))
}

impl LruCache {
    pub fn new(budget: usize) -> Self {
        Self { budget, state: Mutex::default() }
    }

    pub fn get<K: CacheKey, V: CacheValue>(&self, key: &K) -> Option<V> {
        let hash = hash::<K, V>(key);
        let state = &mut *self.state.lock();
        let entry = state.entries.get_mut(&hash)?;
        let (_, value) = entry.pair.downcast_ref::<(K, V)>().filter(|(known, _)| known == key)?;
        state.clock += 1;
        entry.used = state.clock;
        Some(value.clone())
    }

    /// Keeps a value that takes about `bytes` of memory, and returns it.
    pub fn keep<K: CacheKey, V: CacheValue>(&self, key: K, value: V, bytes: usize) -> V {
        let hash = hash::<K, V>(&key);
        let pair = Box::new((key, value.clone()));
        let bytes = bytes + OVERHEAD;
        let state = &mut *self.state.lock();
        state.clock += 1;
        let replaced = state.entries.insert(hash, CacheEntry { pair, bytes, used: state.clock });
        state.bytes = state.bytes + bytes - replaced.map_or(0, |old| old.bytes);
        if state.bytes > self.budget {
            // Going well below the budget makes this rare.
            state.shrink(self.budget / 4 * 3);
        }
        value
    }

    /// The value that is kept for `key`, or else the one that `make` makes, which takes about `bytes`.
    pub fn get_or_make<K: CacheKey, V: CacheValue>(&self, key: K, bytes: usize, make: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| self.keep(key, make(), bytes))
    }

    /// Drops every entry of these types.
    pub fn forget<K: CacheKey, V: CacheValue>(&self) {
        let state = &mut *self.state.lock();
        state.entries.retain(|_, entry| !entry.pair.is::<(K, V)>());
        state.bytes = state.entries.values().map(|entry| entry.bytes).sum();
    }

    /// Drops entries until the budget has `bytes` to spare, for work that takes that much for a while.
    pub fn make_room(&self, bytes: usize) {
        let state = &mut *self.state.lock();
        // No entry is the newest now.
        state.clock += 1;
        state.shrink(self.budget.saturating_sub(bytes));
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    /// About how much memory the entries take.
    pub fn bytes(&self) -> usize {
        self.state.lock().bytes
    }
}

impl State {
    fn shrink(&mut self, to: usize) {
        if self.bytes <= to {
            return;
        }
        let mut uses: Vec<_> = self.entries.values().map(|entry| (entry.used, entry.bytes)).collect();
        uses.sort_unstable();
        for (used, bytes) in uses {
            if self.bytes <= to || used == self.clock {
                return self.entries.retain(|_, entry| entry.used >= used);
            }
            self.bytes -= bytes;
        }
        self.entries.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_unused_goes_first() {
        let cache = LruCache::new(3500);
        let has = |key: i32| cache.get::<_, ()>(&key).is_some();
        for key in [1, 2, 3] {
            cache.keep(key, (), 1000 - OVERHEAD);
        }
        assert!(has(1));
        cache.keep(4, (), 1000 - OVERHEAD);
        assert_eq!([1, 2, 3, 4].map(has), [true, false, false, true]);
        cache.keep(2, (), 1_000_000);
        assert_eq!([1, 2, 3, 4].map(has), [false, true, false, false]);
        cache.make_room(1);
        assert_eq!((has(2), cache.bytes()), (false, 0));
    }

    #[test]
    fn types_keep_equal_keys_apart_and_share_the_budget() {
        let cache = LruCache::new(2500);
        cache.keep(1, 'a', 1000 - OVERHEAD);
        cache.keep(1, true, 1000 - OVERHEAD);
        assert_eq!((cache.get(&1), cache.get(&1), cache.bytes()), (Some('a'), Some(true), 2000));
        cache.forget::<i32, bool>();
        assert_eq!((cache.get(&1), cache.get::<_, bool>(&1), cache.bytes()), (Some('a'), None, 1000));
        cache.keep("other", (), 2000 - OVERHEAD);
        assert_eq!(cache.get::<_, char>(&1), None);
    }
}
