//! Outline morphs of words, formulas and SVGs, with one another and with shapes.

use std::sync::Arc;

use kurbo::Size;

use super::cache::Pair;
use super::ends::REFIT_ACCURACY;
use super::playing::Playing;
use crate::display::Item;
use crate::scene::SpriteView;
use crate::sprite::artwork::{Artwork, Repaint, Stylus};
use crate::sprite::common::COLOR;
use crate::sprite::shape::{FILL, STROKE, STROKE_WIDTH};
use crate::timeline::{Aligned, Morph, MorphEnds, Side, SideContent};
use crate::value::{Paint, Property, Props};

impl SpriteView<'_> {
    /// One side of its picture, as paths in a box of this size.
    pub(super) fn artwork(self, side: &Side, size: Size) -> Arc<Artwork> {
        let items = self.side_items(side);
        Arc::new(match side.content {
            SideContent::Instance(id, moment) => {
                let sprite = self.view.sampler.view(moment).sprite(id);
                let ids = sprite.instance.kind.outlines(&sprite.props()).map(|outlines| outlines.ids);
                Artwork::read(items, size, &ids.unwrap_or_default())
            }
            _ => Artwork::read(items, size, &[]).simplified(REFIT_ACCURACY),
        })
    }

    /// The new side was read as it will be when the morph ends. These are its paints that a later action sets.
    fn repaints(self, morph: &Morph, size: Size) -> Vec<Repaint> {
        let is_set_later = |paint: &&Property<Paint>| {
            let last = self.instance.track(paint).and_then(|track| track.segments.last());
            last.is_some_and(|last| last.action > morph.timing.action)
        };
        let repaint = |paint: &'static Property<Paint>| {
            let arrived = self.arrived(morph);
            let reach = if paint.prop == STROKE.prop { arrived.get(&STROKE_WIDTH) / 2.0 } else { 0.0 };
            Repaint { last: arrived.get(paint), now: self.get(paint), area: size.to_rect().inflate(reach, reach) }
        };
        [&COLOR, &FILL, &STROKE].into_iter().filter(is_set_later).map(repaint).collect()
    }

    /// `reveal` is what the layers around it let through.
    pub(super) fn blended_artwork(self, playing: Playing, ends: &MorphEnds, size: Size, reveal: f64) -> Arc<[Item]> {
        let Some(artworks) = &ends.artworks else { return Arc::default() };
        let sampler = self.view.sampler;
        let pair = || Pair::Artworks(artworks.clone());
        let entry = sampler.cache.entry(&ends.aligned, [false; 2], pair, !sampler.in_memo());
        let Some(Aligned::Artworks(blend)) = entry.alignment.get() else { return Arc::default() };
        let space = playing.morph.timing.animation.color_space;
        let items = blend.items(playing.progress, size, space, &self.repaints(playing.morph, ends.own_size));
        if reveal < 1.0 { Stylus::for_picture(size, self.props().resources()).draw_on(&items, reveal) } else { items }
            .into()
    }
}
