//! The `markdown` sprite's tables, images, footnotes, spans and comments, text that shrinks, and text from files.

use segue::assets::typeset::{MarkForm, Markup, Setting, page};
use segue::resources::Resources;

use crate::support::{Folder, LIME, Picture, RED, Story, attempt, story};

/// The runs of glyphs, in the order in which they are painted.
fn words(markdown: &str) -> String {
    let page = page(&markdown.into(), &Markup::Markdown, &Setting::default(), &Resources::default());
    let runs =
        page.marks.iter().filter_map(|mark| if let MarkForm::Glyphs(run) = &mark.form { Some(run) } else { None });
    runs.map(|run| run.text.trim()).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("|")
}

fn sprite(fields: &str) -> Story {
    story(&format!("- create@a: {{{fields}}}"))
}

fn warnings(story: &Story) -> Vec<serde_json::Value> {
    story.diagnostics("warning").iter().map(|warning| warning["code"].clone()).collect()
}

fn count(picture: &Picture, color: [u8; 3]) -> usize {
    picture.rgba.as_chunks::<4>().0.iter().filter(|pixel| pixel[..3] == color).count()
}

#[test]
fn no_markup_is_shown() {
    assert_eq!(words("| k | v |\n|---|--:|\n| one | two |\n| | x<br>y |"), "k|v|one|two|x|y");
    assert_eq!(words("- [x] done\n- [ ] due"), "done|☑|due|☐");
    assert_eq!(words("[^b]: Bee\n\nx[^a] y[^b]\n\n[^a]: Ay"), "x|1|y|2|1|Ay|2|Bee");
    assert_eq!(words("a [b]{color=\"rgb(1, 2, 3)\" .odd size=70% #n} c[2]{.sup} v[i]{j}"), "a|b|c|2|v[i]{j}");
}

#[test]
fn comments_stay_unseen_except_in_code() {
    assert_eq!(words("a <!-- one\n\n- $ two --> b\n<!-- three -->\nc"), "a b c");
    assert_eq!(words("<!-- x --> **a**"), "a");
    assert_eq!(words("`<!-- a -->`\n\n```\n<!-- b -->\n```"), "<!-- a -->|<!-- b -->");
}

#[test]
fn a_table_wraps_in_its_width_and_builds_row_by_row() {
    let table = "| a | b |\\n|-|-|\\n| one two three four | five six seven eight |\\n| | z |";
    let wide = sprite(&format!("markdown: \"{table}\", fontSize: 16")).bounds("a", 0.0);
    let narrow = sprite(&format!("markdown: \"{table}\", fontSize: 16, w: 160, steps: item"));
    assert!(wide.width() > 250.0 && narrow.bounds("a", 0.0).height() > wide.height() + 15.0);
    assert_eq!(narrow.0.timeline.stops.len(), 3);
    let [left, _, right, _] = narrow.picture(&narrow.at_stop(3), segue::render::Backend::Cpu).ink_box();
    assert!(left >= 120 && right <= 281, "{left} {right}");
}

#[test]
fn spans_take_colours_and_the_inner_one_wins() {
    let picture = sprite("markdown: '[HH [H]{color=lime} $x$]{color=red}', fontSize: 80").frame(0.0);
    assert!(count(&picture, RED) > 2 * count(&picture, LIME) && count(&picture, LIME) > 200);
    assert_eq!(count(&picture, [255; 3]), 0);
    assert!(count(&sprite("markdown: '[H]{color=accent}', accent: lime, fontSize: 80").frame(0.0), LIME) > 200);
    let [small, usual] = ["[H]{size=0.5}", "H"].map(|text| sprite(&format!("markdown: '{text}'")).bounds("a", 0.0));
    assert!((2.0 * small.height() - usual.height()).abs() < 1.0 && (2.0 * small.width() - usual.width()).abs() < 1.0);
}

#[test]
fn a_long_number_stays_in_the_box() {
    let story = sprite("markdown: '100. a', font: monospace, anchor: left, x: 100");
    assert!(story.frame(0.0).ink_box()[0] >= 100);
}

#[test]
fn images_are_drawn_and_a_missing_one_is_described() {
    let folder = Folder::default();
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='100' height='50'><rect width='100' height='50' fill='red'/></svg>";
    folder.file("parts/a b.svg", svg);
    image::RgbImage::from_pixel(40, 40, image::Rgb(LIME)).save(folder.path("b.png")).unwrap();
    folder.file("parts/notes.md", "![unseen](a%20b.svg)");
    let alone = folder.story("- create@a: {markdown: {file: parts/notes.md}, fontSize: 32}").frame(0.0);
    assert_eq!((alone.ink_box(), count(&alone, [255; 3])), ([150, 175, 250, 225], 0));
    let among = folder.story("- create@a: {markdown: 'a ![](b.png) b', fontSize: 20}").frame(0.0);
    assert!((500..=600).contains(&count(&among, LIME)), "{}", count(&among, LIME));
    let counter = |number: &str| {
        let text = format!("- create@a: {{markdown: '![](b.png) {number}'}}\n- set: {{n.value: 8}}\n- wait: 1s");
        count(&folder.story(&format!("- create@n: {{value: 7}}\n{text}")).frame(0.5), LIME)
    };
    assert!(counter("$(n.value)") > 500 && counter("$(n.value)").abs_diff(counter("8")) < 100);
    let missing = folder.story("- create@a: {markdown: '![Words](gone.png)'}");
    assert_eq!(warnings(&missing), ["missing-file"]);
    missing.frame(0.0).resembles(&sprite("markdown: Words").frame(0.0));
}

#[test]
fn text_shrinks_until_it_fits_and_no_further() {
    for kind in ["text", "markdown"] {
        let long = sprite(&format!("{kind}: {}, w: 300, h: 100, fit: shrink", "many words ".repeat(20)));
        let [left, top, right, bottom] = long.frame(0.0).ink_box();
        assert!(left >= 50 && right <= 350 && top >= 150 && bottom <= 250 && bottom - top > 75 && right - left > 250);
        assert_eq!(long.report(), "");
    }
    let [short, usual] = ["fit: shrink", ""].map(|fit| sprite(&format!("text: Hi, w: 300, h: 100, {fit}")).frame(0.0));
    assert_eq!(short.differing(&usual, 0), 0);
    for one_line in ["Incomprehensibilities, h: 300", "Not wrapped but smaller"] {
        let [left, top, right, bottom] = sprite(&format!("text: {one_line}, w: 200, fit: shrink")).frame(0.0).ink_box();
        assert!((190..=200).contains(&(right - left)) && bottom - top < 25, "{one_line}");
    }
}

#[test]
fn balanced_lines_leave_no_word_alone() {
    let text = |fields: &str| sprite(&format!("{fields}, fontSize: 30, w: 360, align: center")).frame(0.0);
    let balanced = text("text: one two one two one two one two, balance: true");
    balanced.resembles(&text(r#"text: "one two one two\none two one two""#));
    assert!(balanced.differing(&text("text: one two one two one two one two"), 128) > 200);
}

#[test]
fn code_comes_from_lines_of_a_file() {
    let folder = Folder::default();
    folder.bytes("a.py", "\u{feff}class A:\r\n    '''\r\n    if so\r\n    '''\r\n    def f():\r\n        return 1\r\n");
    let frame = |fields: &str| folder.story(&format!("- create@a: {{fontSize: 20, {fields}}}")).frame(0.0);
    let written = frame(r#"code: "def f():\n    return 1", language: python, highlight: 2"#);
    assert_eq!(frame("code: {file: a.py, lines: 5-}, highlight: 6").differing(&written, 0), 0);
    assert!(frame("code: {file: a.py, lines: 3}").differing(&frame("code: if so, language: py"), 30) > 20);
    let numbered = folder.story("- create@a: {code: {file: a.py, lines: 5-6}, fontSize: 20}");
    assert!(numbered.bounds("a.line6", 0.0).y0 > numbered.bounds("a.line5", 0.0).y0);
    assert!(numbered.0.report.sources.wanted().any(|path| path.ends_with("a.py")));
    for doubtful in
        ["code: a.py", "text: a.py", "code: {file: a.py, lines: 9-}", "code: {file: a.py, lines: 5, highlight: 1}"]
    {
        assert_eq!(
            warnings(&folder.story(&format!("- create@a: {{{doubtful}, fontSize: 9}}"))),
            ["bad-value"],
            "{doubtful}"
        );
    }
    assert_eq!(folder.attempt("- create@a: {code: x, file: a.py}").error()["code"], "bad-value");
    assert_eq!(attempt("- create@a: {text: {file: gone.txt}}").error()["code"], "missing-file");
}

#[test]
fn a_long_listing_scrolls_to_its_highlight() {
    let code: String = (1..=60).map(|line| format!("line {line}\\n")).collect();
    let story = story(&format!(
        "- create@a: {{code: \"{code}\", fontSize: 16, h: 100}}\n- set: {{a.highlight: 40, with: 1s}}\n- wait: 1s\n- set: {{a.highlight: 60}}"
    ));
    let line_at = |line: usize, seconds: f64| story.bounds(&format!("a.line{line}"), seconds).center().y;
    assert!((line_at(1, 0.0) - 160.0).abs() < 2.0 && (line_at(40, 0.999) - 200.0).abs() < 2.0);
    assert!((line_at(60, 1.0) - 240.0).abs() < 2.0 && (300.0..900.0).contains(&line_at(40, 0.5)));
    for seconds in [0.0, 0.4, 0.7, 1.0] {
        let [_, top, _, bottom] = story.frame(seconds).ink_box();
        assert!(top >= 147 && bottom <= 253, "{seconds}: {top} {bottom}");
    }
    assert_eq!(story.report(), "");
}

#[test]
fn a_table_has_markdown_in_its_cells_and_highlights_rows() {
    let table =
        |cell: &str, more: &str| sprite(&format!("table: [[k, v], [a, '{cell}'], [HH, HH]], fontSize: 50, {more}"));
    assert!(count(&table("[HH]{color=red}", "").frame(0.0), RED) > 200);
    assert!(table("**HH**", "").bounds("a", 0.0).width() < table("HHH", "").bounds("a", 0.0).width());
    let [plain, picked] = ["", "highlight: 1, accent: red"].map(|more| table("x", more));
    let [first, second] = ["a.a", "a.HH"].map(|row| picked.bounds(row, 0.0));
    let picture = picked.frame(0.0);
    picture.shows(first.x0 as usize + 3, first.center().y as usize, [33, 0, 0]);
    picture.shows(second.x0 as usize + 3, second.center().y as usize, [0, 0, 0]);
    assert!(count(&picture, [255; 3]) < count(&plain.frame(0.0), [255; 3]) / 2);
    assert_eq!(warnings(&table("x", "highlight: 3")), ["bad-value"]);
}
