//! Pictures whose pixels are made only once it is known how large they are shown.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Rect, Size};
use peniko::ImageData;

use super::{FootageFrame, Pyramid};

/// A picture with a side longer than this is made only where it is seen.
const WHOLE_SIDE: f64 = 2048.0;
/// That part is rounded out to this many pixels, so that a pan seldom needs a new one.
const CROP_GRID: f64 = 128.0;
/// The longest side of a texture that every GPU has, less room for rounding.
const MAX_SIDE: f64 = 8192.0 - 2.0 * CROP_GRID - 4.0;
/// A picture's pixels are lined up with the output's to this part of a pixel, so that a moving one needs few versions.
const PHASES: f64 = 4.0;

/// A picture that covers `rect` before the transform. [`Resolver`](crate::render::Resolver) turns it into an image.
#[derive(Clone, Debug, PartialEq)]
pub struct Procedural {
    pub recipe: Recipe,
    pub rect: Rect,
    pub transform: Affine,
}

#[derive(Clone, Debug)]
pub enum Recipe {
    Raster(Arc<dyn Raster>),
    Shader(Arc<Shading>),
    /// Its units are its pixels. Unless it `is_smooth`, those stay square when it is enlarged.
    Photo {
        pyramid: Arc<Pyramid>,
        is_smooth: bool,
    },
    Footage(FootageFrame),
}

/// A still picture that draws itself at any size.
pub trait Raster: Debug + Send + Sync {
    /// The most pixels that it can make to each of its own units.
    fn finest_scale(&self) -> f64;

    /// Returns premultiplied RGBA8. It is asked in every frame, so it should remember its answers.
    fn pixels(&self, grid: Grid) -> Option<ImageData>;
}

/// A fragment shader, and what it is given in one frame.
#[derive(Debug, PartialEq)]
pub struct Shading {
    /// The name that the story gives its file, for messages.
    pub file: Arc<str>,
    /// A valid WGSL module that ends with `shaders/prelude.wgsl`.
    pub module: Arc<str>,
    pub size: Size,
    pub time: f32,
    /// The bytes of the module's uniform buffer, if it has one.
    pub uniforms: Vec<u8>,
}

/// The pixels to make of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// From the picture's coordinates to these pixels. It only scales and translates.
    pub transform: Affine,
    pub width: u32,
    pub height: u32,
}

/// A grid in a form that can be hashed.
pub type GridKey = ([u64; 6], u32, u32);

impl Procedural {
    /// The grid that covers what shows in `region` of the output, with cells that are `pixel` output pixels wide.
    pub fn grid(&self, region: Rect, pixel: f64) -> Option<Grid> {
        let seen = self.transform.inverse().transform_rect_bbox(region);
        let [a, b, c, d, x, y] = self.transform.as_coeffs().map(|coefficient| coefficient / pixel);
        let is_upright = b == 0.0 && c == 0.0;
        let (x, y) = if is_upright { (x * a.signum(), y * d.signum()) } else { (0.0, 0.0) };
        let finest = self.recipe.finest_scale();
        let (across, left, width) = axis(self.rect.x0..self.rect.x1, seen.x0..seen.x1, a.hypot(b).min(finest), x)?;
        let (down, top, height) = axis(self.rect.y0..self.rect.y1, seen.y0..seen.y1, c.hypot(d).min(finest), y)?;
        Some(Grid { transform: Affine::new([across, 0.0, 0.0, down, left, top]), width, height })
    }
}

/// The scale, offset and number of the cells along one axis.
fn axis(whole: Range<f64>, seen: Range<f64>, scale: f64, offset: f64) -> Option<(f64, f64, u32)> {
    let seen = seen.start.max(whole.start)..seen.end.min(whole.end);
    // Rounded to single precision, so that a rotation does not disturb it.
    let scale = f64::from(scale.min(MAX_SIDE / (seen.end - seen.start)) as f32);
    let phase = ((offset * PHASES).round() / PHASES).rem_euclid(1.0);
    let at = |position: f64| position * scale + phase;
    let (mut start, mut end) = (at(whole.start).floor(), at(whole.end).ceil());
    if end - start > WHOLE_SIDE {
        start = start.max(((at(seen.start) - 1.0) / CROP_GRID).floor() * CROP_GRID);
        end = end.min(((at(seen.end) + 1.0) / CROP_GRID).ceil() * CROP_GRID);
    }
    (scale > 0.0 && (1.0..=8192.0).contains(&(end - start))).then_some((scale, phase - start, (end - start) as u32))
}

impl Shading {
    /// The longest WGSL file.
    pub const MAX_FILE_BYTES: usize = 128 << 10;
    /// The shader compiler recurses along a chain of operators, which can be as long as the file.
    pub const COMPILER_STACK: usize = 256 << 20;
}

impl Grid {
    pub fn key(self) -> GridKey {
        (self.transform.as_coeffs().map(f64::to_bits), self.width, self.height)
    }
}

impl Recipe {
    /// The most pixels that are worth making to each of its units.
    pub fn finest_scale(&self) -> f64 {
        match self {
            Self::Raster(raster) => raster.finest_scale(),
            Self::Photo { is_smooth: true, .. } | Self::Footage(FootageFrame { is_smooth: true, .. }) => 1.0,
            Self::Photo { .. } | Self::Footage(_) | Self::Shader(_) => f64::INFINITY,
        }
    }
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Raster(a), Self::Raster(b)) => Arc::ptr_eq(a, b),
            (Self::Shader(a), Self::Shader(b)) => a == b,
            (Self::Footage(a), Self::Footage(b)) => a == b,
            (Self::Photo { pyramid, is_smooth }, Self::Photo { pyramid: other, is_smooth: is_other_smooth }) => {
                pyramid.id == other.id && is_smooth == is_other_smooth
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: Rect = Rect::new(0.0, 0.0, 1920.0, 1080.0);

    fn grid(transform: Affine) -> Grid {
        let shading = Shading { file: "".into(), module: "".into(), size: Size::ZERO, time: 0.0, uniforms: Vec::new() };
        let recipe = Recipe::Shader(Arc::new(shading));
        Procedural { recipe, rect: Rect::new(0.0, 0.0, 100.0, 50.0), transform }.grid(OUTPUT, 1.0).unwrap()
    }

    #[test]
    fn cells_are_the_pixels_of_the_output() {
        let moved = |x| grid(Affine::scale(3.0).then_translate((x, 7.0).into()));
        assert_eq!(
            moved(10.5),
            Grid { transform: Affine::new([3.0, 0.0, 0.0, 3.0, 0.5, 0.0]), width: 301, height: 150 }
        );
        assert_eq!(moved(10.5), moved(400.55));
    }

    #[test]
    fn turning_needs_no_new_pixels() {
        assert_eq!(grid(Affine::rotate(0.3) * Affine::scale(1.7)), grid(Affine::rotate(1.1) * Affine::scale(1.7)));
    }

    #[test]
    fn a_deep_zoom_makes_only_what_is_seen() {
        let grid = grid(Affine::scale(1e4).pre_translate((-50.0, -25.0).into()));
        assert!((1920..2200).contains(&grid.width) && (1080..1400).contains(&grid.height), "{grid:?}");
        assert_eq!(grid.transform.as_coeffs()[0], 1e4);
    }
}
