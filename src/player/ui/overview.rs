//! A grid of all the slides, or of the stops if there are no slides, to jump by.

use std::ops::Range;

use kurbo::{Point, Rect, Size};
use winit::keyboard::NamedKey;

use super::{ACCENT, MUTED, Overlay, Stills, TEXT};
use crate::assets::label::Lettering;
use crate::player::{Edition, Stage};

const GAP: f64 = 24.0;
const CAPTION: f64 = 22.0;
const FOOTER: f64 = 24.0;
/// Cells that would be narrower than this go on further pages instead.
const LEAST_WIDTH: f64 = 210.0;
const MOST_COLUMNS: usize = 6;
/// How far the wheel goes for one row.
const POINTS_PER_ROW: f64 = 40.0;

pub struct Overview {
    chosen: usize,
    /// As it was last painted.
    grid: Grid,
    /// What the wheel has turned that does not make a row yet.
    scrolled: f64,
}

#[derive(Default)]
struct Grid {
    columns: usize,
    /// The pictures of one page.
    cells: Vec<Rect>,
}

fn cell_count(edition: &Edition) -> usize {
    Some(edition.timeline.slides.len()).filter(|slides| *slides > 0).unwrap_or(edition.timeline.stops.len())
}

fn cell_of(edition: &Edition, stop: usize) -> usize {
    if edition.timeline.slides.is_empty() { stop } else { edition.slide_of(stop).unwrap_or(0) }
}

fn stops_of(edition: &Edition, cell: usize) -> Range<usize> {
    if edition.timeline.slides.is_empty() { cell..cell + 1 } else { edition.stops_of(cell) }
}

impl Grid {
    /// As few columns as show all cells at once.
    fn new(window: Rect, canvas: Size, count: usize) -> Self {
        let room = Size::new(window.width() - GAP, window.height() - GAP - FOOTER);
        let size = |columns: usize| {
            let scale = (room.width / columns as f64 - GAP) / canvas.width;
            canvas * scale.min((room.height - GAP - CAPTION) / canvas.height).max(1e-3)
        };
        let pitch = |columns: usize| size(columns) + Size::new(GAP, GAP + CAPTION);
        let rows = |columns: usize| ((room.height / pitch(columns).height) as usize).clamp(1, 2 * MOST_COLUMNS);
        let most = ((room.width / (LEAST_WIDTH + GAP)) as usize).clamp(2, MOST_COLUMNS);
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
    pub fn at(edition: &Edition, stop: usize) -> Self {
        Self { chosen: cell_of(edition, stop), grid: Grid::default(), scrolled: 0.0 }
    }

    /// The first stop of the chosen cell.
    pub fn chosen_stop(&self, edition: &Edition) -> usize {
        stops_of(edition, self.chosen.min(cell_count(edition) - 1)).start
    }

    pub fn stop_at(&self, point: Point, edition: &Edition) -> Option<usize> {
        self.page(edition).find(|(_, rect)| rect.contains(point)).map(|(cell, _)| stops_of(edition, cell).start)
    }

    pub fn steer(&mut self, key: NamedKey, edition: &Edition) {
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
        self.shift(by, edition);
    }

    pub fn scroll(&mut self, points: f64, edition: &Edition) {
        let rows = ((self.scrolled + points) / POINTS_PER_ROW).trunc();
        self.scrolled += points - rows * POINTS_PER_ROW;
        self.shift((rows * self.grid.columns as f64) as isize, edition);
    }

    fn shift(&mut self, by: isize, edition: &Edition) {
        self.chosen = self.chosen.saturating_add_signed(by).min(cell_count(edition) - 1);
    }

    /// The cells on the chosen one's page, and where each is.
    fn page(&self, edition: &Edition) -> impl Iterator<Item = (usize, Rect)> {
        let first = self.chosen - self.chosen % self.grid.cells.len().max(1);
        (first..cell_count(edition)).zip(self.grid.cells.iter().copied())
    }

    pub fn paint(&mut self, overlay: &mut Overlay, stage: &Stage, pointer: Option<Point>, stills: &mut Stills) {
        let (edition, window) = (stage.edition(), overlay.view.rect());
        // A reload may have taken slides away.
        self.shift(0, edition);
        self.grid = Grid::new(window, edition.timeline.canvas, cell_count(edition));
        let (lettering, current) = (Lettering::new(13.0).weighted(500.0), cell_of(edition, stage.transport().step()));
        for (cell, rect) in self.page(edition) {
            // A slide is best known by its last stop, where all of it shows.
            stills.paint(overlay, edition, stops_of(edition, cell).end - 1, rect);
            if cell == self.chosen || pointer.is_some_and(|pointer| rect.contains(pointer)) {
                overlay.outline(
                    rect.inset(4.0).to_rounded_rect(10.0),
                    3.0,
                    if cell == self.chosen { ACCENT } else { MUTED },
                );
            }
            let caption =
                if edition.timeline.slides.is_empty() { (cell + 1).to_string() } else { edition.caption(cell) };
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
        let (page, pages) = (self.chosen / per_page + 1, cell_count(edition).div_ceil(per_page));
        let footer = format!("Page {page} of {pages}   ·   Enter or a click goes there   ·   Esc closes");
        let label = Lettering::new(12.0).shortened(&footer, window.width() - GAP);
        overlay.write_at(&label, (window.center().x, window.y1 - 20.0), 0.5, MUTED);
    }
}
