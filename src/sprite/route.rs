//! Following an outline.

use std::sync::Arc;

use kurbo::{Point, Vec2};

use super::common::{HEADING, X, Y};
use super::targets::Targets;
use crate::source::{Node, Result};
use crate::value::expr::{Expr, expand, is_name, var_name};
use crate::value::{
    Change, Context, FromValue, Input, Live, PathData, Prop, Property, Route, SpriteId, Target, Type, Unit, Value,
    World,
};

pub static ALONG: Property<Value> = Property::new(
    "along",
    Type::Linked(read_route),
    Value::None,
    Change::Switch,
    "A shape, a part or path data that the anchor follows, until `x` or `y` is set.",
)
.naming_targets();
pub static AT: Property<f64> =
    Property::number("at", Unit::Fraction, 0.0, "How far `along` it is, as a fraction of the arc length.");
pub static ORIENT: Property<bool> =
    Property::switch("orient", false, "Whether the direction of the route is added to the rotation.");

/// Whether a text is the name of a target rather than path data. Only the label of a part has quotes.
fn is_target(text: &str) -> bool {
    text.contains(".\"") || text.trim_start_matches('$').split('.').all(is_name)
}

fn read_route(node: &Node, context: &mut dyn Context) -> Result<Target> {
    static PATH_DATA: Type = Type::Plain(PathData::read);
    let named = match var_name(node).or(node.text().as_deref().and_then(|text| text.strip_prefix('$'))) {
        Some(name) if context.has_sprite(name) => Node::computed(node.span, name),
        _ => match expand(node, context)? {
            Expr::Const(named) if named.text().is_some_and(|text| is_target(&text)) => named,
            data => return PATH_DATA.bind(data, node.span, context),
        },
    };
    Targets::read(&named, context)
}

/// The live values that `along` gives a sprite.
pub(super) fn followers(sprite: SpriteId, route: &Target) -> [(&'static Prop, Arc<dyn Live>); 3] {
    [(&X.prop, Coordinate::X), (&Y.prop, Coordinate::Y), (&HEADING.prop, Coordinate::Heading)]
        .map(|(prop, reads)| (prop, Arc::new(Follower { sprite, route: route.clone(), reads }) as Arc<dyn Live>))
}

/// One coordinate of a sprite that has `along`.
#[derive(Debug)]
struct Follower {
    sprite: SpriteId,
    route: Target,
    reads: Coordinate,
}

#[derive(Clone, Copy, Debug)]
enum Coordinate {
    X,
    Y,
    Heading,
}

impl Follower {
    fn place(&self, world: &dyn World) -> Option<(Point, Vec2)> {
        let route = match &self.route {
            Target::Const(route) => route.clone(),
            Target::Live(route) => route.value(world)?,
            Target::Derived => return None,
        };
        let units = world.units(self.sprite);
        let routes = match route.as_data::<Targets>() {
            Some(route) => world.routes(route.all.first()?, self.sprite),
            None => route.as_data::<PathData>().map(|data| {
                vec![Route { weight: 1.0, outline: data.outline.clone(), transform: units * data.placement() }]
            })?,
        };
        let at = f64::from_value(world.property(self.sprite, &AT));
        let places = routes.iter().map(|route| place_on(route, at));
        let (point, direction) = places.reduce(|sum, next| sum.zip(next).map(|(a, b)| (a.0 + b.0, a.1 + b.1)))??;
        Some((units.inverse() * point.to_point(), direction))
    }
}

/// The point and the direction at a fraction of a route's length, times its weight.
fn place_on(Route { weight, outline, transform }: &Route, at: f64) -> Option<(Vec2, Vec2)> {
    // A closed route can be gone round again, as a trim's offset does.
    let at = if outline.is_closed() && !(0.0..=1.0).contains(&at) { at.rem_euclid(1.0) } else { at.clamp(0.0, 1.0) };
    let (point, tangent) = outline.measure().at(at)?;
    let direction = (transform.with_translation(Vec2::ZERO) * tangent.to_point()).to_vec2();
    Some(((*transform * point).to_vec2() * *weight, direction * (weight / direction.hypot().max(f64::MIN_POSITIVE))))
}

impl Live for Follower {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let (point, direction) = self.place(world)?;
        let number = match self.reads {
            Coordinate::X => point.x,
            Coordinate::Y => point.y,
            Coordinate::Heading if bool::from_value(world.property(self.sprite, &ORIENT)) => {
                direction.angle().to_degrees()
            }
            Coordinate::Heading => 0.0,
        };
        number.is_finite().then_some(Value::Number(number))
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        found.extend([&AT.prop, &ALONG.prop, &ORIENT.prop].map(|prop| Input::Property(self.sprite, prop)));
        if let Target::Const(route) = &self.route
            && let Some(route) = route.as_data::<Targets>()
        {
            route.inputs(found);
        }
    }

    fn is_from_attachment(&self) -> bool {
        true
    }
}
