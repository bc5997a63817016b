//! Painting an outline with a look.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect, Shape};
use peniko::Color;

use super::arrowhead::with_heads;
use super::label::ShapeLabel;
use super::{Extras, Look, Pen};
use crate::display::{Clip, Command, Effects, Fill, Item, Stroke};
use crate::geometry::{Measure, Trim, TrimMode};
use crate::value::{Outline, Paint};

/// While a filled shape is revealed, its stroke is done by the first of these, and its fill begins at the second.
const STROKE_DONE: f64 = 0.7;
const FILL_BEGINS: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Drawing {
    pub outline: Arc<Outline>,
    pub look: Look,
    pub earlier: Option<Box<Earlier>>,
    pub extras: Option<Arc<Extras>>,
}

/// What differs in the old side of an outline morph, and so has to be drawn too and mixed in.
#[derive(Clone, Debug)]
pub struct Earlier {
    pub weight: f64,
    pub rule: peniko::Fill,
    pub pen: Pen,
    /// The contours that the old and the new side stroke, if they are not the same.
    pub outlines: Option<[Arc<Outline>; 2]>,
}

/// How much of a path's stroke and of its fill shows while it is drawn on.
#[derive(Clone, Copy)]
pub struct Revealed {
    pub stroked: f64,
    pub filled: f64,
}

impl Revealed {
    pub fn at(reveal: f64, is_filled: bool) -> Self {
        let stroked = if is_filled { reveal / STROKE_DONE } else { reveal };
        Self { stroked, filled: ((reveal - FILL_BEGINS) / (1.0 - FILL_BEGINS)).max(0.0) }
    }

    pub fn stroked_part(self, whole: &Measure) -> Arc<BezPath> {
        Arc::new(whole.trim(Trim { start: 0.0, end: self.stroked, offset: 0.0 }, TrimMode::Sequential))
    }
}

impl Drawing {
    fn revealed(&self) -> Revealed {
        Revealed::at(self.look.reveal, !self.look.fill.is_none())
    }

    /// The part of the outline that is stroked.
    pub fn stroked(&self) -> Arc<BezPath> {
        let own =
            self.earlier.as_ref().and_then(|earlier| earlier.outlines.as_ref()).filter(|_| !self.look.trim.is_whole());
        self.part_of(own.map_or(&self.outline, |[_, new]| new))
    }

    fn part_of(&self, outline: &Outline) -> Arc<BezPath> {
        let Look { trim, trim_mode, .. } = self.look;
        let revealed = self.revealed();
        match (trim.is_whole(), revealed.stroked >= 1.0) {
            (true, true) => outline.figure.stroked(),
            (true, false) => revealed.stroked_part(outline.measure()),
            (false, true) => Arc::new(outline.measure().trim(trim, trim_mode)),
            (false, false) => revealed.stroked_part(&Measure::new(&outline.measure().trim(trim, trim_mode))),
        }
    }

    pub fn paint(&self, transform: Affine, out: &mut Vec<Item>) {
        let Look { rule, pen, .. } = &self.look;
        let mixed = |old: Vec<Item>, new: Vec<Item>, weight: f64| {
            Command::Mix(vec![(weight as f32, old), (1.0 - weight as f32, new)]).into()
        };
        let painted = |paint: &dyn Fn(&mut Vec<Item>)| {
            let mut items = Vec::new();
            paint(&mut items);
            items
        };
        let first = out.len();
        match self.earlier.as_deref().filter(|earlier| earlier.rule != *rule) {
            Some(earlier) => {
                let [old, new] = [earlier.rule, *rule].map(|rule| painted(&|out| self.fill(rule, transform, out)));
                out.push(mixed(old, new, earlier.weight));
            }
            None => self.fill(*rule, transform, out),
        }
        let filled = self.revealed().filled;
        if filled < 1.0 {
            Effects::fading(filled as f32).apply(out, first);
            // With no stroke to draw on, a passing one in the colour of the fill stands in.
            if self.look.stroke.is_none() {
                let passing = self.look.fill.map_colors(&|color| color.multiply_alpha(1.0 - filled as f32));
                self.stroke(&passing, pen, &self.outline, transform, out);
            }
        }
        let (paint, first) = (&self.look.stroke, out.len());
        match self
            .earlier
            .as_deref()
            .filter(|earlier| !paint.is_none() && (earlier.pen != *pen || earlier.outlines.is_some()))
        {
            Some(earlier) => {
                let [old, new] = earlier.outlines.as_ref().map_or([&self.outline; 2], <[_; 2]>::each_ref);
                // A trim belongs to the new side, so it cuts that side's contours alone.
                let old = if self.look.trim.is_whole() { old } else { new };
                let [old, new] = [(&earlier.pen, old), (pen, new)]
                    .map(|(pen, outline)| painted(&|out| self.stroke(paint, pen, outline, transform, out)));
                out.push(mixed(old, new, earlier.weight));
            }
            None => self.stroke(paint, pen, &self.outline, transform, out),
        }
        if let Some(extras) = &self.extras {
            self.paint_labels(&extras.labels, transform, first, out);
        }
    }

    /// Paints labels, and cuts the gap for them in the stroke, whose items start at `stroke`.
    fn paint_labels(&self, labels: &[ShapeLabel], transform: Affine, stroke: usize, out: &mut Vec<Item>) {
        let Look { pen, reveal, .. } = &self.look;
        if let Some(gap) = ShapeLabel::gap(labels, &self.outline, pen) {
            let reach = pen.reach() + 1.0;
            let mut kept = self.outline.size.to_rect().union(gap).inflate(reach, reach).to_path(1.0);
            kept.extend(gap.to_path(1.0).reverse_subpaths());
            Clip::to(Arc::new(kept), transform).apply(out, stroke);
        }
        for label in labels {
            label.paint(label.frame(&self.outline, pen), *reveal, transform, out);
        }
    }

    pub fn label_bounds(&self) -> Option<Rect> {
        ShapeLabel::bounds(&self.extras.as_ref()?.labels, &self.outline, &self.look.pen)
    }

    /// Areas that are given no fill take a tint of the stroke.
    fn fill_areas(&self, extras: &Extras, transform: Affine, out: &mut Vec<Item>) {
        let Look { fill, stroke, rule, .. } = &self.look;
        let paint = if fill.is_none() { &area_tint(stroke) } else { fill };
        for area in &extras.areas {
            let (first, (path, inner)) = (out.len(), area.on(&self.outline));
            let item = |brush| Fill { path: path.clone(), transform: transform * inner, rule: *rule, brush }.into();
            out.extend(paint.draw(path.bounding_box(), &item));
            Effects::fading(area.weight as f32).apply(out, first);
        }
    }

    fn fill(&self, rule: peniko::Fill, transform: Affine, out: &mut Vec<Item>) {
        if let Some(extras) = self.extras.as_ref().filter(|extras| !extras.areas.is_empty()) {
            return self.fill_areas(extras, transform, out);
        }
        let area = self.outline.size.to_rect();
        let fill = |paint: &Paint, path: Arc<BezPath>| {
            paint.draw(area, &|brush| Fill { path: path.clone(), transform, rule, brush }.into())
        };
        let figure = &self.outline.figure;
        let Some(details) = &figure.details else {
            return out.extend(fill(&self.look.fill, figure.body.clone()));
        };
        // Faces lie over the body, so a translucent colour is drawn opaque and then faded as one.
        let (paint, opacity) = opaque(&self.look.fill);
        let first = out.len();
        out.extend(fill(&paint, figure.body.clone()));
        for (face, shade) in [(&details.light, lighter as fn(f32, f32) -> f32), (&details.dark, darker)] {
            let lit = |color: Color| {
                let whiteness = color.components[..3].iter().copied().fold(1.0, f32::min);
                let part = |part: f32| part + (shade(part, whiteness) - part) * self.look.shading as f32;
                color.map(|r, g, b, alpha| [part(r), part(g), part(b), alpha])
            };
            out.extend((!face.is_empty()).then(|| fill(&paint.map_colors(&lit), Arc::new(face.clone()))).flatten());
        }
        Effects::fading(opacity).apply(out, first);
    }

    fn stroke(&self, paint: &Paint, pen: &Pen, outline: &Outline, transform: Affine, out: &mut Vec<Item>) {
        let width = pen.style.width;
        if paint.is_none() || width <= 0.0 {
            return;
        }
        let path = self.part_of(outline);
        let (path, heads) =
            with_heads(&path, pen.heads, width).map_or((path, None), |(shaft, heads)| (shaft, Some(Arc::new(heads))));
        // The whole outline, so that a gradient stands still while the stroke is drawn on.
        let area: Rect = outline.size.to_rect().inflate(width / 2.0, width / 2.0);
        // A head overlaps its shaft, so a translucent colour is drawn opaque and then faded as one.
        let (first, (paint, opacity)) = (out.len(), if heads.is_some() { opaque(paint) } else { (paint.clone(), 1.0) });
        if !path.is_empty() {
            out.extend(
                paint.draw(area, &|brush| {
                    Stroke { path: path.clone(), transform, style: pen.style.clone(), brush }.into()
                }),
            );
        }
        if let Some(heads) = heads {
            out.extend(paint.draw(area, &|brush| Item::filled(heads.clone(), transform, brush)));
        }
        Effects::fading(opacity).apply(out, first);
    }
}

pub(super) fn area_tint(stroke: &Paint) -> Paint {
    stroke.map_colors(&|color| color.multiply_alpha(0.25))
}

/// A colour without its alpha, and that alpha.
fn opaque(paint: &Paint) -> (Paint, f32) {
    match paint {
        Paint::Solid(color) => (Paint::Solid(color.with_alpha(1.0)), color.components[3]),
        other => (other.clone(), 1.0),
    }
}

/// A colour too near white to be lightened is dimmed a little instead, so that the face still shows.
fn lighter(part: f32, whiteness: f32) -> f32 {
    (part + (1.0 - part) * 0.3) * (1.0 - 0.1 * whiteness.powi(12))
}

fn darker(part: f32, _whiteness: f32) -> f32 {
    part * 0.72
}
