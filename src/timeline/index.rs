//! The two ways of counting along a story: by action and by stop.

use std::ops::{Add, Sub};

/// Counts the actions in the order in which they take effect, so that one instant has a before and an after.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActionIndex(u32);

impl ActionIndex {
    /// Before every action.
    pub const START: Self = Self(0);
    /// After every action.
    pub const END: Self = Self(u32::MAX);

    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    #[must_use]
    pub fn previous(self) -> Self {
        Self(self.0.saturating_sub(1))
    }
}

/// Counts the stops from 0. A *step*, the stretch of a story that leads up to a stop, has that stop's index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StopIndex(pub usize);

impl StopIndex {
    pub const FIRST: Self = Self(0);

    pub fn previous(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }

    /// The number by which people know the stop, counting from 1.
    pub fn number(self) -> usize {
        self.0 + 1
    }
}

impl Add<usize> for StopIndex {
    type Output = Self;

    fn add(self, stops: usize) -> Self {
        Self(self.0.saturating_add(stops))
    }
}

/// Going back from the first stop stays there.
impl Sub<usize> for StopIndex {
    type Output = Self;

    fn sub(self, stops: usize) -> Self {
        Self(self.0.saturating_sub(stops))
    }
}
