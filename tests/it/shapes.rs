//! Sprites at rest: boxes, paints, layers and effects.

use segue::render::Backend;
use serde_json::json;

use crate::support::*;

#[test]
fn a_bare_list_gets_the_default_canvas() {
    let folder = Folder::default();
    let picture = Story::open(&folder.file("a.yaml", "- create@a: {circle: 100}")).frame(0.0);
    picture.shows(640, 360, WHITE).shows(1279, 719, [15, 23, 42]);
}

#[test]
fn every_preset_fills_its_box() {
    for name in
        "rect circle ellipse triangle diamond polygon star donut pie cube cylinder arrow chevron cross heart callout"
            .split(' ')
    {
        let found = story(&format!("- create@a: {{{name}: 200x100}}")).frame(0.0).ink_box();
        assert!(
            found.iter().zip([100, 150, 300, 250]).all(|(got, wanted)| got.abs_diff(wanted) <= 2),
            "{name}: {found:?}"
        );
    }
}

#[test]
fn a_cube_has_a_lighter_top_and_a_darker_side() {
    let picture = story("- create@a: {cube: 200, fill: gray}").frame(0.0);
    let [top, front, side] = [(200, 120), (170, 230), (280, 200)].map(|(x, y)| picture.pixel(x, y)[0]);
    assert!(top > front && front == 128 && side < front);
}

#[test]
fn the_anchor_is_what_is_placed_turned_and_scaled() {
    let ink_box =
        |fields| story(&format!("- create@a: {{rect: 100x20, x: 200, y: 200, {fields}}}")).frame(0.0).ink_box();
    assert_eq!(ink_box("anchor: top-left, rotation: 90"), [180, 200, 200, 300]);
    assert_eq!(ink_box("anchor: [1, 0.5], scale: [2, 3]"), [0, 170, 200, 230]);
    assert_eq!(ink_box("anchor: top-left, skew: 45"), [200, 200, 320, 220]);
}

#[test]
fn a_path_stays_where_its_data_is_until_it_is_moved_or_stretched() {
    let ink_box =
        |fields| story(&format!("- create@a: {{path: 'M10,10 h40 v20 h-40 z', {fields}}}")).frame(0.0).ink_box();
    assert_eq!(ink_box("anchor: top-left"), [10, 10, 50, 30]);
    assert_eq!(ink_box("x: 100"), [80, 10, 120, 30]);
    assert_eq!(ink_box("w: 20"), [20, 10, 40, 30]);
    assert_eq!(ink_box("viewBox: [0, 0, 100, 50], w: 400"), [40, 140, 200, 220]);
}

#[test]
fn a_dot_and_dashes() {
    assert_near(
        story("- create@a: {path: 'M50,50 h0', stroke: red, strokeWidth: 20, cap: round}").frame(0.0).ink(),
        314.0,
        6.0,
    );
    let dashed =
        story("- create@a: {path: 'M0,50 H400', stroke: red, strokeWidth: 10, dash: 20, dashOffset: 10}").frame(0.0);
    dashed.shows(5, 50, RED).shows(20, 50, BLACK).shows(40, 50, RED);
}

#[test]
fn gradients_lie_over_the_box_as_in_css() {
    let frame = |paint| story(&format!("- create@a: {{rect: 200x100, fill: {paint}}}")).frame(0.0);
    frame("'linear-gradient(red, blue)'").shows(200, 150, RED).shows(200, 249, BLUE);
    frame("'linear-gradient(to right, red 50%, blue 50%)'").shows(195, 200, RED).shows(205, 200, BLUE);
    frame("'linear-gradient(to top right, red, blue)'").shows(101, 151, [128, 0, 128]).shows(298, 248, [128, 0, 128]);
    frame("'linear-gradient(90deg, red -100%, blue)'").shows(100, 200, [128, 0, 128]);
    frame("'radial-gradient(closest-side, red, blue)'").shows(250, 200, [128, 0, 128]).shows(200, 225, [128, 0, 128]);
    frame("'radial-gradient(circle 50px at left top, red, blue)'").shows(125, 150, [128, 0, 128]).shows(200, 200, BLUE);
    frame("{from: [0, 0], to: [100, 0], stops: [red, blue]}").shows(150, 200, [128, 0, 128]).shows(250, 200, BLUE);
    frame("{center: [100, 50], radius: 50, focus: [100, 25], stops: [red, blue]}").shows(200, 175, RED);
}

#[test]
fn siblings_are_drawn_by_z_then_by_creation_and_the_screen_is_on_top() {
    let picture = story(
        "
        - create@hud: {rect: 10, x: 10, y: 10, fill: blue, space: screen, z: -5}
        - create@high: {rect: 20, fill: red, z: 1}
        - create@low: {rect: 400}
        - set@camera: {zoom: 2, x: 190}
        ",
    );
    picture.frame(0.0).shows(10, 10, BLUE).shows(235, 200, RED).shows(195, 200, WHITE);
}

#[test]
fn a_group_keeps_its_parents_coordinates_and_a_canvas_has_its_own() {
    let story = story(
        "
        - create@group: {layer: , children: {a: {rect: 20, x: 10, y: 10}, b: {rect: 20, x: 90, y: 50}}}
        - create@canvas: {layer: 100, x: 300, y: 300, children: {a: {rect: 20, x: 10, y: 10, fill: red}}}
        - create@canvas.badge: {circle: 10, fill: blue}
        - wait: 1s
        - set: {group.x: +=100, canvas.w: 200}
        ",
    );
    assert_eq!(story.sprite("group", 0.0)["bounds"], json!([0.0, 0.0, 100.0, 60.0]));
    story.frame(0.0).shows(10, 10, WHITE).shows(260, 260, RED).shows(300, 300, BLUE);
    story.frame(1.0).shows(110, 10, WHITE).shows(210, 260, RED).shows(300, 300, BLUE);
}

#[test]
fn the_camera_frames_sprites() {
    let story = story("- create@a: {rect: 40x20, x: 900, y: 50}\n- set@camera: {fit: a, padding: 40}");
    assert_eq!(story.frame(0.0).ink_box(), [40, 120, 360, 280]);
}

#[test]
fn clips_masks_and_effects_agree_on_both_renderers() {
    let story = story(
        "
        - create@clipped: {layer: 100, x: 50, y: 50, clip: true, radius: 50, children: {a: {rect: 300}}}
        - create@masked:
            layer: {w: 100, h: 100, x: 200, y: 50, mask: veil}
            children: {veil: {rect: 60, fill: '#0008'}, a: {rect: 300}}
        - create@under: {rect: 100, x: 50, y: 200, fill: magenta}
        - create@blended: {rect: 60, x: 50, y: 200, fill: cyan, blend: multiply}
        - create@blurred: {rect: 100, x: 200, y: 200, blur: 8}
        - create@raised: {rect: 40, x: 200, y: 330, shadow: 50 0 0 red}
        ",
    );
    for backend in [Backend::Cpu, Backend::Gpu] {
        let picture = story.picture(&story.at(0.0), backend);
        picture.shows(50, 50, WHITE).shows(5, 5, BLACK).shows(200, 50, [136; 3]).shows(160, 50, BLACK);
        picture.shows(50, 200, BLUE).shows(250, 330, RED).shows(200, 330, WHITE);
        assert_near(picture.pixel(258, 200)[0].into(), 37.0, 6.0);
    }
}

#[test]
fn reveal_draws_the_stroke_and_then_the_fill() {
    let story = story(
        "- create@a: {rect: 200, fill: blue, stroke: red, strokeWidth: 10, dash: [30, 5], enter: {reveal: 0}, with: $lin}",
    );
    assert_eq!(story.frame(0.0).ink(), 0.0);
    story.frame(0.3).shows(110, 100, RED).shows(100, 290, BLACK).shows(200, 200, BLACK);
    story.frame(1.0).shows(200, 200, BLUE);
}

#[test]
fn a_layer_reveals_its_children_in_turn() {
    let story = story("- create@a: {layer: 400, reveal: 0.5, children: {a: {rect: 20, x: 50}, b: {rect: 20, x: 150}}}");
    story.frame(0.0).shows(50, 200, WHITE).shows(150, 200, BLACK);
}
