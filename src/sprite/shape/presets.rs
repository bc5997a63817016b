//! The shapes that fill their box. Their adjust values are never inherited.

use super::{Geometry, LabelArea, LabelSpot, Shape};
use crate::geometry::presets;
use crate::sprite::{Body, Kind, Primary};
use crate::value::{Property, Unit};

/// A macro, because a `static` can borrow a list of other statics only where it is written out.
macro_rules! preset {
    ($names:expr, $doc:expr, $own:expr, $label:expr, $figure:expr $(,)?) => {
        Kind {
            names: $names,
            doc: $doc,
            primary: Primary::Size,
            own: $own,
            body: Body::Shape(Shape {
                label_spot: LabelSpot::Inside($label),
                ..Shape::closed(Geometry::Preset($figure))
            }),
        }
    };
}

/// The square inside a circle.
const ROUND: LabelArea = LabelArea::inset(0.146, 0.146, 0.854, 0.854);

const fn adjust(name: &'static str, unit: Unit, default: f64, doc: &'static str) -> Property<f64> {
    Property::number(name, unit, default, doc).never_inherited()
}

static RADIUS: Property<f64> = adjust("radius", Unit::Length, 0.0, "The radius of the corners.");
pub static RECT: Kind =
    preset!(&["rect"], "A rectangle.", &[&RADIUS.prop], LabelArea::BOX, |props, size| presets::rect(
        size,
        props.get(&RADIUS)
    ));

pub static ELLIPSE: Kind =
    preset!(&["circle", "ellipse"], "A circle or an ellipse.", &[], ROUND, |_, size| presets::ellipse(size));
pub static TRIANGLE: Kind =
    preset!(&["triangle"], "A triangle that points up.", &[], LabelArea::inset(0.25, 0.5, 0.75, 0.95), |_, size| {
        presets::triangle(size)
    });
pub static DIAMOND: Kind =
    preset!(&["diamond"], "A diamond.", &[], LabelArea::inset(0.22, 0.27, 0.78, 0.73), |_, size| presets::diamond(
        size
    ));
pub static HEART: Kind =
    preset!(&["heart"], "A heart.", &[], LabelArea::inset(0.18, 0.17, 0.82, 0.67).square(), |_, size| presets::heart(
        size
    ));

static SIDES: Property<u32> = Property::count("sides", 3, 6, "How many sides it has.").never_inherited();
pub static POLYGON: Kind = preset!(
    &["polygon"],
    "A regular polygon, stretched to its box.",
    &[&SIDES.prop],
    LabelArea::inset(0.18, 0.2, 0.82, 0.84).square(),
    |props, size| presets::polygon(size, props.get(&SIDES))
);

static POINTS: Property<u32> = Property::count("points", 2, 5, "How many points it has.").never_inherited();
static STAR_INNER: Property<f64> =
    adjust("inner", Unit::Fraction, 0.4, "The radius between the points, as a fraction of the outer one.");
pub static STAR: Kind = preset!(
    &["star"],
    "A star.",
    &[&POINTS.prop, &STAR_INNER.prop],
    LabelArea::inset(0.32, 0.37, 0.68, 0.73).square(),
    |props, size| presets::star(size, props.get(&POINTS), props.get(&STAR_INNER))
);

static HOLE: Property<f64> = adjust("inner", Unit::Fraction, 0.5, "The size of the hole, as a fraction of the whole.");
pub static DONUT: Kind = preset!(
    &["donut"],
    "A ring.",
    &[&HOLE.prop],
    LabelArea { is_filled: false, ..LabelArea::inset(0.32, 0.32, 0.68, 0.68).square() },
    |props, size| presets::donut(size, props.get(&HOLE))
);

static START: Property<f64> =
    adjust("start", Unit::Degrees, 0.0, "Where it starts, in degrees clockwise from the top.");
static SWEEP: Property<f64> = adjust("sweep", Unit::Degrees, 270.0, "How far it goes round, in degrees.");
pub static PIE: Kind =
    preset!(&["pie"], "A wedge of an ellipse.", &[&START.prop, &SWEEP.prop], ROUND.square(), |props, size| {
        presets::pie(size, props.get(&START), props.get(&SWEEP))
    });
pub static ARC: Kind = Kind {
    names: &["arc"],
    doc: "An open part of an ellipse, stroked with the foreground by default.",
    primary: Primary::Size,
    own: &[&START.prop, &SWEEP.prop],
    body: Body::Shape(Shape::open(Geometry::Preset(|props, size| {
        presets::arc(size, props.get(&START), props.get(&SWEEP))
    }))),
};

static DEPTH: Property<f64> =
    adjust("depth", Unit::Fraction, 0.25, "How deep it looks, as a fraction of the shorter side.");
pub static CUBE: Kind = preset!(
    &["cube"],
    "A cube with a lighter top and a darker side.",
    &[&DEPTH.prop],
    LabelArea::inset(0.02, 0.3, 0.8, 0.95),
    |props, size| presets::cube(size, props.get(&DEPTH))
);
pub static CYLINDER: Kind = preset!(
    &["cylinder"],
    "A cylinder with a lighter top.",
    &[&DEPTH.prop],
    LabelArea::inset(0.06, 0.34, 0.94, 0.84),
    |props, size| presets::cylinder(size, props.get(&DEPTH))
);

static HEAD: Property<f64> =
    adjust("head", Unit::Fraction, 0.55, "The length of the head, as a fraction of the shorter side.");
static SHAFT: Property<f64> =
    adjust("shaft", Unit::Fraction, 0.44, "The thickness of the shaft, as a fraction of the height.");
pub static ARROW: Kind = preset!(
    &["arrow"],
    "A block arrow that points right.",
    &[&HEAD.prop, &SHAFT.prop],
    LabelArea::inset(0.02, 0.28, 0.86, 0.72),
    |props, size| { presets::arrow(size, props.get(&HEAD), props.get(&SHAFT)) }
);

static NOTCH: Property<f64> =
    adjust("depth", Unit::Fraction, 0.35, "How far it juts out, as a fraction of the shorter side.");
pub static CHEVRON: Kind = preset!(
    &["chevron"],
    "A chevron that points right.",
    &[&NOTCH.prop],
    LabelArea::inset(0.18, 0.1, 0.86, 0.9),
    |props, size| presets::chevron(size, props.get(&NOTCH))
);

static THICKNESS: Property<f64> =
    adjust("thickness", Unit::Fraction, 0.34, "Of the arms, as a fraction of the shorter side.");
pub static CROSS: Kind = preset!(
    &["cross"],
    "A plus sign.",
    &[&THICKNESS.prop],
    LabelArea::inset(0.05, 0.33, 0.95, 0.67).square(),
    |props, size| presets::cross(size, props.get(&THICKNESS))
);

static BUBBLE_RADIUS: Property<f64> = adjust("radius", Unit::Length, 14.0, "The radius of the corners.");
static TAIL: Property<f64> = adjust("tail", Unit::Fraction, 0.2, "The height of the tail, as a fraction of the whole.");
static TAIL_AT: Property<f64> =
    adjust("tailAt", Unit::Fraction, 0.28, "Where the tail points, as a fraction of the width.");
pub static CALLOUT: Kind = preset!(
    &["callout"],
    "A speech bubble.",
    &[&BUBBLE_RADIUS.prop, &TAIL.prop, &TAIL_AT.prop],
    LabelArea { padding: 1.0, ..LabelArea::inset(0.0, 0.0, 1.0, 0.8) },
    |props, size| { presets::callout(size, props.get(&BUBBLE_RADIUS), props.get(&TAIL), props.get(&TAIL_AT)) }
);
