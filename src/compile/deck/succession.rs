//! Which blocks do not morph from their namesakes on the slide before.
//!
//! Most blocks have their names by chance. A text that shares a name and no words with another would fade through on its
//! way across the slide, over whatever leaves and enters. So it leaves and enters too.

use std::sync::Arc;

use kurbo::Point;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fit::PlacedBlock;
use super::names::panel_name;
use crate::deck::BlockWords;

/// A block whose top left corner moves no further, in its font sizes, stays in its place.
const IN_PLACE: f64 = 0.5;

/// A block as it stands on its slide.
pub struct ShownBlock {
    name: String,
    corner: Point,
    font_size: f64,
    /// `None` for one that morphs whatever it says: a figure, or a block that its author has named.
    words: Option<BlockWords>,
    /// The names of the sprites that come and go with it: its panel, and for a title the master's marks beside it.
    pub decorations: Vec<Arc<str>>,
}

impl ShownBlock {
    pub fn new(placed: &PlacedBlock) -> Self {
        let block = &placed.probe.block;
        let words = BlockWords::of(block).filter(|_| block.name.is_none());
        let decorations = vec![panel_name(&placed.probe.name).into()];
        Self {
            name: placed.probe.name.clone(),
            corner: placed.area.origin(),
            font_size: placed.font_size,
            words,
            decorations,
        }
    }
}

/// The names of the sprites that leave and enter although both slides have them.
pub fn replaced_names(before: &[ShownBlock], after: &[ShownBlock]) -> FxHashSet<Arc<str>> {
    // The same blocks in the same order make room for one another, and nothing is in their way.
    if before.iter().map(|block| &block.name).eq(after.iter().map(|block| &block.name)) {
        return FxHashSet::default();
    }
    let before: FxHashMap<_, _> = before.iter().map(|block| (&block.name, block)).collect();
    let mut names = FxHashSet::default();
    for new in after {
        if let Some(old) = before.get(&new.name)
            && old.corner.distance(new.corner) > IN_PLACE * new.font_size
            && old.words.as_ref().zip(new.words.as_ref()).is_some_and(|(old, new)| !old.is_related_to(new))
        {
            names.insert(new.name.as_str().into());
            names.extend(old.decorations.iter().chain(&new.decorations).cloned());
        }
    }
    names
}
