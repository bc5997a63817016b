//! What geometry costs once per shape (measuring, aligning) and in every frame (trimming, blending).

use std::f64::consts::TAU;
use std::hint::black_box;

use divan::Bencher;
use kurbo::{Affine, BezPath, Point, Size};
use segue::geometry::{
    Alignment, BoxedFigure, Contours, Figure, Measure, PointOrder, Trim, TrimMode, parse_path, presets,
};

const BOX: Size = Size::new(200.0, 200.0);
const ROUTE: &str = "M120,640 C360,120 920,120 1160,640 S1300,900 1400,300 S1500,100 1700,700";

fn main() {
    divan::main();
}

fn align(from: &Figure, to: &Figure) -> Alignment {
    let end = |figure| BoxedFigure { figure, size: BOX, even_odd: false };
    Alignment::new(end(from), end(to), PointOrder::Best)
}

/// A closed line that is rough at every scale, as a coast is.
fn coast(segments: u32, phase: f64) -> Figure {
    let point = |index: u32| {
        let angle = TAU * f64::from(index) / f64::from(segments);
        let wave = |octave| (angle * 2.3_f64.powi(octave).round() + phase * f64::from(octave)).sin();
        let radius = 60.0 + (1..12).map(|octave| 22.0 * wave(octave) / 1.9_f64.powi(octave)).sum::<f64>();
        Point::new(100.0 + radius * angle.cos(), 100.0 + radius * angle.sin())
    };
    let mut path = BezPath::new();
    path.move_to(point(0));
    (1..segments).for_each(|index| path.line_to(point(index)));
    path.close_path();
    path.into()
}

/// Copies of `figure`, `side` of them each way.
fn grid(figure: &Figure, side: u32) -> Figure {
    let copy = |index: u32| {
        let cell = (f64::from(index % side) * BOX.width, f64::from(index / side) * BOX.height);
        Affine::scale(0.8).then_translate(cell.into()).then_scale(f64::from(side).recip()) * &*figure.body
    };
    (0..side * side).flat_map(copy).collect::<BezPath>().into()
}

#[divan::bench]
fn measure(bencher: Bencher) {
    let route = parse_path(ROUTE).unwrap();
    bencher.bench(|| Measure::new(black_box(&route)));
}

#[divan::bench]
fn trim(bencher: Bencher) {
    let route = Measure::new(&parse_path(ROUTE).unwrap());
    bencher.bench(|| route.trim(black_box(Trim { start: 0.1, end: 0.8, offset: 0.0 }), TrimMode::Sequential));
}

#[divan::bench]
fn blend(bencher: Bencher) {
    let alignment = align(&presets::ellipse(BOX), &presets::star(BOX, 5, 0.4));
    bencher.bench(|| alignment.blend(black_box(0.5), BOX, Contours::All));
}

#[divan::bench(args = [5, 100_000], max_time = 1)]
fn align_circle_with_star(bencher: Bencher, points: u32) {
    let (circle, star) = (presets::ellipse(BOX), presets::star(BOX, points, 0.4));
    bencher.bench(|| align(&circle, &star));
}

#[divan::bench(args = [50, 50_000], max_time = 1)]
fn align_coasts(bencher: Bencher, segments: u32) {
    let (old, new) = (coast(segments, 1.0), coast(segments, 2.5));
    bencher.bench(|| align(&old, &new));
}

#[divan::bench(args = [2, 100], max_time = 1)]
fn align_grids(bencher: Bencher, side: u32) {
    let (old, new) = (grid(&presets::donut(BOX, 0.5), side), grid(&presets::heart(BOX), side - 1));
    bencher.bench(|| align(&old, &new));
}
