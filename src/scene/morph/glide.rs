//! Morphs in which equal words, tokens and marks glide to their new places.

use std::collections::VecDeque;
use std::sync::Arc;

use kurbo::{Affine, BezPath, PathEl, Point, Rect, Size, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::mixing::{faintest_kept, weave};
use crate::display::{Brush, Command, Glyph, GlyphRun, Glyphs, Item, transform_all};
use crate::motion::ColorSpace;
use crate::resources::Resources;
use crate::scene::SpriteView;
use crate::scene::sample::sprite_view::SpriteProps;
use crate::sprite::common::REVEAL;
use crate::sprite::{Piece, Sheet};
use crate::timeline::{ActionIndex, Faded, Glide, Morph, Side, SideContent, Timing};
use crate::value::{Prop, Props, Value, lerp, lerp_color};

/// Past this many pieces that both sides have, a diff could take too long, and they pair in order.
const MAX_DIFFED: usize = 4000;

impl SpriteView<'_> {
    /// What a picture paints in a box of this size.
    pub(crate) fn pieces(self, size: Size, reveal: f64, apart: bool) -> Vec<Piece> {
        self.painted(&SpriteProps { sprite: self, reveal }, size, apart)
    }

    /// The pieces that a morph is heading for.
    pub(crate) fn arriving_pieces(self, morph: &Morph, size: Size, reveal: f64) -> Vec<Piece> {
        if morph.from != self.id {
            return self.pieces(size, reveal, true);
        }
        let [now, arrived] = [self, self.arrived(morph)].map(|sprite| SpriteProps { sprite, reveal });
        self.painted(&Arriving { now, arrived, action: morph.timing.action }, size, true)
    }

    fn painted(self, props: &dyn Props, size: Size, apart: bool) -> Vec<Piece> {
        let mut sheet = Sheet::new(apart);
        if let Some(picture) = self.instance.kind.picture() {
            (picture.paint)(props, size, &mut sheet);
        }
        sheet.pieces
    }
}

/// What a `set` changes along with the content has its final value here. The glide gets it there, and it would lag if
/// its track did so too.
struct Arriving<'a> {
    now: SpriteProps<'a>,
    arrived: SpriteProps<'a>,
    action: ActionIndex,
}

impl Props for Arriving<'_> {
    fn value(&self, prop: &'static Prop) -> Value {
        let segments = self.now.sprite.instance.track(prop).map_or(&[][..], |track| &track.segments);
        let is_set_too =
            *prop != *REVEAL && segments.binary_search_by_key(&self.action, |segment| segment.action).is_ok();
        if is_set_too { &self.arrived } else { &self.now }.value(prop)
    }

    fn units(&self) -> Affine {
        self.now.units()
    }

    fn time(&self) -> f64 {
        self.now.time()
    }

    fn resources(&self) -> &Arc<Resources> {
        self.now.resources()
    }
}

/// Takes the old side apart and pairs its pieces with the new ones.
pub(crate) fn prepare(old: SpriteView, side: Option<Side>, new: &[Piece]) -> Glide {
    let old: Arc<[Faded]> = match side {
        Some(Side { content: SideContent::Pieces(pieces), .. }) => {
            let faintest = faintest_kept(pieces.iter().map(|faded| faded.weight));
            pieces.iter().filter(|faded| faded.weight >= faintest).cloned().collect()
        }
        Some(side) => {
            let solid =
                |piece| Faded { weight: 1.0, generation: ActionIndex::START, piece: moved(piece, side.transform) };
            old.pieces(side.size, 1.0, true).into_iter().map(solid).collect()
        }
        None => Arc::default(),
    };
    Glide { partners: pair(&old, new), old }
}

/// The groups that both sides have, with their centres on each.
fn shared_groups(old: &[Faded], new: &[Piece]) -> FxHashMap<u64, [Point; 2]> {
    let frames = |pieces: &mut dyn Iterator<Item = &Piece>| {
        let mut frames: FxHashMap<u64, Rect> = FxHashMap::default();
        for (group, frame) in pieces.filter_map(|piece| Some((piece.group?, piece.frame))) {
            frames.entry(group).and_modify(|all| *all = all.union(frame)).or_insert(frame);
        }
        frames
    };
    let (from, to) = (frames(&mut old.iter().map(|faded| &faded.piece)), frames(&mut new.iter()));
    from.into_iter().filter_map(|(group, from)| Some((group, [from.center(), to.get(&group)?.center()]))).collect()
}

/// Pieces pair along the longest common subsequence, and those that have moved past others then pair in order.
fn pair(old: &[Faded], new: &[Piece]) -> Vec<(Option<u64>, Option<usize>)> {
    let groups = shared_groups(old, new);
    let keyed = |(index, piece): (usize, &Piece)| {
        Some((index, piece.key? ^ piece.group.filter(|group| groups.contains_key(group)).unwrap_or(0)))
    };
    let mut from: Vec<_> = old.iter().map(|faded| &faded.piece).enumerate().filter_map(keyed).collect();
    let mut to: Vec<_> = new.iter().enumerate().filter_map(keyed).collect();
    let keys = |side: &[(usize, u64)]| side.iter().map(|(_, key)| *key).collect::<Vec<_>>();
    let [old_keys, new_keys] = [&from, &to].map(|side| FxHashSet::from_iter(keys(side)));
    from.retain(|(_, key)| new_keys.contains(key));
    to.retain(|(_, key)| old_keys.contains(key));
    let mut partners: Vec<_> = new.iter().map(|piece| (piece.key, None)).collect();
    let mut is_taken = vec![false; old.len()];
    if from.len().max(to.len()) <= MAX_DIFFED {
        for operation in similar::capture_diff_slices(similar::Algorithm::Patience, &keys(&from), &keys(&to)) {
            if let similar::DiffOp::Equal { old_index, new_index, len } = operation {
                for ((old, _), (new, _)) in from[old_index..][..len].iter().zip(&to[new_index..]) {
                    (partners[*new].1, is_taken[*old]) = (Some(*old), true);
                }
            }
        }
    }
    let mut spare: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
    for (index, key) in from.into_iter().filter(|(index, _)| !is_taken[*index]) {
        spare.entry(key).or_default().push_back(index);
    }
    for (index, key) in to {
        partners[index].1 = partners[index].1.or_else(|| spare.get_mut(&key)?.pop_front());
    }
    partners
}

/// The pieces at `progress`. `placed` takes each side's unpaired pieces into the present box.
pub(crate) fn blend(
    glide: &Glide,
    new: Vec<Piece>,
    placed: [Affine; 2],
    progress: f64,
    timing: &Timing,
) -> Arc<[Faded]> {
    let is_as_prepared = glide.partners.iter().map(|(key, _)| *key).eq(new.iter().map(|piece| piece.key));
    let partners = if is_as_prepared { &glide.partners } else { &pair(&glide.old, &new) };
    let (weight, groups) = (progress.clamp(0.0, 1.0), shared_groups(&glide.old, &new));
    let alone = |piece: &Piece, side: usize| match piece.group.and_then(|group| groups.get(&group)) {
        Some(centres) => Affine::translate(centres[0].lerp(centres[1], progress) - centres[side]),
        None => placed[side],
    };
    // Each entry is an old piece, a new one, or a pair of them.
    let arriving = new.into_iter().zip(partners).map(|(piece, (_, partner))| (*partner, Some(piece))).collect();
    let entries = weave(arriving, (0..glide.old.len()).map(|index| (Some(index), None)), |(old, _)| *old);
    let mut blended = Vec::with_capacity(entries.len());
    for (old, new) in entries {
        let old = old.map(|index| &glide.old[index]);
        let frame = old.zip(new.as_ref()).map(|(old, new)| frame_between(&old.piece, new, progress));
        let onto =
            |piece: &Piece, side: usize| frame.map_or_else(|| alone(piece, side), |frame| mapping(piece.frame, frame));
        if let (Some(old), Some(new), Some(frame)) = (old, &new, frame)
            && old.weight == 1.0
            && old.piece.items.len() == new.items.len()
            && let travel = (|from, to| travelled([(&old.piece, from), (new, to)], progress))
            && let Some(items) = (old.piece.items.iter().zip(&new.items))
                .map(|(from, to)| between(from, to, &travel, progress, timing.animation.color_space))
                .collect()
        {
            let pivot = old.piece.pivot.zip(new.pivot).map(|(from, to)| from.lerp(to, progress));
            blended.push(Faded {
                weight: 1.0,
                generation: ActionIndex::START,
                piece: Piece { frame, pivot, items, ..*new },
            });
            continue;
        }
        blended.extend(old.map(|old| Faded {
            weight: old.weight * (1.0 - weight),
            piece: moved(old.piece.clone(), onto(&old.piece, 0)),
            ..*old
        }));
        blended.extend(new.map(|new| Faded {
            weight,
            generation: timing.action,
            piece: moved(new.clone(), onto(&new, 1)),
        }));
    }
    blended.into()
}

fn moved(mut piece: Piece, transform: Affine) -> Piece {
    piece.frame = transform.transform_rect_bbox(piece.frame);
    piece.pivot = piece.pivot.map(|pivot| transform * pivot);
    transform_all(&mut piece.items, transform);
    piece
}

fn lerp_rect(from: Rect, to: Rect, t: f64) -> Rect {
    Rect::new(lerp(from.x0, to.x0, t), lerp(from.y0, to.y0, t), lerp(from.x1, to.x1, t), lerp(from.y1, to.y1, t))
}

fn frame_between(old: &Piece, new: &Piece, t: f64) -> Rect {
    let center = travelled([(old, old.frame.center()), (new, new.frame.center())], t);
    Rect::from_center_size(center, lerp_rect(old.frame, new.frame, t).size())
}

pub(crate) fn mapping(from: Rect, to: Rect) -> Affine {
    let factor = |from: f64, to: f64| (from.abs() > 1e-9).then(|| to / from);
    let down = factor(from.height(), to.height()).unwrap_or(1.0);
    let stretch = Affine::scale_non_uniform(factor(from.width(), to.width()).unwrap_or(down), down);
    stretch.pre_translate(-from.center().to_vec2()).then_translate(to.center().to_vec2())
}

/// Where a point is on its way from one piece to another.
fn travelled(ends: [(&Piece, Point); 2], t: f64) -> Point {
    let [(old, from), (new, to)] = ends;
    let Some(pivots) = old.pivot.zip(new.pivot) else { return from.lerp(to, t) };
    // Angles count from straight down, so that they run out at the top.
    let [from, to] = [from - pivots.0, to - pivots.1].map(|offset| -offset.turn_90());
    let offset = Vec2::from_angle(lerp(from.angle(), to.angle(), t)).turn_90() * lerp(from.hypot(), to.hypot(), t);
    pivots.0.lerp(pivots.1, t) + offset
}

type Travel<'a> = &'a dyn Fn(Point, Point) -> Point;

/// One item between two that are built alike, which is cheaper and crisper than mixing them.
fn between(from: &Item, to: &Item, travel: Travel, t: f64, space: ColorSpace) -> Option<Item> {
    let brush = |from: &Brush, to: &Brush| match (from, to) {
        (Brush::Solid(from), Brush::Solid(to)) => Some(Brush::Solid(lerp_color(*from, *to, t, space))),
        _ => (from == to).then(|| to.clone()),
    };
    let mut blended = to.command.clone();
    match (&from.command, &mut blended) {
        (Command::Glyphs(from), Command::Glyphs(to)) => {
            *to = Glyphs { brush: brush(&from.brush, &to.brush)?, ..lerp_glyphs(from, to, t)? };
        }
        (Command::Fill(from), Command::Fill(to)) if from.rule == to.rule => {
            to.path = lerp_path(&(from.transform * &*from.path), &(to.transform * &*to.path), travel)?;
            (to.brush, to.transform) = (brush(&from.brush, &to.brush)?, Affine::IDENTITY);
        }
        (Command::Stroke(from), Command::Stroke(to)) if from.style.dash_pattern == to.style.dash_pattern => {
            let width =
                |stroke: &crate::display::Stroke| stroke.style.width * stroke.transform.determinant().abs().sqrt();
            to.style.width = lerp(width(from), width(to), t).max(0.0);
            to.path = lerp_path(&(from.transform * &*from.path), &(to.transform * &*to.path), travel)?;
            (to.brush, to.transform) = (brush(&from.brush, &to.brush)?, Affine::IDENTITY);
        }
        _ => return None,
    }
    Some(blended.into())
}

/// The same glyphs of one font, each on its way. A variable font passes through the weights between.
fn lerp_glyphs(from: &Glyphs, to: &Glyphs, t: f64) -> Option<Glyphs> {
    let (old, new) = (&*from.run, &*to.run);
    let same_glyphs = old.glyphs.iter().map(|glyph| glyph.id).eq(new.glyphs.iter().map(|glyph| glyph.id));
    (same_glyphs && old.font == new.font).then_some(())?;
    let (start, end) = (from.transform.pre_scale(f64::from(old.size / new.size)).as_coeffs(), to.transform.as_coeffs());
    let transform = Affine::new(std::array::from_fn(|index| lerp(start[index], end[index], t)));
    let back = Some(transform.inverse()).filter(Affine::is_finite)?;
    let glyph = |(old, new): (&Glyph, &Glyph)| {
        let origin = |glyph: &Glyph| Point::new(glyph.x.into(), glyph.y.into());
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

fn lerp_path(from: &BezPath, to: &BezPath, travel: Travel) -> Option<Arc<BezPath>> {
    let element = |pair: (PathEl, PathEl)| match pair {
        (PathEl::MoveTo(a), PathEl::MoveTo(b)) => Some(PathEl::MoveTo(travel(a, b))),
        (PathEl::LineTo(a), PathEl::LineTo(b)) => Some(PathEl::LineTo(travel(a, b))),
        (PathEl::QuadTo(a, b), PathEl::QuadTo(c, d)) => Some(PathEl::QuadTo(travel(a, c), travel(b, d))),
        (PathEl::CurveTo(a, b, c), PathEl::CurveTo(d, e, f)) => {
            Some(PathEl::CurveTo(travel(a, d), travel(b, e), travel(c, f)))
        }
        (PathEl::ClosePath, PathEl::ClosePath) => Some(PathEl::ClosePath),
        _ => None,
    };
    (from.elements().len() == to.elements().len())
        .then(|| from.iter().zip(to.iter()).map(element).collect::<Option<BezPath>>())?
        .map(Arc::new)
}
