//! Drawing a picture on: each outline is traced and then filled, a little after the one before.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Cap, Join, Point, Size};

use crate::display::{Brush, Command, Effects, Fill, Glyph, GlyphRun, Glyphs, Item, Stroke};
use crate::geometry::{Measure, Region};
use crate::resources::Resources;
use crate::sprite::shape::Revealed;

/// A third of the outlines are under way at once, within these limits.
const UNDER_WAY: [f64; 2] = [4.0, 24.0];
/// About how many bytes the measure of one segment takes.
const SEGMENT_BYTES: usize = 400;

/// How much of the outline at `index`, of `count`, has been drawn on when the whole is at `reveal`.
pub fn staggered(reveal: f64, index: usize, count: usize) -> f64 {
    let under_way = (count as f64 / 3.0).clamp(UNDER_WAY[0], UNDER_WAY[1]);
    ((reveal * (count as f64 - 1.0 + under_way) - index as f64) / under_way).clamp(0.0, 1.0)
}

/// Traces outlines. Their measures are kept in the cache.
pub struct Stylus {
    width: f64,
    resources: Arc<Resources>,
}

/// A path, by its address. Its measure's entry in the cache keeps it alive, so no other path gets that address.
#[derive(Clone, PartialEq, Eq, Hash)]
struct PathKey(usize);

#[derive(Clone, PartialEq, Eq, Hash)]
struct GlyphKey {
    font: (u64, u32),
    glyph: u32,
    variation: Vec<i16>,
    size_and_slant: [u32; 2],
}

impl Stylus {
    /// `width` is that of the passing stroke that traces a fill, after the items' transforms.
    pub fn new(width: f64, resources: &Arc<Resources>) -> Self {
        Self { width: width.max(1.0), resources: resources.clone() }
    }

    /// One that suits a picture of this size.
    pub fn for_picture(size: Size, resources: &Arc<Resources>) -> Self {
        Self::new(size.max_side() / 120.0, resources)
    }

    /// Draws on the paths of a picture, one after another.
    pub fn draw_on(&self, items: &[Item], reveal: f64) -> Vec<Item> {
        let (count, mut index) = (count_paths(items), 0);
        self.draw_paths(items, &mut || {
            index += 1;
            staggered(reveal, index - 1, count)
        })
    }

    /// Draws on each path by the share that `next_share` gives for it.
    pub fn draw_paths(&self, items: &[Item], next_share: &mut dyn FnMut() -> f64) -> Vec<Item> {
        let mut out = Vec::new();
        for parts in items.chunk_by(share_a_path) {
            match &parts[0].command {
                Command::Group(group) => {
                    out.push(Item::group(self.draw_paths(&group.items, next_share), group.effects.clone()));
                }
                Command::Mix(pictures) => {
                    let share = next_share();
                    let drawn = |(weight, items): &(f32, Vec<Item>)| (*weight, self.draw_paths(items, &mut || share));
                    out.push(Command::Mix(pictures.iter().map(drawn).collect()).into());
                }
                _ => self.draw_path(parts, next_share(), &mut out),
            }
        }
        out
    }

    /// `parts` are a fill, a stroke, both of one path, or a run of glyphs.
    fn draw_path(&self, parts: &[Item], share: f64, out: &mut Vec<Item>) {
        if share >= 1.0 || share <= 0.0 {
            return out.extend(parts.iter().filter(|_| share >= 1.0).cloned());
        }
        let is_filled = parts.iter().any(|part| !matches!(part.command, Command::Stroke(_)));
        let revealed = Revealed::at(share, is_filled);
        for part in parts {
            if let Command::Stroke(stroke) = &part.command {
                let path = revealed.stroked_part(&self.path_measure(&stroke.path));
                out.push(Stroke { path, ..stroke.clone() }.into());
                continue;
            }
            let first = out.len();
            let (traced, transform, brush) = match &part.command {
                Command::Fill(Fill { path, transform, brush, .. }) => {
                    (revealed.stroked_part(&self.path_measure(path)), *transform, brush)
                }
                Command::Glyphs(Glyphs { run, transform, brush }) if run.has_only_outlines() => {
                    let traced = |glyph: &Glyph| {
                        let origin = Affine::translate((f64::from(glyph.x), f64::from(glyph.y)));
                        origin * &*revealed.stroked_part(&self.glyph_measure(run, glyph.id))
                    };
                    (Arc::new(run.glyphs.iter().flat_map(traced).collect()), *transform, brush)
                }
                _ => {
                    out.push(part.clone());
                    Effects::fading(share as f32).apply(out, first);
                    continue;
                }
            };
            out.push(part.clone());
            Effects::fading(revealed.filled as f32).apply(out, first);
            if parts.len() == 1 {
                out.push(self.passing_stroke(traced, transform, brush, revealed.filled));
            }
        }
    }

    /// It thins away as the fill comes in, so that the outline ends no bolder than it is.
    fn passing_stroke(&self, path: Arc<BezPath>, transform: Affine, brush: &Brush, filled: f64) -> Item {
        let width = (1.0 - filled * filled) * self.width / transform.determinant().abs().sqrt().max(1e-9);
        let style = kurbo::Stroke::new(width).with_caps(Cap::Round).with_join(Join::Round);
        Stroke { path, transform, style, brush: brush.clone() }.into()
    }

    fn path_measure(&self, path: &Arc<BezPath>) -> Arc<Measure> {
        let (key, bytes) = (PathKey(Arc::as_ptr(path).addr()), SEGMENT_BYTES * path.elements().len());
        self.resources.cache.get_or_make(key, bytes, || (Arc::new(Measure::new(path)), path.clone())).0
    }

    /// Of the glyph's edge alone, since the contours of a variable font overlap.
    fn glyph_measure(&self, run: &GlyphRun, id: u32) -> Arc<Measure> {
        let key = GlyphKey {
            font: (run.font.data.id(), run.font.index),
            glyph: id,
            variation: run.variation.clone(),
            size_and_slant: [run.size, run.slant].map(f32::to_bits),
        };
        self.resources.cache.get_or_make(key, 50 * SEGMENT_BYTES, || {
            let alone = GlyphRun { glyphs: vec![Glyph { id, x: 0.0, y: 0.0 }], ..run.clone() };
            let outline: BezPath = alone.glyph_outlines(|_| Point::ZERO).into_iter().flatten().collect();
            Arc::new(Measure::new(&Region::new(&outline, false).path))
        })
    }
}

/// Whether two neighbours are the fill and the stroke of one path.
fn share_a_path(first: &Item, second: &Item) -> bool {
    match (&first.command, &second.command) {
        (Command::Fill(fill), Command::Stroke(stroke)) | (Command::Stroke(stroke), Command::Fill(fill)) => {
            Arc::ptr_eq(&fill.path, &stroke.path)
        }
        _ => false,
    }
}

fn count_paths(items: &[Item]) -> usize {
    let count =
        |parts: &[Item]| if let Command::Group(group) = &parts[0].command { count_paths(&group.items) } else { 1 };
    items.chunk_by(share_a_path).map(count).sum()
}
