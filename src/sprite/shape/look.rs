//! The properties that every shape has.

use std::sync::Arc;

use kurbo::Stroke;

use super::arrowhead::Arrowhead;
use super::label::{LABEL, LABEL_COLOR, LABEL_FONT, LABEL_SIZE};
use crate::geometry::{Trim, TrimMode};
use crate::source::{Node, Result};
use crate::sprite::common::REVEAL;
use crate::sprite::{Initial, NewSprite};
use crate::value::{Change, Data, Paint, Prop, Property, Props, Type, Unit, Value, choice, read};

pub static FILL: Property<Paint> =
    Property::paint("fill", "The paint of the inside. With no `stroke` either, the foreground.");
static FILL_RULE: Property<FillRule> = Property::choice("fillRule", "What counts as inside.").never_inherited();
pub static STROKE: Property<Paint> = Property::paint("stroke", "The paint of the outline.");
pub static STROKE_WIDTH: Property<f64> = Property::number("strokeWidth", Unit::Length, 2.0, "The width of the stroke.");
static CAP: Property<Cap> = Property::choice("cap", "The ends of an open stroke.");
static JOIN: Property<Join> = Property::choice("join", "The corners of a stroke.");
static MITER_LIMIT: Property<f64> =
    Property::number("miterLimit", Unit::Length, 4.0, "The longest miter, in stroke widths.");
pub static DASH: Property<Option<Arc<Dash>>> = Property::data(
    "dash",
    Type::Plain(Dash::read),
    Change::Morph,
    "The lengths of dashes and gaps in turn, or `none`.",
);
static DASH_OFFSET: Property<f64> =
    Property::number("dashOffset", Unit::Pixels, 0.0, "How far into the dash pattern the stroke starts.");
static START_ARROW: Property<Arrowhead> =
    Arrowhead::property("startArrow", "The head at the start of an open stroke. `true` is `triangle`.");
static END_ARROW: Property<Arrowhead> =
    Arrowhead::property("endArrow", "The head at the end of an open stroke. `true` is `triangle`.");
static TRIM_START: Property<f64> =
    Property::number("trimStart", Unit::Trim, 0.0, "Where the stroke starts, as a fraction of the arc length.")
        .never_inherited();
static TRIM_END: Property<f64> =
    Property::number("trimEnd", Unit::Trim, 1.0, "Where the stroke ends, as a fraction of the arc length.")
        .never_inherited();
static TRIM_OFFSET: Property<f64> =
    Property::number("trimOffset", Unit::Trim, 0.0, "Moves the start and the end forward, in turns.").never_inherited();
/// A `path` is given `single` when it is created.
pub static TRIM_MODE: Property<TrimWay> =
    Property::choice("trimMode", "How several contours are trimmed. For a `path` the default is `single`.")
        .never_inherited();

pub static ALL: &[&Prop] = &[
    &FILL.prop,
    &FILL_RULE.prop,
    &STROKE.prop,
    &STROKE_WIDTH.prop,
    &CAP.prop,
    &JOIN.prop,
    &MITER_LIMIT.prop,
    &DASH.prop,
    &DASH_OFFSET.prop,
    &START_ARROW.prop,
    &END_ARROW.prop,
    &TRIM_START.prop,
    &TRIM_END.prop,
    &TRIM_OFFSET.prop,
    &TRIM_MODE.prop,
    &LABEL.prop,
    &LABEL_COLOR.prop,
    &LABEL_SIZE.prop,
    &LABEL_FONT.prop,
];

/// Giving any of these makes a shape trim-active.
pub static TRIM: [&Prop; 3] = [&TRIM_START.prop, &TRIM_END.prop, &TRIM_OFFSET.prop];

choice! {
    enum FillRule { NonZero = "nonzero", EvenOdd = "evenodd" }
}

choice! {
    enum Cap { Butt = "butt", Round = "round", Square = "square" }
}

choice! {
    enum Join { Miter = "miter", Round = "round", Bevel = "bevel" }
}

choice! {
    pub enum TrimWay { Sequential = "sequential", Parallel = "parallel", Single = "single" }
}

#[derive(Debug, PartialEq)]
pub struct Dash(Vec<f64>);

impl Dash {
    fn read(node: &Node) -> Result<Value> {
        if node.text().as_deref() == Some("none") {
            return Ok(Value::None);
        }
        let lengths =
            read::parts(node).iter().map(|part| read::number(part, Unit::Length)).collect::<Result<Vec<_>>>()?;
        Ok(if lengths.iter().sum::<f64>() > 0.0 { Value::data(Self(lengths)) } else { Value::None })
    }
}

impl Data for Dash {
    fn json(&self) -> serde_json::Value {
        self.0.clone().into()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }
}

/// A shape's properties at one moment.
#[derive(Clone, Debug)]
pub struct Look {
    pub fill: Paint,
    pub rule: peniko::Fill,
    /// How strongly the faces of a solid are lit, from 0 to 1.
    pub shading: f64,
    pub stroke: Paint,
    pub pen: Pen,
    pub trim: Trim,
    pub trim_mode: TrimMode,
    pub reveal: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pen {
    pub style: Stroke,
    pub(super) heads: [Arrowhead; 2],
}

impl Look {
    pub fn read(props: &dyn Props) -> Self {
        let cap = [kurbo::Cap::Butt, kurbo::Cap::Round, kurbo::Cap::Square][props.get(&CAP) as usize];
        let join = [kurbo::Join::Miter, kurbo::Join::Round, kurbo::Join::Bevel][props.get(&JOIN) as usize];
        let mut style = Stroke::new(props.get(&STROKE_WIDTH))
            .with_caps(cap)
            .with_join(join)
            .with_miter_limit(props.get(&MITER_LIMIT));
        if let Some(dash) = props.get(&DASH) {
            // As in SVG, an odd number of lengths is repeated to make an even one.
            style = style.with_dashes(props.get(&DASH_OFFSET), dash.0.repeat(1 + dash.0.len() % 2));
        }
        Self {
            fill: props.get(&FILL),
            rule: [peniko::Fill::NonZero, peniko::Fill::EvenOdd][props.get(&FILL_RULE) as usize],
            shading: 1.0,
            stroke: props.get(&STROKE),
            pen: Pen { style, heads: [&START_ARROW, &END_ARROW].map(|end| props.get(end).plain()) },
            trim: trim_of(props),
            trim_mode: if props.get(&TRIM_MODE) == TrimWay::Parallel {
                TrimMode::Parallel
            } else {
                TrimMode::Sequential
            },
            reveal: props.get(&REVEAL).clamp(0.0, 1.0),
        }
    }

    /// Whether its stroke would look different on a contour that starts elsewhere or runs the other way.
    pub fn has_direction(&self) -> bool {
        !self.pen.style.dash_pattern.is_empty()
            || self.pen.heads != [Arrowhead::None; 2]
            || self.reveal < 1.0
            || !self.trim.is_whole()
    }
}

/// Gives a new shape round ends and corners, unless it has others.
pub(super) fn round_pen(new: &NewSprite, initial: &mut Initial) {
    let round = [(&CAP.prop, Cap::Round as u8), (&JOIN.prop, Join::Round as u8)];
    initial.extend(round.into_iter().filter(|(prop, _)| new.lacks(prop)).map(|(prop, it)| (prop, Value::Choice(it))));
}

pub fn trim_of(props: &dyn Props) -> Trim {
    Trim { start: props.get(&TRIM_START), end: props.get(&TRIM_END), offset: props.get(&TRIM_OFFSET) }
}

impl Pen {
    /// How far its ink can reach from the outline.
    pub fn reach(&self) -> f64 {
        self.head_lengths().into_iter().fold(crate::display::stroke_reach(&self.style), f64::max)
    }

    pub(super) fn head_lengths(&self) -> [f64; 2] {
        self.heads.map(|head| head.length(self.style.width))
    }

    /// This pen with the properties that a morph interpolates taken from `now`.
    #[must_use]
    pub fn following(&self, now: &Self) -> Self {
        let dash_offset = if now.style.dash_pattern == self.style.dash_pattern { now } else { self }.style.dash_offset;
        let style =
            Stroke { width: now.style.width, miter_limit: now.style.miter_limit, dash_offset, ..self.style.clone() };
        Self { style, heads: self.heads }
    }
}

impl From<TrimWay> for Value {
    fn from(way: TrimWay) -> Self {
        Self::Choice(way as u8)
    }
}
