//! Cuts images down to the detail and the part that a frame shows.
//!
//! Both backends sample bilinearly, which shimmers on any detail finer than the output's pixels. So an image is halved
//! until it is at most twice its shown size, and then softened to that size. The GPU's atlas is smaller than the largest
//! image, so a large one is also cropped. Pixels that are to stay square are repeated until they are as large as shown.

use std::ops::Range;

use kurbo::{Affine, Rect, Vec2};
use peniko::ImageData;

use super::premultiplied;
use super::resample::{Filter, resample};

/// A cut with a longer side than this is cropped to what is seen.
const WHOLE_SIDE: u32 = 4096;
/// Crops are rounded out to this many pixels, so that a pan seldom needs a new one.
const CROP_GRID: u32 = 512;
/// How many degrees of softening, or of enlargement, there are to an octave.
const STEPS: f32 = 4.0;
/// Square pixels that are shown smaller than this look no different from smooth ones.
const MIN_ENLARGED: f32 = 1.25;
/// The most that the seen part of a side is enlarged to.
const MAX_ENLARGED_SIDE: f64 = 6144.0;

/// How often each axis of an image has been halved.
pub type Halvings = [u32; 2];

/// How large an image is shown, and which part of it.
#[derive(Clone, Copy, PartialEq)]
pub struct Footprint {
    size: [u32; 2],
    /// The size at which one of its pixels is shown.
    scale: [f64; 2],
    /// In its own pixels.
    seen: Rect,
}

/// Which pixels to make of an image, across and down.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cut([AxisCut; 2]);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct AxisCut {
    halvings: u32,
    softening: u8,
    /// How often each pixel is repeated.
    repeats: u32,
    /// Of the image once it is halved or enlarged.
    pixels: Range<u32>,
}

impl Footprint {
    /// For the part of an image of `size` that `transform` puts in `region`, on pixels that are `pixel` wide there.
    pub fn new(size: [u32; 2], transform: Affine, region: Rect, pixel: f64) -> Self {
        let [a, b, c, d, ..] = transform.as_coeffs();
        let seen = transform.inverse().transform_rect_bbox(region);
        Self { size, scale: [a.hypot(b) / pixel, c.hypot(d) / pixel], seen }
    }

    /// The cut that shows it best. `None` if nothing of it is seen.
    pub fn cut(&self, is_smooth: bool) -> Option<Cut> {
        let along = |axis: usize| {
            // Single precision, so that half size is half size however it was worked out.
            let octaves = (self.scale[axis].recip() as f32).min(self.size[axis] as f32).max(1.0).log2();
            let repeats = if is_smooth { 1 } else { self.repeats(axis) };
            self.crop(axis, octaves as u32, (octaves.fract() * STEPS).round() as u8, repeats)
        };
        Some(Cut([along(0)?, along(1)?]))
    }

    /// The cut that takes a level's pixels as they are.
    pub fn plain_cut(&self, halvings: u32) -> Option<Cut> {
        Some(Cut([self.crop(0, halvings, 0, 1)?, self.crop(1, halvings, 0, 1)?]))
    }

    /// Whether a cut of the same image has all that is seen.
    pub fn is_covered_by(&self, cut: &Cut) -> bool {
        let [width, height] = self.size.map(f64::from);
        let [cut_width, cut_height] = cut.size().map(f64::from);
        let held = cut.placement().transform_rect_bbox(Rect::new(0.0, 0.0, cut_width, cut_height));
        held.inflate(1e-6, 1e-6).contains_rect(self.seen.intersect(Rect::new(0.0, 0.0, width, height)))
    }

    fn seen(&self, axis: usize) -> Range<f64> {
        [self.seen.x0..self.seen.x1, self.seen.y0..self.seen.y1][axis].clone()
    }

    fn repeats(&self, axis: usize) -> u32 {
        let scale = self.scale[axis] as f32;
        if scale < MIN_ENLARGED {
            return 1;
        }
        let seen = self.seen(axis);
        let length = (seen.end.min(self.size[axis].into()) - seen.start.max(0.0)).max(1.0);
        let rounded_up = ((scale.log2() * STEPS).ceil() / STEPS).exp2().ceil();
        (rounded_up as u32).min((MAX_ENLARGED_SIDE / length) as u32).max(1)
    }

    fn crop(&self, axis: usize, halvings: u32, softening: u8, repeats: u32) -> Option<AxisCut> {
        let count = self.size[axis].div_ceil(1 << halvings) * repeats;
        let scale = f64::from(repeats) / f64::from(halvings).exp2();
        // One pixel more on either side, for sampling to reach into.
        let at = |pixel: f64, margin: f64| ((pixel * scale + margin) as u32).min(count);
        let seen = self.seen(axis);
        let pixels = if count <= WHOLE_SIDE {
            0..count
        } else {
            at(seen.start, -1.0) / CROP_GRID * CROP_GRID..at(seen.end, 2.0).next_multiple_of(CROP_GRID).min(count)
        };
        (!pixels.is_empty()).then_some(AxisCut { halvings, softening, repeats, pixels })
    }
}

impl Cut {
    /// All of a level, as it is.
    pub fn whole(halvings: Halvings, level: &ImageData) -> Self {
        let along = |halvings, count| AxisCut { halvings, softening: 0, repeats: 1, pixels: 0..count };
        Self([along(halvings[0], level.width), along(halvings[1], level.height)])
    }

    /// The level that it is made from.
    pub fn halvings(&self) -> Halvings {
        self.0.each_ref().map(|axis| axis.halvings)
    }

    pub fn size(&self) -> [u32; 2] {
        self.0.each_ref().map(|axis| axis.pixels.len() as u32)
    }

    /// From its own pixels to the image's.
    pub fn placement(&self) -> Affine {
        let [across, down] = &self.0;
        let scale = |axis: &AxisCut| f64::from(axis.halvings).exp2() / f64::from(axis.repeats);
        Affine::scale_non_uniform(scale(across), scale(down))
            .pre_translate(Vec2::new(across.pixels.start.into(), down.pixels.start.into()))
    }

    /// How many octaves its detail is from another's.
    pub fn distance(&self, other: &Self) -> f32 {
        let octaves =
            |axis: &AxisCut| axis.halvings as f32 + f32::from(axis.softening) / STEPS - (axis.repeats as f32).log2();
        self.0.iter().zip(&other.0).map(|(own, other)| (octaves(own) - octaves(other)).abs()).fold(0.0, f32::max)
    }

    /// Whether it takes its level's pixels as they are.
    pub fn is_plain(&self) -> bool {
        self.0.iter().all(|axis| axis.softening == 0 && axis.repeats == 1)
    }

    pub fn is_all_of(&self, level: &ImageData) -> bool {
        self.is_plain() && self.size() == [level.width, level.height]
    }

    /// Its pixels, from its level.
    pub fn image(&self, level: &ImageData) -> ImageData {
        let [width, height] = self.size();
        if self.is_all_of(level) { level.clone() } else { premultiplied(self.apply(level), width, height) }
    }

    /// Makes its rows of premultiplied RGBA8 from its level.
    pub fn apply(&self, level: &ImageData) -> Vec<u8> {
        let [across, down] = &self.0;
        let filtered = resample(level, &across.filter(), &down.filter());
        if across.repeats == 1 && down.repeats == 1 {
            return filtered;
        }
        let rows: Vec<&[[u8; 4]]> = filtered.as_chunks().0.chunks(across.sources().len()).collect();
        let columns: Vec<usize> = across.repeated().collect();
        let mut made = Vec::with_capacity(columns.len() * down.pixels.len());
        let mut last = None;
        for row in down.repeated() {
            if last.replace(row) == Some(row) {
                made.extend_from_within(made.len() - columns.len()..);
            } else {
                made.extend(columns.iter().map(|column| rows[row][*column]));
            }
        }
        made.into_flattened()
    }
}

impl AxisCut {
    /// The level's pixels that it is made from.
    fn sources(&self) -> Range<u32> {
        self.pixels.start / self.repeats..self.pixels.end.div_ceil(self.repeats)
    }

    /// For each of its pixels, which of the sources it repeats.
    fn repeated(&self) -> impl Iterator<Item = usize> {
        self.pixels.clone().map(|pixel| (pixel / self.repeats - self.sources().start) as usize)
    }

    fn filter(&self) -> Filter {
        Filter::new(1, (f32::from(self.softening) / STEPS).exp2(), self.sources())
    }
}

/// Halves a premultiplied image that is at the level `from`, until it is at the level `to`. It gives each level on the
/// way to `made`. Both axes are halved together for as long as both need it, so a level never depends on where it began.
pub fn halve(mut image: ImageData, from: u32, to: Halvings, mut made: impl FnMut(Halvings, &ImageData)) -> ImageData {
    for step in from + 1..=to[0].max(to[1]) {
        let [across, down] = to.map(|count| if count >= step { 2 } else { 1 });
        let (width, height) = (image.width.div_ceil(across), image.height.div_ceil(down));
        let filter = |stride, length| Filter::new(stride, stride as f32, 0..length);
        image = premultiplied(resample(&image, &filter(across, width), &filter(down, height)), width, height);
        made(to.map(|count| count.min(step)), &image);
    }
    image
}
