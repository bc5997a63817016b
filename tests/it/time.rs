//! Animations, waiting, stops and holding.

use segue::motion::Ticks;
use segue::timeline::StopIndex;
use serde_json::json;

use crate::support::*;

fn moving(actions: &str) -> Story {
    story(&format!("- create@a: {{rect: 20, x: 100, fill: red}}\n{}", dedent(actions)))
}

#[track_caller]
fn assert_x(story: &Story, expected: &[(f64, f64)]) {
    for (seconds, x) in expected {
        assert_near(story.shown("a.x", *seconds), *x, 0.01);
    }
}

#[test]
fn the_model_jumps_and_the_shown_value_is_retargeted_from_where_it_is() {
    let story = moving("- set: {a.x: 300, with: $lin}\n- wait: 0.5s\n- set: {a.x: -=300, with: $lin}");
    assert_eq!(story.sprite("a", 0.25)["model"]["x"], 300.0);
    assert_x(&story, &[(0.25, 150.0), (0.5, 200.0), (1.0, 100.0), (1.5, 0.0)]);
}

#[test]
fn a_delay_lets_earlier_motion_go_on_and_cancels_what_would_start_later() {
    let story = moving(
        "
        - set: {a.x: 300, with: $lin}
        - set: {a.x: 999, with: {tween: 9s, delay: 2s}}
        - set: {a.x: 0, with: {tween: 1s, easing: linear, delay: 0.5s}}
        ",
    );
    assert_x(&story, &[(0.25, 150.0), (1.0, 100.0), (1.5, 0.0)]);
    assert_eq!(story.state(0.0)["duration"], 1.5);
}

#[test]
fn a_spring_keeps_its_velocity_and_lands_exactly() {
    let story = moving("- set: {a.x: 300, with: $lin}\n- wait: 0.5s\n- set: {a.x: 0, with: $bouncy}");
    assert_near((story.shown("a.x", 0.5001) - 200.0) / 1e-4, 200.0, 2.0);
    assert_eq!(story.shown("a.x", 99.0), 0.0);
}

#[test]
fn a_yoyo_that_returns_leaves_the_model_where_it_was() {
    let story = moving(
        "- set: {a.x: 200, with: {tween: 1s, easing: linear, repeat: 2, yoyo: true}}\n- wait: a\n- set: {a.x: +=1}",
    );
    assert_x(&story, &[(0.5, 150.0), (1.5, 150.0), (2.0, 101.0)]);
}

#[test]
fn colours_travel_in_oklab_and_other_paints_fade() {
    let halfway =
        |to: &str, more: &str| moving(&format!("- set: {{a.fill: {to}, with: {{tween: 1s, easing: linear{more}}}}}"));
    assert_eq!(halfway("blue", "").sprite("a", 0.5)["shown"]["fill"], "#8c53a2");
    assert_eq!(halfway("blue", ", colorSpace: srgb").sprite("a", 0.5)["shown"]["fill"], "#800080");
    assert_eq!(halfway("transparent", "").sprite("a", 0.5)["shown"]["fill"], "#ff000080");
    halfway("'linear-gradient(blue, blue)'", "").frame(0.5).shows(100, 200, [128, 0, 128]);
}

#[test]
fn sprites_enter_and_leave() {
    let story = story(
        "
        - create@a: {rect: 20, y: 100, enter: {y: +=40}, with: $lin}
        - wait: a
        - destroy: a
          exit: {x: 0}
          with: $lin
        - create@a: {rect: 20, y: 300}
        ",
    );
    story.frame(0.5).shows(200, 120, WHITE);
    story.frame(1.5).shows(100, 100, WHITE).shows(200, 300, WHITE);
    assert_eq!(story.frame(2.0).ink(), 400.0);
    assert_ne!(story.sprite("a", 0.0)["id"], story.sprite("a", 1.0)["id"]);
}

#[test]
fn waiting_counts_children_but_not_what_was_cut_short_or_never_ends() {
    let story = story(
        "
        - create@card: {layer: 100, children: {dot: {circle: 9}, gone: {circle: 9}}}
        - set: {card.x: 0, with: 50s}
        - set: {card.x: 5}
        - set: {card.rotation: 360, with: {tween: 1s, repeat: forever}}
        - set: {card.dot.x: 0, with: 2s}
        - wait: card
        - pause
        - destroy: card.gone
          with: 3s
        - wait: card
        - pause: Done
        ",
    );
    assert_eq!(story.state(0.0)["stops"], json!([2.0, 5.0]));
}

#[test]
fn waiting_for_a_crowded_layer_counts_only_what_is_in_it() {
    let story = story(
        "
        - create@crowd: {layer: 100}
        - for@i: {in: 300, do: [{create@crowd.dot$(i): {circle: 9}}]}
        - create@other: {circle: 9, with: 9s}
        - set: {crowd.dot1.x: 0, with: 8s}
        - set: {crowd.dot1.x: 5}
        - set: {crowd.dot2.x: 0, with: 2s}
        - wait: crowd
        - set: {other.x: 7}
        ",
    );
    assert_eq!([1.9, 2.0].map(|seconds| story.shown("other.x", seconds)), [200.0, 7.0]);
}

#[test]
fn an_instant_has_a_before_and_an_after() {
    let story = moving("- wait: 0.1s\n- wait: 0.2s\n- pause\n- set: {a.x: 1}\n- pause\n- set: {a.x: 2}");
    let at_stop = |stop| story.state_at(&story.at_stop(stop))["sprites"]["a"]["shown"]["x"].take();
    assert_eq!([0, 1, 2].map(at_stop), [100.0, 1.0, 2.0]);
    assert_x(&story, &[(0.2999, 100.0), (0.3, 2.0)]);
}

#[test]
fn endless_animations_run_on_through_a_hold_and_nothing_jumps_after_it() {
    let story = moving(
        "
        - create@clock: {rect: 5, x: $(time)}
        - set: {a.x: 200, with: {tween: 10s, easing: linear, repeat: forever, delay: 1s}}
        - pause
        - set: {a.x: 0, with: $lin}
        ",
    );
    let held = |mut position: segue::timeline::Position| {
        position.holds.add(StopIndex::FIRST, Ticks::from_seconds(6.0));
        let state = story.state_at(&position);
        ["a", "clock"].map(|name| state["sprites"][name]["shown"]["x"].as_f64().unwrap())
    };
    assert_x(&story, &[(0.5, 50.0)]);
    assert_eq!(held(story.at_stop(0)), [150.0, 6.0]);
    assert_eq!(held(story.at(0.5)), [75.0, 6.5]);
    assert_x(&story, &[(0.5, 50.0)]);
}

#[test]
fn branches_act_in_time_order_with_ties_in_file_order() {
    let story = moving(
        "
        - parallel:
            - [{wait: 1s}, {set: {a.x: 1}}, {wait: 1s}, {set: {a.x: 4}}]
            - [{wait: 0.5s}, {set: {a.x: 2}}, {wait: 0.5s}, {set: {a.x: 3}}]
        - for@size: {in: [5, 6, 7], index: i, stagger: 1s, do: [{set: {a.x: $(size * 10 + i)}}, {wait: 2s}]}
        ",
    );
    assert_x(&story, &[(0.5, 2.0), (1.0, 3.0), (2.0, 50.0), (3.0, 61.0), (4.0, 72.0)]);
    assert_eq!(story.state(0.0)["duration"], 6.0);
}

#[test]
fn nothing_side_by_side_may_stop() {
    assert_eq!(attempt("- parallel: [[pause]]\n- for: {in: 2, stagger: 0, do: [pause]}").codes(), ["bad-value"; 2]);
    assert_eq!(story("- for: {in: 3, do: [{wait: 1}, pause]}").state(0.0)["stops"], json!([1.0, 2.0, 3.0]));
}
