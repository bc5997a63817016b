//! The header and the pixels of a PNG, JPEG, WebP or GIF file. Of an animation, that is the first frame.

use std::io::{BufRead, Cursor, Seek};

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, RgbImage, RgbaImage};
use jpeg_decoder::PixelFormat;
use moxcms::{ColorProfile, DataColorSpace};
use peniko::ImageData;
use rayon::prelude::*;

use super::{Fault, MAX_AREA, color};
use crate::display::{MAX_SIDE, premultiplied};
use crate::render::premultiply_all;

const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

pub fn format(head: &[u8]) -> Result<ImageFormat, Fault> {
    let is_read =
        |format: &_| matches!(format, ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP | ImageFormat::Gif);
    image::guess_format(head).ok().filter(is_read).ok_or(Fault::Format)
}

/// Whether a file of `length` bytes ends as its format does. One that does not is cut short, or has more after its end.
pub fn ends_well(format: ImageFormat, head: &[u8], tail: &[u8], length: u64) -> bool {
    match format {
        ImageFormat::Jpeg => tail.windows(2).any(|pair| pair == END_OF_IMAGE),
        ImageFormat::Png => tail.windows(4).any(|name| name == b"IEND"),
        ImageFormat::Gif => tail.ends_with(b";"),
        _ => matches!(*head, [_, _, _, _, a, b, c, d, ..] if u64::from(u32::from_le_bytes([a, b, c, d])) + 8 <= length),
    }
}

/// The decoder paints the rest of a half-copied file grey, and reports nothing.
pub fn refuse_short_jpeg(mut file: &[u8]) -> Result<(), Fault> {
    const START_OF_SCAN: u8 = 0xda;
    // The segments before the first scan are skipped whole, since they may hold a thumbnail with an end of its own.
    loop {
        file = match *file {
            [0xff, START_OF_SCAN, ..] if file.windows(2).rev().any(|pair| pair == END_OF_IMAGE) => return Ok(()),
            [0xff, START_OF_SCAN, ..] | [] => return Err(Fault::Damaged("it is cut short".to_owned())),
            [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] => {
                file.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ..] => &file[1..],
        }
    }
}

fn open<'a>(
    file: impl BufRead + Seek + 'a,
    format: ImageFormat,
) -> Result<(impl ImageDecoder + 'a, Orientation), Fault> {
    let mut decoder = ImageReader::with_format(file, format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    let bytes_per_channel = decoder.color_type().bytes_per_pixel() / decoder.color_type().channel_count();
    if width.max(height) > MAX_SIDE || u64::from(width * height) * u64::from(bytes_per_channel) > MAX_AREA {
        return Err(Fault::TooLarge);
    }
    // Like a browser, this shows a picture whose metadata cannot be read as if it had none.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((decoder, orientation))
}

/// Its size when it is upright. A JPEG may end anywhere after its headers.
pub fn size(file: impl BufRead + Seek, format: ImageFormat) -> Result<[u32; 2], Fault> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let (decoder, orientation) = open(file, format)?;
    let (width, height) = decoder.dimensions();
    let is_turned = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
    Ok(if is_turned { [height, width] } else { [width, height] })
}

pub fn whole(file: &[u8]) -> Result<ImageData, Fault> {
    let format = format(file)?;
    let (mut decoder, orientation) = open(Cursor::new(file), format)?;
    let profile = if format == ImageFormat::Png { color::of_png(file) } else { icc_profile(&mut decoder) };
    if format == ImageFormat::Jpeg {
        refuse_short_jpeg(file)?;
        // The usual decoder makes RGB of the inks by a rule of thumb, before a profile could.
        if let Some(inks) = profile.as_ref().filter(|profile| profile.color_space == DataColorSpace::Cmyk)
            && let Some(image) = scaled_jpeg(file, 1, Some(inks))
        {
            return Ok(finish(image, orientation));
        }
    }
    Ok(finish(color::to_srgb(DynamicImage::from_decoder(decoder)?, profile.as_ref()), orientation))
}

/// A JPEG at an eighth of its width and height, which takes only the mean of each of its blocks.
pub fn eighth(file: &[u8]) -> Option<ImageData> {
    let format = format(file).ok().filter(|format| *format == ImageFormat::Jpeg)?;
    let (mut decoder, orientation) = open(Cursor::new(file), format).ok()?;
    let profile = icc_profile(&mut decoder);
    drop(decoder);
    Some(finish(scaled_jpeg(file, 8, profile.as_ref())?, orientation))
}

fn icc_profile(decoder: &mut impl ImageDecoder) -> Option<ColorProfile> {
    color::from_icc(&decoder.icc_profile().ok()??)
}

/// In sRGB, and `divisor` times smaller.
fn scaled_jpeg(file: &[u8], divisor: u16, profile: Option<&ColorProfile>) -> Option<RgbaImage> {
    let mut decoder = jpeg_decoder::Decoder::new(file);
    decoder.read_info().ok()?;
    let info = decoder.info()?;
    let wanted = (info.width.div_ceil(divisor), info.height.div_ceil(divisor));
    decoder.scale(wanted.0, wanted.1).ok().filter(|scaled| *scaled == wanted)?;
    let (width, height) = (wanted.0.into(), wanted.1.into());
    let mut pixels = decoder.decode().ok()?;
    match info.pixel_format {
        PixelFormat::L8 => Some(color::to_srgb(GrayImage::from_raw(width, height, pixels)?.into(), profile)),
        PixelFormat::RGB24 => Some(color::to_srgb(RgbImage::from_raw(width, height, pixels)?.into(), profile)),
        PixelFormat::CMYK32 => {
            color::convert_inks(&mut pixels, profile.filter(|profile| profile.color_space == DataColorSpace::Cmyk)?)?;
            RgbaImage::from_raw(width, height, pixels)
        }
        PixelFormat::L16 => None,
    }
}

/// Turns it upright, and premultiplies it.
fn finish(image: RgbaImage, orientation: Orientation) -> ImageData {
    let mut image = DynamicImage::from(image);
    image.apply_orientation(orientation);
    let (width, height) = (image.width(), image.height());
    let mut pixels = image.into_bytes();
    pixels.par_chunks_mut(1 << 18).for_each(premultiply_all);
    premultiplied(pixels, width, height)
}
