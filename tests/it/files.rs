//! Sprite files, themes, loops and expressions.

use serde_json::json;

use crate::support::*;

const CARD: &str = "
    params: {title: Untitled, tint: red, width: 100}
    size: [$width, 50]
    children:
      panel: {rect: [$(self.w), $(self.h)], fill: $tint}
      heading: {text: $title, fontSize: 10}
    ";

fn evaluated(expression: &str) -> serde_json::Value {
    let vars = "vars: {n: 4, d: 300ms, list: [10, 20, 30], map: {a: {b: 7}}, who: dot, word: Hi}";
    story(&format!("{vars}\nchildren: {{dot: {{circle: 9, x: 5}}, a: {{text: '{expression}'}}}}")).sprite("a", 0.0)["model"]["text"].take()
}

#[test]
fn expressions() {
    for (expression, expected) in [
        ("$(1 + 2 * 3 - 4 / 8)", "6.5"),
        ("$(0.1 + 0.2) $(-2 ^ 2) $(2 ** 3 ** 2) $(-1 % 3)", "0.3 -4 512 2"),
        ("$(\"big\" if 1 < n <= 4 and not n == 3 else list[9])", "big"),
        ("$(if(n > 9 or false, 1, 2)) $(d * 2) $(1e3)", "2 0.6 1000"),
        ("$(list[-1]) $(map.a.b) $(len(list)) $(max(list)) $(word + n)", "30 7 3 30 Hi4"),
        ("$(round(deg(atan2(1, 1)))) $(round(pi, 2)) $(clamp(9, 0, 1))", "45 3.14 1"),
        ("$(format(1234567.8, \"$,.0f\"))", "$1,234,568"),
        ("$(dot.x) $(who.x) $((\"d\" + \"ot\").w) $(self.w) $(camera.zoom)", "5 5 9 1280 1"),
        ("$(random(1) == random(1)) $(random() == random()) $(5 <= random(1, 5, 6) < 6)", "true false true"),
        ("$5, US$, $$n, $$(n), $n and $$", "$5, US$, $n, $(n), $n and $$"),
        ("$n", "4"),
    ] {
        assert_eq!(evaluated(expression), expected);
    }
}

#[test]
fn a_payload_is_live_and_a_set_reads_the_model_once() {
    let story = story(
        "
        - create@n: {value: 0}
        - create@pair: {layer: 400, children: {a: {rect: 5, x: $(b.x + 1)}, b: {rect: 5, x: $(n.value * 2)}}}
        - set: {n.value: 100, with: $lin}
        - wait: 0.75s
        - set: {pair.b.x: $(n.value)}
        ",
    );
    assert_eq!([0.5, 0.8].map(|seconds| story.shown("pair.a.x", seconds)), [101.0, 101.0]);
    assert_eq!(story.shown("pair.a.x", 0.25), 51.0);
}

#[test]
fn live_cycles_are_refused() {
    for actions in [
        "- create@a: {rect: 5, x: $(a.x)}",
        "- create@a: {text: $(a.w)}",
        "- create@a: {rect: 5}\n- create@b: {rect: 5, y: $(a.x)}\n- morph@a: {rect: 5, x: $(b.y)}",
        "- create@a: {rect: 5}\n- create@b: {rect: 5, along: a}\n- set: {a.along: b}",
        "vars: {a: $b, b: $(a + 1)}\nstory: [{wait: $(a)}]",
    ] {
        assert_eq!(attempt(actions).codes(), ["cycle"], "{actions}");
    }
}

#[test]
fn long_and_doubling_chains_of_bindings_are_worked_out_once() {
    let story = story(
        "
        - create@s0: {value: 1}
        - for@i: {in: 3000, do: [{create@s$(i + 1): {value: '$(((\"s\" + i).value + (\"s\" + i).value) / 2)'}}]}
        - create@a: {rect: 20, x: $(s3000.value * 10)}
        ",
    );
    story.frame(0.0).shows(10, 200, WHITE);
}

#[test]
fn params_have_defaults_and_pass_between_uses_of_one_file() {
    let folder = Folder::default();
    folder.file("sprites/card.yml", CARD);
    let story = folder.story(
        "- create@a: {./sprites/card: Hello, tint: blue, width: 200}\n- wait: 1s\n- morph@a: {./sprites/card.yml: }",
    );
    let said = |seconds| story.sprite("a.heading", seconds)["model"]["text"].take();
    assert_eq!([said(0.0), said(1.0)], ["Hello", "Untitled"]);
    story.frame(1.0).shows(105, 180, BLUE);
    assert_eq!(folder.attempt("- create@a: {./sprites/card: }\n- set: {a.title: No}").codes(), ["unknown-field"]);
}

#[test]
fn fields_win_over_styles_over_inheritance_over_defaults() {
    let folder = Folder::default();
    folder.file("theme.yaml", "vars: {accent: red, bg: navy}\ndefaults: {circle: {fill: $accent, z: 1, strokeWidth: 1}}\nstyles: {thick: {strokeWidth: 9, fontSize: 9}}");
    folder.file("dot.yaml", "params: {accent: lime}\nchildren: {inner: {circle: 9, style: thick}}");
    let story = folder.story(
        "
        vars: {accent: blue}
        background: $bg
        children: {a: {rect: 9, z: 2, strokeWidth: 2}, b: {./dot: }}
        story:
          - include: ./theme
          - morph@a: {ellipse: 9, style: [thick], opacity: 0.5}
        ",
    );
    let model = |name| ["fill", "z", "strokeWidth"].map(|prop| story.sprite(name, 0.0)["model"][prop].take());
    assert_eq!(model("a"), [json!("#ffffff"), json!(2.0), json!(9.0)]);
    assert_eq!(model("b.inner"), [json!("#0000ff"), json!(1.0), json!(9.0)]);
    story.frame(0.0).shows(0, 0, [0, 0, 128]);
}

#[test]
fn a_files_story_runs_from_its_creation_and_ends_with_it() {
    let folder = Folder::default();
    folder.file("bar.yaml", "size: 99\nstory: [{create@bar: {rect: 9, x: 0}}, {wait: 1s}, {set: {bar.x: 100, with: {tween: 1s, easing: linear}}}]");
    let story = folder.story(
        "
        - wait: 1s
        - create@a: {./bar: }
        - set: {a.bar.y: 3}
        - wait: a
        - pause
        - create@b: {./bar: }
        - wait: 0.5s
        - destroy: b
        - wait: all
        ",
    );
    assert_eq!([story.shown("a.bar.x", 2.5), story.shown("a.bar.y", 1.0)], [50.0, 3.0]);
    assert_eq!(story.state(0.0)["stops"], json!([3.0, 3.5]));
}

#[test]
fn a_looping_file_repeats_without_lengthening_the_story_or_its_entrance() {
    let folder = Folder::default();
    folder.file(
        "spin.yaml",
        "
        size: 100
        loop: 2s
        children: {dot: {circle: 9, x: 0}}
        story:
          - set: {dot.x: 100, with: {tween: 1s, easing: linear}}
          - wait: 1s
          - create@flash: {rect: 9}
        ",
    );
    folder.file("twice.yaml", "size: 100\nloop: 3s\nchildren: {inner: {./spin: }}\nstory: [{wait: 1s}]");
    let story = folder.story(
        "
        - wait: 1s
        - create@a: {./spin: , with: $lin}
        - create@b: {./twice: }
        - wait: all
        - pause
        - wait: 5.25s
        - set: {a.dot.x: 0, with: $lin}
        ",
    );
    assert_eq!(story.state(0.0)["stops"], json!([2.0, 8.25]));
    assert_eq!(
        [1.5, 2.5, 3.25, 5.75, 7.75].map(|seconds| story.shown("a.dot.x", seconds)),
        [50.0, 100.0, 25.0, 75.0, 12.5]
    );
    assert_eq!(
        [1.5, 2.5, 3.5, 4.5].map(|seconds| story.sprite("a.flash", seconds).is_object()),
        [false, true, false, true]
    );
    assert_eq!([1.5, 3.5].map(|seconds| story.shown("a.opacity", seconds)), [0.5, 1.0]);
    assert_eq!([3.5, 4.25].map(|seconds| story.shown("b.inner.dot.x", seconds)), [50.0, 25.0]);
}

#[test]
fn an_error_in_a_file_points_into_it_and_at_its_use() {
    let folder = Folder::default();
    folder.file("sprites/card.yaml", &CARD.replace("fontSize", "fontsize"));
    let story = folder.attempt("- create@a: {./sprites/card: }\n- set: {a.heading.x: 1}");
    let error = story.error();
    assert!(error["file"].as_str().unwrap().ends_with("card.yaml") && error["line"] == 5, "{error}");
    assert!(error["message"].as_str().unwrap().ends_with("story.yaml:5:14)"), "{error}");
    assert!(story.report().contains("used here"));
}

#[test]
fn files_cannot_use_themselves_or_pause() {
    let folder = Folder::default();
    folder.file("a.yaml", "children: {b: {./b: }}");
    folder.file("b.yaml", "children: {a: {./a: }}");
    folder.file("pausing.yaml", "- pause");
    let story = folder.attempt("- create@a: {./a: }\n- create@b: {./pausing: }\n- include: ./story.yaml");
    assert_eq!(story.codes(), ["cycle", "cycle", "bad-value"]);
}

#[test]
fn children_that_a_files_story_begins_with_pair_in_a_morph() {
    for header in ["size: 300x200", "layout: row\nbackground: blue", "size: 300x200\nloop: 5s"] {
        let folder = Folder::default();
        let bar = "{rect: [40, $n], fill: red, x: $(40 + i * 60)}";
        let rounds = format!("- for@n: {{in: $heights, index: i, do: [{{create@b$(i): {bar}}}]}}");
        folder.file("bars.yaml", &format!("params: {{heights: []}}\n{header}\nstory:\n{rounds}"));
        let story = folder.story(
            "
            - create@c: {./bars: [40, 80]}
            - wait: 1s
            - morph@c: {./bars: [120, 20, 60], with: $lin}
            - wait: 2s
            ",
        );
        for time in [1.0, 2.0] {
            story.frame(time + 1e-5).resembles(&story.frame(time - 1e-5));
        }
        assert_near(story.shown("c.b0.h", 1.5), 80.0, 1e-6);
        assert_eq!(story.sprite("c.b0", 0.5)["id"], story.sprite("c.b0", 1.5)["id"], "{header}");
    }
}

#[test]
fn a_layout_that_its_story_fills_arrives_without_a_jump() {
    let folder = Folder::default();
    folder.file("row.yaml", "layout: row\nstory: [{for@i: {in: 3, do: [{create@b$(i): {rect: 40}}]}}]");
    let story = folder.story(
        "
        - create@a: {rect: 20, y: 50}
        - create@l: {layer: , layout: row, children: {first: {rect: 40}}}
        - wait: 1s
        - morph@a: {./row: , with: $lin}
        - create@l.more: {./row: , with: $lin}
        ",
    );
    assert_eq!([1.0, 1.5, 2.0].map(|time| story.shown("a.w", time)), [20.0, 70.0, 120.0]);
    assert_eq!([1.0, 1.5, 2.0].map(|time| story.shown("l.w", time)), [40.0, 100.0, 160.0]);
}
