//! A file reads only under its root.
#![cfg(unix)]

use std::os::unix::fs::symlink;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::{ImageFormat, RgbImage};

use crate::export::succeeded;
use crate::media::encoded;
use crate::support::{Folder, Story};

fn linking(name: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg'><image href='{name}' width='9' height='9'/></svg>")
}

/// A file of each kind in `private/` and in `talk/.hidden/`, and some ways to reach the former from `talk/`.
fn folder() -> Folder {
    let folder = Folder::default();
    for place in ["private", "talk/.hidden"] {
        folder.file(&format!("{place}/a.csv"), "key,value\ntoken,1");
        folder.bytes(&format!("{place}/a.png"), encoded(&RgbImage::new(9, 9), ImageFormat::Png));
        folder.bytes(&format!("{place}/a.ttf"), dejavu::serif::regular());
        folder.file(&format!("{place}/a.wgsl"), "fn paint(uv: vec2f) -> vec4f { return vec4f(1.0); }");
        folder.file(&format!("{place}/a.svg"), &linking("a.png"));
    }
    symlink("../private/a.csv", folder.path("talk/link.csv")).unwrap();
    symlink("../private", folder.path("talk/linked")).unwrap();
    folder.file("talk/logo.svg", &linking("../private/a.png"));
    folder.file(
        "talk/film.json",
        r#"{"w": 9, "h": 9, "fr": 1, "op": 1, "assets": [{"id": "a", "w": 9, "h": 9, "u": "../private", "p": "a.png"}],
            "layers": [{"ty": 2, "refId": "a", "ip": 0, "op": 1, "ks": {}}]}"#,
    );
    folder
}

fn talk(folder: &Folder, payload: &str) -> Story {
    Story::open(&folder.file("talk/story.yaml", &format!("story:\n- create@a: {{{payload}}}")))
}

#[test]
fn every_kind_of_file_is_refused_outside_the_root_until_it_is_allowed() {
    let folder = folder();
    let embedded = format!("svg: 'data:;base64,{}'", BASE64_STANDARD.encode(linking("../private/a.png")));
    let absolute = format!("image: '{}'", folder.path("private/a.png").display());
    for payload in [
        "table: ../private/a.csv",
        "table: link.csv",
        "table: linked/a.csv",
        "table: .hidden/a.csv",
        "image: ../private/a.png",
        "svg: ../private/a.svg",
        "svg: logo.svg",
        "text: a, font: ../private/a.ttf",
        "shader: ../private/a.wgsl",
        "./film.json: ",
        &embedded,
        &absolute,
    ] {
        let error = talk(&folder, payload).error();
        assert!(error["code"] == "outside-root" && error["hint"].as_str().unwrap().contains("--allow"), "{error}");
        succeeded(folder.run(&["check", "talk/story.yaml", "--allow", "private", "--allow", "talk/.hidden"]));
    }
}

#[test]
fn the_environment_allows_folders_but_not_their_dot_folders() {
    let folder = folder();
    let is_read = |list: &str| {
        let mut inspect = folder.command(&["inspect", "talk/story.yaml"]);
        inspect.env("SEGUE_ALLOW", list).output().unwrap().status.success()
    };
    talk(&folder, "table: link.csv");
    assert_eq!(["nowhere:private", ".", "", ":talk"].map(is_read), [true, true, false, false]);
    talk(&folder, "table: .hidden/a.csv");
    assert_eq!(["talk/.hidden", "talk/.hidden/a.csv", "."].map(is_read), [true, true, false]);
}

#[test]
fn a_repository_is_the_root_unless_it_is_the_home_folder() {
    let folder = folder();
    folder.file(".git/config", "key,value");
    talk(&folder, "table: ../private/a.csv").valid();
    let at_home = folder.command(&["check", "talk/story.yaml"]).env("HOME", folder.path(".")).output().unwrap();
    assert!(String::from_utf8_lossy(&at_home.stderr).contains("--allow"));
    assert_eq!(talk(&folder, "table: ../.git/config").codes(), ["outside-root"]);
    Story::open(&folder.file("talk/.hidden/story.yaml", "children: {a: {table: a.csv}}")).valid();
}

#[test]
fn a_sprite_file_may_be_anywhere_and_lends_its_root_to_no_other() {
    let folder = folder();
    folder.file("private/card.yaml", "children: {a: {image: a.png}}");
    let story = "children: {own: {../private/card.yaml: }, other: {image: ../private/a.png}}";
    let error = Story::open(&folder.file("talk/story.yaml", story)).error();
    assert!(error["code"] == "outside-root" && error["column"] == 58, "{error}");
}

#[test]
fn a_sprite_file_that_names_the_storys_picture_is_told_the_ways_that_work() {
    let folder = folder();
    folder.file("private/sprites/card.yaml", "params: {logo: ../a.png}\nchildren: {a: {image: $logo}}");
    let open = |primary| {
        Story::open(&folder.file("private/story.yaml", &format!("- create@a: {{./sprites/card: {primary}}}")))
    };
    let error = open("").error();
    let hint = error["hint"].as_str().unwrap();
    assert!(["param", "git init", "--allow"].iter().all(|way| hint.contains(way)), "{error}");
    open("a.png").valid();
    folder.file("private/.git/config", "");
    open("").valid();
}

#[test]
fn nothing_is_told_of_what_exists_outside() {
    assert_eq!(talk(&folder(), "table: ../private/b.csv").codes(), ["outside-root"]);
}

#[test]
fn a_file_that_the_user_names_is_read() {
    let folder = folder();
    folder.file("talk/story.yaml", "vars: {file: none}\nchildren: {a: {table: $file}}");
    succeeded(folder.run(&["check", "talk/story.yaml", "--var", "file=talk/.hidden/a.csv"]));
}

#[test]
fn an_import_links_nothing_from_outside() {
    let folder = folder();
    let refused = folder.run(&["import", "talk/film.json", "-o", "story.yaml"]);
    assert!(String::from_utf8_lossy(&refused.stderr).contains("--allow") && !folder.path("story.yaml").exists());
    succeeded(folder.run(&["import", "talk/film.json", "-o", "story.yaml", "--allow", "private"]));
}
