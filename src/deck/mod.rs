//! Decks in Markdown, read into slides and blocks. `compile/deck` lays those out.
//!
//! A [`dialect`] cuts the file into slides and reads their settings. For each slide, [`scan`] finds what is not
//! Markdown, [`tree`] makes one [`markup`] tree of both, and [`flow`] turns that into blocks.

mod chunk;
mod continuity;
mod dialect;
mod fence;
mod flow;
mod formula;
mod html;
mod inline;
mod layout;
mod look;
mod markup;
mod merge;
mod model;
mod picture;
mod prose;
mod reader;
mod scan;
mod settings;
mod snippet;
mod strings;
mod tree;
mod yaml_parts;

use std::path::Path;

pub use continuity::BlockWords;
pub use dialect::Dialect;
pub use model::{
    Backdrop, Block, BlockKind, BlockLook, DeckSlide, Flow, ListingBlock, MarkdownDeck, PictureBlock, Prose, ProseRole,
    SlideLayout, SlideLength,
};
pub use reader::read;
pub use yaml_parts::{YamlPart, yaml_parts};

pub fn is_deck(path: &Path) -> bool {
    path.extension().is_some_and(|end| ["md", "qmd", "markdown"].iter().any(|known| end.eq_ignore_ascii_case(known)))
}
