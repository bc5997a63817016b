//! Splits a view into parts that fit vello's buffers, whose sizes are fixed.

use kurbo::Rect;
use peniko::GradientKind;
use rustc_hash::FxHashSet;
use vello::Scene;
use vello::low_level::vello_encoding::{DrawTag, Patch};
use wgpu::Texture;

use super::GpuOp;
use crate::display::placed_bounds;
use crate::render::plan::{OpKind, OpPaint, PixelView};

/// vello goes wrong, unnoticed, on a target of more than about twice the area that this allows.
pub const MAX_SIDE: u32 = 4096;
/// Below this, halving a part again seldom sheds any load.
const MIN_SIDE: u32 = 64;
/// Past this many parts, the CPU is quicker.
const MAX_PARTS: usize = 64;
pub const TILE: u32 = 16;
const BIN: u32 = 256;

// What one pass may hold. Each is the size of one of vello's buffers, less a margin for what the estimate leaves out.
/// A buffer of 2¹⁸ words holds from one to ten for each op's paint, and one more for each bin that the op touches.
const MAX_WORDS: f64 = 250_000.0;
const MAX_TILES: f64 = 1_900_000.0;
const MAX_ELEMENTS: usize = 500_000;
const ELEMENTS_PER_GLYPH: usize = 25;
/// Starts and ends together.
const MAX_LAYER_ENDS: usize = 65_000;
/// Each may take a row of a texture.
const MAX_GRADIENTS: usize = 8000;
const MAX_DEPTH: usize = 250;
/// Layers deeper than `FREE_DEPTH` spill each of their tiles.
const MAX_SPILLED_TILES: f64 = 4096.0;
const FREE_DEPTH: usize = 4;
const ATLAS_SIDE: u32 = 8192;
/// Half of the atlas, since packing wastes some.
pub const MAX_PICTURE_AREA: u64 = ATLAS_SIDE as u64 * ATLAS_SIDE as u64 / 2;

#[derive(Clone, Copy, PartialEq)]
pub struct PixelRect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl PixelRect {
    pub const fn whole(width: u32, height: u32) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    pub fn of_texture(texture: &Texture) -> Self {
        Self::whole(texture.width(), texture.height())
    }

    /// This part of a view.
    pub fn of(self, view: PixelView) -> PixelView {
        view.part(self.x, self.y, self.width, self.height)
    }

    pub fn rect(self) -> Rect {
        Rect::from_origin_size((f64::from(self.x), f64::from(self.y)), (f64::from(self.width), f64::from(self.height)))
    }

    pub fn corner_in(self, texture: &Texture) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: self.x, y: self.y, z: 0 }, ..texture.as_image_copy() }
    }

    pub fn extent(self) -> wgpu::Extent3d {
        wgpu::Extent3d { width: self.width, height: self.height, depth_or_array_layers: 1 }
    }

    /// Cuts the longer side, unless the part is too small for that to help.
    fn halves(self) -> Option<[Self; 2]> {
        let Self { x, y, width, height } = self;
        let half = (width.max(height) / 2).next_multiple_of(TILE);
        (width.max(height) > MIN_SIDE).then(|| {
            if width >= height {
                [Self { width: half, ..self }, Self { x: x + half, width: width - half, ..self }]
            } else {
                [Self { height: half, ..self }, Self { y: y + half, height: height - half, ..self }]
            }
        })
    }
}

/// Halves the view until each part is expected to fit, and then `extra_halvings` times more. `None` if that takes too
/// many parts.
pub fn split(ops: &[GpuOp], view: PixelView, extra_halvings: u32) -> Option<Vec<PixelRect>> {
    let (mut parts, mut pending) = (Vec::new(), vec![(PixelRect::whole(view.width, view.height), extra_halvings)]);
    while let Some((part, extra)) = pending.pop() {
        if parts.len() + pending.len() >= MAX_PARTS {
            return None;
        }
        let fits = part.width.max(part.height) <= MAX_SIDE && is_expected_to_fit(ops, part.of(view));
        match part.halves() {
            Some(halves) if !fits || extra > 0 => pending.extend(halves.map(|half| (half, extra - u32::from(fits)))),
            _ if fits => parts.push(part),
            _ => return None,
        }
    }
    Some(parts)
}

/// An estimate, which spares most passes that would fail. It must be right about depth and pictures, because vello
/// draws wrongly, and not nothing, when those run over.
fn is_expected_to_fit(ops: &[GpuOp], view: PixelView) -> bool {
    let (mut words, mut tiles, mut spilled) = (0.0, 0.0, 0.0);
    let (mut elements, mut gradients, mut layer_ends, mut depth) = (0, 0, 0, 0);
    let (mut pictures, mut picture_area) = (FxHashSet::default(), 0);
    for (_, op) in view.cull(ops) {
        let seen = placed_bounds(op.bounds, view.transform).intersect(view.rect());
        // In whole numbers, since `floor` and `ceil` are calls on many targets.
        let [left, top, right, bottom] = [seen.x0, seen.y0, seen.x1, seen.y1].map(|side| side as u32);
        let cells = |side: u32| f64::from(right / side - left / side + 1) * f64::from(bottom / side - top / side + 1);
        let own_tiles = cells(TILE);
        tiles += own_tiles;
        words += cells(BIN) + f64::from(draw_tag(op).info_size());
        elements += op.shape().map_or(0, |shape| shape.path.elements().len());
        layer_ends += op.nesting().unsigned_abs();
        match op.paint() {
            Some(OpPaint::Picture(picture, _)) if pictures.insert(picture.image.data.id()) => {
                if picture.image.width.max(picture.image.height) > ATLAS_SIDE {
                    return false;
                }
                picture_area += picture.area();
            }
            Some(OpPaint::Gradient(..)) => gradients += 1,
            _ => {}
        }
        match &op.kind {
            OpKind::Draw(..) => {}
            OpKind::Glyphs(text, _) => elements += ELEMENTS_PER_GLYPH * text.glyphs_in(view).count(),
            OpKind::Push(_) => {
                depth += 1;
                spilled += if depth > FREE_DEPTH { own_tiles } else { 0.0 };
                if depth > MAX_DEPTH {
                    return false;
                }
            }
            OpKind::Pop => depth -= 1,
        }
    }
    words <= MAX_WORDS
        && elements <= MAX_ELEMENTS
        && gradients <= MAX_GRADIENTS
        && layer_ends <= MAX_LAYER_ENDS
        && tiles <= MAX_TILES
        && spilled <= MAX_SPILLED_TILES
        && picture_area <= MAX_PICTURE_AREA
}

fn draw_tag(op: &GpuOp) -> DrawTag {
    match op.paint() {
        None if op.nesting() > 0 => DrawTag::BEGIN_CLIP,
        None => DrawTag::END_CLIP,
        Some(OpPaint::Solid(_)) => DrawTag::COLOR,
        Some(OpPaint::Gradient(gradient, _)) if matches!(gradient.kind, GradientKind::Linear(_)) => {
            DrawTag::LINEAR_GRADIENT
        }
        Some(OpPaint::Gradient(..)) => DrawTag::RADIAL_GRADIENT,
        Some(OpPaint::Picture(..)) => DrawTag::IMAGE,
    }
}

/// Whether an encoded scene is within the limits that vello does not check. Colour glyphs, dashes and round joins can
/// multiply an op far beyond the estimate, and a pass with too many segments is slow even to fail.
pub fn is_safe_to_run(scene: &Scene) -> bool {
    let encoding = scene.encoding();
    let words: u32 = encoding.draw_tags.iter().map(|tag| tag.info_size()).sum();
    let gradients = encoding.resources.patches.iter().filter(|patch| matches!(patch, Patch::Ramp { .. })).count();
    f64::from(words) <= MAX_WORDS
        && gradients <= MAX_GRADIENTS
        && encoding.n_clips as usize <= MAX_LAYER_ENDS
        && encoding.n_path_segments as usize <= 2 * MAX_ELEMENTS
}
