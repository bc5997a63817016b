//! Gradients, which are laid over a box only when they are drawn.

mod read;

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use kurbo::{Affine, Point, Rect, Size, Vec2};
use peniko::Color;
use serde_json::json;

use super::{color_text, lerp, lerp_color};
use crate::display::Brush;
use crate::motion::ColorSpace;

#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    geometry: GradientShape,
    /// Never empty.
    stops: Vec<(Length, Color)>,
    /// As it was written. A gradient between two others has none.
    css: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum GradientShape {
    /// Degrees clockwise from up. With `stretch` 1 the angle is that in a square, stretched with the box.
    Angle {
        degrees: f64,
        stretch: f64,
    },
    Between(Point, Point),
    Radial {
        centre: [Length; 2],
        reach: RadialSize,
    },
    Focal {
        centre: Point,
        radius: f64,
        focus: Point,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum RadialSize {
    Radii([Length; 2]),
    Extent { circle: bool, farthest: bool, corner: bool },
}

/// A fraction of some length, plus pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Length {
    fraction: f64,
    pixels: f64,
}

impl Length {
    const fn fraction(fraction: f64) -> Self {
        Self { fraction, pixels: 0.0 }
    }

    fn of(self, whole: f64) -> f64 {
        self.fraction * whole + self.pixels
    }

    fn lerp(self, to: Self, t: f64) -> Self {
        Self { fraction: lerp(self.fraction, to.fraction, t), pixels: lerp(self.pixels, to.pixels, t) }
    }
}

impl Gradient {
    /// Stop by stop, if the two are of one kind.
    pub(super) fn lerp(&self, to: &Self, t: f64, space: ColorSpace) -> Option<Self> {
        let stop = |gradient: &Self, index: usize| gradient.stops[index.min(gradient.stops.len() - 1)];
        let stops = (0..self.stops.len().max(to.stops.len()))
            .map(|index| (stop(self, index), stop(to, index)))
            .map(|(from, to)| (from.0.lerp(to.0, t), lerp_color(from.1, to.1, t, space)));
        Some(Self { geometry: self.geometry.lerp(to.geometry, t)?, stops: stops.collect(), css: None })
    }

    pub(super) fn colors(&self) -> impl Iterator<Item = Color> {
        self.stops.iter().map(|(_, color)| *color)
    }

    pub(super) fn map_colors(&self, change: &dyn Fn(Color) -> Color) -> Self {
        Self {
            geometry: self.geometry,
            stops: self.stops.iter().map(|(at, color)| (*at, change(*color))).collect(),
            css: None,
        }
    }

    pub(super) fn brush(&self, area: Rect) -> Brush {
        let size = Size::new(area.width().max(1e-3), area.height().max(1e-3));
        let mut transform = Affine::IDENTITY;
        let (mut gradient, length) = match self.geometry {
            GradientShape::Angle { degrees, stretch } => {
                let (sin, cos) = degrees.to_radians().sin_cos();
                let stretched = Vec2::new(sin * size.height, -cos * size.width).normalize();
                let direction = Vec2::new(sin, -cos).lerp(stretched, stretch).normalize();
                let length = (direction.x * size.width).abs() + (direction.y * size.height).abs();
                let centre = (size / 2.0).to_vec2().to_point();
                self.linear(centre - direction * length / 2.0, centre + direction * length / 2.0)
            }
            GradientShape::Between(start, end) => {
                // Exact points are in the sprite's box, also where `area` is widened by a stroke.
                transform = Affine::translate(-area.origin().to_vec2());
                self.linear(start, end)
            }
            GradientShape::Radial { centre: [x, y], reach } => {
                let centre = Vec2::new(x.of(size.width), y.of(size.height));
                let radii = reach.radii(centre, size);
                let (across, down) = (radii.x.max(1e-3), radii.y.max(1e-3));
                transform = Affine::translate(centre) * Affine::scale_non_uniform(1.0, down / across);
                let (_, last) = self.extent(across);
                (peniko::Gradient::new_radial(Point::ZERO, (across * last) as f32), across)
            }
            GradientShape::Focal { centre, radius, focus } => {
                transform = Affine::translate(-area.origin().to_vec2());
                let (_, last) = self.extent(radius);
                (
                    peniko::Gradient::new_two_point_radial(
                        focus,
                        0.0,
                        focus.lerp(centre, last),
                        (radius * last) as f32,
                    ),
                    radius,
                )
            }
        };
        let (first, last) = self.extent(length);
        let first = if matches!(gradient.kind, peniko::GradientKind::Linear(_)) { first } else { 0.0 };
        let mut offset = 0.0;
        for (at, color) in &self.stops {
            offset = ((at.of(length) / length.max(1e-9) - first) / (last - first)).max(offset);
            gradient.stops.push((offset as f32, *color).into());
        }
        Brush::Gradient(Arc::new(gradient), Affine::translate(area.origin().to_vec2()) * transform)
    }

    fn linear(&self, start: Point, end: Point) -> (peniko::Gradient, f64) {
        let length = start.distance(end);
        let (first, last) = self.extent(length);
        (peniko::Gradient::new_linear(start.lerp(end, first), start.lerp(end, last)), length)
    }

    /// The range from 0 to 1, widened to hold every stop, since renderers take no stops outside their range.
    fn extent(&self, length: f64) -> (f64, f64) {
        let offsets = self.stops.iter().map(|(at, _)| at.of(length) / length.max(1e-9));
        offsets.fold((0.0, 1.0), |(first, last), offset| (offset.min(first), offset.max(last)))
    }

    pub(super) fn json(&self) -> serde_json::Value {
        if let Some(css) = &self.css {
            return json!(**css);
        }
        let kind = if matches!(self.geometry, GradientShape::Angle { .. } | GradientShape::Between(..)) {
            "linear"
        } else {
            "radial"
        };
        let stops = self.stops.iter().map(|(at, color)| json!([color_text(*color), at.fraction]));
        json!({"gradient": kind, "stops": stops.collect::<Vec<_>>()})
    }
}

impl GradientShape {
    fn lerp(self, to: Self, t: f64) -> Option<Self> {
        let both = |a: [Length; 2], b: [Length; 2]| [a[0].lerp(b[0], t), a[1].lerp(b[1], t)];
        Some(match (self, to) {
            (Self::Angle { degrees, stretch }, Self::Angle { degrees: to_degrees, stretch: to_stretch }) => {
                Self::Angle { degrees: lerp(degrees, to_degrees, t), stretch: lerp(stretch, to_stretch, t) }
            }
            (Self::Between(start, end), Self::Between(to_start, to_end)) => {
                Self::Between(start.lerp(to_start, t), end.lerp(to_end, t))
            }
            (Self::Radial { centre, reach }, Self::Radial { centre: to_centre, reach: to_reach }) => {
                let reach = match (reach, to_reach) {
                    (RadialSize::Radii(from), RadialSize::Radii(to)) => RadialSize::Radii(both(from, to)),
                    _ if reach == to_reach => reach,
                    _ => return None,
                };
                Self::Radial { centre: both(centre, to_centre), reach }
            }
            (
                Self::Focal { centre, radius, focus },
                Self::Focal { centre: to_centre, radius: to_radius, focus: to_focus },
            ) => Self::Focal {
                centre: centre.lerp(to_centre, t),
                radius: lerp(radius, to_radius, t),
                focus: focus.lerp(to_focus, t),
            },
            _ => return None,
        })
    }
}

impl RadialSize {
    fn radii(self, centre: Vec2, size: Size) -> Vec2 {
        let (circle, farthest, corner) = match self {
            Self::Radii([x, y]) => return Vec2::new(x.of(size.width), y.of(size.height)),
            Self::Extent { circle, farthest, corner } => (circle, farthest, corner),
        };
        let pick = |a: f64, b: f64| if farthest { a.abs().max(b.abs()) } else { a.abs().min(b.abs()) };
        let sides = Vec2::new(pick(centre.x, size.width - centre.x), pick(centre.y, size.height - centre.y));
        match (circle, corner) {
            (true, true) => Vec2::splat(sides.hypot()),
            (true, false) => Vec2::splat(pick(sides.x, sides.y)),
            (false, true) => sides * SQRT_2,
            (false, false) => sides,
        }
    }
}
