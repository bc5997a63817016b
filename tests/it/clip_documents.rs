//! Clips and sounds in a web page and in a PPTX.
#![cfg(unix)]

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::browser::Browser;
use crate::export::run;
use crate::export_pptx::parts;
use crate::support::{BLUE, Folder, RED, WHITE, eventually, ffmpeg};

/// Makes `a.mp4`, which has a tone. It is red for a second, and then blue with a lime right half for one.
fn with_clip() -> Folder {
    let folder = Folder::default();
    let pictures = "color=red:s=64x64:r=5:d=1[a];color=blue:s=64x64:r=5:d=1,drawbox=x=32:c=lime:t=fill[b];[a][b]concat";
    ffmpeg(&folder, &format!("-f lavfi -i {pictures} -f lavfi -i sine=d=2 -metadata title=Secret a.mp4"));
    folder
}

/// How many pixels of all the frames of a video are lime, and whether it has sound.
fn lime_and_sound(folder: &Folder, video: &[u8]) -> (usize, bool) {
    assert!(!video.windows(6).any(|word| word == b"Secret"));
    folder.bytes("embedded.mp4", video);
    let pixels = ffmpeg(folder, "-i embedded.mp4 -pix_fmt rgb24 -f rawvideo -");
    let lime = pixels.chunks(3).filter(|pixel| pixel[1] > 200 && pixel[0] < 60).count();
    (lime, String::from_utf8(ffmpeg(folder, "-i embedded.mp4 -f framecrc -")).unwrap().contains("audio"))
}

#[test]
fn a_web_page_plays_a_clip_at_a_stop_or_in_story_time() {
    let folder = with_clip();
    folder.story(
        "size: 800x600
story:
  - slide: {with: 0s, children: {free: {video: a.mp4, w: 600}}}
  - slide: {with: 0s, background: white, children: {awaited: {video: a.mp4, w: 600}}}
  - pause
  - wait: awaited",
    );
    run(&folder, "segue export story.yaml -o deck.html --fps 5");
    // A browser's video is a little off in its colours.
    let shows = |browser: &mut Browser, color: [u8; 3]| {
        browser.picture().pixel(200, 300).iter().zip(color).all(|(got, wanted)| got.abs_diff(wanted) < 40)
    };
    let mut browser = Browser::chromium();
    browser.open(&folder.path("deck.html"), "");
    eventually("the clip to run on", || shows(&mut browser, BLUE));
    browser.press("ArrowRight");
    eventually("the first frame", || browser.picture().has(20, 300, WHITE));
    browser.wait_for("document.querySelectorAll('video').length === 1 && document.querySelector('video').paused");
    assert!(shows(&mut browser, RED));
    browser.press("End");
    eventually("the last frame", || shows(&mut browser, BLUE));
}

#[test]
fn a_web_page_holds_no_more_of_a_clip_than_it_shows() {
    let folder = with_clip();
    let embedded = |actions: &str| {
        folder.story(actions);
        run(&folder, "segue export story.yaml -o deck.html --fps 5");
        let page = std::fs::read_to_string(folder.path("deck.html")).unwrap();
        let (_, element) = page.split_once("<script class=\"clip\"").unwrap();
        lime_and_sound(&folder, &BASE64_STANDARD.decode(element.split(['>', '<']).nth(1).unwrap()).unwrap())
    };
    let cover = "- create@cover: {rect: 50x80, x: 220}";
    assert_eq!(embedded("- create@v: {video: a.mp4}"), (5 * 32 * 64, true));
    assert_eq!(embedded("- create@v: {video: a.mp4, to: 1s, volume: 0}"), (0, false));
    assert_eq!(embedded(&format!("- create@v: {{video: a.mp4}}\n{cover}")), (0, true));
    assert_eq!(embedded(&format!("- create@v: {{video: a.mp4}}\n- wait: 0.6s\n{cover}\n- wait: v")), (0, true));
}

#[test]
fn a_pptx_embeds_a_clip_once_and_starts_it_on_each_slide() {
    let folder = with_clip();
    let slide = |x| format!("- slide: {{children: {{v: {{video: a.mp4, x: {x}, loop: true}}}}}}\n");
    folder.story(&(slide(100) + &slide(300)));
    run(&folder, "segue export story.yaml -o deck.pptx");
    let slides = parts(&folder, "ppt/slides/slide");
    assert!(slides.len() == 2 && slides.iter().all(|xml| xml.contains("<a:videoFile") && xml.contains("repeatCount")));
    let mut archive = zip::ZipArchive::new(std::fs::File::open(folder.path("deck.pptx")).unwrap()).unwrap();
    let mut video = Vec::new();
    archive.by_name("ppt/media/clip1.mp4").unwrap().read_to_end(&mut video).unwrap();
    assert!(archive.by_name("ppt/media/clip2.mp4").is_err());
    assert_eq!(lime_and_sound(&folder, &video), (5 * 32 * 64, true));
}

#[test]
fn a_web_page_plays_sounds_and_voices_and_a_pptx_says_that_it_has_none() {
    let folder = Folder::default();
    ffmpeg(&folder, "-f lavfi -i sine=d=30 -metadata title=Secret a.wav");
    folder.story(
        "
        - slide: {with: 0s, children: {a: {rect: 9}}}
        - slide: {with: 0s, children: {music: {sound: a.wav, to: 2s, loop: true, volume: 0.5}}}
        - slide: {with: 0s, voice: a.wav}
        - slide: {with: 0s, voice: a.wav, children: {silent: {sound: a.wav, to: 1s, volume: 0}}}
        - slide: {with: 0s}
        ",
    );
    let said = |format: &str| folder.run(&["export", "story.yaml", "-o", &format!("deck.{format}")]).stderr;
    assert!(String::from_utf8(said("pptx")).unwrap().contains("leaves out the story's sounds and voices"));
    assert_eq!(String::from_utf8(said("html")).unwrap(), "");
    let page = std::fs::read_to_string(folder.path("deck.html")).unwrap();
    assert_eq!(page.matches("<script class=\"sound\"").count(), 2);

    let mut browser = Browser::chromium();
    browser.open(&folder.path("deck.html"), "");
    browser.wait_for("!document.querySelector('#status') && !document.querySelector('#mute').hidden");
    let hears = |browser: &mut Browser, wanted: &str| {
        let playing = "[...document.querySelectorAll('audio')].filter(it => !it.paused && it.currentTime > 0)";
        let facts = "it => [Math.round(it.duration), it.volume, it.loop, it.muted]";
        browser.wait_for(&format!("{playing}.map({facts}).join() === '{wanted}'"));
    };
    browser.mouse([[600, 100]; 2], 1);
    hears(&mut browser, "2,0.5,true,false");
    let keys = [("ArrowRight", "30,1,false,false"), ("m", "30,1,false,true"), ("m", "30,1,false,false"), ("End", "")];
    for (key, wanted) in keys {
        browser.press(key);
        hears(&mut browser, wanted);
    }
}

#[test]
fn clips_that_are_cut_alike_share_one_file() {
    let folder = with_clip();
    let clips =
        ["a: {video: a.mp4}", "b: {video: a.mp4, x: 90}", "c: {video: a.mp4, to: 1s}", "d: {video: a.mp4, w: 20}"];
    folder.story(&clips.map(|clip| format!("- slide: {{with: 0s, children: {{{clip}}}}}\n")).concat());
    run(&folder, "segue export story.yaml -o deck.html");
    let page = std::fs::read_to_string(folder.path("deck.html")).unwrap();
    assert_eq!([page.matches("<script class=\"clip\"").count(), page.matches("\"poster\":").count()], [3, 4]);
    run(&folder, "segue export story.yaml -o deck.pptx");
    let file = |relations: &String| (1..=4).find(|number| relations.contains(&format!("clip{number}.mp4")));
    let files: Vec<_> = parts(&folder, "ppt/slides/_rels/").iter().filter_map(file).collect();
    assert_eq!(files, [1, 1, 2, 3]);
}
