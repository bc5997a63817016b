//! What a flowchart costs once (reading, laying out) and in every frame.

use std::fmt::Write;
use std::path::PathBuf;

use divan::Bencher;
use segue::compile::{Options, compile};
use segue::motion::Ticks;
use segue::scene::{self, MorphCache, Viewport};
use segue::timeline::Timeline;
use tempfile::TempDir;

const NODES: [usize; 2] = [50, 500];

fn main() {
    divan::main();
}

/// A tree in which every fourth node has a second, labelled edge from an earlier one.
fn story(folder: &TempDir, nodes: usize) -> PathBuf {
    let mut source = String::from("flowchart TD\n");
    for node in 1..nodes {
        writeln!(source, "n{} --> n{node}[Service {node}]", (node - 1) / 3).unwrap();
        if node % 4 == 0 {
            writeln!(source, "n{} -->|calls| n{node}", node * 7919 % 13 * node / 13).unwrap();
        }
    }
    std::fs::write(folder.path().join("graph.mmd"), source).unwrap();
    let path = folder.path().join("story.yaml");
    std::fs::write(&path, "- create@d: {diagram: graph.mmd}").unwrap();
    path
}

fn items(timeline: &Timeline) -> usize {
    scene::paint(timeline, &timeline.at(Ticks::ZERO), Viewport::of(timeline), &mut MorphCache::default()).items.len()
}

#[divan::bench(args = NODES, sample_count = 10)]
fn compile_and_first_frame(bencher: Bencher, nodes: usize) {
    let folder = TempDir::new().unwrap();
    let path = story(&folder, nodes);
    bencher.bench(|| items(&compile(&path, &Options::default()).timeline));
}

#[divan::bench(args = NODES)]
fn frame(bencher: Bencher, nodes: usize) {
    let folder = TempDir::new().unwrap();
    let timeline = compile(&story(&folder, nodes), &Options::default()).timeline;
    bencher.bench_local(|| items(&timeline));
}
