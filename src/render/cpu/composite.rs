//! Composites rows of premultiplied pixels through an upright rectangle.

use std::ops::Range;

use kurbo::Rect;

use crate::display::vectorized;
use crate::render::pixels::are_opaque;

pub type Pixel = [u8; 4];

/// How pixels are put on a band: how much of each, and in what way.
#[derive(Clone)]
pub struct Compositing {
    pub across: AxisCoverage,
    pub down: AxisCoverage,
    pub opacity: f32,
    /// Whether they are added to what is there, and not laid over it.
    pub adds: bool,
}

/// The pixels that a rectangle covers along one axis. Only the first and the last can be covered in part.
#[derive(Clone)]
pub struct AxisCoverage {
    pub pixels: Range<usize>,
    ends: [f32; 2],
}

impl Compositing {
    /// Lays pixels over what is in `rect`, which lies within the band.
    pub fn over(rect: Rect) -> Self {
        let (across, down) = (AxisCoverage::new(rect.x0, rect.x1), AxisCoverage::new(rect.y0, rect.y1));
        Self { across, down, opacity: 1.0, adds: false }
    }

    /// The same as compositing in this way on an empty layer, and then that layer in the way of `outer`.
    pub fn then(&self, outer: &Self) -> Self {
        Self {
            across: self.across.times(&outer.across),
            down: self.down.times(&outer.down),
            opacity: self.opacity * outer.opacity,
            adds: outer.adds,
        }
    }

    /// The whole pixels that it touches.
    pub fn rect(&self) -> Rect {
        let (across, down) = (&self.across.pixels, &self.down.pixels);
        Rect::new(across.start as f64, down.start as f64, across.end as f64, down.end as f64)
    }

    pub fn is_empty(&self) -> bool {
        self.across.pixels.is_empty() || self.down.pixels.is_empty()
    }

    /// Puts `source`, which has only the covered pixels and is spoilt, on the band's row `y`.
    pub fn apply(&self, source: &mut [Pixel], y: usize, row: &mut [Pixel]) {
        let target = &mut row[self.across.pixels.clone()];
        let weight = |share: f32| (self.opacity * self.down.share(y) * share * 255.0 + 0.5).min(255.0) as u32;
        let last = source.len() - 1;
        let (ends, inner) = ([source[0], source[last]], weight(1.0));
        if inner < 255 {
            vectorized!(for pixel in source.iter_mut() {
                *pixel = scaled(*pixel, inner);
            });
        }
        source[0] = scaled(ends[0], weight(self.across.ends[0]));
        source[last] = scaled(ends[1], weight(self.across.ends[1]));

        if !self.adds {
            if are_opaque(source) {
                return target.copy_from_slice(source);
            }
            vectorized!(for (under, over) in target.iter_mut().zip(source.iter()) {
                *under = scaled(*under, 255 - (u32::from_le_bytes(*over) >> 24));
            });
        }
        let (target, source) = (target.as_flattened_mut(), source.as_flattened());
        vectorized!(for (sum, value) in target.iter_mut().zip(source) {
            *sum = sum.saturating_add(*value);
        });
    }
}

impl AxisCoverage {
    fn new(from: f64, to: f64) -> Self {
        let start = from as usize;
        let pixels = start..if to > from { to.ceil() as usize } else { start };
        let share = |pixel: usize| (to.min(pixel as f64 + 1.0) - from.max(pixel as f64)) as f32;
        Self { ends: [start, pixels.end.saturating_sub(1)].map(share), pixels }
    }

    /// How much of one of its pixels is covered.
    fn share(&self, pixel: usize) -> f32 {
        if pixel == self.pixels.start {
            self.ends[0]
        } else if pixel == self.pixels.end.saturating_sub(1) {
            self.ends[1]
        } else {
            1.0
        }
    }

    fn times(&self, other: &Self) -> Self {
        let start = self.pixels.start.max(other.pixels.start);
        let end = self.pixels.end.min(other.pixels.end).max(start);
        let ends = [start, end.saturating_sub(1)].map(|pixel| self.share(pixel) * other.share(pixel));
        Self { pixels: start..end, ends }
    }
}

/// Multiplies by `weight / 255` and rounds, two channels at a time.
#[inline(always)]
fn scaled(pixel: Pixel, weight: u32) -> Pixel {
    const EVEN: u32 = 0x00ff_00ff;
    let pixel = u32::from_le_bytes(pixel);
    let even = (pixel & EVEN) * weight + 0x0080_0080;
    let odd = ((pixel >> 8) & EVEN) * weight + 0x0080_0080;
    ((((even + ((even >> 8) & EVEN)) >> 8) & EVEN) | ((odd + ((odd >> 8) & EVEN)) & !EVEN)).to_le_bytes()
}
