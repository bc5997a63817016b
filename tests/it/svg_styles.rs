//! The CSS in SVG files, as drawing tools and web pages write it. Each file must look like a plain one.

use std::io::Write;

use flate2::write::GzEncoder;

use crate::support::{Folder, Picture, RED, Story};

pub fn svg(body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' width='400' height='400'>\n{body}</svg>")
}

fn shown(file: impl AsRef<[u8]>) -> Story {
    let folder = Folder::default();
    folder.bytes("a.svg", file);
    folder.attempt("- create@a: {svg: a.svg}")
}

#[track_caller]
pub fn drawn(body: &str) -> Picture {
    let story = shown(svg(body));
    assert_eq!(story.report(), "", "{body}");
    story.frame(0.0)
}

#[track_caller]
pub fn assert_alike(body: &str, plain: &str) {
    let (got, expected) = (drawn(body), drawn(plain));
    assert!(expected.ink() > 50.0, "{plain}");
    assert!(got.differing(&expected, 24) < 10, "{body}: see {}", got.keep_difference(&expected, "svg").display());
}

/// The one warning for a file, which must be in its second line.
#[track_caller]
pub fn warning(body: &str) -> String {
    let story = shown(svg(body)).valid();
    let [warning] = &story.diagnostics("warning")[..] else { panic!("{body}: {}", story.report()) };
    assert_eq!(warning["line"], 2, "{body}");
    warning["message"].as_str().unwrap().to_owned()
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_stray_bracket_spoils_only_its_declaration() {
    let sheet = "<style>rect { cursor: a); fill: red } circle { fill: blue }</style>";
    let shapes = |rect: &str, circle: &str| {
        format!("<rect width='50' height='50' {rect}/><circle cx='99' cy='99' r='30' {circle}/>")
    };
    assert_alike(&format!("{sheet}{}", shapes("", "style='a{);b'")), &shapes("fill='red'", "fill='blue'"));
}

#[test]
fn modern_colours() {
    for (style, color) in [
        ("fill: light-dark(rgb(213, 232, 212), #123)", [213, 232, 212]),
        ("color-scheme: dark; fill: light-dark(red, var(--none, #123))", [17, 34, 51]),
        ("fill: var(--tint)", [0, 128, 128]),
        ("fill: var(--none, var(--tint, red))", [0, 128, 128]),
        ("--tint: red; fill: var(--alias)", [0, 128, 128]),
        ("--a: var(--b); --b: var(--a); fill: var(--a, red)", RED),
        ("fill: rgba(var(--parts), 0.5)", [0, 100, 0]),
        ("fill: hsl(calc(var(--hue) * 2) 100% 50%)", [0, 0, 255]),
        ("fill: oklch(62.8% 0.2577 29.23)", RED),
        ("fill: blue; fill: color(display-p3 1 0 0)", RED),
        ("fill: red; fill: some-future-colour(1)", RED),
        ("fill: LightSlateGrey", [119, 136, 153]),
        ("fill: rgb(255 0 0 / 50%)", [128, 0, 0]),
        ("fill: color-mix(in srgb, red 25%, blue)", [64, 0, 191]),
        ("fill: rgb(from red g r b / 0.5)", [0, 128, 0]),
        ("color: hwb(0 0% 0%); FILL: currentcolor", RED),
        ("fill: red !important; fill: blue", RED),
        ("fill: red;; stroke: undefined; /* a; b */", RED),
    ] {
        let variables = "--tint: teal; --alias: var(--tint); --parts: 0, 200, 0; --hue: 120";
        let picture = drawn(&format!("<g style='{variables}'><rect width='400' height='400' style='{style}'/></g>"));
        assert!(picture.has(200, 200, color), "{style}: {:?}", picture.pixel(200, 200));
    }
}

#[test]
fn a_use_passes_its_variables_on() {
    let symbol = "<symbol id='s'><rect width='200' height='400' fill='var(--c)'/></symbol>";
    let picture =
        drawn(&format!("{symbol}<use href='#s' style='--c: red'/><use href='#s' x='200' style='--c: lime'/>"));
    picture.shows(100, 200, RED).shows(300, 200, [0, 255, 0]);
}

#[test]
fn rules_and_selectors() {
    for css in [
        ":root { --c: red } rect { fill: var(--c) }",
        "rect { fill: red } @media (prefers-color-scheme: dark) { rect { fill: blue } } @media print { * { fill: blue } }",
        "@media screen and (min-width: 300px) and (width < 500px) { .a { fill: red } }",
        "@supports (color: light-dark(#000, #fff)) { .a { fill: red } }",
        "@layer base { #r { fill: blue } } rect { fill: red }",
        "g { fill: blue; & > .a { fill: lime; &amp;.b { fill: red } } }",
        "g { .b { fill: red } }",
        "#r { fill: red } g rect.a.b { fill: blue }",
        "rect:not(.c):is(.a, .z) { fill: red } rect:hover, rect::before { fill: blue }",
        "path + rect:nth-child(2n):last-of-type { fill: red } rect:first-child { fill: blue }",
        "path ~ [class^='a'][id] { fill: red }",
        "@keyframes k { from { fill: blue } } .z { :broken; fill: } .a { fill: red }",
    ] {
        let css = css.replace("& ", "&amp; ").replace('<', "&lt;");
        let picture =
            drawn(&format!("<style>{css}</style><g><path/><rect id='r' class='a b' width='400' height='400'/></g>"));
        assert!(picture.has(200, 200, RED), "{css}");
    }
}

#[test]
fn lengths_and_transforms() {
    let square = "<rect x='160' y='80' width='80' height='40' fill='red'/>";
    for attributes in [
        "x='10rem' y='20vh' width='calc(25% - 20px)' height='min(2.5rem, 50px)'",
        "style='x: 160px; y: 80px; width: 5em; height: 30pt'",
        "width='80' height='40' style='transform: translate(10rem, 20%)'",
        "width='40' height='20' style='translate: 160px 80px; scale: 2'",
        "x='180' y='60' width='40' height='80' style='transform: rotate(.25turn); transform-box: fill-box; transform-origin: center'",
    ] {
        assert_alike(&format!("<rect fill='red' {attributes}/>"), square);
    }
    assert_alike(
        "<path d='M1 20h30' transform='scale(10)' stroke='red' stroke-width='4' vector-effect='non-scaling-stroke'/>",
        "<path d='M10 200h300' stroke='red' stroke-width='4'/>",
    );
}

#[test]
fn clip_shapes() {
    for (shape, plain) in [
        ("circle()", "ellipse cx='200' cy='150' rx='50' ry='50'"),
        ("ellipse(25% 20px at 30% center)", "ellipse cx='160' cy='150' rx='50' ry='20'"),
        ("inset(10px 25% round 8px)", "rect x='150' y='110' width='100' height='80' rx='8'"),
        ("xywh(120px 120px 20px 30px) view-box", "rect x='120' y='120' width='20' height='30'"),
        ("polygon(50% 0, 100% 100%, 0 100%)", "path d='M200 100l100 100h-200z'"),
        ("path(\"M0 0h50v50z\")", "path d='M100 100h50v50z'"),
    ] {
        let clipped =
            format!("<g style='clip-path: {shape}'><rect x='100' y='100' width='200' height='100' fill='red'/></g>");
        assert_alike(&clipped, &format!("<{plain} fill='red'/>"));
    }
}

#[test]
fn what_is_not_drawn_is_named() {
    for (body, named) in [
        ("<rect fill='var(--brand)'/>", "`--brand`"),
        ("<rect fill='grean'/>", "`fill: grean`"),
        ("<rect style='mask-image: linear-gradient(red, transparent)'/>", "`mask-image: linear-gradient"),
        ("<text style='text-shadow: 1px 1px red'/>", "`text-shadow"),
        ("<style>g:has(rect) { fill: red }</style>", "`g:has(rect)`"),
        ("<style>@import url(theme.css);</style>", "linked style sheet"),
        ("<rect style='animation: spin 1s'/>", "animation"),
        ("<rect><animate attributeName='x'/></rect>", "animation"),
        ("<use href='icons.svg#home'/>", "`icons.svg#home`"),
        ("<rect fill='url(#sky)'/>", "`#sky`"),
        ("<flowRoot/>", "`flowRoot`"),
    ] {
        assert!(warning(body).contains(named), "{body}: {}", warning(body));
    }
}

#[test]
fn an_undefined_variable_inherits_or_takes_the_sprites_colour() {
    let rect = "<rect width='400' height='400' fill='var(--none)'/>";
    shown(svg(&format!("<g fill='red'>{rect}</g>"))).frame(0.0).shows(200, 200, RED);
    assert!(shown(svg(rect)).frame(0.0).ink() > 100_000.0);
}

#[test]
fn a_picture_from_a_web_page() {
    let file =
        "<svg viewbox='0 0 2 1' width='400' height='200'><path d='M0 0h2v1H0z' fill='red' filter='url(#glow)'/></svg>";
    let story = shown(file).valid();
    story.frame(0.0).shows(390, 290, RED);
    assert!(story.report().contains("`#glow`"));
}

#[test]
fn encodings_and_compression() {
    let file = svg("<text x='20' y='200' font-size='80' fill='red'>Größe</text>");
    let expected = shown(&file).valid().frame(0.0);
    let declared = |name: &str| format!("<?xml version='1.0' encoding='{name}'?>{file}");
    let latin: Vec<u8> = declared("ISO-8859-1").chars().map(|c| c as u8).collect();
    let utf16 = format!("\u{feff}{}", declared("UTF-16")).encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [gzipped(&latin), latin, utf16, declared("ISO-8859-1").into_bytes(), declared("UTF-16").into_bytes()] {
        assert!(shown(&bytes).valid().frame(0.0) == expected);
        let folder = Folder::default();
        folder.bytes("inner.svgz", bytes);
        folder.bytes("a.svg", svg("<image href='inner.svgz' width='400' height='400'/>"));
        assert_eq!(folder.story("- create@a: {svg: a.svg}").frame(0.0).differing(&expected, 24), 0);
    }
    assert_eq!(shown(file.chars().map(|c| c as u8).collect::<Vec<_>>()).codes(), ["syntax"]);
    assert_eq!(shown(&gzipped(file.as_bytes())[..40]).codes(), ["bad-value"]);
}

#[test]
fn styles_that_multiply_come_to_an_end() {
    let doubling: String = (0..60).map(|n| format!("--v{n}: var(--v{0}) var(--v{0});", n + 1)).collect();
    assert!(
        warning(&format!("<rect style='{doubling} --v60: 1; stroke-dasharray: var(--v0)'/>")).contains("dasharray")
    );
    assert!(warning(&format!("<rect fill='{}'/>", "f(".repeat(200))).contains("`fill: f(f("));
    let level = |n| format!("<g id='g{n}'>{}</g>", format!("<use href='#g{}'/>", n + 1).repeat(2));
    let cycle =
        format!("{}<g id='g3' fill='var(--a, red)'><use href='#g0'/></g>", (0..3).map(level).collect::<String>());
    assert!(shown(svg(&cycle)).codes().iter().all(|code| code == "limit"));
}
