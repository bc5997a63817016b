//! `video`, and animated images.

use std::process::Command;
use std::time::{Duration, Instant};

use segue::compile::{Options, compile};
use segue::motion::Ticks;
use segue::player::{Playback, Reload, Revision, StartAt, WindowRole, WindowView};
use segue::render::{Backend, Graphics, Renderer};
use segue::scene::{self, MorphCache, Viewport};
use segue::timeline::{Position, StopIndex};

use crate::support::{BLACK, BLUE, Folder, Picture, RED, Story, WHITE, assert_near, eventually, ffmpeg};

const LIME: [u8; 3] = [0, 255, 0];

/// Makes a grey clip of three seconds, whose frame n has the level 8n. `output` is the options and the name.
pub fn counter(folder: &Folder, output: &str) {
    folder.bytes("levels", (0..30).flat_map(|frame| [8 * frame; 64 * 48]).collect::<Vec<u8>>());
    ffmpeg(folder, &format!("-f rawvideo -pix_fmt gray -s 64x48 -r 10 -i levels -pix_fmt yuv420p {output}"));
}

/// The frame of a counter that fills the canvas.
fn number(picture: &Picture) -> usize {
    (usize::from(picture.pixel(200, 200)[1]) + 4) / 8
}

pub fn held(story: &Story, stop: usize, seconds: f64) -> Position {
    let mut position = story.at_stop(stop);
    position.holds.add(StopIndex(stop), Ticks::from_seconds(seconds));
    position
}

fn number_at(story: &Story, position: &Position) -> usize {
    number(&story.picture(position, Backend::Cpu))
}

#[test]
fn a_seek_finds_the_exact_frame_in_each_format() {
    // These are too large to be decoded whole.
    let large = "-vf scale=800:600";
    let uneven = "-vf scale=800:600,setpts=(N+N*N/10)/10/TB -vsync 0";
    let even_times = [(2.55, 25), (0.15, 1), (1.0, 10), (1.09, 10), (4.5, 29)];
    let uneven_times = [(2.0, 10), (1.99, 9), (6.8, 21)];
    for (name, options, times) in [
        ("a.mp4", format!("{large} -preset ultrafast -g 8 -bf 3 -x264-params open-gop=1"), &even_times[..]),
        ("late.mkv", format!("{large} -preset ultrafast -g 8 -output_ts_offset 5"), &even_times[..3]),
        ("a.ts", format!("{large} -c:v libx264 -preset ultrafast -bf 2"), &even_times[..2]),
        ("uneven.mov", format!("{uneven} -preset ultrafast -g 8 -bf 2"), &uneven_times[..]),
    ] {
        let folder = Folder::default();
        counter(&folder, &format!("{options} {name}"));
        let story = folder.story(&format!("- create@v: {{video: {name}, w: 400}}\n- wait: 9s"));
        for (time, frame) in times {
            assert_eq!(number(&story.frame(*time)), *frame, "{name} at {time}");
        }
    }
}

#[test]
fn a_clip_that_was_trimmed_without_encoding_starts_at_its_cut() {
    let folder = Folder::default();
    counter(&folder, "-g 30 -bf 2 -crf 5 whole.mp4");
    ffmpeg(&folder, "-ss 1 -i whole.mp4 -c copy a.mp4");
    let story = folder.story("- create@v: {video: a.mp4, w: 400}\n- wait: v");
    assert_eq!([0.0, 0.55, 2.0].map(|time| number(&story.frame(time))), [10, 15, 29]);
    assert_near(story.0.timeline.duration.seconds(), 2.0, 0.01);
}

#[test]
fn frames_at_thirty_a_second_are_not_late_in_matroska() {
    let folder = Folder::default();
    counter(&folder, "-vf settb=1/30,setpts=N -r 30 -crf 5 a.mkv");
    let story = folder.story("- create@v: {video: a.mkv, w: 400}\n- wait: 1s");
    assert_eq!([1, 2, 5].map(|frame| number(&story.frame(f64::from(frame) / 30.0))), [1, 2, 5]);
}

#[test]
fn from_to_speed_and_loop_pick_the_frames() {
    let folder = Folder::default();
    counter(&folder, "-crf 5 a.mp4");
    let numbers = |fields: &str| {
        let story = folder.story(&format!("- create@v: {{video: a.mp4, w: 400, {fields}}}\n- wait: 5s"));
        [0.0, 0.26, 0.76].map(|time| number(&story.frame(time)))
    };
    assert_eq!(numbers("from: 1s, to: 2s, speed: 2, loop: true"), [10, 15, 15]);
    assert_eq!(numbers("from: '0:01', to: 1500ms"), [10, 12, 14]);
    for fields in ["from: 3s", "from: 2s, to: 1s", "speed: 0", "to: '1:x'"] {
        assert_eq!(
            folder.attempt(&format!("- create@v: {{video: a.mp4, {fields}}}")).codes(),
            ["bad-value"],
            "{fields}"
        );
    }
}

#[test]
fn a_clip_runs_on_in_a_hold_unless_a_wait_names_it() {
    let folder = Folder::default();
    counter(&folder, "-crf 5 a.mp4");
    let runs_on = |story: &Story, seconds| {
        let (timeline, cache) = (&story.0.timeline, MorphCache::default());
        scene::paint_keeping(timeline, &held(story, 0, seconds), Viewport::of(timeline), &cache).runs_on
    };
    let free = folder.story("- create@v: {video: a.mp4, w: 400}\n- pause\n- wait: all\n- wait: 1s");
    assert_eq!((number_at(&free, &held(&free, 0, 1.25)), free.0.timeline.duration.seconds()), (12, 1.0));
    assert_eq!([runs_on(&free, 2.9), runs_on(&free, 3.0)], [true, false]);
    let awaited = folder.story("- create@v: {video: a.mp4, w: 400}\n- pause\n- wait: v");
    assert_eq!((number_at(&awaited, &held(&awaited, 0, 1.25)), awaited.0.timeline.duration.seconds()), (0, 3.0));
    assert!(!runs_on(&awaited, 1.0));
}

#[test]
fn a_clip_plays_on_across_slides_and_starts_again_when_it_changes() {
    let folder = Folder::default();
    counter(&folder, "-crf 5 a.mp4");
    let story = folder.story(
        "- slide: {with: $lin, children: {v: {video: a.mp4, w: 400}}}
- slide: {with: $lin, children: {v: {video: a.mp4, w: 300}}}
- pause
- set: {v.from: 0.5s}
- wait: 1s",
    );
    assert_eq!([1.55, 1.95, 2.35].map(|time| number(&story.frame(time))), [15, 19, 8]);
}

#[test]
fn a_clip_in_a_looping_file_starts_again_only_if_the_loop_makes_it() {
    let folder = Folder::default();
    counter(&folder, "-crf 5 a.mp4");
    folder.file("child.yaml", "loop: 1s\nchildren: {v: {video: a.mp4, w: 400}}\nstory: [{wait: 1s}]");
    folder.file("made.yaml", "loop: 1s\nstory: [{create@v: {video: a.mp4, w: 400}}]");
    for (file, frame) in [("child", 22), ("made", 2)] {
        let story = folder.story(&format!("- create@a: {{./{file}.yaml: }}\n- pause\n- wait: 1s"));
        assert_eq!(number_at(&story, &held(&story, 0, 2.25)), frame, "{file}");
    }
}

#[test]
fn clips_come_upright_and_in_their_colours() {
    let tags = |matrix, primaries, transfer| {
        format!("-colorspace {matrix} -color_primaries {primaries} -color_trc {transfer}")
    };
    let hlg =
        "format=gbrp,zscale=pin=bt709:tin=bt709:min=gbr:rin=pc:p=bt2020:t=bt709:m=bt2020nc:r=tv,format=yuv420p10le";
    for (name, options) in [
        ("709.mp4", format!("-vf scale=out_color_matrix=bt709,format=yuv420p {}", tags("bt709", "bt709", "bt709"))),
        ("601.mp4", "-vf format=yuv420p".to_owned()),
        ("full.mp4", "-vf format=yuvj420p".to_owned()),
        ("odd.webm", "-vf scale=63:47,format=yuv420p".to_owned()),
        ("444.mp4", "-vf format=yuv444p".to_owned()),
        ("wide.mp4", format!("-vf {hlg} {}", tags("bt2020nc", "bt2020", "bt709"))),
        ("a.mov", "-c:v prores".to_owned()),
    ] {
        let folder = Folder::default();
        ffmpeg(&folder, &format!("-f lavfi -i color=0x20c040:s=64x48:d=0.1,format=rgb24 {options} {name}"));
        folder.story(&format!("- create@v: {{video: {name}}}")).frame(0.0).shows(200, 200, [0x20, 0xc0, 0x40]);
    }
    let folder = Folder::default();
    ffmpeg(
        &folder,
        "-f lavfi -i color=red:s=32x64:d=0.1[a];color=blue:s=32x64:d=0.1[b];[a][b]hstack,setsar=2 flat.mp4",
    );
    let has_new_option = Command::new("ffmpeg").args(["-h", "full"]).output().unwrap().stdout;
    let turn = match String::from_utf8_lossy(&has_new_option).contains("-display_rotation") {
        true => "-display_rotation 90 -i flat.mp4 -c copy",
        false => "-i flat.mp4 -c copy -metadata:s:v rotate=90",
    };
    ffmpeg(&folder, &format!("{turn} a.mp4"));
    let picture = folder.story("- create@v: {video: a.mp4}").frame(0.0);
    assert_eq!(picture.shows(200, 150, BLUE).shows(200, 250, RED).ink_box(), [168, 136, 232, 264]);
}

#[test]
fn a_clip_keeps_its_transparency() {
    for (name, codec) in [("a.webm", "libvpx-vp9 -pix_fmt yuva420p"), ("a.mov", "prores_ks -pix_fmt yuva444p10le")] {
        let folder = Folder::default();
        ffmpeg(&folder, &format!("-f lavfi -i color=red@0.5:s=64x64:d=0.1,format=rgba -c:v {codec} {name}"));
        let story = folder.story(&format!("- create@a: {{rect: 99, fill: blue}}\n- create@v: {{video: {name}}}"));
        story.frame(0.0).shows(200, 200, [127, 0, 128]);
    }
}

#[test]
fn an_animated_image_plays_as_often_as_its_file_says() {
    let frames = "-f lavfi -i color=red:s=16x16:r=2:d=0.5[a];color=lime:s=16x16:r=2:d=0.5[b];[a][b]concat";
    for (name, options, third) in [
        ("a.gif", "-loop 0", RED),
        ("once.gif", "-loop -1", LIME),
        ("a.png", "-f apng -plays 0", RED),
        ("once.png", "-f apng -plays 1", LIME),
        ("a.webp", "-c:v libwebp -lossless 1 -loop 0", RED),
    ] {
        let folder = Folder::default();
        ffmpeg(&folder, &format!("{frames} {options} {name}"));
        let story = folder.story(&format!("- create@i: {{image: {name}, w: 400}}\n- pause\n- wait: 1s"));
        for (seconds, color) in [(0.0, RED), (0.7, LIME), (1.2, third)] {
            assert!(story.picture(&held(&story, 0, seconds), Backend::Cpu).has(200, 200, color), "{name} at {seconds}");
        }
    }
}

#[test]
fn a_file_that_is_no_whole_clip_is_an_error_at_its_name() {
    let folder = Folder::default();
    counter(&folder, "-movflags +faststart -crf 1 a.mp4");
    for name in ["b.mp4", "a.mkv", "a.gif", "a.ts"] {
        ffmpeg(&folder, &format!("-i a.mp4 {name}"));
    }
    for name in ["a.mp4", "b.mp4", "a.mkv", "a.gif"] {
        let bytes = std::fs::read(folder.path(name)).unwrap();
        folder.bytes(&format!("cut-{name}"), &bytes[..bytes.len() * 9 / 10 - 20]);
    }
    folder.file("list.mp4", "ffconcat version 1.0\nfile a.mp4");
    folder.file("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\na.ts\n#EXT-X-ENDLIST");
    folder.bytes("empty.mp4", "");
    ffmpeg(&folder, "-f lavfi -i sine=d=0.1 a.wav");
    for (sprite, message) in [
        ("video: cut-a.mp4", "is cut short"),
        ("video: cut-a.mkv", "is cut short"),
        ("video: cut-b.mp4", "`"),
        ("image: cut-a.gif", "is damaged"),
        ("video: list.mp4", "in a format that Segue reads"),
        ("video: list.m3u8", "in a format that Segue reads"),
        ("video: empty.mp4", "empty.mp4`"),
        ("video: a.wav", "has no pictures"),
        ("sound: a.mp4", "has no sound"),
        ("video: gone.mp4", "there is no file"),
        ("video: 'data:video/mp4;base64,AAAA'", "cannot be a `data:` URL"),
    ] {
        let error = folder.attempt(&format!("- create@v: {{{sprite}}}")).error();
        assert!(error["message"].as_str().unwrap().contains(message) && error["column"] == 21, "{sprite}: {error}");
    }
    let elsewhere = Folder::default();
    let story = elsewhere.attempt(&format!("- create@v: {{video: {}}}", folder.path("a.mp4").display()));
    assert_eq!(story.codes(), ["outside-root"]);
    folder.write_story("- create@v: {video: a.mp4}");
    let output = folder.command(&["check", "story.yaml"]).env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("apt install ffmpeg"));
}

#[test]
fn damage_inside_a_clip_fails_an_export_and_only_warns_a_window() {
    let folder = Folder::default();
    ffmpeg(&folder, "-f lavfi -i testsrc2=s=160x120:r=10:d=3 -g 30 -bf 0 -movflags +faststart a.mp4");
    let mut bytes = std::fs::read(folder.path("a.mp4")).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle..middle + 3000].fill(0);
    folder.bytes("a.mp4", bytes);
    let story = folder.story("- create@v: {video: a.mp4, w: 400}\n- wait: v");
    let output = folder.run(&["export", "story.yaml", "-o", "out.gif", "--size", "16x16"]);
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("a.mp4` cannot be decoded")
            && !folder.path("out.gif").exists()
    );
    let (warn, warnings) = std::sync::mpsc::channel();
    let mut window =
        Renderer::with(Graphics::for_windows(Backend::Cpu, move |message| _ = warn.send(message))).unwrap();
    let timeline = &story.0.timeline;
    let list = scene::paint(timeline, &timeline.end(), Viewport::of(timeline), &mut MorphCache::default());
    eventually("a warning", || window.render(&list).is_ok() && warnings.try_recv().is_ok());
}

#[test]
fn a_window_shows_an_earlier_frame_until_the_right_one_comes() {
    let folder = Folder::default();
    counter(&folder, "-vf scale=800:600 -preset ultrafast a.mp4");
    let story = folder.story("- create@v: {video: a.mp4, w: 400}\n- wait: v");
    let mut window = Renderer::with(Graphics::for_windows(Backend::Cpu, drop)).unwrap();
    let mut shown = |time| {
        let timeline = &story.0.timeline;
        let list = scene::paint(timeline, &story.at(time), Viewport::of(timeline), &mut MorphCache::default());
        number(&Picture { width: 400, rgba: window.render(&list).unwrap().to_vec() })
    };
    eventually("frame 25", || shown(2.5) == 25);
    eventually("frame 5", || {
        let frame = shown(0.5);
        assert!(frame == 25 || frame == 5, "{frame}");
        frame == 5
    });
}

#[test]
fn a_save_neither_restarts_a_clip_nor_probes_it_again() {
    let folder = Folder::default();
    counter(&folder, "-crf 5 a.mp4");
    let options = Options::default();
    let slide = "- slide@clip: {with: 0s, children: {v: {video: a.mp4, w: 400}}}\n- slide: {}";
    let load = |text: &str| Revision::new(compile(&folder.write_story(text), &options));
    let (first, second) = (load(slide), load(&format!("- slide@new: {{}}\n{slide}")));
    let media = [&first, &second].map(|revision| std::sync::Arc::as_ptr(&revision.timeline.runs[0].excerpt.media));
    assert_eq!(media[0], media[1]);
    let viewport = Viewport { width: 400, height: 400 };
    let view = WindowView { role: WindowRole::Alone, viewport, scale: 1.0, latency: Duration::ZERO };
    let (mut playback, began) = (Playback::new(first, StartAt::Beginning, false), Instant::now());
    playback.paint(view, began);
    let later = began + Duration::from_millis(1550);
    playback.reload(Reload { revision: second, saved: None }, later);
    let rgba = Renderer::new(Backend::Cpu).unwrap().render(&playback.paint(view, later).list).unwrap().to_vec();
    assert_eq!(number(&Picture { width: 400, rgba }), 15);
}

#[test]
fn an_export_holds_for_a_clip_and_its_parts_are_those_of_the_whole() {
    let folder = Folder::default();
    counter(&folder, "-vf scale=800:600 -preset ultrafast -bf 2 a.mp4");
    folder.story("- create@v: {video: a.mp4, w: 400}\n- pause\n- set: {v.x: 0, with: $lin}");
    let raw = |frames| {
        folder.run(&["export", "story.yaml", "-o", "-", "--fps", "5", "--size", "8x8", "--frames", frames]).stdout
    };
    assert_eq!(raw("0..").len(), (15 + 5 + 1) * 8 * 8 * 4);
    assert!([raw("0..7"), raw("7..")].concat() == raw("0.."));
}

#[test]
fn a_page_shows_the_first_frame() {
    let folder = Folder::default();
    ffmpeg(&folder, "-f lavfi -i color=white:s=64x64:d=0.2[a];color=blue:s=64x64:d=2[b];[a][b]concat a.mp4");
    folder.story("- slide: {with: $lin, children: {v: {video: a.mp4, w: 200}}}");
    assert!(folder.run(&["export", "story.yaml", "-o", "a.pdf"]).status.success());
    let words = ["-png", "-singlefile", "-scale-to", "400", "a.pdf", "page"];
    assert!(Command::new("pdftoppm").current_dir(folder.path("")).args(words).status().unwrap().success());
    Picture::open(&folder.path("page.png")).shows(200, 200, WHITE).shows(50, 50, BLACK);
}
