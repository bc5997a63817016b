//! Painting a layer: its background, its children in order, its clip and its mask.

use std::ops::Range;
use std::sync::Arc;

use kurbo::Size;

use super::placement::{Placement, Topmost};
use super::stacking::{Orders, StackEntry};
use crate::display::{Clip, Effects, Item, transform_all};
use crate::geometry::presets;
use crate::scene::SpriteView;
use crate::scene::morph::fade_through::fade_lone_text;
use crate::scene::morph::mixing::{Mixer, mix};
use crate::sprite::common::{COLOR, RADIUS, REVEAL, SPACE, Space};
use crate::sprite::layer::{AXES, BACKGROUND, CLIP, MASK, MASK_MODE};
use crate::timeline::{ActionIndex, Timeline};
use crate::value::{Prop, Value};

/// Fewer children than twice this are not worth several threads.
const CHILDREN_PER_TASK: usize = 96;
/// Painting twice at every depth would take exponential time.
const MAX_DOUBLINGS: u8 = 3;

impl SpriteView<'_> {
    pub(crate) fn paint_layer(self, size: Size, place: Placement, out: &mut Vec<Item>, topmost: &mut Topmost) {
        let own = self.own_entries();
        let place = Placement { reveal: self.get(&REVEAL).clamp(0.0, 1.0) * place.reveal, ..place };
        let first = out.len();
        self.paint_backdrop(size, place, out);
        Effects::fading((place.reveal * own.len().max(1) as f64).min(1.0) as f32).apply(out, first);
        let orders = self.orders(own);
        let Some(playing) = self.children_morph() else {
            return self.paint_contents(&orders, self, size, place, out, topmost);
        };
        let (old, weight) = (self.old_side(playing.morph), playing.weight());
        // The old layer is redrawn at the in-between size too, for its children that read `self.w`.
        let resized = self.view.resize(old.id, size);
        let (this, old) = (self.view.resizing(&resized).sprite(self.id), old.view.resizing(&resized).sprite(old.id));
        if [&CLIP.prop, &MASK.prop, &MASK_MODE.prop].iter().all(|prop| this.own(prop) == old.own(prop))
            || place.doubled >= MAX_DOUBLINGS
        {
            return this.paint_contents(&orders, this, size, place, out, topmost);
        }
        // A clip has no values in between.
        let place = Placement { doubled: place.doubled + 1, ..place };
        let (mut old_items, mut new_items) = (Vec::new(), Vec::new());
        this.paint_contents(&orders, old, size, place, &mut old_items, &mut Vec::new());
        this.paint_contents(&orders, this, size, place, &mut new_items, topmost);
        mix([(1.0 - weight, old_items), (weight, new_items)], out);
    }

    fn paint_backdrop(self, size: Size, place: Placement, out: &mut Vec<Item>) {
        let background = self.get(&BACKGROUND);
        if !background.is_none() {
            let path = presets::rect(size, self.get(&RADIUS)).body;
            let fill = |brush| Item::filled(path.clone(), place.transform, brush);
            out.extend(background.draw(size.to_rect(), &fill));
        }
        if let Some(axes) = self.get(&AXES)
            && let Some(range) = self.ticked_range()
        {
            let first = out.len();
            axes.paint(&range, size, &self.get(&COLOR), &self.view.sampler.timeline.resources, out);
            transform_all(&mut out[first..], place.transform);
        }
    }

    /// Paints children within the clip and mask of `stencilled`, which is this layer or the one it is morphing from.
    fn paint_contents(
        self,
        orders: &Orders,
        stencilled: SpriteView,
        size: Size,
        place: Placement,
        out: &mut Vec<Item>,
        topmost: &mut Topmost,
    ) {
        let (first, inner) = (out.len(), place.then(self.inner()));
        self.paint_orders(orders, size, inner, out, topmost);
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
            None => (stencilled.get(&CLIP) == Value::Switch(true))
                .then(|| Clip::to(presets::rect(size, self.get(&RADIUS)).body, place.transform)),
        };
        let mask = stencil(&MASK).map(|mask| {
            let mut items = Vec::new();
            mask.paint(Placement { reveal: 1.0, ..inner }, &mut items, topmost);
            items
        });
        let mask_mode = mask.as_ref().map(|_| stencilled.get(&MASK_MODE).into()).unwrap_or_default();
        Effects { clip, mask, mask_mode, ..Effects::default() }.apply(out, first);
    }

    /// What all the orders begin and end with is painted once, and only the rest is mixed.
    fn paint_orders(self, orders: &Orders, size: Size, inner: Placement, out: &mut Vec<Item>, topmost: &mut Topmost) {
        let present = &orders[0].1;
        let differs = |index: &usize| {
            orders[1..].iter().any(|(_, order)| order.get(*index).map(StackEntry::key) != Some(present[*index].key()))
        };
        let (Some(first), Some(last), 0..MAX_DOUBLINGS) =
            ((0..present.len()).find(differs), (0..present.len()).rfind(differs), inner.doubled)
        else {
            return self.paint_in_parallel(present, 0..present.len(), size, inner, out, topmost);
        };
        self.paint_in_parallel(present, 0..first, size, inner, out, topmost);
        let picture = |(index, (weight, order)): (usize, &(f64, Vec<StackEntry>))| {
            let (mut items, mut again) = (Vec::new(), Vec::new());
            let (place, topmost) = (
                Placement { doubled: inner.doubled + 1, ..inner },
                if index == 0 { &mut *topmost } else { &mut again },
            );
            self.paint_in_parallel(order, first..last + 1, size, place, &mut items, topmost);
            (*weight, items)
        };
        mix(orders.iter().enumerate().map(picture), out);
        self.paint_in_parallel(present, last + 1..present.len(), size, inner, out, topmost);
    }

    fn paint_in_parallel(
        self,
        entries: &[StackEntry],
        range: Range<usize>,
        size: Size,
        inner: Placement,
        out: &mut Vec<Item>,
        topmost: &mut Topmost,
    ) {
        if range.len() < 2 * CHILDREN_PER_TASK {
            return self.paint_children(entries, range, size, inner, out, topmost);
        }
        self.prepare_layout();
        let id = self.id;
        let parts = self.view.in_parallel(range.len().div_ceil(CHILDREN_PER_TASK), |view, task| {
            let (mut items, mut topmost) = (Vec::with_capacity(2 * CHILDREN_PER_TASK), Vec::new());
            let start = range.start + task * CHILDREN_PER_TASK;
            let part = start..range.end.min(start + CHILDREN_PER_TASK);
            view.sampler.timeline.preload(entries[part.clone()].iter().map(|entry| entry.id));
            view.sprite(id).paint_children(entries, part, size, inner, &mut items, &mut topmost);
            (items, topmost)
        });
        out.reserve(parts.iter().map(|(items, _)| items.len()).sum());
        for (mut items, mut more) in parts {
            out.append(&mut items);
            topmost.append(&mut more);
        }
    }

    fn paint_children(
        self,
        entries: &[StackEntry],
        range: Range<usize>,
        size: Size,
        inner: Placement,
        out: &mut Vec<Item>,
        topmost: &mut Topmost,
    ) {
        let camera = (self.id == Timeline::ROOT).then(|| inner.transform * self.camera());
        let mut mixer = Mixer::default();
        for (index, entry) in range.clone().zip(&entries[range]).filter(|(_, entry)| entry.weight > 0.0) {
            let child = self.view.sprite(entry.id);
            let transform = camera.filter(|_| child.get(&SPACE) == Space::World).unwrap_or(inner.transform);
            let place = Placement {
                transform,
                reveal: (inner.reveal * entries.len() as f64 - index as f64).clamp(0.0, 1.0),
                ..inner
            };
            let target = mixer.target(
                entry.weight,
                entry.left_at.map_or(ActionIndex::START, |moment| moment.action.next()),
                out,
            );
            let first = target.len();
            match entry.left_at.zip(child.instance.parent) {
                None => child.paint(place, target, topmost),
                Some((moment, parent)) => self
                    .view
                    .at(moment)
                    .resizing(&self.view.resize(parent, size))
                    .sprite(entry.id)
                    .paint(place, target, topmost),
            }
            fade_lone_text(&mut target[first..], entry.weight);
        }
        mixer.finish(out);
    }
}
