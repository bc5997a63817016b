//! Brushes on their way from one path to another.

use std::sync::Arc;

use kurbo::Affine;
use peniko::Color;
use peniko::color::{DynamicColor, Oklab};

use crate::display::{Brush, Command, Item};
use crate::motion::ColorSpace;
use crate::value::lerp_color;

/// The brush for a path to which `transform` has been applied.
pub(super) fn transformed(brush: &Brush, transform: Affine) -> Brush {
    match brush {
        Brush::Solid(_) => brush.clone(),
        Brush::Gradient(gradient, placement) => Brush::Gradient(gradient.clone(), transform * *placement),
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
