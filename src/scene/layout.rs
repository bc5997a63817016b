//! Rows, columns and grids, on taffy.

use std::sync::Arc;

use kurbo::{Point, Size, Vec2};
use rustc_hash::FxHashMap;
use taffy::prelude::{auto, fr, length};
use taffy::{AlignContent, AlignItems, Display, FlexDirection, Style, TaffyTree};

use super::Shown;
use crate::sprite::common::{DETACHED, GROW, H, W, X, Y};
use crate::sprite::layer::{ALIGN, Align, COLUMNS, GAP, JUSTIFY, LAYOUT, Layout, ORIGIN, PADDING};
use crate::timeline::{Memo, Moment, Morph, Reflow, Shifts};
use crate::value::{FromValue, Input, SpriteId, Target};

/// Taffy numbers a grid's lines in 16 bits.
const MOST_TRACKS: usize = 9_000;

#[derive(Default)]
struct Arrangement {
    size: Size,
    children: FxHashMap<SpriteId, Slot>,
}

#[derive(Clone, Copy)]
struct Slot {
    corner: Vec2,
    size: Size,
    /// How much of that is beyond the child's own size.
    stretch: Vec2,
}

/// The width that a layout has for a child. It is known before any child is measured, so text can wrap to it.
#[derive(Clone, Copy)]
struct Room {
    width: f64,
    /// Whether the child takes all of it, rather than at most that.
    is_filled: bool,
}

impl<'a> Shown<'a> {
    fn has_layout(self) -> bool {
        self.instance.track(&LAYOUT).is_some() && self.get(&LAYOUT) != Layout::None
    }

    pub fn is_laid_out(self) -> bool {
        self.parent().is_some_and(Self::has_layout)
    }

    /// The size that just holds the children, if it lays them out.
    pub(super) fn hugged_size(self) -> Option<Size> {
        let size = || {
            let layer = self.amid_reflow().map_or(self, |[_, after]| after);
            let left = layer.reflows_under_way().map(|(reflow, left)| layer.shrinkage(reflow) * left);
            layer.hugged().size + left.sum::<Vec2>().to_size()
        };
        self.has_layout().then(|| size().max(Size::ZERO))
    }

    pub(super) fn corner_in_layout(self) -> Option<Point> {
        Some((self.slot(|slot| slot.corner, |shift| shift.0)? + self.parent()?.get(&ORIGIN)).to_point())
    }

    /// The room that its parent's layout gives it beyond its own size.
    pub(super) fn stretch(self) -> Vec2 {
        let gap = |morph: &Morph| {
            Some(self.stretch_gap(morph, morph.stretch_gap.as_ref()?) * (1.0 - self.playing()?.progress))
        };
        let left_over = self.latest_morph().and_then(gap);
        self.stretch_in_slot() + left_over.unwrap_or_default()
    }

    fn stretch_in_slot(self) -> Vec2 {
        self.slot(|slot| slot.stretch, |shift| shift.1).unwrap_or_default()
    }

    /// How much larger a morph's old side was than this one starts, where one layout's glide does not cover both.
    fn stretch_gap(self, morph: &Morph, gap: &Memo<Vec2>) -> Vec2 {
        let sampler = self.view.sampler;
        sampler.remember(gap, || {
            let old = sampler.view(self.eve(morph)).sprite(morph.from);
            let new = sampler.view(Moment { ticks: morph.timing.begins, step: morph.timing.step }).sprite(self.id);
            let new = new.parent().and_then(Shown::amid_reflow).map_or(new, |[_, after]| after.view.sprite(self.id));
            (old.size() - new.own_size()).to_vec2() - new.stretch_in_slot()
        })
    }

    /// Its parent, if that has a layout. A picture that is leaving stays where it would have been.
    fn arranger(self) -> Option<Self> {
        let mut parent = self.parent().filter(|parent| parent.has_layout())?;
        if let Some(end) = self.instance.end.filter(|end| self.has_happened(end.step)) {
            parent.view.moment = Moment { step: end.step, ..self.view.moment }.before();
        }
        Some(parent)
    }

    fn slot(self, part: fn(&Slot) -> Vec2, of_shift: fn(&(Vec2, Vec2)) -> Vec2) -> Option<Vec2> {
        let (parent, identity) = (self.arranger()?, self.instance.identity);
        let within = |parent: Self| {
            let settled = part(parent.arranged().children.get(&identity)?);
            Some(
                settled
                    + parent.shifts_left().and_then(|shifts| shifts.get(&identity).map(of_shift)).unwrap_or_default(),
            )
        };
        parent.amid_reflow().into_iter().flatten().filter(|side| side.has_layout()).chain([parent]).find_map(within)
    }

    /// Actions in a row glide as one, so between two of them the layer has no state of its own. These are the layer
    /// before the first and after the last.
    fn amid_reflow(self) -> Option<[Self; 2]> {
        let reflows = &self.instance.reflows;
        let reflow = reflows[..self.known(reflows, |reflow| reflow.timing.step)].last()?;
        let at = |step| self.view.at(Moment { step, ..self.view.moment });
        let is_amid = !self.view.is_model && !self.has_happened(reflow.last_step);
        is_amid.then(|| [at(reflow.timing.step - 1).sprite(reflow.from), at(reflow.last_step).sprite(self.id)])
    }

    /// Works out its layout now, so that the threads which paint its children need not each do so.
    pub(super) fn prepare_layout(self) {
        if self.has_layout() {
            self.arranged();
            self.shifts_left();
        }
    }

    /// What is left of all the reflows under way, for each child.
    fn shifts_left(self) -> Option<Arc<Shifts>> {
        let sum = || {
            let mut sum = Shifts::default();
            for (reflow, left) in self.reflows_under_way() {
                for (sprite, (corner, size)) in self.shifts(reflow).iter() {
                    let total = sum.entry(*sprite).or_default();
                    *total = (total.0 + *corner * left, total.1 + *size * left);
                }
            }
            Arc::new(sum)
        };
        Some(&self.instance.reflows)
            .filter(|reflows| !reflows.is_empty())
            .and_then(|reflows| self.view.once(reflows, sum))
    }

    /// Each with the share of it that is left.
    fn reflows_under_way(self) -> impl Iterator<Item = (&'a Reflow, f64)> {
        let reflows = &self.instance.reflows;
        let known = if self.view.is_model { 0 } else { self.known(reflows, |reflow| reflow.timing.step) };
        let timed = reflows[..known].iter().rev().map(move |reflow| (reflow, self.elapsed(&reflow.timing)));
        let recent = timed.take_while(|(reflow, elapsed)| reflow.timing.begins + *elapsed < reflow.all_end);
        recent
            .map(|(reflow, elapsed)| (reflow, 1.0 - reflow.timing.animation.at(elapsed).eased))
            .filter(|(_, left)| *left != 0.0)
    }

    /// The layer just before a reflow and just after it, if it had a layout before.
    fn around(self, reflow: &Reflow) -> Option<[Self; 2]> {
        let (sampler, ticks) = (self.view.sampler, reflow.timing.begins - reflow.timing.animation.delay);
        let left_at = sampler.timeline[reflow.from].left_at(Moment { ticks, step: reflow.timing.step });
        let before = sampler.view(left_at).sprite(reflow.from);
        before.has_layout().then(|| [before, sampler.view(Moment { ticks, step: reflow.last_step }).sprite(self.id)])
    }

    fn shrinkage(self, reflow: &Reflow) -> Vec2 {
        self.view.sampler.remember(&reflow.shrinkage, || {
            let Some([before, after]) = self.around(reflow) else { return Vec2::ZERO };
            // A layer that this one has replaced may have been gliding itself.
            let old = if before.id == self.id { None } else { before.hugged_size() };
            (old.unwrap_or_else(|| before.hugged().size) - after.hugged().size).to_vec2()
        })
    }

    fn shifts(self, reflow: &Reflow) -> Arc<Shifts> {
        self.view.sampler.remember(&reflow.shifts, || {
            let Some([before, after]) = self.around(reflow) else { return Arc::default() };
            let (old, new) = (before.arranged(), after.arranged());
            let left_over = (before.id != self.id).then(|| before.shifts_left()).flatten().unwrap_or_default();
            let shift = |(sprite, new): (&SpriteId, &Slot)| {
                let (old, (corner, size)) =
                    (old.children.get(sprite)?, left_over.get(sprite).copied().unwrap_or_default());
                Some((*sprite, (corner + old.corner - new.corner, size + (old.size - new.size).to_vec2())))
            };
            Arc::new(new.children.iter().filter_map(shift).filter(|(_, shift)| *shift != Default::default()).collect())
        })
    }

    /// The sides of its box that the story gives.
    fn given_sides(self) -> [Option<f64>; 2] {
        let resized = self.view.size_of(self.id);
        let side = |side, resized: Option<f64>| {
            Option::<f64>::from_value(self.given(side))
                .map(|_| resized.unwrap_or_else(|| f64::from_value(self.own(side))))
        };
        [side(&W, resized.map(|size| size.width)), side(&H, resized.map(|size| size.height))]
    }

    /// Whether what is in it would follow a width that it does not have.
    fn lacks_width(self) -> bool {
        !self.is_given(&W) && (self.instance.kind.picture().is_some() || self.has_layout())
    }

    /// The width that its parent's layout sets for it, as if the story had given it.
    pub(super) fn offered_width(self) -> Option<f64> {
        let room = self.room()?;
        if room.is_filled {
            return Some(room.width);
        }
        // While this is worked out it is unknown, so the picture is measured without it.
        let is_wider = || self.instance.kind.picture().is_some() && self.natural_size().width > room.width;
        self.view.once(&self.instance.name, is_wider)?.then_some(room.width)
    }

    fn room(self) -> Option<Room> {
        let parent = self.arranger().filter(|_| self.lacks_width() && !self.is_placed())?;
        let Room { width, is_filled } = parent.inner_room()?;
        let is_stretched = is_filled && parent.get(&ALIGN) == Align::Stretch;
        let room = match parent.get(&LAYOUT) {
            Layout::Row if is_filled && self.get(&GROW) > 0.0 => {
                Room { width: self.get(&GROW) * parent.share(width)?, is_filled }
            }
            Layout::Row => Room { width, is_filled: false },
            Layout::Grid => {
                let columns = f64::from(parent.get(&COLUMNS));
                Room { width: (width - (columns - 1.0) * parent.get(&GAP).x) / columns, is_filled: is_stretched }
            }
            _ => Room { width, is_filled: is_stretched },
        };
        (room.width > 0.0).then_some(room)
    }

    /// The width within this layer's padding.
    fn inner_room(self) -> Option<Room> {
        let room = self.given_sides()[0].map(|width| Room { width, is_filled: true }).or_else(|| self.room())?;
        Some(Room { width: room.width - self.get(&PADDING).map_or(0.0, |padding| padding.0.x_value()), ..room })
    }

    /// What one unit of `grow` gets of this row's width. Children that lack a width start from nothing.
    fn share(self, width: f64) -> Option<f64> {
        self.view.once(&self.instance.span, || {
            let children = self.flowing_children();
            let sized = children.iter().filter(|child| !(child.lacks_width() && child.get(&GROW) > 0.0));
            let gaps = children.len().saturating_sub(1) as f64 * self.get(&GAP).x;
            let spare = width - gaps - sized.map(|child| child.own_size().width).sum::<f64>();
            spare / children.iter().map(|child| child.get(&GROW)).sum::<f64>().max(1e-9)
        })
    }

    fn hugged(self) -> Arc<Arrangement> {
        let arrange = || {
            let [width, height] = self.given_sides();
            Arc::new(self.arrange([width.or_else(|| self.offered_width()), height]))
        };
        self.view.once(&self.instance.rank, arrange).unwrap_or_default()
    }

    /// Its children in the room that it has, which its own parent's layout may have added to.
    fn arranged(self) -> Arc<Arrangement> {
        let (hugged, stretch) = (self.hugged(), self.stretch());
        if stretch == Vec2::ZERO {
            return hugged;
        }
        let room = hugged.size + stretch.to_size();
        self.view
            .once(&self.instance.born, || Arc::new(self.arrange([Some(room.width), Some(room.height)])))
            .unwrap_or_default()
    }

    fn is_placed(self) -> bool {
        self.is_given(&X) && self.is_given(&Y)
    }

    fn is_in_flow(self) -> bool {
        let joins_sprites = || {
            let mut inputs = Vec::new();
            if let Some(Target::Live(live)) =
                self.instance.kind.own.first().map(|primary| self.instance.target(primary))
            {
                live.inputs(&mut inputs);
            }
            inputs.iter().any(|input| matches!(input, Input::Outline(_)))
        };
        self.is_named()
            && self.instance.kind.is_visual()
            && !self.get(&DETACHED)
            && !self.is_placed()
            && !joins_sprites()
    }

    fn flowing_children(self) -> Vec<Self> {
        let mut children = self.children();
        children.retain(|child| child.is_in_flow() && !self.is_stencil(*child));
        children.sort_by_cached_key(|child| child.rank());
        children
    }

    fn child_style(self, child: Self, size: Size, has_height: bool) -> Style {
        let (layout, grow, offered) = (self.get(&LAYOUT), child.get(&GROW), child.offered_width());
        let width = offered.unwrap_or(size.width);
        // A chart is redrawn at any height, so it gives way in a layer that has one.
        let yields = has_height
            && !child.is_given(&H)
            && child.instance.kind.picture().is_some_and(|picture| !picture.sizes_itself)
            && (layout == Layout::Column || self.get(&ALIGN) == Align::Stretch);
        let least_height = if yields { 0.0 } else { size.height };
        Style {
            // A least size rather than a size, so that `align: stretch` and `grow` can add to it.
            min_size: taffy::Size { width: length(width as f32), height: length(least_height as f32) },
            flex_basis: length(if layout == Layout::Row { width } else { size.height } as f32),
            flex_grow: if layout == Layout::Row && offered.is_some() { 0.0 } else { grow as f32 },
            flex_shrink: f32::from(yields && layout == Layout::Column),
            ..Style::default()
        }
    }

    fn arrange(self, room: [Option<f64>; 2]) -> Arrangement {
        let children = self.flowing_children();
        let sizes: Vec<Size> = children.iter().map(|child| child.own_size()).collect();
        let solve = || -> Result<Arrangement, taffy::TaffyError> {
            let mut tree = TaffyTree::<()>::with_capacity(children.len() + 1);
            tree.disable_rounding();
            let styles =
                children.iter().zip(&sizes).map(|(child, size)| self.child_style(*child, *size, room[1].is_some()));
            let leaves = styles.map(|style| tree.new_leaf(style)).collect::<Result<Vec<_>, _>>()?;
            let root = tree.new_with_children(self.container_style(room, leaves.len()), &leaves)?;
            tree.compute_layout(root, taffy::Size::max_content())?;
            let size_of = |layout: &taffy::Layout| Size::new(layout.size.width.into(), layout.size.height.into());
            let mut arrangement = Arrangement { size: size_of(tree.layout(root)?), ..Arrangement::default() };
            for ((child, size), leaf) in children.iter().zip(&sizes).zip(leaves) {
                let layout = tree.layout(leaf)?;
                let stretch = size_of(layout) - Size::new((size.width as f32).into(), (size.height as f32).into());
                let corner = Vec2::new(layout.location.x.into(), layout.location.y.into());
                let slot = Slot { corner, size: size_of(layout), stretch: stretch.to_vec2() };
                arrangement.children.insert(child.instance.identity, slot);
            }
            Ok(arrangement)
        };
        solve().unwrap_or_default()
    }

    fn container_style(self, [width, height]: [Option<f64>; 2], children: usize) -> Style {
        let (layout, gap, align) = (self.get(&LAYOUT), self.get(&GAP), self.get(&ALIGN));
        let padding = self.get(&PADDING).map(|padding| padding.0).unwrap_or_default();
        let side = |side: Option<f64>| side.map_or(auto(), |side| length(side as f32));
        let items = [AlignItems::START, AlignItems::CENTER, AlignItems::END, AlignItems::STRETCH][align as usize];
        let content = [
            AlignContent::START,
            AlignContent::CENTER,
            AlignContent::END,
            AlignContent::SPACE_BETWEEN,
            AlignContent::SPACE_AROUND,
            AlignContent::SPACE_EVENLY,
        ][self.get(&JUSTIFY) as usize];
        let style = Style {
            size: taffy::Size { width: side(width), height: side(height) },
            gap: taffy::Size { width: length(gap.x.max(0.0) as f32), height: length(gap.y.max(0.0) as f32) },
            padding: taffy::Rect { left: padding.x0, right: padding.x1, top: padding.y0, bottom: padding.y1 }
                .map(|side| length(side as f32)),
            align_items: items,
            ..Style::default()
        };
        if layout != Layout::Grid {
            let flex_direction = if layout == Layout::Row { FlexDirection::Row } else { FlexDirection::Column };
            return Style { display: Display::Flex, flex_direction, justify_content: content, ..style };
        }
        let columns = (self.get(&COLUMNS) as usize).max(children.div_ceil(MOST_TRACKS)).clamp(1, MOST_TRACKS);
        Style {
            display: Display::Grid,
            grid_template_columns: vec![
                if width.is_some() { fr(1.0) } else { auto() };
                if width.is_some() { columns } else { columns.min(children) }
            ],
            grid_auto_rows: Vec::from_iter((height.is_some() && align == Align::Stretch).then(|| fr(1.0))),
            justify_items: items,
            align_content: if align == Align::Stretch { AlignContent::STRETCH } else { content },
            ..style
        }
    }
}
