//! Finds the seen parts of paths that reach far beyond the view, by halving their segments.

use kurbo::{Affine, BezPath, Line, ParamCurve, PathEl, PathSeg, Rect};

use super::Polygons;
use crate::geometry::written_contours;

/// Enough to halve 10¹⁰⁰ down to a view, several times over. It also ends the search where precision runs out.
const MAX_HALVINGS: u32 = 2048;

/// A rectangle of pixels, and the transform that takes a path there.
#[derive(Clone, Copy)]
pub struct Window {
    pub transform: Affine,
    pub rect: Rect,
}

impl Window {
    /// Visits the pieces of `segment` in order, with whether each is seen. A seen piece is no larger than the window.
    pub fn split(self, segment: PathSeg, mut visit: impl FnMut(PathSeg, bool)) {
        let (mut next, mut later, mut budget) = (Some(segment), Vec::new(), MAX_HALVINGS);
        while let Some(piece) = next.take().or_else(|| later.pop()) {
            let hull = (self.transform * piece).to_cubic();
            let hull = Rect::from_points(hull.p0, hull.p1).union_pt(hull.p2).union_pt(hull.p3);
            let seen = hull.overlaps(self.rect) && budget > 0;
            if seen && hull.size().max_side() > self.rect.size().max_side() {
                let [first, second] = halves(piece);
                (next, budget) = (Some(first), budget - 1);
                later.push(second);
            } else {
                visit(piece, seen);
            }
        }
    }

    /// Replaces each unseen piece by its chord, which is unseen too and winds round the window just as often.
    pub fn straighten_unseen(self, path: &BezPath) -> BezPath {
        let mut straightened = BezPath::new();
        for contour in written_contours(path) {
            straightened.push(contour[0]);
            for segment in kurbo::segments(contour.iter().copied()) {
                self.split(segment, |piece, seen| {
                    straightened.push(if seen { piece.as_path_el() } else { PathEl::LineTo(piece.end()) });
                });
            }
            if contour.last() == Some(&PathEl::ClosePath) {
                straightened.close_path();
            }
        }
        straightened
    }
}

/// Unlike `PathSeg::subdivide`, this keeps the ends exact when one of them is vastly larger than the other.
fn halves(segment: PathSeg) -> [PathSeg; 2] {
    match segment {
        PathSeg::Line(line) => {
            [Line::new(line.p0, line.midpoint()), Line::new(line.midpoint(), line.p1)].map(Into::into)
        }
        PathSeg::Quad(quad) => <[_; 2]>::from(quad.subdivide()).map(Into::into),
        PathSeg::Cubic(cubic) => <[_; 2]>::from(cubic.subdivide()).map(Into::into),
    }
}

/// Polygons that cover the same of `rect`, and stay near it.
pub(super) fn confine(outline: &Polygons, rect: Rect) -> Polygons {
    let mut confined = Polygons::default();
    if !outline.points.iter().all(|point| point.is_finite()) {
        return confined;
    }
    // No seen piece reaches the fence, and an unseen one stays on its side of `rect` when it is pushed in.
    let fence = rect.inflate(rect.size().max_side(), rect.size().max_side());
    let window = Window { transform: Affine::IDENTITY, rect };
    for polygon in outline.polygons() {
        let first = confined.points.len();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            window.split(Line::new(from, to).into(), |piece, _| {
                let end = piece.end();
                let point = (end.x.clamp(fence.x0, fence.x1), end.y.clamp(fence.y0, fence.y1)).into();
                if confined.points[first..].last() != Some(&point) {
                    confined.points.push(point);
                }
            });
        }
        confined.close();
    }
    confined
}
