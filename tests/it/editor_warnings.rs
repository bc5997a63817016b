//! Warnings for what is probably a mistake, and silence for what is probably meant.

use crate::support::{Folder, story};

const LONG: &str = "text: Much too long for this canvas, fontSize: 60";

fn messages(text: &str) -> Vec<String> {
    let warnings = story(&text.replace("LONG", LONG)).diagnostics("warning");
    warnings.iter().map(|warning| warning["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn mistakes_are_named_once() {
    let cases = [
        ("- create@a: {rect: 9, opacity: 0}", "`a` is never visible: its `opacity` stays 0"),
        ("- create@a: {rect: 9, visible: false}\n- set: {a.x: 1}", "its `visible` stays false"),
        ("- create@a: {layer: 99, scale: 0, children: {b: {rect: 9, reveal: 0}}}", "`a` is never visible: its `scale`"),
        ("- create@a: {rect: 9, with: 1s}\n- destroy: a\n- wait: 1s", "it ends at the moment"),
        ("- create@a: {layer: 99, x: 900, children: {b: {rect: 9}}}", "`a` is never visible: it lies outside"),
        ("- for@i: {in: 9, do: [{create@a$(i): {text: Hi, y: -200}}]}", "`a0` is never visible: it lies outside"),
        ("- create@a: {text: Wide words, anchor: left, x: 300}", "past the right edge of the canvas at stop 1"),
        ("- create@a: {text: Hi}\n- pause\n- set@a: {LONG}", "edge of the canvas at stop 2"),
        ("- create@a: {text: Hi}\n- pause\n- set@a: {y: 400}", "past the bottom edge of the canvas at stop 2"),
        ("- create@a: {text: One two three four, w: 150, h: 60}", "`a` overflows its box by"),
        ("- create@a: {layer: 99, background: red, children: {b: {text: Wide words}}}", "edge of `a` at stop 1"),
        ("- create@a: {markdown: '# A heading that is long'}", "edge of the canvas"),
        ("- create@a: {code: let answer = compute(everything);}", "edge of the canvas"),
        ("- create@a: {math: a + b + c + d + e + f + g + h}", "edge of the canvas"),
        ("- create@a: {table: [[a], [1], [2], [3]], y: 380}", "bottom edge of the canvas"),
        ("- create@a: {LONG, space: screen}\n- set@camera: {zoom: 2}", "edge of the canvas"),
    ];
    for (text, expected) in cases {
        let found = messages(text);
        assert!(found.len() == 1 && found[0].contains(expected), "{text}\n{found:?}");
    }
}

#[test]
fn what_may_be_meant_passes() {
    let cases = [
        "- create@a: {rect: 9, opacity: 0}\n- set: {a.opacity: 1, with: 1s}",
        "- create@a: {rect: 9}\n- wait: 1s\n- set: {a.opacity: 0}",
        "- create@a: {rect: 9, opacity: 0, enter: {opacity: 1}, with: 1s}",
        "- create@a: {rect: 9}\n- pause\n- destroy: a",
        "- create@a: {rect: 9}\n- destroy: a\n  with: 1s",
        "- create@a: {rect: 9, x: -99}\n- morph@a: {star: 9, x: 99, with: 1s}",
        "- create@a: {rect: 9, x: -99}\n- set: {a.x: 999, with: 1s}",
        "- create@a: {rect: 9, x: 2000}\n- set@camera: {x: 3000, with: 1s}",
        "- create@a: {rect: 9, x: 700}\n- set@camera: {zoom: 0.2}",
        "- create@a: {rect: 9, x: $(time * 99 - 99)}\n- wait: 3s",
        "- create@a: {layer: 9, x: -99, children: {b: {rect: 9, x: 200}}}",
        "- create@r: {circle: 99, visible: false}\n- create@a: {rect: 9, along: r}",
        "- create@r: {rect: 99, visible: false}\n- set@camera: {fit: r}",
        "- create@a: {rect: 9}\n- create@b: {star: 9, visible: false}\n- transition: {from: a, to: b}",
        "- create@a: {layer: , layout: row, children: {gap: {rect: 9, visible: false}, b: {rect: 9}}}",
        "- create@a: {layer: 99, clip: hole, children: {hole: {circle: 50, visible: false}, b: {rect: 99}}}",
        "- for@i: {in: 9, do: [{create@a$(i): {rect: 9, x: $(i * 99)}}]}",
        "vars: {debug: false}\nchildren: {grid: {rect: 9, visible: $debug}}",
        "- create@a: {text: Hi, anchor: top-left, x: 0, y: 0}\n- create@b: {text: gy, anchor: bottom-right, x: 400, y: 400}",
        "- create@a: {text: Hi, w: 400, anchor: left, x: 100}",
        "- create@a: {text: Hi, x: 390}\n- set: {a.x: 200, with: 1s}",
        "- create@a: {text: Hi, x: 900}\n- pause\n- set: {a.x: 200, with: 1s}",
        "- create@a: {LONG, opacity: 0.1}",
        "- create@a: {LONG}\n- pause\n- set: {a.x: 0, with: 1s}",
        "- create@a: {text: Hi, x: 390}\n- pause\n- set@camera: {x: 390}",
        "- create@a: {text: Hi, x: 400}\n- set: {a.x: 0, with: {tween: 1s, repeat: forever}}",
        "- create@a: {layer: 20, children: {label: {text: Beside}}}",
    ];
    let alarms: Vec<_> =
        cases.map(|text| (text, messages(text))).into_iter().filter(|case| !case.1.is_empty()).collect();
    assert_eq!(alarms, []);
}

#[test]
fn text_in_a_sprite_file_names_its_use() {
    let folder = Folder::default();
    folder.file("card.yaml", "params: {label: Hi}\nsize: 120x80\nbackground: red\nchildren:\n  name: {text: $label}");
    let warnings = folder.story("- create@a: {./card: Ok}\n- create@b: {./card: Wide words}").diagnostics("warning");
    let [warning] = &warnings[..] else { panic!("{warnings:?}") };
    let message = warning["message"].as_str().unwrap();
    assert!(message.starts_with("`b.name` runs") && message.contains("story.yaml:6"), "{message}");
    assert_eq!((&warning["code"], &warning["line"]), (&"text-overflow".into(), &5.into()));
}

#[test]
fn text_over_text_is_named_once() {
    let cases = [
        (
            "- create@a: {text: First}\n- pause\n- create@b: {text: Second}\n- pause\n- wait: 1s",
            "`b` is printed over `a` at stop 2",
        ),
        ("- create@a: {text: Step 1}\n- create@b: {text: Step 2}", "`b` is printed over `a`"),
        (
            "- create@a: {text: One two three, w: 200, anchor: top, y: 100}\n- create@b: {math: x^2, y: 190}",
            "`b` is printed over `a`",
        ),
        (
            "- create@a: {text: First, z: 1}\n- create@l: {layer: 200, scale: 2, children: {b: {code: let x}}}",
            "`a` is printed over `l.b`",
        ),
        (
            "- create@a: {text: First}\n- create@r: {rect: 300, stroke: red}\n- create@b: {text: Second}",
            "`b` is printed over `a`",
        ),
        (
            "- create@a: {text: First, y: 100}\n- create@b: {text: Second, space: screen}\n- set@camera: {y: 100}",
            "`b` is printed over `a`",
        ),
        ("- for@i: {in: 9, do: [{create@a$(i): {text: Item $(i)}}]}", "is printed over"),
    ];
    for (text, expected) in cases {
        let found = messages(text);
        assert!(found.len() == 1 && found[0].contains(expected), "{text}\n{found:?}");
    }
}

#[test]
fn texts_that_only_come_close_pass() {
    let cases = [
        "- create@b: {text: gypsy, y: 160}",
        "- create@b: {text: Hi, w: 400, anchor: left, x: 0, align: left}",
        "- create@b: {text: First, x: 203, y: 203, color: gray}",
        "- create@b: {text: Second, opacity: 0.1}",
        "- create@b: {text: Second, reveal: 0}\n- set: {b.reveal: 1, a.opacity: 0, with: 1s}",
        "- create@b: {text: Second, with: 1s}\n- destroy: a\n  with: 1s",
        "- create@r: {rect: 300}\n- create@b: {text: Second}",
        "- create@l: {layer: 300, background: red, children: {b: {text: Second}}}",
        "- create@l: {layer: 300x60, y: 60, clip: true, children: {b: {text: Second}}}\n- set: {l.b.y: 170}",
        "- morph@a: {text: 'a           b'}\n- create@b: {text: x}",
    ];
    for text in cases {
        assert_eq!(messages(&format!("- create@a: {{text: First}}\n- pause\n{text}")), [""; 0], "{text}");
    }
}
