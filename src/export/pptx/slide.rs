//! A page as a slide: an object, or a group of them, for each sprite.

use std::fmt::Write;

use kurbo::Rect;
use rustc_hash::FxHashMap;

use super::clips::{Clips, PLAY_ON_CLICK};
use super::editable::{Editable, editable};
use super::geometry::{ShapeFrame, percentage};
use super::leaves::{Leaf, leaves};
use super::package::{NAMESPACES, Relations};
use super::paint;
use super::shapes::{self, Object, ObjectBody};
use super::text::TextWriter;
use super::transition::transition;
use crate::display::{DisplayList, Effects, Item};
use crate::document::{DocumentPage, Link, PageBlock, PageBlockKind};
use crate::export::document::{PaintedPage, first_page_of};
use crate::render::RenderError;
use crate::render::vector::svg::escaped;
use crate::render::vector::{DENSITY, Encoded, StandIns, encode_compactly};
use crate::timeline::Timeline;
use crate::value::SpriteId;

/// What every tree of shapes starts with.
pub const EMPTY_TREE: &str =
    r#"<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>"#;
/// A sprite that draws more things is one picture, which an office program handles better.
const MAX_SHAPES: usize = 400;
/// Formulas have fine lines. On the default canvas this is as fine as a 4K screen.
const FORMULA_DENSITY: f64 = 3.0;

type Result<T = ()> = std::result::Result<T, RenderError>;

pub struct SlidePart {
    pub xml: String,
    pub relations: Relations,
    /// The pictures that no earlier slide has, with their file names.
    pub media: Vec<(String, Encoded)>,
    pub has_title: bool,
}

/// Makes the slides in order, and remembers what they share.
pub struct SlideWriter<'a> {
    timeline: &'a Timeline,
    /// The length of an output pixel.
    emu: f64,
    /// Morph pairs the objects whose names are equal and start with `!!`, so each identity has one of its own.
    names: FxHashMap<SpriteId, String>,
    /// How many identities have had each name.
    namesakes: FxHashMap<String, usize>,
    /// File names, by the ids of their pixels.
    pictures: FxHashMap<u64, String>,
    stand_ins: StandIns,
    pub clips: Clips,
    // Those of the slide at hand.
    links: SlideLinks<'a>,
    media: Vec<(String, Encoded)>,
    last_id: usize,
}

pub struct SlideLinks<'a> {
    pages: &'a [DocumentPage],
    relations: Relations,
}

impl SlideLinks<'_> {
    pub fn element(&mut self, link: &Link, content: &str) -> String {
        let (id, action) = match link {
            Link::Web(address) => (self.relations.id("hyperlink", address), ""),
            Link::Slide(slide) => {
                let target = format!("slide{}.xml", first_page_of(*slide, self.pages) + 1);
                (self.relations.id("slide", target), r#" action="ppaction://hlinksldjump""#)
            }
        };
        format!(r#"<a:hlinkClick r:id="{id}"{action}>{content}</a:hlinkClick>"#)
    }
}

impl<'a> SlideWriter<'a> {
    pub fn new(timeline: &'a Timeline, pages: &'a [DocumentPage], emu: f64) -> Self {
        Self {
            timeline,
            emu,
            names: FxHashMap::default(),
            namesakes: FxHashMap::default(),
            pictures: FxHashMap::default(),
            stand_ins: StandIns::default(),
            clips: Clips::default(),
            links: SlideLinks { pages, relations: Relations::default() },
            media: Vec::new(),
            last_id: 1,
        }
    }

    pub fn next(&mut self, PaintedPage { page, list, outline, .. }: &PaintedPage) -> Result<SlidePart> {
        let blocks: FxHashMap<_, _> = outline.blocks.iter().map(|block| (block.owner, block)).collect();
        let mut tree = String::new();
        let mut has_title = false;
        self.last_id = 1;
        for leaves in leaves(list).chunk_by(|a, b| a.owner == b.owner) {
            let block = leaves[0].owner.and_then(|owner| blocks.get(&owner)).copied();
            let mut objects = self.objects(leaves, block, list)?;
            let name = block.map(|block| self.name(block)).unwrap_or_default();
            // Neither a placeholder nor a table can be in a group.
            let is_text = |object: &Object| matches!(object.body, ObjectBody::TextBox { .. });
            let title = objects.iter().position(is_text).filter(|_| !has_title && block.is_some_and(|it| it.is_title));
            let title = title.map(|index| objects.remove(index));
            let tables: Vec<_> = objects.extract_if(.., |it| matches!(it.body, ObjectBody::Table(_))).collect();
            let is_only_table = tables.len() == 1 && title.is_none() && !objects.iter().any(is_text);
            tree += &self.group(objects, if title.is_some() || is_only_table { "" } else { &name }, block)?;
            for (table, number) in tables.into_iter().zip(1..) {
                let name = if is_only_table { name.clone() } else { format!("{name} table {number}") };
                tree += &self.object(table, &name, block, false)?;
            }
            if let Some(title) = title {
                tree += &self.object(title, &name, block, true)?;
                has_title = true;
            }
        }
        self.stand_ins.end_frame();
        let background = match list.background.components[3] {
            0.0 => String::new(),
            _ => format!("<p:bg><p:bgPr>{}<a:effectLst/></p:bgPr></p:bg>", paint::solid(list.background)),
        };
        let transition = transition(page, self.timeline);
        let timing = self.clips.take_timing();
        let content = format!("<p:cSld>{background}<p:spTree>{EMPTY_TREE}{tree}</p:spTree></p:cSld>");
        let xml = format!(
            "<p:sld {NAMESPACES}>{content}<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>{transition}{timing}</p:sld>"
        );
        let relations = std::mem::take(&mut self.links.relations);
        Ok(SlidePart { xml, relations, media: std::mem::take(&mut self.media), has_title })
    }

    fn name(&mut self, block: &PageBlock) -> String {
        let fresh = || {
            let name = if block.name.is_empty() { "background" } else { &block.name };
            let count = self.namesakes.entry(name.to_owned()).or_default();
            *count += 1;
            if *count == 1 { format!("!!{name}") } else { format!("!!{name} {count}") }
        };
        self.names.entry(block.identity).or_insert_with(fresh).clone()
    }

    /// What one sprite has painted: its drawings, and over them its tables and text.
    fn objects(&mut self, leaves: &[Leaf], block: Option<&PageBlock>, list: &DisplayList) -> Result<Vec<Object>> {
        let emu = self.emu;
        let page = list.rect();
        if block.is_some_and(|block| matches!(block.kind, PageBlockKind::Formula(_))) {
            return Ok(Vec::from_iter(self.pixels(leaves, page, FORMULA_DENSITY)?));
        }
        let mut writer = TextWriter { scale: emu, language: self.timeline.language.as_deref(), links: &mut self.links };
        let Editable { objects: editable, drawn } = editable(leaves, block, list.background, &mut writer, emu);
        let mut objects = Vec::new();
        if drawn.len() > MAX_SHAPES {
            objects.extend(self.pixels(&drawn, page, DENSITY)?);
        } else {
            for leaves in drawn.chunk_by(shapes::is_one_shape) {
                let density = if leaves.iter().all(|leaf| leaf.is_soft(page)) { 1.0 } else { DENSITY };
                objects.extend(
                    shapes::native(leaves, emu)
                        .map_or_else(|| self.pixels(leaves, page, density), |it| Ok(Some(it)))?,
                );
            }
        }
        objects.extend(editable);
        Ok(objects)
    }

    fn pixels(&mut self, leaves: &[Leaf], page: Rect, density: f64) -> Result<Option<Object>> {
        let items: Vec<_> =
            leaves.iter().map(|leaf| Item::group(vec![leaf.clipped()], Effects::fading(leaf.opacity))).collect();
        let bounds = items.iter().map(|item| item.bounds).reduce(|a, b| a.union(b)).unwrap_or_default();
        let Some(image) = self.stand_ins.draw(&items, bounds.intersect(page), density)? else { return Ok(None) };
        let leaf = Leaf { item: image.clone().into(), opacity: 1.0, clips: Vec::new(), ..leaves[0] };
        Ok(shapes::picture(&image, &leaf, self.emu))
    }

    fn group(&mut self, mut objects: Vec<Object>, name: &str, block: Option<&PageBlock>) -> Result<String> {
        if objects.len() < 2 {
            return objects.pop().map_or(Ok(String::new()), |only| self.object(only, name, block, false));
        }
        let frame = ShapeFrame::upright(
            objects.iter().map(|object| object.frame.bounds()).reduce(|a, b| a.union(b)).unwrap_or_default(),
        );
        let mut xml =
            format!("<p:grpSp><p:nvGrpSpPr>{}<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>", self.identity(name, block, ""));
        _ = write!(
            xml,
            "<p:grpSpPr><a:xfrm>{}{}</a:xfrm></p:grpSpPr>",
            frame.sides(["off", "ext"]),
            frame.sides(["chOff", "chExt"])
        );
        for object in objects {
            xml += &self.object(object, "", block, false)?;
        }
        Ok(xml + "</p:grpSp>")
    }

    /// The element with an object's id, name and description, and what a click on it does.
    fn identity(&mut self, name: &str, block: Option<&PageBlock>, click: &str) -> String {
        self.last_id += 1;
        let id = self.last_id;
        let is_described = |block: &&PageBlock| {
            !name.is_empty() && matches!(block.kind, PageBlockKind::Figure | PageBlockKind::Formula(_))
        };
        let description =
            block.filter(is_described).map(|block| format!(r#" descr="{}""#, escaped(&block.description())));
        let name = if name.is_empty() { format!("Part {id}") } else { escaped(name) };
        format!(r#"<p:cNvPr id="{id}" name="{name}"{}>{click}</p:cNvPr>"#, description.unwrap_or_default())
    }

    fn object(
        &mut self,
        Object { frame, body }: Object,
        name: &str,
        block: Option<&PageBlock>,
        is_title: bool,
    ) -> Result<String> {
        let click = match (&body, block.and_then(|block| block.link.as_ref().or(block.outer_link.as_ref()))) {
            (_, Some(link)) => self.links.element(link, ""),
            (ObjectBody::Picture { pixels, .. }, None) if self.clips.plays(pixels.data.id()) => {
                PLAY_ON_CLICK.to_owned()
            }
            _ => String::new(),
        };
        let identity = self.identity(name, block, &click);
        let properties = |look: String| format!("<p:spPr>{}{look}</p:spPr>", frame.xml());
        Ok(match body {
            ObjectBody::Shape { look } => {
                format!("<p:sp><p:nvSpPr>{identity}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>{}</p:sp>", properties(look))
            }
            ObjectBody::TextBox { look, text } => {
                let role = match is_title {
                    true => r#"<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="title"/></p:nvPr>"#,
                    false => r#"<p:cNvSpPr txBox="1"/><p:nvPr/>"#,
                };
                format!(
                    "<p:sp><p:nvSpPr>{identity}{role}</p:nvSpPr>{}<p:txBody>{text}</p:txBody></p:sp>",
                    properties(look)
                )
            }
            ObjectBody::Picture { pixels, opacity, crop, look } => {
                if !self.pictures.contains_key(&pixels.data.id()) {
                    let file = encode_compactly(&pixels)?;
                    let name = format!("image{}.{}", self.pictures.len() + 1, file.format());
                    self.pictures.insert(pixels.data.id(), name.clone());
                    self.media.push((name, file));
                }
                let id = self.links.relations.id("image", format!("../media/{}", self.pictures[&pixels.data.id()]));
                let fade = if opacity < 1.0 {
                    format!(r#"<a:alphaModFix amt="{}"/>"#, percentage(opacity.into()))
                } else {
                    String::new()
                };
                let fill = format!(
                    r#"<p:blipFill><a:blip r:embed="{id}">{fade}</a:blip>{crop}<a:stretch><a:fillRect/></a:stretch></p:blipFill>"#
                );
                let clip = self.clips.place(pixels.data.id(), self.last_id, &mut self.links.relations);
                format!(
                    "<p:pic><p:nvPicPr>{identity}<p:cNvPicPr/><p:nvPr>{clip}</p:nvPr></p:nvPicPr>{fill}{}</p:pic>",
                    properties(look)
                )
            }
            ObjectBody::Table(table) => {
                let names =
                    format!("<p:nvGraphicFramePr>{identity}<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>");
                let data = format!(
                    r#"<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table">{table}</a:graphicData>"#
                );
                format!(
                    "<p:graphicFrame>{names}<p:xfrm>{}</p:xfrm><a:graphic>{data}</a:graphic></p:graphicFrame>",
                    frame.sides(["off", "ext"])
                )
            }
        })
    }
}
