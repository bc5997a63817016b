//! Slides, masters and steps.

use segue::render::Backend;
use segue::timeline::SlideTransition;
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

const LIME: [u8; 3] = [0, 255, 0];

/// A red square on the left gives way to a green one on the right.
fn two_slides(fields: &str, child: &str) -> Story {
    story(&format!(
        "
        - slide: {{with: 0s, children: {{a: {{rect: 100, x: 100, fill: red}}}}}}
        - slide: {{children: {{b: {{rect: 100, x: 300, fill: lime, {child}}}}}, {fields}}}
        "
    ))
}

#[test]
fn what_leaves_is_gone_before_what_enters_shows() {
    for (fields, child) in
        [("with: $lin", ""), ("", "enter: {y: +=9}"), ("with: $bouncy", ""), ("with: {tween: 1s, delay: 0.3s}", "")]
    {
        let story = two_slides(fields, child);
        let duration = story.state(0.0)["duration"].as_f64().unwrap();
        let seen = (0..=40).map(|index| {
            let picture = story.frame(duration * f64::from(index) / 40.0);
            [picture.pixel(100, 200)[0] > 0, picture.pixel(300, 200)[1] > 0]
        });
        let mut seen: Vec<_> = seen.filter(|both| *both != [false; 2]).collect();
        assert!(seen.len() >= 39, "{fields}");
        seen.dedup();
        assert_eq!(seen, [[true, false], [false, true]], "{fields}");
        let plain = self::story(&format!("- slide: {{children: {{b: {{rect: 9}}}}, {fields}}}"));
        assert_eq!(plain.state(0.0)["duration"], duration);
    }
}

#[test]
fn an_empty_placeholder_counts_as_absent() {
    let slides = |placeholder: &str| {
        let words = "- slide: {children: {body: {markdown: Words, x: 100}}}";
        story(&format!("{words}\n- slide: {{children: {{b: {{rect: 50, x: 300}}, {placeholder}}}}}\n{words}"))
    };
    let (with, without) = (slides("body: {markdown: '', x: 300, w: 90, h: 90}"), slides(""));
    assert!((6..=18).map(|tenths| f64::from(tenths) / 10.0).all(|time| with.frame(time) == without.frame(time)));
}

#[test]
fn morphs_and_a_childs_own_animation_take_their_whole_time_and_so_does_what_has_no_rival() {
    assert_eq!(two_slides("with: $lin", "with: $lin").shown("b.opacity", 0.25), 0.25);
    let story = story(
        "
        - slide: {with: 0s, children: {a: {rect: 9, x: 0}, n: {value: 1}, empty: {text: ''}}}
        - slide: {with: $lin, children: {a: {rect: 9, x: 100}, b: {rect: 100, x: 300}}}
        - slide: {with: $lin, children: {a: {rect: 9, x: 0}, n: {value: 1}}}
        ",
    );
    assert_eq!([story.shown("a.x", 0.25), story.shown("b.opacity", 0.25)], [25.0, 0.25]);
    story.frame(1.75).shows(300, 200, [64; 3]);
}

#[test]
fn text_keeps_out_of_the_place_that_another_morphs_from_or_to() {
    let story = story(
        "
        - slide: {with: 0s, children: {a: {text: Old, y: 100}}}
        - slide: {with: $lin, children: {a: {text: Old, y: 300}, b: {text: New, y: 100}}}
        - slide: {with: $lin, children: {a: {text: Old, y: 100}}}
        ",
    );
    assert_eq!(story.shown("b.opacity", 0.45), 0.0);
    assert!(story.frame(1.55).ink_box()[1] > 150);
}

#[test]
fn what_leaves_keeps_its_picture() {
    let story = story(
        "
        - slide:
            with: 0s
            children:
              n: {value: 1}
              page: {text: $(slide.number) $(n.value), y: 50}
              row: {layer: {layout: row, gap: 30}, children: {a: {rect: 100}, b: {layer: {layout: column}, children: {c: {text: Hi}}}}}
        - pause
        - slide: {with: $lin, children: {n: {value: 88}}}
        ",
    );
    assert!(story.frame(1e-4).differing(&story.picture(&story.at_stop(0), Backend::Cpu), 2) == 0);
    assert_eq!(story.frame(0.5).ink_box(), story.frame(1e-4).ink_box());
}

#[test]
fn a_leaving_line_still_follows_what_stays() {
    let story = story(
        "
        - slide: {with: 0s, children: {a: {rect: 10, x: 20}, b: {rect: 10, x: 100}, link: {line: [a, b]}}}
        - slide: {with: $lin, children: {a: {rect: 10, x: 20}, b: {rect: 10, x: 300}}}
        ",
    );
    story.frame(0.5).shows(180, 200, [128; 3]);
}

#[test]
fn each_transition_has_its_picture() {
    let with = |transition| two_slides(&format!("with: $lin, transition: {transition}"), "");
    let faded = with("fade").frame(0.25);
    assert_eq!(faded.shows(100, 200, [191, 0, 0]).shows(300, 200, [0, 64, 0]).pixel(0, 0), [0, 0, 0, 255]);
    with("push").frame(0.125).shows(10, 200, RED).shows(110, 200, BLACK);
    with("push").frame(0.875).shows(390, 200, LIME).shows(290, 200, BLACK);
    with("push-right").frame(0.5).shows(300, 200, RED).shows(100, 200, LIME);
    with("push-up").frame(0.5).shows(100, 10, RED).shows(300, 390, LIME);
    with("push-down").frame(0.5).shows(100, 390, RED).shows(300, 10, LIME);
    assert!(with("push").frame(1.0) == with("morph").frame(1.0) && with("none").frame(0.0) == with("fade").frame(1.0));
    assert_eq!(["none", "push"].map(|transition| with(transition).state(0.0)["duration"].take()), [0.0, 1.0]);
    assert_eq!(attempt("- slide: {transition: wipe}").codes(), ["bad-value"]);
}

#[test]
fn under_a_push_nothing_travels_but_names_keep_their_identity() {
    let story = story(
        "
        - slide: {with: 0s, background: blue, children: {a: {rect: 40, x: 300, fill: red}, wide: {rect: 2000x9, y: 20}}}
        - pause
        - slide: {with: $lin, transition: push, camera: {zoom: 2}, children: {a: {circle: 40, x: 150}}}
        ",
    );
    story.frame(0.5).shows(100, 200, RED).shows(199, 300, BLUE).shows(200, 20, BLACK).shows(335, 200, WHITE);
    assert_eq!(story.sprite("a", 0.5)["id"], sprites_at_stop(&story, 0)["a"]["id"]);
}

#[test]
fn defaults_and_styles_give_a_transition() {
    let story = story(
        "
        defaults: {slide: {transition: push, with: 2s, style: page}}
        styles: {page: {children: {mark: {rect: 9}}}, soft: {transition: fade}}
        story:
          - slide:
          - slide: {style: soft}
          - slide: {style: soft, transition: morph}
        ",
    );
    let transitions: Vec<_> = story.0.timeline.slides.iter().map(|slide| slide.transition).collect();
    assert_eq!(transitions, [SlideTransition::Push, SlideTransition::Fade, SlideTransition::Morph]);
    assert_eq!(story.state(0.0)["stops"], json!([2.0, 4.0, 6.0]));
    assert!(story.sprite("mark", 1.0).is_object());
    assert_eq!(attempt("defaults: {slide: {transit: push}}\nstory: [slide: ]").codes().len(), 1);
}
