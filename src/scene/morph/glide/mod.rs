//! Morphs in which words, tokens and marks glide to their new places.
//!
//! A morph is planned once. Its pieces are measured (`measure`) and paired (`pairing`). Pairs that would run into
//! each other are sent round on an arc or parted (`motions`), or slim down if they are bars (`passing`). Then `schedule`
//! times the travel and each fade, so that what leaves is gone before anything reaches it, and what arrives waits until
//! its place is clear. A frame only plays the motions (`play`).

mod between;
mod collision;
mod curl;
mod follow;
mod lines;
mod measure;
mod motions;
mod pairing;
mod passing;
mod play;
mod schedule;
mod terms;
mod travel;

use kurbo::{Affine, Point, Size, Vec2};
use rustc_hash::FxHashMap;

pub(crate) use self::follow::carried;
use self::measure::{Comparison, extent_of_glyphs, font_size};
pub(crate) use self::play::play;
pub(crate) use self::travel::mapping;
use super::mixing::faintest_kept;
use crate::display::transform_all;
use crate::motion::Animation;
use crate::scene::SpriteView;
use crate::scene::sample::sprite_view::SpriteProps;
use crate::sprite::common::{ANCHOR, REVEAL};
use crate::sprite::{Piece, Sheet};
use crate::timeline::{ActionIndex, Faded, Glide, Morph, Side, SideContent, Zoom};
use crate::value::{Prop, Props, lerp, overridden};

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
        // What a `set` changes along with the content has its final value here. The glide gets it there, and it would
        // lag if its track did so too.
        let final_value = |prop: &'static Prop| {
            let segments = self.instance.track(prop).map_or(&[][..], |track| &track.segments);
            let is_set_too = *prop != *REVEAL
                && segments.binary_search_by_key(&morph.timing.action, |segment| segment.action).is_ok();
            is_set_too.then(|| arrived.value(prop))
        };
        self.painted(&overridden(&now, final_value), size, true)
    }

    fn painted(self, props: &dyn Props, size: Size, apart: bool) -> Vec<Piece> {
        let mut sheet = Sheet::new(apart);
        if let Some(picture) = self.instance.kind.picture() {
            (picture.paint)(props, size, &mut sheet);
        }
        sheet.pieces
    }
}

/// Plans the way from `side`, which is what `old` shows, to `new` as it will be at the end.
pub(crate) fn prepare(old: SpriteView, side: Option<Side>, new: SpriteView, animation: &Animation) -> Glide {
    let sizes = [old.size(), new.size()];
    let mut leaving = side.map(|side| taken_apart(old, &side)).unwrap_or_default();
    let arriving = new.pieces(sizes[1], 1.0, true);
    let is_rigid = new.instance.kind.picture().is_some_and(|picture| picture.rigid);
    let anchor = old.get(&ANCHOR).lerp(new.get(&ANCHOR), 0.5);
    let zoom = is_rigid.then(|| Zoom::between(&leaving, &arriving, sizes, anchor));
    let into_new_box = zoom.map_or(Affine::IDENTITY, |zoom| zoom.at(0.0, sizes[0] - sizes[1]).inverse());
    leaving.iter_mut().for_each(|faded| faded.piece.transform(into_new_box));
    let boxes = [into_new_box.transform_rect_bbox(sizes[0].to_rect()), sizes[1].to_rect()];
    let both = Comparison::new(&leaving, &arriving);
    let mut motions = motions::motions(&both, pairing::pair(&both), (!is_rigid).then_some(boxes));
    // A chart's marks keep pace with its box.
    let timing = schedule::schedule(&both, &mut motions, animation, is_rigid);
    if is_rigid {
        schedule::keep_in_box(&both, &mut motions, animation, timing, boxes);
    }
    Glide { keys: arriving.iter().map(|piece| piece.key).collect(), old: leaving, motions, timing, zoom }
}

/// The pieces of a side, in the sprite's box. Of those that earlier morphs left fading, only the strongest stay.
fn taken_apart(sprite: SpriteView, side: &Side) -> Vec<Faded> {
    let mut pieces: Vec<Faded> = if let SideContent::Pieces(pieces) = &side.content {
        let mut strongest: FxHashMap<ActionIndex, f64> = FxHashMap::default();
        for Faded { weight, generation, .. } in pieces.iter() {
            strongest.entry(*generation).and_modify(|most| *most = most.max(*weight)).or_insert(*weight);
        }
        let faintest = faintest_kept(strongest.values().copied());
        pieces.iter().filter(|faded| strongest[&faded.generation] >= faintest).cloned().collect()
    } else {
        let solid = |piece| Faded { weight: 1.0, generation: ActionIndex::START, piece };
        sprite.pieces(side.size, 1.0, true).into_iter().map(solid).collect()
    };
    pieces.iter_mut().for_each(|faded| faded.piece.transform(side.transform));
    pieces
}

impl Piece {
    fn transform(&mut self, transform: Affine) {
        if transform == Affine::IDENTITY {
            return;
        }
        self.frame = transform.transform_rect_bbox(self.frame);
        self.pivot = self.pivot.map(|pivot| transform * pivot);
        self.baseline = self.baseline.map(|baseline| transform * baseline);
        self.em *= transform.determinant().abs().sqrt();
        transform_all(&mut self.items, transform);
    }
}

impl Glide {
    /// From the pieces to a box that is `larger` than the new side's, at a `time` with this eased `progress`.
    pub(crate) fn placement(&self, animation: &Animation, time: f64, progress: f64, larger: Size) -> Affine {
        let Some(zoom) = self.zoom else { return Affine::IDENTITY };
        zoom.at(if zoom.follows_travel { self.timing.progress(animation, time).along } else { progress }, larger)
    }
}

impl Zoom {
    /// A spring may overshoot, but never turns a text over.
    const LEAST: f64 = 1e-6;

    fn between(old: &[Faded], new: &[Piece], [old_size, new_size]: [Size; 2], anchor: Vec2) -> Self {
        let at_anchor = |size: Size| Vec2::new(anchor.x * size.width, anchor.y * size.height);
        let old = || old.iter().map(|faded| &faded.piece);
        let unscaled =
            Self { from: 1.0, center: Point::ZERO, anchor, follows_travel: old_size.width == new_size.width };
        let Some((old_em, new_em)) = font_size(old()).zip(font_size(new.iter())).filter(|(old, new)| old != new) else {
            return unscaled;
        };
        let Some((from, to)) = extent_of_glyphs(old()).zip(extent_of_glyphs(new.iter())) else { return unscaled };
        let (from, held) = (from + at_anchor(new_size - old_size), at_anchor(new_size));
        // It zooms about the edge or the middle that the two texts have in common, which is not the anchor if a text
        // is aligned in a wider box.
        let common = |from: [f64; 2], to: [f64; 2], held: f64| {
            let places = [0.0, 0.5, 1.0].map(|share| [from, to].map(|[low, high]| lerp(low, high, share)));
            let cost = |[old, new]: &[f64; 2]| (old - new).abs() + 0.2 * (new - held).abs();
            places.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).map_or(held, |[old, new]| old.midpoint(new))
        };
        let center = Point::new(
            common([from.x0, from.x1], [to.x0, to.x1], held.x),
            common([from.y0, from.y1], [to.y0, to.y1], held.y),
        );
        Self { from: (old_em / new_em).clamp(Self::LEAST, Self::LEAST.recip()), center, ..unscaled }
    }

    /// From the new side's box to one that is `larger` than that.
    fn at(self, progress: f64, larger: Size) -> Affine {
        Affine::scale_about(lerp(self.from, 1.0, progress).max(Self::LEAST), self.center)
            .then_translate(Vec2::new(self.anchor.x * larger.width, self.anchor.y * larger.height))
    }
}
