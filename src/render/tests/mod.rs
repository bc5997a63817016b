//! Pictures drawn through the public renderer. Those for the GPU are few and small, since it may be emulated.

mod agreement;
mod extremes;
mod motion;
mod pictures;
mod random;
mod redraw;

use std::sync::{Arc, LazyLock};

use kurbo::{Affine, Rect, Shape};
use parking_lot::Mutex;
use peniko::{Blob, Color, FontData, ImageAlphaType, ImageData, ImageFormat};
use proptest::test_runner::{Config, RngSeed};

use super::{Backend, Renderer};
use crate::display::{Brush, Command, DisplayList, Effects, Fill, Glyph, GlyphRun, Glyphs, Group, Image, Item, Stroke};

const RED: Color = Color::from_rgb8(255, 0, 0);
const GREEN: Color = Color::from_rgb8(0, 255, 0);
const BLUE: Color = Color::from_rgb8(0, 0, 255);

struct Picture {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Picture {
    fn new(renderer: &mut Renderer, list: &DisplayList) -> Self {
        Self { width: list.width as usize, pixels: renderer.render(list).unwrap().as_chunks().0.to_vec() }
    }

    #[track_caller]
    fn assert_shows(&self, x: usize, y: usize, expected: [u8; 4]) {
        let shown = self.pixels[y * self.width + x];
        assert!(distance(shown, expected) <= 3, "({x}, {y}) is {shown:?}, not {expected:?}");
    }

    /// The red, in whole pixels.
    fn ink(&self) -> f64 {
        self.pixels.iter().map(|&[red, ..]| f64::from(red) / 255.0).sum()
    }

    fn differing(&self, other: &Self, by: u8) -> usize {
        self.pixels.iter().zip(&other.pixels).filter(|(a, b)| distance(**a, **b) > by).count()
    }
}

fn distance(a: [u8; 4], b: [u8; 4]) -> u8 {
    a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max)
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn on_cpu(list: &DisplayList) -> Picture {
    Picture::new(&mut Renderer::new(Backend::Cpu).unwrap(), list)
}

/// All tests share one device, so that its shaders are compiled once, and so that a stale frame would show.
fn on_gpu(list: &DisplayList) -> Picture {
    static GPU: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(Renderer::new(Backend::Gpu).unwrap()));
    Picture::new(&mut GPU.lock(), list)
}

fn on_both(list: &DisplayList) -> [Picture; 2] {
    [on_cpu(list), on_gpu(list)]
}

/// 100 pixels square, on black.
fn small(items: impl Into<Vec<Item>>) -> DisplayList {
    DisplayList { width: 100, height: 100, background: Color::BLACK, items: items.into() }
}

fn painted(shape: impl Shape, transform: Affine, brush: Brush) -> Item {
    Fill { path: Arc::new(shape.to_path(0.01)), transform, rule: peniko::Fill::NonZero, brush }.into()
}

fn fill(shape: impl Shape, color: Color) -> Item {
    painted(shape, Affine::IDENTITY, Brush::Solid(color))
}

fn stroke(shape: impl Shape, style: kurbo::Stroke, transform: Affine) -> Item {
    Stroke { path: Arc::new(shape.to_path(0.01)), transform, style, brush: Brush::Solid(RED) }.into()
}

fn group(items: impl Into<Vec<Item>>, effects: Effects) -> Item {
    Command::Group(Box::new(Group { items: items.into(), effects })).into()
}

/// Opaque red and black pixels.
fn image(width: u32, height: u32, is_red: impl Fn(u32, u32) -> bool, transform: Affine) -> Item {
    let pixels = (0..width * height).flat_map(|at| [255 * u8::from(is_red(at % width, at / width)), 0, 0, 255]);
    let data = Blob::from(pixels.collect::<Vec<_>>());
    let pixels = ImageData { data, format: ImageFormat::Rgba8, alpha_type: ImageAlphaType::Alpha, width, height };
    Image { pixels, transform }.into()
}

/// Three letters of a variable font, 40 pixels high, on a baseline through the origin.
fn letters(weight: i16, slant: f32, transform: Affine, brush: Brush) -> Item {
    static FONT: LazyLock<FontData> =
        LazyLock::new(|| FontData::new(Blob::new(Arc::new(damascene_fonts_inter::INTER_VARIABLE)), 0));
    let glyphs = [(2, 0.0), (160, 30.0), (400, 60.0)].map(|(id, x)| Glyph { id, x, y: 0.0 }).into();
    let (variation, bounds) = (vec![0, weight], Rect::new(-20.0, -50.0, 120.0, 20.0));
    let run = GlyphRun {
        font: FONT.clone(),
        size: 40.0,
        variation,
        slant,
        glyphs,
        bounds,
        text: String::new(),
        origin: None,
    };
    Glyphs { run: Arc::new(run), transform, brush }.into()
}
