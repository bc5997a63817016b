//! What photos and SVG files cost: to load, to load again, and to show at 1080p on the CPU.

use std::io::Cursor;
use std::sync::LazyLock;

use divan::Bencher;
use image::{ImageFormat, Rgb, RgbImage};
use segue::compile::{Options, Story, compile};
use segue::motion::Ticks;
use segue::render::{Backend, Renderer};
use segue::scene::{self, MorphCache, Viewport};
use tempfile::TempDir;

const FRAMES: u32 = 60;

/// 24 megapixels, with enough detail to be as large as a camera's file.
static PHOTO: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let pixel = |x: u32, y: u32| Rgb([x / 24, y / 16, 100].map(|tone| (tone + x * y % 29) as u8));
    let mut file = Cursor::new(Vec::new());
    RgbImage::from_fn(6000, 4000, pixel).write_to(&mut file, ImageFormat::Jpeg).unwrap();
    file.into_inner()
});

fn main() {
    divan::main();
}

/// A story that shows one file, and changes it over a second.
fn folder(kind: &str, file: &[u8], change: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let story = format!("story:\n- create@a: {{{kind}: file, w: 1920}}\n- set@a: {{{change}, with: 1s}}");
    std::fs::write(folder.path().join("story.yaml"), story).unwrap();
    std::fs::write(folder.path().join("file"), file).unwrap();
    folder
}

fn load(folder: &TempDir) -> Story {
    reload(folder, &Options::default())
}

fn reload(folder: &TempDir, options: &Options) -> Story {
    let story = compile(&folder.path().join("story.yaml"), options);
    assert!(!story.report.has_errors());
    story
}

fn play(bencher: Bencher, folder: &TempDir) {
    let (timeline, mut renderer) = (load(folder).timeline, Renderer::new(Backend::Cpu).unwrap());
    let mut times = (0..FRAMES).map(|frame| Ticks::from_seconds(f64::from(frame) / f64::from(FRAMES))).cycle();
    bencher.bench_local(|| {
        let position = timeline.at(times.next().unwrap());
        let list = scene::paint(&timeline, &position, Viewport::of(&timeline), &mut MorphCache::default());
        renderer.render(&list).unwrap().len()
    });
}

/// A grid of cards.
fn diagram(count: u32, attributes: &str) -> Vec<u8> {
    let columns = count.isqrt();
    let card = |at| {
        let (x, y) = (at % columns * 16 + 2, at / columns * 9 + 2);
        format!(r#"<rect x="{x}" y="{y}" width="12" height="5" rx="1" fill="teal" {attributes}/>"#)
    };
    let (width, height, cards) = (columns * 16, columns * 9, (0..count).map(card).collect::<String>());
    let shadow = r#"<filter id="f"><feDropShadow dx="0" dy="0.2" stdDeviation="0.2"/></filter>"#;
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{shadow}{cards}</svg>"#).into()
}

#[divan::bench(sample_count = 10)]
fn load_a_new_photo(bencher: Bencher) {
    // Bytes after the end of a JPEG make it another file.
    let mut extra = 0;
    let changed = || {
        extra += 1;
        folder("image", &[PHOTO.clone(), vec![0; extra]].concat(), "x: 0")
    };
    bencher.with_inputs(changed).bench_local_refs(|folder| load(folder));
}

#[divan::bench]
fn reload_a_photo(bencher: Bencher) {
    let folder = folder("image", &PHOTO, "x: 0");
    let options = Options::default();
    reload(&folder, &options);
    bencher.bench_local(|| reload(&folder, &options));
}

#[divan::bench(args = ["x: 1000", "scale: 1.5"], sample_count = FRAMES, sample_size = 1)]
fn show_a_photo(bencher: Bencher, change: &str) {
    play(bencher, &folder("image", &PHOTO, change));
}

#[divan::bench(args = [1_000, 10_000], sample_count = FRAMES, sample_size = 1)]
fn zoom_into_vectors(bencher: Bencher, count: u32) {
    play(bencher, &folder("svg", &diagram(count, ""), "scale: 1.5"));
}

#[divan::bench(args = ["x: 1000", "scale: 1.5"], sample_count = FRAMES, sample_size = 1)]
fn show_filters(bencher: Bencher, change: &str) {
    play(bencher, &folder("svg", &diagram(16, r#"filter="url(#f)""#), change));
}
