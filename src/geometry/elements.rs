//! A path's elements as they are written, for what needs no segments.

use kurbo::{BezPath, CubicBez, PathEl, PathSeg, Point};

/// A path's elements, cut before each move.
pub fn written_contours(path: &BezPath) -> impl Iterator<Item = &[PathEl]> {
    path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)))
}

/// An open contour of straight legs. It is empty if there is no point.
pub fn polyline(points: impl IntoIterator<Item = impl Into<Point>>) -> BezPath {
    let mut points = points.into_iter().map(Into::into);
    points.next().map(PathEl::MoveTo).into_iter().chain(points.map(PathEl::LineTo)).collect()
}

/// A [`polyline`] that is closed.
pub fn polygon(corners: impl IntoIterator<Item = impl Into<Point>>) -> BezPath {
    let mut path = polyline(corners);
    if !path.elements().is_empty() {
        path.close_path();
    }
    path
}

/// The points at which a path's elements end.
pub fn vertices(path: &BezPath) -> Vec<Point> {
    path.iter().filter_map(|element| element.end_point()).collect()
}

/// A path whose every point is made from one of each. `None` unless the two have the same kinds of element.
pub fn zip_points(from: &BezPath, to: &BezPath, at: impl Fn(Point, Point) -> Point) -> Option<BezPath> {
    let element = |pair: (PathEl, PathEl)| match pair {
        (PathEl::MoveTo(a), PathEl::MoveTo(b)) => Some(PathEl::MoveTo(at(a, b))),
        (PathEl::LineTo(a), PathEl::LineTo(b)) => Some(PathEl::LineTo(at(a, b))),
        (PathEl::QuadTo(a, b), PathEl::QuadTo(c, d)) => Some(PathEl::QuadTo(at(a, c), at(b, d))),
        (PathEl::CurveTo(a, b, c), PathEl::CurveTo(d, e, f)) => Some(PathEl::CurveTo(at(a, d), at(b, e), at(c, f))),
        (PathEl::ClosePath, PathEl::ClosePath) => Some(PathEl::ClosePath),
        _ => None,
    };
    (from.elements().len() == to.elements().len())
        .then(|| from.iter().zip(to.iter()).map(element).collect::<Option<BezPath>>())?
}

/// The letter of an element's absolute SVG command, and its points.
pub fn command(element: PathEl) -> (char, impl Iterator<Item = Point> + Clone) {
    let (letter, points, count) = match element {
        PathEl::MoveTo(end) => ('M', [end; 3], 1),
        PathEl::LineTo(end) => ('L', [end; 3], 1),
        PathEl::QuadTo(handle, end) => ('Q', [handle, end, end], 2),
        PathEl::CurveTo(first, second, end) => ('C', [first, second, end], 3),
        PathEl::ClosePath => ('Z', [Point::ZERO; 3], 0),
    };
    (letter, points.into_iter().take(count))
}

/// Where a contour is, if it has a segment but no length in the single precision that drawing has.
pub fn as_dot(contour: &[PathEl]) -> Option<Point> {
    let [PathEl::MoveTo(at), _, ..] = *contour else { return None };
    let single = |point: Point| (point.x as f32, point.y as f32);
    contour.iter().flat_map(|element| command(*element).1).all(|point| single(point) == single(at)).then_some(at)
}

/// The length of the polygon through a segment's control points, which its own never exceeds.
pub fn control_length(segment: PathSeg) -> f64 {
    let CubicBez { p0, p1, p2, p3 } = segment.to_cubic();
    p0.distance(p1) + p1.distance(p2) + p2.distance(p3)
}
