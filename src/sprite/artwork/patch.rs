//! The parts of an artwork that find partners: islands of one paint, and single strokes.

use kurbo::{BezPath, Point, Rect, Shape, StrokeOpts};

use super::{Artwork, Border, PaintedPath};
use crate::display::Brush;
use crate::geometry::{Region, written_contours};

/// Paths are taken apart only until there are this many patches.
const MAX_PATCHES: usize = 600;
/// What a patch lies on is probed on a grid of this many points a side.
const PROBES: u32 = 6;
/// A finer dash than this share of a path is left out, since its outline would have too many segments.
const FINEST_DASH: f64 = 1e-3;

#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub id: Option<u64>,
    pub region: Region,
    pub brush: Brush,
    /// The stroke round a filled path.
    pub border: Option<Border>,
    /// If the region is what a stroke covers: the path along its middle, and its style.
    pub centre_line: Option<(BezPath, kurbo::Stroke)>,
}

/// An artwork, taken apart.
pub(super) struct Patches {
    /// Back to front.
    pub all: Vec<Patch>,
    /// For each, the earlier patch that most of it lies on, as an eye does on a face. The others make the silhouette.
    pub hosts: Vec<Option<usize>>,
    /// For each, the earlier patches that it lies on at all.
    pub beneath: Vec<Vec<usize>>,
    /// Of all of them, or of the box if there are none.
    pub bounds: Rect,
}

impl Patches {
    pub fn of(artwork: &Artwork) -> Self {
        let mut all = Vec::new();
        for painted in &artwork.paths {
            add_patches(painted, MAX_PATCHES.saturating_sub(all.len()), &mut all);
        }
        all.retain(|patch| patch.region.area > 1e-6 && patch.region.area.is_finite());
        let (hosts, beneath) = (0..all.len()).map(|index| support(&all[index], &all[..index])).unzip();
        let bounds = all.iter().map(|patch| patch.region.bounds).reduce(|a, b| a.union(b));
        let bounds = bounds.unwrap_or(artwork.size.to_rect());
        Self { all, hosts, beneath, bounds }
    }

    /// The indices of the patches that lie on no other.
    pub fn silhouette(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.all.len()).filter(|&index| self.hosts[index].is_none())
    }

    /// Whether one patch is painted over another where the order could be seen.
    pub fn covers(&self, upper: usize, lower: usize) -> bool {
        let [a, b] = [upper, lower].map(|index| &self.all[index]);
        let is_alike = || a.brush == b.brush && a.border.is_none() && b.border.is_none();
        upper > lower && a.region.bounds.intersect(b.region.bounds).area() > 0.0 && !is_alike()
    }
}

/// Adds one patch, or up to `room`.
fn add_patches(PaintedPath { id, path, fill, stroke }: &PaintedPath, room: usize, out: &mut Vec<Patch>) {
    let patch =
        |region, brush: &Brush| Patch { id: *id, region, brush: brush.clone(), border: None, centre_line: None };
    let filled = fill.as_ref().map(|(brush, rule)| (Region::new(path, *rule == peniko::Fill::EvenOdd), brush));
    if let Some((region, brush)) = filled.filter(|(region, _)| region.area > 1e-6) {
        let islands = region.islands(room).into_iter();
        out.extend(islands.map(|island| Patch { border: stroke.clone(), ..patch(island, brush) }));
    } else if let Some(Border { brush, style }) = stroke {
        let contours: Vec<BezPath> = written_contours(path).map(|contour| contour.iter().copied().collect()).collect();
        for line in if contours.len() <= room { contours } else { vec![path.clone()] } {
            let region = Region::new(&stroke_outline(&line, style), false);
            out.push(Patch { centre_line: Some((line, style.clone())), ..patch(region, brush) });
        }
    }
}

/// The path that fills what a stroke covers, by the nonzero rule.
pub(super) fn stroke_outline(path: &BezPath, style: &kurbo::Stroke) -> BezPath {
    let length: f64 = path.segments().map(crate::geometry::control_length).sum();
    let is_too_fine = style.dash_pattern.iter().sum::<f64>() < FINEST_DASH * length;
    let style = if is_too_fine { style.clone().with_dashes(0.0, [0.0; 0]) } else { style.clone() };
    let size = path.bounding_box().size().max_side() + style.width;
    if !(1e-9..1e9).contains(&size) {
        return BezPath::new();
    }
    let mut outline = kurbo::stroke(path, &style, &StrokeOpts::default(), 1e-4 * size);
    // A contour of no length is a dot.
    if outline.is_empty()
        && style.start_cap == kurbo::Cap::Round
        && let Some(at) = crate::geometry::as_dot(path.elements())
    {
        outline = kurbo::Circle::new(at, style.width / 2.0).to_path(1e-4 * size);
    }
    outline
}

/// The earlier patch that most of a patch lies on, and all those that it lies on.
fn support(patch: &Patch, earlier: &[Patch]) -> (Option<usize>, Vec<usize>) {
    let bounds = patch.region.bounds;
    let near: Vec<usize> =
        (0..earlier.len()).rev().filter(|&index| earlier[index].region.bounds.overlaps(bounds)).collect();
    if near.is_empty() {
        return (None, near);
    }
    let inside = patch.region.points_inside(PROBES);
    // A thin patch can slip through the grid, so some of its vertices count too.
    let vertices = patch.region.path.elements().iter().filter_map(kurbo::PathEl::end_point);
    let probes: Vec<Point> = inside.chain(vertices.step_by(patch.region.path.elements().len() / 4 + 1)).collect();
    let beneath = |point: &Point| near.iter().copied().find(|&index| earlier[index].region.contains(*point));
    let mut beneath: Vec<usize> = probes.iter().filter_map(beneath).collect();
    beneath.sort_unstable();
    let most = beneath.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0]);
    let host = most.filter(|_| 3 * beneath.len() >= 2 * probes.len());
    beneath.dedup();
    (host, beneath)
}
