//! Gives a backend the frames of clips, and holds their decoders while they are shown.
//!
//! An export waits for each exact frame. A window shows the nearest that is at hand, until a later frame finds it.

use std::sync::Arc;

use kurbo::{Affine, Rect};
use peniko::ImageData;
use rustc_hash::FxHashSet;

use super::images::Images;
use super::{OpPaint, PlanBackend};
use crate::display::{FootageFrame, Image};
use crate::render::{Graphics, Purpose, RenderError};
use crate::resources::Reader;

/// How many decoders a window has seek at once.
const MAX_SEEKING: usize = 3;
/// How many clips that have never moved keep their decoders. An overview of the slides may show many more.
const MAX_STILLS: usize = 4;

pub struct Footages<P> {
    this_frame: Vec<ShownFrame>,
    last_frame: Vec<ShownFrame>,
    images: Images<P>,
    is_provisional: bool,
    /// The footage whose faults have been told of.
    reported: FxHashSet<u64>,
}

#[derive(Clone)]
struct ShownFrame {
    footage: u64,
    decoded: Option<DecodedFrame>,
    reader: Option<Arc<Reader<ImageData>>>,
    loop_reader: Option<Arc<Reader<ImageData>>>,
    /// Whether the renderer's frame before showed the same.
    is_repeated: bool,
    /// Whether another frame of the footage was shown before it.
    has_moved: bool,
    /// The level that the readers decode.
    level: usize,
}

#[derive(Clone)]
struct DecodedFrame {
    index: usize,
    level: usize,
    pixels: ImageData,
}

impl<P> Default for Footages<P> {
    fn default() -> Self {
        Self {
            this_frame: Vec::new(),
            last_frame: Vec::new(),
            images: Images::default(),
            is_provisional: false,
            reported: FxHashSet::default(),
        }
    }
}

impl ShownFrame {
    fn is(&self, frame: &FootageFrame, level: usize) -> bool {
        let is_wanted = |decoded: &DecodedFrame| decoded.index == frame.index && decoded.level == level;
        self.footage == frame.footage.id && self.decoded.as_ref().is_some_and(is_wanted)
    }
}

impl<P> Footages<P> {
    pub fn paint(
        &mut self,
        frame: &FootageFrame,
        transform: Affine,
        region: Rect,
        pixel: f64,
        graphics: &Graphics,
        backend: &mut impl PlanBackend<Picture = P>,
    ) -> Result<Option<OpPaint<P>>, RenderError> {
        let level = frame.footage.level(transform, region, pixel);
        let known = self.shown().find(|shown| shown.is(frame, level)).cloned();
        let has_moved = self.last_frame.iter().any(|shown| {
            shown.footage == frame.footage.id && shown.decoded.as_ref().is_some_and(|it| it.index != frame.index)
        });
        let shown = match known {
            Some(known) => ShownFrame { is_repeated: true, ..known },
            None if graphics.purpose == Purpose::Window => {
                ShownFrame { has_moved, ..self.without_waiting(frame, level) }
            }
            None => ShownFrame { has_moved, ..exactly(frame, level)? },
        };
        if !shown.is(frame, level) {
            match frame.footage.levels[level].fault(frame.index) {
                Some(fault) if self.reported.insert(frame.footage.id) => graphics.warn(fault),
                Some(_) => {}
                None => self.is_provisional = true,
            }
        }
        let pixels = shown.decoded.as_ref().map(|decoded| decoded.pixels.clone());
        self.this_frame.push(shown);
        let Some(pixels) = pixels else { return Ok(None) };
        let placement = frame.footage.placement(&pixels);
        let image = Image { pixels, transform: transform * placement };
        Ok(match self.images.paint_pixels(&image, frame.is_smooth, region, pixel, backend) {
            Some(OpPaint::Picture(picture, cut)) => Some(OpPaint::Picture(picture, placement * cut)),
            other => other,
        })
    }

    fn shown(&self) -> impl Iterator<Item = &ShownFrame> + Clone {
        self.this_frame.iter().chain(&self.last_frame)
    }

    fn without_waiting(&self, frame: &FootageFrame, level: usize) -> ShownFrame {
        let FootageFrame { footage, index, stretch, .. } = frame;
        let sequence = &footage.levels[level];
        let earlier = self.shown().filter(|shown| shown.footage == footage.id);
        let held = earlier.clone().filter(|shown| shown.level == level).filter_map(|shown| shown.reader.as_ref());
        let is_held = |reader: &Arc<Reader<ImageData>>| held.clone().any(|own| Arc::ptr_eq(own, reader));
        // A seek is left to finish, so that dragging the bar shows frames however fast it goes.
        let reader = sequence.find(*index, is_held).or_else(|| held.clone().find(|own| own.is_seeking()).cloned());
        let may_start = sequence.fault(*index).is_none() && self.seeking() < MAX_SEEKING;
        let reader = reader.or_else(|| may_start.then(|| sequence.reader(*index, stretch, is_held)));
        let at_hand = reader.iter().chain(held.clone()).filter_map(|reader| reader.nearest(*index));
        let decoded = at_hand
            .map(|(index, pixels)| DecodedFrame { index, level, pixels })
            .chain(earlier.clone().filter_map(|shown| shown.decoded.clone()))
            .min_by_key(|decoded| decoded.index.abs_diff(*index));
        let loop_reader = sequence.loop_reader(*index, stretch);
        ShownFrame { footage: footage.id, decoded, reader, loop_reader, is_repeated: false, has_moved: false, level }
    }

    fn seeking(&self) -> usize {
        let readers = self.shown().filter_map(|shown| shown.reader.as_ref()).filter(|reader| reader.is_seeking());
        readers.map(Arc::as_ptr).collect::<FxHashSet<_>>().len()
    }

    /// Lets go of whatever this frame did not show. Says whether another frame stood in for any.
    pub fn end_frame(&mut self) -> bool {
        self.last_frame = std::mem::take(&mut self.this_frame);
        let stills = self.last_frame.iter_mut().filter(|shown| !shown.has_moved && shown.decoded.is_some());
        for shown in stills.filter(|shown| shown.is_repeated).skip(MAX_STILLS) {
            (shown.reader, shown.loop_reader) = (None, None);
        }
        self.images.end_frame();
        std::mem::take(&mut self.is_provisional)
    }
}

fn exactly(
    FootageFrame { footage, index, stretch, .. }: &FootageFrame,
    level: usize,
) -> Result<ShownFrame, RenderError> {
    let sequence = &footage.levels[level];
    let (pixels, reader) = sequence.wait_for(*index, stretch).map_err(RenderError::Damaged)?;
    Ok(ShownFrame {
        footage: footage.id,
        decoded: Some(DecodedFrame { index: *index, level, pixels }),
        reader: Some(reader),
        loop_reader: sequence.loop_reader(*index, stretch),
        is_repeated: false,
        has_moved: false,
        level,
    })
}
