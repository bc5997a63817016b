//! A grid of all the slides, or of the stops if there are no slides, to jump by.
//!
//! It has the hidden slides too, so its stops are those of [`Playback::all_slides`].

use std::ops::Range;

use kurbo::{Point, Rect, Size};
use winit::keyboard::NamedKey;

use super::{ACCENT, MUTED, Overlay, Stills, TEXT};
use crate::player::{Playback, Revision};
use crate::timeline::StopIndex;

const GAP: f64 = 24.0;
const CAPTION: f64 = 22.0;
const FOOTER: f64 = 24.0;
/// Cells that would be narrower than this go on further pages instead.
const LEAST_WIDTH: f64 = 210.0;
const MAX_COLUMNS: usize = 6;
/// How far the wheel goes for one row.
const POINTS_PER_ROW: f64 = 40.0;
const HIDDEN_OPACITY: f32 = 0.45;

pub struct Overview {
    chosen: usize,
    /// As it was last painted.
    grid: OverviewGrid,
    /// What the wheel has turned that does not make a row yet.
    scrolled: f64,
}

#[derive(Default)]
struct OverviewGrid {
    columns: usize,
    /// The pictures of one page.
    cells: Vec<Rect>,
}

fn cell_count(revision: &Revision) -> usize {
    Some(revision.timeline.slides.len()).filter(|slides| *slides > 0).unwrap_or(revision.timeline.stops.len())
}

fn cell_of(revision: &Revision, stop: StopIndex) -> usize {
    if revision.timeline.slides.is_empty() { stop.0 } else { revision.timeline.slide_of(stop).unwrap_or(0) }
}

fn stops_of(revision: &Revision, cell: usize) -> Range<StopIndex> {
    if revision.timeline.slides.is_empty() {
        StopIndex(cell)..StopIndex(cell + 1)
    } else {
        revision.timeline.stops_of_slide(cell)
    }
}

impl OverviewGrid {
    /// As few columns as show all cells at once.
    fn new(window: Rect, canvas: Size, count: usize) -> Self {
        let room = Size::new(window.width() - GAP, window.height() - GAP - FOOTER);
        let size = |columns: usize| {
            let scale = (room.width / columns as f64 - GAP) / canvas.width;
            canvas * scale.min((room.height - GAP - CAPTION) / canvas.height).max(1e-3)
        };
        let pitch = |columns: usize| size(columns) + Size::new(GAP, GAP + CAPTION);
        let rows = |columns: usize| ((room.height / pitch(columns).height) as usize).clamp(1, 2 * MAX_COLUMNS);
        let most = ((room.width / (LEAST_WIDTH + GAP)) as usize).clamp(2, MAX_COLUMNS);
        let columns = (2..most).find(|columns| columns * rows(*columns) >= count).unwrap_or(most);
        let (rows, pitch) = (rows(columns).min(count.div_ceil(columns)), pitch(columns));
        let spare = room - Size::new(pitch.width * columns as f64, pitch.height * rows as f64);
        let cell = |index: usize| {
            let (column, row) = ((index % columns) as f64, (index / columns) as f64);
            let corner = Point::new(GAP + column * pitch.width, GAP + row * pitch.height) + spare.to_vec2() / 2.0;
            Rect::from_origin_size(corner.round(), size(columns).round())
        };
        Self { columns, cells: (0..columns * rows).map(cell).collect() }
    }
}

impl Overview {
    pub fn at(revision: &Revision, stop: StopIndex) -> Self {
        Self { chosen: cell_of(revision, stop), grid: OverviewGrid::default(), scrolled: 0.0 }
    }

    /// The first stop of the chosen cell.
    pub fn chosen_stop(&self, revision: &Revision) -> StopIndex {
        stops_of(revision, self.chosen.min(cell_count(revision) - 1)).start
    }

    pub fn stop_at(&self, point: Point, revision: &Revision) -> Option<StopIndex> {
        self.page(revision).find(|(_, rect)| rect.contains(point)).map(|(cell, _)| stops_of(revision, cell).start)
    }

    pub fn steer(&mut self, key: NamedKey, revision: &Revision) {
        let (row, page) = (self.grid.columns as isize, self.grid.cells.len() as isize);
        let by = match key {
            NamedKey::ArrowRight => 1,
            NamedKey::ArrowLeft => -1,
            NamedKey::ArrowDown => row,
            NamedKey::ArrowUp => -row,
            NamedKey::PageDown => page,
            NamedKey::PageUp => -page,
            NamedKey::End => isize::MAX,
            NamedKey::Home => isize::MIN,
            _ => 0,
        };
        self.shift(by, revision);
    }

    pub fn scroll(&mut self, points: f64, revision: &Revision) {
        let rows = ((self.scrolled + points) / POINTS_PER_ROW).trunc();
        self.scrolled += points - rows * POINTS_PER_ROW;
        self.shift((rows * self.grid.columns as f64) as isize, revision);
    }

    fn shift(&mut self, by: isize, revision: &Revision) {
        self.chosen = self.chosen.saturating_add_signed(by).min(cell_count(revision) - 1);
    }

    /// The cells on the chosen one's page, and where each is.
    fn page(&self, revision: &Revision) -> impl Iterator<Item = (usize, Rect)> {
        let first = self.chosen - self.chosen % self.grid.cells.len().max(1);
        (first..cell_count(revision)).zip(self.grid.cells.iter().copied())
    }

    pub fn paint(&mut self, overlay: &mut Overlay, playback: &Playback, pointer: Option<Point>, stills: &mut Stills) {
        let (revision, window) = (playback.all_slides(), overlay.view.rect());
        // A reload may have taken slides away.
        self.shift(0, revision);
        self.grid = OverviewGrid::new(window, revision.timeline.canvas, cell_count(revision));
        let lettering = overlay.lettering(13.0).weighted(500.0);
        let current = cell_of(revision, playback.step_among_all());
        for (cell, rect) in self.page(revision) {
            let stops = stops_of(revision, cell);
            let opacity = if revision.is_hidden(stops.start) { HIDDEN_OPACITY } else { 1.0 };
            overlay.faded(opacity, |overlay| stills.paint(overlay, revision, stops, rect));
            if cell == self.chosen || pointer.is_some_and(|pointer| rect.contains(pointer)) {
                overlay.outline(
                    rect.inset(4.0).to_rounded_rect(10.0),
                    3.0,
                    if cell == self.chosen { ACCENT } else { MUTED },
                );
            }
            let caption =
                if revision.timeline.slides.is_empty() { (cell + 1).to_string() } else { revision.caption(cell) };
            let color = if cell == current {
                ACCENT
            } else if cell == self.chosen {
                TEXT
            } else {
                MUTED
            };
            overlay.write_at(&lettering.shortened(&caption, rect.width()), (rect.x0, rect.y1 + 18.0), 0.0, color);
        }
        let per_page = self.grid.cells.len();
        let (page, pages) = (self.chosen / per_page + 1, cell_count(revision).div_ceil(per_page));
        let footer = format!("Page {page} of {pages}   ·   Enter or a click goes there   ·   Esc closes");
        let label = overlay.lettering(12.0).shortened(&footer, window.width() - GAP);
        overlay.write_at(&label, (window.center().x, window.y1 - 20.0), 0.5, MUTED);
    }
}
