//! Expands a stroke straight to polygons.
//!
//! kurbo fits curves to a stroke's two edges, which the rasteriser then flattens again. Offsetting points of the centre
//! line along their normals does both at once, at a fraction of the cost.

use std::f64::consts::PI;

use kurbo::{BezPath, Cap, CubicBez, Join, PathEl, Point, QuadBez, Stroke, Vec2};

use super::Polygons;
use super::flatten::SampledCurve;

/// How often a step of a curve is halved before it counts as a cusp.
const MAX_HALVINGS: u32 = 4;
/// The cosine of the sharpest corner that may go without a join. Past it, a thin stroke would narrow visibly.
const UNJOINED_TURN: f64 = 0.98;
/// About the most points that the round parts of one stroke may have.
const ROUNDING_BUDGET: f64 = 2e6;

/// Draws the left edge straight into the outline, and gathers the right edge to append it backwards.
pub struct Stroker<'a> {
    style: &'a Stroke,
    radius: f64,
    tolerance: f64,
    /// The widest angle that one chord of an edge may turn through.
    max_turn: f64,
    outline: &'a mut Polygons,
    right: &'a mut Vec<Point>,
    at: Point,
    /// The unit direction at `at`. `None` until the contour has some length.
    heading: Option<Vec2>,
    start: Point,
    start_heading: Vec2,
    /// Whether the contour is more than a move, and so at least a dot.
    touched: bool,
    /// A join that the pen has not moved on from yet.
    corner: Option<Corner>,
}

#[derive(Clone, Copy)]
struct Corner {
    turns_right: bool,
    mitred: bool,
}

impl<'a> Stroker<'a> {
    pub(super) fn new(
        style: &'a Stroke,
        tolerance: f64,
        outline: &'a mut Polygons,
        scratch: &'a mut Vec<Point>,
    ) -> Self {
        scratch.clear();
        let radius = style.width / 2.0;
        Self {
            style,
            radius,
            tolerance,
            // A chord that turns through θ strays from its arc by r θ² / 8.
            max_turn: (8.0 * tolerance / radius).sqrt().clamp(PI / 512.0, PI / 3.0),
            outline,
            right: scratch,
            at: Point::ZERO,
            heading: None,
            start: Point::ZERO,
            start_heading: Vec2::ZERO,
            touched: false,
            corner: None,
        }
    }

    pub fn draw(mut self, path: &BezPath) {
        self.max_turn = self.max_turn.max(PI * path.elements().len() as f64 / ROUNDING_BUDGET);
        for &element in path.elements() {
            match element {
                PathEl::MoveTo(to) => {
                    self.lift();
                    (self.start, self.at) = (to, to);
                }
                PathEl::LineTo(to) => self.line(to, self.style.join),
                PathEl::QuadTo(control, to) => self.curve(QuadBez::new(self.at, control, to).raise()),
                PathEl::CurveTo(first, second, to) => self.curve(CubicBez::new(self.at, first, second, to)),
                PathEl::ClosePath => self.close(),
            }
        }
        self.lift();
    }

    fn line(&mut self, to: Point, join: Join) {
        self.touched = true;
        if let Some(heading) = self.direction(to - self.at) {
            self.turn(heading, join);
            self.advance(to, heading);
        }
    }

    fn curve(&mut self, cubic: CubicBez) {
        // A handle that is only rounding noise says nothing about the direction.
        let CubicBez { p0, p1, p2, p3 } = cubic;
        let first = [p1 - p0, p2 - p0, p3 - p0].into_iter().find(|arm| self.has_length(*arm));
        let last = [p3 - p2, p3 - p1, p3 - p0].into_iter().find(|arm| self.has_length(*arm));
        let (Some(first), Some(last)) = (first, last) else { return self.line(p3, self.style.join) };
        let (first, last) = (unit(first), unit(last));
        self.touched = true;
        self.turn(first, self.style.join);
        let curve = SampledCurve::new(cubic, self.tolerance);
        let step = curve.step;
        for i in 1..curve.steps {
            let t = f64::from(i) * step;
            self.follow(&curve, t, step, (curve.corner(t, step), self.direction(curve.velocity(t))), MAX_HALVINGS);
        }
        self.follow(&curve, 1.0, step, (p3, Some(last)), MAX_HALVINGS);
    }

    /// Goes along the `step` of the curve that ends at `t`, with the point and the heading there.
    #[inline(always)]
    fn follow(&mut self, curve: &SampledCurve, t: f64, step: f64, end: (Point, Option<Vec2>), halvings: u32) {
        let mut is_sharp = false;
        if let (Some(from), (to, Some(heading))) = (self.heading, end) {
            let turn_squared = (heading - from).hypot2();
            is_sharp = turn_squared > self.max_turn * self.max_turn;
            // Round a bend tighter than the pen, the inner edge would run backwards and cut a hole.
            if !is_sharp && self.radius * self.radius * turn_squared <= (to - self.at).hypot2() {
                return self.advance(to, heading);
            }
        }
        self.follow_bend(curve, t, step, end, if is_sharp { halvings } else { 0 });
    }

    /// As `follow`, where one chord will not do: in two halves, or else turning on the spot.
    #[inline(never)]
    fn follow_bend(&mut self, curve: &SampledCurve, t: f64, step: f64, end: (Point, Option<Vec2>), halvings: u32) {
        if halvings > 0 {
            let (half, middle) = (step / 2.0, t - step / 2.0);
            let between = (curve.corner(middle, half), self.direction(curve.velocity(middle)));
            self.follow(curve, middle, half, between, halvings - 1);
            return self.follow(curve, t, half, end, halvings - 1);
        }
        self.line(end.0, Join::Round);
        if let Some(heading) = end.1 {
            self.turn(heading, Join::Round);
        }
    }

    /// Adds a point to each edge.
    #[inline(always)]
    fn mark(&mut self, to: Point, heading: Vec2) {
        let left = self.left_of(heading);
        self.outline.points.push(to + left);
        self.right.push(to - left);
        (self.at, self.heading) = (to, Some(heading));
    }

    #[inline(always)]
    fn advance(&mut self, to: Point, heading: Vec2) {
        self.mark(to, heading);
        // Rasterising costs by the line, and once both its sides are known a corner often needs one point an edge.
        if let Some(Corner { turns_right, mitred }) = self.corner.take() {
            let tolerance = self.tolerance;
            let (outer, inner) = self.edges(turns_right);
            cut_loop(inner);
            if mitred {
                merge_miter(outer, tolerance / 2.0);
            }
        }
    }

    /// The outer and the inner edge of a turn.
    fn edges(&mut self, turns_right: bool) -> (&mut Vec<Point>, &mut Vec<Point>) {
        let (left, right) = (&mut self.outline.points, &mut *self.right);
        if turns_right { (left, right) } else { (right, left) }
    }

    /// Turns on the spot.
    #[inline(always)]
    fn turn(&mut self, heading: Vec2, join: Join) {
        let Some(from) = self.heading else {
            (self.start_heading, self.corner) = (heading, None);
            return self.mark(self.at, heading);
        };
        let (sin, cos) = (from.cross(heading), from.dot(heading));
        if cos > UNJOINED_TURN && self.radius * sin.abs() < self.tolerance {
            self.heading = Some(heading);
            return;
        }
        let side = 1.0_f64.copysign(sin);
        let (before, after) = (self.left_of(from) * side, self.left_of(heading) * side);
        let mitred = join == Join::Miter && (1.0 + cos) * self.style.miter_limit.powi(2) >= 2.0;
        let (at, max_turn, corner) = (self.at, self.max_turn, Corner { turns_right: side > 0.0, mitred });
        let (outer, inner) = self.edges(corner.turns_right);
        // Passing through the centre keeps the winding positive however short the neighbours are.
        inner.push(at);
        if mitred {
            outer.push(at + (before + after) / (1.0 + cos));
        } else if join == Join::Round {
            arc(outer, at, before, sin.atan2(cos), max_turn);
        }
        self.mark(at, heading);
        self.corner = Some(corner);
    }

    fn close(&mut self) {
        self.line(self.start, self.style.join);
        if self.heading.is_none() {
            return self.lift();
        }
        self.turn(self.start_heading, self.style.join);
        self.outline.close();
        self.outline.points.extend(self.right.drain(..).rev());
        self.outline.close();
        (self.at, self.heading, self.touched) = (self.start, None, false);
    }

    /// Ends an open contour.
    fn lift(&mut self) {
        if self.touched {
            let heading = self.heading.unwrap_or(Vec2::new(1.0, 0.0));
            self.turn(heading, Join::Bevel);
            self.cap(self.style.end_cap, self.at, heading);
            self.outline.points.extend(self.right.drain(..).rev());
            self.cap(self.style.start_cap, self.start, -self.start_heading);
            self.outline.close();
        }
        (self.heading, self.touched) = (None, false);
    }

    fn cap(&mut self, cap: Cap, at: Point, outwards: Vec2) {
        let (left, tip) = (self.left_of(outwards), at + outwards * self.radius);
        match cap {
            Cap::Butt => {}
            Cap::Square => self.outline.points.extend([tip + left, tip - left]),
            Cap::Round => arc(&mut self.outline.points, at, left, PI, self.max_turn),
        }
    }

    fn left_of(&self, heading: Vec2) -> Vec2 {
        Vec2::new(heading.y, -heading.x) * self.radius
    }

    fn has_length(&self, vector: Vec2) -> bool {
        vector.hypot2() > (self.tolerance * 1e-6).powi(2)
    }

    fn direction(&self, vector: Vec2) -> Option<Vec2> {
        self.has_length(vector).then(|| unit(vector))
    }
}

/// The root and the division do not wait for each other, as they do in `Vec2::normalize`.
fn unit(vector: Vec2) -> Vec2 {
    let squared = vector.hypot2();
    vector * (squared.sqrt() * squared.recip())
}

/// Where an inner edge ends in a loop through a corner's centre, goes straight from one side to the other.
#[inline(always)]
fn cut_loop(edge: &mut Vec<Point>) {
    let [.., from, arrival, _, departure, to] = edge[..] else { return };
    let (back, ahead, gap) = (from - arrival, to - departure, departure - arrival);
    let [before, after] = [gap.cross(ahead), gap.cross(back)].map(|area| area / back.cross(ahead));
    // Only within the nearer halves of both sides is the loop sure to be covered twice.
    if (0.0..=0.5).contains(&before) && (0.0..=0.5).contains(&after) {
        edge.truncate(edge.len() - 4);
        edge.extend([arrival + back * before, to]);
    }
}

/// Where an outer edge ends in a miter, drops the miter's two feet if the sides run straight on to its tip.
#[inline(always)]
fn merge_miter(edge: &mut Vec<Point>, tolerance: f64) {
    let [.., from, arrival, tip, departure, to] = edge[..] else { return };
    let in_line = |end: Point, foot: Point| {
        let side = end - tip;
        side.cross(foot - tip).powi(2) <= tolerance * tolerance * side.hypot2() && (end - foot).dot(foot - tip) >= 0.0
    };
    if in_line(from, arrival) && in_line(to, departure) {
        edge.truncate(edge.len() - 4);
        edge.extend([tip, to]);
    }
}

/// Adds the points of an arc, without its two ends.
fn arc(points: &mut Vec<Point>, centre: Point, mut spoke: Vec2, angle: f64, max_turn: f64) {
    let steps = (angle.abs() / max_turn).ceil();
    let step = angle / steps;
    let (sin, cos) = step.sin_cos();
    // As with a curve, the corners stand out by as much as the chords cut in.
    spoke *= 1.0 + step * step / 12.0;
    for _ in 1..steps as u32 {
        spoke = Vec2::new(spoke.x * cos - spoke.y * sin, spoke.x * sin + spoke.y * cos);
        points.push(centre + spoke);
    }
}
