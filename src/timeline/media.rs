//! When clips, animated images, sounds and voices play.

use super::{Aim, InstanceId, Moment, Segment, Timeline};
use crate::assets::media::Excerpt;
use crate::motion::Ticks;
use crate::sprite::media::VOLUME;
use crate::value::Value;

/// One playing of a file, from its start. A sprite hands its run on to a replacement that plays the same.
#[derive(Debug)]
pub struct MediaRun {
    pub excerpt: Excerpt,
    /// The sprite that began it. A stop's voice has none.
    pub instance: Option<InstanceId>,
    pub start: Moment,
    pub end: Option<RunEnd>,
    /// Whether a `wait` names it. It then stands still while the story holds.
    pub is_story_time: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct RunEnd {
    /// Its sound fades from here.
    pub moment: Moment,
    pub gone: Ticks,
}

impl MediaRun {
    pub fn is_voice(&self) -> bool {
        self.instance.is_none()
    }

    /// Whether there is anything to hear of it.
    pub fn has_sound(&self, with_voices: bool) -> bool {
        self.excerpt.media.audio.is_some() && (with_voices || !self.is_voice())
    }
}

impl Timeline {
    /// Whether a run is a clip or an animated image.
    pub fn is_seen(&self, run: &MediaRun) -> bool {
        run.instance.is_some_and(|id| self[id].kind.is_visual())
    }

    pub fn has_sound(&self, with_voices: bool) -> bool {
        self.runs.iter().any(|run| run.has_sound(with_voices) && !self.is_silenced(run))
    }

    /// Whether a run is a `sound` sprite or a voice.
    pub fn is_only_heard(&self, run: &MediaRun) -> bool {
        run.has_sound(true) && !self.is_seen(run) && !self.is_silenced(run)
    }

    /// Whether the `volume` of a run's sprite is never anything but 0.
    fn is_silenced(&self, run: &MediaRun) -> bool {
        let is_zero = |segment: &Segment| matches!(&segment.aim, Aim::Own(aim) if aim.is_const(&Value::Number(0.0)));
        let is_silent =
            |id: &InstanceId| self[*id].track(&VOLUME).is_some_and(|track| track.segments.iter().all(is_zero));
        run.instance.is_some_and(|id| self.instances_of(self[id].identity).iter().all(is_silent))
    }
}
