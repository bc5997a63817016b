//! Which bands of a frame differ from the frame before.

use std::ops::Range;

use kurbo::Rect;

use super::{BAND_HEIGHT, CpuOp};
use crate::display::placed_bounds;
use crate::render::plan::PixelView;

pub struct Damage {
    view: PixelView,
    bands: Vec<bool>,
}

impl Damage {
    pub fn everything(view: PixelView) -> Self {
        Self { view, bands: vec![true; view.height.div_ceil(BAND_HEIGHT) as usize] }
    }

    /// Pairs the ops in order, and marks the bands of all that have no equal partner.
    pub fn between(old: &[CpuOp], new: &[CpuOp], view: PixelView) -> Self {
        let mut damage = Self::everything(view);
        damage.bands.fill(false);
        // Where ops came or went, those after them still pair up, counting from the end.
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
        let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
        for index in 0..old.len().max(new.len()) {
            let pair = [old.get(index), new.get(index)];
            if pair[0] != pair[1] {
                // Ops that are equal in themselves may now be in other layers.
                if pair[0].map_or(0, CpuOp::nesting) != pair[1].map_or(0, CpuOp::nesting) {
                    return Self::everything(view);
                }
                pair.into_iter().flatten().for_each(|op| damage.mark(op.bounds));
            }
        }
        damage
    }

    pub fn has_row(&self, y: u32) -> bool {
        self.bands[(y / BAND_HEIGHT) as usize]
    }

    pub fn is_empty(&self) -> bool {
        !self.bands.contains(&true)
    }

    pub fn reaches(&self, bounds: Rect) -> bool {
        self.bands[self.bands_of(bounds)].contains(&true)
    }

    fn mark(&mut self, bounds: Rect) {
        let bands = self.bands_of(bounds);
        self.bands[bands].fill(true);
    }

    fn bands_of(&self, bounds: Rect) -> Range<usize> {
        // A pixel to spare, so that rounding cannot make this disagree with culling.
        let rows = placed_bounds(bounds, self.view.transform).inflate(0.0, 1.0);
        let band = |y: f64| (y / f64::from(BAND_HEIGHT)) as usize;
        let end = band(rows.y1).saturating_add(1).min(self.bands.len());
        if rows.is_finite() { band(rows.y0).min(end)..end } else { 0..self.bands.len() }
    }
}
