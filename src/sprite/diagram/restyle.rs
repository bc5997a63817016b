//! What a story's `highlight` and `parts` make of the elements.

use std::sync::Arc;

use kurbo::Affine;
use peniko::Color;

use super::highlight::PartHighlight;
use super::layout::ElementKind;
use super::styled::StyledElement;
use crate::geometry::{polyline, vertices};
use crate::motion::ColorSpace;
use crate::sprite::parts::{Aspect, PartLook, PartStyles, Parts};
use crate::value::{lerp, lerp_color};

/// The opacity of what does not stand out.
const DIMMED: f64 = 0.28;

impl StyledElement {
    pub fn highlight(&mut self, highlight: &PartHighlight, parts: &Parts, accent: Color) {
        let strength = highlight.strength_of(&self.element, parts);
        self.opacity *= lerp(1.0, DIMMED, (highlight.dimming - strength).max(0.0));
        if matches!(self.element.kind, ElementKind::Edge(..) | ElementKind::Node | ElementKind::Group) {
            self.width *= 1.0 + 0.5 * strength;
            let color = self.element.style.stroke.unwrap_or(accent);
            self.stroke = lerp_color(self.stroke, color, strength, ColorSpace::Oklab);
        }
    }

    /// Its colours are its own. The `opacity` and the `scale` of the groups around it reach it too.
    pub fn restyle(&mut self, styles: &PartStyles, parts: &Parts) {
        let name = self.element.name.clone();
        if styles.has(&name) {
            self.recolor(&styles.look([&*name], &parts.map));
        }
        let in_box = |look: &PartLook| parts.transform * look.transform * parts.transform.inverse();
        let lineage = parts.lineage(&name);
        if let (ElementKind::Edge(..), Some(ends)) = (self.element.kind, &self.element.ends) {
            // An end that is in a group goes with that, even if the rest of the edge lies outside.
            let looks = ends.each_ref().map(|end| {
                let mut groups = parts.lineage(end);
                groups.pop();
                styles.look(groups.into_iter().skip(lineage.len() - 1), &parts.map)
            });
            if looks.iter().any(|look| look.transform != Affine::IDENTITY) {
                self.move_ends(looks.each_ref().map(in_box));
            }
        }
        let look = styles.look(lineage, &parts.map);
        self.opacity *= look.opacity;
        if look.transform != Affine::IDENTITY {
            self.scale *= look.transform.as_coeffs()[0];
            self.element = self.element.transformed(in_box(&look));
        }
    }

    fn recolor(&mut self, look: &PartLook) {
        if self.element.kind.is_line() {
            // A line has no inside, so its `fill` and its `color` colour the line.
            self.stroke = look.color(Aspect::Fill, look.color(Aspect::Color, self.stroke));
        } else {
            self.fill_with(look.color(Aspect::Fill, self.fill));
        }
        self.stroke = look.color(Aspect::Stroke, self.stroke);
        self.ink = look.color(Aspect::Color, self.ink);
    }

    fn move_ends(&mut self, [start, end]: [Affine; 2]) {
        let mut points = vertices(&self.element.path);
        if let [first, .., last] = &mut points[..] {
            (*first, *last) = (start * *first, end * *last);
            self.element.path = Arc::new(polyline(points));
        }
    }
}
