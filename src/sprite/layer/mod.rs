//! `layer`: a small canvas or a group, which may clip, mask and lay out its children.

mod axes;
mod axis_ticks;
mod range;
mod rules;
mod tick_unit;

use std::sync::Arc;

use kurbo::{Insets, Vec2};
use serde_json::json;

use axes::Axes;
pub use range::Range;
pub(super) use rules::{add_initial_values, check, inherits, own_box};

use super::common::RADIUS;
use super::{Body, Extent, Kind, Primary};
use crate::display::MaskMode;
use crate::motion::ColorSpace;
use crate::source::{Node, Result};
use crate::value::{Change, Data, Paint, PairForm, Property, Props, Type, Unit, Value, choice, lerp, read};

pub static BACKGROUND: Property<Paint> = Property::paint("background", "The paint of the box, behind the children.");
pub static CLIP: Property<Value> = Property::new(
    "clip",
    Type::Plain(read_clip),
    Value::Switch(false),
    Change::Switch,
    "`true` clips the children to the box. A child shape's name clips them to that shape, which is not drawn.",
);
pub static MASK: Property<Value> = Property::new(
    "mask",
    Type::Plain(read_mask),
    Value::None,
    Change::Switch,
    "The name of a child that masks the others. It is not drawn.",
)
.never_inherited();
pub static MASK_MODE: Property<Masking> = Property::choice(
    "maskMode",
    "Whether the mask counts by its `alpha` or its `luminance`. The `inverse` modes hide what those would show.",
)
.never_inherited();
pub static LAYOUT: Property<Layout> =
    Property::choice("layout", "How the children are placed. One that has both `x` and `y` is left out.");
pub static GAP: Property<Vec2> = Property::pair(
    "gap",
    PairForm::Both(Unit::Length),
    0.0,
    "The room between children in a layout, or a pair for across and down.",
);
pub static PADDING: Property<Option<Arc<Padding>>> = Property::data(
    "padding",
    Type::Plain(Padding::read),
    Change::Interpolate,
    "The room around the children in a layout: one to four lengths, as in CSS.",
);
pub static ALIGN: Property<ChildAlign> =
    Property::choice("align", "Where children stand across a row or column, or within their cell of a grid.");
pub static JUSTIFY: Property<Justify> =
    Property::choice("justify", "How spare room along a row or column, or down a grid, is shared.");
pub static COLUMNS: Property<u32> = Property::new(
    "columns",
    Type::Count { least: 1 },
    Value::Number(2.0),
    Change::Switch,
    "How many columns a grid has.",
);
pub static RANGE: Property<Option<Arc<Range>>> = Property::data(
    "range",
    Type::Plain(Range::read),
    Change::Interpolate,
    "`[[x0, x1], [y0, y1]]`: the units in which children are placed, with y up. Sizes, strokes and text stay in pixels.",
);
pub static AXES: Property<Option<Arc<Axes>>> = Property::data(
    "axes",
    Type::Plain(Axes::read),
    Change::Interpolate,
    "`true` draws axes, ticks and labels for the `range`. A mapping gives `color`, `fontSize`, `grid`, `ticks` and the titles `x` and `y`.",
);

// What a group's box was at its creation. A story cannot name these.
pub static ORIGIN: Property<Vec2> =
    Property::pair("origin", PairForm::Both(Unit::Pixels), 0.0, "The children's point at the box's top left corner.");
pub static UNION: Property<Value> = Property::new(
    "union",
    Type::Pair(PairForm::Both(Unit::Length)),
    Value::None,
    Change::Switch,
    "The size of a group.",
);
pub static AWAITS_CHILDREN: Property<bool> =
    Property::switch("awaitsChildren", false, "Whether it is a group that began empty, and grows with each child.");

pub static LAYER: Kind = Kind {
    names: &["layer"],
    doc: "Holds `children`. With `w` and `h` it is a small canvas; without them, a group in its parent's coordinates.",
    primary: Primary::Size,
    own: &[
        &BACKGROUND.prop,
        &RADIUS.prop,
        &CLIP.prop,
        &MASK.prop,
        &MASK_MODE.prop,
        &LAYOUT.prop,
        &GAP.prop,
        &PADDING.prop,
        &ALIGN.prop,
        &JUSTIFY.prop,
        &COLUMNS.prop,
        &RANGE.prop,
        &AXES.prop,
    ],
    body: Body::Layer,
};

choice! {
    pub enum Masking {
        Alpha = "alpha", InverseAlpha = "inverse-alpha", Luminance = "luminance", InverseLuminance = "inverse-luminance",
    }
}

impl From<Masking> for MaskMode {
    fn from(masking: Masking) -> Self {
        Self {
            by_luminance: matches!(masking, Masking::Luminance | Masking::InverseLuminance),
            is_inverse: matches!(masking, Masking::InverseAlpha | Masking::InverseLuminance),
        }
    }
}

choice! {
    pub enum Layout { None = "none", Row = "row", Column = "column", Grid = "grid" }
}

choice! {
    pub enum ChildAlign { Start = "start", Center = "center", End = "end", Stretch = "stretch" }
}

choice! {
    pub enum Justify {
        Start = "start", Center = "center", End = "end",
        SpaceBetween = "space-between", SpaceAround = "space-around", SpaceEvenly = "space-evenly",
    }
}

pub(super) fn extent(props: &dyn Props) -> Extent {
    let size = props.get(&UNION).vector().map(Vec2::to_size);
    Extent { size: size.unwrap_or_default(), origin: size.map(|_| props.get(&ORIGIN).to_point()) }
}

fn read_clip(node: &Node) -> Result<Value> {
    match read::switch(node) {
        Ok(clips) => Ok(Value::Switch(clips)),
        Err(_) if node.text().as_deref() == Some("none") => Ok(Value::Switch(false)),
        Err(_) => read_mask(node),
    }
}

fn read_mask(node: &Node) -> Result<Value> {
    let name = read::text(node).map_err(|_| node.expected("the name of a child"))?;
    Ok(if &*name == "none" { Value::None } else { Value::Text(name) })
}

#[derive(Debug, Default, PartialEq)]
pub struct Padding(pub Insets);

impl Padding {
    fn read(node: &Node) -> Result<Value> {
        let sides =
            read::parts(node).iter().map(|side| read::number(side, Unit::Length)).collect::<Result<Vec<_>>>()?;
        let (top, right, bottom, left) = match sides[..] {
            [all] => (all, all, all, all),
            [down, across] => (down, across, down, across),
            [top, across, bottom] => (top, across, bottom, across),
            [top, right, bottom, left] => (top, right, bottom, left),
            _ => return Err(node.expected("one to four lengths: top, right, bottom and left")),
        };
        Ok(Value::data(Self(Insets::new(left, top, right, bottom))))
    }
}

impl Data for Padding {
    fn json(&self) -> serde_json::Value {
        let Insets { x0, y0, x1, y1 } = self.0;
        if self.0 == Insets::uniform(x0) { json!(x0) } else { json!([y0, x1, y1, x0]) }
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }

    fn lerp(&self, to: &Value, t: f64, _: ColorSpace) -> Option<Value> {
        let (from, to) = (self.0, to.as_data::<Self>().map_or(Insets::ZERO, |to| to.0));
        let side = |from, to| lerp(from, to, t).max(0.0);
        Some(Value::data(Self(Insets::new(
            side(from.x0, to.x0),
            side(from.y0, to.y0),
            side(from.x1, to.x1),
            side(from.y1, to.y1),
        ))))
    }
}
