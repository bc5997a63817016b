//! `trace`: the way that a target has come.

use std::sync::Arc;

use kurbo::{BezPath, ParamCurveNearest, Point};

use super::look::round_pen;
use super::{Geometry, Shape};
use crate::geometry::{lerp_in_order, polyline};
use crate::source::{Node, Result};
use crate::sprite::{Body, Kind, Primary};
use crate::value::{Change, Context, Input, Live, PathData, Property, SpriteId, SpriteRef, Target, Type, Value, World};

static TRACED: Property<Option<Arc<PathData>>> =
    Property::data("trace", Type::Linked(read_target), Change::Morph, "The target whose centre it traces.")
        .naming_targets()
        .never_inherited();

pub static TRACE: Kind = Kind {
    names: &["trace"],
    doc: "The path that a target's centre has taken since the trace was made.",
    primary: Primary::Prop(&TRACED.prop),
    own: &[&TRACED.prop],
    body: Body::Shape(Shape { initial_values: round_pen, ..Shape::open(Geometry::Path(&TRACED)) }),
};

#[derive(Debug)]
struct Trace {
    this: SpriteId,
    target: Arc<SpriteRef>,
}

fn read_target(node: &Node, context: &mut dyn Context) -> Result<Target> {
    Ok(Target::Live(Arc::new(Trace { this: context.this(), target: Arc::new(context.sprite(node)?) })))
}

/// Straight runs are one segment each, however many points they have.
fn path_through(points: &[Point]) -> BezPath {
    let mut corners: Vec<Point> = Vec::new();
    for &point in points {
        if let [.., before, last] = corners[..] {
            let run = kurbo::Line::new(before, point);
            if run.nearest(last, 1e-9).distance_sq <= 1e-18 * before.distance_squared(point) {
                corners.pop();
            }
        }
        if corners.last() != Some(&point) {
            corners.push(point);
        }
    }
    polyline(corners)
}

impl Live for Trace {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let path = path_through(&world.trail(&self.target, self.this));
        Some(Value::data(PathData::new(path)?.with_source(self.target.clone())))
    }

    fn blends(&self) -> bool {
        true
    }

    /// A trace of the same target just goes on.
    fn blend_from(&self, from: &Value, t: f64, world: &dyn World) -> Option<Value> {
        let from = from.as_data::<PathData>().filter(|from| from.source() != Some(&*self.target))?;
        let earlier = from.placement() * &*from.outline.figure.body;
        PathData::new(lerp_in_order(&earlier, &path_through(&world.trail(&self.target, self.this)), t)).map(Value::data)
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        found.push(Input::Outline(self.target.sprite));
    }
}
