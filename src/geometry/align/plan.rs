//! A first plan for a morph: which contours pair up, how their points correspond, and where the others vanish.

use std::cell::OnceCell;

use kurbo::{Affine, Point, Rect};

use super::cuts;
use super::elastic::{Elastic, RECIPES};
use super::nesting::{Role, orient};
use super::outline::Outline;
use super::partners::{self, Suitor};
use super::sample_points::SamplePoints;
use super::symmetry::shared_axis;
use super::track::Track;
use super::warp::{Warp, best_turn};
use crate::geometry::fit_box;

/// One end of a morph, with its outlines largest first.
pub(super) struct Side {
    pub outlines: Vec<Outline>,
    pub roles: Vec<Role>,
    even_odd: bool,
    sketches: Vec<OnceCell<SamplePoints>>,
}

/// What becomes of some contours.
#[derive(Clone)]
pub(super) enum Course {
    /// An outline of each side, and how their points correspond.
    Pair { outlines: [usize; 2], warp: Warp },
    /// An outline of one side, then others inside it, which all share one point on the other side.
    Lone { side: usize, outlines: Vec<usize>, point: Point },
}

pub(super) struct Plan {
    pub sides: [Side; 2],
    pub courses: Vec<Course>,
}

impl Side {
    pub fn new(mut outlines: Vec<Outline>, even_odd: bool) -> Self {
        outlines.sort_by(|a, b| b.area.abs().total_cmp(&a.area.abs()).then(b.length.total_cmp(&a.length)));
        let roles = orient(&mut outlines, even_odd);
        Self { sketches: outlines.iter().map(|_| OnceCell::new()).collect(), outlines, roles, even_odd }
    }

    /// The outline must not be reversed after this.
    pub fn sketch(&self, index: usize) -> &SamplePoints {
        self.sketches[index].get_or_init(|| SamplePoints::of(&self.outlines[index]))
    }

    fn solids(&self) -> Vec<Suitor> {
        let solids = self.outlines.iter().enumerate().filter(|&(index, _)| !self.roles[index].is_hole);
        solids.map(|(index, outline)| Suitor::new(index, outline, outline.bounds.center())).collect()
    }

    /// For each outline, the holes directly in it.
    fn holes(&self) -> Vec<Vec<usize>> {
        let mut holes = vec![Vec::new(); self.roles.len()];
        for (index, role) in self.roles.iter().enumerate() {
            if let Role { is_hole: true, parent: Some(parent), .. } = *role {
                holes[parent].push(index);
            }
        }
        holes
    }
}

impl Plan {
    pub fn new(sides: [Side; 2]) -> Self {
        let mut plan = Self { sides, courses: Vec::new() };
        let pairs = plan.pairs();
        let mut partners = plan.sides.each_ref().map(|side| vec![None; side.outlines.len()]);
        for [old, new] in pairs {
            (partners[0][old], partners[1][new]) = (Some(new), Some(old));
            plan.direct([old, new]);
            plan.courses.push(Course::Pair { outlines: [old, new], warp: plan.first_warp([old, new]) });
        }
        for (side, partners) in partners.iter().enumerate() {
            plan.add_lone_courses(side, partners);
        }
        plan
    }

    /// The bounds of both sides together.
    pub fn bounds(&self) -> Rect {
        let outlines = self.sides.iter().flat_map(|side| &side.outlines);
        outlines.fold(Rect::ZERO, |bounds, outline| bounds.union(outline.bounds))
    }

    pub fn outlines(&self, pair: [usize; 2]) -> [&Outline; 2] {
        [0, 1].map(|side| &self.sides[side].outlines[pair[side]])
    }

    pub fn sketches(&self, pair: [usize; 2]) -> [&SamplePoints; 2] {
        [0, 1].map(|side| self.sides[side].sketch(pair[side]))
    }

    /// Pairs solids with solids, and then the holes of each pair among themselves.
    fn pairs(&self) -> Vec<[usize; 2]> {
        let holes = self.sides.each_ref().map(Side::holes);
        let mut pairs = Vec::new();
        for solids in partners::pair(self.sides.each_ref().map(Side::solids)) {
            let suitors = |side: usize| {
                let outlines = &self.sides[side].outlines;
                let suitor = |&hole: &usize| {
                    let centre = outlines[hole].bounds.center();
                    Suitor::new(hole, &outlines[hole], centre.midpoint(self.carried(centre, side, solids)))
                };
                holes[side][solids[side]].iter().map(suitor).collect()
            };
            pairs.push(solids);
            pairs.extend(partners::pair([0, 1].map(suitors)));
        }
        pairs
    }

    /// Where a point of one `side` lies on the other, if it moves with the bounds of a `pair`.
    fn carried(&self, point: Point, side: usize, pair: [usize; 2]) -> Point {
        let bounds = self.outlines(pair).map(|outline| outline.bounds);
        let target = bounds[1 - side];
        let within = fit_box(bounds[side], target.size()) * point;
        target.origin() + (within.x.clamp(0.0, target.width()), within.y.clamp(0.0, target.height()))
    }

    /// Reverses an outline whose direction means nothing to a fill, if its points then travel less.
    fn direct(&mut self, pair: [usize; 2]) {
        let is_undirected = |&side: &usize| {
            let outline = self.outlines(pair)[side];
            let encloses = outline.is_loop() && outline.area.abs() > 1e-3 * outline.length.powi(2);
            self.sides[side].roles[pair[side]].is_free && !encloses
        };
        let Some(side) = (0..2).find(is_undirected) else { return };
        let travel_then_reverse = |plan: &mut Self| {
            let travel = best_turn(plan.outlines(pair)).travel;
            plan.sides[side].outlines[pair[side]].reverse();
            travel
        };
        let (forward, backward) = (travel_then_reverse(self), travel_then_reverse(self));
        if backward + 1e-9 < forward {
            self.sides[side].outlines[pair[side]].reverse();
        }
    }

    fn first_warp(&self, pair: [usize; 2]) -> Warp {
        let (outlines, sketches) = (self.outlines(pair), self.sketches(pair));
        let count = outlines[0].contour.segments.len();
        if outlines.iter().all(|outline| !outline.is_loop() && outline.contour.segments.len() == count) {
            // Two lines with as many segments are most likely one line with its points moved.
            let knots = outlines[0].vertices().zip(outlines[1].vertices()).map(|(old, new)| [old.along, new.along]);
            return Warp::through(knots.chain([[1.0; 2]]).collect());
        }
        // Corners are worth matching if both outlines have some. Otherwise an even pace looks calmest.
        let elastic = sketches.iter().all(|sketch| sketch.has_corners()).then(|| Elastic::new(outlines, sketches));
        match (elastic, shared_axis(outlines)) {
            (Some(elastic), Some(axis)) => elastic.symmetric_warp(axis, RECIPES[0]),
            (Some(elastic), None) => elastic.warp(best_turn(outlines).start, RECIPES[0]),
            (None, axis) => Warp::even(axis.unwrap_or_else(|| best_turn(outlines).start)),
        }
    }

    fn add_lone_courses(&mut self, side: usize, partners: &[Option<usize>]) {
        let mut course_of: Vec<Option<usize>> = vec![None; partners.len()];
        for index in (0..partners.len()).filter(|&index| partners[index].is_none()) {
            let parent = self.sides[side].roles[index].parent;
            let inherited = parent.and_then(|parent| course_of[parent]);
            course_of[index] = inherited.or(Some(self.courses.len()));
            if let Some(Course::Lone { outlines, .. }) = inherited.map(|course| &mut self.courses[course]) {
                outlines.push(index);
                continue;
            }
            let centre = self.sides[side].outlines[index].bounds.center();
            let host = parent.and_then(|parent| partners[parent].map(|partner| [[parent, partner], [partner, parent]]));
            let point = host.map_or(centre, |host| self.carried(centre, side, host[side]));
            self.courses.push(Course::Lone { side, outlines: vec![index], point });
        }
    }

    /// `unview` maps the view back to the moving box.
    pub fn tracks(&self, unview: Affine) -> Vec<Track> {
        let mut tracks = Vec::with_capacity(self.courses.len());
        for course in &self.courses {
            match *course {
                Course::Pair { outlines, ref warp } => {
                    let [from, to] = self.outlines(outlines);
                    tracks.push(Track::between(from, to, &cuts::along(warp, [from, to])));
                }
                Course::Lone { side, ref outlines, point } => {
                    let (own, other) = (&self.sides[side], &self.sides[1 - side]);
                    // The other end's nonzero fill must cover such a hole, to close it as it fades in.
                    let is_covered = |index: usize| own.even_odd && !other.even_odd && own.roles[index].is_hole;
                    let track = |index| Track::lone(&own.outlines[index], side, unview * point);
                    tracks.extend(outlines.iter().map(|&index| track(index).flipped_if(is_covered(index))));
                }
            }
        }
        // Reversing everything changes no fill, and lets the blend run the way the new figure does.
        let flip = self.sides[1].outlines.first().is_some_and(|largest| largest.reversed);
        tracks.sort_by_key(Track::order);
        tracks.into_iter().map(|track| track.flipped_if(flip)).collect()
    }
}
