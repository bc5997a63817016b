//! The way that a target has come, for `trace`.
//!
//! The past is cut into periods at each action and each stop, and those into cells of a fixed length. Each cell is
//! halved until the way is flat. So the points depend only on the position, not on the frames that led to it.

use kurbo::{Line, ParamCurveNearest, Point};

use crate::motion::Ticks;
use crate::scene::{SpriteView, View};
use crate::sprite::Primary;
use crate::timeline::{Holds, Moment, Period, StopIndex, TrailLeg};
use crate::value::{Input, SpriteId, SpriteRef, World};

const CELL: Ticks = Ticks(Ticks::PER_SECOND / 30);
/// A longer period has longer cells.
const MAX_CELLS: i64 = 1 << 14;
const MAX_HALVINGS: u32 = 7;
/// In pixels.
const FLATNESS: f64 = 0.05;

/// Where a target was at one time.
#[derive(Clone, Copy)]
struct Sighting {
    after: Ticks,
    pixels: Point,
    /// The trail is kept in the trace's units, so that it moves with a `range`.
    units: Point,
}

/// Finds a target at any time since the start of a period.
type Observer<'a> = &'a dyn Fn(Ticks) -> Option<Sighting>;

impl SpriteView<'_> {
    /// The moments, from the latest back, at which its primary was set. With each, whether that follows `target`.
    fn primaries(self, target: SpriteId) -> impl Iterator<Item = (Moment, bool)> {
        let track = if let Primary::Prop(prop) = self.instance.kind.primary { self.instance.track(prop) } else { None };
        let known = track.map_or(0, |track| self.known(&track.segments, |segment| segment.action));
        let each = track.into_iter().flat_map(move |track| (0..known).rev().map(move |index| (track, index)));
        each.map(move |(track, index)| {
            let (segment, inputs) = (&track.segments[index], track.target_among(index + 1).inputs());
            (Moment { ticks: segment.start, action: segment.action }, inputs == [Input::Outline(target)])
        })
    }
}

impl View<'_> {
    /// The points that a target's centre has been at since `trace` began to follow it, in the units of `trace`.
    pub(super) fn trail_of(self, target: &SpriteRef, trace: SpriteId) -> Option<Vec<Point>> {
        self.sampler.changes_until(Ticks::NEVER);
        let mut instances = self.history(trace).peekable();
        let kind = instances.peek()?.instance.kind;
        let primaries = instances.take_while(|it| it.instance.kind == kind).flat_map(|it| it.primaries(target.sprite));
        let (start, _) = primaries.take_while(|(_, follows)| *follows).last()?;
        let (trails, key) = (self.sampler.timeline.trails.as_ref(), (trace, start.action));
        let mut legs = trails.and_then(|trails| trails.lock().remove(&key)).unwrap_or_default();
        let sight = |view: View, after| {
            let pixels = view.center(target, trace)?;
            Some(Sighting { after, pixels, units: view.units(trace).inverse() * pixels })
        };
        let (mut points, mut index) = (Vec::new(), 0);
        self.each_period(start, |period, length, holds, stop| {
            let observe = |after: Ticks| {
                let Some(stop) = stop else {
                    let moment = Moment { ticks: period.start.ticks + after, ..period.start };
                    return sight(self.sampler.with_holds(holds)?.view(moment), after);
                };
                let mut holds = holds.clone();
                holds.add(stop, after);
                let sampler = self.sampler.with_holds(&holds)?;
                // What does not read the clock stands still, however long the hold.
                sight(sampler.view(period.start), after).filter(|_| sampler.has_read_clock())
            };
            if legs.get(index).is_none_or(|leg| leg.period != period) {
                legs.truncate(index);
                legs.push(TrailLeg { period, ..TrailLeg::default() });
            }
            follow(&mut legs[index], length, &observe, &mut points);
            index += 1;
        });
        if let Some(trails) = trails {
            trails.lock().insert(key, legs);
        }
        points.extend(sight(Self { is_model: false, ..self }, Ticks::ZERO).map(|now| now.units));
        Some(points)
    }

    /// Visits the periods from `start` to now, each with its length, the holds before it, and the stop that it holds at.
    fn each_period(self, start: Moment, mut visit: impl FnMut(Period, Ticks, &Holds, Option<StopIndex>)) {
        let (timeline, now) = (self.sampler.timeline, self.moment);
        let order = |moment: Moment| (moment.ticks, moment.action);
        let [first, end] = [order(start), (now.ticks, now.action.next())]
            .map(|limit| timeline.stops.partition_point(|stop| order(stop.moment) < limit));
        let stops = (first..end).map(|index| (timeline.stops[index].moment, Some(StopIndex(index))));
        let actions = timeline.action_times.between(start, now).iter().map(|moment| (*moment, None));
        let mut marks: Vec<_> = [(start, None)].into_iter().chain(actions).chain(stops).collect();
        marks.sort_by_key(|(moment, _)| order(*moment));
        let mut holds = self.sampler.holds.clone();
        holds.forget_from(StopIndex(first));
        for (index, &(moment, stop)) in marks.iter().enumerate() {
            let mut visit = |length: Ticks, holds: &Holds, stop: Option<StopIndex>| {
                let cell =
                    Ticks(CELL.0 * (1 + length.0 / (CELL.0 * MAX_CELLS)).unsigned_abs().next_power_of_two() as i64);
                let held = holds.until(moment.action, timeline);
                visit(Period { start: moment, held, is_hold: stop.is_some(), cell }, length, holds, stop);
            };
            if let Some((stop, held)) = stop.and_then(|stop| Some((stop, self.sampler.holds.at(stop)?))) {
                visit(held, &holds, Some(stop));
                holds.add(stop, held);
            }
            let length = marks.get(index + 1).map_or(now.ticks, |(next, _)| next.ticks) - moment.ticks;
            // A state that lasts no time is seen only at a stop.
            if length > Ticks::ZERO || length == Ticks::ZERO && stop.is_some() {
                visit(length, &holds, None);
            }
        }
    }
}

/// Adds the points of the first `length` of a period, and keeps in `leg` those that it had to work out.
fn follow(leg: &mut TrailLeg, length: Ticks, observe: Observer, points: &mut Vec<Point>) {
    let cell = leg.period.cell;
    let (cells, boundary) = ((length.0 / cell.0) as usize, |count: usize| Ticks(cell.0 * count as i64));
    if leg.counts.len() <= cells {
        let Some(mut from) = observe(boundary(leg.counts.len().saturating_sub(1))) else { return };
        if leg.counts.is_empty() {
            leg.points.push(from.units);
            leg.counts.push(1);
        }
        while leg.counts.len() <= cells {
            if let Some(to) = observe(boundary(leg.counts.len())) {
                flatten(from, to, observe, MAX_HALVINGS, &mut leg.points);
                from = to;
            }
            leg.counts.push(leg.points.len() as u32);
        }
    }
    if leg.tail.as_ref().is_none_or(|(known, _)| *known != length) {
        let mut tail = Vec::new();
        if let Some((from, to)) = observe(boundary(cells)).zip(observe(length)) {
            flatten(from, to, observe, MAX_HALVINGS, &mut tail);
        }
        leg.tail = Some((length, tail));
    }
    points.extend(&leg.points[..leg.counts[cells] as usize]);
    points.extend(leg.tail.iter().flat_map(|(_, tail)| tail));
}

/// Adds the points after `from`, up to `to`.
fn flatten(from: Sighting, to: Sighting, observe: Observer, halvings: u32, points: &mut Vec<Point>) {
    let is_off = |middle: &Sighting| {
        Line::new(from.pixels, to.pixels).nearest(middle.pixels, 1e-9).distance_sq > FLATNESS * FLATNESS
    };
    match (halvings > 0).then(|| observe(Ticks(from.after.0.midpoint(to.after.0)))).flatten().filter(is_off) {
        Some(middle) => {
            flatten(from, middle, observe, halvings - 1, points);
            flatten(middle, to, observe, halvings - 1, points);
        }
        None if to.units != from.units => points.push(to.units),
        None => {}
    }
}
