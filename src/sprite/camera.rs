//! The camera, through which the world is seen.

use super::attachment::FOLLOW;
use super::common::{ROTATION, X, Y};
use super::{Body, Kind, Primary};
use crate::value::{Property, Unit};

pub static ZOOM: Property<f64> = Property::number("zoom", Unit::Length, 1.0, "How much the world is magnified.");

pub static CAMERA: Kind = Kind {
    names: &["camera"],
    doc: "It always exists. `x` and `y` are the point of the world at the centre of the canvas.",
    primary: Primary::Prop(&ZOOM.prop),
    own: &[&X.prop, &Y.prop, &ZOOM.prop, &ROTATION.prop, &FOLLOW.prop],
    body: Body::Nothing,
};
