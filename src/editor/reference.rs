//! The reference page, and the story that draws its picture.

use super::describe::{self, quoted};
use super::grammar::{
    ANIMATION, AXES_FIELDS, BUILTINS, FRAMING, GRADIENT_FIELDS, PART_FIELDS, SHADOW_FIELDS, is_shared, verb_fields,
};
use crate::compile::syntax::{FieldDef, SHARED_FIELDS};
use crate::compile::{HEADER_FIELDS, VERBS};
use crate::motion::Easing;
use crate::sprite::camera::CAMERA;
use crate::sprite::parts::PARTS;
use crate::sprite::{KINDS, Kind, common, shape};
use crate::value::expr::FUNCTIONS;
use crate::value::{Prop, builtin_animation_names};

const INTRODUCTION: &str = "\
<!-- Generated from the declarations. To update it, run `UPDATE_REFERENCE=1 cargo test --test it reference`. -->

# Reference

[Files](#files) · [Actions](#actions) · [Animations](#animations) · [Types](#types) · [Mappings](#mappings) ·
[Expressions](#expressions)";

const COLUMNS: &str = "\
In the tables, *Animated* is what a `set` with an animation does to a property: it *interpolates*, *switches* at once,
or *morphs* the picture. A † marks a property that a morph's replacement does not inherit.";

/// The text of `docs/reference.md`.
pub fn reference() -> String {
    let blocks =
        [vec![INTRODUCTION.to_owned()], files(), actions(), animations(), types(), mappings(), expressions()].concat();
    blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// A story that shows every preset shape over its name.
pub fn shapes_story() -> String {
    const COLUMNS: usize = 8;
    let presets = KINDS.iter().filter(|kind| kind.shape().is_some_and(shape::Shape::is_preset));
    let mut children = String::new();
    let mut rows = 0;
    for (index, kind) in presets.enumerate() {
        let (name, x, y) = (kind.name(), 80 + index % COLUMNS * 120, 76 + index / COLUMNS * 150);
        let is_open = kind.shape().is_some_and(|shape| shape.is_open);
        let look = if is_open { "strokeWidth: 6, cap: round, stroke" } else { "fill" };
        children += &format!("  {name}: {{{name}: 80, x: {x}, y: {y}, {look}: '#38bdf8'}}\n");
        children += &format!("  {name}-label: {{text: {name}, x: {x}, y: {}, fontSize: 18}}\n", y + 66);
        rows = index / COLUMNS + 1;
    }
    format!("size: {}x{}\nchildren:\n{children}", 40 + COLUMNS * 120, 30 + rows * 150)
}

fn files() -> Vec<String> {
    let text = "A file is a list of actions, or a mapping with these fields and the properties of a [layer](#layer).";
    vec!["## Files".to_owned(), text.to_owned(), fields(HEADER_FIELDS.iter().copied())]
}

fn actions() -> Vec<String> {
    let text =
        "An action's fields may stand inside its payload or beside it. Several actions and payloads share these:";
    let mut blocks = vec!["## Actions".to_owned(), text.to_owned(), fields(SHARED_FIELDS)];
    for verb in VERBS {
        let (shared, own): (Vec<_>, Vec<_>) = verb_fields(verb).partition(is_shared);
        blocks.extend([format!("### {}", verb.name), describe::verb(verb), fields(own)]);
        if !shared.is_empty() {
            blocks.push(format!("Shared fields: {}.", quoted(shared.iter().map(|field| field.name))));
        }
    }
    blocks
}

fn animations() -> Vec<String> {
    let builtin = quoted(builtin_animation_names().map(|name| format!("${name}")));
    vec![
        "## Animations".to_owned(),
        format!("`with` takes a duration, a var, or a mapping with `tween` or `spring`. Every story has {builtin}."),
        fields(ANIMATION),
        format!("The easings with names are {}.", quoted(Easing::named().map(|(name, _)| name))),
    ]
}

fn types() -> Vec<String> {
    let links: Vec<_> = KINDS.iter().map(|kind| format!("[{0}](#{0})", kind.name())).collect();
    let mut blocks = vec![
        "## Types".to_owned(),
        links.join(" · ") + " · [camera](#camera)",
        "![The preset shapes, each over its name](shapes.png)".to_owned(),
        COLUMNS.to_owned(),
        "### Every visual sprite".to_owned(),
        props(common::ALL),
        "### Every shape".to_owned(),
        props(shape::ALL),
        "### Every type with parts".to_owned(),
        props(&[&PARTS.prop]),
        "Each of its [named parts](figures.md#targets-and-parts) takes these:".to_owned(),
        fields(PART_FIELDS),
    ];
    blocks.extend(KINDS.iter().flat_map(|kind| section(kind, &describe::kind(kind))));
    blocks.extend(section(&CAMERA, CAMERA.doc));
    blocks.push(fields(FRAMING));
    blocks
}

fn section(kind: &Kind, doc: &str) -> [String; 3] {
    let aliases =
        if kind.names.len() > 1 { format!(" Also named {}.", quoted(&kind.names[1..])) } else { String::new() };
    let shared = if kind.shape().is_some() { " It is a [shape](#every-shape)." } else { "" };
    let parts = if kind.part_hook().is_some() { " It has [parts](#every-type-with-parts)." } else { "" };
    [format!("### {}", kind.name()), format!("{doc}{aliases}{shared}{parts}"), props(kind.own)]
}

fn mappings() -> Vec<String> {
    let mut blocks = vec!["## Mappings".to_owned(), "These values can be written as mappings.".to_owned()];
    for (name, own) in
        [("An exact gradient", &GRADIENT_FIELDS[..]), ("A shadow", &SHADOW_FIELDS), ("Axes", &AXES_FIELDS)]
    {
        blocks.extend([format!("### {name}"), fields(own.iter().copied())]);
    }
    blocks
}

fn expressions() -> Vec<String> {
    let text = "`$(…)` reads vars by their names, properties as in `hero.x`, and the names below. \
        The conditional is `a if test else b`.";
    let row = |(name, doc): (&str, &str)| [format!("`{name}`"), doc.to_owned()];
    vec![
        "## Expressions".to_owned(),
        text.to_owned(),
        table(["Name", "Meaning"], BUILTINS.map(row)),
        table(["Function", "Gives"], FUNCTIONS.iter().map(|function| row((function.usage, function.doc)))),
    ]
}

fn fields(fields: impl IntoIterator<Item = FieldDef>) -> String {
    table(["Field", "Meaning"], fields.into_iter().map(|field| [format!("`{}`", field.name), field.doc.to_owned()]))
}

fn props(props: &[&Prop]) -> String {
    let row = |prop: &&Prop| {
        [
            format!("`{}`{}", prop.name, if prop.inherited { "" } else { " †" }),
            describe::takes(prop),
            quoted(describe::default(prop)),
            describe::change(prop).to_owned(),
            prop.doc.to_owned(),
        ]
    };
    table(["Property", "Takes", "Default", "Animated", "Meaning"], props.iter().map(row))
}

/// Nothing if there are no rows.
fn table<const N: usize>(heads: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("\n| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    let body: String = rows.into_iter().map(line).collect();
    if body.is_empty() { body } else { format!("| {} |\n|{}{body}", heads.join(" | "), "---|".repeat(N)) }
}
