//! Starting and ending the runs of clips, sounds and voices.

use super::TimelineBuilder;
use crate::assets::media::Excerpt;
use crate::motion::Ticks;
use crate::sprite::media::RUN;
use crate::timeline::{Aim, InstanceId, MediaRun, Moment, RunEnd};
use crate::value::{FromValue, Target, Value};

/// What the stops that are still to come have been given.
#[derive(Default)]
pub(super) struct Narration {
    /// For the next stop.
    voice: Option<Excerpt>,
    hold: Option<Ticks>,
    /// For each stop of the present slide.
    slide_hold: Option<Ticks>,
}

impl TimelineBuilder {
    fn run_of(&self, id: InstanceId) -> Option<usize> {
        Option::<f64>::from_value(self.model(id, &RUN)).map(|index| index as usize)
    }

    /// Brings the runs of the sprites that the action has touched in line with what those play now.
    pub(super) fn update_runs(&mut self) {
        // A replacement comes after the sprite that it replaces.
        for index in 0..self.transaction.touched.len() {
            let id = self.transaction.touched[index];
            if self.timeline[id].kind.may_play() {
                self.update_run(id);
            }
        }
    }

    fn update_run(&mut self, id: InstanceId) {
        let (now, own) = (self.now, self.run_of(id));
        if let Some(end) = self.timeline[id].end {
            if let Some(run) = own.filter(|_| end.action == now.action) {
                self.timeline.runs[run].end = Some(RunEnd { moment: now, gone: end.last.ticks });
            }
            return;
        }
        let excerpt = self.with_model(id, |sprite| sprite.instance.kind.excerpt(&sprite.props()));
        let replaced = self.timeline.instances_of(self.timeline[id].identity).iter().rfind(|other| **other < id);
        let latest = own.or_else(|| self.run_of(*replaced.filter(|_| self.is_new(id))?));
        let goes_on = |run: &usize| {
            let run = &self.timeline.runs[*run];
            Some(&run.excerpt) == excerpt.as_ref() && run.end.is_none_or(|end| end.moment.ticks == now.ticks)
        };
        let kept = latest.filter(goes_on);
        let runs = &mut self.timeline.runs;
        if let Some(run) = own {
            runs[run].end = Some(RunEnd { moment: now, gone: now.ticks });
        }
        if let Some(run) = kept {
            runs[run].end = None;
        }
        let run = kept.or_else(|| {
            runs.push(MediaRun { excerpt: excerpt?, instance: Some(id), start: now, end: None, is_story_time: false });
            Some(runs.len() - 1)
        });
        if run != own {
            let value = run.map_or(Value::None, |run| Value::Number(run as f64));
            self.timeline[id].track_mut(&RUN).jump(now.action, now.ticks, Aim::Own(Target::Const(value)));
        }
    }

    /// Makes what a sprite plays story time, and says when it ends. One that loops is left as it is.
    pub fn await_run(&mut self, id: InstanceId) -> Option<Ticks> {
        let run = self.run_of(id)?;
        let run = &mut self.timeline.runs[run];
        let end = run.start.ticks + run.excerpt.length()?;
        run.is_story_time = true;
        Some(end)
    }

    /// Whether the next stop has a voice.
    pub fn has_voice(&self) -> bool {
        self.narration.voice.is_some()
    }

    /// Gives a voice to a slide's first stop, and a hold to all of its stops.
    pub fn narrate_slide(&mut self, voice: Option<Excerpt>, slide_hold: Option<Ticks>) {
        self.narration = Narration { voice, hold: None, slide_hold };
    }

    pub fn narrate_stop(&mut self, voice: Option<Excerpt>, hold: Option<Ticks>) {
        self.narration.voice = voice.or(self.narration.voice.take());
        self.narration.hold = hold;
    }

    /// The run of the voice and the hold of a stop that is about to be added at a moment.
    pub(super) fn take_narration(&mut self, stop: Moment) -> (Option<usize>, Option<Ticks>) {
        let after = |moment: Moment| Moment { action: moment.action.next(), ..moment };
        let timeline = &mut self.timeline;
        let voice = self.narration.voice.take().map(|excerpt| {
            let start = timeline.stops.last().map(|before| after(before.moment)).unwrap_or_default();
            let end = Some(RunEnd { moment: after(stop), gone: stop.ticks });
            timeline.runs.push(MediaRun { excerpt, instance: None, start, end, is_story_time: false });
            timeline.runs.len() - 1
        });
        (voice, self.narration.hold.take().or(self.narration.slide_hold))
    }
}
