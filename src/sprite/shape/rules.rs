//! What every shape starts with and inherits, and when it cannot be trimmed.

use super::label::{self, LABEL, STAYS_ROUND};
use super::look::{DASH, TRIM_MODE};
use super::{FILL, STROKE, Shape, TRIM, path};
use crate::source::{Code, Diagnostic, Result};
use crate::sprite::common::{FOREGROUND, SIZE};
use crate::sprite::{Edited, Initial, NewSprite, OwnBox, Replacement};
use crate::value::{Paint, Prop, Target, Value};

impl Shape {
    pub(in crate::sprite) fn add_initial_values(&self, new: &NewSprite, initial: &mut Initial) {
        let foreground = || Value::Paint(new.foreground.clone());
        if self.is_open && new.lacks(&STROKE) {
            initial.push((&STROKE, foreground()));
        }
        if !new.lacks(&LABEL) {
            initial.push((&FOREGROUND, foreground()));
        }
        if *new.type_entry.key == *"circle" && SIZE.iter().any(|side| new.lacks(side)) {
            initial.push((&STAYS_ROUND, Value::Switch(true)));
        }
        if new.lacks(&FILL) {
            // An absent fill is a value too, which a morph passes on.
            let is_filled = !self.is_open && new.lacks(&STROKE);
            initial.push((&FILL, if is_filled { foreground() } else { Value::Paint(Paint::None) }));
        }
        (self.initial_values)(new, initial);
    }

    pub(in crate::sprite) fn own_box(&self, new: &Replacement) -> OwnBox {
        let is_placed = !self.is_preset() && !new.is_given(&path::VIEW_BOX);
        OwnBox { is_placed, is_sized: false, hugs: self.is_preset() && (new.is_given(&LABEL) || (new.had)(&LABEL)) }
    }

    /// An open shape takes neither a fill nor the lack of a stroke.
    pub(in crate::sprite) fn inherits(&self, prop: &Prop, old: &Target) -> bool {
        !self.is_open || *prop != *FILL && !(*prop == *STROKE && old.is_const(&Value::Paint(Paint::None)))
    }

    pub(in crate::sprite) fn check(&self, shape: &dyn Edited) -> Vec<Diagnostic> {
        let mut faults = label::check(shape);
        faults.extend(self.check_trimmed(shape).err());
        faults
    }

    fn check_trimmed(&self, shape: &dyn Edited) -> Result<()> {
        if !TRIM.iter().any(|prop| shape.has_track(prop)) {
            return Ok(());
        }
        if !matches!(shape.target(&DASH), Target::Derived | Target::Const(Value::None)) {
            let hint = "draw a dashed stroke on with `reveal` instead, or give it `dash: none`";
            return Err(trim_error(shape, Code::TrimDash, &DASH, "a trimmed shape cannot be dashed", hint));
        }
        (self.check_trim)(shape)
    }
}

/// The error for a shape that the property `cause` keeps from being trimmed.
pub(super) fn trim_error(
    shape: &dyn Edited,
    code: Code,
    cause: &'static Prop,
    message: &str,
    hint: &str,
) -> Diagnostic {
    let mode_is_way_out = ![Code::TrimDash, Code::TrimEmpty].contains(&code);
    if shape.is_unsure(cause) || mode_is_way_out && shape.has_missed(&TRIM_MODE) {
        return Diagnostic::consequence();
    }
    let span = shape.place(|prop| prop == cause).or_else(|| shape.place(|prop| TRIM.contains(&prop)));
    Diagnostic::error(code, span.unwrap_or(shape.written()[0].1), message).hint(hint)
}
