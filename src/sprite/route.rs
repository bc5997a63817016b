//! Following an outline.

use kurbo::{PathEl, Point, Vec2};

use super::common::{ALONG, AT, ORIENT};
use crate::source::{Node, Result};
use crate::value::expr::{Expr, expand, is_name, var_name};
use crate::value::{Context, Data, FromValue, Input, Live, PathData, Route, SpriteId, Target, Type, Value, World};

/// The value of `along` when it names a sprite.
#[derive(Debug)]
pub struct SpriteRoute {
    pub sprite: SpriteId,
    name: String,
}

impl Data for SpriteRoute {
    fn json(&self) -> serde_json::Value {
        self.name.as_str().into()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data::<Self>().is_some_and(|other| other.sprite == self.sprite)
    }
}

pub(super) fn read_route(node: &Node, context: &mut dyn Context) -> Result<Target> {
    static PATH_DATA: Type = Type::Plain(PathData::read);
    let named = match var_name(node).or(node.text().as_deref().and_then(|text| text.strip_prefix('$'))) {
        Some(name) if context.has_sprite(name) => Node::computed(node.span, name),
        _ => match expand(node, context)? {
            Expr::Const(named)
                if named.text().is_some_and(|text| text.trim_start_matches('$').split('.').all(is_name)) =>
            {
                named
            }
            data => return PATH_DATA.bind(data, node.span, context),
        },
    };
    let name = named.text().unwrap_or_default().into_owned();
    Ok(Target::Const(if name == "none" {
        Value::None
    } else {
        Value::data(SpriteRoute { sprite: context.sprite(&named)?, name })
    }))
}

/// One coordinate of a sprite that has `along`.
#[derive(Debug)]
pub struct Follower {
    pub sprite: SpriteId,
    pub route: Target,
    pub reads: Coordinate,
}

#[derive(Clone, Copy, Debug)]
pub enum Coordinate {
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
        let routes = match route.as_data::<SpriteRoute>() {
            Some(route) => world.routes(route.sprite, self.sprite),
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
    let is_closed = outline.figure.body.elements().last() == Some(&PathEl::ClosePath);
    let at = if is_closed && !(0.0..=1.0).contains(&at) { at.rem_euclid(1.0) } else { at.clamp(0.0, 1.0) };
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
        if let Target::Const(route) = &self.route {
            found.extend(route.as_data::<SpriteRoute>().map(|route| Input::Outline(route.sprite)));
        }
    }
}
