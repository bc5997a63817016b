//! Which position each frame of an export shows.

use crate::motion::Ticks;
use crate::timeline::{Position, StopIndex, Timeline};

/// Frame k shows time k / fps, through the first frame at or past the end. Each stop but the last adds held frames.
pub struct Frames<'a> {
    pub timeline: &'a Timeline,
    pub(super) fps: f64,
    /// How many frames each stop adds.
    held: usize,
    /// The first of each stop's frames.
    starts: Vec<usize>,
    count: usize,
    /// The latest position, and how many stops it has held in full.
    position: Position,
    passed: usize,
}

impl<'a> Frames<'a> {
    pub fn new(timeline: &'a Timeline, fps: f64, hold: Ticks) -> Self {
        let mut frames =
            Self { timeline, fps, held: 0, starts: Vec::new(), count: 0, position: Position::default(), passed: 0 };
        frames.held = frames.first_from(hold);
        let stops = &timeline.stops[..timeline.stops.len() - 1];
        frames.starts = stops
            .iter()
            .enumerate()
            .map(|(index, stop)| frames.first_from(stop.moment.ticks) + index * frames.held)
            .collect();
        // The frame at the end of a loop would be its first again.
        frames.count = frames.first_from(timeline.duration) + usize::from(!timeline.loops) + stops.len() * frames.held;
        frames
    }

    fn time_of(&self, frame: usize) -> Ticks {
        Ticks::from_seconds(frame as f64 / self.fps)
    }

    /// The first frame at or past a time, were nothing held.
    fn first_from(&self, ticks: Ticks) -> usize {
        let before = (ticks.seconds() * self.fps).floor() as usize;
        before + usize::from(self.time_of(before) < ticks)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The position of a frame. Taken in order, frames cost the same however many stops lie behind them.
    pub fn seek(&mut self, frame: usize) -> &Position {
        let reached = self.starts.partition_point(|start| *start <= frame);
        let holding = self.starts[..reached].last().map(|start| frame - start).filter(|held| *held < self.held);
        let passed = reached - usize::from(holding.is_some());
        let mut holds = std::mem::take(&mut self.position.holds);
        let settled = std::mem::replace(&mut self.passed, passed).min(passed);
        holds.forget_from(StopIndex(settled));
        for stop in (settled..passed).filter(|_| self.held > 0) {
            holds.add(StopIndex(stop), self.time_of(self.held));
        }
        self.position = match holding {
            Some(held) => {
                holds.add(StopIndex(passed), self.time_of(held));
                Position { holds, ..self.timeline.at_stop(StopIndex(passed)) }
            }
            None => Position { holds, ..self.timeline.at(self.time_of(frame - passed * self.held)) },
        };
        &self.position
    }
}
