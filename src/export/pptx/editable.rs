//! Which of a sprite's leaves become tables and text boxes, and which are left to be drawn.

use kurbo::{Affine, Rect};
use peniko::Color;
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::is_upright;
use super::leaves::Leaf;
use super::shapes::Object;
use super::table;
use super::text::{self, TextFlow, TextWriter};
use crate::display::{Command, GlyphsKey};
use crate::document::{PageBlock, PageText};

pub struct Editable {
    pub objects: Vec<Object>,
    /// The leaves that those do not stand for.
    pub drawn: Vec<Leaf>,
}

pub fn editable(
    leaves: &[Leaf],
    block: Option<&PageBlock>,
    background: Color,
    writer: &mut TextWriter,
    emu: f64,
) -> Editable {
    let Some(block) = block else { return Editable { objects: Vec::new(), drawn: leaves.to_vec() } };
    let painted: FxHashMap<_, _> = leaves.iter().filter_map(|leaf| Some((glyphs_key(leaf)?, leaf))).collect();
    // A text that is masked or blended is part of a picture, and has no leaf.
    let first_leaf =
        |text: &PageText| painted.get(&text.runs().next()?.keys[0]).copied().filter(|_| text::is_placeable(text));
    let flow_key = |flow: TextFlow| flow.first().map(|run| run.keys[0]);
    let mut objects = Vec::new();
    let mut in_tables = FxHashSet::default();
    let mut borders = FxHashSet::default();
    for table in block.tables() {
        if is_upright(table.transform) && table.cells().all(|cell| first_leaf(cell.text).is_some()) {
            let rules = table::rules(&table, leaves, background, emu);
            objects.push(table::table(&table, &rules, writer, emu));
            borders.extend(rules.into_iter().flatten().map(|rule| rule.leaf));
            let paragraphs = table.cells().filter(|cell| table::holds(cell)).flat_map(|cell| cell.paragraphs);
            in_tables.extend(paragraphs.map(TextFlow::whole).filter_map(flow_key));
        }
    }
    let mut typed = FxHashSet::default();
    let mut decorated = Vec::new();
    for text in &block.texts {
        let Some(leaf) = first_leaf(text) else { continue };
        typed.extend(text.runs().filter(|run| !run.is_formula()).flat_map(|run| run.keys.iter().copied()));
        decorated.extend(decorated_areas(text));
        let placement = Affine::scale(emu) * text.transform;
        writer.scale = placement.spectral_norm();
        let mut boxes = text::boxes(text);
        boxes.retain(|flows| flow_key(flows[0]).is_none_or(|key| !in_tables.contains(&key)));
        objects.extend(boxes.iter().map(|flows| writer.text_box(flows, placement, leaf.shadow, emu)));
    }
    let is_drawn = |(index, leaf): &(usize, &Leaf)| match glyphs_key(leaf) {
        Some(key) => !typed.contains(&key),
        None => !borders.contains(index) && !decorated.iter().any(|area| area.contains_rect(leaf.item.bounds)),
    };
    Editable { objects, drawn: leaves.iter().enumerate().filter(is_drawn).map(|(_, leaf)| leaf.clone()).collect() }
}

fn glyphs_key(leaf: &Leaf) -> Option<GlyphsKey> {
    if let Command::Glyphs(glyphs) = &leaf.item.command { Some(glyphs.key()) } else { None }
}

/// Where a text has underlines, strikes and tints, which would not follow its words in another font.
fn decorated_areas(text: &PageText) -> impl Iterator<Item = Rect> {
    let decorated = text.runs().filter(|run| run.style.is_underlined || run.style.is_struck || run.style.is_code);
    decorated.map(|run| text.transform.transform_rect_bbox(run.frame.inflate(run.size() / 4.0, run.size() / 4.0)))
}
