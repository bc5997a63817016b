//! Storing the next few photos on other threads, while the writer encodes the one before.

use std::collections::VecDeque;
use std::thread::{self, JoinHandle};

use rustc_hash::FxHashMap;

use super::Result;
use super::pictures::PictureSource;
use super::store::{Viewing, store};
use crate::display::{Image, Item};
use crate::render::cpu;

/// Large photos are decoded one at a time, so more threads would only wait and take memory.
const MAX_THREADS: usize = 3;

/// Photos are known by the keys of their sources.
#[derive(Default)]
pub struct PhotoPrefetch {
    /// In the order in which frames first show them.
    expected: VecDeque<(u64, Item)>,
    started: FxHashMap<u64, JoinHandle<Result<Option<Image>>>>,
}

impl PhotoPrefetch {
    pub fn expect(&mut self, key: u64, photo: Item) {
        self.expected.push_back((key, photo));
    }

    /// Waits for a photo, if it is among the next ones. Every frame must have been observed, so that no viewing changes.
    pub fn take(&mut self, key: u64, viewing: impl Fn(u64) -> Viewing) -> Option<Result<Option<Image>>> {
        self.start_next(&viewing);
        let Some(thread) = self.started.remove(&key) else {
            self.expected.retain(|(other, _)| *other != key);
            return None;
        };
        let stored = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        self.start_next(&viewing);
        Some(stored)
    }

    fn start_next(&mut self, viewing: &impl Fn(u64) -> Viewing) {
        while self.started.len() < MAX_THREADS
            && let Some((key, photo)) = self.expected.pop_front()
        {
            let viewing = viewing(key);
            // Not a job of rayon's: one that waited for the decoder's lock could hold up the work that its holder waits for.
            let work = move || store(&PictureSource::new(&photo), &viewing, &mut cpu::CpuRenderer::default());
            self.started.insert(key, thread::spawn(work));
        }
    }
}
