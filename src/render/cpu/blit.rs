//! Draws an upright picture with bilinear sampling, a row at a time.
//!
//! Every row of such a picture has the same columns and weights. vello_cpu works them out again for each pixel.

use std::ops::Range;

use kurbo::Affine;

use super::composite::{Compositing, Pixel};
use super::picture::CpuPicture;
use crate::display::vectorized;

/// A weight of 1.
const WHOLE: u16 = 256;

pub struct Blit<'a> {
    pub picture: &'a CpuPicture,
    /// From the band's pixels to the picture's. It only scales and translates.
    pub to_picture: Affine,
}

/// Where a pixel's centre falls between two of the picture's, along one axis.
struct SourcePlace {
    between: [usize; 2],
    /// Of the second.
    weight: u16,
}

/// Scales rows of the picture to the band's pixels.
struct RowScaler {
    /// The picture's columns that are needed.
    columns: Range<usize>,
    /// For each pixel, two of those, counted from the first.
    pairs: Vec<[u16; 2]>,
    /// For each byte.
    weights: Vec<u16>,
    /// Whether the pixels are those columns as they are.
    is_copy: bool,
    /// The second pixel of each pair.
    seconds: Vec<Pixel>,
}

impl Blit<'_> {
    /// `band` has rows of `width` pixels.
    pub fn draw(&self, compositing: &Compositing, band: &mut [Pixel], width: usize) {
        let Self { picture, to_picture } = self;
        let [scale_x, _, _, scale_y, left, top] = to_picture.as_coeffs();
        let columns = compositing.across.pixels.clone();
        let mut made = vec![[0; 4]; columns.len()];
        let mut scaler =
            RowScaler::new(columns.map(|x| SourcePlace::new(x, scale_x, left, picture.image.width)).collect());
        let needed = scaler.columns.clone();
        let source = |y: usize| &picture.row(y)[needed.clone()];
        let rows =
            compositing.down.pixels.clone().map(|y| (y, SourcePlace::new(y, scale_y, top, picture.image.height)));

        // Scaling across is the slow part. So it is done to the picture's rows or to the band's, whichever are fewer.
        if scale_y.abs() < 1.0 {
            let mut scaled = [(); 2].map(|()| (None, made.clone()));
            for (y, SourcePlace { between, weight }) in rows {
                for row in between {
                    let (index, pixels) = &mut scaled[row % 2];
                    if index.replace(row) != Some(row) {
                        scaler.scale(source(row), pixels);
                    }
                }
                mix_rows(between.map(|row| &scaled[row % 2].1[..]), weight, &mut made);
                compositing.apply(&mut made, y, &mut band[y * width..]);
            }
        } else {
            let mut mixed = vec![[0; 4]; needed.len()];
            for (y, SourcePlace { between, weight }) in rows {
                mix_rows(between.map(source), weight, &mut mixed);
                scaler.scale(&mixed, &mut made);
                compositing.apply(&mut made, y, &mut band[y * width..]);
            }
        }
    }
}

impl SourcePlace {
    /// Beyond the picture's edge, the last of its `count` pixels repeats.
    fn new(pixel: usize, scale: f64, offset: f64, count: u32) -> Self {
        let last = count as usize - 1;
        let place = ((pixel as f64 + 0.5) * scale + offset - 0.5).clamp(0.0, last as f64);
        let steps = (place * f64::from(WHOLE) + 0.5) as u32;
        let first = (steps / u32::from(WHOLE)) as usize;
        Self { between: [first, last.min(first + 1)], weight: (steps % u32::from(WHOLE)) as u16 }
    }
}

impl RowScaler {
    fn new(samples: Vec<SourcePlace>) -> Self {
        // A mirrored picture's columns run backwards.
        let [first, last] = [0, samples.len() - 1].map(|at| samples[at].between);
        let columns = first[0].min(last[0])..first[1].max(last[1]) + 1;
        let pairs = samples.iter().map(|sample| sample.between.map(|column| (column - columns.start) as u16)).collect();
        let weights: Vec<_> = samples.iter().map(|sample| [sample.weight; 4]).collect();
        let is_copy = samples.iter().zip(columns.start..).all(|(it, column)| it.weight == 0 && it.between[0] == column);
        Self { columns, pairs, weights: weights.into_flattened(), is_copy, seconds: vec![[0; 4]; samples.len()] }
    }

    /// `source` has only the needed columns.
    fn scale(&mut self, source: &[Pixel], made: &mut [Pixel]) {
        if self.is_copy {
            return made.copy_from_slice(&source[..made.len()]);
        }
        for ((first, second), pair) in made.iter_mut().zip(&mut self.seconds).zip(&self.pairs) {
            *first = source[usize::from(pair[0])];
            *second = source[usize::from(pair[1])];
        }
        let (made, seconds, weights) = (made.as_flattened_mut(), self.seconds.as_flattened(), &self.weights[..]);
        vectorized!(for ((first, second), weight) in made.iter_mut().zip(seconds).zip(weights) {
            *first = mix(*first, *second, *weight);
        });
    }
}

fn mix_rows([firsts, seconds]: [&[Pixel]; 2], weight: u16, made: &mut [Pixel]) {
    if weight == 0 {
        return made.copy_from_slice(firsts);
    }
    let (made, firsts, seconds) = (made.as_flattened_mut(), firsts.as_flattened(), seconds.as_flattened());
    vectorized!(for ((made, first), second) in made.iter_mut().zip(firsts).zip(seconds) {
        *made = mix(*first, *second, weight);
    });
}

#[inline(always)]
fn mix(first: u8, second: u8, weight: u16) -> u8 {
    ((first as u16 * (WHOLE - weight) + second as u16 * weight + WHOLE / 2) / WHOLE) as u8
}
