//! Easings: how much of the way is covered after a fraction of the time.

use std::f64::consts::{FRAC_PI_2, TAU};

#[derive(Clone, Debug)]
pub enum Easing {
    Linear,
    /// The two inner control points of a cubic from (0, 0) to (1, 1).
    Bezier([f64; 4]),
    Steps(u32, Jump),
    /// Straight lines between (time, progress) pairs, sorted by time.
    Polyline(Vec<(f64, f64)>),
    In(fn(f64) -> f64),
    Out(fn(f64) -> f64),
    InOut(fn(f64) -> f64),
}

/// At which ends a stepped easing jumps.
#[derive(Clone, Copy, Debug)]
pub struct Jump {
    pub start: bool,
    pub end: bool,
}

impl Jump {
    pub const START: Self = Self { start: true, end: false };
    pub const END: Self = Self { start: false, end: true };
}

const CSS_NAMES: [(&str, Easing); 7] = [
    ("linear", Easing::Linear),
    ("ease", Easing::Bezier([0.25, 0.1, 0.25, 1.0])),
    ("ease-in", Easing::Bezier([0.42, 0.0, 1.0, 1.0])),
    ("ease-out", Easing::Bezier([0.0, 0.0, 0.58, 1.0])),
    ("ease-in-out", Easing::DEFAULT),
    ("step-start", Easing::Steps(1, Jump::START)),
    ("step-end", Easing::Steps(1, Jump::END)),
];

type Family = (&'static str, fn(f64) -> f64);

/// Each family's `-in` curve. The `-out` and `-in-out` curves are its reflections.
const FAMILIES: [Family; 10] = [
    ("sine", |t| 1.0 - (t * FRAC_PI_2).cos()),
    ("quad", |t| t.powi(2)),
    ("cubic", |t| t.powi(3)),
    ("quart", |t| t.powi(4)),
    ("quint", |t| t.powi(5)),
    ("expo", expo),
    ("circ", |t| 1.0 - (1.0 - t * t).sqrt()),
    // This constant backs up by a tenth of the way.
    ("back", |t| t * t * (t + 1.70158 * (t - 1.0))),
    ("elastic", |t| expo(t) * ((1.0 - t) * TAU / 0.3).cos()),
    ("bounce", bounce),
];

/// From 0 to 1 with a gentle start and end, and flat beyond them.
pub fn smoothstep(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn expo(t: f64) -> f64 {
    ((10.0 * t).exp2() - 1.0) / 1023.0
}

/// A fall of unit time and three rebounds, each half as long as the one before, played backwards.
fn bounce(t: f64) -> f64 {
    let time = (1.0 - t) * 2.75;
    let height = |(peak_at, half): (f64, f64)| half * half - (time - peak_at).powi(2);
    [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)].map(height).into_iter().fold(0.0, f64::max)
}

impl Easing {
    pub const DEFAULT: Self = Self::Bezier([0.42, 0.0, 0.58, 1.0]);

    /// Every easing that has a name.
    pub fn named() -> impl Iterator<Item = (String, Self)> {
        let sides = |(name, curve): Family| {
            [("in", Self::In(curve)), ("out", Self::Out(curve)), ("in-out", Self::InOut(curve))]
                .map(|(side, easing)| (format!("{name}-{side}"), easing))
        };
        let css = CSS_NAMES.into_iter().map(|(name, easing)| (name.to_owned(), easing));
        css.chain(FAMILIES.into_iter().flat_map(sides))
    }

    /// The progress at `t`, which is from 0 to 1.
    pub fn at(&self, t: f64) -> f64 {
        match self {
            Self::Linear => t,
            Self::Bezier([x1, y1, x2, y2]) => cubic(*y1, *y2, invert_cubic(*x1, *x2, t)),
            Self::Steps(count, jump) => {
                let jumps = f64::from(*count) - 1.0 + f64::from(jump.start) + f64::from(jump.end);
                (((t * f64::from(*count)).floor() + f64::from(jump.start)) / jumps).min(1.0)
            }
            Self::Polyline(points) => {
                let (before, after) = points.split_at(points.partition_point(|point| point.0 <= t));
                match (before.last(), after.first()) {
                    (Some(a), Some(b)) => a.1 + (b.1 - a.1) * (t - a.0) / (b.0 - a.0),
                    (a, b) => a.or(b).map_or(t, |point| point.1),
                }
            }
            Self::In(curve) => curve(t),
            Self::Out(curve) => 1.0 - curve(1.0 - t),
            Self::InOut(curve) if t < 0.5 => curve(2.0 * t) / 2.0,
            Self::InOut(curve) => 1.0 - curve(2.0 - 2.0 * t) / 2.0,
        }
    }
}

/// The Bézier with control values 0, `a`, `b` and 1.
fn cubic(a: f64, b: f64, u: f64) -> f64 {
    3.0 * u * (1.0 - u) * (a * (1.0 - u) + b * u) + u.powi(3)
}

/// Newton's method, kept inside a shrinking bracket because the slope can vanish.
fn invert_cubic(a: f64, b: f64, x: f64) -> f64 {
    let (mut low, mut high, mut u) = (0.0, 1.0, x);
    for _ in 0..60 {
        let error = cubic(a, b, u) - x;
        if error.abs() < 1e-12 {
            break;
        }
        (low, high) = if error < 0.0 { (u, high) } else { (low, u) };
        let slope = 3.0 * (a * (1.0 - u).powi(2) + 2.0 * (b - a) * u * (1.0 - u) + (1.0 - b) * u * u);
        let next = u - error / slope;
        u = if low < next && next < high { next } else { f64::midpoint(low, high) };
    }
    u
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(wanted: &str) -> Easing {
        Easing::named().find(|(name, _)| name == wanted).unwrap().1
    }

    #[test]
    fn smooth_easings_run_from_zero_to_one_without_a_jump() {
        for (name, easing) in Easing::named().filter(|(name, _)| !name.starts_with("step")) {
            assert!(easing.at(0.0).abs() < 1e-9 && (easing.at(1.0) - 1.0).abs() < 1e-9, "{name}");
            let step = |k: i32| (easing.at(f64::from(k + 1) / 1e4) - easing.at(f64::from(k) / 1e4)).abs();
            assert!((0..10_000).all(|k| step(k) < 0.02), "{name}");
        }
    }

    #[test]
    fn known_values() {
        assert!((Easing::Bezier([0.16, 1.0, 0.3, 1.0]).at(0.2975) - 0.875).abs() < 1e-9);
        assert!((Easing::Bezier([1.0, 0.0, 0.0, 1.0]).at(0.5) - 0.5).abs() < 1e-3);
        assert_eq!(named("cubic-out").at(0.5), 0.875);
        assert!((named("bounce-out").at(0.5) - 0.765_625).abs() < 1e-9);
        assert_eq!(Easing::Steps(4, Jump::END).at(0.6), 0.5);
        assert_eq!(Easing::Steps(3, Jump { start: false, end: false }).at(0.5), 0.5);
        assert_eq!(Easing::Polyline(vec![(0.0, 0.0), (0.5, 0.8), (1.0, 1.0)]).at(0.25), 0.4);
    }
}
