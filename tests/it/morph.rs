//! Morphs and transitions: inheritance, identity, sizing, and pictures that never jump.

use segue::scene::{self, MorphCache};
use serde_json::json;

use crate::support::*;

/// Every kind of picture, so that every kind of blend is tried.
const PICTURES: [&str; 12] = [
    "circle: 200, fill: red",
    "star: 300, points: 7, stroke: white, strokeWidth: 8, dash: [19, 12]",
    "cube: 180, x: 150, fill: 'linear-gradient(red, blue)', stroke: white, strokeWidth: 6",
    "donut: 240, rotation: 30, blend: screen",
    "path: 'M100,100 H300 V300 H100 Z M150,150 H250 V250 H150 Z', fillRule: evenodd",
    "path: 'M60,300 Q200,0 340,300', fill: none, stroke: white, strokeWidth: 16, cap: round, endArrow: true",
    "arc: 220, strokeWidth: 14, trimEnd: 0.6, dash: none",
    "text: Hello there, fontSize: 60",
    "text: there we are, anchor: left, x: 40, shadow: true",
    "layer: 300x200, background: blue, children: {a: {rect: 90, x: 60}, b: {circle: 90, x: 100, fill: red}}",
    "layer: 160, clip: true, children: {b: {star: 250}, a: {rect: 60, fill: red}, c: {heart: 50, y: 30, fill: blue}}",
    "layer: , children: {a: {triangle: 100, x: 80, y: 90}, d: {text: Hi, x: 300}}",
];

#[track_caller]
fn assert_smooth(story: &Story, seconds: f64) {
    story.frame(seconds + 1e-4).resembles(&story.frame(seconds - 1e-4));
}

#[test]
fn nothing_jumps_at_either_end_or_at_an_interruption() {
    for (index, first) in PICTURES.iter().enumerate() {
        for (turn, sizing) in ["auto", "auto", "auto", "scale", "none"].into_iter().enumerate() {
            let [second, third] = [1, 2].map(|nth| PICTURES[(index + nth * (2 * turn + 1)) % PICTURES.len()]);
            println!("{first}\n{second}\n{third}\n{sizing}\n");
            let story = story(&format!(
                "
                - create@a: {{{first}}}
                - wait: 1s
                - morph@a: {{{second}, sizing: {sizing}, with: $lin}}
                - wait: 0.4s
                - morph@a: {{{third}, with: $lin}}
                - wait: 2s
                "
            ));
            [1.0, 1.4, 2.4].into_iter().for_each(|seconds| assert_smooth(&story, seconds));
        }
    }
}

#[test]
fn what_the_payload_leaves_out_is_inherited_from_the_model() {
    let model = |old: &str, new: &str| {
        story(&format!("- create@a: {{{old}}}\n- morph@a: {{{new}}}")).sprite("a", 0.0)["model"].take()
    };
    let star = model("rect: 50, x: 10, radius: 9, stroke: red, trimEnd: 0.5, fillRule: evenodd", "star: ");
    assert_eq!(
        ["x", "w", "fill", "stroke", "trimEnd", "fillRule"].map(|name| star[name].clone()),
        [json!(10.0), json!(50.0), json!("none"), json!("#ff0000"), json!(1.0), json!("nonzero")]
    );
    assert_eq!(model("star: 50, inner: 0.9", "star: 60")["inner"], 0.4);
    assert_eq!(model("path: 'M0,0 H20 V20'", "circle: 9")["x"], 10.0);
    assert_eq!(model("rect: 50, x: 10", "path: 'M100,0 H200'")["x"], 150.0);
    let arc = model("rect: 50, fill: red", "arc: 50");
    assert_eq!([&arc["fill"], &arc["stroke"]], ["none", "#ffffff"]);
}

#[test]
fn bindings_and_snapshots_follow_an_identity_until_it_ends() {
    let story = story(
        "
        - create@a: {rect: 50, x: 100}
        - create@b: {rect: 5, x: $(a.x)}
        - snapshot@home:
        - morph@a: {star: 80, x: 300, with: $lin}
        - wait: a
        - restore: home
          with: $lin
        - wait: 0.5s
        - destroy: a
        - create@a: {rect: 50, x: 0}
        - wait: 1s
        - restore: home
        ",
    );
    assert_eq!([0.5, 1.0].map(|seconds| story.shown("b.x", seconds)), [200.0, 300.0]);
    assert_eq!(story.sprite("a", 1.0)["model"]["w"], 50.0);
    assert_eq!(story.shown("a.x", 2.5), 0.0);
}

#[test]
fn a_binding_to_a_destroyed_sprite_keeps_its_last_value() {
    let story = story(
        "- create@a: {rect: 5, x: 0}\n- create@b: {rect: 5, x: $(a.x)}\n- set: {a.x: 100, with: $lin}\n- wait: 0.5s\n- destroy: a\n- wait: 1s",
    );
    assert_eq!(story.shown("b.x", 1.5), 50.0);
}

#[test]
fn each_sizing_has_its_picture() {
    let folder = Folder::default();
    for size in [100, 300] {
        let edge =
            format!("edge{size}: {{rect: , w: $(self.w - 10), h: $(self.h - 10), stroke: white, strokeWidth: 10}}");
        folder.file(&format!("{size}.yaml"), &format!("size: {size}\nchildren: {{{edge}}}"));
    }
    for (sizing, left, width) in [("resize", 100, 10.0), ("scale", 100, 13.3), ("clip", 150, 5.0), ("none", 50, 10.0)] {
        let picture = folder
            .story(&format!("- create@a: {{./100: }}\n- morph@a: {{./300: , sizing: {sizing}, with: $lin}}"))
            .frame(0.5);
        assert_eq!(picture.ink_box()[0], left, "{sizing}");
        assert_near((0..200).map(|x| f64::from(picture.pixel(x, 200)[0]) / 255.0).sum(), width, 0.5);
    }
}

#[test]
fn clipping_does_not_cut_a_stroke_at_either_end() {
    let story = story(
        "- create@a: {rect: 99, stroke: red, strokeWidth: 20}\n- wait: 1s\n- morph@a: {circle: 200, sizing: clip, with: $lin}\n- wait: 2s",
    );
    [1.0, 2.0].into_iter().for_each(|seconds| assert_smooth(&story, seconds));
}

#[test]
fn a_paired_child_that_fills_its_layer_keeps_filling_it() {
    let folder = Folder::default();
    folder.file("card.yaml", "size: 100\nchildren: {panel: {rect: [$(self.w), $(self.h)]}}");
    let story = folder.story("- create@a: {./card: }\n- morph@a: {./card: , w: 300, with: $lin}");
    assert_eq!(story.frame(0.5).ink_box(), [100, 150, 300, 250]);
    assert_eq!(story.sprite("a.panel", 0.5)["id"], 2);
}

#[test]
fn a_cross_fade_is_a_true_mix_and_a_spring_overshoots_only_the_geometry() {
    let story = story(
        "- create@a: {rect: 100, opacity: 0.2}\n- morph@a: {circle: 200, opacity: 0.8, sizing: scale, with: {spring: 1s, bounce: 0.6}}",
    );
    assert!(story.shown("a.w", 0.55) > 220.0 && story.shown("a.opacity", 0.55) == 0.8);
    let mixed = self::story("- create@a: {rect: 200}\n- morph@a: {circle: 200, sizing: none, with: $lin}");
    mixed.frame(0.5).shows(200, 200, WHITE).shows(105, 105, [128; 3]);
}

#[test]
fn a_delayed_morph_lets_the_old_picture_move_on() {
    let story = story(
        "- create@a: {rect: 20, x: 0}\n- set: {a.x: 400, with: $lin}\n- morph@a: {star: 99, with: {tween: 1s, delay: 0.5s}}",
    );
    assert_eq!(story.frame(0.25).ink_box(), [90, 190, 110, 210]);
    assert_smooth(&story, 0.5);
}

#[test]
fn an_animated_change_of_content_morphs_the_same_instance() {
    let story = story(
        "- create@a: {path: 'M0,0 H100 V100 H0 Z', fill: red}\n- wait: 1s\n- set: {a.path: 'M200,200 h200 v200 h-200 z', with: $lin}",
    );
    assert_eq!(story.frame(1.5).ink_box(), [100, 100, 250, 250]);
    assert_eq!(story.sprite("a", 1.5)["morph"], json!({"progress": 0.5, "sizing": "resize"}));
}

#[test]
fn a_set_during_a_morph_is_where_the_morph_ends() {
    let story = story(
        "- create@a: {circle: 200}\n- morph@a: {star: 300, with: $lin}\n- wait: 0.5s\n- set: {a.inner: 0.8, a.w: 150, with: 0.3s}\n- wait: 2s",
    );
    [0.5, 1.0].into_iter().for_each(|seconds| assert_smooth(&story, seconds));
}

#[test]
fn a_transition_crosses_layers_and_spaces_in_a_straight_line() {
    let story = story(
        "
        - create@thumb: {rect: 20, x: 20, y: 20, fill: red, space: screen}
        - create@panel: {layer: 50, x: 250, y: 250, clip: true, children: {detail: {rect: 30, fill: red, visible: false}}}
        - set: {camera.zoom: 2}
        - wait: 1s
        - transition: {from: thumb, to: panel.detail, with: $lin}
        - wait: thumb
        - wait: 1s
        ",
    );
    let [left, top, right, bottom] = story.frame(1.5).ink_box();
    assert_eq!([(left + right) / 2, (top + bottom) / 2], [160, 160]);
    [1.0, 2.0].into_iter().for_each(|seconds| assert_smooth(&story, seconds));
    assert_eq!(story.state(0.0)["duration"], 3.0);
    assert_eq!(story.sprite("panel.detail", 1.5)["model"]["w"], 30.0);
}

#[test]
fn equal_pairs_share_one_alignment_that_ends_with_them() {
    let story = story(
        "
        - for@i: {in: 3, do: [{create@s$(i): {circle: 50, x: $(100 * i)}}, {morph@s$(i): {star: 80, with: $lin}}]}
        - create@same: {rect: 50}
        - morph@same: {rect: 90, radius: 20, with: $lin}
        - wait: 2s
        ",
    );
    let mut cache = MorphCache::default();
    let counts = [0.1, 0.9, 1.5]
        .map(|seconds| scene::inspect(&story.0.timeline, &story.at(seconds), &mut cache)["cache"].take());
    assert_eq!(counts, [1, 1, 0].map(|entries| json!({"entries": entries, "alignments": 1})));
}

#[test]
fn a_thousand_interruptions_leave_a_small_picture() {
    for pair in ["[star, heart]", "[text, layer]"] {
        let story = story(&format!(
            "
            vars:
              star: {{star: 200, stroke: red}}
              heart: {{heart: 100}}
              text: {{text: Hello}}
              layer: {{layer: 99, children: {{a: {{rect: 9}}}}}}
              pair: {}
            story:
              - create@a: {{circle: 50}}
              - for@i: {{in: 1000, do: [{{morph@a: '$(pair[i % 2])', with: 1s}}, {{wait: 0.2s}}]}}
            ",
            pair.replace('[', "[$").replace(", ", ", $")
        ));
        let timeline = &story.0.timeline;
        let list = scene::paint(timeline, &story.at(199.9), scene::Viewport::of(timeline), &mut MorphCache::default());
        let described = format!("{:?}", list.items);
        assert!(described.matches("Item {").count() < 30 && described.matches("To(").count() < 400, "{pair}");
    }
}

#[test]
fn sides_that_differ_in_being_visible_fade() {
    let story = story(
        "
        - create@a: {rect: 80, x: 100}
        - create@b: {rect: 80, x: 300, visible: false}
        - morph@a: {rect: 80, visible: false, with: $lin}
        - morph@b: {rect: 80, visible: true, with: $lin}
        - wait: 0.5
        - set: {b.visible: false}
        ",
    );
    story.frame(0.0).shows(100, 200, WHITE).shows(300, 200, BLACK);
    story.frame(0.25).shows(100, 200, [191; 3]).shows(300, 200, [64; 3]);
    story.frame(0.5).shows(100, 200, [128; 3]).shows(300, 200, BLACK);
}

#[test]
fn a_follower_does_not_jump_when_its_route_morphs() {
    let story = story(
        "
        - create@route: {rect: 200}
        - create@dot: {circle: 10, along: route, at: 0.3}
        - wait: 1s
        - morph@route: {star: 300, with: $lin}
        - wait: 0.5
        - morph@route: {circle: 100, with: $lin}
        - wait: 2s
        - morph@route: {text: Hello, with: $lin}
        - wait: 2s
        ",
    );
    for (time, property) in [1.0, 1.5, 2.5, 3.5, 4.5].into_iter().flat_map(|time| [(time, "dot.x"), (time, "dot.y")]) {
        assert_near(story.shown(property, time + 1e-5), story.shown(property, time - 1e-5), 0.1);
    }
    assert_near(story.shown("dot.x", 3.0), 200.0 + 50.0 * (0.3 * std::f64::consts::TAU).sin(), 0.1);
}

#[test]
fn restoring_does_not_wrap_a_text_that_never_had_a_width() {
    let story = story("- create@t: {text: a}\n- snapshot@s:\n- morph@t: {text: a b c}\n- restore: s");
    assert_eq!(story.shown("t.h", 0.0), 60.0);
}
