//! Where a piece is on its way.

use kurbo::{Affine, Point, Rect, Vec2};

use crate::motion::smoothstep;
use crate::timeline::Travel;
use crate::value::{lerp, lerp_rect};

/// Where there are arcs, nothing moves along for this much of the way at either end, while they lift off and set down.
const LIFT_OFF: f64 = 0.14;

/// How far all pieces have come.
#[derive(Clone, Copy)]
pub struct TravelProgress {
    /// From 0 to 1, unless a spring overshoots.
    pub along: f64,
    /// The fraction of its height that an arc has.
    pub lift: f64,
}

impl TravelProgress {
    pub fn new(progress: f64, has_arcs: bool) -> Self {
        if !has_arcs {
            return Self { along: progress, lift: 0.0 };
        }
        let along = smoothstep((progress - LIFT_OFF) / (1.0 - 2.0 * LIFT_OFF));
        Self { along, lift: 1.0 - (2.0 * progress - 1.0).abs().min(1.0).powi(3) }
    }
}

impl Travel {
    pub(super) fn straight(ends: [Rect; 2]) -> Self {
        Self { ends, pivots: None, lift: Vec2::ZERO }
    }

    pub(super) fn shift(&self) -> Vec2 {
        self.ends[1].center() - self.ends[0].center()
    }

    pub(super) fn is_straight(&self) -> bool {
        self.pivots.is_none() && self.lift == Vec2::ZERO
    }

    pub(super) fn at(&self, travelled: TravelProgress) -> Rect {
        let direct = lerp_rect(self.ends[0], self.ends[1], travelled.along);
        if self.is_straight() { direct } else { direct + self.detour(travelled) }
    }

    /// How far its centre is off the straight way.
    pub(super) fn detour(&self, travelled: TravelProgress) -> Vec2 {
        let [from, to] = self.ends.map(|end| end.center());
        self.point(from, to, travelled.along) - from.lerp(to, travelled.along) + self.arc(travelled)
    }

    /// An arc levels out at its height beyond the outer end, however the straight way slopes.
    fn arc(&self, travelled: TravelProgress) -> Vec2 {
        if self.lift == Vec2::ZERO {
            return Vec2::ZERO;
        }
        let outward = self.lift.normalize();
        let rise = self.shift().dot(outward);
        (self.lift + outward * (rise.max(0.0) - rise * travelled.along)) * travelled.lift
    }

    /// Where one of its points is, but for the arc.
    pub(super) fn point(&self, from: Point, to: Point, t: f64) -> Point {
        let Some(pivots) = self.pivots else { return from.lerp(to, t) };
        let [from, to] = [from - pivots[0], to - pivots[1]].map(from_straight_down);
        let angle = lerp(from.angle(), to.angle(), t);
        pivots[0].lerp(pivots[1], t) + Vec2::from_angle(angle).turn_90() * lerp(from.hypot(), to.hypot(), t)
    }
}

/// An offset, turned so that its angle counts clockwise from straight down and runs out at the top.
pub fn from_straight_down(offset: Vec2) -> Vec2 {
    -offset.turn_90()
}

/// From one rectangle onto another. One with no width is scaled both ways by its height.
pub fn mapping(from: Rect, to: Rect) -> Affine {
    let factor = |from: f64, to: f64| (from.abs() > 1e-9).then(|| to / from);
    let down = factor(from.height(), to.height()).unwrap_or(1.0);
    let stretch = Affine::scale_non_uniform(factor(from.width(), to.width()).unwrap_or(down), down);
    stretch.pre_translate(-from.center().to_vec2()).then_translate(to.center().to_vec2())
}
