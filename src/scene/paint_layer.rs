//! Painting a layer: its background, its children in order, its clip and its mask.

use std::sync::Arc;

use kurbo::Size;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::mixing::{Mixer, faintest_kept, mix, weave};
use super::paint::{Bridges, Place};
use super::{Sampler, Shown, View};
use crate::display::{Clip, Effects, Fill, Item};
use crate::geometry::presets;
use crate::sprite::common::{COLOR, PRESENCE, RANK, REVEAL, SPACE, Space, Z};
use crate::sprite::layer::{AXES, BACKGROUND, CLIP, MASK, MASK_MODE, RADIUS, RANGE};
use crate::timeline::{Blend, InstanceId, Leftover, Moment, Timeline};
use crate::value::{Prop, Value};

/// Fewer children than twice this are not worth several threads.
const CHILDREN_PER_TASK: usize = 96;
/// Painting twice at every depth would take exponential time.
const MOST_DOUBLINGS: u8 = 3;

/// A child to paint. One that a morph has left behind is painted as it was then.
#[derive(Clone, Copy)]
struct Entry {
    id: InstanceId,
    left_at: Option<Moment>,
    weight: f64,
}

impl Entry {
    fn key(&self) -> (InstanceId, Option<Moment>) {
        (self.id, self.left_at)
    }
}

impl<'a> Shown<'a> {
    pub fn rank(self) -> u32 {
        self.get(&RANK).map_or(self.instance.rank, |rank| rank as u32)
    }

    /// Whether a child is this layer's clip or mask.
    pub(super) fn is_stencil(self, child: Self) -> bool {
        [&CLIP, &MASK]
            .into_iter()
            .any(|prop| matches!(self.get(prop), Value::Text(name) if name == child.instance.name))
    }

    pub fn drawn_children(self) -> usize {
        self.own_entries().len()
    }

    /// The children that it draws, front to back.
    pub(super) fn stack(self) -> impl Iterator<Item = Self> {
        self.own_entries().into_iter().rev().map(move |entry| self.view.sprite(entry.id))
    }

    /// Its own drawn children, back to front.
    fn own_entries(self) -> Vec<Entry> {
        let has_stencil = self.instance.track(&CLIP).is_some() || self.instance.track(&MASK).is_some();
        let drawn = self
            .children()
            .into_iter()
            .filter(|child| child.instance.kind.is_visual() && !(has_stencil && self.is_stencil(*child)));
        let entry = |child: Self| Entry { id: child.id, left_at: None, weight: child.get(&PRESENCE) };
        let mut keyed: Vec<_> =
            drawn.map(|child| (child.get(&SPACE) as u8, child.get(&Z) + 0.0, child.rank(), entry(child))).collect();
        keyed.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        keyed.into_iter().map(|keyed| keyed.3).collect()
    }

    /// The children of the layer that it is morphing from, back to front, with that layer and the new side's weight.
    fn old_entries(self) -> Option<(Vec<Entry>, Self, f64)> {
        let playing = self.playing().filter(|playing| matches!(playing.morph.blend, Blend::Children(_)))?;
        let entry = |leftover: &Leftover| match *leftover {
            Leftover::Paired(id) => Entry { id, left_at: None, weight: self.view.sprite(id).get(&PRESENCE) },
            Leftover::Fading(id, moment, weight) => {
                Entry { id, left_at: Some(moment), weight: weight * (1.0 - playing.weight()) }
            }
        };
        let is_there = |entry: &Entry| entry.left_at.is_some() || self.view.sprite(entry.id).is_present();
        let entries = self.departure(playing.morph).children.iter().map(entry).filter(is_there).collect();
        Some((entries, self.old_side(playing.morph), playing.weight()))
    }

    /// Its children as the old side of a morph in which these pairs go on.
    pub(super) fn leftovers(self, pairs: &[(InstanceId, InstanceId)]) -> Vec<Leftover> {
        let entries = weave(self.own_entries(), self.old_entries().into_iter().flat_map(|old| old.0), Entry::key);
        let (partners, faintest): (FxHashMap<_, _>, _) =
            (pairs.iter().copied().collect(), faintest_kept(entries.iter().map(|entry| entry.weight)));
        let leftover = |entry: Entry| match partners.get(&entry.id).filter(|_| entry.left_at.is_none()) {
            Some(new) => Some(Leftover::Paired(*new)),
            None => (entry.weight >= faintest)
                .then(|| Leftover::Fading(entry.id, entry.left_at.unwrap_or(self.view.moment), entry.weight)),
        };
        entries.into_iter().filter_map(leftover).collect()
    }

    pub(super) fn paint_layer(self, size: Size, place: Place, out: &mut Vec<Item>, bridges: &mut Bridges) {
        let own = self.own_entries();
        let place = Place { reveal: self.get(&REVEAL).clamp(0.0, 1.0) * place.reveal, ..place };
        let first = out.len();
        self.paint_backdrop(size, place, out);
        Effects { opacity: (place.reveal * own.len().max(1) as f64).min(1.0) as f32, ..Effects::default() }
            .apply(out, first);
        let Some((old_entries, old, weight)) = self.old_entries() else {
            return self.paint_contents(&own, self, size, place, out, bridges);
        };
        // The old layer is redrawn at the in-between size too, for its children that read `self.w`.
        let resized = self.view.resize(old.id, size);
        let (this, old) = (self.view.resizing(&resized).sprite(self.id), old.view.resizing(&resized).sprite(old.id));
        let (as_new, as_old) =
            (weave(own.clone(), old_entries.iter().copied(), Entry::key), weave(old_entries, own, Entry::key));
        let paired = |entries: &[Entry]| {
            entries.iter().filter(|entry| entry.weight >= 1.0).map(|entry| entry.id).collect::<Vec<_>>()
        };
        let is_alike = paired(&as_new) == paired(&as_old)
            && [&CLIP.prop, &MASK.prop, &MASK_MODE.prop].iter().all(|prop| this.own(prop) == old.own(prop));
        if is_alike || place.doubled >= MOST_DOUBLINGS {
            return this.paint_contents(&as_new, this, size, place, out, bridges);
        }
        // Neither an order nor a clip has values in between.
        let place = Place { doubled: place.doubled + 1, ..place };
        let (mut old_items, mut new_items) = (Vec::new(), Vec::new());
        this.paint_contents(&as_old, old, size, place, &mut old_items, &mut Vec::new());
        this.paint_contents(&as_new, this, size, place, &mut new_items, bridges);
        mix([(1.0 - weight, old_items), (weight, new_items)], out);
    }

    fn paint_backdrop(self, size: Size, place: Place, out: &mut Vec<Item>) {
        let background = self.get(&BACKGROUND);
        if !background.is_none() {
            let path = presets::rect(size, self.get(&RADIUS)).body;
            let fill = |brush| {
                Fill { path: path.clone(), transform: place.transform, rule: peniko::Fill::NonZero, brush }.into()
            };
            out.extend(background.draw(size.to_rect(), &fill));
        }
        if let Some((axes, range)) = self.get(&AXES).zip(self.get(&RANGE)) {
            let first = out.len();
            axes.paint(&range, size, &self.get(&COLOR), out);
            out[first..].iter_mut().for_each(|item| item.transform(place.transform));
        }
    }

    /// Paints children within the clip and mask of `stencilled`, which is this layer or the one it is morphing from.
    fn paint_contents(
        self,
        entries: &[Entry],
        stencilled: Shown,
        size: Size,
        place: Place,
        out: &mut Vec<Item>,
        bridges: &mut Bridges,
    ) {
        let (first, inner) = (out.len(), place.then(self.inner()));
        // Each task would work out the whole layout again.
        if entries.len() < 2 * CHILDREN_PER_TASK || self.has_layout() {
            self.paint_children(entries, 0..entries.len(), size, inner, out, bridges);
        } else {
            let View { sampler: &Sampler { timeline, holds, cache, .. }, moment, resized, .. } = self.view;
            let (id, starts) = (self.id, (0..entries.len()).into_par_iter().step_by(CHILDREN_PER_TASK));
            let task = |start: usize| {
                let sampler = Sampler::new(timeline, holds, cache);
                let (mut items, mut bridges) = (Vec::with_capacity(2 * CHILDREN_PER_TASK), Vec::new());
                let range = start..entries.len().min(start + CHILDREN_PER_TASK);
                View { resized, ..sampler.view(moment) }.sprite(id).paint_children(
                    entries,
                    range,
                    size,
                    inner,
                    &mut items,
                    &mut bridges,
                );
                (items, bridges, sampler.has_read_clock())
            };
            let parts: Vec<_> = starts.map(task).collect();
            out.reserve(parts.iter().map(|(items, ..)| items.len()).sum());
            for (mut items, mut more, has_read_clock) in parts {
                self.view.sampler.note_clock(has_read_clock);
                out.append(&mut items);
                bridges.append(&mut more);
            }
        }
        let stencil = |prop: &'static Prop| match stencilled.own(prop) {
            Value::Text(name) => stencilled.children().into_iter().rev().find(|child| child.instance.name == name),
            _ => None,
        };
        let clip = match stencil(&CLIP) {
            Some(shape) => {
                let size = shape.size();
                let (drawing, transform) = (shape.drawing(size), inner.transform * shape.transform(size));
                Some(Clip { path: Arc::clone(&drawing.outline.figure.body), transform, rule: drawing.look.rule })
            }
            None => (stencilled.get(&CLIP) == Value::Switch(true)).then(|| Clip {
                path: presets::rect(size, self.get(&RADIUS)).body,
                transform: place.transform,
                rule: peniko::Fill::NonZero,
            }),
        };
        let mask = stencil(&MASK).map(|mask| {
            let mut items = Vec::new();
            mask.paint(Place { reveal: 1.0, ..inner }, &mut items, bridges);
            items
        });
        let mask_mode = mask.as_ref().map(|_| stencilled.get(&MASK_MODE).into()).unwrap_or_default();
        Effects { clip, mask, mask_mode, ..Effects::default() }.apply(out, first);
    }

    fn paint_children(
        self,
        entries: &[Entry],
        range: std::ops::Range<usize>,
        size: Size,
        inner: Place,
        out: &mut Vec<Item>,
        bridges: &mut Bridges,
    ) {
        let camera = (self.id == Timeline::ROOT).then(|| inner.transform * self.camera());
        let mut mixer = Mixer::default();
        for (index, entry) in range.clone().zip(&entries[range]).filter(|(_, entry)| entry.weight > 0.0) {
            let child = self.view.sprite(entry.id);
            let transform = camera.filter(|_| child.get(&SPACE) == Space::World).unwrap_or(inner.transform);
            let place = Place {
                transform,
                reveal: (inner.reveal * entries.len() as f64 - index as f64).clamp(0.0, 1.0),
                ..inner
            };
            let target = mixer.target(entry.weight, entry.left_at.map_or(0, |moment| moment.step + 1), out);
            match entry.left_at.zip(child.instance.parent) {
                None => child.paint(place, target, bridges),
                Some((moment, parent)) => self
                    .view
                    .at(moment)
                    .resizing(&self.view.resize(parent, size))
                    .sprite(entry.id)
                    .paint(place, target, bridges),
            }
        }
        mixer.finish(out);
    }
}
