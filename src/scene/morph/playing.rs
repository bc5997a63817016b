//! The morph that a sprite is in, and the moments at which its two ends are read.

use std::sync::Arc;

use crate::motion::Ticks;
use crate::scene::SpriteView;
use crate::sprite::common::{DETACHED, VISIBLE};
use crate::timeline::{ActionIndex, Moment, Morph, MorphEnds, OldParent, Track};
use crate::value::lerp;

#[derive(Clone, Copy)]
pub struct Playing<'a> {
    pub morph: &'a Morph,
    /// Eased, so it may overshoot.
    pub progress: f64,
    /// Whether its delay is still running.
    pub is_waiting: bool,
}

/// A morph that is playing, with the two ends that its picture is made from.
pub(crate) struct Blending<'a> {
    pub playing: Playing<'a>,
    pub ends: Arc<MorphEnds>,
}

impl Playing<'_> {
    /// The weight of the new side.
    pub fn weight(self) -> f64 {
        self.progress.clamp(0.0, 1.0)
    }
}

impl<'a> SpriteView<'a> {
    /// The last of its morphs to have begun, which may be over.
    pub(crate) fn latest_morph(self) -> Option<&'a Morph> {
        let morphs = &self.instance.morphs;
        if morphs.is_empty() || self.view.is_model {
            return None;
        }
        morphs[..self.known(morphs, |morph| morph.timing.action)].last()
    }

    pub fn playing(self) -> Option<Playing<'a>> {
        let morph = self.latest_morph()?;
        let (animation, elapsed) = (&morph.timing.animation, self.elapsed(&morph.timing));
        (elapsed < animation.length()).then(|| Playing {
            morph,
            progress: self.view.sampler.progress(animation, elapsed).eased,
            is_waiting: elapsed < Ticks::ZERO,
        })
    }

    pub(crate) fn blending(self) -> Option<Blending<'a>> {
        self.playing().map(|playing| Blending { playing, ends: self.morph_ends(playing.morph) })
    }

    /// 1 if it is visible and attached, else 0. A morph fades between sides that differ, until a later action sets that.
    pub(crate) fn visibility(self, blending: Option<&Blending>) -> f64 {
        let own = f64::from(self.get(&VISIBLE) && !self.get(&DETACHED));
        let Some(Blending { playing, ends }) = blending else { return own };
        let is_set_later = |track: &Track| {
            let known = &track.segments[..self.known(&track.segments, |segment| segment.action)];
            known.last().is_some_and(|last| last.action > playing.morph.timing.action)
        };
        if [&VISIBLE, &DETACHED].into_iter().filter_map(|prop| self.instance.track(prop)).any(is_set_later) {
            return own;
        }
        lerp(ends.visibility, own, playing.weight())
    }

    /// The moment at which the old side of a morph is read.
    pub(crate) fn old_moment(self, morph: &Morph) -> Moment {
        self.view.sampler.timeline[morph.from]
            .left_at(Moment { ticks: morph.timing.begins, action: morph.timing.action })
    }

    /// The old side of a morph, as it was left.
    pub(crate) fn old_side(self, morph: &Morph) -> Self {
        let left = self.old_moment(morph);
        let waited = Moment { ticks: left.ticks + self.elapsed(&morph.timing).min(Ticks::ZERO), ..left };
        self.view.sampler.view(waited).sprite(morph.from)
    }

    /// This sprite as it will be when a morph ends, so that the morph's last frame is its picture then.
    pub(crate) fn arrived(self, morph: &Morph) -> Self {
        let (sampler, timing) = (self.view.sampler, &morph.timing);
        if timing.animation.is_endless() {
            return sampler.view(Moment { ticks: timing.begins, action: timing.action }).model().sprite(self.id);
        }
        let morphs = &self.instance.morphs;
        let next = morphs
            .get(morphs.partition_point(|other| other.timing.action <= timing.action))
            .map(|next| next.timing.action);
        let cut_short =
            next.or(self.instance.end.map(|end| end.action)).map_or(ActionIndex::END, ActionIndex::previous);
        let action = sampler
            .timeline
            .last_action_before(timing.end(), timing.action, self.instance.cycle)
            .min(cut_short)
            .max(timing.action);
        sampler.view(Moment { ticks: timing.end(), action }).sprite(self.id)
    }

    /// Where it came from and its progress, during a transition from another parent.
    pub(crate) fn old_parent(self) -> Option<(OldParent, f64)> {
        self.latest_morph().filter(|morph| morph.crosses_over)?;
        let playing = self.playing()?;
        Some((self.morph_ends(playing.morph).old_parent?, playing.progress))
    }

    /// The opacity that the layers around it give it, on its way from another parent too.
    pub(crate) fn crossing_opacity(self) -> f64 {
        let here = self.outer_opacity();
        self.old_parent()
            .map_or(here, |(old_parent, progress)| lerp(old_parent.opacity, here, progress.clamp(0.0, 1.0)))
    }
}
