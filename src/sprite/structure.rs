//! What a picture is to a document, where its painted glyphs do not say.

use std::sync::Arc;

use kurbo::Size;

use crate::value::Props;

/// Takes the size of the sprite's box.
pub type StructureHook = fn(&dyn Props, Size) -> Option<Structure>;

pub enum Structure {
    /// With its source as it was typed.
    Listing(Arc<str>),
    Table(TableGrid),
    Formula,
}

/// Where a table's cells are in its box. Their text is whatever is painted in them.
#[derive(Clone, Debug)]
pub struct TableGrid {
    pub width: f64,
    pub columns: Vec<GridColumn>,
    pub row_bottoms: Vec<f64>,
    pub has_header: bool,
}

/// The room that a column's text has.
#[derive(Clone, Copy, Debug)]
pub struct GridColumn {
    pub left: f64,
    pub right: f64,
    pub is_numeric: bool,
}
