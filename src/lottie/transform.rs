//! Where layers and groups are.

use kurbo::{Affine, Size, Vec2};

use super::job::{Job, LayerReader};
use super::json::Json;
use super::keyframes::MovingPoint;
use super::signal::Signal;
use super::sprite::{Sprite, SpriteFrame};
use super::value::{DEGREES, FRACTION, PIXELS, PropValue};
use crate::source::Result;

/// As a sprite has it: about the anchor it is scaled, skewed along x and rotated.
#[derive(Clone)]
pub struct Transform {
    /// In pixels.
    pub anchor: Signal<Vec2>,
    pub position: MovingPoint,
    pub scale: Signal<Vec2>,
    pub skew: Signal<f64>,
    pub rotation: Signal<f64>,
    /// The direction of travel, if that is added to the rotation.
    pub heading: Option<Signal<f64>>,
}

impl LayerReader<'_> {
    pub fn transform(&self, json: &Json) -> Result<Transform> {
        for axis in ["rx", "ry"] {
            if let Some(turn) = json.get(axis)
                && !self.number(json, axis, 0.0)?.is_always(0.0)
            {
                self.leave_out(turn, "a rotation in 3D", "a story is flat: animate the scale instead");
            }
        }
        let rotation = self.number(json, if json.get("r").is_some() { "r" } else { "rz" }, 0.0)?;
        let mut transform = Transform {
            anchor: self.position(json, "a")?.point,
            position: self.position(json, "p")?,
            scale: self.vector(json, "s", 100.0)?.map(|percent| percent / 100.0),
            skew: self.number(json, "sk", 0.0)?.map(|degrees| -degrees),
            rotation,
            heading: None,
        };
        let axis = self.number(json, "sa", 0.0)?;
        if !axis.is_always(0.0) && !transform.skew.is_always(0.0) {
            // A skew along another axis is one along x, with some rotation and scale.
            let slant = Transform::from_matrix(&transform.skew.with(&axis, |skew, axis| {
                Affine::rotate(-axis.to_radians()) * shear(skew) * Affine::rotate(axis.to_radians())
            }));
            transform.skew = slant.skew;
            transform.rotation = transform.rotation.with(&slant.rotation, |own, more| own + more);
            transform.scale = transform.scale.with(&slant.scale, |own, by| Vec2::new(own.x * by.x, own.y * by.y));
        }
        Ok(transform)
    }
}

fn shear(degrees: f64) -> Affine {
    Affine::skew(degrees.to_radians().tan(), 0.0)
}

impl Transform {
    pub fn from_matrix(matrix: &Signal<Affine>) -> Self {
        let angle = |matrix: Affine| matrix.as_coeffs()[1].atan2(matrix.as_coeffs()[0]);
        let upright = matrix.map(move |matrix| (Affine::rotate(-angle(matrix)) * matrix).as_coeffs());
        Self {
            anchor: Vec2::ZERO.into(),
            position: matrix.map(Affine::translation).into(),
            scale: upright.map(|[across, _, _, down, ..]| Vec2::new(across, down)),
            skew: upright.map(|[_, _, lean, down, ..]| (lean / down).atan().to_degrees()),
            rotation: matrix.map(move |matrix| angle(matrix).to_degrees()),
            heading: None,
        }
    }

    /// Turned to face the way that it travels.
    #[must_use]
    pub fn oriented(self) -> Self {
        const MOMENT: f64 = 0.01;
        let point = &self.position.point;
        let heading = point.derive(|point, time| {
            // At rest it faces as it arrived at the latest keyframe, or else as it leaves the first.
            let timings = point.tracks.first().map_or(&[][..], |timings| timings);
            let (past, future) = timings.split_at(timings.partition_point(|timing| timing.time <= time));
            let arrivals = past.iter().rev().take(4).map(|timing| timing.time - MOMENT);
            let times = [time].into_iter().chain(arrivals).chain(future.iter().take(4).map(|timing| timing.time));
            let travel =
                times.map(|time| point.at(time + MOMENT) - point.at(time)).find(|travel| travel.hypot() > 1e-9);
            travel.map_or(0.0, |travel| travel.angle().to_degrees())
        });
        Self { heading: Some(heading.costing(4 * point.cost)), ..self }
    }

    fn whole_rotation(&self) -> Signal<f64> {
        self.heading
            .as_ref()
            .map_or(self.rotation.clone(), |heading| self.rotation.with(heading, |own, more| own + more))
    }

    pub fn matrix(&self) -> Signal<Affine> {
        let turn =
            self.whole_rotation().with(&self.skew, |degrees, skew| Affine::rotate(degrees.to_radians()) * shear(skew));
        let linear = turn.with(&self.scale, |turn, scale| turn.pre_scale_non_uniform(scale.x, scale.y));
        linear.with(&self.anchor.zip(&self.position.point), |linear, (anchor, position)| {
            linear.pre_translate(-anchor).then_translate(position)
        })
    }

    /// How far it moves things, if that is all that it ever does.
    pub fn offset(&self) -> Option<Vec2> {
        let matrix = self.matrix().constant()?;
        (matrix == Affine::translate(matrix.translation())).then(|| matrix.translation())
    }

    pub fn place(&self, sprite: Sprite, job: &Job) -> Sprite {
        if self.offset() == Some(Vec2::ZERO) {
            return sprite;
        }
        let (sprite, anchor) = match sprite.frame {
            SpriteFrame::Box(size) if size.min_side() >= 1.0 => {
                let Size { width, height } = size;
                (sprite, self.anchor.map(move |at| PropValue::Anchor(Vec2::new(at.x / width, at.y / height), FRACTION)))
            }
            frame => {
                // In a box of one pixel, the anchor's fractions are pixels.
                let mut layer = if frame == SpriteFrame::Group { sprite } else { sprite.wrapped() };
                layer.fields[0].1 = 1.into();
                (layer, self.anchor.map(|at| PropValue::Anchor(at, PIXELS)))
            }
        };
        let is_steered = self.heading.is_some() && self.position.route.is_some();
        let rotation = if is_steered { self.rotation.clone() } else { self.whole_rotation() };
        // What says where it is reads best before the rest.
        let mut sprite = Sprite { frame: SpriteFrame::Placed, ..sprite };
        let rest = sprite.fields.split_off(1);
        let mut sprite = job
            .positioned(sprite, &self.position)
            .with("orient", is_steered)
            .with("anchor", job.track(&anchor))
            .with("rotation", job.numbers(&rotation, DEGREES))
            .with("skew", job.numbers(&self.skew, DEGREES))
            .with("scale", job.track(&self.scale.map(PropValue::Scale)));
        sprite.fields.extend(rest);
        sprite
    }
}

impl Job<'_> {
    pub fn positioned(&self, sprite: Sprite, MovingPoint { point, route }: &MovingPoint) -> Sprite {
        match route {
            Some((path, at)) => {
                sprite.with("along", PropValue::Path(path.clone()).yaml()).with("at", self.numbers(at, FRACTION))
            }
            None => sprite
                .with("x", self.numbers(&point.map(|point| point.x), PIXELS))
                .with("y", self.numbers(&point.map(|point| point.y), PIXELS)),
        }
    }
}
