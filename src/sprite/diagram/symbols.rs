//! The shapes of nodes, and the room that each needs around its label.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Circle, Point, Rect, Shape, Size, Vec2};

use super::layout::{Caption, Element, ElementKind, SMALL_TEXT_SIZE, TEXT_SIZE, Typesetter, size_of};
use crate::assets::mermaid::Symbol;
use crate::geometry::{polygon, presets};

const PADDING: Size = Size::new(32.0, 22.0);
/// How far the slanted sides of a hexagon, a trapezoid or a flag reach in.
const SLANT: f64 = 14.0;
/// The height of a cylinder's lid, and of the wave at the foot of a document.
const RIM: f64 = 12.0;
const ICON_WIDTH: f64 = 24.0;
const ACCURACY: f64 = 0.01;

/// A node that has been measured, and is yet to be placed.
pub struct MeasuredNode {
    pub symbol: Symbol,
    pub size: Size,
    caption: Option<Caption>,
}

impl MeasuredNode {
    pub fn new(symbol: Symbol, label: &Arc<str>, is_flow_horizontal: bool, typesetter: &Typesetter) -> Self {
        let caption = match symbol {
            Symbol::Start | Symbol::End | Symbol::Bar => None,
            Symbol::Note => typesetter.caption(label, SMALL_TEXT_SIZE, 400.0, 20.0),
            Symbol::Diamond | Symbol::Circle | Symbol::DoubleCircle | Symbol::Triangle => {
                typesetter.caption(label, TEXT_SIZE, 500.0, 9.0)
            }
            // A flow is short of room along its direction.
            _ => typesetter.caption(label, TEXT_SIZE, 500.0, if is_flow_horizontal { 11.0 } else { 18.0 }),
        };
        let text = size_of(caption.as_ref());
        let padded = text + PADDING;
        let diameter = text.to_vec2().hypot() + 20.0;
        let size = match symbol {
            Symbol::Start => Size::new(16.0, 16.0),
            Symbol::End => Size::new(22.0, 22.0),
            Symbol::Bar if is_flow_horizontal => Size::new(7.0, 72.0),
            Symbol::Bar => Size::new(72.0, 7.0),
            Symbol::Circle => Size::new(diameter, diameter),
            Symbol::DoubleCircle => Size::new(diameter + 8.0, diameter + 8.0),
            // The label's corners touch a diamond whose shares of width and height add up to 1.
            Symbol::Diamond => Size::new(text.width / 0.6 + 30.0, text.height / 0.4 + 24.0),
            Symbol::Triangle => padded * 1.9,
            Symbol::Text | Symbol::Note => text + Size::new(20.0, 14.0),
            Symbol::Stadium => padded + Size::new(0.3 * padded.height, 0.0),
            Symbol::Cylinder => padded + Size::new(0.0, 1.5 * RIM),
            Symbol::Document => padded + Size::new(0.0, RIM),
            Symbol::Person => padded + Size::new(ICON_WIDTH, 0.0),
            Symbol::Box | Symbol::Rounded | Symbol::Group(_) => {
                Size::new(padded.width.max(padded.height), padded.height)
            }
            Symbol::Subroutine | Symbol::Flag => padded + Size::new(SLANT, 0.0),
            Symbol::Hexagon | Symbol::LeanRight | Symbol::LeanLeft | Symbol::Trapezoid | Symbol::InvertedTrapezoid => {
                padded + Size::new(1.5 * SLANT, 0.0)
            }
        };
        Self { symbol, size, caption }
    }

    pub fn place(&self, name: Arc<str>, center: Point, item: usize) -> Element {
        let corner = Affine::translate(center.to_vec2() - self.size.to_vec2() / 2.0);
        let shift = match self.symbol {
            Symbol::Cylinder => Vec2::new(0.0, 0.35 * RIM),
            Symbol::Document => Vec2::new(0.0, -0.4 * RIM),
            Symbol::Person => Vec2::new(ICON_WIDTH / 2.0, 0.0),
            Symbol::Flag => Vec2::new(SLANT / 2.0, 0.0),
            Symbol::Triangle => Vec2::new(0.0, 0.28 * self.size.height),
            _ => Vec2::ZERO,
        };
        let kind = match self.symbol {
            Symbol::Start | Symbol::End | Symbol::Bar => ElementKind::Solid,
            Symbol::Note => ElementKind::Note,
            Symbol::Text => ElementKind::Text,
            _ => ElementKind::Node,
        };
        Element {
            is_part: true,
            details: self.details().map(|details| Arc::new(corner * details)),
            caption: self.caption.clone().map(|caption| caption.at(center + shift)),
            ..Element::new(name, kind, corner * self.outline(), item)
        }
    }

    fn outline(&self) -> BezPath {
        let Size { width: w, height: h } = self.size;
        let figure = match self.symbol {
            Symbol::Box | Symbol::Subroutine | Symbol::Text | Symbol::Group(_) => presets::rect(self.size, 6.0),
            Symbol::Note | Symbol::Bar => presets::rect(self.size, 3.0),
            Symbol::Rounded | Symbol::Person => presets::rect(self.size, 14.0),
            Symbol::Stadium => presets::rect(self.size, h / 2.0),
            Symbol::Circle | Symbol::DoubleCircle | Symbol::Start | Symbol::End => presets::ellipse(self.size),
            Symbol::Diamond => presets::diamond(self.size),
            Symbol::Triangle => presets::triangle(self.size),
            Symbol::Hexagon => {
                return polygon([
                    (SLANT, 0.0),
                    (w - SLANT, 0.0),
                    (w, h / 2.0),
                    (w - SLANT, h),
                    (SLANT, h),
                    (0.0, h / 2.0),
                ]);
            }
            Symbol::LeanRight => return polygon([(SLANT, 0.0), (w, 0.0), (w - SLANT, h), (0.0, h)]),
            Symbol::LeanLeft => return polygon([(0.0, 0.0), (w - SLANT, 0.0), (w, h), (SLANT, h)]),
            Symbol::Trapezoid => return polygon([(SLANT, 0.0), (w - SLANT, 0.0), (w, h), (0.0, h)]),
            Symbol::InvertedTrapezoid => return polygon([(0.0, 0.0), (w, 0.0), (w - SLANT, h), (SLANT, h)]),
            Symbol::Flag => return polygon([(0.0, 0.0), (w, 0.0), (w, h), (0.0, h), (SLANT, h / 2.0)]),
            Symbol::Cylinder => {
                let mut path = BezPath::new();
                path.move_to((0.0, RIM * 0.6));
                path.curve_to((0.0, -0.2 * RIM), (w, -0.2 * RIM), (w, RIM * 0.6));
                path.line_to((w, h - RIM * 0.6));
                path.curve_to((w, h + 0.2 * RIM), (0.0, h + 0.2 * RIM), (0.0, h - RIM * 0.6));
                path.close_path();
                return path;
            }
            Symbol::Document => {
                let mut path = BezPath::new();
                path.move_to((0.0, 0.0));
                path.line_to((w, 0.0));
                path.line_to((w, h - RIM / 2.0));
                path.curve_to((0.6 * w, h - 2.2 * RIM), (0.4 * w, h + 1.2 * RIM), (0.0, h - RIM / 2.0));
                path.close_path();
                return path;
            }
        };
        Arc::unwrap_or_clone(figure.body)
    }

    fn details(&self) -> Option<BezPath> {
        let Size { width: w, height: h } = self.size;
        let mut path = BezPath::new();
        match self.symbol {
            Symbol::DoubleCircle | Symbol::End => {
                path = Circle::new((w / 2.0, h / 2.0), w / 2.0 - 4.5).to_path(ACCURACY)
            }
            Symbol::Subroutine => {
                for x in [8.0, w - 8.0] {
                    path.extend(line((x, 0.0), (x, h)));
                }
            }
            Symbol::Cylinder => {
                path.move_to((0.0, RIM * 0.6));
                path.curve_to((0.0, 1.4 * RIM), (w, 1.4 * RIM), (w, RIM * 0.6));
            }
            Symbol::Person => {
                let (x, y) = (23.0, h / 2.0);
                path = Circle::new((x, y - 4.5), 4.0).to_path(ACCURACY);
                path.move_to((x - 7.5, y + 9.0));
                path.curve_to((x - 7.5, y), (x + 7.5, y), (x + 7.5, y + 9.0));
            }
            _ => return None,
        }
        Some(path)
    }
}

pub fn line(from: impl Into<Point>, to: impl Into<Point>) -> BezPath {
    kurbo::Line::new(from, to).to_path(ACCURACY)
}

pub fn rounded(rect: Rect, radius: f64) -> BezPath {
    Affine::translate(rect.origin().to_vec2()) * &*presets::rect(rect.size(), radius).body
}
