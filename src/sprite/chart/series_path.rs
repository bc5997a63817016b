//! The run of one series across a chart, as a line or as the area below it.

use kurbo::{BezPath, Point, Rect};

use crate::geometry::polygon;
use crate::value::lerp;

#[derive(Clone, Copy)]
pub struct SeriesPoint {
    pub x: f64,
    pub y: f64,
    pub base: f64,
    /// Made from its row's label.
    pub key: u64,
}

pub struct SeriesPath {
    /// From left to right, with a gap between one run and the next.
    pub runs: Vec<Vec<SeriesPoint>>,
    /// Nothing is drawn outside it. It is cut geometrically, since a clipped path could not glide.
    pub bounds: Rect,
}

impl SeriesPoint {
    fn toward(self, to: Self, x: f64) -> Self {
        let t = if to.x > self.x { (x - self.x) / (to.x - self.x) } else { return self };
        Self { x, y: lerp(self.y, to.y, t), base: lerp(self.base, to.base, t), ..self }
    }
}

impl SeriesPath {
    /// Each run's steps from one sample to the next, as far as the fraction `shown` of the width.
    /// The last step has no length, so that it can grow toward a row that is added after it.
    pub fn steps(&self, shown: f64) -> impl Iterator<Item = Vec<[SeriesPoint; 2]>> {
        let (left, right) = (self.bounds.x0 - 1e-6, lerp(self.bounds.x0, self.bounds.x1, shown) + 1e-6);
        let cut = move |[from, to]: [SeriesPoint; 2]| {
            let ends = [from.toward(to, from.x.max(left)), if to.x > right { from.toward(to, right) } else { to }];
            (to.x >= left && from.x <= right).then_some(ends)
        };
        self.runs
            .iter()
            .map(move |run| (0..run.len()).filter_map(|at| cut([run[at], run[(at + 1).min(run.len() - 1)]])).collect())
    }

    /// A straight line, flattened against the top and the bottom. The two middle points bound what is really inside.
    fn flattened(&self, from: Point, to: Point) -> [Point; 4] {
        let inside = |y: f64| y.clamp(self.bounds.y0, self.bounds.y1);
        let meeting = |end: Point| match to.y - from.y {
            rise if rise == 0.0 || inside(end.y) == end.y => end,
            rise => from.lerp(to, ((inside(end.y) - from.y) / rise).clamp(0.0, 1.0)),
        };
        [from, meeting(from), meeting(to), to].map(|point| Point::new(point.x, inside(point.y)))
    }

    pub fn add_line(&self, steps: &[[SeriesPoint; 2]], path: &mut BezPath) {
        let mut pen = None;
        for [from, to] in steps {
            if from.y.min(to.y) <= self.bounds.y1 + 1e-6 && from.y.max(to.y) >= self.bounds.y0 - 1e-6 {
                let [_, start, end, _] = self.flattened((from.x, from.y).into(), (to.x, to.y).into());
                if pen.replace(end) != Some(start) {
                    path.move_to(start);
                }
                path.line_to(end);
            }
        }
    }

    pub fn add_area(&self, steps: &[[SeriesPoint; 2]], path: &mut BezPath) {
        let edge = |side: fn(&SeriesPoint) -> f64| {
            steps
                .iter()
                .flat_map(move |[from, to]| self.flattened((from.x, side(from)).into(), (to.x, side(to)).into()))
        };
        let mut corners: Vec<Point> = edge(|sample| sample.y).chain(edge(|sample| sample.base).rev()).collect();
        if steps.len() > 1 {
            corners.dedup();
        }
        path.extend(polygon(corners));
    }
}
