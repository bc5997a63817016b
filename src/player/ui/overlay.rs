//! Shapes and words, placed in points.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Shape};
use peniko::Color;

use super::{EDGE, PANEL};
use crate::assets::label::{Label, Lettering};
use crate::display::{Brush, Clip, DisplayList, Effects, Item, Stroke, transform_all};
use crate::player::WindowView;
use crate::resources::Resources;

const TOLERANCE: f64 = 0.02;

pub struct Overlay {
    pub view: WindowView,
    /// From points to pixels.
    transform: Affine,
    items: Vec<Item>,
    pub resources: Arc<Resources>,
}

impl Overlay {
    pub fn new(view: WindowView, resources: &Arc<Resources>) -> Self {
        Self { view, transform: Affine::scale(view.scale), items: Vec::new(), resources: resources.clone() }
    }

    pub fn lettering(&self, size: f64) -> Lettering {
        Lettering::new(&self.resources, size)
    }

    pub fn lay_over(mut self, list: &mut DisplayList) {
        list.items.append(&mut self.items);
    }

    pub fn fill(&mut self, shape: impl Shape, color: Color) {
        self.items.push(Item::filled(shape.into_path(TOLERANCE), self.transform, Brush::Solid(color)));
    }

    pub fn outline(&mut self, shape: impl Shape, width: f64, color: Color) {
        self.stroke(Arc::new(shape.into_path(TOLERANCE)), width, color);
    }

    pub fn stroke(&mut self, path: Arc<BezPath>, width: f64, color: Color) {
        let brush = Brush::Solid(color);
        self.items.push(Stroke { path, transform: self.transform, style: kurbo::Stroke::new(width), brush }.into());
    }

    /// The ground that words stand on, whatever the story shows behind them.
    pub fn panel(&mut self, rect: Rect) {
        let (rect, radius) = (rect.round(), (rect.height() / 2.0).min(10.0));
        self.fill(rect.to_rounded_rect(radius), PANEL);
        self.outline(rect.inset(-0.5).to_rounded_rect(radius - 0.5), 1.0, EDGE);
    }

    /// Writes from a top left corner, and returns the box that the words take.
    pub fn write(&mut self, label: &Label, corner: impl Into<Point>, color: Color) -> Rect {
        let (first, corner) = (self.items.len(), corner.into().round());
        label.paint(corner, color, &mut self.items);
        transform_all(&mut self.items[first..], self.transform);
        Rect::from_origin_size(corner, label.size())
    }

    /// Writes around the height of `point`, with the share `across` of the words to its left.
    pub fn write_at(&mut self, label: &Label, point: impl Into<Point>, across: f64, color: Color) -> Rect {
        let size = label.size();
        self.write(label, point.into() - (size.width * across, size.height / 2.0), color)
    }

    /// Draws a whole picture, pixel for pixel, from a top left corner.
    pub fn picture(&mut self, list: &DisplayList, corner: Point) {
        let corner = (self.transform * corner).round();
        let rect = list.rect() + corner.to_vec2();
        let radius = 6.0 * self.view.scale;
        self.transformed(self.transform.inverse(), |overlay| {
            overlay.clipped(rect.to_rounded_rect(radius), |overlay| {
                overlay.fill(rect, Color::BLACK);
                overlay.fill(rect, list.background);
                overlay.items.extend(list.items.iter().cloned().map(|mut item| {
                    item.transform(Affine::translate(corner.to_vec2()));
                    item
                }));
            });
            overlay.outline(rect.inset(0.5).to_rounded_rect(radius + 0.5), 1.0, EDGE);
        });
    }

    pub fn faded(&mut self, opacity: f32, paint: impl FnOnce(&mut Self)) {
        self.grouped(Effects::fading(opacity), paint);
    }

    pub fn clipped(&mut self, shape: impl Shape, paint: impl FnOnce(&mut Self)) {
        let clip = Clip::to(shape.into_path(TOLERANCE), self.transform);
        self.grouped(Effects { clip: Some(clip), ..Effects::default() }, paint);
    }

    pub fn transformed(&mut self, inner: Affine, paint: impl FnOnce(&mut Self)) {
        let outer = self.transform;
        self.transform = outer * inner;
        paint(self);
        self.transform = outer;
    }

    fn grouped(&mut self, effects: Effects, paint: impl FnOnce(&mut Self)) {
        let first = self.items.len();
        paint(self);
        effects.apply(&mut self.items, first);
    }
}
