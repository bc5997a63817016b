//! What a run of glyphs is in the text that was set. Renderers ignore it; documents build their paragraphs from it.

use std::ops::Range;
use std::sync::Arc;

use kurbo::Rect;

/// Where a run of glyphs stands in its paragraph.
#[derive(Clone, Debug, PartialEq)]
pub struct RunOrigin {
    pub passage: Arc<Passage>,
    pub part: RunPart,
    pub style: RunStyle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunPart {
    /// The passage's text, from this byte on.
    Words(usize),
    /// A bullet or a number before the first line.
    Marker,
    /// Symbols of the formula that stands at this byte.
    Formula(usize),
}

/// How a run differs from the rest of its passage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunStyle {
    pub is_strong: bool,
    pub is_emphasised: bool,
    pub is_code: bool,
    pub is_struck: bool,
    pub is_underlined: bool,
}

/// A paragraph as it was set, whether or not all of it is painted. Lengths are in the coordinates of its glyphs.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// Among the paragraphs of its text, blank ones included.
    pub index: usize,
    pub text: String,
    pub text_hash: u64,
    /// Bytes of the text, each with the address that was written for them.
    pub links: Vec<(Range<usize>, Arc<str>)>,
    pub role: PassageRole,
    pub list: Option<ListPlace>,
    pub cell: Option<CellPlace>,
    /// The room that its lines are aligned in.
    pub frame: Rect,
    pub align: LineAlign,
    pub is_right_to_left: bool,
    /// Whether the room was given, rather than taken from the longest line.
    pub wraps: bool,
    pub line_height: f64,
    pub letter_spacing: f64,
    pub weight: f64,
    pub is_italic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassageRole {
    Prose,
    /// With its level, from 1.
    Heading(u8),
    Quote,
    /// One line of a listing.
    Code,
}

/// Where a paragraph is in a table. Row 0 is the header.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellPlace {
    /// Counts the tables of the text.
    pub table: usize,
    pub row: usize,
    pub column: usize,
    /// Across the whole table, and down to the end of the rule under the row.
    pub row_frame: Rect,
}

/// Where a paragraph is in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListPlace {
    /// How many lists are around its own.
    pub depth: u8,
    /// `None` for the later paragraphs of an item.
    pub marker: Option<ListMarker>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListMarker {
    Bullet,
    Number(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineAlign {
    Left,
    Center,
    Right,
    Justify,
}

impl RunOrigin {
    /// That of the part of the run that starts this many bytes into it.
    #[must_use]
    pub fn skipping(&self, bytes: usize) -> Self {
        let part = if let RunPart::Words(start) = self.part { RunPart::Words(start + bytes) } else { self.part };
        Self { part, ..self.clone() }
    }
}
