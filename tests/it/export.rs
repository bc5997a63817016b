//! Frames, video and GIF, read back by other programs.

use std::fs::{self, File};
use std::process::{Command, Output};

use serde_json::{Value as Json, json};

use crate::support::{Folder, Picture};

const MOVE: &str = "
    - create@a: {rect: 100, x: 50, fill: red}
    - morph@a: {star: 100, x: 350, with: $lin}
";
const TRANSLUCENT: &str = "
    size: 65x63
    background: none
    children: {a: {rect: 32, fill: '#2080ff', opacity: 0.6}}
    story: [{wait: 0.1s}]
";

#[track_caller]
pub fn succeeded(output: Output) -> Vec<u8> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Runs a program in the folder. The words of `line` are separated by spaces.
#[track_caller]
pub fn run(folder: &Folder, line: &str) -> Vec<u8> {
    let words: Vec<_> = line.split_whitespace().collect();
    succeeded(match words[0] {
        "segue" => folder.run(&words[1..]),
        program => Command::new(program).args(&words[1..]).current_dir(folder.path(".")).output().unwrap(),
    })
}

pub fn with_story(text: &str) -> Folder {
    let folder = Folder::default();
    folder.write_story(text);
    folder
}

fn probe(folder: &Folder, name: &str) -> Json {
    let report = run(folder, &format!("ffprobe -v error -count_frames -show_streams -of json {name}"));
    serde_json::from_slice::<Json>(&report).unwrap()["streams"][0].take()
}

fn pictures(raw: &[u8], width: usize, height: usize) -> Vec<Picture> {
    raw.chunks(width * height * 4).map(|rgba| Picture { width, rgba: rgba.to_vec() }).collect()
}

/// `input` ends with the file's name.
fn decoded(folder: &Folder, input: &str, width: usize, height: usize) -> Vec<Picture> {
    let output = "-vsync passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -";
    pictures(&run(folder, &format!("ffmpeg -v error {input} {output}")), width, height)
}

#[track_caller]
fn assert_close(got: [u8; 4], wanted: [u8; 4]) {
    assert!(got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 3), "{got:?} is not {wanted:?}");
}

#[test]
fn ranges_join_up_to_the_whole_with_its_holds() {
    let folder = with_story(
        "
        - create@a: {rect: 200x50, rotation: $(time * 40)}
        - set: {a.x: 0, with: 0.25s}
        - pause
        - pause
        - set: {a.y: 0, with: 0.5s}
        - pause
        - wait: 0.2s
        ",
    );
    let raw = |more: &str| run(&folder, &format!("segue export story.yaml -o - --fps 10 --size 40x40 {more}"));
    let (whole, count) = (raw(""), String::from_utf8(raw("--count")).unwrap());
    assert_eq!(count.trim(), (whole.len() / (40 * 40 * 4)).to_string());
    assert_eq!(whole, ["..4", "4..17", "17..18", "18..999"].map(|range| raw(&format!("--frames {range}"))).concat());
    assert_eq!(raw("--hold 0 --count"), b"11\n");
}

#[test]
fn wrong_usage_is_explained() {
    let folder = with_story(MOVE);
    for (arguments, status, message) in [
        ("-o a.avi", 2, ".mp4"),
        ("-o a.png", 2, "%04d"),
        ("-o - --frames 5..5", 2, "0..600"),
        ("-o a.pdf --frames 0..5", 2, "cannot split"),
        ("-o - --frames 61..70", 1, "the last is 60"),
    ] {
        let output = folder.command(&["export", "story.yaml"]).args(arguments.split(' ')).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

#[test]
fn numbered_pictures_are_the_frames() {
    let folder = with_story(MOVE);
    run(&folder, "segue export story.yaml -o new/frames/a%03d.png --fps 4 --frames 1..");
    assert_eq!(fs::read_dir(folder.path("new/frames")).unwrap().count(), 4);
    assert!(Picture::open(&folder.path("new/frames/a002.png")) == folder.story(MOVE).frame(0.5));
}

#[test]
fn video_is_tagged_and_comes_back_in_the_colours_of_the_story() {
    let folder = with_story("size: 65x63\nbackground: '#38bdf8'\nstory: [{wait: 0.5s}]");
    for (name, renderer) in [("a.mp4", "cpu"), ("b.mp4", "gpu"), ("c.webm", "cpu"), ("d.mov", "cpu")] {
        run(&folder, &format!("segue export story.yaml -o {name} --fps 10 --renderer {renderer}"));
        let stream = probe(&folder, name);
        let facts = ["width", "height", "nb_read_frames", "color_space", "color_primaries"].map(|key| &stream[key]);
        assert_eq!(json!(facts), json!([66, 64, "6", "bt709", "bt709"]), "{name}");
        assert!(stream["tags"]["alpha_mode"].is_null() && !stream["pix_fmt"].to_string().contains("yuva"), "{name}");
        let last = decoded(&folder, &format!("-i {name}"), 66, 64).pop().unwrap();
        [(0, 0), (65, 63)].into_iter().for_each(|(x, y)| assert_close(last.pixel(x, y), [0x38, 0xbd, 0xf8, 255]));
    }
}

#[test]
fn video_moves_as_the_story_does() {
    let folder = with_story(MOVE);
    run(&folder, "segue export story.yaml -o a.mp4 --fps 10");
    let frames = decoded(&folder, "-i a.mp4", 400, 400);
    let story = folder.story(MOVE);
    assert_eq!(frames.len(), 11);
    frames.iter().zip(0..).for_each(|(frame, index)| frame.resembles(&story.frame(f64::from(index) / 10.0)));
}

#[test]
fn alpha_is_straight_where_the_format_has_it() {
    let folder = with_story(TRANSLUCENT);
    for (name, decoder) in [("a.webm", "-c:v libvpx-vp9"), ("a.mov", "")] {
        run(&folder, &format!("segue export story.yaml -o {name} --fps 10"));
        let first = &decoded(&folder, &format!("{decoder} -i {name}"), 66, 64)[0];
        assert_close(first.pixel(32, 32), [0x20, 0x80, 0xff, 153]);
        assert_eq!(first.pixel(2, 2)[3], 0);
    }
    run(&folder, "segue export story.yaml -o a.mp4 --fps 10");
    assert_close(decoded(&folder, "-i a.mp4", 66, 64)[0].pixel(32, 32), [19, 77, 153, 255]);
}

#[test]
fn a_background_that_clears_for_a_while_gets_alpha() {
    let slides = "[{slide@a: {}}, {slide@b: {background: none}}, {slide@c: {}}]";
    let folder = with_story(&format!("size: 16x16\nstory: {slides}"));
    run(&folder, "segue export story.yaml -o a.mov --fps 2");
    assert!(probe(&folder, "a.mov")["pix_fmt"].to_string().contains("yuva"));
}

#[test]
fn a_gif_is_the_frames_with_its_flat_colours_exact() {
    let folder = with_story(MOVE);
    run(&folder, "segue export story.yaml -o a.gif --fps 10");
    let drawn = pictures(&run(&folder, "segue export story.yaml -o - --fps 10"), 400, 400);
    let shown = decoded(&folder, "-i a.gif", 400, 400);
    assert_eq!(shown.len(), 11);
    for (shown, drawn) in shown.iter().zip(&drawn) {
        assert_eq!(shown.differing(drawn, 12), 0);
        assert!(shown.differing(drawn, 0) < 400);
    }
}

#[test]
fn a_looping_gif_lasts_its_loop_and_leaves_no_trail() {
    let folder = with_story(
        "size: 90x20\nbackground: none\nloop: 1s\nchildren: {a: {rect: 10, x: $(5 + time * 60), fill: red}}",
    );
    run(&folder, "segue export story.yaml -o a.gif --fps 30");
    let mut decoder = gif::Decoder::new(File::open(folder.path("a.gif")).unwrap()).unwrap();
    let delays: Vec<_> = std::iter::from_fn(|| Some(decoder.read_next_frame().unwrap()?.delay)).collect();
    assert_eq!((delays.len(), delays.iter().sum(), decoder.repeat()), (30, 100_u16, gif::Repeat::Infinite));
    let last = decoded(&folder, "-i a.gif", 90, 20).pop().unwrap();
    assert_eq!((last.pixel(63, 10), last.pixel(50, 10)[3]), ([255, 0, 0, 255], 0));
}

#[test]
fn the_manuals_recipe_splits_and_joins() {
    let folder = Folder::default();
    let story = "size: 64x32\nchildren: {a: {rect: 16, x: 0}}\nstory: [{set: {a.x: 64, with: 21s}}]";
    folder.file("talk.yaml", story);
    let manual = include_str!("../../docs/export.md");
    let recipe = manual.split("```").find(|block| block.starts_with("sh\nmachines=")).unwrap();
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_segue")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-ec", &recipe["sh".len()..]]).current_dir(folder.path(".")).env("HOME", folder.path("."));
    succeeded(shell.env("PATH", path).output().unwrap());

    let stream = probe(&folder, "talk.mp4");
    assert_eq!([&stream["nb_read_frames"], &stream["avg_frame_rate"]], ["1261", "60/1"]);
    let drawn = pictures(&run(&folder, "segue export talk.yaml -o -"), 64, 32);
    let joined = decoded(&folder, "-i talk.mp4", 64, 32);
    assert!(joined.iter().zip(&drawn).all(|(joined, drawn)| joined.differing(drawn, 100) == 0));
}
