//! The program in real windows.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;

use crate::support::{BLACK, BLUE, Folder, RED, WHITE, eventually};
use crate::transport_modes::DECK;
use crate::window_desktop::{Desktop, SCREEN};

const MAIN: &str = "^story.yaml.-.Segue";
const PRESENTER: &str = "^story.yaml.-.Presenter";

/// Makes a program that writes its arguments to a file named after it, and returns that file's text when it is there.
fn recorder(folder: &Folder, name: &str) -> impl Fn() -> String {
    let script = folder.file(name, "#!/bin/sh\necho \"$@\" > \"$0.said\"");
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    let said = move || std::fs::read_to_string(script.with_extension("said")).unwrap_or_default();
    move || {
        eventually("the program to be run", || said().ends_with('\n'));
        said()
    }
}

#[test]
fn the_preview_plays_reloads_resizes_and_quits_on_either_renderer() {
    for renderer in ["cpu", "gpu"] {
        let desktop = Desktop::start();
        let morph = |color| format!("- create@a: {{circle: 9}}\n- morph@a: {{star: 300, fill: {color}, with: 0.2s}}");
        desktop.folder.write_story(&morph("red"));
        let program = desktop.segue(&format!("story.yaml --size 120x120 --stats --renderer {renderer}"), &[]);
        let window = desktop.window(MAIN);
        window.tell("windowsize", "200 400").shows(50, 50, RED).shows(50, 90, BLACK);
        desktop.folder.write_story(&morph("blue"));
        window.shows(50, 50, BLUE).tell("windowunmap --sync", "").tell("windowmap --sync", "").shows(50, 50, BLUE);
        window.press("q");
        let stats = program.output();
        assert_eq!(stats.lines().filter(|line| line.contains("p99")).count(), 3, "{stats}");
    }
}

#[test]
fn a_click_on_a_sprite_opens_its_line() {
    let desktop = Desktop::start();
    let said = recorder(&desktop.folder, "my editor");
    desktop.folder.file("story.yaml", "- create@a:\n    rect: 100\n    fill: red");
    let visual = format!("'{}' --wait", desktop.folder.path("my editor").display());
    let program = desktop.segue("play story.yaml", &[("VISUAL", &visual)]);
    let window = desktop.window(MAIN);
    window.shows(50, 50, RED).press("i").tell("mousemove --window", "640 360 click 1");
    assert!(said().starts_with("--wait +2 /") && said().ends_with("/story.yaml\n"), "{}", said());
    window.press("q");
    assert_eq!(program.output(), "story.yaml:2:5\n");
}

#[test]
fn the_presenter_sees_this_stop_and_the_next_and_keys_work_in_either_window() {
    let desktop = Desktop::start();
    desktop.folder.write_story(DECK);
    let program = desktop.segue("present story.yaml --windowed --presenter --size 300x300 --stop 1", &[]);
    let (audience, presenter) = (desktop.window(MAIN), desktop.window(PRESENTER));
    presenter.tell("windowmove", "310 0").shows(17, 38, RED).shows(10, 83, BLUE);
    audience.shows(50, 50, RED).press("Next").shows(50, 50, BLUE);
    presenter.shows(17, 38, BLUE).press("End");
    audience.shows(50, 50, WHITE).press("p");
    eventually("the presenter's window to close", || desktop.find(PRESENTER).is_none());
    audience.press("q");
    program.output();
}

#[test]
fn a_talk_fills_the_screen_and_keeps_it_awake() {
    let desktop = Desktop::start();
    let (_manager, said) = (desktop.window_manager(), recorder(&desktop.folder, "bin/kde-inhibit"));
    desktop.folder.write_story(DECK);
    let programs = desktop.folder.path("bin").display().to_string();
    let program = desktop.segue("present story.yaml", &[("XDG_CURRENT_DESKTOP", "KDE"), ("PATH", &programs)]);
    let window = desktop.window(MAIN);
    for (key, size) in [("shift", SCREEN), ("Escape", [400, 400]), ("F5", SCREEN)] {
        window.shows(50, 50, RED).press(key);
        eventually(&format!("{size:?} after {key}"), || window.geometry()[2..] == size);
    }
    assert_eq!(said(), "--screenSaver --power cat\n");
    window.shows(55, 60, RED).press("q");
    program.output();
}

#[test]
fn what_keeps_a_window_from_opening_is_named() {
    let folder = Folder::default();
    folder.write_story(DECK);
    let cases: [(&[&str], &str); 3] = [
        (&["present", "story.yaml"], "`segue frame` and `segue export` need none"),
        (&["stroy.yaml"], "did you mean `story.yaml`?"),
        (&["play", "story.yaml", "--stop", "9"], "there is no stop 9"),
    ];
    for (words, wanted) in cases {
        let output = folder.command(words).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(wanted), "{message}");
    }
}
