//! The names of a slide's sprites.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::deck::{Block, DeckSlide, Flow};

pub struct BlockNames<'a> {
    /// Those that the author has given, which no other block takes.
    reserved: FxHashSet<&'a str>,
    /// The last number that each name has been tried with.
    counts: FxHashMap<String, usize>,
}

impl<'a> BlockNames<'a> {
    pub fn of(slide: &'a DeckSlide) -> Self {
        let blocks = Flow::blocks(&slide.body).into_iter().chain(&slide.title).chain(&slide.backdrop.pictures);
        Self { reserved: blocks.filter_map(|block| block.name.as_deref()).collect(), counts: FxHashMap::default() }
    }

    /// The block's own name or else `usual`, with a number if that is taken.
    pub fn give(&mut self, block: &Block, usual: &str) -> String {
        let wanted = block.name.as_deref().unwrap_or(usual);
        let count = self.counts.entry(wanted.to_owned()).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 { wanted.to_owned() } else { format!("{wanted}{count}") };
            if block.name.as_ref() == Some(&name) || !self.reserved.contains(&*name) {
                return name;
            }
        }
    }
}

/// Of the rectangle behind a block.
pub fn panel_name(block: &str) -> String {
    format!("{block}-panel")
}
