//! The camera and the background of a slide.

use crate::compile::Compiler;
use crate::compile::build::{Assignment, With};
use crate::compile::read::fields::Field;
use crate::source::Result;
use crate::sprite::camera::CAMERA;
use crate::sprite::layer::BACKGROUND;
use crate::timeline::{Aim, Timeline};
use crate::value::Target;

/// The camera and the background are as the slide gives them, or else go home.
pub(super) fn set_stage(
    compiler: &mut Compiler,
    camera: Option<Field>,
    background: Option<Field>,
    with: With,
) -> Result<()> {
    let home = CAMERA.props().map(|prop| (Timeline::CAMERA, prop, Target::Derived));
    for (sprite, prop, target) in
        home.chain([(Timeline::ROOT, &BACKGROUND.prop, Target::Const(compiler.slides.home_background().clone()))])
    {
        let is_home = match (&target, compiler.builder[sprite].target(prop)) {
            (Target::Const(home), now) => now.is_const(home) || matches!(now, Target::Live(_)),
            (_, now) => matches!(now, Target::Derived),
        };
        if !is_home {
            compiler.builder.aim(sprite, prop, Aim::Own(target), with);
        }
    }
    let mut assignments: Vec<Assignment> = Vec::new();
    if let Some(camera) = camera {
        let (node, scope) = compiler.follow(&camera.entry.value, &camera.scope)?;
        let entries = node
            .as_map()
            .ok_or_else(|| node.expected("the camera's properties, such as `{zoom: 2}` or `{fit: chart}`"))?;
        assignments = compiler.assignments(Some(Timeline::CAMERA), entries, &scope);
    }
    if let Some(background) = background {
        assignments.push(compiler.assignment(
            Timeline::ROOT,
            &BACKGROUND,
            &background.entry.value,
            &background.scope,
        )?);
    }
    compiler.assign(assignments, with)
}
