//! Reduces a frame to 255 colours.
//!
//! The colours of flat areas are kept exactly. The rest are split into groups of least variance, and are dithered
//! between the two nearest entries with an ordered pattern, which stays put from frame to frame and compresses well.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub type Rgb = [u8; 3];

/// One more index stands for no colour.
const MAX_COLORS: usize = 255;
/// A colour with one in so many of the pixels is that of a flat area.
const FLAT_SHARE: u64 = 128;
/// A photograph has its colours rounded, to about this many, so that it takes no longer than a drawing.
const MAX_SAMPLES: usize = 1 << 15;

/// A colour, and how many pixels have it.
type ColorCount = (Rgb, u64);

pub struct Palette {
    colors: Vec<Rgb>,
    /// For the flat colours, and for all others once rounded.
    blends: FxHashMap<Rgb, Dither>,
    /// How many low bits rounding drops.
    coarseness: u8,
}

/// Two entries, and in how many of 64 pixels the second is used.
#[derive(Clone, Copy)]
struct Dither([u8; 2], u8);

impl Palette {
    pub fn new(pixels: impl Iterator<Item = Rgb>) -> Self {
        let mut samples = tally(pixels.map(|color| (color, 1)));
        let total: u64 = samples.iter().map(|sample| sample.1).sum();
        let is_few = samples.len() <= MAX_COLORS;
        let flat = samples.extract_if(.., |(_, count)| is_few || *count * FLAT_SHARE >= total);
        let mut colors: Vec<Rgb> = flat.map(|sample| sample.0).collect();
        let mut wanted = colors.clone();
        let mut coarseness = 0;
        while samples.len() > MAX_SAMPLES {
            coarseness += 1;
            samples = tally(samples.into_iter().map(|(color, count)| (rounded(color, coarseness), count)));
        }
        wanted.extend(samples.iter().map(|sample| sample.0));
        colors.extend(representatives(&mut samples, MAX_COLORS - colors.len()));
        let blends = wanted.into_par_iter().map(|color| (color, Dither::toward(color, &colors))).collect();
        Self { colors, blends, coarseness }
    }

    pub fn clear_index(&self) -> u8 {
        self.colors.len() as u8
    }

    pub fn table(&self) -> Vec<u8> {
        [self.colors.as_flattened(), &[0; 3]].concat()
    }

    /// `pixels` are those that it was made for, and fill `columns` of the screen from the row `top` down.
    pub fn indices(&self, pixels: &[Option<Rgb>], columns: Range<usize>, top: usize) -> Vec<u8> {
        let index = |color: Rgb, x: usize, y: usize| {
            let blend = self.blends.get(&color).or_else(|| self.blends.get(&rounded(color, self.coarseness)));
            blend.map(|Dither(entries, share)| entries[usize::from(bayer(x, y) < *share)])
        };
        let mut indices = vec![0; pixels.len()];
        let rows = indices.par_chunks_mut(columns.len()).zip(pixels.par_chunks(columns.len()));
        rows.enumerate().for_each(|(y, (indices, pixels))| {
            for ((slot, pixel), x) in indices.iter_mut().zip(pixels).zip(columns.clone()) {
                *slot = pixel.and_then(|color| index(color, x, top + y)).unwrap_or(self.clear_index());
            }
        });
        indices
    }
}

impl Dither {
    /// The second entry is the one that makes up best for the error of the first.
    fn toward(color: Rgb, entries: &[Rgb]) -> Self {
        let minus = |a: Rgb, b: Rgb| [0, 1, 2].map(|channel| i32::from(a[channel]) - i32::from(b[channel]));
        let dot = |a: [i32; 3], b: [i32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let distance = |entry: &(&Rgb, u8)| dot(minus(color, *entry.0), minus(color, *entry.0));
        let numbered = || entries.iter().zip(0..=u8::MAX);
        let (&near, first) = numbered().min_by_key(distance).unwrap_or((&color, 0));
        let error = minus(color, near);
        let mixes = numbered().filter_map(|(&other, second)| {
            let step = minus(other, near);
            let (along, length) = (dot(error, step) as f32, dot(step, step) as f32);
            let share = along / length;
            // What the mix takes off the squared error, less a part of the grain that it adds.
            let gain = along * share - length * share * (1.0 - share) / 4.0;
            (along > 0.0 && gain > 0.0).then_some((gain, Self([first, second], (share * 64.0).round() as u8)))
        });
        mixes.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Self([first; 2], 0), |mix| mix.1)
    }
}

/// Adds up the counts of equal colours.
fn tally(samples: impl Iterator<Item = ColorCount>) -> Vec<ColorCount> {
    let mut counts = FxHashMap::default();
    samples.for_each(|(color, count)| *counts.entry(color).or_default() += count);
    counts.into_iter().collect()
}

/// The middle of the colours that differ only in their low bits.
fn rounded(color: Rgb, bits: u8) -> Rgb {
    color.map(|channel| (channel >> bits << bits) | (1 << bits >> 1))
}

/// Halves the group with the largest error, at the mean of its widest channel, until there are enough.
fn representatives(samples: &mut [ColorCount], count: usize) -> Vec<Rgb> {
    let mut groups = Vec::from_iter((!samples.is_empty()).then(|| ColorGroup::new(samples)));
    while groups.len() < count {
        groups.sort_by(|a, b| a.error.total_cmp(&b.error));
        let Some(ColorGroup { samples, mean, channel, .. }) = groups.pop_if(|group| group.samples.len() > 1) else {
            break;
        };
        samples.sort_unstable_by_key(|sample| sample.0[channel]);
        let cut = samples.partition_point(|sample| f64::from(sample.0[channel]) < mean[channel]);
        groups.extend(<[_; 2]>::from(samples.split_at_mut(cut.clamp(1, samples.len() - 1))).map(ColorGroup::new));
    }
    groups.iter().map(|group| group.mean.map(|mean| mean.round() as u8)).collect()
}

struct ColorGroup<'a> {
    samples: &'a mut [ColorCount],
    mean: [f64; 3],
    /// The channel with the largest sum of squared errors, and that sum.
    channel: usize,
    error: f64,
}

impl<'a> ColorGroup<'a> {
    fn new(samples: &'a mut [ColorCount]) -> Self {
        let sum = |term: &dyn Fn(Rgb) -> f64| samples.iter().map(|(color, n)| term(*color) * *n as f64).sum::<f64>();
        let total = sum(&|_| 1.0);
        let mean = [0, 1, 2].map(|channel| sum(&|color| color[channel].into()) / total);
        let errors = (0..3).map(|channel| (channel, sum(&|color| (f64::from(color[channel]) - mean[channel]).powi(2))));
        let (channel, error) = errors.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        Self { samples, mean, channel, error }
    }
}

/// The 8x8 ordered dither, from 0 to 63: the low bits of `x ^ y` and `y`, interleaved and reversed.
fn bayer(x: usize, y: usize) -> u8 {
    (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reduced(pixels: &[Rgb], width: usize) -> Vec<Rgb> {
        let palette = Palette::new(pixels.iter().copied());
        let indices = palette.indices(&pixels.iter().copied().map(Some).collect::<Vec<_>>(), 0..width, 0);
        indices.into_iter().map(|index| palette.colors[usize::from(index)]).collect()
    }

    #[test]
    fn few_colours_are_kept_exactly() {
        let pixels: Vec<Rgb> = (0..255).map(|level| [level, 255 - level, 7]).collect();
        assert_eq!(reduced(&pixels, 15), pixels);
    }

    #[test]
    fn a_flat_area_stays_exact_beside_a_gradient_that_stays_close() {
        let flat = [15, 23, 42];
        let pixels: Vec<Rgb> = (0..=255).flat_map(|y| (0..=255).map(move |x| [x, y, 99])).chain([flat; 2560]).collect();
        let shown = reduced(&pixels, 256);
        assert_eq!(shown[65536..], [flat; 2560]);
        let error = |(a, b): (&u8, &u8)| f64::from(a.abs_diff(*b));
        let total: f64 = pixels.as_flattened().iter().zip(shown.as_flattened()).map(error).sum();
        assert!(total / (65536.0 * 3.0) < 4.0, "{total}");
    }

    #[test]
    fn the_dither_has_every_rank_once() {
        let mut ranks: Vec<u8> = (0..64).map(|at| bayer(at % 8, at / 8)).collect();
        ranks.sort_unstable();
        assert!(ranks.into_iter().eq(0..64));
    }
}
