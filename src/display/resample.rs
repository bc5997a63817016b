//! Takes out of an image the detail that is too fine for the size at which it is shown, with a Lanczos filter.

use std::f32::consts::PI;
use std::ops::Range;

use peniko::ImageData;
use rayon::prelude::*;

use super::vectorized;

const LOBES: f32 = 3.0;
/// So many sums stay in the processor's first cache while their terms are added.
const BLOCK: usize = 2048;

/// How the pixels along one axis are made.
pub struct Filter {
    /// Each is made from the source pixels that start at its own index times `stride`, less `lead`.
    weights: Vec<f32>,
    stride: usize,
    lead: usize,
    made: Range<usize>,
}

impl Filter {
    /// Makes one pixel of every `stride`, and keeps the detail that pixels `width` times as wide could show.
    pub fn new(stride: u32, width: f32, made: Range<u32>) -> Self {
        let (stride, made) = (stride as usize, made.start as usize..made.end as usize);
        let centre = (stride - 1) as f32 / 2.0;
        let lead = if width > 1.0 { (LOBES * width - centre).ceil() as usize - 1 } else { 0 };
        let sinc = |x: f32| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
        let places = (0..2 * lead + stride).map(|tap| (tap as f32 - lead as f32 - centre) / width);
        let weights: Vec<_> = places.map(|x| sinc(x) * sinc(x / LOBES)).collect();
        let sum: f32 = weights.iter().sum();
        Self { weights: weights.iter().map(|weight| weight / sum).collect(), stride, lead, made }
    }
}

/// Filters a premultiplied image. Beyond its edge, the last pixel repeats.
pub fn resample(image: &ImageData, across: &Filter, down: &Filter) -> Vec<u8> {
    let (width, height) = (image.width as usize, image.height as usize);
    // The columns that are needed, counted from `lead` before the image, and those of them that exist.
    let needed = across.made.start * across.stride..(across.made.end - 1) * across.stride + across.weights.len();
    let columns = needed.start.saturating_sub(across.lead)..(needed.end - across.lead).min(width);
    let margin = columns.start + across.lead - needed.start;
    let source = image.data.data();
    let row = |y: usize| &source[y * width * 4..][columns.start * 4..columns.end * 4];

    let mut made = vec![0; across.made.len() * down.made.len() * 4];
    let rows = made.par_chunks_mut(across.made.len() * 4).zip(down.made.clone());
    if across.weights.len() == 1 && down.weights.len() == 1 {
        rows.for_each(|(made, y)| made.copy_from_slice(row(y)));
        return made;
    }
    rows.for_each_init(<[Vec<[f32; 4]>; 3]>::default, |[mixed, sorted, sums], (made, y)| {
        mixed.resize(needed.len().next_multiple_of(across.stride), [0.0; 4]);
        let (before, rest) = mixed.split_at_mut(margin);
        let (inside, after) = rest.split_at_mut(columns.len());
        let above = |tap: usize| row((y * down.stride + tap).saturating_sub(down.lead).min(height - 1));
        add_up(&down.weights, above, inside.as_flattened_mut());
        before.fill(inside[0]);
        after.fill(inside[inside.len() - 1]);

        // With the even pixels before the odd ones, each tap of a halving reads pixels that lie side by side.
        sorted.clear();
        for phase in 0..across.stride {
            sorted.extend(mixed.chunks_exact(across.stride).map(|pixels| pixels[phase]));
        }
        let count = mixed.len() / across.stride;
        let beside = |tap: usize| sorted[tap % across.stride * count + tap / across.stride..].as_flattened();
        sums.resize(across.made.len(), [0.0; 4]);
        add_up(&across.weights, beside, sums.as_flattened_mut());
        narrow(sums.as_flattened(), made);
    });
    made
}

/// Makes each of `sums` the weighted sum of the values at its own index in the taps' slices.
fn add_up<'a, T: Copy + Into<f32> + 'a>(weights: &[f32], values: impl Fn(usize) -> &'a [T], sums: &mut [f32]) {
    for (block, sums) in sums.chunks_mut(BLOCK).enumerate() {
        sums.fill(0.0);
        for (tap, &weight) in weights.iter().enumerate() {
            let values = &values(tap)[block * BLOCK..];
            vectorized!(for (sum, &value) in sums.iter_mut().zip(values) {
                *sum += weight * value.into();
            });
        }
    }
}

fn narrow(sums: &[f32], made: &mut [u8]) {
    /// Adding this rounds a number, and leaves it in the lowest bits. A cast would not be vectorised.
    const ROUNDER: f32 = (1 << 23) as f32;
    vectorized!(for (byte, sum) in made.iter_mut().zip(sums) {
        *byte = (sum.clamp(0.0, 255.0) + ROUNDER).to_bits() as u8;
    });
    // The filter overshoots at an edge, and no premultiplied channel may pass its alpha.
    vectorized!(for pixel in made.as_chunks_mut::<4>().0 {
        let bits = u32::from_le_bytes(*pixel);
        let alpha = bits >> 24;
        let channel = |shift: u32| ((bits >> shift) & 255).min(alpha) << shift;
        *pixel = (channel(0) | channel(8) | channel(16) | (alpha << 24)).to_le_bytes();
    });
}
