//! Painting a run of a layer's children: on all cores if they are many, and from the cache if they are still.

use std::ops::Range;

use kurbo::{Affine, Size};

use super::placement::{Placement, Topmost};
use super::stacking::StackEntry;
use super::still::Fragment;
use crate::display::{Item, transform_all};
use crate::scene::SpriteView;
use crate::scene::morph::fade_through::fade_lone_text;
use crate::scene::morph::mixing::FadeMixer;
use crate::scene::sample::sampler::Settled;
use crate::sprite::common::{SPACE, Space};
use crate::timeline::{ActionIndex, Timeline};

/// Fewer children to paint than twice this are not worth several threads.
const CHILDREN_PER_TASK: usize = 96;

/// Some neighbours in a layer's drawing order.
pub(super) struct ChildRun<'a> {
    /// The whole order.
    pub entries: &'a [StackEntry],
    pub range: Range<usize>,
    /// One for each in `range`, or none if nothing is to be kept.
    pub fragments: &'a mut [Option<Settled<Fragment>>],
}

impl<'a> ChildRun<'a> {
    pub fn unkept(entries: &'a [StackEntry], range: Range<usize>) -> Self {
        Self { entries, range, fragments: &mut [] }
    }

    fn tasks(&mut self) -> impl Iterator<Item = ChildRun<'_>> + Send {
        let (entries, end) = (self.entries, self.range.end);
        let mut fragments = self.fragments.chunks_mut(CHILDREN_PER_TASK);
        self.range.clone().step_by(CHILDREN_PER_TASK).map(move |start| ChildRun {
            entries,
            range: start..end.min(start + CHILDREN_PER_TASK),
            fragments: fragments.next().unwrap_or_default(),
        })
    }

    /// The children that have no fragment.
    fn unpainted(&self) -> impl Iterator<Item = &StackEntry> + Clone {
        let is_unpainted = |(index, _): &(usize, _)| self.fragments.get(*index).is_none_or(Option::is_none);
        self.entries[self.range.clone()].iter().enumerate().filter(is_unpainted).map(|(_, entry)| entry)
    }
}

impl SpriteView<'_> {
    /// `inner` starts from the children's pixels.
    pub(super) fn paint_children(
        self,
        mut run: ChildRun,
        size: Size,
        inner: Placement,
        out: &mut Vec<Item>,
        topmost: &mut Topmost,
    ) {
        let (mut kept, mut kept_items) = (0, 0);
        for (fragment, entry) in run.fragments.iter_mut().zip(&run.entries[run.range.clone()]) {
            fragment.take_if(|it| entry.key() != (it.value.id, None) || !self.view.has_settled(it));
            if let Some(fragment) = fragment {
                kept += 1;
                kept_items += fragment.value.items.len();
            }
        }
        if run.range.len() - kept >= 2 * CHILDREN_PER_TASK
            && let Some(parts) = self.paint_in_parallel(&mut run, size, inner)
        {
            out.reserve(parts.iter().map(|(items, _)| items.len()).sum());
            for (mut items, mut more) in parts {
                out.append(&mut items);
                topmost.append(&mut more);
            }
        } else {
            out.reserve(kept_items + 2 * (run.range.len() - kept));
            self.paint_in_turn(run, size, inner, out, topmost);
        }
    }

    fn paint_in_parallel(self, run: &mut ChildRun, size: Size, inner: Placement) -> Option<Vec<(Vec<Item>, Topmost)>> {
        self.prepare_layout();
        let id = self.id;
        self.view.in_parallel(run.tasks(), |view, run| {
            let (mut items, mut topmost) = (Vec::with_capacity(2 * CHILDREN_PER_TASK), Vec::new());
            view.sampler.timeline.preload(run.unpainted().map(|entry| entry.id));
            view.sprite(id).paint_in_turn(run, size, inner, &mut items, &mut topmost);
            (items, topmost)
        })
    }

    /// Each child is painted in the layer's pixels and then moved, so that a kept one gives the very same numbers.
    fn paint_in_turn(self, run: ChildRun, size: Size, inner: Placement, out: &mut Vec<Item>, topmost: &mut Topmost) {
        let ChildRun { entries, range, fragments } = run;
        let world = if self.id == Timeline::ROOT { inner.transform * self.camera() } else { inner.transform };
        let (mut mixer, mut fragments) = (FadeMixer::default(), fragments.iter_mut());
        for (index, entry) in range.clone().zip(&entries[range]) {
            let fragment = fragments.next();
            if entry.weight <= 0.0 || entry.weight.is_nan() {
                continue;
            }
            let reveal = (inner.reveal * entries.len() as f64 - index as f64).clamp(0.0, 1.0);
            let place = Placement { transform: Affine::IDENTITY, reveal, ..inner };
            let generation = entry.left_at.map_or(ActionIndex::START, |moment| moment.action.next());
            let target = mixer.target(entry.weight, generation, out);
            let (first, first_topmost) = (target.len(), topmost.len());
            let is_in_world = match fragment.filter(|_| reveal == 1.0 && inner.doubled == 0) {
                None => self.paint_child(entry, size, place, target, topmost),
                Some(Some(fragment)) => {
                    self.view.sampler.changes_until(fragment.from);
                    target.extend_from_slice(&fragment.value.items);
                    fragment.value.is_in_world
                }
                Some(fragment) => {
                    let painted = self.view.sampler.settling(|| self.paint_child(entry, size, place, target, topmost));
                    let Settled { value: is_in_world, from } = painted;
                    if self.view.has_settled(&painted) && entry.left_at.is_none() && topmost.len() == first_topmost {
                        let value = Fragment { id: entry.id, is_in_world, items: target[first..].to_vec() };
                        *fragment = Some(Settled { value, from });
                        // A layer that is kept whole has no more use for the fragments of its own children.
                        self.view.sprite(entry.id).take_still();
                    }
                    is_in_world
                }
            };
            let transform = if is_in_world { world } else { inner.transform };
            if transform != Affine::IDENTITY {
                transform_all(&mut target[first..], transform);
                transform_all(&mut topmost[first_topmost..], transform);
            }
            fade_lone_text(&mut target[first..], entry.weight);
        }
        mixer.finish(out);
    }

    /// Returns whether the camera applies to the child.
    fn paint_child(
        self,
        entry: &StackEntry,
        size: Size,
        place: Placement,
        out: &mut Vec<Item>,
        topmost: &mut Topmost,
    ) -> bool {
        let child = self.view.sprite(entry.id);
        match entry.left_at.zip(child.instance.parent) {
            None => child.paint(place, out, topmost),
            Some((moment, parent)) => {
                let resized = self.view.resize(parent, size);
                self.view.at(moment).resizing(&resized).sprite(entry.id).paint(place, out, topmost);
            }
        }
        self.id == Timeline::ROOT && child.get(&SPACE) == Space::World
    }
}
