//! The display list: the few drawing commands that sprites paint and renderers draw.
//!
//! Every transform leads straight to output pixels, and every item knows its bounds there.

mod bounds;
mod cut;
mod footage;
mod glyphs;
mod group;
mod passage;
mod procedural;
mod pyramid;
mod resample;
mod simd;
mod transform;

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect};
use peniko::{Blob, Color, FontData, Gradient, ImageAlphaType, ImageData, ImageFormat};

pub use bounds::{BLUR_REACH, hull, placed_bounds, placed_hull, stroke_reach, upright_rect};
pub use cut::{Cut, Footprint, Halvings, halve};
pub use footage::{Footage, FootageFrame};
pub use group::{Clip, Effects, Group, MaskMode, Shadow};
pub use passage::{CellPlace, LineAlign, ListMarker, ListPlace, Passage, PassageRole, RunOrigin, RunPart, RunStyle};
pub use procedural::{Grid, GridKey, Procedural, Raster, Recipe, Shading};
pub use pyramid::{Decode, Pyramid};
pub(crate) use simd::vectorized;
pub use transform::transform_all;

/// The longest side of a canvas, an image or an output, in pixels.
pub const MAX_SIDE: u32 = 16_384;

/// One frame, ready to draw.
#[derive(Clone, Debug, PartialEq)]
pub struct DisplayList {
    pub width: u32,
    pub height: u32,
    /// What the whole output is cleared to. It may be translucent.
    pub background: Color,
    /// Back to front.
    pub items: Vec<Item>,
}

/// A command, and a rectangle of output pixels that it never draws outside of.
#[derive(Clone, Debug)]
pub struct Item {
    pub bounds: Rect,
    pub command: Command,
    /// Without one, it is that of the group around it.
    pub owner: Option<Owner>,
}

/// The sprite that painted an item, by the number of its instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Owner(pub u32);

/// Items that draw the same are equal, whoever painted them.
impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        self.bounds == other.bounds && self.command == other.command
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Fill(Fill),
    Stroke(Stroke),
    Glyphs(Glyphs),
    Image(Image),
    Procedural(Procedural),
    Group(Box<Group>),
    /// The weighted sum of whole pictures, in premultiplied colour. The weights add up to at most 1.
    Mix(Vec<(f32, Vec<Item>)>),
}

/// A gradient's coordinates are mapped by its `Affine` to those of the path that it paints.
#[derive(Clone, Debug, PartialEq)]
pub enum Brush {
    Solid(Color),
    Gradient(Arc<Gradient>, Affine),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    pub path: Arc<BezPath>,
    pub transform: Affine,
    pub rule: peniko::Fill,
    pub brush: Brush,
}

/// Stroked as in SVG, so a contour of zero length with round or square caps is a dot.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub path: Arc<BezPath>,
    pub transform: Affine,
    pub style: kurbo::Stroke,
    pub brush: Brush,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Glyphs {
    pub run: Arc<GlyphRun>,
    pub transform: Affine,
    pub brush: Brush,
}

/// Shaped glyphs of one font at one size. They are drawn unhinted, so that they move and scale smoothly.
#[derive(Clone, Debug, PartialEq)]
pub struct GlyphRun {
    pub font: FontData,
    pub size: f32,
    /// Where a variable font stands on its axes, as normalised 2.14 fixed-point numbers.
    pub variation: Vec<i16>,
    /// The tangent of the angle by which an upright font leans to stand in for an italic.
    pub slant: f32,
    pub glyphs: Vec<Glyph>,
    /// Covers all the ink, in the glyphs' coordinates.
    pub bounds: Rect,
    /// The text that these glyphs show.
    pub text: String,
    /// `None` for the symbols of a formula that stands alone.
    pub origin: Option<RunOrigin>,
}

/// A glyph and its origin on the baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    pub id: u32,
    pub x: f32,
    pub y: f32,
}

/// Pixels, covering `(0, 0)` to `(width, height)` before the transform.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub pixels: ImageData,
    pub transform: Affine,
}

impl From<Command> for Item {
    fn from(command: Command) -> Self {
        Self { bounds: bounds::of(&command), command, owner: None }
    }
}

impl From<Fill> for Item {
    fn from(fill: Fill) -> Self {
        Command::Fill(fill).into()
    }
}

impl From<Stroke> for Item {
    fn from(stroke: Stroke) -> Self {
        Command::Stroke(stroke).into()
    }
}

impl From<Glyphs> for Item {
    fn from(glyphs: Glyphs) -> Self {
        Command::Glyphs(glyphs).into()
    }
}

impl From<Image> for Item {
    fn from(image: Image) -> Self {
        Command::Image(image).into()
    }
}

impl From<Procedural> for Item {
    fn from(picture: Procedural) -> Self {
        Command::Procedural(picture).into()
    }
}

/// Wraps rows of premultiplied RGBA8.
pub fn premultiplied(pixels: Vec<u8>, width: u32, height: u32) -> ImageData {
    let (format, alpha_type) = (ImageFormat::Rgba8, ImageAlphaType::AlphaPremultiplied);
    ImageData { data: Blob::new(Arc::new(pixels)), format, alpha_type, width, height }
}

impl DisplayList {
    pub fn rect(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width.into(), self.height.into())
    }
}

impl Item {
    /// Fills a path by the nonzero rule.
    pub fn filled(path: impl Into<Arc<BezPath>>, transform: Affine, brush: Brush) -> Self {
        Fill { path: path.into(), transform, rule: peniko::Fill::NonZero, brush }.into()
    }

    /// Fills a path that is already in place with one colour.
    pub fn solid(path: BezPath, color: Color) -> Self {
        Self::filled(path, Affine::IDENTITY, Brush::Solid(color))
    }

    /// Always a group, where [`Effects::apply`] makes one only if it must.
    pub fn group(items: Vec<Self>, effects: Effects) -> Self {
        Command::Group(Box::new(Group { items, effects })).into()
    }
}

/// Tells a painted run from all others in its display list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlyphsKey(usize, [u64; 6]);

impl Glyphs {
    pub fn key(&self) -> GlyphsKey {
        GlyphsKey(Arc::as_ptr(&self.run).addr(), self.transform.as_coeffs().map(f64::to_bits))
    }
}

impl GlyphRun {
    /// Some of its glyphs, which show these bytes of its text. The bounds stay those of the whole.
    pub fn part(&self, glyphs: Range<usize>, bytes: Range<usize>) -> Self {
        Self {
            font: self.font.clone(),
            variation: self.variation.clone(),
            glyphs: self.glyphs[glyphs].to_vec(),
            origin: self.origin.as_ref().map(|origin| origin.skipping(bytes.start)),
            text: self.text.get(bytes).unwrap_or_default().to_owned(),
            ..*self
        }
    }
}

impl Image {
    /// The pixels' rectangle, before the transform.
    pub fn rect(&self) -> Rect {
        Rect::new(0.0, 0.0, self.pixels.width.into(), self.pixels.height.into())
    }
}

impl Brush {
    /// The brush for a path to which `transform` has been applied.
    #[must_use]
    pub fn transformed(self, transform: Affine) -> Self {
        match self {
            Self::Solid(_) => self,
            Self::Gradient(gradient, placement) => Self::Gradient(gradient, transform * placement),
        }
    }

    #[must_use]
    pub fn with_opacity(self, opacity: f32) -> Self {
        match self {
            Self::Solid(color) => Self::Solid(color.multiply_alpha(opacity)),
            Self::Gradient(gradient, transform) => {
                Self::Gradient(Arc::new(Arc::unwrap_or_clone(gradient).multiply_alpha(opacity)), transform)
            }
        }
    }
}
