//! The plan of a frame: a flat list of ops that either vello can draw as it stands.
//!
//! Lowering a display list to a plan culls it, turns groups, masks and mixes into layers, and turns blurs, shadows and
//! images into pictures. `P` is a backend's type of picture.

mod ahead;
mod blur;
mod box_blur;
mod cache;
mod footage;
mod gradient;
mod images;
mod loader;
mod lower;
mod luminance;
mod photos;
mod procedural;
mod rasters;
mod rounded_box;
mod similarity;

use std::ops::Deref;
use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Vec2};
use peniko::{BlendMode, Color, Gradient, ImageData, Style};

use super::ShaderFault;
use crate::display::{Glyph, GlyphRun, Grid, Shading, premultiplied};

pub use ahead::{PhotosAhead, Thumbnails};
pub use blur::Blur;
pub use cache::Cache;
pub use lower::{Planner, rectangle};

/// What planning asks of a backend.
pub trait PlanBackend {
    type Picture;

    /// Whether it keeps pictures in an atlas. Unless a picture is scaled by a power of two, how its samples round then
    /// depends on its place there, and so on earlier frames.
    const HAS_ATLAS: bool = false;

    /// Takes a premultiplied image, without copying it.
    fn share(&mut self, image: ImageData) -> Self::Picture;

    /// Takes rows of premultiplied RGBA8.
    fn upload(&mut self, pixels: Vec<u8>, width: u32, height: u32) -> Self::Picture {
        self.share(premultiplied(pixels, width, height))
    }

    /// Draws the ops on a transparent ground and blurs them.
    fn blur(&mut self, ops: &[DrawOp<Self::Picture>], view: PixelView, blur: &Blur) -> Self::Picture;

    fn shade(&mut self, shading: &Arc<Shading>, grid: Grid) -> Result<Self::Picture, ShaderFault>;
}

pub struct DrawOp<P> {
    /// In output pixels. Both ends of a layer have the layer's bounds.
    pub bounds: Rect,
    pub kind: OpKind<P>,
}

pub enum OpKind<P> {
    Draw(StyledPath, OpPaint<P>),
    Glyphs(PlacedGlyphs, OpPaint<P>),
    Push(Layer),
    Pop,
}

#[derive(Clone, PartialEq)]
pub struct StyledPath {
    pub path: Shared<BezPath>,
    pub transform: Affine,
    pub style: Style,
}

#[derive(Clone, PartialEq)]
pub struct PlacedGlyphs {
    pub run: Shared<GlyphRun>,
    pub transform: Affine,
}

/// The `Affine` maps the paint's coordinates to those of what it paints.
pub enum OpPaint<P> {
    Solid(Color),
    Gradient(Shared<Gradient>, Affine),
    Picture(Arc<P>, Affine),
}

/// The ops up to the matching [`OpKind::Pop`], composited as one.
#[derive(Clone, PartialEq)]
pub struct Layer {
    pub clip: Option<StyledPath>,
    pub opacity: f32,
    pub blend: BlendMode,
}

/// An `Arc` that compares addresses before contents, which `Arc` itself does not do for anything that holds floats.
#[derive(Clone)]
pub struct Shared<T>(pub Arc<T>);

/// A grid of pixels to draw ops on.
#[derive(Clone, Copy, PartialEq)]
pub struct PixelView {
    /// From output pixels to the view's own. It only scales and translates.
    pub transform: Affine,
    pub width: u32,
    pub height: u32,
}

impl PixelView {
    pub fn whole(width: u32, height: u32) -> Self {
        Self { transform: Affine::IDENTITY, width, height }
    }

    pub fn part(self, x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { transform: self.transform.then_translate(-Vec2::new(x.into(), y.into())), width, height }
    }

    /// The view in its own pixels.
    pub fn rect(self) -> Rect {
        Rect::new(0.0, 0.0, self.width.into(), self.height.into())
    }

    /// The view in output pixels.
    pub fn region(self) -> Rect {
        self.transform.inverse().transform_rect_bbox(self.rect())
    }

    /// The ops that can be seen, with their indices. A layer is left out whole or keeps both its ends.
    pub fn cull<P>(self, ops: &[DrawOp<P>]) -> impl Iterator<Item = (usize, &DrawOp<P>)> {
        let region = self.region();
        let mut hidden_layers = 0;
        ops.iter().enumerate().filter(move |(_, op)| {
            let seen = hidden_layers == 0 && meet(op.bounds, region);
            if !seen {
                hidden_layers += op.nesting();
            }
            seen
        })
    }
}

/// Lowers this thread's priority for good, for work that no frame waits for.
fn yield_to_frames() {
    // Only on Linux does this apply to one thread.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(7);
}

/// Fetches paths into the processor's cache before they are used, so that their waits for memory overlap.
pub fn preload<'a>(shapes: impl Iterator<Item = &'a StyledPath>) {
    /// Past so many elements of a path, the processor reads ahead by itself.
    const ELEMENTS: usize = 16;
    for element in shapes.flat_map(|shape| shape.path.elements().iter().take(ELEMENTS)) {
        std::hint::black_box(std::mem::discriminant(element));
    }
}

/// Whether two rectangles share some area. A NaN meets nothing.
pub fn meet(a: Rect, b: Rect) -> bool {
    a.x0 < b.x1 && b.x0 < a.x1 && a.y0 < b.y1 && b.y0 < a.y1
}

impl<P> DrawOp<P> {
    /// How the op changes the number of open layers.
    pub fn nesting(&self) -> isize {
        match self.kind {
            OpKind::Push(_) => 1,
            OpKind::Pop => -1,
            OpKind::Draw(..) | OpKind::Glyphs(..) => 0,
        }
    }

    pub fn paint(&self) -> Option<&OpPaint<P>> {
        match &self.kind {
            OpKind::Draw(_, paint) | OpKind::Glyphs(_, paint) => Some(paint),
            OpKind::Push(_) | OpKind::Pop => None,
        }
    }

    /// From the coordinates of what it draws or clips to, to output pixels.
    pub fn transform(&self) -> Option<Affine> {
        match &self.kind {
            OpKind::Glyphs(text, _) => Some(text.transform),
            _ => self.shape().map(|shape| shape.transform),
        }
    }

    /// The op with `outer` applied after its own transform.
    pub fn transformed(&self, outer: Affine) -> Self {
        let mut op = Self { bounds: outer.transform_rect_bbox(self.bounds), ..self.clone() };
        match &mut op.kind {
            OpKind::Draw(StyledPath { transform, .. }, _)
            | OpKind::Glyphs(PlacedGlyphs { transform, .. }, _)
            | OpKind::Push(Layer { clip: Some(StyledPath { transform, .. }), .. }) => *transform = outer * *transform,
            OpKind::Push(_) | OpKind::Pop => {}
        }
        op
    }

    /// The shape that the op draws or clips to.
    pub fn shape(&self) -> Option<&StyledPath> {
        match &self.kind {
            OpKind::Draw(shape, _) => Some(shape),
            OpKind::Push(layer) => layer.clip.as_ref(),
            OpKind::Glyphs(..) | OpKind::Pop => None,
        }
    }
}

impl PlacedGlyphs {
    /// No glyph's ink is further from its origin than this many times the font's size.
    const GLYPH_REACH: f64 = 8.0;

    /// The font's size in output pixels.
    fn size(&self) -> f64 {
        f64::from(self.run.size) * self.transform.spectral_norm()
    }

    /// The glyphs near enough to `view` to show in it.
    pub fn glyphs_in(&self, view: PixelView) -> impl Iterator<Item = &Glyph> + Clone {
        let reach = self.size() * Self::GLYPH_REACH;
        let near = view.region().inflate(reach, reach);
        self.run.glyphs.iter().filter(move |at| near.contains(self.transform * Point::new(at.x.into(), at.y.into())))
    }
}

impl Default for Layer {
    fn default() -> Self {
        Self { clip: None, opacity: 1.0, blend: BlendMode::default() }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

/// Equal ops draw the same pixels.
impl<P> PartialEq for DrawOp<P> {
    fn eq(&self, other: &Self) -> bool {
        let same_bounds = self.bounds == other.bounds;
        match (&self.kind, &other.kind) {
            (OpKind::Draw(a, paint), OpKind::Draw(b, other)) => same_bounds && paint == other && a == b,
            (OpKind::Glyphs(a, paint), OpKind::Glyphs(b, other)) => same_bounds && paint == other && a == b,
            // A layer's bounds follow its ops, which answer for themselves. Only blending rounds the pixels
            // under a layer's empty parts.
            (OpKind::Push(a), OpKind::Push(b)) => a == b && (same_bounds || a.blend == BlendMode::default()),
            (OpKind::Pop, OpKind::Pop) => true,
            _ => false,
        }
    }
}

impl<P> PartialEq for OpPaint<P> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Solid(a), Self::Solid(b)) => a == b,
            (Self::Gradient(a, at), Self::Gradient(b, other)) => at == other && a == b,
            (Self::Picture(a, at), Self::Picture(b, other)) => at == other && Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

// Deriving this would ask for `P: Clone`.
impl<P> Clone for DrawOp<P> {
    fn clone(&self) -> Self {
        let copy = |paint: &OpPaint<P>| match paint {
            OpPaint::Solid(color) => OpPaint::Solid(*color),
            OpPaint::Gradient(gradient, transform) => OpPaint::Gradient(gradient.clone(), *transform),
            OpPaint::Picture(picture, transform) => OpPaint::Picture(picture.clone(), *transform),
        };
        let kind = match &self.kind {
            OpKind::Draw(shape, paint) => OpKind::Draw(shape.clone(), copy(paint)),
            OpKind::Glyphs(text, paint) => OpKind::Glyphs(text.clone(), copy(paint)),
            OpKind::Push(layer) => OpKind::Push(layer.clone()),
            OpKind::Pop => OpKind::Pop,
        };
        Self { bounds: self.bounds, kind }
    }
}
