//! The one owner of all that outlives a compilation: fonts, and whatever has been made from files and texts.
//!
//! It comes in through the compiler's options, and the story's sources and timeline each hold it. Compiling again with
//! the same options finds what has not changed, and dropping the last holder frees it all.

mod lru_cache;
mod sequence;

use std::any::{Any, TypeId};
use std::sync::Arc;

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

pub use lru_cache::{CacheKey, CacheValue, LruCache};
pub use sequence::{Decoded, Reader, Sequence, Stretch};

/// The bytes that the cache holds, whatever they are spent on.
const BUDGET: usize = 384 << 20;

pub struct Resources {
    /// Keys are made from content, so that no entry can go stale. A value that needs the resources again holds them
    /// by a `Weak`, or they would never be freed.
    pub cache: LruCache,
    tables: RwLock<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Resources {
    pub fn with_budget(bytes: usize) -> Self {
        Self { cache: LruCache::new(bytes), tables: RwLock::default() }
    }

    /// The one `T` of these resources, such as the table of fonts. It is made on first use, and never evicted.
    pub fn table<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let id = TypeId::of::<T>();
        let known = self.tables.read().get(&id).cloned();
        let table =
            known.unwrap_or_else(|| self.tables.write().entry(id).or_insert_with(|| Arc::new(T::default())).clone());
        table.downcast().expect("the key holds the type")
    }
}

impl Default for Resources {
    fn default() -> Self {
        Self::with_budget(BUDGET)
    }
}

impl std::fmt::Debug for Resources {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Resources({} bytes cached)", self.cache.bytes())
    }
}
