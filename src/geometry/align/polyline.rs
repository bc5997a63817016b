//! A contour made ready for aligning: flattened, and measured as it looks halfway through the morph.

use kurbo::{Affine, Line, ParamCurve, PathSeg, Point, Rect};

use crate::geometry::contour::{Contour, flattening_steps, hugs};

/// A curve whose handles are within this fraction of its length from its chord is a line.
const STRAIGHT: f64 = 2e-4;
/// How far a polyline may stray from a curve, as a fraction of the view.
const FLATNESS: f64 = 2e-3;

pub(super) struct Polyline {
    /// In the coordinates of the moving box. All else is in those of the view.
    pub contour: Contour,
    /// Its place among the contours as written.
    pub index: usize,
    /// Whether it now runs against the direction it was written in.
    pub reversed: bool,
    /// They include every vertex, and run from the very start to the very end.
    pub waypoints: Vec<PolylinePoint>,
    pub length: f64,
    /// Positive if it runs clockwise.
    pub area: f64,
    pub bounds: Rect,
}

#[derive(Clone, Copy)]
pub(super) struct PolylinePoint {
    pub point: Point,
    /// The fraction of the length up to here.
    pub along: f64,
    /// A segment's index plus its curve parameter.
    pub place: f64,
}

impl Polyline {
    pub fn new(contour: Contour, index: usize, view: Affine) -> Self {
        let start = view * contour.start();
        let mut waypoints = Vec::with_capacity(2 * contour.segments.len() + 1);
        waypoints.push(PolylinePoint { point: start, along: 0.0, place: 0.0 });
        let (mut length, mut area, mut bounds) = (0.0, 0.0, Rect::from_points(start, start));
        let mut previous = start;
        for (index, &segment) in contour.segments.iter().enumerate() {
            let segment = view * segment;
            let steps = flattening_steps(segment, FLATNESS, 16);
            for step in 1..=steps {
                let t = f64::from(step) / f64::from(steps);
                let point = segment.eval(t);
                // The addend keeps the waypoints apart even where the contour stands still.
                length += previous.distance(point) + 1e-9;
                area += (previous - start).cross(point - start) / 2.0;
                bounds = bounds.union_pt(point);
                waypoints.push(PolylinePoint { point, along: length, place: index as f64 + t });
                previous = point;
            }
        }
        waypoints.iter_mut().for_each(|waypoint| waypoint.along /= length);
        Self { contour, index, reversed: false, waypoints, length, area, bounds }
    }

    pub fn reverse(&mut self) {
        let end = self.contour.segments.len() as f64;
        self.contour.reverse();
        self.waypoints.reverse();
        for waypoint in &mut self.waypoints {
            (waypoint.along, waypoint.place) = (1.0 - waypoint.along, end - waypoint.place);
        }
        self.area = -self.area;
        self.reversed = !self.reversed;
    }

    /// Whether it ends where it starts, closed or not.
    pub fn is_loop(&self) -> bool {
        self.contour.segments.last().is_some_and(|last| last.end().distance(self.contour.start()) < 1e-9)
    }

    /// Whether it is plainly a line, which fills nothing.
    pub fn is_flat(&self) -> bool {
        self.waypoints.len() == 2 || self.bounds.area() == 0.0
    }

    /// How much it stands out: its area, and a little for its length so that a line counts too.
    pub fn prominence(&self) -> f64 {
        self.area.abs() + 0.01 * self.length
    }

    /// The waypoints at which segments start.
    pub fn vertices(&self) -> impl Iterator<Item = &PolylinePoint> {
        let is_vertex = |waypoint: &&PolylinePoint| waypoint.place == f64::from(waypoint.place as u32);
        self.waypoints[..self.waypoints.len() - 1].iter().filter(is_vertex)
    }

    /// The waypoint at a fraction of the length, which goes round again past 1.
    pub fn at(&self, along: f64) -> PolylinePoint {
        let laps = f64::from(along as u32 - u32::from(along == 1.0));
        let within = along - laps;
        let next =
            self.waypoints.partition_point(|waypoint| waypoint.along < within).clamp(1, self.waypoints.len() - 1);
        let (a, b) = (self.waypoints[next - 1], self.waypoints[next]);
        let t = share(within, a.along, b.along);
        let place = a.place + t * (b.place - a.place) + laps * self.contour.segments.len() as f64;
        PolylinePoint { point: a.point.lerp(b.point, t), along, place }
    }
}

/// How far `value` is on the way from `start` to `end`, which may be equal.
pub(super) fn share(value: f64, start: f64, end: f64) -> f64 {
    ((value - start) / (end - start).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// Drops segments of no length and turns straight curves into lines, which changes nothing that is drawn.
pub(super) fn tidy(contour: &mut Contour) {
    let start = contour.start();
    contour.segments.retain_mut(|segment| {
        let chord = Line::new(segment.start(), segment.end());
        if !matches!(segment, PathSeg::Line(_)) && hugs(*segment, chord, STRAIGHT * chord.length()) {
            *segment = chord.into();
        }
        !matches!(segment, PathSeg::Line(line) if line.length() < 1e-12)
    });
    if contour.segments.is_empty() {
        contour.segments.push(Line::new(start, start).into());
    }
}
