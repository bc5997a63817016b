//! Which point of one contour goes to which point of another.

use kurbo::Point;

use super::polyline::{Polyline, share};

/// Neither contour may advance more slowly than this, relative to the other. A stretch that shrank to a point would
/// have no direction, and the joins of its stroke would pop out as it began to grow.
const MIN_PACE: f64 = 0.01;
/// The number of points at which the travel of an even warp is summed.
const PROBES: usize = 32;

/// A rising, piecewise linear map between fractions of two contours' lengths. It covers each exactly once, from
/// anywhere on a loop, so fractions run on past 1.
#[derive(Clone, Debug)]
pub(super) struct Warp {
    knots: Vec<Knot>,
}

/// Corresponding fractions of the old and the new contour.
pub(super) type Knot = [f64; 2];

/// A point of interest on one `side`, and the point that it corresponds to.
#[derive(Clone, Copy)]
pub(super) struct Landmark {
    pub knot: Knot,
    pub side: usize,
}

impl Landmark {
    /// Rises along the warp.
    pub fn progress(&self) -> f64 {
        self.knot[0] + self.knot[1]
    }
}

impl Warp {
    /// Goes round both contours at an even pace.
    pub fn even(start: Knot) -> Self {
        Self { knots: vec![start, start.map(|along| along + 1.0)] }
    }

    /// Passes through `knots`, but for a nudge wherever one side would stand still.
    pub fn through(mut knots: Vec<Knot>) -> Self {
        for (side, other) in [(0, 1), (1, 0)] {
            let inner = 1..knots.len() - 1;
            for k in inner.clone() {
                let least = knots[k - 1][side] + MIN_PACE * (knots[k][other] - knots[k - 1][other]);
                knots[k][side] = knots[k][side].max(least);
            }
            for k in inner.rev() {
                let most = knots[k + 1][side] - MIN_PACE * (knots[k + 1][other] - knots[k][other]);
                knots[k][side] = knots[k][side].min(most);
            }
        }
        Self { knots }
    }

    /// Completes half a warp with its mirror image.
    pub fn and_mirrored(mut self) -> Self {
        let middle = self.knots[self.knots.len() - 1];
        let image = |knot: &Knot| [0, 1].map(|side| 2.0 * middle[side] - knot[side]);
        let images: Vec<Knot> = self.knots.iter().rev().skip(1).map(image).collect();
        self.knots.extend(images);
        self
    }

    pub fn start(&self) -> Knot {
        self.knots[0]
    }

    /// A landmark for each of the fractions, which lie in 0..1, given for each side. They come in the order of the warp.
    pub fn landmarks(&self, fractions: [impl Iterator<Item = f64>; 2]) -> Vec<Landmark> {
        let mut landmarks = Vec::with_capacity(128);
        for (side, fractions) in fractions.into_iter().enumerate() {
            let lap = |along: f64| if along < self.start()[side] { along + 1.0 } else { along };
            landmarks.extend(fractions.map(|along| Landmark { knot: self.knot_at(side, lap(along)), side }));
        }
        landmarks.sort_by(|a, b| a.progress().total_cmp(&b.progress()));
        landmarks
    }

    fn knot_at(&self, side: usize, along: f64) -> Knot {
        let next = self.knots.partition_point(|knot| knot[side] <= along).clamp(1, self.knots.len() - 1);
        let (a, b) = (self.knots[next - 1], self.knots[next]);
        let t = share(along, a[side], b[side]);
        [0, 1].map(|each| if each == side { along } else { a[each] + t * (b[each] - a[each]) })
    }
}

/// Where an even warp may start, and the mean square of how far its points then travel.
#[derive(Clone, Copy)]
pub(super) struct EvenStart {
    pub start: Knot,
    pub travel: f64,
}

/// The start that makes points travel least. A contour with two ends starts at its own start.
pub(super) fn best_start(polylines: [&Polyline; 2]) -> EvenStart {
    let probes = polylines.map(|polyline| -> [Point; PROBES] {
        std::array::from_fn(|probe| polyline.at((probe as f64 + 0.5) / PROBES as f64).point)
    });
    let travel = |side: usize, shift: usize| {
        let turned = probes[side][shift..].iter().chain(&probes[side][..shift]);
        turned.zip(&probes[1 - side]).map(|(a, b)| a.distance_squared(*b)).sum::<f64>() / PROBES as f64
    };
    let turnable =
        |side: &usize| polylines[*side].contour.closed || polylines.iter().all(|polyline| polyline.is_loop());
    let mut start = [0.0; 2];
    let Some(side) = (0..2).find(turnable) else {
        return EvenStart { start, travel: travel(0, 0) };
    };
    let travels: [f64; PROBES] = std::array::from_fn(|shift| travel(side, shift));
    let best = (0..PROBES).min_by(|&a, &b| travels[a].total_cmp(&travels[b])).unwrap_or(0);
    // The bottom of the parabola through the best shift and its neighbours.
    let [before, after] = [PROBES - 1, 1].map(|step| travels[(best + step) % PROBES] - travels[best]);
    let nudge = (before - after) / (2.0 * (before + after)).max(1e-12);
    start[side] = ((best + PROBES) as f64 + nudge) / PROBES as f64 % 1.0;
    EvenStart { start, travel: travels[best] }
}
