//! Every kind of content through each interface, at a usual size and at ten times it, so that a gap shows.
//!
//! It prints two tables of milliseconds. Words on the command line choose the rows that contain them.

mod commands;

use std::path::Path;

use commands::{is_chosen, run, segue, timed};
use segue::{Backend, MorphCache, Options, Renderer, Ticks, Viewport};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const USUAL: usize = 20;
const FRAMES: u32 = 30;
const CARD: &str = "layer: 80x50, background: navy, children: {a: {star: 40}, b: {text: Hi, fontSize: 16}}";

/// A name, a sprite and what it morphs into. Each story has many of them, which also move.
const WORKLOADS: &[(&str, &str, &str)] = &[
    ("presets", "cube: 60, stroke: gray", "donut: 70"),
    ("path", "path: 'M0,0 C9,-20 30,20 40,0 V30 H0 Z', viewBox: [0, -9, 40, 40], w: 60", "heart: 60"),
    ("dashes", "circle: 60, stroke: white, dash: [6, 4]", "star: 70"),
    ("line", "line: [[0, 0], [90, 40]], curve: 0.4, endArrow: true", "line: [[0, 40], [90, 0]]"),
    ("plot", "plot: 20 * sin(u / 9 + time), over: [0, 120]", "plot: 20 * cos(u / 5)"),
    ("text", "text: The quick fox number $(i), fontSize: 20", "text: Number $(i) is a quick fox"),
    ("markdown", "markdown: '- **one** $(i)\n\n- `two`', fontSize: 16", "markdown: '- `two`\n\n- **one** $(i)'"),
    ("code", "code: 'let a = b + 1;', language: rust, fontSize: 16", "code: 'let b = a * (2 + 1);'"),
    ("math", "math: '\\frac{a+b}{c}', fontSize: 20", "math: 'c = \\sqrt{a+b}'"),
    ("image", "image: sunset.jpg, w: 120", "image: sunset.jpg, w: 80, radius: 20"),
    ("svg", "svg: icon.svg, w: 60", "svg: icon.svg, w: 90"),
    ("shader", "shader: glow.wgsl, w: 80, h: 50", "shader: glow.wgsl, w: 50, h: 80"),
    ("chart", "chart: , data: {a: 1, b: $(i), c: 9}, w: 200, h: 130", "chart: , data: {c: 4, a: 7, b: 2}"),
    ("table", "table: [[a, b], [x, 1], [y, $(i)]], fontSize: 14", "table: [[a, b], [y, 5], [x, 2]]"),
    ("outlines", "text: Fox, fontSize: 40", "text: Dog, pairing: outline"),
    ("diagram", "diagram: 'flowchart LR; a --> b', w: 160", "diagram: 'flowchart LR; a --> c --> b'"),
    ("label", "rect: , label: Step $(i), fontSize: 16", "circle: , label: Done"),
    (
        "annotations",
        r"layer: 90, children: {f: {math: '\part{a}{x} + y', fontSize: 20}, b: {brace: f.a}, r: {rect: , around: f.a}}",
        r"layer: 90, children: {f: {math: 'y + \part{a}{x}', fontSize: 20}, b: {brace: f.a}, r: {rect: , around: f.a}}",
    ),
    (
        "trace",
        "layer: 70, children: {a: {circle: 6, x: $(35 * sin(7 * time)), y: $(35 * cos(5 * time))}, t: {trace: a}}",
        "layer: 70, children: {a: {rect: 6, x: $(35 * sin(9 * time)), y: $(35 * cos(5 * time))}, t: {trace: a}}",
    ),
    ("sizing resize", CARD, "layer: 50x80, children: {a: {circle: 40}}, sizing: resize"),
    ("sizing scale", CARD, "layer: 50x80, children: {a: {circle: 40}}, sizing: scale"),
    ("sizing clip", CARD, "layer: 50x80, children: {a: {circle: 40}}, sizing: clip"),
    ("sizing none", CARD, "layer: 50x80, children: {a: {circle: 40}}, sizing: none"),
    ("blur", "rect: 60, blur: 6", "circle: 70"),
    ("shadow", "rect: 60, shadow: true", "circle: 70"),
    (
        "mask",
        "layer: 70, mask: m, children: {a: {rect: 70}, m: {star: 70}}",
        "layer: 70, mask: m, children: {a: {rect: 70}, m: {heart: 70}}",
    ),
    ("live values", "text: $(round(time * 100)), fontSize: 20, rotation: $(time * 90)", "text: $(round(time * 50))"),
    (
        "layout",
        "layer: , layout: row, gap: 4, children: {a: {rect: 20}, b: {circle: 20}}",
        "layer: , children: {b: {rect: 30}, a: {star: 20}}",
    ),
];

const FILES: [(&str, &[u8]); 3] = [
    ("sunset.jpg", include_bytes!("../docs/examples/sunset.jpg")),
    ("icon.svg", br#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="4" fill="red"/><path d="M1 8 8 1" stroke="white"/></svg>"#),
    ("glow.wgsl", b"fn paint(uv: vec2f) -> vec4f { return vec4f(uv, fract(time), 1.0); }"),
];

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, story) = (scratch.path(), scratch.path().join("story.yaml"));
    FILES.iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());

    println!(
        "| {USUAL} / {} sprites | `check` | `frame` | a preview's frame | a raw export's frame |\n|---|---|---|---|---|",
        10 * USUAL
    );
    for (name, from, to) in WORKLOADS.iter().filter(|workload| is_chosen(workload.0)) {
        let rows = [USUAL, 10 * USUAL].map(|count| {
            std::fs::write(&story, crowd(count, from, to)).unwrap();
            let export = |fps: u32| run(folder, &format!("export story.yaml -o - --size 1920x1080 --fps {fps}"));
            let frame = run(folder, "frame story.yaml -o out.png --size 1920x1080 --at 0.5");
            [
                run(folder, "check story.yaml"),
                frame,
                preview(&story),
                (export(2 + FRAMES) - export(2)) / f64::from(FRAMES),
            ]
        });
        println!(
            "| {name} |{}",
            (0..4).map(|column| format!(" {:.1} / {:.1} |", rows[0][column], rows[1][column])).collect::<String>()
        );
    }

    println!("\n| Export, 1280x720 | 2 slides (2.2 s) | 20 slides (31 s) |\n|---|---|---|");
    for output in ["a.mp4", "a.webm", "a.mov", "a.gif", "%04d.png"].into_iter().filter(|output| is_chosen(output)) {
        let [short, long] = [2, 20].map(|slides| {
            std::fs::write(&story, deck(slides)).unwrap();
            timed(|| segue(folder, &format!("export story.yaml -o out/{output}")))
        });
        println!("| `{}` | {short:.0} | {long:.0} |", output.trim_start_matches('a'));
    }
}

fn crowd(count: usize, from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|sprite| sprite.replace('\n', "\n          "));
    format!(
        "- for@i:\n    in: {count}\n    do:\n\
         \x20     - create@s$(i): {{{from}, x: $(100 + i * 337 % 1000), y: $(80 + i * 191 % 560)}}\n\
         \x20     - morph@s$(i): {{{to}, x: $(140 + i * 337 % 1000), with: 1s}}\n"
    )
}

fn deck(slides: usize) -> String {
    let slide = "{title: {text: Slide $(i), y: 80}, sales: {chart: , data: {a: 3, b: $(i % 7), c: 5}, y: 420}}";
    format!("- for@i: {{in: {slides}, do: [{{slide: {{children: {slide}}}}}]}}")
}

/// What a window does for each frame before it hands the pixels over.
fn preview(story: &Path) -> f64 {
    let timeline = segue::compile(story, &Options::default()).timeline;
    let (mut cache, mut renderer) = (MorphCache::default(), Renderer::new(Backend::Auto).unwrap());
    let mut draw = |frame: u32| {
        let position = timeline.at(Ticks::from_seconds(f64::from(frame) / f64::from(FRAMES + 2)));
        renderer
            .render(&segue::paint(&timeline, &position, Viewport { width: 1920, height: 1080 }, &mut cache))
            .unwrap();
    };
    draw(1);
    timed(|| (2..FRAMES + 2).for_each(draw)) / f64::from(FRAMES)
}
