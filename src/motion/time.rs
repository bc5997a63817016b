//! Time in whole ticks, so that 0.1 s and 0.2 s make exactly 0.3 s.

use std::ops::{Add, AddAssign, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticks(pub i64);

impl Ticks {
    /// Every usual frame rate divides this.
    pub const PER_SECOND: i64 = 705_600_000;
    pub const ZERO: Self = Self(0);
    pub const NEVER: Self = Self(i64::MAX);
    /// The longest that a story may last.
    pub const LIMIT: Self = Self(24 * 60 * 60 * Self::PER_SECOND);

    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * Self::PER_SECOND as f64).round() as i64)
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::PER_SECOND as f64
    }

    #[must_use]
    pub fn times(self, count: usize) -> Self {
        Self(self.0.saturating_mul(count.try_into().unwrap_or(i64::MAX)))
    }
}

impl Add for Ticks {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Ticks {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Ticks {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl From<std::time::Duration> for Ticks {
    fn from(duration: std::time::Duration) -> Self {
        Self::from_seconds(duration.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimal_seconds_add_up_exactly() {
        assert_eq!(Ticks::from_seconds(0.1) + Ticks::from_seconds(0.2), Ticks::from_seconds(0.3));
    }

    #[test]
    fn huge_times_saturate() {
        assert_eq!(Ticks::from_seconds(1e300) + Ticks::LIMIT, Ticks::NEVER);
        assert_eq!(Ticks::LIMIT.times(usize::MAX), Ticks::NEVER);
    }
}
