//! From a function to straight lines, with gaps at its jumps and where it is not finite.

use kurbo::{BezPath, Point, Rect, Vec2};

use crate::value::lerp;

/// The curve is first cut into this many spans, each of which is halved until it is flat.
const SPANS: usize = 128;
const MAX_HALVINGS: usize = 18;
/// Off centre, because a step or a wave can look straight at its very middle.
const NEAR_HALF: f64 = 0.47;
const MAX_POINTS: usize = 64_000;
/// In pixels.
const FLATNESS: f64 = 0.05;

/// A value of `u`, and its point unless that is not finite.
type PlotSample = (f64, Option<Point>);

struct PlotFlattener<'a> {
    at: &'a dyn Fn(f64) -> Option<Point>,
    /// The curve is cut where it leaves this.
    bounds: Rect,
    path: BezPath,
    samples: usize,
}

pub(super) fn flatten(at: &dyn Fn(f64) -> Option<Point>, over: Vec2, bounds: Rect) -> BezPath {
    let mut flattener = PlotFlattener { at, bounds, path: BezPath::new(), samples: 0 };
    let ends: Vec<PlotSample> =
        (0..=SPANS).map(|index| lerp(over.x, over.y, index as f64 / SPANS as f64)).map(|u| (u, at(u))).collect();
    for span in ends.windows(2) {
        flattener.samples = 0;
        flattener.span(span[0], span[1], 0);
    }
    flattener.path
}

impl PlotFlattener<'_> {
    fn span(&mut self, from: PlotSample, to: PlotSample, halvings: usize) {
        let u = lerp(from.0, to.0, NEAR_HALF);
        let middle = (u, (self.at)(u));
        self.samples += 1;
        let is_spent = self.samples > MAX_POINTS / SPANS;
        match (from.1, middle.1, to.1) {
            (None, None, None) => {}
            (Some(a), Some(b), Some(c)) if self.is_far_outside([a, b, c]) => {}
            (Some(a), Some(b), Some(c)) if b.distance(a.lerp(c, NEAR_HALF)) < FLATNESS => self.line(a, c),
            _ if halvings < MAX_HALVINGS && !is_spent => {
                self.span(from, middle, halvings + 1);
                self.span(middle, to, halvings + 1);
            }
            // What is still long after so many halvings is a jump, unless both halves share it.
            (Some(a), Some(b), Some(c))
                if is_spent || a.distance(c) < 2.0 || a.distance(b).max(b.distance(c)) < 0.9 * a.distance(c) =>
            {
                self.line(a, c)
            }
            _ => {}
        }
    }

    /// Whether a span is beyond one edge, and does not bend back toward it by enough to matter.
    fn is_far_outside(&self, [a, b, c]: [Point; 3]) -> bool {
        let bend = b - a.lerp(c, NEAR_HALF);
        let hull = Rect::from_points(a, c).union_pt(b);
        !hull.union(hull + bend).overlaps(self.bounds)
    }

    fn line(&mut self, from: Point, to: Point) {
        let Rect { x0, y0, x1, y1 } = self.bounds;
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (from, to, low, high) in [(from.x, to.x, x0, x1), (from.y, to.y, y0, y1)] {
            // Along an edge's direction these are infinite, with signs that tell inside from outside.
            let [first, second] = [low, high].map(|edge| (edge - from) / (to - from));
            (enters, leaves) = (enters.max(first.min(second)), leaves.min(first.max(second)));
        }
        if enters > leaves {
            return;
        }
        let [from, to] = [enters, leaves].map(|t| Point::new(lerp(from.x, to.x, t), lerp(from.y, to.y, t)));
        if self.path.current_position() != Some(from) {
            self.path.move_to(from);
        }
        self.path.line_to(to);
    }
}
