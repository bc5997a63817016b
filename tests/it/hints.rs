//! Hints that lead the right way, and none that lead another.

use segue::source::nearest;

use crate::support::{Folder, attempt, story};

#[test]
fn a_hint_names_the_way_out() {
    let start = "- create@ax: {layer: 99, children: {in: {layer: 9, children: {f: {circle: 9}}}}}\n- create@a: {rect: 9}\n- create@b: {rect: 9}\n";
    let cases = [
        ("- create@p: {plot: x^2}", "the variable here is `u`: write that for `x`"),
        ("- create@p: {plot: [cos(theta), sin(theta)]}", "`u`"),
        ("- create@p: {plot: smoth * u}", "`u`; for a var, did you mean `$smooth`?"),
        ("- create@d: {circle: 9, along: f}", "did you mean `ax.in.f`?"),
        ("- set: {in.f.x: 1}", "did you mean `ax.in.f`?"),
        ("- set: {ax.f.x: 1}", "did you mean `ax.in.f`?"),
        ("- set@[a, b]: {x: 1}", "`for@name: {in: [a, b]"),
        ("- destroy: a, b", "`destroy: [a, b]`"),
        ("- destroy: my box", "a name has only"),
        ("- destroy: panel.title", "with `create@panel`"),
        ("- destroy: a.title", "`a` is not a layer"),
        ("- create@c: ./outward", "sees only its own children"),
    ];
    let folder = Folder::default();
    folder.file("outward.yaml", "- destroy: a");
    for (text, expected) in cases {
        let error = folder.attempt(&format!("{start}{text}")).error();
        assert!(error["hint"].as_str().unwrap().contains(expected), "{text}\n{error}");
    }
}

#[test]
fn only_a_near_name_is_offered() {
    let names = [
        "along", "children", "spring", "blend", "fontSize", "rotation", "color", "stroke", "ease-out", "opacity",
        "fill", "x",
    ];
    let near = [
        ("colour", "color"),
        ("font-size", "fontSize"),
        ("size", "fontSize"),
        ("rotate", "rotation"),
        ("childs", "children"),
        ("strokeColor", "stroke"),
        ("opcaity", "opacity"),
        ("fil", "fill"),
        ("out", "ease-out"),
        ("textcolor", "color"),
    ];
    for (typed, meant) in near {
        assert_eq!(nearest(typed, names), Some(meant), "{typed}");
    }
    for far in ["log", "hidden", "ring", "end", "long-run", "y", ""] {
        assert_eq!(nearest(far, names), None, "{far}");
    }
}

#[test]
fn not_every_file_is_told_to_be_lottie() {
    let folder = Folder::default();
    folder.bytes("sprite.json", r#"{"size": "40x40", "children": {"r": {"rect": 7}}}"#);
    assert_eq!(folder.story("- create@a: ./sprite.json").shown("a.r.w", 0.0), 7.0);
    for data in [r#"{"a": 1, "b": 2}"#, r#"[{"a": 1}, {"a": 2}]"#] {
        folder.bytes("data.json", data);
        assert!(folder.attempt("- create@a: ./data.json").error()["hint"].as_str().unwrap().contains("`data: "));
    }
    folder.bytes("cut.json", r#"{"a": 1,"#);
    assert!(!folder.attempt("- include: cut.json").report().contains("Lottie"));
    folder.bytes("notes.md", "# Notes");
    for (file, expected) in [("notes.md", "opened as it is"), ("data.json", "`data: ")] {
        let said = String::from_utf8(folder.run(&["import", file, "-o", "out.yaml"]).stderr).unwrap();
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn null_removes_a_masters_child() {
    let master = "styles: {page: {children: {title: {text: Hi}, logo: {rect: 9}}}}\nstory:\n- slide: {style: page}\n";
    let story = story(&format!("{master}- slide: {{style: page, children: {{logo: null}}}}\n- slide: {{style: page}}"));
    let has = |stop, name| story.state_at(&story.at_stop(stop))["sprites"].get(name).is_some();
    assert_eq!([has(0, "logo"), has(1, "logo"), has(1, "title"), has(2, "logo")], [true, false, true, true]);
    for child in ["other: null", "title: #1 fan"] {
        assert_eq!(
            attempt(&format!("{master}- slide:\n    style: page\n    children:\n      {child}")).codes(),
            ["bad-value"]
        );
    }
}
