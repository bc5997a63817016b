//! `trace`.

use kurbo::{BezPath, Shape};
use segue::motion::Ticks;
use segue::timeline::StopIndex;

use crate::support::{Story, assert_box, assert_near, attempt, story};

const CIRCLING: &str = "
    - create@dot: {circle: 4, x: $(200 + 100 * cos(pi * time)), y: $(200 + 100 * sin(pi * time))}
    - create@way: {trace: dot}
    - wait: 0.5s
    - pause:
    - wait: 1.5s
    ";

fn length(story: &Story, seconds: f64) -> f64 {
    story.outline("way", seconds).perimeter(1e-6)
}

#[test]
fn a_trace_is_the_way_since_it_was_made() {
    let story = story(
        "
        - create@dot: {circle: 4, x: 0, y: 100}
        - set: {dot.x: 200, with: $lin}
        - wait: 0.5s
        - create@way: {trace: dot}
        - wait: dot
        - morph@dot: {rect: 40, y: 300, with: $lin}
        - morph@way: {trace: dot, stroke: red, with: $lin}
        - wait: dot
        - set: {dot.x: 100}
        - pause:
        - set: {dot.y: 100}
        ",
    );
    assert_box(story.outline("way", 1.5).bounding_box(), [100.0, 100.0, 200.0, 200.0]);
    assert_eq!(story.outline("way", 1.5).elements().len(), 3);
    assert_near(length(&story, 2.0), 600.0, 0.01);
}

#[test]
fn a_trace_is_smooth_and_the_same_after_any_seek() {
    let played = story(CIRCLING);
    for seconds in [0.3, 1.9, 0.01, 1.234, 2.0, 0.77] {
        assert_eq!(played.outline("way", seconds), story(CIRCLING).outline("way", seconds));
        assert_near(length(&played, seconds), 100.0 * std::f64::consts::PI * seconds, 0.2);
    }
}

#[test]
fn a_trace_goes_on_while_the_story_holds() {
    let story = story(CIRCLING);
    for (mut position, held, turned) in
        [(story.at_stop(0), 0.7, 1.2), (story.at(1.0), 0.7, 1.7), (story.at(1.0), 0.2, 1.2)]
    {
        position.holds.add(StopIndex(0), Ticks::from_seconds(held));
        let way = BezPath::from_svg(story.state_at(&position)["sprites"]["way"]["outline"].as_str().unwrap()).unwrap();
        assert_near(way.perimeter(1e-6), 100.0 * std::f64::consts::PI * turned, 0.2);
    }
}

#[test]
fn a_trace_moves_with_its_range() {
    let story = story(
        "
        - create@ax: {layer: 400, range: [[0, 4], [0, 4]], children: {dot: {circle: 4, x: 1, y: 1}, way: {trace: dot}}}
        - set: {ax.dot.x: 2, with: $lin}
        - wait: ax.dot
        - set: {ax.range: [[0, 2], [0, 2]], with: $lin}
        ",
    );
    assert_box(story.outline("ax.way", 2.0).bounding_box(), [200.0, 200.0, 400.0, 200.0]);
}

#[test]
fn a_sprite_cannot_follow_its_own_trace() {
    let story = attempt("- create@dot: {circle: 4}\n- create@way: {trace: dot}\n- set: {dot.above: way}");
    assert_eq!(story.codes(), ["cycle"]);
}
