//! Animated GIF, WebP and PNG files.
//!
//! Each frame is painted over the one before, so decoding always starts at the first. The `image` crate gives a frame's
//! delay only with its pixels, so the delays are read from the file's chunks here.

use std::io::{self, BufRead, Seek};
use std::sync::Arc;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, Frames, ImageFormat, ImageResult};
use kurbo::Size;

use super::{Excerpt, Media, VideoTrack};
use crate::display::{Footage, premultiplied};
use crate::motion::Ticks;
use crate::render::premultiply_all;
use crate::resources::Sequence;

/// Browsers show a frame with a delay of up to this many seconds for `USUAL_DELAY`, and files count on that.
const NO_DELAY: f64 = 0.010;
const USUAL_DELAY: f64 = 0.1;

pub trait ImageBytes: BufRead + Seek {}
impl<T: BufRead + Seek> ImageBytes for T {}

/// The frames of a file, without their pixels.
pub struct FrameDelays {
    format: ImageFormat,
    /// In seconds.
    delays: Vec<f64>,
    /// 0 for ever.
    rounds: u32,
}

/// Whether a file that starts like this is worth reading whole for its frames.
pub fn may_be_animated(head: &[u8]) -> bool {
    const WEBP_ANIMATION_FLAG: u8 = 2;
    match image::guess_format(head) {
        Ok(ImageFormat::Gif) => true,
        Ok(ImageFormat::WebP) => {
            head.get(12..16) == Some(b"VP8X") && head.get(20).is_some_and(|flags| flags & WEBP_ANIMATION_FLAG != 0)
        }
        // `acTL` comes before the pixels.
        Ok(ImageFormat::Png) => {
            png_chunks(head).find(|(name, _)| [b"acTL", b"IDAT"].contains(name)).is_none_or(|(name, _)| name == b"acTL")
        }
        _ => false,
    }
}

/// The name and the data of each. The last may be cut short.
fn png_chunks(file: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    let mut rest = file.get(8..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (length, after) = rest.split_first_chunk()?;
        let (name, after) = after.split_first_chunk()?;
        let (data, after) = after.split_at((u32::from_be_bytes(*length) as usize).min(after.len()));
        rest = after.get(4..).unwrap_or_default();
        Some((name, data))
    })
}

fn webp_chunks(file: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    let mut rest = file.get(12..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (name, after) = rest.split_first_chunk()?;
        let (length, after) = after.split_first_chunk()?;
        let (data, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after.get(data.len() % 2..).unwrap_or_default();
        Some((name, data))
    })
}

impl FrameDelays {
    /// `None` for a still picture. An error says how the file is damaged.
    pub fn of(file: &[u8]) -> Result<Option<Self>, String> {
        let found = match image::guess_format(file) {
            Ok(ImageFormat::Gif) => Self::of_gif(file).map_err(|error| error.to_string())?,
            Ok(ImageFormat::Png) => Self::of_png(file),
            Ok(ImageFormat::WebP) => Self::of_webp(file),
            _ => return Ok(None),
        };
        Ok(Some(found).filter(|found| found.delays.len() > 1))
    }

    fn of_gif(file: &[u8]) -> Result<Self, gif::DecodingError> {
        let mut options = gif::DecodeOptions::new();
        options.skip_frame_decoding(true);
        let mut decoder = options.read_info(file)?;
        let mut delays = Vec::new();
        while let Some(frame) = decoder.read_next_frame()? {
            delays.push(f64::from(frame.delay) / 100.0);
        }
        let rounds = match decoder.repeat() {
            gif::Repeat::Infinite => 0,
            gif::Repeat::Finite(repeats) => u32::from(repeats) + 1,
        };
        Ok(Self { format: ImageFormat::Gif, delays, rounds })
    }

    fn of_png(file: &[u8]) -> Self {
        let mut found = Self { format: ImageFormat::Png, delays: Vec::new(), rounds: 0 };
        for (name, data) in png_chunks(file) {
            match (name, data) {
                // The decoder has no animation with 16 bits a channel.
                (b"IHDR", [.., 16, _, _, _, _]) => break,
                (b"acTL", &[_, _, _, _, a, b, c, d]) => found.rounds = u32::from_be_bytes([a, b, c, d]),
                (b"fcTL", &[.., a, b, c, d, _, _]) => {
                    let under = Some(u16::from_be_bytes([c, d])).filter(|under| *under > 0).unwrap_or(100);
                    found.delays.push(f64::from(u16::from_be_bytes([a, b])) / f64::from(under));
                }
                _ => {}
            }
        }
        found
    }

    fn of_webp(file: &[u8]) -> Self {
        let mut found = Self { format: ImageFormat::WebP, delays: Vec::new(), rounds: 0 };
        for (name, data) in webp_chunks(file) {
            match (name, data.get(4..6), data.get(12..15)) {
                (b"ANIM", Some(&[a, b]), _) => found.rounds = u16::from_le_bytes([a, b]).into(),
                (b"ANMF", _, Some(&[a, b, c])) => {
                    found.delays.push(f64::from(u32::from_le_bytes([a, b, c, 0])) / 1000.0)
                }
                _ => {}
            }
        }
        found
    }

    /// The whole animation, as often as the file says. `subject` is how a message speaks of the file.
    pub fn into_excerpt(
        self,
        id: u64,
        size: [u32; 2],
        subject: String,
        open: impl Fn() -> io::Result<Box<dyn ImageBytes>> + Send + Sync + 'static,
    ) -> Excerpt {
        let Self { format, delays, rounds } = self;
        let mut duration = Ticks::ZERO;
        let mut starts = Vec::with_capacity(delays.len());
        for delay in delays {
            starts.push(duration);
            duration += Ticks::from_seconds(if delay <= NO_DELAY { USUAL_DELAY } else { delay });
        }
        let [width, height] = size;
        let sequence = Sequence::new(starts.len(), 4 * width as usize * height as usize, usize::MAX, move |first| {
            let file = open().map_err(|error| format!("{subject} cannot be read: {error}"))?;
            let subject = subject.clone();
            let damaged = move |error: image::ImageError| format!("{subject} is damaged: {error}");
            let frames = frames(file, format).map_err(&damaged)?;
            // An error is not skipped, since the decoder cannot go on after one.
            let wanted = frames.enumerate().filter(move |(index, frame)| *index >= first || frame.is_err());
            Ok(Box::new(wanted.map(move |(_, frame)| {
                let frame = frame.map_err(&damaged)?.into_buffer();
                let (width, height) = frame.dimensions();
                let mut pixels = frame.into_raw();
                premultiply_all(&mut pixels);
                Ok(premultiplied(pixels, width, height))
            })))
        });
        let footage = Arc::new(Footage { id, size, levels: vec![sequence] });
        let video = VideoTrack { footage, size: Size::new(width.into(), height.into()), starts, caveat: None };
        let media = Arc::new(Media { id, duration, video: Some(video), audio: None });
        Excerpt { rounds: Some(rounds).filter(|rounds| *rounds > 0), ..Excerpt::whole(media) }
    }
}

fn frames(file: Box<dyn ImageBytes>, format: ImageFormat) -> ImageResult<Frames<'static>> {
    Ok(match format {
        ImageFormat::Gif => GifDecoder::new(file)?.into_frames(),
        ImageFormat::Png => PngDecoder::new(file)?.apng()?.into_frames(),
        _ => {
            let mut decoder = WebPDecoder::new(file)?;
            // Browsers clear to nothing, whatever colour the file suggests.
            decoder.set_background_color(image::Rgba([0; 4]))?;
            decoder.into_frames()
        }
    })
}
