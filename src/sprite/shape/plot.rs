//! `plot`: the graph of a function, or a parametric curve.

use std::sync::{Arc, Mutex};

use kurbo::{Affine, BezPath, Point, Vec2};

use super::{Geometry, Shape};
use crate::source::{Node, Result, Span};
use crate::sprite::{Body, Kind, Primary};
use crate::value::expr::{Expr, parse_function};
use crate::value::{
    Change, Context, FromValue, Input, Live, PairForm, PathData, Property, SpriteId, Target, Type, Unit, Value, World,
};

/// The curve is first cut into this many spans, each of which is halved until it is flat.
const SPANS: usize = 128;
const MOST_HALVINGS: usize = 14;
const MOST_POINTS: usize = 20_000;
/// In pixels.
const FLATNESS: f64 = 0.05;
/// A curve that runs off to infinity is cut this many pixels from its origin.
const FARTHEST: f64 = 20_000.0;

static FUNCTION: Property<Option<Arc<PathData>>> = Property::data(
    "plot",
    Type::Linked(read_function),
    Change::Morph,
    "An expression in `u` for y, or a pair of them for x and y.",
)
.never_inherited();
static OVER: Property<Vec2> = Property::new(
    "over",
    Type::Pair(PairForm::Both(Unit::Plain)),
    Value::Pair(Vec2::new(0.0, 1.0)),
    Change::Interpolate,
    "`[from, to]`: the values that `u` runs through.",
);

pub static PLOT: Kind = Kind {
    names: &["plot"],
    doc: "The graph of a function, with gaps where it is not finite. It is usually the child of a layer with a `range`.",
    primary: Primary::Prop(&FUNCTION.prop),
    own: &[&FUNCTION.prop, &OVER.prop],
    body: Body::Shape(Shape { geometry: Geometry::Traced(&FUNCTION), is_line: true }),
};

#[derive(Debug)]
struct Plot {
    this: SpriteId,
    coordinates: [Expr; 2],
    inputs: Vec<Input>,
    /// The latest curve and all that it was worked out from, since most plots stand still.
    latest: Mutex<Option<(Vec<Value>, Affine, Value)>>,
}

fn read_function(node: &Node, context: &mut dyn Context) -> Result<Target> {
    let mut function = |node: &Node| {
        let function = parse_function(node, "u", context)?;
        function.call(0.5, node.span, context.trial()).map(|_| function)
    };
    let coordinates = match node.one_or_many() {
        [y] => [Expr::Argument, function(y)?],
        [x, y] => [function(x)?, function(y)?],
        _ => {
            return Err(
                node.expected("an expression in `u`, or a pair such as `[cos(u), sin(u)]`; quote any that has a comma")
            );
        }
    };
    let this = context.this();
    let mut inputs = vec![Input::Property(this, &OVER)];
    coordinates.iter().for_each(|coordinate| coordinate.inputs(&mut inputs));
    Ok(Target::Live(Arc::new(Plot { this, coordinates, inputs, latest: Mutex::default() })))
}

impl Live for Plot {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let read = |input: &Input| match input {
            Input::Property(sprite, prop) => world.property(*sprite, prop),
            Input::Time | Input::Outline(_) => Value::Number(world.time()),
        };
        let values: Vec<_> = self.inputs.iter().map(read).chain([Value::Number(world.slide() as f64)]).collect();
        let units = world.units(self.this);
        if let Some((known, known_units, curve)) = &*self.latest.lock().ok()?
            && (known, *known_units) == (&values, units)
        {
            return Some(curve.clone());
        }
        let at = |u: f64| {
            let [x, y] = self
                .coordinates
                .each_ref()
                .map(|coordinate| coordinate.call(u, Span::default(), world).unwrap_or(f64::NAN));
            Some(units * Point::new(x, y)).filter(|point| point.x.abs() < FARTHEST && point.y.abs() < FARTHEST)
        };
        let curve = Value::data(PathData::new(units.inverse() * sample(&at, Vec2::from_value(values[0].clone())))?);
        *self.latest.lock().ok()? = Some((values, units, curve.clone()));
        Some(curve)
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        found.extend(&self.inputs);
    }
}

type Sample = (f64, Option<Point>);

struct Sampler<'a> {
    at: &'a dyn Fn(f64) -> Option<Point>,
    path: BezPath,
    samples: usize,
}

fn sample(at: &dyn Fn(f64) -> Option<Point>, over: Vec2) -> BezPath {
    let mut sampler = Sampler { at, path: BezPath::new(), samples: 0 };
    let ends: Vec<Sample> = (0..=SPANS)
        .map(|index| crate::value::lerp(over.x, over.y, index as f64 / SPANS as f64))
        .map(|u| (u, at(u)))
        .collect();
    for span in ends.windows(2) {
        sampler.samples = 0;
        sampler.span(span[0], span[1], 0);
    }
    sampler.path
}

impl Sampler<'_> {
    fn span(&mut self, from: Sample, to: Sample, halvings: usize) {
        let u = f64::midpoint(from.0, to.0);
        let middle = (u, (self.at)(u));
        self.samples += 1;
        let is_spent = self.samples > MOST_POINTS / SPANS;
        match (from.1, middle.1, to.1) {
            (None, None, None) => {}
            (Some(a), Some(b), Some(c)) if is_spent || b.distance(a.midpoint(c)) < FLATNESS => self.line(a, c),
            _ if halvings < MOST_HALVINGS && !is_spent => {
                self.span(from, middle, halvings + 1);
                self.span(middle, to, halvings + 1);
            }
            // What is still long after so many halvings is a jump, unless both halves share it.
            (Some(a), Some(b), Some(c))
                if a.distance(c) < 2.0 || a.distance(b).max(b.distance(c)) < 0.9 * a.distance(c) =>
            {
                self.line(a, c)
            }
            _ => {}
        }
    }

    fn line(&mut self, from: Point, to: Point) {
        if self.path.current_position() != Some(from) {
            self.path.move_to(from);
        }
        self.path.line_to(to);
    }
}
