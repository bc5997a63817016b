//! `fit`: framing sprites with the camera.

use kurbo::{Affine, Size};

use super::scope::Scope;
use crate::compile::Compiler;
use crate::compile::build::Assignment;
use crate::source::{Diagnostic, Node, Result};
use crate::sprite::attachment::{FOLLOW, is_attached};
use crate::sprite::camera::ZOOM;
use crate::sprite::common::{ROTATION, X, Y};
use crate::timeline::Timeline;
use crate::value::{FromValue, Target, Unit, Value, read};

impl Compiler {
    /// The camera's position and zoom that show the models of some targets, except where `given` has its own.
    pub(super) fn fit(
        &mut self,
        [fit, padding]: [Option<&Node>; 2],
        given: &[Assignment],
        scope: &Scope,
    ) -> Result<Vec<Assignment>> {
        let Some(fit) = fit else {
            return Err(padding.map_or_else(Diagnostic::consequence, |padding| {
                padding.invalid("`padding` needs `fit`").hint("name the sprites to frame: `fit: [a, b]`")
            }));
        };
        scope.check_may_move_camera(fit.span)?;
        let padding = padding.map_or(Ok(0.0), |padding| read::number(&self.once(padding, scope)?, Unit::Length))?;
        let targets = self.each_named(fit, scope, Self::target)?;
        self.checkpoint()?;
        targets.iter().for_each(|(sprite, _)| _ = self.excuse(*sprite));
        let given = |prop| given.iter().find(|given| given.sprite == Timeline::CAMERA && given.prop == prop);
        let rotation = match given(&ROTATION.prop).map(|given| &given.target) {
            Some(Target::Const(degrees)) => degrees.clone(),
            _ => self.builder.model(Timeline::CAMERA, &ROTATION),
        };
        let turn = Affine::rotate(-f64::from_value(rotation).to_radians());
        let visual = targets.iter().filter(|(sprite, _)| self.builder[*sprite].kind.is_visual());
        let bounds = visual.map(|(sprite, part)| {
            self.builder.with_model(*sprite, |sprite| {
                sprite.target_bounds(part.as_deref(), turn * sprite.parent_to_canvas(false))
            })
        });
        let bounds = bounds
            .reduce(|a, b| a.union(b))
            .ok_or_else(|| fit.invalid("there is nothing here to frame").hint("name a sprite that is drawn"))?;
        let room = (self.builder.timeline().canvas - Size::new(2.0, 2.0) * padding).max(Size::new(1.0, 1.0));
        let (centre, zoom) =
            (turn.inverse() * bounds.center(), (room.width / bounds.width()).min(room.height / bounds.height()));
        let values = [(&X.prop, centre.x), (&Y.prop, centre.y), (&ZOOM.prop, zoom)];
        // A camera that is told to follow takes only its zoom from here.
        let follows = given(&FOLLOW.prop).is_some_and(|follow| is_attached(&follow.target));
        let wanted = values
            .into_iter()
            .filter(|(prop, _)| !follows || **prop == *ZOOM)
            .filter(|(prop, number)| number.abs() <= read::LARGEST && given(prop).is_none());
        Ok(wanted
            .map(|(prop, number)| Assignment {
                sprite: Timeline::CAMERA,
                prop,
                target: Target::Const(Value::Number(number)),
                span: fit.span,
            })
            .collect())
    }
}
