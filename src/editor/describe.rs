//! Declarations in words, as Markdown.

use super::grammar::words;
use crate::compile::syntax::Verb;
use crate::source::number_text;
use crate::sprite::{Kind, Primary};
use crate::value::{Change, PairForm, Prop, Type, Unit, Value};

pub fn quoted(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

/// What a property takes. Nothing where only its own documentation can say.
pub fn takes(prop: &Prop) -> String {
    let unit = |unit| match unit {
        Unit::Plain | Unit::Length => "number",
        Unit::Pixels => "pixels",
        Unit::Degrees => "degrees",
        Unit::Fraction | Unit::Trim => "fraction",
    };
    match prop.ty {
        Type::Number(own) => unit(own).to_owned(),
        Type::Count { least } => format!("whole number from {least}"),
        Type::Pair(PairForm::Both(own) | PairForm::First(own)) => format!("{} or pair", unit(own)),
        Type::Pair(PairForm::Anchor) => "word or pair".to_owned(),
        Type::Switch | Type::Choice(_) => quoted(words(prop)),
        Type::Text | Type::LinkingText(_) => "text".to_owned(),
        Type::Paint => "paint".to_owned(),
        Type::Plain(_) | Type::Linked(_) => String::new(),
    }
}

/// Its default as a story would write it, unless it is derived or absent.
pub fn default(prop: &Prop) -> Option<String> {
    match (&prop.default, &prop.ty) {
        (Value::Pair(pair), Type::Pair(PairForm::Anchor)) => {
            PairForm::ANCHORS.get((2.0 * pair.x + 6.0 * pair.y) as usize).map(|name| (*name).to_owned())
        }
        (Value::Paint(paint), _) if paint.is_none() => None,
        (value, ty) => match ty.json(value) {
            serde_json::Value::Null => None,
            serde_json::Value::String(text) => Some(text),
            other => Some(other.as_f64().map_or_else(|| other.to_string(), number_text)),
        },
    }
}

/// What a `set` with an animation does to it.
pub fn change(prop: &Prop) -> &'static str {
    match prop.change {
        Change::Interpolate => "interpolates",
        Change::Switch => "switches",
        Change::Morph => "morphs",
    }
}

pub fn prop(prop: &Prop) -> String {
    let takes = Some(takes(prop)).filter(|takes| !takes.is_empty()).map(|takes| format!("Takes: {takes}. "));
    let default = default(prop).map(|default| format!("Default: `{default}`. "));
    let (takes, default) = (takes.unwrap_or_default(), default.unwrap_or_default());
    format!("{}\n\n{takes}{default}Animated, it {}.", prop.doc, change(prop))
}

pub fn kind(kind: &Kind) -> String {
    match kind.primary {
        Primary::Size => format!("{} After the colon comes its size: `120`, `200x100` or `[200, 100]`.", kind.doc),
        Primary::Prop(prop) => format!("{} After the colon comes `{}`.", kind.doc, prop.name),
    }
}

pub fn verb(verb: &Verb) -> String {
    format!("{}\n\n`- {}`", verb.doc, verb.example)
}
