//! `plot`: the graph of a function, or a parametric curve.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Vec2};
use parking_lot::Mutex;

use super::plot_blend::FunctionSum;
use super::{Geometry, Shape};
use crate::source::{Node, Result, Span};
use crate::sprite::{Body, Kind, Primary};
use crate::value::expr::{Expr, parse_function};
use crate::value::{
    Change, Context, Input, Live, PairForm, PathData, Property, SpriteId, Target, Type, Unit, Value, WeightedSum,
    World, lerp,
};

/// The curve is first cut into this many spans, each of which is halved until it is flat.
const SPANS: usize = 128;
const MAX_HALVINGS: usize = 18;
/// Off centre, because a step or a wave can look straight at its very middle.
const NEAR_HALF: f64 = 0.47;
const MAX_POINTS: usize = 64_000;
/// In pixels.
const FLATNESS: f64 = 0.05;
/// Outside a layer with a range, a curve that runs off to infinity is cut this many pixels from its origin.
const FARTHEST: f64 = 20_000.0;

static FUNCTION: Property<Option<Arc<PathData>>> = Property::data(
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
    own: &[&FUNCTION.prop, &OVER.prop],
    body: Body::Shape(Shape::open(Geometry::Path(&FUNCTION))),
};

/// The expressions for x and y.
#[derive(Clone, Debug)]
pub(super) struct Function(Arc<[Expr; 2]>);

/// What a curve was sampled from.
struct Formula {
    functions: WeightedSum<Function>,
    over: Option<Vec2>,
    /// Whether `over` is still on its way to or from a default, and so is not the sprite's own.
    is_over_blended: bool,
}

/// Where a plot is drawn.
#[derive(Clone, Copy)]
struct Plane {
    /// To the parent's pixels.
    units: Affine,
    /// The box of the layer that has a `range`, in those pixels.
    ranged_box: Option<Rect>,
}

#[derive(Debug)]
struct Plot {
    this: SpriteId,
    function: Function,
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
    Ok(Target::Live(Arc::new(Plot {
        this,
        function: Function(Arc::new(coordinates)),
        inputs,
        latest: Mutex::default(),
    })))
}

impl Function {
    pub fn is_graph(&self) -> bool {
        matches!(self.0[0], Expr::Argument)
    }

    /// `None` where it is not finite.
    pub fn at(&self, u: f64, world: &dyn World) -> Option<Point> {
        let [x, y] = self.0.each_ref().map(|coordinate| coordinate.call(u, Span::default(), world).ok());
        Some(Point::new(x?, y?)).filter(|point| point.is_finite())
    }
}

impl Plane {
    fn of(plot: SpriteId, world: &dyn World) -> Self {
        Self { units: world.units(plot), ranged_box: world.ranged_box(plot) }
    }

    /// The area that a curve is cut to, in pixels.
    fn bounds(&self) -> Rect {
        self.ranged_box.unwrap_or(Rect::ZERO.inflate(FARTHEST, FARTHEST))
    }

    /// The same area in units.
    fn visible(&self) -> Rect {
        self.units.inverse().transform_rect_bbox(self.bounds())
    }

    /// The values that `u` runs through.
    fn over(&self, formula: &Formula) -> Vec2 {
        let default = |function: &Function| match self.visible() {
            Rect { x0, x1, .. } if self.ranged_box.is_some() && function.is_graph() => Vec2::new(x0, x1),
            _ => Vec2::new(0.0, 1.0),
        };
        let defaults = formula.functions.terms().map(|(weight, function)| default(function) * weight);
        formula.over.unwrap_or_else(|| defaults.sum())
    }

    fn curve(&self, at: &dyn Fn(f64) -> Option<Point>, over: Vec2) -> Option<PathData> {
        let in_pixels = |u| Some(self.units * at(u)?).filter(|point| point.x.abs() < 1e100 && point.y.abs() < 1e100);
        PathData::new(self.units.inverse() * sample(&in_pixels, over, self.bounds().inflate(1e-6, 1e-6)))
    }
}

impl Plot {
    fn formula(&self, world: &dyn World) -> Formula {
        let over = world.property(self.this, &OVER).vector();
        Formula { functions: WeightedSum::of(self.function.clone()), over, is_over_blended: false }
    }
}

impl Live for Plot {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let read = |input: &Input| match input {
            Input::Property(sprite, prop) => world.property(*sprite, prop),
            Input::Time | Input::Outline(_) => Value::Number(world.time()),
        };
        let plane @ Plane { units, ranged_box } = Plane::of(self.this, world);
        let size = ranged_box.map_or(Value::None, |area| Value::Pair(area.size().to_vec2()));
        let values: Vec<_> = self.inputs.iter().map(read).chain([Value::Number(world.slide() as f64), size]).collect();
        if let Some((known, known_units, curve)) = &*self.latest.lock()
            && (known, *known_units) == (&values, units)
        {
            return Some(curve.clone());
        }
        let formula = self.formula(world);
        let curve = plane.curve(&|u| self.function.at(u, world), plane.over(&formula))?;
        let curve = Value::data(curve.with_source(Arc::new(formula)));
        *self.latest.lock() = Some((values, units, curve.clone()));
        Some(curve)
    }

    fn blends(&self) -> bool {
        true
    }

    fn blend_from(&self, from: &Value, t: f64, world: &dyn World) -> Option<Value> {
        let (from, to) = (from.as_data::<PathData>()?.source::<Formula>()?, self.formula(world));
        let plane = Plane::of(self.this, world);
        // Where both have an `over`, that property is moving by itself.
        let is_over_blended = from.is_over_blended || from.over.is_some() != to.over.is_some();
        let over = if is_over_blended { Some(plane.over(from).lerp(plane.over(&to), t)) } else { to.over };
        let formula = Formula { functions: from.functions.lerp(&to.functions, t), over, is_over_blended };
        let over = plane.over(&formula);
        let sum = FunctionSum::new(&formula.functions, over, plane.visible(), world);
        let curve = plane.curve(&|u| sum.at(u), over)?;
        Some(Value::data(curve.with_source(Arc::new(formula))))
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        found.extend(&self.inputs);
    }
}

/// A value of `u`, and its point unless that is not finite.
type Sample = (f64, Option<Point>);

struct Sampler<'a> {
    at: &'a dyn Fn(f64) -> Option<Point>,
    /// The curve is cut where it leaves this.
    bounds: Rect,
    path: BezPath,
    samples: usize,
}

fn sample(at: &dyn Fn(f64) -> Option<Point>, over: Vec2, bounds: Rect) -> BezPath {
    let mut sampler = Sampler { at, bounds, path: BezPath::new(), samples: 0 };
    let ends: Vec<Sample> =
        (0..=SPANS).map(|index| lerp(over.x, over.y, index as f64 / SPANS as f64)).map(|u| (u, at(u))).collect();
    for span in ends.windows(2) {
        sampler.samples = 0;
        sampler.span(span[0], span[1], 0);
    }
    sampler.path
}

impl Sampler<'_> {
    fn span(&mut self, from: Sample, to: Sample, halvings: usize) {
        let u = lerp(from.0, to.0, NEAR_HALF);
        let middle = (u, (self.at)(u));
        self.samples += 1;
        let is_spent = self.samples > MAX_POINTS / SPANS;
        match (from.1, middle.1, to.1) {
            (None, None, None) => {}
            (Some(a), Some(b), Some(c)) if self.is_far_outside([a, b, c]) => {}
            (Some(a), Some(b), Some(c)) if b.distance(a.lerp(c, NEAR_HALF)) < FLATNESS => self.line(a, c),
            _ if halvings < MAX_HALVINGS && !is_spent => {
                self.span(from, middle, halvings + 1);
                self.span(middle, to, halvings + 1);
            }
            // What is still long after so many halvings is a jump, unless both halves share it.
            (Some(a), Some(b), Some(c))
                if is_spent || a.distance(c) < 2.0 || a.distance(b).max(b.distance(c)) < 0.9 * a.distance(c) =>
            {
                self.line(a, c)
            }
            _ => {}
        }
    }

    /// Whether a span is beyond one edge, and does not bend back toward it by enough to matter.
    fn is_far_outside(&self, [a, b, c]: [Point; 3]) -> bool {
        let bend = b - a.lerp(c, NEAR_HALF);
        let hull = Rect::from_points(a, c).union_pt(b);
        !hull.union(hull + bend).overlaps(self.bounds)
    }

    fn line(&mut self, from: Point, to: Point) {
        let Rect { x0, y0, x1, y1 } = self.bounds;
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (from, to, low, high) in [(from.x, to.x, x0, x1), (from.y, to.y, y0, y1)] {
            // Along an edge's direction these are infinite, with signs that tell inside from outside.
            let [first, second] = [low, high].map(|edge| (edge - from) / (to - from));
            (enters, leaves) = (enters.max(first.min(second)), leaves.min(first.max(second)));
        }
        if enters > leaves {
            return;
        }
        let [from, to] = [enters, leaves].map(|t| Point::new(lerp(from.x, to.x, t), lerp(from.y, to.y, t)));
        if self.path.current_position() != Some(from) {
            self.path.move_to(from);
        }
        self.path.line_to(to);
    }
}
