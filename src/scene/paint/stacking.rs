//! The order in which a layer's children are drawn.

use rustc_hash::FxHashMap;

use crate::scene::SpriteView;
use crate::scene::morph::mixing::{faintest_kept, weave};
use crate::sprite::common::{PRESENCE, RANK, SPACE, Z};
use crate::sprite::layer::{CLIP, MASK};
use crate::timeline::{Blend, InstanceId, Leftover, Moment};
use crate::value::Value;

/// How many changes of order can be under way at once. Older ones are taken to be over.
const MAX_RESTACKS: usize = 4;

/// An order has no values in between, so while one changes the picture is a weighted sum of several.
pub(crate) type Orders = Vec<(f64, Vec<StackEntry>)>;

/// A child to paint. One that a morph has left behind is painted as it was then.
#[derive(Clone, Copy)]
pub(crate) struct StackEntry {
    pub id: InstanceId,
    pub left_at: Option<Moment>,
    pub weight: f64,
}

impl StackEntry {
    pub fn key(&self) -> (InstanceId, Option<Moment>) {
        (self.id, self.left_at)
    }
}

impl<'a> SpriteView<'a> {
    pub fn rank(self) -> u32 {
        self.get(&RANK).map_or(self.instance.rank, |rank| rank as u32)
    }

    /// Whether a child is this layer's clip or mask.
    pub(crate) fn is_stencil(self, child: Self) -> bool {
        [&CLIP, &MASK]
            .into_iter()
            .any(|prop| matches!(self.get(prop), Value::Text(name) if name == child.instance.name))
    }

    /// The children that it draws, front to back.
    pub(crate) fn stack(self) -> impl Iterator<Item = Self> {
        self.own_entries().into_iter().rev().map(move |entry| self.view.sprite(entry.id))
    }

    pub fn drawn_children(self) -> usize {
        self.own_entries().len()
    }

    /// Its own drawn children, back to front.
    pub(crate) fn own_entries(self) -> Vec<StackEntry> {
        let has_stencil = self.instance.track(&CLIP).is_some() || self.instance.track(&MASK).is_some();
        let drawn = self
            .children()
            .into_iter()
            .filter(|child| child.instance.kind.is_visual() && !(has_stencil && self.is_stencil(*child)));
        let entry = |child: Self| StackEntry { id: child.id, left_at: None, weight: child.get(&PRESENCE) };
        let mut keyed: Vec<_> =
            drawn.map(|child| (child.get(&SPACE) as u8, child.get(&Z) + 0.0, child.rank(), entry(child))).collect();
        keyed.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        keyed.into_iter().map(|keyed| keyed.3).collect()
    }

    /// The children of the layer that it is morphing from, back to front, with that layer and the new side's weight.
    pub(crate) fn old_entries(self) -> Option<(Vec<StackEntry>, Self, f64)> {
        let playing = self.playing().filter(|playing| matches!(playing.morph.blend, Blend::Children(_)))?;
        let entry = |leftover: &Leftover| match *leftover {
            Leftover::Paired(id) => StackEntry { id, left_at: None, weight: self.view.sprite(id).get(&PRESENCE) },
            Leftover::Fading(id, moment, weight) => {
                StackEntry { id, left_at: Some(moment), weight: weight * (1.0 - playing.weight()) }
            }
        };
        let is_there = |entry: &StackEntry| entry.left_at.is_some() || self.view.sprite(entry.id).is_present();
        let entries = self.morph_ends(playing.morph).children.iter().map(entry).filter(is_there).collect();
        Some((entries, self.old_side(playing.morph), playing.weight()))
    }

    /// Its children as the old side of a morph in which these pairs go on.
    pub(crate) fn leftovers(self, pairs: &[(InstanceId, InstanceId)]) -> Vec<Leftover> {
        let entries = weave(self.own_entries(), self.old_entries().into_iter().flat_map(|old| old.0), StackEntry::key);
        let (partners, faintest): (FxHashMap<_, _>, _) =
            (pairs.iter().copied().collect(), faintest_kept(entries.iter().map(|entry| entry.weight)));
        let leftover = |entry: StackEntry| match partners.get(&entry.id).filter(|_| entry.left_at.is_none()) {
            Some(new) => Some(Leftover::Paired(*new)),
            None => (entry.weight >= faintest)
                .then(|| Leftover::Fading(entry.id, entry.left_at.unwrap_or(self.view.moment), entry.weight)),
        };
        entries.into_iter().filter_map(leftover).collect()
    }

    /// The present order of its children, and the earlier ones that transitions and slides are still leaving.
    pub(crate) fn orders(self, present: Vec<StackEntry>) -> Orders {
        let (restacks, timeline) = (&self.instance.restacks, self.view.sampler.timeline);
        let recent = restacks[..self.known(restacks, |restack| restack.timing.action)].iter().rev().take(MAX_RESTACKS);
        let (mut orders, mut swaps) = (vec![(1.0, present)], Vec::new());
        for restack in recent {
            swaps.extend(restack.swap);
            let progress = restack.timing.animation.at(self.elapsed(&restack.timing)).eased.clamp(0.0, 1.0);
            if progress == 1.0 {
                continue;
            }
            let heirs: FxHashMap<_, _> =
                orders[0].1.iter().map(|entry| (timeline[entry.id].identity, *entry)).collect();
            let heir = |old: StackEntry| {
                let swapped = |sprite, [a, b]: &[_; 2]| {
                    if sprite == *a {
                        *b
                    } else if sprite == *b {
                        *a
                    } else {
                        sprite
                    }
                };
                heirs.get(&swaps.iter().rev().fold(timeline[old.id].identity, swapped)).copied()
            };
            let before = self.view.at(restack.timing.just_before()).sprite(self.id).own_entries();
            let order =
                weave(before.into_iter().filter_map(heir).collect(), orders[0].1.iter().copied(), StackEntry::key);
            let later = orders.len() - 1;
            orders.push((orders[later].0 * (1.0 - progress), order));
            orders[later].0 *= progress;
        }
        orders
    }
}
