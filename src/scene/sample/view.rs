//! A timeline seen at one moment.

use std::any::Any;
use std::hash::BuildHasher;

use kurbo::Size;
use rustc_hash::FxBuildHasher;

use super::sampler::{MemoKey, Sampler, Settled};
use crate::timeline::{InstanceId, Moment};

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

impl Sampler<'_> {
    pub fn view(&self, moment: Moment) -> View<'_> {
        View { sampler: self, moment, is_model: false, resized: None }
    }
}

impl<'a> View<'a> {
    #[must_use]
    pub fn at(self, moment: Moment) -> Self {
        Self { moment, ..self }
    }

    #[must_use]
    pub fn model(self) -> Self {
        Self { is_model: true, ..self }
    }

    /// As [`Sampler::in_parallel`], with each task in this view.
    pub(crate) fn in_parallel<I: Send, T: Send>(
        self,
        tasks: impl Iterator<Item = I> + Send,
        work: impl Fn(View, I) -> T + Sync,
    ) -> Option<Vec<T>> {
        let Self { moment, is_model, resized, .. } = self;
        self.sampler.in_parallel(tasks, |sampler, input| work(View { sampler, moment, is_model, resized }, input))
    }

    /// Whether a result, which was worked out after the same action, holds in this view.
    pub(crate) fn has_settled<T>(self, result: &Settled<T>) -> bool {
        result.from <= self.moment.ticks
    }

    /// The value in `kept` if that still holds. Otherwise a new one, which is kept if it is at rest.
    pub(crate) fn while_settled<T: Clone>(self, kept: &mut Option<Settled<T>>, compute: impl FnOnce() -> T) -> T {
        let result = kept.take().filter(|kept| self.has_settled(kept));
        let result = result.unwrap_or_else(|| self.sampler.settling(compute));
        self.sampler.changes_until(result.from);
        if self.has_settled(&result) { kept.insert(result).value.clone() } else { result.value }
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
