//! Blurs and rasters in motion: a window may reuse and refine them, and an export is exact.

use std::sync::atomic::{AtomicUsize, Ordering};

use kurbo::{BezPath, Circle, Join, RoundedRect, Vec2};
use proptest::prelude::*;

use super::*;
use crate::display::{Clip, Grid, Procedural, Raster, Recipe, Shading, Shadow, premultiplied};
use crate::render::plan::{Blur, DrawOp, PixelView, PlanBackend, Planner};
use crate::render::{Graphics, ShaderFault};

fn for_window(backend: Backend) -> Graphics {
    Graphics::for_windows(backend, |warning| panic!("{warning}"))
}

fn zoomed(mut item: Item, scale: f64) -> DisplayList {
    item.transform(Affine::scale_about(scale, (50.0, 50.0)));
    small([item])
}

fn shadowed(items: impl Into<Vec<Item>>, blur: f64) -> Item {
    let shadow = Some(Shadow { offset: Vec2::new(5.0, 8.0), blur, color: GREEN.with_alpha(0.9) });
    group(items, Effects { shadow, ..Effects::default() })
}

fn triangle() -> Item {
    fill(BezPath::from_svg("M35,35 L65,40 L45,62 Z").unwrap(), RED)
}

/// Counts what planning asks for.
#[derive(Default)]
struct Tally {
    uploads: usize,
    blurs: usize,
}

impl PlanBackend for Tally {
    type Picture = ();

    fn share(&mut self, _: ImageData) {
        self.uploads += 1;
    }

    fn blur(&mut self, _: &[DrawOp<()>], _: PixelView, _: &Blur) {
        self.blurs += 1;
    }

    fn shade(&mut self, _: &Arc<Shading>, _: Grid) -> Result<(), ShaderFault> {
        Err(ShaderFault::NoAdapter)
    }
}

/// The uploads and the blurs of some frames.
fn tally(graphics: &Graphics, frames: impl IntoIterator<Item = DisplayList>) -> (usize, usize) {
    let (mut planner, mut tally) = (Planner::new(graphics), Tally::default());
    frames.into_iter().for_each(|list| planner.plan(&list, &mut tally, &mut Vec::new()).unwrap());
    (tally.uploads, tally.blurs)
}

#[test]
fn a_zoom_draws_a_blur_once_in_a_window_and_a_box_s_shadow_once_anywhere() {
    let zoom = |item: Item| (0..30).map(move |frame| zoomed(item.clone(), 1.0 + f64::from(frame) / 10.0));
    let (window, export) = (for_window(Backend::Cpu), Graphics::default());
    assert_eq!(tally(&window, zoom(shadowed([triangle()], 3.0))), (0, 1));
    assert_eq!(tally(&export, zoom(shadowed([triangle()], 3.0))), (0, 30));
    let card = shadowed([fill(RoundedRect::new(20.0, 25.0, 80.0, 75.0, 9.0), BLUE), triangle()], 3.0);
    assert_eq!(tally(&export, zoom(card)), (1, 0));
}

#[test]
fn a_window_s_blurs_are_close_in_motion_and_exact_at_rest() {
    let blurred = |blur| {
        group(
            [triangle(), letters(0, 0.0, Affine::translate((5.0, 75.0)), Brush::Solid(BLUE))],
            Effects { blur, ..Effects::default() },
        )
    };
    let scene = |blur| group([shadowed([blurred(blur)], 5.0), shadowed([triangle()], 1.5)], Effects::default());
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut renderer = Renderer::with(for_window(backend)).unwrap();
        // In, a change of the blur itself, and out past what was cropped.
        for (scale, blur) in [(1.0, 3.0), (1.4, 3.0), (3.0, 3.0), (3.0, 4.0), (2.0, 4.0), (0.7, 4.0)] {
            let list = zoomed(scene(blur), scale);
            assert!(Picture::new(&mut renderer, &list).differing(&on_cpu(&list), 12) < 60, "{backend:?} at {scale}");
        }
        let list = zoomed(scene(4.0), 0.7);
        let [.., settled] = [(); 2].map(|()| Picture::new(&mut renderer, &list));
        let exact = if backend == Backend::Cpu { on_cpu(&list) } else { on_gpu(&list) };
        assert_eq!(settled.differing(&exact, u8::from(backend == Backend::Gpu)), 0);
    }
}

#[test]
fn what_only_looks_like_a_box_is_blurred_as_it_is() {
    let card = || fill(RoundedRect::new(20.0, 20.0, 80.0, 80.0, 20.0), BLUE);
    let erased = group([triangle()], Effects { blend: peniko::Compose::DestOut.into(), ..Effects::default() });
    let others = [
        vec![card(), fill(Rect::new(20.0, 20.0, 30.0, 30.0), RED)],
        vec![card(), erased],
        vec![fill(Rect::new(20.0, 20.0, 80.0, 80.0), BLUE.with_alpha(0.5)), triangle()],
        vec![fill(RoundedRect::new(20.0, 20.0, 80.0, 80.0, (9.0, 9.0, 9.0, 0.0)), BLUE)],
        vec![fill(BezPath::from_svg("M30,20 H70 L80,30 V70 L70,80 H30 L20,70 V30 Z").unwrap(), BLUE)],
        vec![fill(BezPath::from_svg("M20,20 H80 V80 H20 V20 H80 V80 H20 Z").unwrap(), BLUE)],
        vec![painted(Circle::new((50.0, 90.0), 20.0), Affine::scale_non_uniform(1.0, 0.5), Brush::Solid(BLUE))],
    ];
    for (index, items) in others.into_iter().enumerate() {
        assert_eq!(tally(&Graphics::default(), [small([shadowed(items, 4.0)])]), (0, 1), "{index}");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_closed_form_equals_the_general_blur(
        (width, height, roundness) in (8.0..70.0_f64, 8.0..70.0_f64, prop_oneof![Just(0.0), Just(1.0), 0.0..1.0_f64]),
        (sigma, angle, kind) in (2.0..15.0_f64, 0.0..3.0_f64, 0..5),
    ) {
        let shape = RoundedRect::new(-width / 2.0, -height / 2.0, width / 2.0, height / 2.0, roundness * height.min(width) / 2.0);
        let (path, at) = (Arc::new(shape.to_path(0.1)), Affine::rotate(angle).then_translate(Vec2::new(48.3, 45.0)));
        let body = |alpha| Item::filled(path.clone(), at, Brush::Solid(BLUE.with_alpha(alpha)));
        let style = kurbo::Stroke::new(5.0).with_join(Join::Miter);
        let items = match kind {
            0 | 1 => vec![body(0.6)],
            2 => vec![body(1.0)],
            3 => vec![body(1.0), Stroke { path: path.clone(), transform: at, style, brush: Brush::Solid(RED) }.into()],
            _ => vec![body(1.0), group([triangle()], Effects { clip: Some(Clip::to(path.clone(), at)), ..Effects::default() })],
        };
        let frame = |items: Vec<Item>| small([if kind == 0 { group(items, Effects { blur: sigma, ..Effects::default() }) } else { shadowed(items, sigma) }]);
        // A speck that draws nothing hides the box from the planner.
        let speck = fill(BezPath::from_svg("M48,45 l1,1").unwrap(), RED);
        let (closed, general) = (frame(items.clone()), frame([vec![speck], items].concat()));
        prop_assert_eq!([&closed, &general].map(|list| tally(&Graphics::default(), [list.clone()])), [(1, 0), (0, 1)]);
        prop_assert_eq!(on_cpu(&closed).differing(&on_cpu(&general), 5), 0);
    }
}

/// Red where x is below 50, sharp at any scale.
#[derive(Debug, Default)]
struct HalfPlane {
    calls_here: AtomicUsize,
}

impl Raster for HalfPlane {
    fn finest_scale(&self) -> f64 {
        f64::INFINITY
    }

    fn pixels(&self, grid: Grid) -> Option<ImageData> {
        // The test's own thread has a name.
        self.calls_here.fetch_add(usize::from(std::thread::current().name().is_some()), Ordering::Relaxed);
        let edge = (grid.transform * kurbo::Point::new(50.0, 0.0)).x;
        let pixel = |at: u32| [255 * u8::from(f64::from(at % grid.width) + 0.5 < edge), 0, 0, 255];
        Some(premultiplied((0..grid.width * grid.height).flat_map(pixel).collect(), grid.width, grid.height))
    }
}

#[test]
fn a_raster_is_stretched_while_it_moves_and_refined_off_the_drawing_thread() {
    let raster = Arc::new(HalfPlane::default());
    let rect = Rect::new(0.0, 0.0, 100.0, 100.0);
    let item: Item = Procedural { recipe: Recipe::Raster(raster.clone()), rect, transform: Affine::IDENTITY }.into();
    let mut renderer = Renderer::with(for_window(Backend::Cpu)).unwrap();
    // Far enough in for its pixels to be cropped, and out again.
    for scale in [1.0, 1.1, 2.0, 4.0, 30.0, 30.0, 5.0] {
        let picture = Picture::new(&mut renderer, &zoomed(item.clone(), scale));
        picture.assert_shows(2, 50, [255, 0, 0, 255]);
        picture.assert_shows(97, 50, [0, 0, 0, 255]);
    }
    let list = zoomed(item, 6.0);
    let mut picture = Picture::new(&mut renderer, &list);
    while renderer.cpu.is_provisional() {
        picture = Picture::new(&mut renderer, &list);
    }
    assert_eq!(raster.calls_here.load(Ordering::Relaxed), 1);
    assert_eq!(picture.differing(&on_cpu(&list), 0), 0);
}
