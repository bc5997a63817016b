//! The fields that fit at each place, gathered from the declarations of files, verbs and types.

use crate::compile::syntax::{FieldDef, Form, Operand, PAINT, SHARED_FIELDS, STEPS, STYLE, SWITCH, Verb, field};
use crate::compile::{HEADER_FIELDS, VERBS};
use crate::motion::ColorSpace;
use crate::source::{Node, Span};
use crate::sprite::attachment::FOLLOW;
use crate::sprite::camera::CAMERA;
use crate::sprite::common::SHADOW;
use crate::sprite::layer::{AXES, LAYER};
use crate::sprite::{KINDS, Kind};
use crate::value::expr::is_name;
use crate::value::{PairForm, Prop, Type};

/// The fields that a payload takes, where it stands, besides those of its type.
pub type ExtraFields = &'static [FieldDef];

pub static ANIMATION: [FieldDef; 8] = [
    field("tween", Form::Any, "The duration of an eased animation."),
    field(
        "easing",
        Form::Easing,
        "A tween's curve: a name, a CSS function, or four Bézier numbers. The default is `ease-in-out`.",
    ),
    field("repeat", Form::Words(&["forever"]), "How often a tween plays in all, or `forever`."),
    field("yoyo", Form::Words(SWITCH), "Whether every second round of a tween runs backwards."),
    field("spring", Form::Any, "The period of a spring. It keeps the velocity that a property has."),
    field("bounce", Form::Any, "How much a spring overshoots, from -1 to just below 1. The default is 0."),
    field("delay", Form::Any, "How long the earlier motion goes on before this one starts."),
    field("colorSpace", Form::Words(ColorSpace::NAMES), "Where colours are mixed. The default is `oklab`."),
];

pub static FRAMING: [FieldDef; 2] = [
    field("fit", Form::Value(&FOLLOW.prop), "The target, or the list of targets, that the camera frames."),
    field("padding", Form::Any, "The room that `fit` leaves around them, in pixels."),
];

pub static GRADIENT_FIELDS: [FieldDef; 6] = [
    field("stops", Form::Any, "Two colours or more, each perhaps with a position: `[red, gold 30%, blue]`."),
    field("from", Form::Any, "The point at which a linear gradient starts, in pixels from the top left of the box."),
    field("to", Form::Any, "The point at which it ends."),
    field("center", Form::Any, "The centre of a radial gradient."),
    field("radius", Form::Any, "Its radius, in pixels."),
    field("focus", Form::Any, "The point that has its first colour. The default is the centre."),
];

pub static SHADOW_FIELDS: [FieldDef; 4] = [
    field("x", Form::Any, "How far to the right it falls. The default is 0."),
    field("y", Form::Any, "How far down it falls. The default is 8."),
    field("blur", Form::Any, "Its blur radius, as in CSS. The default is 24."),
    field("color", Form::Any, "Its colour. The default is black, 45% opaque."),
];

pub static AXES_FIELDS: [FieldDef; 6] = [
    field("x", Form::Any, "The title of the axis across."),
    field("y", Form::Any, "The title of the axis up."),
    field("ticks", Form::Any, "The step between ticks, such as `0.5` or `pi/2`, or a pair of steps for x and y."),
    field("grid", Form::Words(SWITCH), "Whether lines cross the layer at the ticks. The default is `true`."),
    field("color", Form::Any, "The colour of the axes and their labels."),
    field("fontSize", Form::Any, "Of the labels. The default is 18."),
];

/// Only some types have the last two.
pub static PART_FIELDS: [FieldDef; 5] = [
    field("color", PAINT, "The paint of the part. `none` gives it its own back."),
    field("opacity", Form::Any, "The opacity of the part, from 0 to 1."),
    field("scale", Form::Any, "How much larger the part is drawn. Nothing else moves."),
    field("fill", PAINT, "In a diagram, the paint inside the part."),
    field("stroke", PAINT, "In a diagram, the paint of the part's line."),
];

/// The var that a story with a `theme` has, and its members.
pub static CANVAS: [(&str, &str); 4] = [
    ("canvas", "The size of the canvas, as constants."),
    ("canvas.w", "The width of the canvas."),
    ("canvas.h", "The height of the canvas."),
    ("canvas.unit", "1 on a canvas of 1280x720, and more on a larger one."),
];

/// What an expression can read besides vars and sprites.
pub static BUILTINS: [(&str, &str); 8] = [
    ("time", "The story's time in seconds. It runs on while the player holds at a stop."),
    ("self", "The layer of the enclosing file, as in `self.w`."),
    ("camera", "The camera, as in `camera.zoom`."),
    ("slide.number", "The number of the present slide, from 1."),
    ("slide.count", "How many slides the story has."),
    ("pi", "Half a turn, in radians."),
    ("tau", "A whole turn, in radians."),
    ("e", "The base of the natural logarithm."),
];

/// All that a file may give: its header, and the properties of its layer.
pub fn file_fields() -> impl Iterator<Item = FieldDef> {
    HEADER_FIELDS.iter().copied().chain(LAYER.props().map(FieldDef::from))
}

pub fn verb_fields(verb: &'static Verb) -> impl Iterator<Item = FieldDef> {
    verb.fields.iter().copied()
}

/// The verbs whose fields a style may give.
pub fn styled_verbs() -> impl Iterator<Item = &'static Verb> {
    VERBS.iter().copied().filter(|verb| matches!(verb.operand, Operand::StyledFields))
}

pub fn extra_fields(extras: ExtraFields) -> impl Iterator<Item = FieldDef> {
    let fits = move |shared: &FieldDef| extras.iter().chain([&STYLE]).any(|extra| extra.name == shared.name);
    SHARED_FIELDS.into_iter().filter(fits)
}

pub fn is_shared(field: &FieldDef) -> bool {
    SHARED_FIELDS.iter().any(|shared| shared.name == field.name)
}

pub fn payload_fields(kind: &'static Kind, extras: ExtraFields) -> impl Iterator<Item = FieldDef> {
    let children = field("children", Form::Children(&[STEPS]), "The sprites in it, by name, back to front.");
    kind.is_layer().then_some(children).into_iter().chain(kind.props().map(FieldDef::from)).chain(extra_fields(extras))
}

pub fn camera_fields() -> impl Iterator<Item = FieldDef> {
    CAMERA.props().map(FieldDef::from).chain(FRAMING)
}

/// The fields of a property whose value can be a mapping of them.
pub fn value_fields(prop: &Prop) -> &'static [FieldDef] {
    match prop.ty {
        Type::Paint => &GRADIENT_FIELDS,
        _ if *prop == *SHADOW => &SHADOW_FIELDS,
        _ if *prop == *AXES => &AXES_FIELDS,
        _ => &[],
    }
}

/// What can be set on a part of a sprite of this type.
pub fn part_fields(kind: &Kind) -> &'static [FieldDef] {
    if kind.part_hook().is_some_and(|hook| hook.has_fills) { &PART_FIELDS } else { &PART_FIELDS[..3] }
}

/// Every property of every type. Several have one name.
pub fn all_props() -> impl Iterator<Item = &'static Prop> {
    KINDS.iter().flat_map(|kind| kind.props())
}

/// A style may serve any payload or a slide.
pub fn style_fields() -> impl Iterator<Item = FieldDef> {
    let of_verbs = styled_verbs().flat_map(verb_fields).filter(|field| !is_shared(field));
    all_props().map(FieldDef::from).chain(SHARED_FIELDS).chain(of_verbs)
}

/// The words that a property takes. Where a function reads it, they are the examples in its documentation.
pub fn words(prop: &Prop) -> Vec<&'static str> {
    let examples = prop.doc.split('`').skip(1).step_by(2).filter(|example| !example.starts_with('['));
    match prop.ty {
        Type::Choice(names) => names.to_vec(),
        Type::Switch => SWITCH.to_vec(),
        Type::Pair(PairForm::Anchor) => PairForm::ANCHORS.to_vec(),
        Type::Paint => vec!["none"],
        Type::Plain(read) => examples.filter(|word| read(&Node::computed(Span::default(), *word)).is_ok()).collect(),
        Type::Linked(_) => {
            examples.filter(|word| is_name(word) && all_props().all(|other| other.name != *word)).collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::{Options, compile};
    use crate::source::Overlays;

    #[test]
    fn the_compiler_knows_the_fields_and_the_builtins_described_here() {
        let diagnostics = |text: &str| {
            let options = Options { overlays: Overlays::of("story.yaml".as_ref(), text), ..Options::default() };
            compile("story.yaml".as_ref(), &options).report.diagnostics
        };
        let listed = |with: &str| {
            let hint = diagnostics(&format!("- set@camera: {{x: 1, with: {{{with}: 1s, q: 1}}}}"))[0].hint.clone();
            hint.trim_start_matches("its fields are ").split(", ").map(str::to_owned).collect::<Vec<_>>()
        };
        let known: std::collections::BTreeSet<_> = [listed("tween"), listed("spring")].concat().into_iter().collect();
        assert_eq!(known, ANIMATION.iter().map(|field| field.name.to_owned()).collect());
        for (name, _) in BUILTINS {
            let member = if ["self", "camera"].contains(&name) { ".x" } else { "" };
            assert!(diagnostics(&format!("- create@n: {{value: $({name}{member})}}")).is_empty(), "{name}");
        }
    }
}
