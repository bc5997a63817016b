//! The blur of a rounded box, worked out directly and not by drawing and filtering it.
//!
//! A Gaussian blur of a rectangle is the product of two blurred bars, and a blurred bar is a difference of error
//! functions. A rounded box is a stack of thin rectangles, so its blur is a short sum of such products.
//!
//! The picture is made in the box's own frame, with cells that are a fixed share of the blur's width. So it is the same
//! picture wherever the box moves, however it turns and whatever the zoom, and equal boxes share it.

use std::f64::consts::{FRAC_PI_2, SQRT_2};
use std::sync::Arc;

use kurbo::{Affine, Rect, Shape, Vec2};
use peniko::{Color, Fill};
use rustc_hash::FxHashSet;

use super::cache::Cache;
use super::rounded_box::RoundedBox;
use super::{DrawOp, OpKind, OpPaint, PlanBackend, Shared, StyledPath};
use crate::display::BLUR_REACH;

/// With so many, bilinear sampling is right to within a level.
const CELLS_PER_SIGMA: f64 = 3.0;
/// The variance that bilinear sampling adds by itself, in cells.
const SAMPLING_VARIANCE: f64 = 1.0 / 6.0;
const MARGIN: f64 = BLUR_REACH * CELLS_PER_SIGMA + 1.0;
/// A narrower blur, in the pixels that it is drawn on, would have many more cells than those.
const MIN_SIGMA: f64 = 2.0;
const MAX_SIDE: f64 = 2048.0;
/// For one picture, and for all of a frame's. Past these, a general blur is quicker.
const MAX_CELLS: f64 = 1e6;
const MAX_CELLS_PER_FRAME: f64 = 16e6;
/// Lengths are rounded to this many parts of a cell, so that a zoom's rounding errors find the same picture.
const PARTS_PER_CELL: f64 = 64.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BoxBlurKey {
    /// Half the width, half the height and the radius, in parts of a cell.
    lengths: [u32; 3],
    /// Premultiplied.
    color: [u8; 4],
}

pub struct BoxBlurs<P> {
    pictures: Cache<BoxBlurKey, Arc<P>>,
    /// This frame's pictures, and their cells in all.
    used: FxHashSet<BoxBlurKey>,
    cells: f64,
}

impl<P> Default for BoxBlurs<P> {
    fn default() -> Self {
        Self { pictures: Cache::default(), used: FxHashSet::default(), cells: 0.0 }
    }
}

/// A blurred box.
pub struct BoxBlur {
    pub shape: RoundedBox,
    pub color: Color,
    /// In output pixels, as is `sigma`.
    pub offset: Vec2,
    pub sigma: f64,
    /// Whether the box itself is drawn over it, opaque, so that what lies under that can be left out.
    pub is_under_box: bool,
}

impl<P> BoxBlurs<P> {
    /// For pixels that are `pixel` output pixels wide. `None` if a general blur is to draw it.
    pub fn op(&mut self, blur: &BoxBlur, pixel: f64, backend: &mut impl PlanBackend<Picture = P>) -> Option<DrawOp<P>> {
        let RoundedBox { rect, radius, transform } = blur.shape;
        let cell = blur.sigma / CELLS_PER_SIGMA / transform.determinant().abs().sqrt();
        let lengths = [rect.width() / 2.0, rect.height() / 2.0, radius]
            .map(|length| (length / cell * PARTS_PER_CELL).round() as u32);
        let key = BoxBlurKey { lengths, color: blur.color.premultiply().to_rgba8().to_u8_array() };
        let half = key.half_size();
        let whole = Rect::new(-half.x, -half.y, half.x, half.y);
        let added = if self.used.contains(&key) { 0.0 } else { whole.area() };
        // A box of a few parts of a cell would be rounded by too much of itself.
        if blur.sigma < MIN_SIGMA * pixel
            || f64::from(lengths[0].min(lengths[1])) < PARTS_PER_CELL / 2.0
            || whole.size().max_side() > MAX_SIDE
            || whole.area() > MAX_CELLS
            || self.cells + added > MAX_CELLS_PER_FRAME
        {
            return None;
        }
        self.used.insert(key);
        self.cells += added;
        let make =
            |key: &BoxBlurKey| Arc::new(backend.upload(key.pixels(), whole.width() as u32, whole.height() as u32));
        let paint = OpPaint::Picture(self.pictures.get_or_make(key, make).clone(), Affine::translate(-half));

        let to_output =
            (transform.pre_translate(rect.center().to_vec2()) * Affine::scale(cell)).then_translate(blur.offset);
        let mut path = whole.to_path(0.0);
        // The largest rectangle in the box, less some pixels for the soft edges of both.
        let inset = 0.3 * radius + CELLS_PER_SIGMA * cell;
        let hidden = (to_output.inverse() * transform).transform_rect_bbox(rect.inset(-inset)).intersect(whole).trunc();
        if blur.is_under_box && rect.size().min_side() > 2.0 * inset && hidden.size().min_side() > 0.0 {
            path.extend(hidden.path_elements(0.0));
        }
        let shape = StyledPath { path: Shared(Arc::new(path)), transform: to_output, style: Fill::EvenOdd.into() };
        Some(DrawOp { bounds: to_output.transform_rect_bbox(whole), kind: OpKind::Draw(shape, paint) })
    }

    pub fn end_frame(&mut self) {
        self.pictures.end_frame();
        self.used.clear();
        self.cells = 0.0;
    }
}

impl BoxBlurKey {
    fn cells(&self) -> [f64; 3] {
        self.lengths.map(|length| f64::from(length) / PARTS_PER_CELL)
    }

    /// Half of the picture's size, in whole cells.
    fn half_size(&self) -> Vec2 {
        let [across, down, _] = self.cells();
        Vec2::new(across + MARGIN, down + MARGIN).ceil()
    }

    /// Rows of premultiplied RGBA8.
    fn pixels(&self) -> Vec<u8> {
        let (columns, quarter) = (self.half_size().x as usize, self.quarter());
        let shades: Vec<_> =
            (0..=255).map(|alpha| self.color.map(|part| ((u32::from(part) * alpha + 127) / 255) as u8)).collect();
        let shade = |alpha: &f32| shades[((alpha * 255.0 + 0.5) as usize).min(255)];
        let mut pixels = Vec::with_capacity(4 * quarter.len());
        for row in quarter.chunks(columns).rev().chain(quarter.chunks(columns)) {
            pixels.extend(row.iter().rev().map(shade));
            pixels.extend(row.iter().map(shade));
        }
        pixels.into_flattened()
    }

    /// The alpha of the lower right quarter, in rows.
    fn quarter(&self) -> Vec<f32> {
        let ([across, down, radius], half) = (self.cells(), self.half_size());
        let (columns, rows) = (half.x as usize, half.y as usize);
        let spread = (CELLS_PER_SIGMA.powi(2) - SAMPLING_VARIANCE).sqrt() * SQRT_2;
        // The blur, at a cell's centre, of a bar from `-end` to `end`.
        let bar = |end: f64, cell: usize| {
            let edge = |distance: f64| libm::erff((distance / spread) as f32);
            (edge(end - (cell as f64 + 0.5)) + edge(end + (cell as f64 + 0.5))) / 2.0
        };
        let (mut alpha, mut profile) = (vec![0.0; columns * rows], vec![0.0; columns]);
        // Adds the rectangle between two heights, and its mirror image above the middle.
        let mut add = |top: f64, bottom: f64, half_width: f64| {
            profile.iter_mut().enumerate().for_each(|(x, share)| *share = bar(half_width, x));
            let near = (top - 1.5 * MARGIN) as usize..rows.min((bottom + 1.5 * MARGIN) as usize);
            for y in near {
                let weight = bar(bottom, y) - bar(top, y);
                alpha[y * columns..].iter_mut().zip(&profile).for_each(|(sum, share)| *sum += weight * share);
            }
        };
        add(0.0, down - radius, across);
        // The corners are stairs of half a cell, each as wide as the arc is at its middle.
        let stairs = (2.0 * FRAC_PI_2 * radius).ceil();
        for stair in 0..stairs as u32 {
            let angle = |part: f64| (f64::from(stair) + part) / stairs * FRAC_PI_2;
            let height = |part| down - radius + radius * angle(part).sin();
            add(height(0.0), height(1.0), across - radius + radius * angle(0.5).cos());
        }
        alpha
    }
}
