use kurbo::Size;
use proptest::prelude::*;

use super::*;
use crate::geometry::testing::{any_path, coverage, extreme, ordinary, path, seeded, separation};
use crate::geometry::{contour_count, presets};

const BOX: Size = Size::new(100.0, 100.0);

fn filled(region: &Region) -> Vec<bool> {
    coverage(&region.path, region.winding == Winding::EvenOdd)
}

#[test]
fn overlapping_contours_become_one_edge() {
    let letter = Region::new(&path("M0,0 H20 V100 H0 Z M80,0 H100 V100 H80 Z M0,40 H100 V60 H0 Z"), false);
    assert_eq!((contour_count(&letter.path), letter.area.round()), (1, 5200.0));
}

#[test]
fn islands_keep_their_own_holes() {
    let rings = path("M0,0 H90 V90 H0 Z M10,10 H80 V80 H10 Z M20,20 H70 V70 H20 Z M30,30 H60 V60 H30 Z");
    let areas: Vec<f64> = Region::new(&rings, true).islands(9).iter().map(|island| island.area.round()).collect();
    assert_eq!(areas, [3200.0, 1600.0]);
}

#[test]
fn a_cut_gives_about_its_share_and_leaves_no_fragments() {
    for figure in [presets::star(BOX, 5, 0.4), presets::donut(BOX, 0.5), presets::heart(BOX)] {
        let whole = Region::new(&figure.body, false);
        for (direction, share) in [(Direction::Across, 0.25), (Direction::Across, 0.5), (Direction::Down, 0.7)] {
            let [first, second] = whole.cut(direction, share).unwrap();
            assert!((first.area / whole.area - share).abs() < 0.15, "{} for {share}", first.area / whole.area);
            assert!(direction.of(first.bounds.center()) < direction.of(second.bounds.center()));
            assert_eq!([first, second].map(|part| part.islands(9).len()), [1, 1]);
        }
    }
}

#[test]
fn a_box_is_bent_into_the_envelope_of_a_wedge() {
    let mut bent = path("M0,0 H100 V100 H0 Z");
    Region::new(&path("M0,25 L100,0 V100 L0,75 Z"), false).envelope().bend(&mut bent, BOX, 1.0);
    assert!(separation(&bent, &path("M0,25 L100,0 V100 L0,75 Z")) < 1e-6);
}

#[test]
fn a_hole_opens_where_there_is_room() {
    let corner = Region::new(&path("M0,0 H100 V30 H30 V100 H0 Z"), false);
    let ring = Region::new(&presets::donut(BOX, 0.5).body, false);
    let pinhole = Contour::all(&corner.path_with_holes_of(&ring))[1].bounds();
    assert!(pinhole.width() < 0.1 && corner.contains(pinhole.center() + (5.0, 5.0)));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_region_and_its_parts_fill_what_the_path_does(path in any_path(ordinary()), even_odd in any::<bool>()) {
        let (region, wanted) = (Region::new(&path, even_odd), coverage(&path, even_odd));
        prop_assert_eq!(region.winding, Winding::Simple);
        let halves = region.cut(Direction::Across, 0.4).map_or(vec![region.clone()], Vec::from);
        for parts in [region.islands(99), halves] {
            let parts: Vec<_> = parts.iter().map(filled).collect();
            let is_wrong = |&cell: &usize| parts.iter().filter(|part| part[cell]).count() != usize::from(wanted[cell]);
            // A point or two may lie on the very edge.
            prop_assert!((0..wanted.len()).filter(is_wrong).count() <= 2);
        }
    }

    #[test]
    fn extreme_numbers_give_finite_parts(path in any_path(extreme())) {
        for island in Region::new(&path, false).islands(9) {
            prop_assert!(island.cut(Direction::Down, 0.5).iter().flatten().all(|part| part.path.is_finite()));
        }
    }
}
