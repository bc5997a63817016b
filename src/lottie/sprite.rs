//! The sprites of the story, with no more layers than they need.

use kurbo::Size;

use super::fit::FittedTrack;
use super::json::Json;
use super::value::{PIXELS, number};
use crate::source::{MAX_NESTING, Result, too_deep};
use crate::sprite::common::Compositing;
use crate::sprite::layer::Masking;
use crate::value::Choice;

/// Values that need not be written.
const DEFAULTS: [(&str, &str); 20] = [
    ("anchor", "[0.5, 0.5]"),
    ("blend", "normal"),
    ("blur", "0"),
    ("cap", "butt"),
    ("dash", "[]"),
    ("dashOffset", "0"),
    ("fillRule", "nonzero"),
    ("join", "miter"),
    ("maskMode", "alpha"),
    ("miterLimit", "4"),
    ("opacity", "1"),
    ("orient", "false"),
    ("radius", "0"),
    ("rotation", "0"),
    ("scale", "1"),
    ("skew", "0"),
    ("trimEnd", "1"),
    ("trimOffset", "0"),
    ("trimStart", "0"),
    ("visible", "true"),
];

#[derive(Clone)]
pub struct Sprite {
    /// As the file has it.
    pub name: String,
    /// The first is the type, with its primary.
    pub fields: Vec<(&'static str, FittedTrack)>,
    pub frame: SpriteFrame,
    /// Back to front.
    pub children: Vec<Sprite>,
    /// `clip` or `mask`, if the last child is that.
    pub stencil: Option<&'static str>,
    /// How many levels of sprites it has.
    pub height: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SpriteFrame {
    /// A layer in its parent's coordinates.
    Group,
    /// It has a box of this size, whose top left corner is at the origin.
    Box(Size),
    /// Its fields or its path say where it is.
    Placed,
}

impl Sprite {
    pub fn new(name: &str, kind: &'static str, primary: impl Into<FittedTrack>, frame: SpriteFrame) -> Self {
        let (name, fields) = (name.chars().take(40).collect(), vec![(kind, primary.into())]);
        Self { name, fields, frame, children: Vec::new(), stencil: None, height: 1 }
    }

    pub fn boxed(name: &str, kind: &'static str, size: Size) -> Self {
        Self::new(
            name,
            kind,
            format!("{}x{}", number(size.width, PIXELS), number(size.height, PIXELS)),
            SpriteFrame::Box(size),
        )
    }

    pub fn layer(name: &str, children: Vec<Self>) -> Self {
        Self::new(name, "layer", "", SpriteFrame::Group).holding(children)
    }

    #[must_use]
    pub fn holding(self, children: Vec<Self>) -> Self {
        Self { height: 1 + children.iter().map(|child| child.height).max().unwrap_or(0), children, ..self }
    }

    /// One sprite that shows all of these, if there are any.
    pub fn group(name: &str, mut children: Vec<Self>) -> Option<Self> {
        if children.len() > 1 {
            return Some(Self::layer(name, children));
        }
        children.pop().map(|only| Self { name: name.chars().take(40).collect(), ..only })
    }

    /// A layer of its name that holds it.
    #[must_use]
    pub fn wrapped(self) -> Self {
        Self::layer(&self.name.clone(), vec![Self { name: self.fields[0].0.replace("layer", "content"), ..self }])
    }

    /// Adds a field, to a new layer around it if it has that one already.
    #[must_use]
    pub fn with(self, field: &'static str, track: impl Into<FittedTrack>) -> Self {
        let track = track.into();
        if DEFAULTS.iter().any(|(name, value)| *name == field && track.is_always(value)) {
            return self;
        }
        let mut sprite = if self.fields.iter().any(|own| own.0 == field) { self.wrapped() } else { self };
        sprite.fields.push((field, track));
        sprite
    }

    /// With the blend mode of a layer, a group or a style.
    #[must_use]
    pub fn blended(self, item: &Json) -> Self {
        // Lottie numbers the modes in the order in which a story has them.
        let mode = item.code("bm").and_then(|code| Compositing::NAMES.get(usize::try_from(code).ok()?));
        self.with("blend", mode.unwrap_or(&Compositing::NAMES[0]))
    }

    #[must_use]
    pub fn clipped(self, shape: Self) -> Self {
        self.stencilled("clip", shape)
    }

    #[must_use]
    pub fn masked(self, mask: Self, mode: Masking) -> Self {
        self.stencilled("mask", mask).with("maskMode", Masking::NAMES[mode as usize])
    }

    fn stencilled(self, role: &'static str, stencil: Self) -> Self {
        let is_plain = self.frame == SpriteFrame::Group && self.fields.len() == 1 && self.stencil.is_none();
        let mut layer = if is_plain { self } else { self.wrapped() };
        layer.height = layer.height.max(stencil.height + 1);
        layer.children.push(stencil);
        Self { stencil: Some(role), ..layer }
    }

    /// About the bytes that it takes to write.
    pub fn weight(&self) -> usize {
        let track = |track: &FittedTrack| {
            track.first.len() + track.changes.iter().map(|change| 80 + change.value.len()).sum::<usize>()
        };
        let own: usize = self.fields.iter().map(|field| 80 + track(&field.1)).sum();
        own + self.children.iter().map(Self::weight).sum::<usize>()
    }

    /// Refuses more layers than a story can nest, with room for those around a use of it.
    pub fn checked(self, at: &Json) -> Result<Self> {
        if self.height < MAX_NESTING - 2 {
            Ok(self)
        } else {
            Err(too_deep(at.span, "as a story, this would be nested"))
        }
    }
}
