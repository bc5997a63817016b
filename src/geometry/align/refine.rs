//! Improving a plan by trying other courses for its contours, one at a time, and keeping those that look better.

use kurbo::{Point, Vec2};

use super::elastic::{Elastic, RECIPES};
use super::plan::{Course, Plan};
use super::score::{Critic, Faults, Film, Polygon};
use super::symmetry::shared_axis;
use super::warp::{Warp, best_turn};

/// Only so many of the largest courses are filmed, which bounds the work.
const MAX_COURSES: usize = 16;
/// A course of less bulk covers too few cells to be judged.
const MIN_BULK: f64 = 0.01;
/// How far the point of a lone contour is tried from where it is, in one round after another.
const POINT_STEPS: [f64; 2] = [0.2, 0.12];
/// What travel costs, against [`Faults::total`].
const TRAVEL_COST: f64 = 0.3;
/// A smaller gain than this is the grain of the film, and no reason to leave the obvious course.
const MIN_GAIN: f64 = 0.003;

/// A course, and how it plays.
struct Take {
    course: Course,
    film: Box<Film>,
    /// The mean square of how far its points travel, weighted by its size.
    travel: f64,
}

struct Rehearsal<'a> {
    plan: &'a Plan,
    critic: Critic,
    takes: Vec<Take>,
    /// The sum of the takes' films.
    film: Box<Film>,
    faults: Faults,
}

/// Improves the courses of `plan`, largest first, until its faults are slight.
pub(super) fn rehearse(plan: &mut Plan) {
    let mut courses = std::mem::take(&mut plan.courses);
    courses.sort_by(|a, b| plan.bulk(b).total_cmp(&plan.bulk(a)));
    let minor = courses.split_off(courses.len().min(MAX_COURSES));
    let mut rehearsal = Rehearsal::new(plan, courses);
    for index in 0..rehearsal.takes.len() {
        let course = &rehearsal.takes[index].course;
        if rehearsal.faults.are_slight() || plan.bulk(course) < MIN_BULK {
            break;
        }
        match course.clone() {
            Course::Pair { outlines, .. } => rehearsal.try_warps(index, outlines),
            Course::Lone { side, outlines, point } => rehearsal.try_points(index, side, &outlines, point),
        }
    }
    plan.courses = rehearsal.takes.into_iter().map(|take| take.course).chain(minor).collect();
}

impl<'a> Rehearsal<'a> {
    fn new(plan: &'a Plan, courses: Vec<Course>) -> Self {
        let polygons: Vec<_> = courses.iter().map(|course| plan.polygons(course)).collect();
        let critic = Critic::new(&polygons.concat());
        let takes: Vec<_> = courses.into_iter().zip(&polygons).map(|(course, own)| plan.take(course, own)).collect();
        let mut film = Box::new(Film::BLANK);
        takes.iter().for_each(|take| film.add(&take.film));
        Self { plan, faults: critic.faults(&film), critic, takes, film }
    }

    fn try_warps(&mut self, index: usize, pair: [usize; 2]) {
        let outlines = self.plan.outlines(pair);
        // The film shows fills, which say little about a line with two ends.
        if !outlines.iter().all(|outline| outline.is_loop()) {
            return;
        }
        let elastic = Elastic::new(outlines, self.plan.sketches(pair));
        if let Some(axis) = shared_axis(outlines) {
            for weights in RECIPES {
                self.try_out(index, Course::Pair { outlines: pair, warp: elastic.symmetric_warp(axis, weights) });
            }
            // Only a tangle is worse than a lopsided morph.
            if !self.takes[index].film.is_tangled() {
                return;
            }
        }
        let start = best_turn(outlines).start;
        for weights in RECIPES {
            self.try_out(index, Course::Pair { outlines: pair, warp: elastic.warp(start, weights) });
        }
    }

    /// A compass search for the point at which lone contours vanish.
    fn try_points(&mut self, index: usize, side: usize, outlines: &[usize], mut point: Point) {
        let bounds = self.plan.bounds();
        for way in POINT_STEPS.into_iter().flat_map(|step| [Vec2::new(step, 0.0), Vec2::new(0.0, step)]) {
            let neighbours = [point + way, point - way];
            let is_better =
                |&point: &Point| self.try_out(index, Course::Lone { side, outlines: outlines.into(), point });
            point = neighbours.into_iter().filter(|&point| bounds.contains(point)).find(is_better).unwrap_or(point);
        }
    }

    /// Puts `course` in the place of the take at `index`, if that is an improvement.
    fn try_out(&mut self, index: usize, course: Course) -> bool {
        let polygons = self.plan.polygons(&course);
        let (take, current) = (self.plan.take(course, &polygons), &self.takes[index]);
        let mut film = self.film.clone();
        film.remove(&current.film);
        film.add(&take.film);
        let faults = self.critic.faults(&film);
        let is_better = self.faults.total() - faults.total() + TRAVEL_COST * (current.travel - take.travel) > MIN_GAIN;
        if is_better {
            (self.takes[index], self.film, self.faults) = (take, film, faults);
        }
        is_better
    }
}

impl Plan {
    fn bulk(&self, course: &Course) -> f64 {
        match *course {
            Course::Pair { outlines, .. } => self.outlines(outlines).iter().map(|outline| outline.bulk()).sum(),
            Course::Lone { side, ref outlines, .. } => self.sides[side].outlines[outlines[0]].bulk(),
        }
    }

    fn take(&self, course: Course, polygons: &[Polygon]) -> Take {
        let ways = polygons[0].iter().map(|[from, to]| from.distance_squared(*to));
        let travel = ways.sum::<f64>() / polygons[0].len() as f64 * self.bulk(&course).sqrt();
        let mut film = Film::of(polygons);
        // A contour that only shrinks or grows cannot tangle.
        if let Course::Pair { outlines: [old, _], .. } = course {
            film.count_loops(self.sides[0].roles[old].is_hole);
        }
        Take { course, film, travel }
    }

    fn polygons(&self, course: &Course) -> Vec<Polygon> {
        match *course {
            Course::Pair { outlines, ref warp } => vec![self.polygon(outlines, warp)],
            Course::Lone { side, ref outlines, point } => {
                let polygon = |&index: &usize| {
                    let nodes = self.sides[side].sketch(index).nodes.iter();
                    nodes.map(|node| if side == 0 { [node.point, point] } else { [point, node.point] }).collect()
                };
                outlines.iter().take(MAX_COURSES).map(polygon).collect()
            }
        }
    }

    fn polygon(&self, pair: [usize; 2], warp: &Warp) -> Polygon {
        let outlines = self.outlines(pair);
        let mut marks = warp.marks(self.sketches(pair).map(|sketch| sketch.starts().iter().map(|node| node.along)));
        marks.dedup_by(|a, b| a.progress() - b.progress() < 1e-6);
        marks.iter().map(|mark| [0, 1].map(|side| outlines[side].at(mark.knot[side]).point)).collect()
    }
}
