//! The outlines of glyphs.

use kurbo::{Affine, BezPath, Point, Rect};
use skrifa::instance::{LocationRef, NormalizedCoord, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider, Tag};

use super::{Glyph, GlyphRun};

impl GlyphRun {
    pub fn font_ref(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(self.font.data.data(), self.font.index).ok()
    }

    /// Whether its font brings its own colours, as emoji do, and so ignores a brush's opacity.
    pub fn is_colored(&self) -> bool {
        let tables = [b"CBDT", b"COLR", b"sbix"];
        self.font_ref().is_some_and(|font| tables.iter().any(|tag| font.table_data(Tag::new(tag)).is_some()))
    }

    /// Whether no glyph has colours of its own.
    pub fn has_only_outlines(&self) -> bool {
        self.font_ref().is_some_and(|font| {
            let (colored, bitmaps) = (font.color_glyphs(), font.bitmap_strikes());
            let is_picture =
                |id| colored.get(id).is_some() || bitmaps.glyph_for_size(Size::new(self.size), id).is_some();
            !self.glyphs.iter().any(|glyph| is_picture(GlyphId::new(glyph.id)))
        })
    }

    /// The box of the ink of each of these glyphs of its font, from the glyph's origin. `None` for one without an outline.
    pub fn ink_boxes(&self, ids: impl IntoIterator<Item = u32>) -> Vec<Option<Rect>> {
        let variation: Vec<_> = self.variation.iter().copied().map(NormalizedCoord::from_bits).collect();
        let metrics = self.font_ref().map(|font| font.glyph_metrics(Size::new(self.size), &variation[..]));
        let ink = |id| {
            let ink = metrics.as_ref()?.bounds(GlyphId::new(id))?;
            let [x0, y0, x1, y1] = [ink.x_min, -ink.y_max, ink.x_max, -ink.y_min].map(f64::from);
            (x0 < x1 && y0 < y1).then(|| Rect::new(x0, y0, x1, y1))
        };
        ids.into_iter().map(ink).collect()
    }

    /// A path for each glyph. `place` may adjust each one's origin.
    pub fn glyph_outlines(&self, place: impl Fn(Point) -> Point) -> Vec<BezPath> {
        let Some(font) = self.font_ref() else { return Vec::new() };
        // The font would round its own scaling to a 64th, which shows when small text is magnified.
        let em = font.metrics(Size::unscaled(), LocationRef::default()).units_per_em.max(1);
        let (outlines, scale) = (font.outline_glyphs(), f64::from(self.size) / f64::from(em));
        let variation: Vec<_> = self.variation.iter().copied().map(NormalizedCoord::from_bits).collect();
        let outline = |glyph: &Glyph| {
            let origin = place(Point::new(glyph.x.into(), glyph.y.into()));
            let transform = Affine::new([1.0, 0.0, self.slant.into(), -1.0, origin.x, origin.y]).pre_scale(scale);
            let mut pen = GlyphPen { path: BezPath::new(), transform };
            // As on screen, a glyph that the font cannot draw is left out.
            let settings = DrawSettings::unhinted(Size::unscaled(), &variation[..]);
            _ = outlines.get(GlyphId::new(glyph.id)).map(|outline| outline.draw(settings, &mut pen));
            pen.path
        };
        self.glyphs.iter().map(outline).collect()
    }
}

struct GlyphPen {
    path: BezPath,
    transform: Affine,
}

impl GlyphPen {
    fn at(&self, x: f32, y: f32) -> Point {
        self.transform * Point::new(x.into(), y.into())
    }
}

impl OutlinePen for GlyphPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.at(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.at(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.at(x1, y1), self.at(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.curve_to(self.at(x1, y1), self.at(x2, y2), self.at(x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}
