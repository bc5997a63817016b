//! The CPU draws large upright pictures itself. They must look as vello_cpu draws them.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Circle, Rect, Shape};
use peniko::{Color, Compose, Mix};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use segue::display::{Clip, Command, DisplayList, Effects, Image, Item, premultiplied};
use segue::render::{Backend, Renderer, premultiply};

const SIZE: [u32; 2] = [101, 90];

fn rects() -> impl Strategy<Value = Rect> {
    let corners = (-30.0..40.0, -30.0..15.0, 60.0..130.0, 80.0..120.0);
    (corners, any::<bool>()).prop_map(|((x0, y0, x1, y1), is_whole)| {
        if is_whole { Rect::new(x0, y0, x1, y1).round() } else { Rect::new(x0, y0, x1, y1) }
    })
}

/// Noise, which shows any sample that is out of place.
fn noise([width, height]: [u32; 2], seed: u32, is_opaque: bool, transform: Affine) -> Item {
    let pixel = |at: u32| {
        let hash = (at ^ seed).wrapping_mul(0x9e37_79b9);
        let [red, green, blue, alpha] = (hash ^ (hash >> 15)).wrapping_mul(0x85eb_ca6b).to_le_bytes();
        premultiply([red, green, blue, if is_opaque { 255 } else { alpha }])
    };
    Image { pixels: premultiplied((0..width * height).flat_map(pixel).collect(), width, height), transform }.into()
}

fn pictures() -> impl Strategy<Value = Item> {
    (rects(), [1..120_u32, 1..120_u32], any::<(u32, bool, [bool; 2])>()).prop_map(|(rect, size, choices)| {
        let (seed, is_opaque, mirrored) = choices;
        let [x0, x1] = if mirrored[0] { [rect.x1, rect.x0] } else { [rect.x0, rect.x1] };
        let [y0, y1] = if mirrored[1] { [rect.y1, rect.y0] } else { [rect.y0, rect.y1] };
        let [width, height] = size.map(f64::from);
        noise(size, seed, is_opaque, Affine::new([(x1 - x0) / width, 0.0, 0.0, (y1 - y0) / height, x0, y0]))
    })
}

fn clipped(items: Vec<Item>, path: BezPath) -> Item {
    Item::group(items, Effects { clip: Some(Clip::to(Arc::new(path), Affine::IDENTITY)), ..Effects::default() })
}

fn items() -> impl Strategy<Value = Item> {
    let disc = (0.0..100.0, 0.0..90.0, any::<[u8; 4]>()).prop_map(|(x, y, [red, green, blue, alpha])| {
        Item::solid(Circle::new((x, y), 25.0).to_path(0.1), Color::from_rgba8(red, green, blue, alpha))
    });
    prop_oneof![2 => pictures(), 1 => disc].prop_recursive(2, 6, 2, |inner| {
        (prop::collection::vec(inner.clone(), 1..3), inner, 0..8, rects(), 0.05..0.95_f32).prop_map(
            |(items, other, kind, rect, share)| match kind {
                0 | 1 => clipped(items, rect.to_path(0.1)),
                2 => clipped(items, rect.to_rounded_rect(9.0).to_path(0.1)),
                3 => Item::group(items, Effects { opacity: share, ..Effects::default() }),
                4 => Item::group(items, Effects { blend: Mix::Multiply.into(), ..Effects::default() }),
                5 => Item::group(items, Effects { blend: Compose::Plus.into(), ..Effects::default() }),
                _ => Command::Mix(vec![(share, items), (1.0 - share, vec![other])]).into(),
            },
        )
    })
}

/// Premultiplied, so that a faint pixel's colour counts for little.
fn drawn(items: Vec<Item>, background: Color) -> Vec<[u8; 4]> {
    let list = DisplayList { width: SIZE[0], height: SIZE[1], background, items };
    Renderer::new(Backend::Cpu).unwrap().render(&list).unwrap().as_chunks().0.iter().copied().map(premultiply).collect()
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn they_equal_vello_cpus(items in prop::collection::vec(items(), 1..3), alpha in prop::sample::select(&[0, 120, 255][..])) {
        let background = Color::from_rgba8(40, 90, 160, alpha);
        let ours = drawn(items.clone(), background);
        // A clip that is no rectangle leaves everything in it to vello_cpu.
        let all = Circle::new((50.0, 50.0), 500.0).to_path(0.1);
        let ground = Item::solid(all.clone(), background);
        let theirs = drawn(vec![clipped([vec![ground], items].concat(), all)], Color::TRANSPARENT);
        for (at, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
            // vello_cpu rounds up at every step, and the fast path to the nearest level.
            let is_near = ours.iter().zip(theirs).all(|(ours, theirs)| ours.abs_diff(*theirs) <= 6);
            prop_assert!(is_near && (alpha < 255 || ours[3] == 255), "pixel {at} is {ours:?}, not {theirs:?}");
        }
    }
}

#[test]
fn a_picture_at_its_own_size_keeps_its_bytes_even_in_a_fade_to_itself() {
    let picture = noise(SIZE, 1, true, Affine::IDENTITY);
    let Command::Image(Image { pixels, .. }) = &picture.command else { panic!() };
    assert!(drawn(vec![picture.clone()], Color::BLACK).as_flattened() == pixels.data.data());
    let fade = Command::Mix(vec![(0.4, vec![picture.clone()]), (0.6, vec![picture.clone()])]);
    assert!(drawn(vec![fade.into()], Color::WHITE).as_flattened() == pixels.data.data());
}

#[test]
fn a_blurred_picture_is_the_same_at_any_height() {
    // The blur works in strips of rows, whose seams must not show.
    let rows = |top: u32| {
        let picture = noise([40, 230], 1, true, Affine::translate((0.0, f64::from(top))));
        let items = vec![Item::group(vec![picture], Effects { blur: 3.0, ..Effects::default() })];
        let list = DisplayList { width: 40, height: 300, background: Color::BLACK, items };
        Renderer::new(Backend::Cpu).unwrap().render(&list).unwrap()[top as usize * 160..][..230 * 160].to_vec()
    };
    assert!(rows(0) == rows(37));
}
