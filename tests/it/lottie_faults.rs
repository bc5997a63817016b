//! Lottie animations: what is left out, and what is refused.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use segue::source::Sources;
use serde_json::{Value as Json, json};

use crate::lottie::{and, animation, block, fill, import, layer, rect, still, sweep};
use crate::support::{Folder, RED, Story};

#[test]
fn what_is_left_out_is_named_with_its_layer() {
    let shapes = json!([rect([0, 0, 10, 10]), rect([5, 5, 10, 10]), {"ty": "zz"}, {"ty": "zz"}, {"ty": "pb"}, {"ty": "op"}, {"ty": "mm", "mm": 3}, fill(RED)]);
    let mask = json!({"mode": "a", "pt": still(json!({"v": []})), "x": still(json!(4))});
    let more = json!({"ef": [{"ty": 29}], "masksProperties": [mask], "ks": {"r": {"k": 0, "x": "time"}}});
    let layers = json!([and(layer(shapes), more), {"ty": 5, "nm": "Art"}, {"ty": 2, "nm": "Art", "refId": "a"}]);
    let folder = Folder::default();
    let done = import(&folder, &and(animation(layers), json!({"assets": [{"id": "a", "p": "gone.png"}]})));
    let messages = String::from_utf8(done.stderr).unwrap();
    let features =
        ["zig-zag", "bloat", "offset path", "merge paths", "mask expansion", "effect", "expression", "text", "missing"];
    for feature in features {
        assert!(messages.contains(&format!("{feature} in layer `Art` is left out")), "{feature}: {messages}");
    }
    assert_eq!(messages.matches("warning[left-out]").count(), features.len());
    Story::open(&folder.path("out.yaml")).valid();
}

#[test]
fn nothing_is_overwritten_unasked_or_by_a_failure() {
    let folder = Folder::default();
    let kept = folder.bytes("out.yaml", "mine");
    folder.bytes("in.json", animation(json!([])).to_string());
    let refused = folder.run(&["import", "in.json", "-o", "out.yaml"]);
    assert!(refused.status.code() == Some(1) && String::from_utf8_lossy(&refused.stderr).contains("--force"));
    assert_eq!(folder.run(&["import", "in.json", "-o", "./in.json", "--force"]).status.code(), Some(1));
    assert_eq!(import(&folder, &json!({})).status.code(), Some(1));
    assert_eq!(std::fs::read_to_string(&kept).unwrap(), "mine");
    assert!(import(&folder, &animation(json!([]))).status.success());
    assert_eq!(Story::open(&kept).valid().state(0.0)["duration"], 1.0);
}

/// The story, or the error's code with the text from its place on.
fn translate(text: &str) -> Result<String, (String, String)> {
    let mut sources = Sources::default();
    let file = sources.add(Path::new("in.json"), text);
    let imported = segue::lottie::import(&mut sources, file, Path::new("out.yaml"));
    imported
        .map(|imported| imported.story)
        .map_err(|error| (error.code.to_string(), text[error.span.bytes().start..].to_owned()))
}

#[test]
fn each_fault_is_an_error_at_its_place() {
    let with = |more: Json| and(animation(json!([])), more).to_string();
    let shapes = |shapes: Json| animation(json!([layer(shapes)])).to_string();
    let using = json!([{"ty": 0, "refId": "a"}]);
    for (text, code, place) in [
        (String::new(), "syntax", ""),
        ("{\"layers\": [1 2]}".to_owned(), "syntax", "2]}"),
        ("[".repeat(10_000), "limit", "["),
        ("[1]".to_owned(), "bad-value", "[1]"),
        (with(json!({"fr": 0})), "bad-value", "0,\"ip\""),
        (with(json!({"op": -5})), "bad-value", "5,\"w\""),
        (with(json!({"op": 1e9})), "limit", "0,\"w\""),
        (with(json!({"h": 20_000})), "limit", "0,\"layers\""),
        (with(json!({"layers": using})), "bad-value", "\"}]}"),
        (with(json!({"layers": using, "assets": [{"id": "a", "layers": using}]})), "cycle", "{\"ty\":0"),
        (with(json!({"layers": [and(json!({"ind": 1, "parent": 1}), block([0; 4], RED))]})), "cycle", "{\"ind\":1"),
        (
            with(json!({"layers": [and(json!({"ind": 1, "tt": 1, "tp": 1}), block([0; 4], RED))]})),
            "cycle",
            "{\"ind\":1",
        ),
        (shapes(json!([{"ty": "fl", "c": still(json!([1]))}])), "bad-value", "[1]"),
        (shapes(json!([{"ty": "sh"}])), "bad-value", "{\"ty\":\"sh\""),
        (shapes(json!([{"ty": "sr", "pt": still(json!(1e9))}])), "limit", "{\"ty\":\"sr\""),
        (shapes(json!([{"ty": "rp", "c": still(json!(1e9)), "tr": {}}])), "limit", "{\"ty\":\"rp\""),
        (shapes(json!(vec![json!({"ty": "rp", "tr": {}}); 1000])), "limit", "{\"ty\":\"rp\""),
    ] {
        let (found, rest) = translate(&text).expect_err(&text);
        assert!(found == code && rest.starts_with(place), "{found} at {rest:.40} in {text:.300}");
    }
}

/// Something of everything.
fn sampler() -> Json {
    let path = |far| json!([{"c": true, "v": [[0, 0], [far, 0], [0, 9]], "i": [[0, 1], [0, 0], [0, 0]], "o": []}]);
    let curve = json!({"k": [{"t": 0, "s": [0, 0], "to": [9, 0], "ti": [0, 9], "o": {"x": 0.3, "y": 0}, "i": {"x": 0.5, "y": 1}}, {"t": 4, "s": [9, 9]}]});
    let transform =
        json!({"ty": "tr", "p": curve, "s": {"k": [90, 80]}, "sk": {"k": 9}, "sa": {"k": 9}, "o": {"k": 50}});
    let gradient = json!({"ty": "gs", "t": 2, "w": {"k": 2}, "e": {"k": [9, 9]}, "h": {"k": 9}, "d": [{"n": "d", "v": {"k": 3}}],
        "g": {"p": 2, "k": {"k": [0, 1, 0, 0, 1, 0, 0, 1, 0, 1]}}});
    let items = json!([{"ty": "sh", "ks": sweep(path(9), path(50))}, {"ty": "sr", "pt": {"k": 3}, "or": {"k": 9}}, rect([0, 0, 8, 8]),
        {"ty": "rd", "r": {"k": 2}}, {"ty": "tm", "m": 2, "s": {"k": 10}, "o": sweep(json!(0), json!(90))},
        and(fill(RED), json!({"ty": "st"})), gradient, transform]);
    let shapes = layer(json!([{"ty": "gr", "it": items}, {"ty": "rp", "c": {"k": 2}, "tr": transform}, fill(RED)]));
    let masked = json!({"ty": 0, "refId": "a", "tt": 3, "parent": 1, "w": 50, "h": 50, "st": 1, "sr": 2,
        "masksProperties": [{"mode": "s", "pt": {"k": path(9)}, "o": {"k": 50}}]});
    let solid = json!({"ty": 1, "ind": 1, "ao": 1, "ip": 1, "op": 3, "sw": 9, "sh": 9, "sc": "#fff", "ks": transform});
    and(animation(json!([solid, masked])), json!({"op": 4, "assets": [{"id": "a", "layers": [shapes]}]}))
}

/// Replaces the value that has `count` others before it.
fn replace(json: &mut Json, count: &mut usize, with: &Json) {
    *count = count.wrapping_sub(1);
    match json {
        _ if *count == usize::MAX => *json = with.clone(),
        Json::Array(items) => items.iter_mut().for_each(|item| replace(item, count, with)),
        Json::Object(entries) => entries.values_mut().for_each(|value| replace(value, count, with)),
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_becomes_a_valid_story(
        damages in prop::collection::vec((7..260_usize, 0..11_usize), 1..4),
    ) {
        let (mut file, values) = (sampler(), json!([null, 0, -1, 1e-300, 0.5, -1e12, 1e12, 1e300, "", [], {}]));
        damages.into_iter().for_each(|(mut place, value)| replace(&mut file, &mut place, &values[value]));
        if let Ok(text) = translate(&file.to_string()) {
            Folder::default().story(&text).frame(0.02);
        }
    }
}
