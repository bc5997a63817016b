//! Video from an ffmpeg that lacks the usual encoders, and at the frame rates of television.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Output;

use crate::export::{run, with_story};
use crate::support::Folder;

const SHORT: &str = "size: 64x64\nchildren: {a: {rect: 32, fill: red}}\nstory: [{wait: 0.1s}]";

/// Exports with an ffmpeg that does not list the encoders which match `hidden`, and in which `broken` fails.
fn export(folder: &Folder, name: &str, hidden: &str, broken: &str) -> Output {
    let path = std::env::var("PATH").unwrap();
    let script = format!(
        "#!/bin/sh\nPATH='{path}'\ncase \"$*\" in\n*-encoders*) ffmpeg \"$@\" | grep -Ev '{hidden}';;\n\
         *'-c:v {broken} '*) exit 1;;\n*) exec ffmpeg \"$@\";;\nesac\n"
    );
    fs::set_permissions(folder.bytes("bin/ffmpeg", script), Permissions::from_mode(0o755)).unwrap();
    folder.command(&["export", "story.yaml", "-o", name]).env("PATH", folder.path("bin")).output().unwrap()
}

fn probed(folder: &Folder, name: &str, entry: &str) -> String {
    let printed = run(folder, &format!("ffprobe -v error -show_entries stream={entry} -of csv=p=0 {name}"));
    String::from_utf8(printed).unwrap().trim().to_owned()
}

#[test]
fn the_best_encoder_that_works_is_used() {
    let folder = with_story(SHORT);
    let done = export(&folder, "a.mp4", "264|av1", "libvpx-vp9");
    assert!(String::from_utf8_lossy(&done.stderr).contains("no H.264 encoder"));
    assert_eq!(probed(&folder, "a.mp4", "codec_name"), "mpeg4");
    assert!(export(&folder, "a.webm", "vp9", "none").status.success());
    assert_eq!(probed(&folder, "a.webm", "codec_name"), "vp8");
    let clear = with_story(&format!("background: none\n{}", SHORT.replace("64x64", "65x63")));
    assert!(export(&clear, "a.webm", "vp9", "none").status.success());
    assert!(export(&clear, "a.mov", " prores ", "none").status.success());
}

#[test]
fn the_missing_encoders_are_named() {
    let folder = with_story(&format!("background: none\n{SHORT}"));
    let done = export(&folder, "a.webm", "libvpx", "none");
    let printed = String::from_utf8_lossy(&done.stderr);
    assert!(printed.contains("with transparency") && printed.contains("libvpx-vp9, libvpx,"), "{printed}");
    assert!(done.status.code() == Some(1) && !folder.path("a.webm").exists());
}

#[test]
fn a_frame_rate_may_be_a_fraction() {
    let folder = with_story(SHORT);
    run(&folder, "segue export story.yaml -o a.mp4 --fps 30000/1001");
    assert_eq!(probed(&folder, "a.mp4", "r_frame_rate"), "30000/1001");
    assert_eq!(folder.run(&["export", "story.yaml", "--count", "--fps", "30/0"]).status.code(), Some(2));
}
