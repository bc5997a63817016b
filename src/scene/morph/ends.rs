//! What a morph starts from, worked out once. A morph that it interrupts is flattened into that.

use std::sync::Arc;

use kurbo::Affine;

use super::glide;
use super::mixing::faintest_kept;
use super::playing::Blending;
use crate::scene::SpriteView;
use crate::sprite::common::BLEND;
use crate::sprite::shape::Drawing;
use crate::timeline::{Blend, BlendModes, InstanceId, Morph, MorphEnds, OldParent, Side, SideContent};
use crate::value::Outline;

/// An interrupted outline is refitted to within this many pixels, so that its segments do not pile up.
pub(super) const REFIT_ACCURACY: f64 = 0.01;

impl SpriteView<'_> {
    /// A blend mode has no values in between, so a morph draws its picture in each of these, by weight.
    pub(crate) fn blend_modes(self, blending: Option<&Blending>) -> BlendModes {
        let own = self.get(&BLEND).into();
        let mut modes = BlendModes::new();
        if let Some(blending) = blending {
            let left = 1.0 - blending.playing.weight() as f32;
            let others = blending.ends.blend_modes.iter().filter(|(mode, _)| *mode != own);
            modes.extend(others.map(|(mode, weight)| (*mode, weight * left)));
        }
        modes.push((own, 1.0 - modes.iter().map(|(_, weight)| weight).sum::<f32>()));
        modes
    }

    pub(crate) fn morph_ends(self, morph: &Morph) -> Arc<MorphEnds> {
        let sampler = self.view.sampler;
        sampler.remember(&morph.ends, || {
            let (old, new) = (sampler.view(self.old_moment(morph)).sprite(morph.from), self.arrived(morph));
            let interrupted = old.blending();
            let mut ends = MorphEnds {
                size: old.size(),
                own_size: new.size(),
                blend_modes: old.blend_modes(interrupted.as_ref()),
                visibility: old.visibility(interrupted.as_ref()),
                ..MorphEnds::default()
            };
            let mut sides = old.sides(interrupted.as_ref(), ends.size, 1.0).into_vec();
            // Only a side that fills the box can go on as part of the blend. Any other fades out.
            let last = sides.pop_if(|side| match morph.blend {
                Blend::Fade => false,
                Blend::Artwork => true,
                _ => side.is_from(morph.from),
            });
            match (&morph.blend, last) {
                (Blend::Outline(_), last) => {
                    let mut drawing = match last.as_ref().map(|side| &side.content) {
                        Some(SideContent::Drawing(drawing)) => drawing.clone(),
                        _ => old.own_drawing(ends.size, 1.0),
                    };
                    if interrupted.is_some() {
                        drawing.outline =
                            Outline::new(drawing.outline.figure.simplified(REFIT_ACCURACY), drawing.outline.size);
                    }
                    // Two looks cannot go on as one, so the picture that had both covers the change to the stronger.
                    if let Some(earlier) = drawing.earlier.take() {
                        sides.extend(last.map(|side| Side { is_brief: true, ..side }));
                        if earlier.weight > 0.5 {
                            (drawing.look.rule, drawing.look.pen) = (earlier.rule, earlier.pen);
                        }
                    }
                    ends.drawings = Some([drawing, new.own_drawing(ends.own_size, 1.0)].map(unlit_if_flat));
                }
                (Blend::Artwork, last) => {
                    let arriving = new.sides(None, ends.own_size, 1.0);
                    ends.artworks = last
                        .zip(arriving.last())
                        .map(|(from, to)| [old.artwork(&from, ends.size), new.artwork(to, ends.own_size)]);
                }
                (Blend::Pieces, last) => ends.glide = Some(glide::prepare(old, last, new, &morph.timing.animation)),
                (Blend::Children(pairs), Some(_)) => ends.children = old.leftovers(pairs),
                (Blend::Children(_) | Blend::Same | Blend::Fade, _) => {}
            }
            ends.fading = pruned(sides);
            ends.old_parent = morph.crosses_over.then(|| {
                let coordinates = old.coordinates();
                let anchor = old.units() * coordinates;
                OldParent {
                    to_screen: old.parent_to_canvas(true) * old.carry(anchor),
                    anchor,
                    coordinates,
                    opacity: old.crossing_opacity(),
                }
            });
            Arc::new(ends)
        })
    }
}

/// So that the faces of a solid come and go with its side.
fn unlit_if_flat(mut drawing: Drawing) -> Drawing {
    if drawing.outline.figure.details.is_none() {
        drawing.look.shading = 0.0;
    }
    drawing
}

/// Drops the faintest sides, and shares their weight among the others.
fn pruned(mut sides: Vec<Side>) -> Vec<Side> {
    let total = |sides: &[Side]| sides.iter().map(|side| side.weight).sum::<f64>();
    let (before, faintest) = (total(&sides), faintest_kept(sides.iter().map(|side| side.weight)));
    sides.retain(|side| side.weight >= faintest);
    let gain = before / total(&sides);
    sides.iter_mut().for_each(|side| side.weight *= gain);
    sides.shrink_to_fit();
    sides
}

impl Side {
    fn is_from(&self, old: InstanceId) -> bool {
        match self.content {
            SideContent::Instance(id, _) => {
                id == old && (self.is_rigid || self.transform == Affine::IDENTITY && self.clip.is_none())
            }
            SideContent::Drawing(_) | SideContent::Pieces(_) => true,
            SideContent::Artwork(_) => false,
        }
    }
}
