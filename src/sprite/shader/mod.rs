//! `shader`.

mod uniforms;

use std::path::Path;
use std::sync::Arc;

use kurbo::{Affine, Size};

use super::common::RADIUS;
use super::file::{Asset, File};
use super::image::round;
use super::{Body, Kind, Picture, Primary, Sheet, proportional};
use crate::assets::shader::ShaderProgram;
use crate::display::{Procedural, Recipe, Shading};
use crate::source::{Diagnostic, Result, Sources, Span};
use crate::value::{Change, Prop, Property, Props, Type};
use uniforms::Uniforms;

const NATURAL: Size = Size::new(400.0, 400.0);

static PROGRAM: Property<Option<Arc<File<ShaderProgram>>>> = Property::data(
    "shader",
    Type::Linked(File::<ShaderProgram>::read),
    Change::Morph,
    "A WGSL file that defines `fn paint(uv: vec2f) -> vec4f`.",
)
.naming_a_file()
.never_inherited();
static UNIFORMS: Property<Option<Arc<Uniforms>>> = Property::data(
    "uniforms",
    Type::Plain(Uniforms::read),
    Change::Interpolate,
    "A number, a list or a colour for each member of the file's `struct Uniforms`. The rest are zero.",
);

pub static SHADER: Kind = Kind {
    names: &["shader"],
    doc: "A box that a WGSL file paints, from `time` and `uniforms`. It is 400x400 unless told.",
    primary: Primary::Prop(&PROGRAM.prop),
    own: &[&PROGRAM.prop, &UNIFORMS.prop, &RADIUS.prop],
    body: Body::Picture(Picture {
        sizes_itself: false,
        check: Some(check),
        ..Picture::new(|props| proportional(NATURAL, props), paint)
    }),
};

fn paint(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    let Some(file) = props.get(&PROGRAM) else { return };
    let program = &file.content;
    let shading = Shading {
        file: file.name.clone(),
        module: program.module.clone(),
        size,
        // Asking for the time is what keeps the player drawing at a stop.
        time: if program.reads_time { props.time() as f32 } else { 0.0 },
        uniforms: props.get(&UNIFORMS).unwrap_or_default().buffer(program),
    };
    let (recipe, rect) = (Recipe::Shader(Arc::new(shading)), size.to_rect());
    let mut items = vec![Procedural { recipe, rect, transform: Affine::IDENTITY }.into()];
    round(&mut items, rect, props.get(&RADIUS), false);
    sheet.items().append(&mut items);
}

fn check(props: &dyn Props, _: &dyn Fn(&Prop) -> Span) -> Vec<Diagnostic> {
    props.get(&PROGRAM).zip(props.get(&UNIFORMS)).map(|(file, uniforms)| uniforms.check(&file)).unwrap_or_default()
}

impl Asset for ShaderProgram {
    fn load(path: &Path, named_at: Span, sources: &mut Sources, _: &mut Vec<Diagnostic>) -> Result<Arc<Self>> {
        Self::load(path, named_at, sources)
    }

    fn is(&self, other: &Self) -> bool {
        self.module == other.module
    }
}
