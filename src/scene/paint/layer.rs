//! Painting a layer: its background, its children in order, its clip and its mask.

use std::sync::Arc;

use kurbo::Size;

use super::children::ChildRun;
use super::placement::{Placement, Topmost};
use super::stacking::{Orders, StackEntry};
use super::still::Fragment;
use crate::display::{Clip, Effects, Item, transform_all};
use crate::geometry::presets;
use crate::scene::SpriteView;
use crate::scene::morph::mixing::mix;
use crate::scene::sample::sampler::Settled;
use crate::sprite::common::{COLOR, RADIUS, REVEAL};
use crate::sprite::layer::{AXES, BACKGROUND, CLIP, MASK, MASK_MODE};
use crate::value::{Prop, Value};

/// Painting twice at every depth would take exponential time.
const MAX_DOUBLINGS: u8 = 3;

/// A layer's children to paint.
struct ChildOrders<'a> {
    orders: &'a Orders,
    /// One for each in the first order, or none if nothing is to be kept.
    fragments: &'a mut [Option<Settled<Fragment>>],
}

impl SpriteView<'_> {
    pub(crate) fn paint_layer(self, size: Size, place: Placement, out: &mut Vec<Item>, topmost: &mut Topmost) {
        let mut still = self.take_still();
        let own = match &mut still {
            Some(still) => self.view.while_settled(&mut still.entries, || self.own_entries()),
            None => self.own_entries(),
        };
        let place = Placement { reveal: self.get(&REVEAL).clamp(0.0, 1.0) * place.reveal, ..place };
        let first = out.len();
        self.paint_backdrop(size, place, out);
        Effects::fading((place.reveal * own.len().max(1) as f64).min(1.0) as f32).apply(out, first);
        let orders = self.orders(own);
        let unkept = || ChildOrders { orders: &orders, fragments: &mut [] };
        let Some(playing) = self.children_morph() else {
            let Some(mut still) = still else { return self.paint_contents(unkept(), self, size, place, out, topmost) };
            still.children.resize_with(orders[0].1.len(), || None);
            let children = ChildOrders { orders: &orders, fragments: &mut still.children };
            self.paint_contents(children, self, size, place, out, topmost);
            return self.keep_still(still);
        };
        let (old, weight) = (self.old_side(playing.morph), playing.weight());
        // The old layer is redrawn at the in-between size too, for its children that read `self.w`.
        let resized = self.view.resize(old.id, size);
        let (this, old) = (self.view.resizing(&resized).sprite(self.id), old.view.resizing(&resized).sprite(old.id));
        if [&CLIP.prop, &MASK.prop, &MASK_MODE.prop].iter().all(|prop| this.own(prop) == old.own(prop))
            || place.doubled >= MAX_DOUBLINGS
        {
            return this.paint_contents(unkept(), this, size, place, out, topmost);
        }
        // A clip has no values in between.
        let place = Placement { doubled: place.doubled + 1, ..place };
        let (mut old_items, mut new_items) = (Vec::new(), Vec::new());
        this.paint_contents(unkept(), old, size, place, &mut old_items, &mut Vec::new());
        this.paint_contents(unkept(), this, size, place, &mut new_items, topmost);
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
        children: ChildOrders,
        stencilled: SpriteView,
        size: Size,
        place: Placement,
        out: &mut Vec<Item>,
        topmost: &mut Topmost,
    ) {
        let (first, inner) = (out.len(), place.then(self.inner()));
        self.paint_orders(children, size, inner, out, topmost);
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
    fn paint_orders(
        self,
        children: ChildOrders,
        size: Size,
        inner: Placement,
        out: &mut Vec<Item>,
        topmost: &mut Topmost,
    ) {
        let ChildOrders { orders, fragments } = children;
        let present = &orders[0].1;
        let differs = |index: &usize| {
            orders[1..].iter().any(|(_, order)| order.get(*index).map(StackEntry::key) != Some(present[*index].key()))
        };
        let (Some(first), Some(last), 0..MAX_DOUBLINGS) =
            ((0..present.len()).find(differs), (0..present.len()).rfind(differs), inner.doubled)
        else {
            let run = ChildRun { entries: present, range: 0..present.len(), fragments };
            return self.paint_children(run, size, inner, out, topmost);
        };
        self.paint_children(ChildRun::unkept(present, 0..first), size, inner, out, topmost);
        let picture = |(index, (weight, order)): (usize, &(f64, Vec<StackEntry>))| {
            let (mut items, mut again) = (Vec::new(), Vec::new());
            let place = Placement { doubled: inner.doubled + 1, ..inner };
            let topmost = if index == 0 { &mut *topmost } else { &mut again };
            self.paint_children(ChildRun::unkept(order, first..last + 1), size, place, &mut items, topmost);
            (*weight, items)
        };
        mix(orders.iter().enumerate().map(picture), out);
        self.paint_children(ChildRun::unkept(present, last + 1..present.len()), size, inner, out, topmost);
    }
}
