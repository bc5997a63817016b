//! What an outline morph of words or an SVG costs in its first frame and in each later one, and what writing costs.

use divan::Bencher;
use segue::compile::{Options, compile};
use segue::motion::Ticks;
use segue::scene::{self, MorphCache, Viewport};
use segue::timeline::Timeline;

const MORPHS: [&str; 4] = ["word", "formula", "50 paths", "500 glyphs"];

fn main() {
    divan::main();
}

fn timeline(story: &str, svgs: &[String]) -> Timeline {
    let folder = tempfile::tempdir().unwrap();
    for (index, svg) in svgs.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index}.svg")), svg).unwrap();
    }
    let path = folder.path().join("story.yaml");
    std::fs::write(&path, story).unwrap();
    let story = compile(&path, &Options::default());
    assert!(!story.report.has_errors());
    story.timeline
}

/// Fifty leaves of several colours that overlap.
fn leaves(turn: u32) -> String {
    let leaf = |index: u32| {
        let (angle, hue, scale) = (index * turn, index * 47 % 360, 1.0 - f64::from(index) / 60.0);
        format!(
            "<path d='M0 0Q30 -25 50 0Q30 25 0 0Z' fill='hsl({hue},70%,60%)' transform='rotate({angle}) scale({scale})'/>"
        )
    };
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-50 -50 100 100'>{}</svg>",
        String::from_iter((0..50).map(leaf))
    )
}

fn morph(name: &str) -> Timeline {
    let (old, new) = match name {
        "word" => ("star: 320", "text: Hello, fontSize: 160".to_owned()),
        "formula" => ("circle: 320", r"math: '\frac{a + b}{\sqrt{c^2}}'".to_owned()),
        "50 paths" => ("svg: 0.svg, w: 600", "svg: 1.svg, w: 600".to_owned()),
        _ => ("circle: 600", format!("text: {}, w: 1200, pairing: outline", "segue ".repeat(100))),
    };
    timeline(&format!("- create@a: {{{old}}}\n- morph@a: {{{new}, with: 1s}}"), &[leaves(137), leaves(97)])
}

fn paint_halfway(timeline: &Timeline, cache: &mut MorphCache) -> usize {
    scene::paint(timeline, &timeline.at(Ticks::from_seconds(0.5)), Viewport::of(timeline), cache).items.len()
}

#[divan::bench(args = MORPHS, max_time = 1)]
fn first_frame(bencher: Bencher, name: &str) {
    let timeline = morph(name);
    bencher.bench(|| paint_halfway(&timeline, &mut MorphCache::default()));
}

#[divan::bench(args = MORPHS, max_time = 1)]
fn later_frame(bencher: Bencher, name: &str) {
    let (timeline, mut cache) = (morph(name), MorphCache::default());
    paint_halfway(&timeline, &mut cache);
    bencher.bench_local(|| paint_halfway(&timeline, &mut cache));
}

#[divan::bench(args = [2, 2000], max_time = 1)]
fn writing(bencher: Bencher, words: usize) {
    let text = format!("text: {}, w: 1200, revealBy: stroke", "segue ".repeat(words));
    let timeline = timeline(&format!("- create@a: {{{text}, enter: {{reveal: 0}}, with: 1s}}"), &[]);
    bencher.bench(|| paint_halfway(&timeline, &mut MorphCache::default()));
}
