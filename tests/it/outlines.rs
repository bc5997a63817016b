//! Outline morphs of words, formulas and SVGs, and drawing those on.

use segue::scene::{self, MorphCache};

use crate::support::*;

const FILES: [(&str, &str); 10] = [
    ("face", "<circle cx='50' cy='50' r='48' fill='gold'/><path d='M30 30h10v15h-10zM60 30h10v15h-10z' fill='navy'/>"),
    ("tree", "<path d='M45 60h10v40h-10z' fill='brown'/><path d='M50 0L90 70H10z' fill='lime' fill-opacity='.6'/>"),
    (
        "lines",
        "<path d='M10 20H90M10 50Q50 90 90 50' fill='none' stroke='currentColor' stroke-width='8' stroke-linecap='round'/>",
    ),
    ("frame", "<path d='M10 10H90V90H10z' fill='none' stroke='red' stroke-width='6' stroke-dasharray='9 5'/>"),
    (
        "fancy",
        "<linearGradient id='g'><stop stop-color='red'/><stop offset='1' stop-color='blue'/></linearGradient>
        <g opacity='.7'><circle cx='30' cy='40' r='45' fill='url(#g)' stroke='#fff' stroke-width='4'/>
        <path d='M40 40H95V95H40zM60 60H80V80H60z' fill='cyan' fill-rule='evenodd'/></g>",
    ),
    ("named", "<path id='a' d='M0 0h60v60H0z' fill='red'/><path id='b' d='M40 40h60v60H40z' fill='blue'/>"),
    ("swapped", "<path id='b' d='M0 0h60v60H0z' fill='blue'/><path id='a' d='M40 40h60v60H40z' fill='red'/>"),
    ("across", "<path d='M0 40h20v20H0z' fill='red'/><path d='M80 40h20v20H80z' fill='blue'/>"),
    ("down", "<path d='M40 0h20v20H40z' fill='blue'/><path d='M40 80h20v20H40z' fill='red'/>"),
    ("blurred", "<filter id='f'><feGaussianBlur/></filter><path d='M0 0H100V100H0z' fill='#fff' filter='url(#f)'/>"),
];

fn with_svgs(text: &str) -> Story {
    let folder = Folder::default();
    for (name, body) in FILES {
        let root = "<svg xmlns='http://www.w3.org/2000/svg' width='300' height='300' viewBox='0 0 100 100'>";
        folder.bytes(&format!("{name}.svg"), format!("{root}{body}</svg>"));
    }
    folder.story(text)
}

fn morph(old: &str, new: &str) -> Story {
    with_svgs(&format!("- create@a: {{{old}}}\n- morph@a: {{{new}, with: $lin}}"))
}

fn is_by_outline(story: &Story) -> bool {
    story.state(0.5)["cache"]["entries"] == 1
}

#[test]
fn what_morphs_by_outline() {
    let (short, long) = ("text: Hello there", "text: Far too many glyphs for that");
    for (old, new, expected) in [
        ("star: 200", short, true),
        ("math: x^2", "circle: 200", true),
        ("svg: face.svg", "svg: tree.svg", true),
        ("svg: face.svg", short, true),
        ("star: 200", long, false),
        ("star: 200", &format!("{long}, pairing: outline"), true),
        (short, "math: x^2", false),
        (short, "text: Bye, pairing: outline", true),
        ("star: 200", "text: Hi 😀, pairing: outline", false),
        ("star: 200", "svg: blurred.svg, pairing: outline", false),
        ("star: 200", "svg: face.svg, sizing: scale", false),
        ("star: 200, stroke: red, trimEnd: 0.5", short, false),
        ("star: 200", "circle: 200, pairing: none", false),
        ("star: 200", "text: Hi, pairing: none", false),
        ("svg: face.svg", "svg: face.svg, w: 100", false),
    ] {
        assert_eq!(is_by_outline(&morph(old, new)), expected, "{old} to {new}");
    }
}

#[test]
fn nothing_jumps_at_either_end_or_at_an_interruption() {
    let pictures = [
        "star: 300, fill: gold, join: round",
        "text: Big, fontSize: 200, weight: 900, color: 'linear-gradient(red, blue)'",
        "svg: face.svg",
        "cube: 200, fill: '#f008', stroke: white, strokeWidth: 9",
        "svg: lines.svg, color: white",
        "svg: frame.svg, w: 380, h: 200, fit: fill",
        "math: '\\frac{\\sqrt x}{8}', fontSize: 130",
        "svg: fancy.svg, radius: 90",
        "line: [[50, 50], [350, 300]], stroke: white, strokeWidth: 12, endArrow: true",
        "svg: named.svg",
        "svg: swapped.svg",
        "layer: 200, background: blue",
        "svg: tree.svg",
    ];
    for (index, first) in pictures.iter().enumerate() {
        for (stride, interrupted_at) in [(1, 1.4), (3, 1.96), (5, 1.03)] {
            let [second, third] = [1, 2].map(|nth| pictures[(index + nth * stride) % pictures.len()]);
            println!("{first}\n{second}\n{third}\n");
            let story = with_svgs(&format!(
                "
                - create@a: {{{first}}}
                - wait: 1s
                - morph@a: {{{second}, with: $lin}}
                - wait: {}s
                - morph@a: {{{third}, with: $lin}}
                - wait: 2s
                ",
                interrupted_at - 1.0
            ));
            for seconds in [1.0, interrupted_at, interrupted_at + 1.0] {
                story.frame(seconds + 1e-4).resembles(&story.frame(seconds - 1e-4));
            }
        }
    }
}

#[test]
fn every_glyph_comes_out_of_the_shape() {
    let story = morph("rect: 300, fill: red", "text: III, fontSize: 300, letterSpacing: 30, color: blue");
    let middle = story.frame(0.5);
    let is_lit: Vec<bool> = (0..400).map(|x| !middle.has(x, 200, BLACK)).collect();
    assert_eq!(is_lit.chunk_by(|a, b| a == b).filter(|run| run[0]).count(), 3);
    // Halfway from red to blue in Oklab, and opaque.
    middle.shows(story.frame(1.0).ink_box()[0], 200, [140, 83, 162]);
    assert!(story.frame(0.02).ink() > 0.9 * story.frame(0.0).ink());
}

#[test]
fn paths_pair_by_id_and_else_by_place_and_colour() {
    morph("svg: named.svg", "svg: swapped.svg").frame(0.25).shows(95, 95, RED).shows(305, 305, BLUE);
    morph("svg: across.svg", "svg: down.svg").frame(0.5).shows(140, 260, RED).shows(260, 140, BLUE);
}

#[test]
fn fill_and_color_inherit_from_each_other() {
    let model = |old, new, prop: &str| morph(old, new).sprite("a", 1.0)["model"][prop].take();
    assert_eq!(model("star: 9, fill: red", "text: A", "color"), "#ff0000");
    assert_eq!(model("math: x, color: red", "star: 9", "fill"), "#ff0000");
    assert_eq!(model("star: 9, stroke: red", "text: A", "color"), "#ffffff");
    assert_eq!(model("text: A, color: red", "star: 9, stroke: blue", "fill"), "none");
    assert_eq!(model("text: A, color: red", "line: [[0, 0], [9, 9]]", "fill"), "none");
}

#[test]
fn equal_morphs_share_one_alignment_that_ends_with_them() {
    let story = story(
        "
        - for@i: {in: 3, do: [{create@a$(i): {star: 100, x: $(100 * i)}}]}
        - for@i: {in: 3, do: [{morph@a$(i): {text: Hello, with: $lin}}]}
        ",
    );
    let mut cache = MorphCache::default();
    let counts = [0.1, 0.5, 0.9, 1.0].map(|seconds| {
        scene::inspect(&story.0.timeline, &story.at(seconds), &mut cache);
        (cache.counts().entries, cache.counts().alignments)
    });
    assert_eq!(counts, [(1, 1), (1, 1), (1, 1), (0, 1)]);
}

#[test]
fn interrupting_again_and_again_stays_small() {
    let story = with_svgs(
        "
        - create@a: {star: 300}
        - for@i:
            in: 12
            do: [{morph@a: {text: Oh, fontSize: 200, with: $lin}}, {wait: 0.05s}, {morph@a: {svg: fancy.svg, with: $lin}}, {wait: 0.3s}]
        ",
    );
    let timeline = &story.0.timeline;
    let size = |seconds| {
        let list =
            scene::paint(timeline, &story.at(seconds), scene::Viewport::of(timeline), &mut MorphCache::default());
        format!("{list:?}").len()
    };
    assert!(size(4.1) < 3 * size(1.3), "{} against {}", size(4.1), size(1.3));
}

#[test]
fn a_glyph_is_traced_and_then_filled_after_the_one_before() {
    let story =
        story("- create@a: {text: II, fontSize: 380, weight: 900, revealBy: stroke, enter: {reveal: 0}, with: $lin}");
    let [left, _, right, _] = story.frame(1.0).ink_box();
    let inside = |seconds| [left + 30, right - 30].map(|x| story.frame(seconds).pixel(x, 200)[0]);
    assert_eq!([inside(0.35), inside(1.0)], [[0, 0], [255, 255]]);
    assert!(inside(0.7)[0] > inside(0.7)[1] + 100 && story.frame(0.35).ink() > 1000.0);
    story.frame(0.999).resembles(&story.frame(1.0));
}

#[test]
fn a_plain_svg_is_drawn_on_and_any_other_is_wiped() {
    let half = |name: &str| with_svgs(&format!("- create@a: {{svg: {name}.svg, reveal: 0.5}}")).frame(0.0);
    half("lines").shows(310, 110, WHITE).shows(320, 200, BLACK);
    half("blurred").shows(150, 200, WHITE).shows(250, 200, BLACK);
}

#[test]
fn a_paint_that_is_set_during_a_morph_shows_only_from_then_on() {
    const GRADIENT: &str = "'linear-gradient(90deg, red, lime)'";
    for (old, new, paint) in
        [("star: 200", "text: Hi, fontSize: 160", "color"), ("text: Hi, fontSize: 160", "star: 200", "fill")]
    {
        for (first, later, time) in
            [("blue", "red", 0.3), ("blue", GRADIENT, 0.3), (GRADIENT, "blue", 0.3), ("blue", GRADIENT, 0.7)]
        {
            let start = format!("- create@a: {{{old}}}\n- morph@a: {{{new}, {paint}: {first}, with: $lin}}\n");
            let plain = story(&start);
            let changed = story(&format!("{start}- wait: 0.5s\n- set: {{a.{paint}: {later}, with: {time}s}}"));
            for seconds in [0.25, 0.5] {
                changed.frame(seconds).resembles(&plain.frame(seconds));
            }
            assert!(changed.frame(0.9).differing(&plain.frame(0.9), 60) > 1000);
            changed.frame(0.9999).resembles(&changed.frame(1.0));
        }
    }
}

#[test]
fn the_pixels_of_a_gradient_on_text_are_those_of_its_box() {
    let text = "text: HHH, fontSize: 160, anchor: left, x: 0, color: 'linear-gradient(90deg, red 200px, blue 200px)'";
    let picture = story(&format!("- create@a: {{{text}}}")).frame(0.0);
    assert!(picture.only(RED).ink_box()[2].abs_diff(200) <= 1);
    let label = "label: HHH, color: 'linear-gradient(90deg, red 100px, blue 100px)', fontSize: 160, fill: black";
    let picture = story(&format!("- create@a: {{rect: 400, {label}}}")).frame(0.0);
    let [left, _, right, _] = picture.only(RED).ink_box();
    assert!((70..=100).contains(&(right - left)), "{left} to {right}");
}

#[test]
fn the_corner_at_which_a_line_closes_grows_by_degrees() {
    const STAR: &str = "star: 260, x: 200, y: 200, fill: none, stroke: white, strokeWidth: 16";
    for points in ["[[60, 60], [200, 300], [340, 60]]", "[[40, 200], [360, 200]]", "[[60, 60], [340, 340]]"] {
        let line = format!("line: {points}, stroke: white, strokeWidth: 16");
        for (story, end, near) in [(morph(&line, STAR), 1.0, 0.9995), (morph(STAR, &line), 0.0, 0.0005)] {
            assert_eq!(story.frame(near).differing(&story.frame(end), 100), 0, "{points} at {end}");
        }
    }
}
