//! Places and outlines in DrawingML. Everything here is in EMU.

use std::f64::consts::{FRAC_PI_4, PI};
use std::fmt::Write;

use kurbo::{Affine, BezPath, PathEl, Rect, Shape};

use crate::geometry::command;

/// No coordinate may be further out. It is a hundred slides.
const MAX_COORDINATE: f64 = 1.2e9;

/// A box that may be turned.
#[derive(Clone, Copy)]
pub struct ShapeFrame {
    /// Before it is turned about the slide's origin.
    pub rect: Rect,
    /// In radians, clockwise.
    pub angle: f64,
}

pub fn length(emu: f64) -> i64 {
    emu.clamp(-MAX_COORDINATE, MAX_COORDINATE).round() as i64
}

/// In 60,000ths of a degree, from 0 to a whole turn.
pub fn angle(radians: f64) -> i64 {
    ((radians.to_degrees() * 60_000.0).round() as i64).rem_euclid(360 * 60_000)
}

/// In thousandths of a percent.
pub fn percentage(fraction: f64) -> i64 {
    length(fraction * 100_000.0)
}

/// How far a transform turns its x axis, and the transform without that turn.
pub fn unturned(transform: Affine) -> (f64, Affine) {
    let [a, b, ..] = transform.as_coeffs();
    (b.atan2(a), Affine::rotate(-b.atan2(a)) * transform)
}

/// Whether a transform only moves and stretches, without skewing or flipping.
pub fn is_upright(transform: Affine) -> bool {
    let [a, b, c, d, ..] = transform.as_coeffs();
    a > 0.0 && d > 0.0 && b.abs() + c.abs() < 1e-4 * a.min(d)
}

impl ShapeFrame {
    pub fn upright(rect: Rect) -> Self {
        Self { rect, angle: 0.0 }
    }

    /// Its bounds on the slide.
    pub fn bounds(self) -> Rect {
        Affine::rotate(self.angle).transform_rect_bbox(self.rect)
    }

    /// Its offset and its extent, in elements of these names.
    pub fn sides(self, [offset, extent]: [&str; 2]) -> String {
        let size = self.rect.size();
        let corner = Affine::rotate(self.angle) * self.rect.center() - size.to_vec2() / 2.0;
        let [x, y, width, height] = [corner.x, corner.y, size.width, size.height].map(length);
        format!(r#"<a:{offset} x="{x}" y="{y}"/><a:{extent} cx="{width}" cy="{height}"/>"#)
    }

    pub fn xml(self) -> String {
        format!(r#"<a:xfrm rot="{}">{}</a:xfrm>"#, angle(self.angle), self.sides(["off", "ext"]))
    }
}

pub const RECTANGLE: &str = r#"<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>"#;

/// The geometry of a path whose bounds are `rect`: one of PowerPoint's own shapes if it is one.
pub fn geometry(path: &BezPath, rect: Rect, is_filled: bool) -> String {
    let is_closed = is_filled || path.elements().last() == Some(&PathEl::ClosePath);
    preset(path, rect).filter(|_| is_closed).unwrap_or_else(|| custom(path, rect, is_filled))
}

fn preset(path: &BezPath, rect: Rect) -> Option<String> {
    let shorter = rect.size().min_side();
    let filled = path.area().abs() / rect.area();
    // Whether the path has points only where corners of these radii begin and end.
    let has_corners = |across: f64, down: f64| {
        let is = |a: f64, b: f64| (a - b).abs() <= 0.005 * shorter;
        path.iter().filter_map(|element| element.end_point()).all(|at| {
            let (x, y) = ((at.x - rect.x0).min(rect.x1 - at.x), (at.y - rect.y0).min(rect.y1 - at.y));
            is(x, across) && is(y, 0.0) || is(x, 0.0) && is(y, down)
        })
    };
    let curves = path.iter().filter(|element| matches!(element, PathEl::CurveTo(..))).count();
    let radius = ((1.0 - filled) * rect.area() / (4.0 - PI)).sqrt();
    if curves == 0 && (filled - 1.0).abs() < 1e-6 && has_corners(0.0, 0.0) {
        Some(RECTANGLE.to_owned())
    } else if curves == 4 && (filled - FRAC_PI_4).abs() < 1e-3 && has_corners(rect.width() / 2.0, rect.height() / 2.0) {
        Some(r#"<a:prstGeom prst="ellipse"><a:avLst/></a:prstGeom>"#.to_owned())
    } else if curves == 4 && has_corners(radius, radius) {
        let adjust = percentage(radius / shorter);
        Some(format!(
            r#"<a:prstGeom prst="roundRect"><a:avLst><a:gd name="adj" fmla="val {adjust}"/></a:avLst></a:prstGeom>"#
        ))
    } else {
        None
    }
}

fn custom(path: &BezPath, rect: Rect, is_filled: bool) -> String {
    let [width, height] = [rect.width(), rect.height()].map(|side| length(side).max(1));
    let fill = if is_filled { "" } else { r#" fill="none""# };
    let mut xml =
        r#"<a:custGeom><a:avLst/><a:gdLst/><a:ahLst/><a:cxnLst/><a:rect l="0" t="0" r="r" b="b"/>"#.to_owned();
    _ = write!(xml, r#"<a:pathLst><a:path w="{width}" h="{height}"{fill}>"#);
    for (letter, points) in path.iter().map(command) {
        let tag = match letter {
            'M' => "moveTo",
            'L' => "lnTo",
            'Q' => "quadBezTo",
            'C' => "cubicBezTo",
            _ => "close",
        };
        let point =
            |at: kurbo::Point| format!(r#"<a:pt x="{}" y="{}"/>"#, length(at.x - rect.x0), length(at.y - rect.y0));
        _ = write!(xml, "<a:{tag}>{}</a:{tag}>", points.map(point).collect::<String>());
    }
    xml + "</a:path></a:pathLst></a:custGeom>"
}

#[cfg(test)]
mod tests {
    use kurbo::Size;

    use super::*;
    use crate::geometry::presets;

    #[test]
    fn the_commonest_shapes_are_powerpoints_own() {
        let size = Size::new(300.0, 100.0);
        let shapes =
            [presets::rect(size, 0.0), presets::rect(size, 20.0), presets::ellipse(size), presets::diamond(size)];
        let [square, rounded, ellipse, diamond] = shapes.map(|figure| geometry(&figure.body, size.to_rect(), true));
        assert_eq!(square, RECTANGLE);
        assert!(rounded.contains("roundRect") && rounded.contains("val 199"), "{rounded}");
        assert!(ellipse.contains("ellipse") && diamond.contains("custGeom"));
    }
}
