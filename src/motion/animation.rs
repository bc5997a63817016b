//! What `with` describes: a curve, after a delay.

use super::{Easing, Spring, Ticks};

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
            Curve::Tween(tween) => {
                let period = tween.duration.0.max(1);
                let t = (elapsed.0 % period) as f64 / period as f64;
                tween.easing.at(if tween.yoyo && elapsed.0 / period % 2 == 1 { 1.0 - t } else { t })
            }
        };
        Progress { eased, carried: 0.0 }
    }
}

impl From<Curve> for Animation {
    fn from(curve: Curve) -> Self {
        Self { delay: Ticks::ZERO, curve, color_space: ColorSpace::default() }
    }
}
