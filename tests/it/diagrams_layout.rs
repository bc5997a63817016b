//! Rows, columns and grids.

use crate::support::{Story, assert_near, story};

/// A layer `l` in the top left corner.
fn layer(fields: &str, children: &str, then: &str) -> Story {
    story(&format!("- create@l: {{layer: , anchor: top-left, x: 0, y: 0, {fields}, children: {{{children}}}}}\n{then}"))
}

fn bounds(story: &Story, name: &str, seconds: f64) -> [f64; 4] {
    let sprite = story.sprite(name, seconds);
    [0, 1, 2, 3].map(|side| (sprite["bounds"][side].as_f64().unwrap() * 100.0).round() / 100.0)
}

const TWO: &str = "a: {rect: 40}, b: {rect: 20}";

#[test]
fn every_option_places_the_last_child() {
    for (fields, expected) in [
        ("layout: row, gap: 10, padding: [1, 2]", [52, 1, 72, 21]),
        ("layout: column, gap: 10, align: center", [10, 50, 30, 70]),
        ("layout: row, align: end", [40, 20, 60, 40]),
        ("layout: row, align: stretch", [40, 0, 60, 40]),
        ("layout: row, w: 240, justify: center", [130, 0, 150, 20]),
        ("layout: row, w: 240, justify: end", [220, 0, 240, 20]),
        ("layout: row, w: 240, justify: space-between", [220, 0, 240, 20]),
        ("layout: row, w: 240, justify: space-around", [175, 0, 195, 20]),
        ("layout: row, w: 240, justify: space-evenly", [160, 0, 180, 20]),
        ("layout: grid, columns: 1, gap: [5, 7]", [0, 47, 20, 67]),
        ("layout: grid, w: 200, align: center", [140, 10, 160, 30]),
        ("layout: grid, w: 200, h: 200, columns: 1, align: stretch", [0, 100, 200, 200]),
    ] {
        assert_eq!(bounds(&layer(fields, TWO, ""), "l.b", 0.0), expected.map(f64::from), "{fields}");
    }
}

#[test]
fn a_layer_hugs_what_is_in_its_flow() {
    let others = "free: {rect: 300, x: 0, y: 0}, link: {line: [a, b]}, n: {value: 1}";
    let story = layer("layout: row, gap: 10, padding: 5", &format!("{TWO}, {others}"), "");
    assert_eq!(bounds(&story, "l", 0.0), [0.0, 0.0, 80.0, 50.0]);
}

#[test]
fn growing_children_share_the_spare_room() {
    let story = layer("layout: row, w: 240", "a: {rect: 40, grow: 2}, b: {rect: 20, grow: 1}", "");
    assert_eq!(bounds(&story, "l.b", 0.0), [160.0, 0.0, 240.0, 20.0]);
}

#[test]
fn text_wraps_to_its_column_and_cards_are_equally_wide() {
    let card = |text| format!("{{layer: , layout: column, grow: 1, children: {{t: {{text: {text}, fontSize: 20}}}}}}");
    let cards = format!("a: {}, b: {}", card("Several words that need more than one line"), card("Hi"));
    let story = layer("layout: row, w: 400, gap: 20", &cards, "");
    let [_, _, right, bottom] = bounds(&story, "l.a.t", 0.0);
    assert!(right <= 190.0 && bottom >= 50.0, "{right} {bottom}");
    assert_eq!(bounds(&story, "l.b", 0.0)[0], 210.0);
    assert!(bounds(&story, "l.b.t", 0.0)[2] < 250.0);
}

#[test]
fn a_chart_takes_the_room_that_is_left() {
    let story = layer("layout: column, w: 400, h: 200", "a: {rect: 40}, c: {chart: {data: {A: 1}}}", "");
    assert_eq!(bounds(&story, "l.c", 0.0), [0.0, 40.0, 400.0, 200.0]);
}

#[test]
fn neighbours_glide_with_the_action() {
    for (action, end) in [
        ("destroy: l.a", 0.0),
        ("detach: l.a", 0.0),
        ("set: {l.a.w: 100}", 110.0),
        ("set: {l.gap: 30}", 70.0),
        ("set: {l.layout: column}", 0.0),
        ("morph@l.a: {circle: 80}", 90.0),
        ("morph@l: {layer: , children: {n: {rect: 90}, a: {rect: 40}, b: {rect: 20}}}", 150.0),
    ] {
        let story = layer("layout: row, gap: 10", TWO, &format!("- wait: 1s\n- {action}\n  with: $lin"));
        let lefts = [1.0, 1.5, 2.0].map(|time| bounds(&story, "l.b", time)[0]);
        assert_eq!(lefts, [50.0, f64::midpoint(50.0, end), end], "{action}");
    }
}

#[test]
fn a_change_deep_inside_moves_outer_neighbours_also_when_interrupted() {
    let children = format!("row: {{layer: , layout: row, children: {{{TWO}}}}}, last: {{rect: 10}}");
    let changes = "- create@l.row.c: {rect: 40, with: $lin}\n- wait: 0.5s\n- destroy: l.row.a\n  with: $lin";
    let story = layer("layout: row", &children, changes);
    for (time, left) in [(0.0, 60.0), (0.25, 70.0), (0.5, 80.0), (1.0, 80.0), (1.5, 60.0)] {
        assert_near(bounds(&story, "l.last", time)[0], left, 0.01);
    }
}

#[test]
fn a_stretched_row_keeps_its_children_in_place_as_a_change_starts() {
    let children = format!("row: {{layer: , layout: row, justify: end, children: {{{TWO}}}}}, wide: {{rect: 200}}");
    let story = layer("layout: column, align: stretch", &children, "- set: {l.row.a.h: 70, with: $lin}");
    assert_eq!(bounds(&story, "l.row.b", 0.0), [180.0, 0.0, 200.0, 20.0]);
    assert_eq!(bounds(&story, "l.wide", 0.5)[1], 55.0);
}

#[test]
fn nothing_jumps_when_animated_actions_meet() {
    const LATE: &str = "{tween: 500ms, delay: 250ms}";
    let children = "a: {rect: 40}, b: {circle: 60}, t: {text: ab}, n: {layer: , layout: row, background: red, children: {r: {rect: 20}}}";
    for actions in [
        "- {destroy: l.a, with: $lin}\n- {destroy: l.b, with: $lin}".to_owned(),
        "- set: {l.t.text: ab cd, with: $lin}\n- {destroy: l.a, with: $lin}".to_owned(),
        format!("- set: {{l.layout: column, with: {LATE}}}"),
        format!("- set: {{l.n.w: 90, with: {LATE}}}"),
        format!(
            "- set: {{l.align: stretch, with: $lin}}\n- morph@l: {{layer: , children: {{{children}}}, with: $lin}}"
        ),
    ] {
        let story =
            layer("layout: row, gap: 10, background: blue", children, &format!("- wait: 1s\n{actions}\n- wait: 2s"));
        for time in [1.0, 1.25, 1.75, 2.0] {
            assert!(story.frame(time - 1e-5).differing(&story.frame(time + 1e-5), 128) < 10, "at {time} in\n{actions}");
        }
    }
}

#[test]
fn a_morph_keeps_the_size_that_a_layout_was_given() {
    let then = "- morph@l: {layer: , children: {c: {rect: 30}}}";
    assert_eq!(bounds(&layer("layout: row, w: 240", TWO, then), "l", 0.0), [0.0, 0.0, 240.0, 30.0]);
    assert_eq!(bounds(&layer("w: 240, h: 100", TWO, "- morph@l: {layer: , w: 50}"), "l", 0.0), [0.0, 0.0, 50.0, 100.0]);
}

#[test]
fn a_stretched_child_keeps_its_size_on_its_way_in_or_out() {
    let other = "- create@e: {rect: 20, x: 300, y: 300}\n- wait: 1s";
    for (action, name, widths) in [
        ("transition: {from: l.b, to: e, with: $lin}", "e", [100.0, 60.0, 20.0]),
        ("transition: {from: e, to: l.b, with: $lin}", "l.b", [20.0, 60.0, 100.0]),
        ("morph@l: {layer: 90, layout: none, children: {b: {rect: 20}}, with: $lin}", "l.b", [100.0, 60.0, 20.0]),
    ] {
        let story = layer("layout: column, align: stretch, w: 100", TWO, &format!("{other}\n- {action}"));
        assert_eq!([1.0, 1.5, 2.0].map(|time| story.shown(&format!("{name}.w"), time)), widths, "{action}");
    }
}

#[test]
fn children_glide_into_a_new_layout() {
    let story = layer("w: 200, h: 100", TWO, "- set: {l.layout: row, with: $lin}");
    assert_eq!([0.0, 0.5, 1.0].map(|time| story.shown("l.b.x", time)), [100.0, 75.0, 50.0]);
}

#[test]
fn text_that_a_layout_gives_another_width_does_not_jump() {
    for align in ["start", "stretch"] {
        let text = "text: one two three four five six seven, fontSize: 20, align: center";
        let card = format!("layer: , layout: column, align: {align}, grow: 1, padding: 8, children: {{t: {{{text}}}}}");
        let story = story(&format!(
            "
            - create@row: {{layer: {{w: 380}}, layout: row, children: {{a: {{{card}}}}}}}
            - wait: 1s
            - create@row.b: {{{card}, with: $lin}}
            - create@row.c: {{{card}, with: $lin}}
            - wait: 2s
            - destroy: row.a
              with: $lin
            - wait: 2s
            "
        ));
        for seconds in [1.0, 2.0, 3.0, 4.0] {
            story.frame(seconds + 1e-4).resembles(&story.frame(seconds - 1e-4));
        }
        assert_eq!(["row.a.t", "row.b.t"].map(|text| story.sprite(text, 1.5)["morph"].is_null()), [false, true]);
    }
}
