//! The opaque shapes and pictures of a frame, which hide what is behind them.

use std::cell::OnceCell;

use kurbo::{Affine, Rect, StrokeOpts};
use peniko::BlendMode;

use super::sight::cutting;
use crate::display::{BLUR_REACH, Brush, Clip, Command, Fill, Group, Item, Procedural, Recipe, Stroke};
use crate::render::pixels::is_opaque;
use crate::render::plan::meet;

/// A shape with no more elements always counts as a cover.
pub const MAX_SIMPLE_ELEMENTS: usize = 32;
/// The others count, from the front, up to this many elements in all, which keeps a detailed drawing quick to export.
const MAX_DETAILED_ELEMENTS: usize = 1024;
/// A stroke that is thinner, in output pixels, covers nothing.
const MIN_COVERING_STROKE: f64 = 4.0;
/// Covers are listed in a grid of this many cells a side.
const CELLS: usize = 24;

struct Cover {
    shapes: Vec<Clip>,
    bounds: Rect,
    /// It hides what is at most this opaque: everything, if it is opaque itself.
    hides_up_to: f32,
    /// The picture that it is, and whether that is opaque, which is found out only if something lies under it.
    pixels: Option<(Command, OnceCell<bool>)>,
}

/// The shapes in front of the item at hand, as a frame is walked from front to back.
pub struct Covers {
    all: Vec<Cover>,
    page: Rect,
    cells: Vec<Vec<usize>>,
    /// Whether a translucent shape counts as covering what is no more opaque than itself.
    counts_fading: bool,
    /// Those of the covers that are not simple.
    detailed_elements: usize,
}

impl Covers {
    pub fn new(page: Rect, counts_fading: bool) -> Self {
        Self { all: Vec::new(), page, cells: vec![Vec::new(); CELLS * CELLS], counts_fading, detailed_elements: 0 }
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

    /// Adds an item if it covers anything. `opacity` is that of the groups around it.
    pub fn add(&mut self, item: &Item, clips: &[Clip], opacity: f32) {
        let most_elements = (MAX_DETAILED_ELEMENTS - self.detailed_elements).max(MAX_SIMPLE_ELEMENTS);
        let core = meet(item.bounds, self.page).then(|| Core::of(item, most_elements));
        let Some(Core { shape, alpha, pixels }) = core.flatten() else { return };
        if alpha < 1.0 && !self.counts_fading {
            return;
        }
        if let Command::Fill(Fill { path, .. }) | Command::Stroke(Stroke { path, .. }) = &item.command
            && path.elements().len() > MAX_SIMPLE_ELEMENTS
        {
            self.detailed_elements += path.elements().len();
        }
        for cell in self.cells_of(item.bounds) {
            self.cells[cell].push(self.all.len());
        }
        let shapes = [shape].into_iter().chain(cutting(clips, item.bounds)).collect();
        let hides_up_to = if alpha < 1.0 { alpha * opacity } else { f32::INFINITY };
        let pixels = pixels.map(|pixels| (pixels.clone(), OnceCell::new()));
        self.all.push(Cover { shapes, bounds: item.bounds, hides_up_to, pixels });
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
            reaches
                && cover.hides_up_to > 0.0
                && opacity <= cover.hides_up_to + 1e-3
                && cover.pixels.as_ref().is_none_or(|(pixels, known)| *known.get_or_init(|| has_no_holes(pixels)))
        };
        let mut found: Vec<usize> =
            self.cells_of(area).flat_map(|cell| &self.cells[cell]).copied().filter(hides).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|index| self.all[index].shapes.clone()).collect()
    }
}

/// The part of an item in which nothing behind it shows, but for its alpha.
struct Core<'a> {
    shape: Clip,
    alpha: f32,
    /// A picture that must be opaque too.
    pixels: Option<&'a Command>,
}

impl<'a> Core<'a> {
    /// `None` for a group that is not blurred, since the walk comes to what is in it.
    fn of(item: &'a Item, most_elements: usize) -> Option<Self> {
        let painted = |shape, brush| Self { shape, alpha: least_alpha(brush), pixels: None };
        let picture =
            |rect, transform| Self { shape: Clip::to_rect(rect, transform), alpha: 1.0, pixels: Some(&item.command) };
        match &item.command {
            Command::Fill(fill) if fill.path.elements().len() <= most_elements => {
                Some(painted(Clip { path: fill.path.clone(), transform: fill.transform, rule: fill.rule }, &fill.brush))
            }
            Command::Stroke(stroke) => Some(painted(stroked_area(stroke, most_elements)?, &stroke.brush)),
            Command::Image(image) => Some(picture(image.rect(), image.transform)),
            Command::Procedural(photo) if matches!(photo.recipe, Recipe::Photo { .. }) => {
                Some(picture(photo.rect, photo.transform))
            }
            Command::Group(group) if group.effects.blur > 0.0 => Self::of_group(group),
            _ => None,
        }
    }

    /// That of the largest upright rectangle in it, less the edge that a blur softens.
    fn of_group(Group { items, effects }: &'a Group) -> Option<Self> {
        let is_rectangle = |shape: &Clip| shape.surrounds(shape.bounds());
        if effects.mask.is_some() || effects.blend != BlendMode::default() || !effects.clip.iter().all(is_rectangle) {
            return None;
        }
        let core = |item: &'a Item| {
            if let Command::Group(group) = &item.command {
                Self::of_group(group)
            } else {
                Self::of(item, MAX_SIMPLE_ELEMENTS)
            }
        };
        let cores = items.iter().filter_map(core).filter(|core| is_rectangle(&core.shape));
        let largest = cores.max_by(|a, b| a.shape.bounds().area().total_cmp(&b.shape.bounds().area()))?;
        let sharp = effects.clip.iter().fold(largest.shape.bounds(), |rect, clip| rect.intersect(clip.bounds()));
        let reach = effects.blur.max(0.0) * BLUR_REACH;
        let shape = Clip::to_rect(sharp.inflate(-reach, -reach), Affine::IDENTITY);
        (sharp.size().min_side() > 2.0 * reach).then_some(Self {
            shape,
            alpha: largest.alpha * effects.opacity,
            ..largest
        })
    }
}

fn stroked_area(Stroke { path, transform, style, .. }: &Stroke, most_elements: usize) -> Option<Clip> {
    let scale = transform.spectral_norm();
    let is_simple = path.elements().len() <= most_elements && style.dash_pattern.is_empty() && style.is_finite();
    (is_simple && style.width * scale >= MIN_COVERING_STROKE).then(|| {
        let tolerance = (0.1 / scale).max(path.control_box().size().max_side() * 1e-6);
        Clip::to(kurbo::stroke(path.iter(), style, &StrokeOpts::default(), tolerance), *transform)
    })
}

fn has_no_holes(picture: &Command) -> bool {
    match picture {
        Command::Image(image) => is_opaque(&image.pixels),
        Command::Procedural(Procedural { recipe: Recipe::Photo { pyramid, .. }, .. }) => {
            pyramid.lacks_alpha()
                || pyramid.level([pyramid.thumbnail_halvings(); 2]).is_ok_and(|level| is_opaque(&level))
        }
        _ => false,
    }
}

fn least_alpha(brush: &Brush) -> f32 {
    match brush {
        Brush::Solid(color) => color.components[3],
        Brush::Gradient(gradient, _) => gradient.stops.iter().map(|stop| stop.color.components[3]).fold(1.0, f32::min),
    }
}
