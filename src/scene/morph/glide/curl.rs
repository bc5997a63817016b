//! Bars that turn into wedges. Their baseline curls up into the pie's centre, so they fan out and never cross.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use kurbo::{BezPath, CubicBez, Line, ParamCurve, PathEl, Point, Vec2};

use super::travel::from_straight_down;
use crate::sprite::Piece;
use crate::value::lerp;

/// Half way, a fan needs more room than either chart, so it is drawn smaller by this fraction.
const SHRINKAGE: f64 = 0.33;

#[derive(Clone, Copy)]
pub struct Curl {
    baseline: Line,
    center: Point,
    /// Whether the wedge is the old side.
    is_backward: bool,
}

/// A point as a fraction of the way along the baseline or round the pie, and a distance from that.
#[derive(Clone, Copy)]
struct Station {
    along: f64,
    height: f64,
}

impl Curl {
    /// `None` unless one piece stands on a baseline and the other has a pivot.
    pub fn between(old: &Piece, new: &Piece) -> Option<Self> {
        let curl = |bar: &Piece, wedge: &Piece, is_backward| {
            Some(Self { baseline: bar.baseline.filter(|line| line.p0 != line.p1)?, center: wedge.pivot?, is_backward })
        };
        curl(old, new, false).or_else(|| curl(new, old, true)).filter(|_| !new.kind.is_text())
    }

    /// `None` unless the bar's outline is the wedge's, once each of its curves is cut into several.
    pub fn path(self, from: &BezPath, to: &BezPath, progress: f64) -> Option<BezPath> {
        let (bar, wedge, t) = if self.is_backward { (to, from, 1.0 - progress) } else { (from, to, progress) };
        let curves = |path: &BezPath| path.iter().filter(|element| matches!(element, PathEl::CurveTo(..))).count();
        let bar = subdivided(bar, curves(wedge).checked_div(curves(bar))?);
        let t = t.clamp(0.0, 1.0);
        super::between::zip_points(&bar, wedge, |on_bar, on_wedge| {
            let (from, to) = (self.on_baseline(on_bar), self.on_pie(on_wedge));
            self.point(Station { along: lerp(from.along, to.along, t), height: lerp(from.height, to.height, t) }, t)
        })
    }

    fn on_baseline(self, point: Point) -> Station {
        let (direction, offset) = (self.baseline.p1 - self.baseline.p0, point - self.baseline.p0);
        Station { along: offset.dot(direction) / direction.hypot2(), height: offset.cross(direction.normalize()) }
    }

    fn on_pie(self, point: Point) -> Station {
        let offset = from_straight_down(point - self.center);
        Station { along: 0.5 + offset.angle() / TAU, height: offset.hypot() }
    }

    /// The baseline is an arc that bends through `t` of a turn while it shrinks to a point, and whose middle comes to
    /// face straight down.
    fn point(self, Station { along, height }: Station, t: f64) -> Point {
        let direction = self.baseline.p1 - self.baseline.p0;
        let left = (1.0 - t).powi(2);
        let (heading, bend) = (lerp(direction.angle(), PI, t), (along - 0.5) * TAU * t);
        let chord_share = if bend.abs() < 1e-9 { 1.0 } else { (bend / 2.0).sin() / (bend / 2.0) };
        let chord = Vec2::from_angle(heading + bend / 2.0) * direction.hypot() * left * (along - 0.5) * chord_share;
        let middle = (self.baseline.midpoint() - self.center) * left;
        let offset = middle + chord + Vec2::from_angle(heading + bend - FRAC_PI_2) * height;
        self.center + offset * (1.0 - SHRINKAGE * 4.0 * t * (1.0 - t))
    }
}

/// The same path, with each cubic cut into `parts`.
fn subdivided(path: &BezPath, parts: usize) -> BezPath {
    let (mut cut, mut pen) = (BezPath::new(), Point::ZERO);
    for element in path {
        if let PathEl::CurveTo(first, second, end) = element {
            let (cubic, share) = (CubicBez::new(pen, first, second, end), |part: usize| part as f64 / parts as f64);
            for CubicBez { p1, p2, p3, .. } in (0..parts).map(|part| cubic.subsegment(share(part)..share(part + 1))) {
                cut.curve_to(p1, p2, p3);
            }
        } else {
            cut.push(element);
        }
        pen = element.end_point().unwrap_or(pen);
    }
    cut
}
