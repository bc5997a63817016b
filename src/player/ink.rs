//! What the speaker has drawn on the story with the pen.

use std::sync::Arc;

use kurbo::{BezPath, PathEl, Point};

use crate::timeline::StopIndex;

/// Lines on the canvas, so that both windows show them in the same place.
#[derive(Default)]
pub struct PenInk {
    lines: Vec<Arc<BezPath>>,
    /// The step that they were drawn in.
    step: StopIndex,
    /// Where the pen is, while it is down.
    tip: Option<Point>,
}

impl PenInk {
    pub fn lines(&self) -> &[Arc<BezPath>] {
        &self.lines
    }

    pub fn put_down(&mut self, point: Point) {
        // A line of no length would not be drawn, and this one is a dot.
        self.lines.push(Arc::new(BezPath::from_vec(vec![PathEl::MoveTo(point), PathEl::LineTo(point + (0.01, 0.0))])));
        self.tip = Some(point);
    }

    /// The line curves through the middles between the pointer's places, which smooths a quick hand's corners away.
    pub fn move_to(&mut self, point: Point) {
        if let (Some(tip), Some(line)) = (self.tip.filter(|tip| *tip != point), self.lines.last_mut()) {
            let line = Arc::make_mut(line);
            line.pop();
            line.quad_to(tip, tip.midpoint(point));
            line.line_to(point);
            self.tip = Some(point);
        }
    }

    pub fn lift(&mut self) {
        self.tip = None;
    }

    pub fn erase(&mut self) {
        self.lines.clear();
        self.lift();
    }

    /// Erases it if the story is in another step by now.
    pub fn follow(&mut self, step: StopIndex) {
        if std::mem::replace(&mut self.step, step) != step {
            self.erase();
        }
    }
}
