//! Charts and tables: how they look, grow and glide.

use kurbo::Rect;

use crate::support::{BLACK, BLUE, Folder, Picture, RED, Story, assert_near, attempt, story};

/// The left, top, right and bottom of the pixels that have a colour.
fn box_of(picture: &Picture, color: [u8; 3]) -> [f64; 4] {
    let places = (0..400).flat_map(|y| (0..400).map(move |x| (x, y))).filter(|(x, y)| picture.has(*x, *y, color));
    let corners = places.fold([400, 400, 0, 0], |[left, top, right, bottom], (x, y)| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    });
    corners.map(|side| side as f64)
}

fn area_of(picture: &Picture, color: [u8; 3]) -> f64 {
    (0..400 * 400).filter(|index| picture.has(index % 400, index / 400, color)).count() as f64
}

fn height_of(picture: &Picture, color: [u8; 3]) -> f64 {
    let [_, top, _, bottom] = box_of(picture, color);
    bottom - top
}

/// A chart in which what is called A is red, and B blue.
fn chart(fields: &str, then: &str) -> Story {
    story(&format!("- create@c: {{chart: , w: 380, h: 380, colors: {{A: red, B: blue}}, {fields}}}\n{then}"))
}

#[test]
fn bars_are_as_long_as_their_values_on_either_side_of_zero() {
    let picture = chart("data: {A: 30, B: -10}", "").frame(0.0);
    let (red, blue) = (box_of(&picture, RED), box_of(&picture, BLUE));
    assert_near(red[3], blue[1], 1.5);
    assert_near(red[3] - red[1], 3.0 * (blue[3] - blue[1]), 5.0);

    let picture = chart("data: {A: 30, B: 10}, horizontal: true", "").frame(0.0);
    let (red, blue) = (box_of(&picture, RED), box_of(&picture, BLUE));
    assert!(red[0] == blue[0] && red[3] < blue[1]);
    assert_near(red[2] - red[0], 3.0 * (blue[2] - blue[0]), 5.0);
}

#[test]
fn stacked_bars_stand_on_one_another() {
    let picture = chart("data: [[q, A, B], [Q1, 10, 20]], stacked: true, legend: false", "").frame(0.0);
    assert_near(box_of(&picture, RED)[1], box_of(&picture, BLUE)[3], 1.5);
    assert_near(height_of(&picture, BLUE), 2.0 * height_of(&picture, RED), 4.0);
}

#[test]
fn wedges_share_the_pie_by_value() {
    let picture = chart("kind: pie, data: {A: 3, B: 1}", "").frame(0.0);
    assert_near(area_of(&picture, RED) / area_of(&picture, BLUE), 3.0, 0.1);
    let error = attempt("- create@c: {chart: pie, data: {A: 3, B: -1}}").error();
    assert!(error["message"].as_str().unwrap().contains("`-1` in row 2"));
}

#[test]
fn an_empty_cell_is_a_gap_and_not_a_zero() {
    let line = |middle| format!("kind: line, data: [[x, A], [a, 9], [b, 9], [c, {middle}], [d, 9], [e, 9]]");
    let (gap, whole) = (chart(&line("null"), "").frame(0.0), chart(&line("9"), "").frame(0.0));
    let [left, top, right, bottom] = box_of(&whole, RED);
    assert_eq!(box_of(&gap, RED), [left, top, right, bottom]);
    let (x, y) = (f64::midpoint(left, right) as usize, f64::midpoint(top, bottom) as usize);
    assert!(whole.has(x, y, RED) && !gap.has(x, y, RED));
}

#[test]
fn a_line_stays_within_a_given_range() {
    let line = |peak| chart(&format!("kind: line, range: [0, 10], data: [[x, A], [a, 5], [b, {peak}], [c, 5]]"), "");
    assert_near(box_of(&line(1000).frame(0.0), RED)[1], box_of(&line(10).frame(0.0), RED)[1], 4.0);
}

#[test]
fn every_form_of_inline_data_gives_the_same_chart() {
    let expected = chart("data: [[k, v], [A, 3], [B, 5]]", "").frame(0.0);
    for data in [
        "{A: 3, B: 5}",
        "[[A, 3], [B, 5]]",
        "[{k: A, v: 3}, {v: 5, k: B}]",
        "[{v: 3, k: A}, {v: 5, k: B}]",
        "{k: [A, B], v: [3, 5]}",
        "{A: {v: 3}, B: {v: 5}}",
        "{A: $(1 + 2), $('B'): 5}",
    ] {
        let story = chart(&format!("data: {data}"), "");
        assert!(story.frame(0.0) == expected && story.report().is_empty(), "{data}");
    }
}

#[test]
fn the_word_beside_the_type_may_be_its_kind_and_a_morph_keeps_the_data() {
    let morphed = chart("data: {A: 3, B: 1}", "- morph@c: {chart: pie}");
    assert!(morphed.frame(0.0) == chart("kind: pie, data: {A: 3, B: 1}", "").frame(0.0));
    assert_eq!(attempt("- create@c: {chart: donut, data: [1]}").codes(), ["bad-value"]);
    assert_eq!(attempt("- create@c: {table: [2], data: [1]}").codes(), ["syntax"]);
}

#[test]
fn live_data_follows_but_a_set_reads_it_once() {
    let start = "- create@n: {value: 10}\n- create@c: {chart: , w: 380, h: 380, range: [0, 40], colors: red,";
    let change = "- set: {n.value: 30, with: $lin}";
    let live = story(&format!("{start} data: {{A: $(n.value)}}}}\n{change}"));
    assert_near(height_of(&live.frame(0.5), RED), 2.0 * height_of(&live.frame(0.0), RED), 3.0);
    let once = story(&format!("{start} data: {{A: 1}}}}\n- set: {{c.data: {{A: $(n.value)}}}}\n{change}"));
    assert!(once.frame(1.0) == live.frame(0.0));
}

#[test]
fn every_kind_grows_from_nothing() {
    for kind in ["bar", "line", "area", "pie", "scatter"] {
        let fields = format!("kind: {kind}, data: {{A: 3, B: 5, C: 4}}");
        let story = chart(&format!("{fields}, enter: {{reveal: 0}}, with: $lin"), "");
        let [none, half, all] = [0.0, 0.5, 1.0].map(|time| story.frame(time).ink());
        assert!(none == 0.0 && 0.0 < half && half < all, "{kind}");
        story.frame(0.9999).resembles(&chart(&fields, "").frame(0.0));
    }
}

#[test]
fn bars_pair_by_label_and_glide() {
    for change in ["set: {c.data: {C: 9, A: 30}, with: $lin}", "morph@c: {chart: {data: {C: 9, A: 30}}, with: $lin}"] {
        let story = chart("data: {A: 10, B: 20}, range: [0, 40], values: false", &format!("- {change}"));
        let [start, early, end] = [0.0, 0.2, 1.0].map(|time| box_of(&story.frame(time), RED));
        for side in [0, 1, 3] {
            assert_near(early[side], 0.8 * start[side] + 0.2 * end[side], 1.5);
        }
    }
}

#[test]
fn a_wedge_turns_without_leaving_the_rim() {
    let fields = "kind: pie, data: {A: 1, B: 9}, values: false, legend: false";
    let story = chart(fields, "- set: {c.data: {A: 9, B: 1}, with: $lin}");
    let picture = story.frame(0.5);
    let half = std::f64::consts::PI * 190.0 * 190.0 / 2.0;
    assert_near(area_of(&picture, RED), half, 0.02 * half);
    assert_near(area_of(&picture, BLUE), half, 0.02 * half);
    assert_near(box_of(&picture, RED)[0], 200.0, 3.0);
}

#[test]
fn no_kind_jumps_when_a_change_starts_is_interrupted_or_ends() {
    let changes = "- wait: 1s\n- set: {c.data: {B: 70, A: 20, D: 5}, with: $lin}\n- wait: 0.5s\n\
                   - set: {c.data: {A: 1, C: 2}, with: $lin}";
    for kind in ["bar", "line", "area", "pie", "scatter"] {
        let story = chart(&format!("kind: {kind}, data: {{A: 3, B: 5, C: 4}}"), changes);
        for time in [1.0, 1.5, 2.5] {
            story.frame(time - 1e-4).resembles(&story.frame(time + 1e-4));
        }
    }
}

#[test]
fn labels_stay_inside_the_box_however_long_or_many() {
    let rows = |count: usize, label: &str| {
        (0..count).map(|row| format!("{label} {row}: {}", row * 7919 % 1000)).collect::<Vec<_>>().join(", ")
    };
    for data in [rows(3, "Several rather long words"), rows(9, &"W".repeat(300)), rows(200, "Week")] {
        for kind in ["bar", "bar, horizontal: true", "line", "pie", "scatter"] {
            let story = story(&format!("- create@c: {{chart: {kind}, w: 340, h: 240, data: {{{data}}}}}"));
            let [left, top, right, bottom] = story.frame(0.0).ink_box();
            assert!(left >= 29 && top >= 79 && right <= 371 && bottom <= 321, "{kind}: {left} {top} {right} {bottom}");
        }
    }
}

#[test]
fn odd_data_and_sizes_are_drawn_within_their_bounds() {
    for data in ["[]", "{}", "[[]]", "[[a, b]]", "{A: 0}", "{A: null}", "[7]", "{A: 1e99, B: 1e-99}", "{1: 5, 1.0: 5}"]
    {
        for kind in ["chart: bar", "chart: line", "chart: area", "chart: pie", "chart: scatter", "table: "] {
            for size in ["w: 300", "w: 0", "w: 2, h: 300", "w: 1e9, h: 9, fontSize: 0"] {
                let story = story(&format!("- create@c: {{{kind}, {size}, data: {data}}}"));
                let bounds: [f64; 4] = serde_json::from_value(story.sprite("c", 0.0)["bounds"].take()).unwrap();
                let (case, picture) = (format!("{kind} {size} {data}: {bounds:?}"), story.frame(0.0));
                assert!(bounds[0] <= bounds[2] && bounds[1] <= bounds[3], "{case}");
                // Labels cannot shrink into a box with no room.
                if size == "w: 300" {
                    let [left, top, right, bottom] = picture.ink_box().map(|side| side as f64);
                    let room = Rect::new(bounds[0], bounds[1], bounds[2], bounds[3]).inflate(2.0, 2.0);
                    assert!(room.contains_rect(Rect::new(left, top, right, bottom)) || picture.ink() == 0.0, "{case}");
                    assert!(picture.ink() > 0.0 || !data.contains(['1', '7']), "{case}");
                }
            }
        }
    }
}

#[test]
fn one_spike_among_a_hundred_thousand_rows_shows() {
    let folder = Folder::default();
    let rows: String = (0..100_000).map(|row| format!("{row},{}\n", if row == 50_017 { 100 } else { 1 })).collect();
    folder.bytes("big.csv", format!("t,v\n{rows}"));
    for kind in ["bar", "line"] {
        let story =
            folder.story(&format!("- create@c: {{chart: big.csv, kind: {kind}, w: 380, h: 380, color: black}}"));
        let [_, top, _, bottom] = story.frame(0.0).ink_box();
        assert!(top < 30 && bottom > 340, "{kind}: {top} {bottom}");
    }
    let table = folder.story("- create@t: {table: big.csv}");
    assert!(table.report().contains("the first 1000 of its 100000 rows"));
}

#[test]
fn the_defaults_for_text_reach_charts_and_tables() {
    for kind in ["chart", "table"] {
        let children = format!("children: {{a: {{{kind}: {{data: {{A: 1}}}}}}}}");
        let story = story(&format!("defaults: {{text: {{color: red, fontSize: 90}}}}\n{children}"));
        assert_eq!(story.sprite("a", 0.0)["shown"]["color"], "#ff0000");
    }
}

#[test]
fn a_character_that_no_font_has_is_named() {
    for kind in ["chart", "table"] {
        let story = story(&format!("- create@a: {{{kind}: , data: {{Süd \u{10fffd}: 1}}}}"));
        assert!(story.report().contains("U+10FFFD"), "{}", story.report());
    }
}

#[test]
fn a_table_shows_a_row_at_each_step_and_moves_nothing() {
    let story = story("- create@t: {table: [[Item, Cost], [Tea, 3], [Cake, 12]], steps: item}");
    let at_stop = |stop| story.picture(&story.at_stop(stop), segue::render::Backend::Cpu);
    assert_eq!((story.0.timeline.stops.len(), at_stop(0).ink()), (3, 0.0));
    let (one, both) = (at_stop(1), at_stop(2));
    let cut = 400 * 4 * (one.ink_box()[3] + 1);
    assert!(one.ink() < both.ink() && one.rgba[..cut] == both.rgba[..cut]);
}

#[test]
fn a_tables_numbers_line_up_on_their_decimal_marks() {
    let picture = story("- create@t: {table: [1000, 10.25]}").frame(0.0);
    let right_edge = |rows: std::ops::Range<usize>| {
        (0..400).rev().find(|x| rows.clone().any(|y| picture.pixel(*x, y)[0] > 200)).unwrap() as f64
    };
    // The second sticks out by the width of `.25`.
    assert_near(right_edge(205..250) - right_edge(150..195), 40.0, 6.0);
}

#[test]
fn a_table_fits_the_box_that_it_is_given() {
    let data = "[[Plan, Notes], [Free, Many words that could never fit on one line of this table], [Team, Few]]";
    let picture = story(&format!("- create@t: {{table: {data}, w: 300, h: 120}}")).frame(0.0);
    let [left, top, right, bottom] = picture.ink_box();
    assert!(left >= 50 && top >= 140 && right <= 350 && bottom <= 261, "{left} {top} {right} {bottom}");
    picture.shows(200, 262, BLACK);
}

#[test]
fn a_table_formats_the_columns_that_it_is_told() {
    let typed = story("- create@t: {table: [[Year, Share], [2024, 25.0%]]}").frame(0.0);
    for format in ["'.1%'", "{share: '.1%'}"] {
        let data = "[[Year, Id, Share], [2024, 7, 0.25]]";
        assert!(
            story(&format!("- create@t: {{table: {data}, columns: [Year, Share], format: {format}}}")).frame(0.0)
                == typed
        );
    }
}

#[test]
fn a_tables_digits_are_equally_wide() {
    let width = |number| story(&format!("- create@t: {{table: [[a], [{number}]]}}")).shown("t.w", 0.0);
    assert_near(width("1111.1"), width("2680.4"), 0.01);
}
