//! When each frame will be on the display.
//!
//! The display shows frames at even intervals, but they are begun at uneven ones: a wake-up is late, or a queue of
//! frames fills. Sampling the story at the time of the beginning would put that unevenness into the motion.

use std::time::{Duration, Instant};

/// A frame is shown at most this many refreshes after it is begun: the GPU's queue holds two.
const MAX_LEAD: u32 = 3;
/// After a pause of this many refreshes, the frames before it say nothing about the next.
const MAX_GAP: u32 = 8;

#[derive(Default)]
pub struct FrameClock {
    /// When the latest frame is shown.
    latest: Option<Instant>,
}

impl FrameClock {
    /// When a frame that is begun now will be shown: a whole number of refreshes after the one before.
    pub fn next(&mut self, now: Instant, refresh: Duration) -> Instant {
        let soonest = now + refresh;
        let shown = match self.latest.filter(|latest| soonest < *latest + refresh * MAX_GAP) {
            Some(latest) => {
                let refreshes = soonest.saturating_duration_since(latest).div_duration_f64(refresh).round().max(1.0);
                (latest + refresh * refreshes as u32).min(now + refresh * MAX_LEAD)
            }
            None => soonest,
        };
        *self.latest.insert(shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In milliseconds, on a display that refreshes every ten.
    fn shown<const N: usize>(begun: [u64; N]) -> [u128; N] {
        let (mut clock, start) = (FrameClock::default(), Instant::now());
        begun.map(|at| (clock.next(start + Duration::from_millis(at), Duration::from_millis(10)) - start).as_millis())
    }

    #[test]
    fn frames_are_whole_refreshes_apart_however_they_were_begun() {
        assert_eq!(shown([0, 13, 19, 34, 40]), [10, 20, 30, 40, 50]);
        assert_eq!(shown([0, 1, 2, 11, 22]), [10, 20, 30, 40, 50], "a queue that fills");
        assert_eq!(shown([0, 10, 32, 41]), [10, 20, 40, 50], "a missed refresh");
    }

    #[test]
    fn it_neither_runs_far_ahead_nor_remembers_a_pause() {
        assert_eq!(shown([0, 1, 2, 3, 4, 1003]), [10, 20, 30, 33, 34, 1013]);
    }
}
