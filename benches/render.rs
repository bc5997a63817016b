//! Time per 1080p frame on the CPU, for scenes that each lean on another part of the renderer.

use std::f64::consts::TAU;
use std::sync::Arc;

use divan::Bencher;
use kurbo::{Affine, BezPath, Circle, CubicBez, Join, ParamCurve, Point, Rect, Shape, Vec2};
use peniko::{Blob, Color, FontData};
use segue::display::{Brush, DisplayList, Effects, Fill, Glyph, GlyphRun, Glyphs, Item, Shadow, Stroke, transform_all};
use segue::render::{Backend, Graphics, Renderer};

const FRAMES: u32 = 20;

fn main() {
    divan::main();
}

/// Plays `scene` from 0 to 1, over and over.
fn play(bencher: Bencher, scene: impl Fn(f64) -> Vec<Item>) {
    play_with(bencher, Graphics::for_export(Backend::Cpu), scene);
}

fn play_with(bencher: Bencher, graphics: Graphics, scene: impl Fn(f64) -> Vec<Item>) {
    let background = Color::from_rgb8(15, 23, 42);
    let frame =
        |i| DisplayList { width: 1920, height: 1080, background, items: scene(f64::from(i) / f64::from(FRAMES)) };
    let lists: Vec<_> = (1..=FRAMES).map(frame).collect();
    let (mut lists, mut renderer) = (lists.iter().cycle(), Renderer::with(graphics).unwrap());
    bencher.bench_local(|| renderer.render(lists.next().unwrap()).unwrap().len());
}

#[divan::bench]
fn one_shape_over_still_text(bencher: Bencher) {
    let text = page_of_text();
    play(bencher, |t| {
        let ball = Circle::new((160.0 + 1600.0 * t, 900.0), 60.0).to_path(0.1);
        text.iter().cloned().chain(outlined(ball, 0)).collect()
    });
}

#[divan::bench]
fn moving_text(bencher: Bencher) {
    let run = line_of_text();
    play(bencher, |t| (0..10).map(|row| text_at(&run, 100.0 + t * 50.0, row)).collect());
}

#[divan::bench(args = [1_000, 10_000], sample_count = 40)]
fn changing_shapes(bencher: Bencher, count: u32) {
    let radius = 650.0 / f64::from(count).sqrt();
    play(bencher, |t| (0..count).flat_map(|i| outlined(flower(scattered(i), radius, t), i)).collect());
}

#[divan::bench]
fn growing_strokes(bencher: Bencher) {
    let stroke = |i: u32, t: f64| {
        let (start, along) = (scattered(i), Vec2::from_angle(i.into()) * 130.0);
        let bend = along.turn_90();
        let curve = CubicBez::new(start, start + along + bend, start + along * 2.0 - bend, start + along * 3.0);
        let (path, style) = (Arc::new(curve.subsegment(0.0..t).to_path(0.1)), kurbo::Stroke::new(3.0));
        Stroke { path, transform: Affine::IDENTITY, style, brush: color(i) }.into()
    };
    play(bencher, |t| (0..2000).map(|i| stroke(i, t)).collect());
}

#[divan::bench(args = [2.0, 8.0, 40.0], sample_count = 20)]
fn changing_blur(bencher: Bencher, sigma: f64) {
    play(bencher, |t| {
        let mut items = page_of_text();
        Effects { blur: sigma * (1.0 - t / 10.0), ..Effects::default() }.apply(&mut items, 0);
        items
    });
}

#[divan::bench]
fn moving_shadows(bencher: Bencher) {
    let shadow = Some(Shadow { offset: Vec2::new(0.0, 8.0), blur: 12.0, color: Color::BLACK.with_alpha(0.5) });
    play(bencher, |t| {
        let mut items = Vec::new();
        for i in 0..20 {
            let (first, card) = (items.len(), Rect::from_center_size(scattered(i), (300.0, 200.0)));
            items.extend(outlined((card + Vec2::new(t * 30.0, 0.0)).to_rounded_rect(16.0).to_path(0.1), i));
            Effects { shadow, ..Effects::default() }.apply(&mut items, first);
        }
        items
    });
}

/// Shapes whose shadows have no closed form, drawn exactly or as in a window.
#[divan::bench(args = ["export", "window"], sample_count = 40)]
fn zoom_on_shadows(bencher: Bencher, purpose: &str) {
    let shadow = Some(Shadow { offset: Vec2::new(0.0, 8.0), blur: 12.0, color: Color::BLACK.with_alpha(0.5) });
    let shadowed =
        |i| Item::group(outlined(flower(scattered(i), 150.0, 1.0), i).into(), Effects { shadow, ..Effects::default() });
    let graphics = if purpose == "window" {
        Graphics::for_windows(Backend::Cpu, drop)
    } else {
        Graphics::for_export(Backend::Cpu)
    };
    play_with(bencher, graphics, |t| {
        let mut items: Vec<_> = (0..20).map(shadowed).collect();
        transform_all(&mut items, Affine::scale_about(1.0 + t, (960.0, 540.0)));
        items
    });
}

/// Evenly spread and in no pattern, by steps of two irrational numbers.
fn scattered(i: u32) -> Point {
    Point::new((f64::from(i) * 0.754_877_7).fract() * 1920.0, (f64::from(i) * 0.569_840_3).fract() * 1080.0)
}

fn color(i: u32) -> Brush {
    let [r, g, b, _] = i.wrapping_mul(0x9e37_79b9).to_le_bytes();
    Brush::Solid(Color::from_rgb8(r | 64, g | 64, b | 64))
}

/// Ten cubics, whose petals deepen with `depth`.
fn flower(centre: Point, radius: f64, depth: f64) -> BezPath {
    let at = |i: u32| {
        let dent = f64::from((i % 6).min(6 - i % 6)) / 5.0 * depth;
        centre + Vec2::from_angle(f64::from(i) * TAU / 30.0) * radius * (1.0 - dent)
    };
    let mut path = BezPath::new();
    path.move_to(at(0));
    (0..30).step_by(3).for_each(|i| path.curve_to(at(i + 1), at(i + 2), at(i + 3)));
    path.close_path();
    path
}

fn outlined(path: BezPath, i: u32) -> [Item; 2] {
    let (path, transform) = (Arc::new(path), Affine::IDENTITY);
    let style = kurbo::Stroke::new(2.0).with_join(Join::Miter);
    [
        Fill { path: path.clone(), transform, rule: peniko::Fill::NonZero, brush: color(i) }.into(),
        Stroke { path, transform, style, brush: Brush::Solid(Color::WHITE) }.into(),
    ]
}

fn line_of_text() -> Arc<GlyphRun> {
    let font = FontData::new(Blob::new(Arc::new(dejavu::sans::regular())), 0);
    let glyphs = (0..70).map(|i| Glyph { id: 68 + i % 26, x: i as f32 * 22.0, y: 0.0 }).collect();
    let bounds = Rect::new(0.0, -30.0, 1560.0, 10.0);
    Arc::new(GlyphRun {
        font,
        size: 32.0,
        variation: Vec::new(),
        slant: 0.0,
        glyphs,
        bounds,
        text: String::new(),
        origin: None,
    })
}

fn text_at(run: &Arc<GlyphRun>, x: f64, row: u32) -> Item {
    let transform = Affine::translate((x, 110.0 + 60.0 * f64::from(row)));
    Glyphs { run: run.clone(), transform, brush: Brush::Solid(Color::WHITE) }.into()
}

fn page_of_text() -> Vec<Item> {
    let run = line_of_text();
    (0..10).map(|row| text_at(&run, 100.0, row)).collect()
}
