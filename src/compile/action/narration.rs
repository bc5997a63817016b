//! `voice` and `hold`, which a `slide` and a `pause` both take.

use crate::assets::media::Excerpt;
use crate::compile::Compiler;
use crate::compile::check::budget::within_limit;
use crate::compile::read::fields::Field;
use crate::compile::syntax::{FieldDef, Form, field};
use crate::motion::Ticks;
use crate::source::Result;
use crate::sprite::media::{SOUND_FILE, media_in};
use crate::timeline::Timeline;
use crate::value::read;

pub const VOICE: FieldDef = field(
    "voice",
    Form::Value(&SOUND_FILE.prop),
    "A sound file that starts with the step that leads to this stop. A video holds until it ends, and `present` leaves it out.",
);
pub const HOLD: FieldDef = field("hold", Form::Any, "How long a video stays at this stop, in place of `--hold`.");

impl Compiler {
    /// A mistake in either is reported, and leaves the rest of the action as it is.
    pub(super) fn narration(&mut self, voice: Option<Field>, hold: Option<Field>) -> (Option<Excerpt>, Option<Ticks>) {
        let voice = voice.filter(|field| !field.entry.value.is_null()).and_then(|Field { entry, scope, .. }| {
            let target = SOUND_FILE.ty.target(&entry.value, &mut self.reader(&scope, Timeline::ROOT));
            let target = target.map_err(|error| self.report(error, &scope)).ok()?;
            media_in(&target).cloned().map(Excerpt::whole)
        });
        let hold = hold.and_then(|field| self.hold(&field).map_err(|error| self.report(error, &field.scope)).ok());
        (voice, hold)
    }

    fn hold(&mut self, Field { entry, scope, .. }: &Field) -> Result<Ticks> {
        within_limit(read::duration(&self.once(&entry.value, scope)?)?, entry.value.span)
    }
}
