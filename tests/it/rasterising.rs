//! What the CPU draws: its fast path for crowds against vello_cpu, and the ink of small shapes against their areas.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use kurbo::{Affine, BezPath, Circle, Join, PathEl, Point, Shape, Vec2};
use peniko::Color;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use segue::display::{Brush, Clip, DisplayList, Effects, Fill, Item, Stroke};
use segue::render::{Backend, Renderer};

fn drawn(list: &DisplayList) -> Vec<u8> {
    Renderer::new(Backend::Cpu).unwrap().render(list).unwrap().to_vec()
}

fn stroked(path: BezPath, width: f64, color: Color) -> Item {
    let style = kurbo::Stroke::new(width).with_join(Join::Miter);
    Stroke { path: Arc::new(path), transform: Affine::IDENTITY, style, brush: Brush::Solid(color) }.into()
}

/// Often on the edges of pixels, strips and bands, and now and then far outside.
fn coordinates() -> impl Strategy<Value = f64> + Clone {
    prop_oneof![
        8 => -20.0..130.0,
        4 => select(vec![0.0, 16.0, 16.000_001, 31.5, 64.0, 96.0, 100.0]),
        1 => select(vec![-3e3, 3e3, -1e9, 1e9]),
    ]
}

fn shapes() -> impl Strategy<Value = Item> {
    let point = (coordinates(), coordinates()).prop_map(Point::from);
    let element = (0..4, [point.clone(), point.clone(), point.clone()]).prop_map(|(kind, [a, b, c])| match kind {
        0 => PathEl::CurveTo(a, b, c),
        _ => PathEl::LineTo(a),
    });
    let parts = (point, prop::collection::vec(element, 2..6), 0..3, 0.2..6.0, any::<[u8; 4]>());
    parts.prop_map(|(start, rest, kind, width, [r, g, b, a])| {
        let path: BezPath = [PathEl::MoveTo(start)].into_iter().chain(rest).collect();
        let color = Color::from_rgba8(r, g, b, a.saturating_mul(2));
        let rule = match kind {
            0 => return stroked(path, width, color),
            1 => peniko::Fill::NonZero,
            _ => peniko::Fill::EvenOdd,
        };
        Fill { path: Arc::new(path), transform: Affine::IDENTITY, rule, brush: Brush::Solid(color) }.into()
    })
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_crowd_is_drawn_as_vello_draws_it(
        shapes in prop::collection::vec(shapes(), 1..4),
        width in select(vec![1, 15, 96, 100, 111]),
        height in select(vec![7, 64, 100]),
    ) {
        let background = Color::from_rgb8(20, 90, 200);
        // Upright hairlines make a crowd of every band, and a clip in every band leaves it to vello_cpu.
        let hairline = kurbo::Rect::new(0.0, 0.0, 1.0, 200.0).to_path(1.0);
        let mut items = vec![Item::solid(hairline, background); 32];
        items.extend(shapes);
        let mut list = DisplayList { width, height, background, items };
        let fast = drawn(&list);
        let clip = Some(Clip::to_rect(kurbo::Rect::new(0.0, 0.0, 0.5, 200.0), Affine::IDENTITY));
        list.items[0] = Item::group(vec![list.items[0].clone()], Effects { clip, ..Effects::default() });
        let furthest = fast.iter().zip(drawn(&list)).map(|(a, b)| a.abs_diff(b)).max();
        prop_assert!(furthest <= Some(4), "{furthest:?}");
    }
}

#[test]
fn only_a_rectangle_round_the_whole_frame_clips_nothing() {
    let cases = [
        ("M0,0 H60 V60 H0 Z", 3600.0),
        ("M-9,-9 H99 V99 H-9 V-9", 3600.0),
        ("M0,0 H59.5 V60 H0 Z", 3570.0),
        // Twice round a triangle has the area of its hull, and fills the 60 pixels on its diagonal.
        ("M0,0 H60 V60 L0,0 H60 V60 Z", 1830.0),
        ("M30,-15 L75,30 L30,75 L-15,30 Z", 3150.0),
    ];
    for (outline, area) in cases {
        let clip = Some(Clip::to(BezPath::from_svg(outline).unwrap(), Affine::IDENTITY));
        let white = Item::solid(ring(200.0, 8, false), Color::WHITE);
        let ink = ink(Item::group(vec![white], Effects { clip, ..Effects::default() }));
        assert!((ink - area).abs() < 2.0, "{ink} within {outline}");
    }
}

/// In whole pixels.
fn ink(item: Item) -> f64 {
    let pixels = drawn(&DisplayList { width: 60, height: 60, background: Color::BLACK, items: vec![item] });
    pixels.iter().step_by(4).map(|red| f64::from(*red) / 255.0).sum()
}

/// A circle of so many cubics, or the polygon of their ends.
fn ring(radius: f64, sides: u32, is_round: bool) -> BezPath {
    let (centre, turn) = (Point::new(30.3, 29.6), TAU / f64::from(sides));
    let handle = if is_round { 4.0 / 3.0 * (turn / 4.0).tan() } else { 0.0 };
    let spoke = |index: u32| Vec2::from_angle(f64::from(index) * turn) * radius;
    let mut path = BezPath::new();
    path.move_to(centre + spoke(0));
    for [from, to] in (0..sides).map(|index| [spoke(index), spoke(index + 1)]) {
        path.curve_to(centre + from + from.turn_90() * handle, centre + to - to.turn_90() * handle, centre + to);
    }
    path.close_path();
    path
}

#[test]
fn small_round_shapes_keep_their_area() {
    for radius in [2.0, 3.0, 5.0, 8.0, 20.0] {
        for path in [ring(radius, 4, true), ring(radius, 10, true), Circle::new((30.0, 30.0), radius).to_path(0.01)] {
            let share = ink(Item::solid(path, Color::WHITE)) / (PI * radius * radius);
            assert!((share - 1.0).abs() < 0.015, "{share} at a radius of {radius}");
        }
    }
}

#[test]
fn a_hairline_keeps_its_width_past_a_corner() {
    let share = ink(stroked(ring(20.0, 6, false), 0.4, Color::WHITE)) / (6.0 * 20.0 * 0.4);
    assert!((share - 1.0).abs() < 0.02, "{share}");
}
