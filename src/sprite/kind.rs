//! What declares a type of sprite.

use kurbo::{Point, Size};

use super::artwork::Outlines;
use super::parts::{PARTS, PartHook};
use super::shape::{self, Shape};
use super::structure::StructureHook;
use super::{Sheet, common};
use crate::source::{Diagnostic, Span};
use crate::value::{Prop, Props, choice};

pub struct Kind {
    /// Its name, and any other names that it has.
    pub names: &'static [&'static str],
    pub doc: &'static str,
    pub primary: Primary,
    /// Its properties beyond those that every visual sprite, or every shape, has.
    pub own: &'static [&'static Prop],
    pub body: Body,
}

/// What the value beside the type's name gives.
#[derive(Clone, Copy)]
pub enum Primary {
    Size,
    /// It is never inherited, and a sprite cannot be made without it unless it has a default.
    Prop(&'static Prop),
}

pub enum Body {
    /// It has no box and draws nothing.
    Nothing,
    Shape(Shape),
    Layer,
    Picture(Picture),
}

/// Finds faults that involve several properties. The function that it is given says where each was written.
pub type Check = fn(&dyn Props, &dyn Fn(&Prop) -> Span) -> Vec<Diagnostic>;

/// Says whether a sprite has outlines as it is now, which depends on its content.
pub type OutlinesHook = fn(&dyn Props) -> Option<Outlines>;

/// A sprite that paints its own box. Its `Props` give `w` and `h` only where the story does.
pub struct Picture {
    /// Its size where `w` or `h` is not given.
    pub natural: fn(&dyn Props) -> Size,
    pub paint: fn(&dyn Props, Size, &mut Sheet),
    /// Whether its content decides its size, so that a morph does not pass one on.
    pub sizes_itself: bool,
    /// Whether it keeps its own size under `resize`, as text does, rather than being redrawn.
    pub rigid: bool,
    /// The properties that move words to other lines when it has a `w`. An animated `set` of one makes them glide there.
    pub rewrapped_by: &'static [&'static Prop],
    /// The properties that only colour it, and are slow to apply. Whatever only measures it can leave them out.
    pub colored_by: &'static [&'static Prop],
    /// Whether `paint` honours `reveal`. Otherwise it is wiped in.
    pub reveals: bool,
    /// Two pictures of one family pair their pieces in a morph.
    pub family: Option<&'static str>,
    /// For a picture of painted paths or glyphs, which can morph by outline. Unless it `reveals`, it is drawn on.
    pub outlines: Option<OutlinesHook>,
    pub sizing: Sizing,
    /// Whether the `defaults` for `text` reach it.
    pub takes_text_defaults: bool,
    /// How many items `steps: item` reveals.
    pub items: Option<fn(&dyn Props) -> usize>,
    pub parts: Option<PartHook>,
    pub check: Option<Check>,
    /// What it is to a document, if that is more than the text and the drawings that it paints.
    pub structure: Option<StructureHook>,
    /// The properties that point at a part of it. A page that stands for several of their values shows none.
    pub highlighted_by: &'static [&'static Prop],
}

choice! {
    /// How a morph's picture gets from the old box to the new.
    pub enum Sizing { Auto = "auto", Resize = "resize", Scale = "scale", Clip = "clip", None = "none" }
}

choice! {
    /// What finds a partner in a morph.
    pub enum Pairing { Auto = "auto", Outline = "outline", Points = "points", None = "none" }
}

/// The box that a sprite's content asks for, in its parent's pixels.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub size: Size,
    /// Its top left corner, if the content decides that too.
    pub origin: Option<Point>,
}

impl Picture {
    /// A picture that is redrawn at any size, wiped in, and cross-faded.
    pub const fn new(natural: fn(&dyn Props) -> Size, paint: fn(&dyn Props, Size, &mut Sheet)) -> Self {
        Self {
            natural,
            paint,
            sizes_itself: true,
            rigid: false,
            rewrapped_by: &[],
            colored_by: &[],
            reveals: false,
            family: None,
            outlines: None,
            sizing: Sizing::Auto,
            takes_text_defaults: false,
            items: None,
            parts: None,
            check: None,
            structure: None,
            highlighted_by: &[],
        }
    }
}

impl Kind {
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    pub fn is_visual(&self) -> bool {
        !matches!(self.body, Body::Nothing)
    }

    pub fn is_layer(&self) -> bool {
        matches!(self.body, Body::Layer)
    }

    pub fn shape(&self) -> Option<&Shape> {
        if let Body::Shape(shape) = &self.body { Some(shape) } else { None }
    }

    pub fn picture(&self) -> Option<&Picture> {
        if let Body::Picture(picture) = &self.body { Some(picture) } else { None }
    }

    pub fn props(&self) -> impl Iterator<Item = &'static Prop> + Clone + use<> {
        static OF_PARTS: &[&Prop] = &[&PARTS.prop];
        let (visual, shared): (&[_], &[_]) = match self.body {
            Body::Nothing => (&[], &[]),
            Body::Shape(_) => (common::ALL, shape::ALL),
            Body::Picture(Picture { parts: Some(_), .. }) => (common::ALL, OF_PARTS),
            Body::Layer | Body::Picture(_) => (common::ALL, &[]),
        };
        self.own.iter().chain(shared).chain(visual).copied()
    }

    pub fn prop(&self, name: &str) -> Option<&'static Prop> {
        self.props().find(|prop| prop.name == name)
    }

    /// The choice that the word beside the type's name may give instead of the primary, as in `chart: pie`.
    pub fn variant(&self) -> Option<&'static Prop> {
        self.prop("kind")
    }

    pub fn has(&self, prop: &Prop) -> bool {
        self.props().any(|own| own == prop)
    }

    /// Whether sprites of this type can have outlines at all.
    pub fn may_have_outlines(&self) -> bool {
        self.shape().is_some() || self.picture().is_some_and(|picture| picture.outlines.is_some())
    }

    pub fn outlines(&self, props: &dyn Props) -> Option<Outlines> {
        match &self.body {
            Body::Shape(shape) => shape.outlines(props),
            Body::Picture(picture) => picture.outlines?(props),
            Body::Layer | Body::Nothing => None,
        }
    }

    pub fn extent(&self, props: &dyn Props) -> Extent {
        match &self.body {
            Body::Shape(shape) => shape.extent(props),
            Body::Picture(picture) => Extent { size: (picture.natural)(props), origin: None },
            Body::Layer => super::layer::extent(props),
            Body::Nothing => Extent { size: Size::ZERO, origin: None },
        }
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.name())
    }
}

/// `natural`, scaled to keep its proportions where only one of `w` and `h` is given.
pub fn proportional(natural: Size, props: &dyn Props) -> Size {
    match (props.get(&common::W), props.get(&common::H)) {
        (Some(width), None) if natural.width > 0.0 => natural * (width / natural.width),
        (None, Some(height)) if natural.height > 0.0 => natural * (height / natural.height),
        _ => natural,
    }
}
