//! The order in which a layer's children are drawn.

use rustc_hash::FxHashMap;

use crate::scene::SpriteView;
use crate::scene::morph::mixing::{faintest_kept, weave};
use crate::scene::morph::playing::Playing;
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

    /// The morph that it is in, if that is from another layer whose children pair with its own.
    pub(crate) fn children_morph(self) -> Option<Playing<'a>> {
        self.playing().filter(|playing| matches!(playing.morph.blend, Blend::Children(_)))
    }

    /// The orders in which its children are drawn. `own` is that of its own children by now.
    pub(crate) fn orders(self, own: Vec<StackEntry>) -> Orders {
        match self.children_morph() {
            Some(playing) => self.morphing_orders(own, playing),
            None => self.restacking_orders(own),
        }
    }

    /// Its own order and those of the old layer, each with what only the other side has woven in.
    fn morphing_orders(self, own: Vec<StackEntry>, playing: Playing) -> Orders {
        let entry = |leftover: &Leftover| match *leftover {
            Leftover::Paired(id) => StackEntry { id, left_at: None, weight: self.view.sprite(id).get(&PRESENCE) },
            Leftover::Fading(id, moment, weight) => {
                StackEntry { id, left_at: Some(moment), weight: weight * (1.0 - playing.weight()) }
            }
        };
        let is_there = |entry: &StackEntry| entry.left_at.is_some() || self.view.sprite(entry.id).is_present();
        let ends = self.morph_ends(playing.morph);
        let old = ends.children.iter().map(|(weight, order)| (*weight, order.iter().map(entry).filter(is_there)));
        let as_new = weave(own.clone(), old.clone().take(1).flat_map(|(_, order)| order), StackEntry::key);
        let as_old = old.map(|(weight, order)| {
            (weight * (1.0 - playing.weight()), weave(order.collect(), own.iter().copied(), StackEntry::key))
        });
        let mut orders: Orders = std::iter::once((playing.weight(), as_new)).chain(as_old).collect();
        let paired =
            |order: &[StackEntry]| -> Vec<_> { order.iter().filter(|it| it.weight >= 1.0).map(|it| it.id).collect() };
        if orders.len() <= 2 && orders.iter().all(|(_, order)| paired(order) == paired(&orders[0].1)) {
            orders.truncate(1);
            orders[0].0 = 1.0;
        }
        orders
    }

    /// Its children as the old side of a morph in which these pairs go on: its strongest orders, the strongest first.
    pub(crate) fn leftovers(self, pairs: &[(InstanceId, InstanceId)]) -> Vec<(f64, Vec<Leftover>)> {
        let mut orders = self.orders(self.own_entries());
        orders.retain(|(weight, _)| *weight > 0.0);
        orders.sort_by(|a, b| b.0.total_cmp(&a.0));
        orders.truncate(MAX_RESTACKS);
        let total: f64 = orders.iter().map(|(weight, _)| weight).sum();
        let partners: FxHashMap<_, _> = pairs.iter().copied().collect();
        let faintest = faintest_kept(orders.iter().take(1).flat_map(|(_, order)| order).map(|entry| entry.weight));
        let leftover = |entry: StackEntry| match partners.get(&entry.id).filter(|_| entry.left_at.is_none()) {
            Some(new) => Some(Leftover::Paired(*new)),
            None => (entry.weight >= faintest)
                .then(|| Leftover::Fading(entry.id, entry.left_at.unwrap_or(self.view.moment), entry.weight)),
        };
        orders
            .into_iter()
            .map(|(weight, order)| (weight / total, order.into_iter().filter_map(leftover).collect()))
            .collect()
    }

    /// The present order of its children, and the earlier ones that transitions and slides are still leaving.
    fn restacking_orders(self, present: Vec<StackEntry>) -> Orders {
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
