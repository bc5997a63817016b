//! The timeline bar.

use std::ops::Range;

use kurbo::{Circle, Point, Rect, Triangle};

use super::{ACCENT, EDGE, MUTED, Overlay, PANEL, TEXT, WARNING, counted};
use crate::motion::Ticks;
use crate::player::{Revision, Transport};
use crate::source::{Report, Severity};
use crate::timeline::{Position, StopIndex};

const MARGIN: f64 = 8.0;
const PADDING: f64 = 14.0;
/// The room for the track and the status line, and for the slides' names if there are any.
const HEIGHT: f64 = 68.0;
/// How far above the window's lower edge the track runs.
const TRACK_LIFT: f64 = 24.0;
/// A step gets at least this share of the mean step's width, so that even an instant can be pointed at.
const LEAST_SHARE: f64 = 0.25;
/// A pointer this near to a stop is on it.
const SNAP: f64 = 4.0;
const LEAST_MARK_SPACING: f64 = 5.0;
const LEAST_NAME_WIDTH: f64 = 44.0;

pub struct Bar<'a> {
    revision: &'a Revision,
    window: Rect,
    /// Where the story begins, and then where each stop is.
    edges: Vec<f64>,
}

impl<'a> Bar<'a> {
    pub fn new(revision: &'a Revision, window: Rect) -> Self {
        let timeline = &revision.timeline;
        let least = (timeline.duration.seconds() / timeline.stops.len() as f64 * LEAST_SHARE).max(1e-9);
        let mut edges = vec![0.0];
        for step in timeline.stop_indices() {
            let span = timeline.step_span(step);
            edges.push(edges[step.0] + (span.end - span.start).seconds().max(least));
        }
        let scale = (window.width() - 2.0 * (MARGIN + PADDING)).max(1.0) / edges[edges.len() - 1];
        edges.iter_mut().for_each(|edge| *edge = MARGIN + PADDING + *edge * scale);
        Self { revision, window, edges }
    }

    /// The strip of a window that the bar is in.
    pub fn zone(window: Rect) -> Rect {
        Rect { y0: window.y1 - HEIGHT - MARGIN, ..window }
    }

    /// The part of that strip from the track down.
    pub fn track_zone(window: Rect) -> Rect {
        Rect { y0: window.y1 - TRACK_LIFT - MARGIN, ..window }
    }

    pub fn position_at(&self, x: f64) -> Position {
        let (timeline, edges) = (&self.revision.timeline, &self.edges);
        let step = StopIndex(edges.partition_point(|edge| *edge < x).clamp(1, edges.len() - 1) - 1);
        let (left, right) = (edges[step.0], edges[step.0 + 1]);
        let (Range { start, end }, snap) = (timeline.step_span(step), SNAP.min((right - left) / 4.0));
        if x >= right - snap {
            timeline.at_stop(step)
        } else if x <= left + snap && step > StopIndex::FIRST {
            timeline.at_stop(step - 1)
        } else {
            let into = Ticks::from_seconds((end - start).seconds() * ((x - left) / (right - left)).max(0.0));
            Position { ticks: start + into, stop: step, ..Position::default() }
        }
    }

    fn x_of(&self, position: &Position) -> f64 {
        let Range { start, end } = self.revision.timeline.step_span(position.stop);
        let share = if start < end { (position.ticks - start).seconds() / (end - start).seconds() } else { 1.0 };
        self.edges[position.stop.0] * (1.0 - share) + self.edges[position.stop.0 + 1] * share
    }

    pub fn paint(&self, overlay: &mut Overlay, transport: &Transport, report: &Report, pointer: Option<Point>) {
        let top = Self::zone(self.window).y0;
        let has_slides = !self.revision.timeline.slides.is_empty();
        let top = if has_slides { top } else { top + 14.0 };
        overlay.panel(Rect::new(MARGIN, top, self.window.x1 - MARGIN, self.window.y1 - MARGIN));
        self.paint_status(overlay, transport, report, top + 17.0);
        self.paint_slides(overlay, transport.step());
        self.paint_track(overlay, transport);
        if let Some(pointer) = pointer {
            self.paint_tip(overlay, pointer.x, top - 18.0);
        }
    }

    fn paint_status(&self, overlay: &mut Overlay, transport: &Transport, report: &Report, y: f64) {
        let (timeline, left, right) = (&self.revision.timeline, self.edges[0], self.edges[self.edges.len() - 1]);
        if transport.is_moving() {
            overlay.fill(Triangle::from_coords((left, y - 5.5), (left + 9.5, y), (left, y + 5.5)), TEXT);
        } else {
            for x in [left, left + 6.0] {
                overlay.fill(Rect::new(x, y - 5.0, x + 3.0, y + 5.0).to_rounded_rect(1.0), TEXT);
            }
        }
        let (figures, words) = (overlay.lettering(12.0).monospaced(), overlay.lettering(12.0));
        let now = overlay.write_at(&figures.label(&clock(transport.position().ticks)), (left + 18.0, y), 0.0, TEXT);
        let whole = figures.label(&format!("/ {}", clock(timeline.duration)));
        let taken = overlay.write_at(&whole, (now.x1 + 7.0, y), 0.0, MUTED).x1;
        let warnings = report.diagnostics.iter().filter(|found| found.severity == Severity::Warning).count();
        let facts = [
            Some((format!("Stop {} of {}", transport.step().number(), timeline.stops.len()), TEXT)),
            transport.repeats().then(|| ("Looping".to_owned(), ACCENT)),
            (warnings > 0).then(|| (counted(warnings, "warning") + " in the terminal", WARNING)),
            Some(("? for keys".to_owned(), MUTED)),
        ];
        let mut x = right;
        for (text, color) in facts.into_iter().flatten() {
            let label = words.label(&text);
            if x - label.size().width > taken + 12.0 {
                x = overlay.write_at(&label, (x, y), 1.0, color).x0 - 16.0;
            }
        }
    }

    fn paint_slides(&self, overlay: &mut Overlay, step: StopIndex) {
        let (current, y) = (self.revision.timeline.slide_of(step), self.window.y1 - TRACK_LIFT - 15.0);
        let lettering = overlay.lettering(11.0).weighted(500.0);
        let extent = |slide| {
            Some(self.revision.timeline.stops_of_slide(slide)).map(|it| self.edges[it.start.0]..self.edges[it.end.0])
        };
        // The current slide is named even if that hides its neighbours' names.
        let named = current.and_then(|slide| {
            let label = lettering.shortened(&self.revision.caption(slide), self.window.width() / 2.0);
            let x = extent(slide)?.start.min(self.edges[self.edges.len() - 1] - label.size().width);
            Some(overlay.write_at(&label, (x, y), 0.0, TEXT).inflate(4.0, 0.0))
        });
        for slide in 0..self.revision.timeline.slides.len() {
            let is_free = |room: &Range<f64>| named.is_none_or(|it| room.start >= it.x1 || room.end - 8.0 <= it.x0);
            if let Some(room) = extent(slide).filter(|room| room.end - room.start >= LEAST_NAME_WIDTH && is_free(room))
            {
                let label = lettering.shortened(&self.revision.caption(slide), room.end - room.start - 8.0);
                overlay.write_at(&label, (room.start, y), 0.0, MUTED);
            }
        }
    }

    fn paint_track(&self, overlay: &mut Overlay, transport: &Transport) {
        let (y, head, step) = (self.window.y1 - TRACK_LIFT, self.x_of(transport.position()), transport.step());
        let line = |from: f64, to: f64, half: f64| Rect::new(from, y - half, to, y + half).to_rounded_rect(half);
        if transport.repeats() {
            overlay.fill(line(self.edges[step.0], self.edges[step.0 + 1], 6.0), ACCENT.with_alpha(0.25));
        }
        overlay.fill(line(self.edges[0], self.edges[self.edges.len() - 1], 2.0), EDGE);
        overlay.fill(line(self.edges[0], head, 2.0), ACCENT);
        let mut marked = f64::NEG_INFINITY;
        for &x in &self.edges[1..] {
            if x - marked >= LEAST_MARK_SPACING {
                let mark = Rect::from_center_size((x.round(), y), (2.0, 10.0)).to_rounded_rect(1.0);
                overlay.fill(mark, if x <= head { ACCENT } else { MUTED });
                marked = x;
            }
        }
        overlay.fill(Circle::new((head, y), 8.0), PANEL);
        overlay.fill(Circle::new((head, y), 6.0), TEXT);
    }

    /// Says where a click would lead.
    fn paint_tip(&self, overlay: &mut Overlay, x: f64, y: f64) {
        let position = self.position_at(x);
        let slide = self.revision.timeline.slide_of(position.stop).map(|slide| self.revision.caption(slide) + "  ·  ");
        let text = slide.unwrap_or_default() + &clock(position.ticks);
        let label = overlay.lettering(12.0).shortened(&text, self.window.width() - 4.0 * MARGIN - 20.0);
        let half = label.size().width / 2.0 + 10.0;
        let x = x.min(self.window.x1 - MARGIN - half).max(MARGIN + half);
        overlay.panel(Rect::from_center_size((x, y), (2.0 * half, 24.0)));
        overlay.write_at(&label, (x, y), 0.5, TEXT);
    }
}

/// Such as `1:02.50`.
fn clock(ticks: Ticks) -> String {
    let hundredths = (ticks.seconds() * 100.0).round() as i64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}
