//! A damped spring, in closed form.

use std::f64::consts::{PI, TAU};

use super::{Progress, Ticks};
use crate::geometry::bisect;

/// The share of its travel within which a spring counts as settled.
const SETTLED: f64 = 0.001;

#[derive(Clone, Debug)]
pub struct Spring {
    /// Radians per second.
    frequency: f64,
    damping: f64,
    /// The phase, `frequency` times seconds, at which it has settled.
    settled: f64,
    pub length: Ticks,
}

impl Spring {
    /// `period` is positive and `bounce` is below 1.
    pub fn new(period: Ticks, bounce: f64) -> Self {
        let (frequency, damping) = (TAU / period.seconds(), 1.0 - bounce);
        let settled = settling_phase(damping);
        Self { frequency, damping, settled, length: Ticks::from_seconds(settled / frequency) }
    }

    /// The same motion, in another time.
    pub(super) fn lasting(&self, length: Ticks) -> Self {
        Self { frequency: self.settled / length.seconds(), length, ..*self }
    }

    pub(super) fn at(&self, elapsed: Ticks) -> Progress {
        let phase = elapsed.seconds() * self.frequency;
        let (offset, kick) = response(self.damping, phase);
        // What would be left at the end is faded out, so that the spring lands exactly.
        let (offset_left, kick_left) = response(self.damping, self.settled);
        let taper = (phase / self.settled).powi(6);
        Progress { eased: 1.0 - (offset - offset_left * taper), carried: (kick - kick_left * taper) / self.frequency }
    }
}

/// Solutions of x″ + 2ζx′ + x = 0: released from x = 1 at rest, and from x = 0 at unit speed.
fn response(damping: f64, phase: f64) -> (f64, f64) {
    let root = (1.0 - damping * damping).abs().sqrt();
    let (even, odd) = if root < 1e-6 {
        ((-phase).exp(), phase * (-phase).exp())
    } else if damping < 1.0 {
        let decay = (-damping * phase).exp();
        (decay * (root * phase).cos(), decay * (root * phase).sin() / root)
    } else {
        let (slow, fast) = (((root - damping) * phase).exp(), ((-root - damping) * phase).exp());
        (f64::midpoint(slow, fast), (slow - fast) / (2.0 * root))
    };
    (even + damping * odd, odd)
}

/// The last phase at which a spring released from rest is `SETTLED` away from its target.
fn settling_phase(damping: f64) -> f64 {
    let (mut low, mut high, mut side) = (0.0, 20.0 * damping, 1.0);
    if damping < 1.0 - 1e-9 {
        // Peak k is at k half periods and has height exp(−ζ phase). From the last high one, it falls monotonically.
        let half_period = PI / (1.0 - damping * damping).sqrt();
        let peak = (-SETTLED.ln() / damping / half_period).floor();
        (low, high, side) = (peak * half_period, (peak + 1.0) * half_period, 1.0 - 2.0 * (peak % 2.0));
    }
    bisect(low, high, 64, |phase| side * response(damping, phase).0 > SETTLED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_lasts_until_it_stays_within_a_thousandth() {
        for bounce in [-1.0, -0.3, 0.0, 0.01, 0.15, 0.5, 0.9] {
            let spring = Spring::new(Ticks::from_seconds(1.0), bounce);
            let away = |phase: f64| response(spring.damping, phase).0.abs();
            assert!(away(spring.settled - 1e-3) > SETTLED, "{bounce}");
            assert!((0..5000).all(|k| away(spring.settled + f64::from(k) / 100.0) <= SETTLED + 1e-9), "{bounce}");
        }
    }

    #[test]
    fn it_starts_with_the_carried_speed_and_lands_exactly() {
        let spring = Spring::new(Ticks::from_seconds(0.5), 0.4);
        let early = spring.at(Ticks::from_seconds(1e-5));
        assert!(early.eased < 1e-7 && (early.carried - 1e-5).abs() < 1e-8);
        let last = spring.at(spring.length);
        assert!((last.eased - 1.0).abs() < 1e-9 && last.carried.abs() < 1e-9);
    }
}
