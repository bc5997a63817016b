//! Sprites whose names are gone, while their pictures leave.

use crate::scene::{SpriteView, View};
use crate::timeline::{ActionIndex, Instance, Moment};
use crate::value::{Input, Live};

fn ended_by(instance: &Instance) -> Option<ActionIndex> {
    instance.end.map(|end| end.action)
}

impl<'a> SpriteView<'a> {
    /// Whether it lost its name only because its layer did, and so still has its place there.
    pub(crate) fn leaves_with_parent(self) -> bool {
        let ended = ended_by(self.instance);
        ended.is_some() && self.parent().is_some_and(|parent| ended_by(parent.instance) == ended)
    }

    /// Where one of its live values is read. What a slide sends off does not see that slide, so it keeps its number and
    /// all else that it showed. It still follows what it points at, and what its own `exit` changes.
    pub(super) fn view_for(self, live: &dyn Live, written_by: ActionIndex) -> View<'a> {
        let timeline = self.view.sampler.timeline;
        let Some(ended) =
            ended_by(self.instance).filter(|ended| (written_by.next()..=self.view.moment.action).contains(ended))
        else {
            return self.view;
        };
        let then = Moment { action: ended, ..self.view.moment };
        if timeline.slide_at(then).is_none_or(|slide| timeline.slides[slide].start.action != ended) {
            return self.view;
        }
        let mut inputs = Vec::new();
        live.inputs(&mut inputs);
        let is_followed = |input: &Input| match *input {
            Input::Outline(_) => true,
            Input::Property(sprite, _) => {
                timeline.instances_of(sprite).last().is_some_and(|last| ended_by(&timeline[*last]) == Some(ended))
            }
            Input::Time => false,
        };
        if inputs.iter().any(is_followed) { self.view } else { self.view.at(then.before()) }
    }
}
