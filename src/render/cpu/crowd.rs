//! A fast path for a band that holds only a crowd of small or thin shapes, each of one colour, on an opaque ground.
//!
//! There, vello_cpu spends most of its time cutting outlines into tiles and sorting them. This finds the same coverage
//! without either. One SIMD vector is a column of 16 rows, and the band is four *strips* of such columns. An edge adds
//! to each column that it crosses how much more of it lies right of the edge than of the column before. A running sum
//! from left to right then gives the coverage, which is blended at once.

use std::ops::Range;

use peniko::{Color, Fill, Style};
use vello_common::fearless_simd::prelude::*;
use vello_common::fearless_simd::{Level, dispatch, f32x16, i32x16, u32x16};

use super::CpuOp;
use super::band::RowBand;
use super::crowd_edges::{GROUP, LANES, ShapeEdges, StripColumn, StripEdges};
use super::outlines::OpOutlines;
use crate::display::placed_bounds;
use crate::render::outline::TracedShape;
use crate::render::plan::{OpKind, OpPaint};

/// Fewer shapes do not pay for turning columns into rows.
const MIN_SHAPES: usize = 16;
/// vello_cpu is faster inside wide fills, and skips what they hide. Two as wide as the band are allowed besides.
const MAX_MEAN_FILL_WIDTH: f64 = 128.0;

struct CrowdShape<'a> {
    outline: TracedShape<'a>,
    paint: ShapePaint,
    /// It covers nothing above or below these rows of the band.
    rows: Range<f32>,
}

/// How a shape's coverage is blended.
#[derive(Clone, Copy)]
struct ShapePaint {
    /// The colour without its alpha.
    pixel: u32,
    /// The alpha, up to 256.
    weight: f32,
    rule: Fill,
    /// The shape covers nothing left of this column.
    left: usize,
}

/// Memory for drawing crowds.
#[derive(Default)]
pub struct CrowdPainter {
    edges: StripEdges,
    /// The shapes that have edges in the strip.
    shapes: Vec<(ShapePaint, ShapeEdges)>,
    /// RGBA8.
    pixels: Vec<StripColumn<u32>>,
    /// The same as rows. One long copy to the output is several times quicker than writing to 16 places in it at once.
    rows: Vec<u8>,
    /// Changes of coverage. They count from the shape's left, so that all shapes reuse the same few lines of the
    /// processor's cache. They are all zero between shapes.
    deltas: Vec<StripColumn<f32>>,
}

impl CrowdPainter {
    /// Draws the band if it is a crowd, and says whether it was.
    pub fn try_paint(&mut self, level: Level, band: &mut RowBand<'_>, ops: &[CpuOp], outlines: &OpOutlines) -> bool {
        let Some(background) = band.background.filter(|background| background.components[3] >= 1.0) else {
            return false;
        };
        let Some(shapes) = as_crowd(band, ops, outlines) else { return false };
        let columns = (band.view.width as usize + GROUP).next_multiple_of(LANES);
        self.deltas.resize(columns, StripColumn::default());
        self.pixels.resize(columns, StripColumn::default());
        self.rows.resize(LANES * band.view.width as usize * 4, 0);
        dispatch!(level, simd => self.paint(simd, band, background, &shapes));
        true
    }

    // All that uses SIMD is inlined into `dispatch!`, which compiles it once for each level.
    #[inline(always)]
    fn paint<S: Simd>(&mut self, simd: S, band: &mut RowBand<'_>, background: Color, shapes: &[CrowdShape<'_>]) {
        let width = band.view.width as usize;
        for (strip, rows) in band.pixels.chunks_mut(LANES * width * 4).enumerate() {
            let top = (strip * LANES) as f32;
            // All edges are listed first, because the processor could not guess the length of a loop that waited for that.
            self.edges.clear();
            self.shapes.clear();
            for shape in shapes.iter().filter(|shape| shape.rows.end > top && shape.rows.start < top + LANES as f32) {
                let corner = [shape.paint.left as f32, band.top as f32 + top];
                let listed = self.edges.add(simd, shape.outline, corner, (width - shape.paint.left) as f32);
                self.shapes.extend((!listed.edges.is_empty()).then_some((shape.paint, listed)));
            }
            self.pixels.fill(StripColumn([opaque_pixel(background); LANES]));
            for (paint, ShapeEdges { edges, columns }) in &self.shapes {
                self.edges.add_deltas(simd, edges.clone(), &mut self.deltas);
                self.deltas[columns.end..][..GROUP - 1].fill(StripColumn::default());
                blend(simd, *paint, &mut self.deltas[columns.clone()], &mut self.pixels[paint.left + columns.start..]);
            }
            write_rows(simd, &self.pixels, &mut self.rows, width);
            rows.copy_from_slice(&self.rows[..rows.len()]);
        }
    }
}

/// The band's shapes, if they are a crowd.
fn as_crowd<'a>(band: &RowBand<'_>, ops: &[CpuOp], outlines: &'a OpOutlines) -> Option<Vec<CrowdShape<'a>>> {
    let (width, mut filled, mut shapes) = (f64::from(band.view.width), 0.0, Vec::new());
    for (index, op) in band.view.cull(ops) {
        let OpKind::Draw(shape, OpPaint::Solid(color)) = &op.kind else { return None };
        // The corners of a flattened curve stand out from it a little.
        let bounds = placed_bounds(op.bounds, band.view.transform).inflate(1.0, 1.0);
        if matches!(shape.style, Style::Fill(_)) {
            filled += bounds.width().min(width);
        }
        let (outline, weight) = (outlines.get(index), color.components[3].min(1.0) * 256.0);
        let paint =
            ShapePaint { pixel: opaque_pixel(*color), weight, rule: outline.rule, left: bounds.x0.min(width) as usize };
        shapes.push(CrowdShape { outline, paint, rows: bounds.y0 as f32..bounds.y1 as f32 });
    }
    (shapes.len() >= MIN_SHAPES && filled <= shapes.len() as f64 * MAX_MEAN_FILL_WIDTH + 2.0 * width).then_some(shapes)
}

/// Blends a shape's colour into the pixels by the deltas of its edges, and clears those.
#[inline(always)]
fn blend<S: Simd>(simd: S, paint: ShapePaint, deltas: &mut [StripColumn<f32>], pixels: &mut [StripColumn<u32>]) {
    /// Two channels at a time, each with room for a product with a weight of up to 256.
    const PAIR: u32 = 0x00ff_00ff;
    const HALVES: u32 = 0x0080_0080;
    let color = u32x16::splat(simd, paint.pixel);
    let (even, odd) = (color & PAIR, (color >> 8) & PAIR);
    let mut winding = f32x16::splat(simd, 0.0);
    for (delta, pixel) in deltas.iter_mut().zip(pixels) {
        winding += f32x16::simd_from(simd, std::mem::take(delta).0);
        let coverage = match paint.rule {
            Fill::NonZero => winding.abs().min(1.0),
            Fill::EvenOdd => (winding - (winding * 0.5).round_ties_even() * 2.0).abs(),
        };
        let weight: u32x16<S> = coverage.mul_add(paint.weight, 0.5).to_int::<i32x16<S>>().bitcast();
        let old = u32x16::simd_from(simd, pixel.0);
        let (old_even, old_odd) = (old & PAIR, (old >> 8) & PAIR);
        // A negative difference borrows from the other channel, and the sum pays that back.
        let new_even = (old_even << 8) + (even - old_even) * weight + HALVES;
        let new_odd = (old_odd << 8) + (odd - old_odd) * weight + HALVES;
        pixel.0 = (((new_even >> 8) & PAIR) | (new_odd & !PAIR)).to_array();
    }
}

/// Turns a strip's columns into rows of `width` pixels, a square at a time.
#[inline(always)]
fn write_rows<S: Simd>(simd: S, strip: &[StripColumn<u32>], rows: &mut [u8], width: usize) {
    for (index, columns) in strip.as_chunks::<LANES>().0.iter().take(width.div_ceil(LANES)).enumerate() {
        let mut square = [u32x16::splat(simd, 0); LANES];
        for (vector, column) in square.iter_mut().zip(columns) {
            *vector = u32x16::simd_from(simd, column.0);
        }
        // Four perfect shuffles transpose a square of side 2⁴.
        let square = shuffled(shuffled(shuffled(shuffled(square))));
        let rows = rows.chunks_exact_mut(width * 4).map(|row| &mut row[index * LANES * 4..]);
        for (row, vector) in rows.zip(&square) {
            match row.first_chunk_mut::<{ LANES * 4 }>() {
                Some(whole) => vector.to_bytes().store_slice(whole),
                None => write_row_end(row, vector),
            }
        }
    }
}

#[cold]
#[inline(never)]
fn write_row_end(row: &mut [u8], pixels: &[u32; LANES]) {
    row.copy_from_slice(&bytemuck::bytes_of(pixels)[..row.len()]);
}

#[inline(always)]
fn shuffled<S: Simd>(square: [u32x16<S>; LANES]) -> [u32x16<S>; LANES] {
    let mut shuffled = square;
    for index in 0..LANES / 2 {
        (shuffled[2 * index], shuffled[2 * index + 1]) = square[index].interleave(square[index + LANES / 2]);
    }
    shuffled
}

fn opaque_pixel(color: Color) -> u32 {
    u32::from_ne_bytes(color.with_alpha(1.0).to_rgba8().to_u8_array())
}
