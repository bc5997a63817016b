//! The edges of a crowd in one strip, and the changes of coverage that they make.
//!
//! Everything here is inlined into the `dispatch!` of `crowd.rs`, which compiles it once for each level of SIMD.

use std::ops::Range;

use vello_common::fearless_simd::prelude::*;
use vello_common::fearless_simd::{f32x16, i32x16};

use crate::render::outline::{READ_AHEAD, TracedShape};

/// The lanes of a vector: the rows of a strip, or as many edges.
pub const LANES: usize = 16;
const LANE_NUMBERS: [f32; LANES] = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
/// An edge that rises by less than this many pixels covers nothing.
const MIN_RISE: f32 = 1e-6;
/// A vertical edge is taken to lean by this many pixels, so that it needs no case of its own.
const MIN_RUN: f32 = 1.0 / 1024.0;
/// More than `MIN_RUN` and the rounding of any coordinate together.
const SLACK: f32 = 1.0 / 64.0;
/// Columns are visited in groups of this many, so an edge may write to one fewer past its last.
pub const GROUP: usize = 2;

/// A value for each row of a strip.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct StripColumn<T>(pub [T; LANES]);

/// A list for each field, which is longer than `count`, so that a vector of edges can be stored at once.
#[derive(Default)]
pub struct StripEdges {
    count: usize,
    /// From the strip's top.
    tops: Vec<f32>,
    bottoms: Vec<f32>,
    /// At the top, from the edge's first column.
    xs: Vec<f32>,
    slopes: Vec<f32>,
    /// 1 if it runs down, else -1.
    signs: Vec<f32>,
    first_columns: Vec<i32>,
    /// One past the last column whose coverage differs from that of the column before.
    end_columns: Vec<i32>,
}

/// Where a shape's edges are among those of a strip, and the columns that they change.
pub struct ShapeEdges {
    pub edges: Range<usize>,
    pub columns: Range<usize>,
}

impl StripEdges {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds the edges that cross the strip whose corner is at `left` and `top`. Columns count from there, up to `width`.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, shape: TracedShape<'_>, [left, top]: [f32; 2], width: f32) -> ShapeEdges {
        let first = self.count;
        if self.tops.len() < first + shape.count + LANES {
            self.grow(first + shape.count + LANES);
        }
        let (mut leftmost, mut rightmost) = (f32x16::splat(simd, width), f32x16::splat(simd, 0.0));
        for start in (0..shape.count).step_by(LANES) {
            let (xs, ys) = (&shape.xs[start..][..READ_AHEAD], &shape.ys[start..][..READ_AHEAD]);
            let (from_y, to_y) =
                (f32x16::from_slice(simd, &ys[..LANES]) - top, f32x16::from_slice(simd, &ys[1..]) - top);
            let (upper, lower, rise) = (from_y.min(to_y), from_y.max(to_y), to_y - from_y);
            // The NaNs between polygons fail the test of the rise.
            let crosses = rise.abs().simd_ge(MIN_RISE)
                & lower.simd_gt(0.0)
                & upper.simd_lt(LANES as f32)
                & f32x16::simd_from(simd, LANE_NUMBERS).simd_lt((shape.count - start) as f32);
            let lanes = crosses.to_bitmask();
            if lanes == 0 {
                continue;
            }
            let (from_x, to_x) =
                (f32x16::from_slice(simd, &xs[..LANES]) - left, f32x16::from_slice(simd, &xs[1..]) - left);
            let (x, slope) = (rise.simd_gt(0.0).select(from_x, to_x), (to_x - from_x) / rise);
            let (entry, exit) =
                ((-upper).max(0.0).mul_add(slope, x), (lower.min(LANES as f32) - upper).mul_add(slope, x));
            let first_column = entry.min(exit).max(0.0).min(width).trunc();
            let end_column = (entry.max(exit) + (2.0 + SLACK)).max(1.0).min(width + 1.0);
            leftmost = crosses.select(leftmost.min(first_column), leftmost);
            rightmost = crosses.select(rightmost.max(end_column), rightmost);

            let room = self.count..self.count + LANES;
            upper.compress(crosses).store_slice(&mut self.tops[room.clone()]);
            lower.compress(crosses).store_slice(&mut self.bottoms[room.clone()]);
            (x - first_column).compress(crosses).store_slice(&mut self.xs[room.clone()]);
            slope.compress(crosses).store_slice(&mut self.slopes[room.clone()]);
            f32x16::splat(simd, 1.0).copysign(rise).compress(crosses).store_slice(&mut self.signs[room.clone()]);
            first_column.compress(crosses).to_int::<i32x16<S>>().store_slice(&mut self.first_columns[room.clone()]);
            end_column.compress(crosses).to_int::<i32x16<S>>().store_slice(&mut self.end_columns[room]);
            self.count += lanes.count_ones() as usize;
        }
        let columns = leftmost.reduce_min() as u16 as usize..rightmost.reduce_max() as u16 as usize;
        ShapeEdges { edges: first..self.count, columns }
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        for list in [&mut self.tops, &mut self.bottoms, &mut self.xs, &mut self.slopes, &mut self.signs] {
            list.resize(2 * count, 0.0);
        }
        self.first_columns.resize(2 * count, 0);
        self.end_columns.resize(2 * count, 0);
    }

    /// Adds to each column that an edge crosses how much more of it lies right of the edge than of the column before.
    #[inline(always)]
    pub fn add_deltas<S: Simd>(&self, simd: S, edges: Range<usize>, deltas: &mut [StripColumn<f32>]) {
        let row_top = f32x16::simd_from(simd, LANE_NUMBERS);
        let (tops, bottoms) = (&self.tops[edges.clone()], &self.bottoms[edges.clone()]);
        let (xs, slopes, signs) = (&self.xs[edges.clone()], &self.slopes[edges.clone()], &self.signs[edges.clone()]);
        let (first_columns, end_columns) = (&self.first_columns[edges.clone()], &self.end_columns[edges]);
        for edge in 0..tops.len() {
            let (top, bottom, x, slope) = (tops[edge], bottoms[edge], xs[edge], slopes[edge]);
            // In each row the edge runs for `run` columns from `low`, and the distances below count from there.
            let (upper, lower) = (row_top.max(top).min(bottom), (row_top + 1.0).max(top).min(bottom));
            let (upper_x, lower_x) = ((upper - top).mul_add(slope, x), (lower - top).mul_add(slope, x));
            let (low, run) = (upper_x.min(lower_x), (lower_x - upper_x).abs().max(MIN_RUN));
            let rise_per_run = (lower - upper) * signs[edge] / run;

            let (first, end) = (first_columns[edge] as usize, end_columns[edge] as usize);
            let (mut right, mut before) = (-low, f32x16::splat(simd, 0.0));
            let mut enters = right.max(0.0).min(run);
            for group in deltas[first..end + GROUP - 1].as_chunks_mut::<GROUP>().0 {
                for delta in group {
                    right += 1.0;
                    let leaves = right.max(0.0).min(run);
                    // The part of the edge left of the pixel covers all its width, and the part inside it a trapezium.
                    let covered = (leaves - enters).mul_add((enters + leaves).mul_add(-0.5, right), enters);
                    delta.0 = (covered - before).mul_add(rise_per_run, f32x16::simd_from(simd, delta.0)).to_array();
                    (enters, before) = (leaves, covered);
                }
            }
        }
    }
}
