//! Keeps what a frame made for as long as every frame uses it.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

pub struct Cache<K, V> {
    this_frame: FxHashMap<K, V>,
    last_frame: FxHashMap<K, V>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { this_frame: FxHashMap::default(), last_frame: FxHashMap::default() }
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn get_or_make(&mut self, key: K, make: impl FnOnce(&K) -> V) -> &mut V {
        self.this_frame.entry(key).or_insert_with_key(|key| self.last_frame.remove(key).unwrap_or_else(|| make(key)))
    }

    /// A failure is not kept.
    pub fn get_or_try<E>(&mut self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<&mut V, E> {
        Ok(match self.this_frame.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let value = self.last_frame.remove(entry.key()).map_or_else(make, Ok)?;
                entry.insert(value)
            }
        })
    }

    /// Drops whatever this frame did not use.
    pub fn end_frame(&mut self) {
        self.last_frame.clear();
        std::mem::swap(&mut self.last_frame, &mut self.this_frame);
    }
}
