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
    for (name, signal) in [("a.mp4", 2), ("a.gif", 15), ("a.html", 2), ("%d.png", 2)] {
        let folder = with_earlier(ENDLESS, name);
        let mut export = folder.command(&["export", "story.yaml", "-o", &format!("out/{name}")]).spawn().unwrap();
        let is_under_way = |entry: fs::DirEntry| entry.path().join("0").metadata().is_ok_and(|draft| draft.len() > 0);
        while !fs::read_dir(folder.path("out")).unwrap().flatten().any(is_under_way) {
            assert_eq!(export.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(10));
        }
        let kill = Command::new("sh").args(["-c", &format!("kill -{signal} {}", export.id())]).status();
        assert!(kill.unwrap().success());
        assert_eq!(export.wait().unwrap().signal(), Some(signal));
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
