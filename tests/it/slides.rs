//! Slides, masters and steps.

use segue::render::Backend;
use serde_json::{Value as Json, json};

use crate::support::*;

fn sprites_at_stop(story: &Story, stop: usize) -> Json {
    story.state_at(&story.at_stop(stop))["sprites"].take()
}

#[test]
fn a_slide_looks_the_same_wherever_it_stands() {
    let slide = "- slide@it: {children: {back: {rect: 200, fill: blue}, front: {circle: 100}}}\n";
    let before = "- slide: {camera: {zoom: 3}, background: red, children: {front: {star: 9, x: 1, rotation: 9, fill: red}, back: {text: A}, n: {value: 1}}}\n";
    let (alone, later) = (story(slide), story(&format!("{before}{slide}")));
    assert!(alone.frame(9.0) == later.frame(9.0));
    assert_eq!(later.state(0.0)["stops"], json!([0.6, 1.2]));
    assert_eq!(later.sprite("front", 0.0)["id"], later.sprite("front", 9.0)["id"]);
}

#[test]
fn a_master_gives_children_and_placeholders_and_knows_the_slide_number() {
    let story = story(
        "
        styles:
          master:
            children:
              title: {text: Title, fontSize: 20, y: 30}
              page: {text: $(slide.number) of $(slide.count)}
        story:
          - slide: {style: master, children: {title: One, logo: {star: 9, keep: true}}}
          - for: {in: 2, do: [{slide: {style: master, children: {title: {text: More, y: 50}}}}]}
        ",
    );
    let (first, last) = (sprites_at_stop(&story, 0), sprites_at_stop(&story, 2));
    assert_eq!(
        [&first["title"]["shown"]["text"], &first["page"]["shown"]["text"], &last["page"]["shown"]["text"]],
        ["One", "1 of 3", "3 of 3"]
    );
    assert_eq!([&last["title"]["shown"]["fontSize"], &last["title"]["shown"]["y"]], [20.0, 50.0]);
    assert!(last["logo"].is_object());
}

#[test]
fn a_change_of_order_fades() {
    let story = story(
        "
        - slide: {with: 0s, children: {a: {rect: 99, fill: red}, b: {rect: 99, fill: blue}}}
        - slide: {with: $lin, children: {b: {rect: 99, fill: blue}, a: {rect: 99, fill: red}}}
        ",
    );
    story.frame(0.25).shows(200, 200, [64, 0, 191]);
}

#[test]
fn each_step_waits_for_a_stop() {
    let story = story(
        "
        - slide:
            with: $lin
            notes: Hello
            children:
              a: {rect: 9, x: 0, steps: [{x: 10}, {x: +=10, with: 2s}]}
              list: {layer: 400, steps: item, children: {one: {rect: 9, y: 50}, two: {rect: 9, y: 90}}}
        ",
    );
    assert_eq!(story.state(0.0)["stops"], json!([1.0, 2.0, 4.0, 5.0, 6.0]));
    assert_eq!([0, 1, 2].map(|stop| sprites_at_stop(&story, stop)["a"]["shown"]["x"].take()), [0.0, 10.0, 20.0]);
    story.picture(&story.at_stop(3), Backend::Cpu).shows(200, 50, WHITE).shows(200, 90, BLACK);
    assert_eq!(story.0.timeline.slides[0].notes.as_deref(), Some("Hello"));
}

#[test]
fn a_failed_slide_leaves_the_one_before_and_reports_once() {
    let story = attempt(
        "- slide: {children: {a: {rect: 9}}}\n- slide: {children: {b: {rect: big}, c: {rect: 9}}}\n- set: {b.x: 1, c.x: 1}",
    );
    assert_eq!(story.codes(), ["bad-value"]);
    assert_eq!(story.state(9.0)["sprites"].as_object().unwrap().keys().collect::<Vec<_>>(), ["a"]);
}

#[test]
fn a_slide_shows_a_child_that_was_detached() {
    let story = story("- create@a: {rect: 80}\n- detach: a\n- slide: {with: $lin, children: {a: {rect: 80}}}");
    story.frame(0.5).shows(200, 200, [128; 3]);
    story.frame(1.0).shows(200, 200, WHITE);
}
