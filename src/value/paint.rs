//! What fills and strokes are painted with.

use std::sync::Arc;

use kurbo::Rect;
use peniko::Color;
use serde_json::json;
use smallvec::{SmallVec, smallvec};

use super::gradient::Gradient;
use super::{color_text, lerp_color, read_color};
use crate::display::{Brush, Command, Item};
use crate::motion::ColorSpace;
use crate::source::{Node, Result};

/// However often a cross-fade is interrupted, it keeps only this many paints.
const MAX_MIXED: usize = 6;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Paint {
    #[default]
    None,
    Solid(Color),
    Gradient(Arc<Gradient>),
    /// A cross-fade under way: colours and gradients with their weights.
    Mix(Arc<Vec<(f64, Paint)>>),
}

impl Paint {
    pub fn read(node: &Node) -> Result<Self> {
        match node.text().as_deref().map(str::trim) {
            Some(text) if text.eq_ignore_ascii_case("none") => Ok(Self::None),
            Some(text) if text.to_ascii_lowercase().contains("gradient") => Ok(Gradient::read_css(node, text)?.into()),
            None if node.as_map().is_some() => Ok(Gradient::read_exact(node)?.into()),
            _ => read_color(node).map(Self::Solid),
        }
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// One of its colours, for what cannot take a gradient.
    pub fn plain_color(&self) -> Color {
        self.colors().first().copied().unwrap_or(Color::TRANSPARENT)
    }

    /// The mean of its colours.
    pub fn mean_color(&self) -> Color {
        let mix =
            |mean, (index, color): (usize, Color)| lerp_color(mean, color, 1.0 / (index + 1) as f64, ColorSpace::Srgb);
        self.colors().into_iter().enumerate().fold(Color::TRANSPARENT, mix)
    }

    pub fn is_opaque(&self) -> bool {
        !self.is_none() && self.colors().iter().all(|color| color.components[3] >= 1.0)
    }

    /// Whether a brush has its colours, or those of a paint that it mixes.
    pub fn gives(&self, brush: &Brush) -> bool {
        let is_same = |a: Color, b: Color| a.components.iter().zip(b.components).all(|(a, b)| (a - b).abs() < 1e-4);
        match (self, brush) {
            (Self::Solid(own), Brush::Solid(color)) => is_same(*own, *color),
            (Self::Gradient(own), Brush::Gradient(gradient, _)) => {
                own.colors().count() == gradient.stops.len()
                    && own.colors().zip(gradient.stops.iter()).all(|(own, it)| is_same(own, it.color.to_alpha_color()))
            }
            (Self::Mix(parts), _) => parts.iter().any(|(_, paint)| paint.gives(brush)),
            _ => false,
        }
    }

    fn colors(&self) -> SmallVec<[Color; 2]> {
        match self {
            Self::None => SmallVec::new(),
            Self::Solid(color) => smallvec![*color],
            Self::Gradient(gradient) => gradient.colors().collect(),
            Self::Mix(parts) => parts.iter().flat_map(|(_, paint)| paint.colors()).collect(),
        }
    }

    #[must_use]
    pub fn lerp(&self, to: &Self, t: f64, space: ColorSpace) -> Self {
        match (self, to) {
            _ if t <= 0.0 => self.clone(),
            _ if t >= 1.0 || self == to => to.clone(),
            (Self::Solid(from), Self::Solid(to)) => Self::Solid(lerp_color(*from, *to, t, space)),
            (Self::None, only) => only.map_colors(&|color| color.multiply_alpha(t as f32)),
            (only, Self::None) => only.map_colors(&|color| color.multiply_alpha(1.0 - t as f32)),
            (Self::Gradient(from), Self::Gradient(to)) if let Some(between) = from.lerp(to, t, space) => between.into(),
            _ => {
                let mut parts = self.weighted(1.0 - t);
                parts.extend(to.weighted(t));
                parts.sort_by(|a, b| b.0.total_cmp(&a.0));
                let dropped: f64 = parts.drain(parts.len().min(MAX_MIXED)..).map(|part| part.0).sum();
                parts[0].0 += dropped;
                Self::Mix(Arc::new(parts))
            }
        }
    }

    fn weighted(&self, weight: f64) -> Vec<(f64, Self)> {
        match self {
            Self::Mix(parts) => parts.iter().map(|(share, paint)| (share * weight, paint.clone())).collect(),
            _ => vec![(weight, self.clone())],
        }
    }

    #[must_use]
    pub fn map_colors(&self, change: &dyn Fn(Color) -> Color) -> Self {
        match self {
            Self::None => Self::None,
            Self::Solid(color) => Self::Solid(change(*color)),
            Self::Gradient(gradient) => gradient.map_colors(change).into(),
            Self::Mix(parts) => {
                Self::Mix(Arc::new(parts.iter().map(|(weight, paint)| (*weight, paint.map_colors(change))).collect()))
            }
        }
    }

    /// What `draw` gives with this paint, whose gradients are laid over `area`.
    pub fn draw(&self, area: Rect, draw: &dyn Fn(Brush) -> Item) -> Option<Item> {
        match self {
            Self::None => None,
            Self::Solid(color) => (color.components[3] > 0.0).then(|| draw(Brush::Solid(*color))),
            Self::Gradient(gradient) => Some(draw(gradient.brush(area))),
            Self::Mix(parts) => {
                let pictures =
                    parts.iter().map(|(weight, paint)| (*weight as f32, Vec::from_iter(paint.draw(area, draw))));
                Some(Command::Mix(pictures.collect()).into())
            }
        }
    }

    pub fn json(&self) -> serde_json::Value {
        match self {
            Self::None => json!("none"),
            Self::Solid(color) => json!(color_text(*color)),
            Self::Gradient(gradient) => gradient.json(),
            Self::Mix(parts) => {
                parts.iter().map(|(weight, paint)| json!({"weight": weight, "paint": paint.json()})).collect()
            }
        }
    }
}

impl From<Gradient> for Paint {
    fn from(gradient: Gradient) -> Self {
        Self::Gradient(Arc::new(gradient))
    }
}
