//! A path taken apart into contours, which is how measuring and aligning read it.

use kurbo::{BezPath, CubicBez, Line, ParamCurve, ParamCurveArea, PathEl, PathSeg, Point, QuadBez, Rect, Shape, Vec2};

/// Coordinates are held within this, far off any screen, so that their squares and cubes stay finite.
pub(super) const FAR: f64 = 1e100;

/// The nearest number within [`FAR`] of zero.
pub(super) fn bounded(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(-FAR, FAR) }
}

pub(super) fn bounded_point(point: Point) -> Point {
    Point::new(bounded(point.x), bounded(point.y))
}

/// One or more segments, each starting where the last ended. A closed contour includes its way back.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Contour {
    pub segments: Vec<PathSeg>,
    pub closed: bool,
}

/// The number of contours that have a segment. A lone move has none; a move that is closed has one.
pub fn contour_count(path: &BezPath) -> usize {
    Contour::all(path).len()
}

impl Contour {
    pub fn all(path: &BezPath) -> Vec<Contour> {
        Self::all_mapped(path, |point| point)
    }

    /// The contours of `path`, with `map` applied to every control point.
    pub fn all_mapped(path: &BezPath, map: impl Fn(Point) -> Point) -> Vec<Contour> {
        let map = |point| bounded_point(map(point));
        let mut contours = Vec::new();
        let mut segments = Vec::new();
        let mut finish = |segments: &mut Vec<PathSeg>, closed| {
            if !segments.is_empty() {
                contours.push(Contour { segments: std::mem::take(segments), closed });
            }
        };
        let (mut start, mut pen, mut just_moved) = (Point::ZERO, Point::ZERO, false);
        for element in path.iter() {
            match element {
                PathEl::MoveTo(p) => {
                    finish(&mut segments, false);
                    start = map(p);
                }
                PathEl::LineTo(p) => segments.push(Line::new(pen, map(p)).into()),
                PathEl::QuadTo(p1, p2) => segments.push(QuadBez::new(pen, map(p1), map(p2)).into()),
                PathEl::CurveTo(p1, p2, p3) => segments.push(CubicBez::new(pen, map(p1), map(p2), map(p3)).into()),
                PathEl::ClosePath => {
                    if pen != start || just_moved {
                        segments.push(Line::new(pen, start).into());
                    }
                    finish(&mut segments, true);
                }
            }
            pen = segments.last().map_or(start, PathSeg::end);
            just_moved = matches!(element, PathEl::MoveTo(_));
        }
        finish(&mut segments, false);
        contours
    }

    pub fn start(&self) -> Point {
        self.segments[0].start()
    }

    pub fn bounds(&self) -> Rect {
        let start = Rect::from_points(self.start(), self.start());
        self.segments.iter().map(Shape::bounding_box).fold(start, |a, b| a.union(b))
    }

    /// Positive if it is closed and runs clockwise.
    pub fn area(&self) -> f64 {
        self.segments.iter().map(ParamCurveArea::signed_area).sum()
    }

    pub fn reverse(&mut self) {
        self.segments.reverse();
        self.segments.iter_mut().for_each(|segment| *segment = segment.reverse());
    }

    pub fn append_to(&self, path: &mut BezPath) {
        path.move_to(self.start());
        path.extend(self.segments.iter().map(PathSeg::as_path_el));
        if self.closed {
            close(path);
        }
    }
}

/// Closes a contour that has come back to its start. Closing draws a line, so it replaces a final one.
pub(super) fn close(path: &mut BezPath) {
    if let Some(PathEl::LineTo(_)) = path.elements().last() {
        path.pop();
    }
    path.close_path();
}

/// The unit direction in which `segment` sets out, even if its first handles have no length. Zero for a point.
pub(super) fn start_direction(segment: PathSeg) -> Vec2 {
    let CubicBez { p0, p1, p2, p3 } = segment.to_cubic();
    let arms = [p1 - p0, p2 - p0, p3 - p0];
    let longest = arms.iter().map(|arm| arm.hypot2()).fold(0.0, f64::max);
    // An arm a billionth as long as the others is rounding noise.
    arms.into_iter().find(|arm| arm.hypot2() > longest * 1e-18).map_or(Vec2::ZERO, Vec2::normalize)
}

/// The unit direction in which `segment` arrives.
pub(super) fn end_direction(segment: PathSeg) -> Vec2 {
    -start_direction(segment.reverse())
}

/// How many even steps, up to `most`, flatten `segment`. A chord strays from its curve by at most an eighth of the
/// second derivative.
pub(super) fn flattening_steps(segment: PathSeg, flatness: f64, most: u32) -> u32 {
    if let PathSeg::Line(_) = segment {
        return 1;
    }
    let CubicBez { p0, p1, p2, p3 } = segment.to_cubic();
    let bend = 6.0 * ((p2 - p1) - (p1 - p0)).hypot2().max(((p3 - p2) - (p2 - p1)).hypot2()).sqrt();
    ((bend / (8.0 * flatness)).sqrt() as u32).clamp(1, most - 1) + 1
}

/// The squared distance from `point` to the nearest point of `line`.
pub(super) fn distance_squared(point: Point, line: Line) -> f64 {
    let (along, offset) = (line.p1 - line.p0, point - line.p0);
    let t = offset.dot(along) / along.hypot2().max(f64::MIN_POSITIVE);
    (offset - along * t.clamp(0.0, 1.0)).hypot2()
}

/// Whether `segment` stays within `accuracy` of `line`, which it does if its control points do.
pub(super) fn hugs(segment: PathSeg, line: Line, accuracy: f64) -> bool {
    let CubicBez { p0, p1, p2, p3 } = segment.to_cubic();
    [p1, p2, p0, p3].into_iter().all(|point| distance_squared(point, line) <= accuracy * accuracy)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::testing::path;

    #[test]
    fn a_contour_counts_once_it_has_a_segment() {
        for (data, count) in [("", 0), ("M5,5", 0), ("M5,5 Z", 1), ("M0,0 M1,1 H9 M4,4", 1), ("M0,0 H9 Z V9", 2)] {
            assert_eq!(contour_count(&path(data)), count, "{data}");
        }
    }
}
