//! Lottie animations: what they look like as stories.

use std::process::Output;

use serde_json::{Value as Json, json};

use crate::support::{BLACK, BLUE, Folder, Picture, RED, Story, WHITE, assert_near, story};

/// 100 pixels square, and one second at 100 frames a second.
pub fn animation(layers: Json) -> Json {
    json!({"v": "5.7.0", "fr": 100, "ip": 0, "op": 100, "w": 100, "h": 100, "layers": layers})
}

/// `base` with more keys.
pub fn and(mut base: Json, more: Json) -> Json {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

pub fn still(value: Json) -> Json {
    json!({"a": 0, "k": value})
}

/// Linear, over the whole second.
pub fn sweep(from: Json, to: Json) -> Json {
    json!({"a": 1, "k": [{"t": 0, "s": from}, {"t": 100, "s": to}]})
}

pub fn layer(shapes: Json) -> Json {
    json!({"ty": 4, "nm": "Art", "ks": {}, "shapes": shapes})
}

pub fn rect([x, y, w, h]: [i32; 4]) -> Json {
    json!({"ty": "rc", "p": still(json!([x + w / 2, y + h / 2])), "s": still(json!([w, h]))})
}

pub fn fill(color: [u8; 3]) -> Json {
    json!({"ty": "fl", "c": still(json!(color.map(|part| part / 255)))})
}

fn stroke() -> Json {
    and(fill(RED), json!({"ty": "st", "w": still(json!(4)), "lc": 1, "lj": 1}))
}

fn points(points: &[[i32; 2]], is_closed: bool) -> Json {
    let flat = vec![[0, 0]; points.len()];
    json!({"c": is_closed, "v": points, "i": flat, "o": flat})
}

fn line(y: i32) -> Json {
    json!({"ty": "sh", "ks": still(points(&[[0, y], [100, y]], false))})
}

pub fn block(area: [i32; 4], color: [u8; 3]) -> Json {
    layer(json!([rect(area), fill(color)]))
}

pub fn import(folder: &Folder, file: &Json) -> Output {
    folder.bytes("in.json", file.to_string());
    folder.run(&["import", "in.json", "-o", "out.yaml", "--force"])
}

struct Imported {
    text: String,
    story: Story,
}

impl Imported {
    /// On black.
    fn frame(&self, seconds: f64) -> Picture {
        let mut picture = self.story.frame(seconds);
        for [red, green, blue, alpha] in picture.rgba.as_chunks_mut().0 {
            [red, green, blue].into_iter().for_each(|part| *part = (u16::from(*part) * u16::from(*alpha) / 255) as u8);
        }
        picture
    }
}

#[track_caller]
fn imported(file: &Json) -> Imported {
    let folder = Folder::default();
    let done = import(&folder, file);
    assert!(done.status.success() && done.stderr.is_empty(), "{}", String::from_utf8_lossy(&done.stderr));
    let path = folder.path("out.yaml");
    Imported { text: std::fs::read_to_string(&path).unwrap(), story: Story::open(&path).valid() }
}

#[track_caller]
fn of_layers(layers: Json) -> Imported {
    imported(&animation(layers))
}

#[track_caller]
fn of_shapes(shapes: Json) -> Imported {
    of_layers(json!([layer(shapes)]))
}

#[test]
fn the_story_has_the_names_and_the_keyframes_of_the_file() {
    let turn = json!({"a": 1, "k": [
        {"t": 20, "s": [0], "e": [90], "o": {"x": [0.4], "y": [0]}, "i": {"x": [0.2], "y": [1]}},
        {"t": 70},
    ]});
    let solid = json!({"ty": 1, "nm": "Big Card", "sw": 40, "sh": 20, "sc": "#ff0000",
        "ks": {"a": still(json!([20, 10])), "p": still(json!([50, 50])), "r": turn}});
    let result = imported(&and(animation(json!([solid])), json!({"nm": "$(1) \"x\"", "ip": 10})));
    let expected = r##"title: "$$(1) \"x\""
size: 100x100
background: none
clip: true

children:
  big_card:
    rect: 40x20
    x: 50
    y: 50
    rotation: 0
    fill: "#ff0000"

story:
  - wait: 0.1s  # until 0.1s
  - set@big_card: {rotation: 90, with: {tween: 0.5s, easing: [0.4, 0, 0.2, 1]}}
  - wait: 0.8s  # until 0.9s
"##;
    assert_eq!(result.text.split_once('\n').unwrap().1, expected);
    assert_eq!(result.story.state(0.0)["duration"], 0.9);
    assert_eq!(result.story.0.timeline.title.as_deref(), Some("$(1) \"x\""));
}

#[test]
fn any_names_become_distinct_and_valid() {
    let names = ["Null", "self", "a", "A", "a 2", "", "3: {x}", "形状 1"];
    let layers: Vec<_> = names.iter().map(|name| and(block([0, 0, 10, 10], RED), json!({"nm": name}))).collect();
    let state = of_layers(json!(layers)).story.state(0.0);
    let mut found: Vec<_> = state["sprites"].as_object().unwrap().keys().collect();
    found.sort();
    assert_eq!(found, ["a", "a_2", "a_3", "rect", "rect_3_x", "rect_null", "rect_self", "形状_1"]);
}

#[test]
fn a_keyframe_cut_by_the_in_point_keeps_its_curve() {
    let x = json!({"k": [{"t": 0, "s": 0, "o": {"x": 0.8, "y": 0}, "i": {"x": 0.3, "y": 1.4}}, {"t": 100, "s": 80}]});
    let moving = and(block([0, 0, 10, 10], RED), json!({"ks": {"p": {"s": true, "x": x, "y": still(json!(5))}}}));
    let whole = animation(json!([moving]));
    let cut = imported(&and(whole.clone(), json!({"ip": 30, "op": 90})));
    assert_eq!(cut.text.matches("tween").count(), 1, "{}", cut.text);
    let whole = imported(&whole);
    for time in [0.0, 0.2, 0.4, 0.6] {
        assert_near(cut.story.shown("art.x", time), whole.story.shown("art.x", time + 0.3), 0.05);
    }
}

#[test]
fn holds_and_layers_switch_on_their_frame() {
    let place = json!({"k": [{"t": 0, "s": [0, 0], "h": 1}, {"t": 1, "s": [50, 0], "h": 1}]});
    let moving = and(block([0, 0, 10, 10], RED), json!({"ks": {"p": place}, "ip": 0, "op": 2}));
    let result = imported(&and(animation(json!([moving])), json!({"fr": 30})));
    assert_eq!(result.frame(0.03).ink_box(), [0, 0, 10, 10]);
    assert_eq!(result.frame(1.0 / 30.0).ink_box(), [50, 0, 60, 10]);
    assert_eq!(result.frame(2.0 / 30.0).ink(), 0.0);
}

#[test]
fn spatial_tangents_become_a_route() {
    let place = json!({"k": [{"t": 0, "s": [10, 90], "to": [0, -80], "ti": [0, -80]}, {"t": 100, "s": [90, 90]}]});
    let result = of_layers(json!([and(block([0, 0, 10, 10], RED), json!({"ks": {"p": place}, "ao": 1}))]));
    assert!(result.text.contains("along: \"M10,90 C10,10 90,10 90,90\""), "{}", result.text);
    assert_near(result.story.shown("art.y", 0.5), 30.0, 1e-3);
    assert_near(result.story.shown("art.rotation", 0.0), -90.0, 1e-3);
}

#[test]
fn a_parent_passes_on_its_transform_alone_and_keeps_the_order() {
    let parent = json!({"ind": 1, "op": 0, "ks": {"p": still(json!([40, 0])), "o": still(json!(0))}});
    let child = |area| and(block(area, RED), json!({"parent": 1}));
    let layers = json!([
        child([0, 0, 10, 10]),
        block([40, 0, 20, 20], BLUE),
        child([0, 0, 30, 30]),
        and(block([0, 50, 10, 10], WHITE), parent)
    ]);
    of_layers(layers).frame(0.0).shows(45, 5, RED).shows(55, 15, BLUE).shows(65, 25, RED).shows(45, 55, BLACK);
}

#[test]
fn long_lines_of_parents_and_deep_precompositions_fit_in_a_story() {
    let link = |index: i32| json!({"ty": 3, "ind": index, "parent": index - 1, "ks": {"p": sweep(json!([0, 0]), json!([1, 0]))}});
    let mut layers: Vec<_> = (0..80).map(link).collect();
    layers.push(and(block([0, 0, 10, 10], RED), json!({"parent": 79})));
    assert_eq!(of_layers(json!(layers)).frame(0.5).ink_box(), [40, 0, 50, 10]);

    let using = |id: i32| json!([{"ty": 0, "refId": id.to_string(), "w": 100, "h": 100, "ks": {"p": sweep(json!([0, 0]), json!([1, 0]))}}]);
    let inside = |id| if id == 0 { json!([block([0, 0, 10, 10], RED)]) } else { using(id - 1) };
    let assets: Vec<_> = (0..56).map(|id| json!({"id": id.to_string(), "layers": inside(id)})).collect();
    assert_eq!(imported(&and(animation(using(55)), json!({"assets": assets}))).frame(1.0).ink_box(), [56, 0, 66, 10]);
}

#[test]
fn a_precomposition_is_clipped_shifted_stretched_and_remapped() {
    let inner = and(block([0, 0, 10, 90], RED), json!({"op": 100, "ks": {"p": sweep(json!([0, 0]), json!([80, 0]))}}));
    let left_at = |timing: Json, time| {
        let layers = json!([and(json!({"ty": 0, "refId": "a", "w": 100, "h": 30}), timing)]);
        let found = imported(&and(animation(layers), json!({"assets": [{"id": "a", "layers": [inner]}]})))
            .frame(time)
            .ink_box();
        assert_eq!(found[3], 30);
        found[0]
    };
    assert_eq!(left_at(json!({"st": 20, "sr": 2}), 0.7), 20);
    assert_eq!(left_at(json!({"st": 100, "sr": -1}), 0.25), 60);
    assert_eq!(left_at(json!({"tm": sweep(json!(0.5), json!(0))}), 0.5), 20);
    assert_eq!(left_at(json!({"tm": still(json!(1))}), 0.5), 80);
}

#[test]
fn a_skew_along_any_axis() {
    let skewed = |axis| json!({"ks": {"p": still(json!([50, 50])), "sk": still(json!(45)), "sa": still(json!(axis))}});
    let frame = |axis| of_layers(json!([and(block([-10, -10, 20, 20], RED), skewed(axis))])).frame(0.0);
    frame(0).shows(64, 42, RED).shows(64, 58, BLACK);
    frame(90).shows(58, 64, RED).shows(42, 64, BLACK);
}

#[test]
fn the_points_of_a_path_travel_in_the_order_written() {
    let [from, to] =
        [[[0, 0], [40, 0], [0, 40]], [[100, 20], [20, 100], [20, 20]]].map(|corners| json!([points(&corners, true)]));
    let result = of_shapes(json!([{"ty": "sh", "ks": sweep(from, to)}, fill(RED)]));
    assert_eq!(result.text.matches("tween").count(), 1);
    result.frame(0.5).resembles(
        &of_shapes(json!([{"ty": "sh", "ks": still(points(&[[50, 10], [30, 50], [10, 30]], true))}, fill(RED)]))
            .frame(0.0),
    );
    assert_near(result.frame(0.5).ink(), 600.0, 3.0);
}

#[test]
fn a_gradient_lies_where_the_file_has_it_and_mixes_straight_colours() {
    let stops = json!({"p": 2, "k": still(json!([0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 1, 0]))});
    let gradient = json!({"ty": "gf", "t": 1, "s": still(json!([20.5, 0])), "e": still(json!([60.5, 0])), "g": stops});
    for shape in [rect([10, 10, 80, 80]), json!({"ty": "sh", "ks": still(points(&[[5, 0], [95, 0], [5, 200]], true))})]
    {
        of_shapes(json!([shape, gradient]))
            .frame(0.0)
            .shows(15, 20, RED)
            .shows(40, 20, [64, 0, 64])
            .shows(70, 20, BLACK);
    }
}

#[test]
fn a_trim_is_sorted_also_where_its_ends_cross() {
    let trim = json!({"ty": "tm", "s": sweep(json!(0), json!(100)), "e": still(json!(40))});
    let result = of_shapes(json!([line(50), trim, stroke()]));
    assert_eq!(result.frame(0.1).ink_box(), [10, 48, 40, 52]);
    assert_eq!(result.frame(0.9).ink_box(), [40, 48, 90, 52]);
    assert_eq!(result.text.matches("tween").count(), 2, "{}", result.text);
}

#[test]
fn a_trim_runs_through_the_shapes_of_several_groups_or_through_each() {
    let group = |y| json!({"ty": "gr", "it": [line(y), stroke()]});
    let trim = |mode| json!({"ty": "tm", "e": still(json!(50)), "o": sweep(json!(0), json!(360)), "m": mode});
    let as_one = of_shapes(json!([group(20), group(80), trim(2)]));
    as_one.frame(0.1).shows(15, 20, BLACK).shows(25, 20, RED).shows(15, 80, RED).shows(25, 80, BLACK);
    as_one.frame(0.7).shows(35, 20, RED).shows(45, 20, BLACK).shows(35, 80, BLACK).shows(45, 80, RED);
    assert_eq!(of_shapes(json!([group(20), group(80), trim(1)])).frame(0.1).ink_box(), [10, 18, 60, 82]);
}

#[test]
fn trims_stack_and_cut_fills_and_dashes() {
    let (half, growing) =
        (json!({"ty": "tm", "s": still(json!(50))}), json!({"ty": "tm", "e": sweep(json!(0), json!(100))}));
    assert_eq!(of_shapes(json!([line(50), growing, half, stroke()])).frame(0.8).ink_box(), [40, 48, 80, 52]);
    of_shapes(json!([rect([0, 0, 100, 100]), half, fill(RED)])).frame(0.0).shows(20, 20, RED).shows(80, 80, BLACK);
    let dashed = and(stroke(), json!({"d": [{"n": "d", "v": still(json!(20))}, {"n": "g", "v": still(json!(10))}]}));
    let frame = of_shapes(json!([line(50), growing, dashed])).frame(0.7);
    frame.shows(15, 50, RED).shows(25, 50, BLACK).shows(65, 50, RED).shows(75, 50, BLACK);
    let frame = of_shapes(json!([line(50), half, dashed])).frame(0.7);
    frame.shows(45, 50, BLACK).shows(65, 50, RED).shows(75, 50, BLACK);
}

#[test]
fn a_dash_may_be_longer_than_its_closed_outline() {
    let circle =
        |dash| story(&format!("- create@a: {{circle: 200, stroke: red, strokeWidth: 8, dash: {dash}}}")).frame(0.0);
    circle("[1000, 10]").resembles(&circle("none"));
}

#[test]
fn a_repeater_makes_as_many_copies_as_it_has_at_the_time() {
    let step = json!({"p": still(json!([20, 0])), "eo": still(json!(50))});
    let repeater = json!({"ty": "rp", "c": sweep(json!(1), json!(5)), "tr": step});
    let within = of_shapes(json!([rect([0, 0, 10, 10]), fill(RED), repeater])).frame(0.45);
    within.shows(5, 5, RED).shows(25, 5, [191, 0, 0]).shows(45, 5, [128, 0, 0]).shows(65, 5, BLACK);
    let after = of_shapes(json!([rect([0, 0, 10, 10]), repeater, fill(RED)]));
    assert_eq!([0.45, 0.9].map(|time| after.frame(time).ink()), [300.0, 500.0]);
}

#[test]
fn rounded_corners_and_stars() {
    let square = json!({"ty": "sh", "ks": still(points(&[[0, 0], [100, 0], [100, 100], [0, 100]], true))});
    for shape in [square, rect([0, 0, 100, 100])] {
        let ink = of_shapes(json!([shape, {"ty": "rd", "r": still(json!(30))}, fill(RED)])).frame(0.0).ink();
        assert_near(ink, 10_000.0 - 900.0 * (4.0 - std::f64::consts::PI), 40.0);
    }
    let diamond =
        json!({"ty": "sr", "sy": 2, "pt": still(json!(4)), "or": still(json!(40)), "p": still(json!([50, 50]))});
    assert_near(of_shapes(json!([diamond, fill(RED)])).frame(0.0).ink(), 3200.0, 5.0);
    let star = and(diamond, json!({"sy": 1, "ir": still(json!(10))}));
    of_shapes(json!([star, fill(RED)])).frame(0.0).shows(50, 25, RED).shows(62, 38, BLACK);
}

#[test]
fn masks_combine_in_each_mode() {
    let mask = |mode, left, is_inverse| {
        let path = points(&[[left, 0], [left + 50, 0], [left + 50, 100], [left, 100]], true);
        json!({"mode": mode, "inv": is_inverse, "pt": still(path)})
    };
    for (masks, quarters) in [
        (json!([mask("a", 0, false)]), "##.."),
        (json!([mask("s", 0, false)]), "..##"),
        (json!([mask("n", 0, false)]), "####"),
        (json!([mask("a", 0, false), mask("a", 25, true)]), "##.#"),
        (json!([mask("a", 0, false), mask("s", 25, false)]), "#..."),
        (json!([mask("a", 0, true), mask("i", 25, false)]), "..#."),
        (json!([mask("a", 0, false), mask("f", 25, false)]), "#.#."),
    ] {
        let frame = of_layers(json!([and(block([0, 0, 100, 100], RED), json!({"masksProperties": masks}))])).frame(0.0);
        let found: String = [12, 37, 62, 87].map(|x| if frame.has(x, 50, RED) { '#' } else { '.' }).iter().collect();
        assert_eq!(found, quarters, "{masks}");
    }
}

#[test]
fn mattes_count_by_alpha_or_luminance_and_may_be_inverted() {
    let group = |area, color| json!({"ty": "gr", "it": [rect(area), fill(color)]});
    let matte = and(layer(json!([group([0, 0, 30, 100], BLUE), group([0, 0, 60, 100], WHITE)])), json!({"td": 1}));
    for (mode, reds) in [(1, [255, 255, 0]), (2, [0, 0, 255]), (3, [18, 255, 0]), (4, [237, 0, 255])] {
        let frame = of_layers(json!([matte, and(block([0, 0, 100, 100], RED), json!({"tt": mode}))])).frame(0.0);
        [15, 45, 75].into_iter().zip(reds).for_each(|(x, red)| _ = frame.shows(x, 50, [red, 0, 0]));
    }
}

#[test]
fn images_are_embedded_or_found_from_the_story() {
    use base64::Engine;
    let (folder, mut png) = (Folder::default(), std::io::Cursor::new(Vec::new()));
    image::RgbImage::from_pixel(2, 2, image::Rgb(BLUE)).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let url = format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(png.get_ref()));
    folder.bytes("images/$a.png", png.get_ref());
    let assets =
        json!([{"id": "a", "w": 40, "h": 20, "u": "/images/", "p": "$a.png"}, {"id": "b", "w": 20, "h": 20, "p": url}]);
    let layers = json!([{"ty": 2, "refId": "a"}, {"ty": 2, "refId": "b", "ks": {"p": still(json!([50, 50]))}}]);
    folder.bytes("in.json", and(animation(layers), json!({"assets": assets})).to_string());
    // Only in a repository may `new/out.yaml` read from beside its folder.
    folder.bytes(".git", "");
    assert!(folder.run(&["import", "in.json", "-o", "new/out.yaml"]).status.success());
    for kind in ["./new/out.yaml", "in.json"] {
        let frame = folder.story(&format!("- create@a: {{{kind}: , x: 50, y: 50}}")).frame(0.0);
        frame.shows(35, 15, BLUE).shows(45, 15, BLACK).shows(60, 60, BLUE);
    }
}

#[test]
fn a_file_is_a_sprite_type_that_plays_from_its_creation() {
    let folder = Folder::default();
    let moving = and(block([0, 0, 20, 200], RED), json!({"ks": {"p": sweep(json!([0, 0]), json!([80, 0]))}}));
    folder.bytes("bar.json", animation(json!([moving, {"ty": 5, "nm": "Caption"}])).to_string());
    let story = folder.story("- wait: 1s\n- create@a: {./bar.json: , scale: 2}");
    assert_eq!(story.frame(1.5).ink_box(), [180, 100, 220, 300]);
    let warnings = story.diagnostics("warning");
    assert!(warnings.len() == 1 && warnings[0]["code"] == "left-out", "{warnings:?}");
}
