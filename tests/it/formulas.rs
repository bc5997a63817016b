//! Formulas, code and lists as people write them: colours, other languages, macros and names.

use crate::support::{Picture, assert_near, attempt, story};

#[track_caller]
fn sprite(fields: &str) -> Picture {
    story(&format!("- create@a: {{{fields}}}")).frame(0.0)
}

#[track_caller]
fn formula(latex: &str) -> Picture {
    sprite(&format!("math: '{latex}', fontSize: 50"))
}

fn hints(text: &str) -> String {
    attempt(text).report()
}

#[test]
fn every_css_colour_colours() {
    for latex in [r"\textcolor{gold}{\rule{1em}{1em}}", r"\color{Gold}\rule{1em}{1em}", r"\colorbox{gold}{\phantom{x}}"]
    {
        formula(latex).shows(200, 200, [255, 215, 0]);
    }
    assert!(hints(r"- create@a: {math: '\textcolor{golld}{x}'}").contains("no colour `golld`"));
    assert!(hints(r"- create@a: {markdown: 'so $\colorbox{golld}{x}$'}").contains("no colour `golld`"));
}

#[test]
fn names_and_colours_move_nothing() {
    for (named, bare) in [
        (r"\part{s}{\sum}_{i=1}^{n} i", r"\sum_{i=1}^{n} i"),
        (r"\part{s}{\lim}_{x \to 0} \part{t}{\sin} x", r"\lim_{x \to 0} \sin x"),
        (r"\part{s}{\int}\limits_0^1 \part{t}{f}_i", r"\int\limits_0^1 f_i"),
        (r"\part{s}{\underbrace{a + b}}_{k}", r"\underbrace{a + b}_{k}"),
        (r"\part{s}{(a + \part{t}{b})}^2", "(a + b)^2"),
        (r"a \part{p}{+} b \part{p}{- c} = \part{p}{-d}", "a + b - c = -d"),
        (r"a \part{p}{=} \part{q}{\left(b\right)} c", r"a = \left(b\right) c"),
        (r"\mathbf{a\part{p}{b}} \textbf{c \part{p}{d}}", r"\mathbf{ab} \textbf{c d}"),
        (r"x^{\part{p}{2}} \hat{\part{p}{f}}", r"x^2 \hat{f}"),
    ] {
        assert_eq!(formula(named).differing(&formula(bare), 8), 0, "{named}");
    }
    assert_eq!(formula(r"a \textcolor{white}{+} b").ink_box(), formula("a + b").ink_box());
    // The limits of a named sum are not part of it.
    let has_red = |picture: &Picture, y| (0..400).any(|x| picture.has(x, y, [255, 0, 0]));
    let sum = sprite(r"math: '\part{s}{\sum}_{\rule{1em}{1em}}', colors: {s: red}");
    let [_, top, _, bottom] = sum.ink_box();
    assert!(has_red(&sum, top + 1) && !has_red(&sum, bottom - 5));
}

#[test]
fn text_in_a_formula_is_shaped() {
    let marks = ["Viet", "Viẹt", "Viêt", "Việt"].map(|word| formula(&format!(r"\text{{{word}}}")));
    assert!(marks[..3].iter().all(|other| other.differing(&marks[3], 64) > 10));
    assert!(formula("\\text{Vie\u{323}\u{302}t}") == marks[3]);
    for words in ["مرحبا بالعالم", "שלום עולם", "Привет мир"] {
        let (formula, text) =
            (formula(&format!(r"\text{{{words}}}")), sprite(&format!("text: {words}, font: serif, fontSize: 43")));
        let ([left, .., right, _], expected) = (formula.ink_box(), text.ink_box());
        assert_near(left as f64, expected[0] as f64, 1.0);
        assert_near(right as f64, expected[2] as f64, 1.0);
        // The same letters are in the same places.
        let column = |picture: &Picture, x| (0..400).map(|y| f64::from(picture.pixel(x, y)[0]) / 255.0).sum::<f64>();
        assert!((left..right).all(|x| (column(&formula, x) - column(&text, x)).abs() < 4.0), "{words}");
    }
    for letter in ["ü", "ж"] {
        assert!(formula(&format!(r"\textbf{{{letter}}}")).ink() > 1.25 * formula(&format!(r"\text{{{letter}}}")).ink());
    }
}

#[test]
fn an_accent_has_the_font_of_its_letter() {
    let accent = |font: &str, [accented, bare]: [&str; 2]| {
        let [accented, bare] = [accented, bare].map(|letter| formula(&format!(r"\{font}{{{letter}}}")).ink());
        accented - bare
    };
    for letters in [["ü", "u"], [r#"\"{U}"#, "U"], ["é", "e"], ["ç", "c"]] {
        assert!(accent("textbf", letters) > 1.15 * accent("text", letters), "{letters:?}");
    }
    // KaTeX's italic font has no `i` without its dot.
    assert!(formula(r"\textit{ı}").differing(&formula(r"\text{ı}"), 64) > 10);
    let width = |latex: &str| story(&format!("- create@a: {{math: '{latex}'}}")).shown("a.w", 0.0);
    assert_near(width(r"\textbf{Über} x_{\textit{é}}"), width(r"\textbf{Uber} x_{\textit{e}}"), 1e-6);
}

#[test]
fn a_macro_may_have_an_optional_argument() {
    let macros = r"\newcommand{\unit}{\norm{u}} \newcommand*\norm [2] [2]{|#2|_{#1}} \newcommand{\one}[1][{]}]{(#1)}";
    for (used, meant) in [
        (r"\norm{x} \norm [\frac{ab}{c}] y \unit", r"|x|_2 |y|_{\frac{ab}{c}} |u|_2"),
        (r"\norm[{\one[a]}]{\part{p}{\one}} \norm[]{z}", "|(])|_{(a)} |z|_{}"),
        (r"\one \renewcommand{\one}{1} \one[a] \def\norm{n} \norm[b]", "(]) 1[a] n[b]"),
    ] {
        let picture = sprite(&format!("math: '{used}', macros: '{macros}', fontSize: 50"));
        assert_eq!(picture.differing(&formula(meant), 8), 0, "{used}");
    }
    let column = |latex: &str| {
        attempt(&format!("- create@a: {{math: '{latex}', macros: '{macros}'}}")).error()["column"].clone()
    };
    assert_eq!(column(r"\norm{x} \one[y] \nope"), column(r"\sqrt{x} \bar{y} \nope"));
}

#[test]
fn a_tag_stands_apart_at_the_end() {
    for latex in [r"r^2 \tag{7}", r"\tag{7} r^2"] {
        assert_eq!(formula(latex).differing(&formula(r"r^2 \qquad (7)"), 8), 0, "{latex}");
    }
}

#[test]
fn macros_come_from_defaults() {
    let shared = |sprite: &str| {
        let macros = r"\newcommand{\R}{\mathcal{R}} \newcommand*{\norm}[1]{|#1|} \DeclareMathOperator{\tr}{tr} % ours";
        let defaults = format!("{{math: {{macros: '{macros}'}}, markdown: {{macros: '{macros}'}}}}");
        story(&format!("size: 400x400\nbackground: black\ndefaults: {defaults}\nchildren: {{a: {{{sprite}}}}}"))
            .frame(0.0)
    };
    assert!(shared(r"math: '\tr \norm{\R} \label{a}'") == sprite(r"math: '\operatorname{tr} |\mathcal{R}|'"));
    assert!(shared(r"markdown: 'in $\R$'") == sprite(r"markdown: 'in $\mathcal{R}$'"));
    assert_eq!(attempt(r"- create@a: {math: x, macros: '\def\a{b} c'}").error()["column"], 31);
    assert_eq!(attempt(r"- create@a: {math: '\a + \b', macros: '\def\a{b}\def\c{d}'}").codes(), ["bad-value"]);
}

#[test]
fn a_display_formula_may_have_lines_that_look_like_markdown() {
    let markdown = |text: &str| sprite(&format!("markdown: \"{text}\""));
    let expected = markdown("$$ a + b - c = d $$");
    for text in [r"$$\na\n+ b\n- c = d\n$$", r"$$a\n+ b - c\n=\nd$$", r"$$\na + b % sum\n\n    - c = d\n$$"] {
        assert!(markdown(text) == expected, "{text}");
    }
    assert!(markdown(r"> $$\n> 1\n> + b\n> $$") == markdown("> $$1 + b$$"));
    assert!(markdown(r"```\n$$\n+ b\n$$\n```") != markdown(r"```\n$$ + b $$\n```"));
}

#[test]
fn hints_suit_a_formula() {
    assert!(hints("- create@a: {math: 'x = $(1 + 2)'}").contains("`math: $name`"));
    assert!(
        story("size: 400x400\nbackground: black\nvars: {eq: 'x = $(1 + 2)'}\nchildren: {a: {math: $eq, fontSize: 50}}")
            .frame(0.0)
            == formula("x = 3")
    );
    let overflow = hints("- create@a: {math: a + b + c + d + e + f + g}");
    assert!(overflow.contains("aligned") && !overflow.contains("wrap"), "{overflow}");
}

#[test]
fn php_needs_no_opening_tag() {
    let has_colour = |code: &str| {
        let picture = sprite(&format!("code: '{code}', language: php, fontSize: 24"));
        picture.rgba.as_chunks::<4>().0.iter().any(|[red, _, blue, _]| red.abs_diff(*blue) > 50)
    };
    assert!(has_colour("return 1;") && has_colour("<?php return 1;"));
}

#[test]
fn code_keeps_its_columns() {
    let width = |code: &str| story(&format!("- create@a: {{code: \"{code}\", fontSize: 40}}")).shown("a.w", 0.0);
    for code in ["a日本b", "a😀👩‍👩‍👧b", "aＡ한b", "a★✓⟶éb", "日\\tab"] {
        assert_near(width(code), width("abcdef"), 0.5);
    }
}

#[test]
fn a_list_has_one_direction() {
    let right_edges = |items: &str| {
        let picture = sprite(&format!("markdown: \"{items}\", w: 380, fontSize: 30"));
        let is_inked =
            |rows: std::ops::Range<usize>| rows.into_iter().any(|y| (360..400).any(|x| picture.pixel(x, y)[0] > 40));
        [is_inked(0..200), is_inked(200..400)]
    };
    assert_eq!(right_edges(r"- שלום עולם\n- API הוא ממשק"), [true; 2]);
    assert_eq!(right_edges(r"1. API הוא ממשק\n2. שלום"), [true; 2]);
    assert_eq!(right_edges(r"- שלום\n- 2024"), [true; 2]);
    assert_eq!(right_edges(r"- Hello there\n- שלום is peace"), [false; 2]);
}
