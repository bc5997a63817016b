//! Starting and ending what places a sprite by others: `along`, `around`, `above` and the like.

use super::TimelineBuilder;
use super::write::With;
use crate::source::Span;
use crate::sprite::attachment::{ATTACHMENTS, DRIVEN, drivers, is_attached};
use crate::sprite::common::HEADING;
use crate::timeline::{Aim, InstanceId, Timeline};
use crate::value::{Prop, Target, Value};

impl TimelineBuilder {
    /// Whether an attachment such as `along` holds a sprite.
    pub fn is_attached_by(&self, id: InstanceId, attachment: &Prop) -> bool {
        is_attached(self.timeline[id].target(attachment))
    }

    pub(super) fn is_attached(&self, id: InstanceId) -> bool {
        ATTACHMENTS.iter().any(|attachment| self.is_attached_by(id, attachment))
    }

    /// Whether a property has its value from an attachment.
    pub(super) fn is_driven(&self, id: InstanceId, prop: &Prop) -> bool {
        matches!(self.timeline[id].target(prop), Target::Live(live) if live.is_from_attachment())
    }

    /// Lets the attachments that were written at `span` drive a sprite. `is_given` names what was written with them.
    pub(super) fn attach(&mut self, id: InstanceId, is_given: impl Fn(&'static Prop) -> bool, with: With, span: Span) {
        let instance = &self.timeline[id];
        for driver in drivers(instance.identity, |prop| instance.target(prop)) {
            if !(driver.yields && is_given(driver.prop)) {
                self.write(id, driver.prop, Target::Live(driver.live), with, span);
            }
        }
    }

    /// Ends a sprite's attachments, and leaves it where its model has it. Later writes of this action may move it.
    pub(super) fn release(&mut self, id: InstanceId, with: With) {
        // `fit` drives the camera without being a property.
        if !self.is_attached(id) && id != Timeline::CAMERA {
            return;
        }
        let left =
            |prop: &'static Prop| if *prop == *HEADING { Target::Derived } else { Target::Const(self.model(id, prop)) };
        let driven = DRIVEN.into_iter().filter(|prop| self.is_driven(id, prop));
        for (prop, target) in driven.map(|prop| (prop, left(prop))).collect::<Vec<_>>() {
            self.aim(id, prop, Aim::Own(target), with);
        }
        for attachment in ATTACHMENTS {
            if self.is_attached_by(id, attachment) {
                self.aim(id, attachment, Aim::Own(Target::Const(Value::None)), with);
            }
        }
    }
}
