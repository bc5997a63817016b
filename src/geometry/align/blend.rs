//! One contour of a morph, and its blend for each frame.

use kurbo::{BezPath, CubicBez, Line, ParamCurve, PathEl, PathSeg, Point, Size};

use super::Contours;
use super::cuts::CutPair;
use super::polyline::Polyline;
use crate::geometry::contour::close;

/// From this share of the way to a closed end, the gap in its contour turns into the corner that is there.
const LEANS_FROM: f64 = 0.6;

/// A contour on its way from one figure to the other. At an end that does not have it, it is a point.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ContourBlend {
    segments: Vec<SegmentPair>,
    from: Option<Traversal>,
    to: Option<Traversal>,
    /// Whether the last segment ends where the first begins, all through the morph.
    is_loop: bool,
    /// Whether it is filled against the direction of its segments.
    flipped: bool,
}

/// A segment at both ends of the morph.
#[derive(Clone, Copy, Debug, PartialEq)]
struct SegmentPair {
    from: [Point; 4],
    to: [Point; 4],
    straight: bool,
}

/// How one end wrote the contour. Dashes and trims depend on that.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Traversal {
    index: usize,
    first_segment: usize,
    reversed: bool,
    closed: bool,
}

impl ContourBlend {
    /// Two contours, with a segment between each of the `cuts` and the next.
    pub fn between(from: &Polyline, to: &Polyline, cuts: &[CutPair]) -> Self {
        let segment = |ends: &[CutPair]| {
            SegmentPair::new(part(from, ends[0].from, ends[1].from), part(to, ends[0].to, ends[1].to))
        };
        let traversal = |polyline: &Polyline, place: fn(&CutPair) -> f64| {
            let count = polyline.contour.segments.len() as f64;
            let first_segment = cuts.iter().position(|cut| place(cut) % count == 0.0).unwrap_or(0);
            Some(Traversal { first_segment, ..Traversal::of(polyline) })
        };
        Self {
            segments: cuts.windows(2).map(segment).collect(),
            from: traversal(from, |cut| cut.from),
            to: traversal(to, |cut| cut.to),
            is_loop: from.is_loop() && to.is_loop(),
            flipped: false,
        }
    }

    /// A contour that only one `side` has, and that is `point` on the other.
    pub fn lone(polyline: &Polyline, side: usize, point: Point) -> Self {
        let point = PathSeg::Line(Line::new(point, point));
        let segment =
            |&segment| if side == 0 { SegmentPair::new(segment, point) } else { SegmentPair::new(point, segment) };
        let [from, to] = [0, 1].map(|each| (each == side).then(|| Traversal::of(polyline)));
        let segments = polyline.contour.segments.iter().map(segment).collect();
        Self { segments, from, to, is_loop: polyline.is_loop(), flipped: false }
    }

    /// Reverses the direction in which it is filled, if asked to.
    pub fn flipped_if(self, flip: bool) -> Self {
        Self { flipped: self.flipped != flip, ..self }
    }

    /// Sorts blends as the new figure has them, followed by those that only the old one has.
    pub fn order(&self) -> impl Ord + use<> {
        (self.to.is_none(), self.to.or(self.from).map(|end| end.index))
    }

    pub fn strokes_differ(&self) -> bool {
        let (Some(from), Some(to)) = (self.from, self.to) else { return true };
        from.closed != to.closed || !from.closed && from.first_segment != to.first_segment
    }

    fn traversal(&self, contours: Contours) -> Option<Traversal> {
        match contours {
            Contours::From => self.from,
            Contours::To => self.to,
            Contours::All => {
                // Starting where the new figure does lets a trim carry on when the morph ends.
                let end = self.to.or(self.from)?;
                let first_segment = if self.is_loop { end.first_segment } else { 0 };
                let closed = end.closed && self.from.is_none_or(|from| from.closed);
                Some(Traversal { first_segment, reversed: self.flipped, closed, ..end })
            }
        }
    }

    fn append_to(&self, path: &mut BezPath, traversal: Traversal, place: impl Fn(Point, Point) -> Point) {
        // Asking for all of them at once lets their waits for memory overlap.
        for segment in &self.segments {
            std::hint::black_box([segment.from[0].x, segment.to[0].x]);
        }
        let (tail, head) = self.segments.split_at(traversal.first_segment);
        let runs = if traversal.reversed { [tail, head] } else { [head, tail] };
        let mut started = false;
        // `BezPath::push` is not inlined, and would pass each element through memory.
        let mut elements = std::mem::take(path).into_elements();
        for run in runs {
            for step in 0..run.len() {
                let segment = &run[if traversal.reversed { run.len() - 1 - step } else { step }];
                let control = |index: usize| {
                    let index = if traversal.reversed { 3 - index } else { index };
                    place(segment.from[index], segment.to[index])
                };
                if !started {
                    elements.push(PathEl::MoveTo(control(0)));
                    started = true;
                } else if step == 0 && !self.is_loop {
                    // The gap that the other end pulls in this open one, whose own ends meet.
                    elements.push(PathEl::LineTo(control(0)));
                }
                elements.push(match segment.straight {
                    true => PathEl::LineTo(control(3)),
                    false => PathEl::CurveTo(control(1), control(2), control(3)),
                });
            }
        }
        *path = BezPath::from_vec(elements);
        if traversal.closed {
            close(path);
        }
    }

    /// A closed contour that an open end pulls apart, as a loop whose points are placed. `nearness` is 1 at its own end.
    ///
    /// A straight piece across the gap would cut off the corner there until it vanished, and the miter would then pop
    /// out. So the last and the first segment lean over to the middle of the gap, with more and more of their length.
    fn bridged(&self, nearness: f64, place: impl Fn(Point, Point) -> Point) -> Self {
        let placed = |pair: &SegmentPair| (std::array::from_fn(|at| place(pair.from[at], pair.to[at])), pair.straight);
        let mut segments: Vec<([Point; 4], bool)> = self.segments.iter().map(placed).collect();
        let share = ((nearness - LEANS_FROM) / (1.0 - LEANS_FROM)).clamp(0.0, 1.0).powi(3) / 2.0;
        if let Some(middle) = segments.first().zip(segments.last()).map(|(first, last)| first.0[0].midpoint(last.0[3]))
        {
            // Once for each end, since it turns the contour round.
            for _ in 0..2 {
                let (points, is_straight) = segments[0];
                let cubic = CubicBez::new(points[0], points[1], points[2], points[3]);
                let [mut leaning, rest] = [0.0..share, share..1.0].map(|t| controls(cubic.subsegment(t).into()));
                for (point, thirds) in leaning.iter_mut().zip([3.0, 2.0, 1.0]) {
                    *point += (middle - points[0]) * (thirds / 3.0);
                }
                leaning[0] = middle;
                segments.splice(..1, [(leaning, is_straight), (rest, is_straight)]);
                segments.reverse();
                segments.iter_mut().for_each(|(points, _)| points.reverse());
            }
        }
        let still = |(points, straight)| SegmentPair { from: points, to: points, straight };
        Self { segments: segments.into_iter().map(still).collect(), is_loop: true, ..*self }
    }
}

/// The contours at `t`, with the unit square stretched to `size`.
pub(super) fn path(blends: &[ContourBlend], t: f64, size: Size, contours: Contours) -> BezPath {
    let (old, new) = (size * (1.0 - t), size * t);
    let place = |a: Point, b: Point| Point::new(a.x * old.width + b.x * new.width, a.y * old.height + b.y * new.height);
    let mut path = BezPath::with_capacity(blends.iter().map(|contour| contour.segments.len() + 3).sum());
    let mut append = |(contour, traversal): (&ContourBlend, Traversal)| {
        if contour.is_loop || !traversal.closed {
            return contour.append_to(&mut path, traversal, place);
        }
        let nearness = if contours == Contours::From { 1.0 - t } else { t };
        let first_segment = traversal.first_segment + usize::from(traversal.first_segment > 0);
        contour.bridged(nearness, place).append_to(&mut path, Traversal { first_segment, ..traversal }, |at, _| at);
    };
    let shown = blends.iter().filter_map(|contour| Some((contour, contour.traversal(contours)?)));
    // Blends are kept in the new figure's order.
    if contours == Contours::From {
        let mut shown: Vec<_> = shown.collect();
        shown.sort_by_key(|(_, traversal)| traversal.index);
        shown.into_iter().for_each(&mut append);
    } else {
        shown.for_each(&mut append);
    }
    path
}

impl Traversal {
    fn of(polyline: &Polyline) -> Self {
        Self { index: polyline.index, first_segment: 0, reversed: polyline.reversed, closed: polyline.contour.closed }
    }
}

impl SegmentPair {
    fn new(from: PathSeg, to: PathSeg) -> Self {
        let straight = matches!((from, to), (PathSeg::Line(_), PathSeg::Line(_)));
        Self { from: controls(from), to: controls(to), straight }
    }
}

/// The control points of a segment as a cubic.
pub(super) fn controls(segment: PathSeg) -> [Point; 4] {
    match segment {
        // Evenly spaced, so that the line's points move as evenly as those of the curve it bends into.
        PathSeg::Line(Line { p0, p1 }) => [p0, p0.lerp(p1, 1.0 / 3.0), p1.lerp(p0, 1.0 / 3.0), p1],
        curve => {
            let CubicBez { p0, p1, p2, p3 } = curve.to_cubic();
            [p0, p1, p2, p3]
        }
    }
}

/// The part of a contour between two places on one segment.
fn part(polyline: &Polyline, start: f64, end: f64) -> PathSeg {
    let segments = &polyline.contour.segments;
    let last = if polyline.is_loop() { f64::MAX } else { (segments.len() - 1) as f64 };
    let index = start.midpoint(end).floor().min(last);
    let segment = segments[index as usize % segments.len()];
    let t = (start - index).max(0.0)..(end - index).min(1.0);
    if t == (0.0..1.0) { segment } else { segment.subsegment(t) }
}
