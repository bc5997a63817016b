//! Filled areas, which can be taken apart into islands and cut into shares.

mod cut;
mod envelope;
#[cfg(test)]
mod tests;
mod union;

use std::ops::Range;

use kurbo::{Affine, BezPath, ParamCurve, ParamCurveNearest, PathSeg, Point, Rect, Shape};

pub use self::cut::Direction;
pub use self::envelope::Envelope;
use super::contour::Contour;
use super::{control_length, fit_rect};

/// A segment shorter than this share of its contour is left over from a cut, and is dropped.
const SLIVER: f64 = 1e-5;

/// The area that a path fills.
#[derive(Clone, Debug)]
pub struct Region {
    /// Its contours are closed.
    pub path: BezPath,
    pub bounds: Rect,
    pub area: f64,
    pub winding: Winding,
}

/// How the contours of a region say what is inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winding {
    /// They do not cross. Solids run clockwise and holes the other way, so either fill rule will do.
    Simple,
    /// They were too many to untangle, and are as they were written.
    NonZero,
    EvenOdd,
}

impl Region {
    /// Where contours overlap, as they do in the glyphs of a variable font, only the edge of their union is kept.
    pub fn new(path: &BezPath, even_odd: bool) -> Self {
        let mut contours: Vec<Contour> = Contour::all(path).into_iter().map(|open| closed(open.segments)).collect();
        // A line there and back fills nothing, and no nudge would part its two edges.
        contours.retain(|contour| {
            contour.segments.len() > 2 || contour.segments.iter().any(|it| !matches!(it, PathSeg::Line(_)))
        });
        match union::edges(&contours, even_odd) {
            Some(edges) => Self::of(&edges, Winding::Simple),
            None => Self::of(&contours, if even_odd { Winding::EvenOdd } else { Winding::NonZero }),
        }
    }

    fn of<'a>(contours: impl IntoIterator<Item = &'a Contour>, winding: Winding) -> Self {
        let mut path = BezPath::new();
        for contour in contours {
            contour.append_to(&mut path);
        }
        Self { bounds: path.bounding_box(), area: path.area().abs(), path, winding }
    }

    pub fn contains(&self, point: Point) -> bool {
        self.bounds.contains(point)
            && match self.winding {
                Winding::EvenOdd => self.path.winding(point) % 2 != 0,
                Winding::Simple | Winding::NonZero => self.path.winding(point) != 0,
            }
    }

    /// `point` if that is inside, and else the nearest point of its edge.
    pub fn nearest_inside(&self, point: Point) -> Point {
        if self.contains(point) { point } else { self.nearest_on_edge(point) }
    }

    fn nearest_on_edge(&self, point: Point) -> Point {
        let edge = self.path.segments().map(|segment| segment.eval(segment.nearest(point, 1e-3).t));
        edge.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
    }

    /// Its path. If it has no holes, an invisible copy of each of `other`'s is added where it has room to open.
    pub fn path_with_holes_of(&self, other: &Self) -> BezPath {
        /// The places tried are a grid of so many a side.
        const GRID: u32 = 11;
        const MAX_SEGMENTS: usize = 100;
        const PINHOLE: f64 = 1e-3;
        /// What it costs to move a hole from its own place, against the room that this gains.
        const DISTANCE_COST: f64 = 0.3;
        let holes = |region: &Self| Contour::all(&region.path).into_iter().filter(|contour| contour.area() < 0.0);
        let mut path = self.path.clone();
        let are_simple = [self.winding, other.winding] == [Winding::Simple; 2];
        if !are_simple
            || path.elements().len() > MAX_SEGMENTS
            || holes(self).next().is_some()
            || holes(other).next().is_none()
        {
            return path;
        }
        let inside = self.points_inside(GRID).map(|point| (point, point.distance(self.nearest_on_edge(point))));
        let mut places: Vec<(Point, f64)> = inside.collect();
        let carried = fit_rect(other.bounds, self.bounds);
        for hole in holes(other) {
            let centre = hole.bounds().center();
            let merit = |&index: &usize| places[index].1 - DISTANCE_COST * places[index].0.distance(carried * centre);
            let Some(best) = (0..places.len()).max_by(|a, b| merit(a).total_cmp(&merit(b))) else { break };
            let (place, _) = places.swap_remove(best);
            for (point, room) in &mut places {
                *room = room.min(point.distance(place) / 2.0);
            }
            let shrink = Affine::translate(-centre.to_vec2()).then_scale(PINHOLE).then_translate(place.to_vec2());
            let segments = hole.segments.iter().map(|&segment| shrink * segment).collect();
            Contour { segments, closed: true }.append_to(&mut path);
        }
        path
    }

    /// The points that are inside it, of a grid over its bounds that has so many a side.
    pub fn points_inside(&self, side: u32) -> impl Iterator<Item = Point> {
        let (bounds, share) = (self.bounds, move |step: u32| (f64::from(step) + 0.5) / f64::from(side));
        let point =
            move |cell| bounds.origin() + (share(cell % side) * bounds.width(), share(cell / side) * bounds.height());
        (0..side * side).map(point).filter(|&point| self.contains(point))
    }

    /// Each solid with its holes, largest first. A region that has more than `most` stays whole.
    pub fn islands(self, most: usize) -> Vec<Self> {
        let (mut solids, holes): (Vec<_>, Vec<_>) =
            Contour::all(&self.path).into_iter().partition(|contour| contour.area() > 0.0);
        if self.winding != Winding::Simple || !(2..=most).contains(&solids.len()) {
            return vec![self];
        }
        solids.sort_by(|a, b| b.area().total_cmp(&a.area()));
        let filled: Vec<Self> = solids.iter().map(|solid| Self::of([solid], Winding::Simple)).collect();
        let mut islands: Vec<Vec<&Contour>> = solids.iter().map(|solid| vec![solid]).collect();
        for hole in &holes {
            let point = hole.segments[0].eval(0.5);
            islands[filled.iter().rposition(|solid| solid.contains(point)).unwrap_or(0)].push(hole);
        }
        islands.into_iter().map(|island| Self::of(island, Winding::Simple)).collect()
    }
}

/// A closed contour along some segments. A line bridges each gap between them, unless that is a sliver.
fn closed(segments: Vec<PathSeg>) -> Contour {
    let least = SLIVER * segments.iter().copied().map(control_length).sum::<f64>();
    let start = segments[0].start();
    let mut path = BezPath::new();
    path.move_to(start);
    for segment in segments {
        if path.current_position().is_some_and(|pen| pen.distance(segment.start()) > 100.0 * least) {
            path.line_to(segment.start());
        }
        if control_length(segment) > least {
            path.push(segment.as_path_el());
        }
    }
    path.close_path();
    Contour::all(&path).swap_remove(0)
}

/// The segments of a closed contour between two places, each a segment's index plus its curve parameter. If the end is
/// not past the start, they go on round the seam.
fn stretch(contour: &Contour, Range { start, end }: Range<f64>) -> impl Iterator<Item = PathSeg> {
    let count = contour.segments.len();
    let end = if end > start { end } else { end + count as f64 };
    (start as usize..(end.ceil() as usize).max(start as usize + 1)).map(move |index| {
        let (segment, first) = (contour.segments[index % count], index as f64);
        let t = (start - first).max(0.0)..(end - first).min(1.0);
        if t == (0.0..1.0) { segment } else { segment.subsegment(t) }
    })
}
