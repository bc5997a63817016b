//! From placed blocks to the slide's children, and to the changes at its steps.

use kurbo::Rect;
use rustc_hash::FxHashSet;

use super::fit::{PANEL_PADDING, PlacedBlock};
use super::names::panel_name;
use super::nodes::PayloadNodes;
use super::place::Placer;
use super::probe::BlockProbe;
use super::succession::ShownBlock;
use crate::compile::read::keys::is_file_name;
use crate::deck::{Block, BlockKind, SlideLayout};
use crate::source::{Entry, Node, Span};

// In pixels of a slide that is 720 high.
/// How far a block rises as it appears.
const RISE: f64 = 10.0;
/// How far the colour that a picture asks to stand on reaches beyond it.
const BACKING: f64 = 6.0;

impl Placer<'_> {
    pub fn panel(&self, probe: &BlockProbe, area: Rect) -> PayloadNodes {
        let mut panel = PayloadNodes::new(probe.block.span, "rect", Node::null(probe.block.span));
        panel.fill_box(area).text("style", "panel");
        // A block with the name of a master's child is drawn at that child's turn, which is before its panel's.
        if self.master.child(&probe.name).is_some() {
            panel.number("z", -0.5);
        }
        if let Some(ink) = self.around.ink {
            panel.text("fill", &format!("{ink}14")).text("stroke", "none");
        }
        panel
    }

    /// Adds a picture, and for one that is missing the words that say what it was.
    pub fn add_with_caption(&mut self, probe: &BlockProbe, payload: PayloadNodes, area: Rect) {
        self.add_sprite(&probe.name, payload, &probe.block, area.y0);
        let BlockKind::Picture(picture) = &probe.block.kind else { return };
        let font_size = 17.0 * self.unit;
        let room = (area.width() / (0.6 * font_size) - 2.0).max(0.0) as usize;
        if probe.is_missing() && area.height() > 2.0 * font_size && room >= 4 && !picture.description.is_empty() {
            let mut words: String =
                picture.description.chars().take(room / if picture.description.is_ascii() { 1 } else { 2 }).collect();
            words.push_str(if words.len() < picture.description.len() { "…" } else { "" });
            let mut caption = PayloadNodes::new(probe.block.span, "text", Node::computed(probe.block.span, words));
            caption
                .text("style", "caption")
                .text("anchor", "center")
                .number("x", area.center().x)
                .number("y", area.center().y);
            self.add_sprite(
                &format!("{}-caption", probe.name),
                caption.number("fontSize", font_size).clone(),
                &probe.block,
                area.center().y,
            );
        }
    }

    pub fn add_block(&mut self, placed: &PlacedBlock) {
        let PlacedBlock { probe, mut area, font_size, has_width, across, .. } = *placed;
        let mut payload = probe.payload.clone();
        self.content.blocks.push(ShownBlock::new(placed));
        match &probe.block.kind {
            BlockKind::Picture(_) if probe.is_missing() => {
                return self.add_with_caption(probe, self.panel(probe, area), area);
            }
            BlockKind::Picture(_) if is_file_name(payload.kind()) => {
                payload.corner(area).number("scale", font_size);
            }
            BlockKind::Picture(picture) => {
                if let Some(color) = &picture.background {
                    let mut panel = self.panel(probe, area.inset(BACKING * self.unit));
                    panel.text("fill", color);
                    self.add_sprite(&panel_name(&probe.name), panel, &probe.block, area.y0 - BACKING * self.unit);
                }
                payload.fill_box(area).text("style", "picture");
            }
            // A box on its way to a larger diagram would shrink that one. But a script's diagram must stay in this place.
            BlockKind::Diagram(_) if !has_width && self.slide.scripts.is_empty() => {
                payload.corner(area).number("fontSize", font_size);
            }
            BlockKind::Diagram(_) | BlockKind::Chart(_) => _ = payload.fill_box(area).number("fontSize", font_size),
            BlockKind::Text(_) | BlockKind::Code(_) | BlockKind::Math(_) => {
                if matches!(probe.block.kind, BlockKind::Code(_)) {
                    self.add_sprite(&panel_name(&probe.name), self.panel(probe, area), &probe.block, area.y0);
                    area = area.inflate(-PANEL_PADDING.x * font_size, -PANEL_PADDING.y * font_size);
                }
                payload.corner(area).number("fontSize", font_size);
                if let Some(height) = probe.line_height(font_size) {
                    payload.number("lineHeight", height);
                }
                if placed.is_cut {
                    payload.number("h", area.height());
                }
                if probe.letter_spacing != 0.0 {
                    payload.number("letterSpacing", probe.letter_spacing * font_size);
                }
                if has_width {
                    payload.number("w", area.width().max(font_size));
                } else if probe.has_highlights() {
                    // The band is as wide as the listing. The pixel more keeps rounding from wrapping the longest line.
                    payload.number("w", area.width() + 1.0);
                }
                if probe.block.prose().is_some() {
                    payload
                        .number("h", area.height())
                        .text("align", ["start", "center", "right"][(2.0 * across) as usize]);
                }
                self.smallest_text = self.smallest_text.min(font_size / probe.block.look.size.unwrap_or(1.0).min(1.0));
            }
        }
        for (step, change) in &probe.block.changes {
            if *step <= probe.block.step {
                payload.set(change.clone());
            } else {
                self.change(*step, &probe.name, change.clone());
            }
        }
        self.add_sprite(&probe.name, payload, &probe.block, area.y0);
    }

    fn change(&mut self, step: usize, name: &str, entry: Entry) {
        let (key, entries) = (format!("{name}.{}", entry.key), self.content.changes.entry(step).or_default());
        entries.retain(|known| *known.key != *key);
        entries.push(Entry { key: key.into(), ..entry });
    }

    /// Adds a sprite that comes and goes with a block. `y` is where it rests.
    fn add_sprite(&mut self, name: &str, mut payload: PayloadNodes, block: &Block, y: f64) {
        let number = |key: &str, number: f64| Entry::implied(key, Node::number(block.span, number));
        if block.step > 0 {
            payload.number("opacity", 0.0).number("y", y + RISE * self.unit);
            self.change(block.step, name, number("opacity", 1.0));
            self.change(block.step, name, number("y", y));
        }
        if let Some(step) = block.until.filter(|step| *step > block.step) {
            self.change(step, name, number("opacity", 0.0));
        }
        self.content.children.push(payload.child(name));
    }

    /// Fills in the master's footer, and removes those of its children that the slide has no use for.
    pub fn fill_master(&mut self) {
        let slide = self.slide;
        let filled: FxHashSet<_> = self.content.children.iter().map(|child| child.key.clone()).collect();
        // Placed in no text, an empty value cannot pass for one that a `#` has cut short.
        let removed = Node::null(Span { start: u32::MAX, end: u32::MAX, ..slide.span });
        for (name, child) in self.master.children.iter().filter(|(name, _)| !filled.contains(name)) {
            let footer = slide.footer.as_ref().and_then(Block::prose).filter(|_| &**name == "footer");
            let is_kept = match &**name {
                "title" | "body" | "right" | "image" => false,
                "footer" => footer.is_some(),
                "number" => !slide.hides_number,
                _ if child.area == Rect::ZERO => true,
                _ => !self.has_own_background && (slide.title.is_some() || !child.marks_title),
            };
            let mut fields = PayloadNodes { span: slide.span, entries: Vec::new() };
            if let Some(footer) = footer {
                fields.text("markdown", &footer.markdown);
            }
            if let Some(ink) = self.around.ink.filter(|_| ["number", "footer"].contains(&&**name)) {
                fields.text("color", &format!("{ink}b0"));
            }
            // What stands at the inner edge of a picture goes with that edge.
            let edge =
                self.master.child("image").map_or(0.0, |it| if it.area.x0 > 0.0 { it.area.x0 } else { it.area.x1 });
            if self.widened_by != 0.0 && (child.x - edge).abs() < 0.1 * self.canvas.width() {
                let direction = if self.layout == SlideLayout::ImageLeft { 1.0 } else { -1.0 };
                fields.number("x", child.x + direction * self.widened_by);
            }
            match is_kept {
                true if fields.entries.is_empty() => {}
                true => self.content.children.push(fields.child(name)),
                false => self.content.children.push(Entry {
                    key: name.clone(),
                    key_span: slide.span,
                    value: removed.clone(),
                }),
            }
        }
    }
}
