//! What a chart of 100,000 rows costs once (reading, laying out) and in every frame.

use std::fmt::Write;
use std::path::PathBuf;

use divan::Bencher;
use segue::compile::{Options, compile};
use segue::motion::Ticks;
use segue::scene::{self, MorphCache, Viewport};
use segue::timeline::Timeline;
use tempfile::TempDir;

const KINDS: [&str; 5] = ["bar", "line", "area", "pie", "scatter"];

fn main() {
    divan::main();
}

/// A chart that grows in its first second, rests in the next, and then changes its series.
fn story(folder: &TempDir, kind: &str) -> PathBuf {
    let mut csv = String::from("t,a,b\n");
    for row in 0..100_000 {
        let wave = |period: f64| 50.0 + 40.0 * (f64::from(row) / period).sin() + f64::from(row * 7919 % 1000) / 100.0;
        writeln!(csv, "{row},{:.2},{:.2}", wave(5000.0), wave(9000.0)).unwrap();
    }
    std::fs::write(folder.path().join("rows.csv"), csv).unwrap();
    let create = format!("create@c: {{chart: rows.csv, kind: {kind}, series: a, enter: {{reveal: 0}}, with: 1s}}");
    let path = folder.path().join("story.yaml");
    std::fs::write(&path, format!("- {create}\n- wait: 2s\n- set: {{c.series: b, with: 1s}}")).unwrap();
    path
}

fn items(timeline: &Timeline, seconds: f64) -> usize {
    let position = timeline.at(Ticks::from_seconds(seconds));
    scene::paint(timeline, &position, Viewport::of(timeline), &mut MorphCache::default()).items.len()
}

#[divan::bench(args = KINDS, sample_count = 10)]
fn compile_and_first_frame(bencher: Bencher, kind: &str) {
    let folder = TempDir::new().unwrap();
    let path = story(&folder, kind);
    bencher.bench(|| items(&compile(&path, &Options::default()).timeline, 1.5));
}

fn frame(bencher: Bencher, kind: &str, seconds: f64) {
    let timeline = compile(&story(&TempDir::new().unwrap(), kind), &Options::default()).timeline;
    items(&timeline, seconds);
    bencher.bench_local(|| items(&timeline, seconds));
}

#[divan::bench(args = KINDS)]
fn frame_growing(bencher: Bencher, kind: &str) {
    frame(bencher, kind, 0.5);
}

#[divan::bench(args = KINDS)]
fn frame_at_rest(bencher: Bencher, kind: &str) {
    frame(bencher, kind, 1.5);
}

#[divan::bench(args = KINDS)]
fn frame_changing(bencher: Bencher, kind: &str) {
    frame(bencher, kind, 2.5);
}
