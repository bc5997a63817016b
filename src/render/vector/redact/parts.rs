//! The parts of a text or a path that are kept or left out one by one: its glyphs, or its contours.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use kurbo::{Affine, BezPath, PathEl, Rect, Shape};
use peniko::Fill;
use rustc_hash::{FxBuildHasher, FxHasher};

use super::scan::EdgeList;
use super::sight::SightScanner;
use crate::display::{Command, Glyph, GlyphRun, Glyphs, Item, stroke_reach};
use crate::geometry::{command, written_contours};
use crate::render::vector::glyphs;

/// A glyph of which less is seen could not be read, so only the ink that shows of it is kept.
const LEGIBLE_SHARE: f64 = 0.5;

/// What an item is made of. Items that move or change colour keep theirs.
#[derive(Clone)]
pub enum ItemParts {
    Glyphs(Arc<GlyphRun>),
    Contours(Arc<BezPath>),
}

impl ItemParts {
    /// With the transform that places them.
    pub fn of(command: &Command) -> Option<(Self, Affine)> {
        match command {
            Command::Fill(fill) => Some((Self::Contours(fill.path.clone()), fill.transform)),
            Command::Stroke(stroke) => Some((Self::Contours(stroke.path.clone()), stroke.transform)),
            Command::Glyphs(text) => Some((Self::Glyphs(text.run.clone()), text.transform)),
            _ => None,
        }
    }

    pub fn address(&self) -> usize {
        match self {
            Self::Glyphs(run) => Arc::as_ptr(run).addr(),
            Self::Contours(path) => Arc::as_ptr(path).addr(),
        }
    }

    /// A number for each part, by which it is known in other frames, however its text is cut into runs there.
    pub fn keys(&self) -> Vec<u64> {
        match self {
            Self::Glyphs(run) => {
                let text = run.origin.as_ref().map(|origin| origin.passage.text_hash);
                let key =
                    |glyph: &Glyph| FxBuildHasher.hash_one((text, glyph.id, glyph.x.to_bits(), glyph.y.to_bits()));
                run.glyphs.iter().map(key).collect()
            }
            Self::Contours(path) => written_contours(path).map(contour_key).collect(),
        }
    }
}

fn contour_key(contour: &[PathEl]) -> u64 {
    let mut hasher = FxHasher::default();
    for point in contour.iter().flat_map(|element| command(*element).1) {
        (point.x.to_bits(), point.y.to_bits()).hash(&mut hasher);
    }
    hasher.finish()
}

/// Whether each part is shown, to a scanner in the parts' own coordinates.
pub fn are_shown(command: &Command, parts: &ItemParts, scanner: &SightScanner) -> Vec<bool> {
    match parts {
        ItemParts::Glyphs(run) => {
            glyphs::boxes(run).into_iter().map(|ink| scanner.share(ink) >= LEGIBLE_SHARE).collect()
        }
        ItemParts::Contours(path) => {
            let reach = if let Command::Stroke(stroke) = command { stroke_reach(&stroke.style) } else { 0.0 };
            written_contours(path)
                .map(|contour| scanner.shows_any(contour.bounding_box().inflate(reach, reach)))
                .collect()
        }
    }
}

/// The item with only the parts that are `kept`.
pub fn cut(item: &Item, kept: &[bool], scanner: &SightScanner) -> Vec<Item> {
    let keep_contours = |path: &mut Arc<BezPath>| {
        let contours = written_contours(path).zip(kept).filter(|(_, is_kept)| **is_kept);
        *path = Arc::new(contours.flat_map(|(contour, _)| contour).copied().collect());
    };
    let mut command = item.command.clone();
    match &mut command {
        Command::Glyphs(text) => return cut_text(text, kept, scanner),
        _ if !kept.contains(&true) => return Vec::new(),
        Command::Fill(fill) => keep_contours(&mut fill.path),
        Command::Stroke(stroke) => keep_contours(&mut stroke.path),
        _ => {}
    }
    vec![command.into()]
}

fn cut_text(Glyphs { run, transform, brush }: &Glyphs, kept: &[bool], scanner: &SightScanner) -> Vec<Item> {
    let clusters = glyphs::clusters(run);
    let boxes = glyphs::boxes(run);
    let mut items = Vec::new();
    let mut slivers = BezPath::new();
    let mut first = 0;
    for stretch in kept.chunk_by(|a, b| a == b) {
        let range = first..first + stretch.len();
        first = range.end;
        if stretch[0] {
            let bytes = clusters[range.clone()].iter().cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            let run = Arc::new(run.part(range, bytes.unwrap_or_default()));
            items.push(Glyphs { run, transform: *transform, brush: brush.clone() }.into());
            continue;
        }
        for index in range.filter(|index| scanner.shows_any(boxes[*index])) {
            let outline = glyphs::outline(&run.part(index..index + 1, 0..0));
            add_sliver(&outline, boxes[index], scanner, &mut slivers);
        }
    }
    if !slivers.is_empty() {
        items.push(Item::filled(slivers, *transform, brush.clone()));
    }
    items
}

/// Adds what shows of a glyph's ink, as thin rectangles.
fn add_sliver(outline: &BezPath, ink: Rect, scanner: &SightScanner, out: &mut BezPath) {
    let polygon = EdgeList::new(outline.elements(), Affine::IDENTITY, Fill::NonZero, scanner.pixel / 8.0);
    let lines = ((2.0 * ink.height() / scanner.pixel) as usize).clamp(1, 512);
    let thickness = ink.height() / lines as f64;
    for top in (0..lines).map(|line| ink.y0 + line as f64 * thickness) {
        let y = top + thickness / 2.0;
        for span in scanner.seen(polygon.spans(y), y).0 {
            out.extend(Rect::new(span.start, top, span.end, top + thickness).path_elements(0.0));
        }
    }
}
