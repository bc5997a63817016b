//! Lines, plots, ranges, the camera and live numbers, which each change by what they mean.

use kurbo::{PathEl, Point};

use crate::diagrams::{assert_ends, graph};
use crate::support::{Story, assert_near, story};

fn vertices(story: &Story, name: &str, seconds: f64) -> Vec<Point> {
    story.outline(name, seconds).elements().iter().filter_map(PathEl::end_point).collect()
}

/// The vertices of the plot `p` of a [`graph`], in its units.
fn values(story: &Story, seconds: f64) -> Vec<Point> {
    let in_units = |point: Point| Point::new((point.x - 200.0) / 20.0, (200.0 - point.y) / 20.0);
    vertices(story, "g.p", seconds).into_iter().map(in_units).collect()
}

#[test]
fn a_vector_turns_about_its_tail() {
    for change in ["set@v", "morph@v"] {
        let story = story(&format!(
            "
            - create@v: {{line: [[200, 200], [380, 150]], endArrow: true}}
            - {change}: {{line: [[200, 200], [160, 50]], with: $lin}}
            - wait: 0.5s
            - {change}: {{line: [[200, 200], [200, 300]], with: {{tween: 1s, easing: linear, delay: 0.25s}}}}
            "
        ));
        assert_ends(&story.outline("v", 0.25), [(200.0, 200.0), (325.0, 125.0)]);
        assert_ends(&story.outline("v", 1.25), [(200.0, 200.0), (207.5, 187.5)]);
    }
}

#[test]
fn an_end_stays_on_its_moving_sprite_while_the_other_end_changes() {
    let story = story(
        "
        - create@a: {circle: 20, x: 50, y: 100}
        - create@v: {line: [a, [350, 300]]}
        - set: {a.y: 300, v.line: [a, [250, 300]], with: $lin}
        ",
    );
    assert_near(vertices(&story, "v", 0.5)[0].distance((50.0, 200.0).into()), 10.0, 0.1);
}

#[test]
fn a_line_gains_points_on_its_longest_segment() {
    let story = story(
        "
        - create@v: {line: [[0, 0], [200, 0]]}
        - set: {v.line: [[0, 0], [100, 100], [200, 0]], with: $lin}
        ",
    );
    assert_eq!(vertices(&story, "v", 0.5), [(0.0, 0.0), (100.0, 50.0), (200.0, 0.0)].map(Point::from));
}

#[test]
fn plots_blend_their_values_also_when_interrupted() {
    let then = "- set: {g.p.plot: 7 * sin(u), with: $lin}\n- wait: 0.5s\n- morph@g.p: {plot: u / 2, with: $lin}";
    let story = graph("p: {plot: sin(u)}", then);
    for (seconds, wave, slope) in [(0.25, 2.5, 0.0), (1.0, 2.0, 0.25)] {
        let points = values(&story, seconds);
        assert!(points.len() > 20);
        for Point { x, y } in points {
            assert_near(y, wave * x.sin() + slope * x, 0.01);
        }
    }
}

#[test]
fn a_gap_in_a_plot_closes_by_degrees() {
    let story = graph("p: {plot: sqrt(u)}", "- set: {g.p.plot: u / 2, with: $lin}");
    for seconds in [0.01, 0.5, 0.99] {
        assert_near(values(&story, seconds)[0].x, -5.0 * seconds, 0.01);
    }
}

#[test]
fn plots_do_not_jump_at_either_end() {
    let plots =
        ["tan(u)", "1 / u", "floor(u)", "exp(3 * u)", "sqrt(4 - u^2), over: [-3, 3]", "[cos(7 * u), u]", "sin(u)"];
    for [old, new] in plots.array_windows() {
        let story =
            graph(&format!("p: {{plot: {old}}}"), &format!("- wait: 1s\n- morph@g.p: {{plot: {new}, with: 1s}}"));
        story.frame(1.001).resembles(&story.frame(0.0));
        story.frame(1.999).resembles(&story.frame(2.0));
    }
}

#[test]
fn a_zoom_is_even_and_keeps_what_both_views_show() {
    for (first, second) in [("zoom: 1, x: 200", "zoom: 49, x: 390"), ("zoom: 49, x: 390", "zoom: 1, x: 200")] {
        let story = story(&format!("- set@camera: {{{first}}}\n- set@camera: {{{second}, with: $lin}}"));
        let camera = |seconds, name: &str| story.state(seconds)["camera"]["shown"][name].as_f64().unwrap();
        assert_near(camera(0.5, "zoom"), 7.0, 1e-6);
        for seconds in (0..=20).map(|step| f64::from(step) / 20.0) {
            assert!(((393.0 - camera(seconds, "x")) * camera(seconds, "zoom")).abs() < 200.0, "at {seconds}");
        }
    }
}

#[test]
fn a_range_is_scaled_evenly_and_panned_evenly() {
    let story = graph("", "- set: {g.range: [[-500, 500], [5, 15]], with: $lin}");
    let range: [[f64; 2]; 2] = serde_json::from_value(story.sprite("g", 0.5)["shown"]["range"].take()).unwrap();
    for (got, wanted) in range.as_flattened().iter().zip([-50.0, 50.0, 0.0, 10.0]) {
        assert_near(*got, wanted, 1e-9);
    }
}

#[test]
fn ticks_fade_as_a_range_moves_and_is_interrupted() {
    for range in ["[[-12, 12], [-12, 12]]", "[[3, 11], [-9, -1]]", "[[-200, 300], [-0.5, 0.5]]"] {
        let story = story(&format!(
            "
            - create@g: {{layer: 280, range: [[-4, 4], [-4, 4]], axes: {{grid: false}}}}
            - set: {{g.range: {range}, with: $lin}}
            - wait: 0.8s
            - set: {{g.range: [[-1, 9], [-5, 5]], with: $lin}}
            "
        ));
        for seconds in [0.0, 0.79999, 1.79999] {
            story.frame(seconds + 2e-5).resembles(&story.frame(seconds));
        }
        let inks: Vec<f64> = (0..=100).map(|step| story.frame(f64::from(step) * 0.008).ink()).collect();
        let largest = inks.windows(2).map(|pair| (pair[1] - pair[0]).abs() / pair[0]).fold(0.0, f64::max);
        assert!(largest < 0.05, "{range}: {largest}");
    }
}

#[test]
fn the_ticks_of_a_live_range_fade_and_rest_as_any_others() {
    let graph = |range: &str| {
        story(&format!(
            "
            - create@k: {{rect: 0, x: 4}}
            - create@g: {{layer: 280, range: {range}, axes: {{grid: false}}}}
            - set: {{k.x: 12, with: $lin}}
            - wait: 0.5s
            - set: {{k.x: 9, with: $lin}}
            - wait: 2s
            "
        ))
    };
    let ranges = [
        ("[[$(-k.x), $(k.x)], [-4, 4]]", Some("[[-9, 9], [-4, 4]]")),
        ("[[$(k.x - 8), $(k.x)], [0, $(k.x)]]", Some("[[1, 9], [0, 9]]")),
        ("[[$(3 * time + 1), $(3 * time + 7)], [0, $(2 + 4 * time)]]", None),
    ];
    for (range, last) in ranges {
        let story = graph(range);
        for seconds in [0.0, 0.49999, 1.49999] {
            story.frame(seconds + 2e-5).resembles(&story.frame(seconds));
        }
        let inks: Vec<f64> = (0..=190).map(|step| story.frame(f64::from(step) * 0.008).ink()).collect();
        let largest = inks.windows(2).map(|pair| (pair[1] - pair[0]).abs() / pair[0]).fold(0.0, f64::max);
        assert!(largest < 0.033, "{range}: {largest}");
        assert!(last.is_none_or(|last| story.frame(1.5) == graph(last).frame(1.5)), "{range}");
    }
}

#[test]
fn the_digits_of_a_live_number_have_one_width() {
    let story = story(
        "
        - create@n: {value: 111}
        - create@live: {text: $(round(n.value)) m}
        - create@still: {text: 111 m}
        - set: {n.value: 888, with: $lin}
        ",
    );
    assert_eq!(story.shown("live.w", 0.0), story.shown("live.w", 1.0));
    assert!(story.shown("still.w", 0.0) < story.shown("live.w", 0.0));
}
