//! Text, tables and charts in the middle of a change: what pairs, and that nothing prints over anything else.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use segue::display::{Brush, Command, Item};
use segue::scene::{self, MorphCache, Viewport};

use crate::support::*;

/// Ink of this colour is brighter wherever there are two layers of it.
const HALF: &str = "color: '#ffffff80'";
const CORNER: &str = "anchor: top-left, x: 10, y: 10";

fn change(from: &str, to: &str) -> Story {
    story(&format!("- create@a: {{{from}}}\n- morph@a: {{{to}, with: $lin}}"))
}

fn moments() -> impl Iterator<Item = f64> {
    (1..20).map(|index| f64::from(index) / 20.0)
}

fn overprinted(picture: &Picture) -> usize {
    picture.rgba.as_chunks::<4>().0.iter().filter(|pixel| pixel[0] > 140).count()
}

#[track_caller]
fn assert_legible(story: &Story, times: impl Iterator<Item = f64>) {
    for time in times {
        let count = overprinted(&story.frame(time));
        assert!(count < 4, "{count} pixels are printed twice at {time}");
    }
}

/// A run of glyphs as it is drawn.
#[derive(Debug)]
struct Word {
    text: String,
    at: kurbo::Point,
    size: f64,
    opacity: f32,
}

fn words(story: &Story, seconds: f64) -> Vec<Word> {
    fn add(items: &[Item], opacity: f32, out: &mut Vec<Word>) {
        for item in items {
            match &item.command {
                Command::Glyphs(glyphs) => {
                    let (first, Brush::Solid(color)) = (glyphs.run.glyphs[0], &glyphs.brush) else { continue };
                    out.push(Word {
                        text: glyphs.run.text.clone(),
                        at: glyphs.transform * kurbo::Point::new(first.x.into(), first.y.into()),
                        size: f64::from(glyphs.run.size) * glyphs.transform.determinant().sqrt(),
                        opacity: opacity * color.components[3],
                    });
                }
                Command::Group(group) => add(&group.items, opacity * group.effects.opacity, out),
                Command::Mix(pictures) => pictures.iter().for_each(|(weight, items)| add(items, opacity * weight, out)),
                _ => {}
            }
        }
    }
    let (timeline, mut found) = (&story.0.timeline, Vec::new());
    let list = scene::paint(timeline, &story.at(seconds), Viewport::of(timeline), &mut MorphCache::default());
    add(&list.items, 1.0, &mut found);
    found.retain(|word| word.opacity > 0.0);
    found
}

#[track_caller]
fn word(story: &Story, text: &str, seconds: f64) -> Word {
    words(story, seconds).into_iter().find(|word| word.text == text).expect("no such word")
}

/// What shows at the moment when what leaves is gone, and what arrives has not come yet.
fn staying(story: &Story) -> String {
    let staying = words(story, 0.5).into_iter().filter(|word| word.opacity > 0.01);
    staying.map(|word| word.text).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_related_texts_pair() {
    for (from, to, stays) in [
        ("text: Why is the queue full?", "text: Move the work to the edge", ""),
        ("text: The cache is never slow", "text: The cache is slow", "The cache is slow"),
        ("text: A curve?", "text: A curve at one point?", "A curve"),
        ("text: Read first then write", "text: Write first then read", "first then"),
        (r#"code: "if a {\n  b(c)\n}""#, r#"code: "while x {\n  y(z)\n}""#, ""),
        (r#"code: "f(one)\nif a {\n  g()\n}""#, r#"code: "f(one, two)\ng()""#, "f ( one g ( )"),
        (
            r#"markdown: "Our results\n\nSales grew in the north and the west, and costs fell a little everywhere""#,
            r#"markdown: "Our results\n\nTwo of the three new products were late, and one was given up for good""#,
            "Our results",
        ),
        (r"math: 'a^2 + b^2 = c^2'", r"math: '\sin t'", ""),
        (r"math: 'x^2'", r"math: '2x'", "2 x"),
    ] {
        assert_eq!(staying(&change(&format!("{from}, {CORNER}"), to)), stays, "{from}");
    }
}

#[test]
fn what_is_new_waits_until_its_place_is_clear() {
    let story = change(&format!("text: one three, {CORNER}"), "text: one two three");
    let shown = moments().find(|time| words(&story, *time).len() == 3).unwrap();
    let (there, at_last) = (word(&story, "three", shown).at.x, word(&story, "three", 0.999).at.x);
    assert!(at_last - there < 10.0 && shown < 0.8, "{there} at {shown}");
}

#[test]
fn a_last_line_shows_only_while_the_box_reaches_it() {
    let [short, long] = ["first()", r"first()\nlast"].map(|code| format!("code: \"{code}\", {CORNER}"));
    let has_last = |story: &Story, time| words(story, time).iter().any(|word| word.text == "last");
    let [grows, shrinks] = [change(&short, &long), change(&long, &short)];
    assert!(!has_last(&grows, 0.5) && has_last(&grows, 0.8));
    assert!(has_last(&shrinks, 0.2) && !has_last(&shrinks, 0.5));
}

#[test]
fn the_travel_takes_the_whole_time_if_nothing_is_in_its_way() {
    let story = change(&format!("text: one, {CORNER}"), r#"text: "\n\none""#);
    assert_near(word(&story, "one", 0.25).at.y - word(&story, "one", 1e-6).at.y, 30.0, 0.01);
}

#[test]
fn a_word_that_leaves_the_start_of_a_row_keeps_to_the_margin() {
    let story = change(r#"text: "A long first row\nold row", fontSize: 30"#, r#"text: "A long\nrow""#);
    assert_near(word(&story, "old", 0.2).at.x, word(&story, "A", 0.2).at.x, 0.01);
}

#[test]
fn a_line_that_is_indented_moves_whole() {
    let story = change(&format!("code: 'run(a.b);', {CORNER}"), r#"code: "try {\n    run(a.b);\n}""#);
    let width = |time| word(&story, ";", time).at - word(&story, "run", time).at;
    moments().for_each(|time| assert_near((width(time) - width(1e-6)).hypot(), 0.0, 0.01));
}

#[test]
fn a_title_that_fades_through_changes_its_size_as_one() {
    let story = change("text: Before, fontSize: 80", "text: Afterwards, fontSize: 40");
    assert_near(word(&story, "Before", 0.25).size, 70.0, 0.01);
    assert_near(word(&story, "Afterwards", 0.75).size, 50.0, 0.01);
}

#[test]
fn a_word_that_gains_a_capital_stays() {
    assert!(staying(&change("text: Our revenue is up", "text: Revenue is up")).ends_with("evenue is up"));
}

#[test]
fn terms_that_swap_go_round_each_other() {
    let story = change("math: a + b", "math: b + a");
    let [a, plus, b] = ["a", "+", "b"].map(|text| word(&story, text, 0.5));
    assert!((a.at.y - plus.at.y) * (b.at.y - plus.at.y) < -24.0 * 24.0 && a.opacity == 1.0 && b.opacity == 1.0);
}

#[test]
fn an_arc_to_a_denominator_goes_little_deeper_than_that() {
    let story = change(r"math: 'N \le b + r t'", r"math: 'N \le \frac{b}{t} + r'");
    let deepest = moments().map(|time| word(&story, "t", time).at.y).fold(0.0, f64::max);
    assert!(deepest - word(&story, "t", 0.9999).at.y < 0.65 * 48.0, "{deepest}");
}

#[test]
fn a_term_takes_its_own_brackets_and_scripts_along() {
    for (from, to, count) in
        [("P(A|B)P(B) = P(B|A)", r"P(A|B) = \frac{P(B|A)}{P(B)}", 17), ("a^2 = b^2 c", "b^2 a^2 = c", 6)]
    {
        let story = change(&format!("math: '{from}'"), &format!("math: '{to}'"));
        assert_eq!(staying(&story).split(' ').count(), count, "{from}");
    }
}

#[test]
fn nothing_prints_over_anything_else() {
    let table = |rows| format!("table: [[Name, Count], {rows}]");
    let card = |name, text| format!("layer: 300, children: {{{name}: {{text: {text}, {HALF}}}}}");
    for (from, to) in [
        ("text: Making the build fast, fontSize: 36".into(), "text: What the tool showed, fontSize: 24, y: 100".into()),
        ("text: a b c d e f g h i j k l m, w: 200".into(), "text: a b c d e f g h i j k l m, w: 300".into()),
        ("text: Hello there".into(), "text: Hello there, font: monospace".into()),
        ("text: Hello there".into(), "code: there(Hello)".into()),
        ("text: Hello there".into(), "text: Hello you, sizing: scale".into()),
        (r"math: 'PV = nRT'".into(), r"math: 'T = \frac{PV}{nR}'".into()),
        (r"math: '\part{l}{a + b} = c'".into(), r"math: 'c = \part{l}{\pi}'".into()),
        (table("[Ann, 3], [Bo, 20], [Cy, 100]"), table("[Cy, 100], [Di, 7], [Ann, 4], [Bo, 20]")),
        (card("old", "Hello there"), card("new", "Goodbye")),
    ] {
        println!("{from}");
        let story = story(&format!(
            "
            size: 400x400
            background: black
            defaults: {{text: {{{HALF}}}, code: {{{HALF}}}, math: {{{HALF}}}, table: {{{HALF}}}}}
            story: [{{create@a: {{{from}}}}}, {{morph@a: {{{to}, with: {{tween: 1s, easing: linear}}}}}}]
            "
        ));
        assert_legible(&story, moments());
    }
}

#[test]
fn a_spring_overshoots_only_as_far_as_there_is_room() {
    let story = story(&format!(
        "- create@a: {{text: HH wide word HH, fontSize: 40, {HALF}, {CORNER}}}\n\
         - morph@a: {{text: HH HH, with: {{spring: 500ms, bounce: 0.5}}}}"
    ));
    assert_legible(&story, moments());
    let right = |time| story.frame(time).ink_box()[2];
    assert!(moments().any(|time| right(time) < right(9.0) - 2), "it does not overshoot at all");
}

#[test]
fn text_that_both_pictures_have_in_one_place_stays_through_a_cross_fade() {
    let card = |text| format!("layer: 300, children: {{same: {{text: Same, y: 50}}, other: {{text: {text}}}}}");
    let story = change(&card("Old"), &format!("{}, sizing: none", card("New")));
    assert_eq!(staying(&story), "Same Same");
    assert_eq!(word(&change("text: Alone", "rect: 9, sizing: none"), "Alone", 0.5).opacity, 0.5);
}

#[test]
fn rows_that_keep_their_order_glide_and_changed_cells_fade_through() {
    let story =
        change("table: [[Name, N], [Ann, 3], [Bo, 5], [Cy, 9]]", "table: [[Name, N], [Cy, 9], [Ann, 4], [Bo, 5]]");
    assert_eq!(staying(&story), "Name N Ann Bo 5");
}

#[test]
fn charts_with_no_mark_in_common_fade_through() {
    let story = change("chart: bar, data: {A: 1, B: 2}, w: 380, h: 380", "chart: bar, data: {X: 2, Y: 1}");
    assert_eq!(story.frame(0.5).ink(), 0.0);
}

#[test]
fn bars_that_change_their_order_pass_slim_and_clear_of_values() {
    for way in ["horizontal: false", "horizontal: true"] {
        let bars = format!("chart: bar, {way}, range: [0, 10], colors: red, color: lime, w: 380, h: 380");
        let story = change(&format!("{bars}, data: {{A: 3, B: 9, C: 6}}"), "chart: bar, data: {B: 9, A: 3, C: 6}");
        let count = |picture: &Picture, is_wanted: fn(&[u8; 4]) -> bool| {
            picture.rgba.as_chunks::<4>().0.iter().filter(|pixel| is_wanted(pixel)).count() as f64
        };
        // Only C stays solid. A lies on B, which is half as much again as C and slimmer.
        let [whole, solid] = [0.0, 0.5].map(|time| count(&story.frame(time), |pixel| pixel[0] > 240));
        assert_near(solid / whole, 6.0 / 18.0, 0.02);
        assert_near(count(&story.frame(0.5), |pixel| pixel[0] > 100) / whole, (6.0 + 0.45 * 9.0) / 18.0, 0.03);
        for time in moments() {
            assert!(count(&story.frame(time), |pixel| pixel[0] > 60 && pixel[1] > 95) < 4.0, "{way} at {time}");
        }
        story.frame(1e-4).resembles(&story.frame(0.0));
        story.frame(0.9999).resembles(&story.frame(1.0));
    }
}

#[test]
fn bars_turn_into_the_wedges_of_their_labels_and_into_a_new_series() {
    let bars = "chart: [[Name, Old, New], [A, 1, 3], [B, 2, 1]], series: Old, colors: red, w: 380, h: 380";
    for to in ["chart: pie", "chart: bar, series: New"] {
        let story = change(bars, to);
        let picture = story.frame(0.5);
        let count = |reds: std::ops::RangeInclusive<u8>| {
            picture.rgba.as_chunks::<4>().0.iter().filter(|pixel| reds.contains(&pixel[0]) && pixel[1] == 0).count()
        };
        assert!(count(250..=255) > 10 * count(60..=200), "{to}");
        story.frame(1e-4).resembles(&story.frame(0.0));
        story.frame(0.9999).resembles(&story.frame(1.0));
    }
}

#[test]
fn bars_fan_out_into_wedges_without_crossing_and_can_turn_back() {
    for bars in ["bar", "bar, horizontal: true"] {
        let story = story(&format!(
            "
            - create@a: {{chart: {bars}, data: {{A: 5, B: 3, C: 4, D: 1}}, colors: '#ff000080', w: 380, h: 380, color: black}}
            - morph@a: {{chart: pie, with: $lin}}
            - wait: 0.7s
            - morph@a: {{chart: bar, with: $lin}}
            "
        ));
        // Straight sides cut the corner a little near the centre.
        assert!(moments().take(13).all(|time| overprinted(&story.frame(time)) < 150));
        story.frame(0.6999).resembles(&story.frame(0.7001));
    }
}

#[test]
fn a_live_text_ends_on_its_own_picture() {
    let story = story(
        "
        - create@n: {value: 0}
        - create@a: {text: We have none, fontSize: 30}
        - set: {n.value: 20000, with: $lin}
        - morph@a: {text: 'We have $(format(n.value, \",d\")) of them', with: $lin}
        ",
    );
    assert_eq!(staying(&story), "We have");
    story.frame(0.99999).resembles(&story.frame(1.0));
}

#[test]
fn a_long_listing_keeps_its_lines_through_a_rename() {
    let listing = |name: &str| (0..900).map(|line| format!("{name} = step{line}({name})\\n")).collect::<String>();
    let story = change(&format!("code: \"{}\", {CORNER}", listing("x")), &format!("code: \"{}\"", listing("total")));
    assert_eq!(staying(&story).matches("step").count(), 900);
}

fn text_of(words: &[usize]) -> String {
    const WORDS: [&str; 12] = ["the", "of", "a", "HH,", "moon", "wheel", "Moon", "(one)", "\\n", "window", "is", "on."];
    words.iter().map(|index| WORDS[*index]).collect::<Vec<_>>().join(" ")
}

/// Some words, and two changes of them, each of which replaces one stretch and moves another to the front.
fn revisions() -> impl Strategy<Value = Vec<String>> {
    let words = |count| prop::collection::vec(0..12_usize, count);
    let edit = (0..30_usize, 0..4_usize, words(0..4), 0..8_usize);
    (words(4..30), [edit.clone(), edit]).prop_map(|(mut words, edits)| {
        let mut texts = vec![text_of(&words)];
        for (at, removed, added, moved) in edits {
            let at = at.min(words.len());
            words.splice(at..(at + removed).min(words.len()), added);
            let moved = moved.saturating_sub(4).min(words.len());
            words.rotate_right(moved);
            texts.push(text_of(&words));
        }
        texts
    })
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn edits_stay_legible_and_never_jump(texts in revisions(), size in 20..32, cut in 1..10, is_centred: bool) {
        let (cut, place) = (f64::from(cut) / 10.0, if is_centred { "align: center" } else { CORNER });
        let story = story(&format!(
            "
            - create@a: {{text: \"{}\", fontSize: 26, w: 380, {HALF}, {place}}}
            - wait: 1s
            - morph@a: {{text: \"{}\", fontSize: {size}, w: 380, with: $lin}}
            - wait: {cut}s
            - morph@a: {{text: \"{}\", w: 380, with: $lin}}
            - wait: 2s
            ",
            texts[0], texts[1], texts[2]
        ));
        assert_legible(&story, (1..20).map(|index| 1.0 + (1.0 + cut) * f64::from(index) / 20.0));
        for time in [1.0, 1.0 + cut, 2.0 + cut] {
            prop_assert!(story.frame(time - 1e-5).differing(&story.frame(time + 1e-5), 24) < 10, "a jump at {time}");
        }
    }
}

#[test]
fn bars_that_turn_into_a_pie_stay_in_their_box_and_take_their_values_along() {
    let chart =
        "data: {North: 42, South: 18, East: 27, West: 9, Abroad: 33}, w: 300, h: 180, fontSize: 12, values: true";
    for (bars, is_backward) in [("bar", false), ("bar, horizontal: true", false), ("bar", true)] {
        let [bars, pie] = [bars, "pie"].map(|kind| format!("chart: {kind}, {chart}"));
        let story = if is_backward { change(&pie, &bars) } else { change(&bars, &pie) };
        for time in moments() {
            // A value that has all but faded may stick out.
            let mut picture = story.frame(time);
            picture.rgba.iter_mut().for_each(|part| *part = part.saturating_sub(60));
            let [left, top, right, bottom] = picture.ink_box();
            assert!(left >= 49 && top >= 109 && right <= 351 && bottom <= 291, "{bars} at {time}");
        }
        story.frame(0.0001).resembles(&story.frame(0.0));
        story.frame(0.9999).resembles(&story.frame(1.0));
    }
    // Past the axis, the leftmost bright ink is the first bar's value.
    let story = change(&format!("chart: bar, color: white, {chart}"), "chart: pie");
    let is_value = |picture: &Picture, x: usize| (110..250).any(|y| picture.pixel(x, y)[0] > 190);
    let left = |picture: Picture| (70..350).find(|x| is_value(&picture, *x)).unwrap();
    assert!(left(story.frame(0.1)) > left(story.frame(0.0)) + 10);
}
