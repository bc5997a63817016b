//! The CSS of an SVG file, as far as it bears on a still picture.
//!
//! raffia parses selectors, conditions and values. [`sheet`] collects the rules, [`cascade`] gives each element its
//! style, and the other modules work values out to the forms of SVG 1.1, which are all that usvg reads.

mod cascade;
mod color;
mod condition;
mod font;
mod length;
mod lower;
mod property;
mod selector;
mod shape;
mod sheet;
mod syntax;
mod transform;

pub use cascade::ComputedStyle;
pub use font::{FontFaceRule, FontRequest};
pub use length::PercentBasis;
pub use property::CssProperty;
pub use shape::BasicShape;
pub use sheet::StyleSheet;
pub use syntax::{CssTerm, declarations, statements, terms};
pub use transform::CssTransform;
