//! usvg's paths and paints in our terms. `None` means that only resvg can draw it.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point};
use peniko::{Color, ColorStop, Extend, Gradient};
use usvg::tiny_skia_path::{self, PathSegment};

use super::convert::affine;
use crate::display::{Brush, Fill, Item, Stroke};

/// Into how many parts the stretch between two stops is cut where both colour and opacity change.
const FADE_STEPS: u8 = 16;

/// Its fill and its stroke, in the order in which they are drawn.
pub fn items(path: &usvg::Path, transform: Affine) -> Option<Vec<Item>> {
    let (outline, mut items) = (outline(path.data()), Vec::new());
    if let Some(fill) = path.fill() {
        let brush = brush(fill.paint(), fill.opacity().get())?;
        items.push(Fill { path: outline.clone(), transform, rule: rule(fill), brush }.into());
    }
    if let Some(stroke) = path.stroke() {
        let brush = brush(stroke.paint(), stroke.opacity().get())?;
        items.push(Stroke { path: outline, transform, style: style(stroke)?, brush }.into());
    }
    if path.paint_order() == usvg::PaintOrder::StrokeAndFill {
        items.reverse();
    }
    Some(items)
}

pub fn outline(path: &tiny_skia_path::Path) -> Arc<BezPath> {
    let at = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let element = |segment| match segment {
        PathSegment::MoveTo(to) => PathEl::MoveTo(at(to)),
        PathSegment::LineTo(to) => PathEl::LineTo(at(to)),
        PathSegment::QuadTo(control, to) => PathEl::QuadTo(at(control), at(to)),
        PathSegment::CubicTo(first, second, to) => PathEl::CurveTo(at(first), at(second), at(to)),
        PathSegment::Close => PathEl::ClosePath,
    };
    Arc::new(path.segments().map(element).collect())
}

pub fn rule(fill: &usvg::Fill) -> peniko::Fill {
    match fill.rule() {
        usvg::FillRule::NonZero => peniko::Fill::NonZero,
        usvg::FillRule::EvenOdd => peniko::Fill::EvenOdd,
    }
}

fn style(stroke: &usvg::Stroke) -> Option<kurbo::Stroke> {
    let join = match stroke.linejoin() {
        usvg::LineJoin::Miter => Join::Miter,
        usvg::LineJoin::Round => Join::Round,
        usvg::LineJoin::Bevel => Join::Bevel,
        usvg::LineJoin::MiterClip => return None,
    };
    let cap = match stroke.linecap() {
        usvg::LineCap::Butt => Cap::Butt,
        usvg::LineCap::Round => Cap::Round,
        usvg::LineCap::Square => Cap::Square,
    };
    let dashes = stroke.dasharray().unwrap_or_default().iter().map(|length| f64::from(*length));
    let style = kurbo::Stroke::new(stroke.width().get().into()).with_join(join).with_caps(cap);
    Some(style.with_miter_limit(stroke.miterlimit().get().into()).with_dashes(stroke.dashoffset().into(), dashes))
}

fn brush(paint: &usvg::Paint, opacity: f32) -> Option<Brush> {
    let (gradient, base): (_, &usvg::BaseGradient) = match paint {
        usvg::Paint::Color(solid) => return Some(Brush::Solid(color(*solid, opacity))),
        usvg::Paint::LinearGradient(it) => (Gradient::new_linear((it.x1(), it.y1()), (it.x2(), it.y2())), it),
        usvg::Paint::RadialGradient(it) => {
            (Gradient::new_two_point_radial((it.fx(), it.fy()), it.fr().get(), (it.cx(), it.cy()), it.r().get()), it)
        }
        usvg::Paint::Pattern(_) => return None,
    };
    let extend = match base.spread_method() {
        usvg::SpreadMethod::Pad => Extend::Pad,
        usvg::SpreadMethod::Reflect => Extend::Reflect,
        usvg::SpreadMethod::Repeat => Extend::Repeat,
    };
    let gradient = gradient.with_extend(extend).with_stops(&stops(base.stops(), opacity)[..]);
    let is_plain = base.color_interpolation() != usvg::ColorInterpolation::LinearRGB && is_regular(&gradient);
    is_plain.then(|| Brush::Gradient(Arc::new(gradient), affine(base.transform())))
}

/// Renderers disagree about a gradient of no length, and about a focus outside its circle.
fn is_regular(gradient: &Gradient) -> bool {
    match gradient.kind {
        peniko::GradientKind::Linear(at) => at.start != at.end,
        peniko::GradientKind::Radial(at) => {
            at.start_center.distance(at.end_center) < f64::from(at.end_radius - at.start_radius)
        }
        peniko::GradientKind::Sweep(_) => true,
    }
}

/// SVG interpolates colour and opacity apart, and the display list premultiplied. Stops in between close the gap.
fn stops(stops: &[usvg::Stop], opacity: f32) -> Vec<ColorStop> {
    let read = |stop: &usvg::Stop| (stop.offset().get(), color(stop.color(), stop.opacity().get() * opacity));
    let mut all: Vec<_> = stops.first().map(read).into_iter().collect();
    for [from, to] in stops.array_windows() {
        let steps = if from.color() != to.color() && from.opacity() != to.opacity() { FADE_STEPS } else { 1 };
        let ((start, from), (end, to)) = (read(from), read(to));
        let between = |t: f32| (start + (end - start) * t, from + (to - from) * t);
        all.extend((1..steps).map(|step| between(f32::from(step) / f32::from(steps))).chain([(end, to)]));
    }
    all.into_iter().map(ColorStop::from).collect()
}

fn color(usvg::Color { red, green, blue }: usvg::Color, opacity: f32) -> Color {
    Color::from_rgb8(red, green, blue).with_alpha(opacity)
}
