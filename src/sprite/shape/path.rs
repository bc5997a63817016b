//! `path`: SVG path data.

use std::sync::Arc;

use kurbo::Rect;

use super::{Geometry, Shape};
use crate::source::{Node, Result};
use crate::sprite::{Body, Kind, Primary};
use crate::value::{Change, Data, PathData, Property, Type, Unit, Value, read};

pub static DATA: Property<Option<Arc<PathData>>> =
    Property::data("path", Type::Plain(PathData::read), Change::Morph, "SVG path data, in the parent's coordinates.")
        .never_inherited();
pub static VIEW_BOX: Property<Option<Arc<ViewBox>>> = Property::data(
    "viewBox",
    Type::Plain(ViewBox::read),
    Change::Morph,
    "`[x, y, w, h]`: the part of the data's plane that is mapped onto the box.",
)
.never_inherited();

pub static PATH: Kind = Kind {
    names: &["path"],
    doc: "Any outline. Its box is the tight bounds of its data: `x` and `y` move it, `w` and `h` stretch it.",
    primary: Primary::Prop(&DATA.prop),
    own: &[&DATA.prop, &VIEW_BOX.prop],
    body: Body::Shape(Shape { geometry: Geometry::Traced(&DATA), is_line: false }),
};

#[derive(Debug, PartialEq)]
pub struct ViewBox(pub Rect);

impl ViewBox {
    fn read(node: &Node) -> Result<Value> {
        const EXPECTED: &str = "`[x, y, w, h]` with a width and a height above 0";
        match read::numbers(node, Unit::Pixels, EXPECTED)? {
            [x, y, width, height] if width.min(height) > 1e-9 => {
                Ok(Value::data(Self(Rect::new(x, y, x + width, y + height))))
            }
            _ => Err(node.invalid("this view box is empty").hint(format!("write {EXPECTED}"))),
        }
    }
}

impl Data for ViewBox {
    fn json(&self) -> serde_json::Value {
        [self.0.x0, self.0.y0, self.0.width(), self.0.height()].into()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }
}
