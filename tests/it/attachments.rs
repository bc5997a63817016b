//! Sprites that are placed by others: `around`, `above` and the like, and a camera that follows.

use kurbo::Rect;

use crate::support::{BLACK, Folder, RED, assert_box, assert_near, attempt, story};

const TWO: &str = "- create@a: {rect: 40x20, x: 100, y: 100}\n- create@b: {rect: 80x60, x: 300, y: 300}\n";

#[test]
fn a_box_goes_around_targets_and_glides_to_others() {
    let story = story(&format!(
        "{TWO}- create@box: {{rect: , around: a, anchor: top-left}}
- create@both: {{layer: , around: [a, b], margin: 0}}
- set: {{box.around: b, with: $lin}}"
    ));
    assert_box(story.bounds("box", 0.0), [72.0, 82.0, 128.0, 118.0]);
    assert_box(story.bounds("box", 0.5), [162.0, 172.0, 238.0, 228.0]);
    assert_box(story.bounds("box", 1.0), [252.0, 262.0, 348.0, 338.0]);
    assert_box(story.bounds("both", 0.0), [80.0, 90.0, 340.0, 330.0]);
}

#[test]
fn each_side_keeps_its_margin_from_the_turned_and_scaled_box() {
    for (side, expected) in [
        ("above: a", [95.0, 34.0, 105.0, 74.0]),
        ("below: a, margin: 0", [95.0, 110.0, 105.0, 150.0]),
        ("leftOf: a", [54.0, 80.0, 64.0, 120.0]),
        ("rightOf: a, anchor: top-left", [136.0, 80.0, 146.0, 120.0]),
        ("above: a, rightOf: b", [356.0, 34.0, 366.0, 74.0]),
        ("below: a, x: 20", [15.0, 126.0, 25.0, 166.0]),
    ] {
        let story = story(&format!("{TWO}- create@tag: {{rect: 20x5, rotation: 90, scale: 2, {side}}}"));
        assert_box(story.bounds("tag", 0.0), expected);
    }
}

#[test]
fn a_target_is_followed_across_ranges_and_morphs_until_x_is_set() {
    let story = story(
        "
        - create@ax: {layer: 400, range: [[0, 4], [0, 4]], children: {dot: {rect: 20, x: 1, y: 1}}}
        - create@ax.inner: {rect: 10, below: dot, margin: 5}
        - create@tag: {rect: 10, above: ax.dot, margin: 5}
        - morph@ax.dot: {circle: 40, x: 3, with: $lin}
        - morph@tag: {circle: }
        - wait: all
        - set: {tag.x: 10}
        - set: {ax.dot.y: 2, with: $lin}
        ",
    );
    assert_box(story.bounds("tag", 0.5), [195.0, 270.0, 205.0, 280.0]);
    assert_box(story.bounds("tag", 2.0), [5.0, 265.0, 15.0, 275.0]);
    assert_box(story.bounds("ax.inner", 2.0), [295.0, 225.0, 305.0, 235.0]);
}

#[test]
fn a_new_attachment_replaces_the_old_and_that_of_a_style() {
    let story = story(
        "
        styles: {note: {above: a}}
        children: {a: {rect: 20, x: 100, y: 100}, tag: {rect: 10, style: note, below: a}}
        story: [wait: 1s, set: {tag.rightOf: a}, wait: 1s, set: {tag.rightOf: none, a.x: 0}]
        ",
    );
    assert_box(story.bounds("tag", 0.5), [95.0, 126.0, 105.0, 136.0]);
    assert_box(story.bounds("tag", 1.5), [126.0, 95.0, 136.0, 105.0]);
    assert_eq!(story.bounds("tag", 2.0), story.bounds("tag", 1.5));
}

#[test]
fn an_attached_sprite_is_out_of_its_layout_and_comes_back_with_a_restore() {
    let story = story(
        "
        - create@row: {layer: , layout: row, children: {ring: {rect: , around: b}, a: {rect: 40}, b: {rect: 40}}}
        - snapshot@home:
        - set: {row.a.w: 100}
        - restore: home
        - set: {row.b.h: 60}
        ",
    );
    assert_box(story.bounds("row.ring", 0.0), [192.0, 162.0, 248.0, 238.0]);
}

#[test]
fn attachments_that_cannot_hold_are_errors() {
    for (action, code) in [
        ("create@c: {rect: , above: a, below: b}", "bad-value"),
        ("create@c: {rect: , around: []}", "bad-value"),
        ("create@c: {rect: , around: nobody}", "unknown-sprite"),
        ("create@c: {rect: , around: a.lhs}", "unknown-sprite"),
        ("set: {a.above: a}", "cycle"),
        ("set: {a.above: b, b.around: a}", "cycle"),
        ("create@c: {layer: 50, above: c.dot, children: {dot: {rect: 5, x: 0, y: 0}}}", "cycle"),
    ] {
        assert_eq!(attempt(&format!("{TWO}- {action}")).codes(), [code], "{action}");
    }
}

#[test]
fn the_camera_follows_until_it_is_placed() {
    let story = story(
        "
        - create@a: {rect: 20, x: 50, y: 50, fill: red}
        - set@camera: {follow: a, fit: a, padding: 180}
        - set: {a.x: 900, with: $lin}
        - wait: a
        - set: {camera.y: 50}
        - set: {a.x: 0, with: $lin}
        ",
    );
    story.frame(0.5).shows(182, 182, RED).shows(178, 200, BLACK);
    assert_near(story.state(2.0)["camera"]["shown"]["x"].as_f64().unwrap(), 900.0, 1e-9);
}

#[test]
fn a_group_that_began_empty_grows_and_moves_nothing() {
    for fields in ["", "x: 100, scale: 2"] {
        let story = story(&format!(
            "- create@g: {{layer: , children: {{inner: {{layer: }}}}, {fields}}}
- create@g.inner.a: {{rect: 20, x: 220, y: 220}}
- wait: 1s
- create@g.b: {{rect: 20, x: 250, y: 260}}"
        ));
        let [a, b] = ["g.inner.a", "g.b"].map(|name| story.bounds(name, 1.0));
        let expected = if fields.is_empty() { [210.0, 210.0, 230.0, 230.0] } else { [120.0, 220.0, 160.0, 260.0] };
        for got in [a, story.bounds("g", 0.0), story.bounds("g.inner.a", 0.0)] {
            assert_box(got, expected);
        }
        let Rect { x0, y0, x1, y1 } = a.union(b);
        assert_box(story.bounds("g", 1.0), [x0, y0, x1, y1]);
    }
}

#[test]
fn the_screen_is_in_pixels_on_a_canvas_with_a_range() {
    let story = story("range: [[-1, 1], [-1, 1]]\nchildren: {a: {rect: 20, x: 30, y: 40, space: screen}}");
    assert_box(story.bounds("a", 0.0), [20.0, 30.0, 40.0, 50.0]);
}

#[test]
fn a_place_in_other_coordinates_gets_a_warning() {
    let warnings = |action: &str| {
        let start = "- create@ax: {layer: 300, range: [[0, 4], [0, 4]], children: {dot: {rect: 20, x: 1, y: 1}}}
- create@g: {layer: , children: {a: {rect: 10}}}\n- create@b: {rect: 10}";
        story(&format!("{start}\n- {action}")).diagnostics("warning")
    };
    for action in ["create@c: {rect: 10, x: $(ax.dot.x), y: $(ax.dot.y)}", "set: {b.y: $(ax.dot.y + 9)}"] {
        let found = warnings(action);
        assert!(found.len() == 1 && found[0]["hint"].as_str().unwrap().contains("`above: ax.dot`"), "{found:?}");
    }
    for fine in ["set: {b.x: $(g.a.x)}", "set: {b.x: $(ax.x + ax.dot.x)}", "set: {b.w: $(ax.dot.x)}"] {
        assert!(warnings(fine).is_empty(), "{fine}");
    }
}

#[test]
fn a_param_keeps_a_name_that_is_a_property_too() {
    let folder = Folder::default();
    folder.file("card.yaml", "params: {above: 1, margin: 2}\nchildren: {r: {rect: $(above + margin)}}");
    let story = folder.story(
        "
        defaults: {./card: {margin: 30}}
        children: {c: {./card: 10}, d: {rect: $(c.above)}}
        ",
    );
    assert_eq!(["c.r.w", "d.w", "c.above"].map(|name| story.shown(name, 0.0)), [40.0, 10.0, 10.0]);
}
