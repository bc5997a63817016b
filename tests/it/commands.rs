//! The program: exit statuses, streams and the common options.

use serde_json::Value as Json;

use crate::support::*;

fn folder_with(story: &str) -> Folder {
    let folder = Folder::default();
    folder.write_story(story);
    folder
}

#[test]
fn the_exit_status_tells_errors_from_wrong_usage() {
    let folder = folder_with("- create@a: {rect: 5}");
    folder.file("broken.yaml", "- set: {ghost.x: 1}");
    for (arguments, status) in [
        ("check story.yaml", 0),
        ("check story.yaml broken.yaml", 1),
        ("check missing.yaml", 1),
        ("check .", 1),
        ("check story.yaml --var nope=1", 1),
        ("frame story.yaml -o a.png --stop 2", 1),
        ("frame story.yaml -o a.png --size 20000x5", 1),
        ("frame story.yaml -o a.png --at soon", 2),
        ("frame story.yaml -o a.bmp", 2),
        ("chekc story.yaml", 2),
    ] {
        let output = folder.run(&arguments.split(' ').collect::<Vec<_>>());
        assert_eq!(
            (output.status.code(), output.stdout.len(), output.stderr.is_empty()),
            (Some(status), 0, status == 0),
            "{arguments}"
        );
    }
    assert!(!folder.path("a.png").exists());
}

#[test]
fn a_frame_is_fitted_with_black_bars_and_errors_leave_an_earlier_one() {
    let folder = folder_with("size: 100x50\nvars: {tint: red}\nbackground: $tint");
    assert!(
        folder
            .run(&["frame", "story.yaml", "-o", "out/a.png", "--size", "200x200", "--var", "tint=#00f"])
            .status
            .success()
    );
    folder.write_story("- wait: soon");
    assert!(!folder.run(&["frame", "story.yaml", "-o", "out/a.png"]).status.success());
    Picture::open(&folder.path("out/a.png"))
        .shows(0, 49, BLACK)
        .shows(0, 50, BLUE)
        .shows(199, 149, BLUE)
        .shows(199, 150, BLACK);
}

#[test]
fn inspect_prints_a_line_for_each_position_even_with_errors() {
    let folder = folder_with("- create@a: {rect: 5, x: 0}\n- set: {a.x: 100, with: $lin}\n- set: {a.nope: 1}");
    let output = folder.run(&["inspect", "story.yaml", "--at", "750ms,0.25,9"]);
    let states = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Json>();
    assert_eq!(
        states.map(|state| state.unwrap()["sprites"]["a"]["shown"]["x"].take()).collect::<Vec<_>>(),
        [75.0, 25.0, 100.0]
    );
    assert_eq!(output.status.code(), Some(1));
}
