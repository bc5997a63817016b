//! The WGSL file of a `shader` sprite, validated, with the layout of its uniforms.

use std::error::Error;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use naga::valid::{Capabilities, FunctionError, ValidationFlags, Validator};
use naga::{AddressSpace, Module, ScalarKind, TypeInner};

use crate::display::Shading;
use crate::source::{Code, Diagnostic, FileId, Result, Sources, Span};

/// It follows the author's text, so that places in the module are places in the file.
const PRELUDE: &str = include_str!("../../shaders/prelude.wgsl");
/// Added if the file has the struct.
const BINDING: &str = "@group(0) @binding(0) var<uniform> uniforms: Uniforms;";
const SIGNATURE: &str = "`fn paint(uv: vec2f) -> vec4f`";

/// Every pixel has its own copy of the variables, and drivers crash where those do not fit.
const MAX_VARIABLE_BYTES: u64 = 32 << 10;

pub struct ShaderProgram {
    pub module: Arc<str>,
    pub uniforms: Vec<Slot>,
    pub buffer_size: usize,
    pub reads_time: bool,
}

/// A member of the struct `Uniforms`: one number, or a vector of them.
pub struct Slot {
    pub name: String,
    pub length: usize,
    offset: usize,
    kind: ScalarKind,
}

impl ShaderProgram {
    pub fn load(path: &Path, named_at: Span, sources: &mut Sources) -> Result<Arc<Self>> {
        let file = sources.read_text(path, named_at)?;
        let text = sources.text(file);
        if text.len() > Shading::MAX_FILE_BYTES {
            let message = format!("`{}` is larger than {} KiB", path.display(), Shading::MAX_FILE_BYTES >> 10);
            return Err(Diagnostic::error(Code::Limit, named_at, message).hint("make the shader shorter"));
        }
        if let Some(known) = sources.resources.cache.get(text) {
            return Ok(known);
        }
        let program = stacker::grow(Shading::COMPILER_STACK, || Wgsl { text, file }.compile())?;
        Ok(sources.resources.cache.keep(text.clone(), Arc::new(program), 2 * text.len() + PRELUDE.len()))
    }
}

impl Slot {
    pub fn write(&self, numbers: &[f64], buffer: &mut [u8]) {
        for (word, &number) in buffer[self.offset..].as_chunks_mut().0.iter_mut().zip(numbers).take(self.length) {
            *word = match self.kind {
                ScalarKind::Sint => (number.round() as i32).to_le_bytes(),
                ScalarKind::Uint => (number.round() as u32).to_le_bytes(),
                _ => (number as f32).to_le_bytes(),
            };
        }
    }
}

struct Wgsl<'a> {
    text: &'a str,
    file: FileId,
}

impl Wgsl<'_> {
    fn compile(&self) -> Result<ShaderProgram> {
        let (wgsl, module) = self.parse()?;
        self.refuse_own_plumbing(&module)?;
        let paint = self.paint(&module)?;
        let (uniforms, buffer_size) = self.slots(&module)?;
        // No optional feature is allowed, so that what passes here runs on every GPU.
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
                // The places go from the function down to the expression.
                let at = error.spans().filter_map(|(span, _)| self.own(*span)).last();
                self.error(at, describe(error.as_inner())).hint("check the types here; WGSL converts none by itself")
            })?;
        self.refuse_vast_variables(&module)?;
        let mut globals = module.global_variables.iter();
        let reads_time =
            globals.any(|(it, global)| global.name.as_deref() == Some("time") && !info[paint][it].is_empty());
        Ok(ShaderProgram { module: wgsl.into(), uniforms, buffer_size, reads_time })
    }

    fn parse(&self) -> Result<(String, Module)> {
        let mut wgsl = format!("{}\n{PRELUDE}{BINDING}", self.text);
        let mut parsed = naga::front::wgsl::parse_str(&wgsl);
        let binding = wgsl.len() - BINDING.len();
        let is_in_binding = |(span, _): (naga::Span, _)| span.to_range().is_some_and(|at| at.start >= binding);
        if parsed.as_ref().is_err_and(|error| error.labels().all(is_in_binding)) {
            wgsl.truncate(binding);
            parsed = naga::front::wgsl::parse_str(&wgsl);
        }
        match parsed {
            Ok(module) => Ok((wgsl, module)),
            Err(error) => Err(self.explain(&error, &wgsl)),
        }
    }

    fn explain(&self, error: &naga::front::wgsl::ParseError, wgsl: &str) -> Diagnostic {
        let in_prelude = error.labels().find_map(|(span, _)| span.to_range().filter(|at| at.start >= self.text.len()));
        let own = error.labels().find_map(|(span, label)| Some((self.own(span)?, label)));
        // Unfinished text fails at the start of the prelude, and only `paint` can fail at its end.
        let about_paint = |at: &Range<usize>| wgsl[self.text.len()..at.start].contains("fn segue_fragment");
        match (own, in_prelude) {
            (Some((at, _)), Some(_)) if error.message().starts_with("redefinition") => self
                .error(Some(at), error.message())
                .hint("every shader is given this name: remove yours, or rename it"),
            (own, Some(at)) if about_paint(&at) => self.no_paint(own.map(|own| own.0)),
            (None, Some(_)) => self.unfinished(),
            (own, _) => {
                let (at, label) = own.unzip();
                let mut advice = error.notes().chain(label).filter(|text| !error.message().contains(text));
                let hint = match at.clone().map(|at| &self.text[at]) {
                    Some("uniforms") => {
                        "declare `struct Uniforms { … }`, with a member for each value that the story sets"
                    }
                    _ => advice.next().unwrap_or("a shader is written in WGSL"),
                };
                self.error(at, error.message()).hint(hint)
            }
        }
    }

    /// The prelude has the entry points and the bindings.
    fn refuse_own_plumbing(&self, module: &Module) -> Result<()> {
        if let Some(entry) = module.entry_points.iter().find(|entry| !entry.name.starts_with("segue_")) {
            let at = self.text.find(&format!("fn {}", entry.name)).map(|at| at..at + 3 + entry.name.len());
            return Err(self.error(at, "a shader has no entry point of its own").hint(format!("write {SIGNATURE}")));
        }
        if module.entry_points.len() != 2 {
            return Err(self.unfinished());
        }
        let shared = module.global_variables.iter().filter(|(_, global)| global.space != AddressSpace::Private);
        let globals = shared.map(|(global, _)| module.global_variables.get_span(global));
        let overrides =
            module.overrides.iter().filter(|(_, it)| it.init.is_none()).map(|(it, _)| module.overrides.get_span(it));
        globals.chain(overrides).find_map(|span| self.own(span)).map_or(Ok(()), |at| {
            Err(self.error(Some(at), "nothing gives this a value").hint(
                "make it a member of `struct Uniforms`, and read it as `uniforms.NAME`; a shader has no textures",
            ))
        })
    }

    fn refuse_vast_variables(&self, module: &Module) -> Result<()> {
        let bytes = |ty: naga::Handle<_>| u64::from(module.types[ty].inner.size(module.to_ctx()));
        let locals =
            module.functions.iter().flat_map(|(_, function)| function.local_variables.iter()).map(|(_, it)| it.ty);
        let variables: u64 = module.global_variables.iter().map(|(_, it)| it.ty).chain(locals).map(bytes).sum();
        if variables <= MAX_VARIABLE_BYTES && module.types.iter().all(|(ty, _)| bytes(ty) <= MAX_VARIABLE_BYTES) {
            return Ok(());
        }
        let at = Span::new(self.file, self.text.find("array").map_or(0..0, |at| at..at + 5));
        Err(Diagnostic::error(Code::Limit, at, "this shader's variables take more than 32 KiB")
            .hint("use shorter arrays"))
    }

    fn paint(&self, module: &Module) -> Result<naga::Handle<naga::Function>> {
        let found = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some("paint"));
        let (handle, paint) = found.ok_or_else(|| self.no_paint(None))?;
        let is_vector = |ty, length| numbers(&module.types[ty].inner) == Some((ScalarKind::Float, length));
        let fits = matches!(&paint.arguments[..], [uv] if is_vector(uv.ty, 2))
            && paint.result.as_ref().is_some_and(|color| is_vector(color.ty, 4));
        fits.then_some(handle).ok_or_else(|| self.no_paint(None))
    }

    /// The members of `Uniforms`, and the size of its buffer.
    fn slots(&self, module: &Module) -> Result<(Vec<Slot>, usize)> {
        let found = module.global_variables.iter().find(|(_, global)| global.name.as_deref() == Some("uniforms"));
        let Some((_, global)) = found.filter(|(_, global)| global.space == AddressSpace::Uniform) else {
            return Ok((Vec::new(), 0));
        };
        let refuse = |name: &str| {
            self.error(self.own(module.types.get_span(global.ty)), format!("a story cannot set `{name}`"))
                .hint("`Uniforms` is a struct of `f32`, `i32`, `u32` and vectors of them")
        };
        let TypeInner::Struct { members, span: size } = &module.types[global.ty].inner else {
            return Err(refuse("Uniforms"));
        };
        let slot = |member: &naga::StructMember| {
            let name = member.name.clone().unwrap_or_default();
            let (kind, length) = numbers(&module.types[member.ty].inner).ok_or_else(|| refuse(&name))?;
            Ok(Slot { name, length, offset: member.offset as usize, kind })
        };
        Ok((members.iter().map(slot).collect::<Result<_>>()?, (*size as usize).next_multiple_of(16)))
    }

    /// The bytes of a span that starts in the author's text.
    fn own(&self, span: naga::Span) -> Option<Range<usize>> {
        span.to_range().filter(|at| at.start < self.text.len()).map(|at| at.start..at.end.min(self.text.len()))
    }

    fn error(&self, at: Option<Range<usize>>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Code::BadValue, Span::new(self.file, at.unwrap_or_default()), message)
    }

    fn no_paint(&self, at: Option<Range<usize>>) -> Diagnostic {
        self.error(self.text.find("fn paint").map(|at| at..at + 8).or(at), format!("a shader needs {SIGNATURE}"))
            .hint("it takes a point of the box, from 0 to 1, and returns red, green, blue and alpha")
    }

    fn unfinished(&self) -> Diagnostic {
        let end = self.text.trim_end().len();
        self.error(Some(end..end), "the shader ends too early").hint("look for a missing `}`, `;` or `*/`")
    }
}

/// The root cause, unless it speaks of naga's own numbers for expressions and types, as in `[2]`.
fn describe(error: &(dyn Error + 'static)) -> String {
    let cause = std::iter::successors(Some(error), |&cause| cause.source()).last().unwrap_or(error);
    match (cause.downcast_ref(), cause.to_string()) {
        (Some(FunctionError::InvalidReturnType { .. }), _) => {
            "the function does not return the type that it declares".to_owned()
        }
        (_, text) if text.contains('[') => "the types in this expression do not fit together".to_owned(),
        (_, text) => text,
    }
}

/// The kind and count of the 32-bit numbers in a scalar or a vector.
fn numbers(ty: &TypeInner) -> Option<(ScalarKind, usize)> {
    let (size, scalar) = ty.vector_size_and_scalar().filter(|(_, scalar)| scalar.width == 4)?;
    Some((scalar.kind, size.map_or(1, |size| size as usize)))
}
