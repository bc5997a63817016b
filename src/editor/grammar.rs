//! What may stand where. Properties and actions declare themselves; this adds the fields that hold them together.

use crate::compile::{HEADER_FIELDS, Verb};
use crate::geometry::Pairing;
use crate::motion::ColorSpace;
use crate::source::{Node, Span};
use crate::sprite::camera::CAMERA;
use crate::sprite::layer::{BACKGROUND, LAYER};
use crate::sprite::{KINDS, Kind, Sizing};
use crate::value::expr::is_name;
use crate::value::{Choice, PairForm, Prop, Type};

/// The names of the fields that a payload takes, where it stands, besides those of its type.
pub type Extras = &'static [&'static str];

pub const OF_A_CHILD: Extras = &["steps"];
pub const ON_A_SLIDE: Extras = &["with", "enter", "exit", "sizing", "pairing", "steps"];

#[derive(Clone, Copy)]
pub enum Form {
    File,
    /// An action, or a list of them, or of such lists.
    Actions,
    /// What follows an action's colon.
    Body(&'static Verb),
    Payload(Extras),
    /// What follows a type's colon.
    Primary(Extras),
    Children(Extras),
    /// The entries of a `set`, or a list of such mappings.
    Changes,
    /// The values in `enter` or `exit`.
    Extremes,
    Camera,
    Defaults,
    Styles,
    Style,
    Animation,
    Easing,
    Value(&'static Prop),
    Words(&'static [&'static str]),
    SpriteNames,
    StyleNames,
    SnapshotName,
    FileName,
    Any,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub doc: &'static str,
    pub form: Form,
}

const fn field(name: &'static str, form: Form, doc: &'static str) -> Field {
    Field { name, doc, form }
}

const SWITCH: &[&str] = &["true", "false"];
const SIZING: Form = Form::Words(Sizing::NAMES);
const PAINT: Form = Form::Value(&BACKGROUND.prop);

/// The fields that mean the same in every action and payload that has them.
pub static SHARED: [Field; 7] = [
    field("with", Form::Animation, "How it is animated: a duration, a var such as `$smooth`, a tween or a spring."),
    field("enter", Form::Extremes, "The values that a new sprite comes in from. The default is `{opacity: 0}`."),
    field("exit", Form::Extremes, "The values that a sprite leaves toward. The default is `{opacity: 0}`."),
    field(
        "steps",
        Form::Changes,
        "A list of changes, each made after a stop of its own. `item` reveals one item a stop.",
    ),
    field("sizing", SIZING, "How the picture gets from the old box to the new."),
    field("pairing", Form::Words(Pairing::NAMES), "`points` pairs two outlines' points in the order written."),
    field("style", Form::StyleNames, "The style, or the list of styles, whose fields are taken in. A later one wins."),
];

static OF_ONE_VERB: [(&str, Field); 14] = [
    ("transition", field("from", Form::SpriteNames, "The sprite that is hidden.")),
    ("transition", field("to", Form::SpriteNames, "The sprite that is shown.")),
    ("motion", field("along", Form::SpriteNames, "The route: a shape, or path data.")),
    ("motion", field("from", Form::Any, "The fraction of the route at which it starts, by default 0.")),
    ("motion", field("to", Form::Any, "The fraction of the route at which it ends, by default 1.")),
    ("motion", field("orient", Form::Words(SWITCH), "Whether the sprite turns with the route.")),
    ("slide", field("children", Form::Children(ON_A_SLIDE), "The sprites that it shows, by name, back to front.")),
    ("slide", field("notes", Form::Any, "The speaker's notes.")),
    ("slide", field("camera", Form::Camera, "The camera's properties. Without them it returns home.")),
    ("slide", field("background", PAINT, "The paint of the canvas during this slide.")),
    ("for", field("in", Form::Any, "A count, or a list.")),
    ("for", field("do", Form::Actions, "The actions of each round.")),
    ("for", field("index", Form::Any, "A name for the position in the list, from 0.")),
    ("for", field("stagger", Form::Any, "Runs the rounds side by side, each starting this much later.")),
];

pub static ANIMATION: [Field; 8] = [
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

pub static FRAMING: [Field; 2] = [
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

impl From<&'static Prop> for Field {
    fn from(prop: &'static Prop) -> Self {
        field(prop.name, Form::Value(prop), prop.doc)
    }
}

pub fn header() -> impl Iterator<Item = Field> {
    let form = |name| match name {
        "foreground" => PAINT,
        "defaults" => Form::Defaults,
        "styles" => Form::Styles,
        "sizing" => SIZING,
        "children" => Form::Children(&[]),
        "story" => Form::Actions,
        _ => Form::Any,
    };
    HEADER_FIELDS.into_iter().map(move |(name, doc)| field(name, form(name), doc))
}

/// All that a file may give: its header, and the properties of its layer.
pub fn file_fields() -> impl Iterator<Item = Field> {
    header().chain(LAYER.props().map(Field::from))
}

pub fn verb_fields(verb: &'static Verb) -> impl Iterator<Item = Field> {
    let own = OF_ONE_VERB.iter().filter(|(owner, _)| *owner == verb.name).map(|(_, field)| field);
    let known = own.chain(&SHARED);
    verb.fields.iter().filter_map(move |name| known.clone().find(|field| field.name == *name).copied())
}

/// What an action's colon is followed by, if that is more than its own fields.
pub fn operand(verb: &'static Verb) -> Option<Form> {
    Some(match verb.name {
        "create" | "morph" => Form::Payload(verb.fields),
        "set" => Form::Changes,
        "destroy" | "detach" | "attach" | "wait" | "snapshot" => Form::SpriteNames,
        "restore" => Form::SnapshotName,
        "parallel" => Form::Actions,
        "include" => Form::FileName,
        "pause" => Form::Any,
        _ => return None,
    })
}

pub fn extra_fields(extras: Extras) -> impl Iterator<Item = Field> {
    SHARED.into_iter().filter(move |field| field.name == "style" || extras.contains(&field.name))
}

pub fn payload_fields(kind: &'static Kind, extras: Extras) -> impl Iterator<Item = Field> {
    let children = field("children", Form::Children(OF_A_CHILD), "The sprites in it, by name, back to front.");
    kind.is_layer().then_some(children).into_iter().chain(kind.props().map(Field::from)).chain(extra_fields(extras))
}

pub fn camera_fields() -> impl Iterator<Item = Field> {
    CAMERA.props().map(Field::from).chain(FRAMING)
}

/// Every property of every type. Several have one name.
pub fn all_props() -> impl Iterator<Item = &'static Prop> {
    KINDS.iter().flat_map(|kind| kind.props())
}

/// A style may serve any payload or a slide.
pub fn style_fields() -> impl Iterator<Item = Field> {
    let of_slides = OF_ONE_VERB.iter().filter(|(owner, _)| *owner == "slide").map(|(_, field)| *field);
    all_props().map(Field::from).chain(SHARED).chain(of_slides)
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
    use crate::compile::{Options, VERBS, compile};
    use crate::source::Overlays;

    #[test]
    fn every_field_of_every_action_is_described() {
        for verb in VERBS {
            assert_eq!(verb_fields(verb).map(|field| field.name).collect::<Vec<_>>(), verb.fields);
            assert!(operand(verb).is_some() || !verb.fields.is_empty(), "{}", verb.name);
        }
    }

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
