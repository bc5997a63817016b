//! Translates ops into a vello scene.

use kurbo::{Affine, BezPath, Cap, Point};
use peniko::{BrushRef, Fill, Style};
use rayon::prelude::*;
use vello::Scene;

use super::{DrawOp, Picture};
use crate::display::{hull, stroke_reach};
use crate::geometry::{as_dot, written_contours};
use crate::render::outline::{Polygons, tame_area};
use crate::render::plan::{OpKind, Paint, PixelView, StyledPath};

/// How many ops one thread encodes at a time.
const BATCH: usize = 1024;

#[derive(Default)]
pub struct Encoder {
    main: Writer,
    batches: Vec<Batch>,
}

impl Encoder {
    /// `ops` are those that `view` shows.
    pub fn encode(&mut self, ops: &[&DrawOp], view: PixelView) -> &Scene {
        self.main.scene.reset();
        let mut used = 0;
        // A layer cannot start in one scene and end in another, so only the runs between layers' ends are shared out.
        for run in ops.chunk_by(|a, b| a.nesting() == 0 && b.nesting() == 0) {
            if run.len() < 2 * BATCH {
                run.iter().for_each(|op| self.main.write(op, view));
                continue;
            }
            let needed = used + run.len().div_ceil(BATCH);
            self.batches.resize_with(needed.max(self.batches.len()), Batch::default);
            let batches = &mut self.batches[std::mem::replace(&mut used, needed)..needed];
            batches.par_iter_mut().zip(run.par_chunks(BATCH)).for_each(|(batch, ops)| batch.update(ops, view));
            batches.iter().for_each(|batch| self.main.scene.append(&batch.writer.scene, None));
        }
        self.batches.truncate(used);
        &self.main.scene
    }
}

/// The encoding of some ops, which is kept while they stay the same.
#[derive(Default)]
struct Batch {
    writer: Writer,
    /// A sum over the ops' bounds. Copying ops is worth it only once this has stood still.
    digest: f64,
    kept: Option<(PixelView, Vec<DrawOp>)>,
}

impl Batch {
    fn update(&mut self, ops: &[&DrawOp], view: PixelView) {
        if self.kept.as_ref().is_some_and(|kept| kept.0 == view && kept.1.iter().eq(ops.iter().copied())) {
            return;
        }
        self.writer.scene.reset();
        ops.iter().for_each(|op| self.writer.write(op, view));
        let digest = ops.iter().map(|op| op.bounds.x0 + op.bounds.y1 + op.bounds.area()).sum();
        let is_still = std::mem::replace(&mut self.digest, digest) == digest;
        self.kept = is_still.then(|| (view, ops.iter().copied().cloned().collect()));
    }
}

#[derive(Default)]
struct Writer {
    scene: Scene,
    tracer: Tracer,
}

impl Writer {
    fn write(&mut self, op: &DrawOp, view: PixelView) {
        match &op.kind {
            OpKind::Draw(shape, paint) => {
                let (brush, placement) = brush(paint);
                let transform = view.transform * shape.transform;
                if !vello_copes(shape, view) {
                    let (rule, path) = self.tracer.trace(shape, view);
                    return self.scene.fill(rule, Affine::IDENTITY, brush, placement.map(|at| transform * at), path);
                }
                match &shape.style {
                    Style::Fill(rule) => self.scene.fill(*rule, transform, brush, placement, &*shape.path),
                    Style::Stroke(stroke) => self.scene.stroke(stroke, transform, brush, placement, &*shape.path),
                }
            }
            OpKind::Glyphs(text, paint) => {
                let (brush, placement) = brush(paint);
                let glyphs = text.glyphs_in(view).map(|glyph| vello::Glyph { id: glyph.id, x: glyph.x, y: glyph.y });
                // This transform acts in the font's coordinates, where y runs up.
                let slant = (text.run.slant != 0.0).then(|| Affine::skew(text.run.slant.into(), 0.0));
                let run = self.scene.draw_glyphs(&text.run.font).font_size(text.run.size).glyph_transform(slant);
                let run = run.normalized_coords(&text.run.variation).transform(view.transform * text.transform);
                run.brush(brush).brush_transform(placement).draw(Fill::NonZero, glyphs);
            }
            OpKind::Push(layer) => match &layer.clip {
                Some(clip) => {
                    let (rule, path) = self.tracer.trace(clip, view);
                    self.scene.push_layer(rule, layer.blend, layer.opacity, Affine::IDENTITY, path);
                }
                // Every layer needs a clip. One on whole pixels changes none of them.
                None => {
                    let bounds = view.transform.transform_rect_bbox(op.bounds).intersect(view.rect()).expand();
                    self.scene.push_layer(Fill::NonZero, layer.blend, layer.opacity, Affine::IDENTITY, &bounds);
                }
            },
            OpKind::Pop => self.scene.pop_layer(),
        }
    }
}

fn brush(paint: &Paint<Picture>) -> (BrushRef<'_>, Option<Affine>) {
    match paint {
        Paint::Solid(color) => ((*color).into(), None),
        Paint::Gradient(gradient, placement) => ((&**gradient).into(), Some(*placement)),
        Paint::Picture(picture, placement) => (BrushRef::Image((&picture.image).into()), Some(*placement)),
    }
}

/// Whether vello can take the shape as it is. It works in single precision, dashes a path's whole length, draws no
/// dots, and leaves a hole where a stroke is wider than the shape that it goes round.
fn vello_copes(shape: &StyledPath, view: PixelView) -> bool {
    let transform = view.transform * shape.transform;
    let (scale, hull) = (transform.spectral_norm(), hull(&shape.path));
    let mut reach = 0.0;
    if let Style::Stroke(stroke) = &shape.style {
        let capped = stroke.start_cap != Cap::Butt || stroke.end_cap != Cap::Butt;
        let swallowed = stroke.width > hull.size().min_side() && hull.area() > 0.0;
        if swallowed
            || !stroke.dash_pattern.is_empty()
            || capped && written_contours(&shape.path).any(|contour| as_dot(contour).is_some())
        {
            return false;
        }
        reach = stroke_reach(stroke);
    }
    (1e-3..1e3).contains(&scale)
        && transform.translation().hypot2() < 1e10
        && tame_area(view).contains_rect(transform.transform_rect_bbox(hull.inflate(reach, reach)))
        && shape.path.is_finite()
}

/// Memory for turning shapes into plain polygons.
#[derive(Default)]
struct Tracer {
    outline: Polygons,
    scratch: Vec<Point>,
    path: BezPath,
}

impl Tracer {
    fn trace(&mut self, shape: &StyledPath, view: PixelView) -> (Fill, &BezPath) {
        self.outline.trace(shape, view, &mut self.scratch);
        self.outline.write_rows(0.0, view.height.into(), &mut self.path);
        (self.outline.rule, &self.path)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use kurbo::{Rect, Shape as _};
    use peniko::Color;

    use super::*;
    use crate::render::plan::Shared;

    #[test]
    fn a_kept_encoding_equals_a_fresh_one() {
        let square = |index: usize, color| {
            let bounds = Rect::from_origin_size((index as f64 / 50.0, 0.0), (9.0, 9.0));
            let shape = StyledPath {
                path: Shared(Arc::new(bounds.to_path(1.0))),
                transform: Affine::IDENTITY,
                style: Fill::NonZero.into(),
            };
            DrawOp { bounds, kind: OpKind::Draw(shape, Paint::Solid(color)) }
        };
        let (mut encoder, whole) = (Encoder::default(), PixelView::whole(99, 99));
        // Three frames alike, then one with another colour in the same place, then one in another view.
        for (white, view) in [(0, whole), (0, whole), (0, whole), (BATCH, whole), (BATCH, whole.part(1, 0, 50, 99))] {
            let ops: Vec<_> = (0..3 * BATCH)
                .map(|index| square(index, if index == white { Color::WHITE } else { Color::BLACK }))
                .collect();
            let (ops, mut fresh): (Vec<_>, _) = (ops.iter().collect(), Encoder::default());
            let [kept, fresh] = [&mut encoder, &mut fresh].map(|encoder| encoder.encode(&ops, view).encoding());
            assert!(
                kept.draw_data == fresh.draw_data
                    && kept.path_data == fresh.path_data
                    && kept.transforms == fresh.transforms
            );
        }
        assert!(encoder.batches.iter().all(|batch| batch.kept.is_some()));
    }
}
