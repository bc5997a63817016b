//! Where taffy puts the children of a row, a column or a grid.

use kurbo::{Size, Vec2};
use rustc_hash::FxHashMap;
use taffy::prelude::{auto, fr, length};
use taffy::{AlignContent, AlignItems, Display, FlexDirection, Style, TaffyTree};

use crate::scene::SpriteView;
use crate::sprite::common::{GROW, H};
use crate::sprite::layer::{ALIGN, COLUMNS, ChildAlign, GAP, JUSTIFY, LAYOUT, Layout, PADDING};
use crate::value::SpriteId;

/// Taffy numbers a grid's lines in 16 bits.
const MAX_TRACKS: usize = 9_000;

#[derive(Default)]
pub(crate) struct Arrangement {
    pub size: Size,
    pub children: FxHashMap<SpriteId, LayoutSlot>,
}

#[derive(Clone, Copy)]
pub(crate) struct LayoutSlot {
    pub corner: Vec2,
    pub size: Size,
    /// How much of that is beyond the child's own size.
    pub stretch: Vec2,
}

impl SpriteView<'_> {
    pub(crate) fn arrange(self, room: [Option<f64>; 2]) -> Arrangement {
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
                let slot = LayoutSlot { corner, size: size_of(layout), stretch: stretch.to_vec2() };
                arrangement.children.insert(child.instance.identity, slot);
            }
            Ok(arrangement)
        };
        solve().unwrap_or_default()
    }

    fn child_style(self, child: Self, size: Size, has_height: bool) -> Style {
        let (layout, grow, offered) = (self.get(&LAYOUT), child.get(&GROW), child.offered_width());
        let width = offered.unwrap_or(size.width);
        // A chart is redrawn at any height, so it gives way in a layer that has one.
        let yields = has_height
            && !child.is_given(&H)
            && child.instance.kind.picture().is_some_and(|picture| !picture.sizes_itself)
            && (layout == Layout::Column || self.get(&ALIGN) == ChildAlign::Stretch);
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
        let columns = (self.get(&COLUMNS) as usize).max(children.div_ceil(MAX_TRACKS)).clamp(1, MAX_TRACKS);
        Style {
            display: Display::Grid,
            grid_template_columns: vec![
                if width.is_some() { fr(1.0) } else { auto() };
                if width.is_some() { columns } else { columns.min(children) }
            ],
            grid_auto_rows: Vec::from_iter((height.is_some() && align == ChildAlign::Stretch).then(|| fr(1.0))),
            justify_items: items,
            align_content: if align == ChildAlign::Stretch { AlignContent::STRETCH } else { content },
            ..style
        }
    }
}
