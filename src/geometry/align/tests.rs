use kurbo::{Affine, BezPath, ParamCurve, Shape, Size};
use proptest::prelude::*;

use super::*;
use crate::geometry::contour::Contour;
use crate::geometry::testing::{any_path, coverage, extreme, ordinary, path, seeded, separation};
use crate::geometry::{contour_count, presets, to_path_data};

const BOX: Size = Size::new(100.0, 100.0);
const SQUARE: &str = "M0,0 H100 V100 H0 Z";

fn figure(data: &str) -> Figure {
    path(data).into()
}

fn end(figure: &Figure) -> BoxedFigure<'_> {
    BoxedFigure { figure, size: BOX, even_odd: false }
}

fn align(from: &Figure, to: &Figure) -> Alignment {
    Alignment::new(end(from), end(to), PointOrder::Best)
}

fn halfway(alignment: &Alignment) -> BezPath {
    alignment.blend(0.5, BOX, Contours::All).outline()
}

fn data(alignment: &Alignment, t: f64, contours: Contours) -> String {
    to_path_data(&alignment.blend(t, BOX, contours).body)
}

#[test]
fn a_square_does_not_twist_whatever_its_start_and_direction() {
    for square in [SQUARE, "M100,100 H0 V0 H100 Z", "M0,0 V100 H100 V0 Z", "M100,35 V0 H0 V100 H100 Z"] {
        let area = halfway(&align(&figure(square), &presets::ellipse(BOX))).area();
        assert!((area - 8900.0).abs() < 100.0, "{square}: {area}");
    }
}

#[test]
fn equal_outlines_stand_still_and_gain_no_cuts() {
    let alignment = align(&figure("M60,100 H0 V0 H100 V30 H60 Z"), &figure("M0,0 V100 H60 V30 H100 V0 Z"));
    assert_eq!(data(&alignment, 0.5, Contours::All), "M0,0 L0,100 L60,100 L60,30 L100,30 L100,0 Z");
    assert!(!alignment.strokes_differ());
}

#[test]
fn curves_stay_curves_and_lines_stay_lines() {
    let circle = figure("M0,50 a50,50 0 0 0 100,0 a50,50 0 0 0 -100,0 Z");
    let round = halfway(&align(&circle, &presets::ellipse(BOX)));
    assert!(round.segments().all(|segment| (segment.eval(0.4).distance((50.0, 50.0).into()) - 50.0).abs() < 0.02));
    let triangle = figure("M0,0 C10,0 90,0 100,0 Q50,50 0,100 Z");
    assert!(!data(&align(&triangle, &presets::star(BOX, 5, 0.4)), 0.5, Contours::All).contains('C'));
}

#[test]
fn symmetric_shapes_morph_symmetrically() {
    let shapes = [presets::rect(BOX, 0.0), presets::triangle(BOX), presets::heart(BOX), presets::star(BOX, 5, 0.4)];
    for pair in shapes.windows(2) {
        let between = halfway(&align(&pair[0], &pair[1]));
        let mirrored = Affine::reflect((50.0, 0.0), (0.0, 1.0)) * &between;
        assert!(separation(&between, &mirrored) < 0.01);
    }
}

#[test]
fn a_thin_hook_keeps_its_area_as_it_turns_round() {
    let hook = path("M0,0 H100 V15 H15 V85 H70 V100 H0 Z");
    let turned = Affine::rotate_about(std::f64::consts::PI, (50.0, 50.0)) * &hook;
    assert!(halfway(&align(&hook.clone().into(), &turned.into())).area() > 0.9 * hook.area());
}

#[test]
fn an_open_path_may_be_reversed_and_stays_open() {
    let alignment = align(&figure("M0,0 L50,60 L100,0"), &figure("M100,80 L50,20 L0,80"));
    assert_eq!(data(&alignment, 0.5, Contours::All), "M100,40 L50,40 L0,40");
    assert_eq!(data(&alignment, 0.5, Contours::From), "M0,40 L50,40 L100,40");
}

#[test]
fn each_end_is_stroked_closed_or_open_as_it_was() {
    let alignment = align(&figure("M0,100 Q50,-100 100,100"), &figure(SQUARE));
    let closed = [Contours::All, Contours::From, Contours::To].map(|which| data(&alignment, 0.5, which).ends_with('Z'));
    assert_eq!(closed, [false, false, true]);
    assert!(alignment.strokes_differ());
}

#[test]
fn a_lone_hole_closes_where_it_is() {
    let alignment = align(&presets::donut(BOX, 0.5), &presets::ellipse(BOX));
    assert!(separation(&halfway(&alignment), &presets::donut(BOX, 0.25).body) < 0.01);
    let counts = [Contours::From, Contours::To].map(|which| contour_count(&alignment.blend(0.5, BOX, which).body));
    assert_eq!(counts, [2, 1]);
    assert!(alignment.strokes_differ());
}

#[test]
fn holes_pair_with_holes_and_solids_with_their_neighbours() {
    let old = figure("M0,0 H40 V40 H0 Z M10,10 V30 H30 V10 Z M60,60 V100 H100 V60 Z");
    let new = figure("M20,20 V30 H30 V20 Z M50,60 H90 V100 H50 Z M10,0 H50 V40 H10 Z");
    let expected = path("M15,15 V30 H30 V15 Z M55,60 H95 V100 H55 Z M5,0 H45 V40 H5 Z");
    assert_eq!(data(&align(&old, &new), 0.5, Contours::All), to_path_data(&expected));
}

#[test]
fn a_nonzero_fill_covers_the_lone_holes_of_an_even_odd_end() {
    let (ring, square) = (presets::donut(BOX, 0.5), figure(SQUARE));
    let alignment = Alignment::new(BoxedFigure { even_odd: true, ..end(&ring) }, end(&square), PointOrder::Best);
    assert_eq!(halfway(&alignment).winding((50.0, 51.0).into()), 2);
}

#[test]
fn faces_grow_from_inside_the_other_body() {
    let (triangle, cube) = (presets::triangle(BOX), presets::cube(BOX, 0.25));
    let alignment = align(&triangle, &cube);
    let seeds = alignment.blend(0.0, BOX, Contours::All).details.unwrap().parts().map(BezPath::control_box);
    assert!(seeds.iter().all(|seed| seed.area() == 0.0 && triangle.body.contains(seed.origin())));
    assert_eq!(alignment.blend(0.5, BOX, Contours::From).details, None);
    assert!(separation(&alignment.blend(1.0, BOX, Contours::To).stroked(), &cube.stroked()) < 0.01);
}

#[test]
fn points_pair_as_written_and_extra_ones_go_to_the_longest() {
    let (old, new) = (figure("M0,0 H10 H90 M0,50 H20"), figure("M100,20 H70 H50 H0"));
    let alignment = Alignment::new(end(&old), end(&new), PointOrder::Written);
    assert_eq!(data(&alignment, 0.5, Contours::All), "M50,10 L40,10 L50,10 L45,10 M5,50 L15,50");
}

#[test]
fn a_box_of_no_width_opens_from_its_middle() {
    let (line, square) = (figure("M0,0 V100"), figure(SQUARE));
    let alignment =
        Alignment::new(BoxedFigure { size: Size::new(0.0, 100.0), ..end(&line) }, end(&square), PointOrder::Best);
    assert_eq!(alignment.blend(0.0, BOX, Contours::All).body.control_box().x0, 50.0);
}

#[test]
fn a_crowd_of_contours_pairs_with_its_neighbours() {
    let crowd = |shift: f64| -> Figure {
        let place = |index: u32| Affine::translate((f64::from(index % 16) * 6.0 + shift, f64::from(index / 16) * 6.0));
        (0..256).flat_map(|index| place(index) * path("M0,0 H4 V4 H0 Z")).collect::<BezPath>().into()
    };
    assert_eq!(data(&align(&crowd(0.0), &crowd(2.0)), 0.5, Contours::All), to_path_data(&crowd(1.0).body));
}

#[test]
fn interrupting_again_and_again_stays_small() {
    let targets = [presets::star(BOX, 7, 0.4), presets::donut(BOX, 0.5), presets::cube(BOX, 0.3), presets::heart(BOX)];
    let mut shown = presets::ellipse(BOX);
    for target in targets.iter().cycle().take(200) {
        shown = align(&shown, target).blend(0.05, BOX, Contours::All).simplified(0.01);
        assert!(shown.outline().segments().count() < 100);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn both_ends_keep_their_outline_and_their_fill(
        paths in [any_path(ordinary()), any_path(ordinary())],
        even_odd in any::<[bool; 2]>(),
        order in prop::sample::select(&[PointOrder::Best, PointOrder::Written]),
    ) {
        let figures = paths.map(Figure::from);
        let [from, to] = [0, 1].map(|side| BoxedFigure { even_odd: even_odd[side], ..end(&figures[side]) });
        let alignment = Alignment::new(from, to, order);
        for (end, t, own) in [(from, 0.0, Contours::From), (to, 1.0, Contours::To)] {
            let (written, stroked) = (&end.figure.body, alignment.blend(t, BOX, own).body);
            prop_assert!(separation(written, &stroked) < 0.05);
            for (written, stroked) in Contour::all(written).iter().zip(Contour::all(&stroked)) {
                prop_assert!(written.closed == stroked.closed && written.start().distance(stroked.start()) < 1e-6);
            }
            let filled = alignment.blend(t, BOX, Contours::All).body;
            let [written, filled] = [written, &filled].map(|path| coverage(path, end.even_odd));
            // One point may lie on the very edge.
            prop_assert!(written.iter().zip(filled).filter(|&(a, b)| *a != b).count() <= 1);
        }
    }

    #[test]
    fn extreme_numbers_give_finite_blends(
        paths in [any_path(extreme()), any_path(extreme())],
        [w, h, t] in prop::array::uniform3(extreme()),
    ) {
        let (size, [old, new]) = (Size::new(w, h), paths.map(Figure::from));
        for new in [new, presets::cube(BOX, 0.3), Figure::default()] {
            let alignment = Alignment::new(BoxedFigure { size, ..end(&old) }, end(&new), PointOrder::Best);
            prop_assert!(alignment.blend(t, size, Contours::All).outline().is_finite());
        }
    }
}
