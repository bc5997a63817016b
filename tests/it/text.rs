//! `text`, `markdown`, `code` and `math`.

use std::sync::Arc;

use segue::display::{Command, GlyphRun};
use segue::scene::{self, MorphCache, Viewport};

use crate::support::{Folder, Picture, Story, assert_near, attempt, story};

/// One sprite in the top left corner.
fn corner(fields: &str) -> Story {
    story(&format!("- create@a: {{{fields}, anchor: top-left, x: 20, y: 20}}"))
}

fn runs(story: &Story, seconds: f64) -> Vec<Arc<GlyphRun>> {
    let timeline = &story.0.timeline;
    let list = scene::paint(timeline, &story.at(seconds), Viewport::of(timeline), &mut MorphCache::default());
    let run = |command| if let Command::Glyphs(glyphs) = command { Some(glyphs.run) } else { None };
    list.items.into_iter().filter_map(|item| run(item.command)).collect()
}

fn shown_text(story: &Story, seconds: f64) -> String {
    runs(story, seconds).iter().map(|run| run.text.as_str()).collect()
}

/// Only the pixels that pass the test.
fn only(picture: &Picture, keeps: impl Fn([u8; 4]) -> bool) -> Picture {
    let pixels = picture.rgba.as_chunks().0.iter().flat_map(|pixel| if keeps(*pixel) { *pixel } else { [0; 4] });
    Picture { width: picture.width, rgba: pixels.collect() }
}

fn red(picture: &Picture) -> Picture {
    only(picture, |[r, g, ..]| r > 60 && g < r / 3)
}

#[track_caller]
fn warning(story: &Story) -> String {
    let warnings: Vec<_> =
        story.diagnostics("warning").into_iter().filter(|warning| warning["code"] == "bad-value").collect();
    assert_eq!(warnings.len(), 1, "{}", story.report());
    format!("{} / {}", warnings[0]["message"].as_str().unwrap(), warnings[0]["hint"].as_str().unwrap())
}

#[test]
fn lines_wrap_and_align() {
    let ink = |fields| corner(&format!("text: HHH HHH H, fontSize: 40, w: 150, {fields}")).frame(0.0).ink_box();
    let [left, right, centre] = ["align: left", "align: right", "align: center"].map(ink);
    assert!(left[0] < 26 && right[2] > 164 && right[2] <= 170 && left[3] - left[1] > 70, "{left:?} {right:?}");
    assert_near((centre[0] + centre[2]) as f64 / 2.0, 95.0, 1.0);
}

#[test]
fn a_space_at_the_end_of_a_line_is_no_overflow() {
    assert_eq!(corner("text: HHH HHH H, w: 150, align: right").report(), "");
}

#[test]
fn each_paragraph_starts_where_its_script_does() {
    let picture = corner(r#"text: "H\nשלום", w: 300"#).frame(0.0);
    assert!(picture.ink_box()[0] < 28 && picture.ink_box()[2] > 312);
}

#[test]
fn reveal_goes_in_reading_order_and_keeps_clusters_whole() {
    let shown = |fields| shown_text(&corner(fields), 0.0);
    assert_eq!(shown("text: אבגד, reveal: 0.5"), "אב");
    assert_eq!(shown("text: \"x\u{301}yz\", reveal: 0.2"), "x\u{301}");
    assert_eq!(shown("text: 'one, two three', revealBy: word, reveal: 0.3"), "one, ");
    assert_eq!(shown("text: 👩‍👩‍👧a, reveal: 0.5"), "👩‍👩‍👧");
}

#[test]
fn reveal_moves_nothing() {
    for sprite in ["text: Wave flag", "markdown: '- *Wave* $x$'", "code: a = b(c)", r"math: '\frac a b + c'"] {
        let [part, whole] = ["0.5", "1"].map(|reveal| corner(&format!("{sprite}, reveal: {reveal}")).frame(0.0));
        assert!(part.ink() > 0.0 && part.ink() < whole.ink(), "{sprite}");
        assert!(part.rgba.iter().zip(&whole.rgba).all(|(part, whole)| *part <= whole.saturating_add(2)), "{sprite}");
    }
}

#[test]
fn steps_reveal_a_list_item_by_item() {
    let story = story("- create@a: {markdown: \"# T\\n- a\\n- b\\n- c\", steps: item, with: $lin, enter: {}}");
    assert_eq!(shown_text(&story, 100.0), "Ta•b•c•");
    assert_eq!(story.0.timeline.stops.len(), 4);
}

#[test]
fn emoji_have_colour_and_fade() {
    let [whole, half] = ["1", "0.5"].map(|reveal| corner(&format!("text: ❤️, reveal: {reveal}")).frame(0.0));
    assert!(red(&whole).ink() > 500.0);
    assert_near(half.ink() / whole.ink(), 0.5, 0.02);
}

#[test]
fn a_change_of_size_draws_the_same_runs() {
    let story = story("- create@a: {text: Grow, fontSize: 20}\n- set: {a.fontSize: 60, with: $lin}");
    assert!(Arc::ptr_eq(&runs(&story, 0.1)[0], &runs(&story, 0.7)[0]));
    assert_near(story.shown("a.w", 0.5), 2.0 * story.shown("a.w", 0.0), 1e-3);
}

#[test]
fn a_morph_starts_and_ends_on_its_pictures() {
    for [old, new] in [
        [
            "text: one two three, w: 200",
            "text: three one four, fontSize: 30, weight: 700, color: red, letterSpacing: 4",
        ],
        ["markdown: '- a `b` $x^2$'", "markdown: '# $x^2$ `b` c'"],
        ["code: \"f(a)\\ng()\", language: js, highlight: 1", "code: \"g()\\nf(a, 1)\", lineNumbers: true"],
        [r"math: '\part{l}{a + b} = \frac c d'", r"math: '\frac c d = \part{l}{a - e}'"],
    ] {
        let story = story(&format!("- create@a: {{{old}}}\n- wait: 1s\n- morph@a: {{{new}, with: $lin}}"));
        story.frame(1.0001).resembles(&story.frame(0.5));
        story.frame(1.9999).resembles(&story.frame(2.0));
    }
}

#[test]
fn an_equal_word_glides_at_full_strength() {
    let story = story(
        r#"
        - create@a: {text: H, anchor: top-left, x: 20, y: 20}
        - set: {a.text: "a\nb\nH", with: $lin}
        "#,
    );
    let (start, middle) = (story.frame(0.0).ink_box(), only(&story.frame(0.5), |pixel| pixel[0] > 230).ink_box());
    assert_near(middle[3] as f64, start[3] as f64 + 60.0, 1.0);
}

#[test]
fn a_word_glides_as_one_from_the_end_of_a_line_to_its_middle() {
    let story = story("- create@a: {text: H, anchor: top-left, x: 20, y: 20}\n- set: {a.text: H x, with: $lin}");
    assert_eq!(
        only(&story.frame(0.5), |pixel| pixel[0] > 230).ink_box(),
        only(&story.frame(0.0), |pixel| pixel[0] > 230).ink_box()
    );
}

#[test]
fn a_word_that_a_larger_font_wraps_fades_over_to_its_line() {
    let story = story(
        "
        - create@a: {markdown: 'HH **H**', fontSize: 40, w: 120, anchor: top-left, x: 20, y: 20}
        - set: {a.fontSize: 60, with: $lin}
        ",
    );
    assert_eq!([0.25, 0.5, 0.75].map(|at| shown_text(&story, at)), ["HHH", "HH", "HHH"]);
    let [start, early, late] = [0.0, 0.25, 0.75].map(|at| story.frame(at).ink_box()[3]);
    assert!(start < early && early < start + 10 && late > start + 75);
    assert_eq!(story.shown("a.fontSize", 0.25), 45.0);
}

#[test]
fn a_highlight_keeps_up_with_the_code_that_it_is_set_with() {
    let story = story(
        r#"
        - create@a: {code: H, highlight: 1, fontSize: 80, anchor: top-left, x: 100, y: 0}
        - set: {a.code: "\n\nH", a.highlight: 3, with: $lin}
        "#,
    );
    let [_, top, _, bottom] = only(&story.frame(0.5), |pixel| pixel[0] > 200).ink_box();
    assert!(top > 100 && bottom < 200 && story.frame(0.5).pixel(90, 190)[0] > 15);
}

#[test]
fn a_named_part_is_coloured_and_pairs_by_name() {
    let story = story(
        r"
        - create@a: {math: '\part{p}{x} + y + x', anchor: left, x: 20}
        - set: {a.colors.p: red, with: $lin}
        - wait: a
        - morph@a: {math: 'x + y + \part{p}{x}', with: $lin}
        ",
    );
    assert_eq!(red(&story.frame(0.0)).ink(), 0.0);
    let [start, half, end] = [1.0, 1.5, 2.0].map(|at| red(&story.frame(at)).ink_box()[0] as f64);
    assert!(end > start + 100.0);
    assert_near(half, start.midpoint(end), 2.0);
}

#[test]
fn a_highlight_slides_and_dims_the_rest() {
    let story = story(
        r#"
        - create@a: {code: "H\nH\nH", highlight: 1, fontSize: 80, anchor: top-left, x: 100, y: 0}
        - set: {a.highlight: 3, with: $lin}
        "#,
    );
    for (seconds, y) in [(0.0, 50), (0.5, 150), (1.0, 250)] {
        let picture = story.frame(seconds);
        let lit = only(&picture, |pixel| pixel[0] > 200).ink_box();
        assert!(lit[1] > y - 50 && lit[3] < y + 50 && picture.pixel(90, y)[0] > 15, "{seconds}: {lit:?}");
    }
}

#[test]
fn code_suits_dark_and_light_backgrounds() {
    let brightest = |color| {
        let picture = corner(&format!("code: fn, language: rust, color: {color}")).frame(0.0);
        picture.rgba.as_chunks::<4>().0.iter().map(|pixel| pixel[1]).max()
    };
    assert_eq!([brightest("white"), brightest("black")], [Some(0xa1), Some(0x3a)]);
}

#[test]
fn dollar_signs_keep_their_meanings() {
    assert_eq!(shown_text(&corner("code: 'echo $(date) $$x'"), 0.0), "echo $(date) $$x");
    assert_eq!(shown_text(&corner("markdown: '$5-$10 is $(1 + 1) $x$'"), 0.0), "$5-$10 is 2 x");
    assert_eq!(shown_text(&corner("markdown: '$$x$$'"), 0.0), "x");
}

#[test]
fn a_font_file_is_used() {
    let folder = Folder::default();
    folder.bytes("my font.ttf", dejavu::serif::regular());
    let [file, family] =
        ["my font.ttf", "serif"].map(|font| folder.story(&format!("- create@a: {{text: Hi, font: {font}}}")));
    assert!(file.frame(0.0) == family.frame(0.0));
    let bold = folder.story("- create@a: {text: Hi, font: my font.ttf, weight: bold}");
    assert!(bold.frame(0.0).ink() > 1.1 * file.frame(0.0).ink());
}

#[test]
fn a_font_file_is_known_for_as_long_as_a_story_uses_it() {
    let (folder, options) = (Folder::default(), segue::Options::default());
    let load = |font: &str| {
        let file = folder.write_story(&format!("- create@a: {{text: Hi, font: {font}}}"));
        Story(segue::compile(&file, &options)).valid()
    };
    folder.bytes("a.ttf", dejavu::serif::regular());
    let first = load("a.ttf");
    let font = runs(&first, 0.0)[0].font.data.downgrade();
    folder.bytes("a.ttf", dejavu::sans_mono::bold());
    let second = load("a.ttf");
    assert!(first.frame(0.0) == load("serif").frame(0.0) && first.frame(0.0) != second.frame(0.0));
    let before = second.frame(0.0);
    drop(first);
    assert!(load("a.ttf").frame(0.0) == before && second.frame(0.0) == before);
    assert!(font.upgrade().is_none());
}

#[test]
fn bad_fonts_are_placed_errors() {
    let folder = Folder::default();
    folder.bytes("cut.ttf", &dejavu::serif::regular()[..20_000]);
    folder.bytes("empty.otf", "");
    for (name, code) in [("cut.ttf", "bad-value"), ("empty.otf", "bad-value"), ("gone.ttf", "missing-file")] {
        let error = folder.attempt(&format!("- create@a: {{text: Hi, font: {name}}}")).error();
        assert_eq!((error["code"].as_str(), error["column"].as_u64()), (Some(code), Some(30)), "{name}");
    }
}

#[test]
fn bad_latex_is_a_placed_error() {
    let error = attempt(r"- create@a: {math: 'x + \nope'}").error();
    assert_eq!((error["code"].as_str(), error["column"].as_u64()), (Some("bad-value"), Some(25)));
    assert_eq!(attempt(r"- create@a: {markdown: 'so $\frac a$'}").codes(), ["bad-value"]);
    assert_eq!(attempt(r"- create@a: {math: '\part{a b}'}").codes(), ["bad-value"]);
}

#[test]
fn likely_mistakes_are_warnings() {
    for (sprite, wanted) in [
        ("text: a, font: DejaVu Sand", "did you mean `DejaVu Sans`?"),
        ("text: a\u{10fffd}", "U+10FFFD"),
        ("code: a, language: pyhton", "did you mean `python`?"),
        ("code: a, highlight: 2-3", "no line 3"),
        (r#"math: "\frac ab""#, "single quotes"),
        (r"math: '\part{left}{a}', colors: {lfet: red}", "did you mean `left`?"),
    ] {
        let said = warning(&story(&format!("- create@a: {{{sprite}}}\n- set: {{a.color: red}}")));
        assert!(said.contains(wanted), "{said}");
    }
}

#[test]
fn extreme_values_draw_without_fault() {
    for kind in ["text", "markdown", "code", "math"] {
        for fields in ["fontSize: 0", "fontSize: 1e15", "w: 0", "w: 1e15, h: 0", "reveal: -1"] {
            for content in ["''", "'- a b'"] {
                story(&format!("- create@a: {{{kind}: {content}, {fields}}}\n- set: {{a.{kind}: b, with: $lin}}"))
                    .frame(0.5);
            }
        }
    }
}
