//! Photos: their colours, and when and how finely they are decoded.

use std::sync::Arc;

use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat, Rgb, RgbImage};
use moxcms::{ColorProfile, DataColorSpace, LutDataType, LutStore, LutType, LutWarehouse, Matrix3d, ProfileClass};
use segue::display::{Command, DisplayList, Pyramid, Recipe};
use segue::render::{Backend, Graphics, PhotosAhead, Renderer};
use segue::scene::{self, MorphCache, Viewport};
use segue::{Options, Resources};

use crate::media::{encoded, holding};
use crate::support::{BLUE, Folder, RED, Story, eventually};

#[track_caller]
fn assert_shown_as(file: Vec<u8>, expected: [u8; 3]) {
    let shown = holding("a", file).story("- create@a: {image: a}").frame(0.0).pixel(200, 200);
    assert!(shown.iter().zip(expected).all(|(shown, expected)| shown.abs_diff(expected) <= 2), "{shown:?}");
}

/// An RGB picture of one colour, of 8 or 16 bits, with chunks before its pixels.
fn png(pixel: &[u8], chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 8, 8);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(if pixel.len() == 3 { png::BitDepth::Eight } else { png::BitDepth::Sixteen });
    let mut writer = encoder.write_header().unwrap();
    for (name, data) in chunks {
        writer.write_chunk(png::chunk::ChunkType(**name), data).unwrap();
    }
    writer.write_image_data(&pixel.repeat(64)).unwrap();
    writer.finish().unwrap();
    file
}

#[test]
fn a_png_is_converted_by_its_gamma_and_its_code_points() {
    let (linear, usual) = (100_000_u32.to_be_bytes(), 45_455_u32.to_be_bytes());
    assert_shown_as(png(&[128; 3], &[(b"gAMA", &linear)]), [188; 3]);
    assert_shown_as(png(&[0, 100].repeat(3), &[(b"gAMA", &linear)]), [5; 3]);
    assert_shown_as(png(&[20, 128, 240], &[(b"gAMA", &usual)]), [20, 128, 240]);
    assert_shown_as(png(&[128; 3], &[(b"sRGB", &[0]), (b"gAMA", &linear)]), [128; 3]);
    // Display P3, which overrules the gamma; then PQ and HLG at their diffuse white, and PQ at a fifth of that.
    assert_shown_as(png(&[200, 100, 50], &[(b"cICP", &[12, 13, 0, 1]), (b"gAMA", &linear)]), [215, 93, 31]);
    assert_shown_as(png(&[148; 3], &[(b"cICP", &[9, 16, 0, 1])]), [255; 3]);
    assert_shown_as(png(&[191; 3], &[(b"cICP", &[9, 18, 0, 1])]), [255; 3]);
    assert_shown_as(png(&[107; 3], &[(b"cICP", &[9, 16, 0, 1])]), [123; 3]);
    assert_shown_as(png(&[235, 16, 16], &[(b"cICP", &[1, 13, 0, 0])]), RED);
    let p3 = [31_270_u32, 32_900, 68_000, 32_000, 26_500, 69_000, 15_000, 6_000].map(u32::to_be_bytes);
    assert_shown_as(png(&[200, 100, 50], &[(b"cHRM", p3.as_flattened())]), [215, 93, 31]);
    assert_shown_as(png(&[200, 100, 50], &[(b"cHRM", &[0; 32]), (b"gAMA", &[0; 4])]), [200, 100, 50]);
}

#[test]
fn a_grey_profile_is_honoured() {
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    encoder.set_icc_profile(ColorProfile::new_gray_with_gamma(1.0).encode().unwrap()).unwrap();
    encoder.write_image(&[128; 64], 8, 8, ExtendedColorType::L8).unwrap();
    assert_shown_as(file, [188; 3]);
}

/// One block of pure cyan, as Adobe's programs store it.
fn cyan_jpeg(profile: Option<Vec<u8>>) -> Vec<u8> {
    let segment =
        |marker: u8, body: &[u8]| [&[0xff, marker][..], &(body.len() as u16 + 2).to_be_bytes(), body].concat();
    let one_code = |class: u8, symbol: u8| segment(0xc4, &[&[class, 1][..], &[0; 15], &[symbol]].concat());
    let parts = [
        vec![0xff, 0xd8],
        segment(0xee, b"Adobe\0\x64\0\0\0\0\0"),
        profile.map_or(Vec::new(), |profile| segment(0xe2, &[b"ICC_PROFILE\0\x01\x01", &profile[..]].concat())),
        segment(0xdb, &[&[0][..], &[32; 64]].concat()),
        segment(0xc0, &[8, 0, 8, 0, 8, 4, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0, 4, 0x11, 0]),
        one_code(0x00, 6),
        one_code(0x10, 0),
        segment(0xda, &[4, 1, 0, 2, 0, 3, 0, 4, 0, 0, 63, 0]),
        // A byte for each ink, whose mean is all or none.
        vec![0x3e, 0x40, 0x40, 0x40, 0xff, 0xd9],
    ];
    parts.concat()
}

#[test]
fn inks_are_converted_by_their_profile() {
    // On this press, cyan ink prints a middle grey and black ink a dark one, which is to show as black.
    let ramps = |count: usize| LutStore::Store16([0, 0xffff].repeat(count));
    let grey = |lightness: u16| [lightness * 653, 0x8000, 0x8000];
    let mut press = ColorProfile::default();
    (press.profile_class, press.color_space, press.pcs) =
        (ProfileClass::OutputDevice, DataColorSpace::Cmyk, DataColorSpace::Lab);
    press.lut_a_to_b_perceptual = Some(LutWarehouse::Lut(LutDataType {
        num_input_channels: 4,
        num_output_channels: 3,
        num_clut_grid_points: 2,
        matrix: Matrix3d::IDENTITY,
        num_input_table_entries: 2,
        num_output_table_entries: 2,
        input_table: ramps(4),
        clut_table: LutStore::Store16(
            [[grey(100), grey(20)].repeat(4), [grey(50), grey(20)].repeat(4)].concat().concat(),
        ),
        output_table: ramps(3),
        lut_type: LutType::Lut16,
    }));
    assert_shown_as(cyan_jpeg(Some(press.encode().unwrap())), [111; 3]);
    assert_shown_as(cyan_jpeg(None), [0, 255, 255]);
}

#[test]
fn square_pixels_have_sharp_edges_at_any_size() {
    let picture = RgbImage::from_fn(2, 1, |x, _| Rgb([RED, BLUE][x as usize]));
    let folder = holding("a.png", encoded(&picture, ImageFormat::Png));
    for width in [6, 400, 100_000] {
        let frame = folder.story(&format!("- create@a: {{image: a.png, w: {width}, smooth: false}}")).frame(0.0);
        let reach = if width > 10_000 { 9 } else { 1 };
        frame.shows(200 - reach, 200, RED).shows(199 + reach, 200, BLUE);
    }
}

#[test]
fn a_picture_with_too_many_pixels_is_refused_by_its_header() {
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, 16_384, 16_384).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[]).unwrap();
    drop(writer);
    assert_eq!(holding("a.png", file).attempt("- create@a: {image: a.png}").codes(), ["limit"]);
}

/// A JPEG that is too large to decode in a frame or to hold in memory: red on the left, blue on the right.
fn large_photo() -> Vec<u8> {
    static FILE: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
        let row: Vec<u8> = (0..2600).flat_map(|x| if x < 1300 { RED } else { BLUE }).collect();
        let mut file = encoded(&RgbImage::from_raw(2600, 1000, row.repeat(1000)).unwrap(), ImageFormat::Jpeg);
        // Five comments make the file long, and its headers too.
        let comment = [&[0xff, 0xfe, 0xff, 0xff][..], &[b' '; 0xfffd]].concat();
        file.splice(2..2, comment.repeat(5));
        file
    });
    FILE.clone()
}

fn deferred(folder: &Folder, story: &str, resources: &Arc<Resources>) -> Story {
    let options = Options { defers_decoding: true, resources: resources.clone(), ..Options::default() };
    Story(segue::compile(&folder.write_story(story), &options))
}

fn list(story: &Story) -> DisplayList {
    let timeline = &story.0.timeline;
    scene::paint(timeline, &timeline.end(), Viewport::of(timeline), &mut MorphCache::default())
}

fn pyramid(list: &DisplayList) -> Arc<Pyramid> {
    let Command::Procedural(picture) = &list.items[0].command else { panic!() };
    let Recipe::Photo { pyramid, .. } = &picture.recipe else { panic!() };
    pyramid.clone()
}

fn window() -> Renderer {
    Renderer::with(Graphics::for_windows(Backend::Cpu, |warning| panic!("{warning}"))).unwrap()
}

fn exact(list: &DisplayList) -> Vec<u8> {
    Renderer::new(Backend::Cpu).unwrap().render(list).unwrap().to_vec()
}

#[test]
fn a_window_shows_a_thumbnail_and_then_the_exact_picture() {
    let (folder, resources) = (holding("a.jpg", large_photo()), Arc::default());
    let story = deferred(&folder, "- create@a: {image: a.jpg, w: 650}", &resources);
    assert_eq!(resources.cache.bytes(), 0);
    let mut window = window();
    let is_red = |frame: &Vec<u8>| frame[4 * (400 * 200 + 100)] > 250;
    assert!(!is_red(&window.render(&list(&story)).unwrap().to_vec()));
    // Neither a thumbnail nor a small cache changes what an export draws.
    let cramped = deferred(&folder, "- create@a: {image: a.jpg, w: 650}", &Arc::new(Resources::with_budget(1 << 20)));
    let expected = exact(&list(&cramped));
    eventually("the exact picture", || window.render(&list(&story)).unwrap() == expected);
    assert!(exact(&list(&story)) == expected);

    resources.cache.make_room(usize::MAX);
    let stand_in = self::window().render(&list(&story)).unwrap().to_vec();
    assert!(is_red(&stand_in) && stand_in != expected);

    // A reload has the thumbnail, which is all that a small view needs.
    let small = list(&deferred(&folder, "- create@a: {image: a.jpg, w: 300}", &resources));
    assert!(is_red(&self::window().render(&small).unwrap().to_vec()));
}

#[test]
fn a_photo_in_quick_motion_gets_by_with_its_levels_and_is_cut_at_rest() {
    let (folder, resources) = (holding("a.jpg", large_photo()), Arc::default());
    let at = |width: u32| list(&deferred(&folder, &format!("- create@a: {{image: a.jpg, w: {width}}}"), &resources));
    let (first, mut window) = (at(1000), window());
    pyramid(&first).level([1, 1]).unwrap();
    let bytes = resources.cache.bytes();
    for width in (1000..1100).step_by(5) {
        assert!(window.render(&at(width)).unwrap()[4 * (400 * 200 + 100)] > 250);
    }
    assert_eq!(resources.cache.bytes(), bytes);
    let (last, bytes) = (at(1100), resources.cache.bytes());
    eventually("a cut", || window.render(&last).is_ok() && resources.cache.bytes() > bytes);
    assert!(window.render(&last).unwrap() == exact(&last));
}

#[test]
fn what_was_prepared_is_exact_in_the_first_frame() {
    let (folder, resources) = (holding("a.jpg", large_photo()), Arc::default());
    let list = list(&deferred(&folder, "- create@a: {image: a.jpg, w: 650}", &resources));
    let mut ahead = PhotosAhead::default();
    ahead.add(&list, true);
    eventually("the level", || pyramid(&list).cached_level([2, 2]).is_some());
    assert!(window().render(&list).unwrap() == exact(&list));
}

#[test]
fn a_large_file_is_watched_for_damage_and_change() {
    const STORY: &str = "- create@a: {image: a.jpg, w: 400}";
    let (whole, resources) = (large_photo(), Arc::default());
    let folder = holding("a.jpg", &whole[..whole.len() - 100]);
    assert_eq!(deferred(&folder, STORY, &resources).codes(), ["bad-value"]);

    // A phone's motion photo has a video after the picture.
    folder.bytes("a.jpg", [&whole[..], &[0; 20_000]].concat());
    let story = deferred(&folder, STORY, &resources).valid();
    folder.bytes("a.jpg", &whole);
    let error = Renderer::new(Backend::Cpu).unwrap().render(&list(&story)).map(drop).unwrap_err();
    assert!(error.to_string().contains("a.jpg` cannot be read: it has changed"), "{error}");
    assert_ne!(pyramid(&list(&deferred(&folder, STORY, &resources))).id, pyramid(&list(&story)).id);
}

#[test]
fn damage_inside_a_file_fails_a_check_and_an_export() {
    let mut file = encoded(&RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8; 3])), ImageFormat::Png);
    file[200..300].fill(0);
    let folder = holding("a.png", file);
    folder.write_story("- create@a: {image: a.png}");
    for arguments in [&["check", "story.yaml"][..], &["frame", "story.yaml", "-o", "out.png"]] {
        let output = folder.run(arguments);
        assert!(String::from_utf8_lossy(&output.stderr).contains("`a.png` is damaged"));
        assert!(output.status.code() == Some(1) && !folder.path("out.png").exists());
    }
}

#[test]
fn a_window_goes_on_without_a_photo_that_has_gone() {
    let (folder, resources) = (holding("a.jpg", large_photo()), Arc::default());
    let story = deferred(&folder, "- create@a: {image: a.jpg, w: 400}\n- create@b: {rect: 9, fill: red}", &resources);
    std::fs::remove_file(folder.path("a.jpg")).unwrap();
    let (warn, warnings) = std::sync::mpsc::channel();
    let mut window = Renderer::with(Graphics::for_windows(Backend::Cpu, move |it| _ = warn.send(it))).unwrap();
    eventually("a warning", || {
        assert_eq!(window.render(&list(&story)).unwrap()[4 * (400 * 200 + 200)..][..3], RED);
        warnings.try_recv().is_ok_and(|warning| warning.contains("a.jpg"))
    });
    window.render(&list(&story)).unwrap();
    assert!(warnings.try_recv().is_err());
}
