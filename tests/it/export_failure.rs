//! Exports that end early leave no partial file, and keep an earlier one.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use crate::export::{run, with_story};
use crate::support::Folder;

const ENDLESS: &str = "
    - create@a: {star: 300}
    - set: {a.rotation: 360000, with: {tween: 36000s, easing: linear}}
";
const SHORT: &str = "
    - create@a: {text: Some words, shadow: true}
    - set: {a.rotation: 360, with: $lin}
";

/// A folder with a story, and with `out/NAME` from an earlier export.
fn with_earlier(story: &str, name: &str) -> Folder {
    let folder = with_story(story);
    folder.bytes(&format!("out/{}", name.replace("%d", "0")), "earlier");
    folder
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    let entries: Vec<_> = fs::read_dir(folder.path("out")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(entries.len(), 1, "{entries:?}");
    assert_eq!(fs::read(&entries[0]).unwrap(), b"earlier");
}

#[track_caller]
fn assert_failed(output: &Output, message: &str) {
    let printed = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && printed.contains(message), "{}: {printed}", output.status);
}

#[test]
fn a_missing_or_dying_ffmpeg_is_reported() {
    for (script, message) in [
        (None, "apt install ffmpeg"),
        (Some("echo 'Unknown encoder' >&2; exit 8"), "Unknown encoder"),
        (Some("kill -KILL $$"), "SIGKILL"),
        (Some("exit 0"), "stopped before the last frame"),
        (Some("/bin/cat >/dev/null; echo 'No space left' >&2; exit 1"), "No space left"),
    ] {
        let folder = with_earlier(SHORT, "a.mp4");
        if let Some(script) = script {
            let program = folder.bytes("bin/ffmpeg", format!("#!/bin/sh\n{script}\n"));
            fs::set_permissions(program, Permissions::from_mode(0o755)).unwrap();
        }
        let mut export = folder.command(&["export", "story.yaml", "-o", "out/a.mp4", "--fps", "5"]);
        assert_failed(&export.env("PATH", folder.path("bin")).output().unwrap(), message);
        assert_untouched(&folder);
    }
}

#[test]
fn running_out_of_room_is_reported() {
    for name in ["a.mp4", "a.gif", "a.pdf", "a.html", "%d.png"] {
        let folder = with_earlier(SHORT, name);
        let script = format!(r#"ulimit -f 1; exec "$0" export story.yaml --fps 5 -o out/{name}"#);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_segue")]).current_dir(folder.path("."));
        assert_failed(&shell.output().unwrap(), "cannot write `out/");
        assert_untouched(&folder);
    }
}

#[test]
fn an_interrupt_cleans_up() {
    for (name, signal) in
        [("a.mp4", 2), ("a.gif", 15), ("a.html", 2), ("%d.png", 2), ("a.gif", 1), ("a.gif", 3), ("a.gif", 10)]
    {
        let folder = with_earlier(ENDLESS, name);
        assert_eq!(interrupted(&folder, name, "--default-signal=HUP", &[signal]), Some(signal));
        assert_untouched(&folder);
    }
}

#[test]
fn an_export_under_nohup_outlives_a_hang_up() {
    let folder = with_earlier(ENDLESS, "a.gif");
    assert_eq!(interrupted(&folder, "a.gif", "--ignore-signal=HUP", &[1, 15]), Some(15));
    assert_untouched(&folder);
}

/// Starts an export through `env` with an option, sends it signals, and returns the one that it died of.
fn interrupted(folder: &Folder, name: &str, option: &str, signals: &[i32]) -> Option<i32> {
    let script = format!(r#"ulimit -c 0; exec env {option} "$0" export story.yaml -o out/{name}"#);
    let mut shell = Command::new("sh");
    let mut export =
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_segue")]).current_dir(folder.path(".")).spawn().unwrap();
    let is_under_way = |entry: fs::DirEntry| entry.path().join("0").metadata().is_ok_and(|draft| draft.len() > 0);
    while !fs::read_dir(folder.path("out")).unwrap().flatten().any(is_under_way) {
        assert_eq!(export.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    for signal in signals {
        let kill = Command::new("sh").args(["-c", &format!("kill -{signal} {}", export.id())]).status();
        assert!(kill.unwrap().success());
    }
    export.wait().unwrap().signal()
}

#[test]
fn an_output_never_replaces_what_the_story_reads() {
    let folder = with_story("- create@a: {svg: logo.svg}\n- wait: 1s");
    folder
        .file("logo.svg", "<svg xmlns='http://www.w3.org/2000/svg'><image href='f/2.png' width='9' height='9'/></svg>");
    let picture = crate::media::encoded(&image::RgbImage::new(9, 9), image::ImageFormat::Png);
    folder.bytes("f/2.png", &picture);
    symlink("f/2.png", folder.path("link.gif")).unwrap();
    for line in [
        "frame story.yaml -o ./f/../logo.svg",
        "frame story.yaml -o f/2.png",
        "export story.yaml -o link.gif",
        "export story.yaml -o f/%d.png --fps 2",
        "export story.yaml -o f/%d.png --fps 1 --force",
    ] {
        assert_failed(&folder.run(&line.split(' ').collect::<Vec<_>>()), "the story reads");
    }
    assert_eq!(fs::read(folder.path("f/2.png")).unwrap(), picture);
    assert_eq!(fs::read_dir(folder.path("f")).unwrap().count(), 1);
}

#[test]
fn an_output_never_replaces_a_read_only_file() {
    for (command, name) in [("frame", "a.png"), ("export", "a.pdf"), ("export", "a.mp4"), ("export", "%d.png")] {
        let folder = with_earlier(SHORT, name);
        let earlier = folder.path(&format!("out/{}", name.replace("%d", "0")));
        fs::set_permissions(earlier, Permissions::from_mode(0o444)).unwrap();
        assert_failed(&folder.run(&[command, "story.yaml", "-o", &format!("out/{name}")]), "read-only");
        assert_untouched(&folder);
    }
}

#[test]
fn the_frames_of_two_exports_do_not_mix() {
    let folder = with_story("- wait: 1s");
    let names = || {
        let mut names: Vec<_> = fs::read_dir(folder.path("f")).unwrap().map(|it| it.unwrap().file_name()).collect();
        names.sort();
        names
    };
    // The parts of a split export may come in any order.
    run(&folder, "segue export story.yaml -o f/%02d.png --fps 3 --frames 2..");
    run(&folder, "segue export story.yaml -o f/%02d.png --fps 3 --frames ..2");
    folder.bytes("f/007.png", "of another pattern");
    assert_failed(&folder.run(&["export", "story.yaml", "-o", "f/%02d.png", "--fps", "1"]), "--force");
    assert_eq!(names(), ["00.png", "007.png", "01.png", "02.png", "03.png"]);
    run(&folder, "segue export story.yaml -o f/%02d.png --fps 1 --force");
    assert_eq!(names(), ["00.png", "007.png", "01.png"]);
}

#[test]
fn frames_that_are_too_large_to_hold_are_refused() {
    for name in ["a.gif", "a.mp4"] {
        let folder = with_earlier(SHORT, name);
        assert_failed(
            &folder.run(&["export", "story.yaml", "-o", &format!("out/{name}"), "--size", "9000x9000"]),
            "--size",
        );
        assert_untouched(&folder);
    }
}

#[test]
fn a_closed_pipe_ends_the_export() {
    let folder = with_story(ENDLESS);
    let mut export = folder.command(&["export", "story.yaml", "-o", "-"]);
    let mut export = export.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    export.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    assert_failed(&export.wait_with_output().unwrap(), "standard output");
}

#[test]
fn a_story_with_errors_writes_nothing() {
    let folder = with_earlier("- create@a: {sttar: 300}", "a.gif");
    assert_failed(&folder.run(&["export", "story.yaml", "-o", "out/a.gif"]), "star");
    assert_untouched(&folder);
}

#[test]
fn links_and_permissions_are_kept() {
    let folder = with_earlier(SHORT, "a.svg");
    fs::set_permissions(folder.path("out/a.svg"), Permissions::from_mode(0o600)).unwrap();
    for target in ["out/a.svg", "out/new.svg"] {
        symlink(target, folder.path("link.svg")).unwrap();
        run(&folder, "segue frame story.yaml -o link.svg");
        assert!(fs::read(folder.path(target)).unwrap().starts_with(b"<svg"));
        fs::remove_file(folder.path("link.svg")).unwrap();
    }
    assert_eq!(folder.path("out/a.svg").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_named_pipe_is_written_to_and_not_replaced() {
    let folder = with_story(SHORT);
    run(&folder, "mkfifo pipe.svg");
    let mut frame = folder.command(&["frame", "story.yaml", "-o", "pipe.svg"]).spawn().unwrap();
    assert!(fs::read(folder.path("pipe.svg")).unwrap().starts_with(b"<svg"));
    assert!(frame.wait().unwrap().success() && !folder.path("pipe.svg").is_file());
}
