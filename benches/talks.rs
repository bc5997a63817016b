//! Markdown decks of each kind of slide through each interface, with 10 slides, with 100, and with 2 that hold ten times as much.
//!
//! It prints a table of milliseconds. Words on the command line choose the rows that contain them.

mod commands;

use std::path::Path;

use commands::{is_chosen, run, timed};
use segue::source::Overlays;
use segue::{Backend, MorphCache, Options, Renderer, StopIndex, Ticks, Viewport};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The body of a slide, from its number and how many lines it has. Each differs a little from the one before.
type Body = fn(usize, usize) -> String;

const LINES: usize = 6;
const KINDS: [(&str, Body); 8] = [
    ("lists", |slide, lines| {
        repeated(lines, |line| format!("- Point {line} of slide {slide} has **bold** words and `code`\n"))
    }),
    ("listings", |slide, lines| {
        let line = |line| format!("total_{line} = sum(p * {} for p in basket)\n", line + slide * (line % 2));
        format!("```python\n{}```\n", repeated(lines + slide % 3, line))
    }),
    ("tables", |slide, lines| {
        format!(
            "| Region | Sales |\n|---|--:|\n{}",
            repeated(lines, |row| format!("| Area {row} | {} |\n", row * slide))
        )
    }),
    ("formulas", |slide, lines| {
        format!("$$x{}$$\n", repeated(lines, |term| format!(" + \\frac{{a_{{{}}}}}{{b}}", term + slide)))
    }),
    ("flowcharts", |slide, lines| {
        let edge = |node| format!("n{}[Node {0}] --> n{}[Node {1}]\n", node / 2, node + 1);
        format!("```mermaid\nflowchart LR\n{}```\n", repeated(lines + slide % 5, edge))
    }),
    ("sequence diagrams", |slide, lines| {
        let message = |call| format!("p{}->>p{}: call {call}\n", call % 4, (3 * call + 1) % 4);
        format!("```mermaid\nsequenceDiagram\n{}```\n", repeated(lines + slide % 5, message))
    }),
    ("photos", |_, lines| repeated(lines / LINES, |_| "![](sunset.jpg)\n\n".to_owned())),
    ("clips", |_, lines| repeated(lines / LINES, |_| "![](demo.mp4)\n\n".to_owned())),
];

const FILES: [(&str, &[u8]); 2] = [
    ("sunset.jpg", include_bytes!("../docs/examples/sunset.jpg")),
    ("demo.mp4", include_bytes!("../docs/examples/demo.mp4")),
];

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, path) = (scratch.path(), scratch.path().join("talk.md"));
    FILES.iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
    println!(
        "| Slides of | `check` | `frame` | a save | a step's slowest frame | PDF | PPTX | HTML |\n|{}",
        "---|".repeat(8)
    );
    for (name, body) in KINDS.into_iter().filter(|(name, _)| is_chosen(name)) {
        let rows = [(10, LINES), (100, LINES), (2, 10 * LINES)].map(|(slides, lines)| {
            let slide = |slide| format!("## Slide {slide}\n\n{}\n<!-- A note. -->\n\n", body(slide, lines));
            let text = (0..slides).map(slide).collect::<Vec<_>>().join("---\n\n");
            std::fs::write(&path, &text).unwrap();
            let [check, frame] = ["check talk.md", "frame talk.md -o out.png"].map(|command| run(folder, command));
            let [save, slowest] = preview(&path, &text);
            let [pdf, pptx, html] =
                ["pdf", "pptx", "html"].map(|format| run(folder, &format!("export talk.md -o out.{format}")));
            [check, frame, save, slowest, pdf, pptx, html]
        });
        let cell =
            |column: usize| format!(" {:.0} / {:.0} / {:.0} |", rows[0][column], rows[1][column], rows[2][column]);
        println!("| {name} |{}", repeated(7, cell));
    }
}

fn repeated(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

/// From a save of one word to its pixels, and the slowest frame of the step to the second slide. Unlike a window, this
/// prepares nothing ahead and waits for each photo and clip.
fn preview(path: &Path, text: &str) -> [f64; 2] {
    let (options, mut cache) = (Options::default(), MorphCache::default());
    let mut renderer = Renderer::new(Backend::Auto).unwrap();
    let mut draw = |timeline: &segue::Timeline, position| {
        renderer
            .render(&segue::paint(timeline, &position, Viewport { width: 1920, height: 1080 }, &mut cache))
            .unwrap();
    };
    let timeline = segue::compile(path, &options).timeline;
    let [first, second] = [0, 1].map(|slide| timeline.stops_of_slide(slide).start);
    let [start, end] = [first, second].map(|stop: StopIndex| timeline[stop].moment.ticks.seconds());
    draw(&timeline, timeline.at_stop(first));
    let positions = (1..=((end - start) * 60.0) as u32)
        .map(|frame| timeline.at(Ticks::from_seconds(start + f64::from(frame) / 60.0)));
    let slowest = positions.map(|position| timed(|| draw(&timeline, position))).fold(0.0, f64::max);
    let overlays = Overlays::of(path, &text.replacen("## Slide 1", "## Draft 1", 1));
    let save = timed(|| {
        let timeline = segue::compile(path, &Options { overlays, ..options }).timeline;
        draw(&timeline, timeline.at_stop(second));
    });
    [save, slowest]
}
