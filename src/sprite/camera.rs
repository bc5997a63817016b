//! The camera, through which the world is seen.

use std::sync::Arc;

use kurbo::{Affine, Rect, Size};

use super::attachment::FOLLOW;
use super::common::{ROTATION, X, Y};
use super::{Body, Kind, Primary};
use crate::value::{Input, Live, Prop, Property, SpriteRef, Unit, Value, World, read};

pub static ZOOM: Property<f64> = Property::number("zoom", Unit::Length, 1.0, "How much the world is magnified.");

pub static CAMERA: Kind = Kind {
    names: &["camera"],
    doc: "It always exists. `x` and `y` are the point of the world at the centre of the canvas.",
    primary: Primary::Prop(&ZOOM.prop),
    own: &[&X.prop, &Y.prop, &ZOOM.prop, &ROTATION.prop, &FOLLOW.prop],
    body: Body::Nothing,
};

/// What `fit` asks for.
#[derive(Debug)]
pub struct Framing {
    pub targets: Vec<SpriteRef>,
    /// The canvas without the padding.
    pub room: Size,
    /// The camera's, in degrees.
    pub rotation: f64,
}

/// The camera's `x`, `y` or `zoom`, as a framing decides it.
#[derive(Debug)]
struct Framed {
    framing: Arc<Framing>,
    prop: &'static Prop,
}

impl Framing {
    /// The live values that show the targets as large as they fit.
    pub fn values(self) -> [(&'static Prop, Arc<dyn Live>); 3] {
        let framing = Arc::new(self);
        [&X.prop, &Y.prop, &ZOOM.prop]
            .map(|prop| (prop, Arc::new(Framed { framing: framing.clone(), prop }) as Arc<dyn Live>))
    }
}

impl Live for Framed {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let Framing { targets, room, rotation } = &*self.framing;
        let turn = Affine::rotate(-rotation.to_radians());
        let bounds: Rect = targets.iter().filter_map(|it| world.canvas_bounds(it, turn)).reduce(|a, b| a.union(b))?;
        let number = if *self.prop == *ZOOM {
            (room.width / bounds.width()).min(room.height / bounds.height())
        } else {
            let center = turn.inverse() * bounds.center();
            if *self.prop == *X { center.x } else { center.y }
        };
        (number.abs() <= read::LARGEST).then_some(Value::Number(number))
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        found.extend(self.framing.targets.iter().map(|target| Input::Outline(target.sprite)));
    }

    fn is_from_attachment(&self) -> bool {
        true
    }
}
