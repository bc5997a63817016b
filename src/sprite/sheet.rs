//! What a picture paints on.

use std::hash::{BuildHasher, Hash};

use kurbo::{Point, Rect};
use rustc_hash::FxBuildHasher;

use crate::display::Item;

/// A word, a token or a mark. In a morph it glides to the piece that has the same key.
#[derive(Clone, Debug)]
pub struct Piece {
    pub key: Option<u64>,
    /// Where both sides have this group, the piece pairs only inside it, and else travels with it.
    pub group: Option<u64>,
    /// It is mapped onto the partner's frame. A frame with no width scales both ways by its height.
    pub frame: Rect,
    /// If its partner has one too, it travels around this point, never past the top, as a wedge does.
    pub pivot: Option<Point>,
    pub items: Vec<Item>,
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
            self.pieces.push(Piece { key: None, group: None, frame: Rect::ZERO, pivot: None, items: Vec::new() });
        }
        let last = self.pieces.len() - 1;
        &mut self.pieces[last].items
    }

    /// Where to add the items of one piece. Pieces with equal keys pair in their order.
    pub fn piece(&mut self, key: impl Hash, frame: Rect) -> &mut Vec<Item> {
        self.add_piece(None, key, frame, None)
    }

    /// A piece that may have a [pivot](Piece::pivot).
    pub fn piece_around(&mut self, pivot: Option<Point>, key: impl Hash, frame: Rect) -> &mut Vec<Item> {
        self.add_piece(None, key, frame, pivot)
    }

    /// A piece that may belong to a named [group](Piece::group).
    pub fn member(&mut self, group: Option<&str>, key: impl Hash, frame: Rect) -> &mut Vec<Item> {
        self.add_piece(group, key, frame, None)
    }

    fn add_piece(&mut self, group: Option<&str>, key: impl Hash, frame: Rect, pivot: Option<Point>) -> &mut Vec<Item> {
        if !self.wants_pieces {
            return self.items();
        }
        let (key, group) = (Some(FxBuildHasher.hash_one(key)), group.map(|name| FxBuildHasher.hash_one(name)));
        &mut self.pieces.push_mut(Piece { key, group, frame, pivot, items: Vec::new() }).items
    }
}
