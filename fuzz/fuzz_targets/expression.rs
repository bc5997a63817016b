//! An expression as a number, a text and a plotted function. Bytes past ASCII stand for whole words.

#![no_main]

use libfuzzer_sys::fuzz_target;
use segue::value::expr::FUNCTIONS;
use segue_fuzz::mutate::NUMBERS;

const WORDS: &[&str] =
    &["time", "a.x", "a.width", "a.fill", "b.x", "list", "map", "word", "slide.count", " if ", " else ", "\",.2f\""];

fuzz_target!(|data: &[u8]| {
    let calls = FUNCTIONS.iter().map(|function| format!("{}(", function.name()));
    let words: Vec<_> = WORDS.iter().chain(NUMBERS).map(ToString::to_string).chain(calls).collect();
    let spell = |&byte: &u8| match byte {
        ..128 => char::from(byte).to_string(),
        _ => words[usize::from(byte - 128) % words.len()].clone(),
    };
    let expression = data.iter().map(spell).collect::<String>().replace('\'', "''");
    segue_fuzz::play(&format!(
        "vars: {{list: [1, 2.5, -3], map: {{k: [0], é: red}}, word: größe}}
story:
- create@a: {{rect: 50, x: -1}}
- create@b: {{circle: 50}}
- set: {{a.x: 1, with: 1s}}
- set: {{b.y: '$({expression})'}}
- set: {{b.width: '$({expression})', with: 1s}}
- create@c: {{text: '$({expression})'}}
- create@d: {{plot: '{expression}'}}"
    ));
});
