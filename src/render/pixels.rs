//! Arithmetic on RGBA8, the only format that a display list's images have.

use peniko::ImageData;
use rayon::prelude::*;

pub(super) fn is_opaque(image: &ImageData) -> bool {
    let (pixels, _) = image.data.data().as_chunks::<4>();
    pixels.par_chunks(1 << 16).all(are_opaque)
}

/// Takes straight alpha.
pub fn premultiply([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let weigh = |channel: u8| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8;
    [weigh(red), weigh(green), weigh(blue), alpha]
}

/// Takes rows of pixels with straight alpha.
pub fn premultiply_all(pixels: &mut [u8]) {
    let translucent = pixels.as_chunks_mut().0.chunks_mut(1 << 12).filter(|batch| !are_opaque(batch));
    translucent.flatten().for_each(|pixel| *pixel = premultiply(*pixel));
}

/// A pixel with straight alpha, as a window shows it.
pub fn over_black(pixel: [u8; 4]) -> [u8; 4] {
    let [red, green, blue, _] = premultiply(pixel);
    [red, green, blue, 255]
}

/// Whether none of these pixels needs [`over_black`], which is slower than asking.
pub fn are_opaque(pixels: &[[u8; 4]]) -> bool {
    pixels.iter().fold(u32::MAX, |all, pixel| all & u32::from_le_bytes(*pixel)) >> 24 == 255
}
