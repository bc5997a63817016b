//! Labels on shapes and lines, braces, elbows, areas under plots, and chosen ticks.

use kurbo::{PathEl, Rect, Shape};
use segue::sprite::KINDS;

use crate::support::{BLACK, LIME, RED, WHITE, assert_box, assert_near, attempt, story};

#[test]
fn every_preset_hugs_its_label_and_has_it_on_its_fill() {
    let presets = KINDS.iter().filter(|kind| kind.shape().is_some_and(|shape| shape.is_preset() && !shape.is_open));
    for name in presets.flat_map(|kind| kind.names).filter(|name| !["donut", "pie"].contains(name)) {
        for label in ["Order API", "7", "two\\nlines"] {
            let story =
                story(&format!("- create@a: {{{name}: , label: \"{label}\", fontSize: 20, color: lime, fill: red}}"));
            let [x0, y0, x1, y1] = story.frame(0.0).only(LIME).ink_box().map(|side| side as f64);
            let outline = story.outline("a", 0.0);
            let is_inside = |corner: (f64, f64)| outline.winding(corner.into()) != 0;
            assert!([(x0, y0), (x1, y0), (x0, y1), (x1, y1)].into_iter().all(is_inside), "{name}: {label}");
            assert!(outline.bounding_box().width() < 2.6 * (x1 - x0) + 80.0, "{name}: {label}");
        }
    }
    let round = story("- create@a: {circle: , label: Order API}").bounds("a", 0.0);
    assert_near(round.width(), round.height(), 0.01);
}

#[test]
fn a_label_wraps_between_words_and_reads_on_its_fill() {
    let story = story(
        "
        foreground: '#cbd5e1'
        children:
          wide: {rect: {w: 150}, label: Checkout and payment, fill: navy}
          narrow: {rect: {w: 40}, label: Checkout, fill: gold}
          hollow: {rect: , label: $x^2$, stroke: red}
          faint: {rect: , label: a, fill: '#ffffff20'}
        ",
    );
    assert_eq!([story.shown("wide.h", 0.0), story.shown("narrow.h", 0.0)].map(f64::round), [130.0, 60.0]);
    let color = |name: &str| story.sprite(name, 0.0)["shown"]["color"].as_str().unwrap().to_owned();
    assert_eq!(["wide", "narrow", "hollow"].map(color), ["#ffffff", "#0f172a", "#cbd5e1"]);
    assert!(color("faint").as_str() > "#c");
}

#[test]
fn a_label_changes_without_a_jump() {
    for (first, change) in [
        ("rect: , label: One", "set@a: {label: Another one, with: $lin}"),
        ("rect: 200x100", "set@a: {label: Late, fill: navy, with: $lin}"),
        ("rect: , label: One, fill: navy", "set@a: {color: gold, fontSize: 40, with: $lin}"),
        ("rect: , label: One, fill: navy", "morph@a: {triangle: , fill: gold, with: $lin}"),
        ("line: [[0, 200], [400, 200]], label: One", "morph@a: {circle: 200, label: Two, with: $lin}"),
        ("line: [[0, 0], [400, 300]], label: One", "set@a: {label: Another, elbow: true, with: $lin}"),
        ("brace: [[100, 200], [300, 200]], label: One", "set@a: {side: top, with: $lin}"),
    ] {
        let story = story(&format!(
            "- create@a: {{{first}}}\n- wait: 1s\n- {change}\n- wait: 0.7s\n- set@a: {{label: Last, with: $lin}}\n- wait: 2s"
        ));
        for seconds in [1.0, 1.7, 2.0, 2.7] {
            println!("{change} at {seconds}");
            story.frame(seconds + 0.0005).resembles(&story.frame(seconds - 0.0005));
        }
    }
}

#[test]
fn a_line_makes_way_for_its_label_or_a_short_one_has_it_beside_it() {
    let frame = |end: &str| {
        let fields = "stroke: red, strokeWidth: 4, endArrow: true, label: append, color: lime";
        story(&format!("- create@a: {{line: [[150, 200], {end}], {fields}}}")).frame(0.0)
    };
    for end in ["[400, 200]", "[400, 400]", "[150, 0]", "[250, 200]", "[150, 230]"] {
        let picture = frame(end);
        let [left, top, right, bottom] = picture.only(LIME).ink_box();
        assert!((top..bottom).all(|y| (left..right).all(|x| picture.pixel(x, y)[0] < 30)), "{end}");
    }
    frame("[400, 200]").shows(200, 200, RED).shows(350, 200, RED);
    let bare = story("- create@a: {line: [[150, 200], [250, 200]], stroke: red, strokeWidth: 4, endArrow: true}");
    frame("[250, 200]").only(RED).resembles(&bare.frame(0.0).only(RED));
}

#[test]
fn a_colour_without_a_label_is_a_mistake_unless_a_style_has_it() {
    let error = attempt("- create@a: {rect: 10, color: red}").error();
    assert!(error["code"] == "unknown-field" && error["hint"] == "did you mean `fill`?");
    assert_eq!(attempt("- create@a: {rect: 10, label: '$\\nope$'}").codes(), ["bad-value"]);
    story("styles: {s: {color: red}}\nchildren: {a: {rect: 10}, b: {rect: , around: a, style: s}}");
}

#[test]
fn a_brace_runs_along_a_side_with_its_label_at_its_tip() {
    for (fields, expected) in [
        ("brace: a", [150.0, 228.0, 250.0, 246.0]),
        ("brace: a, side: top, margin: 0", [150.0, 162.0, 250.0, 180.0]),
        ("brace: [a, b], side: right", [258.0, 95.0, 276.0, 220.0]),
        ("brace: [b, a]", [174.0, 100.0, 192.0, 200.0]),
        ("brace: [[300, 300], [100, 300]], side: bottom", [100.0, 308.0, 300.0, 326.0]),
    ] {
        let story = story(&format!(
            "- create@a: {{rect: 100x40}}\n- create@b: {{rect: 10, y: 100}}\n- create@c: {{{fields}, label: n, color: lime}}"
        ));
        let brace = story.outline("c", 0.0).bounding_box();
        assert_box(brace, expected);
        let [x0, y0, x1, y1] = story.frame(0.0).only(LIME).ink_box().map(|side| side as f64);
        let label = Rect::new(x0, y0, x1, y1);
        assert!(!label.overlaps(brace) && label.center().distance(brace.center()) < 40.0, "{fields}");
    }
}

#[test]
fn an_elbow_turns_half_way_between_its_sprites() {
    for (place, elbow, corners) in [
        ("x: 300, y: 200", "true", "M120,100 L200,100 L200,200 L280,200"),
        ("x: 200, y: 300", "true", "M100,120 L100,200 L200,200 L200,280"),
        ("x: 300, y: 200", "vertical", "M100,120 L100,150 L300,150 L300,180"),
        ("x: 300, y: 105", "true", "M120,105 L280,105"),
    ] {
        let story = story(&format!(
            "- create@a: {{rect: 40, x: 100, y: 100}}\n- create@b: {{rect: 40, {place}}}
- create@l: {{line: [a, b], elbow: {elbow}}}"
        ));
        let rounded = |element: PathEl| element.end_point().unwrap().round();
        let expected = kurbo::BezPath::from_svg(corners).unwrap();
        assert!(story.outline("l", 0.0).iter().map(rounded).eq(expected.iter().map(rounded)), "{corners}");
    }
}

#[test]
fn an_area_lies_between_a_plot_and_its_limit_within_the_range() {
    for (fields, share) in [
        ("plot: u^2, fillTo: 0", 1.0 / 3.0),
        ("plot: u^2, fillTo: u", 1.0 / 6.0),
        ("plot: 2 * u, fillTo: -5", 0.75),
        ("plot: u, fillTo: 0.5", 0.25),
        ("plot: sqrt(u - 0.75), fillTo: 0", 1.0 / 12.0),
        ("plot: 1, fillTo: 0, over: [0.25, 0.5]", 0.25),
        ("plot: u, fillTo: none", 0.0),
    ] {
        let children = format!("children: {{f: {{{fields}, fill: white, stroke: none}}}}");
        let story = story(&format!("- create@ax: {{layer: 300, range: [[0, 1], [0, 1]], {children}}}"));
        assert_near(story.frame(0.0).ink() / 90_000.0, share, 0.002);
    }
}

#[test]
fn an_area_follows_its_plot_and_its_limit_through_a_change() {
    let story = story(
        "
        - create@ax: {layer: 400, range: [[0, 1], [0, 1]], children: {f: {plot: 0.2, fill: white, fillTo: 0}}}
        - set: {ax.f.plot: 0.8, with: $lin}
        - wait: all
        - morph@ax.f: {plot: 0.8, fill: white, fillTo: u, with: $lin}
        ",
    );
    story.frame(0.5).shows(200, 205, WHITE).shows(200, 395, WHITE).shows(200, 195, BLACK);
    story.frame(1.5).shows(200, 295, WHITE).shows(200, 305, BLACK);
}

#[test]
fn ticks_stand_at_the_chosen_step() {
    let ticks = |axes: &str| {
        let axes = format!("axes: {{color: white, grid: false, fontSize: 12, {axes}}}");
        let picture = story(&format!("- create@ax: {{layer: 320, range: [[0, 8], [0, 8]], {axes}}}")).frame(0.0);
        (45..358).filter(|x| picture.pixel(*x, 362)[0] > 70 && picture.pixel(x - 1, 362)[0] <= 70).count()
    };
    assert_eq!(["ticks: 3", "ticks: pi/2", "ticks: [$(pi), auto]", "ticks: 0.0001"].map(ticks), [2, 5, 2, 7]);
    assert_eq!(attempt("- create@a: {layer: 9, range: [[0, 1], [0, 1]], axes: {ticks: 0}}").codes(), ["bad-value"]);
}
