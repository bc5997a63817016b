//! The properties that bear on a picture: where each may be written, and what kind of value it takes.

use super::length::PercentBasis;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ValueSyntax {
    /// A colour, `none`, or a link with a colour to fall back on.
    Paint,
    Color,
    /// Any number of lengths, plain numbers and keywords.
    Lengths(PercentBasis),
    Opacity,
    /// The `font` shorthand.
    Font,
    FontSize,
    FontFamilies,
    Transform,
    ClipPath,
    /// A link or `none`.
    Link,
    Filters,
    /// `path("…")`.
    PathData,
    /// Keywords, which are the same in any case.
    Keywords,
    /// Passed on as it is.
    Verbatim,
    /// Only `none` can be drawn.
    Unsupported,
}

/// Where a property can be set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SetBy {
    Anything,
    Css,
    Attribute,
    /// An attribute, and CSS on the elements whose place and size it may set.
    Geometry,
}

#[derive(Clone, Copy, Debug)]
pub struct CssProperty {
    pub(super) syntax: ValueSyntax,
    pub(super) set_by: SetBy,
}

impl CssProperty {
    pub fn named(name: &str) -> Option<Self> {
        use PercentBasis::{Diagonal, Horizontal, Vertical};
        use SetBy::{Anything, Attribute, Css, Geometry};
        use ValueSyntax::*;
        let (syntax, set_by) = match name {
            "fill" | "stroke" => (Paint, Anything),
            "color" | "stop-color" | "flood-color" | "lighting-color" | "background-color" => (Color, Anything),
            "opacity" | "fill-opacity" | "stroke-opacity" | "stop-opacity" | "flood-opacity" => (Opacity, Anything),
            "stroke-width" | "stroke-dasharray" | "stroke-dashoffset" | "stroke-miterlimit" | "letter-spacing"
            | "word-spacing" | "baseline-shift" | "transform-origin" => (Lengths(Diagonal), Anything),
            "x" | "cx" | "rx" | "width" => (Lengths(Horizontal), Geometry),
            "y" | "cy" | "ry" | "height" => (Lengths(Vertical), Geometry),
            "r" => (Lengths(Diagonal), Geometry),
            "x1" | "x2" | "dx" | "fx" | "textLength" => (Lengths(Horizontal), Attribute),
            "y1" | "y2" | "dy" | "fy" => (Lengths(Vertical), Attribute),
            "d" => (PathData, Css),
            "font" => (Font, Css),
            "font-size" => (FontSize, Anything),
            "font-family" => (FontFamilies, Anything),
            "transform" => (Transform, Anything),
            "translate" | "rotate" | "scale" => (Transform, Css),
            "clip-path" => (ClipPath, Anything),
            "mask" | "marker-start" | "marker-mid" | "marker-end" => (Link, Anything),
            "marker" | "mask-image" => (Link, Css),
            "filter" => (Filters, Anything),
            "alignment-baseline"
            | "clip-rule"
            | "direction"
            | "display"
            | "dominant-baseline"
            | "fill-rule"
            | "font-optical-sizing"
            | "font-stretch"
            | "font-style"
            | "font-variant"
            | "font-weight"
            | "mask-type"
            | "overflow"
            | "paint-order"
            | "stroke-linecap"
            | "stroke-linejoin"
            | "text-anchor"
            | "text-decoration"
            | "vector-effect"
            | "visibility"
            | "writing-mode" => (Keywords, Anything),
            "color-interpolation"
            | "color-interpolation-filters"
            | "font-variation-settings"
            | "image-rendering"
            | "shape-rendering"
            | "text-rendering" => (Verbatim, Anything),
            "color-scheme"
            | "font-kerning"
            | "isolation"
            | "mix-blend-mode"
            | "text-decoration-line"
            | "text-transform"
            | "transform-box"
            | "white-space" => (Keywords, Css),
            // These lay out HTML labels.
            "align-items" | "background" | "justify-content" | "line-height" | "margin-left" | "margin-top"
            | "padding-left" | "padding-top" | "text-align" | "vertical-align" => (Keywords, Css),
            "animation" | "animation-name" | "backdrop-filter" | "offset-path" | "text-shadow" => (Unsupported, Css),
            _ => return None,
        };
        Some(Self { syntax, set_by })
    }

    /// Whether an attribute of this name sets a property, and so is part of an element's style.
    pub fn is_attribute(name: &str) -> bool {
        Self::named(name).is_some_and(|property| property.set_by != SetBy::Css)
    }
}
