//! Splits a view into parts that fit vello's buffers, whose sizes are fixed.

use rustc_hash::FxHashSet;

use super::DrawOp;
use crate::render::plan::{OpKind, Paint, PixelView};

/// vello goes wrong, unnoticed, on a target of more than about twice the area that this allows.
pub const MAX_SIDE: u32 = 4096;
/// Below this, halving a part again seldom sheds any load.
const MIN_SIDE: u32 = 64;
const TILE: f64 = 16.0;

// What one pass may hold. Each is the size of one of vello's buffers, less a margin for what the estimate leaves out.
const MAX_DRAWS: usize = 20_000;
const MAX_TILES: f64 = 1_900_000.0;
pub const MAX_ELEMENTS: usize = 500_000;
const MAX_DEPTH: usize = 250;
/// Layers deeper than `FREE_DEPTH` spill each of their tiles.
const MAX_SPILLED_TILES: f64 = 4096.0;
const FREE_DEPTH: usize = 4;
const ATLAS_SIDE: u32 = 8192;
/// Half of the atlas, since packing wastes some.
pub const MAX_PICTURE_AREA: u64 = ATLAS_SIDE as u64 * ATLAS_SIDE as u64 / 2;

/// A rectangle of a view's pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Part {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Part {
    pub const fn whole(width: u32, height: u32) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    pub fn of(self, view: PixelView) -> PixelView {
        view.part(self.x, self.y, self.width, self.height)
    }

    /// Cuts the longer side, unless the part is too small for that to help.
    pub fn halves(self) -> Option<[Self; 2]> {
        let Self { x, y, width, height } = self;
        let half = (width.max(height) / 2).next_multiple_of(TILE as u32);
        (width.max(height) > MIN_SIDE).then(|| {
            if width >= height {
                [Self { width: half, ..self }, Self { x: x + half, width: width - half, ..self }]
            } else {
                [Self { height: half, ..self }, Self { y: y + half, height: height - half, ..self }]
            }
        })
    }
}

/// Halves `pending` until each part is expected to fit. `None` if that takes more than `limit` parts.
pub fn split(ops: &[DrawOp], view: PixelView, mut pending: Vec<Part>, limit: usize) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    while let Some(part) = pending.pop() {
        if parts.len() + pending.len() >= limit {
            return None;
        }
        if part.width.max(part.height) <= MAX_SIDE && fits(ops, part.of(view)) {
            parts.push(part);
        } else {
            pending.extend(part.halves()?);
        }
    }
    Some(parts)
}

/// An estimate, which spares most passes that would fail. It must be right about depth, draws and pictures, because
/// vello draws wrongly, and not nothing, when those run over.
fn fits(ops: &[DrawOp], view: PixelView) -> bool {
    let (mut draws, mut elements, mut depth, mut tiles, mut spilled) = (0, 0, 0, 0.0, 0.0);
    let (mut pictures, mut picture_area) = (FxHashSet::default(), 0);
    for (_, op) in view.cull(ops) {
        let seen = view.transform.transform_rect_bbox(op.bounds).intersect(view.rect());
        let area = seen.scale_from_origin(TILE.recip()).expand().area();
        tiles += area;
        draws += 1;
        elements += op.shape().map_or(0, |shape| shape.path.elements().len());
        match &op.kind {
            OpKind::Draw(_, Paint::Picture(picture, _)) if pictures.insert(picture.image.data.id()) => {
                if picture.image.width.max(picture.image.height) > ATLAS_SIDE {
                    return false;
                }
                picture_area += picture.area();
            }
            OpKind::Draw(..) => {}
            OpKind::Glyphs(text, _) => draws += text.glyphs_in(view).count(),
            OpKind::Push(_) => {
                depth += 1;
                spilled += if depth > FREE_DEPTH { area } else { 0.0 };
                if depth > MAX_DEPTH {
                    return false;
                }
            }
            OpKind::Pop => depth -= 1,
        }
    }
    draws <= MAX_DRAWS
        && elements <= MAX_ELEMENTS
        && tiles <= MAX_TILES
        && spilled <= MAX_SPILLED_TILES
        && picture_area <= MAX_PICTURE_AREA
}
