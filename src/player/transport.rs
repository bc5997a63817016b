//! Where playback is, and what the passing of time does to that.

use std::ops::Range;

use crate::motion::Ticks;
use crate::timeline::{ActionIndex, Position, StopIndex, Timeline};

const FRAME: Ticks = Ticks(Ticks::PER_SECOND / 60);
/// How long a repeating step shows its last picture.
const REST: Ticks = Ticks(Ticks::PER_SECOND / 2);
const MIN_REWIND_SPEED: f64 = 2.0;
const MAX_REWIND_SECONDS: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PlayState {
    /// Nothing moves.
    Paused,
    #[default]
    Playing,
    /// At a stop, where only endless animations and `time` run on.
    Holding,
    /// On the way back to the stop before, at this speed.
    Rewinding(f64),
}

/// By default it plays from the beginning.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transport {
    position: Position,
    motion: PlayState,
    /// While the step repeats: how long it has rested at its end.
    repeat: Option<Ticks>,
}

impl Transport {
    pub fn paused_at(position: Position) -> Self {
        Self { position, motion: PlayState::Paused, repeat: None }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn motion(&self) -> PlayState {
        self.motion
    }

    pub fn step(&self) -> StopIndex {
        self.position.stop
    }

    pub fn repeats(&self) -> bool {
        self.repeat.is_some()
    }

    /// Whether story time is passing, in either direction.
    pub fn is_moving(&self) -> bool {
        matches!(self.motion, PlayState::Playing | PlayState::Rewinding(_))
    }

    pub fn is_at_stop(&self, timeline: &Timeline) -> bool {
        self.position.ticks >= timeline.step_span(self.step()).end
    }

    pub fn is_at_end(&self, timeline: &Timeline) -> bool {
        self.is_in_last_step(timeline) && self.is_at_stop(timeline)
    }

    fn is_in_last_step(&self, timeline: &Timeline) -> bool {
        self.step() == timeline.last_stop()
    }

    /// Lets time pass. However much it is, no stop is skipped.
    pub fn advance(&mut self, timeline: &Timeline, elapsed: Ticks) {
        match self.motion {
            PlayState::Paused => {}
            PlayState::Holding if elapsed == Ticks::ZERO => {}
            PlayState::Holding => self.position.holds.add(self.position.stop, elapsed),
            PlayState::Playing => self.play_on(timeline, elapsed),
            PlayState::Rewinding(speed) => {
                self.position.ticks = self.position.ticks - Ticks::from_seconds(elapsed.seconds() * speed);
                if self.position.ticks <= timeline.step_span(self.step()).start {
                    self.return_to_start(timeline);
                }
            }
        }
    }

    fn play_on(&mut self, timeline: &Timeline, elapsed: Ticks) {
        let (Range { start, end }, ticks) = (timeline.step_span(self.step()), self.position.ticks + elapsed);
        if let Some(rested) = self.repeat.as_mut().filter(|_| start < end) {
            let ticks = start + Ticks((ticks + *rested - start).0 % (end - start + REST).0);
            (self.position.ticks, *rested) = (ticks.min(end), (ticks - end).max(Ticks::ZERO));
            self.position.holds.forget_from(self.position.stop);
        } else if ticks < end {
            self.position.ticks = ticks;
        } else if timeline.loops && self.is_in_last_step(timeline) && timeline.duration > Ticks::ZERO {
            self.position = Position::default();
            self.play_on(timeline, Ticks((ticks - end).0 % timeline.duration.0));
        } else {
            (self.position.ticks, self.motion) = (end, PlayState::Holding);
            self.advance(timeline, ticks - end);
        }
    }

    /// Goes somewhere, and stays paused, or goes on playing, as it was.
    pub fn seek(&mut self, timeline: &Timeline, position: Position) {
        self.position = position;
        self.repeat = self.repeat.and(Some(Ticks::ZERO));
        self.motion = match self.motion {
            PlayState::Holding if !self.is_at_stop(timeline) => PlayState::Paused,
            PlayState::Holding if self.repeats() => PlayState::Playing,
            PlayState::Rewinding(_) if self.step() == StopIndex::FIRST => PlayState::Playing,
            motion => motion,
        };
    }

    pub fn play_from(&mut self, timeline: &Timeline, position: Position) {
        self.motion = PlayState::Playing;
        self.seek(timeline, position);
        self.advance(timeline, Ticks::ZERO);
    }

    pub fn pause(&mut self) {
        self.motion = PlayState::Paused;
    }

    /// Goes straight to a stop, and holds there unless it is paused. One past the last is the last.
    pub fn jump(&mut self, timeline: &Timeline, stop: StopIndex) {
        if self.motion != PlayState::Paused {
            self.motion = PlayState::Holding;
        }
        self.seek(timeline, timeline.at_stop(stop));
    }

    pub fn jump_forward(&mut self, timeline: &Timeline) {
        self.jump(timeline, self.step() + usize::from(self.is_at_stop(timeline)));
    }

    pub fn jump_back(&mut self, timeline: &Timeline) {
        match self.step().previous() {
            Some(stop) => self.jump(timeline, stop),
            None => self.seek(timeline, Position::default()),
        }
    }

    /// Pauses, plays, goes on from a stop, or starts again from the end.
    pub fn toggle(&mut self, timeline: &Timeline) {
        if self.is_moving() {
            self.pause();
        } else if self.repeats() && self.motion == PlayState::Paused {
            self.motion = PlayState::Playing;
        } else if self.is_at_end(timeline) {
            self.play_from(timeline, Position::default());
        } else {
            self.next(timeline);
        }
    }

    /// Starts or stops playing the current step over and over.
    pub fn toggle_repeat(&mut self, timeline: &Timeline) {
        if self.repeat.take().is_none() {
            // From the stop, the first round begins at once.
            let rested = if self.is_at_stop(timeline) { REST } else { Ticks::ZERO };
            (self.repeat, self.motion) = (Some(rested), PlayState::Playing);
        }
        self.advance(timeline, Ticks::ZERO);
    }

    pub fn frame_forward(&mut self, timeline: &Timeline) {
        self.leave_stop(timeline);
        self.position.ticks = (self.position.ticks + FRAME).min(timeline.step_span(self.step()).end);
        self.pause();
    }

    pub fn frame_back(&mut self, timeline: &Timeline) {
        self.carry_hold_back(timeline);
        self.position.ticks = self.position.ticks - FRAME;
        if self.position.ticks <= timeline.step_span(self.step()).start {
            self.return_to_start(timeline);
        }
        self.pause();
    }

    /// Plays the next step, or finishes the one that is under way.
    pub fn next(&mut self, timeline: &Timeline) {
        if self.is_moving() {
            (self.position.ticks, self.motion) = (timeline.step_span(self.step()).end, PlayState::Holding);
        } else {
            self.leave_stop(timeline);
            self.play_from(timeline, self.position.clone());
        }
    }

    /// Plays the last step in reverse, or returns to the start of the one that is under way.
    pub fn back(&mut self, timeline: &Timeline) {
        if self.is_moving() || !self.is_at_stop(timeline) {
            self.return_to_start(timeline);
        } else if self.step() > StopIndex::FIRST {
            let Range { start, end } = timeline.step_span(self.step());
            self.carry_hold_back(timeline);
            self.motion = PlayState::Rewinding(MIN_REWIND_SPEED.max((end - start).seconds() / MAX_REWIND_SECONDS));
            self.advance(timeline, Ticks::ZERO);
        }
    }

    fn leave_stop(&mut self, timeline: &Timeline) {
        self.position.stop = self.step() + usize::from(self.is_at_stop(timeline) && !self.is_in_last_step(timeline));
    }

    fn return_to_start(&mut self, timeline: &Timeline) {
        self.carry_hold_back(timeline);
        self.position.ticks = timeline.step_span(self.step()).start;
        self.motion = if self.step() == StopIndex::FIRST { PlayState::Paused } else { PlayState::Holding };
        self.position.stop = self.step() - 1;
    }

    /// Counts the time held at this step's stop as held at the one before, so that endless animations do not jump.
    fn carry_hold_back(&mut self, timeline: &Timeline) {
        let Position { holds, stop, .. } = &mut self.position;
        let total = holds.until(ActionIndex::END, timeline);
        holds.forget_from(*stop);
        let dropped = total - holds.until(ActionIndex::END, timeline);
        if let Some(before) = stop.previous().filter(|_| dropped > Ticks::ZERO) {
            holds.add(before, dropped);
        }
    }
}
