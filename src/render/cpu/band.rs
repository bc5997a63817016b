//! Draws one band of rows, with vello_cpu for all but crowds and large upright pictures.

use kurbo::{Affine, BezPath, Rect, Shape};
use peniko::{Color, Fill, ImageSampler};
use vello_common::pixmap::unpremultiply_rgba8;
use vello_cpu::{
    Glyph, Image, ImageSource, PixmapMut, RasterizerSettings, RenderContext, RenderSettings, ResetOptions, Resources,
    TargetInit,
};

use super::CpuOp;
use super::composite::Pixel;
use super::crowd::CrowdPainter;
use super::outlines::OpOutlines;
use super::picture::CpuPicture;
use super::stack::Stack;
use crate::render::outline::TracedShape;
use crate::render::plan::{OpKind, OpPaint, PixelView, PlacedGlyphs};

/// The side of vello_cpu's tiles, in pixels.
const TILE: f64 = 4.0;

pub struct RowBand<'a> {
    pub view: PixelView,
    /// Where the band starts in the outlines' coordinates.
    pub top: f64,
    pub background: Option<Color>,
    /// Whether it is worth looking for a [`Stack`] in it.
    pub has_large_picture: bool,
    pub pixels: &'a mut [u8],
}

/// What one thread needs to draw bands.
pub struct BandPainter {
    context: RenderContext,
    resources: Resources,
    path: BezPath,
    crowd: CrowdPainter,
    spare_layers: Vec<Vec<Pixel>>,
}

impl Default for BandPainter {
    fn default() -> Self {
        // The bands are the parallelism. vello_cpu's own would leave the caller's core to hand out work.
        let level = vello_cpu::Level::try_detect().unwrap_or(vello_cpu::Level::baseline());
        let context = RenderContext::new_with(1, 1, RenderSettings { level, num_threads: 0 });
        Self {
            context,
            resources: Resources::new(),
            path: BezPath::new(),
            crowd: CrowdPainter::default(),
            spare_layers: Vec::new(),
        }
    }
}

impl BandPainter {
    pub fn paint(&mut self, mut band: RowBand<'_>, ops: &[CpuOp], outlines: &OpOutlines) {
        if self.crowd.try_paint(self.context.render_settings().level, &mut band, ops, outlines) {
            return;
        }
        let seen: Vec<_> = if band.has_large_picture { band.view.cull(ops).collect() } else { Vec::new() };
        let has_layers = match Stack::of(&seen, band.view) {
            Some(stack) => self.draw_stack(&mut band, &stack, outlines),
            None => {
                let seen = band.view.cull(ops);
                self.draw_ops(&mut band, seen, outlines, TargetInit::Clear(Color::TRANSPARENT))
            }
        };
        // Without layers, an opaque background stays opaque.
        if band.background.is_some_and(|background| has_layers || background.components[3] < 1.0) {
            unpremultiply_rgba8(band.pixels);
        }
    }

    /// Says whether vello_cpu drew any layers.
    fn draw_stack(&mut self, band: &mut RowBand<'_>, stack: &Stack<'_>, outlines: &OpOutlines) -> bool {
        let (view, top, pixels) = (band.view, band.top, band.pixels.as_chunks_mut().0);
        pixels.fill(band.background.unwrap_or(Color::TRANSPARENT).premultiply().to_rgba8().to_u8_array());
        let mut spare = std::mem::take(&mut self.spare_layers);
        let mut has_layers = false;
        stack.draw(pixels, view.width as usize, &mut spare, &mut |ops, pixels| {
            let pixels = pixels.as_flattened_mut();
            let mut band = RowBand { view, top, background: None, has_large_picture: false, pixels };
            has_layers |= self.draw_ops(&mut band, ops.iter().copied(), outlines, TargetInit::SrcOver);
        });
        self.spare_layers = spare;
        has_layers
    }

    /// Has vello_cpu draw ops, which come with their indices. Says whether there were layers among them.
    fn draw_ops<'a>(
        &mut self,
        band: &mut RowBand<'_>,
        ops: impl Iterator<Item = (usize, &'a CpuOp)>,
        outlines: &OpOutlines,
        target_init: TargetInit,
    ) -> bool {
        let (width, height) = (band.view.width as u16, band.view.height as u16);
        self.context.reset_with(ResetOptions { size: Some((width, height)), shrink: false });
        // Drawn and not cleared to, because layers do not blend with the colour that vello_cpu clears to.
        if let Some(background) = band.background {
            self.context.set_paint(background);
            self.context.fill_rect(&band.view.rect());
        }
        let mut has_layers = false;
        for (index, op) in ops {
            match &op.kind {
                OpKind::Draw(shape, paint) => {
                    self.set_outline(outlines.get(index), band);
                    self.set_paint(paint, Affine::translate((0.0, band.top)) * band.view.transform * shape.transform);
                    self.context.fill_path(&self.path);
                }
                OpKind::Glyphs(text, paint) => self.glyphs(text, paint, band.view),
                OpKind::Push(layer) => {
                    match layer.clip {
                        Some(_) => self.set_outline(outlines.get(index), band),
                        None => self.set_tiles(op.bounds, band.view),
                    }
                    self.context.push_layer(Some(&self.path), Some(layer.blend), Some(layer.opacity), None, None);
                    has_layers = true;
                }
                OpKind::Pop => self.context.pop_layer(),
            }
        }
        let target = PixmapMut::new(width, height, band.pixels).expect("a band has the size of its view");
        let settings = RasterizerSettings { target_init, ..RasterizerSettings::default() };
        self.context.render_with(target, &mut self.resources, settings);
        has_layers
    }

    fn set_outline(&mut self, outline: TracedShape<'_>, band: &RowBand<'_>) {
        outline.write_rows(band.top as f32, band.top as f32 + band.view.height as f32, &mut self.path);
        self.context.set_transform(Affine::translate((0.0, -band.top)));
        self.context.set_fill_rule(outline.rule);
    }

    /// A layer with no clip is blended across the whole band. One on whole tiles changes no pixel, and stops that.
    fn set_tiles(&mut self, bounds: Rect, view: PixelView) {
        let seen = view.transform.transform_rect_bbox(bounds).inflate(1.0, 1.0).intersect(view.rect());
        self.path.truncate(0);
        self.path.extend(seen.scale_from_origin(TILE.recip()).expand().scale_from_origin(TILE).path_elements(1.0));
        self.context.set_transform(Affine::IDENTITY);
        self.context.set_fill_rule(Fill::NonZero);
    }

    /// `transform` leads from the painted shape's coordinates to those of the path that stands for it.
    fn set_paint(&mut self, paint: &OpPaint<CpuPicture>, transform: Affine) {
        match paint {
            OpPaint::Solid(color) => self.context.set_paint(*color),
            OpPaint::Gradient(gradient, placement) => {
                self.context.set_paint((**gradient).clone());
                self.context.set_paint_transform(transform * *placement);
            }
            OpPaint::Picture(picture, placement) => {
                let image = ImageSource::Pixmap(picture.pixmap().clone());
                self.context.set_paint(Image { image, sampler: ImageSampler::default() });
                self.context.set_paint_transform(transform * *placement);
            }
        }
    }

    fn glyphs(&mut self, text: &PlacedGlyphs, paint: &OpPaint<CpuPicture>, view: PixelView) {
        self.context.set_transform(view.transform * text.transform);
        self.context.set_fill_rule(Fill::NonZero);
        self.context.reset_paint_transform();
        self.set_paint(paint, Affine::IDENTITY);
        let run = self.context.glyph_run(&mut self.resources, &text.run.font);
        let run = run.font_size(text.run.size).hint(false).normalized_coords(&text.run.variation);
        let glyphs = text.glyphs_in(view).map(|glyph| Glyph { id: glyph.id, x: glyph.x, y: glyph.y });
        // An error only says that the font has no picture for some glyph. The others are drawn.
        let _ = run.glyph_transform(Affine::skew((-text.run.slant).into(), 0.0)).fill_glyphs(glyphs);
    }
}
