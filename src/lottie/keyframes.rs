//! Reading properties: constants, and keyframes in the old form and the new.

use std::rc::Rc;

use kurbo::{BezPath, CubicBez, Line, ParamCurveNearest, Point, Shape, Vec2};

use super::job::LayerReader;
use super::json::Json;
use super::signal::{Ease, KeyTiming, Signal};
use crate::geometry::Measure;
use crate::motion::Easing;
use crate::source::Result;
use crate::value::lerp;

pub const LINEAR: Ease = [0.0, 0.0, 1.0, 1.0];
/// A motion that strays less than this many pixels from a line is straight.
const STRAIGHT: f64 = 0.01;

/// How the frames of a composition lie in those of the story.
#[derive(Clone)]
pub enum Clock {
    Steady {
        start: f64,
        stretch: f64,
    },
    /// The composition's frame at each of the story's.
    Remapped(Signal<f64>),
}

impl Clock {
    /// The clock of a precomposition that starts at a frame of this one.
    pub fn inner(&self, start: f64, stretch: f64) -> Self {
        if stretch < 0.0 {
            let ends = [f64::MIN, f64::MAX].map(|time| KeyTiming { time, eases: Vec::new() });
            return Self::Remapped(self.signal(ends.into(), move |_, time| (time - start) / stretch));
        }
        match self {
            Self::Steady { start: outer, stretch: by } => {
                Self::Steady { start: outer + start * by, stretch: stretch * by }
            }
            Self::Remapped(outer) => Self::Remapped(outer.map(move |time| (time - start) / stretch)),
        }
    }

    /// A signal with keyframes on this clock. `function` is given how many of them have come, and the time.
    fn signal<T: Clone + 'static>(
        &self,
        mut timings: Vec<KeyTiming>,
        function: impl Fn(usize, f64) -> T + 'static,
    ) -> Signal<T> {
        let (start, stretch) = if let Self::Steady { start, stretch } = *self { (start, stretch) } else { (0.0, 1.0) };
        timings.iter_mut().for_each(|timing| timing.time = start + timing.time * stretch);
        let timings: Rc<[KeyTiming]> = timings.into();
        let signal = Signal::keyed(timings.clone(), move |time| {
            function(timings.partition_point(|timing| timing.time <= time), (time - start) / stretch)
        });
        if let Self::Remapped(clock) = self { signal.retimed(clock) } else { signal }
    }

    /// Whether it shows a frame from `first` until `last`.
    pub fn between(&self, first: f64, last: f64) -> Signal<bool> {
        let timings = [first, last.max(first)].map(|time| KeyTiming { time, eases: Vec::new() });
        self.signal(timings.into(), |come, _| come == 1)
    }
}

/// After Effects writes frame 61 as 61.0000024 at some rates.
pub fn frame(time: f64) -> f64 {
    if (time - time.round()).abs() < 1e-3 { time.round() } else { time }
}

struct Keyframe {
    time: f64,
    value: Vec<f64>,
    /// For each dimension, or one for all. None if it holds.
    eases: Vec<Ease>,
    /// Of the way to the next value, if that is a point: leaving this one, and arriving there.
    tangents: [Vec2; 2],
}

/// A point that may move.
#[derive(Clone)]
pub struct MovingPoint {
    pub point: Signal<Vec2>,
    /// If it moves on curves: all of its way, and the fraction of that which it has gone.
    pub route: Option<(BezPath, Signal<f64>)>,
}

impl From<Signal<Vec2>> for MovingPoint {
    fn from(point: Signal<Vec2>) -> Self {
        Self { point, route: None }
    }
}

impl MovingPoint {
    #[must_use]
    pub fn moved(&self, by: Vec2) -> Self {
        let route = self.route.as_ref().map(|(path, at)| (kurbo::Affine::translate(by) * path, at.clone()));
        Self { point: self.point.map(move |point| point + by), route }
    }
}

/// One number is both.
pub fn pair(numbers: &[f64]) -> Vec2 {
    let x = numbers.first().copied().unwrap_or_default();
    Vec2::new(x, numbers.get(1).copied().unwrap_or(x))
}

impl LayerReader<'_> {
    pub fn number(&self, owner: &Json, key: &str, default: f64) -> Result<Signal<f64>> {
        let Some(property) = owner.get(key) else { return Ok(default.into()) };
        Ok(self.property(property, Json::numbers)?.map(|numbers| numbers[0]))
    }

    /// A percentage, as a fraction from 0 to 1.
    pub fn fraction(&self, owner: &Json, key: &str, default: f64) -> Result<Signal<f64>> {
        Ok(self.number(owner, key, 100.0 * default)?.map(|percent| (percent / 100.0).clamp(0.0, 1.0)))
    }

    pub fn vector(&self, owner: &Json, key: &str, default: f64) -> Result<Signal<Vec2>> {
        let Some(property) = owner.get(key) else { return Ok(Vec2::splat(default).into()) };
        Ok(self.property(property, Json::numbers)?.map(|numbers| pair(&numbers)))
    }

    /// Any property. `read` gives the numbers of one of its values, of which there is at least one.
    pub fn property(&self, property: &Json, read: impl Fn(&Json) -> Result<Vec<f64>>) -> Result<Signal<Vec<f64>>> {
        Ok(self.interpolated(self.keyframes(property, read)?))
    }

    pub fn position(&self, owner: &Json, key: &str) -> Result<MovingPoint> {
        let Some(property) = owner.get(key) else { return Ok(Signal::from(Vec2::ZERO).into()) };
        if property.flag("s") {
            return Ok(self.number(property, "x", 0.0)?.with(&self.number(property, "y", 0.0)?, Vec2::new).into());
        }
        let keys = self.keyframes(property, Json::numbers)?;
        let legs: Vec<Option<CubicBez>> = keys.array_windows().map(|[from, to]| curve(from, to)).collect();
        if legs.iter().all(Option::is_none) {
            return Ok(self.interpolated(keys).map(|numbers| pair(&numbers)).into());
        }
        let mut route = BezPath::new();
        route.move_to(pair(&keys[0].value).to_point());
        let (mut distances, mut measures) = (vec![0.0], Vec::new());
        for ([from, to], leg) in keys.array_windows().zip(legs) {
            let line = Line::new(pair(&from.value).to_point(), pair(&to.value).to_point());
            let measure = leg.map(|leg| Measure::new(&leg.to_path(0.0)));
            match leg {
                Some(leg) => route.curve_to(leg.p1, leg.p2, leg.p3),
                None if line.p0 != line.p1 => route.line_to(line.p1),
                None => {}
            }
            distances.push(distances[measures.len()] + measure.as_ref().map_or(line.length(), Measure::length));
            measures.push(measure);
        }
        // An easing that overshoots would run on into the next leg of a route.
        let overshoots = |ease: &Ease| [ease[1], ease[3]].iter().any(|y| !(0.0..=1.0).contains(y));
        let stays_on_route = !keys.iter().flat_map(|key| &key.eases).any(overshoots);
        let gone = |(key, distance): (&Keyframe, &f64)| Keyframe {
            value: vec![distance / distances[measures.len()]],
            eases: key.eases.iter().take(1).copied().collect(),
            ..*key
        };
        let at = self.interpolated(keys.iter().zip(&distances).map(gone).collect()).map(|numbers| numbers[0]);
        let point = self.keyed(keys, move |keys, index, elapsed| {
            let on_curve = |measure: &Measure| measure.at(eased(keys[index].eases[0], elapsed));
            let found = measures.get(index).and_then(Option::as_ref).and_then(on_curve);
            found.map_or_else(|| pair(&between(keys, index, elapsed)), |(point, _)| point.to_vec2())
        });
        Ok(MovingPoint { point: point.costing(40), route: stays_on_route.then_some((route, at)) })
    }

    fn interpolated(&self, keys: Vec<Keyframe>) -> Signal<Vec<f64>> {
        let numbers = keys.iter().map(|key| key.value.len()).max().unwrap_or_default();
        self.keyed(keys, between).costing(numbers)
    }

    /// `value` is given the index of the keyframe in force, and the fraction of its time that has passed.
    fn keyed<T: Clone + 'static>(
        &self,
        keys: Vec<Keyframe>,
        value: impl Fn(&[Keyframe], usize, f64) -> T + 'static,
    ) -> Signal<T> {
        if keys.len() == 1 {
            return value(&keys, 0, 0.0).into();
        }
        let timings = keys.iter().map(|key| KeyTiming { time: key.time, eases: key.eases.clone() }).collect();
        self.clock.signal(timings, move |come, time| {
            let index = come.saturating_sub(1);
            let span = keys.get(come).map(|next| next.time - keys[index].time).filter(|span| *span > 0.0);
            value(&keys, index, span.map_or(0.0, |span| ((time - keys[index].time) / span).clamp(0.0, 1.0)))
        })
    }

    /// At least one, in order. A constant is one keyframe.
    fn keyframes(&self, property: &Json, read: impl Fn(&Json) -> Result<Vec<f64>>) -> Result<Vec<Keyframe>> {
        let slot = property.text("sid").and_then(|id| self.job.root.get("slots")?.get(id)?.get("p"));
        self.job.spend(30 + 2 * (property.weight() + slot.map_or(0, Json::weight)), property)?;
        let property = slot.unwrap_or(property);
        if let Some(expression) = property.get("x").filter(|expression| expression.as_text().is_some()) {
            self.leave_out(expression, "an expression", "convert it to keyframes before exporting");
        }
        let written = if property.is_map() { property.need("k", "the value")? } else { property };
        let Some(list) = written.as_list().filter(|list| list.first().is_some_and(|key| key.get("t").is_some())) else {
            return Ok(vec![Keyframe {
                time: 0.0,
                value: read(written)?,
                eases: Vec::new(),
                tangents: [Vec2::ZERO; 2],
            }]);
        };
        let mut keys: Vec<Keyframe> = Vec::with_capacity(list.len());
        // In the old form a keyframe has its own end, and the last one has only a time.
        let mut left_at = None;
        for key in list {
            let time = frame(key.need("t", "the time of a keyframe")?.number()?);
            let value = key.get("s").or(left_at).map_or_else(|| key.need("s", "the value of a keyframe"), Ok)?;
            left_at = key.get("e").filter(|_| !key.flag("h")).or(Some(value));
            // Keyframes without a value of their own would otherwise repeat one for nothing.
            self.job.spend(value.weight(), key)?;
            let tangent = |name| key.get(name).map_or(Ok(Vec2::ZERO), |tangent| tangent.numbers().map(|n| pair(&n)));
            keys.push(Keyframe {
                time: keys.last().map_or(time, |last| last.time.max(time)),
                value: read(value)?,
                eases: if key.flag("h") { Vec::new() } else { eases(key)? },
                tangents: [tangent("to")?, tangent("ti")?],
            });
        }
        Ok(keys)
    }
}

fn eases(key: &Json) -> Result<Vec<Ease>> {
    let (Some(leaving), Some(arriving)) = (key.get("o"), key.get("i")) else { return Ok(vec![LINEAR]) };
    let list = |handle: &Json, axis| handle.need(axis, "a coordinate of an easing")?.numbers();
    let lists = [list(leaving, "x")?, list(leaving, "y")?, list(arriving, "x")?, list(arriving, "y")?];
    let ease = |dimension: usize| match lists.each_ref().map(|list| *list.get(dimension).unwrap_or(&list[0])) {
        [x1, y1, x2, y2] if x1 == y1 && x2 == y2 => LINEAR,
        [x1, y1, x2, y2] => [x1.clamp(0.0, 1.0), y1, x2.clamp(0.0, 1.0), y2],
    };
    let mut eases: Vec<Ease> = (0..lists[0].len().min(4)).map(ease).collect();
    if eases.iter().all(|ease| *ease == eases[0]) {
        eases.truncate(1);
    }
    Ok(eases)
}

pub fn eased(ease: Ease, elapsed: f64) -> f64 {
    if ease == LINEAR { elapsed } else { Easing::Bezier(ease).at(elapsed) }
}

/// Values of different lengths, such as paths with different numbers of points, have none in between.
fn between(keys: &[Keyframe], index: usize, elapsed: f64) -> Vec<f64> {
    let Keyframe { value, eases, .. } = &keys[index];
    let is_alike = |next: &&Keyframe| next.value.len() == value.len() || next.value.len().max(value.len()) <= 4;
    let Some(next) = keys.get(index + 1).filter(is_alike).filter(|_| !eases.is_empty()) else { return value.clone() };
    let progress: Vec<f64> = eases.iter().map(|ease| eased(*ease, elapsed)).collect();
    let progress = progress.iter().chain(std::iter::repeat(&progress[0]));
    value.iter().zip(&next.value).zip(progress).map(|((from, to), progress)| lerp(*from, *to, *progress)).collect()
}

/// The way between two points, unless it is straight.
fn curve(from: &Keyframe, to: &Keyframe) -> Option<CubicBez> {
    let (start, end) = (pair(&from.value).to_point(), pair(&to.value).to_point());
    let curve = CubicBez::new(start, start + from.tangents[0], end + from.tangents[1], end);
    let strays = |handle: Point| Line::new(start, end).nearest(handle, 0.0).distance_sq > STRAIGHT * STRAIGHT;
    (!from.eases.is_empty() && (strays(curve.p1) || strays(curve.p2))).then_some(curve)
}
