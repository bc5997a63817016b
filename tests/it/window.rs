//! The program in real windows.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;

use crate::shims;
use crate::support::{BLACK, BLUE, Folder, RED, WHITE, eventually};
use crate::transport_modes::DECK;
use crate::window_desktop::{Desktop, SCREEN};

pub const MAIN: &str = "^story.yaml.-.Segue";
pub const PRESENTER: &str = "^story.yaml.-.Presenter";

fn make_program(folder: &Folder, name: &str, text: &str) -> std::path::PathBuf {
    let script = folder.file(name, text);
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    script
}

/// Makes a program that writes its arguments to a file named after it, and returns that file's text when it is there.
fn recorder(folder: &Folder, name: &str) -> impl Fn() -> String {
    let script = make_program(folder, name, "#!/bin/sh\necho \"$@\" > \"$0.said\"");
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
    let _manager = desktop.window_manager();
    // Like the real one, it gives its command an input that never ends.
    let script = "#!/bin/sh\nPATH=/usr/bin:/bin\necho $1 $2 > held; shift 2; mkfifo input; \"$@\" <> input; rm held";
    make_program(&desktop.folder, "bin/kde-inhibit", script);
    desktop.folder.write_story(DECK);
    let programs = desktop.folder.path("bin").display().to_string();
    let program = desktop.segue("present story.yaml", &[("XDG_CURRENT_DESKTOP", "KDE"), ("PATH", &programs)]);
    let window = desktop.window(MAIN);
    for (key, size) in [("shift", SCREEN), ("Escape", [400, 400]), ("F5", SCREEN)] {
        window.shows(50, 50, RED).press(key);
        eventually(&format!("{size:?} after {key}"), || window.geometry()[2..] == size);
    }
    let held = desktop.folder.path("held");
    assert_eq!(std::fs::read_to_string(&held).unwrap(), "--screenSaver --power\n");
    window.shows(55, 60, RED).press("q");
    eventually("the inhibitor to end", || !held.exists());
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

fn square(color: &str) -> String {
    format!("size: 100x100\nchildren: {{a: {{rect: 100, fill: {color}}}}}")
}

#[test]
fn the_title_follows_the_story_and_the_window_closes_from_any_keyboard_layout() {
    // The keys in the places of Q and W have the codes 24 and 25.
    for (layout, keys) in [("gr", "24"), ("il", "24"), ("il", "ctrl+25"), ("us", "ctrl+w")] {
        let desktop = Desktop::start();
        desktop.set_keyboard_layout(layout);
        desktop.folder.write_story(&square("red"));
        let program = desktop.segue("story.yaml", &[]);
        let window = desktop.window(MAIN);
        assert!(desktop.xdotool("search --class ^segue$").contains(&window.id));
        desktop.folder.write_story(&format!("title: \"Q1\\0 Results\"\n{}", square("blue")));
        desktop.window("^Q1.Results.-.story.yaml.-.Segue").press(keys);
        program.output();
    }
}

#[test]
fn the_preview_follows_a_working_folder_that_is_replaced() {
    let desktop = Desktop::start();
    let folder = &desktop.folder;
    folder.file("talk/story.yaml", &square("red"));
    let mut command = folder.command(&["story.yaml"]);
    let _program = desktop.start_program(command.current_dir(folder.path("talk")));
    let window = desktop.window(MAIN);
    window.shows(50, 5, RED);
    std::fs::remove_dir_all(folder.path("talk")).unwrap();
    folder.file("talk/story.yaml", &square("blue"));
    window.shows(50, 5, BLUE);
    std::fs::rename(folder.path("talk"), folder.path("old")).unwrap();
    folder.file("talk/story.yaml", &square("white"));
    window.shows(50, 5, WHITE);
    folder.file("talk/story.yaml", &square("red"));
    window.shows(50, 5, RED);
}

#[test]
fn saves_are_found_where_the_system_cannot_or_does_not_report_them() {
    for (fault, warnings) in [("no-instances", 1), ("no-watches", 1), ("silent", 0)] {
        let desktop = Desktop::start();
        desktop.folder.write_story("- include: ./parts/a.yaml");
        let part = |color| desktop.folder.file("parts/a.yaml", &format!("- create@a: {{rect: 99, fill: {color}}}"));
        part("red");
        let program =
            desktop.segue("present story.yaml --windowed", &[("LD_PRELOAD", &shims::INOTIFY), ("INOTIFY", fault)]);
        let window = desktop.window(MAIN);
        window.shows(50, 50, RED);
        part("blue");
        window.shows(50, 50, BLUE);
        std::fs::remove_dir_all(desktop.folder.path("parts")).unwrap();
        part("white");
        window.shows(50, 50, WHITE).press("q");
        assert_eq!(program.messages().matches("files cannot be watched").count(), warnings);
    }
}
