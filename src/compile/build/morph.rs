//! Setting up the way from one picture to another, for `morph`, `transition` and animated changes of content.

use std::sync::Arc;

use super::TimelineBuilder;
use crate::geometry::Pairing;
use crate::motion::Animation;
use crate::scene::SpriteView;
use crate::source::{Code, Diagnostic, Result, Span};
use crate::sprite::common::{BOX, PLACEMENT, POSITION, PRESENCE, SPACE};
use crate::sprite::layer::{LAYOUT, ORIGIN, RANGE};
use crate::sprite::shape::{TRIM, trim_of};
use crate::sprite::{Body, Kind, Primary, Sizing};
use crate::timeline::{Aim, Blend, InstanceId, Memo, Morph, Timing};
use crate::value::{Change, Prop, Target, Value};

#[derive(Clone)]
pub struct MorphOptions {
    pub animation: Arc<Animation>,
    pub sizing: Sizing,
    pub pairing: Pairing,
}

impl MorphOptions {
    pub fn new(animation: &Arc<Animation>, span: Span) -> Result<Self> {
        if animation.returns() {
            return Err(Diagnostic::error(Code::BadValue, span, "a morph has to end on its new picture")
                .hint("give `yoyo` an odd `repeat`, or `forever`"));
        }
        Ok(Self { animation: animation.clone(), sizing: Sizing::Auto, pairing: Pairing::Auto })
    }
}

impl TimelineBuilder {
    /// Makes `new` start from the picture that `old` has now. The two are one instance when only its content changes.
    pub fn morph(&mut self, old: InstanceId, new: InstanceId, options: &MorphOptions) {
        let crosses_over = self.with_view(|view| {
            let (old, new) = (view.at(self.now.before()).sprite(old), view.sprite(new));
            let is_on_its_way = old.playing().is_some_and(|playing| playing.morph.crosses_over);
            is_on_its_way || old.instance.parent != new.instance.parent || old.get(&SPACE) != new.get(&SPACE)
        });
        self.touch(new, Some(&options.animation));
        self.morph_pair(old, new, options, crosses_over);
    }

    fn morph_pair(&mut self, old: InstanceId, new: InstanceId, options: &MorphOptions, crosses_over: bool) {
        let (sizing, mut blend, blended_prop) = self.with_view(|view| {
            let (old, new) = (view.at(self.now.before()).sprite(old), view.sprite(new));
            let sizing = if options.sizing == Sizing::Auto { preferred_sizing(old, new) } else { options.sizing };
            let blend = if sizing == Sizing::Resize { blend(old, new, options.pairing) } else { Blend::Fade };
            match (blend, blended_primary(old, new)) {
                // The points of another parent mean something else here, so only their order can be kept.
                (Blend::Outline(_), Some(_)) if crosses_over => (sizing, Blend::Outline(Some(Pairing::Points)), None),
                (Blend::Outline(_), Some(primary)) => (sizing, Blend::Outline(None), Some(primary)),
                (blend, _) => (sizing, blend, None),
            }
        });
        let (was, kind) = (self.timeline[old].kind, self.timeline[new].kind);
        let shares_look = old != new && matches!(blend, Blend::Outline(_) | Blend::Children(_) | Blend::Same);
        let is_look = |prop: &&Prop| {
            prop.change == Change::Interpolate && !PLACEMENT.contains(prop) && !TRIM.contains(prop) && was.has(prop)
        };
        let placement = if old == new { &BOX[..] } else { PLACEMENT };
        let look = kind
            .props()
            .chain(kind.is_layer().then_some(&ORIGIN.prop))
            .filter(|prop| shares_look && (is_look(prop) || **prop == *ORIGIN));
        for prop in placement.iter().copied().filter(|_| kind.is_visual()).chain(look) {
            if !self.is_already_there(old, new, prop, crosses_over) {
                self.seed(new, prop, Aim::Follow(old), &options.animation, true);
            }
        }
        if let Some(primary) = blended_prop {
            self.seed(new, primary, Aim::Follow(old), &options.animation, true);
        }
        if let Blend::Children(pairs) = &mut blend {
            *pairs = self.morph_children(old, self.names.children(new), options);
            if self.timeline[new].track(&LAYOUT).is_some() {
                self.transaction.reflows.insert(0, (new, old, options.animation.clone()));
            }
        }
        let timing = Timing::new(self.now, &options.animation);
        let [was_laid_out, is_laid_out] = [old, new].map(|id| self.with_model(id, |sprite| sprite.is_laid_out()));
        let is_same = self.timeline[old].identity == self.timeline[new].identity;
        let changes_layout = if is_same { was_laid_out != is_laid_out } else { was_laid_out || is_laid_out };
        self.touch(new, None);
        self.timeline[new].morphs.push(Morph {
            timing,
            from: old,
            sizing,
            blend,
            crosses_over,
            ends: Memo::default(),
            stretch_gap: changes_layout.then(Memo::default),
        });
    }

    /// Pairs children by name, and fades in the rest of the new ones. The rest of the old ones are the morph's to fade.
    pub(super) fn morph_children(
        &mut self,
        old: InstanceId,
        children: Vec<InstanceId>,
        options: &MorphOptions,
    ) -> Vec<(InstanceId, InstanceId)> {
        let mut pairs = Vec::new();
        for child in children {
            let instance = &self.timeline[child];
            match self.namesake(old, &instance.name, instance.kind) {
                Some(namesake) => {
                    self.morph_pair(namesake, child, &MorphOptions { sizing: Sizing::Auto, ..options.clone() }, false);
                    pairs.push((namesake, child));
                }
                None => {
                    self.seed(child, &PRESENCE, Aim::Own(Target::Const(Value::Number(0.0))), &options.animation, true)
                }
            }
        }
        pairs
    }

    /// The child of a layer that one of this name and type would pair with.
    pub fn namesake(&self, layer: InstanceId, name: &str, kind: &Kind) -> Option<InstanceId> {
        self.names.get(layer, name).filter(|child| self.timeline[*child].kind.is_visual() == kind.is_visual())
    }

    /// Whether a property needs no way there, because both sides rest at one value.
    fn is_already_there(&self, old: InstanceId, new: InstanceId, prop: &'static Prop, crosses_over: bool) -> bool {
        let (was, is) = (&self.timeline[old], &self.timeline[new]);
        if old == new {
            return is.is_given(prop);
        }
        match [was, is].map(|instance| {
            (instance.track(prop).is_none_or(|track| track.is_settled(self.now.ticks)), instance.target(prop))
        }) {
            [(true, Target::Const(from)), (true, Target::Const(to))] => from == to,
            [(true, Target::Derived), (true, Target::Derived)] if POSITION.contains(&prop) => {
                let is_centred =
                    |id| !self.with_model(id, |sprite| sprite.is_placed_by_content() || sprite.is_laid_out());
                !crosses_over && was.parent == is.parent && is_centred(old) && is_centred(new)
            }
            [(true, Target::Derived), (true, Target::Derived)] => !BOX.contains(&prop),
            _ => false,
        }
    }

    /// Sends a property from `from` to where it was heading anyway.
    pub fn seed(&mut self, id: InstanceId, prop: &'static Prop, from: Aim, animation: &Arc<Animation>, in_morph: bool) {
        let now = self.now;
        self.touch(id, None);
        let track = self.timeline[id].track_mut(prop);
        let aim = track.resumed(now.ticks);
        track.jump(now.action, now.ticks, from);
        track.animate(now, aim, animation, in_morph);
    }
}

/// Whether two sprites of one type agree in the properties that have no values in between.
fn have_same_content(old: SpriteView, new: SpriteView) -> bool {
    let kind = new.instance.kind;
    old.instance.kind == kind
        && kind.own.iter().filter(|prop| prop.change != Change::Interpolate).all(|prop| old.own(prop) == new.own(prop))
}

/// The primary of two sprites of one type, if it has values in between, as those of lines and plots do.
fn blended_primary(old: SpriteView, new: SpriteView) -> Option<&'static Prop> {
    let Primary::Prop(primary) = new.instance.kind.primary else { return None };
    let blends = |side: SpriteView| matches!(side.target(primary), Target::Live(live) if live.blends());
    // A picture that is on its way from another outline is not what its primary says.
    let is_own_picture = old.playing().is_none_or(|playing| matches!(playing.morph.blend, Blend::Outline(None)));
    (blends(old) && blends(new) && is_own_picture).then_some(primary)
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
fn blend(old: SpriteView, new: SpriteView, pairing: Pairing) -> Blend {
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
            let needs_pairing = matches!(under_way, Some(Blend::Outline(Some(_))))
                || old.instance.kind != new.instance.kind
                || is_live(new)
                || !have_same_content(old, new);
            if is_trimmed && old.id != new.id { Blend::Fade } else { Blend::Outline(needs_pairing.then_some(pairing)) }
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
