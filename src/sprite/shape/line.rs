//! `line`: through points and between sprites.

use std::sync::Arc;

use kurbo::{BezPath, ParamCurve, PathEl, PathSeg, Point, Rect, Shape as _, Vec2};

use super::elbow::{self, Elbow};
use super::{Geometry, Shape};
use crate::geometry::{bisect, lerp_in_order, with_round_corners};
use crate::source::{Node, Result};
use crate::sprite::targets::Waypoint;
use crate::sprite::{Body, Kind, Primary};
use crate::value::{
    Change, Context, FromValue, Input, Live, PathData, Property, SpriteId, Target, Type, Unit, Value, World, read,
};

/// How far a loop stands out from its sprite, in pixels.
const LOOP_REACH: f64 = 56.0;
/// The radius of an elbow whose `curve` is 1.
const ELBOW_RADIUS: f64 = 32.0;

static POINTS: Property<Option<Arc<PathData>>> = Property::data(
    "line",
    Type::Linked(read_points),
    Change::Morph,
    "A list of points, each `[x, y]` or a target. An end on a target follows it and stops at its outline.",
)
.naming_targets()
.never_inherited();
static CURVE: Property<f64> = Property::new(
    "curve",
    Type::Plain(read_curve),
    Value::Number(0.0),
    Change::Interpolate,
    "Between two points, how far it bows to its left, where 1 is a quarter of its length. Through more, how round it is. `true` is 0.5.",
)
.never_inherited();
static ELBOW: Property<Elbow> = Property::choice(
    "elbow",
    "Whether it runs at right angles. `horizontal` and `vertical` also say which way it sets out. `curve` rounds them.",
)
.morphs();
static GAP: Property<f64> =
    Property::number("gap", Unit::Length, 0.0, "How far short of a sprite's outline an end stops.");

pub static LINE: Kind = Kind {
    names: &["line"],
    doc: "A line through points or between sprites, stroked with the foreground by default.",
    primary: Primary::Prop(&POINTS.prop),
    own: &[&POINTS.prop, &CURVE.prop, &ELBOW.prop, &GAP.prop],
    body: Body::Shape(Shape::open(Geometry::Path(&POINTS))),
};

fn read_curve(node: &Node) -> Result<Value> {
    let number =
        read::switch(node).map(|curved| f64::from(curved) / 2.0).or_else(|_| read::number(node, Unit::Fraction))?;
    Ok(Value::Number(number))
}

#[derive(Debug)]
struct Line {
    this: SpriteId,
    waypoints: Arc<Vec<Waypoint>>,
}

/// What a line's path was made from, for the next line to blend from.
struct Course {
    waypoints: Arc<Vec<Waypoint>>,
    elbow: Elbow,
}

fn read_points(node: &Node, context: &mut dyn Context) -> Result<Target> {
    const EXPECTED: &str = "two points or more, each `[x, y]` or a target's name";
    let whole = match node.as_list() {
        Some(_) => node.clone(),
        None => crate::value::expr::constant(node, context)?,
    };
    let items = whole.as_list().filter(|items| items.len() >= 2).ok_or_else(|| whole.expected(EXPECTED))?;
    let waypoints = items.iter().map(|item| Waypoint::read(item, context)).collect::<Result<_>>()?;
    Ok(Target::Live(Arc::new(Line { this: context.this(), waypoints: Arc::new(waypoints) })))
}

impl Line {
    fn course(&self, world: &dyn World) -> Course {
        Course { waypoints: self.waypoints.clone(), elbow: Elbow::from_value(world.property(self.this, &ELBOW)) }
    }

    /// The path of a course, in the pixels of this line's parent.
    fn path(&self, Course { waypoints, elbow }: &Course, world: &dyn World) -> Option<BezPath> {
        let points: Vec<Point> =
            waypoints.iter().map(|waypoint| waypoint.point(self.this, world)).collect::<Option<_>>()?;
        let outlines = [waypoints.first()?, waypoints.last()?].map(|end| {
            let Waypoint::On(target) = end else { return None };
            world.outline(target, self.this).map(|(outline, transform)| transform * &*outline.figure.body)
        });
        let [curve, gap] = [&CURVE, &GAP].map(|property| f64::from_value(world.property(self.this, property)));
        let is_loop = matches!(&waypoints[..], [Waypoint::On(from), Waypoint::On(to)] if from == to);
        let mut segments = match (outlines[0].as_ref().filter(|_| is_loop), *elbow) {
            (Some(outline), Elbow::No) => loop_above(points[0], outline),
            (Some(outline), _) => cornered(&elbow::loop_corners(outline.bounding_box(), LOOP_REACH), curve),
            (None, Elbow::No) => through(&points, curve),
            (None, elbow) => {
                let boxes = [(&outlines[0], points[0]), (&outlines[1], points[points.len() - 1])]
                    .map(|(outline, at)| outline.as_ref().map_or(Rect::from_points(at, at), BezPath::bounding_box));
                cornered(&elbow::corners(&points, boxes, elbow), curve)
            }
        };
        for outline in outlines {
            if let Some(outline) = outline {
                leave(&mut segments, &outline, gap);
            }
            // The other end is next, and after that the line is turned back.
            segments = segments.iter().rev().map(PathSeg::reverse).collect();
        }
        Some(if segments.is_empty() { BezPath::from_iter([PathEl::MoveTo(points[0])]) } else { joined(&segments) })
    }
}

impl Live for Line {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let course = self.course(world);
        let data = PathData::new(world.units(self.this).inverse() * self.path(&course, world)?)?;
        Some(Value::data(data.with_source(Arc::new(course))))
    }

    fn blends(&self) -> bool {
        true
    }

    /// The earlier line goes on following its waypoints, so that an end which both have on a sprite stays on it.
    fn blend_from(&self, from: &Value, t: f64, world: &dyn World) -> Option<Value> {
        let (from, units) = (from.as_data::<PathData>()?, world.units(self.this));
        let followed = from.source::<Course>().and_then(|course| self.path(course, world));
        let earlier = followed.unwrap_or_else(|| units * from.placement() * &*from.outline.figure.body);
        let path = lerp_in_order(&earlier, &self.path(&self.course(world), world)?, t);
        PathData::new(units.inverse() * path).map(Value::data)
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        found.extend([&CURVE.prop, &ELBOW.prop, &GAP.prop].map(|prop| Input::Property(self.this, prop)));
        self.waypoints.iter().for_each(|waypoint| waypoint.inputs(found));
    }
}

fn joined(segments: &[PathSeg]) -> BezPath {
    std::iter::once(PathEl::MoveTo(segments[0].start())).chain(segments.iter().map(PathSeg::as_path_el)).collect()
}

fn cornered(corners: &[Point], curve: f64) -> Vec<PathSeg> {
    if curve == 0.0 {
        return through(corners, 0.0);
    }
    with_round_corners(corners, curve.abs() * ELBOW_RADIUS).segments().collect()
}

fn through(points: &[Point], curve: f64) -> Vec<PathSeg> {
    match *points {
        _ if curve == 0.0 => points.windows(2).map(|ends| kurbo::Line::new(ends[0], ends[1]).into()).collect(),
        [from, to] => {
            vec![kurbo::QuadBez::new(from, from.midpoint(to) - (to - from).turn_90() * curve / 2.0, to).into()]
        }
        _ => {
            // A cardinal spline, which at 0.5 is Catmull and Rom's.
            let handle = |index: usize| {
                (points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)]) * curve / 3.0
            };
            let between = |from: usize| {
                kurbo::CubicBez::new(
                    points[from],
                    points[from] + handle(from),
                    points[from + 1] - handle(from + 1),
                    points[from + 1],
                )
            };
            (0..points.len() - 1).map(|from| between(from).into()).collect()
        }
    }
}

/// From a sprite's centre out over its top and back.
fn loop_above(center: Point, outline: &BezPath) -> Vec<PathSeg> {
    let bounds = outline.bounding_box();
    let top = Point::new(center.x, bounds.y0 - LOOP_REACH);
    let [left, right] = [-1.0, 1.0].map(|side| Vec2::new(side * 0.75 * LOOP_REACH, 0.0));
    let rise = kurbo::CubicBez::new(center, Point::new(center.x, bounds.y0) + left * 0.9, top + left, top);
    let fall = kurbo::CubicBez::new(top, top + right, Point::new(center.x, bounds.y0) + right * 0.9, center);
    vec![rise.into(), fall.into()]
}

/// Drops the start of a line, up to `gap` past where it last leaves an outline.
fn leave(segments: &mut Vec<PathSeg>, outline: &BezPath, gap: f64) {
    const PROBES: usize = 64;
    const HALVINGS: u32 = 32;
    let is_inside = |point: Point| outline.winding(point) != 0;
    let bounds = outline.bounding_box();
    let skipped =
        segments.iter().take_while(|segment| bounds.contains(segment.end()) && is_inside(segment.end())).count();
    segments.drain(..skipped);
    let Some(first) = segments.first_mut() else { return };
    // Probing from the far end finds the outermost edge, also where the centre lies in a hole.
    let near = bisect(0.0, 1.0, HALVINGS, |t| bounds.contains(first.eval(t)));
    let probe = |index: usize| near * index as f64 / PROBES as f64;
    let edge = (0..PROBES).rev().find(|index| is_inside(first.eval(probe(*index))));
    let edge = edge.map_or(0.0, |index| bisect(probe(index), probe(index + 1), HALVINGS, |t| is_inside(first.eval(t))));
    let start = bisect(edge, 1.0, HALVINGS, |t| first.eval(t).distance(first.eval(edge)) < gap);
    *first = first.subsegment(start..1.0);
}
