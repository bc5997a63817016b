//! Choosing how one picture turns into another.

use crate::geometry::PointOrder;
use crate::scene::SpriteView;
use crate::sprite::layer::RANGE;
use crate::sprite::shape::trim_of;
use crate::sprite::{Body, Pairing, Primary, Sizing};
use crate::timeline::Blend;
use crate::value::{Change, Prop, Target};

pub(super) struct MorphMethod {
    /// Never `Auto`.
    pub sizing: Sizing,
    pub blend: Blend,
    /// The properties that have to go from their old values to their new, because the picture follows from those.
    pub blended_props: Vec<&'static Prop>,
}

impl MorphMethod {
    pub fn between(old: SpriteView, new: SpriteView, sizing: Sizing, pairing: Pairing, crosses_over: bool) -> Self {
        let plain = |sizing, blend| Self { sizing, blend, blended_props: Vec::new() };
        if matches!(sizing, Sizing::Auto | Sizing::Resize) && morph_as_artworks(old, new, pairing) {
            return plain(Sizing::Resize, Blend::Artwork);
        }
        let sizing = if sizing == Sizing::Auto { preferred_sizing(old, new) } else { sizing };
        if sizing != Sizing::Resize || pairing == Pairing::None {
            return plain(sizing, Blend::Fade);
        }
        let order = if pairing == Pairing::Points { PointOrder::Written } else { PointOrder::Best };
        match (blend(old, new, order), blended_props(old, new).filter(|_| pairing != Pairing::Outline)) {
            // The points of another parent mean something else here, so only their order can be kept.
            (Blend::Outline(_), Some(_)) if crosses_over => plain(sizing, Blend::Outline(Some(PointOrder::Written))),
            (Blend::Outline(_), Some(blended_props)) => Self { sizing, blend: Blend::Outline(None), blended_props },
            (blend, _) => plain(sizing, blend),
        }
    }
}

/// Whether two sprites morph by the outlines of their paths or glyphs. Two shapes have a simpler way to do so.
fn morph_as_artworks(old: SpriteView, new: SpriteView, pairing: Pairing) -> bool {
    let kinds = [old, new].map(|side| side.instance.kind);
    if pairing == Pairing::None || !kinds.iter().all(|kind| kind.may_have_outlines()) {
        return false;
    }
    // The picture that such a morph leaves when it is interrupted is nothing but outlines.
    let is_under_way = old.playing().is_some_and(|playing| matches!(playing.morph.blend, Blend::Artwork));
    let is_asked_for = pairing == Pairing::Outline;
    let have_pieces = kinds.iter().all(|kind| kind.picture().is_some_and(|picture| picture.family.is_some()));
    let has_better_way =
        kinds.iter().all(|kind| kind.shape().is_some()) || have_pieces && !is_asked_for || have_same_content(old, new);
    let suits =
        |side: SpriteView| side.instance.kind.outlines(&side.props()).is_some_and(|it| it.are_few || is_asked_for);
    // Words that are fading through other words would show at once as outlines, which do not give way to those.
    let is_fading_text = old.playing().is_some_and(|playing| matches!(playing.morph.blend, Blend::Fade))
        && kinds[0].picture().is_some_and(|picture| picture.family.is_some());
    (is_under_way || !has_better_way && !is_fading_text && suits(old)) && suits(new)
}

/// Whether two sprites of one type agree in the properties that have no values in between.
fn have_same_content(old: SpriteView, new: SpriteView) -> bool {
    let kind = new.instance.kind;
    old.instance.kind == kind
        && kind.own.iter().filter(|prop| prop.change != Change::Interpolate).all(|prop| old.own(prop) == new.own(prop))
}

/// The live properties of two sprites that have values in between, if their primary is one, as those of lines are.
fn blended_props(old: SpriteView, new: SpriteView) -> Option<Vec<&'static Prop>> {
    let Primary::Prop(primary) = new.instance.kind.primary else { return None };
    let blends =
        |prop: &&Prop| [old, new].iter().all(|side| matches!(side.target(prop), Target::Live(live) if live.blends()));
    // A picture that is on its way from another outline is not what its primary says.
    let is_own_picture = old.playing().is_none_or(|playing| matches!(playing.morph.blend, Blend::Outline(None)));
    (blends(&primary) && is_own_picture).then(|| new.instance.kind.own.iter().copied().filter(blends).collect())
}

fn preferred_sizing(old: SpriteView, new: SpriteView) -> Sizing {
    let preference = |sprite: SpriteView| match (&sprite.instance.origin, sprite.instance.kind.picture()) {
        (Some(origin), _) => origin.sizing,
        (None, picture) => picture.map_or(Sizing::Auto, |picture| picture.sizing),
    };
    let kind = new.instance.kind;
    let is_one_picture = old.instance.kind == kind
        && matches!(kind.primary, Primary::Prop(primary) if old.own(primary) == new.own(primary));
    let preferred = [new, old].map(preference).into_iter().find(|sizing| *sizing != Sizing::Auto && !is_one_picture);
    preferred.unwrap_or(Sizing::Resize)
}

/// How two sprites blend under `resize`.
fn blend(old: SpriteView, new: SpriteView, order: PointOrder) -> Blend {
    let under_way = old.playing().map(|playing| &playing.morph.blend);
    match (&old.instance.kind.body, &new.instance.kind.body) {
        (Body::Shape(_), Body::Shape(_)) => {
            let is_trimmed = [old, new].iter().any(|side| !trim_of(&side.props()).is_whole());
            let is_live =
                |side: SpriteView| {
                    side.instance.kind.own.iter().any(|prop| {
                        prop.change == Change::Morph && matches!(side.instance.target(prop), Target::Live(_))
                    })
                };
            let needs_alignment = matches!(under_way, Some(Blend::Outline(Some(_))))
                || old.instance.kind != new.instance.kind
                || is_live(new)
                || !have_same_content(old, new);
            if is_trimmed && old.id != new.id { Blend::Fade } else { Blend::Outline(needs_alignment.then_some(order)) }
        }
        // Children could not travel between pixels and other units.
        (Body::Layer, Body::Layer) if old.get(&RANGE).is_some() == new.get(&RANGE).is_some() => {
            Blend::Children(Vec::new())
        }
        (Body::Picture(from), Body::Picture(to)) if from.family.is_some() && from.family == to.family => Blend::Pieces,
        (Body::Picture(_), Body::Picture(_))
            if matches!(under_way, None | Some(Blend::Same)) && have_same_content(old, new) =>
        {
            Blend::Same
        }
        (Body::Nothing, Body::Nothing) => Blend::Same,
        _ => Blend::Fade,
    }
}
