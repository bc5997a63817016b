//! PDF, with real text in subsets of its fonts. A pixel of the output is a point of the page.

mod convert;
mod marks;

use krilla::destination::XyzDestination;
use krilla::geom::{Point, Size};
use krilla::mask::{Mask, MaskType};
use krilla::metadata::Metadata;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::{Page, PageSettings};
use krilla::surface::Surface;
use krilla::tagging::{self, TagTree};
use krilla::text::{Font, GlyphId, KrillaGlyph, Tag};
use kurbo::Affine;
use peniko::{BlendMode, Fill};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flatten::{self, Abilities, Flattener};
use super::{Group, Node, glyphs};
use crate::display::{DisplayList, GlyphRun, Glyphs, Image, Owner};
use crate::render::RenderError;
use crate::render::codec::{Encoded, encode_compactly};
use marks::Marker;

pub use marks::ContentMarks;

const ABILITIES: Abilities = Abilities { blurs: false, adds: false };
/// Poppler stretches an image over every pixel that its edge touches, so it keeps this part of its own pixels back.
const INSET: f64 = 0.01;

type Result<T = ()> = std::result::Result<T, RenderError>;

pub struct Pdf {
    document: krilla::Document,
    pages: usize,
    bookmarks: Option<Outline>,
    tags: TagTree,
    flattener: Flattener,
    painter: Painter,
}

impl Pdf {
    pub fn new(title: Option<&str>, language: Option<&str>) -> Self {
        let mut metadata = Metadata::new().creator("Segue".to_owned());
        if let Some(title) = title {
            metadata = metadata.title(title.to_owned());
        }
        if let Some(language) = language {
            metadata = metadata.language(language.to_owned());
        }
        let mut document = krilla::Document::new();
        document.set_metadata(metadata);
        let tags = TagTree::new().with_lang(language.map(str::to_owned));
        Self {
            document,
            pages: 0,
            bookmarks: None,
            tags,
            flattener: Flattener::new(ABILITIES),
            painter: Painter::default(),
        }
    }

    /// It leads to the next page that is added.
    pub fn add_bookmark(&mut self, name: String) {
        let top = XyzDestination::new(self.pages, Point::from_xy(0.0, 0.0));
        self.bookmarks.get_or_insert_with(Outline::new).push_child(OutlineNode::new(name, top));
    }

    /// Takes a [redacted](super::Redactor) list. Its text and what the `figures` draw are marked, and `tag` must put
    /// each mark in the page's structure once. The rest is decoration.
    pub fn add_page(
        &mut self,
        list: DisplayList,
        figures: &FxHashSet<Owner>,
        tag: impl FnOnce(ContentMarks, &mut Page) -> tagging::Node,
    ) -> Result {
        let settings = PageSettings::from_wh(list.width as f32, list.height as f32).unwrap_or_default();
        let (items, seen) = flatten::page(list);
        let nodes = self.flattener.nodes(&items, seen)?;
        self.flattener.end_frame();
        let mut page = self.document.start_page_with(settings);
        let mut marker = Marker { painter: &mut self.painter, figures, marks: ContentMarks::default() };
        marker.nodes(&nodes, None, &mut page.surface())?;
        self.tags.push(tag(marker.marks, &mut page));
        self.pages += 1;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        if let Some(bookmarks) = self.bookmarks {
            self.document.set_outline(bookmarks);
        }
        self.document.set_tag_tree(self.tags);
        self.document.finish().map_err(RenderError::encoding)
    }
}

/// Holds what is slow to prepare.
#[derive(Default)]
struct Painter {
    /// By file, index and variation.
    fonts: FxHashMap<(u64, u32, Vec<i16>), Option<Font>>,
    /// By the ids of their pixels.
    images: FxHashMap<u64, Option<krilla::image::Image>>,
}

impl Painter {
    fn nodes(&mut self, nodes: &[Node], surface: &mut Surface) -> Result {
        for node in nodes {
            match node {
                Node::Owner(_) => {}
                Node::Fill(fill) => {
                    surface.set_fill(Some(convert::fill(&fill.brush, Affine::IDENTITY, fill.rule)));
                    surface.set_stroke(None);
                    draw_path(convert::path(fill.path.iter()), fill.transform, surface);
                }
                Node::Stroke(stroke) => {
                    surface.set_fill(None);
                    surface.set_stroke(Some(convert::stroke(stroke)));
                    draw_path(convert::path(stroke.path.iter()), stroke.transform, surface);
                }
                Node::Text(text) => self.text(text, surface),
                Node::Image(image) => self.image(image, surface)?,
                Node::Group(group) => self.group(group, surface)?,
            }
        }
        Ok(())
    }

    fn group(&mut self, group: &Group, surface: &mut Surface) -> Result {
        let clip = group.clip.as_ref().map(convert::clip);
        if matches!(clip, Some(None)) {
            return Ok(());
        }
        let mask = group.mask.as_ref().map(|mask| self.mask(mask, surface)).transpose()?;
        let blends = group.blend != BlendMode::default();
        let pushed = [
            blends.then(|| surface.push_blend_mode(convert::blend(group.blend.mix))),
            (blends || group.needs_isolation()).then(|| surface.push_isolated()),
            group.opacity.map(|opacity| surface.push_opacity(convert::fraction(opacity))),
            mask.map(|mask| surface.push_mask(mask)),
            clip.flatten().map(|(path, rule)| surface.push_clip_path(&path, &rule)),
        ];
        // A surface must be left balanced even on failure.
        let drawn = self.nodes(&group.nodes, surface);
        pushed.into_iter().flatten().for_each(|()| surface.pop());
        drawn
    }

    fn mask(&mut self, nodes: &[Node], surface: &mut Surface) -> Result<Mask> {
        let mut builder = surface.stream_builder();
        self.nodes(nodes, &mut builder.surface())?;
        Ok(Mask::new(builder.finish(), MaskType::Alpha))
    }

    fn text(&mut self, Glyphs { run, transform, brush }: &Glyphs, surface: &mut Surface) {
        let (Some(first), Some(font)) = (run.glyphs.first().filter(|_| run.size > 0.0), self.font(run)) else { return };
        // The whole run leans about its first baseline, so a raised glyph is first moved back by as much.
        let lean = Affine::translate((first.x.into(), first.y.into())) * Affine::skew((-run.slant).into(), 0.0);
        let places: Vec<_> = run.glyphs.iter().map(|glyph| glyph.x + run.slant * (glyph.y - first.y)).collect();
        let place = |(index, cluster): (usize, _)| {
            let glyph = run.glyphs[index];
            let advance = places.get(index + 1).map_or(0.0, |next| next - places[index]) / run.size;
            KrillaGlyph::new(GlyphId::new(glyph.id), advance, 0.0, (first.y - glyph.y) / run.size, 0.0, cluster, None)
        };
        let placed: Vec<_> = glyphs::clusters(run).into_iter().enumerate().map(place).collect();
        surface.set_fill(Some(convert::fill(brush, lean.inverse(), Fill::NonZero)));
        surface.set_stroke(None);
        surface.push_transform(&convert::transform(*transform * lean));
        surface.draw_glyphs(Point::from_xy(0.0, 0.0), &placed, font, &run.text, run.size, false);
        surface.pop();
    }

    fn font(&mut self, run: &GlyphRun) -> Option<Font> {
        let load = || {
            let values = glyphs::axis_values(run).into_iter().map(|(tag, value)| (Tag::new(&tag.to_be_bytes()), value));
            Font::new_variable(run.font.data.clone().into_raw_parts().0.into(), run.font.index, &Vec::from_iter(values))
        };
        self.fonts.entry((run.font.data.id(), run.font.index, run.variation.clone())).or_insert_with(load).clone()
    }

    fn image(&mut self, Image { pixels, transform }: &Image, surface: &mut Surface) -> Result {
        let slot = self.images.entry(pixels.data.id()).or_default();
        if slot.is_none() {
            let loaded = match encode_compactly(pixels)? {
                Encoded::Png(file) => krilla::image::Image::from_png(file.into(), true),
                Encoded::Jpeg(file) => krilla::image::Image::from_jpeg(file.into(), true),
            };
            *slot = Some(loaded.map_err(RenderError::encoding)?);
        }
        let [width, height] = [pixels.width, pixels.height].map(|side| (f64::from(side) - 2.0 * INSET) as f32);
        if let Some((image, size)) = slot.clone().zip(Size::from_wh(width, height)) {
            surface.push_transform(&convert::transform(transform.pre_translate((INSET, INSET).into())));
            surface.draw_image(image, size);
            surface.pop();
        }
        Ok(())
    }
}

fn draw_path(path: Option<krilla::geom::Path>, transform: Affine, surface: &mut Surface) {
    let Some(path) = path else { return };
    surface.push_transform(&convert::transform(transform));
    surface.draw_path(&path);
    surface.pop();
}
