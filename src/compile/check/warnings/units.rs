//! Expressions that place a sprite by coordinates which mean something else where it is.

use crate::compile::build::TimelineBuilder;
use crate::source::{Code, Diagnostic, Span};
use crate::sprite::common::{POSITION, SPACE, Space};
use crate::sprite::layer::{RANGE, UNION};
use crate::timeline::{InstanceId, Timeline};
use crate::value::{FromValue, Input};

/// The layer whose coordinates a sprite is placed in, and whether those are a `range`. A group has none of its own.
fn coordinates(builder: &TimelineBuilder, sprite: InstanceId) -> (InstanceId, bool) {
    let mut inner = sprite;
    while let Some(layer) = builder[inner].parent {
        if !builder[layer].is_given(&UNION) {
            let is_on_screen = Space::from_value(builder.model(inner, &SPACE)) == Space::Screen;
            return (layer, builder[layer].is_given(&RANGE) && !is_on_screen);
        }
        inner = layer;
    }
    (Timeline::ROOT, false)
}

/// The warning for an expression at `span` that gives a sprite its `x` or `y` from these inputs.
pub fn mixed_units(builder: &TimelineBuilder, sprite: InstanceId, inputs: &[Input], span: Span) -> Option<Diagnostic> {
    let timeline = builder.timeline();
    let positions = inputs.iter().filter_map(|input| match input {
        Input::Property(other, prop) if POSITION.contains(prop) => {
            Some((*timeline.instances_of(*other).last()?, *prop))
        }
        _ => None,
    });
    let (other, prop) =
        positions.clone().find(|(other, _)| coordinates(builder, *other) != coordinates(builder, sprite))?;
    // An expression that also reads where one of their layers is converts by hand.
    let layers = || [sprite, other].into_iter().flat_map(|id| timeline.lineage(id).skip(1));
    if positions.clone().any(|(read, _)| read != other && layers().any(|layer| layer == read)) {
        return None;
    }
    let name = timeline.dotted_name(other);
    let message = format!("`{name}.{}` is in other coordinates than those that place this sprite", prop.name);
    let hint = if sprite == Timeline::CAMERA {
        format!("`follow: {name}` and `fit: {name}` work across layers and ranges")
    } else {
        format!("`above: {name}`, `below`, `leftOf`, `rightOf` and `around` work across layers and ranges")
    };
    Some(Diagnostic::warning(Code::BadValue, span, message).hint(hint))
}
