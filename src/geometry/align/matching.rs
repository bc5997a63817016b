//! A first matching for a morph: which contours pair up, how their points correspond, and where the others vanish.

use std::cell::OnceCell;

use kurbo::{Affine, Point, Rect};

use super::blend::ContourBlend;
use super::cuts;
use super::elastic::{Elastic, WEIGHTINGS};
use super::nesting::{Nesting, orient};
use super::partners::{self, Candidate};
use super::polyline::Polyline;
use super::sample_points::SamplePoints;
use super::symmetry::shared_axis;
use super::warp::{Warp, best_start};
use crate::geometry::fit_box;

/// One end of a morph, with its contours largest first.
pub(super) struct NestedContours {
    pub polylines: Vec<Polyline>,
    pub nestings: Vec<Nesting>,
    even_odd: bool,
    sampled: Vec<OnceCell<SamplePoints>>,
}

/// What becomes of some contours.
#[derive(Clone)]
pub(super) enum ContourLink {
    /// A contour of each side, and how their points correspond.
    Pair { polylines: [usize; 2], warp: Warp },
    /// A contour of one side, then others inside it, which all share one point on the other side.
    Lone { side: usize, polylines: Vec<usize>, point: Point },
}

pub(super) struct Matching {
    pub sides: [NestedContours; 2],
    pub links: Vec<ContourLink>,
}

impl NestedContours {
    pub fn new(mut polylines: Vec<Polyline>, even_odd: bool) -> Self {
        polylines.sort_by(|a, b| b.area.abs().total_cmp(&a.area.abs()).then(b.length.total_cmp(&a.length)));
        let nestings = orient(&mut polylines, even_odd);
        Self { sampled: polylines.iter().map(|_| OnceCell::new()).collect(), polylines, nestings, even_odd }
    }

    /// The contour must not be reversed after this.
    pub fn sampled(&self, index: usize) -> &SamplePoints {
        self.sampled[index].get_or_init(|| SamplePoints::of(&self.polylines[index]))
    }

    fn solids(&self) -> Vec<Candidate> {
        let solids = self.polylines.iter().enumerate().filter(|&(index, _)| !self.nestings[index].is_hole);
        solids.map(|(index, polyline)| Candidate::new(index, polyline, polyline.bounds.center())).collect()
    }

    /// For each contour, the holes directly in it.
    fn holes(&self) -> Vec<Vec<usize>> {
        let mut holes = vec![Vec::new(); self.nestings.len()];
        for (index, nesting) in self.nestings.iter().enumerate() {
            if let Nesting { is_hole: true, parent: Some(parent), .. } = *nesting {
                holes[parent].push(index);
            }
        }
        holes
    }
}

impl Matching {
    pub fn new(sides: [NestedContours; 2]) -> Self {
        let mut matching = Self { sides, links: Vec::new() };
        let pairs = matching.pairs();
        let mut partners = matching.sides.each_ref().map(|side| vec![None; side.polylines.len()]);
        for [old, new] in pairs {
            (partners[0][old], partners[1][new]) = (Some(new), Some(old));
            matching.direct([old, new]);
            matching.links.push(ContourLink::Pair { polylines: [old, new], warp: matching.first_warp([old, new]) });
        }
        for (side, partners) in partners.iter().enumerate() {
            matching.add_lone_links(side, partners);
        }
        matching
    }

    /// The bounds of both sides together.
    pub fn bounds(&self) -> Rect {
        let polylines = self.sides.iter().flat_map(|side| &side.polylines);
        polylines.fold(Rect::ZERO, |bounds, polyline| bounds.union(polyline.bounds))
    }

    pub fn polylines(&self, pair: [usize; 2]) -> [&Polyline; 2] {
        [0, 1].map(|side| &self.sides[side].polylines[pair[side]])
    }

    pub fn sampled(&self, pair: [usize; 2]) -> [&SamplePoints; 2] {
        [0, 1].map(|side| self.sides[side].sampled(pair[side]))
    }

    /// Pairs solids with solids, and then the holes of each pair among themselves.
    fn pairs(&self) -> Vec<[usize; 2]> {
        let holes = self.sides.each_ref().map(NestedContours::holes);
        let mut pairs = Vec::new();
        for solids in partners::pair(self.sides.each_ref().map(NestedContours::solids)) {
            let candidates = |side: usize| {
                let polylines = &self.sides[side].polylines;
                let candidate = |&hole: &usize| {
                    let centre = polylines[hole].bounds.center();
                    Candidate::new(hole, &polylines[hole], centre.midpoint(self.carried(centre, side, solids)))
                };
                holes[side][solids[side]].iter().map(candidate).collect()
            };
            pairs.push(solids);
            pairs.extend(partners::pair([0, 1].map(candidates)));
        }
        pairs
    }

    /// Where a point of one `side` lies on the other, if it moves with the bounds of a `pair`.
    fn carried(&self, point: Point, side: usize, pair: [usize; 2]) -> Point {
        let bounds = self.polylines(pair).map(|polyline| polyline.bounds);
        let target = bounds[1 - side];
        let within = fit_box(bounds[side], target.size()) * point;
        target.origin() + (within.x.clamp(0.0, target.width()), within.y.clamp(0.0, target.height()))
    }

    /// Reverses a contour whose direction means nothing to a fill, if its points then travel less.
    fn direct(&mut self, pair: [usize; 2]) {
        let is_undirected = |&side: &usize| {
            let polyline = self.polylines(pair)[side];
            let encloses = polyline.is_loop() && polyline.area.abs() > 1e-3 * polyline.length.powi(2);
            self.sides[side].nestings[pair[side]].is_free && !encloses
        };
        let Some(side) = (0..2).find(is_undirected) else { return };
        let travel_then_reverse = |matching: &mut Self| {
            let travel = best_start(matching.polylines(pair)).travel;
            matching.sides[side].polylines[pair[side]].reverse();
            travel
        };
        let (forward, backward) = (travel_then_reverse(self), travel_then_reverse(self));
        if backward + 1e-9 < forward {
            self.sides[side].polylines[pair[side]].reverse();
        }
    }

    fn first_warp(&self, pair: [usize; 2]) -> Warp {
        let (polylines, sampled) = (self.polylines(pair), self.sampled(pair));
        let count = polylines[0].contour.segments.len();
        if polylines.iter().all(|polyline| !polyline.is_loop() && polyline.contour.segments.len() == count) {
            // Two lines with as many segments are most likely one line with its points moved.
            let knots = polylines[0].vertices().zip(polylines[1].vertices()).map(|(old, new)| [old.along, new.along]);
            return Warp::through(knots.chain([[1.0; 2]]).collect());
        }
        // Corners are worth matching if both contours have some. Otherwise an even pace looks calmest.
        let elastic = sampled.iter().all(|sampled| sampled.has_corners()).then(|| Elastic::new(polylines, sampled));
        match (elastic, shared_axis(polylines)) {
            (Some(elastic), Some(axis)) => elastic.symmetric_warp(axis, WEIGHTINGS[0]),
            (Some(elastic), None) => elastic.warp(best_start(polylines).start, WEIGHTINGS[0]),
            (None, axis) => Warp::even(axis.unwrap_or_else(|| best_start(polylines).start)),
        }
    }

    fn add_lone_links(&mut self, side: usize, partners: &[Option<usize>]) {
        let mut link_of: Vec<Option<usize>> = vec![None; partners.len()];
        for index in (0..partners.len()).filter(|&index| partners[index].is_none()) {
            let parent = self.sides[side].nestings[index].parent;
            let inherited = parent.and_then(|parent| link_of[parent]);
            link_of[index] = inherited.or(Some(self.links.len()));
            if let Some(ContourLink::Lone { polylines, .. }) = inherited.map(|link| &mut self.links[link]) {
                polylines.push(index);
                continue;
            }
            let centre = self.sides[side].polylines[index].bounds.center();
            let host = parent.and_then(|parent| partners[parent].map(|partner| [[parent, partner], [partner, parent]]));
            let point = host.map_or(centre, |host| self.carried(centre, side, host[side]));
            self.links.push(ContourLink::Lone { side, polylines: vec![index], point });
        }
    }

    /// `unview` maps the view back to the moving box.
    pub fn blends(&self, unview: Affine) -> Vec<ContourBlend> {
        let mut blends = Vec::with_capacity(self.links.len());
        for link in &self.links {
            match *link {
                ContourLink::Pair { polylines, ref warp } => {
                    let [from, to] = self.polylines(polylines);
                    blends.push(ContourBlend::between(from, to, &cuts::along(warp, [from, to])));
                }
                ContourLink::Lone { side, ref polylines, point } => {
                    let (own, other) = (&self.sides[side], &self.sides[1 - side]);
                    // The other end's nonzero fill must cover such a hole, to close it as it fades in.
                    let is_covered = |index: usize| own.even_odd && !other.even_odd && own.nestings[index].is_hole;
                    let contour = |index| ContourBlend::lone(&own.polylines[index], side, unview * point);
                    blends.extend(polylines.iter().map(|&index| contour(index).flipped_if(is_covered(index))));
                }
            }
        }
        // Reversing everything changes no fill, and lets the blend run the way the new figure does.
        let flip = self.sides[1].polylines.first().is_some_and(|largest| largest.reversed);
        blends.sort_by_key(ContourBlend::order);
        blends.into_iter().map(|contour| contour.flipped_if(flip)).collect()
    }
}
