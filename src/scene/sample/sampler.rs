//! Views of a timeline at a moment, and what they remember so that nothing is worked out twice.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;

use kurbo::Size;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::motion::{Animation, Progress, Ticks};
use crate::scene::{MorphCache, SpriteView};
use crate::timeline::{ActionIndex, Holds, InstanceId, Memo, Moment, Remembered, Timeline};
use crate::value::Prop;

/// Serves one thread for one frame.
pub struct Sampler<'a> {
    pub timeline: &'a Timeline,
    pub holds: &'a Holds,
    pub cache: &'a MorphCache,
    /// Whether what is being worked out would differ after holding at a stop.
    reads_clock: Cell<bool>,
    /// Whether that is a memo, rather than a part of this frame.
    in_memo: Cell<bool>,
    latest_progress: Cell<Option<((usize, Ticks), Progress)>>,
    known: RefCell<Results>,
    /// What was known to the sampler that handed this one a part of its work.
    inherited: Option<&'a Results>,
}

/// `None` marks a result that is still being worked out.
type Results = FxHashMap<Key, Option<Remembered<Box<dyn Any + Send + Sync>>>>;

/// A memo's key, and the view that it belongs to.
type Key = (MemoKey, Moment, bool, u64);

/// What is worked out only once in a view.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum MemoKey {
    /// By its address.
    Memo(usize),
    /// A live value, by its address.
    Live(usize),
    /// The `w` or the `h` that the story gives an instance.
    Side(InstanceId, &'static Prop),
    IsWiderThanRoom(InstanceId),
    /// What one unit of `grow` gets in a row.
    Share(InstanceId),
    Hugged(InstanceId),
    Arranged(InstanceId),
    ShiftsLeft(InstanceId),
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub sampler: &'a Sampler<'a>,
    pub moment: Moment,
    /// Whether it reads model values rather than shown ones.
    pub is_model: bool,
    pub resized: Option<&'a Resized<'a>>,
}

/// An instance that a morph redraws at another size than its own.
pub struct Resized<'a> {
    instance: InstanceId,
    size: Size,
    outer: Option<&'a Resized<'a>>,
    digest: u64,
}

impl<'a> Sampler<'a> {
    pub fn new(timeline: &'a Timeline, holds: &'a Holds, cache: &'a MorphCache) -> Self {
        Self {
            timeline,
            holds,
            cache,
            reads_clock: Cell::new(false),
            in_memo: Cell::new(false),
            latest_progress: Cell::new(None),
            known: RefCell::default(),
            inherited: None,
        }
    }

    pub fn view(&self, moment: Moment) -> View<'_> {
        View { sampler: self, moment, is_model: false, resized: None }
    }

    /// An animation's progress. Properties that move together ask for the same one in a row.
    pub(crate) fn progress(&self, animation: &Animation, elapsed: Ticks) -> Progress {
        let key = (std::ptr::from_ref(animation).addr(), elapsed);
        let progress = self
            .latest_progress
            .get()
            .filter(|latest| latest.0 == key)
            .map_or_else(|| animation.at(elapsed), |latest| latest.1);
        self.latest_progress.set(Some((key, progress)));
        progress
    }

    /// The time held at stops up to an action.
    pub(crate) fn held(&self, action: ActionIndex) -> Ticks {
        self.reads_clock.set(true);
        self.holds.until(action, self.timeline)
    }

    /// Whether anything worked out so far would differ after holding at a stop.
    pub(crate) fn has_read_clock(&self) -> bool {
        self.reads_clock.get()
    }

    pub(crate) fn in_memo(&self) -> bool {
        self.in_memo.get()
    }

    /// The value of a memo. One that depends on the time held is remembered only for this frame.
    pub(crate) fn remember<T: Clone + Default + Any + Send + Sync>(
        &self,
        memo: &Memo<T>,
        compute: impl FnOnce() -> T,
    ) -> T {
        let holds_true = |known: &Remembered<T>| !known.reads_clock || self.holds.is_empty();
        if let Some(known) = memo.0.get().filter(|known| holds_true(known)) {
            self.reads_clock.update(|read| read | known.reads_clock);
            return known.value.clone();
        }
        let key = (MemoKey::Memo(std::ptr::from_ref(memo).addr()), Moment::default(), false, 0);
        let was_in_memo = self.in_memo.replace(true);
        let found = self.once(key, compute);
        self.in_memo.set(was_in_memo);
        let Some(found) = found else { return T::default() };
        if holds_true(&found) {
            memo.0.get_or_init(|| found.clone());
            self.known.borrow_mut().remove(&key);
        }
        found.value
    }

    /// `None` if this is asked for while it is being worked out, which breaks any cycle.
    fn once<T: Clone + Any + Send + Sync>(&self, key: Key, compute: impl FnOnce() -> T) -> Option<Remembered<T>> {
        if let Some(known) = self.known.borrow().get(&key).or_else(|| self.inherited?.get(&key)) {
            let Remembered { value, reads_clock } = known.as_ref()?;
            self.reads_clock.update(|read| read | reads_clock);
            return Some(Remembered { value: value.downcast_ref::<T>()?.clone(), reads_clock: *reads_clock });
        }
        self.known.borrow_mut().insert(key, None);
        let outer = self.reads_clock.replace(false);
        // Chains of bindings and of interruptions are as long as the story makes them.
        let value = stacker::maybe_grow(256 << 10, 4 << 20, compute);
        let reads_clock = self.reads_clock.get();
        self.reads_clock.set(outer | reads_clock);
        self.known.borrow_mut().insert(key, Some(Remembered { value: Box::new(value.clone()), reads_clock }));
        Some(Remembered { value, reads_clock })
    }
}

impl<'a> View<'a> {
    pub fn sprite(self, id: InstanceId) -> SpriteView<'a> {
        SpriteView { view: self, id, instance: &self.sampler.timeline[id] }
    }

    #[must_use]
    pub fn at(self, moment: Moment) -> Self {
        Self { moment, ..self }
    }

    #[must_use]
    pub fn model(self) -> Self {
        Self { is_model: true, ..self }
    }

    /// Does tasks on all cores, each in this view but with a sampler of its own. The results keep their order.
    pub(crate) fn in_parallel<T: Send>(self, tasks: usize, work: impl Fn(View, usize) -> T + Sync) -> Vec<T> {
        let Self { sampler: &Sampler { timeline, holds, cache, .. }, moment, is_model, resized } = self;
        let known = &*self.sampler.known.borrow();
        let task = |index| {
            let sampler = Sampler { inherited: Some(known), ..Sampler::new(timeline, holds, cache) };
            (work(View { sampler: &sampler, moment, is_model, resized }, index), sampler.reads_clock.get())
        };
        let (results, read_clock): (Vec<T>, Vec<bool>) = (0..tasks).into_par_iter().map(task).unzip();
        self.sampler.reads_clock.update(|read| read | read_clock.contains(&true));
        results
    }

    /// Makes an override for [`Self::resizing`].
    pub(crate) fn resize(self, instance: InstanceId, size: Size) -> Resized<'a> {
        let digest = FxBuildHasher.hash_one((instance, size.width.to_bits(), size.height.to_bits(), self.digest()));
        Resized { instance, size, outer: self.resized, digest }
    }

    pub(crate) fn resizing(self, resized: &'a Resized<'a>) -> Self {
        Self { resized: Some(resized), ..self }
    }

    pub(crate) fn size_of(self, instance: InstanceId) -> Option<Size> {
        std::iter::successors(self.resized, |resized| resized.outer)
            .find(|resized| resized.instance == instance)
            .map(|resized| resized.size)
    }

    /// Works out the value for a key once a frame. `None` if working it out needs that same value.
    pub(crate) fn once<T: Clone + Any + Send + Sync>(self, key: MemoKey, compute: impl FnOnce() -> T) -> Option<T> {
        let key = (key, self.moment, self.is_model, self.digest());
        self.sampler.once(key, compute).map(|found| found.value)
    }

    fn digest(self) -> u64 {
        self.resized.map_or(1, |resized| resized.digest)
    }
}
