//! The presenter's view: the current and the next stop, notes, a timer and the clock.

use std::time::Duration;

use kurbo::{Affine, Point, Rect, Size};
use peniko::Color;

use super::{ACCENT, EDGE, ERROR, MUTED, Overlay, Stills, TEXT, WARNING, WELL};
use crate::document::notes;
use crate::player::talk::Tool;
use crate::player::{Playback, Revision};
use crate::timeline::StopIndex;

const MARGIN: f64 = 24.0;
const HEADER: f64 = 76.0;
/// The room for a heading above a picture or the notes.
const HEADING: f64 = 24.0;
/// The notes are set in the first of these sizes in which they fit, for a window 760 points high.
const NOTE_SIZES: [f64; 5] = [30.0, 26.0, 23.0, 20.0, 18.0];
const MAX_NOTE_CHARS: usize = 20_000;

/// What the view says besides the story.
pub struct Status {
    /// `None` until the talk has begun.
    pub elapsed: Option<Duration>,
    pub time: jiff::civil::Time,
    pub is_black: bool,
    pub tool: Tool,
    /// The number that is being typed.
    pub typed: Option<usize>,
}

#[derive(Default)]
pub struct PresenterView {
    /// The stop whose notes show, and how far they are scrolled.
    stop: StopIndex,
    scrolled: f64,
}

struct PresenterLayout {
    current: Rect,
    next: Rect,
    notes: Rect,
}

impl PresenterLayout {
    fn new(window: Rect, canvas: Size) -> Self {
        let body = Rect::new(MARGIN, HEADER + HEADING, window.x1 - MARGIN, window.y1 - MARGIN);
        let fitted = |top: f64, width: f64, height: f64| {
            let scale = (width / canvas.width).min(height / canvas.height).max(1e-3);
            Rect::from_origin_size((body.x0, top.round()), (canvas * scale).round())
        };
        let current = fitted(body.y0, body.width() * 0.56, body.height() * 0.6);
        let top = current.y1 + MARGIN + HEADING;
        let next = fitted(top, current.width() * 0.8, body.y1 - top);
        Self { current, next, notes: Rect { x0: current.x1 + MARGIN, ..body } }
    }
}

impl PresenterView {
    /// From the canvas to the picture of the current stop.
    pub fn fit(window: Rect, canvas: Size) -> Affine {
        let picture = PresenterLayout::new(window, canvas).current;
        Affine::translate(picture.origin().to_vec2()) * Affine::scale(picture.width().max(1.0) / canvas.width)
    }

    pub fn scroll(&mut self, points: f64) {
        self.scrolled += points;
    }

    pub fn paint(&mut self, overlay: &mut Overlay, playback: &Playback, status: &Status, stills: &mut Stills) {
        let (revision, stop) = (playback.revision(), playback.transport().step());
        let PresenterLayout { current, next, notes } =
            PresenterLayout::new(overlay.view.rect(), revision.timeline.canvas);
        header(overlay, revision, stop, status);
        heading(overlay, "NOW", current);
        stills.paint_current(overlay, playback, current);
        if status.is_black {
            overlay.fill(current.to_rounded_rect(6.0), Color::BLACK.with_alpha(0.78));
            overlay.write_at(
                &overlay.lettering(20.0).weighted(600.0).label("The screen is black"),
                current.center(),
                0.5,
                TEXT,
            );
        }
        progress(overlay, playback, Rect { y0: current.y1 + 7.0, y1: current.y1 + 11.0, ..current });
        heading(overlay, "NEXT", next);
        if stop < revision.timeline.last_stop() {
            stills.paint(overlay, revision, stop + 1..stop + 2, next);
        } else {
            overlay.fill(next.to_rounded_rect(6.0), WELL);
            overlay.write_at(&overlay.lettering(18.0).label("The end"), next.center(), 0.5, MUTED);
        }
        reminders(overlay, playback, status, Rect { x0: next.x1 + 18.0, x1: current.x1, ..next });
        heading(overlay, "NOTES", notes);
        self.paint_notes(overlay, revision, stop, notes);
    }

    fn paint_notes(&mut self, overlay: &mut Overlay, revision: &Revision, stop: StopIndex, rect: Rect) {
        overlay.fill(rect.to_rounded_rect(6.0), WELL);
        let text: String = notes(&revision.timeline, stop..=stop).chars().take(MAX_NOTE_CHARS).collect();
        let room = rect.inset(-20.0);
        if room.width() < 1.0 || room.height() < 1.0 {
            return;
        }
        let zoom = (overlay.view.rect().height() / 760.0).clamp(0.75, 1.5);
        let set = |size: f64| overlay.lettering((size * zoom).round()).wrapped(room.width()).markdown(&text);
        let fitting = NOTE_SIZES.into_iter().map(set).find(|label| label.size().height <= room.height());
        let label = fitting.unwrap_or_else(|| set(NOTE_SIZES[NOTE_SIZES.len() - 1]));
        let (height, is_same) = (label.size().height, std::mem::replace(&mut self.stop, stop) == stop);
        self.scrolled = if is_same { self.scrolled.min(height - room.height()).max(0.0) } else { 0.0 };
        overlay
            .clipped(rect.inset(-6.0), |overlay| _ = overlay.write(&label, (room.x0, room.y0 - self.scrolled), TEXT));
        if height > room.height() {
            let [y0, y1] = [0.0, room.height()].map(|y| room.y0 + (self.scrolled + y) / height * room.height());
            overlay.fill(Rect::new(rect.x1 - 10.0, y0, rect.x1 - 6.0, y1).to_rounded_rect(2.0), MUTED);
        }
    }
}

fn heading(overlay: &mut Overlay, text: &str, below: Rect) {
    overlay.write_at(&overlay.lettering(11.0).weighted(700.0).label(text), (below.x0, below.y0 - 13.0), 0.0, MUTED);
}

fn header(overlay: &mut Overlay, revision: &Revision, stop: StopIndex, status: &Status) {
    let (window, timeline, y) = (overlay.view.rect(), &revision.timeline, HEADER / 2.0);
    let seconds = status.elapsed.unwrap_or_default().as_secs();
    let timer = match seconds / 3600 {
        0 => format!("{:02}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    };
    // Figures of one width keep the timer from jittering.
    let figures = overlay.lettering(32.0).monospaced();
    let left = overlay.write_at(&figures.label(&timer), (MARGIN, y), 0.0, status.elapsed.map_or(MUTED, |_| TEXT)).x1;
    let clock = figures.label(&status.time.strftime("%H:%M").to_string());
    overlay.write_at(&clock, (window.x1 - MARGIN, y), 1.0, MUTED);

    let stops = format!("Stop {} of {}", stop.number(), timeline.stops.len());
    let (title, detail) = match timeline.slide_of(stop) {
        Some(slide) => {
            let slide = &timeline.slides[slide];
            let name = slide.name.as_ref().map(|name| format!("  ·  {name}")).unwrap_or_default();
            if slide.is_hidden {
                (format!("Hidden slide{name}"), "It is not part of the talk".to_owned())
            } else {
                (format!("Slide {} of {}{name}", slide.number, timeline.slide_count()), stops)
            }
        }
        None => (stops, timeline.title.as_deref().unwrap_or_default().to_owned()),
    };
    let (x, width) = (window.center().x, window.width() - 2.0 * (left + MARGIN));
    overlay.write_at(&overlay.lettering(18.0).weighted(600.0).shortened(&title, width), (x, y - 9.0), 0.5, TEXT);
    overlay.write_at(&overlay.lettering(13.0).shortened(&detail, width), (x, y + 13.0), 0.5, MUTED);
    let done = stop.number() as f64 / timeline.stops.len() as f64;
    overlay.fill(Rect { y1: 3.0, ..window }, EDGE);
    overlay.fill(Rect::new(0.0, 0.0, window.width() * done, 3.0), ACCENT);
}

/// How far the step has got, while it is under way.
fn progress(overlay: &mut Overlay, playback: &Playback, track: Rect) {
    let (transport, timeline) = (playback.transport(), playback.timeline());
    let span = timeline.step_span(transport.step());
    if !transport.is_at_stop(timeline) {
        let done = (transport.position().ticks - span.start).seconds() / (span.end - span.start).seconds();
        overlay.fill(track.to_rounded_rect(2.0), EDGE);
        overlay.fill(track.with_size((track.width() * done, track.height())).to_rounded_rect(2.0), ACCENT);
    }
}

/// What the speaker should know about the player just now, and the less obvious keys.
fn reminders(overlay: &mut Overlay, playback: &Playback, status: &Status, room: Rect) {
    let timeline = &playback.without_hidden().timeline;
    let unit = if timeline.slides.is_empty() { "stop" } else { "slide" };
    let go_to = |number| match timeline.stops_numbered(number) {
        None => (format!("There is no {unit} {number}"), WARNING),
        Some(_) => (format!("Enter goes to {unit} {number}"), ACCENT),
    };
    let states = [
        status.typed.map(go_to),
        playback.is_muted.then(|| ("The sound is muted".to_owned(), WARNING)),
        playback.report().has_errors().then(|| ("The saved story has errors".to_owned(), ERROR)),
        (status.tool == Tool::Laser).then(|| ("The laser is on".to_owned(), ACCENT)),
        (status.tool == Tool::Pen).then(|| ("The pen is on".to_owned(), ACCENT)),
    ];
    let mut corner = Point::new(room.x0, room.y0 + 8.0);
    for (text, color) in states.into_iter().flatten() {
        overlay.write_at(&overlay.lettering(14.0).weighted(600.0).shortened(&text, room.width()), corner, 0.0, color);
        corner.y += 22.0;
    }
    let keys = [("?", "All keys"), ("D", "Pen"), ("L", "Laser"), ("B", "Black"), ("G", "Overview")];
    for ((key, meaning), y) in keys.into_iter().zip((0..).map(|row| room.y1 - 8.0 - 20.0 * f64::from(row))) {
        if y > corner.y && room.width() > 80.0 {
            overlay.write_at(&overlay.lettering(13.0).weighted(700.0).label(key), (room.x0 + 5.0, y), 0.5, TEXT);
            overlay.write_at(&overlay.lettering(13.0).label(meaning), (room.x0 + 20.0, y), 0.0, MUTED);
        }
    }
}
