//! Which position each frame of an export shows, and each moment of its sound.

use crate::motion::Ticks;
use crate::scene::time_left_to_play;
use crate::timeline::{Holds, Position, StopIndex, Timeline};

/// Frame k shows time k / fps, through the first frame at or past the end. Each stop that is held adds frames.
#[derive(Clone)]
pub struct Frames<'a> {
    pub timeline: &'a Timeline,
    pub(super) fps: f64,
    stops: Vec<HeldStop>,
    count: usize,
    /// The latest position, and how many stops it has held in full.
    position: Position,
    passed: usize,
}

#[derive(Clone, Copy)]
struct HeldStop {
    /// The first of its frames.
    start: usize,
    /// When it is reached in the export. Its first frame may be a little later.
    time: Ticks,
    /// How many frames it adds, and how many the stops up to and including it do.
    frames: usize,
    total: usize,
}

impl<'a> Frames<'a> {
    /// A stop is held for its own `hold`, or else for this one unless it is the last. It is held longer while its voice
    /// or a clip plays on.
    pub fn new(timeline: &'a Timeline, fps: f64, hold: Ticks) -> Self {
        Self::holding(timeline, fps, |position| {
            let is_last = position.stop == timeline.last_stop();
            let least = timeline[position.stop].hold.unwrap_or(if is_last { Ticks::ZERO } else { hold });
            if is_last && timeline.loops { Ticks::ZERO } else { least.max(time_left_to_play(timeline, position)) }
        })
    }

    /// Story time only.
    pub fn unheld(timeline: &'a Timeline, fps: f64) -> Self {
        Self::holding(timeline, fps, |_| Ticks::ZERO)
    }

    fn holding(timeline: &'a Timeline, fps: f64, hold_at: impl Fn(&Position) -> Ticks) -> Self {
        let mut this = Self { timeline, fps, stops: Vec::new(), count: 0, position: Position::default(), passed: 0 };
        let mut holds = Holds::default();
        let mut total = 0;
        for stop in timeline.stop_indices() {
            let arrival = Position { holds, ..timeline.at_stop(stop) };
            let frames = this.first_from(hold_at(&arrival).min(Ticks::LIMIT));
            let (start, time) = (this.first_from(arrival.ticks) + total, arrival.ticks + this.time_of(total));
            total += frames;
            this.stops.push(HeldStop { start, time, frames, total });
            holds = arrival.holds;
            holds.add(stop, this.time_of(frames));
        }
        // The frame at the end of a loop would be its first again.
        this.count = this.first_from(timeline.duration) + usize::from(!timeline.loops) + total;
        this
    }

    pub(super) fn time_of(&self, frame: usize) -> Ticks {
        Ticks::from_seconds(frame as f64 / self.fps)
    }

    /// The first frame at or past a time, were nothing held.
    fn first_from(&self, ticks: Ticks) -> usize {
        let before = (ticks.seconds() * self.fps).floor() as usize;
        before + usize::from(self.time_of(before) < ticks)
    }

    /// How many frames the first so many stops add.
    fn added_by(&self, stops: usize) -> usize {
        self.stops[..stops].last().map_or(0, |stop| stop.total)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// When in the export the step that leads to a stop begins.
    pub(super) fn step_start(&self, stop: StopIndex) -> Ticks {
        self.timeline.step_span(stop).start + self.time_of(self.added_by(stop.0))
    }

    /// The position of a frame. Taken in order, frames cost the same however many stops lie behind them.
    pub fn seek(&mut self, frame: usize) -> &Position {
        let reached = self.stops.partition_point(|stop| stop.start <= frame);
        match self.stops[..reached].last().filter(|stop| frame - stop.start < stop.frames) {
            Some(stop) => self.hold(reached - 1, self.time_of(frame - stop.start)),
            None => self.play(reached, self.time_of(frame - self.added_by(reached))),
        }
    }

    /// The position at any time of the export.
    pub(super) fn seek_time(&mut self, time: Ticks) -> &Position {
        let reached = self.stops.partition_point(|stop| stop.time <= time);
        let is_last = reached == self.stops.len();
        match self.stops[..reached].last().filter(|stop| is_last || time - stop.time < self.time_of(stop.frames)) {
            Some(stop) => self.hold(reached - 1, time - stop.time),
            None => self.play(reached, time - self.time_of(self.added_by(reached))),
        }
    }

    fn hold(&mut self, stop: usize, held: Ticks) -> &Position {
        let mut holds = self.pass(stop);
        holds.add(StopIndex(stop), held);
        self.position = Position { holds, ..self.timeline.at_stop(StopIndex(stop)) };
        &self.position
    }

    fn play(&mut self, passed: usize, ticks: Ticks) -> &Position {
        self.position = Position { holds: self.pass(passed), ..self.timeline.at(ticks) };
        &self.position
    }

    /// The holds of the first so many stops, made from those of the latest position.
    fn pass(&mut self, passed: usize) -> Holds {
        let mut holds = std::mem::take(&mut self.position.holds);
        let settled = std::mem::replace(&mut self.passed, passed).min(passed);
        holds.forget_from(StopIndex(settled));
        for stop in (settled..passed).filter(|stop| self.stops[*stop].frames > 0) {
            holds.add(StopIndex(stop), self.time_of(self.stops[stop].frames));
        }
        holds
    }
}
