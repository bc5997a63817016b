//! Both backends draw the same picture, up to antialiasing.

use kurbo::{BezPath, Cap, Join, PathEl, Point};
use peniko::{ColorStop, Extend, Gradient};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;

const SIDE: usize = 48;

/// Often on a coarse grid, so that points coincide, or nearly, and lines double back.
fn points() -> impl Strategy<Value = Point> + Clone {
    let number = prop_oneof![4.0..44.0, select(vec![8.0, 8.01, 24.0, 40.0])];
    (number.clone(), number).prop_map(Point::from)
}

fn paths() -> impl Strategy<Value = BezPath> {
    let element = (0..8, [points(), points(), points()]).prop_map(|(kind, [a, b, c])| match kind {
        0 => vec![PathEl::MoveTo(a), PathEl::LineTo(b)],
        1 => vec![PathEl::LineTo(a), PathEl::ClosePath, PathEl::MoveTo(b), PathEl::LineTo(c)],
        2..=4 => vec![PathEl::LineTo(a)],
        5 => vec![PathEl::QuadTo(a, b)],
        _ => vec![PathEl::CurveTo(a, b, c)],
    });
    (points(), prop::collection::vec(element, 1..4), any::<bool>()).prop_map(|(start, rest, is_closed)| {
        [PathEl::MoveTo(start)].into_iter().chain(rest.concat()).chain(is_closed.then_some(PathEl::ClosePath)).collect()
    })
}

/// About the middle of the picture. Some mirror it, and some stretch it.
fn transforms() -> impl Strategy<Value = Affine> {
    let middle = Affine::translate((24.0, 24.0));
    let any = (0.0..6.3, 0.6..1.5, select(vec![1.0, -1.0, 0.5])).prop_map(move |(angle, scale, squash)| {
        middle * Affine::rotate(angle) * Affine::scale_non_uniform(scale, scale * squash) * middle.inverse()
    });
    prop_oneof![Just(Affine::IDENTITY), any]
}

fn gradients() -> impl Strategy<Value = Gradient> {
    let offset = prop_oneof![2 => select(vec![0.0, 0.5, 1.0]), 2 => 0.0..1.0_f32, 1 => -0.5..1.5_f32];
    let color = (any::<[u8; 3]>(), select(vec![255, 255, 128, 0]));
    let stop =
        (offset, color).prop_map(|(offset, ([r, g, b], a))| ColorStop::from((offset, Color::from_rgba8(r, g, b, a))));
    let radius = || prop_oneof![1 => Just(0.0), 3 => 8.0..30.0_f32];
    let geometry = (0..3, points(), points(), radius(), radius()).prop_map(|(kind, a, b, small, large)| match kind {
        0 => Gradient::new_linear(a, b),
        1 => Gradient::new_radial(a, large),
        _ => Gradient::new_two_point_radial(a, small / 4.0, b, large),
    });
    let extend = select(vec![Extend::Pad, Extend::Pad, Extend::Repeat, Extend::Reflect]);
    (geometry, prop::collection::vec(stop, 1..5), extend, 0..5).prop_map(|(gradient, mut stops, extend, disorder)| {
        if disorder > 0 {
            stops.sort_by(|a, b| a.offset.total_cmp(&b.offset));
        }
        gradient.with_stops(&stops[..]).with_extend(extend)
    })
}

fn pens() -> impl Strategy<Value = kurbo::Stroke> {
    let caps = select(vec![Cap::Butt, Cap::Round, Cap::Square]);
    let joins = select(vec![Join::Bevel, Join::Miter, Join::Round]);
    let dashes = select(vec![vec![], vec![], vec![], vec![7.0, 4.0], vec![0.0, 9.0]]);
    (1.0..14.0, caps, joins, select(vec![1.0, 4.0, 10.0]), dashes).prop_map(|(width, cap, join, limit, dashes)| {
        kurbo::Stroke::new(width).with_caps(cap).with_join(join).with_miter_limit(limit).with_dashes(1.0, dashes)
    })
}

fn draw(item: Item) -> [Picture; 2] {
    on_both(&DisplayList { width: SIDE as u32, height: SIDE as u32, ..small([item]) })
}

/// How many pixels of either picture are further than `slack` from all that the other shows within a pixel of them.
fn disagreements([cpu, gpu]: &[Picture; 2], slack: u8) -> usize {
    let strays = |one: &Picture, other: &Picture, x: usize, y: usize| {
        (0..3).any(|channel| {
            let near = (0..9).map(|at| other.pixels[(y + at / 3 - 1) * SIDE + x + at % 3 - 1][channel]);
            let (least, most) = (near.clone().min().unwrap(), near.max().unwrap());
            !(least.saturating_sub(slack)..=most.saturating_add(slack)).contains(&one.pixels[y * SIDE + x][channel])
        })
    };
    let inner = (1..SIDE - 1).flat_map(|y| (1..SIDE - 1).map(move |x| (x, y)));
    inner.filter(|&(x, y)| strays(cpu, gpu, x, y) || strays(gpu, cpu, x, y)).count()
}

fn covered_with(gradient: Gradient, placement: Affine) -> Item {
    painted(Rect::new(0.0, 0.0, 48.0, 48.0), Affine::IDENTITY, Brush::Gradient(Arc::new(gradient), placement))
}

#[test]
fn stops_that_share_an_end_or_stand_short_of_it_are_drawn_as_in_css() {
    let cases: [(&[(f32, Color)], _); 4] = [
        (&[(0.0, RED), (0.0, GREEN), (1.0, GREEN)], [RED, GREEN, GREEN]),
        (&[(0.0, RED), (1.0, RED), (1.0, BLUE)], [RED, RED, BLUE]),
        (&[(0.6, RED), (0.7, BLUE)], [RED, RED, BLUE]),
        (&[(0.8, RED), (0.2, BLUE)], [RED, RED, BLUE]),
    ];
    for (stops, expected) in cases {
        let gradient = Gradient::new_linear((10.0, 0.0), (38.0, 0.0)).with_stops(stops);
        for picture in draw(covered_with(gradient, Affine::IDENTITY)) {
            for (x, color) in [9, 24, 38].into_iter().zip(expected) {
                picture.assert_shows(x, 9, color.to_rgba8().to_u8_array());
            }
        }
    }
}

#[test]
fn a_curve_that_ends_almost_where_it_began_is_drawn() {
    let drop = BezPath::from_svg("M8,8 C60,10 10,60 8.05,8").unwrap();
    for item in [fill(&drop, RED), stroke(&drop, kurbo::Stroke::new(2.0), Affine::IDENTITY)] {
        let pictures = draw(item);
        assert!(pictures[1].ink() > 100.0 && disagreements(&pictures, 96) == 0);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn gradients_agree(gradient in gradients(), placement in transforms()) {
        // The libraries' tables differ in length, which moves a steep change by a small part of a pixel.
        let [cpu, gpu] = draw(covered_with(gradient, placement));
        prop_assert!(cpu.differing(&gpu, 12) <= 2 * SIDE, "{} pixels differ", cpu.differing(&gpu, 12));
    }

    #[test]
    fn strokes_agree(path in paths(), pen in pens(), transform in transforms()) {
        prop_assert_eq!(disagreements(&draw(stroke(&path, pen, transform)), 96), 0, "{}", path.to_svg());
    }

    #[test]
    fn fills_agree(path in paths(), is_even_odd in any::<bool>(), transform in transforms()) {
        let rule = if is_even_odd { peniko::Fill::EvenOdd } else { peniko::Fill::NonZero };
        let item = Fill { path: Arc::new(path), transform, rule, brush: Brush::Solid(RED) }.into();
        prop_assert_eq!(disagreements(&draw(item), 64), 0);
    }
}
