//! The fields that fit at each place, gathered from the declarations of files, verbs and types.

use crate::compile::syntax::{FieldDef, Form, Operand, SHARED_FIELDS, STEPS, STYLE, SWITCH, Verb, field};
use crate::compile::{HEADER_FIELDS, VERBS};
use crate::motion::ColorSpace;
use crate::source::{Node, Span};
use crate::sprite::camera::CAMERA;
use crate::sprite::layer::LAYER;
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
    field("fit", Form::SpriteNames, "The sprite, or the list of sprites, that the camera frames."),
    field("padding", Form::Any, "The room that `fit` leaves around them, in pixels."),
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
    let examples = prop.doc.split('`').skip(1).step_by(2);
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
