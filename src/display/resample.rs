//! Takes out of an image the detail that is too fine for the size at which it is shown, with a Lanczos filter.

use std::f32::consts::PI;
use std::ops::Range;

use peniko::ImageData;
use rayon::prelude::*;

const LOBES: f32 = 3.0;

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
    rows.for_each_init(Vec::new, |sums: &mut Vec<[f32; 4]>, (made, y)| {
        sums.clear();
        sums.resize(needed.len(), [0.0; 4]);
        let (before, rest) = sums.split_at_mut(margin);
        let (inside, after) = rest.split_at_mut(columns.len());
        for (tap, weight) in down.weights.iter().enumerate() {
            let row = row((y * down.stride + tap).saturating_sub(down.lead).min(height - 1));
            inside.as_flattened_mut().iter_mut().zip(row).for_each(|(sum, &value)| *sum += weight * f32::from(value));
        }
        before.fill(inside[0]);
        after.fill(inside[inside.len() - 1]);
        let windows = sums.windows(across.weights.len()).step_by(across.stride);
        made.as_chunks_mut().0.iter_mut().zip(windows).for_each(|(made, near)| *made = blend(near, &across.weights));
    });
    made
}

fn blend(pixels: &[[f32; 4]], weights: &[f32]) -> [u8; 4] {
    let (mut r, mut g, mut b, mut a) = (0.5, 0.5, 0.5, 0.5_f32);
    for (pixel, weight) in pixels.iter().zip(weights) {
        (r, g, b, a) = (r + weight * pixel[0], g + weight * pixel[1], b + weight * pixel[2], a + weight * pixel[3]);
    }
    // The filter overshoots at an edge, and no premultiplied channel may pass its alpha.
    let a = a as u8;
    [(r as u8).min(a), (g as u8).min(a), (b as u8).min(a), a]
}
