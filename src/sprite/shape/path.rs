//! `path`: SVG path data.

use std::sync::Arc;

use kurbo::Rect;

use super::look::{TRIM_MODE, TrimWay};
use super::rules::trim_error;
use super::{Geometry, Shape};
use crate::geometry::contour_count;
use crate::source::{Code, Node, Result};
use crate::sprite::{Body, Edited, Initial, Kind, NewSprite, Primary};
use crate::value::{Change, Data, FromValue, PathData, Property, Target, Type, Unit, Value, read};

static DATA: Property<Option<Arc<PathData>>> =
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
    body: Body::Shape(Shape { initial_values, check_trim, ..Shape::closed(Geometry::Path(&DATA)) }),
};

fn initial_values(new: &NewSprite, initial: &mut Initial) {
    if new.lacks(&TRIM_MODE) {
        initial.push((&TRIM_MODE, TrimWay::Single.into()));
    }
}

/// Under `trimMode: single`, a path has to be one contour that is measured once.
fn check_trim(path: &dyn Edited) -> Result<()> {
    const WAY_OUT: &str = "add `trimMode: sequential`, or `trimMode: parallel` to trim each contour by itself";
    let refuse = |code, cause, message: &str, hint| Err(trim_error(path, code, cause, message, hint));
    let data = path.target(&DATA);
    let contours = match data {
        Target::Const(data) => data.as_data::<PathData>().map(|data| contour_count(&data.outline.figure.body)),
        _ => None,
    };
    if contours == Some(0) {
        let hint = "give it one, as in \"M 0,0 H 100\"";
        return refuse(Code::TrimEmpty, &DATA, "this path has no segment to trim", hint);
    }
    if TrimWay::from_value(path.model(&TRIM_MODE)) != TrimWay::Single {
        return Ok(());
    }
    if !matches!(path.target(&VIEW_BOX), Target::Derived) {
        return refuse(Code::TrimViewbox, &VIEW_BOX, "a trimmed path cannot have a `viewBox`", WAY_OUT);
    }
    if !data.inputs().is_empty() || path.is_morphed_by(&DATA) {
        let hint = "add `trimMode: sequential` to measure it again at each change";
        return refuse(Code::TrimDynamic, &DATA, "a trimmed path cannot change while it plays", hint);
    }
    if let Some(count @ 2..) = contours {
        let message = format!("a trimmed path needs one contour, and this has {count}");
        return refuse(Code::TrimContours, &DATA, &message, WAY_OUT);
    }
    Ok(())
}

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
