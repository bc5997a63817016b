//! Bars that turn into wedges. Their baseline curls up into the pie's centre, so they fan out and never cross.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use kurbo::{Affine, BezPath, CubicBez, Line, ParamCurve, PathEl, Point, Rect, Vec2};

use super::between::path_of;
use super::travel::from_straight_down;
use crate::geometry::zip_points;
use crate::sprite::{Piece, PieceKind};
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

/// A bar and the wedge that it turns into, for the value that goes along with them.
pub struct CurledBar {
    curl: Curl,
    series: Option<u64>,
    /// Its stretch of the baseline as x, and its heights as y.
    bar: Rect,
    /// The middle of the wedge's rim.
    rim: Station,
}

impl CurledBar {
    pub fn between(old: &Piece, new: &Piece) -> Option<Self> {
        let curl = Curl::between(old, new).filter(|_| new.kind == PieceKind::Mark)?;
        let (bar, wedge) = if curl.is_backward { (new, old) } else { (old, new) };
        let extent = |stations: &mut dyn Iterator<Item = Station>| {
            stations.map(|it| Rect::from_origin_size((it.along, it.height), (0.0, 0.0))).reduce(|a, b| a.union(b))
        };
        let corners = [bar.frame.origin(), Point::new(bar.frame.x1, bar.frame.y1)];
        let outline = path_of(wedge.items.first()?)?;
        let vertices = outline.elements().iter().filter_map(PathEl::end_point).map(|point| curl.on_pie(point));
        let radius = extent(&mut vertices.clone())?.y1;
        let along = extent(&mut vertices.filter(|it| it.height > 0.99 * radius))?.center().x;
        let extent = extent(&mut corners.into_iter().map(|corner| curl.on_baseline(corner)))?;
        Some(Self { curl, series: bar.group, bar: extent, rim: Station { along, height: radius } })
    }

    /// How far a label of one `side` has moved, if it is this bar's value.
    pub fn shift_of(&self, label: &Piece, side: usize, progress: f64) -> Option<Vec2> {
        let (place, Self { curl, bar, rim, .. }) = (label.frame.center(), self);
        let from = curl.on_baseline(place);
        let is_own = label.kind == PieceKind::Label && label.group.is_some() && label.group == self.series;
        (is_own && side == usize::from(curl.is_backward) && (bar.x0..=bar.x1).contains(&from.along)).then(|| {
            let t = if curl.is_backward { 1.0 - progress } else { progress }.clamp(0.0, 1.0);
            let on_mark = Station { along: lerp(from.along, rim.along, t), height: lerp(bar.y1, rim.height, t) };
            // The fan is drawn smaller, but the label is not, so it keeps its distance from the tip.
            let height = on_mark.height + (from.height - bar.y1) / Curl::scale(t);
            curl.point(Station { height, ..on_mark }, t) - place
        })
    }
}

/// Moves a fan with these `bounds` into its chart's `room`, and shrinks it if that is not enough.
pub fn fitted(bounds: Rect, room: Rect, progress: f64) -> Affine {
    /// Within this share of the way from either end it is fitted less and less, so that an end is left as it is.
    const EASING_IN: f64 = 0.03;
    let scale = (room.width() / bounds.width()).min(room.height() / bounds.height()).min(1.0);
    let spare = (room.size() - bounds.size() * scale).to_vec2() / 2.0;
    let off_center = bounds.center() - room.center();
    let excess = |off: f64, spare: f64| off.signum() * (off.abs() - spare).max(0.0);
    let shift = -Vec2::new(excess(off_center.x, spare.x), excess(off_center.y, spare.y));
    let share = (progress.min(1.0 - progress) / EASING_IN).clamp(0.0, 1.0);
    Affine::scale_about(lerp(1.0, scale, share), bounds.center()).then_translate(shift * share)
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
        zip_points(&bar, wedge, |on_bar, on_wedge| {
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
        self.center + offset * Self::scale(t)
    }

    fn scale(t: f64) -> f64 {
        1.0 - SHRINKAGE * 4.0 * t * (1.0 - t)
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
