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
    /// Whether what is being worked out is a memo, which outlasts this frame.
    in_memo: Cell<bool>,
    latest_progress: Cell<Option<((usize, Ticks), Progress)>>,
    known: RefCell<Results>,
    /// What was known to the sampler that handed this one a part of its work.
    inherited: Option<&'a Results>,
    /// How many traces it is looking back for, each at the next one's target.
    depth: u8,
}

/// `None` marks a result that is still being worked out.
type Results = FxHashMap<ViewKey, Option<Remembered<Box<dyn Any + Send + Sync>>>>;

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

    /// Does tasks on all cores, each with a sampler that knows what this one does. The results keep their order.
    pub(super) fn in_parallel<T: Send>(&self, tasks: usize, work: impl Fn(&Sampler, usize) -> T + Sync) -> Vec<T> {
        let &Self { timeline, holds, cache, unhighlighted, shows_first_frames, .. } = self;
        let known = &*self.known.borrow();
        let task = |index| {
            let sampler = Sampler {
                inherited: Some(known),
                unhighlighted,
                shows_first_frames,
                ..Sampler::new(timeline, holds, cache)
            };
            (work(&sampler, index), sampler.reads_clock.get())
        };
        let (results, read_clock): (Vec<T>, Vec<bool>) = (0..tasks).into_par_iter().map(task).unzip();
        self.reads_clock.update(|read| read | read_clock.contains(&true));
        results
    }

    /// `None` if this is asked for while it is being worked out, which breaks any cycle.
    pub(super) fn once<T: Clone + Any + Send + Sync>(
        &self,
        key: ViewKey,
        compute: impl FnOnce() -> T,
    ) -> Option<Remembered<T>> {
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
