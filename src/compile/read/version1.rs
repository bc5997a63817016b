//! The names that the first version of the format had. A story may use any other name for its own things, so a type or
//! a field that came later gives way to them. These lists never grow.

use super::fields::Fields;
use crate::source::Node;
use crate::sprite::{Kind, kind_named};
use crate::value::Type;

type Words = &'static [&'static str];

const STRUCTURAL: Words = &["children", "style", "with", "sizing", "pairing", "enter", "exit", "steps"];
#[rustfmt::skip]
const VISUAL: Words = &[
    "x", "y", "w", "h", "anchor", "rotation", "skew", "scale", "opacity", "visible", "z", "keep", "blend", "blur",
    "shadow", "space", "reveal", "along", "at", "orient", "grow",
];
#[rustfmt::skip]
const SHAPE: Words = &[
    "fill", "fillRule", "stroke", "strokeWidth", "cap", "join", "miterLimit", "dash", "dashOffset", "startArrow",
    "endArrow", "trimStart", "trimEnd", "trimOffset", "trimMode",
];
const TEXT: Words = &["color", "font", "fontSize", "weight", "italic", "lineHeight", "letterSpacing", "revealBy"];
#[rustfmt::skip]
const LAYER: Words = &[
    "background", "radius", "clip", "mask", "maskMode", "layout", "gap", "padding", "align", "justify", "columns",
    "range", "axes",
];
#[rustfmt::skip]
const CHART: Words = &[
    "data", "kind", "label", "series", "range", "colors", "format", "stacked", "horizontal", "values", "legend",
    "inner", "decimal", "color", "font", "fontSize",
];

/// The names of types, and the lists of their properties.
const TYPES: &[(Words, &[Words])] = &[
    (&["circle", "ellipse", "triangle", "diamond", "heart"], &[VISUAL, SHAPE]),
    (&["rect"], &[VISUAL, SHAPE, &["radius"]]),
    (&["polygon"], &[VISUAL, SHAPE, &["sides"]]),
    (&["star"], &[VISUAL, SHAPE, &["points", "inner"]]),
    (&["donut"], &[VISUAL, SHAPE, &["inner"]]),
    (&["pie", "arc"], &[VISUAL, SHAPE, &["start", "sweep"]]),
    (&["cube", "cylinder", "chevron"], &[VISUAL, SHAPE, &["depth"]]),
    (&["arrow"], &[VISUAL, SHAPE, &["head", "shaft"]]),
    (&["cross"], &[VISUAL, SHAPE, &["thickness"]]),
    (&["callout"], &[VISUAL, SHAPE, &["radius", "tail", "tailAt"]]),
    (&["path"], &[VISUAL, SHAPE, &["path", "viewBox"]]),
    (&["line"], &[VISUAL, SHAPE, &["line", "curve", "gap"]]),
    (&["plot"], &[VISUAL, SHAPE, &["plot", "over"]]),
    (&["text"], &[VISUAL, TEXT, &["text", "align"]]),
    (&["markdown"], &[VISUAL, TEXT, &["markdown", "align"]]),
    (&["code"], &[VISUAL, TEXT, &["code", "language", "theme", "lineNumbers", "highlight"]]),
    (&["math"], &[VISUAL, &["math", "color", "colors", "fontSize", "revealBy"]]),
    (&["image"], &[VISUAL, &["image", "fit", "radius"]]),
    (&["svg"], &[VISUAL, &["svg", "fit", "radius", "color"]]),
    (&["chart"], &[VISUAL, CHART]),
    (&["table"], &[VISUAL, &["data", "columns", "format", "decimal", "color", "font", "fontSize"]]),
    (&["shader"], &[VISUAL, &["shader", "uniforms", "radius"]]),
    (&["layer"], &[VISUAL, LAYER]),
    (&["value"], &[&["value"]]),
];

fn lists(lists: &[Words], name: &str) -> bool {
    lists.iter().any(|list| list.contains(&name))
}

/// The properties that a type had, if there was such a type.
fn props_of(type_name: &str) -> Option<&'static [Words]> {
    TYPES.iter().find(|(names, _)| names.contains(&type_name)).map(|(_, props)| *props)
}

pub fn had_type(name: &str) -> bool {
    props_of(name).is_some()
}

/// Whether a param cannot have this name. One that is named like a later field of a layer hides that field.
pub fn is_reserved(name: &str) -> bool {
    lists(&[STRUCTURAL, VISUAL, LAYER], name)
}

/// Drops the fields that a style holds for other types, where this type has since gained a property of the same name.
///
/// A style with a chart's `label` could always be given to a `rect`, which must not start to show it. A sprite that
/// uses anything newer is from no such story, and keeps all of its fields.
pub fn pass_over_styled(kind: &Kind, fields: &mut Fields) {
    if !fields.0.iter().any(|field| field.is_styled) {
        return;
    }
    let Some(props) = props_of(kind.name()) else { return };
    let was_own = |name: &str| lists(props, name) || lists(&[STRUCTURAL], name);
    let mut others = fields.0.iter().filter(|field| !was_own(&field.entry.key));
    if others.all(|field| field.is_styled && suited_some_type(&field.entry.key, &field.entry.value)) {
        fields.0.retain(|field| was_own(&field.entry.key));
    }
}

/// Whether some type had a property of this name that could take this value.
fn suited_some_type(name: &str, value: &Node) -> bool {
    let mut owners = TYPES.iter().filter(|(_, props)| lists(props, name));
    owners.any(|(names, _)| match kind_named(names[0]).and_then(|kind| kind.prop(name)) {
        // A word that is new, such as `shrink` for `fit`, is meant for the new property.
        Some(prop) if matches!(prop.ty, Type::Choice(_)) => {
            prop.ty.read(value).is_ok() || value.text().is_some_and(|text| text.contains('$'))
        }
        _ => true,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_type_still_has_the_properties_that_it_had() {
        for (names, props) in TYPES {
            for name in *names {
                let kind = kind_named(name).unwrap();
                let lost: Vec<_> =
                    props.iter().flat_map(|list| *list).filter(|prop| kind.prop(prop).is_none()).collect();
                assert!(lost.is_empty(), "{name}: {lost:?}");
            }
        }
    }
}
