//! PNG, JPEG and WebP files, decoded upright and in sRGB.
//!
//! A story holds only the files. Their pixels, which are ten times larger, live in a cache of bounded size.

use std::io::Cursor;
use std::sync::{Arc, OnceLock, Weak};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use kurbo::Size;
use moxcms::{ColorProfile, DataColorSpace, Layout};
use peniko::{Blob, ImageAlphaType, ImageData};
use rayon::prelude::*;

use crate::display::MAX_SIDE;
use crate::resources::Resources;
use crate::source::{Code, Diagnostic, Span};

pub struct Photo {
    file: Arc<[u8]>,
    /// That of every blob of its pixels, by which the renderers know them.
    id: u64,
    width: u32,
    height: u32,
    resources: Weak<Resources>,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("is not a PNG, JPEG or WebP image")]
    Format,
    #[error("is more than {MAX_SIDE} pixels a side")]
    TooLarge,
    #[error("is damaged: {0}")]
    Damaged(String),
}

impl Photo {
    /// Decodes the whole file, unless it has been seen lately, so that a fault shows now and not in a talk.
    pub fn load(file: &[u8], resources: &Arc<Resources>) -> Result<Arc<Self>, Fault> {
        let file: Arc<[u8]> = file.into();
        if let Some(known) = resources.cache.get(&file) {
            return Ok(known);
        }
        let image = decode(&file)?;
        let (id, (width, height)) = (Blob::<u8>::from(Vec::new()).id(), image.dimensions());
        keep_pixels(id, image.into_raw(), resources);
        let photo = Arc::new(Self { file, id, width, height, resources: Arc::downgrade(resources) });
        Ok(resources.cache.keep(photo.file.clone(), photo.clone(), photo.file.len()))
    }

    pub fn size(&self) -> Size {
        Size::new(self.width.into(), self.height.into())
    }

    /// Costs nothing until the pixels are read, which a renderer does only when it first shows them.
    pub fn pixels(self: &Arc<Self>) -> ImageData {
        ImageData {
            data: Blob::from_raw_parts(Arc::new(OnDemand { photo: self.clone(), pixels: OnceLock::new() }), self.id),
            format: peniko::ImageFormat::Rgba8,
            alpha_type: ImageAlphaType::Alpha,
            width: self.width,
            height: self.height,
        }
    }
}

impl PartialEq for Photo {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id || self.file == other.file
    }
}

struct OnDemand {
    photo: Arc<Photo>,
    pixels: OnceLock<Arc<Vec<u8>>>,
}

impl AsRef<[u8]> for OnDemand {
    fn as_ref(&self) -> &[u8] {
        self.pixels.get_or_init(|| {
            let Photo { file, id, resources, .. } = &*self.photo;
            let resources = resources.upgrade().unwrap_or_default();
            let decode_again = || keep_pixels(*id, decode(file).unwrap_or_default().into_raw(), &resources);
            resources.cache.get(id).unwrap_or_else(decode_again)
        })
    }
}

fn keep_pixels(id: u64, pixels: Vec<u8>, resources: &Resources) -> Arc<Vec<u8>> {
    let bytes = pixels.len();
    resources.cache.keep(id, Arc::new(pixels), bytes)
}

fn decode(file: &[u8]) -> Result<image::RgbaImage, Fault> {
    let format = image::guess_format(file).ok().filter(ImageFormat::reading_enabled).ok_or(Fault::Format)?;
    let mut decoder = ImageReader::with_format(Cursor::new(file), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_SIDE {
        return Err(Fault::TooLarge);
    }
    if format == ImageFormat::Jpeg && !jpeg_has_end(file) {
        return Err(Fault::Damaged("it is cut short".to_owned()));
    }
    // Like a browser, this shows a picture whose metadata cannot be read as if it had none.
    let (orientation, profile) = (decoder.orientation().ok(), decoder.icc_profile().ok().flatten());
    let mut image = DynamicImage::from_decoder(decoder)?;
    orientation.inspect(|orientation| image.apply_orientation(*orientation));
    let mut image = image.into_rgba8();
    profile.and_then(|profile| convert_to_srgb(&mut image, &profile));
    Ok(image)
}

/// The decoder paints the rest of a half-copied file grey, and reports nothing.
fn jpeg_has_end(mut file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: u8 = 0xd9;
    // The segments before the first scan are skipped whole, since they may hold a thumbnail with an end of its own.
    loop {
        file = match *file {
            [0xff, START_OF_SCAN, ..] => return file.windows(2).rev().any(|pair| pair == [0xff, END_OF_IMAGE]),
            [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] => {
                file.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ..] => &file[1..],
            [] => return false,
        }
    }
}

/// Phones and Macs save in Display P3, which looks dull if it is taken for sRGB.
fn convert_to_srgb(pixels: &mut [u8], profile: &[u8]) -> Option<()> {
    let profile = ColorProfile::new_from_slice(profile).ok().filter(|it| it.color_space == DataColorSpace::Rgb)?;
    let srgb = ColorProfile::new_srgb();
    let conversion = profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgba, Default::default()).ok()?;
    let convert = |source: &mut Vec<u8>, batch: &mut [u8]| {
        batch.clone_into(source);
        conversion.transform(source, batch).ok()
    };
    pixels.par_chunks_mut(1 << 16).try_for_each_init(Vec::new, convert)
}

impl From<ImageError> for Fault {
    fn from(error: ImageError) -> Self {
        if matches!(error, ImageError::Limits(_)) { Self::TooLarge } else { Self::Damaged(error.to_string()) }
    }
}

impl Fault {
    /// The error for the picture that `subject` describes.
    pub fn at(&self, span: Span, subject: &str) -> Diagnostic {
        let (code, hint) = match self {
            Self::Format => (Code::BadValue, "convert it to one of those; an SVG file has a type of its own, `svg`"),
            Self::TooLarge => (Code::Limit, "scale it down"),
            Self::Damaged(_) => (Code::BadValue, "copy or export it again"),
        };
        Diagnostic::error(code, span, format!("{subject} {self}")).hint(hint)
    }
}
