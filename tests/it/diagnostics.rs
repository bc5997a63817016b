//! Mistakes, files as people save them, and limits.

use crate::support::*;

fn saved(bytes: impl AsRef<[u8]>) -> Story {
    Story::open(&Folder::default().bytes("story.yaml", bytes))
}

#[test]
fn each_mistake_has_its_code_place_and_hint() {
    for (text, code, column, hint) in [
        ("- create@a: {circle: 5}", "duplicate-name", 10, "morph@a"),
        ("- morph@b: {circle: 5}", "unknown-sprite", 9, "create@b"),
        ("- create@b: {cirle: 5}", "unknown-type", 14, "`circle`"),
        ("- create@b: {sprites/card: }", "unknown-type", 14, "./sprites/card"),
        ("- create@b: {./nope: }", "missing-file", 14, "relative"),
        ("- create@b: {text: }", "bad-value", 19, "after the colon"),
        ("- create@b: {rect: 5, width: 9}", "unknown-field", 23, "`w`"),
        ("- create: {rect: 5}", "bad-value", 3, "create@dot"),
        ("- set: {a.opactiy: 1}", "unknown-field", 9, "`opacity`"),
        ("- set: {x: 1}", "unknown-sprite", 9, "set@NAME"),
        ("- set: {a.x: }", "bad-value", 13, "pixels"),
        ("- set: {a.fill: ff0000}", "bad-value", 17, "\"#ff0000\""),
        ("- set: {a.space: screen}", "space-change", 18, "destroy"),
        ("- set: {a.x: 1, with: $smoth}", "unknown-var", 23, "$smooth"),
        ("- set: {a.x: 1, with: {tween: 1s, easing: cubic_ot}}", "bad-value", 43, "cubic-out"),
        ("- set: {a.x: '$(1 + * 2)'}", "bad-value", 21, "a number"),
        ("- set: {a.x: '$(1 ? 2 : 3)'}", "bad-value", 19, "if condition else"),
        ("- set: {a.x: '$(2 * sinn(1))'}", "bad-value", 21, "`sin`"),
        ("- morph@a: {value: 1}", "incompatible-morph", 13, "destroy"),
        ("- create@b: {path: \"M 0,0 L 5,x\"}", "bad-path", 31, "SVG"),
        ("- creat@b: {circle: 5}", "unknown-action", 3, "`create`"),
        ("- wait:1s", "unknown-action", 3, "wait: 1s"),
        ("- wait: -1s", "bad-value", 9, "duration"),
        ("- create@b: {rect: 5, x: 1, x: 2}", "syntax", 29, "remove"),
        ("- create@b: {text: Hello, world}", "bad-value", 20, "\"Hello, world\""),
        ("- create@b: {rect: 5, fill: rgb(1, 2, 3)}", "bad-value", 29, "\"rgb(1, 2, 3)\""),
        ("- create@b: {rect: 5, fill: #38bdf8}\n- wait: 1s", "syntax", 29, "\"#38bdf8\""),
        ("- create@b: {text: Note: this}", "syntax", 20, "\"Note: this\""),
        ("- create@b: {rect: [$(max(1, 2)), 5]}", "bad-value", 21, "\"$(max(1, 2))\""),
        ("- create@b: {rect: 5, x:5}", "unknown-field", 23, "x: 5"),
        ("-wait: 1s", "syntax", 1, "space"),
        ("- wait:\u{a0}1s", "unknown-action", 3, "spaces"),
        ("```", "syntax", 1, "remove"),
        ("- pause: *Really* now", "syntax", 10, "\"*Really* now\""),
        ("- pause: !Hola amigos", "syntax", 10, "\"!Hola amigos\""),
        ("- pause: [draft] v2", "syntax", 10, "\"[draft] v2\""),
        ("- pause: Note: this", "syntax", 10, "\"Note: this\""),
        ("- pause: \"\\sqrt{2}\"", "syntax", 10, "'\\sqrt{2}'"),
    ] {
        let story = saved(format!("- create@a: {{rect: 5}}\n{text}\n"));
        let error = story.error();
        let is_right = error["code"] == code && error["line"] == 2 && error["column"] == column;
        assert!(is_right && error["hint"].as_str().unwrap().contains(hint), "{}", story.report());
    }
}

#[test]
fn a_comment_that_swallows_a_value_is_named() {
    for (value, hint) in [("#38bdf8", "\"#38bdf8\""), ("linear-gradient(red, #00f)", "\"linear-gradient(red, #00f)\"")]
    {
        let error = saved(format!("- create@a:\n    rect: 5\n    fill: {value}\n    x: 1\n")).error();
        assert!(error["line"] == 3 && error["hint"].as_str().unwrap().contains(hint), "{error}");
    }
    for (text, warnings) in [("We are #1", 1), ("\"a \\frac b\"", 1), ("Hello # a comment", 0), ("\"one\\ntwo\"", 0)] {
        assert_eq!(
            saved(format!("- create@a:\n    text: {text}\n")).valid().diagnostics("warning").len(),
            warnings,
            "{text}"
        );
    }
}

#[test]
fn bad_path_data_is_placed_inside_a_block() {
    let error = saved("- create@a:\n    path: >\n      M 0,0\n      L 5,5 ?\n").error();
    assert_eq!([&error["line"], &error["column"]], [4, 13]);
}

#[test]
fn every_independent_error_is_reported_and_none_that_follows() {
    let story = attempt(
        "
        - create@a: {rect: 5, x: left, y: up}
        - set: {a.x: 1, ghost.x: 1}
        - create@b: {rect: 5}
        - morph@b: {star: 5, opacity: lots}
        - set: {b.inner: 0.5}
        - destroy: b
          with: never
        - create@b: {rect: 5}
        - for@i: {in: 50, do: [{create@c$(i): {rect: 5, nope: 1}}, {wait: c$(i)}]}
        ",
    );
    assert_eq!(story.codes(), ["bad-value", "bad-value", "unknown-sprite", "bad-value", "bad-value", "unknown-field"]);
}

#[test]
fn ordinary_ways_of_saving_give_the_same_story() {
    let clean = "vars:\n  base: &base {y: 10}\nchildren:\n  größe: {text: 1.10, <<: *base}\n  n: {text: no}\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("---\n{clean}...\n"),
    ];
    let expected = saved(clean).valid().state(0.0);
    assert_eq!(
        [&expected["sprites"]["größe"]["model"]["text"], &expected["sprites"]["n"]["model"]["text"]],
        ["1.10", "no"]
    );
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(saved(bytes).valid().state(0.0), expected);
    }
    assert_eq!(saved("# nothing yet\n").valid().state(0.0)["duration"], 0.0);
    assert!(saved(b"- pause: gr\xf6\xdfe").error()["message"].as_str().unwrap().contains("UTF-8"));
    assert!(saved("- create@a:\n\trect: 5\n").error()["message"].as_str().unwrap().contains("tab"));
}

#[test]
fn each_limit_is_refused() {
    let chain = |link: &dyn Fn(usize) -> String| {
        (1..40).fold("vars:\n  a0: &a0 xxxxxxxx\n".to_owned(), |text, n| text + &link(n))
    };
    let used = "children: {a: {text: $a39}}";
    for text in [
        chain(&|n| format!("  a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)),
        chain(&|n| format!("  a{n}: $(a{0})$(a{0})\n", n - 1)) + used,
        format!("vars: {{a: {}{}}}", "[".repeat(65), "]".repeat(65)),
        format!("- wait: $({}1{})", "(".repeat(65), ")".repeat(65)),
        "vars: {inner: {layer: , children: {a: $inner}}}\nchildren: {a: $inner}".to_owned(),
        "- for: {in: 2000, do: [{for: {in: 2000, do: [{wait: 0}]}}]}".to_owned(),
        "size: 16385x10".to_owned(),
        "- wait: 50000\n- wait: 50000".to_owned(),
        "- create@a: {rect: 5, with: {tween: 1s, repeat: 100000}}".to_owned(),
    ] {
        assert_eq!(saved(&text).codes(), ["limit"], "{text}");
    }
}

#[test]
fn a_failed_action_hides_only_the_errors_that_follow_from_it() {
    let made = "- create@p: {path: 'M0,0 H9 M0,5 H9', stroke: red}\n- create@d: {circle: 9, stroke: red, dash: [1, 2]}";
    for (failing, follower) in [
        ("for@i: {in: 2.5, do: [{create@dot$(i): {rect: 1}}]}", "set: {dot1.x: 1}"),
        ("fr@i: {in: 2, do: [{create@dot$(i): {rect: 1}}]}", "set: {dot1.x: 1}"),
        ("paralel: [[{create@e: {rect: 1}}]]", "set: {e.x: 1}"),
        ("slide: {style: nope, children: {e: {rect: 1}}}", "set: {e.x: 1}"),
        ("slide: {chidren: {e: {rect: 1}}}", "set: {e.x: 1}"),
        ("slide: {children: {e: {rect: 1, nope: 1}}}", "create@p: {rect: 1}"),
        ("destory: p", "create@p: {rect: 1}"),
        ("{destroy: p, wiht: 1s}", "create@p: {rect: 1}"),
        ("snapshto@s: [p]", "restore: s"),
        ("set: {p.trimMode: sequentail}", "set: {p.trimEnd: 0.5}"),
        ("morph@p: {circle: 9, nope: 1}", "set: {p.trimEnd: 0.5}"),
        ("set: {d.dash: none, d.x: nope}", "set: {d.trimEnd: 0.5}"),
        ("motion@d: {along: nowhere}", "motion@d: {to: 0.5}"),
    ] {
        let story = attempt(&format!("{made}\n- {failing}\n- {follower}\n- set: {{ghost.x: 1}}"));
        let lines: Vec<_> = story.diagnostics("error").iter().map(|error| error["line"].as_u64().unwrap()).collect();
        assert_eq!(lines, [7, 9], "{}", story.report());
    }
    assert_eq!(attempt("var: {c: red}\nstory: [{create@a: {rect: 1, fill: $c}}]").codes(), ["unknown-field"]);
}

#[test]
fn hints_say_where_a_field_belongs_and_where_a_sprite_went() {
    let hint = |text| attempt(text).error()["hint"].as_str().unwrap().to_owned();
    assert!(hint("- create@a: {rect: 1, exit: {scale: 0}}").contains("`destroy`"));
    assert!(hint("- create@a: {rect: 1}\n- {destroy: a, with: 1s}\n- wait: a").contains("`wait: all`"));
}

#[test]
fn a_layer_cannot_be_as_wide_as_its_own_centre() {
    assert_eq!(attempt("- create@l: {layer: , w: $(l.k.x), h: 9, children: {k: {rect: 1}}}").codes(), ["cycle"]);
}

#[test]
fn a_json_file_opens_as_a_story_or_as_a_lottie_animation() {
    let lottie = Story::open(std::path::Path::new("docs/examples/spinner.json")).valid();
    assert_eq!((lottie.frame(0.5).width, &lottie.state(0.0)["duration"]), (120, &serde_json::json!(1.0)));
    let written = Folder::default();
    let written = Story::open(&written.file("story.json", r#"{"children": {"layers": {"rect": 10}}}"#)).valid();
    assert_eq!(written.shown("layers.w", 0.0), 10.0);
}
