//! What `with` describes: a curve, after a delay.

use super::{Easing, Spring, Ticks};
use crate::geometry::bisect;

#[derive(Clone, Debug)]
pub struct Animation {
    pub delay: Ticks,
    pub curve: Curve,
    pub color_space: ColorSpace,
}

#[derive(Clone, Debug)]
pub enum Curve {
    Tween(Tween),
    Spring(Spring),
}

#[derive(Clone, Debug)]
pub struct Tween {
    pub duration: Ticks,
    pub easing: Easing,
    pub repeat: Repeat,
    /// Whether every second play runs backwards.
    pub yoyo: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    /// How often it plays in all.
    Times(usize),
    Forever,
}

/// Where colours are interpolated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColorSpace {
    #[default]
    Oklab,
    Srgb,
}

impl ColorSpace {
    /// In the order of the variants.
    pub const NAMES: &[&str] = &["oklab", "srgb"];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// 0 at the start and 1 at the target. It may overshoot.
    pub eased: f64,
    /// The velocity at the start, times this many seconds, is added to the value.
    pub carried: f64,
}

impl Animation {
    pub fn tween(duration: Ticks, easing: Easing) -> Self {
        Curve::Tween(Tween { duration, easing, repeat: Repeat::Times(1), yoyo: false }).into()
    }

    /// How long it runs after its delay.
    pub fn length(&self) -> Ticks {
        match &self.curve {
            Curve::Tween(Tween { repeat: Repeat::Forever, .. }) => Ticks::NEVER,
            Curve::Tween(Tween { repeat: Repeat::Times(count), duration, .. }) => duration.times(*count),
            Curve::Spring(spring) => spring.length,
        }
    }

    pub fn is_endless(&self) -> bool {
        matches!(self.curve, Curve::Tween(Tween { repeat: Repeat::Forever, .. }))
    }

    /// Whether it ends where it began.
    pub fn returns(&self) -> bool {
        matches!(self.curve, Curve::Tween(Tween { repeat: Repeat::Times(count), yoyo: true, .. }) if count % 2 == 0)
    }

    /// The progress `elapsed` after the delay.
    pub fn at(&self, elapsed: Ticks) -> Progress {
        let eased = match &self.curve {
            _ if elapsed < Ticks::ZERO => 0.0,
            _ if elapsed >= self.length() => f64::from(!self.returns()),
            Curve::Spring(spring) => return spring.at(elapsed),
            Curve::Tween(tween) => tween.easing.at(tween.fraction(elapsed)),
        };
        Progress { eased, carried: 0.0 }
    }

    /// How much of one play is over, before easing, for a change that has phases. It goes in steps if the easing does.
    pub fn fraction(&self, elapsed: Ticks) -> f64 {
        match &self.curve {
            Curve::Tween(Tween { easing: Easing::Steps(..), .. }) => self.at(elapsed).eased,
            Curve::Tween(tween) => tween.fraction(elapsed),
            Curve::Spring(spring) => elapsed.0 as f64 / spring.length.0.max(1) as f64,
        }
    }

    /// The progress at a [`fraction`](Self::fraction) from 0 to 1.
    pub fn eased_at(&self, fraction: f64) -> f64 {
        match &self.curve {
            Curve::Tween(Tween { easing: Easing::Steps(..), .. }) => fraction,
            Curve::Tween(tween) => tween.easing.at(fraction),
            Curve::Spring(spring) => spring.at(Ticks::from_seconds(fraction * spring.length.seconds())).eased,
        }
    }

    /// The [`fraction`](Self::fraction) at which what leaves gives way to what enters. That is half way, as long as
    /// it leaves each enough time.
    pub fn turning_point(&self) -> f64 {
        bisect(0.3, 0.5, 12, |fraction| self.eased_at(fraction) < 0.5)
    }

    /// Its time cut in two at the [turning point](Self::turning_point): first for what leaves, which gathers speed,
    /// and then for what enters, on its own curve. `None` if it repeats or takes no time.
    pub fn out_then_in(&self) -> Option<[Self; 2]> {
        let first = Ticks::from_seconds(self.length().seconds() * self.turning_point());
        let rest = self.length() - first;
        let entering = match &self.curve {
            _ if first.min(rest) <= Ticks::ZERO => return None,
            Curve::Tween(tween) if tween.repeat != Repeat::Times(1) => return None,
            Curve::Tween(tween) => Curve::Tween(Tween { duration: rest, ..tween.clone() }),
            Curve::Spring(spring) => Curve::Spring(spring.lasting(rest)),
        };
        let leaving = Self::tween(first, Easing::In(|t| t * t)).curve;
        Some([Self { curve: leaving, ..*self }, Self { delay: self.delay + first, curve: entering, ..*self }])
    }
}

impl Tween {
    fn fraction(&self, elapsed: Ticks) -> f64 {
        let period = self.duration.0.max(1);
        let t = (elapsed.0 % period) as f64 / period as f64;
        if self.yoyo && elapsed.0 / period % 2 == 1 { 1.0 - t } else { t }
    }
}

impl From<Curve> for Animation {
    fn from(curve: Curve) -> Self {
        Self { delay: Ticks::ZERO, curve, color_space: ColorSpace::default() }
    }
}
