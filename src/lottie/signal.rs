//! Values as functions of time, which remember the keyframes that they come from.

use std::rc::Rc;

use rustc_hash::FxHashSet;

/// The inner control points of a Bézier easing.
pub type Ease = [f64; 4];

/// When a keyframe is, and how each dimension of its value leaves for the next. One that holds has no easings.
pub struct KeyTiming {
    pub time: f64,
    pub eases: Vec<Ease>,
}

/// Its time is in frames of the story.
pub struct Signal<T> {
    function: Rc<dyn Fn(f64) -> T>,
    /// The keyframes of each property that it depends on, in order. A constant has none.
    pub tracks: Vec<Rc<[KeyTiming]>>,
    /// Whether it also has keyframes at unknown times.
    pub is_irregular: bool,
    /// The work that one value takes.
    pub cost: usize,
}

/// The work of a call, apart from the numbers that it handles.
const CALL: usize = 8;

impl<T> Clone for Signal<T> {
    fn clone(&self) -> Self {
        Self { function: self.function.clone(), tracks: self.tracks.clone(), ..*self }
    }
}

impl<T: Clone + 'static> From<T> for Signal<T> {
    fn from(value: T) -> Self {
        Self { function: Rc::new(move |_| value.clone()), tracks: Vec::new(), is_irregular: false, cost: CALL }
    }
}

impl<T: Clone + 'static> Signal<T> {
    pub fn keyed(timings: Rc<[KeyTiming]>, function: impl Fn(f64) -> T + 'static) -> Self {
        Self { function: Rc::new(function), tracks: vec![timings], is_irregular: false, cost: CALL }
    }

    pub fn at(&self, time: f64) -> T {
        (self.function)(time)
    }

    pub fn constant(&self) -> Option<T> {
        self.tracks.is_empty().then(|| self.at(0.0))
    }

    pub fn is_always(&self, value: T) -> bool
    where
        T: PartialEq,
    {
        self.constant() == Some(value)
    }

    #[must_use]
    pub fn costing(self, more: usize) -> Self {
        Self { cost: self.cost.saturating_add(more), ..self }
    }

    /// A signal that may read this one at any time.
    pub fn derive<U: Clone + 'static>(&self, function: impl Fn(&Self, f64) -> U + 'static) -> Signal<U> {
        let this = self.clone();
        Signal::following([self.dependencies()], move |time| function(&this, time))
    }

    pub fn map<U: Clone + 'static>(&self, function: impl Fn(T) -> U + 'static) -> Signal<U> {
        self.derive(move |this, time| function(this.at(time)))
    }

    pub fn with<U: Clone + 'static, V: Clone + 'static>(
        &self,
        other: &Signal<U>,
        function: impl Fn(T, U) -> V + 'static,
    ) -> Signal<V> {
        let (this, that) = (self.clone(), other.clone());
        Signal::following([self.dependencies(), other.dependencies()], move |time| {
            function(this.at(time), that.at(time))
        })
    }

    pub fn zip<U: Clone + 'static>(&self, other: &Signal<U>) -> Signal<(T, U)> {
        self.with(other, |this, that| (this, that))
    }

    pub fn all(signals: &[Self]) -> Signal<Vec<T>> {
        let own = signals.to_vec();
        Signal::following(signals.iter().map(Self::dependencies), move |time| {
            own.iter().map(|one| one.at(time)).collect()
        })
    }

    /// This signal, played at the times that `clock` gives.
    pub fn retimed(&self, clock: &Signal<f64>) -> Self {
        if self.tracks.is_empty() {
            return self.clone();
        }
        let this = self.clone();
        let retimed = clock.map(move |time| this.at(time)).costing(self.cost);
        Self { is_irregular: !retimed.tracks.is_empty(), ..retimed }
    }

    fn dependencies(&self) -> (&[Rc<[KeyTiming]>], bool, usize) {
        (&self.tracks, self.is_irregular, self.cost)
    }

    /// What follows only constants is worked out once.
    fn following<'a>(
        sources: impl IntoIterator<Item = (&'a [Rc<[KeyTiming]>], bool, usize)>,
        function: impl Fn(f64) -> T + 'static,
    ) -> Self {
        let (mut tracks, mut is_irregular, mut cost, mut seen) = (Vec::new(), false, CALL, FxHashSet::default());
        for (own_tracks, is_own_irregular, own_cost) in sources {
            tracks.extend(own_tracks.iter().filter(|timings| seen.insert(timings.as_ptr())).cloned());
            (is_irregular, cost) = (is_irregular || is_own_irregular, cost.saturating_add(own_cost));
        }
        let function = if tracks.is_empty() { Self::from(function(0.0)).function } else { Rc::new(function) };
        Self { function, tracks, is_irregular, cost }
    }
}
