//! `if`, and the header's `data`.

use serde_json::json;

use crate::support::{Folder, attempt, story};

#[test]
fn a_condition_picks_its_branch() {
    let cases = [
        ("true", 1.0),
        ("false", 2.0),
        ("$(a.x > 5)", 1.0),
        ("$(a.x - 9)", 2.0),
        ("$lin", 1.0),
        ("$('')", 2.0),
        ("$((1 < 2) and ')' != '(')", 1.0),
    ];
    for (condition, expected) in cases {
        let story = story(&format!(
            "- create@a: {{rect: 9, x: 9}}\n- if: {condition}\n  then: [{{set: {{a.y: 1}}}}]\n  else: {{set: {{a.y: 2}}}}"
        ));
        assert_eq!(story.shown("a.y", 0.0), expected, "{condition}");
    }
}

#[test]
fn a_branch_moves_the_cursor_and_may_hold_slides() {
    let story = story(
        "
        - for@i:
            in: 3
            do:
              - if: $(i != 1)
                then: [{slide: {children: {n: {value: $(slide.count)}}}}, {wait: 2s}]
        ",
    );
    let timeline = &story.0.timeline;
    assert_eq!((timeline.slides.len(), timeline.stops.len(), timeline.duration.seconds()), (2, 2, 4.0));
    assert_eq!(story.shown("n.value", 4.0), 2.0);
}

#[test]
fn a_mistake_in_an_if_is_reported_once() {
    let then = "then: [{create@a: {rect: 9}}]\n- set: {a.x: 1}";
    let cases = [
        (format!("- if: n > 3\n  {then}"), "bad-value"),
        (format!("- if: $(1) > $(3)\n  {then}"), "bad-value"),
        (format!("- if:\n  {then}"), "bad-value"),
        (format!("- if: $nope\n  {then}"), "unknown-var"),
        (format!("- if: true\n  {}", then.replace("then", "than")), "unknown-field"),
        ("- if: true".to_owned(), "bad-value"),
        ("vars: {a: {if: true, then: $a}}\nstory: [$a]".to_owned(), "limit"),
    ];
    for (text, code) in cases {
        assert_eq!(attempt(&text).codes(), [code], "{text}");
    }
}

#[test]
fn only_the_branch_that_runs_counts_toward_the_limit() {
    let text = |condition| {
        format!(
            "- for: {{in: 20001, do: [{{wait: 0}}]}}\n- if: {condition}\n  then: [{{for: {{in: 1500, do: [{{for: {{in: 1500, do: [{{wait: 0}}]}}}}]}}}}]"
        )
    };
    story(&text("false"));
    let error = attempt(&text("true")).error();
    // At the first loop, before any of them has run.
    assert_eq!((&error["code"], &error["line"]), (&json!("limit"), &json!(5)));
}

fn text_from(name: &str, content: &str, expression: &str) -> String {
    let folder = Folder::default();
    folder.bytes(name, content);
    let story = folder.story(&format!("data: {{d: {name}}}\nchildren:\n  t:\n    text: |-\n      {expression}"));
    assert!(story.0.report.sources.wanted().any(|path| path.ends_with(name)));
    story.sprite("t", 0.0)["model"]["text"].as_str().unwrap().to_owned()
}

#[test]
fn data_files_become_vars() {
    let cases = [
        (
            "a.json",
            "\u{feff}{\r\n\t\"n\": [1, 2.5],\r\n\t\"s\":\"\\ud83d\\ude00 \\/\"}",
            "$(d.n[0] + d.n[1]) $(d.s)",
            "3.5 😀 /",
        ),
        ("a.json", r#"{"price": "$five $(1)", "on": false}"#, "$(d.price) $(1 if d.on else 2)", "$five $(1) 2"),
        ("a.yml", "- {name: Ada, born: 1815}", "$(d[0].name) $(d[0].born + 1)", "Ada 1816"),
        (
            "a.csv",
            "Item;Unit price;Zip\nTea;1,5 €;007\nJam;;12",
            "$(d[0]['Unit price'] * 2) $(d[0].Zip) $(len(d))",
            "3 007 2",
        ),
        (
            "a.CSV",
            "k,share\n$name,12%\nb,",
            "$(d[0].k) $(d[0].share) $('full' if d[1].share else 'gap')",
            "$name 0.12 gap",
        ),
    ];
    for (name, content, expression, expected) in cases {
        assert_eq!(text_from(name, content, expression), expected);
    }
}

#[test]
fn data_reaches_vars_charts_and_sprite_files() {
    let folder = Folder::default();
    folder.bytes("a.csv", "k,n\na,4\nb,6\n");
    folder.file(
        "part.yaml",
        "params: {source: none.csv}\ndata: {own: $source}\nchildren: {r: {rect: '$(own[0].n + rows[1].n)'}}",
    );
    let story = folder.story(
        "
        vars: {last: '$(rows[-1].n)'}
        data: {rows: a.csv}
        children:
          part: {./part: a.csv}
          r: {rect: $last}
          chart: {chart: $rows}
        ",
    );
    assert_eq!([story.shown("part.r.w", 0.0), story.shown("r.w", 0.0)], [10.0, 6.0]);
    assert_eq!(story.sprite("chart", 0.0)["model"]["data"], json!([["k", "n"], ["a", 4], ["b", 6]]));
}

#[test]
fn a_fault_in_data_is_the_only_error() {
    let folder = Folder::default();
    folder.bytes("bad.json", "[1,\n 2");
    folder.bytes("good.json", "1");
    for (header, code) in [
        ("data: {d: no.json}", "missing-file"),
        ("data: {d: bad.json}", "syntax"),
        ("data: {d: a.xlsx}", "bad-value"),
        ("data: {d: [1]}", "bad-value"),
        ("vars: {d: 1}\ndata: {d: good.json}", "bad-value"),
    ] {
        assert_eq!(folder.attempt(&format!("{header}\nchildren: {{r: {{rect: $d}}}}")).codes(), [code], "{header}");
    }
}
