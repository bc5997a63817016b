//! From display items to painted paths.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Shape, Size};

use super::patch::stroke_outline;
use super::{Artwork, Border, MAX_PATHS, PaintedPath};
use crate::display::{Brush, Command, Effects, Group, Item, Stroke};

/// A morph that is interrupted as it begins has the picture of the one before inside its own. Only so many are kept.
const MAX_MIX_DEPTH: usize = 4;

struct PathCollector<'a> {
    paths: Vec<PaintedPath>,
    is_exact: bool,
    ids: std::slice::Iter<'a, Option<u64>>,
    /// The latest item's path and its id. A fill and a stroke of one path are two items.
    latest: Option<(&'a Arc<BezPath>, Option<u64>)>,
}

impl Artwork {
    /// `ids` are as in [`Outlines`](super::Outlines).
    pub fn read(items: Vec<Item>, size: Size, ids: &[Option<u64>]) -> Self {
        let mut reader = PathCollector { paths: Vec::new(), is_exact: true, ids: ids.iter(), latest: None };
        reader.add_all(&items, 1.0);
        let PathCollector { mut paths, mut is_exact, .. } = reader;
        paths.retain(|painted| painted.path.is_finite());
        // A morph that is interrupted has the paths of both its ends, and a live text may have grown.
        is_exact &= paths.len() <= 2 * MAX_PATHS;
        paths.truncate(2 * MAX_PATHS);
        let is_shallow = items.iter().all(|item| depth_of_mixes(item) <= MAX_MIX_DEPTH);
        Self { size, paths, is_exact, original: is_shallow.then_some(items) }
    }

    /// The same picture within `accuracy`, so that the segments of interrupted morphs do not pile up.
    #[must_use]
    pub fn simplified(mut self, accuracy: f64) -> Self {
        for painted in &mut self.paths {
            painted.path = crate::geometry::simplify(&painted.path, accuracy);
        }
        self
    }
}

impl<'a> PathCollector<'a> {
    fn add_all(&mut self, items: &'a [Item], opacity: f32) {
        for item in items {
            let placed = |brush: &Brush, transform| brush.clone().transformed(transform).with_opacity(opacity);
            match &item.command {
                Command::Fill(fill) => {
                    let (id, brush) = (self.id(&fill.path).0, placed(&fill.brush, fill.transform));
                    self.add_fill(id, fill.transform * &*fill.path, brush, fill.rule);
                }
                Command::Stroke(stroke) => self.add_stroke(stroke, placed(&stroke.brush, stroke.transform)),
                Command::Glyphs(text) if text.run.has_only_outlines() => {
                    for glyph in text.run.glyph_outlines(|origin| origin) {
                        let brush = placed(&text.brush, text.transform);
                        self.add_fill(None, text.transform * glyph, brush, peniko::Fill::NonZero);
                    }
                }
                Command::Group(group) => {
                    let first = self.paths.len();
                    self.add_all(&group.items, opacity * group.effects.opacity);
                    self.is_exact &= changes_nothing(group, &self.paths[first..]);
                }
                Command::Mix(pictures) => {
                    self.is_exact = false;
                    let total: f32 = pictures.iter().map(|picture| picture.0).sum();
                    let strongest = pictures.iter().max_by(|a, b| a.0.total_cmp(&b.0));
                    self.add_all(strongest.map_or(&[], |picture| &picture.1), opacity * total);
                }
                _ => self.is_exact = false,
            }
        }
    }

    /// The id of an item's path, and whether the item before had that path too.
    fn id(&mut self, path: &'a Arc<BezPath>) -> (Option<u64>, bool) {
        if let Some((_, id)) = self.latest.filter(|(latest, _)| Arc::ptr_eq(latest, path)) {
            return (id, true);
        }
        let id = self.ids.next().copied().flatten();
        self.latest = Some((path, id));
        (id, false)
    }

    fn add_fill(&mut self, id: Option<u64>, path: BezPath, brush: Brush, rule: peniko::Fill) {
        self.paths.push(PaintedPath { id, path, fill: Some((brush, rule)), stroke: None });
    }

    fn add_stroke(&mut self, stroke: &'a Stroke, brush: Brush) {
        let (id, follows_fill) = self.id(&stroke.path);
        // The finest dashes are left out of a stroke's outline.
        self.is_exact &= stroke.style.dash_pattern.is_empty();
        let Some(style) = scaled(&stroke.style, stroke.transform) else {
            let outline = stroke.transform * stroke_outline(&stroke.path, &stroke.style);
            return self.add_fill(id, outline, brush, peniko::Fill::NonZero);
        };
        let border = Some(Border { brush, style });
        match self.paths.last_mut().filter(|last| follows_fill && last.stroke.is_none()) {
            Some(filled) => filled.stroke = border,
            None => {
                let path = stroke.transform * &*stroke.path;
                self.paths.push(PaintedPath { id, path, fill: None, stroke: border });
            }
        }
    }
}

/// A stroke's style after a transform, unless that stretches it more one way than another.
fn scaled(style: &kurbo::Stroke, transform: Affine) -> Option<kurbo::Stroke> {
    let [a, b, c, d, ..] = transform.as_coeffs();
    let scale = transform.determinant().abs().sqrt();
    let is_even = (a.hypot(b) - scale).abs().max((c.hypot(d) - scale).abs()) <= 1e-3 * scale;
    let dashes: Vec<f64> = style.dash_pattern.iter().map(|length| length * scale).collect();
    let widened = kurbo::Stroke { width: style.width * scale, ..style.clone() };
    is_even.then(|| widened.with_dashes(style.dash_offset * scale, dashes))
}

/// Whether a group's picture is just that of its paths. Most SVGs are clipped to a frame that they do not leave.
fn changes_nothing(group: &Group, paths: &[PaintedPath]) -> bool {
    const SLACK: f64 = 0.25;
    let Effects { clip, opacity, .. } = &group.effects;
    let is_uncut = clip.as_ref().is_none_or(|clip| {
        let outline = clip.transform * &*clip.path;
        let frame = outline.bounding_box();
        let is_inside = |painted: &PaintedPath| {
            let reach = painted.stroke.as_ref().map_or(0.0, |border| border.style.width / 2.0) - SLACK;
            frame.contains_rect(painted.path.bounding_box().inflate(reach, reach))
        };
        outline.area().abs() > frame.area() - 1.0 && paths.iter().all(is_inside)
    });
    is_uncut
        && (*opacity == 1.0 || paths.len() < 2)
        && Effects { clip: None, opacity: 1.0, ..group.effects.clone() } == Effects::default()
}

fn depth_of_mixes(item: &Item) -> usize {
    let deepest = |items: &[Item]| items.iter().map(depth_of_mixes).max().unwrap_or(0);
    match &item.command {
        Command::Mix(pictures) => 1 + pictures.iter().map(|picture| deepest(&picture.1)).max().unwrap_or(0),
        Command::Group(group) => deepest(&group.items),
        _ => 0,
    }
}
