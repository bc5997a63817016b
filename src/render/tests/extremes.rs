//! Input that is vast, degenerate or too much for vello's buffers.

use kurbo::{BezPath, Cap, Circle, Line, Point, Vec2};

use super::*;
use crate::display::Shadow;

const SPOT: Circle = Circle { center: Point::new(50.0, 50.0), radius: 25.0 };

fn full_hd(items: impl Into<Vec<Item>>) -> DisplayList {
    DisplayList { width: 1920, height: 1080, ..small(items) }
}

fn nested(item: Item, depth: usize, effects: &Effects) -> Item {
    (0..depth).fold(item, |item, _| group([item], effects.clone()))
}

#[track_caller]
fn assert_ink(item: Item, expected: f64) {
    for picture in on_both(&small([item])) {
        assert!((picture.ink() - expected).abs() <= 0.03 * expected, "{} pixels, not {expected}", picture.ink());
    }
}

#[test]
fn vast_shapes_keep_their_edges() {
    assert_ink(painted(Circle::new(Point::ZERO, 1.0), Affine::scale(1e30), Brush::Solid(RED)), 10_000.0);
    assert_ink(fill(BezPath::from_svg("M0,0 L1e30,1e30 L0,1e30 Z").unwrap(), RED), 5000.0);
    assert_ink(stroke(SPOT, kurbo::Stroke::new(1e12), Affine::IDENTITY), 10_000.0);
    assert_ink(stroke(Line::new((-1e30, 50.0), (1e30, 50.0)), kurbo::Stroke::new(10.0), Affine::IDENTITY), 1000.0);
}

#[test]
fn what_is_not_finite_or_has_no_area_draws_nothing() {
    let mut items = vec![fill(Rect::new(0.0, 0.0, 10.0, 10.0), RED)];
    for bad in [f64::NAN, f64::INFINITY] {
        let mut path = SPOT.to_path(0.1);
        path.line_to((bad, 5.0));
        items.extend([fill(&path, RED), stroke(&path, kurbo::Stroke::new(2.0), Affine::IDENTITY)]);
        items.push(stroke(SPOT, kurbo::Stroke::new(bad), Affine::IDENTITY));
    }
    for transform in [0.0, f64::NAN, f64::INFINITY].map(|x| Affine::scale_non_uniform(x, 1.0)) {
        items.push(painted(SPOT, transform, Brush::Solid(RED)));
        items.push(letters(0, 0.0, transform, Brush::Solid(RED)));
        items.push(image(9, 9, |_, _| true, transform));
    }
    assert_ink(group(items, Effects { blur: f64::NAN, ..Effects::default() }), 100.0);
}

#[test]
fn dashes_finer_than_a_pixel_are_a_tone() {
    let dashed = kurbo::Stroke::new(10.0).with_caps(Cap::Butt).with_dashes(0.0, [0.001, 0.003]);
    assert_ink(stroke(Line::new((0.0, 50.0), (1e9, 50.0)), dashed, Affine::IDENTITY), 250.0);
}

#[test]
fn a_vast_blur_leaves_nothing_of_a_small_shape() {
    assert_ink(group([fill(SPOT, RED)], Effects { blur: 1e9, ..Effects::default() }), 0.0);
}

#[test]
fn a_close_look_at_an_edge_is_still_right() {
    let zoom = Affine::translate((50.0, 50.0)) * Affine::scale(1000.0) * Affine::translate((-25.0, -50.0));
    let blurred = group([painted(SPOT, zoom, Brush::Solid(RED))], Effects { blur: 1000.0, ..Effects::default() });
    assert_ink(blurred, 4920.0);
    let dashed = kurbo::Stroke::new(0.02).with_caps(Cap::Butt).with_dashes(0.0, [0.01]);
    assert_ink(stroke(SPOT, dashed, zoom), 1000.0);
}

#[test]
fn deep_nesting_is_drawn() {
    let square = || fill(Rect::new(40.0, 40.0, 60.0, 60.0), RED);
    assert_ink(nested(square(), 200, &Effects::default()), 400.0);
    assert_ink(nested(square(), 200, &Effects { mask: Some(vec![square()]), ..Effects::default() }), 400.0);
    // Drawing each group once for its shadow and once for itself would take 2²⁰⁰ draws.
    let shadow = Some(Shadow { offset: Vec2::ZERO, blur: 0.5, color: BLUE });
    assert_eq!(on_cpu(&small([nested(square(), 200, &Effects { shadow, ..Effects::default() })])).ink(), 400.0);
}

#[test]
fn a_path_too_long_for_the_gpu_is_drawn() {
    let tip = |i: u32| {
        SPOT.center + Vec2::from_angle(f64::from(i) * 1e-5 * std::f64::consts::PI) * [9.0, 10.0][i as usize % 2]
    };
    let mut star = BezPath::new();
    star.move_to(tip(0));
    (1..600_000).for_each(|i| star.line_to(tip(i)));
    let [cpu, gpu] = on_both(&small([fill(star, RED)]));
    assert!(cpu.ink() > 250.0 && cpu.differing(&gpu, 0) == 0);
}

#[test]
fn eight_translucent_layers_over_the_whole_screen_are_drawn() {
    let layers =
        nested(fill(Rect::new(0.0, 0.0, 1920.0, 1080.0), RED), 8, &Effects { opacity: 0.9, ..Effects::default() });
    assert!(on_gpu(&full_hd([layers])).pixels.iter().all(|&pixel| distance(pixel, [110, 0, 0, 255]) <= 2));
}

#[test]
fn four_hundred_strokes_across_the_screen_are_drawn() {
    let line = |y: f64| stroke(Line::new((0.0, y), (1920.0, 1080.0 - y)), kurbo::Stroke::new(2.0), Affine::IDENTITY);
    let [cpu, gpu] = on_both(&full_hd((0..400).map(|i| line(f64::from(i % 40))).collect::<Vec<_>>()));
    assert!(cpu.ink() > 30_000.0 && cpu.differing(&gpu, 128) < 500);
}

#[test]
fn an_overflow_that_was_not_foreseen_is_caught() {
    // Few elements, but more crossings of tiles than vello has room for.
    let mut zigzag = BezPath::new();
    zigzag.move_to((0.0, 2.0));
    (1..=10_000).for_each(|i| zigzag.line_to((f64::from(i % 2) * 4000.0, 2.0)));
    zigzag.extend(Rect::new(0.0, 4.0, 4000.0, 8.0).path_elements(0.0));
    let sloped = painted(zigzag, Affine::skew(0.0, 0.001), Brush::Solid(RED));
    let picture = on_gpu(&DisplayList { width: 4000, height: 16, ..small([sloped]) });
    picture.assert_shows(10, 6, [255, 0, 0, 255]);
    picture.assert_shows(3990, 10, [255, 0, 0, 255]);
}

#[test]
fn more_items_than_one_pass_holds_keep_their_order() {
    let pixel =
        |i: u32, color| fill(Rect::from_origin_size((f64::from(i % 100), f64::from(i / 100)), (1.0, 1.0)), color);
    let coat = |color| (0..10_000).map(move |i| pixel(i, color));
    let text = letters(0, 0.0, Affine::translate((5.0, 75.0)), Brush::Solid(GREEN));
    let items = coat(BLUE).chain([text]).chain(coat(GREEN)).chain(coat(RED)).collect::<Vec<_>>();
    assert!(on_both(&small(items)).iter().all(|picture| picture.pixels == [[255, 0, 0, 255]; 10_000]));
}
