//! `fillTo`: the area between a plot and a level or another function.

use std::sync::Arc;

use kurbo::{BezPath, Point};

use super::plot::{FUNCTION, LatestPath, PlotPlane, PlotSource, read_coordinate};
use super::plot_blend::FunctionSum;
use crate::geometry::{polygon, vertices};
use crate::source::{Node, Result, Span};
use crate::value::expr::Expr;
use crate::value::{
    Change, Context, Input, Live, PathData, Property, SpriteId, Target, Type, Value, WeightedSum, World,
};

pub static FILL_TO: Property<Option<Arc<PathData>>> = Property::data(
    "fillTo",
    Type::Linked(read_limit),
    Change::Morph,
    "A number or an expression in `u`. The area between the curve and that is filled, by default with a tint of the stroke.",
);

#[derive(Debug)]
struct PlotArea {
    this: SpriteId,
    limit: Arc<AreaLimit>,
    inputs: Vec<Input>,
    latest: LatestPath,
}

/// What an area reaches to.
#[derive(Debug)]
pub(super) struct AreaLimit {
    /// One that is on its way to another still goes by the first one's text, so that a morph sees one area.
    pub written: Arc<str>,
    functions: WeightedSum<Arc<Expr>>,
}

impl AreaLimit {
    fn of(written: &str, function: Expr) -> Arc<Self> {
        Arc::new(Self { written: written.into(), functions: WeightedSum::of(Arc::new(function)) })
    }

    /// `None` where it is not finite.
    fn at(&self, u: f64, world: &dyn World) -> Option<f64> {
        let term =
            |(weight, function): (f64, &Arc<Expr>)| Some(weight * function.call(u, Span::default(), world).ok()?);
        self.functions.terms().map(term).sum::<Option<f64>>().filter(|y| y.is_finite())
    }
}

fn read_limit(node: &Node, context: &mut dyn Context) -> Result<Target> {
    let written = node.text().ok_or_else(|| node.expected("a number, or an expression in `u`"))?;
    if written == "none" {
        // An empty area, since without any the fill would close the curve.
        let empty = PathData::new(BezPath::new()).map(|it| it.with_source(AreaLimit::of(&written, Expr::Argument)));
        return Ok(Target::Const(empty.map(Value::data).unwrap_or_default()));
    }
    let (this, function) = (context.this(), read_coordinate(node, context)?);
    let mut inputs = vec![Input::Property(this, &FUNCTION)];
    function.inputs(&mut inputs);
    let limit = AreaLimit::of(&written, function);
    Ok(Target::Live(Arc::new(PlotArea { this, limit, inputs, latest: LatestPath::default() })))
}

impl PlotArea {
    /// It goes out along the curve and back along the limit. Where those are outside the range, it runs along the edge.
    fn area(&self, limit: Arc<AreaLimit>, plane: PlotPlane, world: &dyn World) -> Option<Value> {
        let curve = world.property(self.this, &FUNCTION);
        let source = curve.as_data::<PathData>()?.source::<PlotSource>()?;
        let (over, visible) = (plane.over(source), plane.visible());
        let sum = FunctionSum::new(&source.functions, over, visible, world);
        let is_graph = source.functions.terms().all(|(_, function)| function.is_graph());
        let edges = |u: f64| {
            let limit = limit.at(u, world);
            // Where either is not finite, the two edges are one.
            let point = sum.at(u).or_else(|| is_graph.then(|| Point::new(u, limit.unwrap_or(visible.y0))))?;
            let x = point.x.max(visible.x0).min(visible.x1);
            Some([point.y, limit.unwrap_or(point.y)].map(|y| Point::new(x, y.max(visible.y0).min(visible.y1))))
        };
        let [curve, floor] = [0, 1].map(|edge| vertices(&plane.path(&|u| Some(edges(u)?[edge]), over)));
        let path = polygon(curve.into_iter().chain(floor.into_iter().rev()));
        Some(Value::data(PathData::new(path)?.with_source(limit)))
    }
}

impl Live for PlotArea {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let plane = PlotPlane::of(self.this, world);
        self.latest.get_or_make(&self.inputs, plane, world, || self.area(self.limit.clone(), plane, world))
    }

    fn blends(&self) -> bool {
        true
    }

    fn blend_from(&self, from: &Value, t: f64, world: &dyn World) -> Option<Value> {
        let from = from.as_data::<PathData>()?.source::<AreaLimit>()?;
        let limit =
            AreaLimit { written: from.written.clone(), functions: from.functions.lerp(&self.limit.functions, t) };
        self.area(Arc::new(limit), PlotPlane::of(self.this, world), world)
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        found.extend(&self.inputs);
    }
}
