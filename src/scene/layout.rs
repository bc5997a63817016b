//! Rows, columns and grids, on taffy.

use std::rc::Rc;
use std::sync::Arc;

use kurbo::{Point, Size, Vec2};
use rustc_hash::FxHashMap;
use taffy::prelude::{auto, fr, length};
use taffy::{AlignContent, AlignItems, Display, FlexDirection, Style, TaffyTree};

use super::Shown;
use crate::sprite::common::{DETACHED, GROW, H, W, X, Y};
use crate::sprite::layer::{ALIGN, Align, COLUMNS, GAP, JUSTIFY, LAYOUT, Layout, ORIGIN, PADDING};
use crate::timeline::{Moment, Reflow, Shifts};
use crate::value::{FromValue, Input, SpriteId, Target};

/// Taffy numbers a grid's lines in 16 bits.
const MOST_TRACKS: usize = 9_000;

#[derive(Default)]
struct Arrangement {
    size: Size,
    /// Each child's corner, and the room that it gets beyond its own size.
    children: FxHashMap<SpriteId, (Vec2, Vec2)>,
}

impl Shown<'_> {
    fn has_layout(self) -> bool {
        self.instance.track(&LAYOUT).is_some() && self.get(&LAYOUT) != Layout::None
    }

    pub fn is_laid_out(self) -> bool {
        self.parent().is_some_and(Self::has_layout)
    }

    /// The size that just holds the children, if it lays them out.
    pub(super) fn hugged_size(self) -> Option<Size> {
        self.has_layout().then(|| {
            (self.hugged().size.to_vec2() + self.shifted(|shifts| Some(shifts.size))).to_size().max(Size::ZERO)
        })
    }

    pub(super) fn corner_in_layout(self) -> Option<Point> {
        Some((self.slot(|(corner, _)| corner)? + self.parent()?.get(&ORIGIN)).to_point())
    }

    /// The room that its parent's layout gives it beyond its own size.
    pub(super) fn stretch(self) -> Vec2 {
        self.slot(|(_, stretch)| stretch).unwrap_or_default()
    }

    fn slot(self, part: fn((Vec2, Vec2)) -> Vec2) -> Option<Vec2> {
        let mut parent = self.parent().filter(|parent| parent.has_layout())?;
        // A picture that is leaving stays where it would have been.
        if let Some(end) = self.instance.end.filter(|end| self.has_happened(end.step)) {
            parent.view.moment = Moment { step: end.step, ..self.view.moment }.before();
        }
        let of_this = |children: &FxHashMap<_, _>| children.get(&self.instance.identity).copied().map(part);
        Some(of_this(&parent.arranged().children)? + parent.shifted(|shifts| of_this(&shifts.children)))
    }

    /// The sum of what is left of the reflows under way.
    fn shifted(self, part: impl Fn(&Shifts) -> Option<Vec2>) -> Vec2 {
        let reflows = &self.instance.reflows;
        let known = if self.view.is_model { 0 } else { self.known(reflows, |reflow| reflow.timing.step) };
        let under_way = reflows[..known]
            .iter()
            .rev()
            .take_while(|reflow| reflow.timing.begins + self.elapsed(&reflow.timing) < reflow.all_end);
        let left = |reflow: &Reflow| {
            let left = 1.0 - reflow.timing.animation.at(self.elapsed(&reflow.timing)).eased;
            Some(part(&*(left != 0.0).then(|| self.shifts(reflow))?)? * left)
        };
        under_way.filter_map(left).sum()
    }

    fn shifts(self, reflow: &Reflow) -> Arc<Shifts> {
        let sampler = self.view.sampler;
        sampler.remember(&reflow.shifts, || {
            let ticks = reflow.timing.begins - reflow.timing.animation.delay;
            let before = sampler.view(Moment { ticks, step: reflow.timing.step }.before()).sprite(reflow.from);
            let after = sampler.view(Moment { ticks, step: reflow.last_step }).sprite(self.id);
            if !before.has_layout() {
                return Arc::default();
            }
            let (old, new) = (before.arranged(), after.arranged());
            let shift = |(sprite, new): (&SpriteId, &(Vec2, Vec2))| {
                old.children.get(sprite).map(|old| (*sprite, (old.0 - new.0, old.1 - new.1)))
            };
            Arc::new(Shifts {
                size: (before.hugged().size - after.hugged().size).to_vec2(),
                children: new.children.iter().filter_map(shift).collect(),
            })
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

    fn hugged(self) -> Rc<Arrangement> {
        self.view.once(&self.instance.rank, || Rc::new(self.arrange(self.given_sides()))).unwrap_or_default()
    }

    /// Its children in the room that it has, which its own parent's layout may have added to.
    fn arranged(self) -> Rc<Arrangement> {
        let (hugged, stretch) = (self.hugged(), self.stretch());
        if stretch == Vec2::ZERO {
            return hugged;
        }
        let room = hugged.size + stretch.to_size();
        self.view
            .once(&self.instance.born, || Rc::new(self.arrange([Some(room.width), Some(room.height)])))
            .unwrap_or_default()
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
            && !(self.is_given(&X) && self.is_given(&Y))
            && !joins_sprites()
    }

    fn arrange(self, room: [Option<f64>; 2]) -> Arrangement {
        let mut children = self.children();
        children.retain(|child| child.is_in_flow() && !self.is_stencil(*child));
        children.sort_by_cached_key(|child| child.rank());
        let sizes: Vec<Size> = children.iter().map(|child| child.own_size()).collect();
        let solve = || -> Result<Arrangement, taffy::TaffyError> {
            let mut tree = TaffyTree::<()>::with_capacity(children.len() + 1);
            tree.disable_rounding();
            let leaves = children.iter().zip(&sizes).map(|(child, size)| {
                // A least size rather than a size, so that `align: stretch` and `grow` can add to it.
                let min_size = taffy::Size { width: length(size.width as f32), height: length(size.height as f32) };
                let main = if self.get(&LAYOUT) == Layout::Row { size.width } else { size.height };
                tree.new_leaf(Style {
                    min_size,
                    flex_basis: length(main as f32),
                    flex_grow: child.get(&GROW) as f32,
                    flex_shrink: 0.0,
                    ..Style::default()
                })
            });
            let leaves = leaves.collect::<Result<Vec<_>, _>>()?;
            let root = tree.new_with_children(self.container_style(room, leaves.len()), &leaves)?;
            tree.compute_layout(root, taffy::Size::max_content())?;
            let size_of = |layout: &taffy::Layout| Size::new(layout.size.width.into(), layout.size.height.into());
            let mut arrangement = Arrangement { size: size_of(tree.layout(root)?), ..Arrangement::default() };
            for ((child, size), leaf) in children.iter().zip(&sizes).zip(leaves) {
                let layout = tree.layout(leaf)?;
                let stretch = size_of(layout) - Size::new((size.width as f32).into(), (size.height as f32).into());
                arrangement.children.insert(
                    child.instance.identity,
                    (Vec2::new(layout.location.x.into(), layout.location.y.into()), stretch.to_vec2()),
                );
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
            justify_items: items,
            align_content: if align == Align::Stretch { AlignContent::STRETCH } else { content },
            ..style
        }
    }
}
