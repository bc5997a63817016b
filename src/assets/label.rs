//! Short plain texts, for charts and for the player's own interface.

use std::sync::Arc;

use kurbo::{Affine, Point, Size};
use peniko::Color;

use super::shaping::{Request, Shaped, shape};
use crate::display::{Brush, Glyphs, Item};

#[derive(Clone, Debug)]
pub struct Lettering {
    pub size: f64,
    pub weight: f64,
    /// Where it wraps.
    pub width: Option<f64>,
    pub(crate) font: Arc<str>,
}

pub struct Label(Arc<Shaped>);

impl Lettering {
    pub fn new(size: f64) -> Self {
        Self { size, weight: 400.0, width: None, font: Arc::default() }
    }

    pub fn monospaced(size: f64) -> Self {
        Self { font: "DejaVu Sans Mono".into(), ..Self::new(size) }
    }

    #[must_use]
    pub fn weighted(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    #[must_use]
    pub fn wrapped(self, width: f64) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Shaping is cached, so this is cheap to call in every frame.
    pub fn label(&self, text: &str) -> Label {
        let numbers = [self.size, self.weight, 1.25, 0.0, self.width.unwrap_or(f64::INFINITY)]
            .map(|number| (number as f32).to_bits());
        Label(shape(&Request { text: text.into(), font: self.font.clone(), numbers, italic: false, align: 0 }))
    }
}

impl Label {
    pub fn size(&self) -> Size {
        self.0.size
    }

    pub fn paint(&self, top_left: Point, color: Color, out: &mut Vec<Item>) {
        let transform = Affine::translate(top_left.to_vec2());
        out.extend(
            self.0
                .runs
                .iter()
                .map(|run| Item::from(Glyphs { run: run.clone(), transform, brush: Brush::Solid(color) })),
        );
    }
}
