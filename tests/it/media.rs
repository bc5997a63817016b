//! `image`, `svg` and `shader`.

use std::io::Cursor;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat, Rgb, RgbImage};
use resvg::tiny_skia::{Pixmap, Transform};
use segue::display::{Command, DisplayList, Recipe};
use segue::render::{Backend, Renderer, Resolver};
use segue::scene::{self, MorphCache, Viewport};

use crate::support::{BLACK, BLUE, Folder, Picture, RED, Story, WHITE};

const GREEN: [u8; 3] = [0, 255, 0];

/// 40 by 20 pixels: red on the left, blue on the right.
fn flag() -> RgbImage {
    RgbImage::from_fn(40, 20, |x, _| Rgb(if x < 20 { RED } else { BLUE }))
}

pub fn encoded(image: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn png_with(image: &RgbImage, add: impl FnOnce(&mut PngEncoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = PngEncoder::new(&mut file);
    add(&mut encoder);
    encoder.write_image(image, image.width(), image.height(), ExtendedColorType::Rgb8).unwrap();
    file
}

pub fn holding(name: &str, file: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::default();
    folder.bytes(name, file);
    folder
}

fn with_flag() -> Folder {
    holding("flag.png", encoded(&flag(), ImageFormat::Png))
}

fn svg(body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>\n{body}</svg>")
}

fn svg_story(body: &str) -> Story {
    holding("a.svg", svg(body)).attempt("- create@a: {svg: a.svg, w: 400}")
}

fn list(story: &Story) -> DisplayList {
    let timeline = &story.0.timeline;
    scene::paint(timeline, &timeline.end(), Viewport::of(timeline), &mut MorphCache::default())
}

/// The code, file and line of a story's one error.
#[track_caller]
fn fault(story: &Story) -> String {
    let error = story.error();
    let file = error["file"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap();
    format!("{} {file}:{}", error["code"].as_str().unwrap(), error["line"])
}

#[test]
fn every_format_keeps_its_proportions() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let frame = holding("flag", encoded(&flag(), format)).story("- create@a: {image: flag, h: 100}").frame(0.0);
        assert_eq!(frame.shows(130, 200, RED).shows(270, 200, BLUE).ink_box(), [100, 150, 300, 250]);
    }
}

#[test]
fn fit_crops_shrinks_or_stretches() {
    let folder = with_flag();
    let frame = |fields| folder.story(&format!("- create@a: {{image: flag.png, w: 200, h: 200, {fields}}}")).frame(0.0);
    assert_eq!(frame("fit: contain").ink_box(), [100, 150, 300, 250]);
    assert_eq!(frame("fit: fill").shows(196, 200, RED).ink_box(), [100, 100, 300, 300]);
    // Cropped, each pixel is twice as wide, and so is the blend in the middle.
    let cover = frame("radius: 50");
    assert!(!cover.has(196, 200, RED));
    assert_eq!(cover.shows(105, 105, BLACK).shows(105, 200, RED).ink_box(), [100, 100, 300, 300]);
}

#[test]
fn a_photo_is_turned_upright() {
    // One entry: the orientation is 6, a quarter turn clockwise.
    let exif = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let file = png_with(&flag(), |encoder| encoder.set_exif_metadata(exif.to_vec()).unwrap());
    let frame = holding("a.png", file).story("- create@a: {image: a.png}").frame(0.0);
    assert_eq!(frame.shows(200, 185, RED).shows(200, 215, BLUE).ink_box(), [190, 180, 210, 220]);
}

#[test]
fn display_p3_is_converted() {
    let profile = moxcms::ColorProfile::new_display_p3().encode().unwrap();
    // The red of sRGB, as Display P3 has it.
    let file = png_with(&RgbImage::from_pixel(8, 8, Rgb([234, 51, 35])), |it| it.set_icc_profile(profile).unwrap());
    holding("a.png", file).story("- create@a: {image: a.png}").frame(0.0).shows(200, 200, RED);
}

#[test]
fn stripes_too_fine_to_show_are_grey_at_every_size() {
    let stripes = RgbImage::from_fn(400, 8, |x, _| Rgb(if x % 2 == 0 { WHITE } else { BLACK }));
    let folder = holding("a.png", encoded(&stripes, ImageFormat::Png));
    for width in [300, 260, 210, 200, 150, 77] {
        let frame = folder.story(&format!("- create@a: {{image: a.png, w: {width}, h: 8, fit: fill}}")).frame(0.0);
        (175..225).for_each(|x| _ = frame.shows(x, 200, [128; 3]));
    }
}

#[test]
fn a_reload_reuses_a_photo_until_its_content_changes() {
    let folder = with_flag();
    let (file, options) = (folder.write_story("- create@a: {image: flag.png}"), segue::Options::default());
    let load = || {
        let story = Story(segue::compile(&file, &options));
        let Command::Procedural(picture) = &list(&story).items[0].command else { panic!() };
        let Recipe::Photo { pyramid, .. } = &picture.recipe else { panic!() };
        (pyramid.level([0, 0]).unwrap().data.id(), story)
    };
    let (first, _) = load();
    assert_eq!(load().0, first);
    folder.bytes("flag.png", encoded(&RgbImage::from_pixel(40, 20, Rgb(GREEN)), ImageFormat::Png));
    load().1.frame(0.0).shows(190, 200, GREEN);
}

#[test]
fn one_picture_is_resized_and_two_are_scaled() {
    let folder = with_flag();
    folder.file("a.svg", &svg(""));
    let sizing = |to| {
        let story = folder.story(&format!("- create@a: {{image: flag.png}}\n- morph@a: {{{to}, w: 300, with: $lin}}"));
        story.sprite("a", 0.5)["morph"]["sizing"].take()
    };
    assert_eq!([sizing("image: ./flag.png"), sizing("svg: a.svg")], ["resize", "scale"]);
}

#[test]
fn bad_images_are_errors_where_they_are_named() {
    let detailed = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8; 3]));
    let cut = |format| {
        let file = encoded(&detailed, format);
        file[..file.len() * 3 / 4].to_vec()
    };
    for (file, code) in [
        (cut(ImageFormat::Png), "bad-value"),
        (cut(ImageFormat::Jpeg), "bad-value"),
        (cut(ImageFormat::WebP), "bad-value"),
        (Vec::new(), "bad-value"),
        (encoded(&RgbImage::new(16_385, 1), ImageFormat::Png), "limit"),
    ] {
        assert_eq!(fault(&holding("a", file).attempt("- create@a: {image: a}")), format!("{code} story.yaml:5"));
    }
    assert_eq!(with_flag().attempt("- create@a: {image: flags.png}").error()["hint"], "did you mean `flag.png`?");
    assert_eq!(fault(&with_flag().attempt("- create@a: {image: 'https://a.invalid/b.png'}")), "bad-value story.yaml:5");
}

#[test]
fn an_svg_looks_as_resvg_draws_it() {
    const DEFS: &str = "
        <linearGradient id='fade'><stop stop-color='red'/><stop offset='1' stop-color='blue' stop-opacity='0'/></linearGradient>
        <filter id='blur'><feGaussianBlur stdDeviation='2'/></filter>
        <pattern id='dots' width='10' height='10' patternUnits='userSpaceOnUse'><circle cx='5' cy='5' r='3' fill='red'/></pattern>
        <pattern id='once' width='1' height='1'><circle cx='25' cy='22' r='20' fill='red'/></pattern>
        <clipPath id='two'><circle cx='30' cy='50' r='25'/><circle cx='60' cy='50' r='25'/></clipPath>
        <mask id='white'><circle cx='50' cy='50' r='30' fill='white'/></mask>
        <mask id='grey'><circle cx='50' cy='50' r='30' fill='grey'/></mask>";
    for (attributes, is_vector) in [
        ("fill='url(#fade)'", true),
        ("fill='url(#once)'", true),
        ("clip-path='url(#two)'", true),
        ("mask='url(#white)' opacity='0.6'", true),
        ("style='mix-blend-mode: multiply'", true),
        ("filter='url(#blur)' opacity='0.6'", false),
        ("fill='url(#dots)'", false),
        ("mask='url(#grey)'", false),
    ] {
        let body = format!(
            "{DEFS}<g transform='translate(8 -4) rotate(10)' fill='gold'><rect x='20' y='20' width='60' height='50' {attributes}/></g>"
        );
        let tree = usvg::Tree::from_str(&svg(&body), &Default::default(), &Default::default()).unwrap();
        let mut expected = Pixmap::new(400, 400).unwrap();
        resvg::render(&tree, Transform::from_scale(4.0, 4.0), &mut expected.as_mut());
        // Premultiplied colour is the colour over black.
        let rgba = expected.pixels().iter().flat_map(|it| [it.red(), it.green(), it.blue(), 255]).collect();
        let story = svg_story(&body).valid();
        let differing = story.frame(0.0).differing(&Picture { width: 400, rgba }, 48);
        assert!(differing < 100, "{differing} pixels differ with {attributes}");
        assert_eq!(!format!("{:?}", list(&story)).contains("Procedural"), is_vector, "{attributes}");
    }
}

#[test]
fn a_filter_stays_sharp_in_a_zoom() {
    let body = "<filter id='f'><feOffset/></filter><rect width='50' height='100' fill='red' filter='url(#f)'/>";
    let frame = holding("a.svg", svg(body)).story("- create@a: {svg: a.svg, scale: 16}").frame(0.0);
    frame.shows(198, 200, RED).shows(201, 200, BLACK);
}

#[test]
fn a_vast_pattern_tile_is_drawn_within_bounds() {
    let pattern = "<pattern id='p' x='50' width='1e5' height='1e5' patternUnits='userSpaceOnUse'>";
    let body = format!(
        "{pattern}<rect width='1e5' height='200' fill='red'/></pattern><rect width='100' height='100' fill='url(#p)'/>"
    );
    svg_story(&body).valid().frame(0.0).shows(200, 200, RED);
}

#[test]
fn an_icon_takes_its_colour_from_the_story() {
    let body = "<rect width='50' height='100' fill='currentColor'/><rect x='50' width='50' height='100' color='lime' fill='currentColor'/>";
    let story =
        holding("a.svg", svg(body)).story("- create@a: {svg: a.svg, color: red}\n- set: {a.color: blue, with: $lin}");
    story.frame(0.0).shows(180, 200, RED).shows(220, 200, GREEN);
    story.frame(1.0).shows(180, 200, BLUE).shows(220, 200, GREEN);
}

#[test]
fn text_is_drawn_in_any_family() {
    for family in ["sans-serif", "serif", "monospace", "Helvetica", "No Such Font"] {
        let body = format!("<text y='50' fill='white' font-family='{family}'>Hello</text>");
        assert!(svg_story(&body).valid().frame(0.0).ink() > 1000.0, "{family}");
    }
}

#[test]
fn a_linked_picture_is_watched_and_never_stale() {
    let folder = holding("art/a.svg", svg("<image href='my%20flag.png' width='100' height='100'/>"));
    let load = || folder.attempt("- create@a: {svg: art/a.svg}");
    assert_eq!(fault(&load()), "missing-file a.svg:2");
    assert!(load().0.report.sources.wanted().any(|path| path == folder.path("art/my flag.png")));
    for color in [RED, GREEN] {
        folder.bytes("art/my flag.png", encoded(&RgbImage::from_pixel(4, 4, Rgb(color)), ImageFormat::Png));
        load().valid().frame(0.0).shows(200, 200, color);
    }
}

#[test]
fn what_an_svg_cannot_show_is_a_warning() {
    for body in ["<image href='https://a.invalid/b.png'/>", "<foreignObject><video/></foreignObject>"] {
        assert_eq!(svg_story(body).valid().diagnostics("warning")[0]["line"], 2);
    }
}

#[test]
fn bad_svgs_are_errors_in_the_file() {
    assert_eq!(fault(&svg_story("\n<g><rect></g>")), "bad-value a.svg:3");
    assert_eq!(fault(&svg_story(&("<g>".repeat(200) + &"</g>".repeat(200)))), "limit a.svg:1");
    let masked = |level: u32| format!("<rect width='9' height='9' mask='url(#m{level})'/>");
    let mask =
        |level: u32| format!("<mask id='m{level}' maskUnits='userSpaceOnUse'>{}</mask>", masked(level + 1).repeat(10));
    assert_eq!(fault(&svg_story(&((0..7).map(mask).collect::<String>() + &masked(0)))), "limit a.svg:1");
    let flood = format!("<!DOCTYPE svg [<!ENTITY a '{}'>]>{}", "x".repeat(100_000), svg(&"&a;".repeat(1000)));
    assert_eq!(fault(&holding("a.svg", flood).attempt("- create@a: {svg: a.svg}")), "limit a.svg:1");
}

const BARS: &str = "
    struct Uniforms { edge: f32, tint: vec3f, dark: i32 }
    fn paint(uv: vec2f) -> vec4f {
        if uv.y > 0.5 { return vec4f(0.0, time, 0.0, 1.0); }
        return select(vec4f(1.0, 1.0, 1.0, 0.5 - f32(uniforms.dark)), vec4f(uniforms.tint, 1.0), uv.x * size.x < uniforms.edge);
    }";

#[test]
fn a_shader_paints_from_time_and_uniforms_on_both_renderers() {
    let story = holding("a.wgsl", BARS).story(
        "
        - create@a: {shader: a.wgsl, w: 100, h: 50, scale: 2, uniforms: {edge: 20, tint: red}}
        - set: {a.uniforms.edge: 80, with: $lin}",
    );
    for backend in [Backend::Cpu, Backend::Gpu] {
        let frame = story.picture(&story.at(0.5), backend);
        frame.shows(199, 170, RED).shows(200, 170, [128; 3]).shows(200, 230, [0, 128, 0]);
        assert_eq!(frame.ink_box(), [100, 150, 300, 250]);
    }
}

#[test]
fn a_set_keeps_the_uniforms_that_it_does_not_name() {
    let story = holding("a.wgsl", BARS).story(
        "
        - create@n: {value: 7}
        - create@a: {shader: a.wgsl, uniforms: {edge: $(n.value), tint: red}}
        - set: {a.uniforms.tint: blue, a.uniforms.dark: 1}
        - set: {n.value: 9, a.uniforms.dark: 3, with: $lin}
        - wait: 2s
        - set: {a.uniforms.edge: 1, n.value: 20}
        - wait: 1s",
    );
    for (seconds, edge, dark) in [(0.0, 7.0, 1.0), (0.5, 8.0, 2.0), (1.5, 9.0, 3.0), (2.5, 1.0, 3.0)] {
        let expected = serde_json::json!({"dark": dark, "edge": edge, "tint": "#0000ff"});
        assert_eq!(story.sprite("a", seconds)["shown"]["uniforms"], expected);
    }
}

#[test]
fn a_picture_inherits_the_radius_of_a_layer() {
    let story = holding("a.wgsl", BARS).story("- create@a: {layer: 100, radius: 30}\n- morph@a: {shader: a.wgsl}");
    assert_eq!(story.shown("a.radius", 0.0), 30.0);
}

#[test]
fn each_uniform_moves_by_itself() {
    let story = holding("a.wgsl", BARS).story(
        "
        - create@a: {shader: a.wgsl, uniforms: {edge: 0, dark: 0}}
        - set: {a.uniforms.edge: 100, with: {tween: 4s, easing: linear}}
        - wait: 1s
        - set: {a.uniforms.dark: 10, with: $lin}
        - wait: 2s
        - set: {a.uniforms.dark: 3}
        - wait: a",
    );
    for (seconds, edge, dark) in [(0.5, 12.5, 0.0), (1.5, 37.5, 5.0), (2.5, 62.5, 10.0), (3.5, 87.5, 3.0)] {
        assert_eq!(story.sprite("a", seconds)["shown"]["uniforms"], serde_json::json!({"dark": dark, "edge": edge}));
    }
    assert_eq!(story.0.timeline.duration.seconds(), 4.0);
}

#[test]
fn uniforms_are_checked_against_the_file() {
    let folder = holding("a.wgsl", BARS);
    let attempt = |uniforms| folder.attempt(&format!("- create@a: {{shader: a.wgsl, uniforms: {uniforms}}}")).error();
    assert_eq!(attempt("{egde: 1}")["hint"], "did you mean `edge`?");
    assert_eq!(attempt("{edge: red}")["hint"], "write one number");
    folder.file("b.wgsl", "fn paint(uv: vec2f) -> vec4f { return vec4f(1.0); }");
    let inherits = folder.story("- create@a: {shader: a.wgsl, uniforms: {edge: 1}}\n- morph@a: {shader: b.wgsl}");
    inherits.frame(0.0).shows(200, 200, WHITE);
}

#[test]
fn shader_errors_point_into_the_file() {
    for (text, place, message) in [
        ("fn paint(uv: vec2f) -> vec4f {\n return vec4f(tim);\n}", "bad-value a.wgsl:2", "`tim`"),
        ("fn paint(uv: vec2f) -> vec4f {\n return uv.xyx;\n}", "bad-value a.wgsl:2", "does not return"),
        ("fn paint(uv: vec2f) -> vec4f {\n return vec4f();\n", "bad-value a.wgsl:2", "ends too early"),
        ("\nfn paint(uv: vec2f) -> vec3f { return vec3f(); }", "bad-value a.wgsl:2", "needs `fn paint"),
        ("", "bad-value a.wgsl:1", "needs `fn paint"),
        (
            "\nvar<uniform> a: f32; fn paint(uv: vec2f) -> vec4f { return vec4f(a); }",
            "bad-value a.wgsl:2",
            "nothing gives",
        ),
        (
            "var<private> a: array<vec4f, 999999>; fn paint(uv: vec2f) -> vec4f { return a[0]; }",
            "limit a.wgsl:1",
            "32 KiB",
        ),
    ] {
        let story = holding("a.wgsl", text).attempt("- create@a: {shader: a.wgsl}");
        assert_eq!(fault(&story), place, "{}", story.report());
        assert!(story.report().contains(message), "{}", story.report());
    }
}

#[test]
fn a_resolved_shader_is_the_same_picture() {
    let story = holding("a.wgsl", BARS).story("- create@a: {shader: a.wgsl, w: 200, uniforms: {edge: 50, tint: red}}");
    let mut list = list(&story);
    let Command::Procedural(picture) = &list.items[0].command else { panic!() };
    let page = Viewport::of(&story.0.timeline).rect();
    list.items = Vec::from_iter(Resolver::default().resolve(picture, page, 1.0).unwrap());
    let rgba = Renderer::new(Backend::Cpu).unwrap().render(&list).unwrap().to_vec();
    assert_eq!(story.frame(0.0).differing(&Picture { width: 400, rgba }, 1), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_shader_without_any_adapter_is_an_error() {
    let folder = holding("a.wgsl", BARS);
    folder.write_story("- create@a: {shader: a.wgsl}");
    let done = folder.command(&["frame", "story.yaml", "-o", "a.png"]).env("WGPU_BACKEND", "metal").output().unwrap();
    assert!(String::from_utf8_lossy(&done.stderr).contains(".wgsl` needs a GPU"));
    assert_eq!((done.status.code(), folder.path("a.png").exists()), (Some(1), false));
}
