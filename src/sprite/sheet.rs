//! What a picture paints on.

use std::hash::{BuildHasher, Hash};

use kurbo::{Affine, Line, Point, Rect};
use rustc_hash::FxBuildHasher;

use crate::assets::typeset::TokenKind;
use crate::display::{Item, transform_all};

/// A word, a label or a mark. In a morph it glides to a piece that has the same key.
#[derive(Clone, Debug)]
pub struct Piece {
    pub key: Option<u64>,
    pub kind: PieceKind,
    /// Where both sides have this group, such as a named part or a series, the piece pairs only inside it.
    pub group: Option<u64>,
    /// The paragraph, or the row of a table or a formula, that a token is in.
    pub line: u32,
    /// The font size of the text that it is a part of, or 0.
    pub em: f64,
    /// It is mapped onto the partner's frame. A frame with no width scales both ways by its height.
    pub frame: Rect,
    /// If its partner has one too, it travels around this point, never past the top, as a wedge does.
    pub pivot: Option<Point>,
    /// The axis that it stands on, as a bar does. That curls up into its partner's pivot, if the partner has one.
    pub baseline: Option<Line>,
    /// Whether it fills its frame, so that it would merge with others that it passes along the baseline.
    pub is_bar: bool,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// A shape that the picture is about, such as a bar. Pictures with no mark in common pair nothing at all.
    Mark,
    /// Any other shape, such as a grid line.
    Guide,
    /// A text that stands by itself. It keeps to its partner's way even if it says something else there.
    Label,
    /// A part of running text, which pairs only as far as the text around it does.
    Token(TokenKind),
}

impl PieceKind {
    /// Whether a morph must keep other text from printing over it.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Label | Self::Token(_))
    }
}

pub fn key_of(key: impl Hash) -> u64 {
    FxBuildHasher.hash_one(key)
}

impl Piece {
    /// A piece with no items yet. Pieces with equal keys pair in their order.
    pub fn new(kind: PieceKind, key: impl Hash, frame: Rect) -> Self {
        Self {
            key: Some(key_of(key)),
            kind,
            group: None,
            line: 0,
            em: 0.0,
            frame,
            pivot: None,
            baseline: None,
            is_bar: false,
            items: Vec::new(),
        }
    }

    /// A text at a point. Its frame has the font's size rather than the text's, so that it is never stretched.
    pub fn text(kind: PieceKind, key: impl Hash, at: Point, em: f64) -> Self {
        Self { em, ..Self::new(kind, key, Rect::from_center_size(at, (em, em))) }
    }

    /// Whether two tokens stand side by side. All of a formula's row does, and so do the symbols of an inline one.
    pub fn is_in_row_with(&self, other: &Self) -> bool {
        let is_formula = matches!(self.kind, PieceKind::Token(kind) if kind.is_in_formula());
        let is_level = (self.frame.center().y - other.frame.center().y).abs() < 0.7 * self.em;
        self.line == other.line
            && (is_formula || is_level || self.key.is_some() && self.key == other.key && self.is_near(other))
    }

    fn is_near(&self, other: &Self) -> bool {
        self.frame.center().distance(other.frame.center()) < 2.0 * self.em
    }
}

/// Collects items in the coordinates of the sprite's box.
pub struct Sheet {
    pub(crate) pieces: Vec<Piece>,
    wants_pieces: bool,
}

impl Sheet {
    pub fn new(wants_pieces: bool) -> Self {
        Self { pieces: Vec::new(), wants_pieces }
    }

    /// False outside a morph, when a picture may paint in larger parts if that is cheaper.
    pub fn wants_pieces(&self) -> bool {
        self.wants_pieces
    }

    /// Where to add items that never pair.
    pub fn items(&mut self) -> &mut Vec<Item> {
        if self.pieces.last().is_none_or(|last| last.key.is_some()) {
            self.pieces.push(Piece { key: None, ..Piece::new(PieceKind::Guide, (), Rect::ZERO) });
        }
        let last = self.pieces.len() - 1;
        &mut self.pieces[last].items
    }

    /// Adds what `paint` does, after a transform that only scales and moves.
    pub fn transformed(&mut self, transform: Affine, paint: impl FnOnce(&mut Self)) {
        if transform == Affine::IDENTITY {
            return paint(self);
        }
        let mut own = Self::new(self.wants_pieces);
        paint(&mut own);
        for mut piece in own.pieces {
            let mut items = std::mem::take(&mut piece.items);
            transform_all(&mut items, transform);
            self.add(Piece { frame: transform.transform_rect_bbox(piece.frame), ..piece }).append(&mut items);
        }
    }

    /// Where to add the items of a piece.
    pub fn add(&mut self, piece: Piece) -> &mut Vec<Item> {
        if self.wants_pieces { &mut self.pieces.push_mut(piece).items } else { self.items() }
    }
}
