//! The corners of a line that runs at right angles.

use kurbo::{Point, Rect, Vec2};

use crate::value::choice;

choice! {
    pub enum Elbow { No = "false", Auto = "true", Horizontal = "horizontal", Vertical = "vertical" }
}

/// A line goes straight from a box that is at least this far within the other's span, in pixels.
const LEAST_OVERLAP: f64 = 6.0;

fn swapped(point: Point) -> Point {
    Point::new(point.y, point.x)
}

/// The corners of a line through `points`, whose first and last lie in `boxes`.
pub fn corners(points: &[Point], boxes: [Rect; 2], elbow: Elbow) -> Vec<Point> {
    let [from, to] = if points.len() == 2 { boxes } else { [boxes[0], Rect::from_points(points[1], points[1])] };
    let gap = |[a0, a1, b0, b1]: [f64; 4]| (b0 - a1).max(a0 - b1);
    let is_vertical = match elbow {
        Elbow::Vertical => true,
        Elbow::Horizontal => false,
        Elbow::Auto | Elbow::No => gap([from.y0, from.y1, to.y0, to.y1]) > gap([from.x0, from.x1, to.x0, to.x1]),
    };
    // A vertical line is the mirror image of a horizontal one.
    let mirror = |point: Point| if is_vertical { swapped(point) } else { point };
    let boxes = boxes.map(|it| Rect::from_points(mirror(it.origin()), mirror(Point::new(it.x1, it.y1))));
    let mut corners = match points.iter().copied().map(mirror).collect::<Vec<_>>()[..] {
        [start, end] => across([start, end], boxes),
        ref all => in_turn(all),
    };
    corners.dedup();
    corners.into_iter().map(mirror).collect()
}

/// Across, then up or down half way between the boxes, then across again.
fn across([start, end]: [Point; 2], [from, to]: [Rect; 2]) -> Vec<Point> {
    let (small, large) = if from.height() < to.height() { (from, to) } else { (to, from) };
    let level = small.center().y;
    // A short jog between boxes that nearly line up would look like a mistake.
    if (large.y0 + LEAST_OVERLAP..=large.y1 - LEAST_OVERLAP).contains(&level) {
        return vec![Point::new(start.x, level), Point::new(end.x, level)];
    }
    let x = match () {
        () if from.x1 < to.x0 => from.x1.midpoint(to.x0),
        () if to.x1 < from.x0 => to.x1.midpoint(from.x0),
        () => start.x.midpoint(end.x),
    };
    vec![start, Point::new(x, start.y), Point::new(x, end.y), end]
}

/// One corner between each point and the next. A leg sets out across, unless that would be back the way it came.
fn in_turn(points: &[Point]) -> Vec<Point> {
    let (mut corners, mut heading) = (vec![points[0]], Vec2::ZERO);
    for &[from, to] in points.array_windows() {
        let corner =
            if heading.x * (to.x - from.x) < 0.0 { Point::new(from.x, to.y) } else { Point::new(to.x, from.y) };
        heading = to - if corner == to { from } else { corner };
        corners.extend([corner, to]);
    }
    corners
}

/// From inside a box out over its top and back.
pub fn loop_corners(bounds: Rect, reach: f64) -> Vec<Point> {
    let (center, half) = (bounds.center(), (bounds.width() / 4.0).min(0.6 * reach));
    let ([left, right], top) = ([center.x - half, center.x + half], bounds.y0 - 0.7 * reach);
    [(left, center.y), (left, top), (right, top), (right, center.y)].map(Point::from).into()
}
