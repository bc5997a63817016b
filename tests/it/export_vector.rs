//! PDF and SVG, drawn by other programs.

use crate::export::{run, with_story};
use crate::support::{Folder, Picture};

/// A stop for each family of features.
pub const SAMPLER: &str = r#"
    size: 400x300
    background: '#203040'
    story:
      - slide@strokes:
          children:
            dashed: {circle: 100, x: 70, y: 70, stroke: gold, strokeWidth: 8, dash: [20, 10, 5], dashOffset: -12}
            mitred: {star: 100, x: 200, y: 70, stroke: white, strokeWidth: 6, miterLimit: 10, fill: '#f008'}
            trimmed: {heart: 100, x: 330, y: 70, stroke: pink, strokeWidth: 12, cap: round, trimEnd: 0.6, skew: 10}
            holed: {path: 'M20 160 h100 v100 h-100 z M45 185 h50 v50 h-50 z', fill: cyan, fillRule: evenodd}
            dots: {path: 'M170 180 h0 M170 240 h0 M210 180 v60', stroke: lime, strokeWidth: 24, cap: square}
            shader: {shader: ramp.wgsl, x: 320, y: 140, w: 100, h: 16}
            photo: {image: checks.png, x: 320, y: 210, w: 110, rotation: 20, radius: 20}
      - slide@paints:
          children:
            across: {rect: 180x120, x: 100, y: 70, fill: 'linear-gradient(70deg, red, #00f4 60%, transparent)'}
            round: {ellipse: 180x120, x: 300, y: 70, fill: 'radial-gradient(white, teal)'}
            shaded: {text: Gradient, fontSize: 70, weight: 800, y: 180, color: 'linear-gradient(90deg, red, cyan)'}
            magnified: {text: '&', fontSize: 0.1, scale: 600, x: 370, y: 260}
            leaning: {text: Italic office, italic: true, weight: 300, y: 250, rotation: -5}
      - slide@groups:
          children:
            clipped: {layer: {w: 120, h: 120}, x: 70, y: 70, clip: true, radius: 30, opacity: 0.7, background: white,
                      children: {a: {star: 200, fill: red}}}
            masked: {layer: {w: 120, h: 120}, x: 200, y: 70, mask: m,
                     children: {a: {rect: 120, fill: lime}, m: {circle: 110, fill: 'linear-gradient(black, #0002)'}}}
            blurred: {text: Blur, x: 330, y: 70, blur: 4, weight: 900}
            ground: {rect: 380x60, y: 220, fill: orange}
            shadowed: {rect: 80, x: 70, y: 200, fill: white, opacity: 0.8, shadow: 14 14 12 magenta}
            multiplied: {circle: 100, x: 200, y: 220, fill: '#4af', blend: multiply}
            added: {circle: 100, x: 330, y: 220, fill: '#04f', blend: add}
"#;

pub fn sampler() -> Folder {
    let folder = with_story(SAMPLER);
    folder.file("ramp.wgsl", "fn paint(uv: vec2f) -> vec4f { return vec4f(uv, 1.0, uv.x); }");
    let check =
        |x: u32, y: u32| image::Rgba(if (x / 40 + y / 40).is_multiple_of(2) { [255; 4] } else { [255, 0, 0, 128] });
    image::RgbaImage::from_fn(120, 120, check).save(folder.path("checks.png")).unwrap();
    folder
}

/// Compares averages of 4x4 pixels, which hides how a program smooths edges but not a wrong colour or a missing line.
#[track_caller]
pub fn assert_is_frame(got: &Picture, folder: &Folder, place: &str) {
    run(folder, &format!("segue frame story.yaml {place} -o expected.png"));
    let expected = Picture::open(&folder.path("expected.png"));
    let cell = expected.width.max(400) as u32 / 100;
    let coarse = |picture: &Picture| {
        let (width, height) = (picture.width as u32, (picture.rgba.len() / 4 / picture.width) as u32);
        let image = image::RgbaImage::from_raw(width, height, picture.rgba.clone()).unwrap();
        Picture {
            width: picture.width / cell as usize,
            rgba: image::imageops::thumbnail(&image, width / cell, height / cell).into_raw(),
        }
    };
    let [slightly, plainly] = [16, 64].map(|by| coarse(got).differing(&coarse(&expected), by));
    assert!(slightly < 150 && plainly == 0, "{place}: {slightly} cells differ slightly and {plainly} plainly");
}

#[test]
fn pdf_pages_are_the_stops() {
    let folder = sampler();
    run(&folder, "segue export story.yaml -o deck.pdf");
    // At the page's own size, poppler moves edges to whole pixels.
    run(&folder, "pdftoppm -png -r 288 deck.pdf page");
    for stop in 1..=3 {
        let page = image::open(folder.path(&format!("page-{stop}.png"))).unwrap().thumbnail_exact(400, 300);
        let page = Picture { width: 400, rgba: page.into_rgba8().into_raw() };
        assert_is_frame(&page, &folder, &format!("--stop {stop}"));
    }
    assert!(!folder.path("page-4.png").exists());
    let pictures_on_second_page = run(&folder, "pdfimages -list -f 2 -l 2 deck.pdf");
    assert_eq!(String::from_utf8(pictures_on_second_page).unwrap().lines().skip(2).count(), 0);
}

#[test]
fn pdf_text_can_be_copied_even_where_it_became_pixels() {
    let folder = with_story(
        "
        title: A (small) deck
        story:
          - slide@a: {children: {t: {text: 'The office -> naïve fjord', font: DejaVu Sans}}}
          - slide@b: {children: {t: {text: 'a -> b != c', shadow: true}}}
          - slide@c: {children: {t: {text: Added, blend: add}}}
        ",
    );
    run(&folder, "segue export story.yaml -o deck.pdf");
    let text = String::from_utf8(run(&folder, "pdftotext deck.pdf -")).unwrap();
    let pages: Vec<_> = text.split('\u{c}').map(str::trim).collect();
    assert_eq!(pages, ["The office -> naïve fjord", "a -> b != c", "Added", ""]);
    assert!(String::from_utf8(run(&folder, "pdfinfo deck.pdf")).unwrap().contains("A (small) deck"));
}

#[test]
fn an_svg_is_the_frame() {
    let folder = sampler();
    for place in ["--stop 1", "--stop 2", "--stop 3", "--at 0.2s", "--stop 3 --size 300x400"] {
        run(&folder, &format!("segue frame story.yaml {place} -o still.svg"));
        run(&folder, "rsvg-convert still.svg -o still.png");
        assert_is_frame(&Picture::open(&folder.path("still.png")), &folder, place);
    }
}

#[test]
fn text_stays_text_in_an_svg() {
    let folder = with_story(r#"{title: "]]></title>&\x01", children: {t: {text: '<b a="1">&amp;'}}}"#);
    run(&folder, "segue frame story.yaml -o still.svg");
    let file = std::fs::read_to_string(folder.path("still.svg")).unwrap();
    let tree = usvg::roxmltree::Document::parse(&file).unwrap();
    let text_in =
        |tag| tree.descendants().filter(|node| node.has_tag_name(tag)).filter_map(|node| node.text()).collect();
    let texts: [String; 2] = ["title", "text"].map(text_in);
    assert_eq!(texts, ["]]></title>&", r#"<b a="1">&amp;"#]);
}
