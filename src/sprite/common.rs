//! The properties of every visual sprite.

use std::sync::Arc;

use kurbo::Vec2;
use peniko::{BlendMode, Compose, Mix};

use super::attachment::{ABOVE, AROUND, BELOW, LEFT_OF, MARGIN, RIGHT_OF};
use super::link::LINK;
use super::route::{ALONG, AT, ORIENT};
use crate::value::{Change, Paint, PairForm, Prop, Property, Shadow, Type, Unit, choice};

pub static X: Property<Option<f64>> =
    Property::optional("x", Unit::Pixels, "Where the anchor is, from the left. Until set, the centre of the parent.");
pub static Y: Property<Option<f64>> =
    Property::optional("y", Unit::Pixels, "Where the anchor is, from the top. Until set, the centre of the parent.");
pub static W: Property<Option<f64>> = Property::optional("w", Unit::Length, "The width of the box.");
pub static H: Property<Option<f64>> = Property::optional("h", Unit::Length, "The height of the box.");
pub static ANCHOR: Property<Vec2> = Property::pair(
    "anchor",
    PairForm::Anchor,
    0.5,
    "The point of the box that `x` and `y` place: `top-left`, `center`, … or two fractions.",
);
pub static ROTATION: Property<f64> =
    Property::number("rotation", Unit::Degrees, 0.0, "Degrees clockwise, about the anchor.");
pub static SKEW: Property<Vec2> =
    Property::pair("skew", PairForm::First(Unit::Degrees), 0.0, "Degrees of shear along x, or a pair for both axes.");
pub static SCALE: Property<Vec2> = Property::pair(
    "scale",
    PairForm::Both(Unit::Fraction),
    1.0,
    "A factor or a pair of them, about the anchor. It scales strokes too.",
);
pub static OPACITY: Property<f64> = Property::number("opacity", Unit::Fraction, 1.0, "Of the sprite as a whole.");
pub static VISIBLE: Property<bool> =
    Property::switch("visible", true, "Whether it is drawn. A hidden sprite keeps its place in a layout.");
pub static Z: Property<f64> =
    Property::number("z", Unit::Plain, 0.0, "Siblings are drawn by `z`, then in the order they were created.");
pub static KEEP: Property<bool> = Property::switch("keep", false, "Whether it stays when a slide leaves it out.");
pub static BLEND: Property<Compositing> = Property::choice("blend", "How its colours combine with those behind it.");
pub static BLUR: Property<f64> =
    Property::number("blur", Unit::Length, 0.0, "The standard deviation of a Gaussian blur, in pixels.");
pub static SHADOW: Property<Option<Arc<Shadow>>> = Property::data(
    "shadow",
    Type::Plain(Shadow::read),
    Change::Interpolate,
    "`true`, or an offset, a blur radius and a colour as in CSS: `0 8 24 black`.",
);
pub static SPACE: Property<Space> = Property::choice(
    "space",
    "`screen` draws a top-level sprite above the world, untouched by the camera. Fixed for life.",
);
pub static REVEAL: Property<f64> =
    Property::number("reveal", Unit::Fraction, 1.0, "How much of it has been drawn on, from 0 to 1.");
pub static GROW: Property<f64> =
    Property::number("grow", Unit::Length, 0.0, "Its share of the spare room in a row or column.");

pub static ALL: &[&Prop] = &[
    &X.prop,
    &Y.prop,
    &W.prop,
    &H.prop,
    &ANCHOR.prop,
    &ROTATION.prop,
    &SKEW.prop,
    &SCALE.prop,
    &OPACITY.prop,
    &VISIBLE.prop,
    &Z.prop,
    &KEEP.prop,
    &BLEND.prop,
    &BLUR.prop,
    &SHADOW.prop,
    &SPACE.prop,
    &REVEAL.prop,
    &AROUND.prop,
    &ABOVE.prop,
    &BELOW.prop,
    &LEFT_OF.prop,
    &RIGHT_OF.prop,
    &MARGIN.prop,
    &ALONG.prop,
    &AT.prop,
    &ORIENT.prop,
    &GROW.prop,
    &LINK.prop,
];

// Not common to all, but each is one declaration, so that a morph passes it between the types that have it.
pub static RADIUS: Property<f64> = Property::number("radius", Unit::Length, 0.0, "The radius of the box's corners.");
pub static COLOR: Property<Paint> =
    Property::paint("color", "The paint of text, and an SVG's `currentColor`. It defaults to the foreground.");

// The compiler keeps these on tracks like any property, but a story cannot name them.
pub static DETACHED: Property<bool> =
    Property::switch("detached", false, "Whether it is out of the picture and of layout.");
pub static FOREGROUND: Property<Paint> = Property::paint("foreground", "That of the place where a label was written.");
pub static HEADING: Property<f64> =
    Property::number("heading", Unit::Degrees, 0.0, "What `orient` adds to the rotation.");
pub static PRESENCE: Property<f64> =
    Property::number("presence", Unit::Fraction, 1.0, "The weight of a child that a morph fades in.");
pub static IS_LIVE: Property<bool> =
    Property::switch("isLive", false, "Whether its primary follows a sprite or `time`.");
pub static RANK: Property<Option<f64>> =
    Property::optional("rank", Unit::Plain, "Its place in the drawing order, once a slide has changed that.");

/// The properties that place the picture as a whole, whatever is in it. Every morph interpolates them.
pub static PLACEMENT: &[&Prop] = &[
    &X.prop,
    &Y.prop,
    &W.prop,
    &H.prop,
    &ANCHOR.prop,
    &ROTATION.prop,
    &SKEW.prop,
    &SCALE.prop,
    &OPACITY.prop,
    &Z.prop,
    &BLUR.prop,
    &SHADOW.prop,
    &AT.prop,
    &GROW.prop,
    &HEADING.prop,
    &PRESENCE.prop,
];

pub static POSITION: [&Prop; 2] = [&X.prop, &Y.prop];
pub static SIZE: [&Prop; 2] = [&W.prop, &H.prop];
pub static BOX: [&Prop; 4] = [&X.prop, &Y.prop, &W.prop, &H.prop];

choice! {
    pub enum Space { World = "world", Screen = "screen" }
}

choice! {
    pub enum Compositing {
        Normal = "normal", Multiply = "multiply", Screen = "screen", Overlay = "overlay", Darken = "darken", Lighten = "lighten",
        ColorDodge = "color-dodge", ColorBurn = "color-burn", HardLight = "hard-light", SoftLight = "soft-light",
        Difference = "difference", Exclusion = "exclusion", Hue = "hue", Saturation = "saturation", Color = "color",
        Luminosity = "luminosity", Add = "add",
    }
}

impl From<Compositing> for BlendMode {
    fn from(blend: Compositing) -> Self {
        Self::from(match blend {
            Compositing::Add => return Compose::Plus.into(),
            Compositing::Normal => Mix::Normal,
            Compositing::Multiply => Mix::Multiply,
            Compositing::Screen => Mix::Screen,
            Compositing::Overlay => Mix::Overlay,
            Compositing::Darken => Mix::Darken,
            Compositing::Lighten => Mix::Lighten,
            Compositing::ColorDodge => Mix::ColorDodge,
            Compositing::ColorBurn => Mix::ColorBurn,
            Compositing::HardLight => Mix::HardLight,
            Compositing::SoftLight => Mix::SoftLight,
            Compositing::Difference => Mix::Difference,
            Compositing::Exclusion => Mix::Exclusion,
            Compositing::Hue => Mix::Hue,
            Compositing::Saturation => Mix::Saturation,
            Compositing::Color => Mix::Color,
            Compositing::Luminosity => Mix::Luminosity,
        })
    }
}
