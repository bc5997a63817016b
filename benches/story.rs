//! Compiling stories, and sampling and painting their frames, without drawing them.

use std::fmt::Write;

use divan::Bencher;
use segue::compile::{Options, compile};
use segue::display::DisplayList;
use segue::motion::Ticks;
use segue::render::{Backend, Renderer};
use segue::scene::{self, MorphCache, Viewport};
use segue::source::Overlays;
use segue::timeline::Timeline;

const SIZES: [usize; 2] = [1_000, 10_000];

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    divan::main();
}

fn compiled(text: &str) -> Timeline {
    let path = "story.yaml".as_ref();
    let story = compile(path, &Options { overlays: Overlays::of(path, text), ..Options::default() });
    story.report.print();
    assert!(!story.report.has_errors());
    story.timeline
}

/// Times frames from the first `span` seconds after `start`, with the alignments already made, as they are in play.
fn frames(bencher: Bencher, text: &str, start: f64, span: f64) {
    frames_into(bencher, text, start, span, drop);
}

fn frames_into(bencher: Bencher, text: &str, start: f64, span: f64, mut sink: impl FnMut(DisplayList)) {
    let (timeline, mut cache, mut frame) = (compiled(text), MorphCache::default(), 0);
    let mut next = || {
        frame = frame % 59 + 1;
        let position = timeline.at(Ticks::from_seconds(start + span * f64::from(frame) / 60.0));
        sink(divan::black_box(scene::paint(&timeline, &position, Viewport { width: 1920, height: 1080 }, &mut cache)));
    };
    next();
    bencher.bench_local(next);
}

/// A story that creates `count` sprites all over the canvas and then acts on each, written out in full.
fn crowd(count: usize, sprite: &str, action: &str) -> String {
    (0..count).fold("- create@n: {value: 0}\n- set: {n.value: 1, with: 1s}\n".to_owned(), |mut text, index| {
        let (x, y) = (index * 37 % 1280, index * 101 % 720);
        writeln!(text, "- create@s{index}: {{{sprite}, x: {x}, y: {y}}}").unwrap();
        writeln!(text, "- {}", action.replace("NAME", &format!("s{index}"))).unwrap();
        text
    })
}

const MORPH: (&str, &str) = ("circle: 20, fill: red, stroke: white", "morph@NAME: {star: 24, with: 1s}");

#[divan::bench(args = [5_000, 50_000], sample_count = 5)]
fn compile_morphs(bencher: Bencher, count: usize) {
    let text = crowd(count, MORPH.0, MORPH.1);
    bencher.bench_local(|| compiled(&text));
}

#[divan::bench(args = SIZES)]
fn morphs(bencher: Bencher, count: usize) {
    frames(bencher, &crowd(count, MORPH.0, MORPH.1), 0.0, 1.0);
}

/// All of a GPU frame that falls to the CPU: sampling, painting, planning and encoding.
#[divan::bench(args = SIZES)]
fn morphs_encoded(bencher: Bencher, count: usize) {
    let mut renderer = Renderer::new(Backend::Gpu).unwrap();
    frames_into(bencher, &crowd(count, MORPH.0, MORPH.1), 0.0, 1.0, |list| assert!(renderer.encode(&list).is_some()));
}

#[divan::bench(args = SIZES)]
fn still_sprites_encoded(bencher: Bencher, count: usize) {
    let mut renderer = Renderer::new(Backend::Gpu).unwrap();
    frames_into(bencher, &crowd(count, MORPH.0, "wait: 0"), 0.0, 1.0, |list| assert!(renderer.encode(&list).is_some()));
}

#[divan::bench(args = SIZES)]
fn still_sprites(bencher: Bencher, count: usize) {
    frames(bencher, &crowd(count, MORPH.0, "wait: 0"), 0.0, 1.0);
}

#[divan::bench(args = SIZES)]
fn still_sprites_under_a_moving_camera(bencher: Bencher, count: usize) {
    let text = crowd(count, MORPH.0, "wait: 0") + "- set: {camera.x: 700, camera.zoom: 0.8, with: 1s}";
    frames(bencher, &text, 0.0, 1.0);
}

/// Each sprite is placed by the one before it.
#[divan::bench(args = ["x: $(PREVIOUS.x + 0.1)", "below: PREVIOUS"], consts = SIZES)]
fn chain<const COUNT: usize>(bencher: Bencher, link: &str) {
    let create = |index: usize| {
        format!("- create@s{index}: {{rect: 4, {}}}\n", link.replace("PREVIOUS", &format!("s{}", index - 1)))
    };
    let links: String = (1..COUNT).map(create).collect();
    frames(bencher, &format!("- create@s0: {{rect: 4}}\n{links}- set: {{s0.x: 9, with: 1s}}"), 0.0, 1.0);
}

#[divan::bench(args = SIZES)]
fn trims(bencher: Bencher, count: usize) {
    let curve = "path: 'M0,0 C50,-80 120,80 200,0 S300,-50 400,40', stroke: white, trimEnd: 0";
    frames(bencher, &crowd(count, curve, "set@NAME: {trimEnd: 1, with: 1s}"), 0.0, 1.0);
}

#[divan::bench(args = ["resize", "scale", "clip", "none"], consts = SIZES)]
fn layer_morphs<const COUNT: usize>(bencher: Bencher, sizing: &str) {
    let morph = format!("morph@NAME: {{layer: 40, children: {{a: {{star: 30}}}}, sizing: {sizing}, with: 1s}}");
    frames(bencher, &crowd(COUNT, "layer: 20, children: {a: {rect: 9}}", &morph), 0.0, 1.0);
}

#[divan::bench(args = SIZES)]
fn live_expressions(bencher: Bencher, count: usize) {
    frames(bencher, &crowd(count, "rect: 9, rotation: $(sin(time) * 90 + n.value)", "wait: 0"), 0.0, 1.0);
}

#[divan::bench(args = SIZES)]
fn layout(bencher: Bencher, count: usize) {
    let text = format!(
        "- create@grid: {{layer: , layout: grid, columns: 100, gap: 2}}\n\
         - for@i: {{in: {count}, do: [{{create@grid.s$(i): {{rect: 6}}}}, {{set@grid.s$(i): {{w: 10, with: 1s}}}}]}}"
    );
    frames(bencher, &text, 0.0, 1.0);
}

#[divan::bench(args = ["outline", "cross-fade", "children"], consts = [10, 1_000])]
fn after_interruptions<const COUNT: usize>(bencher: Bencher, blend: &str) {
    let pair = match blend {
        "outline" => "{star: 200}, {heart: 300}",
        "cross-fade" => "{text: Hello}, {rect: 300}",
        _ => {
            "{layer: 200, children: {a: {star: 99}, b: {rect: 9}}}, {layer: 300, children: {a: {heart: 99}, c: {rect: 9}}}"
        }
    };
    let text = format!(
        "vars: {{pair: [{pair}]}}\nchildren: {{a: {{circle: 99}}}}\n\
         story: [{{for@i: {{in: {COUNT}, do: [{{wait: 0.25s}}, {{morph@a: '$(pair[i % 2])', with: 1s}}]}}}}]"
    );
    frames(bencher, &text, COUNT as f64 / 4.0, 0.25);
}

/// The last step, which shows the same whatever came before it.
#[divan::bench(args = [1, 10_000])]
fn last_of_steps(bencher: Bencher, count: usize) {
    let text = format!(
        "- create@hero: {{circle: 99}}\n\
         - for@i: {{in: {count}, do: [{{create@label: {{rect: 50, with: 1s}}}}, {{morph@hero: {{circle: 99}}}},\n\
         \x20   {{morph@hero: {{star: 200, with: 1s}}}}, pause, {{destroy: label}}]}}"
    );
    frames(bencher, &text, count as f64 - 1.0, 1.0);
}
