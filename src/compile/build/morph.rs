//! Setting up the way from one picture to another, for `morph`, `transition` and animated changes of content.

use std::sync::Arc;

use super::TimelineBuilder;
use super::morph_method::MorphMethod;
use crate::motion::Animation;
use crate::source::{Code, Diagnostic, Result, Span};
use crate::sprite::common::{BOX, PLACEMENT, POSITION, PRESENCE, SPACE};
use crate::sprite::layer::{LAYOUT, ORIGIN};
use crate::sprite::shape::TRIM;
use crate::sprite::{Kind, Pairing, Sizing};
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
        let MorphMethod { sizing, mut blend, blended_props } = self.with_view(|view| {
            let (old, new) = (view.at(self.now.before()).sprite(old), view.sprite(new));
            MorphMethod::between(old, new, options.sizing, options.pairing, crosses_over)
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
        for prop in blended_props {
            self.seed(new, prop, Aim::Follow(old), &options.animation, true);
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
        self.changes += 1;
        let track = self.timeline[id].track_mut(prop);
        let aim = track.resumed(now.ticks);
        track.jump(now.action, now.ticks, from);
        track.animate(now, aim, animation, in_morph);
    }
}
