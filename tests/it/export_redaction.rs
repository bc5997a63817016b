//! An export holds no more than was shown.

use std::collections::HashSet;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value as Json;

use crate::export::{run, with_story};
use crate::export_pptx::parts;
use crate::export_vector::assert_is_frame;
use crate::support::{Folder, Picture};

fn text_of(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path(name)).unwrap()
}

/// All that a page holds, with its recording unpacked.
pub fn unpacked_page(folder: &Folder) -> String {
    let mut page = text_of(folder, "deck.html");
    let packed = page.split(r#"type="application/gzip">"#).nth(1).unwrap().split('<').next().unwrap();
    let packed = BASE64_STANDARD.decode(packed).unwrap();
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut page).unwrap();
    page
}

/// How many outlines a page has stored for its glyphs.
fn glyphs_in_recording(folder: &Folder) -> usize {
    let page = unpacked_page(folder);
    let recording: Json = serde_json::from_str(&page[page.rfind(r#"{"values":"#).unwrap()..]).unwrap();
    let runs = recording["values"].as_array().unwrap().iter().filter_map(|value| value["glyphs"].as_array());
    runs.flat_map(|numbers| numbers.iter().step_by(3)).collect::<HashSet<_>>().len()
}

fn export_all(folder: &Folder) {
    run(folder, "segue export story.yaml -o deck.pdf");
    run(folder, "segue export story.yaml -o deck.html --fps 10");
    run(folder, "segue export story.yaml -o deck.pptx");
    run(folder, "segue frame story.yaml -o still.svg");
    run(folder, "rsvg-convert still.svg -o still.png");
    assert_is_frame(&Picture::open(&folder.path("still.png")), folder, "");
}

#[test]
fn hidden_words_are_left_out() {
    let folder = with_story(
        "
        size: 400x400
        defaults: {text: {fontSize: 20}}
        story:
          - slide:
              children:
                line: {text: 'shown    zq1 too', font: monospace, anchor: left, x: 20, y: 20}
                patch: {rect: 48x24, x: 146, y: 20}
                blurred: {text: zq2, blur: 6, y: 60}
                haze: {layer: {w: 100, h: 40}, blur: 6, y: 100, children: {t: {text: zq3}}}
                cut: {layer: {w: 100, h: 30}, clip: true, y: 140, children: {t: {text: zq4, y: 60}}}
                away: {text: zq5, x: 900}
                peeking: {text: Xq6, y: 180}
                short: {rect: 60x14, y: 180}
                struck: {text: zq7, y: 220}
                marker: {line: [[150, 220], [250, 220]], strokeWidth: 26}
                halved: {text: zq8, y: 260}
                left: {rect: 50x30, x: 175, y: 260, radius: 4}
                right: {rect: 50x30, x: 220, y: 260, fill: 'linear-gradient(red, blue)'}
                clear: {text: zq9, color: transparent}
                listing: {code: 'a   zq0', fontSize: 20, anchor: left, x: 20, y: 360}
                censor: {rect: 60x24, x: 92, y: 360}
                tinted: {text: beneath, y: 320}
                tint: {rect: 120x30, y: 320, fill: '#f008'}
        ",
    );
    export_all(&folder);
    let pdf = String::from_utf8(run(&folder, "pdftotext deck.pdf -")).unwrap();
    assert_eq!(pdf.split_whitespace().collect::<Vec<_>>(), ["shown", "too", "beneath", "a"]);
    let tags = String::from_utf8(run(&folder, "pdfinfo -struct-text deck.pdf")).unwrap();
    for text in [text_of(&folder, "still.svg"), unpacked_page(&folder), parts(&folder, "ppt/slides").concat(), tags] {
        let words: Vec<_> = text.split(['<', '>', ' ', '"']).filter(|word| word.len() < 9).collect();
        assert!(words.contains(&"shown") && words.contains(&"beneath"));
        assert_eq!(words.iter().find(|word| word.starts_with("zq") || word.starts_with("Xq")), None);
    }
    let distinct = |text: &str| text.chars().collect::<HashSet<_>>().len();
    assert_eq!(glyphs_in_recording(&folder), distinct("shown too a") + distinct("beneath"));
}

#[test]
fn a_page_keeps_words_that_are_covered_only_later() {
    let folder = with_story("- create@a: {text: early}\n- wait: 1s\n- create@b: {rect: 300, with: 0.2s}");
    export_all(&folder);
    assert!(!text_of(&folder, "still.svg").contains("early"));
    assert_eq!(glyphs_in_recording(&folder), "early".len());
}

#[test]
fn hidden_pixels_are_left_out() {
    let ways = [
        "{a: {image: a.png, w: 100, h: 100}}",
        "{a: {image: a.png, x: 300}}",
        "{a: {image: a.png}, b: {rect: 50x40, x: 330, y: 160, rotation: 10}}",
        "{a: {layer: {w: 300, h: 100}, clip: c, children: {p: {image: a.png}, c: {ellipse: 300x100}}}}",
        "{a: {layer: {w: 300, h: 100}, mask: c, children: {p: {image: a.png}, c: {diamond: 300x100}}}}",
        "{a: {image: a.png, blur: 12}}",
    ];
    for children in ways {
        let folder = with_story(&format!("size: 400x400\nstory: [{{slide: {{children: {children}}}}}]"));
        let secret = |x, y| image::Rgb(if x >= 280 && y < 10 { [0_u8, 255, 0] } else { [0, 0, 255] });
        image::RgbImage::from_fn(300, 100, secret).save(folder.path("a.png")).unwrap();
        export_all(&folder);
        run(&folder, "pdfimages -png deck.pdf stored");
        let in_pdf = image::open(folder.path("stored-000.png")).unwrap();
        assert!(
            children.contains("blur") && in_pdf.width() < 150
                || in_pdf.into_rgb8().pixels().all(|pixel| pixel[1] < 200),
            "{children}"
        );
        let mut files = Vec::new();
        for text in [text_of(&folder, "still.svg"), unpacked_page(&folder)] {
            let urls = text.split("data:image/png;base64,").skip(1);
            files.extend(urls.map(|url| BASE64_STANDARD.decode(url.split(['"', '\\', '<']).next().unwrap()).unwrap()));
        }
        assert_eq!(files.len(), 2, "{children}: each format stores the picture once");
        for file in files {
            let pixels = image::load_from_memory(&file).unwrap().into_rgba8();
            assert!(pixels.pixels().all(|pixel| pixel[1].min(pixel[3]) < 200), "{children}");
        }
    }
}

#[test]
fn an_svg_links_as_older_editors_expect() {
    let folder =
        with_story("- create@a: {image: a.png}\n- create@b: {image: a.png, x: 9, link: 'https://example.org'}");
    image::RgbImage::new(9, 9).save(folder.path("a.png")).unwrap();
    run(&folder, "segue frame story.yaml -o still.svg");
    let file = text_of(&folder, "still.svg");
    let tree = usvg::roxmltree::Document::parse(&file).unwrap();
    let links = tree.descendants().flat_map(|node| node.attributes()).filter(|attribute| attribute.name() == "href");
    assert!(links.into_iter().all(|link| link.namespace() == Some("http://www.w3.org/1999/xlink")));
    assert!(file.contains("xlink:href"));
}

#[test]
fn a_picture_hides_what_is_under_it_unless_it_has_holes() {
    let patch = "{layer: {w: 120, h: 60}, clip: true, children: {copy: {image: opaque.png, w: 300, blur: 8}}}";
    for (cover, is_hidden) in
        [("{image: opaque.png, w: 200}", true), (patch, true), ("{image: holed.png, w: 200}", false)]
    {
        let folder = with_story(&format!("- slide: {{children: {{a: {{text: zq1}}, b: {cover}}}}}"));
        let pixel = |alpha: u8| move |x: u32, _| image::Rgba([0, 0, 255, if x < 8 { alpha } else { 255 }]);
        image::RgbaImage::from_fn(20, 20, pixel(255)).save(folder.path("opaque.png")).unwrap();
        image::RgbaImage::from_fn(20, 20, pixel(0)).save(folder.path("holed.png")).unwrap();
        export_all(&folder);
        assert_eq!(text_of(&folder, "still.svg").contains(">zq1<"), !is_hidden, "{cover}");
        assert_eq!(glyphs_in_recording(&folder), if is_hidden { 0 } else { 3 }, "{cover}");
    }
}

#[test]
fn a_shape_of_many_segments_and_a_long_scribble_hide_words_too() {
    let scribble: String = (0..60).map(|turn| format!(" L{},{}", 100 + 3 * turn, 280 + 40 * (turn % 2))).collect();
    let folder = with_story(&format!(
        "
        size: 400x400
        children:
          shown: {{text: shown, y: 30}}
          first: {{text: zq1, fontSize: 20, y: 160}}
          burst: {{star: 200, points: 40, y: 160}}
          second: {{text: zq2, fontSize: 20, y: 300}}
          marker: {{path: 'M100,280{scribble}', stroke: black, strokeWidth: 12}}
        "
    ));
    export_all(&folder);
    run(&folder, "pdftotext deck.pdf deck.txt");
    for file in [text_of(&folder, "deck.txt"), parts(&folder, "ppt/slides/").concat(), text_of(&folder, "still.svg")] {
        assert!(file.contains("shown") && !file.contains("zq"), "{file}");
    }
}
