//! Brushes on their way from one path to another.

use std::sync::Arc;

use kurbo::Rect;
use peniko::Color;
use peniko::color::{DynamicColor, Oklab};

use crate::display::{Brush, Command, Item};
use crate::motion::ColorSpace;
use crate::value::{Paint, lerp_color};

/// A paint of the new side that is still changing while the morph plays.
pub struct Repaint {
    /// As it will be at the end, which is how the new side was read.
    pub last: Paint,
    pub now: Paint,
    /// What its gradients are laid over, in the new side's box.
    pub area: Rect,
}

/// What `draw` gives with a brush of the new side, as that is now.
pub(super) fn draw_repainted(brush: &Brush, repaints: &[Repaint], draw: &dyn Fn(Brush) -> Item) -> Item {
    match repaints.iter().find(|repaint| repaint.last.gives(brush)) {
        Some(Repaint { now, area, .. }) => {
            now.draw(*area, draw).unwrap_or_else(|| draw(Brush::Solid(Color::TRANSPARENT)))
        }
        None => draw(brush.clone()),
    }
}

/// One colour that stands for a brush.
pub(super) fn plain_color(brush: &Brush) -> Color {
    match brush {
        Brush::Solid(color) => *color,
        Brush::Gradient(gradient, _) => {
            gradient.stops.get(gradient.stops.len() / 2).map_or(Color::TRANSPARENT, |stop| stop.color.to_alpha_color())
        }
    }
}

/// How unlike two brushes look, where black and white are 1 apart.
pub(super) fn difference(a: &Brush, b: &Brush) -> f64 {
    let [a, b] = [a, b].map(|brush| plain_color(brush).convert::<Oklab>().components);
    // Hue tells things apart more than its small range in Oklab suggests.
    let squares = a.iter().zip(b).zip([1.0, 2.0, 2.0, 1.0]).map(|((a, b), weight)| (weight * (a - b)).powi(2));
    squares.sum::<f32>().sqrt().into()
}

/// What `draw` gives with the brush that is `t` of the way between two.
pub(super) fn draw_between(ends: [Brush; 2], t: f64, space: ColorSpace, draw: impl Fn(Brush) -> Item) -> Item {
    let tinted = |gradient: Arc<peniko::Gradient>, placement, color, t| {
        let mut gradient = Arc::unwrap_or_clone(gradient);
        for stop in gradient.stops.iter_mut() {
            stop.color = DynamicColor::from_alpha_color(lerp_color(stop.color.to_alpha_color(), color, t, space));
        }
        Brush::Gradient(Arc::new(gradient), placement)
    };
    match ends {
        [Brush::Solid(from), Brush::Solid(to)] => draw(Brush::Solid(lerp_color(from, to, t, space))),
        [Brush::Gradient(from, placement), Brush::Solid(to)] => draw(tinted(from, placement, to, t)),
        [Brush::Solid(from), Brush::Gradient(to, placement)] => draw(tinted(to, placement, from, 1.0 - t)),
        [from, to] => Command::Mix(vec![(1.0 - t as f32, vec![draw(from)]), (t as f32, vec![draw(to)])]).into(),
    }
}
