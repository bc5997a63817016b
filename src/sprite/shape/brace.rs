//! `brace`: a curly brace along a side of a target, or between two points.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Vec2};

use super::label::LabelSpot;
use super::look::round_pen;
use super::{Geometry, Shape};
use crate::source::{Node, Result};
use crate::sprite::attachment::{MARGIN, TIGHT_MARGIN};
use crate::sprite::targets::{Targets, Waypoint, target_names};
use crate::sprite::{Body, Initial, Kind, NewSprite, Primary};
use crate::value::{
    Change, Choice, Context, FromValue, Input, Live, PathData, Property, SpriteId, Target, Type, Value, World, choice,
};

/// From the ends to the tip, in pixels, for a brace that is long enough.
const DEPTH: f64 = 18.0;

static SUBJECT: Property<Option<Arc<PathData>>> = Property::data(
    "brace",
    Type::Linked(read_subject),
    Change::Morph,
    "A target, a list of them, or two points, each `[x, y]` or a target's centre. Two targets with a `side` are a list.",
)
.naming_targets()
.never_inherited();
static SIDE: Property<Value> = Property::new(
    "side",
    Type::Choice(BraceSide::NAMES),
    Value::None,
    Change::Morph,
    "The side that it runs along, by default `bottom`. Between two points, by default it is on the right of the way.",
);

pub static BRACE: Kind = Kind {
    names: &["brace"],
    doc: "A curly brace that follows its target, `margin` away. Its `label` stands at its tip.",
    primary: Primary::Prop(&SUBJECT.prop),
    own: &[&SUBJECT.prop, &SIDE.prop],
    body: Body::Shape(Shape { initial_values, label_spot: LabelSpot::Tip, ..Shape::open(Geometry::Path(&SUBJECT)) }),
};

choice! {
    enum BraceSide { Bottom = "bottom", Top = "top", Left = "left", Right = "right" }
}

fn initial_values(new: &NewSprite, initial: &mut Initial) {
    round_pen(new, initial);
    if new.lacks(&MARGIN) {
        initial.push((&MARGIN, Value::Number(TIGHT_MARGIN)));
    }
}

/// What a brace spans. Two targets are both a list and two points, and `side` decides.
#[derive(Debug)]
struct BraceSubject {
    targets: Option<Targets>,
    points: Option<[Waypoint; 2]>,
}

#[derive(Debug)]
struct Brace {
    this: SpriteId,
    subject: Arc<BraceSubject>,
}

/// What a brace's path was made from, for the next brace to blend from.
struct Placed {
    /// In its units.
    ends: [Point; 2],
    /// Absent if it was on its way from another subject itself.
    subject: Option<(Arc<BraceSubject>, Option<BraceSide>)>,
}

fn read_subject(node: &Node, context: &mut dyn Context) -> Result<Target> {
    const EXPECTED: &str = "a target such as `eq.lhs`, a list of them, or two points such as `[[0, 0], [100, 0]]`";
    let named = target_names(node, context)?;
    let items = named.one_or_many();
    let are_targets = items.iter().map(|item| Waypoint::is_target(item, context)).collect::<Result<Vec<_>>>()?;
    let are_targets = are_targets.iter().all(|is_target| *is_target);
    let targets = are_targets.then(|| Targets::named(items, node, context)).transpose()?;
    let points = match items {
        [from, to] => Some([Waypoint::read(from, context)?, Waypoint::read(to, context)?]),
        _ if are_targets => None,
        _ => return Err(named.expected(EXPECTED)),
    };
    Ok(Target::Live(Arc::new(Brace { this: context.this(), subject: Arc::new(BraceSubject { targets, points }) })))
}

impl BraceSide {
    fn outward(self) -> Vec2 {
        match self {
            Self::Bottom => Vec2::new(0.0, 1.0),
            Self::Top => Vec2::new(0.0, -1.0),
            Self::Left => Vec2::new(-1.0, 0.0),
            Self::Right => Vec2::new(1.0, 0.0),
        }
    }
}

impl Brace {
    fn side(&self, world: &dyn World) -> Option<BraceSide> {
        Some(world.property(self.this, &SIDE)).filter(|side| *side != Value::None).map(BraceSide::from_value)
    }

    /// The ends of a stretch to span, in pixels, in the order that has the brace on the right of the way.
    fn ends(&self, subject: &BraceSubject, side: Option<BraceSide>, world: &dyn World) -> Option<[Point; 2]> {
        let outward = side.unwrap_or(BraceSide::Bottom).outward();
        if let Some(targets) = subject.targets.as_ref().filter(|_| side.is_some() || subject.points.is_none()) {
            let bounds = targets.bounds(self.this, world)?;
            let half = |way: Vec2| Vec2::new(way.x * bounds.width(), way.y * bounds.height()) / 2.0;
            let (middle, along) = (bounds.center() + half(outward), half(-outward.turn_90()));
            return Some([middle - along, middle + along]);
        }
        let [from, to] = subject.points.as_ref()?.each_ref().map(|point| point.point(self.this, world));
        let (from, to) = (from?, to?);
        Some(if side.is_some() && (to - from).turn_90().dot(outward) < 0.0 { [to, from] } else { [from, to] })
    }

    fn placed(&self, ends: [Point; 2], subject: Option<Option<BraceSide>>, world: &dyn World) -> Option<Value> {
        let to_units = world.units(self.this).inverse();
        let path = to_units * curly(ends, f64::from_value(world.property(self.this, &MARGIN)));
        let subject = subject.map(|side| (self.subject.clone(), side));
        let placed = Placed { ends: ends.map(|end| to_units * end), subject };
        Some(Value::data(PathData::new(path)?.with_source(Arc::new(placed))))
    }
}

/// A brace from one end to the other, `margin` to the right of the way.
fn curly([from, to]: [Point; 2], margin: f64) -> BezPath {
    let length = from.distance(to);
    let depth = (length / 3.0).min(DEPTH);
    // Drawn along the x axis with its tip at positive y: a hook, a run, the tip, and the same backwards.
    let (run, middle, curl) = (depth / 2.0, length / 2.0, (0.75 * depth).min(length / 4.0));
    let mut path = BezPath::new();
    path.move_to((0.0, 0.0));
    path.quad_to((0.1 * curl, run), (curl, run));
    path.line_to((middle - curl, run));
    path.quad_to((middle - 0.1 * curl, run), (middle, depth));
    path.quad_to((middle + 0.1 * curl, run), (middle + curl, run));
    path.line_to((length - curl, run));
    path.quad_to((length - 0.1 * curl, run), (length, 0.0));
    Affine::translate(from.to_vec2()) * Affine::rotate((to - from).angle()) * Affine::translate((0.0, margin)) * path
}

impl Live for Brace {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let side = self.side(world);
        self.placed(self.ends(&self.subject, side, world)?, Some(side), world)
    }

    fn blends(&self) -> bool {
        true
    }

    /// Its ends travel, so that it is a brace all the way. The earlier one goes on following its subject.
    fn blend_from(&self, from: &Value, t: f64, world: &dyn World) -> Option<Value> {
        let earlier = from.as_data::<PathData>()?.source::<Placed>()?;
        let followed = earlier.subject.as_ref().and_then(|(subject, side)| self.ends(subject, *side, world));
        let from = followed.unwrap_or_else(|| earlier.ends.map(|end| world.units(self.this) * end));
        let to = self.ends(&self.subject, self.side(world), world)?;
        self.placed([0, 1].map(|end| from[end].lerp(to[end], t)), None, world)
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        found.extend([&SIDE.prop, &MARGIN.prop].map(|prop| Input::Property(self.this, prop)));
        if let Some(targets) = &self.subject.targets {
            targets.inputs(found);
        }
        self.subject.points.iter().flatten().for_each(|point| point.inputs(found));
    }
}
