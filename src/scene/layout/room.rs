//! The room that a row, a column or a grid has, and what it gives to each child.

use std::sync::Arc;

use kurbo::{Point, Size, Vec2};

use super::arrange::{Arrangement, LayoutSlot};
use crate::scene::SpriteView;
use crate::scene::sample::sampler::MemoKey;
use crate::sprite::common::{DETACHED, GROW, H, W, X, Y};
use crate::sprite::layer::{ALIGN, COLUMNS, ChildAlign, GAP, LAYOUT, Layout, ORIGIN, PADDING};
use crate::timeline::{Memo, Moment, Morph};
use crate::value::{FromValue, Input};

/// The width that a layout has for a child. It is known before any child is measured, so text can wrap to it.
#[derive(Clone, Copy)]
struct Room {
    width: f64,
    /// Whether the child takes all of it, rather than at most that.
    is_filled: bool,
}

impl SpriteView<'_> {
    pub(crate) fn has_layout(self) -> bool {
        self.instance.track(&LAYOUT).is_some() && self.get(&LAYOUT) != Layout::None
    }

    pub fn is_laid_out(self) -> bool {
        self.parent().is_some_and(Self::has_layout)
    }

    /// The size that just holds the children, if it lays them out.
    pub(crate) fn hugged_size(self) -> Option<Size> {
        let size = || {
            let layer = self.amid_reflow().map_or(self, |[_, after]| after);
            let left = layer.reflows_under_way().map(|(reflow, left)| layer.shrinkage(reflow) * left);
            layer.hugged().size + left.sum::<Vec2>().to_size()
        };
        self.has_layout().then(|| size().max(Size::ZERO))
    }

    pub(crate) fn corner_in_layout(self) -> Option<Point> {
        Some((self.slot(|slot| slot.corner, |shift| shift.0)? + self.parent()?.get(&ORIGIN)).to_point())
    }

    /// The room that its parent's layout gives it beyond its own size.
    pub(crate) fn stretch(self) -> Vec2 {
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
            let old = sampler.view(self.old_moment(morph)).sprite(morph.from);
            let new = sampler.view(Moment { ticks: morph.timing.begins, action: morph.timing.action }).sprite(self.id);
            let new =
                new.parent().and_then(SpriteView::amid_reflow).map_or(new, |[_, after]| after.view.sprite(self.id));
            (old.size() - new.own_size()).to_vec2() - new.stretch_in_slot()
        })
    }

    /// Its parent, if that has a layout. A picture that is leaving stays where it would have been.
    fn arranger(self) -> Option<Self> {
        let mut parent = self.parent().filter(|parent| parent.has_layout())?;
        if let Some(end) = self.instance.end.filter(|end| self.has_happened(end.action)) {
            parent.view.moment = Moment { action: end.action, ..self.view.moment }.before();
        }
        Some(parent)
    }

    fn slot(self, part: fn(&LayoutSlot) -> Vec2, of_shift: fn(&(Vec2, Vec2)) -> Vec2) -> Option<Vec2> {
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

    /// Works out its layout now, so that the threads which paint its children need not each do so.
    pub(crate) fn prepare_layout(self) {
        if self.has_layout() {
            self.arranged();
            self.shifts_left();
        }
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
    pub(crate) fn offered_width(self) -> Option<f64> {
        let room = self.room()?;
        if room.is_filled {
            return Some(room.width);
        }
        // While this is worked out it is unknown, so the picture is measured without it.
        let is_wider = || self.instance.kind.picture().is_some() && self.natural_size().width > room.width;
        self.view.once(MemoKey::IsWiderThanRoom(self.id), is_wider)?.then_some(room.width)
    }

    fn room(self) -> Option<Room> {
        let parent = self.arranger().filter(|_| self.lacks_width() && !self.is_placed())?;
        let Room { width, is_filled } = parent.inner_room()?;
        let is_stretched = is_filled && parent.get(&ALIGN) == ChildAlign::Stretch;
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
        self.view.once(MemoKey::Share(self.id), || {
            let children = self.flowing_children();
            let sized = children.iter().filter(|child| !(child.lacks_width() && child.get(&GROW) > 0.0));
            let gaps = children.len().saturating_sub(1) as f64 * self.get(&GAP).x;
            let spare = width - gaps - sized.map(|child| child.own_size().width).sum::<f64>();
            spare / children.iter().map(|child| child.get(&GROW)).sum::<f64>().max(1e-9)
        })
    }

    pub(crate) fn hugged(self) -> Arc<Arrangement> {
        let arrange = || {
            let [width, height] = self.given_sides();
            Arc::new(self.arrange([width.or_else(|| self.offered_width()), height]))
        };
        self.view.once(MemoKey::Hugged(self.id), arrange).unwrap_or_default()
    }

    /// Its children in the room that it has, which its own parent's layout may have added to.
    pub(crate) fn arranged(self) -> Arc<Arrangement> {
        let (hugged, stretch) = (self.hugged(), self.stretch());
        if stretch == Vec2::ZERO {
            return hugged;
        }
        let room = hugged.size + stretch.to_size();
        self.view
            .once(MemoKey::Arranged(self.id), || Arc::new(self.arrange([Some(room.width), Some(room.height)])))
            .unwrap_or_default()
    }

    fn is_placed(self) -> bool {
        self.is_given(&X) && self.is_given(&Y)
    }

    fn is_in_flow(self) -> bool {
        let joins_sprites = || {
            let inputs = self.instance.kind.own.first().map(|primary| self.instance.target(primary).inputs());
            inputs.iter().flatten().any(|input| matches!(input, Input::Outline(_)))
        };
        (self.is_named() || self.leaves_with_parent())
            && self.instance.kind.is_visual()
            && !self.get(&DETACHED)
            && !self.is_placed()
            && !joins_sprites()
    }

    pub(crate) fn flowing_children(self) -> Vec<Self> {
        let mut children = self.children();
        children.retain(|child| child.is_in_flow() && !self.is_stencil(*child));
        children.sort_by_cached_key(|child| child.rank());
        children
    }
}
