//! Colours, gradients, pens and shadows in DrawingML.

use std::fmt::Write;

use kurbo::{Affine, Cap, Join, Point, Rect};
use peniko::{Color, Extend, Gradient, GradientKind};

use super::geometry::{angle, length, percentage};
use crate::display::{Brush, Shadow};
use crate::document::TextRun;
use crate::render::vector::straight_stops;
use crate::render::vector::svg::hex;

pub const NO_FILL: &str = "<a:noFill/>";
pub const NO_LINE: &str = "<a:ln><a:noFill/></a:ln>";
/// The widest line that the format allows, in EMU.
const MAX_LINE_WIDTH: i64 = 20_116_800;

pub fn color(color: Color) -> String {
    let alpha = percentage(color.components[3].clamp(0.0, 1.0).into());
    let alpha = if alpha < 100_000 { format!(r#"<a:alpha val="{alpha}"/>"#) } else { String::new() };
    format!(r#"<a:srgbClr val="{}">{alpha}</a:srgbClr>"#, hex(color).to_uppercase())
}

pub fn solid(shade: Color) -> String {
    format!("<a:solidFill>{}</a:solidFill>", color(shade))
}

/// `to_frame` leads from the brush's path to the coordinates of `rect`, which is the shape's box. `None` for a gradient
/// that each program would draw in its own way.
pub fn fill(brush: &Brush, to_frame: Affine, rect: Rect) -> Option<String> {
    match brush {
        Brush::Solid(shade) => Some(solid(*shade)),
        // Before version 7.6, LibreOffice draws only two stops.
        Brush::Gradient(gradient, _) if straight_stops(gradient).len() != 2 => None,
        Brush::Gradient(gradient, placement) => linear(gradient, to_frame * *placement, rect),
    }
}

/// Text has to stay text, so a gradient that is not linear gives way to its first colour.
pub fn text_fill(run: &TextRun) -> String {
    let Brush::Gradient(gradient, placement) = &run.brush else { return solid(run.color) };
    linear(gradient, *placement, run.frame).unwrap_or_else(|| solid(run.color))
}

/// DrawingML's gradient always runs from one corner of the box to the opposite one, so the stops are moved to suit.
fn linear(gradient: &Gradient, placement: Affine, rect: Rect) -> Option<String> {
    let (GradientKind::Linear(line), Extend::Pad) = (gradient.kind, gradient.extend) else { return None };
    let way = line.end - line.start;
    let offset_at = |x: f64, y: f64| (placement.inverse() * Point::new(x, y) - line.start).dot(way) / way.hypot2();
    let corners =
        [(rect.x0, rect.y0), (rect.x1, rect.y0), (rect.x0, rect.y1), (rect.x1, rect.y1)].map(|(x, y)| offset_at(x, y));
    let (first, last) = (corners.into_iter().reduce(f64::min)?, corners.into_iter().reduce(f64::max)?);
    let stops = straight_stops(gradient);
    if !(last - first).is_normal() || stops.len() < 2 {
        return None;
    }
    let shade_at = |offset: f64| {
        let next = stops.partition_point(|stop| f64::from(stop.0) <= offset);
        let ((start, from), (end, to)) = (stops[next.saturating_sub(1)], stops[next.min(stops.len() - 1)]);
        if start < end { from.lerp_rect(to, (offset as f32 - start) / (end - start)) } else { from }
    };
    let inner = stops
        .iter()
        .map(|(offset, shade)| (f64::from(*offset), *shade))
        .filter(|stop| first + 1e-4 < stop.0 && stop.0 < last - 1e-4);
    let mut xml = r#"<a:gradFill rotWithShape="1"><a:gsLst>"#.to_owned();
    for (offset, shade) in [(first, shade_at(first))].into_iter().chain(inner).chain([(last, shade_at(last))]) {
        _ = write!(xml, r#"<a:gs pos="{}">{}</a:gs>"#, percentage((offset - first) / (last - first)), color(shade));
    }
    let direction = angle((offset_at(0.0, 1.0) - offset_at(0.0, 0.0)).atan2(offset_at(1.0, 0.0) - offset_at(0.0, 0.0)));
    Some(format!(r#"{xml}</a:gsLst><a:lin ang="{direction}" scaled="0"/></a:gradFill>"#))
}

/// `scale` leads from the style's lengths to EMU.
pub fn line(style: &kurbo::Stroke, fill: &str, scale: f64) -> String {
    let cap = match style.end_cap {
        Cap::Butt => "flat",
        Cap::Round => "rnd",
        Cap::Square => "sq",
    };
    let join = match style.join {
        Join::Miter => format!(r#"<a:miter lim="{}"/>"#, percentage(style.miter_limit.max(1.0))),
        Join::Round => "<a:round/>".to_owned(),
        Join::Bevel => "<a:bevel/>".to_owned(),
    };
    // A pattern of odd length is whole only the second time round. Its lengths are given in line widths.
    let lengths = style.dash_pattern.repeat(1 + style.dash_pattern.len() % 2);
    let dash = |pair: &[f64; 2]| {
        let [dash, space] = pair.map(|it| percentage(it / style.width).max(1));
        format!(r#"<a:ds d="{dash}" sp="{space}"/>"#)
    };
    let dashes: String = lengths.as_chunks().0.iter().map(dash).collect();
    let dashes = if dashes.is_empty() { dashes } else { format!("<a:custDash>{dashes}</a:custDash>") };
    let width = length(style.width * scale).clamp(0, MAX_LINE_WIDTH);
    format!(r#"<a:ln w="{width}" cap="{cap}">{fill}{dashes}{join}</a:ln>"#)
}

/// `emu` is the length of an output pixel.
pub fn shadow(shadow: Option<Shadow>, emu: f64) -> String {
    let Some(Shadow { offset, blur, color: shade }) = shadow else { return String::new() };
    let (radius, distance) = (length(2.0 * blur.max(0.0) * emu), length(offset.hypot() * emu));
    let place = format!(r#"blurRad="{radius}" dist="{distance}" dir="{}""#, angle(offset.atan2()));
    format!(r#"<a:effectLst><a:outerShdw {place} rotWithShape="0">{}</a:outerShdw></a:effectLst>"#, color(shade))
}
