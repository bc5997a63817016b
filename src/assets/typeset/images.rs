//! Pictures that stand in a text.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use kurbo::{Affine, Rect, Size};
use rustc_hash::FxHashMap;

use super::EM;
use crate::display::{Effects, Item, transform_all};

/// A picture has its own size in a text of this font size, and grows and shrinks with the text.
const NATURAL_FONT_SIZE: f64 = 32.0;
/// In font sizes: among words, alone in a table's cell, and alone in a paragraph.
const TALLEST: [f64; 3] = [1.2, 4.0, 12.0];

/// What an image file draws, from the origin to `size`.
#[derive(Debug)]
pub struct TextImage {
    pub items: Vec<Item>,
    pub size: Size,
}

/// The images of one text, by the addresses that it has for them. Two are equal only if they are the same.
#[derive(Clone, Debug)]
pub struct TextImages(pub Arc<FxHashMap<String, Arc<TextImage>>>);

impl PartialEq for TextImages {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for TextImages {}

impl Hash for TextImages {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl TextImage {
    /// Its size on a page whose lines are `room` long, if they have a length.
    pub(super) fn fitted(&self, is_alone: bool, is_in_cell: bool, room: Option<f64>) -> Size {
        let natural = self.size * (EM / NATURAL_FONT_SIZE);
        let tallest = EM * TALLEST[if is_alone { 2 - usize::from(is_in_cell) } else { 0 }];
        let across = room.map_or(1.0, |room| room.max(0.0) / natural.width);
        natural * (tallest / natural.height).min(across).min(1.0)
    }

    pub(super) fn item(&self, frame: Rect, transform: Affine) -> Item {
        let mut items = self.items.clone();
        let placed = Affine::scale(frame.width() / self.size.width).then_translate(frame.origin().to_vec2());
        transform_all(&mut items, transform * placed);
        if items.len() == 1 { items.remove(0) } else { Item::group(items, Effects::default()) }
    }
}
