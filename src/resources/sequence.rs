//! Things that can only be decoded in order, such as the frames of a clip, and the threads that read them ahead.
//!
//! A [`Reader`] decodes from one place on, a little ahead of what it was last asked for, and keeps a little of what lies
//! behind. It lives for as long as somebody holds it, and all who ask for units near it share it. So memory depends on
//! how many places are in use, and never on the length of the sequence.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};

use parking_lot::{Condvar, Mutex};

/// A stretch of up to this many bytes is decoded once, and kept whole.
const WHOLE_BYTES: usize = 32 << 20;
/// About how much a reader keeps on either side of the unit that is wanted.
const SIDE_BYTES: usize = 48 << 20;
/// How many units before its end a loop has its start made ready.
const LOOP_LEAD: usize = 30;

/// The units from some index on. An error is a whole message, which names the file.
pub type Decoded<T> = Box<dyn Iterator<Item = Result<T, String>>>;

type DecodeFrom<T> = dyn Fn(usize) -> Result<Decoded<T>, String> + Send + Sync;

pub struct Sequence<T> {
    count: usize,
    unit_bytes: usize,
    /// Up to this many units on, reading on is quicker than starting anew.
    reach: usize,
    decode_from: Box<DecodeFrom<T>>,
    readers: Mutex<Vec<Weak<Reader<T>>>>,
    /// The first unit that could not be decoded, and why.
    fault: Mutex<Option<(usize, String)>>,
}

/// The units that are being played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub units: Range<usize>,
    pub loops: bool,
}

/// Dropping it ends its thread.
pub struct Reader<T>(Arc<Buffer<T>>);

struct Buffer<T> {
    range: Range<usize>,
    /// How many units it keeps on either side of the one that is wanted.
    side: usize,
    state: Mutex<BufferState<T>>,
    changed: Condvar,
}

struct BufferState<T> {
    /// The index of the first of `units`.
    first: usize,
    units: VecDeque<T>,
    /// The furthest that has been asked for.
    wanted: usize,
    is_over: bool,
}

impl<T: Clone + Send + 'static> Sequence<T> {
    pub fn new(
        count: usize,
        unit_bytes: usize,
        reach: usize,
        decode_from: impl Fn(usize) -> Result<Decoded<T>, String> + Send + Sync + 'static,
    ) -> Arc<Self> {
        let decode_from = Box::new(decode_from);
        Arc::new(Self { count, unit_bytes, reach, decode_from, readers: Mutex::default(), fault: Mutex::default() })
    }

    /// Why a unit cannot be decoded, once that or an earlier one has been tried.
    pub fn fault(&self, index: usize) -> Option<String> {
        self.fault.lock().as_ref().filter(|(first, _)| *first <= index).map(|(_, message)| message.clone())
    }

    pub fn bytes(&self, stretch: &Stretch) -> usize {
        stretch.units.len().saturating_mul(self.unit_bytes)
    }

    /// The reader that will have a unit soonest. Only one that `may_skip` is taken further than it reads ahead anyway.
    pub fn find(&self, index: usize, may_skip: impl Fn(&Arc<Reader<T>>) -> bool) -> Option<Arc<Reader<T>>> {
        self.find_among(&self.readers.lock(), index, may_skip)
    }

    fn find_among(
        &self,
        readers: &[Weak<Reader<T>>],
        index: usize,
        may_skip: impl Fn(&Arc<Reader<T>>) -> bool,
    ) -> Option<Arc<Reader<T>>> {
        let with_distance = |reader: Arc<Reader<T>>| {
            let reach = if may_skip(&reader) { self.reach } else { 0 };
            Some((reader.0.distance(index, reach)?, reader))
        };
        let found = readers.iter().filter_map(Weak::upgrade).filter_map(with_distance);
        let (_, reader) = found.min_by_key(|(distance, _)| *distance)?;
        reader.0.want(index);
        Some(reader)
    }

    /// As [`find`](Self::find), or else a new reader.
    pub fn reader(
        self: &Arc<Self>,
        index: usize,
        stretch: &Stretch,
        may_skip: impl Fn(&Arc<Reader<T>>) -> bool,
    ) -> Arc<Reader<T>> {
        let mut readers = self.readers.lock();
        if let Some(found) = self.find_among(&readers, index, may_skip) {
            return found;
        }
        let (range, side) = if self.bytes(stretch) <= WHOLE_BYTES && stretch.units.contains(&index) {
            (stretch.units.clone(), stretch.units.len())
        } else {
            (index..self.count.max(index + 1), (SIDE_BYTES / self.unit_bytes.max(1)).clamp(3, 8))
        };
        let state = BufferState { first: range.start, units: VecDeque::new(), wanted: index, is_over: false };
        let buffer = Arc::new(Buffer { range, side, state: Mutex::new(state), changed: Condvar::new() });
        let (sequence, filled) = (self.clone(), buffer.clone());
        if let Err(error) = std::thread::Builder::new().spawn(move || sequence.read(&filled)) {
            self.end(&buffer, Some(format!("no thread could be started to decode a file ({error})")));
        }
        let reader = Arc::new(Reader(buffer));
        readers.retain(|reader| reader.strong_count() > 0);
        readers.push(Arc::downgrade(&reader));
        reader
    }

    /// Near the end of a loop, a reader for its start.
    pub fn loop_reader(self: &Arc<Self>, index: usize, stretch: &Stretch) -> Option<Arc<Reader<T>>> {
        let is_due = stretch.loops && index + LOOP_LEAD >= stretch.units.end;
        (is_due && self.fault(index).is_none()).then(|| self.reader(stretch.units.start, stretch, |_| false))
    }

    /// A unit, however long it takes, and the reader to hold for the next.
    pub fn wait_for(self: &Arc<Self>, index: usize, stretch: &Stretch) -> Result<(T, Arc<Reader<T>>), String> {
        loop {
            if let Some(fault) = self.fault(index) {
                return Err(fault);
            }
            // Another thread may take the reader past this unit.
            let reader = self.reader(index, stretch, |_| true);
            if let Some(unit) = reader.0.wait_for(index) {
                return Ok((unit, reader));
            }
        }
    }

    fn read(&self, buffer: &Buffer<T>) {
        // A decoder's bug must not end a talk.
        let outcome = catch_unwind(AssertUnwindSafe(|| buffer.fill((self.decode_from)(buffer.range.start)?)));
        self.end(buffer, outcome.unwrap_or_else(|_| Err("a clip could not be decoded".to_owned())).err());
    }

    fn end(&self, buffer: &Buffer<T>, fault: Option<String>) {
        let next = buffer.state.lock().next();
        if let Some(message) = fault.filter(|_| self.fault(next).is_none()) {
            *self.fault.lock() = Some((next, message));
        }
        buffer.end();
    }
}

impl<T: Clone> Reader<T> {
    pub fn get(&self, index: usize) -> Option<T> {
        self.0.state.lock().get(index)
    }

    /// The unit at hand that is nearest to an index, with its own.
    pub fn nearest(&self, index: usize) -> Option<(usize, T)> {
        let state = self.0.state.lock();
        let nearest = index.min(state.next().checked_sub(1)?).max(state.first);
        Some((nearest, state.get(nearest)?))
    }

    /// Whether it is still on its way to its first unit, which takes far longer than any other.
    pub fn is_seeking(&self) -> bool {
        let state = self.0.state.lock();
        state.units.is_empty() && !state.is_over
    }
}

impl<T> Drop for Reader<T> {
    fn drop(&mut self) {
        self.0.end();
    }
}

impl<T> Buffer<T> {
    fn end(&self) {
        self.state.lock().is_over = true;
        self.changed.notify_all();
    }

    fn want(&self, index: usize) {
        let mut state = self.state.lock();
        if index > state.wanted {
            state.wanted = index;
            self.changed.notify_all();
        }
    }

    /// How many units it has to decode to have this one. `None` if it never will, or has to skip more than `reach`.
    fn distance(&self, index: usize, reach: usize) -> Option<usize> {
        let state = self.state.lock();
        let distance = (index + 1).saturating_sub(state.next());
        let is_coming = !state.is_over && index < self.range.end && distance <= reach.max(self.side + 1);
        (index >= state.first && (distance == 0 || is_coming)).then_some(distance)
    }

    fn fill(&self, mut units: Decoded<T>) -> Result<(), String> {
        for index in self.range.clone() {
            let mut state = self.state.lock();
            self.changed.wait_while(&mut state, |state| index > state.wanted + self.side && !state.is_over);
            if state.is_over {
                break;
            }
            drop(state);
            let unit = units.next().unwrap_or_else(|| Err("a clip ends before its last frame".to_owned()))?;
            let mut state = self.state.lock();
            state.units.push_back(unit);
            while state.units.len() > 1 && state.first + self.side < state.wanted {
                state.units.pop_front();
                state.first += 1;
            }
            self.changed.notify_all();
        }
        Ok(())
    }
}

impl<T: Clone> Buffer<T> {
    fn wait_for(&self, index: usize) -> Option<T> {
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| state.next() <= index && !state.is_over);
        state.get(index)
    }
}

impl<T> BufferState<T> {
    fn next(&self) -> usize {
        self.first + self.units.len()
    }
}

impl<T: Clone> BufferState<T> {
    fn get(&self, index: usize) -> Option<T> {
        self.units.get(index.checked_sub(self.first)?).cloned()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    const ALL: Stretch = Stretch { units: 0..1000, loops: false };

    /// Each unit is its index, and 900 is damaged. Also gives the number of times that decoding has started.
    fn numbers(unit_bytes: usize) -> (Arc<Sequence<usize>>, Arc<AtomicUsize>) {
        let starts = Arc::new(AtomicUsize::new(0));
        let counted = starts.clone();
        let sequence = Sequence::new(1000, unit_bytes, 50, move |first| {
            counted.fetch_add(1, Ordering::Relaxed);
            Ok(Box::new((first..1000).map(|index| if index == 900 { Err("damaged".to_owned()) } else { Ok(index) })))
        });
        (sequence, starts)
    }

    #[test]
    fn reading_on_starts_once_and_keeps_little() {
        let (sequence, starts) = numbers(1 << 20);
        let (_, reader) = sequence.wait_for(0, &ALL).unwrap();
        for index in (0..800).step_by(7) {
            assert_eq!(sequence.wait_for(index, &ALL).unwrap().0, index);
            assert!(reader.0.state.lock().units.len() <= 17);
        }
        assert_eq!(starts.load(Ordering::Relaxed), 1);
        assert_eq!(sequence.wait_for(3, &ALL).unwrap().0, 3);
        assert_eq!(starts.load(Ordering::Relaxed), 2);
    }

    #[test]
    fn a_small_stretch_is_decoded_once_in_any_order() {
        let (sequence, starts) = numbers(1);
        let units = [700, 2, 350].map(|index| sequence.wait_for(index, &ALL).unwrap());
        assert_eq!((units.map(|(unit, _)| unit), starts.load(Ordering::Relaxed)), ([700, 2, 350], 1));
    }

    #[test]
    fn a_fault_spares_what_comes_before_it() {
        let (sequence, _) = numbers(1 << 20);
        assert_eq!(sequence.wait_for(900, &ALL).err().as_deref(), Some("damaged"));
        assert_eq!(sequence.wait_for(899, &ALL).unwrap().0, 899);
    }
}
