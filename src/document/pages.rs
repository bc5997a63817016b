//! Which stops of a story become the pages of a document.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_segmentation::UnicodeSegmentation;

use super::{PageBlock, PageBlockKind, PageOutline};
use crate::display::{Command, DisplayList, Item, Owner};
use crate::motion::Ticks;
use crate::scene::{self, MorphCache, Sampler, Viewport};
use crate::timeline::{Holds, InstanceId, StopIndex, Timeline};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Paging {
    /// Each slide when it is fully built, and before any step that takes something away
    #[default]
    Slides,
    /// Every stop
    Stops,
}

pub struct DocumentPage {
    /// The first of the stops that it stands for.
    pub first_stop: StopIndex,
    /// The last of them, which it shows.
    pub stop: StopIndex,
    pub slide: Option<usize>,
    /// The sprites whose highlight moves over those stops. It shows them without one.
    unhighlighted: Vec<InstanceId>,
}

/// There is at least one.
pub fn pages(timeline: &Timeline, paging: Paging) -> Vec<DocumentPage> {
    let stops: Vec<_> = timeline.stop_indices().collect();
    let cache = MorphCache::default();
    let outline = |stop| {
        cache.sweep();
        PageOutline::survey(timeline, &timeline.at_stop(stop), Viewport::of(timeline), &cache)
    };
    let is_by_slide = paging == Paging::Slides && !timeline.slides.is_empty();
    let mut pages = Vec::new();
    for stops in stops.chunk_by(|a, b| is_by_slide && timeline.slide_of(*a) == timeline.slide_of(*b)) {
        let slide = timeline.slide_of(stops[0]);
        let mut first_stop = stops[0];
        // What stands before the first slide is a page only if that slide does not keep it.
        let is_prelude = is_by_slide && slide.is_none();
        let mut shown = (stops.len() > 1 || is_prelude).then(|| outline(first_stop));
        for &stop in stops {
            let is_last = stops.last() == Some(&stop) && !is_prelude || stop == timeline.last_stop();
            let next = (!is_last).then(|| outline(stop + 1));
            if shown.as_ref().zip(next.as_ref()).is_none_or(|(shown, next)| loses(shown, next)) {
                let sprites = shown.iter().flat_map(|shown| &shown.blocks).map(|block| block.owner);
                let unhighlighted = moving_highlights(timeline, sprites, first_stop, stop);
                pages.push(DocumentPage { first_stop, stop, slide, unhighlighted });
                first_stop = stop + 1;
            }
            shown = next;
        }
    }
    pages
}

/// Whether the step between two outlines takes anything away.
fn loses(before: &PageOutline, after: &PageOutline) -> bool {
    let heirs: FxHashMap<_, _> = after.blocks.iter().map(|block| (block.identity, block)).collect();
    !before.blocks.iter().all(|old| heirs.get(&old.identity).is_some_and(|new| has_all_of(old, new)))
}

fn has_all_of(old: &PageBlock, new: &PageBlock) -> bool {
    let texts = [old, new].map(PageBlock::plain);
    let [mut old_words, mut new_words] = texts
        .each_ref()
        .map(|text| text.split_word_bounds().filter(|word| !word.trim().is_empty()).collect::<Vec<_>>());
    // A chart makes room for more marks by resizing those that it has, and moving their labels.
    let is_labelled = matches!(old.kind, PageBlockKind::Figure) && !old.texts.is_empty();
    if is_labelled {
        old_words.sort_unstable();
        new_words.sort_unstable();
    }
    let drawn: FxHashSet<_> = new.drawn.iter().collect();
    let has_drawn = is_labelled && new.drawn.len() > old.drawn.len() || old.drawn.iter().all(|key| drawn.contains(key));
    let mut new_words = new_words.into_iter();
    has_drawn && old_words.into_iter().all(|word| new_words.any(|new| new == word))
}

fn moving_highlights(
    timeline: &Timeline,
    sprites: impl Iterator<Item = Owner>,
    first: StopIndex,
    last: StopIndex,
) -> Vec<InstanceId> {
    let (holds, cache) = (Holds::default(), MorphCache::default());
    let sampler = Sampler::new(timeline, &holds, &cache);
    let moves = |id: &InstanceId| {
        let at = |stop: usize| sampler.view(timeline[StopIndex(stop)].moment).sprite(*id);
        let props = timeline[*id].kind.picture().map_or(&[][..], |picture| picture.highlighted_by);
        let mut earlier = (first.0..last.0).map(at).filter(|sprite| sprite.is_named());
        earlier.any(|sprite| props.iter().any(|prop| sprite.own(prop) != at(last.0).own(prop)))
    };
    sprites.map(|owner| InstanceId(owner.0)).filter(moves).collect()
}

/// Paints the last of some stops as a page that stands for all of them.
pub fn paint_built(timeline: &Timeline, stops: Range<StopIndex>, viewport: Viewport) -> DisplayList {
    fn add_owners(items: &[Item], owners: &mut FxHashSet<Owner>) {
        for item in items {
            owners.extend(item.owner);
            if let Command::Group(group) = &item.command {
                add_owners(&group.items, owners);
            }
        }
    }
    let last = stops.end - 1;
    let position = timeline.at_stop(last);
    let mut cache = MorphCache::default();
    let list = scene::paint(timeline, &position, viewport, &mut cache);
    let mut owners = FxHashSet::default();
    add_owners(&list.items, &mut owners);
    match &moving_highlights(timeline, owners.into_iter(), stops.start, last)[..] {
        [] => list,
        sprites => scene::paint_unhighlighted(timeline, &position, viewport, sprites, &mut cache),
    }
}

impl DocumentPage {
    pub fn paint(&self, timeline: &Timeline, viewport: Viewport, cache: &mut MorphCache) -> DisplayList {
        scene::paint_unhighlighted(timeline, &timeline.at_stop(self.stop), viewport, &self.unhighlighted, cache)
    }

    /// How long the step that leads to it takes.
    pub fn lead_in(&self, timeline: &Timeline) -> Ticks {
        let span = timeline.step_span(self.first_stop);
        span.end - span.start
    }
}
