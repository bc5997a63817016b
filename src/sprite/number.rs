//! `value`: a number to animate.

use super::{Body, Kind, Primary};
use crate::value::{Property, Unit};

static NUMBER: Property<f64> = Property::number("value", Unit::Plain, 0.0, "The number.").never_inherited();

pub static VALUE: Kind = Kind {
    names: &["value"],
    doc: "One number for expressions to follow. It draws nothing.",
    primary: Primary::Prop(&NUMBER.prop),
    own: &[&NUMBER.prop],
    body: Body::Nothing,
};
