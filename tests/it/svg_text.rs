//! Text in SVG files: its fonts, its direction, and labels in HTML.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use skrifa::FontRef;

use crate::support::{Folder, assert_near};
use crate::svg_styles::{assert_alike, drawn, svg, warning};

fn text(attributes: &str, content: &str) -> String {
    format!("<g fill='#fff' font-size='30'><text x='200' y='200' {attributes}>{content}</text></g>")
}

/// A small font as WOFF2, with its tables as they are in one uncompressed block of Brotli.
fn woff2(ttf: &[u8]) -> Vec<u8> {
    let font = FontRef::new(ttf).unwrap();
    let records = font.table_directory().table_records();
    let (mut directory, mut data) = (Vec::new(), Vec::new());
    for tag in records.iter().map(|record| record.tag()) {
        let table = font.table_data(tag).unwrap().as_bytes();
        directory.push(if tag == "glyf" || tag == "loca" { 0xff } else { 0x3f });
        directory.extend(tag.to_be_bytes());
        directory.extend(
            [14, 7]
                .into_iter()
                .filter(|shift| table.len() >> shift > 0)
                .map(|shift| (table.len() >> shift) as u8 | 0x80),
        );
        directory.push(table.len() as u8 & 0x7f);
        data.extend(table);
    }
    let block = [&((data.len() as u32 - 1) << 4 | 1 << 20).to_le_bytes()[..3], &data, &[3]].concat();
    let length = (48 + directory.len() + block.len()).next_multiple_of(4);
    let header = [0x774f_4632, 0x1_0000, length, records.len() << 16, ttf.len(), block.len(), 0, 0, 0, 0, 0, 0];
    let mut file = [header.map(|word| (word as u32).to_be_bytes()).concat(), directory, block].concat();
    file.resize(length, 0);
    file
}

#[test]
fn a_file_brings_its_fonts() {
    let ttf = ratex_katex_fonts::ttf_bytes("KaTeX_Fraktur-Regular.ttf").unwrap();
    let with_font = |url: &str| {
        let style = format!("<style>@font-face {{ font-family: 'Hand Drawn'; src: local(x), url({url}) }}</style>");
        style + &text("font-family='hand drawn, serif'", "Sketch")
    };
    let embedded =
        |bytes: &[u8]| drawn(&with_font(&format!("data:font/woff2;base64,{}", BASE64_STANDARD.encode(bytes))));
    let expected = embedded(&ttf);
    assert!(expected.differing(&drawn(&text("font-family='serif'", "Sketch")), 64) > 200);
    assert!(embedded(&woff2(&ttf)) == expected);

    let folder = Folder::default();
    folder.bytes("fonts/a.ttf", &ttf);
    folder.bytes("a.svg", svg(&with_font("fonts/a.ttf?v=2")));
    assert!(folder.story("- create@a: {svg: a.svg}").frame(0.0) == expected);
    assert!(warning(&with_font("https://example.com/a.woff2")).contains("`hand drawn`"));
    assert!(warning(&text("font-family='No Such Font'", "a")).contains("`no such font`"));
    assert!(warning(&text("", "a\u{10fffd}")).contains("no font was found"));
}

#[test]
fn an_embedded_font_without_a_bold_face_is_thickened() {
    let with_font = |file: &str, body: &str| {
        let url =
            format!("data:font/ttf;base64,{}", BASE64_STANDARD.encode(ratex_katex_fonts::ttf_bytes(file).unwrap()));
        format!("<style>@font-face {{ font-family: Own; src: url({url}) }}</style><g font-family='Own'>{body}</g>")
    };
    let regular = |attributes: &str, content: &str| with_font("KaTeX_Main-Regular.ttf", &text(attributes, content));
    // The second is set in runs, since the font lacks its last letter.
    for content in ["Sketch", "Sketch ж"] {
        let gain = drawn(&regular("font-weight='bold'", content)).ink() / drawn(&regular("", content)).ink();
        assert!((1.3..2.2).contains(&gain), "{content}: {gain}");
    }
    let of_bold_file = |attributes| drawn(&with_font("KaTeX_Main-Bold.ttf", &text(attributes, "Sketch")));
    assert!(of_bold_file("font-weight='bold'") == of_bold_file(""));
    assert!(warning(&regular("font-weight='bold' stroke='red'", "a")).contains("bold face"));
    assert!(warning(&regular("font-style='italic'", "a")).contains("italic face"));
}

#[test]
fn styles_of_text() {
    for (attributes, content, plain_attributes, plain_content) in [
        (
            "style='font: italic 700 40px/1.2 \"DejaVu Serif\", serif'",
            "Ab",
            "font-size='40' font-weight='bold' font-style='italic' font-family='DejaVu Serif'",
            "Ab",
        ),
        ("style='font: 2rem \"sans-serif\"'", "Ab", "font-size='32'", "Ab"),
        ("font-family='dejavu SERIF'", "Ab", "font-family='DejaVu Serif'", "Ab"),
        ("style='text-transform: uppercase'", "ab", "", "AB"),
        ("style='white-space: pre'", "a   b", "xml:space='preserve'", "a   b"),
        (
            "fill-opacity='.8'",
            "a<tspan opacity='.5'>b</tspan>",
            "fill-opacity='.8'",
            "a<tspan fill-opacity='.4'>b</tspan>",
        ),
    ] {
        assert_alike(&text(attributes, content), &text(plain_attributes, plain_content));
    }
}

#[test]
fn right_to_left_text_starts_at_its_right() {
    let font = "font-family='DejaVu Sans'";
    let rtl = |anchor, content| text(&format!("{font} direction='rtl' text-anchor='{anchor}'"), content);
    let ltr = |anchor, content| text(&format!("{font} text-anchor='{anchor}'"), content);
    assert_alike(&rtl("start", "שלום עולם"), &ltr("end", "שלום עולם"));
    assert_alike(&rtl("end", "مرح<tspan>با</tspan>"), &ltr("start", "مرحبا"));
    assert_alike(&rtl("middle", "שלום abc!"), &ltr("middle", "!abc שלום"));
}

#[test]
fn emoji_leave_the_rest_of_a_text_alone() {
    let [_, top, right, bottom] = drawn(&text("", "office")).ink_box();
    let (plain, mixed) = (drawn(&text("", "office")), drawn(&text("", "office 😀 🚀")));
    assert!((200..right).all(|x| (top..bottom).all(|y| plain.pixel(x, y) == mixed.pixel(x, y))));
    // A sequence is one picture.
    let width = |content| drawn(&text("", content)).ink_box()[2] as f64;
    assert_near(width("a👩‍👩‍👧🇳🇴❤️b"), width("a😀😀😀b"), 1.0);
    let [left, _, right, _] = drawn(&text("text-anchor='middle'", "H 😀 → 🚀 H")).ink_box();
    assert_near((left + right) as f64 / 2.0, 200.0, 1.0);
}

#[test]
fn text_on_a_path_falls_back_on_one_font() {
    let content = "<textPath xlink:href='#p'>a<tspan font-family='Noto Color Emoji'>🇳🇴</tspan></textPath>";
    let folder = Folder::default();
    folder.bytes("a.svg", svg(&format!("<path id='p' d='M0 200h400'/>{}", text("", content))));
    let story = folder.story("- create@a: {svg: a.svg}");
    assert!(story.report().contains("set in one font") && story.frame(0.0).ink() > 50.0);
}

/// A label as draw.io writes it, centred on (200, 200).
fn label(width: u32, html: &str) -> String {
    let left = 200 - width / 2;
    format!(
        "<switch><foreignObject width='100%' height='100%' requiredFeatures='http://www.w3.org/TR/SVG11/feature#Extensibility'>\
         <div xmlns='http://www.w3.org/1999/xhtml' style='display: flex; align-items: unsafe center; justify-content: unsafe center; \
         width: {width}px; height: 0; padding-top: 200px; margin-left: {left}px'><div style='font-size: 0; text-align: center'>\
         <div style='display: inline-block; font-size: 20px; line-height: 1.5; color: light-dark(#f00, #fff)'>{html}</div>\
         </div></div></foreignObject><text y='20' fill='#fff'>Cut sh...</text></switch>"
    )
}

#[test]
fn html_labels_are_drawn() {
    let line =
        |y, content| format!("<text x='200' y='{y}' text-anchor='middle' font-size='20' fill='red'>{content}</text>");
    assert_alike(&label(300, "One <b>two</b>"), &line(207, "One <tspan font-weight='bold'>two</tspan>"));
    let lines = line(192, "One two") + &line(222, "three");
    for (width, html) in
        [(100, "One two three"), (300, "One&nbsp;two <br> three"), (300, "<p>One two</p>\n<div>three</div>")]
    {
        assert_alike(&label(width, html), &lines);
    }
    let notice = "<switch><g requiredFeatures='http://www.w3.org/TR/SVG11/feature#Extensibility'/>\
                  <text y='99' fill='#fff'>Text is not SVG - cannot display</text></switch>";
    assert_eq!(drawn(notice).ink(), 0.0);
    assert!(warning(&label(300, "<table/>")).contains("`table`"));
}
