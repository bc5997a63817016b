//! Areas as spans along horizontal lines, in which they are easy to intersect and subtract.

use std::ops::Range;

use kurbo::{Affine, PathEl, Point};
use peniko::Fill;
use smallvec::SmallVec;

/// Stretches of one line, in order and apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Spans(pub SmallVec<[Range<f64>; 4]>);

impl Spans {
    pub fn of(span: Range<f64>) -> Self {
        Self([span].into_iter().collect())
    }

    pub fn length(&self) -> f64 {
        self.0.iter().map(|span| span.end - span.start).sum()
    }

    pub fn intersect(&self, other: &Self) -> Self {
        let common = |a: &Range<f64>, b: &Range<f64>| a.start.max(b.start)..a.end.min(b.end);
        let pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| common(a, b)));
        Self(pairs.filter(|span| span.start < span.end).collect())
    }

    pub fn subtract(&self, other: &Self) -> Self {
        let starts = [f64::NEG_INFINITY].into_iter().chain(other.0.iter().map(|span| span.end));
        let ends = other.0.iter().map(|span| span.start).chain([f64::INFINITY]);
        self.intersect(&Self(starts.zip(ends).map(|(start, end)| start..end).collect()))
    }
}

/// A filled path with straight edges.
pub struct EdgeList {
    edges: Vec<[Point; 2]>,
    rule: Fill,
}

impl EdgeList {
    /// `tolerance` is how far an edge may be from its curve, after the transform.
    pub fn new(path: &[PathEl], transform: Affine, rule: Fill, tolerance: f64) -> Self {
        let mut edges = Vec::new();
        let mut start = Point::ZERO;
        let mut current = start;
        let placed = path.iter().map(|element| transform * *element).chain([PathEl::ClosePath]);
        // Curves far larger than the tolerance would be cut into endless pieces.
        let reach = placed.clone().filter_map(|it| it.end_point()).fold(0.0, |most, at| at.to_vec2().hypot().max(most));
        kurbo::flatten(placed, tolerance.max(reach * 1e-7), |element| {
            let end = if let PathEl::LineTo(end) = element { end } else { start };
            edges.push([current, end]);
            current = end;
            if let PathEl::MoveTo(next) = element {
                start = next;
                current = next;
            }
        });
        edges.retain(|[from, to]| from.y != to.y);
        Self { edges, rule }
    }

    pub fn spans(&self, y: f64) -> Spans {
        let crosses = |[from, to]: &&[Point; 2]| (from.y <= y) != (to.y <= y);
        let crossing = |[from, to]: &[Point; 2]| {
            (from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y), if from.y < to.y { 1 } else { -1 })
        };
        let mut crossings: SmallVec<[(f64, i32); 8]> = self.edges.iter().filter(crosses).map(crossing).collect();
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut spans = SmallVec::new();
        let mut winding = 0;
        for &[(start, turn), (end, _)] in crossings.array_windows() {
            winding += turn;
            if if self.rule == Fill::EvenOdd { winding % 2 != 0 } else { winding != 0 } {
                spans.push(start..end);
            }
        }
        Spans(spans)
    }
}

#[cfg(test)]
mod tests {
    use kurbo::BezPath;

    use super::*;

    #[test]
    fn a_hole_is_left_out_by_its_rule() {
        let path = BezPath::from_svg("M0 0 H9 V9 H0 M3 3 H6 V6 H3").unwrap();
        let middle = |rule| EdgeList::new(path.elements(), Affine::IDENTITY, rule, 0.1).spans(5.0);
        assert_eq!(middle(Fill::NonZero).length(), 9.0);
        assert_eq!(middle(Fill::EvenOdd).0[..], [0.0..3.0, 6.0..9.0]);
        assert_eq!(Spans::of(1.0..20.0).subtract(&middle(Fill::EvenOdd)).0[..], [3.0..6.0, 9.0..20.0]);
    }
}
