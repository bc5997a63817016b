//! Lottie animations in archives, and as careless exporters write them.

use std::io::{Cursor, Write};

use serde_json::{Value as Json, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::lottie::{and, animation, block};
use crate::support::{BLUE, Folder, RED, Story};
use crate::svg_styles::gzipped;

fn archive(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(name.as_str(), SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The files of an archive whose animation shows a red image.
fn files([animations, images]: [&str; 2], manifest: Json) -> Vec<(String, Vec<u8>)> {
    let assets = json!({"assets": [{"id": "p", "w": 100, "h": 100, "u": format!("/{images}/"), "p": "red.png"}]});
    let json = and(animation(json!([{"ty": 2, "refId": "p", "ks": {}}])), assets);
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(4, 4, RED.into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    vec![
        ("manifest.json".to_owned(), manifest.to_string().into()),
        (format!("{animations}/main.json"), json.to_string().into()),
        (format!("{images}/red.png"), png.into_inner()),
    ]
}

#[test]
fn an_archive_has_its_images_packed_or_not() {
    for folders in [["animations", "images"], ["a", "i"]] {
        let (folder, files) = (Folder::default(), files(folders, json!({"animations": [{"id": "main"}]})));
        let packed = folder.bytes("a.lottie", archive(&files));
        Story::open(&packed).valid().frame(0.0).shows(50, 50, RED);
        folder.story("- create@a: {a.lottie: }").frame(0.0).shows(200, 200, RED);
        assert!(folder.run(&["import", "a.lottie", "-o", "out.yaml"]).status.success());
        Story::open(&folder.path("out.yaml")).valid().frame(0.0).shows(50, 50, RED);

        for (name, bytes) in &files {
            folder.bytes(&format!("unpacked/{name}"), bytes);
        }
        let story = folder.story(&format!("- create@a: {{unpacked/{}/main.json: }}", folders[0]));
        assert_eq!(story.report(), "");
        story.frame(0.0).shows(200, 200, RED);
    }
}

#[test]
fn an_archive_starts_with_the_animation_that_it_names() {
    let manifest = json!({"initial": {"animation": "main"}, "animations": [{"id": "other"}, {"id": "main"}]});
    let folder = Folder::default();
    let story = Story::open(&folder.bytes("a.lottie", archive(&files(["a", "i"], manifest)))).valid();
    story.frame(0.0).shows(50, 50, RED);
    assert!(story.report().contains("its other animations"));
    let empty = Story::open(&folder.bytes("b.lottie", archive(&[])));
    assert!(empty.error()["message"].as_str().unwrap().contains("manifest.json"));
}

#[test]
fn a_sticker_opens() {
    let folder = Folder::default();
    let sticker = gzipped(animation(json!([block([0, 0, 100, 100], BLUE)])).to_string().as_bytes());
    Story::open(&folder.bytes("a.tgs", &sticker)).valid().frame(0.0).shows(50, 50, BLUE);
    assert_eq!(Story::open(&folder.bytes("cut.tgs", &sticker[..30])).codes(), ["bad-value"]);
}

#[test]
fn a_careless_solid_is_drawn() {
    let open = |color: Json| {
        let solid = json!({"ty": 1, "ks": {}, "sw": "50", "sh": 100, "sc": color});
        let file = animation(json!([solid, block([0, 0, 100, 100], BLUE)]));
        Story::open(&Folder::default().bytes("a.json", file.to_string())).valid()
    };
    for color in [json!(""), json!(null)] {
        let story = open(color);
        story.frame(0.0).shows(25, 50, [0, 0, 0]).shows(75, 50, BLUE);
        assert!(story.report().contains("the solid is black"));
    }
    open(json!("ff0000")).frame(0.0).shows(25, 50, RED);
}
