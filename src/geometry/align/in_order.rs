//! Blending two lines whose points pair in order, which needs no alignment.

use kurbo::{BezPath, CubicBez, Line, ParamCurve, PathEl, PathSeg};

use super::blend::controls;
use super::cuts::divide;

/// The line a fraction `t` of the way between two that have one open contour each. Every point travels straight.
///
/// The line that has fewer segments gets more by cutting its longest ones.
pub fn lerp_in_order(from: &BezPath, to: &BezPath, t: f64) -> BezPath {
    let [from, to] = [from, to].map(segments);
    let count = from.len().max(to.len());
    let between = |(from, to): (PathSeg, PathSeg)| {
        let [p0, p1, p2, p3] = std::array::from_fn(|index| controls(from)[index].lerp(controls(to)[index], t));
        match (from, to) {
            (PathSeg::Line(_), PathSeg::Line(_)) => PathSeg::Line(Line::new(p0, p3)),
            _ => PathSeg::Cubic(CubicBez::new(p0, p1, p2, p3)),
        }
    };
    let mut blended = divided(from, count).into_iter().zip(divided(to, count)).map(between).peekable();
    let start = blended.peek().map(|first| PathEl::MoveTo(first.start()));
    start.into_iter().chain(blended.map(|segment| segment.as_path_el())).collect()
}

/// A line that is only a point has one segment of no length.
fn segments(line: &BezPath) -> Vec<PathSeg> {
    let mut segments: Vec<PathSeg> = line.segments().collect();
    if segments.is_empty() {
        let point = line.current_position().unwrap_or_default();
        segments.push(Line::new(point, point).into());
    }
    segments
}

fn divided(segments: Vec<PathSeg>, count: usize) -> Vec<PathSeg> {
    if segments.len() == count {
        return segments;
    }
    let places: Vec<f64> = divide(&segments, count).collect();
    let piece = |ends: &[f64]| {
        let index = ends[0].floor();
        segments[index as usize].subsegment(ends[0] - index..ends[1] - index)
    };
    places.windows(2).map(piece).collect()
}
