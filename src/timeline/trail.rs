//! The points that traces have been through, kept so that a frame works out only the newest.

use kurbo::Point;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{ActionIndex, Moment};
use crate::motion::Ticks;
use crate::value::SpriteId;

/// By the trace, and the action at which it began. What is kept changes no picture, only the time that it takes.
pub type Trails = Mutex<FxHashMap<(SpriteId, ActionIndex), Vec<TrailLeg>>>;

/// A stretch of time in which no action happens, so that nothing jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Period {
    pub start: Moment,
    /// The time held at stops before it.
    pub held: Ticks,
    /// Whether it is the time held at a stop, in which the story's own time stands still.
    pub is_hold: bool,
    /// It is sampled in cells of this length.
    pub cell: Ticks,
}

/// The points of one period.
#[derive(Debug, Default)]
pub struct TrailLeg {
    pub period: Period,
    /// Those of its first so many whole cells.
    pub points: Vec<Point>,
    /// How many points there are up to the end of each of those cells.
    pub counts: Vec<u32>,
    /// How far it was followed last, and the points after its last whole cell by then.
    pub tail: Option<(Ticks, Vec<Point>)>,
}
