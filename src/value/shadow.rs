//! Drop shadows.

use kurbo::Vec2;
use peniko::Color;
use serde_json::json;

use super::{Data, Unit, Value, color, color_text, css, lerp, lerp_color, read, read_color};
use crate::motion::ColorSpace;
use crate::source::{Node, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadow {
    pub offset: Vec2,
    /// As in CSS, twice the standard deviation.
    pub blur: f64,
    pub color: Color,
}

impl Shadow {
    const USUAL: Self = Self { offset: Vec2::new(0.0, 8.0), blur: 24.0, color: Color::new([0.0, 0.0, 0.0, 0.45]) };

    pub fn read(node: &Node) -> Result<Value> {
        const EXPECTED: &str = "`true`, `none`, `0 8 24 black` or `{x: 0, y: 8, blur: 24, color: black}`";
        let mut shadow = Self::USUAL;
        let parts: Vec<Node>;
        let [x, y, blur, color] = match node.text().as_deref() {
            Some("none" | "false") => return Ok(Value::None),
            Some("true") => [None; 4],
            _ if node.as_map().is_some() => node.fields("a shadow", ["x", "y", "blur", "color"])?,
            text => {
                let words = |text| css::words(text).into_iter().map(|word| Node::computed(node.span, word)).collect();
                parts = text.map_or_else(|| node.one_or_many().to_vec(), words);
                let (lengths, colors): (Vec<_>, Vec<_>) = parts.iter().partition(|part| read::quantity(part).is_some());
                if !(2..=3).contains(&lengths.len()) || colors.len() > 1 {
                    return Err(node.expected(EXPECTED));
                }
                shadow.blur = 0.0;
                [lengths.first(), lengths.get(1), lengths.get(2), colors.first()].map(Option::<&&Node>::copied)
            }
        };
        let number = |node: Option<&Node>, unit, default| node.map_or(Ok(default), |node| read::number(node, unit));
        Ok(Value::data(Self {
            offset: Vec2::new(number(x, Unit::Pixels, shadow.offset.x)?, number(y, Unit::Pixels, shadow.offset.y)?),
            blur: number(blur, Unit::Length, shadow.blur)?,
            color: color.map_or(Ok(shadow.color), read_color)?,
        }))
    }
}

impl Data for Shadow {
    fn json(&self) -> serde_json::Value {
        json!({"x": self.offset.x, "y": self.offset.y, "blur": self.blur, "color": color_text(self.color)})
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }

    fn lerp(&self, to: &Value, t: f64, space: ColorSpace) -> Option<Value> {
        let to = to.as_data().copied().unwrap_or(Self { color: color::CLEAR, ..*self });
        let (offset, blur) = (self.offset.lerp(to.offset, t), lerp(self.blur, to.blur, t).max(0.0));
        Some(Value::data(Self { offset, blur, color: lerp_color(self.color, to.color, t, space) }))
    }
}
