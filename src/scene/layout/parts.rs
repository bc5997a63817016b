//! Where a sprite's named parts are, through morphs too.

use kurbo::{Affine, Rect, Size};

use crate::scene::SpriteView;
use crate::scene::morph::glide::carried;
use crate::sprite::Primary;
use crate::sprite::parts::{PARTS, Parts};
use crate::timeline::{Blend, Moment};
use crate::value::{Change, Part, Prop};

/// How many changes of content back a part is looked for.
const MAX_CHANGES: usize = 32;

impl SpriteView<'_> {
    /// Its own parts in a box of this size, whatever morph it is in.
    pub(crate) fn own_parts(self, size: Size) -> Parts {
        self.instance.kind.parts(&self.props(), size)
    }

    /// A part in the coordinates of its box, which has this size. In a morph it glides from its namesake, and one that
    /// the content has lost stays where it last was.
    pub(crate) fn part(self, name: &str, size: Size) -> Option<Part> {
        self.part_within(name, size, MAX_CHANGES)
    }

    /// Its box with its label, or else the box of one of its parts, after `outer`, which starts from its parent's pixels.
    pub(crate) fn target_bounds(self, part: Option<&str>, outer: Affine) -> Rect {
        let size = self.size();
        let whole = || self.label_bounds(size).map_or(size.to_rect(), |label| label.union(size.to_rect()));
        let bounds = part.and_then(|name| self.part(name, size)).map_or_else(whole, |part| part.bounds);
        (outer * self.transform(size)).transform_rect_bbox(bounds)
    }

    fn part_within(self, name: &str, size: Size, changes: usize) -> Option<Part> {
        let own = |size| self.own_parts(size).placed(name, self.get(&PARTS).as_deref());
        let earlier = |earlier: Self| {
            let size = earlier.size();
            Some((earlier.part_within(name, size, changes.checked_sub(1)?)?, size))
        };
        // What is on one side only keeps its distance from the anchor, as its picture does.
        let on_anchor = |(part, from): (Part, Size)| part.transformed(Affine::translate(self.anchor_in(size - from)));
        let Some(playing) = self.playing() else {
            return own(size).or_else(|| earlier(self.before_content_changed()?).map(on_anchor));
        };
        let old = earlier(self.old_side(playing.morph));
        // Such a picture is on its way through its own properties, and so are its parts.
        if matches!(playing.morph.blend, Blend::Same) && !playing.is_waiting {
            return own(size).or_else(|| old.map(on_anchor));
        }
        let (ends, timing) = (self.morph_ends(playing.morph), &playing.morph.timing);
        let Some(mut part) = own(ends.own_size).filter(|_| !playing.is_waiting || old.is_none()) else {
            return old.map(on_anchor);
        };
        let Some(glide) = &ends.glide else {
            return Some(match old {
                Some((old, _)) => old.lerp(part, playing.progress),
                None => on_anchor((part, ends.own_size)),
            });
        };
        let time = timing.animation.fraction(self.elapsed(timing));
        if let Some((old, _)) = old {
            part.bounds = carried(glide, [old.bounds, part.bounds], ends.size - ends.own_size, timing, time);
        }
        Some(part.transformed(glide.placement(&timing.animation, time, playing.progress, size - ends.own_size)))
    }

    /// This sprite just before the latest `set` of its content, or else the instance that it replaced.
    fn before_content_changed(self) -> Option<Self> {
        let (instance, timeline) = (self.instance, self.view.sampler.timeline);
        let is_primary = |prop: &Prop| matches!(instance.kind.primary, Primary::Prop(primary) if primary == prop);
        let content = instance.kind.own.iter().filter(|prop| prop.change == Change::Morph || is_primary(prop));
        let changes = content.filter_map(|prop| {
            let segments = &instance.track(prop)?.segments;
            segments[..self.known(segments, |segment| segment.action)].last()
        });
        if let Some(set) = changes.max_by_key(|segment| segment.action).filter(|last| last.action > instance.born) {
            return Some(self.view.at(Moment { ticks: set.start, action: set.action }.before()).sprite(self.id));
        }
        let all = timeline.instances_of(instance.identity);
        let replaced = *all[..all.partition_point(|id| *id < self.id)].last()?;
        Some(self.view.at(timeline[replaced].end?.last).sprite(replaced))
    }
}
