//! Properties of random shapes.

use kurbo::{BezPath, Cap, Join, ParamCurve, PathEl, Point, Vec2};
use peniko::Gradient;
use proptest::array::uniform16;
use proptest::prelude::*;

use super::*;
use crate::display::{Clip, Shadow};

fn paths(number: impl Strategy<Value = f64> + Clone) -> impl Strategy<Value = BezPath> {
    let point = (number.clone(), number).prop_map(Point::from);
    let element = (0..8, [point.clone(), point.clone(), point.clone()]).prop_map(|(kind, [a, b, c])| match kind {
        0 => PathEl::MoveTo(a),
        1 => PathEl::ClosePath,
        2 | 3 => PathEl::LineTo(a),
        4 => PathEl::QuadTo(a, b),
        5 => PathEl::CurveTo(a, a, b),
        _ => PathEl::CurveTo(a, b, c),
    });
    ([point.clone(), point], prop::collection::vec(element, 0..5))
        .prop_map(|([a, b], rest)| [PathEl::MoveTo(a), PathEl::LineTo(b)].into_iter().chain(rest).collect())
}

/// Lines and arcs that meet at any angle. No bend is tighter than a pen, where strokers may fairly differ.
fn gentle_paths() -> impl Strategy<Value = BezPath> {
    let point = (10.0..90.0, 10.0..90.0).prop_map(Point::from);
    let legs = prop::collection::vec((point.clone(), prop::option::of(-0.3..0.3_f64)), 1..5);
    (point, legs, any::<bool>()).prop_map(|(start, legs, is_closed)| {
        let mut path = BezPath::from_vec(vec![PathEl::MoveTo(start)]);
        let mut from = start;
        for (to, bulge) in legs {
            match bulge.filter(|_| from.distance(to) > 20.0) {
                Some(bulge) => path.quad_to(from.midpoint(to) + (to - from).turn_90() * bulge, to),
                None => path.line_to(to),
            }
            from = to;
        }
        if is_closed {
            path.close_path();
        }
        path
    })
}

fn awkward_numbers() -> impl Strategy<Value = f64> + Clone {
    let sizes = vec![0.0, 1e-300, 1e-30, 1e-3, 1.0, 1e4, 1e9, 1e30, 1e90, 1e200, f64::MAX, f64::INFINITY, f64::NAN];
    let awkward = (prop::sample::select(sizes), any::<bool>()).prop_map(|(size, flip)| if flip { -size } else { size });
    prop_oneof![4 => 0.0..100.0, 1 => awkward]
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_round_pen_covers_all_within_its_radius_and_no_more(path in paths(20.0..80.0), radius in 1.0..30.0_f64) {
        let picture = on_cpu(&small([stroke(&path, kurbo::Stroke::new(2.0 * radius), Affine::IDENTITY)]));
        // A move and a close make a dot, which has no segments.
        let dots = path.elements().array_windows().filter_map(|pair| match pair {
            [PathEl::MoveTo(dot), PathEl::ClosePath] => Some(*dot),
            _ => None,
        });
        let samples = path.segments().flat_map(|segment| (0..=300).map(move |i| segment.eval(f64::from(i) / 300.0)));
        let centres: Vec<_> = samples.chain(dots).collect();
        for (at, [red, ..]) in picture.pixels.into_iter().enumerate().step_by(7) {
            let pixel = Point::new((at % 100) as f64 + 0.5, (at / 100) as f64 + 0.5);
            let depth = radius - centres.iter().map(|at| at.distance_squared(pixel)).fold(f64::MAX, f64::min).sqrt();
            let expected = if depth > 0.0 { 255 } else { 0 };
            prop_assert!(depth.abs() < 1.2 || red.abs_diff(expected) < 32, "{red} at {pixel}");
        }
    }

    #[test]
    fn a_stroke_covers_what_kurbos_does(
        path in gentle_paths(),
        width in 1.0..12.0_f64,
        join in prop::sample::select(&[Join::Miter, Join::Round, Join::Bevel][..]),
        cap in prop::sample::select(&[Cap::Butt, Cap::Round, Cap::Square][..]),
    ) {
        let style = kurbo::Stroke::new(width).with_join(join).with_caps(cap);
        let expanded = kurbo::stroke(&path, &style, &kurbo::StrokeOpts::default(), 0.01);
        let ours = on_cpu(&small([stroke(&path, style, Affine::IDENTITY)]));
        let theirs = on_cpu(&small([fill(expanded, RED)]));
        // Edges may be a quarter of a pixel apart, and where they overlap their coverage adds up.
        prop_assert!(ours.differing(&theirs, 128) <= 2, "{} pixels differ", ours.differing(&theirs, 128));
        prop_assert!((ours.ink() - theirs.ink()).abs() < 0.03 * theirs.ink() + 2.0, "{} {}", ours.ink(), theirs.ink());
    }

    #[test]
    fn no_number_causes_a_panic(path in paths(awkward_numbers()), numbers in uniform16(awkward_numbers())) {
        let [scale, squash, x, y, width, limit, dash, gap, phase, blur, dx, dy, soft, opacity, from, to] = numbers;
        let transform = Affine::scale_non_uniform(scale / 50.0, squash / 50.0).then_translate(Vec2::new(x, y));
        let pen = kurbo::Stroke::new(width).with_join(Join::Miter).with_miter_limit(limit).with_start_cap(Cap::Square);
        let dashed = pen.clone().with_dashes(phase, [dash, gap]);
        let gradient = Gradient::new_linear((from, 0.0), (to, from)).with_stops([RED, BLUE]);
        let path = Arc::new(path);
        let rule = peniko::Fill::EvenOdd;
        let brush = Brush::Gradient(Arc::new(gradient), transform);
        let items = [
            Fill { path: path.clone(), transform, rule, brush: brush.clone() }.into(),
            Stroke { path: path.clone(), transform, style: pen, brush: Brush::Solid(RED) }.into(),
            Stroke { path: path.clone(), transform, style: dashed, brush: brush.clone() }.into(),
            letters(0, phase as f32 / 100.0, transform, brush),
            image(9, 9, |x, y| x > y, transform),
        ];
        let shadow = Some(Shadow { offset: Vec2::new(dx, dy), blur: soft, color: GREEN });
        let filtered = group(items.clone(), Effects { blur, shadow, opacity: opacity as f32, ..Effects::default() });
        let clip = Some(Clip { path, transform, rule });
        let clipped = group(items.clone(), Effects { clip, ..Effects::default() });
        on_cpu(&small([&items[..], &[filtered, clipped]].concat()));
    }
}
