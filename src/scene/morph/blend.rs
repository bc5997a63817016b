//! The picture of a morph, as a weighted list of sides.

use kurbo::{Affine, Rect, Size, Vec2};
use smallvec::{SmallVec, smallvec};

use super::glide;
use super::playing::{Blending, Playing};
use crate::scene::SpriteView;
use crate::sprite::Sizing;
use crate::timeline::{Blend, Side, SideContent};

/// Strokes stick out of their box. So that cutting them off is no jump, a clip is this many pixels wider at either end
/// of a morph, and closes in over this share of the way.
const OVERHANG: f64 = 16.0;
const OVERHANG_LASTS: f64 = 0.08;

pub(crate) type Sides = SmallVec<[Side; 1]>;

impl SpriteView<'_> {
    /// Its picture in a box of this size. The weights add up to 1, and the last side is its own.
    pub(crate) fn sides(self, blending: Option<&Blending>, size: Size, reveal: f64) -> Sides {
        let is_rigid = self.instance.kind.picture().is_some_and(|picture| picture.rigid);
        let own = |content, size| Side {
            weight: 1.0,
            is_brief: false,
            is_rigid,
            content,
            size,
            transform: Affine::IDENTITY,
            clip: None,
        };
        let itself = SideContent::Instance(self.id, self.view.moment);
        let Some(&Blending { playing, ref ends }) = blending else { return smallvec![own(itself, size)] };
        let Playing { morph, progress, .. } = playing;
        if playing.is_waiting {
            let old = self.old_side(morph);
            return stacker::maybe_grow(128 << 10, 2 << 20, || old.sides(old.blending().as_ref(), size, reveal));
        }
        let left = 1.0 - playing.weight();
        let slack = OVERHANG * (1.0 - left.min(playing.weight()) / OVERHANG_LASTS).max(0.0);
        let clip = (morph.sizing == Sizing::Clip).then(|| size.to_rect().inflate(slack, slack));
        let fit =
            |side: Side, from: Size| side.refitted(from, size, self.anchor_in(size - from), morph.sizing).clipped(clip);
        let fade = |side: &Side| Side {
            weight: side.weight * if side.is_brief { left.powi(6) } else { left },
            ..side.clone()
        };
        let mut sides: Sides = ends.fading.iter().map(|side| fit(fade(side), ends.size)).collect();
        let own = match (&morph.blend, &ends.glide) {
            (Blend::Outline(_), _) => {
                own(SideContent::Drawing(self.blended_drawing(playing, ends, size, reveal)), size)
            }
            (Blend::Artwork, _) => own(SideContent::Artwork(self.blended_artwork(playing, ends, size, reveal)), size),
            (_, Some(glide)) => {
                let new = self.arriving_pieces(morph, ends.own_size, reveal);
                let time = morph.timing.animation.fraction(self.elapsed(&morph.timing));
                let pieces = glide::play(glide, new, &morph.timing, time, playing.weight(), size);
                let transform = glide.placement(&morph.timing.animation, time, progress, size - ends.own_size);
                Side { transform, ..own(SideContent::Pieces(pieces), size) }
            }
            _ => fit(own(itself, ends.own_size), ends.own_size),
        };
        let weight = 1.0 - sides.iter().map(|side| side.weight).sum::<f64>();
        sides.push(Side { weight, ..own });
        sides
    }
}

impl Side {
    /// This side of a box of size `from`, in a box of size `to`. `shift` keeps it on the anchor.
    fn refitted(self, from: Size, to: Size, shift: Vec2, sizing: Sizing) -> Self {
        let fills_box = self.size == from && self.transform == Affine::IDENTITY && self.clip.is_none();
        let factor = |from: f64, to: f64| if from > 1e-9 { to / from } else { 1.0 };
        let change = match sizing {
            Sizing::Resize | Sizing::Auto if self.is_rigid => Affine::translate(shift),
            Sizing::Resize | Sizing::Auto if fills_box && matches!(self.content, SideContent::Instance(..)) => {
                return Self { size: to, ..self };
            }
            Sizing::Clip | Sizing::None => Affine::translate(shift),
            Sizing::Resize | Sizing::Auto | Sizing::Scale => {
                let stretch = Affine::scale_non_uniform(factor(from.width, to.width), factor(from.height, to.height));
                // An axis of no extent cannot be stretched, so it stays on the anchor.
                stretch.then_translate(Vec2::new(
                    if from.width > 1e-9 { 0.0 } else { shift.x },
                    if from.height > 1e-9 { 0.0 } else { shift.y },
                ))
            }
        };
        Self {
            transform: change * self.transform,
            clip: self.clip.map(|clip| change.transform_rect_bbox(clip)),
            ..self
        }
    }

    fn clipped(self, to: Option<Rect>) -> Self {
        Self { clip: [self.clip, to].into_iter().flatten().reduce(|a, b| a.intersect(b)), ..self }
    }
}
