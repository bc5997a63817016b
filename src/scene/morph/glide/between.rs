//! One item between two, which is cheaper and crisper than mixing them.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Shape, Vec2};

use super::curl::Curl;
use super::travel::TravelProgress;
use crate::display::{Brush, Command, Fill, Glyph, GlyphRun, Glyphs, Item, Stroke, transform_all};
use crate::geometry::{Alignment, BoxedFigure, Contours, Figure, PointOrder, zip_points};
use crate::motion::ColorSpace;
use crate::scene::morph::fade_through::{fade_in, fade_out};
use crate::sprite::Piece;
use crate::timeline::PieceMotion;
use crate::value::{lerp, lerp_color, lerp_rect};

/// Longer paths that are not built alike cross-fade.
const MAX_ALIGNED_ELEMENTS: usize = 200;

/// How far a pair of pieces has come.
pub struct Between<'a> {
    pub motion: &'a PieceMotion,
    pub travelled: TravelProgress,
    /// Of the new side's colours.
    pub weight: f64,
    pub space: ColorSpace,
    pub curl: Option<Curl>,
}

/// Whether two pieces have the same glyphs, but perhaps for a capital.
pub fn are_alike(old: &Piece, new: &Piece) -> bool {
    fn add_runs<'a>(items: &'a [Item], runs: &mut Vec<Option<&'a GlyphRun>>) {
        for item in items {
            match &item.command {
                Command::Glyphs(glyphs) => runs.push(Some(&glyphs.run)),
                Command::Group(group) => add_runs(&group.items, runs),
                // So that mixes never nest, one is like nothing else.
                Command::Mix(_) => runs.push(None),
                _ => {}
            }
        }
    }
    let [mut from, mut to] = [Vec::new(), Vec::new()];
    add_runs(&old.items, &mut from);
    add_runs(&new.items, &mut to);
    from.len() == to.len() && from.into_iter().zip(to).all(|(a, b)| a.zip(b).is_some_and(|(a, b)| have_one_text(a, b)))
}

fn have_one_text(old: &GlyphRun, new: &GlyphRun) -> bool {
    let are_equal = |skipped| old.glyphs.iter().zip(&new.glyphs).skip(skipped).all(|(a, b)| a.id == b.id);
    let but_for_a_capital =
        || new.glyphs.len() > 1 && are_equal(1) && old.text.to_lowercase() == new.text.to_lowercase();
    old.font == new.font && old.glyphs.len() == new.glyphs.len() && (are_equal(0) || but_for_a_capital())
}

/// An item's path, in its piece's coordinates.
pub fn path_of(item: &Item) -> Option<BezPath> {
    match &item.command {
        Command::Fill(fill) => Some(fill.transform * &*fill.path),
        Command::Stroke(stroke) => Some(stroke.transform * &*stroke.path),
        _ => None,
    }
}

fn are_built_alike(from: &BezPath, to: &BezPath) -> bool {
    from.iter().map(|element| std::mem::discriminant(&element)).eq(to.iter().map(|it| std::mem::discriminant(&it)))
}

/// Aligns the outlines of two marks, if they are not built alike. Otherwise it is empty.
pub fn alignments([old, new]: [&Piece; 2]) -> Vec<Option<Alignment>> {
    if new.kind.is_text() || old.items.len() != new.items.len() || Curl::between(old, new).is_some() {
        return Vec::new();
    }
    let align = |(from, to): (&Item, &Item)| {
        let paths = [path_of(from)?, path_of(to)?];
        if are_built_alike(&paths[0], &paths[1]) || paths.iter().any(|it| it.elements().len() > MAX_ALIGNED_ELEMENTS) {
            return None;
        }
        let [from_box, to_box] = paths.each_ref().map(Shape::bounding_box);
        let figures = [(&paths[0], from_box), (&paths[1], to_box)]
            .map(|(path, bounds)| (Figure::from(Affine::translate(-bounds.origin().to_vec2()) * path), bounds.size()));
        let even_odd = matches!(to.command, Command::Stroke(_));
        let [from, to] = figures.each_ref().map(|(figure, size)| BoxedFigure { figure, size: *size, even_odd });
        Some(Alignment::new(from, to, PointOrder::Best))
    };
    let found: Vec<_> = old.items.iter().zip(&new.items).map(align).collect();
    if found.iter().any(Option::is_some) { found } else { Vec::new() }
}

impl Between<'_> {
    /// `None` unless the two are built alike.
    pub fn items(&self, old: &Piece, new: &Piece) -> Option<Vec<Item>> {
        if old.items.len() != new.items.len() {
            return None;
        }
        let mut items = Vec::with_capacity(new.items.len());
        for (index, (from, to)) in old.items.iter().zip(&new.items).enumerate() {
            let alignment = self.motion.alignments.get(index).and_then(Option::as_ref);
            self.add_item(from, to, alignment, &mut items)?;
        }
        let travel = &self.motion.travel;
        // The points of a mark have turned about the pivot already. Text stays upright.
        if !travel.is_straight() && new.kind.is_text() {
            transform_all(&mut items, Affine::translate(travel.detour(self.travelled)));
        }
        Some(items)
    }

    fn add_item(&self, old: &Item, new: &Item, alignment: Option<&Alignment>, out: &mut Vec<Item>) -> Option<()> {
        let path = || self.path(&path_of(old)?, &path_of(new)?, alignment);
        match (&old.command, &new.command) {
            (Command::Glyphs(from), Command::Glyphs(to)) if have_one_text(&from.run, &to.run) => {
                let glyphs = Glyphs { brush: self.brush(&from.brush, &to.brush)?, ..self.glyphs(from, to)? };
                match from.run.glyphs.first().zip(to.run.glyphs.first()) {
                    Some((old, new)) if old.id != new.id => out.extend(self.with_changing_initial(glyphs, old.id)),
                    _ => out.push(glyphs.into()),
                }
            }
            (Command::Fill(from), Command::Fill(to)) if from.rule == to.rule => {
                let brush = self.brush(&from.brush, &to.brush)?;
                out.push(Fill { path: path()?, transform: Affine::IDENTITY, rule: to.rule, brush }.into());
            }
            (Command::Stroke(from), Command::Stroke(to)) if from.style.dash_pattern == to.style.dash_pattern => {
                let width = |stroke: &Stroke| stroke.style.width * stroke.transform.determinant().abs().sqrt();
                let width = lerp(width(from), width(to), self.travelled.along).max(0.0);
                let (style, brush) = (kurbo::Stroke { width, ..to.style.clone() }, self.brush(&from.brush, &to.brush)?);
                out.push(Stroke { path: path()?, transform: Affine::IDENTITY, style, brush }.into());
            }
            _ => return None,
        }
        Some(())
    }

    fn brush(&self, from: &Brush, to: &Brush) -> Option<Brush> {
        match (from, to) {
            _ if from == to => Some(to.clone()),
            (Brush::Solid(from), Brush::Solid(to)) => {
                Some(Brush::Solid(lerp_color(*from, *to, self.weight, self.space)))
            }
            _ => None,
        }
    }

    fn path(&self, from: &BezPath, to: &BezPath, alignment: Option<&Alignment>) -> Option<Arc<BezPath>> {
        let t = self.travelled.along;
        if let Some(alignment) = alignment {
            let bounds = lerp_rect(from.bounding_box(), to.bounding_box(), t);
            let blended = alignment.blend(t, bounds.size(), Contours::All);
            return Some(Arc::new(Affine::translate(bounds.origin().to_vec2()) * &*blended.body));
        }
        match self.curl {
            Some(curl) => curl.path(from, to, t),
            None => zip_points(from, to, |from, to| self.motion.travel.point(from, to, t)),
        }
        .map(Arc::new)
    }

    /// The same glyphs of one font, each on its way. A variable font passes through the weights between.
    fn glyphs(&self, from: &Glyphs, to: &Glyphs) -> Option<Glyphs> {
        let (old, new, t) = (&*from.run, &*to.run, self.travelled.along);
        let scale = f64::from(old.size / new.size);
        let mixed = |start: Affine| {
            let (start, end) = (start.as_coeffs(), to.transform.as_coeffs());
            Affine::new(std::array::from_fn(|index| lerp(start[index], end[index], t)))
        };
        // Most words only move, and need no run of their own.
        if let Some(offset) = offset_between(old, new, scale) {
            return Some(Glyphs {
                transform: mixed(from.transform.pre_translate(offset).pre_scale(scale)),
                ..to.clone()
            });
        }
        let transform = mixed(from.transform.pre_scale(scale));
        let back = Some(transform.inverse()).filter(Affine::is_finite)?;
        let glyph = |(old, new): (&Glyph, &Glyph)| {
            let Point { x, y } = back * (from.transform * origin(old)).lerp(to.transform * origin(new), t);
            Glyph { id: new.id, x: x as f32, y: y as f32 }
        };
        let weight = t.clamp(0.0, 1.0);
        let axis = |index: usize| {
            let [old, new] = [old, new].map(|run| run.variation.get(index).copied().map_or(0.0, f64::from));
            lerp(old, new, weight).round() as i16
        };
        let [old_bounds, new_bounds] = [from, to].map(|side| side.transform.transform_rect_bbox(side.run.bounds));
        let run = GlyphRun {
            font: new.font.clone(),
            size: new.size,
            variation: (0..old.variation.len().max(new.variation.len())).map(axis).collect(),
            slant: lerp(old.slant.into(), new.slant.into(), weight) as f32,
            glyphs: old.glyphs.iter().zip(&new.glyphs).map(glyph).collect(),
            bounds: back.transform_rect_bbox(lerp_rect(old_bounds, new_bounds, t)),
            text: new.text.clone(),
            origin: new.origin.clone(),
        };
        Some(Glyphs { run: Arc::new(run), transform, brush: to.brush.clone() })
    }

    /// A word whose first letter fades through, from the glyph `old`, while the rest of it stays.
    fn with_changing_initial(&self, word: Glyphs, old: u32) -> [Item; 2] {
        let (run, second) = (&word.run, word.run.text.ceil_char_boundary(1));
        let (mut initial, rest) = (run.part(0..1, 0..second), run.part(1..run.glyphs.len(), second..run.text.len()));
        let half = 2.0 * self.travelled.along;
        if half < 1.0 {
            initial.glyphs[0].id = old;
        }
        let brush = word.brush.clone().with_opacity(fade_out(half).max(fade_in(half - 1.0)) as f32);
        [Glyphs { run: Arc::new(initial), transform: word.transform, brush }, Glyphs { run: Arc::new(rest), ..word }]
            .map(Item::from)
    }
}

fn origin(glyph: &Glyph) -> Point {
    Point::new(glyph.x.into(), glyph.y.into())
}

/// What to add to the new run, once it is scaled, to get the old one. `None` if they differ in more than that.
fn offset_between(old: &GlyphRun, new: &GlyphRun, scale: f64) -> Option<Vec2> {
    let mut offsets =
        old.glyphs.iter().zip(&new.glyphs).map(|(a, b)| origin(a).to_vec2() - origin(b).to_vec2() * scale);
    let first = offsets.next()?;
    let is_rigid = offsets.all(|offset| (offset - first).hypot2() < 1e-4);
    (is_rigid && old.variation == new.variation && old.slant == new.slant).then_some(first)
}
