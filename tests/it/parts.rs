//! Named parts of formulas, markdown, code, charts and tables, as targets and as things to style.

use kurbo::{Rect, Shape};

use crate::support::{LIME, Picture, RED, assert_box, assert_near, attempt, story};

const SALES: &str = "data: [[region, '2023', '2024'], [East, 1, 4], [New York, 2, 3]]";

/// Sprites, each with a part to try and another.
fn samples() -> [(String, &'static str, &'static str); 9] {
    [
        (r"math: '\part{a}{x^2} + \part{b}{\frac{y}{\part{c}{\color{blue} z}}}'".into(), "b", "a"),
        ("markdown: 'Mind [the **real** cost]{#weight} of [it]{#it}', fontSize: 30".into(), "weight", "it"),
        (r"markdown: 'So $\part{a}{x} = \part{b}{\frac{y}{z}} + 1$ holds', fontSize: 30".into(), "b", "a"),
        (r"markdown: '[So]{#a} $$ 2 \part{b}{y^2} z $$ holds', fontSize: 30".into(), "b", "a"),
        (
            "code: \"if a:\\n    return 1\\nend\", language: py, lineNumbers: true, fontSize: 30".into(),
            "line2",
            "line1",
        ),
        (format!("chart: bar, {SALES}, values: false, w: 380, h: 300"), "2024.East", "2023.East"),
        (format!("chart: pie, {SALES}, values: false, legend: false, w: 300, h: 300"), "New York", "East"),
        (format!("chart: line, {SALES}, w: 380, h: 300"), "2023.New York", "2023.East"),
        (format!("table: , {SALES}, fontSize: 20"), "region.New York", "East"),
    ]
}

fn ink(picture: &Picture, color: [u8; 3]) -> Rect {
    let [x0, y0, x1, y1] = picture.only(color).ink_box().map(|side| side as f64);
    Rect::new(x0, y0, x1, y1)
}

#[test]
fn a_part_is_where_its_ink_is_and_a_style_moves_nothing_else() {
    for (sprite, part, other) in samples() {
        let story = story(&format!(
            "- create@s: {{{sprite}}}\n- set: {{s.{part}.color: lime}}\n- wait: 1s
- set@s: {{{part}.scale: 0.5, with: $lin}}\n- wait: 1s\n- set: {{s.{part}.opacity: 0, with: $lin}}"
        ));
        let bounds = |part: &str, seconds| story.bounds(&format!("s.{part}"), seconds);
        for seconds in [0.5, 2.0] {
            let (bounds, ink) = (bounds(part, seconds), ink(&story.frame(seconds), LIME));
            let holds_ink = bounds.inflate(1.5, 1.5).contains_rect(ink);
            assert!(holds_ink && ink.inflate(6.0, 10.0).contains_rect(bounds), "{sprite}: {bounds:?} {ink:?}");
        }
        assert_near(bounds(part, 1.5).width(), 0.75 * bounds(part, 0.5).width(), 1e-6);
        assert_eq!([bounds(other, 2.0), story.bounds("s", 2.0)], [bounds(other, 0.5), story.bounds("s", 0.5)]);
        assert_eq!(story.frame(3.0).only(LIME).ink(), 0.0, "{sprite}");
    }
}

#[test]
fn the_camera_keeps_a_part_framed_until_it_is_placed_but_frames_a_sprite_once() {
    let story = story(
        "
        - create@c: {chart: bar, data: {A: 1, B: 2}, values: false, w: 300, h: 300}
        - set@camera: {fit: c.A, padding: 50}
        - set: {c.data: {B: 1, A: 3}, with: $lin}
        - wait: 2s
        - set@camera: {x: 0}
        - set: {c.data: {A: 1, B: 2}}
        - wait: 1s
        - set@camera: {fit: c}
        - set: {c.x: 900}
        ",
    );
    let camera = |prop: &str, seconds| story.state(seconds)["camera"]["shown"][prop].as_f64().unwrap();
    for seconds in [0.0, 0.5, 1.0] {
        let bar = story.bounds("c.A", seconds);
        assert_near(camera("x", seconds), bar.center().x, 1e-6);
        assert_near(camera("zoom", seconds) * bar.size().max_side(), 300.0, 1e-6);
    }
    assert_eq!([camera("y", 2.5), camera("zoom", 2.5)], [camera("y", 1.0), camera("zoom", 1.0)]);
    assert_near(camera("x", 3.0), 200.0, 1e-6);
}

#[test]
fn the_camera_closes_in_on_a_part_that_grows_from_nothing() {
    let story = story(
        "
        - create@c: {chart: bar, data: {A: 1, B: 2}, w: 300, h: 300, enter: {scale: 0.001}, with: $lin}
        - set@camera: {fit: c.B, with: $lin}
        ",
    );
    for seconds in [0.0, 0.1, 0.5, 0.9] {
        assert!((1.0..3.0).contains(&story.state(seconds)["camera"]["shown"]["zoom"].as_f64().unwrap()), "{seconds}");
    }
}

#[test]
fn everything_that_points_takes_a_part() {
    let story = story(&format!(
        r#"
        - create@c: {{chart: bar, {SALES}, w: 380, h: 300}}
        - create@box: {{rect: , around: 'c."New York"', margin: 0}}
        - create@arrow: {{line: [[0, 0], c.2024.East]}}
        - create@dot: {{circle: 4, along: 'c.2023."New York"'}}
        - set@camera: {{fit: c.2023.East}}
        "#
    ));
    let Rect { x0, y0, x1, y1 } = story.bounds("c.2023.New York", 0.0).union(story.bounds("c.2024.New York", 0.0));
    assert_box(story.bounds("box", 0.0), [x0, y0, x1, y1]);
    let end = story.outline("arrow", 0.0).current_position().unwrap();
    let bar = story.bounds("c.2024.East", 0.0);
    assert!(bar.inflate(0.01, 0.01).contains(end) && !bar.inflate(-0.01, -0.01).contains(end));
    assert_near(story.shown("dot.x", 0.0), story.bounds("c.2023.New York", 0.0).x0, 1e-6);
    let camera = story.state(0.0)["camera"]["shown"]["y"].as_f64().unwrap();
    assert_near(camera, story.bounds("c.2023.East", 0.0).center().y, 1e-6);
}

#[test]
fn a_part_is_followed_through_a_morph_and_stays_where_it_was_lost() {
    for change in ["morph@eq", "set@eq"] {
        let story = story(&format!(
            r"
            - create@eq: {{math: '\part{{a}}{{x}} + yyyy', parts: {{a: {{color: red}}}}}}
            - create@box: {{rect: , around: eq.a, margin: 0, fill: none}}
            - {change}: {{math: 'yyyy + \part{{a}}{{x}}', with: $lin}}
            - wait: all
            - {change}: {{math: 'z', with: $lin}}
            - wait: all
            - {change}: {{math: 'zz'}}
            "
        ));
        let [start, end] = [0.0, 1.0].map(|seconds| story.bounds("box", seconds));
        assert!(end.x0 - start.x0 > 100.0);
        for seconds in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let (bounds, ink) = (story.bounds("box", seconds), ink(&story.frame(seconds), RED));
            assert!(bounds.center().distance(ink.center()) < 2.0, "{seconds}: {bounds:?} {ink:?}");
        }
        assert_box(story.bounds("box", 2.0), [end.x0, end.y0, end.x1, end.y1]);
    }
}

#[test]
fn the_styles_of_parts_animate_each_by_itself() {
    let story = story(
        r"
        - create@eq: {math: '\part{x}{x} + \part{y}{\part{h}{h} y}'}
        - set: {eq.x.opacity: 0, with: $lin}
        - wait: 0.5s
        - set: {eq.x.color: red, eq.y.scale: +=2, with: $lin}
        ",
    );
    let shown = story.sprite("eq", 0.75)["shown"]["parts"].take();
    assert_eq!([&shown["x"]["opacity"], &shown["y"]["scale"]], [0.25, 1.5]);
    assert_near(story.bounds("eq.h", 1.5).width(), 3.0 * story.bounds("eq.h", 0.0).width(), 1e-6);
    assert!(story.bounds("eq.y", 1.5).inflate(0.01, 0.01).contains_rect(story.bounds("eq.h", 1.5)));
}

#[test]
fn a_sprite_moves_along_the_line_of_a_series() {
    let story =
        story(&format!("- create@c: {{chart: line, {SALES}}}\n- create@dot: {{circle: 4, along: c.2024, at: 1}}"));
    assert!(story.bounds("dot", 0.0).center().distance(story.bounds("c.2024.New York", 0.0).center()) < 0.1);
}

#[test]
fn a_named_span_shows_only_its_words() {
    let frame = |text: &str| story(&format!("- create@m: {{markdown: '{text}', w: 380, fontSize: 24}}")).frame(0.0);
    let plain = frame(r"a _b_ [c] $x$ [d](e) **f** \[g\]\{#h} `[i]`");
    plain.resembles(&frame(r"[a [_b_]{#b}]{#a} [[c]]{#c} [$x$]{#x} [[d](e)]{#d} **[f]{#f}** \[g]{#h} [`[i]`]{#i}"));
    let code = story("- create@m: {markdown: '`[a]{#b}` [c]{#d}'}");
    assert_eq!(code.sprite("m", 0.0)["parts"].as_object().unwrap().keys().collect::<Vec<_>>(), ["d"]);
    assert!(code.bounds("m.d", 0.0).x0 - code.bounds("m", 0.0).x0 > 170.0);
}

#[test]
fn a_brace_follows_a_part_to_another() {
    let story = story(
        r"
        - create@eq: {math: '\part{a}{xx} + \part{b}{yyy}'}
        - create@brace: {brace: eq.a}
        - set@brace: {brace: eq.b, with: $lin}
        ",
    );
    let [a, b] = ["eq.a", "eq.b"].map(|part| story.bounds(part, 0.0));
    let bounds = story.outline("brace", 0.5).bounding_box();
    assert_box(bounds, [a.x0.midpoint(b.x0), a.y1.midpoint(b.y1) + 8.0, a.x1.midpoint(b.x1), bounds.y0 + 18.0]);
}

#[test]
fn a_part_that_is_not_there_is_an_error_that_lists_the_others() {
    let start = format!(
        "- create@eq: {{math: '\\part{{left}}{{x}} \\part{{right}}{{y}}'}}\n- create@c: {{chart: bar, {SALES}}}"
    );
    for (action, code, hint) in [
        ("create@b: {rect: , around: eq.lef}", "unknown-sprite", "`left`? its parts are left, right"),
        ("create@b: {line: [eq, c.West]}", "unknown-sprite", "East, \"New York\", 2023"),
        ("set: {eq.middle.color: red}", "unknown-sprite", "left, right"),
        ("create@b: {rect: , x: $(eq.left.x)}", "unknown-field", "`above: eq.left`"),
        ("set: {eq.left.fill: red}", "unknown-field", "`color`"),
        ("set: {eq.left.colour: red}", "unknown-field", "`color`"),
        ("create@m: {markdown: Hi, parts: {a: {scale: 2}}}", "unknown-sprite", "{#name}"),
    ] {
        let error = attempt(&format!("{start}\n- {action}")).error();
        assert!(error["code"] == code && error["hint"].as_str().unwrap().contains(hint), "{action}: {error}");
    }
}
