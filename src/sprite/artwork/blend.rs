//! Two artworks with their outlines aligned, and the picture between them.

use std::sync::Arc;

use kurbo::Size;

use super::pairing::{PatchChange, changes};
use super::patch::Patches;
use super::patch_blend::PatchBlend;
use super::{Artwork, Repaint};
use crate::display::{Brush, Command, Item, transform_all};
use crate::geometry::{Winding, fit_box};
use crate::motion::ColorSpace;
use crate::value::lerp_rect;

/// Details that leave are gone after this share of the way, and those that arrive take as long, so that the middle is
/// not crowded with both.
const LONE_SPAN: f64 = 0.8;
/// Where the paths do not give an end's very picture, that picture fades in over this last share of the way.
const HANDOVER: f64 = 0.08;

#[derive(Debug)]
pub struct ArtworkBlend {
    sizes: [Size; 2],
    /// Back to front.
    patches: Vec<PatchBlend>,
    /// The pictures of the ends that the patches do not give exactly.
    originals: [Option<Vec<Item>>; 2],
}

impl ArtworkBlend {
    pub fn new(ends: [&Artwork; 2]) -> Self {
        let sides = ends.map(Patches::of);
        let (changes, is_in_order) = changes(&sides);
        // Shares that overlap draw their common edge twice, which hardens it.
        let has_overlaps = [0, 1].map(|side| {
            let whole: f64 = sides[side].all.iter().map(|patch| patch.region.area).sum();
            changes.iter().map(|change| change.area_on(side)).sum::<f64>() > 1.001 * whole
        });
        // Shares are filled as one only while they have one plain colour. Otherwise a seam shows where they meet.
        let is_plain = |side: &Patches| {
            side.all.iter().all(|patch| matches!(patch.brush, Brush::Solid(_)) && patch.brush == side.all[0].brush)
        };
        let has_seams = [0, 1].map(|side| {
            let shares = changes.iter().filter(|change| change.area_on(side) > 0.0).count();
            shares > sides[side].all.len() && !sides.iter().all(is_plain)
        });
        // Bending would pull layers that lie on one another apart.
        let is_shape_and_word =
            |side: usize| sides[side].silhouette().count() == 1 && sides[1 - side].hosts.iter().all(Option::is_none);
        let blend = |change| match change {
            PatchChange::Pair(pair) => {
                let is_cut =
                    |&side: &usize| sides[side].all[pair[side].0].region.area > 1.01 * pair[side].1.region.area;
                let cut_shape = (0..2).filter(is_cut).find(|&side| is_shape_and_word(side));
                PatchBlend::between(pair.map(|(_, patch)| patch), cut_shape)
            }
            PatchChange::Lone(lone) => {
                let span = if lone.is_detail && sides[1 - lone.side].all.len() > 1 { LONE_SPAN } else { 1.0 };
                PatchBlend::lone(*lone, span)
            }
        };
        let patches: Vec<PatchBlend> = changes.into_iter().map(blend).collect();
        let original = |side: usize| {
            // A cut has no border in the original, and a region that is not simple is drawn by one rule throughout.
            let is_exact = ends[side].is_exact
                && is_in_order
                && !has_overlaps[side]
                && !has_seams[side]
                && sides[side].all.iter().all(|patch| patch.border.is_none())
                && patches.iter().all(|patch| patch.winding == Winding::Simple);
            if is_exact { None } else { ends[side].original.clone() }
        };
        Self { sizes: ends.map(|end| end.size), originals: [0, 1].map(original), patches }
    }

    /// The picture at `progress`, in a box of `size`. Past either end it keeps that end's outlines, and only stretches.
    pub fn items(&self, progress: f64, size: Size, space: ColorSpace, repaints: &[Repaint]) -> Vec<Item> {
        let t = progress.clamp(0.0, 1.0);
        let mut items = Vec::with_capacity(self.patches.len());
        for patch in &self.patches {
            patch.paint(t, space, repaints, &mut items);
        }
        let mut items = merged(items);
        let [old, new] = self.sizes.map(Size::to_rect);
        transform_all(&mut items, fit_box(lerp_rect(old, new, t), size));
        let side = usize::from(t > 0.5);
        let weight = 1.0 - t.min(1.0 - t) / HANDOVER;
        let Some(mut original) = self.originals[side].clone().filter(|_| weight > 0.0) else { return items };
        transform_all(&mut original, fit_box([old, new][side], size));
        let weight = (weight * weight) as f32;
        vec![Command::Mix(vec![(weight, original), (1.0 - weight, items)]).into()]
    }
}

/// Neighbours of one opaque colour become one fill, so that no seam shows where the shares of a shape meet.
fn merged(mut items: Vec<Item>) -> Vec<Item> {
    items.dedup_by(|next, kept| {
        let (Command::Fill(added), Command::Fill(fill)) = (&next.command, &mut kept.command) else { return false };
        let is_opaque = matches!(fill.brush, Brush::Solid(color) if color.components[3] >= 1.0);
        let merges = is_opaque && added.brush == fill.brush && [added.rule, fill.rule] == [peniko::Fill::NonZero; 2];
        if merges {
            Arc::make_mut(&mut fill.path).extend(added.path.iter());
            kept.bounds = kept.bounds.union(next.bounds);
        }
        merges
    });
    items
}
