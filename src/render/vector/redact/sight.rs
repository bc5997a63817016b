//! What clips and opaque shapes leave to be seen of an item.

use std::sync::Arc;

use kurbo::{Affine, Rect, Shape, StrokeOpts};
use peniko::Fill;

use super::scan::{Polygon, Spans};
use crate::display::{Brush, Clip, Command, Item};
use crate::render::plan::meet;

/// A shape with more elements is not taken to cover anything, which keeps a detailed drawing quick to export.
pub const MAX_SIMPLE_ELEMENTS: usize = 32;
/// Nor is a stroke that is thinner, in output pixels.
const MIN_COVERING_STROKE: f64 = 4.0;
/// Covers are listed in a grid of this many cells a side.
const CELLS: usize = 24;

/// What is inside all the clips and under none of the covers. A cover is the common part of its own clips.
#[derive(Clone, Default)]
pub struct Sight {
    pub clips: Vec<Clip>,
    pub covers: Vec<Vec<Clip>>,
}

impl Sight {
    pub fn is_clear(&self) -> bool {
        self.clips.is_empty() && self.covers.is_empty()
    }

    fn shapes(&self) -> impl Iterator<Item = &Clip> {
        self.clips.iter().chain(self.covers.iter().flatten())
    }

    /// The same sight in the coordinates of an item that `placement` puts on the output.
    pub fn local_to(mut self, placement: Affine) -> Self {
        let inverse = placement.inverse();
        for shape in self.clips.iter_mut().chain(self.covers.iter_mut().flatten()) {
            shape.transform = inverse * shape.transform;
        }
        self
    }

    /// Whether it is the same, but for rounding.
    pub fn resembles(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Clip, &Clip)| {
            let mut coefficients = a.transform.as_coeffs().into_iter().zip(b.transform.as_coeffs());
            coefficients.all(|(a, b)| (a - b).abs() < 1e-6) && a.path == b.path
        };
        self.clips.len() == other.clips.len()
            && self.shapes().count() == other.shapes().count()
            && self.shapes().zip(other.shapes()).all(is_same)
    }

    /// The part of `whole` that the clips' bounds leave.
    pub fn bounds(&self, whole: Rect) -> Rect {
        self.clips.iter().fold(whole, |rect, clip| rect.intersect(clip.bounds()))
    }

    /// `pixel` is the size of an output pixel after the transform.
    pub fn scanner(&self, transform: Affine, pixel: f64) -> Scanner {
        let polygon =
            |clip: &Clip| Polygon::new(clip.path.elements(), transform * clip.transform, clip.rule, pixel / 8.0);
        let polygons = |clips: &Vec<Clip>| clips.iter().map(polygon).collect();
        Scanner { clips: polygons(&self.clips), covers: self.covers.iter().map(polygons).collect(), pixel }
    }
}

/// A [`Sight`] that can be asked about lines.
pub struct Scanner {
    clips: Vec<Polygon>,
    covers: Vec<Vec<Polygon>>,
    pub pixel: f64,
}

impl Scanner {
    /// What is seen of these spans of the line at `y`.
    pub fn seen(&self, spans: Spans, y: f64) -> Spans {
        let within =
            |spans: Spans, clips: &[Polygon]| clips.iter().fold(spans, |it, clip| it.intersect(&clip.spans(y)));
        self.covers.iter().fold(within(spans, &self.clips), |seen, cover| seen.subtract(&within(seen.clone(), cover)))
    }

    /// The seen share of each of so many lines across a rectangle.
    fn shares(&self, rect: Rect, lines: usize) -> impl Iterator<Item = f64> {
        (0..lines).map(move |line| {
            let y = rect.y0 + rect.height() * (line as f64 + 0.5) / lines as f64;
            self.seen(Spans::of(rect.x0..rect.x1), y).length() / rect.width()
        })
    }

    /// About how much of a small rectangle is seen, from 0 to 1.
    pub fn share(&self, rect: Rect) -> f64 {
        const LINES: usize = 8;
        self.shares(rect, LINES).sum::<f64>() / LINES as f64
    }

    /// Whether anything of a rectangle is seen, or of the soft pixels along its edge.
    pub fn shows_any(&self, rect: Rect) -> bool {
        let rect = rect.inflate(self.pixel / 2.0, self.pixel / 2.0);
        self.shares(rect, ((2.0 * rect.height() / self.pixel) as usize).clamp(2, 8192)).any(|share| share > 0.0)
    }
}

struct Cover {
    shapes: Vec<Clip>,
    bounds: Rect,
    /// It hides what is at most this opaque: everything, if it is opaque itself.
    hides_up_to: f32,
}

/// The shapes in front of the item at hand, as a frame is walked from front to back.
pub struct Covers {
    all: Vec<Cover>,
    page: Rect,
    cells: Vec<Vec<usize>>,
    /// Whether a translucent shape counts as covering what is no more opaque than itself.
    counts_fading: bool,
}

impl Covers {
    pub fn new(page: Rect, counts_fading: bool) -> Self {
        Self { all: Vec::new(), page, cells: vec![Vec::new(); CELLS * CELLS], counts_fading }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    fn cells_of(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let cell = |at: f64, side: f64| ((at / side * CELLS as f64) as usize).min(CELLS - 1);
        let columns = cell(rect.x0, self.page.width())..=cell(rect.x1, self.page.width());
        let rows = cell(rect.y0, self.page.height())..=cell(rect.y1, self.page.height());
        rows.flat_map(move |row| columns.clone().map(move |column| row * CELLS + column))
    }

    /// Adds an item if it is a simple shape. `opacity` is that of the groups around it.
    pub fn add(&mut self, item: &Item, clips: &[Clip], opacity: f32) {
        let (Command::Fill(crate::display::Fill { path, brush, .. })
        | Command::Stroke(crate::display::Stroke { path, brush, .. })) = &item.command
        else {
            return;
        };
        let alpha = least_alpha(brush);
        if path.elements().len() > MAX_SIMPLE_ELEMENTS || alpha < 1.0 && !self.counts_fading {
            return;
        }
        let Some(shape) = painted_area(&item.command).filter(|_| meet(item.bounds, self.page)) else { return };
        for cell in self.cells_of(item.bounds) {
            self.cells[cell].push(self.all.len());
        }
        let shapes = [shape].into_iter().chain(cutting(clips, item.bounds)).collect();
        let hides_up_to = if alpha < 1.0 { alpha * opacity } else { f32::INFINITY };
        self.all.push(Cover { shapes, bounds: item.bounds, hides_up_to });
    }

    /// The covers from `first` on are in a group of this opacity, which the walk is leaving.
    pub fn fade(&mut self, first: usize, opacity: f32) {
        let limit = if self.counts_fading { opacity } else { 0.0 };
        for cover in &mut self.all[first..] {
            cover.hides_up_to = cover.hides_up_to.min(limit);
        }
    }

    /// Those in front of something of this opacity. With `must_contain`, only those that could hide all of it alone.
    pub fn over(&self, bounds: Rect, opacity: f32, must_contain: bool) -> Vec<Vec<Clip>> {
        let area = if must_contain { Rect::from_origin_size(bounds.center(), (0.0, 0.0)) } else { bounds };
        let hides = |index: &usize| {
            let cover = &self.all[*index];
            let reaches = if must_contain { cover.bounds.contains_rect(bounds) } else { meet(cover.bounds, bounds) };
            reaches && cover.hides_up_to > 0.0 && opacity <= cover.hides_up_to + 1e-3
        };
        let mut found: Vec<usize> =
            self.cells_of(area).flat_map(|cell| &self.cells[cell]).copied().filter(hides).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|index| self.all[index].shapes.clone()).collect()
    }
}

fn painted_area(command: &Command) -> Option<Clip> {
    match command {
        Command::Fill(fill) => Some(Clip { path: fill.path.clone(), transform: fill.transform, rule: fill.rule }),
        Command::Stroke(stroke) if stroke.style.dash_pattern.is_empty() && stroke.style.is_finite() => {
            let scale = stroke.transform.spectral_norm();
            let tolerance = (0.1 / scale).max(stroke.path.control_box().size().max_side() * 1e-6);
            (stroke.style.width * scale >= MIN_COVERING_STROKE).then(|| {
                let path = kurbo::stroke(stroke.path.iter(), &stroke.style, &StrokeOpts::default(), tolerance);
                Clip { path: Arc::new(path), transform: stroke.transform, rule: Fill::NonZero }
            })
        }
        _ => None,
    }
}

pub fn least_alpha(brush: &Brush) -> f32 {
    match brush {
        Brush::Solid(color) => color.components[3],
        Brush::Gradient(gradient, _) => gradient.stops.iter().map(|stop| stop.color.components[3]).fold(1.0, f32::min),
    }
}

/// The clips that may cut something of `bounds` off.
pub fn cutting(clips: &[Clip], bounds: Rect) -> impl Iterator<Item = Clip> {
    clips.iter().filter(move |clip| !surrounds(clip, bounds)).cloned()
}

/// Whether a clip is an upright rectangle that has `bounds` in it.
pub fn surrounds(clip: &Clip, bounds: Rect) -> bool {
    let frame = clip.bounds();
    let is_rectangle = || ((clip.path.area() * clip.transform.determinant()).abs() - frame.area()).abs() < 1e-3;
    clip.path.elements().len() <= 6 && frame.inflate(1e-6, 1e-6).contains_rect(bounds) && is_rectangle()
}
