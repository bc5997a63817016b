//! What sampling remembers during a frame, so that nothing is worked out twice.

use std::any::Any;
use std::cell::{Cell, RefCell};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::motion::{Animation, Progress, Ticks};
use crate::scene::MorphCache;
use crate::sprite::Kind;
use crate::timeline::{ActionIndex, Holds, InstanceId, Memo, Moment, Remembered, Timeline};
use crate::value::Prop;

/// Live values that read one another deeper than this are a chain, which each thread would work out from its start.
const MAX_PARALLEL_CHAIN: u32 = 12;

/// Serves one thread for one frame.
pub struct Sampler<'a> {
    pub timeline: &'a Timeline,
    pub holds: &'a Holds,
    pub cache: &'a MorphCache,
    /// The sprites to show without their highlight.
    pub unhighlighted: &'a [InstanceId],
    /// Whether sprites of a type stay at their first frames, as in a document.
    pub shows_first_frames: fn(&Kind) -> bool,
    /// Whether what is being worked out would differ after holding at a stop.
    reads_clock: Cell<bool>,
    /// From when on what is being worked out stays the same, until the next action.
    settles_at: Cell<Ticks>,
    /// How many live values are being worked out, each for the one before, and the most that there have been.
    chain: Cell<u32>,
    longest_chain: Cell<u32>,
    /// Whether what is being worked out is a memo, which outlasts this frame.
    in_memo: Cell<bool>,
    latest_progress: Cell<Option<((usize, Ticks), Progress)>>,
    known: RefCell<Results>,
    /// What was known to the sampler that handed this one a part of its work.
    inherited: Option<&'a Results>,
    /// How many traces it is looking back for, each at the next one's target.
    depth: u8,
}

/// A result, and the time from which it stays the same until the next action.
pub(crate) struct Settled<T> {
    pub value: T,
    pub from: Ticks,
}

/// `None` marks a result that is still being worked out.
type Results = FxHashMap<ViewKey, Option<Settled<Remembered<Box<dyn Any + Send + Sync>>>>>;

/// A memo's key, with the moment of its view, whether that is of the model, and the digest of its resizings.
type ViewKey = (MemoKey, Moment, bool, u64);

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

impl<'a> Sampler<'a> {
    pub fn new(timeline: &'a Timeline, holds: &'a Holds, cache: &'a MorphCache) -> Self {
        Self {
            timeline,
            holds,
            cache,
            unhighlighted: &[],
            shows_first_frames: |_| false,
            reads_clock: Cell::new(false),
            settles_at: Cell::new(Ticks::ZERO),
            chain: Cell::new(0),
            longest_chain: Cell::new(0),
            in_memo: Cell::new(false),
            latest_progress: Cell::new(None),
            known: RefCell::default(),
            inherited: None,
            depth: 0,
        }
    }

    /// A sampler for an earlier position. Each trace that follows another multiplies the work, so there is a limit.
    pub(super) fn with_holds<'b>(&'b self, holds: &'b Holds) -> Option<Sampler<'b>> {
        (self.depth < 2).then(|| Sampler { depth: self.depth + 1, ..Sampler::new(self.timeline, holds, self.cache) })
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
        self.read_clock();
        self.holds.until(action, self.timeline)
    }

    fn read_clock(&self) {
        self.reads_clock.set(true);
        self.changes_until(Ticks::NEVER);
    }

    /// Notes that what is being worked out may differ at any time before `ticks`. Whatever looks at the time of a view
    /// must call this, or its picture will be kept when it should move.
    pub(crate) fn changes_until(&self, ticks: Ticks) {
        self.settles_at.update(|latest| latest.max(ticks));
    }

    /// Works something out, and finds when all that it reads has come to rest.
    pub(crate) fn settling<T>(&self, compute: impl FnOnce() -> T) -> Settled<T> {
        let outer = self.settles_at.replace(Ticks::ZERO);
        let value = compute();
        let from = self.settles_at.get();
        self.changes_until(outer);
        Settled { value, from }
    }

    /// Whether it shows the story as it is, for one frame.
    pub(crate) fn is_plain(&self) -> bool {
        self.unhighlighted.is_empty() && !self.in_memo()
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
            if known.reads_clock {
                self.read_clock();
            }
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

    /// Does tasks on all cores, each with a sampler that knows what this one does. The results keep their order.
    ///
    /// `None` if a task meets a long chain of live values. The caller then does all of them with this one sampler.
    pub(super) fn in_parallel<I: Send, T: Send>(
        &self,
        tasks: impl Iterator<Item = I> + Send,
        work: impl Fn(&Sampler, I) -> T + Sync,
    ) -> Option<Vec<T>> {
        let &Self { timeline, holds, cache, unhighlighted, shows_first_frames, .. } = self;
        let known = &*self.known.borrow();
        let task = |(index, input): (usize, I)| {
            let sampler = Sampler {
                inherited: Some(known),
                unhighlighted,
                shows_first_frames,
                ..Sampler::new(timeline, holds, cache)
            };
            let result = sampler.settling(|| work(&sampler, input));
            (sampler.longest_chain.get() <= MAX_PARALLEL_CHAIN).then(|| (index, result, sampler.reads_clock.get()))
        };
        // The bridge starts the tasks in order, so a chain is met while it is still short.
        let mut done: Vec<_> = tasks.enumerate().par_bridge().map(task).collect::<Option<_>>()?;
        done.sort_unstable_by_key(|(index, ..)| *index);
        let take = |(_, result, reads_clock): (usize, Settled<T>, bool)| {
            self.reads_clock.update(|read| read | reads_clock);
            self.changes_until(result.from);
            result.value
        };
        Some(done.into_iter().map(take).collect())
    }

    /// `None` if this is asked for while it is being worked out, which breaks any cycle.
    pub(super) fn once<T: Clone + Any + Send + Sync>(
        &self,
        key: ViewKey,
        compute: impl FnOnce() -> T,
    ) -> Option<Remembered<T>> {
        if let Some(known) = self.known.borrow().get(&key).or_else(|| self.inherited?.get(&key)) {
            let Settled { value: Remembered { value, reads_clock }, from } = known.as_ref()?;
            self.changes_until(*from);
            self.reads_clock.update(|read| read | reads_clock);
            return Some(Remembered { value: value.downcast_ref::<T>()?.clone(), reads_clock: *reads_clock });
        }
        self.known.borrow_mut().insert(key, None);
        let outer = self.reads_clock.replace(false);
        let outer_chain = self.chain.replace(self.chain.get() + u32::from(matches!(key.0, MemoKey::Live(_))));
        self.longest_chain.update(|longest| longest.max(self.chain.get()));
        // Chains of bindings and of interruptions are as long as the story makes them.
        let Settled { value, from } = self.settling(|| stacker::maybe_grow(256 << 10, 4 << 20, compute));
        self.chain.set(outer_chain);
        let reads_clock = self.reads_clock.get();
        self.reads_clock.set(outer | reads_clock);
        let boxed: Box<dyn Any + Send + Sync> = Box::new(value.clone());
        self.known.borrow_mut().insert(key, Some(Settled { value: Remembered { value: boxed, reads_clock }, from }));
        Some(Remembered { value, reads_clock })
    }
}
