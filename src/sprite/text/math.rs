//! `math`.

use std::sync::Arc;

use kurbo::Size;

use super::printer::{OwnerLook, Printer};
use super::{FONT_SIZE, REVEAL_BY, constant_text, missing_glyphs, read_verbatim, scale};
use crate::assets::typeset::{Formula, LatexError, RevealBy, check_macros, formula};
use crate::source::{Code, Diagnostic, Node, Result, Span, suggest};
use crate::sprite::common::COLOR;
use crate::sprite::parts::{Aspect, PartHook, PartStyles, Parts};
use crate::sprite::{Body, Kind, Picture, Primary, Sheet, Structure};
use crate::value::{Change, Context, PartMap, Prop, Property, Props, Target, Type, Value};

static LATEX: Property<Arc<str>> = Property::new(
    "math",
    Type::Linked(read_latex),
    Value::None,
    Change::Morph,
    "LaTeX, without dollar signs. `\\part{name}{…}` names a part of it.",
)
.never_inherited();
pub(super) static MACROS: Property<Arc<str>> = Property::new(
    "macros",
    Type::Linked(read_macros),
    Value::None,
    Change::Morph,
    "LaTeX definitions that its formulas can use, such as `\\newcommand{\\R}{\\mathbb{R}}`.",
);
static COLORS: Property<Option<Arc<PartStyles>>> = Property::data(
    "colors",
    Type::Plain(PartStyles::read_colors),
    Change::Interpolate,
    "The colours of its named parts, such as `{lhs: gold}`.",
);

pub static MATH: Kind = Kind {
    names: &["math"],
    doc: "A formula, written in LaTeX and set in display style.",
    primary: Primary::Prop(&LATEX.prop),
    own: &[&LATEX.prop, &MACROS.prop, &COLOR.prop, &COLORS.prop, &FONT_SIZE.prop, &REVEAL_BY.prop],
    body: Body::Picture(Picture {
        rigid: true,
        reveals: true,
        family: Some("math"),
        outlines: Some(|props| super::outlines(&shown(props)?.page)),
        items: Some(|props| shown(props).map_or(0, |formula| formula.page.count(RevealBy::Item))),
        parts: Some(PartHook { list: parts, has_fills: false, hint: "name one with `\\part{name}{…}`" }),
        check: Some(check),
        structure: Some(|_, _| Some(Structure::Formula)),
        ..Picture::new(|props| shown(props).map_or(Size::ZERO, |formula| formula.page.size * scale(props)), paint)
    }),
};

fn read_latex(node: &Node, context: &mut dyn Context) -> Result<Target> {
    let (_, text) = read_verbatim(node, true, context)?;
    let is_enclosed = text.starts_with('$') && text.trim_end().ends_with('$');
    Ok(constant_text(without_controls(if is_enclosed { text.trim_end().trim_matches('$') } else { &text })))
}

fn read_macros(node: &Node, context: &mut dyn Context) -> Result<Target> {
    let (node, text) = read_verbatim(node, true, context)?;
    let macros = without_controls(&text);
    let hint = r"write definitions such as `\newcommand{\norm}[1]{\lVert #1 \rVert}`";
    check_macros(&macros).map_err(|error| latex_error(&node, &error).hint(hint))?;
    Ok(constant_text(macros))
}

/// What double quotes have swallowed has its own warning.
fn without_controls(text: &str) -> Arc<str> {
    text.replace(|c: char| c.is_ascii_control() && c != '\n', " ").into()
}

fn latex_error(node: &Node, error: &LatexError) -> Diagnostic {
    let fault = node.invalid(format!("bad LaTeX: {}", error.message));
    if let Some(at) = error.at { fault.inside(node, at) } else { fault }
}

/// The warnings for a formula that is written at `at`.
pub(super) fn formula_warnings(formula: &Formula, at: Span) -> Vec<Diagnostic> {
    let color = formula.unknown_colors.first().map(|name| {
        let hint = "write a CSS name such as `gold`, or `#38bdf8`";
        Diagnostic::warning(Code::BadValue, at, format!("there is no colour `{name}`, so it colours nothing"))
            .hint(hint)
    });
    let glyphs = missing_glyphs(&formula.page.missing, at);
    color.into_iter().chain(glyphs.map(|it| it.hint("it is drawn as a box; install a font that has it"))).collect()
}

fn shown(props: &dyn Props) -> Option<Arc<Formula>> {
    formula(&props.get(&LATEX), &props.get(&MACROS), props.resources()).ok()
}

fn parts(props: &dyn Props, size: Size) -> Parts {
    shown(props).and_then(|formula| Some(Printer::new(&formula.page, props, size, 0.5)?.parts())).unwrap_or_default()
}

fn paint(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    let Some(formula) = shown(props) else { return };
    let Some(printer) = Printer::new(&formula.page, props, size, 0.5) else { return };
    let colors = props.get(&COLORS).unwrap_or_default();
    let paint = |name: &Arc<str>| colors.look([&**name], &PartMap::new()).paint(Aspect::Color, &printer.color);
    let paints: Vec<_> = formula.parts.iter().map(paint).collect();
    printer.print(sheet, |owner| match owner.checked_sub(1).filter(|part| *part < paints.len()) {
        Some(part) => OwnerLook { color: &paints[part], opacity: 1.0, name: Some(&formula.parts[part]) },
        None => printer.plain(),
    });
}

/// A formula can be read only once its macros are known.
fn check(props: &dyn Props, place: &dyn Fn(&Prop) -> Span) -> Vec<Diagnostic> {
    let (source, at) = (props.get(&LATEX), place(&LATEX));
    match formula(&source, &props.get(&MACROS), props.resources()) {
        Ok(formula) => [formula_warnings(&formula, at), stray_colors(&formula, props, place(&COLORS))].concat(),
        Err(error) => {
            let hint = if error.message.contains("'$'") {
                "`math` is not scanned for expressions, but all of it can be one var: put the formula in `vars`, and \
                 write `math: $name`. A dollar sign is `\\$`"
            } else if error.message.starts_with("Undefined control sequence") {
                "check the spelling; the commands are those of KaTeX, and any that `macros` defines"
            } else {
                "check the braces and the spelling; the commands are those of KaTeX"
            };
            vec![latex_error(&Node::plain(at, source), &error).hint(hint)]
        }
    }
}

/// The warnings for `colors` that name no part.
fn stray_colors(formula: &Formula, props: &dyn Props, written: Span) -> Vec<Diagnostic> {
    let Some(colors) = props.get(&COLORS) else { return Vec::new() };
    // A colour that is left over from an earlier formula is no mistake.
    let written = [written];
    let strays = colors.written_in(&written).filter(|(name, ..)| formula.parts.iter().all(|part| **part != **name));
    let warning = |(name, _, span): (&str, _, Span)| {
        let hint = match &formula.parts[..] {
            [] => format!("name one with `\\part{{{name}}}{{…}}`"),
            _ => suggest(name, formula.page.parts().keys(), "its parts are"),
        };
        Diagnostic::warning(Code::BadValue, span, format!("this formula has no part `{name}`")).hint(hint)
    };
    strays.map(warning).collect()
}
