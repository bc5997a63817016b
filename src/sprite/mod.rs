//! The types of sprite: their properties, their natural size, and how they paint.

pub mod artwork;
pub mod attachment;
pub mod camera;
mod chart;
pub mod common;
mod data;
mod diagram;
mod file;
mod image;
mod kind;
pub mod layer;
pub mod link;
pub mod media;
mod number;
pub mod parts;
mod qr;
pub mod route;
mod rules;
mod shader;
pub mod shape;
mod sheet;
mod structure;
mod table;
mod targets;
mod text;
mod ticks;

pub use kind::{Body, Extent, Kind, Pairing, Picture, Primary, Sizing, proportional};
pub use rules::{Edited, Initial, NewSprite, OwnBox, Replacement};
pub use sheet::{Piece, PieceKind, Sheet, key_of};
pub use structure::{GridColumn, Structure, TableGrid};

use shape::presets;

/// Every type that a payload can name.
pub static KINDS: &[&Kind] = &[
    &presets::RECT,
    &presets::ELLIPSE,
    &presets::TRIANGLE,
    &presets::DIAMOND,
    &presets::POLYGON,
    &presets::STAR,
    &presets::DONUT,
    &presets::PIE,
    &presets::ARC,
    &presets::CUBE,
    &presets::CYLINDER,
    &presets::ARROW,
    &presets::CHEVRON,
    &presets::CROSS,
    &presets::HEART,
    &presets::CALLOUT,
    &shape::path::PATH,
    &shape::line::LINE,
    &shape::plot::PLOT,
    &shape::brace::BRACE,
    &shape::trace::TRACE,
    &text::TEXT,
    &text::MARKDOWN,
    &text::CODE,
    &text::MATH,
    &image::IMAGE,
    &image::SVG,
    &media::VIDEO,
    &media::SOUND,
    &chart::CHART,
    &table::TABLE,
    &qr::QR,
    &diagram::DIAGRAM,
    &shader::SHADER,
    &layer::LAYER,
    &number::VALUE,
];

/// Every name of every type.
pub fn type_names() -> impl Iterator<Item = &'static str> {
    KINDS.iter().flat_map(|kind| kind.names).copied()
}

pub fn kind_named(name: &str) -> Option<&'static Kind> {
    KINDS.iter().copied().find(|kind| kind.names.contains(&name))
}
