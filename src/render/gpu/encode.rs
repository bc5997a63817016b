//! Translates ops into a vello scene.

use kurbo::{Affine, BezPath};
use peniko::{BrushRef, Fill, Style};
use rayon::prelude::*;
use vello::Scene;

use super::quirks::{gradient_to_pixels, vello_draws_correctly};
use super::{GpuOp, GpuPicture};
use crate::render::outline::{ShapeTracer, TracedShapes};
use crate::render::plan::{OpKind, OpPaint, PixelView, StyledPath, preload};

/// How many ops one thread encodes at a time.
const BATCH: usize = 1024;
/// How many of those it fetches at a time.
const PRELOADED: usize = 32;

#[derive(Default)]
pub struct SceneEncoder {
    main: SceneWriter,
    /// Those of all a frame's passes, in order.
    batches: Vec<EncodedBatch>,
    used_batches: usize,
}

impl SceneEncoder {
    /// `ops` are those that `view` shows.
    pub fn encode(&mut self, ops: &[&GpuOp], view: PixelView) -> &Scene {
        self.main.scene.reset();
        if ops.len() < 2 * BATCH {
            ops.iter().for_each(|op| self.main.write(op, view));
            return &self.main.scene;
        }
        let first = self.used_batches;
        self.used_batches += ops.len().div_ceil(BATCH);
        self.batches.resize_with(self.used_batches.max(self.batches.len()), EncodedBatch::default);
        let batches = &mut self.batches[first..self.used_batches];
        batches.par_iter_mut().zip(ops.par_chunks(BATCH)).for_each(|(batch, ops)| batch.update(ops, view));
        batches.iter().for_each(|batch| self.main.scene.append(&batch.writer.scene, None));
        // The batches' counts are made up, and the ops close every layer that they open.
        self.main.scene.encoding_mut().n_open_clips = 0;
        &self.main.scene
    }

    pub fn end_frame(&mut self) {
        self.batches.truncate(std::mem::take(&mut self.used_batches));
    }
}

/// The encoding of some ops, which is kept while they stay the same.
#[derive(Default)]
struct EncodedBatch {
    writer: SceneWriter,
    /// A sum over the ops' bounds. Copying ops is worth it only once this has stood still.
    digest: f64,
    kept: Option<(PixelView, Vec<GpuOp>)>,
}

impl EncodedBatch {
    fn update(&mut self, ops: &[&GpuOp], view: PixelView) {
        // Equal layers may differ in their bounds, which become their clips here.
        let is_same = |(kept, op): (&GpuOp, &&GpuOp)| kept.bounds == op.bounds && kept == *op;
        if let Some((kept_view, kept)) = &self.kept
            && *kept_view == view
            && kept.len() == ops.len()
            && kept.iter().zip(ops).all(is_same)
        {
            return;
        }
        self.writer.scene.reset();
        // vello drops the end of a layer that it has not seen begin, which may have been in an earlier batch.
        self.writer.scene.encoding_mut().n_open_clips = BATCH as u32;
        for ops in ops.chunks(PRELOADED) {
            preload(ops.iter().filter_map(|op| op.shape()));
            ops.iter().for_each(|op| self.writer.write(op, view));
        }
        let digest = ops.iter().map(|op| op.bounds.x0 + op.bounds.y1 + op.bounds.area()).sum();
        let is_still = std::mem::replace(&mut self.digest, digest) == digest;
        self.kept = is_still.then(|| (view, ops.iter().copied().cloned().collect()));
    }
}

#[derive(Default)]
struct SceneWriter {
    scene: Scene,
    tracer: PathTracer,
}

impl SceneWriter {
    fn write(&mut self, op: &GpuOp, view: PixelView) {
        match &op.kind {
            OpKind::Draw(shape, paint) => {
                let transform = view.transform * shape.transform;
                let (brush, placement) = brush(paint, transform);
                if !vello_draws_correctly(shape, view) {
                    let (rule, path) = self.tracer.trace(shape, view);
                    return self.scene.fill(rule, Affine::IDENTITY, brush, placement.map(|at| transform * at), path);
                }
                match &shape.style {
                    Style::Fill(rule) => self.scene.fill(*rule, transform, brush, placement, &*shape.path),
                    Style::Stroke(stroke) => self.scene.stroke(stroke, transform, brush, placement, &*shape.path),
                }
            }
            OpKind::Glyphs(text, paint) => {
                let (brush, placement) = brush(paint, view.transform * text.transform);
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

/// `transform` leads from what is painted to the view's pixels.
fn brush(paint: &OpPaint<GpuPicture>, transform: Affine) -> (BrushRef<'_>, Option<Affine>) {
    match paint {
        OpPaint::Solid(color) => ((*color).into(), None),
        OpPaint::Gradient(gradient, placement) => (
            (&**gradient).into(),
            Some(transform.inverse() * gradient_to_pixels(gradient.kind, transform * *placement)),
        ),
        OpPaint::Picture(picture, placement) => (BrushRef::Image((&picture.image).into()), Some(*placement)),
    }
}

/// Memory for turning shapes into paths of plain polygons.
#[derive(Default)]
struct PathTracer {
    tracer: ShapeTracer,
    traced: TracedShapes,
    path: BezPath,
}

impl PathTracer {
    fn trace(&mut self, shape: &StyledPath, view: PixelView) -> (Fill, &BezPath) {
        self.traced.clear();
        self.tracer.trace(shape, view, &mut self.traced);
        let outline = self.traced.get(0);
        outline.write_rows(0.0, view.height as f32, &mut self.path);
        (outline.rule, &self.path)
    }
}

#[cfg(test)]
mod tests {
    use kurbo::Rect;
    use peniko::Color;

    use super::*;
    use crate::render::gpu::parts;
    use crate::render::plan::{Layer, rectangle};

    fn square(index: usize, color: Color) -> GpuOp {
        let bounds = Rect::from_origin_size((index as f64 / 50.0, 0.0), (9.0, 9.0));
        GpuOp { bounds, kind: OpKind::Draw(rectangle(bounds, Affine::IDENTITY), OpPaint::Solid(color)) }
    }

    #[test]
    fn a_kept_encoding_equals_a_fresh_one() {
        let (mut encoder, whole) = (SceneEncoder::default(), PixelView::whole(99, 99));
        // Three frames alike, then one with another colour in the same place, then one in another view.
        for (white, view) in [(0, whole), (0, whole), (0, whole), (BATCH, whole), (BATCH, whole.part(1, 0, 50, 99))] {
            let color = |index| if index == white { Color::WHITE } else { Color::BLACK };
            let ops: Vec<_> = (0..3 * BATCH).map(|index| square(index, color(index))).collect();
            let (ops, mut fresh): (Vec<_>, _) = (ops.iter().collect(), SceneEncoder::default());
            let [kept, fresh] = [&mut encoder, &mut fresh].map(|encoder| encoder.encode(&ops, view).encoding());
            assert!(
                kept.draw_data == fresh.draw_data
                    && kept.path_data == fresh.path_data
                    && kept.transforms == fresh.transforms
            );
            encoder.end_frame();
        }
        assert!(encoder.batches.iter().all(|batch| batch.kept.is_some()));
    }

    #[test]
    fn a_crowd_of_layers_is_shared_out_and_fits_one_pass() {
        let faded = |index: usize| {
            let (fill, layer) = (square(index % 4000, Color::WHITE), Layer { opacity: 0.5, ..Layer::default() });
            let bounds = fill.bounds;
            [GpuOp { bounds, kind: OpKind::Push(layer) }, fill, GpuOp { bounds, kind: OpKind::Pop }]
        };
        let (ops, view): (Vec<_>, _) = ((0..15_000).flat_map(faded).collect(), PixelView::whole(99, 99));
        assert_eq!(parts::split(&ops, view, 0).unwrap().len(), 1);
        let (mut encoder, mut whole) = (SceneEncoder::default(), SceneWriter::default());
        ops.iter().for_each(|op| whole.write(op, view));
        let (shared, whole) = (encoder.encode(&Vec::from_iter(&ops), view).encoding(), whole.scene.encoding());
        assert!(shared.draw_tags == whole.draw_tags && shared.draw_data == whole.draw_data);
        assert_eq!((shared.n_paths, shared.n_clips, shared.n_open_clips), (whole.n_paths, 30_000, 0));
        assert_eq!(encoder.batches.len(), ops.len().div_ceil(BATCH));
    }
}
