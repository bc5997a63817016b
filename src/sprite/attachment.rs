//! Placing a sprite by other sprites: around them, beside them, or for the camera on them.

use std::sync::Arc;

use kurbo::Point;
use smallvec::SmallVec;

use super::Edited;
use super::camera::ZOOM;
use super::common::{ANCHOR, H, HEADING, ROTATION, SCALE, SKEW, W, X, Y};
use super::route::{self, ALONG};
use super::targets::Targets;
use crate::geometry::Direction;
use crate::source::{Code, Diagnostic};
use crate::value::{Change, FromValue, Input, Live, Prop, Property, SpriteId, Target, Type, Unit, Value, World};

const fn attachment(name: &'static str, doc: &'static str) -> Property<Option<Arc<Targets>>> {
    Property::data(name, Type::Linked(Targets::read), Change::Switch, doc).naming_targets()
}

pub static AROUND: Property<Option<Arc<Targets>>> =
    attachment("around", "A target, or a list of them, whose box it takes, until `x` or `y` is set.");
pub static ABOVE: Property<Option<Arc<Targets>>> =
    attachment("above", "A target, or a list of them, that it stands above, until `x` or `y` is set.");
pub static BELOW: Property<Option<Arc<Targets>>> = attachment("below", "As `above`, but below.");
pub static LEFT_OF: Property<Option<Arc<Targets>>> = attachment("leftOf", "As `above`, but on the left.");
pub static RIGHT_OF: Property<Option<Arc<Targets>>> = attachment("rightOf", "As `above`, but on the right.");
pub static FOLLOW: Property<Option<Arc<Targets>>> =
    attachment("follow", "A target, or a list of them, to keep at the centre, until `x`, `y` or `fit` is set.");
pub static MARGIN: Property<Option<f64>> = Property::optional(
    "margin",
    Unit::Pixels,
    "The room between it and its target: 16 beside a target, and 8 for `around` and a `brace`.",
);

/// The properties that decide `x` and `y`. Those that an action writes replace all the earlier ones.
pub static ATTACHMENTS: [&Prop; 7] =
    [&ALONG.prop, &AROUND.prop, &ABOVE.prop, &BELOW.prop, &LEFT_OF.prop, &RIGHT_OF.prop, &FOLLOW.prop];

/// The properties that attachments and the camera's `fit` drive.
pub static DRIVEN: [&Prop; 6] = [&X.prop, &Y.prop, &W.prop, &H.prop, &HEADING.prop, &ZOOM.prop];

pub const TIGHT_MARGIN: f64 = 8.0;

pub fn default_margin(is_around: bool) -> f64 {
    if is_around { TIGHT_MARGIN } else { 16.0 }
}

/// Whether an attachment that is heading there holds its sprite.
pub fn is_attached(target: &Target) -> bool {
    !matches!(target, Target::Const(Value::None) | Target::Derived)
}

/// Whether one sprite can have two attachments. `above` and `rightOf` can, for a corner.
pub fn can_combine(one: &Prop, other: &Prop) -> bool {
    let has_one_of = |pair: [&Prop; 2]| pair.contains(&one) || pair.contains(&other);
    has_one_of([&ABOVE, &BELOW]) && has_one_of([&LEFT_OF, &RIGHT_OF])
}

/// The error for two attachments that an action has given a sprite, and that cannot both hold.
pub(super) fn conflict(sprite: &dyn Edited) -> Option<Diagnostic> {
    let holding = || ATTACHMENTS.into_iter().filter(|prop| is_attached(sprite.target(prop)));
    let mut pairs = holding().flat_map(|one| holding().map(move |other| (one, other)));
    let (one, other) = pairs.find(|(one, other)| one != other && !can_combine(one, other))?;
    let message = format!("`{}` and `{}` cannot both place this sprite", one.name, other.name);
    Some(Diagnostic::error(Code::BadValue, sprite.place(|prop| prop == other)?, message).hint("keep one of them"))
}

/// A live value that an attachment gives a property.
pub struct Driver {
    pub prop: &'static Prop,
    pub live: Arc<dyn Live>,
    /// Whether it only centres the sprite, so that a value which is given along with the attachment comes first.
    pub yields: bool,
}

/// The live values that a sprite's attachments give it. `target` says where each of its properties is heading.
pub fn drivers<'a>(sprite: SpriteId, target: impl Fn(&Prop) -> &'a Target) -> SmallVec<[Driver; 4]> {
    if is_attached(target(&ALONG)) {
        let driver = |(prop, live)| Driver { prop, live, yields: false };
        return route::followers(sprite, target(&ALONG)).into_iter().map(driver).collect();
    }
    let targets = |prop: &Prop| match target(prop) {
        Target::Const(value) => Option::<Arc<Targets>>::from_value(value.clone()),
        _ => None,
    };
    let mut drivers = SmallVec::new();
    let axes = [(Direction::Across, [&X, &W], [&LEFT_OF, &RIGHT_OF]), (Direction::Down, [&Y, &H], [&ABOVE, &BELOW])];
    for (direction, [position, side], [before, after]) in axes {
        let mut add = |prop: &'static Property<_>, targets, relation, yields| {
            drivers.push(Driver { prop, live: Arc::new(Attached { sprite, targets, relation, direction }), yields });
        };
        if let Some(targets) = targets(&AROUND) {
            add(position, targets.clone(), Relation::Centered, false);
            add(side, targets, Relation::Spanning, false);
        } else if let Some(targets) = targets(&FOLLOW) {
            add(position, targets, Relation::Centered, true);
        } else if let Some(targets) = targets(before) {
            add(position, targets, Relation::Before, false);
        } else if let Some(targets) = targets(after) {
            add(position, targets, Relation::After, false);
        } else if let Some(targets) = [&ABOVE, &BELOW, &LEFT_OF, &RIGHT_OF].into_iter().find_map(|it| targets(it)) {
            add(position, targets, Relation::Centered, true);
        }
    }
    drivers
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Relation {
    Before,
    Centered,
    After,
    /// It is a side of the box, not a coordinate.
    Spanning,
}

/// One coordinate or side of an attached sprite.
#[derive(Debug)]
struct Attached {
    sprite: SpriteId,
    targets: Arc<Targets>,
    relation: Relation,
    direction: Direction,
}

impl Live for Attached {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let [low, high] = self.direction.span(self.targets.bounds(self.sprite, world)?);
        let margin = || f64::from_value(world.property(self.sprite, &MARGIN));
        let own = || self.direction.span(world.bounds_from_anchor(self.sprite));
        let pixels = match self.relation {
            Relation::Spanning => return Some(Value::Number((high - low + 2.0 * margin()).max(0.0))),
            Relation::Before => low - margin() - own()[1],
            Relation::After => high + margin() - own()[0],
            Relation::Centered => (low + high - own().iter().sum::<f64>()) / 2.0,
        };
        // Units never turn, so each coordinate converts by itself.
        let number = self.direction.of(world.units(self.sprite).inverse() * Point::new(pixels, pixels));
        number.is_finite().then_some(Value::Number(number))
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        let shaping = [&W.prop, &H.prop, &ANCHOR.prop, &ROTATION.prop, &SCALE.prop, &SKEW.prop];
        let own = shaping.into_iter().filter(|_| self.relation != Relation::Spanning).chain([&MARGIN.prop]);
        found.extend(own.map(|prop| Input::Property(self.sprite, prop)));
        self.targets.inputs(found);
    }

    fn is_from_attachment(&self) -> bool {
        true
    }
}
