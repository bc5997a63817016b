//! `fit`: framing sprites with the camera.

use kurbo::Size;

use super::scope::Scope;
use crate::compile::Compiler;
use crate::compile::build::Assignment;
use crate::source::{Diagnostic, Node, Result};
use crate::sprite::attachment::{FOLLOW, is_attached};
use crate::sprite::camera::{Framing, ZOOM};
use crate::sprite::common::ROTATION;
use crate::timeline::Timeline;
use crate::value::{FromValue, SpriteRef, Target, Unit, read};

impl Compiler {
    /// The camera's position and zoom that show some targets, except where `given` has its own. Whole sprites are
    /// framed once, as their models are. A part moves without being told to, so it is followed.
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
        let visual = targets.into_iter().filter(|(sprite, _)| self.builder[*sprite].kind.is_visual());
        let targets: Vec<_> =
            visual.map(|(sprite, part)| SpriteRef { sprite: self.builder[sprite].identity, part }).collect();
        if targets.is_empty() {
            return Err(fit.invalid("there is nothing here to frame").hint("name a sprite that is drawn"));
        }
        let is_live = targets.iter().any(|target| target.part.is_some());
        let room = (self.builder.timeline().canvas - Size::new(2.0, 2.0) * padding).max(Size::new(1.0, 1.0));
        // A camera that is told to follow takes only its zoom from here.
        let follows = given(&FOLLOW.prop).is_some_and(|follow| is_attached(&follow.target));
        let mut assignments = Vec::new();
        for (prop, live) in (Framing { targets, room, rotation: f64::from_value(rotation) }).values() {
            let is_wanted = given(prop).is_none() && (!follows || *prop == *ZOOM);
            if is_wanted && let Some(model) = self.builder.with_view(|view| live.value(&view.model())) {
                let target = if is_live { Target::Live(live) } else { Target::Const(model) };
                assignments.push(Assignment { sprite: Timeline::CAMERA, prop, target, span: fit.span });
            }
        }
        Ok(assignments)
    }
}
