//! One contour of a morph, and its blend for each frame.

use kurbo::{BezPath, CubicBez, Line, ParamCurve, PathEl, PathSeg, Point, Size};

use super::Contours;
use super::cuts::Cut;
use super::outline::Outline;
use crate::geometry::contour::close;

/// A contour on its way from one figure to the other. At an end that does not have it, it is a point.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Track {
    pieces: Vec<Piece>,
    from: Option<Written>,
    to: Option<Written>,
    /// Whether the last piece ends where the first begins, all through the morph.
    is_loop: bool,
    /// Whether it is filled against the direction of its pieces.
    flipped: bool,
}

/// A segment at both ends of the morph.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece {
    from: [Point; 4],
    to: [Point; 4],
    straight: bool,
}

/// How one end wrote the contour. Dashes and trims depend on that.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Written {
    index: usize,
    first_piece: usize,
    reversed: bool,
    closed: bool,
}

impl Track {
    /// Two contours, with a piece between each of the `cuts` and the next.
    pub fn between(from: &Outline, to: &Outline, cuts: &[Cut]) -> Self {
        let piece = |ends: &[Cut]| Piece::new(part(from, ends[0].from, ends[1].from), part(to, ends[0].to, ends[1].to));
        let written = |outline: &Outline, place: fn(&Cut) -> f64| {
            let count = outline.contour.segments.len() as f64;
            let first_piece = cuts.iter().position(|cut| place(cut) % count == 0.0).unwrap_or(0);
            Some(Written { first_piece, ..Written::of(outline) })
        };
        Self {
            pieces: cuts.windows(2).map(piece).collect(),
            from: written(from, |cut| cut.from),
            to: written(to, |cut| cut.to),
            is_loop: from.is_loop() && to.is_loop(),
            flipped: false,
        }
    }

    /// A contour that only one `side` has, and that is `point` on the other.
    pub fn lone(outline: &Outline, side: usize, point: Point) -> Self {
        let point = PathSeg::Line(Line::new(point, point));
        let piece = |&segment| if side == 0 { Piece::new(segment, point) } else { Piece::new(point, segment) };
        let [from, to] = [0, 1].map(|each| (each == side).then(|| Written::of(outline)));
        let pieces = outline.contour.segments.iter().map(piece).collect();
        Self { pieces, from, to, is_loop: outline.is_loop(), flipped: false }
    }

    /// Reverses the direction in which it is filled, if asked to.
    pub fn flipped_if(self, flip: bool) -> Self {
        Self { flipped: self.flipped != flip, ..self }
    }

    /// Sorts tracks as the new figure has them, followed by those that only the old one has.
    pub fn order(&self) -> impl Ord + use<> {
        (self.to.is_none(), self.to.or(self.from).map(|end| end.index))
    }

    pub fn strokes_differ(&self) -> bool {
        let (Some(from), Some(to)) = (self.from, self.to) else { return true };
        from.closed != to.closed || !from.closed && from.first_piece != to.first_piece
    }

    fn written(&self, contours: Contours) -> Option<Written> {
        match contours {
            Contours::From => self.from,
            Contours::To => self.to,
            Contours::All => {
                // Starting where the new figure does lets a trim carry on when the morph ends.
                let end = self.to.or(self.from)?;
                let first_piece = if self.is_loop { end.first_piece } else { 0 };
                let closed = end.closed && self.from.is_none_or(|from| from.closed);
                Some(Written { first_piece, reversed: self.flipped, closed, ..end })
            }
        }
    }

    fn append_to(&self, path: &mut BezPath, written: Written, place: impl Fn(Point, Point) -> Point) {
        let (tail, head) = self.pieces.split_at(written.first_piece);
        let runs = if written.reversed { [tail, head] } else { [head, tail] };
        let mut started = false;
        for run in runs {
            for step in 0..run.len() {
                let piece = &run[if written.reversed { run.len() - 1 - step } else { step }];
                let control = |index: usize| {
                    let index = if written.reversed { 3 - index } else { index };
                    place(piece.from[index], piece.to[index])
                };
                if !started {
                    path.move_to(control(0));
                    started = true;
                } else if step == 0 && !self.is_loop {
                    // The gap that the open end pulls in this closed one.
                    path.line_to(control(0));
                }
                path.push(match piece.straight {
                    true => PathEl::LineTo(control(3)),
                    false => PathEl::CurveTo(control(1), control(2), control(3)),
                });
            }
        }
        match (written.closed, self.is_loop) {
            (true, true) => close(path),
            (true, false) => path.close_path(),
            (false, _) => {}
        }
    }
}

/// The contours at `t`, with the unit square stretched to `size`.
pub(super) fn blend(tracks: &[Track], t: f64, size: Size, contours: Contours) -> BezPath {
    let (old, new) = (size * (1.0 - t), size * t);
    let place = |a: Point, b: Point| Point::new(a.x * old.width + b.x * new.width, a.y * old.height + b.y * new.height);
    let mut path = BezPath::with_capacity(tracks.iter().map(|track| track.pieces.len() + 3).sum());
    let shown = tracks.iter().filter_map(|track| Some((track, track.written(contours)?)));
    // Tracks are kept in the new figure's order.
    if contours == Contours::From {
        let mut shown: Vec<_> = shown.collect();
        shown.sort_by_key(|(_, written)| written.index);
        shown.into_iter().for_each(|(track, written)| track.append_to(&mut path, written, place));
    } else {
        shown.for_each(|(track, written)| track.append_to(&mut path, written, place));
    }
    path
}

impl Written {
    fn of(outline: &Outline) -> Self {
        Self { index: outline.index, first_piece: 0, reversed: outline.reversed, closed: outline.contour.closed }
    }
}

impl Piece {
    fn new(from: PathSeg, to: PathSeg) -> Self {
        let controls = |segment| match segment {
            // Evenly spaced, so that the line's points move as evenly as those of the curve it bends into.
            PathSeg::Line(Line { p0, p1 }) => [p0, p0.lerp(p1, 1.0 / 3.0), p1.lerp(p0, 1.0 / 3.0), p1],
            curve => {
                let CubicBez { p0, p1, p2, p3 } = curve.to_cubic();
                [p0, p1, p2, p3]
            }
        };
        let straight = matches!((from, to), (PathSeg::Line(_), PathSeg::Line(_)));
        Self { from: controls(from), to: controls(to), straight }
    }
}

/// The part of `outline` between two places on one segment.
fn part(outline: &Outline, start: f64, end: f64) -> PathSeg {
    let segments = &outline.contour.segments;
    let last = if outline.is_loop() { f64::MAX } else { (segments.len() - 1) as f64 };
    let index = start.midpoint(end).floor().min(last);
    let segment = segments[index as usize % segments.len()];
    let t = (start - index).max(0.0)..(end - index).min(1.0);
    if t == (0.0..1.0) { segment } else { segment.subsegment(t) }
}
