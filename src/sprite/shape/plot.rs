//! `plot`: the graph of a function, or a parametric curve.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Vec2};
use parking_lot::Mutex;

use super::drawing::area_tint;
use super::plot_area::FILL_TO;
use super::plot_blend::FunctionSum;
use super::plot_flatten::flatten;
use super::{FILL, Geometry, STROKE, Shape};
use crate::source::{Node, Result, Span};
use crate::sprite::{Body, Initial, Kind, NewSprite, Primary};
use crate::value::expr::{Expr, parse_function};
use crate::value::{
    Change, Context, FromValue, Input, Live, Paint, PairForm, PathData, Property, SpriteId, Target, Type, Unit, Value,
    WeightedSum, World,
};

/// Outside a layer with a range, a curve that runs off to infinity is cut this many pixels from its origin.
const FARTHEST: f64 = 20_000.0;

pub(super) static FUNCTION: Property<Option<Arc<PathData>>> = Property::data(
    "plot",
    Type::Linked(read_function),
    Change::Morph,
    "An expression in `u` for y, or a pair of them for x and y.",
)
.never_inherited();
static OVER: Property<Value> = Property::new(
    "over",
    Type::Pair(PairForm::Both(Unit::Plain)),
    Value::None,
    Change::Interpolate,
    "`[from, to]`: the values that `u` runs through. By default a graph spans its layer's `range`, and else it is `[0, 1]`.",
);

pub static PLOT: Kind = Kind {
    names: &["plot"],
    doc: "The graph of a function, with gaps where it is not finite. In a layer with a `range`, it ends at the edges.",
    primary: Primary::Prop(&FUNCTION.prop),
    own: &[&FUNCTION.prop, &OVER.prop, &FILL_TO.prop],
    body: Body::Shape(Shape { area: Some(&FILL_TO), initial_values, ..Shape::open(Geometry::Path(&FUNCTION)) }),
};

/// An area starts with a fill, so that `set` can take that to another.
fn initial_values(new: &NewSprite, initial: &mut Initial) {
    if !new.lacks(&FILL_TO) && new.lacks(&FILL) {
        let stroke = if new.lacks(&STROKE) { Paint::None } else { Paint::from_value((new.model)(&STROKE)) };
        initial.retain(|(prop, _)| **prop != *FILL);
        initial.push((&FILL, Value::Paint(area_tint(if stroke.is_none() { &new.foreground } else { &stroke }))));
    }
}

/// The expressions for x and y.
#[derive(Clone, Debug)]
pub(super) struct PlotFunction(Arc<[Expr; 2]>);

/// What a curve was sampled from.
pub(super) struct PlotSource {
    pub functions: WeightedSum<PlotFunction>,
    over: Option<Vec2>,
    /// Whether `over` is still on its way to or from a default, and so is not the sprite's own.
    is_over_blended: bool,
}

/// Where a plot is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PlotPlane {
    /// To the parent's pixels.
    units: Affine,
    /// The box of the layer that has a `range`, in those pixels.
    ranged_box: Option<Rect>,
}

#[derive(Debug)]
struct Plot {
    this: SpriteId,
    function: PlotFunction,
    inputs: Vec<Input>,
    latest: LatestPath,
}

/// The latest path and all that it was worked out from, since most plots stand still.
#[derive(Debug, Default)]
pub(super) struct LatestPath(Mutex<Option<(Vec<Value>, PlotPlane, Value)>>);

impl LatestPath {
    pub fn get_or_make(
        &self,
        inputs: &[Input],
        plane: PlotPlane,
        world: &dyn World,
        make: impl FnOnce() -> Option<Value>,
    ) -> Option<Value> {
        let read = |input: &Input| match input {
            Input::Property(sprite, prop) => world.property(*sprite, prop),
            Input::Time | Input::Outline(_) => Value::Number(world.time()),
        };
        let values: Vec<_> = inputs.iter().map(read).chain([Value::Number(world.slide() as f64)]).collect();
        if let Some((known, known_plane, path)) = &*self.0.lock()
            && (known, *known_plane) == (&values, plane)
        {
            return Some(path.clone());
        }
        let path = make()?;
        *self.0.lock() = Some((values, plane, path.clone()));
        Some(path)
    }
}

/// Reads an expression in `u`.
pub(super) fn read_coordinate(node: &Node, context: &mut dyn Context) -> Result<Expr> {
    let function = parse_function(node, "u", context)?;
    function.call(0.5, node.span, context.trial()).map(|_| function)
}

fn read_function(node: &Node, context: &mut dyn Context) -> Result<Target> {
    let mut function = |node: &Node| read_coordinate(node, context);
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
    Ok(Target::Live(Arc::new(Plot {
        this,
        function: PlotFunction(Arc::new(coordinates)),
        inputs,
        latest: LatestPath::default(),
    })))
}

impl PlotFunction {
    pub fn is_graph(&self) -> bool {
        matches!(self.0[0], Expr::Argument)
    }

    /// `None` where it is not finite.
    pub fn at(&self, u: f64, world: &dyn World) -> Option<Point> {
        let [x, y] = self.0.each_ref().map(|coordinate| coordinate.call(u, Span::default(), world).ok());
        Some(Point::new(x?, y?)).filter(|point| point.is_finite())
    }
}

impl PlotPlane {
    pub fn of(plot: SpriteId, world: &dyn World) -> Self {
        Self { units: world.units(plot), ranged_box: world.ranged_box(plot) }
    }

    /// The area that a curve is cut to, in pixels.
    fn bounds(&self) -> Rect {
        self.ranged_box.unwrap_or(Rect::ZERO.inflate(FARTHEST, FARTHEST))
    }

    /// The same area in units.
    pub fn visible(&self) -> Rect {
        self.units.inverse().transform_rect_bbox(self.bounds())
    }

    /// The values that `u` runs through.
    pub fn over(&self, source: &PlotSource) -> Vec2 {
        let default = |function: &PlotFunction| match self.visible() {
            Rect { x0, x1, .. } if self.ranged_box.is_some() && function.is_graph() => Vec2::new(x0, x1),
            _ => Vec2::new(0.0, 1.0),
        };
        let defaults = source.functions.terms().map(|(weight, function)| default(function) * weight);
        source.over.unwrap_or_else(|| defaults.sum())
    }

    /// The path of a function, in units.
    pub fn path(&self, at: &dyn Fn(f64) -> Option<Point>, over: Vec2) -> BezPath {
        let in_pixels = |u| Some(self.units * at(u)?).filter(|point| point.x.abs() < 1e100 && point.y.abs() < 1e100);
        self.units.inverse() * flatten(&in_pixels, over, self.bounds().inflate(1e-6, 1e-6))
    }
}

impl Plot {
    fn source(&self, world: &dyn World) -> PlotSource {
        let over = world.property(self.this, &OVER).vector();
        PlotSource { functions: WeightedSum::of(self.function.clone()), over, is_over_blended: false }
    }
}

impl Live for Plot {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let plane = PlotPlane::of(self.this, world);
        self.latest.get_or_make(&self.inputs, plane, world, || {
            let source = self.source(world);
            let curve = PathData::new(plane.path(&|u| self.function.at(u, world), plane.over(&source)))?;
            Some(Value::data(curve.with_source(Arc::new(source))))
        })
    }

    fn blends(&self) -> bool {
        true
    }

    fn blend_from(&self, from: &Value, t: f64, world: &dyn World) -> Option<Value> {
        let (from, to) = (from.as_data::<PathData>()?.source::<PlotSource>()?, self.source(world));
        let plane = PlotPlane::of(self.this, world);
        // Where both have an `over`, that property is moving by itself.
        let is_over_blended = from.is_over_blended || from.over.is_some() != to.over.is_some();
        let over = if is_over_blended { Some(plane.over(from).lerp(plane.over(&to), t)) } else { to.over };
        let source = PlotSource { functions: from.functions.lerp(&to.functions, t), over, is_over_blended };
        let over = plane.over(&source);
        let sum = FunctionSum::new(&source.functions, over, plane.visible(), world);
        let curve = PathData::new(plane.path(&|u| sum.at(u), over))?;
        Some(Value::data(curve.with_source(Arc::new(source))))
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        found.extend(&self.inputs);
    }
}
