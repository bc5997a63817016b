//! SVG as a tree whose attributes are still numbers, so that it can be written out or compared from frame to frame.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect};
use peniko::{Color, ImageData};

use super::notation::Decimals;
use crate::display::{GlyphRun, Owner};

/// In a [`Attribute::Word`], it stands for a name that an element shares with its siblings and with no other.
pub const SHARED_NAME: &str = "@";

pub struct SvgElement {
    pub tag: &'static str,
    pub attributes: Vec<(&'static str, Attribute)>,
    pub children: Vec<SvgElement>,
    /// What stands between its tags, if it has no children.
    pub text: Option<String>,
    pub owner: Option<Owner>,
}

#[derive(Clone, PartialEq)]
pub enum Attribute {
    Word(&'static str),
    /// Numbers between spaces.
    Numbers(Vec<f64>, Decimals),
    /// Without its alpha.
    Color(Color),
    /// With the decimals that its first four coefficients need.
    Transform(Affine, Decimals),
    Path(Arc<BezPath>, Decimals),
    /// Their outlines as path data, in the coordinates of [`outline_space`](crate::render::vector::glyphs::outline_space).
    Glyphs(Arc<GlyphRun>),
    Picture(ImageData),
}

impl SvgElement {
    pub fn new(tag: &'static str) -> Self {
        Self { tag, attributes: Vec::new(), children: Vec::new(), text: None, owner: None }
    }

    pub fn group(children: Vec<Self>) -> Self {
        Self::new("g").around(children)
    }

    #[must_use]
    pub fn around(self, children: Vec<Self>) -> Self {
        Self { children, ..self }
    }

    #[must_use]
    pub fn with(mut self, name: &'static str, value: Attribute) -> Self {
        self.attributes.push((name, value));
        self
    }

    #[must_use]
    pub fn word(self, name: &'static str, word: &'static str) -> Self {
        self.with(name, Attribute::Word(word))
    }

    #[must_use]
    pub fn numbers<const N: usize>(self, numbers: [(&'static str, f64); N], decimals: Decimals) -> Self {
        numbers.into_iter().fold(self, |it, (name, number)| it.with(name, Attribute::Numbers(vec![number], decimals)))
    }

    #[must_use]
    pub fn fraction(self, name: &'static str, fraction: f32) -> Self {
        self.numbers([(name, fraction.into())], Decimals::FRACTION)
    }

    #[must_use]
    pub fn color(self, name: &'static str, opacity: &'static str, color: Color) -> Self {
        self.with(name, Attribute::Color(color.with_alpha(1.0))).fraction(opacity, color.components[3])
    }

    #[must_use]
    pub fn area(self, rect: Rect) -> Self {
        let sides = [("x", rect.x0), ("y", rect.y0), ("width", rect.width()), ("height", rect.height())];
        self.numbers(sides, Decimals::under(Affine::IDENTITY))
    }

    /// `extent` covers what the transform places.
    #[must_use]
    pub fn placed(self, transform: Affine, extent: Rect) -> Self {
        self.with("transform", Attribute::Transform(transform, Decimals::reaching(extent)))
    }
}
