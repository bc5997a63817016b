//! Stroke trim, and followers, which share its measurements.

use kurbo::{BezPath, ParamCurve, Point, Shape};

use crate::support::*;

const LINE: &str = "M100,200 H300";
const SQUARE: &str = "M100,100 H200 V200 H100 Z";

fn stroked(path: &str, fields: &str, actions: &str) -> Story {
    attempt(&format!("- create@a: {{path: '{path}', stroke: red, strokeWidth: 20, {fields}}}\n{}", dedent(actions)))
}

fn stroke(story: &Story, seconds: f64) -> BezPath {
    BezPath::from_svg(story.sprite("a", seconds)["stroke"].as_str().unwrap()).unwrap()
}

/// Each piece's start, end and length.
fn pieces(story: &Story, seconds: f64) -> Vec<[f64; 5]> {
    let data = story.sprite("a", seconds)["stroke"].as_str().unwrap().to_owned();
    let describe = |piece: &str| {
        let path = BezPath::from_svg(&format!("M{piece}")).unwrap();
        let (start, end) = (path.segments().next().unwrap().start(), path.segments().last().unwrap().end());
        [start.x, start.y, end.x, end.y, path.perimeter(1e-6)].map(f64::round)
    };
    data.split('M').skip(1).map(describe).collect()
}

#[test]
fn each_property_can_be_authored_or_set() {
    for (field, value, expected) in [
        ("trimStart", 0.25, [200.0, 100.0, 100.0, 100.0, 300.0]),
        ("trimEnd", 0.25, [100.0, 100.0, 200.0, 100.0, 100.0]),
        ("trimOffset", 0.25, [100.0, 100.0, 100.0, 100.0, 400.0]),
    ] {
        let authored = stroked(SQUARE, &format!("{field}: {value}"), "").valid();
        let set = stroked(SQUARE, "z: 0", &format!("- wait: 1s\n- set: {{a.{field}: {value}}}")).valid();
        assert_eq!([pieces(&authored, 0.0), pieces(&set, 1.0)], [[expected]; 2], "{field}");
        assert_eq!([0.0, 1.0].map(|seconds| set.sprite("a", seconds)["trimActive"].take()), [false, true]);
    }
}

#[test]
fn activation_lasts_through_the_defaults_and_detaching_but_not_into_a_new_sprite() {
    let story = stroked(
        LINE,
        "trimEnd: 0",
        "
        - set: {a.trimEnd: 1, with: $lin}
        - detach: a
        - wait: 0.5s
        - attach: a
        - wait: 1.5s
        - morph@a: {path: 'M0,0 H9 M0,5 H9'}
        - wait: 1s
        - destroy: a
        - create@a: {circle: 50, stroke: red, dash: 4}
        ",
    )
    .valid();
    assert_eq!(
        [0.25, 1.5, 2.0, 3.0].map(|seconds| story.sprite("a", seconds)["trimActive"].take()),
        [true, true, false, false]
    );
    assert_eq!([0.25, 0.5].map(|seconds| story.frame(seconds).ink().round()), [0.0, 2000.0]);
}

#[test]
fn it_animates_and_is_retargeted() {
    let actions =
        "- set: {a.trimEnd: 1, with: $lin}\n- wait: 0.5s\n- set: {a.trimEnd: 0.3, a.trimStart: 0.2, with: $lin}";
    let story = stroked(LINE, "trimEnd: 0", actions).valid();
    assert_eq!(pieces(&story, 0.25), [[100.0, 200.0, 150.0, 200.0, 50.0]]);
    assert_eq!(pieces(&story, 1.0), [[120.0, 200.0, 180.0, 200.0, 60.0]]);
}

#[test]
fn it_wraps_as_one_piece_when_closed_and_as_two_when_open() {
    let closed = stroked(SQUARE, "trimStart: 0.8, trimEnd: 0.2", "");
    assert_eq!(pieces(&closed, 0.0), [[100.0, 180.0, 180.0, 100.0, 160.0]]);
    closed.frame(0.0).shows(92, 92, RED);
    assert_eq!(pieces(&stroked(LINE, "trimStart: 0.75, trimEnd: 0.25", ""), 0.0).len(), 2);
    let round = stroked(SQUARE, "trimEnd: 0.25", "- set: {a.trimOffset: 3, with: $lin}");
    assert_eq!(pieces(&round, 0.5), [[200.0, 200.0, 100.0, 200.0, 100.0]]);
}

#[test]
fn an_empty_trim_draws_nothing_and_a_full_one_is_closed() {
    for fields in ["trimEnd: 0", "trimStart: 0.5, trimEnd: 0.5", "trimStart: 1, trimEnd: 0", "trimEnd: .nan"] {
        assert_eq!(stroked(SQUARE, &format!("cap: round, {fields}"), "").valid().frame(0.0).ink(), 0.0, "{fields}");
    }
    assert_eq!(stroked("M50,50 h0", "cap: round, trimEnd: 0.5", "").valid().frame(0.0).ink(), 0.0);
    let full = stroked(SQUARE, "cap: round, trimStart: -1, trimEnd: 2, trimOffset: 0.6", "");
    assert!(full.frame(0.0) == stroked(SQUARE, "cap: round", "").frame(0.0));
}

#[test]
fn cut_ends_have_caps_and_the_fill_stays_whole() {
    for (cap, area) in [("butt", 2000.0), ("square", 2400.0), ("round", 2314.0)] {
        assert_near(
            stroked(LINE, &format!("trimStart: 0.25, trimEnd: 0.75, cap: {cap}"), "").frame(0.0).ink(),
            area,
            15.0,
        );
    }
    stroked(SQUARE, "fill: blue, trimEnd: 0.1", "").frame(0.0).shows(195, 195, BLUE).shows(205, 195, BLACK);
}

#[test]
fn bounds_hold_the_widest_stroke_from_the_start() {
    let story =
        stroked(LINE, "trimEnd: 0, join: round", "- wait: 1s\n- set: {a.strokeWidth: 80, a.trimEnd: 1, with: $lin}");
    assert_eq!(story.sprite("a", 0.0)["bounds"], serde_json::json!([60.0, 160.0, 340.0, 240.0]));
}

#[test]
fn every_refusal_comes_with_its_way_out_and_changes_nothing() {
    for (path, fields, code, way_out) in [
        ("M0,0 H9 M0,5 H9", "z: 0", "trim-contours", "trimMode"),
        ("M5,5", "z: 0", "trim-empty", "M 0,0"),
        (LINE, "viewBox: [0, 0, 9, 9]", "trim-viewbox", "trimMode"),
        ("M0,0 H$(time)", "z: 0", "trim-dynamic", "trimMode"),
        (LINE, "dash: [4, 2]", "trim-dash", "reveal"),
    ] {
        let error = stroked(path, &format!("{fields}, trimEnd: 1"), "").error();
        assert!(error["code"] == code && error["hint"].as_str().unwrap().contains(way_out), "{error}");
        let late = stroked(path, fields, "- set: {a.trimEnd: 0.5}");
        assert!(late.codes() == [code] && late.sprite("a", 0.0)["trimActive"] == false);
        let is_lifted = stroked(path, &format!("{fields}, trimEnd: 0.5, trimMode: sequential"), "").codes().is_empty();
        assert_eq!(is_lifted, way_out == "trimMode");
    }
    assert_eq!(stroked(LINE, "trimEnd: 1", "- set: {a.path: 'M0,0 V9', with: 1s}").codes(), ["trim-dynamic"]);
    assert_eq!(
        stroked(LINE, "z: 0", "- set: {a.path: 'M0,0 V9', with: 1s}\n- set: {a.trimEnd: 0.5}").codes(),
        ["trim-dynamic"]
    );
    stroked(
        LINE,
        "trimEnd: 1",
        "- set: {a.path: 'M0,0 V9', a.w: 5}\n- morph@a: {path: 'M0,0 H$(4 + 5)', trimEnd: 0.5, with: 1s}",
    )
    .valid();
}

#[test]
fn several_contours_are_trimmed_end_to_end_or_each_by_itself() {
    let lengths = |mode| {
        let story = stroked("M50,100 H150 M50,200 H350", &format!("trimEnd: 0.5, trimMode: {mode}"), "");
        pieces(&story, 0.0).iter().map(|piece| piece[4]).collect::<Vec<_>>()
    };
    assert_eq!([lengths("sequential"), lengths("parallel")], [[100.0, 100.0], [50.0, 150.0]]);
}

#[test]
fn a_partial_trim_cross_fades_and_a_later_one_cuts_the_blend() {
    let faded = stroked(SQUARE, "trimEnd: 0.25", "- morph@a: {path: 'M100,100 H200 V200 H100 Z', with: $lin}").valid();
    faded.frame(0.5).shows(150, 100, RED).shows(150, 200, [128, 0, 0]);
    let cut =
        stroked(SQUARE, "z: 0", "- morph@a: {circle: 100, with: $lin}\n- wait: 0.25s\n- set: {a.trimEnd: 0.5}").valid();
    let outline = BezPath::from_svg(cut.sprite("a", 0.5)["outline"].as_str().unwrap()).unwrap();
    assert_near(stroke(&cut, 0.5).perimeter(1e-6), outline.perimeter(1e-6) / 2.0, 0.05);
}

#[test]
fn a_follower_is_on_the_leading_edge_of_a_straight_and_of_a_curved_path() {
    for path in ["M20,30 L380,300", "M 20,380 C 60,-100 340,40 380,380"] {
        let actions = "
            - create@dot: {circle: 5, fill: blue}
            - set: {a.trimEnd: 1, with: $smooth}
            - motion@dot: {along: a, orient: true, with: $smooth}
            ";
        let story = stroked(path, "trimEnd: 0", actions).valid();
        for seconds in [0.1, 0.2, 0.35] {
            let at = Point::new(story.shown("dot.x", seconds), story.shown("dot.y", seconds));
            assert_near(at.distance(stroke(&story, seconds).current_position().unwrap()), 0.0, 1e-3);
            let (picture, ahead) = (
                story.frame(seconds),
                kurbo::Vec2::from_angle(story.shown("dot.rotation", seconds).to_radians()) * 5.0,
            );
            for (point, color) in [(at - ahead, RED), (at, BLUE), (at + ahead, BLACK)] {
                picture.shows(point.x as usize, point.y as usize, color);
            }
        }
    }
}

#[test]
fn following_ends_when_a_coordinate_is_set_and_survives_a_morph() {
    let story = story(
        "
        - create@dot: {circle: 5, along: 'M0,0 L100,200', at: 0.5}
        - morph@dot: {star: 5}
        - set: {dot.at: 1, with: $lin}
        - wait: dot
        - set: {dot.x: 7}
        - set: {dot.at: 0}
        ",
    );
    assert_eq!(
        [0.5, 1.0].map(|seconds| [story.shown("dot.x", seconds), story.shown("dot.y", seconds)].map(f64::round)),
        [[75.0, 150.0], [7.0, 200.0]]
    );
}
