//! Improving a matching by trying other links for its contours, one at a time, and keeping those that look better.

use kurbo::{Point, Vec2};

use super::elastic::{Elastic, WEIGHTINGS};
use super::matching::{ContourLink, Matching};
use super::score::{Coverage, Faults, MovingPolygon, Scorer};
use super::symmetry::shared_axis;
use super::warp::{Warp, best_start};

/// Only so many of the largest links are scored, which bounds the work.
const MAX_LINKS: usize = 16;
/// A link of less prominence covers too few cells to be judged.
const MIN_PROMINENCE: f64 = 0.01;
/// How far the point of a lone contour is tried from where it is, in one round after another.
const POINT_STEPS: [f64; 2] = [0.2, 0.12];
/// What travel costs, against [`Faults::total`].
const TRAVEL_COST: f64 = 0.3;
/// A smaller gain than this is noise from the coarse grid, and no reason to leave the obvious link.
const MIN_GAIN: f64 = 0.003;

/// A link, with what its score is worked out from.
struct ScoredLink {
    link: ContourLink,
    coverage: Box<Coverage>,
    /// The mean square of how far its points travel, weighted by its size.
    travel: f64,
}

struct Refiner<'a> {
    matching: &'a Matching,
    scorer: Scorer,
    links: Vec<ScoredLink>,
    /// The sum of the links' coverages.
    coverage: Box<Coverage>,
    faults: Faults,
}

/// Improves the links of `matching`, largest first, until its faults are slight.
pub(super) fn refine(matching: &mut Matching) {
    let mut links = std::mem::take(&mut matching.links);
    links.sort_by(|a, b| matching.prominence(b).total_cmp(&matching.prominence(a)));
    let minor = links.split_off(links.len().min(MAX_LINKS));
    let mut refiner = Refiner::new(matching, links);
    for index in 0..refiner.links.len() {
        let link = &refiner.links[index].link;
        if refiner.faults.are_slight() || matching.prominence(link) < MIN_PROMINENCE {
            break;
        }
        match link.clone() {
            ContourLink::Pair { polylines, .. } => refiner.try_warps(index, polylines),
            ContourLink::Lone { side, polylines, point } => refiner.try_points(index, side, &polylines, point),
        }
    }
    matching.links = refiner.links.into_iter().map(|scored| scored.link).chain(minor).collect();
}

impl<'a> Refiner<'a> {
    fn new(matching: &'a Matching, links: Vec<ContourLink>) -> Self {
        let polygons: Vec<_> = links.iter().map(|link| matching.polygons(link)).collect();
        let scorer = Scorer::new(&polygons.concat());
        let links: Vec<_> = links.into_iter().zip(&polygons).map(|(link, own)| matching.scored(link, own)).collect();
        let mut coverage = Box::new(Coverage::BLANK);
        links.iter().for_each(|scored| coverage.add(&scored.coverage));
        Self { matching, faults: scorer.faults(&coverage), scorer, links, coverage }
    }

    fn try_warps(&mut self, index: usize, pair: [usize; 2]) {
        let polylines = self.matching.polylines(pair);
        // The score measures fills, which say little about a line with two ends.
        if !polylines.iter().all(|polyline| polyline.is_loop()) {
            return;
        }
        let elastic = Elastic::new(polylines, self.matching.sampled(pair));
        if let Some(axis) = shared_axis(polylines) {
            for weights in WEIGHTINGS {
                self.try_link(
                    index,
                    ContourLink::Pair { polylines: pair, warp: elastic.symmetric_warp(axis, weights) },
                );
            }
            // Only a tangle is worse than a lopsided morph.
            if !self.links[index].coverage.is_tangled() {
                return;
            }
        }
        let start = best_start(polylines).start;
        for weights in WEIGHTINGS {
            self.try_link(index, ContourLink::Pair { polylines: pair, warp: elastic.warp(start, weights) });
        }
    }

    /// A compass search for the point at which lone contours vanish.
    fn try_points(&mut self, index: usize, side: usize, polylines: &[usize], mut point: Point) {
        let bounds = self.matching.bounds();
        for way in POINT_STEPS.into_iter().flat_map(|step| [Vec2::new(step, 0.0), Vec2::new(0.0, step)]) {
            let neighbours = [point + way, point - way];
            let is_better =
                |&point: &Point| self.try_link(index, ContourLink::Lone { side, polylines: polylines.into(), point });
            point = neighbours.into_iter().filter(|&point| bounds.contains(point)).find(is_better).unwrap_or(point);
        }
    }

    /// Puts `link` in the place of the link at `index`, if that is an improvement.
    fn try_link(&mut self, index: usize, link: ContourLink) -> bool {
        let polygons = self.matching.polygons(&link);
        let (scored, current) = (self.matching.scored(link, &polygons), &self.links[index]);
        let mut coverage = self.coverage.clone();
        coverage.remove(&current.coverage);
        coverage.add(&scored.coverage);
        let faults = self.scorer.faults(&coverage);
        let is_better =
            self.faults.total() - faults.total() + TRAVEL_COST * (current.travel - scored.travel) > MIN_GAIN;
        if is_better {
            (self.links[index], self.coverage, self.faults) = (scored, coverage, faults);
        }
        is_better
    }
}

impl Matching {
    fn prominence(&self, link: &ContourLink) -> f64 {
        match *link {
            ContourLink::Pair { polylines, .. } => {
                self.polylines(polylines).iter().map(|polyline| polyline.prominence()).sum()
            }
            ContourLink::Lone { side, ref polylines, .. } => self.sides[side].polylines[polylines[0]].prominence(),
        }
    }

    fn scored(&self, link: ContourLink, polygons: &[MovingPolygon]) -> ScoredLink {
        let ways = polygons[0].iter().map(|[from, to]| from.distance_squared(*to));
        let travel = ways.sum::<f64>() / polygons[0].len() as f64 * self.prominence(&link).sqrt();
        let mut coverage = Coverage::of(polygons);
        // A contour that only shrinks or grows cannot tangle.
        if let ContourLink::Pair { polylines: [old, _], .. } = link {
            coverage.count_loops(self.sides[0].nestings[old].is_hole);
        }
        ScoredLink { link, coverage, travel }
    }

    fn polygons(&self, link: &ContourLink) -> Vec<MovingPolygon> {
        match *link {
            ContourLink::Pair { polylines, ref warp } => vec![self.polygon(polylines, warp)],
            ContourLink::Lone { side, ref polylines, point } => {
                let polygon = |&index: &usize| {
                    let samples = self.sides[side].sampled(index).samples.iter();
                    samples
                        .map(|sample| if side == 0 { [sample.point, point] } else { [point, sample.point] })
                        .collect()
                };
                polylines.iter().take(MAX_LINKS).map(polygon).collect()
            }
        }
    }

    fn polygon(&self, pair: [usize; 2], warp: &Warp) -> MovingPolygon {
        let polylines = self.polylines(pair);
        let mut landmarks =
            warp.landmarks(self.sampled(pair).map(|sampled| sampled.starts().iter().map(|sample| sample.along)));
        landmarks.dedup_by(|a, b| a.progress() - b.progress() < 1e-6);
        landmarks.iter().map(|landmark| [0, 1].map(|side| polylines[side].at(landmark.knot[side]).point)).collect()
    }
}
