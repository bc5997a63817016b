//! What each command and effect looks like, on both backends.

use std::f64::consts::PI;

use kurbo::{BezPath, Cap, Circle, Join, Line, Vec2};
use peniko::{Gradient, Mix};

use super::*;
use crate::display::{Clip, Shadow};

const WHOLE: Rect = Rect::new(0.0, 0.0, 100.0, 100.0);
const LEFT: Rect = Rect::new(0.0, 0.0, 50.0, 100.0);
const MIDDLE: Rect = Rect::new(30.0, 30.0, 70.0, 70.0);

#[track_caller]
fn assert_ink(item: Item, expected: f64) {
    for picture in on_both(&small([item])) {
        assert!((picture.ink() / expected - 1.0).abs() < 0.025, "{} pixels, not {expected}", picture.ink());
    }
}

fn path(data: &str) -> BezPath {
    BezPath::from_svg(data).unwrap()
}

#[test]
fn a_translucent_background_gives_straight_alpha() {
    let list = DisplayList { background: BLUE.with_alpha(0.0), ..small([fill(LEFT, RED.with_alpha(0.5))]) };
    for picture in on_both(&list) {
        picture.assert_shows(10, 10, [255, 0, 0, 128]);
        picture.assert_shows(90, 10, [0; 4]);
    }
}

#[test]
fn an_output_may_be_empty_but_not_too_large() {
    for picture in on_both(&DisplayList { width: 0, ..small([fill(WHOLE, RED)]) }) {
        assert!(picture.pixels.is_empty());
    }
    let error = Renderer::new(Backend::Cpu).unwrap().render(&DisplayList { height: 16_385, ..small([]) }).unwrap_err();
    assert!(error.to_string().contains("16384"));
}

#[test]
fn the_widest_output_is_drawn_to_its_end() {
    let list = DisplayList { width: 16_384, height: 3, ..small([fill(Rect::new(4000.0, 1.0, 16_383.0, 2.0), RED)]) };
    for picture in on_both(&list) {
        assert_eq!(picture.ink(), 12_383.0);
        picture.assert_shows(16_382, 1, [255, 0, 0, 255]);
    }
}

#[test]
fn caps_and_joins_have_their_areas() {
    let pen = |cap, join| kurbo::Stroke::new(20.0).with_caps(cap).with_join(join);
    let corner = |cap, join| stroke(path("M20,20 H70 V70"), pen(cap, join), Affine::IDENTITY);
    assert_ink(corner(Cap::Butt, Join::Miter), 2000.0);
    assert_ink(corner(Cap::Square, Join::Bevel), 2000.0 + 400.0 - 50.0);
    assert_ink(corner(Cap::Round, Join::Round), 1900.0 + 125.0 * PI);
}

#[test]
fn awkward_curves_are_stroked_alike_on_both_backends() {
    let cusp = "M10,80 C90,0 10,0 90,80";
    let (looped, doubled_back, sharp) =
        ("M10,80 C130,0 -30,0 90,80", "M20,20 C150,80 -50,20 80,80", "M20,80 Q50,-40 40,80 Z");
    for data in [cusp, looped, doubled_back, sharp, "M20,50 h30 v3 h3 v-30 L80,80"] {
        for join in [Join::Miter, Join::Round] {
            let pen = kurbo::Stroke::new(12.0).with_caps(Cap::Butt).with_join(join);
            let [cpu, gpu] = on_both(&small([stroke(path(data), pen, Affine::IDENTITY)]));
            assert!(cpu.differing(&gpu, 128) < 5, "{data} with {join:?}: {}", cpu.differing(&gpu, 128));
        }
    }
}

#[test]
fn a_contour_of_zero_length_is_a_dot() {
    let dot = |data, cap| stroke(path(data), kurbo::Stroke::new(30.0).with_caps(cap), Affine::IDENTITY);
    assert_ink(dot("M50,50 Z", Cap::Round), 225.0 * PI);
    assert_ink(dot("M20,20 h0 M70,70 c0,0 0,0 0,0 M20,70", Cap::Square), 1800.0);
    assert!(on_both(&small([dot("M50,50 h0", Cap::Butt)])).iter().all(|picture| picture.ink() == 0.0));
}

#[test]
fn a_ring_closes_up_when_its_stroke_is_wider_than_it() {
    let ring = |radius, width| stroke(Circle::new((50.0, 50.0), radius), kurbo::Stroke::new(width), Affine::IDENTITY);
    assert_ink(ring(30.0, 10.0), 600.0 * PI);
    assert_ink(ring(5.0, 70.0), 1600.0 * PI);
}

#[test]
fn dashes_keep_their_phase_from_far_outside_the_picture() {
    let dashed = kurbo::Stroke::new(10.0).with_caps(Cap::Butt).with_dashes(5.0, [10.0, 30.0]);
    for picture in on_both(&small([stroke(Line::new((-4e8, 50.0), (1e9, 50.0)), dashed, Affine::IDENTITY)])) {
        for (x, red) in [(3, 255), (6, 0), (33, 0), (36, 255), (44, 255), (46, 0)] {
            picture.assert_shows(x, 50, [red, 0, 0, 255]);
        }
    }
}

#[test]
fn a_gradient_is_interpolated_premultiplied() {
    let gradient = Gradient::new_linear((0.0, 0.0), (1.0, 0.0)).with_stops([RED, BLUE.with_alpha(0.0)]);
    let brush = Brush::Gradient(Arc::new(gradient), Affine::scale(50.0));
    for picture in on_both(&small([painted(WHOLE, Affine::scale(2.0), brush)])) {
        picture.assert_shows(50, 90, [126, 0, 0, 255]);
    }
}

#[test]
fn a_group_is_clipped_masked_and_faded_as_one() {
    let clip = Clip { path: Arc::new(LEFT.to_path(0.0)), transform: Affine::IDENTITY, rule: peniko::Fill::NonZero };
    let mask = Some(vec![fill(MIDDLE, BLUE.with_alpha(0.5))]);
    let effects = Effects { clip: Some(clip), mask, opacity: 0.5, ..Effects::default() };
    for picture in on_both(&small([group([fill(WHOLE, GREEN), fill(WHOLE, RED)], effects)])) {
        picture.assert_shows(40, 50, [64, 0, 0, 255]);
        for (x, y) in [(60, 50), (20, 50), (40, 10), (40, 90)] {
            picture.assert_shows(x, y, [0, 0, 0, 255]);
        }
    }
}

#[test]
fn a_group_blends_with_the_background() {
    let multiplied = group(
        [fill(LEFT, Color::from_rgb8(255, 128, 0))],
        Effects { blend: Mix::Multiply.into(), ..Effects::default() },
    );
    for picture in on_both(&DisplayList { background: Color::from_rgb8(100, 200, 50), ..small([multiplied]) }) {
        picture.assert_shows(10, 10, [100, 100, 0, 255]);
        picture.assert_shows(90, 10, [100, 200, 50, 255]);
    }
}

#[test]
fn the_background_never_shows_through_a_nested_mix() {
    let inner = Command::Mix(vec![(0.5, vec![fill(WHOLE, RED)]), (0.5, vec![fill(LEFT, GREEN)])]).into();
    let mix = Command::Mix(vec![(0.5, vec![inner]), (0.25, vec![fill(WHOLE, RED)]), (0.25, vec![fill(WHOLE, GREEN)])]);
    for picture in on_both(&DisplayList { background: BLUE, ..small([mix.into()]) }) {
        picture.assert_shows(10, 10, [128, 128, 0, 255]);
        picture.assert_shows(90, 10, [128, 64, 64, 255]);
    }
}

#[test]
fn a_blurred_edge_follows_the_normal_distribution() {
    // The edge lies on the middle of column 50, and the shape goes on far beyond the picture.
    for sigma in [2, 4, 7, 20] {
        let effects = Effects { blur: sigma as f64, ..Effects::default() };
        for picture in on_both(&small([group([fill(Rect::new(-1e6, -1e6, 50.5, 1e6), RED)], effects)])) {
            for (x, red) in [(50 - 2 * sigma, 249), (50 - sigma, 214), (50, 128), (50 + sigma, 41)] {
                picture.assert_shows(x, 0, [red, 0, 0, 255]);
            }
        }
    }
}

#[test]
fn a_shadow_lies_under_its_group_even_if_that_is_out_of_sight() {
    let cast = |rect: Rect, x: f64, blur| {
        let shadow = Shadow { offset: Vec2::new(x, 0.0), blur, color: BLUE.with_alpha(0.5) };
        group([fill(rect, RED)], Effects { shadow: Some(shadow), ..Effects::default() })
    };
    for picture in on_both(&small([cast(MIDDLE, 20.0, 2.0), cast(Rect::new(-500.0, 0.0, -480.0, 20.0), 500.0, 0.0)])) {
        picture.assert_shows(60, 50, [255, 0, 0, 255]);
        picture.assert_shows(80, 50, [0, 0, 128, 255]);
        picture.assert_shows(19, 19, [0, 0, 128, 255]);
        picture.assert_shows(20, 19, [0, 0, 0, 255]);
    }
}

#[test]
fn text_has_the_same_weight_slant_and_paint_on_both_backends() {
    let gradient = Arc::new(Gradient::new_linear((0.0, 0.0), (1.0, 0.0)).with_stops([RED, BLUE]));
    let draw = |weight, slant| {
        let brush = Brush::Gradient(gradient.clone(), Affine::scale(90.0));
        on_both(&small([letters(weight, slant, Affine::translate((5.0, 75.0)), brush)]))
    };
    let ([regular, _], [bold, _], [cpu, gpu]) = (draw(0, 0.0), draw(16_384, 0.0), draw(16_384, 0.3));
    assert!(regular.ink() > 100.0 && bold.ink() > 1.5 * regular.ink());
    assert!(cpu.differing(&bold, 64) > 100);
    assert_eq!(cpu.differing(&gpu, 64), 0);
}

#[test]
fn a_reduced_image_does_not_shimmer() {
    for shift in [0.0, 0.3] {
        let checks =
            image(1000, 1000, |x, y| (x + y) % 2 == 0, Affine::scale(0.11).then_translate((shift, 0.0).into()));
        for picture in on_both(&small([checks])) {
            (1..100).for_each(|x| picture.assert_shows(x, 50, [128, 0, 0, 255]));
        }
    }
}

#[test]
fn an_image_wider_than_the_atlas_keeps_its_pixels() {
    for picture in on_both(&small([image(16_000, 4, |x, _| x == 12_020, Affine::translate((-12_000.0, 0.0)))])) {
        picture.assert_shows(20, 2, [255, 0, 0, 255]);
        assert_eq!(picture.ink(), 4.0);
    }
}
