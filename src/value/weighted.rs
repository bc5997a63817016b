//! A value on its way, as the weighted sum of the values that it has been heading for.

use smallvec::{SmallVec, smallvec};

/// However often a change is interrupted, only so many terms are kept.
const MAX_TERMS: usize = 32;
const NEGLIGIBLE: f64 = 1e-6;

/// The weights add up to 1. While a spring overshoots, some are negative.
#[derive(Clone, Debug)]
pub struct WeightedSum<T>(SmallVec<[(f64, T); 2]>);

impl<T: Clone> WeightedSum<T> {
    pub fn of(only: T) -> Self {
        Self(smallvec![(1.0, only)])
    }

    pub fn terms(&self) -> impl Iterator<Item = (f64, &T)> + Clone {
        self.0.iter().map(|(weight, term)| (*weight, term))
    }

    #[must_use]
    pub fn lerp(&self, to: &Self, t: f64) -> Self {
        let scaled = [(self, 1.0 - t), (to, t)]
            .into_iter()
            .flat_map(|(sum, share)| sum.terms().map(move |(weight, term)| (weight * share, term.clone())));
        let mut terms: SmallVec<[_; 2]> = scaled.filter(|(weight, _)| weight.abs() > NEGLIGIBLE).collect();
        terms.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        terms.truncate(MAX_TERMS);
        let total: f64 = terms.iter().map(|(weight, _)| weight).sum();
        for (weight, _) in &mut terms {
            *weight /= total;
        }
        Self(terms)
    }
}
