//! The ink of both sides' pieces.

use kurbo::{Rect, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::display::{Brush, Command, GlyphRun, Item};
use crate::sprite::{Piece, key_of};
use crate::timeline::Faded;

/// What stands in for a glyph that has no outline, as a bitmap emoji has none. In font sizes.
const BITMAP: Rect = Rect::new(0.0, -0.9, 1.2, 0.25);

/// The index of an old piece, and of a new one.
pub type Partners = [usize; 2];

pub struct Measured<'a> {
    pub piece: &'a Piece,
    /// `None` if nothing of it shows.
    pub ink: Option<Rect>,
    /// How much text it is: the width of its glyphs, in font sizes.
    pub length: f64,
    /// Its group, if the other side has that too.
    pub group: Option<u64>,
}

/// The old pieces and the new, in one box.
pub struct Comparison<'a> {
    pub sides: [Vec<Measured<'a>>; 2],
    /// The font size, which is the unit of all tolerances.
    pub em: f64,
}

impl<'a> Comparison<'a> {
    pub fn new(old: &'a [Faded], new: &'a [Piece]) -> Self {
        let pieces: [Vec<&Piece>; 2] = [old.iter().map(|faded| &faded.piece).collect(), new.iter().collect()];
        let groups: [FxHashSet<u64>; 2] =
            pieces.each_ref().map(|side| side.iter().filter_map(|piece| piece.group).collect());
        let em = font_size(pieces.iter().rev().flatten().copied()).unwrap_or(1.0);
        let mut glyphs = GlyphBounds::default();
        let mut measure = |piece: &'a Piece| {
            let mut ink = InkBounds::default();
            ink.add(&piece.items, &mut glyphs);
            // Each word has a space too, and a rule counts for a little.
            let length = 0.2 + ink.of_glyphs.map_or(0.0, |ink| ink.width() / em);
            let group = piece.group.filter(|group| groups.iter().all(|side| side.contains(group)));
            Measured { piece, ink: ink.all, length, group }
        };
        Self { sides: pieces.map(|side| side.into_iter().map(&mut measure).collect()), em }
    }

    pub fn ends(&self, [old, new]: Partners) -> [&Measured<'a>; 2] {
        [&self.sides[0][old], &self.sides[1][new]]
    }
}

impl Measured<'_> {
    /// What it pairs by. A member of a group that both sides have pairs only inside that.
    pub fn key(&self) -> Option<u64> {
        Some(self.piece.key? ^ self.group.unwrap_or(0))
    }
}

pub fn font_size<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Option<f64> {
    pieces.map(|piece| piece.em).find(|em| *em > 0.0)
}

pub fn extent_of_glyphs<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Option<Rect> {
    let (mut ink, mut glyphs) = (InkBounds::default(), GlyphBounds::default());
    pieces.for_each(|piece| ink.add(&piece.items, &mut glyphs));
    ink.of_glyphs
}

#[derive(Default)]
struct InkBounds {
    all: Option<Rect>,
    of_glyphs: Option<Rect>,
}

fn extend(all: &mut Option<Rect>, more: Rect) {
    *all = Some(all.map_or(more, |all| all.union(more)));
}

impl InkBounds {
    fn add(&mut self, items: &[Item], bounds: &mut GlyphBounds) {
        let is_clear = |brush: &Brush| matches!(brush, Brush::Solid(color) if color.components[3] == 0.0);
        for item in items {
            match &item.command {
                Command::Glyphs(glyphs) => {
                    if let Some(ink) = bounds.of_run(&glyphs.run).filter(|_| !is_clear(&glyphs.brush)) {
                        let ink = glyphs.transform.transform_rect_bbox(ink);
                        extend(&mut self.all, ink);
                        extend(&mut self.of_glyphs, ink);
                    }
                }
                Command::Fill(fill) if is_clear(&fill.brush) => {}
                Command::Stroke(stroke) if is_clear(&stroke.brush) => {}
                Command::Group(group) => self.add(&group.items, bounds),
                Command::Mix(pictures) => pictures.iter().for_each(|(_, items)| self.add(items, bounds)),
                _ => extend(&mut self.all, item.bounds),
            }
        }
    }
}

/// Tight bounds in font sizes, by face and glyph. Those that a run carries are far too loose to tell lines apart.
#[derive(Default)]
struct GlyphBounds(FxHashMap<(u64, u32), Rect>);

impl GlyphBounds {
    fn of_run(&mut self, run: &GlyphRun) -> Option<Rect> {
        let face = key_of((run.font.data.id(), run.font.index, &run.variation));
        let boxes = run.glyphs.iter().map(|glyph| {
            let unit =
                self.0.entry((face, glyph.id)).or_insert_with(|| outline_bounds(run, glyph.id).unwrap_or(BITMAP));
            unit.scale_from_origin(run.size.into()) + Vec2::new(glyph.x.into(), glyph.y.into())
        });
        boxes.reduce(|a, b| a.union(b))
    }
}

fn outline_bounds(run: &GlyphRun, glyph: u32) -> Option<Rect> {
    let ink = run.ink_boxes([glyph]).pop()?.filter(|_| !run.is_colored())?;
    Some(ink.scale_from_origin(f64::from(run.size).recip()))
}
