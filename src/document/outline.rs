//! What is on a page: a block for each sprite, with its text and its links.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use indexmap::IndexMap;
use kurbo::{Affine, Rect};
use rustc_hash::FxBuildHasher;

use super::{Link, PageText, order};
use crate::display::{Command, Glyphs, Item, Owner};
use crate::render::vector::Redactor;
use crate::scene::{self, MorphCache, Sampler, SpriteView, Viewport};
use crate::sprite::link::LINK;
use crate::sprite::{Kind, Structure, TableGrid};
use crate::timeline::{InstanceId, Position, Timeline};
use crate::value::SpriteId;

/// The top-level sprite of this name is the slide's title.
const TITLE: &str = "title";
/// A shape with no more elements than this is the same shape however it is resized or trimmed.
const MAX_PLAIN_ELEMENTS: usize = 32;
/// So that a thin line with a link can be hit.
const MIN_LINK_SIDE: f64 = 12.0;

pub struct PageOutline {
    /// In reading order, the title first and what is only decoration last.
    pub blocks: Vec<PageBlock>,
}

/// What one sprite shows. A layer's block is only its background: its children have their own.
pub struct PageBlock {
    pub owner: Owner,
    pub identity: SpriteId,
    /// With the names of the layers around it.
    pub name: String,
    pub kind: PageBlockKind,
    pub is_title: bool,
    /// In reading order.
    pub texts: Vec<PageText>,
    /// Its own link, which leads from all of its bounds.
    pub link: Option<Link>,
    /// That of the nearest layer around it that has one.
    pub outer_link: Option<Link>,
    /// From its box to the output.
    pub transform: Affine,
    /// In the output. Those of a layer cover its children.
    pub bounds: Rect,
    /// A hash of each thing that it shows besides text, which moving or recolouring it leaves the same.
    pub(super) drawn: Vec<u64>,
    /// From the outermost layer to itself.
    lineage: Vec<InstanceId>,
}

pub enum PageBlockKind {
    /// A shape or a background, which a reader of the text can do without.
    Decoration,
    Text,
    /// A picture. Its texts are its labels.
    Figure,
    /// With the symbols that show.
    Formula(String),
    /// With its source, of which only the lines that show in full may be used.
    Listing(Arc<str>),
    Table(TableGrid),
}

/// What a sprite has painted.
#[derive(Default)]
struct Painting<'a> {
    /// Each with the opacity of the groups around it.
    glyphs: Vec<(&'a Glyphs, f32)>,
    others: Vec<&'a Item>,
}

impl PageOutline {
    /// Paints a position to find its outline, without the cost of its pictures.
    pub fn survey(timeline: &Timeline, position: &Position, viewport: Viewport, cache: &MorphCache) -> Self {
        let items = Redactor::survey(&scene::paint_keeping(timeline, position, viewport, cache).list);
        Self::new(&items, timeline, position, viewport, cache)
    }

    /// Takes the [redacted](Redactor) items of a position.
    pub fn new(
        items: &[Item],
        timeline: &Timeline,
        position: &Position,
        viewport: Viewport,
        cache: &MorphCache,
    ) -> Self {
        let mut paintings = IndexMap::new();
        collect(items, None, 1.0, &mut paintings);
        let sampler = Sampler::new(timeline, &position.holds, cache);
        let view = sampler.view(timeline.moment(position));
        let sprite = |owner: Owner| view.sprite(InstanceId(owner.0));
        let block = |owner: Owner, painting: &Painting| PageBlock::new(sprite(owner), painting, viewport);
        let mut blocks: IndexMap<Owner, PageBlock> =
            paintings.iter().map(|(owner, it)| (*owner, block(*owner, it))).collect();
        // A layer with a link has a block even if it paints nothing itself.
        for index in 0..blocks.len() {
            let PageBlock { bounds, lineage, outer_link: Some(_), .. } = &blocks[index] else { continue };
            let (bounds, layers) = (*bounds, lineage[..lineage.len() - 1].to_vec());
            for layer in layers.into_iter().map(|id| Owner(id.0)).filter(|layer| link_of(sprite(*layer)).is_some()) {
                let layer =
                    blocks.entry(layer).or_insert_with(|| PageBlock { bounds, ..block(layer, &Painting::default()) });
                layer.bounds = layer.bounds.union(bounds);
            }
        }
        let is_read = |block: &PageBlock| !matches!(block.kind, PageBlockKind::Decoration) || block.link.is_some();
        let (read, decorations): (Vec<_>, Vec<_>) = blocks.into_values().partition(is_read);
        let (mut blocks, body): (Vec<_>, Vec<_>) = read.into_iter().partition(|block| block.is_title);
        let mut paragraphs =
            blocks.iter().chain(&body).flat_map(|block| &block.texts).flat_map(|text| &text.paragraphs);
        let is_right_to_left = paragraphs.next().is_some_and(|first| first.passage.is_right_to_left);
        add_in_reading_order(body, 0, is_right_to_left, &mut blocks);
        blocks.extend(decorations);
        Self { blocks }
    }

    pub fn title(&self) -> Option<String> {
        self.blocks.first().filter(|block| block.is_title).map(PageBlock::plain)
    }

    /// The areas of the output that lead somewhere.
    pub fn links(&self) -> Vec<(Rect, Link)> {
        let mut links = Vec::new();
        for block in &self.blocks {
            links.extend(block.link.clone().map(|link| (block.link_area(), link)));
            for text in &block.texts {
                links.extend(
                    text.runs()
                        .filter_map(|run| Some((text.transform.transform_rect_bbox(run.frame), run.link.clone()?))),
                );
            }
        }
        links
    }
}

fn collect<'a>(items: &'a [Item], outer: Option<Owner>, opacity: f32, found: &mut IndexMap<Owner, Painting<'a>>) {
    for item in items {
        let owner = item.owner.or(outer);
        match (&item.command, owner) {
            (Command::Group(group), _) => collect(&group.items, owner, opacity * group.effects.opacity, found),
            (Command::Mix(pictures), _) => {
                if let Some((_, strongest)) = pictures.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
                    collect(strongest, owner, opacity, found);
                }
            }
            (_, None) => {}
            (Command::Glyphs(glyphs), Some(owner)) => found.entry(owner).or_default().glyphs.push((glyphs, opacity)),
            (_, Some(owner)) => found.entry(owner).or_default().others.push(item),
        }
    }
}

/// The children of a layer are read together.
fn add_in_reading_order(blocks: Vec<PageBlock>, depth: usize, is_right_to_left: bool, out: &mut Vec<PageBlock>) {
    let mut branches: IndexMap<InstanceId, (Rect, Vec<PageBlock>)> = IndexMap::new();
    for block in blocks {
        let Some(branch) = block.lineage.get(depth) else {
            out.push(block);
            continue;
        };
        let bounds = block.read_bounds();
        let (all_bounds, members) = branches.entry(*branch).or_insert((bounds, Vec::new()));
        *all_bounds = all_bounds.union(bounds);
        members.push(block);
    }
    let mut branches: Vec<_> = branches.into_values().collect();
    // A backdrop would join all that stands on it into one band.
    let whole = branches.iter().map(|branch| branch.0).reduce(|a, b| a.union(b));
    let backdrops: Vec<_> = branches.extract_if(.., |branch| Some(branch.0) == whole).collect();
    order::sort(&mut branches, is_right_to_left);
    for (_, members) in backdrops.into_iter().chain(branches) {
        add_in_reading_order(members, depth + 1, is_right_to_left, out);
    }
}

fn link_of(sprite: SpriteView) -> Option<Link> {
    Link::new(&sprite.get(&LINK), sprite.view.sampler.timeline)
}

impl PageBlock {
    fn new(sprite: SpriteView, painting: &Painting, viewport: Viewport) -> Self {
        let (timeline, instance, size) = (sprite.view.sampler.timeline, sprite.instance, sprite.size());
        let mut lineage: Vec<_> = timeline.lineage(sprite.id).filter(|id| *id != Timeline::ROOT).collect();
        let outer_link = lineage.iter().skip(1).find_map(|layer| link_of(sprite.view.sprite(*layer)));
        lineage.reverse();
        let transform = viewport.fit(timeline.canvas) * sprite.parent_to_canvas(true) * sprite.transform(size);
        let mut texts: Vec<_> =
            PageText::gather(&painting.glyphs, timeline).into_iter().map(|text| (text.bounds(), text)).collect();
        order::sort(&mut texts, false);
        let mut texts: Vec<_> = texts.into_iter().map(|(_, text)| text).collect();
        let picture = instance.kind.picture();
        let kind = match picture.and_then(|picture| picture.structure).and_then(|hook| hook(&sprite.props(), size)) {
            Some(Structure::Formula) => {
                texts.clear();
                PageBlockKind::Formula(painting.glyphs.iter().map(|(glyphs, _)| &glyphs.run.text[..]).collect())
            }
            Some(Structure::Listing(source)) => PageBlockKind::Listing(source),
            Some(Structure::Table(grid)) => PageBlockKind::Table(grid),
            None if texts.len() == 1 => PageBlockKind::Text,
            None if picture.is_some() || !texts.is_empty() => PageBlockKind::Figure,
            None => PageBlockKind::Decoration,
        };
        let symbols = painting.glyphs.iter().filter(|(glyphs, _)| glyphs.run.origin.is_none());
        let drawn = symbols.map(|(glyphs, _)| hash(&glyphs.run.text));
        let drawn = drawn.chain(painting.others.iter().filter_map(|item| drawn_key(item, &kind, instance.kind)));
        Self {
            owner: Owner(sprite.id.0),
            identity: instance.identity,
            name: lineage.iter().map(|id| &timeline[*id].name[..]).collect::<Vec<_>>().join("."),
            is_title: lineage.len() == 1 && &*instance.name == TITLE && matches!(kind, PageBlockKind::Text),
            drawn: drawn.collect(),
            kind,
            texts,
            link: link_of(sprite),
            outer_link,
            transform,
            bounds: transform.transform_rect_bbox(size.to_rect()).intersect(viewport.rect()),
            lineage,
        }
    }

    /// A text's box may be much wider than its words.
    fn read_bounds(&self) -> Rect {
        if let (PageBlockKind::Text, [text]) = (&self.kind, &self.texts[..]) { text.bounds() } else { self.bounds }
    }

    pub fn link_area(&self) -> Rect {
        let lack = |side: f64| (MIN_LINK_SIDE - side).max(0.0) / 2.0;
        self.bounds.inflate(lack(self.bounds.width()), lack(self.bounds.height()))
    }

    /// Its words, on one line.
    pub fn plain(&self) -> String {
        match &self.kind {
            PageBlockKind::Formula(symbols) => symbols.clone(),
            _ => self.texts.iter().map(PageText::plain).collect::<Vec<_>>().join(" "),
        }
    }

    /// What to call it to someone who cannot see it.
    pub fn description(&self) -> String {
        match &self.kind {
            PageBlockKind::Figure | PageBlockKind::Decoration => {
                self.name.rsplit('.').next().unwrap_or_default().to_owned()
            }
            _ => self.plain(),
        }
    }
}

fn hash(of: impl Hash) -> u64 {
    FxBuildHasher.hash_one(of)
}

/// `None` for the rules, bands and underlines that only go with a text.
fn drawn_key(item: &Item, kind: &PageBlockKind, sprite_kind: &Kind) -> Option<u64> {
    let path = match &item.command {
        Command::Fill(fill) => &fill.path,
        Command::Stroke(stroke) => &stroke.path,
        Command::Image(image) => return Some(image.pixels.data.id()),
        _ => return None,
    };
    let ends =
        path.iter().filter_map(|element| element.end_point()).map(|end| [end.x, end.y].map(|it| it.round() as i64));
    match (sprite_kind.picture(), kind) {
        (None, _) if path.elements().len() <= MAX_PLAIN_ELEMENTS => Some(hash(sprite_kind.name())),
        (None, _) | (_, PageBlockKind::Figure) => Some(hash(ends.collect::<Vec<_>>())),
        _ => None,
    }
}
