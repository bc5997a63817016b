//! What may stand where in a file. Editors, the schema and the reference page are derived from this.

use super::Verb;
use crate::sprite::Pairing;
use crate::sprite::Sizing;
use crate::sprite::layer::BACKGROUND;
use crate::value::{Choice, Prop};

/// The kind of value that fits at a place. A sprite's forms carry the fields that it takes there besides its type's.
#[derive(Clone, Copy)]
pub enum Form {
    File,
    /// An action, or a list of them, or of such lists.
    Actions,
    /// What follows an action's colon.
    Body(&'static Verb),
    Payload(&'static [FieldDef]),
    /// What follows a type's colon.
    Primary(&'static [FieldDef]),
    Children(&'static [FieldDef]),
    /// The entries of a `set`.
    Changes,
    /// A list of such mappings, each of which may have notes.
    Steps,
    /// The values in `enter` or `exit`.
    Offstage,
    Camera,
    Defaults,
    Styles,
    Style,
    /// A mapping with these fields.
    Fields(&'static [FieldDef]),
    Animation,
    Easing,
    Value(&'static Prop),
    Words(&'static [&'static str]),
    SpriteNames,
    SpriteNamesOrAll,
    StyleNames,
    SnapshotName,
    FileName,
    /// A mapping from names of the story's own to the names of files.
    NamedFiles,
    /// The name of a built-in theme, or of a file.
    Theme,
    Any,
}

/// The declaration of a field that is not a sprite's property.
#[derive(Clone, Copy)]
pub struct FieldDef {
    pub name: &'static str,
    pub doc: &'static str,
    pub form: Form,
}

pub const fn field(name: &'static str, form: Form, doc: &'static str) -> FieldDef {
    FieldDef { name, doc, form }
}

impl From<&'static Prop> for FieldDef {
    fn from(prop: &'static Prop) -> Self {
        field(prop.name, Form::Value(prop), prop.doc)
    }
}

pub const SWITCH: &[&str] = &["true", "false"];
pub const PAINT: Form = Form::Value(&BACKGROUND.prop);

pub const WITH: FieldDef =
    field("with", Form::Animation, "How it is animated: a duration, a var such as `$smooth`, a tween or a spring.");
pub const ENTER: FieldDef =
    field("enter", Form::Offstage, "The values that a new sprite comes in from. The default is `{opacity: 0}`.");
pub const EXIT: FieldDef =
    field("exit", Form::Offstage, "The values that a sprite leaves toward. The default is `{opacity: 0}`.");
pub const STEP_NOTES: FieldDef = field("notes", Form::Any, "The speaker's notes for the stop that shows this step.");
pub const STEPS: FieldDef = field(
    "steps",
    Form::Steps,
    "A list of changes, each made after a stop of its own. `item` reveals one item a stop.",
);
pub const SIZING: FieldDef =
    field("sizing", Form::Words(Sizing::NAMES), "How the picture gets from the old box to the new.");
pub const PAIRING: FieldDef = field(
    "pairing",
    Form::Words(Pairing::NAMES),
    "`outline` morphs by outline whatever has one, `points` pairs two shapes' points in the order written, and `none` only fades.",
);
pub const STYLE: FieldDef =
    field("style", Form::StyleNames, "The style, or the list of styles, whose fields are taken in. A later one wins.");

/// The fields that mean the same in every action and payload that has them.
pub const SHARED_FIELDS: [FieldDef; 7] = [WITH, ENTER, EXIT, STEPS, SIZING, PAIRING, STYLE];
