//! The header's `theme`, and the themes that are built in.

use std::sync::Arc;

use kurbo::Rect;
use peniko::Color;
use segue::assets::typeset::{Listing, Markup, Setting, page};
use segue::compile::builtin_theme_names;
use segue::resources::Resources;
use segue::value::Paint;

use crate::support::{Folder, Picture, Story, attempt, story};

const MASTERS: [&str; 9] =
    ["page", "columns", "cover", "section", "center", "quote", "image", "image-left", "image-right"];

fn slide(theme: &str, master: &str, header: &str) -> Story {
    story(&format!("theme: {theme}\n{header}\nstory:\n  - slide: {{style: {master}, transition: none}}"))
}

fn contrast(a: Color, b: Color) -> f32 {
    let [a, b] = [a, b].map(|color| color.discard_alpha().relative_luminance() + 0.05);
    a.max(b) / a.min(b)
}

fn color_of(story: &Story, name: &str, property: &str) -> Color {
    let text = story.sprite(name, 0.0)["model"][property].as_str().unwrap().to_owned();
    peniko::color::parse_color(&text).unwrap().to_alpha_color()
}

/// The least contrast of a colour with any of a grid of points in an area.
fn least_contrast(color: Color, picture: &Picture, area: Rect) -> f32 {
    let steps =
        |from: f64, to: f64| (0..=12).map(move |step| (from + (to - from - 1.0) * f64::from(step) / 12.0) as usize);
    let points = steps(area.x0, area.x1).flat_map(|x| steps(area.y0, area.y1).map(move |y| (x, y)));
    let behind = points.map(|(x, y)| picture.pixel(x, y)).map(|[r, g, b, _]| Color::from_rgb8(r, g, b));
    behind.map(|behind| contrast(color, behind)).fold(f32::INFINITY, f32::min)
}

#[test]
fn all_text_stands_out_from_whatever_a_master_puts_behind_it() {
    let swatches = "children: {a: {text: '', color: $accent, keep: true}, m: {text: '', color: $muted, keep: true}}";
    for theme in builtin_theme_names() {
        for master in MASTERS {
            let story = story(&format!(
                "theme: {theme}\nsize: 320x180\n{swatches}\nstory:\n  - slide: {{style: {master}, transition: none}}"
            ));
            let picture = story.frame(0.0);
            for placeholder in ["title", "body"] {
                for name in [placeholder, "a", "m"] {
                    let least =
                        least_contrast(color_of(&story, name, "color"), &picture, story.bounds(placeholder, 0.0));
                    assert!(least >= 4.5, "{theme} {master}: `{name}` has {least} in `{placeholder}`");
                }
            }
        }
    }
}

#[test]
fn every_named_colour_reads_on_the_page_and_on_a_panel() {
    const COLORS: [&str; 7] = ["ink", "muted", "accent", "second", "good", "warm", "bad"];
    for theme in builtin_theme_names() {
        let names = COLORS.iter().chain(&["paper", "surface", "onAccent"]);
        let children: String = names.map(|name| format!("  c{name}: {{text: '', color: ${name}}}\n")).collect();
        let story = story(&format!("theme: {theme}\nchildren:\n{children}"));
        let pairs = COLORS.iter().flat_map(|name| [(*name, "paper"), (*name, "surface")]);
        for (text, behind) in pairs.chain([("onAccent", "accent")]) {
            let [a, b] = [text, behind].map(|name| color_of(&story, &format!("c{name}"), "color"));
            assert!(contrast(a, b) >= 4.5, "{theme}: `{text}` on `{behind}` has {}", contrast(a, b));
        }
    }
}

#[test]
fn every_colour_of_code_reads_on_a_panel() {
    let samples = [
        ("rust", "// a\nstruct S; fn f(p: u8) { let x = g(\"s\") + 1; }"),
        ("diff", "@@ -1 +1 @@\n-a\n+b"),
        ("html", "<a b='c'>"),
    ];
    let resources = Resources::default();
    for theme in builtin_theme_names() {
        let story = story(&format!("theme: {theme}\nchildren: {{code: {{code: x}}, panel: {{rect: , style: panel}}}}"));
        let (ink, panel) = (Paint::Solid(color_of(&story, "code", "color")), color_of(&story, "panel", "fill"));
        let colors: Arc<str> = story.sprite("code", 0.0)["model"]["theme"].as_str().unwrap().into();
        for (language, code) in samples {
            let listing = Listing { language: language.into(), theme: colors.clone(), ..Listing::default() };
            for mark in &page(&code.into(), &Markup::Code(listing), &Setting::default(), &resources).marks {
                let color = mark.tone.paint(&ink).plain_color();
                assert!(contrast(color, panel) >= 4.5, "{theme}: {:?} has {}", mark.tone, contrast(color, panel));
            }
        }
    }
}

#[test]
fn every_master_fits_every_canvas() {
    for (theme, master) in builtin_theme_names().flat_map(|theme| MASTERS.map(|master| (theme, master))) {
        for (width, height) in [(1280.0, 720.0), (960.0, 720.0), (1920.0, 1080.0)] {
            let story = slide(theme, master, &format!("size: {width}x{height}"));
            assert_eq!(story.report(), "", "{theme} {master}");
            let mut names = vec!["title", "body"];
            names.extend((master == "columns").then_some("right"));
            names.extend(master.starts_with("image").then_some("image"));
            let boxes: Vec<Rect> = names.iter().map(|name| story.bounds(name, 0.0)).collect();
            let canvas = Rect::new(0.0, 0.0, width, height).inflate(0.01, 0.01);
            for (index, own) in boxes.iter().enumerate() {
                let is_clear = boxes[..index].iter().all(|other| other.intersect(*own).area() < 1.0);
                assert!(canvas.contains_rect(*own) && is_clear, "{theme} {master} {width}: `{}`", names[index]);
            }
        }
    }
}

#[test]
fn a_theme_file_builds_on_a_built_in_one_and_the_story_wins() {
    let folder = Folder::default();
    folder
        .file("brand.yaml", "theme: light\nvars: {accent: red, good: red}\nchildren: {logo: {rect: 20, fill: $good}}");
    let story = folder.story("theme: brand\nvars: {good: lime}\nstory: [{slide: {style: page, transition: none}}]");
    story.frame(0.0).shows(4, 300, [255, 0, 0]).shows(100, 20, [255, 255, 255]);
    let story = folder.story("theme: ./brand.yaml\nvars: {good: lime}");
    story.frame(0.0).shows(640, 360, [0, 255, 0]);
}

#[test]
fn an_included_file_gives_its_theme_only_to_a_story_that_has_none() {
    let folder = Folder::default();
    folder.file("part.yaml", "theme: terminal\nstory: [{create@a: {rect: 50, fill: $accent}}]");
    let own = folder.story("theme: light\nstory: [{include: part.yaml}]");
    own.frame(0.0).shows(640, 360, [0x1f, 0x47, 0xe0]).shows(5, 5, [255, 255, 255]);
    folder.story("[{wait: 1s}, {include: part.yaml}]").frame(1.0).shows(640, 360, [0x5f, 0xe8, 0x8f]);
}

#[test]
fn a_new_talk_is_clean_in_every_theme() {
    let folder = Folder::default();
    assert!(folder.run(&["new", "."]).status.success());
    let talk = std::fs::read_to_string(folder.path("talk.md")).unwrap();
    assert!(talk.contains("theme: dark"));
    for theme in builtin_theme_names() {
        assert!(talk.lines().any(|line| line.starts_with("theme:") && line.contains(theme)));
        let story = Story::open(&folder.bytes("talk.md", talk.replace("theme: dark", &format!("theme: {theme}"))));
        assert_eq!((story.report().as_str(), story.0.timeline.slides.len()), ("", 11), "{theme}");
    }
    let included = Story::open(&folder.path("story.yaml"));
    assert_eq!((included.report().as_str(), included.0.timeline.slides.len()), ("", 11));
    assert_eq!(folder.run(&["new", "."]).status.code(), Some(1));
}

#[test]
fn a_wrong_theme_is_one_error() {
    let error = attempt("theme: papr\nstory: [{slide: {style: page}}]").error();
    assert!(error["hint"].as_str().unwrap().contains("`paper`"), "{error}");
    let folder = Folder::default();
    folder.file("self.yaml", "theme: self.yaml");
    assert_eq!(folder.attempt("theme: self.yaml").codes(), ["cycle"]);
    folder.file("busy.yaml", "[{wait: 1s}]");
    assert_eq!(folder.attempt("theme: busy.yaml").codes(), ["bad-value"]);
}
