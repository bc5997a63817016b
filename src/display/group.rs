//! Effects on several items as one picture.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect, Shape, Vec2};
use peniko::{BlendMode, Color};

use super::{Command, Item, placed_hull, upright_rect};

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub items: Vec<Item>,
    pub effects: Effects,
}

/// Applied in the order of the fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Effects {
    pub clip: Option<Clip>,
    /// A picture that multiplies the group's alpha, in the way that `mask_mode` says.
    pub mask: Option<Vec<Item>>,
    pub mask_mode: MaskMode,
    /// A Gaussian's standard deviation, in output pixels.
    pub blur: f64,
    pub shadow: Option<Shadow>,
    pub opacity: f32,
    pub blend: BlendMode,
}

/// By default a mask lets through as much as its alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MaskMode {
    /// Whether it counts by its luminance over black instead.
    pub by_luminance: bool,
    /// Whether it hides that much instead.
    pub is_inverse: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub path: Arc<BezPath>,
    pub transform: Affine,
    pub rule: peniko::Fill,
}

/// The group's alpha, moved, blurred, coloured and drawn under it. Lengths are output pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadow {
    pub offset: Vec2,
    /// A Gaussian's standard deviation.
    pub blur: f64,
    pub color: Color,
}

impl Clip {
    /// Keeps the inside of a path, by the nonzero rule.
    pub fn to(path: impl Into<Arc<BezPath>>, transform: Affine) -> Self {
        Self { path: path.into(), transform, rule: peniko::Fill::NonZero }
    }

    pub fn to_rect(rect: Rect, transform: Affine) -> Self {
        Self::to(rect.to_path(0.0), transform)
    }

    /// Clips `items[first..]`.
    pub fn apply(self, items: &mut Vec<Item>, first: usize) {
        Effects { clip: Some(self), ..Effects::default() }.apply(items, first);
    }

    /// In output pixels.
    pub fn bounds(&self) -> Rect {
        placed_hull(&self.path, self.transform)
    }

    /// Whether it is an upright rectangle that has `bounds` in it.
    pub fn surrounds(&self, bounds: Rect) -> bool {
        upright_rect(&self.path, self.transform).is_some_and(|rect| rect.inflate(1e-6, 1e-6).contains_rect(bounds))
    }
}

impl Default for Effects {
    fn default() -> Self {
        Self {
            clip: None,
            mask: None,
            mask_mode: MaskMode::default(),
            blur: 0.0,
            shadow: None,
            opacity: 1.0,
            blend: BlendMode::default(),
        }
    }
}

impl Effects {
    pub fn fading(opacity: f32) -> Self {
        Self { opacity, ..Self::default() }
    }

    /// Applies the effects to `items[first..]`. A group is made only if nothing cheaper is exact.
    pub fn apply(self, items: &mut Vec<Item>, first: usize) {
        if self.opacity <= 0.0 {
            items.truncate(first);
        }
        if items.len() == first || self == Self::default() {
            return;
        }
        if self == Self::fading(self.opacity)
            && let [only] = &mut items[first..]
            && fold_opacity(&mut only.command, self.opacity)
        {
            return;
        }
        let group = Item::group(items.split_off(first), self);
        items.push(group);
    }
}

fn fold_opacity(command: &mut Command, opacity: f32) -> bool {
    let brush = match command {
        Command::Fill(fill) => &mut fill.brush,
        Command::Stroke(stroke) => &mut stroke.brush,
        Command::Glyphs(_) | Command::Image(_) | Command::Procedural(_) | Command::Group(_) | Command::Mix(_) => {
            return false;
        }
    };
    *brush = brush.clone().with_opacity(opacity);
    true
}
