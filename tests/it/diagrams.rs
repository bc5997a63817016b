//! Lines, arrowheads, plots and axes.

use kurbo::{BezPath, PathEl, Point, Shape};

use crate::support::{BLACK, Story, WHITE, assert_near, attempt, story};

#[track_caller]
pub fn assert_ends(path: &BezPath, expected: [(f64, f64); 2]) {
    let ends = [path.elements()[0].end_point().unwrap(), path.current_position().unwrap()];
    assert!(ends.iter().zip(expected).all(|(end, wanted)| end.distance(Point::from(wanted)) < 0.1), "{ends:?}");
}

fn contours(path: &BezPath) -> usize {
    path.iter().filter(|element| matches!(element, PathEl::MoveTo(_))).count()
}

#[test]
fn a_line_stops_at_shapes_layers_and_text_and_follows_them() {
    let story = story(
        "
        - create@a: {donut: 40, x: 50, y: 200}
        - create@card: {layer: 100x100, x: 300, y: 200, children: {dot: {circle: 20}}}
        - create@word: {text: Hi, anchor: top, x: 50, y: 300}
        - create@one: {line: [a, card], gap: 5}
        - create@two: {line: [a, card.dot]}
        - create@three: {line: [a, word]}
        - set: {card.x: 200, with: $lin}
        ",
    );
    assert_ends(&story.outline("one", 0.5), [(75.0, 200.0), (195.0, 200.0)]);
    assert_ends(&story.outline("two", 0.5), [(70.0, 200.0), (240.0, 200.0)]);
    assert_ends(&story.outline("three", 0.5), [(50.0, 220.0), (50.0, 300.0)]);
}

#[test]
fn a_curve_bows_to_the_left_and_a_line_to_itself_is_a_loop() {
    let story = story(
        "
        - create@bow: {line: [[100, 200], [300, 200]], curve: true}
        - create@a: {rect: 100}
        - create@again: {line: [a, a]}
        ",
    );
    assert_near(story.outline("bow", 0.0).bounding_box().y0, 175.0, 0.01);
    let bounds = story.outline("again", 0.0).bounding_box();
    assert!((bounds.y1 - 150.0).abs() < 0.1 && bounds.height() > 40.0 && bounds.width() > 40.0, "{bounds:?}");
}

#[test]
fn a_head_rides_the_end_of_a_dashed_line_that_draws_on() {
    for head in ["true", "open", "dot", "diamond", "bar"] {
        let line = format!("line: [[100, 200], [300, 200]], strokeWidth: 4, dash: [8, 6], endArrow: {head}");
        let story = story(&format!("- create@a: {{{line}, enter: {{reveal: 0}}, with: $lin}}"));
        let [left, top, right, bottom] = story.frame(0.5).ink_box();
        assert!(left == 100 && (199..=201).contains(&right) && bottom - top > 10, "{head}: {right}");
        assert_eq!(story.frame(0.0).ink(), 0.0);
    }
}

#[test]
fn a_translucent_arrow_is_one_even_shape() {
    let picture =
        story("- create@a: {line: [[50, 200], [350, 200]], strokeWidth: 20, stroke: '#fff8', endArrow: true}")
            .frame(0.0);
    assert!((60..330).all(|x| picture.has(x, 200, [136; 3])));
}

pub fn graph(children: &str, then: &str) -> Story {
    let layer = "layer: 200x200, range: [[-5, 5], [-5, 5]]";
    story(&format!("- create@k: {{value: 1}}\n- create@g: {{{layer}, children: {{{children}}}}}\n{then}"))
}

#[test]
fn a_graph_spans_its_layer_and_ends_at_its_edges() {
    let story = graph("flat: {plot: u / 5}, steep: {plot: 1000 * u}, part: {plot: u, over: [0, 1]}", "");
    assert_ends(&story.outline("g.flat", 0.0), [(100.0, 220.0), (300.0, 180.0)]);
    assert_ends(&story.outline("g.steep", 0.0), [(199.9, 300.0), (200.1, 100.0)]);
    assert_ends(&story.outline("g.part", 0.0), [(200.0, 200.0), (220.0, 180.0)]);
}

#[test]
fn poles_jumps_and_undefined_stretches_are_gaps() {
    for (function, expected) in
        [("1 / u", 2), ("1 / (u - 0.3) ^ 2", 2), ("tan(u)", 5), ("floor(u / 3)", 4), ("sqrt(u * u - 4)", 2), ("99", 0)]
    {
        assert_eq!(
            contours(&graph(&format!("p: {{plot: {function}}}"), "").outline("g.p", 0.0)),
            expected,
            "{function}"
        );
    }
}

#[test]
fn a_plot_follows_its_parameters_and_its_range() {
    let story = graph("p: {plot: k.value * u, over: [0, 1]}", "- set: {k.value: 3, with: $lin}");
    assert_ends(&story.outline("g.p", 0.5), [(200.0, 200.0), (220.0, 160.0)]);
    let story = graph("p: {plot: 1}", "- set: {g.range: [[0, 100], [-15, 15]], with: $lin}");
    assert_ends(
        &story.outline("g.p", 0.5),
        [(100.0, 200.0 - 100.0 / 75_f64.sqrt()), (300.0, 200.0 - 100.0 / 75_f64.sqrt())],
    );
}

#[test]
fn a_parametric_plot_is_smooth() {
    let ring = graph("p: {plot: [4 * cos(u), 4 * sin(u)], over: [0, $(2 * pi)]}", "").outline("g.p", 0.0);
    assert_near(ring.perimeter(1e-6), 160.0 * std::f64::consts::PI, 0.2);
}

#[test]
fn axes_cross_at_the_origin_as_the_range_moves() {
    let story =
        graph("", "- set: {g.axes: {color: white, grid: false}}\n- set: {g.range: [[-1, 9], [-5, 5]], with: $lin}");
    let picture = story.frame(0.5);
    let column = |x: usize| (100..300).filter(|y| picture.pixel(x, *y)[0] > 90).count();
    assert!(column(160) == 200 && column(200) < 40);
    picture.shows(250, 130, BLACK);
    assert!(!picture.has(250, 200, BLACK) && !picture.has(250, 200, WHITE));
}

#[test]
fn axes_need_a_range() {
    assert_eq!(attempt("- create@g: {layer: 100, axes: true}").codes(), ["bad-value"]);
}

#[test]
fn axes_take_the_foreground() {
    let layer = "g: {layer: 200x200, range: [[0, 1], [0, 1]], axes: true}";
    let picture =
        story(&format!("size: 400x400\nbackground: black\nforeground: red\nchildren: {{{layer}}}")).frame(0.0);
    let [left, _, _, bottom] = picture.ink_box();
    assert!(left < 90 && bottom > 310, "the labels stand outside");
    assert!(picture.rgba.chunks(4).all(|pixel| pixel[1] == 0));
}
