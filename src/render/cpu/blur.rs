//! A separable blur in 16-bit fixed point, written so that the compiler vectorises it.

use rayon::prelude::*;

use crate::display::vectorized;
use crate::render::plan::Blur;

/// So many rows are blurred together. That keeps their sums small and in the processor's cache.
const STRIP_ROWS: usize = 96;

/// Blurs rows of premultiplied RGBA8 in place. Everything beyond their edges is transparent.
pub fn apply(blur: &Blur, pixels: &mut [u8], width: usize) {
    let weights: Vec<u16> = blur.kernel().iter().map(|weight| (weight * 65536.0).round() as u16).collect();
    let tint = blur.tint.map(|tint| tint.premultiply().to_rgba8().to_u8_array());
    // A tint needs only the alpha.
    let channels = if tint.is_some() { 1 } else { 4 };
    let (stride, radius, row_bytes) = (width * channels, weights.len() / 2, width * 4);

    // A strip needs the rows above and below it, as they were before their own strips were blurred.
    let (strip_bytes, reach, length) = (STRIP_ROWS * row_bytes, radius * row_bytes, pixels.len());
    let neighbours = |start: usize| {
        let end = length.min(start + strip_bytes);
        [start.saturating_sub(reach)..start, end..length.min(end + reach)].map(|bytes| pixels[bytes].to_vec())
    };
    let neighbours: Vec<_> = (0..length).step_by(strip_bytes).map(neighbours).collect();

    pixels.par_chunks_mut(strip_bytes).zip(neighbours).for_each(|(strip, [above, below])| {
        // Blurred across, with `radius` rows above and below.
        let mut across = vec![0; (strip.len() / row_bytes + 2 * radius) * stride];
        let mut padded = vec![0; stride + 2 * radius * channels];
        let rows = above.chunks(row_bytes).chain(strip.chunks(row_bytes)).chain(below.chunks(row_bytes));
        for (blurred, row) in across.chunks_mut(stride).skip(radius - above.len() / row_bytes).zip(rows) {
            let slots = padded[radius * channels..].iter_mut();
            let widen = |(slot, &value): (&mut u16, &u8)| *slot = u16::from(value) << 8;
            match tint {
                Some(_) => slots.zip(row.as_chunks::<4>().0.iter().map(|[.., alpha]| alpha)).for_each(widen),
                None => slots.zip(row).for_each(widen),
            }
            convolve(&padded, channels, &weights, blurred);
        }

        let mut blurred = vec![0; stride];
        for (y, row) in strip.chunks_mut(row_bytes).enumerate() {
            convolve(&across[y * stride..], stride, &weights, &mut blurred);
            let narrow = |value: u16| (value.saturating_add(128) >> 8) as u8;
            match tint {
                Some(tint) => row.as_chunks_mut().0.iter_mut().zip(&blurred).for_each(|(pixel, &alpha)| {
                    *pixel = tint.map(|value| narrow(scale(alpha, u16::from(value) * 257)));
                }),
                None => row.iter_mut().zip(&blurred).for_each(|(byte, &value)| *byte = narrow(value)),
            }
        }
    });
}

/// Makes each of `sums` the weighted sum of the values from its own index on, `spacing` apart.
fn convolve(values: &[u16], spacing: usize, weights: &[u16], sums: &mut [u16]) {
    sums.fill(0);
    vectorized!(for (tap, &weight) in weights.iter().enumerate() {
        for (sum, &value) in sums.iter_mut().zip(&values[tap * spacing..]) {
            *sum = sum.saturating_add(scale(value, weight));
        }
    });
}

#[inline(always)]
fn scale(value: u16, fraction: u16) -> u16 {
    ((u32::from(value) * u32::from(fraction)) >> 16) as u16
}
