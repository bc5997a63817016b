//! Pixels as PNG and JPEG files.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use peniko::{ImageAlphaType, ImageData};
use vello_common::pixmap::unpremultiply_rgba8;

use super::RenderError;
use super::pixels::is_opaque;

/// A PNG of fewer bytes is always kept.
const SMALL_PNG: usize = 32 << 10;
/// A picture is taken for a photograph if its JPEG is this many times smaller than its PNG.
const PHOTOGRAPH_RATIO: usize = 3;
const JPEG_QUALITY: u8 = 87;

pub enum Encoded {
    Png(Vec<u8>),
    Jpeg(Vec<u8>),
}

impl Encoded {
    pub fn bytes(&self) -> &[u8] {
        let (Self::Png(file) | Self::Jpeg(file)) = self;
        file
    }

    /// The file's extension, and the end of its media type.
    pub fn format(&self) -> &'static str {
        if matches!(self, Self::Png(_)) { "png" } else { "jpeg" }
    }

    pub fn data_url(&self) -> String {
        format!("data:image/{};base64,{}", self.format(), BASE64_STANDARD.encode(self.bytes()))
    }
}

/// For rows of RGBA8 with straight alpha.
pub fn png_encoder<W: std::io::Write>(out: W, width: u32, height: u32) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    encoder
}

/// Takes rows of RGBA8 with straight alpha.
pub fn encode_png(pixels: &[u8], width: u32, height: u32) -> Result<Vec<u8>, RenderError> {
    let mut file = Vec::new();
    let mut writer = png_encoder(&mut file, width, height).write_header().map_err(RenderError::encoding)?;
    writer.write_image_data(pixels).and_then(|()| writer.finish()).map_err(RenderError::encoding)?;
    Ok(file)
}

/// For embedding in a document: exact, except for a large photograph.
pub fn encode_compactly(image: &ImageData) -> Result<Encoded, RenderError> {
    let mut bytes = image.data.data().to_vec();
    if image.alpha_type == ImageAlphaType::AlphaPremultiplied {
        unpremultiply_rgba8(&mut bytes);
    }
    let png = encode_png(&bytes, image.width, image.height)?;
    if png.len() < SMALL_PNG || !is_opaque(image) {
        return Ok(Encoded::Png(png));
    }
    let rgb: Vec<u8> = bytes.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY);
    encoder.encode(&rgb, image.width, image.height, image::ExtendedColorType::Rgb8).map_err(RenderError::encoding)?;
    Ok(if jpeg.len() * PHOTOGRAPH_RATIO < png.len() { Encoded::Jpeg(jpeg) } else { Encoded::Png(png) })
}
