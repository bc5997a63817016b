//! What text costs the first time that it is set, and in every frame and reload after that.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use divan::Bencher;
use segue::Resources;
use segue::assets::typeset::{Markup, Setting, formula, page};
use segue::compile::{Options, compile};
use segue::motion::Ticks;
use segue::scene::{self, MorphCache, Viewport};
use segue::timeline::Timeline;

const KINDS: [&str; 4] = ["text", "markdown", "code", "math"];

fn main() {
    divan::main();
}

/// About a slide's worth, which differs with `number`.
fn content(kind: &str, number: usize) -> Arc<str> {
    let (line, count) = match kind {
        "text" => ("The quick brown fox jumps over the lazy dog.\n", 12),
        "markdown" => ("- The **quick** brown `fox` jumps over $x^2$ dogs.\n", 12),
        "code" => ("let total = items.iter().map(|item| item.price * 2).sum();\n", 20),
        _ => (r"\frac{-b \pm \sqrt{b^2 - 4ac}}{2a} + ", 3),
    };
    format!("{}{number}", line.repeat(count)).into()
}

fn set(kind: &str, content: &Arc<str>, resources: &Resources) -> usize {
    let markup = match kind {
        "text" => Markup::Plain,
        "markdown" => Markup::Markdown,
        "code" => Markup::Code(segue::assets::typeset::Listing {
            language: "rust".into(),
            has_numbers: true,
            ..Default::default()
        }),
        _ => return formula(content, &Default::default(), resources).unwrap().page.marks.len(),
    };
    page(content, &markup, &Setting::default(), resources).marks.len()
}

#[divan::bench(args = KINDS)]
fn set_new(bencher: Bencher, kind: &str) {
    static NEXT: AtomicUsize = AtomicUsize::new(2);
    let resources = Resources::default();
    bencher
        .with_inputs(|| content(kind, NEXT.fetch_add(1, Ordering::Relaxed)))
        .bench_refs(|text| set(kind, text, &resources));
}

#[divan::bench(args = KINDS)]
fn set_again(bencher: Bencher, kind: &str) {
    let text = content(kind, 0);
    let resources = Resources::default();
    set(kind, &text, &resources);
    bencher.bench(|| set(kind, &text, &resources));
}

/// A story that grows its font for one second, and morphs for another.
fn story_file(kind: &str) -> tempfile::NamedTempFile {
    let [old, new] = [0, 1].map(|number| serde_json::json!(*content(kind, number)));
    let language = if kind == "code" { ", language: rust" } else { "" };
    let file = tempfile::Builder::new().suffix(".yaml").tempfile().unwrap();
    let story = format!(
        "- create@a: {{{kind}: {old}, fontSize: 20{language}}}\n- set: {{a.fontSize: 24, with: 1s}}\n- wait: a\n\
         - morph@a: {{{kind}: {new}, with: 1s}}"
    );
    std::fs::write(&file, story).unwrap();
    file
}

fn paint_at(bencher: Bencher, kind: &str, seconds: f64) {
    let timeline = compile(story_file(kind).path(), &Options::default()).timeline;
    let (position, mut cache) = (timeline.at(Ticks::from_seconds(seconds)), MorphCache::default());
    bencher.bench_local(|| scene::paint(&timeline, &position, Viewport::of(&timeline), &mut cache));
}

#[divan::bench(args = KINDS)]
fn paint_while_the_font_grows(bencher: Bencher, kind: &str) {
    paint_at(bencher, kind, 0.5);
}

#[divan::bench(args = KINDS)]
fn paint_in_a_morph(bencher: Bencher, kind: &str) {
    paint_at(bencher, kind, 1.5);
}

#[divan::bench(args = KINDS)]
fn reload(bencher: Bencher, kind: &str) {
    let file = story_file(kind);
    let options = Options::default();
    bencher.bench_local(|| compile(file.path(), &options));
}

const LARGE_MORPHS: [&str; 4] = ["2000 words edited", "2000 words replaced", "300 lines edited", "20000 words edited"];

/// A morph of a long text in a small font, so that most of it is on screen. An edit changes about a word in thirty.
fn large_morph(name: &str) -> Timeline {
    let [count, unit, change] = name.split(' ').collect::<Vec<_>>()[..] else { unreachable!() };
    let count: u64 = count.parse().unwrap();
    let word = |seed: u64| format!("w{:x}", (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) % (2 << (seed % 13)));
    let text = |is_new: bool| {
        let is_gone = |at: &u64| at % 61 == if is_new { 7 } else { 40 };
        let seeds = (0..count).filter(|at| !is_gone(at));
        let seeds = seeds.map(|at| if is_new && change == "replaced" { at + count } else { at });
        let line = |at| {
            format!("let {} = {}.get({at}, {});\n", word(at), word(at + 1), word(at + u64::from(is_new && at % 9 == 0)))
        };
        let prose = |at| word(at) + if at % 100 == 99 { "\n" } else { " " };
        serde_json::json!(seeds.map(|at| if unit == "lines" { line(at) } else { prose(at) }).collect::<String>())
    };
    let (kind, look) =
        if unit == "lines" { ("code", "language: rust, fontSize: 2") } else { ("text", "w: 1200, fontSize: 9") };
    let file = tempfile::Builder::new().suffix(".yaml").tempfile().unwrap();
    let [old, new] = [false, true].map(text);
    let story = format!("- create@a: {{{kind}: {old}, {look}}}\n- morph@a: {{{kind}: {new}, {look}, with: 1s}}");
    std::fs::write(&file, story).unwrap();
    compile(file.path(), &Options::default()).timeline
}

fn paint_under_way(timeline: &Timeline) -> segue::DisplayList {
    let position = timeline.at(Ticks::from_seconds(0.6));
    scene::paint(timeline, &position, Viewport::of(timeline), &mut MorphCache::default())
}

/// The first frame, which pairs the words and plans their ways.
#[divan::bench(args = LARGE_MORPHS, sample_count = 10, sample_size = 1)]
fn plan_a_large_morph(bencher: Bencher, name: &str) {
    bencher.with_inputs(|| large_morph(name)).bench_local_refs(|timeline| paint_under_way(timeline));
}

#[divan::bench(args = LARGE_MORPHS)]
fn paint_a_large_morph(bencher: Bencher, name: &str) {
    let timeline = large_morph(name);
    paint_under_way(&timeline);
    bencher.bench_local(|| paint_under_way(&timeline));
}
