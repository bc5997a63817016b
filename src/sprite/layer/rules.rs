//! When a layer is a group, a canvas or a layout, and what it may clip and mask with.

use kurbo::Vec2;

use super::{AXES, CLIP, LAYER, LAYOUT, Layout, MASK, RANGE, UNION};
use crate::source::{Code, Diagnostic, Result};
use crate::sprite::attachment::AROUND;
use crate::sprite::common::{COLOR, H, W};
use crate::sprite::{Edited, Initial, NewSprite, OwnBox, Replacement};
use crate::value::{FromValue, Prop, Target, Value};

pub fn add_initial_values(new: &NewSprite, initial: &mut Initial) -> Result<()> {
    let refuse = |message, hint| Err(new.type_entry.key_node().invalid(message).hint(hint));
    if Layout::from_value((new.model)(&LAYOUT)) == Layout::None && new.lacks(&AROUND) {
        match (new.lacks(&W), new.lacks(&H)) {
            (true, true) if new.lacks(&RANGE) => initial.push((&UNION, Value::Pair(Vec2::ZERO))),
            (false, false) => {}
            _ => {
                let hint = "give it both, as in `layer: 400x300`; with neither, and no `range`, it is a group";
                return refuse("this layer needs both `w` and `h`", hint);
            }
        }
    }
    if !new.lacks(&RANGE) {
        // For its axes. A story cannot name it, because `color` is a usual name for a param.
        initial.push((&COLOR, Value::Paint(new.foreground.clone())));
    } else if !new.lacks(&AXES) && (new.model)(&AXES) != Value::None {
        return refuse("this layer has `axes` but no `range`", "give it one, as in `range: [[-5, 5], [0, 10]]`");
    }
    Ok(())
}

/// A file says for itself how large it is, and so do the children of a group, or of a layout that hugged them.
pub fn own_box(new: &Replacement) -> OwnBox {
    let lays_out = new.is_given(&LAYOUT) || !new.is_file && (new.had)(&LAYOUT);
    let is_canvas = if lays_out {
        (new.had)(&LAYOUT)
    } else {
        let has = |prop: &Prop| new.is_given(prop) || (new.had)(prop);
        new.is_given(&W) || !new.is_file && (new.is_given(&H) || has(&RANGE) || has(&AROUND))
    };
    OwnBox { is_placed: !lays_out && !is_canvas, is_sized: new.is_file || !is_canvas, hugs: lays_out }
}

pub fn inherits(prop: &Prop, old: &Target, new: &Replacement) -> bool {
    let names_old_child = *prop == *CLIP && matches!(old, Target::Const(Value::Text(_)));
    // A file says for itself what its layer looks like.
    let is_up_to_file = new.is_file && LAYER.own.contains(&prop);
    !names_old_child && !is_up_to_file
}

pub fn check(layer: &dyn Edited) -> Result<()> {
    for &(prop, span) in layer.written().iter().filter(|(prop, _)| **prop == *CLIP || **prop == *MASK) {
        let Target::Const(Value::Text(name)) = layer.target(prop) else { continue };
        if layer.child(name, span)?.shape().is_none() && *prop == *CLIP {
            let message = format!("`{name}` is not a shape, so it cannot clip");
            return Err(Diagnostic::error(Code::BadValue, span, message).hint("use it as a `mask` instead"));
        }
    }
    Ok(())
}
