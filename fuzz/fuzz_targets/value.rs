//! Every declared property of every type, set to ordinary and to extreme values, animated and morphed.

#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;
use segue::sprite::{KINDS, Kind, Primary};
use segue::value::{Prop, Type};
use segue_fuzz::mutate::NUMBERS;

/// How values are written. Each `_` is a number.
const FORMS: &[&str] = &[
    "_",
    "_%",
    "_x_",
    "[_, _]",
    "[_, _, _, _]",
    "[[_, _], [_, _], [_, _]]",
    "[[k, v, w], [p, _, _], [q, _, _]]",
    "{p: _, q: _}",
    "[]",
    "none",
    "a",
    "b",
    "red",
    "'rgb(_ _ _ / _)'",
    "'oklch(_ _ _)'",
    "'linear-gradient(_deg, red _%, blue _%)'",
    "'radial-gradient(red _%, blue _%)'",
    "'conic-gradient(from _deg, red, blue _%)'",
    "_ _ _ red",
    "'M_,_ C_,_ _,_ _,_ Z'",
    "'M_,_ A_,_ _ 1 0 _,_'",
    "'$(time * _)'",
    "'_ / x'",
    "'one **two** $x^_$'",
];
const ANIMATIONS: &[&str] = &[
    "1s",
    "0",
    "$bouncy",
    "{tween: _, delay: _}",
    "{tween: 1s, repeat: _, yoyo: true}",
    "{tween: 1s, easing: [_, _, _, _]}",
    "{spring: _, bounce: _}",
];

fn filled(form: &str, input: &mut Unstructured) -> Result<String> {
    form.chars().map(|c| Ok(if c == '_' { input.choose(NUMBERS)?.to_string() } else { c.into() })).collect()
}

fn any_value(input: &mut Unstructured) -> Result<String> {
    if input.ratio(15, 16)? {
        return filled(input.choose(FORMS)?, input);
    }
    let length = input.int_in_range(0..=40)?;
    Ok(format!("'{}'", String::from_utf8_lossy(input.bytes(length)?).replace(|c| c < ' ' || c == '\'', "")))
}

fn value(prop: &Prop, input: &mut Unstructured) -> Result<String> {
    match prop.ty {
        Type::Number(_) | Type::Count { .. } if input.ratio(7, 8)? => filled("_", input),
        Type::Switch => Ok(input.arbitrary::<bool>()?.to_string()),
        Type::Choice(names) => Ok(input.choose(names)?.to_string()),
        _ => any_value(input),
    }
}

fn payload(kind: &Kind, input: &mut Unstructured) -> Result<String> {
    let primary = match kind.primary {
        _ if kind.is_layer() => "{}, children: {p: {rect: 50}, q: {text: one two}}".to_owned(),
        Primary::Size => filled(input.choose(&["100", "_x_"])?, input)?,
        Primary::Prop(prop) => value(prop, input)?,
    };
    Ok(format!("{}: {primary}", kind.name()))
}

/// One action for each property, so that a refused value leaves the others in place.
fn story(input: &mut Unstructured) -> Result<String> {
    let mut kinds = [*input.choose(KINDS)?, *input.choose(KINDS)?];
    let mut story =
        format!("- create@a: {{{}}}\n- create@b: {{{}}}\n", payload(kinds[0], input)?, payload(kinds[1], input)?);
    while !input.is_empty() {
        let index = input.choose_index(2)?;
        let (name, with) = (["a", "b"][index], filled(input.choose(ANIMATIONS)?, input)?);
        story += &match input.int_in_range(0..=9)? {
            9 => "- wait: 0.4s\n".to_owned(),
            8 => {
                kinds[index] = input.choose(KINDS)?;
                format!("- morph@{name}: {{{}, with: {with}}}\n", payload(kinds[index], input)?)
            }
            _ => {
                let prop = *input.choose(&kinds[index].props().collect::<Vec<_>>())?;
                format!("- set@{name}: {{{}: {}, with: {with}}}\n", prop.name, value(prop, input)?)
            }
        };
    }
    Ok(story)
}

// As the input is a text, libFuzzer's report of a find shows the story.
#[derive(Debug)]
struct Story(String);

impl libfuzzer_sys::arbitrary::Arbitrary<'_> for Story {
    fn arbitrary(input: &mut Unstructured) -> Result<Self> {
        story(input).map(Self)
    }
}

fuzz_target!(|story: Story| {
    segue_fuzz::play(&story.0);
});
