//! What a slide takes over from its neighbours: whether two blocks say something alike, and which slides are enlarged.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::model::{Block, BlockKind, DeckSlide, Flow};

/// Two blocks are related if the other one has this share of the shorter one's letters, in whole words.
const RELATED: f64 = 0.3;
// Of the source of a sparse slide's blocks, all together.
const MAX_LINES: usize = 9;
const MAX_BYTES: usize = 280;
/// So many lines, with one more for each block, fit a built-in theme's page when they are enlarged.
const MAX_ROWS: usize = 9;

/// The words of a text or a listing, in all of its versions.
pub struct BlockWords(FxHashSet<String>);

impl BlockWords {
    /// `None` for any other block.
    pub fn of(block: &Block) -> Option<Self> {
        let first = source(block).filter(|_| matches!(block.kind, BlockKind::Text(_) | BlockKind::Code(_)))?;
        let later = block.changes.iter().filter(|(_, change)| &*change.key == "code");
        let mut words = FxHashSet::default();
        for text in later.filter_map(|(_, change)| change.value.text()).chain([first]) {
            words.extend(text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase));
        }
        Some(Self(words))
    }

    pub fn is_related_to(&self, other: &Self) -> bool {
        let shared: usize = self.0.intersection(&other.0).map(String::len).sum();
        let [own, others] = [self, other].map(|words| words.0.iter().map(String::len).sum::<usize>());
        shared as f64 >= RELATED * own.min(others) as f64
    }
}

/// `None` for a picture or a chart.
fn source(block: &Block) -> Option<Cow<'_, str>> {
    match &block.kind {
        BlockKind::Text(prose) => Some(Cow::from(&prose.markdown)),
        BlockKind::Code(listing) => Some(Cow::from(&listing.code)),
        BlockKind::Math(node) | BlockKind::Diagram(node) => node.text(),
        BlockKind::Chart(_) | BlockKind::Picture(_) => None,
    }
}

/// How many lines a slide's body has, if it is a few short blocks below one another.
fn few_lines(slide: &DeckSlide) -> Option<usize> {
    let (mut lines, mut bytes) = (0, 0);
    for part in &slide.body {
        let Flow::Block(block) = part else { return None };
        let text = source(block)?;
        lines += text.trim().lines().count();
        bytes += text.len();
    }
    (lines <= MAX_LINES && bytes <= MAX_BYTES).then_some(lines)
}

/// Whether the second slide has the next version of the first one's listing or formula.
fn continues(first: &DeckSlide, second: &DeckSlide) -> bool {
    let both = |is_it: fn(&BlockKind) -> bool| {
        let [old, new] = [first, second].map(|slide| Flow::blocks(&slide.body).into_iter().find(|it| is_it(&it.kind)));
        old.zip(new)
    };
    let listings = both(|kind| matches!(kind, BlockKind::Code(_)));
    let words = listings.and_then(|(old, new)| BlockWords::of(old).zip(BlockWords::of(new)));
    words.is_some_and(|(old, new)| old.is_related_to(&new)) || both(|kind| matches!(kind, BlockKind::Math(_))).is_some()
}

/// Says which slides may be enlarged. Those that show the versions of one listing or formula all are, or none is, so
/// that it keeps its size while it morphs.
pub fn find_sparse_slides(slides: &mut [DeckSlide]) {
    for run in slides.chunk_by_mut(continues) {
        let is_alone = run.len() == 1;
        let is_sparse = run
            .iter()
            .all(|slide| few_lines(slide).is_some_and(|lines| is_alone || lines + slide.body.len() <= MAX_ROWS));
        for slide in run {
            slide.is_sparse = is_sparse;
        }
    }
}
