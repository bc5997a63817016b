//! Cutting a region in two with a straight line.

use kurbo::{ParamCurve, ParamCurveExtrema, Point, Rect};

use super::{Region, Winding, closed, stretch};
use crate::geometry::bisect;
use crate::geometry::contour::{Contour, end_direction, start_direction};

/// Cuts are tried at this many even steps, and at the corners of a region that has no more than this many.
const POSITIONS: usize = 32;
/// Each is tried this share of the size further on, so that it passes through no vertex.
const OFFSET: f64 = 1.234e-6;
/// A line that crosses more arms than this cuts them all.
const MAX_ARMS: usize = 6;
const HALVINGS: u32 = 36;
/// What the length of a cut costs, in sides of a square of the same area, against a share that is wrong by 1.
const LENGTH_COST: f64 = 0.06;
/// Likewise for each fragment that a cut leaves beyond the two parts.
const FRAGMENT_COST: f64 = 0.15;
/// Likewise for missing every corner. A cut just beside one leaves a burr.
const BURR_COST: f64 = 0.07;
/// Likewise for parts that lie beside each other all along, as they do a little where an arm is spared.
const OVERLAP_COST: f64 = 0.4;

/// One of the two axes. The first part of a region that is cut along it is followed by the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Across,
    Down,
}

impl Direction {
    pub fn of(self, point: Point) -> f64 {
        if self == Self::Across { point.x } else { point.y }
    }

    /// Where a rectangle starts and ends.
    pub fn span(self, rect: Rect) -> [f64; 2] {
        if self == Self::Across { [rect.x0, rect.x1] } else { [rect.y0, rect.y1] }
    }
}

/// Where a contour crosses the line.
#[derive(Clone, Copy)]
struct Crossing {
    contour: usize,
    /// A segment's index plus its curve parameter.
    place: f64,
    point: Point,
}

/// A stretch of the line that lies inside the region. A contour crosses into the first part at the first end, and
/// into the second part at the second.
type Chord = [Crossing; 2];

impl Region {
    /// Two parts that fill it together, of which the first has about this `share` of the area.
    ///
    /// A short cut is better than an exact share, and so is one that leaves each part in one piece: the line may go
    /// through one arm of a star and spare another. `None` if it has no width.
    pub fn cut(&self, direction: Direction, share: f64) -> Option<[Self; 2]> {
        let contours = Contour::all(&self.path);
        let [start, end] = direction.span(self.bounds);
        let even = (1..POSITIONS).map(|step| start + (end - start) * step as f64 / POSITIONS as f64);
        let corners: Vec<f64> = contours.iter().flat_map(corners).map(|corner| direction.of(corner)).collect();
        let corners = if corners.len() <= POSITIONS { corners } else { Vec::new() };
        let is_one_solid = self.winding == Winding::Simple && solids(&contours) == 1;
        let mut best: Option<(f64, [Vec<Contour>; 2])> = None;
        let positions =
            even.map(|position| (position, BURR_COST)).chain(corners.into_iter().map(|corner| (corner, 0.0)));
        for (position, burr_cost) in positions {
            let position = position + OFFSET * (end - start);
            let chords = chords(&contours, direction, position);
            let parts_solid = |chord: &&[Chord]| {
                let [first, second] = chord[0].map(|crossing| crossing.contour);
                is_one_solid
                    && (2..=MAX_ARMS).contains(&chords.len())
                    && first == second
                    && contours[first].area() > 0.0
            };
            for chosen in chords.chunks(1).filter(parts_solid).chain([&chords[..]]) {
                let (mut parts, whole) = trace(&contours, chosen);
                let second = (chosen.len() < chords.len()).then(|| Self::of(&parts[1], self.winding));
                for contour in whole {
                    let is_second = match &second {
                        Some(second) => second.contains(contour.start()),
                        None => direction.of(contour.start()) >= position,
                    };
                    parts[usize::from(is_second)].push(contour.clone());
                }
                let [first, second] = parts.each_ref().map(|part| part.iter().map(Contour::area).sum::<f64>().abs());
                let length: f64 = chosen.iter().map(|[a, b]| a.point.distance(b.point)).sum();
                let span = |part: &[Contour]| {
                    part.iter().map(Contour::bounds).reduce(|a, b| a.union(b)).map(|all| direction.span(all))
                };
                let Some(([_, first_end], [second_start, _])) = span(&parts[0]).zip(span(&parts[1])) else { continue };
                let cost = (first / (first + second) - share).abs()
                    + OVERLAP_COST * (first_end - second_start) / (end - start)
                    + LENGTH_COST * length / self.area.sqrt()
                    + burr_cost
                    + FRAGMENT_COST * (solids(&parts[0]) + solids(&parts[1])) as f64;
                if first.min(second) > 1e-3 * self.area && best.as_ref().is_none_or(|best| cost < best.0) {
                    best = Some((cost, parts));
                }
            }
        }
        Some(best?.1.map(|part| Self::of(&part, self.winding)))
    }

    /// As [`Self::cut`], but each part also takes about the share `margin` of the other, if it can.
    pub fn cut_with_overlap(&self, direction: Direction, share: f64, margin: f64) -> Option<[Self; 2]> {
        let overlapping = || {
            let [first, rest] = self.cut(direction, share + margin * (1.0 - share))?;
            let [start, second] = self.cut(direction, share - margin * share)?;
            // Nothing may be left out of both.
            (direction.span(start.bounds)[1] <= direction.span(rest.bounds)[0]).then_some([first, second])
        };
        overlapping().or_else(|| self.cut(direction, share))
    }
}

fn corners(contour: &Contour) -> impl Iterator<Item = Point> {
    let pairs = contour.segments.iter().zip(contour.segments.iter().cycle().skip(1));
    pairs
        .filter(|&(before, after)| end_direction(*before).dot(start_direction(*after)) < 0.95)
        .map(|pair| pair.1.start())
}

fn solids(contours: &[Contour]) -> usize {
    contours.iter().filter(|contour| contour.area() > 0.0).count()
}

fn chords(contours: &[Contour], direction: Direction, position: f64) -> Vec<Chord> {
    let mut into = [Vec::new(), Vec::new()];
    for (contour, Contour { segments, .. }) in contours.iter().enumerate() {
        for (index, segment) in segments.iter().enumerate() {
            let is_past = |t: f64| direction.of(segment.eval(t)) >= position;
            for range in segment.extrema_ranges().into_iter().filter(|t| is_past(t.start) != is_past(t.end)) {
                let side = is_past(range.end);
                let t = bisect(range.start, range.end, HALVINGS, |t| is_past(t) != side);
                into[usize::from(side)].push(Crossing { contour, place: index as f64 + t, point: segment.eval(t) });
            }
        }
    }
    let along = if direction == Direction::Across { Direction::Down } else { Direction::Across };
    let [first, second] = into.map(|mut crossings| {
        crossings.sort_by(|a, b| along.of(a.point).total_cmp(&along.of(b.point)));
        crossings
    });
    first.into_iter().zip(second).map(Chord::from).collect()
}

/// The contours of the two parts that `chords` divide, and the contours that no chord ends on.
fn trace<'a>(contours: &'a [Contour], chords: &[Chord]) -> ([Vec<Contour>; 2], Vec<&'a Contour>) {
    // A chord's two ends are numbered 2n and 2n + 1.
    let crossings = chords.as_flattened();
    let mut order: Vec<usize> = (0..crossings.len()).collect();
    order.sort_by(|&a, &b| {
        crossings[a].contour.cmp(&crossings[b].contour).then(crossings[a].place.total_cmp(&crossings[b].place))
    });
    let mut next = vec![None; crossings.len()];
    let mut is_cut = vec![false; contours.len()];
    for ends in order.chunk_by(|&a, &b| crossings[a].contour == crossings[b].contour) {
        is_cut[crossings[ends[0]].contour] = true;
        for (index, &end) in ends.iter().enumerate() {
            next[end] = Some(ends[(index + 1) % ends.len()]);
        }
    }
    let mut parts = [Vec::new(), Vec::new()];
    for first in 0..crossings.len() {
        let (mut from, mut segments) = (first, Vec::new());
        while let Some(to) = next[from].take() {
            segments.extend(stretch(&contours[crossings[from].contour], crossings[from].place..crossings[to].place));
            from = to ^ 1;
            segments.push(kurbo::Line::new(crossings[to].point, crossings[from].point).into());
        }
        if !segments.is_empty() {
            parts[first % 2].push(closed(segments));
        }
    }
    (parts, contours.iter().zip(is_cut).filter(|(_, is_cut)| !is_cut).map(|(contour, _)| contour).collect())
}
