//! A fast path for a band that holds only a crowd of small or thin shapes, each of one colour, on an opaque ground.
//!
//! There, vello_cpu spends most of its time cutting outlines into tiles and sorting them. This finds the same coverage
//! without either. One SIMD vector is a column of 16 rows, and the band is four *strips* of such columns. An edge adds
//! to each column that it crosses how much more of it lies right of the edge than of the column before. A running sum
//! from left to right then gives the coverage, which is blended at once.

use std::ops::Range;

use kurbo::Point;
use peniko::{Color, Fill, Style};
use vello_common::fearless_simd::prelude::*;
use vello_common::fearless_simd::{Level, dispatch, f32x16, i32x16, u32x16};

use super::band::RowBand;
use super::{BAND_HEIGHT, CpuOp};
use crate::render::outline::Polygons;
use crate::render::plan::{OpKind, OpPaint};

const ROWS: usize = 16;
const STRIPS: usize = BAND_HEIGHT as usize / ROWS;
/// Fewer shapes do not pay for turning columns into rows.
const MIN_SHAPES: usize = 16;
/// vello_cpu is faster inside wide fills, and skips what they hide. Two as wide as the band are allowed besides.
const MAX_MEAN_FILL_WIDTH: f64 = 128.0;
/// An edge that rises by less than this many pixels covers nothing.
const MIN_RISE: f32 = 1e-6;
/// A vertical edge is taken to lean by this many pixels, so that it needs no case of its own.
const MIN_RUN: f32 = 1.0 / 1024.0;
const ROW_TOPS: [f32; ROWS] = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct StripColumn<T>([T; ROWS]);

struct CrowdShape {
    /// Its index among the ops and their outlines.
    index: usize,
    color: Color,
    /// It covers nothing left of this column.
    left: usize,
}

/// An edge, and the columns that it crosses in one strip.
struct StripEdge {
    strip: usize,
    columns: Range<usize>,
    /// From the strip's top.
    top: f32,
    bottom: f32,
    /// At `top`, from the first of the columns.
    x: f32,
    slope: f32,
    /// 1 if it runs down, else -1.
    sign: f32,
}

/// Memory for drawing crowds.
#[derive(Default)]
pub struct CrowdPainter {
    shapes: Vec<CrowdShape>,
    /// Those of one shape.
    edges: Vec<StripEdge>,
    /// RGBA8, strip by strip.
    pixels: Vec<StripColumn<u32>>,
    /// Changes of coverage, strip by strip. They count from the shape's left, so that all shapes reuse the same few
    /// lines of the processor's cache. They are all zero between shapes.
    deltas: Vec<StripColumn<f32>>,
    /// How many columns a strip takes in `pixels` and in `deltas`.
    stride: usize,
}

impl CrowdPainter {
    /// Draws the band if it is a crowd, and says whether it was.
    pub fn try_paint(&mut self, level: Level, band: &mut RowBand<'_>, ops: &[CpuOp], outlines: &[Polygons]) -> bool {
        let Some(background) = band.background.filter(|background| background.components[3] >= 1.0) else {
            return false;
        };
        if !self.gather(band, ops) {
            return false;
        }
        self.stride = (band.view.width as usize + 1).next_multiple_of(ROWS);
        self.deltas.resize(STRIPS * self.stride, StripColumn::default());
        self.pixels.resize(STRIPS * self.stride, StripColumn::default());
        dispatch!(level, simd => self.paint(simd, band, background, outlines));
        true
    }

    /// Lists the band's shapes, and says whether they are a crowd.
    fn gather(&mut self, band: &RowBand<'_>, ops: &[CpuOp]) -> bool {
        self.shapes.clear();
        let (width, mut filled) = (f64::from(band.view.width), 0.0);
        for (index, op) in band.view.cull(ops) {
            let OpKind::Draw(shape, OpPaint::Solid(color)) = &op.kind else { return false };
            let bounds = band.view.transform.transform_rect_bbox(op.bounds);
            if matches!(shape.style, Style::Fill(_)) {
                filled += bounds.width().min(width);
            }
            // The corners of a flattened curve stand out from it a little.
            self.shapes.push(CrowdShape { index, color: *color, left: (bounds.x0 - 1.0).min(width) as usize });
        }
        self.shapes.len() >= MIN_SHAPES && filled <= self.shapes.len() as f64 * MAX_MEAN_FILL_WIDTH + 2.0 * width
    }

    // All that uses SIMD is inlined into `dispatch!`, which compiles it once for each level.
    #[inline(always)]
    fn paint<S: Simd>(&mut self, simd: S, band: &mut RowBand<'_>, background: Color, outlines: &[Polygons]) {
        self.pixels.fill(StripColumn([opaque_pixel(background); ROWS]));
        let shapes = std::mem::take(&mut self.shapes);
        for shape in &shapes {
            let outline = &outlines[shape.index];
            // Two passes, because the processor could not guess the length of a loop that waited for all this arithmetic.
            self.list_edges(outline, shape.left, band);
            let touched = self.add_deltas(simd);
            self.blend(simd, shape, outline.rule, touched);
        }
        self.shapes = shapes;
        self.write_rows(simd, band.pixels, band.view.width as usize);
    }

    #[inline(always)]
    fn list_edges(&mut self, outline: &Polygons, left: usize, band: &RowBand<'_>) {
        self.edges.clear();
        let corner = Point::new(left as f64, band.top);
        let (width, height) = (band.view.width as f32 - left as f32, band.view.height as f32);
        let place = |point: &Point| [(point.x - corner.x) as f32, (point.y - corner.y) as f32];
        for polygon in outline.polygons() {
            let Some(mut from) = polygon.last().map(place) else { continue };
            for point in polygon {
                let to = place(point);
                let (top, bottom) = (least(from[1], to[1]), most(from[1], to[1]));
                if bottom > 0.0 && top < height && bottom - top >= MIN_RISE {
                    self.list_edge(from, to, width);
                }
                from = to;
            }
        }
    }

    #[inline(always)]
    fn list_edge(&mut self, from: [f32; 2], to: [f32; 2], width: f32) {
        let (top, bottom) = (least(from[1], to[1]), most(from[1], to[1]));
        let x = if from[1] < to[1] { from[0] } else { to[0] };
        let (slope, sign) = ((to[0] - from[0]) / (to[1] - from[1]), 1.0_f32.copysign(to[1] - from[1]));
        let column = |x: f32| least(x, width) as u16 as usize;
        let (first_strip, last_strip) = (top as u16 as usize / ROWS, (bottom as u16 as usize / ROWS).min(STRIPS - 1));
        for strip in first_strip..last_strip + 1 {
            let strip_top = f32::from((strip * ROWS) as u16);
            let (top, bottom) = (top - strip_top, bottom - strip_top);
            let (entry, exit) = (x + most(-top, 0.0) * slope, x + (least(bottom, ROWS as f32) - top) * slope);
            let columns = column(least(entry, exit))..column(most(entry, exit) + 1.0);
            let x = x - f32::from(columns.start as u16);
            self.edges.push(StripEdge { strip, columns, top, bottom, x, slope, sign });
        }
    }

    /// Adds each edge's deltas to its columns, and the rest of its height to the next. Returns each strip's columns.
    #[inline(always)]
    fn add_deltas<S: Simd>(&mut self, simd: S) -> [Range<usize>; STRIPS] {
        let mut touched = [const { Range { start: usize::MAX, end: 0 } }; STRIPS];
        let row_top = f32x16::simd_from(simd, ROW_TOPS);
        for &StripEdge { strip, ref columns, top, bottom, x, slope, sign } in &self.edges {
            touched[strip] = touched[strip].start.min(columns.start)..touched[strip].end.max(columns.end);
            // In each row the edge runs from `low` to `high`.
            let (upper, lower) = (row_top.max(top).min(bottom), (row_top + 1.0).max(top).min(bottom));
            let (upper_x, lower_x) = ((upper - top) * slope + x, (lower - top) * slope + x);
            let low = upper_x.min(lower_x);
            let high = upper_x.max(lower_x).max(low + MIN_RUN);
            let rise = (lower - upper) * sign;
            let rise_per_run = rise / (high - low).max(MIN_RUN / 2.0);

            let deltas = &mut self.deltas[strip * self.stride..][columns.start..columns.end + 1];
            let Some((last, crossed)) = deltas.split_last_mut() else { continue };
            let mut right = f32x16::splat(simd, 0.0);
            let (mut enters, mut before) = (right.max(low).min(high), right);
            for delta in crossed {
                right += 1.0;
                let leaves = right.max(low).min(high);
                // The part of the edge left of the pixel covers all its width, and the part inside it a trapezium.
                let covered = (enters - low + (leaves - enters) * (right - (enters + leaves) * 0.5)) * rise_per_run;
                delta.0 = (f32x16::simd_from(simd, delta.0) + (covered - before)).to_array();
                (enters, before) = (leaves, covered);
            }
            last.0 = (f32x16::simd_from(simd, last.0) + (rise - before)).to_array();
        }
        touched
    }

    /// Blends a shape's colour into the pixels by the deltas of its edges, and clears those.
    #[inline(always)]
    fn blend<S: Simd>(&mut self, simd: S, shape: &CrowdShape, rule: Fill, touched: [Range<usize>; STRIPS]) {
        /// Two channels at a time, each with room for a product with a weight of up to 256.
        const PAIR: u32 = 0x00ff_00ff;
        const HALVES: u32 = 0x0080_0080;
        let color = u32x16::splat(simd, opaque_pixel(shape.color));
        let (even, odd) = (color & PAIR, (color >> 8) & PAIR);
        let full_weight = shape.color.components[3].min(1.0) * 256.0;
        for (strip, touched) in touched.into_iter().enumerate() {
            if touched.start > touched.end {
                continue;
            }
            let deltas = &mut self.deltas[strip * self.stride..];
            let pixels = &mut self.pixels[strip * self.stride + shape.left..];
            deltas[touched.end] = StripColumn::default();
            let mut winding = f32x16::splat(simd, 0.0);
            for (delta, pixel) in deltas[touched.clone()].iter_mut().zip(&mut pixels[touched]) {
                winding += f32x16::simd_from(simd, std::mem::take(delta).0);
                let coverage = match rule {
                    Fill::NonZero => winding.abs().min(1.0),
                    Fill::EvenOdd => (winding - (winding * 0.5).round_ties_even() * 2.0).abs(),
                };
                let weight: u32x16<S> = (coverage * full_weight + 0.5).to_int::<i32x16<S>>().bitcast();
                let old = u32x16::simd_from(simd, pixel.0);
                let (old_even, old_odd) = (old & PAIR, (old >> 8) & PAIR);
                // A negative difference borrows from the other channel, and the sum pays that back.
                let new_even = (old_even << 8) + (even - old_even) * weight + HALVES;
                let new_odd = (old_odd << 8) + (odd - old_odd) * weight + HALVES;
                pixel.0 = (((new_even >> 8) & PAIR) | (new_odd & !PAIR)).to_array();
            }
        }
    }

    /// Turns the columns into rows of `width` pixels, a square at a time.
    #[inline(always)]
    fn write_rows<S: Simd>(&self, simd: S, out: &mut [u8], width: usize) {
        for (strip, rows) in self.pixels.chunks(self.stride).zip(out.chunks_mut(ROWS * width * 4)) {
            for (index, columns) in strip.as_chunks::<ROWS>().0.iter().take(width.div_ceil(ROWS)).enumerate() {
                let mut square = [u32x16::splat(simd, 0); ROWS];
                for (vector, column) in square.iter_mut().zip(columns) {
                    *vector = u32x16::simd_from(simd, column.0);
                }
                // Four perfect shuffles transpose a square of side 2⁴.
                let square = shuffled(shuffled(shuffled(shuffled(square))));
                let rows = rows.chunks_exact_mut(width * 4).map(|row| &mut row[index * ROWS * 4..]);
                for (row, vector) in rows.zip(&square) {
                    match row.first_chunk_mut::<{ ROWS * 4 }>() {
                        Some(whole) => vector.to_bytes().store_slice(whole),
                        None => write_row_end(row, vector),
                    }
                }
            }
        }
    }
}

#[cold]
#[inline(never)]
fn write_row_end(row: &mut [u8], pixels: &[u32; ROWS]) {
    row.copy_from_slice(&bytemuck::bytes_of(pixels)[..row.len()]);
}

#[inline(always)]
fn shuffled<S: Simd>(square: [u32x16<S>; ROWS]) -> [u32x16<S>; ROWS] {
    let mut shuffled = square;
    for index in 0..ROWS / 2 {
        (shuffled[2 * index], shuffled[2 * index + 1]) = square[index].interleave(square[index + ROWS / 2]);
    }
    shuffled
}

/// `f32::min` and `f32::max` pay to order NaNs, which outlines do not have.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

fn opaque_pixel(color: Color) -> u32 {
    u32::from_ne_bytes(color.with_alpha(1.0).to_rgba8().to_u8_array())
}
