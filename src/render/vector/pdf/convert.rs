//! Our geometry and paints as krilla's.

use krilla::blend::BlendMode;
use krilla::color::rgb;
use krilla::geom::{Path, PathBuilder, Transform};
use krilla::num::NormalizedF32;
use krilla::paint::{
    Fill, FillRule, LineCap, LineJoin, LinearGradient, Paint, RadialGradient, SpreadMethod, Stop, Stroke, StrokeDash,
};
use kurbo::{Affine, Cap, Join, PathEl, Point};
use peniko::{Color, Extend, Gradient, GradientKind, Mix};

use crate::display::{self, Brush};
use crate::render::vector::gradient::straight_stops;

pub fn transform(transform: Affine) -> Transform {
    let [a, b, c, d, x, y] = transform.as_coeffs().map(|coefficient| coefficient as f32);
    Transform::from_row(a, b, c, d, x, y)
}

pub fn fraction(value: f32) -> NormalizedF32 {
    NormalizedF32::new(value.clamp(0.0, 1.0)).unwrap_or(NormalizedF32::ZERO)
}

/// `None` if there is nothing to draw.
pub fn path(elements: impl Iterator<Item = PathEl>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for element in elements {
        match element {
            PathEl::MoveTo(to) => path.move_to(to.x as f32, to.y as f32),
            PathEl::LineTo(to) => path.line_to(to.x as f32, to.y as f32),
            PathEl::QuadTo(a, to) => path.quad_to(a.x as f32, a.y as f32, to.x as f32, to.y as f32),
            PathEl::CurveTo(a, b, to) => {
                path.cubic_to(a.x as f32, a.y as f32, b.x as f32, b.y as f32, to.x as f32, to.y as f32);
            }
            PathEl::ClosePath => path.close(),
        }
    }
    path.finish()
}

/// `None` if it lets nothing through.
pub fn clip(clip: &display::Clip) -> Option<(Path, FillRule)> {
    Some((path(clip.path.iter().map(|element| clip.transform * element))?, rule(clip.rule)))
}

fn rule(rule: peniko::Fill) -> FillRule {
    match rule {
        peniko::Fill::NonZero => FillRule::NonZero,
        peniko::Fill::EvenOdd => FillRule::EvenOdd,
    }
}

/// `to_drawn` leads from the brush's path to the coordinates that it is drawn in.
pub fn fill(brush: &Brush, to_drawn: Affine, fill_rule: peniko::Fill) -> Fill {
    let (paint, opacity) = match brush {
        Brush::Solid(color) => (opaque(*color).into(), fraction(color.components[3])),
        Brush::Gradient(colors, placement) => (gradient(colors, transform(to_drawn * *placement)), NormalizedF32::ONE),
    };
    Fill { paint, opacity, rule: rule(fill_rule) }
}

pub fn stroke(display::Stroke { style, brush, .. }: &display::Stroke) -> Stroke {
    let Fill { paint, opacity, .. } = fill(brush, Affine::IDENTITY, peniko::Fill::NonZero);
    let line_cap = match style.end_cap {
        Cap::Butt => LineCap::Butt,
        Cap::Round => LineCap::Round,
        Cap::Square => LineCap::Square,
    };
    let line_join = match style.join {
        Join::Miter => LineJoin::Miter,
        Join::Round => LineJoin::Round,
        Join::Bevel => LineJoin::Bevel,
    };
    let array: Vec<_> = style.dash_pattern.iter().map(|length| length.max(0.0) as f32).collect();
    // Viewers disagree about a negative offset. Twice the sum is a period even of a pattern of odd length.
    let offset = style.dash_offset.rem_euclid(2.0 * f64::from(array.iter().sum::<f32>())) as f32;
    let dash = (!array.is_empty()).then_some(StrokeDash { array, offset });
    let (width, miter_limit) = (style.width as f32, style.miter_limit.max(1.0) as f32);
    Stroke { paint, opacity, width, miter_limit, line_cap, line_join, dash }
}

fn opaque(color: Color) -> rgb::Color {
    let [r, g, b, _] = color.to_rgba8().to_u8_array();
    rgb::Color::new(r, g, b)
}

fn gradient(gradient: &Gradient, transform: Transform) -> Paint {
    let stop = |(offset, color): (f32, Color)| Stop {
        offset: fraction(offset),
        color: opaque(color).into(),
        opacity: fraction(color.components[3]),
    };
    let (stops, anti_alias) = (straight_stops(gradient).into_iter().map(stop).collect(), false);
    let spread_method = match gradient.extend {
        Extend::Pad => SpreadMethod::Pad,
        Extend::Repeat => SpreadMethod::Repeat,
        Extend::Reflect => SpreadMethod::Reflect,
    };
    let single = |point: Point| (point.x as f32, point.y as f32);
    match gradient.kind {
        GradientKind::Linear(at) => {
            let ((x1, y1), (x2, y2)) = (single(at.start), single(at.end));
            LinearGradient { x1, y1, x2, y2, transform, spread_method, stops, anti_alias }.into()
        }
        GradientKind::Radial(at) => {
            let ((fx, fy), (cx, cy)) = (single(at.start_center), single(at.end_center));
            let (fr, cr) = (at.start_radius, at.end_radius);
            RadialGradient { fx, fy, fr, cx, cy, cr, transform, spread_method, stops, anti_alias }.into()
        }
        GradientKind::Sweep(_) => unreachable!("a sweep is flattened to pixels"),
    }
}

pub fn blend(mix: Mix) -> BlendMode {
    match mix {
        Mix::Normal => BlendMode::Normal,
        Mix::Multiply => BlendMode::Multiply,
        Mix::Screen => BlendMode::Screen,
        Mix::Overlay => BlendMode::Overlay,
        Mix::Darken => BlendMode::Darken,
        Mix::Lighten => BlendMode::Lighten,
        Mix::ColorDodge => BlendMode::ColorDodge,
        Mix::ColorBurn => BlendMode::ColorBurn,
        Mix::HardLight => BlendMode::HardLight,
        Mix::SoftLight => BlendMode::SoftLight,
        Mix::Difference => BlendMode::Difference,
        Mix::Exclusion => BlendMode::Exclusion,
        Mix::Hue => BlendMode::Hue,
        Mix::Saturation => BlendMode::Saturation,
        Mix::Color => BlendMode::Color,
        Mix::Luminosity => BlendMode::Luminosity,
    }
}
